"""The highest peak of the restricted likelihood.

With P = W − WX(X'WX)⁻¹X'W, the slope of log L is (y'P²y − tr P)/2. Newton's method finds a
peak. Usually a bound then proves that there is no other; if not, the whole curve is searched.
"""

from typing import NamedTuple

import numpy as np

from course_lib.models.groups import Array, Groups, Regression
from course_lib.models.likelihood import chosen, log_likelihood, regressions, scan
from course_lib.models.roots import solve


class Sums(NamedTuple):
    """In P's eigenvectors these are Σw, Σw², Σz²w² and Σz²w³, over k − r rotated groups."""

    T: Array  #: tr P
    T2: Array  #: tr P²
    N: Array  #: y'P²y
    N3: Array  #: y'P³y

    def gap(self) -> tuple[Array, Array]:
        """T/N − 1 and its slope. It rises through 0 at a peak, in a line if variances are equal."""
        ratio = self.T / self.N
        return ratio - 1, (2 * ratio * self.N3 - self.T2) / self.N


def _sums(fit: Regression) -> tuple[Array, Array, Array, Array]:
    w, Py = fit.w, fit.w * fit.residual
    T, T2, N, N3 = w.sum(-1), np.vecdot(w, w), np.vecdot(Py, Py), np.vecdot(w * Py, Py)
    for step in fit.steps:
        u, size = step.weighted, step.size[..., 0]
        T = T - np.vecdot(u, u) / size
        T2 = T2 - 2 * np.vecdot(w * u, u) / size
        T2 += sum(np.vecdot(u, s.weighted) ** 2 / s.size[..., 0] for s in fit.steps) / size
        N3 = N3 - np.vecdot(u, Py) ** 2 / size
    return T, T2, N + 1e-300, N3


def sums(groups: Groups, A: Array) -> Sums:
    return Sums(*np.concatenate([_sums(fit) for fit in regressions(groups, A)], axis=-1))


def highest_peak(groups: Groups, start: Array) -> Array:
    """The A that maximises log L for each data set, looking first near ``start``."""
    largest = groups.V.max(-1, keepdims=True)
    A, sure = start, np.zeros(len(start), dtype=bool)
    if largest.max() < 1000:  # beyond this the bound seldom succeeds
        with np.errstate(all="ignore"):
            for _ in range(6):
                at, found = A, sums(groups, A)
                value, slope = found.gap()
                A = np.fmax(at - value / slope, 0)
                settled = abs(A - at) <= 1e-4 * (1 + at)
                if settled.all():
                    break
            sure = (settled & (slope > 0) & _only_peak(at, found, largest))[:, 0]
    if not sure.all():
        A = A.copy()
        A[~sure] = _search(Groups(groups.y[~sure], groups.V[~sure], groups.X), A[~sure])
    return A


def _only_peak(A: Array, found: Sums, largest: Array) -> Array:
    """Whether log L surely rises all the way to this peak, and falls all the way after it.

    Moving to A + x divides each w by 1 + xw, a convex change. So T and N are bounded on one side
    by Jensen's inequality, from their mean weights n and m, and on the other by the chord between
    the extreme weights a and b. Each comparison comes down to the sign of a quadratic in x.
    """
    a, b, n, m = 1 / (largest + A), 1 / (1 + A), found.T2 / found.T, found.N3 / found.N
    e, f = a + b - n, a + b - m
    rises = _stays_positive(2 * m - n, a * b - m * m - 2 * m * e, m * m * e, A)
    return rises & _stays_positive(a + m - n, a * a + 2 * a * b - n * f, a * a * b, np.inf)


def _stays_positive(c0: Array, c1: Array, c2: Array, end: Array | float) -> Array:
    """Whether c0 + c1 x + c2 x² > 0 from 0 to ``end``, given that c2 > 0."""
    x = np.clip(-c1 / (2 * c2), 0, end)
    return c0 + x * (c1 + x * c2) > 0


def _search(groups: Groups, guess: Array) -> Array:
    """Find every stretch that could hold the top, polish the peak in each, and take the best."""
    cells = scan(
        groups,
        c=np.ones((len(groups.y), 1)),
        density=False,
        within=0,
        finest=0.2,  # each term of log L bends over several times this width
        too_coarse=lambda depth, rise, bulge: bulge > 0.05,
    )
    low, high = cells.A(cells.left), cells.A(cells.right)
    joined = np.array_equal(low[:, 1:], high[:, :-1])  # then each end need be visited only once
    at = sums(groups, np.hstack([low, high[:, -1:] if joined else high]))
    rises, falls = (at.N > at.T)[:, : low.shape[1]], (at.N < at.T)[:, -low.shape[1] :]
    # A cell that holds no peak closes onto its better end, which counts only at A = 0.
    high = np.where(rises, high, low)
    low = np.where(falls, low, high)
    peaked = (rises & falls) | (high == 0)
    some = np.arange(len(low))[:, None], chosen(peaked | ~peaked.any(-1, keepdims=True))
    low, high = low[some], high[some]
    start = np.where((low < guess) & (guess < high), guess, (low + high) / 2)
    peaks = solve(lambda A: sums(groups, A).gap(), start, low, high, 1e-5)
    if peaks.shape[1] == 1:
        return peaks
    return np.take_along_axis(peaks, log_likelihood(groups, peaks)[0].argmax(-1)[:, None], axis=-1)
