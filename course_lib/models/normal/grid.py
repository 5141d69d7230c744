"""Which values of A to try: adaptive quadrature for equation 5.5 (restricted-likelihood).

L(A) can have two peaks, and a peak can be very narrow, so no fixed grid suits all data. The search
works in t = log(1 + A/c), and halves only the cells that matter. Write log L = −(D + Q)/2. At any
peak its curvature in t is at most dD/dt, which bounds what a cell can hide.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import dot, refine, total, where_true
from course_lib.models.normal.model import Averages, Regression, at_each_A

#: A density this many log units below the peak is treated as zero.
NEGLIGIBLE = 20.0
#: How many values of A each cell holds.
NODES = 5


class Grid(NamedTuple):
    """Values of A, each with the width of the stretch that it stands for."""

    A: Array
    width: Array
    cells: "Cells"

    def median(self, p: Array) -> Array:
        """The A with half of the probability ``p`` below it, found within its own cell."""
        p, sets = p.reshape(-1, NODES, p.shape[1]), np.arange(p.shape[1])
        before = p.sum(1).cumsum(0) - p.sum(1)
        cell = (before <= 0.5).sum(0) - 1
        fractions, share_below = _partial_integrals()
        below = before[cell, sets, None] + p[cell, :, sets] @ share_below
        fraction = np.array([[np.interp(0.5, row, fractions)] for row in below])
        left, right = self.cells.left[cell, sets], self.cells.right[cell, sets]
        return self.cells.A(left + fraction * (right - left))


def grid_for_A(data: Averages) -> Grid:
    """Gauss-Legendre nodes, in each cell where the posterior is not negligible."""
    cells = scan(
        data,
        c=0.01 / total(1 / data.V),  # below this, A changes nothing
        density=True,
        within=NEGLIGIBLE,
        finest=1e-9,
        # The deeper in the tail a cell lies, the less accurate its share need be.
        too_coarse=lambda depth, rise, bulge: np.maximum(rise, 4 * bulge) > 4 + depth,
    )
    nodes, weights = (values[:, None, None] for values in _gauss_legendre())
    left, length = cells.left[:, None], (cells.right - cells.left)[:, None]
    A = cells.A(left + length * nodes)
    width = (A + cells.c) * length * weights  # dA = (A + c) dt
    return Grid(A.reshape(-1, *cells.c.shape), width.reshape(-1, *cells.c.shape), cells)


class Cells(NamedTuple):
    """The stretches of t = log(1 + A/c) that matter, in order."""

    left: Array
    right: Array
    c: Array

    def A(self, t: Array) -> Array:
        return self.c * np.expm1(t)


def scan(
    data: Averages,
    *,
    c: Array,
    density: bool,
    within: float,
    finest: float,
    too_coarse: Callable[[Array, Array, Array], Array],
) -> Cells:
    """Find the cells where the curve may come ``within`` so many log units of its top.

    The curve is log L or, with ``density``, the log posterior density of t. A cell wider than
    ``finest`` is halved while ``too_coarse(depth, rise, bulge)``, which is told how far below the
    top it lies, how much its ends differ, and how far a peak inside could stand above them.
    """

    def curve(t: Array) -> tuple[Array, Array]:
        D, Q = at_each_A(data, c * np.expm1(t), _D_and_Q)
        return density * t - (D + Q) / 2, D

    def judge(t: Array, height: Array, D: Array) -> tuple[Array, Array]:
        """Whether each cell matters, and whether it should be halved."""
        length = t[1:] - t[:-1]
        bulge = (D[1:] - D[:-1]) * length / 8
        depth = height.max(0) - np.maximum(height[:-1], height[1:])
        matters = depth <= within + np.maximum(bulge, 0)
        coarse = too_coarse(depth, abs(height[1:] - height[:-1]), bulge)
        return matters, matters & coarse & (length > finest)

    end = np.log1p(beyond_any_peak(data) / c) + within / ((data.k - data.r) / 2 - 1)
    start = end * np.linspace(0, 1, int(end.max() / 1.5) + 2)[:, None, None]
    t, height, D = refine(curve, start, lambda *known: judge(*known)[1])
    keep = np.sort(where_true(judge(t, height, D)[0]), axis=0)
    return Cells(np.take_along_axis(t, keep, 0), np.take_along_axis(t, keep + 1, 0), c)


def beyond_any_peak(data: Averages) -> Array:
    """An A after which L only falls, in the end like A to the power −(k − r)/2."""
    return 10 * (data.V.max(-1, keepdims=True) + dot(data.y, data.y) / (data.k - data.r))


def _D_and_Q(fit: Regression) -> tuple[Array, Array]:
    return -2 * formulas.log_L(fit.w, fit.log_precision, Q=0), fit.Q


@cache
def _gauss_legendre() -> tuple[Array, Array]:
    """Nodes and weights for integrating over (0, 1)."""
    nodes, weights = np.polynomial.legendre.leggauss(NODES)
    return (nodes + 1) / 2, weights / 2


@cache
def _partial_integrals() -> tuple[Array, Array]:
    """The share of each node's probability that lies below each of many points of its cell."""
    nodes, weights = _gauss_legendre()
    fractions = np.linspace(0, 1, 513)
    poly = np.polynomial.polynomial
    through_nodes = poly.polyfit(nodes, np.diag(1 / weights), NODES - 1)
    return fractions, poly.polyval(fractions, poly.polyint(through_nodes))
