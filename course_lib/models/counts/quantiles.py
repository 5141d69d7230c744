"""The intervals of chapter 8 (counts): quantiles of mixtures of betas or of gammas.

Components lie along the first axis, and each is given by its mean and variance. ``rest`` is
1 − mean, kept separately so that a rate near 1 is as accurate as one near 0.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import WithSlope, average, mixture_quantile
from course_lib.models._standard_normal import ndtri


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
    from scipy.special import betainc, betaln, expit

    flip = average(p, mean) > 0.5  # work near 0, where floats are finest
    a, b = beta_size(mean, rest, variance) * np.where(flip, [rest, mean], [mean, rest])
    constant = betaln(a, b)

    def curves(logit: Array) -> tuple[Array, Array]:
        log_density = a * logit - (a + b) * np.logaddexp(0, logit) - constant
        return betainc(a, b, expit(logit)), np.exp(log_density)

    ends = expit(_ends(tail, p, curves, np.log(a / b), 1 / a, 1 / b, highest=36))
    return np.where(flip, 1 - ends[::-1], ends)


def _gamma_interval(tail: float, p: Array, mean: Array, variance: Array) -> Array:
    from scipy.special import gammainc, gammaln

    shape, rate = mean * mean / variance, mean / variance
    constant = gammaln(shape)

    def curves(log: Array) -> tuple[Array, Array]:
        z = rate * np.exp(log)
        return gammainc(shape, z), np.exp(shape * np.log(z) - z - constant)

    return np.exp(_ends(tail, p, curves, np.log(mean), 1 / shape, 0, highest=200))


def _ends(
    tail: float, p: Array, curves: WithSlope, modes: Array, u: Array, v: Array | float, highest: int
) -> Array:
    """Both ends on the log or logit scale, where a component is log Gamma(1/u) − log Gamma(1/v).

    The search starts from the Cornish-Fisher expansion, which often leaves it a single step.
    """
    u, v = np.minimum(u, 1), np.minimum(v, 1)
    means, variances = modes - (u - v) / 2, u + v + (u * u + v * v) / 2
    centre = average(p, means)
    gap = means - centre
    sd = np.sqrt(average(p, variances + gap * gap))
    skew = average(p, v * v - u * u + gap * (3 * variances + gap * gap)) / sd**3
    between = (-230 - centre) / sd, (highest - centre) / sd

    def standardised(z: Array) -> tuple[Array, Array]:
        below, density = curves(centre + sd * z)
        return below, sd * density

    def quantile(chance: float) -> Array:
        z = ndtri(chance)
        start = z + skew.clip(-1, 1) * (z * z - 1) / 6
        end = centre + sd * mixture_quantile(chance, p, standardised, start, between, 4e-3)
        return np.where(end < -229, -np.inf, end)  # a rate below 1e-99 is as good as 0

    return np.stack([quantile(tail), quantile(1 - tail)])
