"""The population of the two-level normal model, however A was found."""

from typing import NamedTuple

import numpy as np

from course_lib.models.groups import Array, Groups
from course_lib.models.moments import moment_root
from course_lib.models.population import Coefficients


class NormalPopulation(NamedTuple):
    """``A`` has a value for each component of ``coefficients``."""

    groups: Groups
    coefficients: Coefficients
    A: Array
    A_estimate: float

    def linear(self, x: Array, tail: float) -> Array:
        return self.coefficients.combination(x, tail)

    def mean(self, x: Array, tail: float) -> Array:
        return self.linear(x, tail)

    def new_group(self, x: Array, tail: float) -> Array:
        return self.coefficients.combination(x, tail, self.A)

    def variance(self, tail: float) -> Array:
        """The Q-profile interval: Q(A) is chi-square at the true A, so keep the A where it fits.

        Its coverage is exact. The posterior's own interval lies too high when groups are few.
        """
        from scipy.special import chdtri

        Q_limits = chdtri(self.groups.df, np.array([[tail, 1 - tail]]))
        low, high = moment_root(self.groups, Q_limits, np.zeros((1, 2)))[0]
        return np.array([self.A_estimate, min(low, self.A_estimate), max(high, self.A_estimate)])
