"""The posterior of M in equation 8.2 (imaginary-trials): how many trials the prior is worth.

Let v be the variance of one trial at the pooled rate. The prior makes Mv/(1 + Mv) uniform.
That is nearly flat in A until the true rates vary by as much as their own size, and then falls
away, so there is a posterior even when every count is zero. β is integrated out by Laplace's
method. Where the groups share the shape s, read s for both M and Mv.

The posterior is always found on an even grid of t = log M. With many rows, two devices save
time: ``_interpolated`` fits only a few values of M, and ``gauss_rule`` averages over only a few.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import dot
from course_lib.models.counts.likelihood import Counts, best_mean
from course_lib.models.counts.quadrature import gauss_nodes, interpolate

NODES = 41
#: From this many distinct rows on, the devices for speed save more than they cost.
INTERPOLATE_FROM = 150
#: How far below its peak a log density stops mattering.
_DEPTH = 14
#: With many rows, a short last step toward β may be trusted to gain this much.
_ROUGH = 3
#: The longest step in log M over which β and its covariance can be interpolated.
_WIDEST = 1.5


class Spread(NamedTuple):
    """Values of M, along the first axis, and the mean and covariance of β given each."""

    t: Array  #: (values, sets, 1): log M
    log_density: Array  #: of t, up to a constant
    beta: Array
    covariance: Array

    @property
    def p(self) -> Array:
        """Each value's probability. A negligible one was not fitted closely, so it gets none."""
        p = np.exp(self.log_density - self.log_density.max(0))
        p[p < 1e-20] = 0
        return p / p.sum(0)

    def take(self, nodes: Array) -> "Spread":
        """The values in these places, which have axes (values, sets, 1)."""
        return Spread(*(a[nodes[..., 0], np.arange(nodes.shape[1])] for a in self))


def posterior_of_M(counts: Counts) -> Spread:
    """Even steps in log M, closing in until the posterior fills at least half of them."""
    fit = _interpolated(counts) if _many_rows(counts) else partial(_fit, counts)
    (low, high), beta = _range(counts), _pooled_beta(counts, NODES)
    steps = np.linspace(0, 1, NODES)[:, None, None]
    while True:
        grid = fit(low + (high - low) * steps, beta)
        matters = grid.log_density > grid.log_density.max(0) - _DEPTH
        first = np.maximum(matters.argmax(0) - 1, 0)
        last = np.minimum(NODES - matters[::-1].argmax(0), NODES - 1)
        settled = (last - first >= NODES // 2) | (high - low < 0.01)
        if settled.all():
            return grid
        first, last = np.where(settled, 0, first), np.where(settled, NODES - 1, last)
        nearest = grid.take(np.rint(first + (last - first) * steps).astype(int))
        low, high, beta = nearest.t[0], nearest.t[-1], nearest.beta


def log_prior(counts: Counts, t: Array) -> Array:
    """The log density of t = log M."""
    log_s = t if counts.share_shape else t + np.log(np.multiply(*counts.pooled()))
    return log_s - 2 * np.logaddexp(0, log_s)


def _fit(
    counts: Counts, t: Array, beta: Array, tolerance: float = 0, to_beat: float = -np.inf
) -> Spread:
    """Laplace's method at each t, with the search for β starting from ``beta``."""
    peak = best_mean(counts, np.exp(t), beta, tolerance, to_beat)
    log_L = peak.height - np.linalg.slogdet(peak.information)[1] / 2
    log_density = log_L[..., None] + log_prior(counts, t)
    return Spread(t, log_density, peak.beta, np.linalg.inv(peak.information))


def _range(counts: Counts) -> tuple[Array, Array]:
    """Values of log M from a prior worth next to nothing, to one worth far more than the data."""
    mu, rest = counts.pooled()
    largest = np.maximum((counts.x / counts.n).max(-1, keepdims=True), mu)
    trials = np.maximum(dot(counts.n, counts.repeats), 1 / (mu * rest))
    v = mu * rest if counts.share_shape else 1
    return np.log(v / largest) - _DEPTH, np.log(v * trials) + _DEPTH


def _pooled_beta(counts: Counts, copies: int) -> Array:
    """The β that gives every group the pooled rate."""
    beta = np.log(np.divide(*counts.pooled())) * (counts.X @ counts.repeats)
    return np.tile(beta, (copies, 1, 1))


def _many_rows(counts: Counts) -> bool:
    return len(counts.x) == 1 and len(counts.repeats) >= INTERPOLATE_FROM


def _interpolated(counts: Counts) -> Callable[[Array, Array], Spread]:
    """A stand-in for ``_fit``, by adaptive interpolation between about fifteen real fits.

    A cell that matters is halved until curves through 4 and through 6 points agree in its middle.
    The far limits of the range are fitted only if the posterior reaches toward them.
    """
    low, high = _range(counts)
    start = np.linspace(low + _DEPTH - 1, high - _DEPTH + 1, 6)
    known = _fit(counts, start, _pooled_beta(counts, 6), _ROUGH)
    while True:
        t, height = known.t.ravel(), known.log_density.ravel() - known.log_density.max()
        middles, higher_end = (t[:-1] + t[1:]) / 2, np.maximum(height[:-1], height[1:])
        error = abs(interpolate(middles, t, height, 6) - interpolate(middles, t, height, 4))
        allowed = 0.01 * np.exp(np.clip(-higher_end - error, 0, _DEPTH) / 3)
        coarse = (np.diff(t) > _WIDEST) | ((error > allowed) & (np.diff(t) > 1e-4))
        limits = np.setdiff1d(np.append(low, high)[height[[0, -1]] > -_DEPTH], t)
        wanted = np.append(middles[coarse & (higher_end > -_DEPTH)], limits)
        if not len(wanted):
            return lambda t, _: _between(known, t.ravel())
        guess = _between(known, wanted)
        beta = guess.beta.clip(known.beta.min(0), known.beta.max(0))  # a curve can overshoot
        new = _fit(counts, guess.t, beta, _ROUGH, known.log_density.max())
        known = Spread(*map(np.concatenate, zip(known, new, strict=True)))
        known = known.take(known.t.argsort(0))


def _between(known: Spread, t: Array) -> Spread:
    """One data set's fits at other values of t. Far from the peak, straight lines are safer."""
    nodes, height = known.t.ravel(), known.log_density.ravel()
    inside, cell = t.clip(nodes[0], nodes[-1]), np.searchsorted(nodes[1:-1], t)
    matters = np.maximum(height[cell], height[cell + 1]) > height.max() - _DEPTH

    def at_t(values: Array) -> Array:
        result = interpolate(inside, nodes, values, 2)
        result[matters] = interpolate(inside[matters], nodes, values, 6)
        return result

    # Interpolating its square root keeps each covariance positive definite.
    variances, axes = np.linalg.eigh(known.covariance)
    root = at_t(axes * np.sqrt(abs(variances))[..., None, :] @ axes.mT)
    log_density = at_t(known.log_density) - abs(t - inside)[:, None, None]  # the prior's tails
    return Spread(t[:, None, None], log_density, at_t(known.beta), root @ root.mT)


def gauss_rule(counts: Counts, grid: Spread) -> Spread:
    """A few values of M that give the grid's averages. The narrower the posterior, the fewer."""
    if not _many_rows(counts):
        return grid
    p, sd = grid.p.ravel(), np.exp(-grid.t.ravel() / 2)  # of the true rates, up to a factor
    # A sixth moment, unlike a second, notices a long tail.
    variation = (p @ (sd / (p @ sd) - 1) ** 6) ** (1 / 6)
    count = round(0.9 + 11 * np.sqrt(variation))
    # With few events the posterior has a long tail toward small M, which takes the whole grid.
    if count > 15 or counts.repeats @ ((counts.x > 0) & (counts.x != counts.n))[0] < 100:
        return grid
    sd, p = gauss_nodes(sd, p, count)
    return _between(grid, -2 * np.log(sd))._replace(log_density=np.log(p)[:, None, None])
