"""The rising factorial a(a + 1)...(a + x − 1), of which equation 8.4 (count-probability) is built.

Its logarithm is log Γ(a + x) − log Γ(a). Groups that barely differ make a enormous, and that
subtraction then loses every digit. Subtracting Stirling's series term by term loses none.
"""

import numpy as np

from course_lib._types import Array

#: Factors taken out first, so that the series is good to nine places however small a is.
_SHIFT = 5


def log_rising(a: Array, x: Array) -> Array:
    """log Γ(a + x) − log Γ(a)."""
    z = a + _SHIFT
    w = z + x
    ratio = 1 + x / a
    for j in range(1, _SHIFT):
        ratio *= 1 + x / (a + j)
    series = (z - 0.5) * np.log1p(x / z) + x * (np.log(w) - 1) + (_remainder(w) - _remainder(z))
    return series - np.log(ratio)


def rising_slopes(a: Array, x: Array) -> tuple[Array, Array]:
    """The first derivative of ``log_rising`` in a, and minus the second."""
    u = 1 / (a + _SHIFT)
    v = 1 / (a + _SHIFT + x)
    gap = x * u * v  # u − v, without subtracting
    (first_u, second_u), (first_v, second_v) = _remainder_slopes(u), _remainder_slopes(v)
    first = np.log1p(x * u) + gap / 2 + (first_v - first_u)
    second = gap * (1 + (u + v) / 2) + (second_u - second_v)
    for j in range(_SHIFT):
        u = 1 / (a + j)
        v = 1 / (a + j + x)
        gap = x * u * v
        first += gap
        second += gap * (u + v)
    return first, second


def _remainder(z: Array) -> Array:
    s = 1 / (z * z)
    return (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s / 1680))) / z


def _remainder_slopes(u: Array) -> tuple[Array, Array]:
    """The first two derivatives of the remainder at z = 1/u."""
    s = u * u
    return (
        -s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s / 240))),
        u * s * (1 / 6 - s * (1 / 30 - s * (1 / 42 - s / 30))),
    )
