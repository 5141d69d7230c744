"""The exact posterior of chapter 5 (unequal-variances), under flat priors on μ and on A.

Given A, each θ_i is normal. So its posterior is a mixture of normals, one for each A on a grid,
and every result is an average over that grid.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import average, in_blocks, normal_ends
from course_lib.models.normal.grid import Grid
from course_lib.models.normal.model import Averages, Coefficients, GivenA, given_A
from course_lib.models.normal.population import NormalPopulation


@dataclass(frozen=True)
class Posterior:
    data: Averages
    grid: Grid
    p: Array  #: the probability of each A on the grid
    coefficients: Coefficients  #: at each A

    def _given_each_A(self, groups: slice) -> GivenA:
        return given_A(self.data.only(groups), self.grid.A, self.coefficients)

    @cached_property
    def _averaged(self) -> GivenA:
        def summarise(groups: slice) -> GivenA:
            p, each = self.p, self._given_each_A(groups)
            estimate = average(p, each.estimate)
            # The law of total variance: the mean of the variances, plus the variance of the means.
            variance = average(p, each.variance + (each.estimate - estimate) ** 2)
            return GivenA(average(p, each.B), average(p, each.mu), estimate, variance)

        return GivenA(*in_blocks(summarise, self.data.k, self.coefficients.beta.size + self.p.size))

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The exact quantiles that leave out ``tail`` on each side."""

        def ends(groups: slice) -> Array:
            each = self._given_each_A(groups)
            sds = np.sqrt(each.variance + extra_variance[:, groups])
            return normal_ends(tail, self.p, each.estimate, sds)

        return np.array(in_blocks(ends, self.data.k, self.coefficients.beta.size + self.p.size))

    @property
    def estimate(self) -> Array:
        return self._averaged.estimate

    @property
    def variance(self) -> Array:
        return self._averaged.variance

    @property
    def shrinkage(self) -> Array:
        return self._averaged.B

    @property
    def prior_mean(self) -> Array:
        return self._averaged.mu

    @cached_property
    def prior_variance(self) -> Array:
        """The posterior median of A. Its mean is infinite when there are few groups."""
        return self.grid.median(self.p)

    @property
    def population(self) -> NormalPopulation:
        p, A, (beta, root) = self.p[:, 0], self.grid.A[:, 0], self.coefficients
        coefficients = Coefficients(beta[:, 0], root[:, 0])
        return NormalPopulation(self.data, p, A, coefficients, self.prior_variance.item())
