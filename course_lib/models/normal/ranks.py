"""Intervals for ranks, as in chapter 10 (learning-the-prior). Rank 1 is the highest.

Each true mean is an independent N(estimate, sd²). Up to ``MOST_SIMULATED`` groups, whole league
tables are simulated and each group's ranks are kept. Beyond that they are not needed: with so many
rivals, the number who beat a given value hardly varies, and a few tables pin it down.
"""

from statistics import NormalDist

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import blocks

MOST_SIMULATED, TABLES = 2_000, 2_000


def rank_ends(estimate: Array, sd: Array, tail: float, rng: np.random.Generator) -> Array:
    """Each group's best and worst rank, stacked, leaving out ``tail`` on each side."""
    # Standard units keep a small sd from being lost beside a large estimate, or overflowing.
    estimate = estimate - np.quantile(estimate, 0.5, method="lower")
    unit = max(abs(estimate).max(), sd.max()) or 1.0
    method = by_simulation if len(estimate) <= MOST_SIMULATED else by_counting_rivals
    return method(estimate / unit, sd / unit, tail, rng)


def by_simulation(estimate: Array, sd: Array, tail: float, rng: np.random.Generator) -> Array:
    """Quantiles of each group's rank over ``TABLES`` simulated tables."""
    k = len(estimate)
    ranks = np.empty((TABLES, k), dtype=np.min_scalar_type(k))
    may_tie = np.any(estimate + 1e-3 * sd == estimate)
    for rows in blocks(TABLES, k):
        some = ranks[rows]
        theta = estimate + sd * rng.standard_normal(some.shape)
        # Ties are broken by lot, so that no group is favoured for coming first in the list.
        order = np.lexsort([rng.random(some.shape), -theta]) if may_tie else np.argsort(-theta)
        np.put_along_axis(some, order, np.arange(1, k + 1), -1)
    ranks.sort(axis=0)
    left_out = min(int(tail * TABLES + 1e-9), TABLES // 2 - 1)
    return ranks[[left_out, -1 - left_out]].astype(np.int64)


def by_counting_rivals(estimate: Array, sd: Array, tail: float, rng: np.random.Generator) -> Array:
    """Count the rivals above each end of a group's own interval, and allow for their luck."""
    z = -NormalDist().inv_cdf(tail)
    above, _ = _rivals(estimate, sd, z, rng)
    centre, variance = _rivals(estimate, sd, 0, rng)
    below, _ = _rivals(estimate, sd, -z, rng)
    # A group's own luck and its rivals' luck are independent, so they add as squares.
    best = centre - np.sqrt((centre - above) ** 2 + z * z * variance)
    worst = centre + np.sqrt((below - centre) ** 2 + z * z * variance)
    return np.asarray(1 + np.rint([best, worst]).clip(0, len(estimate) - 1).astype(np.int64))


def _rivals(estimate: Array, sd: Array, z: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """The mean and variance of how many others beat a group that is z sd above its estimate."""
    k = len(estimate)
    tables = max(24, 240_000 // k)
    order = np.argsort(estimate + z * sd)  # searching for values in order is several times quicker
    estimate, sd = estimate[order], sd[order]
    at = estimate + z * sd
    total, squares = np.zeros(k), np.zeros(k)
    for _ in range(tables):
        theta = estimate + sd * rng.standard_normal(k)
        count = k - np.searchsorted(np.sort(theta), at, "right") - (theta > at)
        total += count
        squares += np.square(count, dtype=float)
    # Groups that tie for certain share their places: z sets how far up the tie this one stands.
    fixed = estimate + 1e-3 * sd == estimate
    tied = np.searchsorted(at[fixed], at, "right") - np.searchsorted(at[fixed], at) - 1
    mean = total / tables + fixed * tied * NormalDist().cdf(-z)
    variance = (squares - total**2 / tables).clip(min=0) / (tables - 1)
    back = np.empty_like(order)
    back[order] = np.arange(k)
    return mean[back], variance[back]
