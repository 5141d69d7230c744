"""The restricted likelihood of A, and a search that finds every place where it is high.

    log L(A) = −(D + Q)/2,   D = Σ log(V_i + A) + log |X'WX|,   Q = Σ w_i (y_i − μ̂_i)²

It can have two peaks, and a peak can be very narrow, so no fixed grid will do. The search
works in t = log(1 + A/c), and halves only the cells of the grid that matter.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from course_lib.models.groups import Array, Groups, blocks, regress

#: A likelihood this many log units below the peak is treated as zero.
NEGLIGIBLE = 20.0


class Curve(NamedTuple):
    """The likelihood at some values of A, with the regression behind each."""

    height: Array
    D: Array
    beta: Array
    root: Array


def log_likelihood(groups: Groups, A: Array) -> Curve:
    """Evaluate log L at A, of shape (sets, values)."""
    parts = []
    for some in blocks(A.shape[1], groups.y.size * (len(groups.X) + 1)):
        fit = regress(groups, A[:, some])
        D = fit.log_det - np.log(fit.w).sum(-1)
        parts.append((-(D + fit.Q) / 2, D, fit.beta, fit.root))
    return Curve(*(np.concatenate(part, axis=1) for part in zip(*parts, strict=True)))


def slopes(groups: Groups, A: Array) -> tuple[Array, Array]:
    """The first and second derivatives of −2 log L in A.

    With P = W − WX(X'WX)⁻¹X'W they are tr P − y'P²y and 2 y'P³y − tr P².
    """
    fit = regress(groups, A)
    w, Py = fit.w, fit.w * fit.residual
    U = np.dot(fit.root, groups.X)  # so that P = W − W U'U W
    WU = w[..., None, :] * U
    leverage = (WU * U).sum(-2)
    first = np.vecdot(w, 1 - leverage) - np.vecdot(Py, Py)
    yP3y = np.vecdot(w * Py, Py) - np.square(np.vecdot(WU, Py[..., None, :])).sum(-1)
    trace = np.vecdot(w * w, 1 - 2 * leverage) + np.square(WU @ WU.mT).sum((-2, -1))
    return first, 2 * yP3y - trace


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
    density: bool,
    within: float,
    too_coarse: Callable[[Array, Array, Array], Array],
) -> Cells:
    """Find the cells where the curve may come ``within`` so many log units of its top.

    The curve is log L or, with ``density``, the log posterior density of t. Cells are halved
    while ``too_coarse(depth, rise, bulge)``, which is told how far below the top each cell
    lies, how much its ends differ, and how far a peak inside could stand above them.
    """
    # Below c nothing depends on A any more. Beyond `far` the curve only falls, in the end by
    # df/2 − 1 for each unit of t.
    c = 0.01 / (1 / groups.V).sum(-1, keepdims=True)
    far = 10 * (groups.V.max(-1) + np.vecdot(groups.y, groups.y) / groups.df)[:, None]
    end = np.log1p(far / c) + within / (groups.df / 2 - 1)
    new = end * np.linspace(0, 1, int(end.max() / 1.5) + 2)
    rows = np.arange(len(c))[:, None]
    known = np.empty((3, len(c), 0))
    while new.size:
        curve = log_likelihood(groups, c * np.expm1(new))
        known = np.concatenate([known, (new, curve.height + density * new, curve.D)], axis=-1)
        t, height, D = known = known[:, rows, known[0].argsort(-1)]
        left, right = t[:, :-1], t[:, 1:]
        # At any peak the curvature in t is at most dD/dt, which bounds what a cell can hide.
        bulge = (D[:, 1:] - D[:, :-1]) * (right - left) / 8
        depth = height.max(-1, keepdims=True) - np.maximum(height[:, :-1], height[:, 1:])
        matters = depth <= within + np.maximum(bulge, 0)
        split = matters & too_coarse(depth, abs(height[:, 1:] - height[:, :-1]), bulge)
        new = ((left + right) / 2)[rows, _chosen(split & (right - left > 1e-9))]
    keep = np.sort(_chosen(matters), axis=-1)
    return Cells(left[rows, keep], right[rows, keep], c)


def _chosen(mask: Array) -> Array:
    """Columns that hold each row's true entries, padded with others to a common length."""
    return np.argsort(~mask, axis=-1, kind="stable")[:, : mask.sum(-1).max()]
