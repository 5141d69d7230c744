"""Empirical Bayes: estimate A, shrink as if it were known, and widen the sd to allow for that."""

from functools import cached_property
from statistics import NormalDist

import numpy as np

from course_lib.models.groups import Array, GivenA, Groups, given_A, regress
from course_lib.models.likelihood import log_likelihood, scan, slopes
from course_lib.models.roots import solve


def everson_variance(
    B: Array | float, V: Array | float, gap: Array, *, leverage: Array | float, df: int
) -> Array:
    """(1 − B)V + BV/k + v (y − μ̂)², with v = 2B²/(k − 3), as in Everson (2007).

    In general the leverage stands for 1/k, and the degrees of freedom k − r for k − 1.
    """
    return (1 - B) * V + B * V * leverage + 2 * B**2 / (df - 2) * gap**2


class PlugIn:
    """What the three plug-in methods share. Each supplies its own estimate of A."""

    def __init__(self, groups: Groups) -> None:
        self.groups = groups

    def estimate_A(self) -> Array:
        """One estimate for each data set, of shape (sets, 1)."""
        raise NotImplementedError

    @cached_property
    def prior_variance(self) -> Array:
        return self.estimate_A()

    @cached_property
    def _given(self) -> GivenA:
        fit = regress(self.groups, self.prior_variance)
        return given_A(self.groups, self.prior_variance, fit.beta, fit.root)

    @property
    def shrinkage(self) -> Array:
        return self._given.B[:, 0]

    @property
    def prior_mean(self) -> Array:
        return self._given.prior_mean[:, 0]

    @property
    def estimate(self) -> Array:
        return self._given.mean[:, 0]

    @cached_property
    def variance(self) -> Array:
        y, V, X = self.groups
        gap, leverage = y - self.prior_mean, np.square(X).sum(0)
        return everson_variance(self.shrinkage, V, gap, leverage=leverage, df=self.groups.df)

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The normal interval that leaves out ``tail`` on each side."""
        half = -NormalDist().inv_cdf(tail) * np.sqrt(self.variance + extra_variance)
        return np.array([self.estimate - half, self.estimate + half])


class Stein(PlugIn):
    """The positive-part James-Stein rule, B̂ = min(1, (k − 3)V/S), for equal variances."""

    def estimate_A(self) -> Array:
        y, V, X = self.groups
        S = np.square(y - (y @ X.T) @ X).sum(-1, keepdims=True)
        return np.maximum(S / (self.groups.df - 2) - V[:, :1], 0)


class Moments(PlugIn):
    """The A at which Q(A) equals its expectation k − r, or 0 if Q(0) is already smaller."""

    def estimate_A(self) -> Array:
        y, df = self.groups.y, self.groups.df

        # 1/Q is a straight line in A when variances are equal, and nearly so otherwise.
        def gap(A: Array) -> tuple[Array, Array]:
            fit = regress(self.groups, A)
            weighted = fit.w * fit.residual
            Q = np.vecdot(weighted, fit.residual)
            return 1 / Q - 1 / df, np.vecdot(weighted, weighted) / Q**2

        zero = np.zeros((len(y), 1))
        return solve(gap, zero, zero, np.vecdot(y, y)[:, None] / df, 1e-8)


class Reml(PlugIn):
    """The A at the highest peak of the restricted likelihood."""

    def estimate_A(self) -> Array:
        groups = self.groups
        cells = scan(
            groups, density=False, within=0, too_coarse=lambda depth, rise, bulge: bulge > 0.05
        )
        low, high = cells.A(cells.left), cells.A(cells.right)
        # A cell that holds no peak closes onto its better end.
        high = np.where(slopes(groups, low)[0] >= 0, low, high)
        low = np.where(slopes(groups, high)[0] <= 0, high, low)
        peaks = solve(lambda A: slopes(groups, A), (low + high) / 2, low, high, 1e-8)
        best = log_likelihood(groups, peaks).height.argmax(-1, keepdims=True)
        return np.take_along_axis(peaks, best, axis=-1)

    @cached_property
    def variance(self) -> Array:
        """The variance given A, plus 2 B² w Var(Â), with Var(Â) = 2/Σw² in large samples.

        One B² w Var(Â) is the error that Â passes to the estimate. The other offsets the
        downward bias of (1 − B̂)V.
        """
        w = 1 / (self.groups.V + self.prior_variance)
        A_variance = 2 / np.vecdot(w, w)[:, None]
        return self._given.variance[:, 0] + 2 * self.shrinkage**2 * w * A_variance
