"""Predictions in chapter 8 (counts): quantiles of a count Y, in m more trials or exposure.

If θ is Beta(a, b), Y is beta-binomial. If θ is a gamma of shape a and rate b, Y is negative
binomial. No probabilities are added up one count at a time, so a large m costs no more.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import average
from course_lib.models.counts.likelihood import log_likelihood
from course_lib.models.counts.quantiles import beta_size, rate_interval
from course_lib.models.counts.rising import log_rising

#: The trapezoid rule over a bell with exponential tails: points, in sds, and their widths.
_STEPS = np.linspace(-2.75, 2.75, 33)
_POINTS, _WIDTHS = 2 * np.sinh(_STEPS), np.cosh(_STEPS)


def future_ends(
    tail: float, p: Array, mean: Array, rest: Array, variance: Array, m: Array, *, binomial: bool
) -> Array:
    """The least counts y at which P(Y ≤ y) reaches ``tail`` and 1 − ``tail``, stacked."""
    if binomial:
        a, b = beta_size(mean, rest, variance) * np.array([mean, rest])
    else:
        a, b = mean * mean / variance, mean / variance
    noisy = variance + (mean * rest - binomial * variance) / np.maximum(m, 1e-100)
    guesses = m * rate_interval(tail, p, mean, rest, noisy, binomial=binomial)
    # By Markov's inequality, a count cannot often be many times its mean.
    most = m if binomial else np.minimum(m * average(p, mean) / tail, 2.0**52)
    a, b, p = (np.broadcast_to(v, a.shape).reshape(len(a), -1) for v in (a, b, p))
    distribution = _beta_binomial if binomial else _negative_binomial

    def quantile(chance: float, guess: Array) -> Array:
        """Bisection, after strides that double outward from the guess, which is seldom far off."""
        low, high, y, stride = np.zeros(m.size), np.floor(most).ravel(), guess.round(), 1.0
        while len(left := np.flatnonzero(low < high)):
            at = y[left].clip(low[left], high[left] - 1)
            j, i = np.nonzero(p[:, left] > 1e-8 * tail)
            rows = left[i]
            parts = distribution(at[i], m.flat[rows], a[j, rows], b[j, rows])
            below, here = (np.bincount(i, p[j, rows] * part) for part in parts)
            enough = below >= chance
            high[left] = np.where(enough, at, high[left])
            low[left] = np.where(enough, np.where(below - here < chance, at, low[left]), at + 1)
            y[left] = np.floor((low[left] + high[left]) / 2).clip(at - stride, at + stride)
            stride *= 2
        return high.reshape(m.shape)

    return np.stack([quantile(tail, guesses[0].ravel()), quantile(1 - tail, guesses[1].ravel())])


def _negative_binomial(y: Array, m: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """P(Y ≤ y) and P(Y = y)."""
    from scipy.special import betainc, gammaln

    small = b < m  # pass whichever of b/(b + m) and its complement keeps its digits
    part = betainc(*np.where(small, [a, y + 1], [y + 1, a]), np.minimum(b, m) / (b + m))
    log_here = log_rising(a, y) - gammaln(y + 1) - a * np.log1p(m / b) - y * np.log1p(b / m)
    return np.where(small, part, 1 - part), np.exp(log_here)


def _beta_binomial(y: Array, m: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """P(Y ≤ y) and P(Y = y), for y < m.

    A trial succeeds if a uniform number is below θ. So Y ≤ y if θ is below U, the (y + 1)th
    smallest of m uniform numbers, which is Beta(y + 1, m − y).
    """
    from scipy.special import gammaln

    theta, U = np.array([a, b]), np.array([y + 1, m - y])
    swap = (1 / theta).sum(0) < (1 / U).sum(0)
    chance = _chance_below(np.where(swap, U, theta), np.where(swap, theta, U))
    log_here = log_likelihood(y, m, a, b, binomial=True)
    log_here += log_rising(m - y + 1, y) - gammaln(y + 1)
    return np.where(swap, 1 - chance, chance), np.exp(log_here)


def _chance_below(wide: Array, narrow: Array) -> Array:
    """P(one beta < another), by integrating over the logit of the narrower."""
    from scipy.special import betainc

    flip = narrow[0] > narrow[1]  # work near 0, where floats are finest
    a, b = np.where(flip, narrow[::-1], narrow)[..., None]
    u = np.sqrt(1 / a + 1 / b) * _POINTS
    weight = _WIDTHS * np.exp(a * u - (a + b) * np.log1p(a / (a + b) * np.expm1(u)))
    below = betainc(*np.where(flip, wide[::-1], wide)[..., None], a / (a + b * np.exp(-u)))
    chance = np.vecdot(weight, below) / weight.sum(-1)
    return np.where(flip, 1 - chance, chance)
