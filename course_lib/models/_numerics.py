"""Sums, a root finder, quantiles of mixtures, an adaptive grid, and working in blocks.

SciPy has a root finder and quadrature, but they take longer to start than a whole fit should
take, and Python in the page has no SciPy.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from course_lib._types import Array
from course_lib.models._standard_normal import ndtr, ndtri

#: How many numbers to work on at once: enough to keep NumPy busy, few enough to stay in cache.
BLOCK = 200_000

#: Takes x, and returns a function's value there and its slope.
WithSlope = Callable[[Array], tuple[Array, Array | float]]


def total(a: Array) -> Array:
    """Σ a_i over the groups, keeping that axis."""
    return np.add.reduce(a, -1, keepdims=True)


def dot(a: Array, b: Array) -> Array:
    """Σ a_i b_i over the groups, keeping that axis."""
    return np.vecdot(a, b)[..., None]


def average(p: Array, values: Array | float) -> Array:
    """Σ p_j values_j over the first axis."""
    return np.einsum("j...,j...->...", p, values)


def solve(
    f: WithSlope, x: Array, tolerance: float, between: tuple[Array, Array] | None = None
) -> Array:
    """Find where f rises through zero, by Newton's method from x, for many equations at once.

    A step that would leave the bracket ``between`` is replaced by bisection. So is a late one
    that is not closing in, since Newton's method can go round in a circle. The search ends when
    every step is below ``tolerance * (1 + |x|)``.
    """
    low, high = between or (-np.inf, np.inf)
    before = x
    with np.errstate(all="ignore"):
        for attempt in range(500):
            value, slope = f(x)
            step, small, late = value / slope, tolerance * (1 + abs(x)), attempt > 8
            if between or late:
                low, high = np.where(value <= 0, x, low), np.where(value >= 0, x, high)
                sound = (low <= x - step) & (x - step <= high)
                if late:
                    sound &= abs(step) <= np.maximum(abs(x - before) / 2, small)
                step = np.where(sound | np.isinf(high - low), step, x - (low + high) / 2)
            before, x = x, x - step
            if not np.count_nonzero(abs(step) > small):
                return x
    raise ArithmeticError("The search for a root did not settle. Please report these data.")


def finite_difference(f: Callable[[Array], Array], h: float = 1e-6) -> WithSlope:
    """Give ``solve`` a slope for f, which must take x and x + h stacked on a new first axis."""

    def with_slope(x: Array) -> tuple[Array, Array]:
        here, beyond = f(np.array([x, x + h]))
        return here, (beyond - here) / h

    return with_slope


def mixture_quantile(
    chance: float,
    p: Array,
    curves: WithSlope,
    start: Array,
    between: tuple[Array, Array],
    tolerance: float = 1e-4,
) -> Array:
    """The x below which a mixture has this much probability. Its sd should be roughly 1.

    ``curves(x)`` gives each component's distribution function and density, and ``p`` its weight.
    Components lie along the first axis.
    """
    goal = ndtri(chance)

    def gap(x: Array) -> tuple[Array, Array]:
        """In normal scores, against which a distribution function is nearly straight."""
        below, density = curves(x)
        score = ndtri(average(p, below).clip(1e-300, 1 - 1e-16))
        return score - goal, average(p, density) * np.sqrt(2 * np.pi) * np.exp(score**2 / 2)

    return solve(gap, np.clip(start, *between), tolerance, between)


def normal_ends(
    tail: float, p: Array, centres: Array, sds: Array, tolerance: float = 1e-4
) -> Array:
    """The two ends, stacked, that leave out ``tail`` on each side of a mixture of normals."""
    mean = average(p, centres)
    sd = np.sqrt(average(p, sds**2 + (centres - mean) ** 2))
    centres, sds = (centres - mean) / sd, sds / sd
    peaks = 1 / (np.sqrt(2 * np.pi) * sds)
    reach = np.full(sd.shape, tail**-0.5)  # by Chebyshev's inequality, the ends lie within this

    def lower_end(centres: Array) -> Array:
        def curves(x: Array) -> tuple[Array, Array]:
            z = (x - centres) / sds
            return ndtr(z), peaks * np.exp(-0.5 * z * z)

        return mixture_quantile(tail, p, curves, ndtri(tail), (-reach, reach), tolerance)

    return mean + sd * np.array([lower_end(centres), -lower_end(-centres)])


def refine(
    curve: Callable[[Array], Sequence[Array]], t: Array, too_coarse: Callable[..., Array]
) -> Array:
    """Halve the cells of the grid t until none is ``too_coarse(t, *curve(t))``.

    Points lie along the first axis. Returns the finer t, stacked with the curve's values there.
    """
    known = np.array([t, *curve(t)])
    while (coarse := too_coarse(*known)).any():
        new = np.take_along_axis(known[0, :-1] + known[0, 1:], where_true(coarse), 0) / 2
        known = np.concatenate([known, [new, *curve(new)]], axis=1)
        known = np.take_along_axis(known, known[:1].argsort(1), 1)
    return known


def where_true(mask: Array) -> Array:
    """The places of the true entries on the first axis, padded with others to a common length."""
    return np.argsort(~mask, axis=0, kind="stable")[: mask.sum(0).max()]


def blocks(count: int, numbers_each: int) -> Iterator[slice]:
    """Cut ``count`` items into slices of about ``BLOCK`` numbers, to bound memory."""
    step = max(1, BLOCK // numbers_each)
    return (slice(start, start + step) for start in range(0, count, step))


def in_blocks(
    work: Callable[[slice], Sequence[Array] | Array], count: int, numbers_each: int, axis: int = -1
) -> list[Array]:
    """What ``work(slice(None))`` would give, done a block at a time and joined along ``axis``."""
    parts = zip(*map(work, blocks(count, numbers_each)), strict=True)
    return [np.concatenate(pieces, axis) for pieces in parts]
