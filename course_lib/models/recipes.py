"""Older recipes, which chapter 5 (unequal-variances) teaches and puts to the test.

``shrink`` offers none of them: the iteration can cycle, and the intervals run short.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas


def weighted_mean(y: Array, V: Array, A: float | Array) -> Array:
    """Equation 5.2 (weighted-mean), from the variances."""
    return formulas.common_mean(y, np.broadcast_to(formulas.weights(V, A), y.shape))


def moment_step(y: Array, V: Array, A: float | Array) -> Array:
    """Equation 5.4 (iteration): the next value of A in Everson (2007), floored at 0."""
    k = y.shape[-1]
    excess = k / (k - 1) * (y - weighted_mean(y, V, A)) ** 2 - V
    return np.maximum(weighted_mean(excess, V, A), 0)


def moment_iteration(y: Array, V: Array, start: float, steps: int) -> Array:
    """The starting value of A and the ``steps`` that follow it, for one data set."""
    path = [float(start)]
    for _ in range(steps):
        path.append(moment_step(y, V, path[-1]).item())
    return np.array(path)


def morris(y: Array, V: Array, A: Array) -> tuple[Array, Array]:
    """The estimate and sd of Morris (1983), given an estimate of A of shape (..., 1)."""
    k = y.shape[-1]
    w, mu = 1 / (V + A), weighted_mean(y, V, A)
    share = w / w.sum(-1, keepdims=True)
    B = (k - 3) / (k - 1) * V * w
    v = 2 * B**2 / (k - 3) * ((share * V).sum(-1, keepdims=True) + A) * w
    return y - B * (y - mu), np.sqrt(V * (1 - B + B * share) + v * (y - mu) ** 2)
