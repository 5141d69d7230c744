"""The standard normal distribution function Φ and its inverse, under SciPy's names.

Python in the page has no SciPy. There the standard library gives them, one value at a time.
"""

import math
from collections.abc import Callable
from functools import cache
from statistics import NormalDist
from types import ModuleType

import numpy as np

from course_lib._types import Array


def ndtr(z: Array | float) -> Array:
    """Φ(z), the probability of a value below z."""
    if special := _scipy_special():
        return special.ndtr(z)
    return _each(math.erfc, -z / math.sqrt(2)) / 2


def ndtri(p: Array | float) -> Array:
    """The z at which Φ(z) = p. It is infinite at 0 and 1, and NaN beyond them."""
    if special := _scipy_special():
        return special.ndtri(p)
    inverse, ends = NormalDist().inv_cdf, {0.0: -math.inf, 1.0: math.inf}
    return _each(lambda one: inverse(one) if 0 < one < 1 else ends.get(one, math.nan), p)


def _each(function: Callable[[float], float], values: Array | float) -> Array:
    results = map(function, np.ravel(values).tolist())
    return np.fromiter(results, float, np.size(values)).reshape(np.shape(values))


@cache
def _scipy_special() -> ModuleType | None:
    try:
        from scipy import special
    except ModuleNotFoundError:
        return None
    return special
