"""The two-level normal model, equation 3.1 (two-levels), and what it says once A is given.

y_i | θ_i ~ N(θ_i, V_i)        θ_i ~ N(μ, A)

With covariates, μ_i = x_i'β, as in equation 6.1 (regression-levels).
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import dot, in_blocks, total


class Averages(NamedTuple):
    """Data sets that share their covariates, in units where each one's smallest variance is 1."""

    y: Array  #: (sets, k)
    V: Array  #: (sets, k)
    X: Array  #: (r, k), orthonormal rows: a constant, then covariates; none for a known target

    @property
    def k(self) -> int:
        return self.y.shape[-1]

    @property
    def r(self) -> int:
        return len(self.X)

    def only(self, groups: slice) -> "Averages":
        return Averages(self.y[:, groups], self.V[:, groups], self.X[:, groups])


class Coefficients(NamedTuple):
    """The estimate β̂ behind the targets, and a matrix ``root`` with Cov(β̂) = root' root."""

    beta: Array
    root: Array

    def targets(self, X: Array) -> tuple[Array, Array]:
        """μ̂ and its variance, for groups with these covariates."""
        return self.beta @ X, np.square(self.root @ X).sum(-2)


class GivenA(NamedTuple):
    """The normal posterior of each θ_i when A is known, and μ has a flat prior."""

    B: Array
    mu: Array
    estimate: Array
    variance: Array


def given_A(data: Averages, A: Array, coefficients: Coefficients) -> GivenA:
    mu, mu_variance = coefficients.targets(data.X)
    B = formulas.shrinkage(data.V, A)
    estimate = formulas.shrunk_estimate(data.y, mu, B)
    return GivenA(B, mu, estimate, formulas.variance_given_A(B, A, mu_variance))


class Projection(NamedTuple):
    """One column of X, made orthogonal to those before it, and the slope of y on it."""

    column: Array | float
    weighted: Array  #: w × column
    precision: Array  #: Σ w × column², the reciprocal of the slope's variance
    slope: Array
    overlaps: list[Array]  #: how much of each earlier column was taken out


class Regression:
    """The targets μ̂ at a given A, by weighted least squares. With no covariates, the weighted mean.

    Covariates are added one at a time, by modified Gram-Schmidt. Solving X'WX β = X'Wy instead
    fails when the variances are far apart.
    """

    def __init__(self, data: Averages, A: Array | float) -> None:
        y, V, self.X = data
        self.w = formulas.weights(V, A)
        # A known target has already been subtracted from y.
        self.mu: Array | float = formulas.common_mean(y, self.w) if len(self.X) else 0.0
        self.gap = y - self.mu
        for j in range(1, len(self.X)):
            self._add_covariate(self.X[j])

    @property
    def Q(self) -> Array:
        return formulas.Q(self.gap, self.w)

    @property
    def log_precision(self) -> Array | float:
        return sum(np.log(step.precision) for step in self.steps)

    @property
    def log_L(self) -> Array:
        return formulas.log_L(self.w, self.log_precision, self.Q)

    @property
    def mu_variance(self) -> Array | float:
        return sum(step.column**2 / step.precision for step in self.steps)

    @cached_property
    def steps(self) -> list[Projection]:
        """The mean's step, to which each covariate adds its own."""
        return (
            [Projection(1.0, self.w, total(self.w), np.asarray(self.mu), [])] if len(self.X) else []
        )

    def _add_covariate(self, column: Array) -> None:
        overlaps = []
        for step in self.steps:
            overlaps.append(dot(step.weighted, column) / step.precision)
            column = column - overlaps[-1] * step.column
        weighted = self.w * column
        precision = dot(weighted, column)
        slope = dot(weighted, self.gap) / precision
        explained = slope * column
        self.mu, self.gap = self.mu + explained, self.gap - explained
        self.steps.append(Projection(column, weighted, precision, slope, overlaps))

    def coefficients(self) -> Coefficients:
        """The same fit in a few numbers, from which any group's target can be found again."""
        r, shape = len(self.X), self.w.shape[:-1]
        beta, root = np.zeros((*shape, r)), np.zeros((*shape, r, r))
        recipes: list[Array] = []  # each step's column is its recipe @ X
        for j, step in enumerate(self.steps):
            own = np.eye(r)[j] / (self.X[0, 0] if j == 0 else 1)
            recipes.append(own - sum(a * b for a, b in zip(step.overlaps, recipes, strict=True)))
            beta += step.slope * recipes[j]
            root[..., j, :] = recipes[j] / np.sqrt(step.precision)
        return Coefficients(beta, root)


def at_each_A(
    data: Averages, A: Array, take: Callable[[Regression], Sequence[Array]]
) -> list[Array]:
    """``take(Regression(data, A))``, for a few of the values of A at a time to bound memory."""
    size = data.y.size * (data.r + 1)
    return in_blocks(lambda some: take(Regression(data, A[some])), len(A), size, axis=0)
