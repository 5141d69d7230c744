"""Empirical Bayes: estimate A, shrink as if it were known, and widen the sd to allow for that."""

from functools import cached_property
from statistics import NormalDist

import numpy as np

from course_lib.models.groups import Array, Groups, Regression, given_A
from course_lib.models.moments import moment_root
from course_lib.models.normal_population import NormalPopulation
from course_lib.models.peaks import highest_peak
from course_lib.models.population import Coefficients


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
        self.prior_variance = self.estimate_A()
        self._fit = Regression(groups, self.prior_variance)

    def estimate_A(self) -> Array:
        """One estimate for each data set, of shape (sets, 1)."""
        raise NotImplementedError

    @property
    def shrinkage(self) -> Array:
        return self.groups.V * self._fit.w[:, 0]

    @property
    def prior_mean(self) -> Array:
        return np.broadcast_to(self._fit.fitted, self._fit.w.shape)[:, 0]

    @property
    def estimate(self) -> Array:
        """μ̂ + (1 − B)(y − μ̂)."""
        fit = self._fit
        estimate = fit.w * fit.residual
        estimate *= self.prior_variance[..., None]
        estimate += fit.fitted
        return estimate[:, 0]

    @cached_property
    def variance(self) -> Array:
        y, V, X = self.groups
        gap, leverage = y - self.prior_mean, np.square(X).sum(0)
        return everson_variance(self.shrinkage, V, gap, leverage=leverage, df=self.groups.df)

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The normal interval that leaves out ``tail`` on each side."""
        half = -NormalDist().inv_cdf(tail) * np.sqrt(self.variance + extra_variance)
        return np.array([self.estimate - half, self.estimate + half])

    @property
    def population(self) -> NormalPopulation:
        (beta,), (root,) = self._fit.coefficients()
        (A,) = self.prior_variance
        return NormalPopulation(self.groups, Coefficients(np.ones(1), beta, root), A, A.item())


class Stein(PlugIn):
    """The positive-part James-Stein rule, B̂ = min(1, (k − 3)V/S), for equal variances."""

    def estimate_A(self) -> Array:
        y, V, X = self.groups
        S = np.square(y - (y @ X.T) @ X).sum(-1, keepdims=True)
        return np.maximum(S / (self.groups.df - 2) - V[:, :1], 0)


class Moments(PlugIn):
    """The A at which Q(A) equals its expectation k − r, or 0 if Q(0) is already smaller."""

    def estimate_A(self) -> Array:
        return moment_root(self.groups, self.groups.df, first_guess(self.groups))


def first_guess(groups: Groups) -> Array:
    """The plain variance of the averages, less their mean noise."""
    y, V, _ = groups
    k = y.shape[1]
    excess = np.vecdot(y, y) - np.add.reduce(y, -1) ** 2 / k - np.add.reduce(V, -1)
    return np.maximum(excess / k, 0)[:, None]


class Reml(PlugIn):
    """The A at the highest peak of the restricted likelihood."""

    def estimate_A(self) -> Array:
        return highest_peak(self.groups, first_guess(self.groups))

    @cached_property
    def variance(self) -> Array:
        """The variance given A, plus 2 B² w Var(Â), with Var(Â) = 2/Σw² in large samples.

        One B² w Var(Â) is the error that Â passes to the estimate. The other offsets the
        downward bias of (1 − B̂)V.
        """
        w = 1 / (self.groups.V + self.prior_variance)
        A_variance = 2 / np.vecdot(w, w)[:, None]
        given = given_A(self.groups, self.prior_variance, *self._fit.coefficients())
        return given.variance[:, 0] + 2 * self.shrinkage**2 * w * A_variance
