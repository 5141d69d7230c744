"""The nonparametric MLE: the prior that maximises equation 10.3 (mixture-likelihood).

    y_i | θ_i ~ N(θ_i, V_i)        θ_i ~ any distribution

The log likelihood is concave in the weights that the prior puts on a grid. It is climbed by the
constrained Newton method of Wang (2007), which takes ten or so steps where EM takes thousands.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models.discrete_prior import Prior

#: A grid has from this many to twice as many points to each standard error.
FINENESS = 8
#: No grid point may have a gradient above 1 by more than this.
TOLERANCE = 1e-10


def grid(y: Array, V: Array) -> Array:
    """Points that cover one standard error on each side of every average.

    That is enough, however far apart the averages are. Atoms lie at peaks of the gradient, which
    is a sum of bell curves, and a bell curve bends down only within one sd of its centre.
    """
    step, nearest = _lattice(y, V, FINENESS)
    cells = np.unique(nearest + 1j * step)  # complex numbers, to sort pairs quickly
    reach = np.arange(-2 * FINENESS - 1, 2 * FINENESS + 2)
    return np.unique(cells.real[:, None] + cells.imag[:, None] * reach)


def _lattice(y: Array, V: Array, fineness: float) -> tuple[Array, Array]:
    """Each group's spacing and nearest point. Powers of two let the groups share points."""
    # The nudges settle exact ties, which rounding error would tip either way.
    step = 2 ** np.floor(np.log2(V) / 2 + 1e-6) / fineness
    return step, step * np.rint(y / step + 1e-6)


def npmle(y: Array, V: Array, points: Array) -> Prior:
    """The prior on ``points``, which come from :func:`grid`, that makes y most probable."""
    # A factor common to a row changes nothing, so the normal density's constant is left out.
    L = np.subtract.outer(y, points)
    L *= L
    L /= -2 * V[:, None]
    np.exp(L.clip(min=-200, out=L), out=L)  # the floor avoids slow, denormal numbers

    start = np.searchsorted(points, _lattice(y, V, 1)[1])
    weights = np.bincount(start, minlength=len(points)) / len(y)
    for _ in range(500):
        held = weights > 0
        density = L[:, held] @ weights[held]
        gradient = (1 / density) @ L / len(y)
        if gradient.max() <= 1 + TOLERANCE and gradient[held].min() >= 1 - TOLERANCE:
            return Prior(points[held], weights[held] / weights.sum())
        active = held | (_peaks(gradient) & (gradient > 1))
        weights[active] = _newton_step(L[:, active] / density[:, None], weights[active])
    raise ArithmeticError("The search for the prior did not settle. Please report these data.")


def _peaks(values: Array) -> Array:
    padded = np.pad(values, 1)
    return (values >= padded[:-2]) & (values >= padded[2:])


def _newton_step(ratios: Array, weights: Array) -> Array:
    """Better weights, given each likelihood as a ratio to its group's present density."""
    from scipy.optimize import nnls

    # To second order, log r = const − (r − 2)²/2 near r = 1. As the weights add to 1, the best
    # ones minimise |(ratios − 2) w|². That is homogeneous in w, so a last row that draws their
    # sum toward 1 sets only their scale.
    k, m = ratios.shape
    system = np.vstack([np.linalg.qr((ratios - 2) / np.sqrt(k), mode="r"), np.ones(m)])
    size = np.linalg.norm(system, axis=0)
    best = nnls(system / size, np.eye(len(system))[-1], maxiter=100 * m)[0] / size
    best /= best.sum()

    change = ratios @ (best - weights)
    # The parabola underrates the cost of abandoning a group, so no density may fall by over 90%.
    step = 0.9 / max(0.9, -change.min())
    if abs(change).max() > 1e-4:  # any closer, and rounding error would decide the comparison
        while np.log1p(step * change).sum() < step * change.sum() / 4 and step > 1e-9:
            step /= 2
    return np.asarray((1 - step) * weights + step * best)
