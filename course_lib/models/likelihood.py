"""The restricted likelihood of A, and a search that finds every place where it is high.

    log L(A) = −(D + Q)/2,   D = Σ log(V_i + A) + log |X'WX|,   Q = Σ w_i (y_i − μ̂_i)²

It can have two peaks, and a peak can be very narrow, so no fixed grid will do. The search
works in t = log(1 + A/c), and halves only the cells of the grid that matter.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from course_lib.models.groups import Array, Groups, Regression, blocks

#: A likelihood this many log units below the peak is treated as zero.
NEGLIGIBLE = 20.0


def deviance(fit: Regression) -> tuple[Array, Array]:
    """D + Q, which is −2 log L, and D alone."""
    D = sum(np.log(step.size[..., 0]) for step in fit.steps) - np.log(fit.w).sum(-1)
    return D + np.vecdot(fit.w * fit.residual, fit.residual), D


def log_likelihood(groups: Groups, A: Array) -> tuple[Array, Array]:
    """log L and D, at A of shape (sets, values)."""
    D_plus_Q, D = np.concatenate([deviance(fit) for fit in regressions(groups, A)], axis=-1)
    return -D_plus_Q / 2, D


def regressions(groups: Groups, A: Array) -> Iterator[Regression]:
    """The regression at each A, for as many values at a time as fit in a block."""
    for some in blocks(A.shape[1], groups.y.size * (len(groups.X) + 1)):
        yield Regression(groups, A[:, some])


class Cells(NamedTuple):
    """The stretches of t = log(1 + A/c) that matter, in order, for each data set."""

    left: Array
    right: Array
    c: Array

    def A(self, t: Array) -> Array:
        """Turn t, of shape (sets, values), back into A."""
        return self.c * np.expm1(t)


def scan(
    groups: Groups,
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
    # Beyond `far` the curve only falls, in the end by df/2 − 1 for each unit of t.
    far = 10 * (groups.V.max(-1) + np.vecdot(groups.y, groups.y) / groups.df)[:, None]
    end = np.log1p(far / c) + within / (groups.df / 2 - 1)
    new = end * np.linspace(0, 1, int(end.max() / 1.5) + 2)
    rows = np.arange(len(c))[:, None]
    known = np.empty((3, len(c), 0))
    while new.size:
        height, D = log_likelihood(groups, c * np.expm1(new))
        known = np.concatenate([known, (new, height + density * new, D)], axis=-1)
        t, height, D = known = known[:, rows, known[0].argsort(-1)]
        left, right = t[:, :-1], t[:, 1:]
        # At any peak the curvature in t is at most dD/dt, which bounds what a cell can hide.
        bulge = (D[:, 1:] - D[:, :-1]) * (right - left) / 8
        depth = height.max(-1, keepdims=True) - np.maximum(height[:, :-1], height[:, 1:])
        matters = depth <= within + np.maximum(bulge, 0)
        split = matters & too_coarse(depth, abs(height[:, 1:] - height[:, :-1]), bulge)
        new = ((left + right) / 2)[rows, chosen(split & (right - left > finest))]
    keep = np.sort(chosen(matters), axis=-1)
    return Cells(left[rows, keep], right[rows, keep], c)


def chosen(mask: Array) -> Array:
    """Columns that hold each row's true entries, padded with others to a common length."""
    return np.argsort(~mask, axis=-1, kind="stable")[:, : mask.sum(-1).max()]
