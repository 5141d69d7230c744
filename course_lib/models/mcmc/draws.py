"""What a sampler of chapter 7 (full-bayes) is asked for, and summaries of what it hands back."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import normal_ends


class Run(NamedTuple):
    """Each chain makes ``warmup`` sweeps that are thrown away, then ``draws`` that are kept."""

    chains: int
    draws: int
    warmup: int
    rng: np.random.Generator


@dataclass(frozen=True)
class Draws:
    """Arrays of shape (sets, chains × draws, values). An axis of length 1 is shared."""

    values: dict[str, Array]
    V: Array
    target: Array  #: what each θ_i is shrunk toward

    @cached_property
    def estimate(self) -> Array:
        return self.values["theta"].mean(1)

    @cached_property
    def variance(self) -> Array:
        return self.values["theta"].var(1, ddof=1)

    @property
    def shrinkage(self) -> Array:
        return formulas.shrinkage(self.V, self.values["A"]).mean(1)

    @property
    def prior_mean(self) -> Array:
        return np.broadcast_to(self.target.mean(1), self.estimate.shape)

    @property
    def prior_variance(self) -> Array:
        return np.median(self.values["A"], axis=1)

    @property
    def population(self) -> "SampledPopulation":
        if "A0" in self.values:
            raise ValueError('Each parent has a population of its own. Use draws("mu") and so on.')
        return SampledPopulation(self.values["mu"].ravel(), self.values["A"].ravel())

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """Quantiles of the draws, blurred by normal noise where there is extra variance."""
        theta = np.sort(self.values["theta"].transpose(0, 2, 1).copy())
        # The j-th smallest of n draws has on average j/(n + 1) of the posterior below it.
        n = theta.shape[-1]
        j, part = divmod(max(tail * (n + 1) - 1, 0), 1)
        j = int(j)
        ends = (1 - part) * theta[..., [j, -1 - j]] + part * theta[..., [j + 1, -2 - j]]
        ends = np.moveaxis(ends, -1, 0)
        noisy = extra_variance > 0
        if noisy.any():
            p, sds = np.full((n, 1), 1 / n), np.sqrt(extra_variance[noisy])
            ends[:, noisy] = normal_ends(tail, p, theta[noisy].T, sds, 1e-6)
        return ends


class SampledPopulation(NamedTuple):
    """Draws of μ and A. The samplers take no covariates, so every row of x is alike."""

    mu: Array
    A: Array

    def linear(self, x: Array, tail: float) -> Array:
        return np.append(self.mu.mean(), np.quantile(self.mu, [tail, 1 - tail]))[:, None]

    def mean(self, x: Array, tail: float) -> Array:
        return self.linear(x, tail)

    def new_group(self, x: Array, tail: float) -> Array:
        p = np.full(len(self.mu), 1 / len(self.mu))
        ends = normal_ends(tail, p, self.mu, np.sqrt(self.A), 1e-12)
        return np.append(self.mu.mean(), ends)[:, None]

    def variance(self, tail: float) -> Array:
        return np.quantile(self.A, [0.5, tail, 1 - tail])
