"""The random-intercept model, and what it says once g = A/σ² is given.

    z_t = θ_i + x_t'β + e_t        θ_i ~ N(μ_i, A)        e_t ~ N(0, σ²)

Rows split into their group's mean, with variance A + σ²/n_i, and deviations from it, which do
not involve A. The deviations are reduced once to a small triangle, so that trying another A
takes time in proportion to the groups and not to the rows.
"""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import blocks


class Regressions(NamedTuple):
    """Weighted least squares at each g. Sums of squares and covariances are in units of σ²."""

    beta: Array
    root: Array  #: Cov(β̂) = σ² root root'
    squares: Array  #: of all the residuals
    log_det: Array  #: log |Cov(z)| + log |Cov(β̂)⁻¹|
    between: Array  #: the part of ``squares`` that comes from the groups' means
    between_df: Array


class Rows(NamedTuple):
    """All that the likelihood needs. The columns are the targets' design, the covariates, and z."""

    n: Array  #: (k,): σ²/V_i, which is the number of rows if the groups are equally noisy
    means: Array  #: (k, columns)
    within: Array  #: a triangle R, with R'R the sums of products of the deviations
    df: int  #: rows less coefficients

    def _factors(self, g: Array) -> tuple[Array, Array, Array]:
        """For each g: the weights σ²w_i, and the QR factors of the weighted problem."""
        w = 1 / (1 / self.n + g[:, None])
        within = np.broadcast_to(self.within, (len(g), *self.within.shape))
        Q, R = np.linalg.qr(np.concatenate([within, np.sqrt(w)[..., None] * self.means], axis=1))
        return w, Q[:, len(self.within) :], R

    def regress(self, g: Array) -> Regressions:
        parts = []
        for some in blocks(len(g), self.means.size + self.within.size):
            w, Q, R = self._factors(g[some])
            root, squares = np.linalg.inv(R[:, :-1, :-1]), R[:, -1, -1] ** 2
            logs = 2 * np.log(abs(np.diagonal(R, axis1=1, axis2=2)[:, :-1]))
            beta, log_det = np.vecdot(root, R[:, None, :-1, -1]), logs.sum(-1) - np.log(w).sum(-1)
            share = np.einsum("gic,gic->gc", Q, Q)
            between = squares * share[:, -1], len(self.n) - share[:, :-1].sum(-1)
            parts.append((beta, root, squares, log_det, *between))
        return Regressions(*map(np.concatenate, zip(*parts, strict=True)))

    def deviance(self, g: Array) -> tuple[Array, Array]:
        """−2 log L and its slope, for each g."""
        heights, slopes = [], []
        for some in blocks(len(g), self.means.size + self.within.size):
            w, Q, R = self._factors(g[some])
            logs = 2 * np.log(abs(np.diagonal(R, axis1=1, axis2=2)))
            heights.append(self.df * logs[:, -1] + logs[:, :-1].sum(-1) - np.log(w).sum(-1))
            # The last column of Q is the residual, of length 1; the others give the leverage.
            leverage = np.square(Q[..., :-1]).sum(-1)
            slopes.append(np.vecdot(w, 1 - leverage - self.df * Q[..., -1] ** 2))
        return np.concatenate(heights), np.concatenate(slopes)


class Sample(NamedTuple):
    """The rows, split into their groups' means and their deviations from them."""

    n: Array
    means: Array  #: (k, columns), as in ``Rows``
    deviations: Array  #: of the covariates and z; or fewer rows, with the same sums of products
    group: Array  #: of each deviation

    @property
    def within_df(self) -> float:
        """The degrees of freedom within groups, counting every covariate against them."""
        return max(float(self.n.sum()) - len(self.n) - (self.deviations.shape[1] - 1), 1)

    def rows(self, ratio: Array | None = None) -> Rows:
        """Weight each group's rows by 1/ratio, where ratio = σ_i²/σ²."""
        ratio = np.ones(len(self.n)) if ratio is None else ratio
        R = np.linalg.qr(self.deviations / np.sqrt(ratio)[self.group, None], mode="r")
        columns = self.means.shape[1]
        within = np.hstack([np.zeros((len(R), columns - self.deviations.shape[1])), R])
        return Rows(self.n / ratio, self.means, within, int(self.n.sum()) - (columns - 1))


def split(z: Array, X: Array, group: Array, design: Array) -> Sample:
    """``group`` numbers each row's group from 0, and ``design`` has a row for each group."""
    table, n = np.column_stack([X, z]), np.bincount(group)
    means = np.column_stack([np.bincount(group, column) / n for column in table.T])
    return Sample(n, np.hstack([design, means]), table - means[group], group)


class GivenG(NamedTuple):
    """The normal posterior of each θ_i, with a row for each g."""

    B: Array
    prior_mean: Array
    observed: Array
    mean: Array
    variance: Array  #: in units of σ²


def given_g(rows: Rows, g: Array, fit: Regressions, at: Array, some: slice = slice(None)) -> GivenG:
    """θ_i ~ N(B_i μ̂_i + (1 − B_i) y_i, (1 − B_i) V_i + what β̂ adds), for covariates ``at``."""
    n, x, z = rows.n[some], rows.means[some, :-1].T, rows.means[some, -1]
    target = x.copy()
    target[len(x) - len(at) :] = at[:, None]
    B = 1 / (1 + g[:, None] * n)
    kept = g[:, None] * n * B
    mu, y = fit.beta @ target, z - fit.beta @ (x - target)
    for_beta = np.square(fit.root.mT @ (target - kept[:, None] * x)).sum(1)
    return GivenG(B, mu, y, B * mu + kept * y, kept / n + for_beta)
