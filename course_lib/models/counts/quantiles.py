"""Quantiles of mixtures of beta or gamma distributions, each given by its mean and variance.

Components have axes (sets, components, rows), and their probabilities (sets, components).
``rest`` is 1 − mean, kept separately so that a rate near 1 is as accurate as one near 0.
"""

from collections.abc import Callable

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import solve
from course_lib.models._standard_normal import ndtri

#: From a point on the log or logit scale, to each component's distribution function and density.
_Curves = Callable[[Array], tuple[Array, Array]]


def beta_size(mean: Array, rest: Array, variance: Array) -> Array:
    """a + b. No rate between 0 and 1 can have a variance above mean × rest."""
    return np.maximum(mean * rest / variance - 1, 1e-6)


def rate_interval(
    tail: float, p: Array, mean: Array, rest: Array, variance: Array, *, binomial: bool
) -> Array:
    """The two ends, stacked, that leave out ``tail`` on each side."""
    if binomial:
        return _beta_interval(tail, p, mean, rest, variance)
    return _gamma_interval(tail, p, mean, variance)


def _beta_interval(tail: float, p: Array, mean: Array, rest: Array, variance: Array) -> Array:
    from scipy.special import betainc, betaincinv, betaln, expit, log_expit

    size = beta_size(mean, rest, variance)
    flip = _average(p, mean) > 0.5
    small, large = np.where(flip[:, None], [rest, mean], [mean, rest])
    a, b = size * small, size * large
    if p.shape[1] == 1:
        ends = np.stack([betaincinv(a, b, q)[:, 0] for q in (tail, 1 - tail)])
    else:
        constant = betaln(a, b)

        def curves(u: Array) -> tuple[Array, Array]:
            return betainc(a, b, expit(u)), np.exp(a * log_expit(u) + b * log_expit(-u) - constant)

        ends = expit(_quantiles(tail, p, curves, np.log(a / b), 1 / a + 1 / b, highest=36))
    return np.where(flip, 1 - ends[::-1], ends)


def _gamma_interval(tail: float, p: Array, mean: Array, variance: Array) -> Array:
    from scipy.special import gammainc, gammaincinv, gammaln

    rate = mean / variance
    shape = mean * rate
    if p.shape[1] == 1:
        return np.stack([(gammaincinv(shape, q) / rate)[:, 0] for q in (tail, 1 - tail)])
    constant = gammaln(shape)

    def curves(u: Array) -> tuple[Array, Array]:
        z = rate * np.exp(u)
        return gammainc(shape, z), np.exp(shape * np.log(z) - z - constant)

    return np.exp(_quantiles(tail, p, curves, np.log(mean), 1 / shape, highest=200))


def _average(p: Array, values: Array) -> Array:
    return (p[:, None] @ values)[:, 0]


def _quantiles(
    tail: float, p: Array, curves: _Curves, centres: Array, variances: Array, highest: float
) -> Array:
    """Newton's method, from a normal curve with roughly the components' centres and variances."""
    centre = _average(p, centres)
    sd = np.sqrt(_average(p, np.minimum(variances, 1) + (centres - centre[:, None]) ** 2))
    low, high = (-230 - centre) / sd, (highest - centre) / sd

    def quantile(wanted: Array) -> Array:
        def gap(z: Array) -> tuple[Array, Array]:
            below, density = (_average(p, c) for c in curves((centre + sd * z)[:, None]))
            probit = ndtri(below.clip(max=1))
            return probit - wanted, sd * density * np.exp(probit**2 / 2) * np.sqrt(2 * np.pi)

        u = centre + sd * solve(gap, np.clip(wanted, low, high), 1e-4, (low, high))
        return np.where(u < -229, -np.inf, u)  # a rate below 1e-99 is as good as 0

    return np.stack([quantile(ndtri(tail)), quantile(-ndtri(tail))])
