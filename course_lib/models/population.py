"""What the groups have in common: their mean, their spread, and so where a new group would lie.

Every model describes the second level of equation 3.1 (two-levels) in this one form. Each function
here is for one data set. A row of ``x`` holds one group's column of the design.
"""

from typing import Protocol

from course_lib._types import Array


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
