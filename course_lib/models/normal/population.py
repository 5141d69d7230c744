"""The second level of equation 3.1 (two-levels), for one data set, however A was found."""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import average, normal_ends
from course_lib.models.normal.model import Averages, Coefficients
from course_lib.models.normal.moments import solve_Q


class NormalPopulation(NamedTuple):
    """``p``, ``A`` and ``coefficients`` have a row for each value of A."""

    data: Averages
    p: Array
    A: Array
    coefficients: Coefficients
    A_estimate: float

    def linear(self, x: Array, tail: float, extra_variance: Array | float = 0.0) -> Array:
        mu, variance = self.coefficients.targets(x.T)
        # With few groups the tails are heavy, and the sd is a poor guide to how near is near.
        ends = normal_ends(tail, self.p, mu, np.sqrt(variance + extra_variance + 1e-300), 1e-12)
        return np.array([average(self.p, mu), *ends])

    def mean(self, x: Array, tail: float) -> Array:
        return self.linear(x, tail)

    def new_group(self, x: Array, tail: float) -> Array:
        return self.linear(x, tail, self.A)

    def variance(self, tail: float) -> Array:
        """The Q-profile interval: Q(A) is chi-square at the true A, so keep the A where it fits.

        Its coverage is exact. The posterior's own interval lies too high when groups are few.
        """
        from scipy.special import chdtri

        Q_limits = chdtri(self.data.k - self.data.r, np.array([[tail], [1 - tail]]))
        low, high = solve_Q(self.data, Q_limits)[:, 0]
        return np.array([self.A_estimate, min(low, self.A_estimate), max(high, self.A_estimate)])
