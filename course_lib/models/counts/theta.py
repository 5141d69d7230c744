"""A group's true rate θ_i given M: a beta or a gamma, widened by the uncertainty about μ_i."""

from typing import NamedTuple

from course_lib._types import Array
from course_lib.models.counts.likelihood import Counts
from course_lib.models.counts.spread import Spread


class Theta(NamedTuple):
    """Arrays with axes (sets, values of M, rows)."""

    mean: Array
    rest: Array  #: 1 − mean (or 1), without the rounding error of subtracting
    variance: Array
    B: Array
    prior_mean: Array


def given_M(counts: Counts, spread: Spread, adjustment_variance: Array) -> Theta:
    """The mean is (x + Mμ)/(n + M). Risk adjustment adds variance to the log or logit of θ."""
    x, n = counts.x[:, None], counts.n[:, None]
    one = float(counts.binomial)  # the terms that the gamma lacks
    mu, mu_rest = counts.means(spread.beta)
    M = counts.worth(spread.shared, mu, mu_rest)
    B = M / (M + n)
    mean = (M * mu + x) / (M + n)
    rest = (M * mu_rest + (n - x)) / (M + n) if counts.binomial else mu_rest
    # Take μ_i to be the beta or gamma whose η has this peak and curvature. Unlike a normal
    # η, that stays right when there are hardly any successes.
    eta_variance = (spread.covariance @ counts.X * counts.X).sum(-2)
    v = mu * mu_rest
    speed = B * (one * mu * mu * rest + mu_rest * mu_rest * mean if counts.share_shape else v)
    for_mu = speed * speed * eta_variance / (1 + one * eta_variance * v)
    variance = for_mu + (mean * rest - one * for_mu) / (M + n + one)
    if adjustment_variance.any():
        added = adjustment_variance * mean * rest
        variance += (mean * rest - one * variance) * added / (1 + one * added)
    return Theta(mean, rest, variance, B, mu)
