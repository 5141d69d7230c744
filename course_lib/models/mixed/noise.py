"""Each group's own noise variance in equation 11.4 (random-intercept), shrunk toward a common one.

    S_i | σ_i² ~ σ_i² χ²(d_i)        σ_i² ~ m c / χ²(m + 2), which has mean c

S_i is a group's sum of squared deviations. The prior acts like m imaginary rows, so
E(σ_i² | S_i, m) = (m c + S_i) / (m + d_i). The data say what m is, and c is the average of the
S_i/d_i, with weights d_i/(m + d_i). Results are relative to σ², the pooled variance.

Three safeguards, each chosen by simulation, serve rows that are not normal: ``FLOOR``,
``M_FACTOR`` and ``weighting``.
"""

import math
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import average

#: Rounding can make a group's rows identical, which normal rows never are. So beyond its first,
#: each degree of freedom counts as at least this share of the typical variance.
FLOOR = 0.1
#: Intervals allow for m being wrong by this factor, either way. Skewed rows usually understate
#: their sd, and a few noisy groups among many quiet ones are shrunk too far.
M_FACTOR = 4


class Noise(NamedTuple):
    ratio: Array  #: σ_i²/σ²
    raw: Array  #: the same from the group's rows alone, if it has two or more
    upper: Array  #: the larger ratio that intervals use
    inverse_df: Array  #: of the ratio, so 0 if it is known
    df: Array  #: the degrees of freedom behind σ_i², its own and those that it borrows


def common_noise(k: int, df: float) -> Noise:
    """Every group has the same σ."""
    return Noise(np.ones(k), np.ones(k), np.ones(k), np.zeros(k), np.full(k, df))


def own_noise(S: Array, d: Array) -> Noise:
    """Average over m, with a flat prior on 1/√(m + 2), the relative spread of the σ_i."""
    typical = (np.sqrt(S * d).sum() / d.sum()) ** 2
    S = np.maximum(S, FLOOR * typical * np.maximum(d - 1, 0))
    S = S * d.sum() / S.sum()  # in units of σ²
    raw = np.divide(S, d, out=np.zeros_like(S), where=d > 0)
    m = np.exp(np.arange(-12, 10, 0.5))[:, None]
    c = formulas.common_mean(raw, d / (m + d))
    log_p = (np.log(m) - 1.5 * np.log(m + 2))[:, 0] + _log_likelihood(m, c, S, d)
    p = np.exp(log_p - log_p.max())
    p /= p.sum()

    ratio, *others = (
        average(p, formulas.count_estimate(S, d, c, factor * m))
        for factor in (1, 1 / M_FACTOR, M_FACTOR)
    )
    rest = d.sum() - d
    borrowed = (m + 2) * rest / (m + 2 + rest)
    return Noise(
        ratio,
        raw=np.where(d > 0, raw, ratio),
        upper=np.max(others, axis=0),
        inverse_df=average(p, 1 / (m + 2 + d)) * rest / d.sum(),
        df=1 / average(p, 1 / (d + borrowed)),
    )


def _log_likelihood(m: Array, c: Array, S: Array, d: Array) -> Array:
    """Given m, each S_i is a multiple of an F variable."""
    sizes, counts = np.unique(d, return_counts=True)
    log_gamma = np.vectorize(math.lgamma)
    constant = (log_gamma((m + 2 + sizes) / 2) - log_gamma((m + 2) / 2)) @ counts
    return constant - (d * np.log(m * c) + (m + 2 + d) * np.log1p(S / (m * c))).sum(-1) / 2


def weighting(ratio: Array, residual: Array) -> Array:
    """The σ_i²/σ² by which to weight the groups, given their means' standardised residuals.

    With counts or skewed rows, low means come with low sds, and trusting those groups more would
    drag every estimate down. So the ratios move toward equality as that correlation becomes
    evident. They are half way, on a log scale, when its z-score is 2. One wild group alone
    cannot make that score large.
    """
    a, u = np.log(ratio) - np.log(ratio).mean(), residual - residual.mean()
    z2 = (a @ u) ** 2 / (a**2 @ u**2 + 1e-20)
    unrelated = 1 / (1 + (z2 / 4) ** 4)
    return ratio**unrelated * ratio.mean() / np.mean(ratio**unrelated)
