"""The posterior of M, the number of trials that the prior is worth.

Let v be the variance of one trial at the pooled rate. The prior makes Mv/(1 + Mv) uniform.
That is nearly flat in A until the true rates vary by as much as their own size, and then falls
away, so there is a posterior even when every count is zero. β is integrated out by Laplace's
method. Where the groups share the shape s, read s for both M and Mv.
"""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models.counts.likelihood import Counts, Peak, best_mean

NODES = 41
#: With more distinct rows than this, M is as good as known.
MANY_ROWS = 5000
#: How far below its peak a log density stops mattering.
_DEPTH = 14


class Spread(NamedTuple):
    """Values of M with their probabilities, and the mean and covariance of β given each."""

    shared: Array
    p: Array
    beta: Array
    covariance: Array
    log_likelihood: Array


def posterior_of_M(counts: Counts) -> Spread:
    return _spread(counts, *(_highest if len(counts.repeats) > MANY_ROWS else _grid)(counts))


def around(counts: Counts, highest: Spread) -> Spread:
    """The whole posterior, in even steps of about one sd outward from its most probable value."""
    top = np.log(highest.shared)

    def visit(t: Array, beta: Array) -> tuple[Array, Peak, float]:
        peak = best_mean(counts, np.exp(t), beta, tolerance=0.01)
        return t, peak, _log_density(counts, t, peak).item()

    nodes, step = [visit(top, highest.beta)], 0.7
    summit = nodes[0][2]
    while (drop := summit - visit(top - step, highest.beta)[2]) > 1 and step > 1e-4:
        step /= np.sqrt(2 * drop)
    for direction in (-1, 1):
        nodes.reverse()
        while nodes[-1][2] > summit - _DEPTH / 2:
            nodes.append(visit(nodes[-1][0] + direction * step, nodes[-1][1].beta))
    t, peaks, _ = zip(*nodes, strict=True)
    return _spread(counts, np.hstack(t), Peak(*map(np.hstack, zip(*peaks, strict=True))))


def _spread(counts: Counts, t: Array, peak: Peak) -> Spread:
    density = _log_density(counts, t, peak)
    p = np.exp(density - density.max(-1, keepdims=True))
    # What is negligible was not fitted closely, and must not leak into the averages.
    p[p < 1e-20] = 0
    p /= p.sum(-1, keepdims=True)
    return Spread(np.exp(t), p, peak.beta, np.linalg.inv(peak.curvature), _log_likelihood(peak))


def _log_likelihood(peak: Peak) -> Array:
    return peak.height - np.linalg.slogdet(peak.curvature)[1] / 2


def _log_density(counts: Counts, t: Array, peak: Peak) -> Array:
    """Of t = log M, up to a constant."""
    s = t if counts.share_shape else t + np.log(np.multiply(*counts.pooled()))
    return _log_likelihood(peak) + s - 2 * np.logaddexp(0, s)


def _range(counts: Counts) -> tuple[Array, Array]:
    """Values of log M from a prior worth next to nothing, to one worth far more than the data."""
    mu, rest = counts.pooled()
    largest = np.maximum((counts.x / counts.n).max(-1, keepdims=True), mu)
    total = np.maximum((counts.n @ counts.repeats)[:, None], 1 / (mu * rest))
    v = mu * rest if counts.share_shape else 1
    return np.log(v / largest) - _DEPTH, np.log(v * total) + _DEPTH


def _start(counts: Counts) -> Array:
    """The β that gives every group the pooled rate."""
    return (np.log(np.divide(*counts.pooled())) * (counts.X @ counts.repeats))[:, None]


def _grid(counts: Counts) -> tuple[Array, Peak]:
    """Even steps in log M, closing in until the posterior fills at least half of them."""
    low, high = _range(counts)
    beta = _start(counts).repeat(NODES, axis=1)
    while True:
        t = low + (high - low) * np.linspace(0, 1, NODES)
        peak = best_mean(counts, np.exp(t), beta)
        density = _log_density(counts, t, peak)
        matters = density > density.max(-1, keepdims=True) - _DEPTH
        first = (matters.argmax(-1, keepdims=True) - 1).clip(min=0)
        last = (NODES - matters[:, ::-1].argmax(-1, keepdims=True)).clip(max=NODES - 1)
        settled = (last - first >= NODES // 2) | (high - low < 0.01)
        if settled.all():
            return t, peak
        first, last = np.where(settled, 0, first), np.where(settled, NODES - 1, last)
        low, high = np.take_along_axis(t, first, -1), np.take_along_axis(t, last, -1)
        nearest = np.rint(first + (last - first) * np.linspace(0, 1, NODES)).astype(int)
        beta = np.take_along_axis(peak.beta, nearest[..., None], axis=1)


def _highest(counts: Counts) -> tuple[Array, Peak]:
    """The most probable log M of one data set. It is finite even if the groups look alike."""
    from scipy.optimize import minimize_scalar

    tried: dict[float, Peak] = {}

    def depth(log_M: float) -> float:
        nearest = min(tried, key=lambda other: abs(other - log_M), default=None)
        beta = _start(counts) if nearest is None else tried[nearest].beta
        t = np.full((1, 1), log_M)
        tried[log_M] = best_mean(counts, np.exp(t), beta, tolerance=0.01)
        return -_log_density(counts, t, tried[log_M]).item()

    bounds = [end.item() for end in _range(counts)]
    best = minimize_scalar(depth, bounds=bounds, method="bounded", options={"xatol": 0.003}).x
    return np.full((1, 1), best), tried[best]
