"""The exact posterior under flat priors on β and on A.

Given A, each θ_i is normal. So its posterior is a mixture of normals, weighted by the
restricted likelihood of A, and every summary is an integral over that one number.
"""

from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np

from course_lib.models.groups import Array, GivenA, Groups, blocks, given_A
from course_lib.models.likelihood import NEGLIGIBLE, deviance, regressions, scan
from course_lib.models.normal_population import NormalPopulation
from course_lib.models.population import Coefficients
from course_lib.models.roots import solve
from course_lib.models.standard_normal import ndtr, ndtri

_ORDER = 5


class Posterior:
    """The posterior of A, as nodes ``A`` with probabilities ``p``, and what follows from it."""

    def __init__(self, groups: Groups) -> None:
        self.groups = groups
        # The deeper in the tail a cell lies, the less accurate its share need be.
        self._cells = cells = scan(
            groups,
            c=0.01 / (1 / groups.V).sum(-1, keepdims=True),  # below this, A changes nothing
            finest=1e-9,
            density=True,
            within=NEGLIGIBLE,
            too_coarse=lambda depth, rise, bulge: np.maximum(rise, 4 * bulge) > 4 + depth,
        )
        nodes, weights = _gauss_legendre()
        width = (cells.right - cells.left)[..., None]
        t = (cells.left[..., None] + width * nodes).reshape(len(width), -1)
        self.A = cells.A(t)
        parts = [(deviance(fit)[0], *fit.coefficients()) for fit in regressions(groups, self.A)]
        D_plus_Q, self._beta, self._root = (
            np.concatenate(p, axis=1) for p in zip(*parts, strict=True)
        )
        log_density = t - D_plus_Q / 2  # dA/dt is proportional to exp(t)
        p = np.exp(log_density - log_density.max(-1, keepdims=True))
        p *= (width * weights).reshape(t.shape)
        self.p = p / p.sum(-1, keepdims=True)

    def _mixtures(self) -> Iterator[tuple[slice, GivenA]]:
        """The normal components, for as many groups at a time as fit in a block."""
        y, V, X = self.groups
        for some in blocks(y.shape[1], self.A.size * (len(X) + 1)):
            part = Groups(y[:, some], V[:, some], X[:, some])
            yield some, given_A(part, self.A, self._beta, self._root)

    def _average(self, values: Array) -> Array:
        return (self.p[:, None] @ values)[:, 0]

    @cached_property
    def _summary(self) -> GivenA:
        out = np.empty((4, *self.groups.y.shape))
        for some, given in self._mixtures():
            mean = self._average(given.mean)
            variance = self._average(given.variance + (given.mean - mean[:, None]) ** 2)
            out[..., some] = self._average(given.B), self._average(given.prior_mean), mean, variance
        return GivenA(*out)

    @property
    def shrinkage(self) -> Array:
        return self._summary.B

    @property
    def prior_mean(self) -> Array:
        return self._summary.prior_mean

    @property
    def estimate(self) -> Array:
        return self._summary.mean

    @property
    def variance(self) -> Array:
        return self._summary.variance

    @cached_property
    def prior_variance(self) -> Array:
        """The posterior median of A. Its mean is infinite when there are few groups."""
        cells, rows = self._cells, np.arange(len(self.p))
        p = self.p.reshape(len(rows), -1, _ORDER)
        before = p.sum(-1).cumsum(-1) - p.sum(-1)
        cell = (before <= 0.5).sum(-1) - 1
        fractions, share_below = _partial_integrals()
        cdf = before[rows, cell, None] + p[rows, cell] @ share_below
        fraction = np.array([np.interp(0.5, row, fractions) for row in cdf])
        left, right = cells.left[rows, cell], cells.right[rows, cell]
        return cells.A((left + fraction * (right - left))[:, None])

    @property
    def population(self) -> NormalPopulation:
        coefficients = Coefficients(self.p[0], self._beta[0], self._root[0])
        return NormalPopulation(self.groups, coefficients, self.A[0], self.prior_variance.item())

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The exact quantiles that leave out ``tail`` on each side."""
        mean, sd = self.estimate, np.sqrt(self.variance + extra_variance)
        ends = np.empty((2, *mean.shape))
        for some, given in self._mixtures():
            centres = (given.mean - mean[:, None, some]) / sd[:, None, some]
            spreads = np.sqrt(given.variance + extra_variance[:, None, some]) / sd[:, None, some]
            ends[0][:, some] = self._lower_quantile(tail, centres, spreads)
            ends[1][:, some] = -self._lower_quantile(tail, -centres, spreads)
        return mean + sd * ends

    def _lower_quantile(self, tail: float, centres: Array, spreads: Array) -> Array:
        """A quantile of mixtures that have mean 0 and variance 1."""

        # On the probit scale the distribution function is nearly straight, which suits Newton.
        def gap(x: Array) -> tuple[Array, Array]:
            z = (x[:, None] - centres) / spreads
            probit = ndtri(self._average(ndtr(z)).clip(max=1))
            density = self._average(np.exp(-0.5 * z * z) / spreads)
            return probit - ndtri(tail), density * np.exp(probit**2 / 2)

        ones = np.ones_like(centres[:, 0])
        reach = ones / np.sqrt(tail)  # Chebyshev's inequality brackets the answer
        return solve(gap, ndtri(tail) * ones, -reach, reach, 1e-4)


@cache
def _gauss_legendre() -> tuple[Array, Array]:
    """Nodes and weights for integrating over (0, 1)."""
    nodes, weights = np.polynomial.legendre.leggauss(_ORDER)
    return (nodes + 1) / 2, weights / 2


@cache
def _partial_integrals() -> tuple[Array, Array]:
    """The share of each node's probability that lies below each of many points of its cell."""
    nodes, weights = _gauss_legendre()
    fractions = np.linspace(0, 1, 513)
    poly = np.polynomial.polynomial
    through_nodes = poly.polyfit(nodes, np.diag(1 / weights), _ORDER - 1)
    return fractions, poly.polyval(fractions, poly.polyint(through_nodes))
