"""Bayes' rule under normal noise, for a prior that is a mixture of normal curves.

Under curve j alone, θ | y ~ N(y − B (y − m_j), B A_j), with B = V/(V + A_j). The posterior is
the mixture of those, with chances in proportion to g_j N(y; m_j, V + A_j).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import blocks, normal_ends
from course_lib.models._standard_normal import ndtr
from course_lib.models.discrete_prior import Prior
from course_lib.models.normal.model import Averages
from course_lib.models.normal.moments import solve_Q
from course_lib.models.recipes import weighted_mean


class Mixture(NamedTuple):
    """Σ_j weights[j] N(centres[j], variances[j]). Several mixtures take a row each."""

    centres: Array
    variances: Array
    weights: Array

    @property
    def mean(self) -> Array:
        return np.asarray(np.vecdot(self.weights, self.centres))

    @property
    def variance(self) -> Array:
        gaps = self.centres - self.mean[..., None]
        return np.asarray(np.vecdot(self.weights, self.variances + gaps**2))

    def below(self, at: Array | float) -> Array:
        """The distribution function."""
        return np.asarray(np.vecdot(self.weights, ndtr((at - self.centres) / self.variances**0.5)))


def likelihoods(y: Array, V: Array, prior: Mixture) -> Array:
    """N(y_i; m_j, V_i + A_j), less its constant: a row for each group, a column for each curve."""
    precision = 1 / np.add.outer(V, prior.variances)
    L = np.subtract.outer(y, prior.centres) ** 2
    L *= precision
    L /= -2
    np.exp(L.clip(min=-200, out=L), out=L)  # the floor avoids slow, denormal numbers
    L *= np.sqrt(precision, out=precision)
    return np.asarray(L)


def posterior(y: Array, V: Array, prior: Mixture) -> Mixture:
    """Each group's posterior, in a row."""
    chances = prior.weights * likelihoods(y, V, prior)
    chances /= chances.sum(1, keepdims=True)
    B = V[:, None] / np.add.outer(V, prior.variances)
    centres = y[:, None] - B * np.subtract.outer(y, prior.centres)
    return Mixture(centres, B * prior.variances, chances)


@dataclass(frozen=True)
class GivenMixture:
    """One data set's posteriors. Arrays have shape (1, k)."""

    groups: Averages
    mixture: Mixture

    def _posteriors(self) -> Iterator[tuple[slice, Mixture]]:
        y, V = self.groups.y[0], self.groups.V[0]
        for rows in blocks(len(y), len(self.mixture.weights)):
            yield rows, posterior(y[rows], V[rows], self.mixture)

    @cached_property
    def _moments(self) -> Array:
        return np.hstack([(each.mean, each.variance) for _, each in self._posteriors()])

    @property
    def estimate(self) -> Array:
        return self._moments[:1]

    @property
    def variance(self) -> Array:
        return self._moments[1:]

    @property
    def shrinkage(self) -> Array:
        return np.asarray(1 - self.variance / self.groups.V)

    @property
    def prior_mean(self) -> Array:
        return np.full(self.groups.y.shape, self.mixture.mean)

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
        atoms, weights = (edges[1:] + edges[:-1]) / 2, np.diff(self.mixture.below(edges[:, None]))
        held = weights > 0
        return Prior(atoms[held], weights[held] / weights[held].sum())

    def local_fdr(self, low: float, high: float) -> Array:
        """P(low ≤ θ ≤ high | y)."""
        chances = [each.below(high) - each.below(low) for _, each in self._posteriors()]
        return np.concatenate(chances).clip(0, 1)[None]

    def interval(self, tail: float, extra_variance: Array) -> Array:
        ends = []
        for rows, (centres, variances, chances) in self._posteriors():
            sds = np.sqrt(variances + extra_variance[0, rows, None])
            ends.append(normal_ends(tail, chances.T, centres.T, sds.T))
        return np.hstack(ends)[:, None]

    @property
    def population(self) -> "MixturePopulation":
        return MixturePopulation(self.groups, self.mixture)


class MixturePopulation(NamedTuple):
    """The mean and variance of the true values, whatever their shape. There are no covariates."""

    groups: Averages
    mixture: Mixture

    def linear(self, x: Array, tail: float) -> Array:
        """The weighted mean, ± t standard errors."""
        from scipy.special import stdtrit

        y, V, A = self.groups.y[0], self.groups.V[0], self.mixture.variance
        margin = -stdtrit((self.groups.k - 1), tail) / np.sqrt(np.sum(1 / (V + A)))
        return np.outer(weighted_mean(y, V, A) + margin * np.array([0, -1, 1]), np.ones(len(x)))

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
        squares, A, df = (
            (centres - self.mixture.mean) ** 2,
            self.mixture.variance,
            (self.groups.k - 1),
        )
        kappa = weights @ (squares**2 + 6 * squares * variances + 3 * variances**2) - 3 * A**2
        nu = 2 * df**2 / (2 * df + max(kappa, 0) * np.sum((self.groups.V + A) ** -2.0))
        Q = df * np.array([1, *chdtri(nu, [tail, 1 - tail]) / nu])
        estimate, low, high = solve_Q(self.groups, Q[:, None])[:, 0]
        return np.array([estimate, min(low, estimate), max(high, estimate)])
