"""REML when σ² is unknown too, as in chapter 11 (shrinkage-everywhere).

For a given ratio g = A/σ² the best σ² has a closed form, which leaves a curve in g alone.
"""

from collections.abc import Callable

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import finite_difference, solve

#: Takes values of g, and returns −2 log L and its slope in g at each.
Deviance = Callable[[Array], tuple[Array, Array]]

#: Once g times a precision is this large, its shrinkage is zero to working accuracy.
FAR = 1e12


def best_ratio(deviance: Deviance, precision: Array) -> float:
    """The g ≥ 0 of least deviance, or infinity if the data leave no room for noise.

    ``precision`` holds the values of σ²/V, which set the range over which anything happens.
    The curve can have several dips, so each one that a grid finds is followed to its bottom.
    """
    ends = np.log([1e-4 / precision.max(), FAR / precision.min()])
    grid = np.append(0, np.exp(np.arange(ends[0], ends[1], 0.25)))
    height, slope = deviance(grid)
    dips = np.flatnonzero((slope[:-1] < 0) & (slope[1:] >= 0))
    candidates = np.append(0, _minima(deviance, grid[dips], grid[dips + 1]) if dips.size else [])
    depth = deviance(candidates)[0]
    if height[-1] < depth.min() - 1e-6 or (slope < 0).all():
        return np.inf
    return float(candidates[depth.argmin()])


def _minima(deviance: Deviance, low: Array, high: Array) -> Array:
    """Where the slope is zero, which locates a minimum to twice the digits that the height can."""

    def slope(share: Array) -> Array:
        """At this share of the way from low to high."""
        g = low + share * (high - low)
        return deviance(g.ravel())[1].reshape(g.shape)

    start = np.full(len(low), 0.5)
    share = solve(finite_difference(slope), start, 1e-6, between=(start - 0.5, start + 0.5))
    return low + share * (high - low)
