"""What the groups have in common: their mean, their spread, and so where a new group would lie.

Each function here is for one data set. A row of ``x`` holds one group's column of the design.
"""

from typing import NamedTuple, Protocol

import numpy as np

from course_lib.models.groups import Array
from course_lib.models.roots import solve
from course_lib.models.standard_normal import ndtr, ndtri


class Population(Protocol):
    """Each method stacks estimates, lower ends and upper ends. ``tail`` is left out each side."""

    def linear(self, x: Array, tail: float) -> Array:
        """x'β, on the scale where the model is linear."""

    def mean(self, x: Array, tail: float) -> Array:
        """μ, the target of groups with these covariates."""

    def new_group(self, x: Array, tail: float) -> Array:
        """The true value θ of a group that has no data."""

    def variance(self, tail: float) -> Array:
        """A, the variance of the true values about their targets."""


class Coefficients(NamedTuple):
    """With probability p[j], β is normal with mean beta[j] and covariance root[j]' root[j]."""

    p: Array
    beta: Array
    root: Array

    def combination(self, x: Array, tail: float, extra_variance: Array | float = 0.0) -> Array:
        """The mean and ends of x'β, plus independent noise with a variance for each component."""
        centres = self.beta @ x.T
        sds = np.sqrt(np.square(self.root @ x.T).sum(-2) + np.reshape(extra_variance, (-1, 1)))
        low = mixture_quantile(tail, self.p, centres, sds)
        return np.array([self.p @ centres, low, -mixture_quantile(tail, self.p, -centres, sds)])


def mixture_quantile(tail: float, p: Array, centres: Array, sds: Array) -> Array:
    """A quantile of each column's mixture of normals, however heavy its tails."""
    own = centres + ndtri(tail) * sds  # the answer lies among the components' own quantiles
    scale = np.exp(p @ np.log(sds + 1e-150))
    origin = p @ centres
    centres, sds, own = (centres - origin) / scale, (sds + 1e-150) / scale, (own - origin) / scale

    def gap(at: Array) -> tuple[Array, Array]:
        z = (at - centres) / sds
        return p @ ndtr(z) - tail, p @ (np.exp(-z * z / 2) / sds) / np.sqrt(2 * np.pi)

    low, high = own.min(0), own.max(0)
    return origin + scale * solve(gap, np.clip(ndtri(tail), low, high), low, high, 1e-9)
