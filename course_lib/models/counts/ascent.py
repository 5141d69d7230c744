"""Newton's method for the top of a log posterior, as the fits of chapter 8 (counts) need it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from course_lib._types import Array


class Peak(NamedTuple):
    """A log posterior near the point β. Leading axes are separate problems."""

    beta: Array
    height: Array
    gradient: Array
    information: Array  #: minus the Hessian, or a positive definite stand-in


def climb(
    expand: Callable[[Array], Peak],
    beta: Array,
    tolerance: Array | float,
    rounding: Array | float,
    X: Array | None = None,
    to_beat: float = -np.inf,
) -> Peak:
    """Go up from β until next to nothing is left to gain, halving any step that descends.

    A last step that gains under ``tolerance``, and hardly moves βX, is taken without a check.
    Heights within ``rounding`` count as level. No step moves an entry of βX by more than 2.
    Problems along the first axis are rivals: one far behind them, or ``to_beat``, is abandoned.
    """
    here = expand(beta.copy())
    step_size = np.ones_like(here.height)
    for attempt in range(200):
        newton = np.linalg.solve(here.information, here.gradient[..., None])[..., 0]
        step = step_size[..., None] * newton
        gain = np.vecdot(step, here.gradient) / 2
        most_to_gain = 100 * (1 + gain / step_size) if attempt < 60 else 100
        longest = 0 * gain if X is None else abs(step @ X).max(-1)
        close = gain < 1e-10 + rounding + tolerance * (longest < 2e-3)
        if (close | (here.height + most_to_gain < here.height.max(0, initial=to_beat))).all():
            beta = here.beta + close[..., None] * step
            return here._replace(beta=beta, height=here.height + close * gain)
        there = expand(here.beta + step / np.maximum(longest / (2 * step_size), 1)[..., None])
        uphill = there.height >= here.height - rounding - 1e-7
        for old, new in zip(here, there, strict=True):
            old[uphill] = new[uphill]
        step_size = np.where(uphill, 1, step_size / 2)
    raise ArithmeticError("The search for the peak did not settle. Please report these data.")
