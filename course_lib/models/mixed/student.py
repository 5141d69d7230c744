"""Quantiles of mixtures of Student's t, for equation 11.4 (random-intercept), with NumPy alone.

A t value with ν degrees of freedom leaves out nearly the same tail as the normal value

    z = ± (8ν + 1)/(8ν + 3) × √(ν log(1 + t²/ν))

A 95% interval from this holds 95.0% from ν = 5 up, and errs on the wide side below.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import average, mixture_quantile
from course_lib.models._standard_normal import ndtr, ndtri


def mixture_ends(tail: float, p: Array, centres: Array, scales: Array, df: Array | float) -> Array:
    """The ends of each column's mixture, whose row j is a shifted t with probability p[j]."""
    origin, unit = average(p, centres), np.exp(average(p, np.log(scales)))
    centres, scales = (centres - origin) / unit, scales / unit
    c = (8 * df + 1) / (8 * df + 3)
    t_quantile = -np.sqrt(df * np.expm1((ndtri(tail) / c) ** 2 / df))

    def lower_end(centres: Array) -> Array:
        def curves(x: Array) -> tuple[Array, Array]:
            t = (x - centres) / scales
            z = np.copysign(c * np.sqrt(df * np.log1p(t * t / df)), t)
            dz_dx = c * c * t / (z * (1 + t * t / df) * scales)
            return ndtr(z), np.exp(-z * z / 2) / np.sqrt(2 * np.pi) * dz_dx

        own = centres + scales * t_quantile  # the answer lies among the components' own quantiles
        start = np.sinh(average(p, np.arcsinh(own)))
        return mixture_quantile(tail, p, curves, start, (own.min(0), own.max(0)), 1e-5)

    return origin + unit * np.array([lower_end(centres), -lower_end(-centres)])
