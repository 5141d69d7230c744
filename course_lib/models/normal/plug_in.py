"""Empirical Bayes, as in chapter 4 (intervals): shrink as if Â were A, and then widen the sd."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import dot
from course_lib.models._standard_normal import ndtri
from course_lib.models.normal.model import Averages, Regression
from course_lib.models.normal.population import NormalPopulation


class PlugIn:
    """The results at one value of A. ``allowing_for_A`` gives their variances, when asked."""

    def __init__(
        self, data: Averages, A: Array, allowing_for_A: Callable[["PlugIn"], Array]
    ) -> None:
        self.data, self.prior_variance, self._allowing_for_A = data, A, allowing_for_A
        self.regression = Regression(data, A)
        self.shrinkage = formulas.shrinkage(data.V, A)
        self.estimate = formulas.shrunk_estimate(data.y, self.regression.mu, self.shrinkage)

    @property
    def prior_mean(self) -> Array:
        return np.broadcast_to(self.regression.mu, self.estimate.shape)

    @cached_property
    def variance(self) -> Array:
        return self._allowing_for_A(self)

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The estimate ± 1.96 sd, or whatever multiple leaves out ``tail`` on each side."""
        half = -ndtri(tail) * np.sqrt(self.variance + extra_variance)
        return np.array([self.estimate - half, self.estimate + half])

    @property
    def population(self) -> NormalPopulation:
        A, coefficients = self.prior_variance, self.regression.coefficients()
        return NormalPopulation(self.data, np.ones((1, 1)), A, coefficients, A.item())


def three_term_variance(fit: PlugIn) -> Array:
    data = fit.data
    leverage = np.square(data.X).sum(0)
    return formulas.three_terms(fit.regression.gap, data.V, fit.shrinkage, data.k, data.r, leverage)


def large_sample_variance(fit: PlugIn) -> Array:
    """The variance given A, plus an allowance for the error in REML's estimate of it."""
    B, A, regression = fit.shrinkage, fit.prior_variance, fit.regression
    return formulas.variance_given_A(B, A, regression.mu_variance) + for_reml(B, regression.w)


def for_reml(B: Array, w: Array) -> Array:
    """2 B² w Var(Â), where Var(Â) = 2/Σ w² in large samples.

    Half is the error that Â passes to the estimate. Half offsets the low bias of (1 − B̂)V.
    """
    return 2 * B**2 * w * (2 / dot(w, w))
