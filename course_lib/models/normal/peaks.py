"""REML: the highest peak of equation 5.5 (restricted-likelihood).

With P = W − WX(X'WX)⁻¹X'W, the slope of log L is (y'P²y − tr P)/2. Newton's method finds a
peak. Usually a bound then proves that there is no other; if not, the whole curve is searched.
"""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import dot, solve, total, where_true
from course_lib.models.normal.grid import beyond_any_peak, scan
from course_lib.models.normal.model import Averages, Regression, at_each_A


class Sums(NamedTuple):
    """In P's eigenvectors these are Σw, Σw², Σz²w² and Σz²w³, over k − r rotated groups."""

    T: Array  #: tr P
    T2: Array  #: tr P²
    N: Array  #: y'P²y
    N3: Array  #: y'P³y

    def falling(self) -> tuple[Array, Array]:
        """T/N − 1 and its slope. It rises through 0 at a peak, in a line if variances are equal."""
        ratio = self.T / self.N
        return ratio - 1, (2 * ratio * self.N3 - self.T2) / self.N


def _sums(fit: Regression) -> Sums:
    w, Py = fit.w, fit.w * fit.gap
    T, T2, N, N3 = total(w), dot(w, w), dot(Py, Py), dot(w * Py, Py)
    for step in fit.steps:
        u, precision = step.weighted, step.precision
        T = T - dot(u, u) / precision
        T2 = T2 - 2 * dot(w * u, u) / precision
        T2 += sum(dot(u, other.weighted) ** 2 / other.precision for other in fit.steps) / precision
        N3 = N3 - dot(u, Py) ** 2 / precision
    return Sums(T, T2, N + 1e-300, N3)


def highest_peak(data: Averages, start: Array) -> Array:
    """The A that maximises log L for each data set, looking first near ``start``."""
    A, sure = start.copy(), np.zeros(len(start), dtype=bool)
    if data.V.max() < 1000:  # beyond this the bound seldom succeeds
        A, sure = _nearest_peak(data, start)
    if not sure.all():
        A[~sure] = _search(Averages(data.y[~sure], data.V[~sure], data.X), A[~sure])
    return A


def _nearest_peak(data: Averages, start: Array) -> tuple[Array, Array]:
    """A peak, and whether it is surely the only one."""
    visited = []

    def too_high_by(A: Array) -> tuple[Array, float]:
        visited.append((A, sums := _sums(Regression(data, A))))
        value, slope = sums.falling()
        return np.fmin(value / abs(slope), A), 1.0  # never step below A = 0

    peak = solve(too_high_by, start, 1e-4, between=(0 * start, beyond_any_peak(data)))
    with np.errstate(all="ignore"):
        return peak, _only_peak(*visited[-1], data.V.max(-1, keepdims=True))[:, 0]


def _only_peak(A: Array, sums: Sums, largest_V: Array) -> Array:
    """Whether log L surely rises all the way to this peak, and falls all the way after it.

    Moving to A + x divides each w by 1 + xw, a convex change. So T and N are bounded on one side
    by Jensen's inequality, from their mean weights n and m, and on the other by the chord between
    the extreme weights a and b. Each comparison comes down to the sign of a quadratic in x.
    """
    a, b, n, m = 1 / (largest_V + A), 1 / (1 + A), sums.T2 / sums.T, sums.N3 / sums.N
    e, f = a + b - n, a + b - m
    rises = _stays_positive(2 * m - n, a * b - m * m - 2 * m * e, m * m * e, A)
    return rises & _stays_positive(a + m - n, a * a + 2 * a * b - n * f, a * a * b, np.inf)


def _stays_positive(c0: Array, c1: Array, c2: Array, end: Array | float) -> Array:
    """Whether c0 + c1 x + c2 x² > 0 from 0 to ``end``, given that c2 > 0."""
    x = np.clip(-c1 / (2 * c2), 0, end)
    return c0 + x * (c1 + x * c2) > 0


def _search(data: Averages, guess: Array) -> Array:
    """Find every stretch that could hold the top, polish the peak in each, and take the best."""

    def sums(A: Array) -> Sums:
        return Sums(*at_each_A(data, A, _sums))

    cells = scan(
        data,
        c=np.ones_like(guess),
        density=False,
        within=0,
        finest=0.2,  # each term of log L bends over several times this width
        too_coarse=lambda depth, rise, bulge: bulge > 0.05,
    )
    low, high = cells.A(cells.left), cells.A(cells.right)
    joined = np.array_equal(low[1:], high[:-1])  # then each end need be visited only once
    ends = sums(np.concatenate([low, high[-1:] if joined else high]))
    rises, falls = (ends.N > ends.T)[: len(low)], (ends.N < ends.T)[-len(low) :]
    # A cell that holds no peak closes onto its better end, which counts only at A = 0.
    high = np.where(rises, high, low)
    low = np.where(falls, low, high)
    peaked = (rises & falls) | (high == 0)
    which = where_true(peaked | ~peaked.any(0))
    low, high = np.take_along_axis(low, which, 0), np.take_along_axis(high, which, 0)
    start = np.where((low < guess) & (guess < high), guess, (low + high) / 2)
    peaks = solve(lambda A: sums(A).falling(), start, 1e-5, between=(low, high))
    if len(peaks) == 1:
        return peaks[0]
    (log_L,) = at_each_A(data, peaks, lambda fit: [fit.log_L])
    return np.take_along_axis(peaks, log_L.argmax(0, keepdims=True), 0)[0]
