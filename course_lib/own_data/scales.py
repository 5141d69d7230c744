"""The scale on which values are shrunk, and the way back to the reader's own units."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models._standard_normal import ndtr

NAMES = ("linear", "log", "root", "arcsine")
#: The difference between an interval's arms, as a share of its width, that rounding may cause.
_LOPSIDED = 0.02


class Scale(NamedTuple):
    """``slope`` is that of ``inverse``. No value can lie outside ``bottom`` and ``top``."""

    name: str
    forward: Callable[[Array], Array]
    inverse: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    bottom: float = -np.inf
    top: float = np.inf

    def back(self, values: Array) -> Array:
        return np.clip(self.inverse(values), self.bottom, self.top)


LINEAR = Scale("linear", np.asarray, np.asarray, np.ones_like)
LOG = Scale("log", np.log, np.exp, np.exp, bottom=0)
ROOT = Scale("root", np.sqrt, lambda z: np.maximum(z, 0) ** 2, lambda z: 2 * abs(z), bottom=0)


def arcsine(top: float) -> Scale:
    """For shares of ``top``, which is 1 or 100."""
    return Scale(
        "arcsine",
        lambda y: np.arcsin(np.sqrt(y / top)),
        lambda z: top * np.sin(np.clip(z, 0, np.pi / 2)) ** 2,
        lambda z: top * abs(np.sin(2 * z)),
        bottom=0,
        top=top,
    )


def named(name: str, largest: float, in_percent: bool) -> Scale:
    whole = 100 if in_percent or largest > 1 else 1
    return {"linear": LINEAR, "log": LOG, "root": ROOT, "arcsine": arcsine(whole)}[name]


def of_limits(y: Array, low: Array, high: Array, in_percent: bool) -> Scale:
    """The scale that explains why limits are lopsided, or the linear one if they are not."""
    if low.min() < 0:
        return LINEAR
    lean = (high + low - 2 * y) / (high - low)

    def misfit(scale: Scale) -> float:
        """How far the values typically lie from the middle of their limits on this scale."""
        # A lower limit that was rounded to zero says nothing about where the middle is.
        with np.errstate(divide="ignore"):
            middle = scale.inverse((scale.forward(low) + scale.forward(high)) / 2)
        gaps = (abs(y - middle) / (high - low))[low > 0]
        return float(np.median(gaps)) if len(gaps) else 0.0

    share, upward = named("arcsine", high.max(), in_percent), LOG if y.min() > 0 else ROOT
    is_share = high.max() <= share.top and np.median(lean * np.sign(share.top / 2 - y)) > _LOPSIDED
    is_ratio = np.median(lean) > _LOPSIDED and misfit(upward) < misfit(LINEAR)
    if is_share and not in_percent and is_ratio:
        # Any small numbers lie between 0 and 100, so that alone does not make them percentages.
        could_be = share.top == 1 or y.max() > 50
        is_share = could_be and (upward is ROOT or misfit(share) < misfit(upward))
    return share if is_share else upward if is_ratio else LINEAR


def with_evident_bounds(values: Array, in_percent: bool) -> Scale:
    """The linear scale, held within any natural bounds that the values plainly respect.

    A bound is plain if a value lies on it, or if a normal curve like theirs would have put three
    values beyond it. Percentages end at 100, and whole numbers, such as ratings, may end at their
    least and greatest.
    """
    least, most, mean, sd = values.min(), values.max(), values.mean(), values.std() + 1e-300
    whole = bool(np.all(values == values.round()))

    def plain(bound: float) -> bool:
        return bool(len(values) * ndtr(-(abs(bound - mean) + whole / 2) / sd) > 3)

    bottom, top, full = -np.inf, np.inf, 100 if in_percent or most > 1 else 1
    if least == 0 or (least > 0 and plain(0)):
        bottom = 0
    if least >= 0 and (most == full or (most < full and (in_percent or plain(full)))):
        top = full
    return LINEAR._replace(
        bottom=least if whole and plain(least) else bottom,
        top=most if whole and plain(most) else top,
    )
