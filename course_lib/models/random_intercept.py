"""The random-intercept model, fitted to raw rows by REML.

    z_t = θ_i + x_t'β + e_t        θ_i ~ N(μ, A)        e_t ~ N(0, σ²)

Rows split into their group's mean, with variance A + σ²/n_i, and deviations from it, which do
not involve A. The deviations are reduced once to a small triangle, so that trying another A
takes time in proportion to the groups and not to the rows.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from course_lib.models.groups import Array, blocks


class Rows(NamedTuple):
    """All that the likelihood needs. The columns are a constant, the covariates, and z."""

    n: Array  #: (k,)
    means: Array  #: (k, columns)
    within: Array  #: a triangle R, with R'R the sums of products of the deviations

    @property
    def df(self) -> int:
        return int(self.n.sum()) - (self.means.shape[1] - 1)

    def regress(self, g: Array) -> tuple[Array, Array, Array]:
        """For each g = A/σ²: the weights σ²w_i, and the QR factors of the weighted problem."""
        w = 1 / (1 / self.n + g[:, None])
        within = np.broadcast_to(self.within, (len(g), *self.within.shape))
        Q, R = np.linalg.qr(np.concatenate([within, np.sqrt(w)[..., None] * self.means], axis=1))
        return w, Q[:, len(self.within) :], R

    def deviance(self, g: Array) -> tuple[Array, Array]:
        """−2 log L and its slope, for each g."""
        heights, slopes = [], []
        for some in blocks(len(g), self.means.size + self.within.size):
            w, Q, R = self.regress(g[some])
            logs = 2 * np.log(abs(np.diagonal(R, axis1=1, axis2=2)))
            heights.append(self.df * logs[:, -1] + logs[:, :-1].sum(-1) - np.log(w).sum(-1))
            # The last column of Q is the residual, of length 1; the others give the leverage.
            leverage = np.square(Q[..., :-1]).sum(-1)
            slopes.append(np.vecdot(w, 1 - leverage - self.df * Q[..., -1] ** 2))
        return np.concatenate(heights), np.concatenate(slopes)


def summarise(z: Array, X: Array, group: Array) -> Rows:
    """``group`` numbers each row's group from 0, leaving no number out."""
    table, n = np.column_stack([np.ones(len(z)), X, z]), np.bincount(group)
    means = np.column_stack([np.bincount(group, column) / n for column in table.T])
    return Rows(n, means, np.asarray(np.linalg.qr(table - means[group], mode="r")))


class RandomIntercept:
    """Each group's intercept, given g, where the covariates equal ``at``."""

    def __init__(self, rows: Rows, g: float, at: Array) -> None:
        w, _, R = (part[0] for part in rows.regress(np.array([g])))
        root = np.linalg.inv(R[:-1, :-1])  # Cov(β̂) = σ² root root'
        beta, sigma2 = root @ R[:-1, -1], float(R[-1, -1] ** 2 / rows.df)
        at, x = np.append(1, at), rows.means[:, :-1]
        V, B, kept, mu = sigma2 / rows.n, w / rows.n, w * g, at @ beta
        y = rows.means[:, -1] - (x - at) @ beta

        for_beta = sigma2 * np.square((at - kept[:, None] * x) @ root).sum(-1)
        for_A = 4 * sigma2 * B**2 * w / (w @ w)  # the allowance that plug_in.Reml makes
        self.slopes, self.noise_variance, self.observed = beta[1:], sigma2, y[None]
        self.estimate, self.variance = (
            (B * mu + kept * y)[None],
            (kept * V + for_beta + for_A)[None],
        )
        self.shrinkage, self.prior_mean = B[None], np.full((1, len(y)), mu)
        self.prior_variance = np.array([[g * sigma2]])

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The normal interval that leaves out ``tail`` on each side."""
        half = -NormalDist().inv_cdf(tail) * np.sqrt(self.variance + extra_variance)
        return np.array([self.estimate - half, self.estimate + half])
