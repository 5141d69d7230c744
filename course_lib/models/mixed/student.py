"""Quantiles of mixtures of Student's t, with NumPy alone.

A t value with ν degrees of freedom leaves out nearly the same tail as the normal value

    z = ± (8ν + 1)/(8ν + 3) × √(ν log(1 + t²/ν))

A 95% interval from this holds 95.0% from ν = 5 up, and errs on the wide side below.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import solve
from course_lib.models._standard_normal import ndtr, ndtri


def mixture_ends(tail: float, p: Array, centres: Array, scales: Array, df: Array | float) -> Array:
    """The ends of each column's mixture, whose row j is a shifted t with probability p[j]."""
    return np.array([s * _quantile(tail, p, s * centres, scales, df) for s in (1, -1)])


def _quantile(tail: float, p: Array, centres: Array, scales: Array, df: Array | float) -> Array:
    origin, unit = p @ centres, np.exp(p @ np.log(scales))
    centres, scales = (centres - origin) / unit, scales / unit
    c, goal = (8 * df + 1) / (8 * df + 3), ndtri(tail)
    own = centres - scales * np.sqrt(df * np.expm1((goal / c) ** 2 / df))

    # On the probit scale the distribution function is nearly straight, which suits Newton.
    def gap(at: Array) -> tuple[Array, Array]:
        t = (at - centres) / scales
        z = np.copysign(c * np.sqrt(df * np.log1p(t * t / df)), t)
        density = np.exp(-z * z / 2) * c * c * t / (z * (1 + t * t / df) * scales)
        probit = ndtri((p @ ndtr(z)).clip(max=1))
        return probit - goal, (p @ density) * np.exp(probit**2 / 2)

    start = np.sinh(p @ np.arcsinh(own))  # the answer lies among the components' own quantiles
    return origin + unit * solve(gap, start, 1e-5, (own.min(0), own.max(0)))
