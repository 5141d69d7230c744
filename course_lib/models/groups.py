"""The two-level normal model, and what it says once A is given.

    y_i | θ_i ~ N(θ_i, V_i)        θ_i ~ N(μ_i, A)        μ_i = x_i'β

Arrays have one row for each data set and, last, one column for each group. Where several
values of A are tried at once, they take an axis in between.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

#: How many numbers to work on at once: enough to keep NumPy busy, few enough to stay in cache.
BLOCK = 200_000


class Groups(NamedTuple):
    """Data sets that share a design, in units where each one's smallest variance is 1."""

    y: Array  #: (sets, k)
    V: Array  #: (sets, k)
    X: Array  #: (r, k), orthonormal rows; none when the target is known

    @property
    def df(self) -> int:
        """Degrees of freedom k − r left for learning A."""
        return self.X.shape[1] - self.X.shape[0]


@dataclass(frozen=True)
class Regression:
    """Weighted least squares of y on X, for each data set and each value of A."""

    w: Array  #: weights 1/(V_i + A)
    residual: Array  #: y_i − μ̂_i
    beta: Array  #: the coefficients
    root: Array  #: a matrix L with Cov(β̂) = L'L
    log_det: Array  #: log |X'WX|

    @property
    def Q(self) -> Array:
        """The weighted sum of squared residuals."""
        return np.vecdot(self.w * self.residual, self.residual)


def regress(groups: Groups, A: Array) -> Regression:
    """Regress y on X with weights 1/(V_i + A), for A of shape (sets, values).

    The columns are made orthogonal one at a time (modified Gram-Schmidt), so each step is a
    weighted mean. Solving X'WX β = X'Wy instead fails when variances are far apart.
    """
    w = 1 / (groups.V[:, None] + A[..., None])
    r = len(groups.X)
    residual = groups.y[:, None]
    beta, root, log_det = np.zeros((*A.shape, r)), np.zeros((*A.shape, r, r)), np.zeros(A.shape)
    earlier: list[tuple[Array, Array, Array, Array]] = []
    for j, (column, recipe) in enumerate(zip(groups.X, np.eye(r), strict=True)):
        # Throughout, column == recipe @ X.
        for other, other_recipe, weighted, size in earlier:
            overlap = np.vecdot(weighted, column)[..., None] / size
            column, recipe = column - overlap * other, recipe - overlap * other_recipe
        weighted = w * column
        size = np.vecdot(weighted, column)[..., None]
        slope = np.vecdot(weighted, residual)[..., None] / size
        residual = residual - slope * column
        beta += slope * recipe
        root[..., j, :] = recipe / np.sqrt(size)
        log_det += np.log(size[..., 0])
        earlier.append((column, recipe, weighted, size))
    return Regression(w, residual, beta, root, log_det)


class GivenA(NamedTuple):
    """The normal posterior of each θ_i when A is known and β has a flat prior."""

    B: Array
    prior_mean: Array
    mean: Array
    variance: Array


def given_A(groups: Groups, A: Array, beta: Array, root: Array) -> GivenA:
    """θ_i | y, A ~ N(B_i μ̂_i + (1 − B_i) y_i, (1 − B_i) V_i + B_i² Var μ̂_i)."""
    y, V, A = groups.y[:, None], groups.V[:, None], A[..., None]
    w = 1 / (V + A)
    B, kept = V * w, A * w  # kept is 1 − B, without the rounding error of subtracting
    mu = np.dot(beta, groups.X)
    mu_variance = np.square(np.dot(root, groups.X)).sum(-2)
    return GivenA(B, mu, B * mu + kept * y, kept * V + B * B * mu_variance)


def blocks(count: int, numbers_each: int) -> Iterator[slice]:
    """Cut ``count`` items into slices of about ``BLOCK`` numbers, to bound memory."""
    step = max(1, BLOCK // numbers_each)
    return (slice(start, start + step) for start in range(0, count, step))
