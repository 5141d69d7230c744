"""Bayes' rule in chapter 10 (learning-the-prior), for a prior that is a mixture of normal curves.

Under curve j alone, θ | y ~ N(B m_j + (1 − B) y, B A_j), with B = V/(V + A_j). The posterior is
the mixture of those, with chances in proportion to g_j N(y; m_j, V + A_j). Its mean is that of
equation 10.2 (tweedie).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import average, blocks, in_blocks, normal_ends
from course_lib.models._standard_normal import ndtr
from course_lib.models.discrete_prior import Prior
from course_lib.models.normal.model import Averages
from course_lib.models.normal.moments import solve_Q


class Mixture(NamedTuple):
    """Σ_j weights[j] N(centres[j], variances[j]). The curves lie along the first axis."""

    centres: Array
    variances: Array
    weights: Array

    @property
    def mean(self) -> Array:
        return average(self.weights, self.centres)

    @property
    def variance(self) -> Array:
        return average(self.weights, self.variances + (self.centres - self.mean) ** 2)

    def below(self, at: Array | float) -> Array:
        """The distribution function."""
        return average(self.weights, ndtr((at - self.centres) / np.sqrt(self.variances)))

    def as_column(self) -> "Mixture":
        """One mixture, shaped to meet a row of groups or of values."""
        return Mixture(*(values[:, None] for values in self))


def likelihoods(y: Array, V: Array, prior: Mixture) -> Array:
    """N(y_i; m_j, V_i + A_j), less its constant: a row for each curve, a column for each group."""
    m, A, _ = prior.as_column()
    w = formulas.weights(V, A)
    exponent = np.maximum(-0.5 * w * (y - m) ** 2, -200)  # the floor avoids slow, denormal numbers
    return np.sqrt(w) * np.exp(exponent)


def posterior(y: Array, V: Array, prior: Mixture) -> Mixture:
    """Each group's posterior, in a column."""
    m, A, g = prior.as_column()
    chances = g * likelihoods(y, V, prior)
    B = formulas.shrinkage(V, A)
    return Mixture(formulas.shrunk_estimate(y, m, B), B * A, chances / chances.sum(0))


@dataclass(frozen=True)
class GivenMixture:
    """One data set's posteriors. Arrays have shape (1, k)."""

    data: Averages
    mixture: Mixture

    @property
    def _numbers_each(self) -> int:
        """For each group, about eight arrays with a number for each curve are in use at once."""
        return 8 * len(self.mixture.weights)

    def _posterior(self, groups: slice | Array) -> Mixture:
        return posterior(self.data.y[0, groups], self.data.V[0, groups], self.mixture)

    def _for_each_group(self, take: Callable[[Mixture], Sequence[Array]]) -> Array:
        """What ``take`` finds in the posteriors, a row for each thing."""
        k, size = self.data.k, self._numbers_each
        return np.array(in_blocks(lambda groups: take(self._posterior(groups)), k, size))

    @cached_property
    def _moments(self) -> Array:
        return self._for_each_group(lambda each: (each.mean, each.variance))

    @property
    def estimate(self) -> Array:
        return self._moments[:1]

    @property
    def variance(self) -> Array:
        return self._moments[1:]

    @property
    def shrinkage(self) -> Array:
        return np.asarray(1 - self.variance / self.data.V)

    @property
    def prior_mean(self) -> Array:
        return np.full(self.data.y.shape, self.mixture.mean)

    @property
    def prior_variance(self) -> Array:
        return np.full((1, 1), self.mixture.variance)

    @property
    def prior(self) -> Prior:
        """The mixture as a fine histogram, whose bins widen away from the median."""
        sds, middle = np.sqrt(self.mixture.variances), np.median(self.mixture.centres)
        reach = np.max(abs(self.mixture.centres - middle) + 6 * sds)
        edges = middle + sds.min() * np.sinh(
            np.linspace(-1, 1, 2002) * np.arcsinh(reach / sds.min())
        )
        atoms = (edges[1:] + edges[:-1]) / 2
        weights = np.diff(self.mixture.as_column().below(edges))
        held = weights > 0
        return Prior(atoms[held], weights[held] / weights[held].sum())

    def local_fdr(self, low: float, high: float) -> Array:
        """P(low ≤ θ ≤ high | y)."""
        return self._for_each_group(lambda each: [each.below(high) - each.below(low)]).clip(0, 1)

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The quantiles that leave out ``tail`` on each side.

        A block is searched until its slowest group is done. Those lie in the tails, so taking the
        groups in order spares the other blocks.
        """
        order, ends = np.argsort(self.data.y[0]), np.empty((2, 1, self.data.k))
        for block in blocks(self.data.k, self._numbers_each):
            groups = order[block]
            centres, variances, chances = self._posterior(groups)
            sds = np.sqrt(variances + extra_variance[0, groups])
            ends[:, 0, groups] = normal_ends(tail, chances, centres, sds, tolerance=1e-3)
        return ends

    @property
    def population(self) -> "MixturePopulation":
        return MixturePopulation(self.data, self.mixture)


class MixturePopulation(NamedTuple):
    """The mean and variance of the true values, whatever their shape. There are no covariates."""

    data: Averages
    mixture: Mixture

    def linear(self, x: Array, tail: float) -> Array:
        """The weighted mean, ± t standard errors."""
        from scipy.special import stdtrit

        w = formulas.weights(self.data.V[0], self.mixture.variance)
        mu = formulas.common_mean(self.data.y[0], w)
        margin = -stdtrit(self.data.k - 1, tail) / np.sqrt(w.sum())
        return np.outer(mu + margin * np.array([0, -1, 1]), np.ones(len(x)))

    def mean(self, x: Array, tail: float) -> Array:
        return self.linear(x, tail)

    def new_group(self, x: Array, tail: float) -> Array:
        """The prior's own quantiles."""
        centres, variances, weights = self.mixture
        ends = normal_ends(tail, weights, centres, np.sqrt(variances), 1e-12)
        return np.outer([self.mixture.mean, *ends], np.ones(len(x)))

    def variance(self, tail: float) -> Array:
        """Q-profile, with fewer degrees of freedom if the prior has heavy tails.

        At the true A, Q(A) has mean k − 1 under any prior. Its variance is about 2(k − 1) plus
        κ Σ (V_i + A)⁻², where κ is the prior's fourth cumulant. Satterthwaite's approximation
        takes it to be the multiple of a chi-square that has that mean and variance.
        """
        from scipy.special import chdtri

        centres, variances, weights = self.mixture
        squares, A, df = (centres - self.mixture.mean) ** 2, self.mixture.variance, self.data.k - 1
        kappa = weights @ (squares**2 + 6 * squares * variances + 3 * variances**2) - 3 * A**2
        nu = 2 * df**2 / (2 * df + max(kappa, 0) * np.sum(formulas.weights(self.data.V, A) ** 2))
        Q = df * np.array([1, *chdtri(nu, [tail, 1 - tail]) / nu])
        estimate, low, high = solve_Q(self.data, Q[:, None])[:, 0]
        return np.array([estimate, min(low, estimate), max(high, estimate)])
