"""Equation 7.1 (variance-prior): the conjugate priors for a variance, and their improper limits."""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array


class VariancePrior(NamedTuple):
    r"""The prior :math:`p(A) \propto A^{-\nu/2 - 1} e^{-S_0/(2A)}` for a variance.

    It acts like ``df`` (:math:`\nu`) imaginary observations whose ``squares`` add up to
    :math:`S_0`, and is a true distribution when both are positive. With no squares, ``df=-2`` is
    flat in the variance, ``-1`` in its square root and ``0`` in its logarithm.

    Examples
    --------
    >>> from course_lib import VariancePrior
    >>> VariancePrior(4, squares=4 * 25)  # a guess of 25, worth four observations
    VariancePrior(df=4, squares=100)
    """

    df: float
    squares: float = 0.0


class ScaledPrior(NamedTuple):
    """One ``VariancePrior`` in each data set's own units."""

    df: float
    squares: Array  #: (sets, 1)

    def log_density(self, t: Array) -> Array:
        """The log density of t = log A, up to a constant."""
        return -(self.df * t + self.squares * np.exp(-t)) / 2

    def update(self, count: int | Array, squares: Array, rng: np.random.Generator) -> Array:
        """Draw the variance, given the sum of ``count`` squared deviations."""
        return (self.squares + squares) / rng.chisquare(self.df + count, squares.shape)
