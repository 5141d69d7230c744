"""Equation 7.4 (r-hat) and equation 7.5 (effective-size), as Vehtari and others (2021) refine them.

Arrays have shape (quantities, chains, draws).
"""

from __future__ import annotations

import numpy as np

from course_lib._types import Array
from course_lib.models._standard_normal import ndtri


def _halves(x: Array) -> Array:
    """Treat each half of a chain as a chain, so that drift shows as disagreement."""
    half = x.shape[-1] // 2
    return np.concatenate([x[..., :half], x[..., -half:]], axis=1)


def _ranks(rows: Array) -> Array:
    """Each value's rank in its row, from 1. Equal values share the mean of their ranks."""
    order = rows.argsort()
    rising = np.take_along_axis(rows, order, -1)
    new = np.ones(rows.shape, dtype=bool)
    new[:, 1:] = rising[:, 1:] > rising[:, :-1]
    first = np.flatnonzero(new)
    tied = np.diff(first, append=rows.size)
    shared = first % rows.shape[1] + (tied + 1) / 2
    ranks = np.empty(rows.shape)
    np.put_along_axis(ranks, order, shared.repeat(tied).reshape(rows.shape), -1)
    return ranks


def _normal_scores(x: Array) -> Array:
    """Replace draws by the normal quantiles of their ranks, which always have a variance."""
    ranks = _ranks(x.reshape(len(x), -1))
    return ndtri((ranks - 3 / 8) / (ranks.shape[1] + 1 / 4)).reshape(x.shape)


def _variances(z: Array) -> tuple[Array, Array]:
    """The variance within chains, and an estimate that adds the variance between them."""
    n = z.shape[-1]
    within = z.var(-1, ddof=1).mean(-1)
    return within, (n - 1) / n * within + z.mean(-1).var(-1, ddof=1)


def split_rhat(x: Array) -> Array:
    """The worse of R-hat for the draws and for their distances from the median."""
    x = _halves(x)
    # This ranks like |x − median|, and the two middle draws tie whatever the rounding.
    middle = x[0].size // 2
    low, high = np.sort(x.reshape(len(x), -1)).T[middle - 1 : middle + 1, :, None, None]
    folded = np.maximum(x - high, low - x)
    within, overall = np.stack([_variances(_normal_scores(a)) for a in (x, folded)], axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.sqrt(np.fmax(*(overall / within)))


def bulk_ess(x: Array) -> Array:
    """N / (1 + 2 Σ ρ_t), with the sum cut off by Geyer's initial monotone sequence."""
    z = _normal_scores(_halves(x))
    _, chains, n = z.shape
    within, overall = _variances(z)
    spectrum = abs(np.fft.rfft(z - z.mean(-1, keepdims=True), 2 * n)) ** 2
    covariance = np.fft.irfft(spectrum.mean(1))[:, :n] / n
    rho = 1 - (within[:, None] - covariance) / overall[:, None]
    rho[:, 0] = 1
    count = max((n - 1) // 2, 1)
    even = rho[:, : 2 * count : 2]
    pairs = even + rho[:, 1 : 2 * count : 2]
    # True sums of neighbouring correlations are positive and falling; the rest is noise.
    used = np.logical_and.accumulate(pairs > 0, axis=-1)
    used[:, -1] = False
    time = 2 * (np.minimum.accumulate(pairs, axis=-1) * used).sum(-1) - 1
    after = np.arange(len(z)), used.sum(-1)
    time += np.where(pairs[after] >= 0, even[after], np.maximum(even[after], 0))
    return chains * n / np.maximum(time, 1 / np.log10(chains * n))
