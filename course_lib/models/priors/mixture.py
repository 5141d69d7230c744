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

#: About this many arrays of curves × groups are in use at once, and share a block.
ARRAYS = 8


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


def exact_ends(tail: float, y: Array, V: Array, extra_variance: Array, prior: Mixture) -> Array:
    """The two ends, stacked, that leave out ``tail`` on each side of each group's posterior.

    A block is searched until its slowest group is done. Those lie in the tails, so taking the
    groups in order spares the other blocks.
    """
    order, ends = np.argsort(y), np.empty((2, len(y)))
    for block in blocks(len(y), ARRAYS * len(prior.weights)):
        groups = order[block]
        centres, variances, chances = posterior(y[groups], V[groups], prior)
        sds = np.sqrt(variances + extra_variance[groups])
        ends[:, groups] = normal_ends(tail, chances, centres, sds)
    return ends


def interpolated_ends(
    tail: float, y: Array, V: Array, extra_variance: Array, prior: Mixture
) -> Array:
    """``exact_ends``, sooner, when variances are equal and so the ends depend on y alone.

    They are found on a fine grid of y, and joined by straight lines where they hardly bend.
    """
    step = np.sqrt(V[0]) / 128
    grid = step * np.unique(np.unique(y // step)[:, None] + [-1, 0, 1, 2])
    if len(grid) > len(y) / 2:
        return exact_ends(tail, y, V, extra_variance, prior)
    low, high = exact_ends(tail, grid, V[: len(grid)], extra_variance[: len(grid)], prior)
    ends = np.array([np.interp(y, grid, low), np.interp(y, grid, high)])
    # A straight line errs by about an eighth of the second difference.
    error = np.interp(y, grid[1:-1], abs(np.diff([low, high], 2)).max(0) / 8)
    bent = error > 1e-5 * (ends[1] - ends[0])
    ends[:, bent] = exact_ends(tail, y[bent], V[bent], extra_variance[bent], prior)
    return ends


@dataclass(frozen=True)
class GivenMixture:
    """One data set's posteriors. Arrays have shape (1, k)."""

    data: Averages
    mixture: Mixture

    def _for_each_group(self, take: Callable[[Mixture], Sequence[Array]]) -> Array:
        """What ``take`` finds in the posteriors, a row for each thing."""
        y, V, prior = self.data.y[0], self.data.V[0], self.mixture
        size = ARRAYS * len(prior.weights)
        return np.array(in_blocks(lambda i: take(posterior(y[i], V[i], prior)), len(y), size))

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
        """The quantiles that leave out ``tail`` on each side."""
        y, V, extra = self.data.y[0], self.data.V[0], extra_variance[0]
        find = interpolated_ends if np.ptp(V) == np.ptp(extra) == 0 else exact_ends
        return find(tail, y, V, extra, self.mixture)[:, None]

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
