"""Ridge regression, equation 11.2 (ridge-objective), in coordinates where it is plain shrinkage.

    z = α + Xθ + e        θ_j ~ N(0, A)        e_t ~ N(0, σ²)

Write the centred X as U diag(d) W. Along row j of W, least squares gives y_j = u_j'z/d_j, with
variance V_j = σ²/d_j² and independently of the other rows. Ridge shrinks that toward zero by
B_j = λ/(λ + d_j²), where λ = σ²/A, as in equation 11.3 (penalty-is-ratio).
"""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models.regression.variance_ratio import best_ratio


class Directions(NamedTuple):
    """A regression, turned into independent estimates."""

    W: Array  #: (rank, columns), orthonormal rows
    precision: Array  #: d², or σ²/V
    y: Array  #: the least-squares estimate along each row of W
    left_over: float  #: the residual sum of squares of least squares
    df: int  #: rows, less one for the intercept

    def coefficients(self, penalty: float) -> Array:
        """At a penalty of zero, the shortest of the least-squares solutions."""
        return (self.precision / (self.precision + penalty) * self.y) @ self.W

    def noise_variance(self, penalty: float) -> float:
        """Squared residuals over the degrees of freedom left, or NaN if there are none.

        A direction uses up 1 − B of a degree. At the REML penalty this is REML's own σ².
        """
        B = 1 / (1 + self.precision / penalty) if penalty else np.zeros_like(self.y)
        squares = self.left_over + np.sum(self.precision * (B * self.y) ** 2)
        left = self.df - len(B) + B.sum()
        return float(squares / left) if left > 0 else np.nan

    def deviance(self, g: Array) -> tuple[Array, Array]:
        """−2 log L and its slope, for each g = A/σ²."""
        w = 1 / (1 / self.precision + g[:, None])
        squares = self.left_over + w @ self.y**2
        height = self.df * np.log(squares) - np.log(w).sum(-1)
        return height, w.sum(-1) - self.df * (w**2 @ self.y**2) / squares

    def reml_penalty(self) -> float:
        g = best_ratio(self.deviance, self.precision)
        return 1 / g if g else np.inf


def directions(z: Array, X: Array) -> Directions:
    """Rotate centred data, dropping the directions about which the rows say nothing."""
    W, precision, y = _by_gram_matrix(z, X) or _by_svd(z, X)
    return Directions(W, precision, y, float(np.sum((z - X @ (y @ W)) ** 2)), len(z) - 1)


def _by_svd(z: Array, X: Array) -> tuple[Array, Array, Array]:
    U, d, W = np.linalg.svd(X, full_matrices=False)
    seen = d > d[0] * max(*X.shape, 100) * np.finfo(float).eps
    return W[seen], d[seen] ** 2, (z @ U)[seen] / d[seen]


def _by_gram_matrix(z: Array, X: Array) -> tuple[Array, Array, Array] | None:
    """The same from X'X, which is quicker, unless its condition number would cost digits."""
    if len(X) < 2 * X.shape[1]:
        return None
    precision, vectors = np.linalg.eigh(X.T @ X)
    if precision[0] < 1e-6 * precision[-1]:
        return None
    return vectors.T, precision, (z @ X) @ vectors / precision
