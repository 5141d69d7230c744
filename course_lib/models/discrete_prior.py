"""Bayes' rule under normal noise, for a prior that puts its weight on a few values.

It gives equation 10.1 (marginal-density), equation 10.2 (tweedie) and equation 10.4 (local-fdr).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, NoReturn

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import normal_ends


class Prior(NamedTuple):
    """A true mean equals ``atoms[j]`` with probability ``weights[j]``. The atoms are in order."""

    atoms: Array
    weights: Array


def log_density(y: Array, V: Array | float, prior: Prior) -> Array:
    """log f(y), where f(y) = Σ_j g_j N(y; a_j, V) is the density of an average."""
    terms = _log_terms(y, V, prior)
    top = terms.max(-1)
    total = np.exp(terms - top[..., None]).sum(-1)
    return np.asarray(top + np.log(total / np.sqrt(2 * np.pi * V)))


def posterior(y: Array, V: Array | float, prior: Prior) -> Array:
    """P(θ = a_j | y), with the atoms on a new last axis."""
    terms = _log_terms(y, V, prior)
    terms = np.exp(terms - terms.max(-1, keepdims=True))
    return np.asarray(terms / terms.sum(-1, keepdims=True))


def _log_terms(y: Array, V: Array | float, prior: Prior) -> Array:
    z = np.subtract.outer(y, prior.atoms) / np.sqrt(V)[..., None]
    return np.asarray(np.log(prior.weights) - z * z / 2)


def tweedie(y: Array, V: Array | float, prior: Prior) -> Array:
    """Tweedie's formula, E[θ | y] = y + V f′(y)/f(y)."""
    # Each bell curve's log slope, weighted by its share of f.
    slopes = -np.subtract.outer(y, prior.atoms) / np.asarray(V)[..., None]
    return np.asarray(y + V * np.vecdot(posterior(y, V, prior), slopes))


def local_fdr(y: Array, V: Array | float, prior: Prior, low: float, high: float) -> Array:
    """P(low ≤ θ ≤ high | y): the chance that a group is null, when that range is the null."""
    null = (low <= prior.atoms) & (prior.atoms <= high)
    return np.asarray(posterior(y, V, prior)[..., null].sum(-1).clip(max=1))


@dataclass(frozen=True)
class GivenPrior:
    """One data set's posteriors, with the prior taken as known. Arrays have shape (1, k)."""

    y: Array
    V: Array
    prior: Prior

    @cached_property
    def _chances(self) -> Array:
        return posterior(self.y, self.V, self.prior)

    @cached_property
    def estimate(self) -> Array:
        return np.asarray(self._chances @ self.prior.atoms)

    @cached_property
    def variance(self) -> Array:
        gaps = np.subtract.outer(self.estimate, self.prior.atoms)
        return np.asarray(np.vecdot(self._chances, gaps**2))

    @property
    def shrinkage(self) -> Array:
        """One minus the slope of the estimate against y, which for a normal prior is B."""
        return 1 - self.variance / self.V

    @property
    def prior_mean(self) -> Array:
        return np.full(self.y.shape, self.prior.weights @ self.prior.atoms)

    @property
    def prior_variance(self) -> Array:
        atoms, weights = self.prior
        return np.full((1, 1), weights @ (atoms - weights @ atoms) ** 2)

    @property
    def population(self) -> NoReturn:
        raise ValueError(
            "method='npmle' takes its prior as known, so it has no honest interval for the "
            "population or a new group. Leave out method, to use learn_prior's default."
        )

    def local_fdr(self, low: float, high: float) -> Array:
        # An atom on the boundary is null, whichever way rounding error has moved it.
        return local_fdr(self.y, self.V, self.prior, low - 1e-9, high + 1e-9)

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The quantiles that leave out at most ``tail`` on each side."""
        atoms, chances, noisy = self.prior.atoms, self._chances, extra_variance > 0
        low = atoms[np.argmax(chances.cumsum(-1) > tail, -1)]
        high = atoms[::-1][np.argmax(chances[..., ::-1].cumsum(-1) > tail, -1)]
        ends = np.array([low, high])
        if noisy.any():
            sds = np.sqrt(extra_variance[noisy])
            ends[:, noisy] = normal_ends(tail, chances[noisy].T, atoms[:, None], sds, 1e-12)
        return ends
