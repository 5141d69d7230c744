"""Each group's own noise variance, shrunk toward a common one.

    S_i | σ_i² ~ σ_i² χ²(d_i)        σ_i² ~ m σ² / χ²(m + 2), which has mean σ²

S_i is a group's sum of squared deviations and σ² is the pooled variance. The prior acts like m
imaginary rows, so E(σ_i² | S_i, m) = (m σ² + S_i) / (m + d_i). The data say what m is.
"""

import math
from typing import NamedTuple

import numpy as np

from course_lib.models.groups import Array

FLOOR = 0.1


class Noise(NamedTuple):
    ratio: Array  #: σ_i²/σ²
    doubt: Array  #: 1/df for that ratio, so 0 if it is known
    df: Array  #: the degrees of freedom behind σ_i², its own and those that it borrows


def common_noise(k: int, df: float) -> Noise:
    """Every group has the same σ."""
    return Noise(np.ones(k), np.zeros(k), np.full(k, float(df)))


def own_noise(S: Array, d: Array) -> Noise:
    """Average over m, with a flat prior on 1/√(m + 2), the relative spread of the σ_i."""
    typical = (np.sqrt(S * d).sum() / d.sum()) ** 2
    S = np.maximum(S, FLOOR * typical * np.maximum(d - 1, 0))
    S = S * d.sum() / S.sum()
    m = np.exp(np.arange(-8, 10, 0.5))[:, None]
    log_prior = np.log(m) - 1.5 * np.log(m + 2)
    log_p = log_prior[:, 0] + _log_likelihood(m, S, d)
    p = np.exp(log_p - log_p.max())
    p /= p.sum()
    others = d.sum() - d
    borrowed = (m + 2) * others / (m + 2 + others)
    return Noise(p @ ((m + S) / (m + d)), p @ (1 / (m + 2 + d)), 1 / (p @ (1 / (d + borrowed))))


def _log_likelihood(m: Array, S: Array, d: Array) -> Array:
    """Each S_i is a multiple of an F variable."""
    sizes, counts = np.unique(d, return_counts=True)
    log_gamma = np.vectorize(math.lgamma)
    constant = (log_gamma((m + 2 + sizes) / 2) - log_gamma((m + 2) / 2)) @ counts
    return constant - (d * np.log(m) + (m + 2 + d) * np.log1p(S / m)).sum(-1) / 2
