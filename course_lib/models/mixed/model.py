"""The model of equation 11.4 (random-intercept), and what it says once g = A/σ² is given.

    z_t = θ_i + x_t'β + e_t        θ_i ~ N(μ_i, A)        e_t ~ N(0, σ²)

Rows split into their group's mean, with variance A + σ²/n_i, and deviations from it, which do
not involve A. The deviations are reduced once to a small triangle, so that trying another A
takes time in proportion to the groups and not to the rows.

Variances are in units of σ². So the book's formulas apply, with g for A and 1/n_i for V_i.
"""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import in_blocks


class Regressions(NamedTuple):
    """Weighted least squares at each g."""

    beta: Array
    root: Array  #: Cov(β̂) = σ² root root'
    squares: Array  #: of all the residuals
    between: Array  #: the part of ``squares`` that comes from the groups' means
    between_df: Array
    log_det: Array  #: log |Cov(z)| + log |Cov(β̂)⁻¹|
    deviance_slope: Array


class SufficientStatistics(NamedTuple):
    """All that the likelihood needs. The columns are the targets' design, the covariates, and z."""

    V: Array  #: (k,): the variance of each mean, which is 1/n if the groups are equally noisy
    means: Array  #: (k, columns)
    within: Array  #: a triangle R, with R'R the sums of products of the deviations
    df: int  #: rows less coefficients

    def regress(self, g: Array) -> Regressions:
        size = self.means.size + self.within.size
        return Regressions(*in_blocks(lambda some: self._regress(g[some]), len(g), size, axis=0))

    def _regress(self, g: Array) -> Regressions:
        """Stack the weighted means under the deviations, and take the QR factors."""
        w = formulas.weights(self.V, g[:, None])
        within = np.broadcast_to(self.within, (len(g), *self.within.shape))
        Q, R = np.linalg.qr(np.concatenate([within, np.sqrt(w)[..., None] * self.means], axis=1))
        root, squares = np.linalg.inv(R[:, :-1, :-1]), R[:, -1, -1] ** 2
        log_precision = 2 * np.log(abs(np.linalg.diagonal(R)[:, :-1])).sum(-1)
        # The last column of Q is the residual, scaled to length 1; the others give the leverage.
        Q = Q[:, len(self.within) :]
        share, leverage = Q[..., -1] ** 2, np.vecdot(Q[..., :-1], Q[..., :-1])
        return Regressions(
            beta=np.vecdot(root, R[:, None, :-1, -1]),
            root=root,
            squares=squares,
            between=squares * share.sum(-1),
            between_df=len(self.V) - leverage.sum(-1),
            log_det=log_precision - np.log(w).sum(-1),
            deviance_slope=np.vecdot(w, 1 - leverage - self.df * share),
        )

    def deviance(self, g: Array) -> tuple[Array, Array]:
        """−2 log L at the best σ², and its slope, for each g."""
        fit = self.regress(g)
        return fit.log_det + self.df * np.log(fit.squares), fit.deviance_slope


class SplitRows(NamedTuple):
    """The rows, split into their groups' means and their deviations from them."""

    n: Array
    means: Array  #: (k, columns), as in ``SufficientStatistics``
    deviations: Array  #: of the covariates and z; or fewer rows, with the same sums of products
    group: Array  #: of each deviation

    @property
    def within_df(self) -> float:
        """The degrees of freedom within groups, counting every covariate against them."""
        return max(float(self.n.sum()) - len(self.n) - (self.deviations.shape[1] - 1), 1)

    def statistics(self, ratio: Array | None = None) -> SufficientStatistics:
        """Weight each group's rows by 1/ratio, where ratio = σ_i²/σ²."""
        ratio = np.ones(len(self.n)) if ratio is None else ratio
        R = np.linalg.qr(self.deviations / np.sqrt(ratio)[self.group, None], mode="r")
        columns = self.means.shape[1]
        within = np.hstack([np.zeros((len(R), columns - self.deviations.shape[1])), R])
        df = int(self.n.sum()) - (columns - 1)
        return SufficientStatistics(ratio / self.n, self.means, within, df)


def split(z: Array, X: Array, group: Array, design: Array) -> SplitRows:
    """``group`` numbers each row's group from 0, and ``design`` has a row for each group."""
    table, n = np.column_stack([X, z]), np.bincount(group)
    means = np.column_stack([np.bincount(group, column) / n for column in table.T])
    return SplitRows(n, np.hstack([design, means]), table - means[group], group)


class GivenG(NamedTuple):
    """The normal posterior of each θ_i, with a row for each g."""

    B: Array
    mu: Array
    y: Array  #: the group's mean, adjusted for its rows' covariates
    estimate: Array
    variance: Array


def given_g(
    data: SufficientStatistics, g: Array, fit: Regressions, at: Array, groups: slice = slice(None)
) -> GivenG:
    """θ_i ~ N(B_i μ̂_i + (1 − B_i) y_i, (1 − B_i) V_i + what β̂ adds), for covariates ``at``."""
    x, z = data.means[groups, :-1].T, data.means[groups, -1]
    x_target = x.copy()
    x_target[len(x) - len(at) :] = at[:, None]
    mu, y = fit.beta @ x_target, z + fit.beta @ (x_target - x)
    B = formulas.shrinkage(data.V[groups], g[:, None])
    # Both y and μ̂ are linear in β̂, so the estimate's gradient in β̂ is shrunk in the same way.
    gradient = formulas.shrunk_estimate(x_target - x, x_target, B[:, None])
    variance = B * g[:, None] + np.square(fit.root.mT @ gradient).sum(1)
    return GivenG(B, mu, y, formulas.shrunk_estimate(y, mu, B), variance)
