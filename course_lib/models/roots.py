"""Newton's method inside a bracket, for many equations at once.

SciPy's elementwise root finder takes longer to start than a whole fit should take, and
cannot use the slopes that these equations give for free.
"""

from collections.abc import Callable

import numpy as np

from course_lib.models.groups import Array


def solve(
    f: Callable[[Array], tuple[Array, Array]], x: Array, low: Array, high: Array, tolerance: float
) -> Array:
    """Starting at x, find where f rises through zero; ``f`` returns its value and slope.

    A step that would leave the bracket is replaced by bisection. So is a late one that is not
    closing in, since Newton's method can go round in a circle. The search ends when every step is
    below ``tolerance * (1 + |x|)``.
    """
    before = x
    for attempt in range(500):
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            value, slope = f(x)
            guess = x - value / slope
        low, high = np.where(value <= 0, x, low), np.where(value >= 0, x, high)
        small, sound = tolerance * (1 + abs(x)), (low <= guess) & (guess <= high)
        if attempt > 8:
            sound &= abs(guess - x) <= np.maximum(abs(x - before) / 2, small)
        guess = np.where(sound, guess, (low + high) / 2)
        if (abs(guess - x) <= small).all():
            return guess
        before, x = x, guess
    raise ArithmeticError("The search for a root did not settle. Please report these data.")
