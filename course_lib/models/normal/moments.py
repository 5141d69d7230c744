"""The method of moments, equation 5.3 (moment-equation): the A at which Q(A) has a given value."""

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import dot, solve
from course_lib.models.normal.model import Averages, Regression


def solve_Q(data: Averages, goal: Array | int, start: Array | float = 0.0) -> Array:
    """The A at which Q(A) = goal, or 0 if Q(0) is already smaller.

    This is Newton's method on 1/Q, which is a straight line in A when the variances are equal.
    Otherwise it is concave, so every step after the first climbs toward the root.
    """

    def too_high_by(A: Array) -> tuple[Array, float]:
        fit = Regression(data, A)
        Q, weighted = fit.Q, fit.w * fit.gap
        fall = dot(weighted, weighted)  # minus the slope of Q
        return np.fmin((goal - Q) * Q / (goal * fall), A), 1.0  # never step below A = 0

    return solve(too_high_by, np.asarray(start), tolerance=3e-5)
