"""The parts of a live figure that hold still (axes, panels), and the frame that changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from course_lib.live.marks import Mark, Role

#: Positions reach the renderer as whole numbers, from 0 to this along each axis.
STEPS = 4000


@dataclass(frozen=True)
class Axis:
    """A labelled range. ``ticks`` lists values to write with ``format``, or maps them to text."""

    label: str
    low: float
    high: float
    ticks: Sequence[float] | Mapping[Any, str] = ()
    format: str = "{:g}"

    @classmethod
    def rows(cls, names: Sequence[str], label: str = "") -> "Axis":
        """An axis with a row for each name: row 0 at the top."""
        return cls(label, len(names) - 0.4, -0.6, dict(enumerate(names)))

    def place(self, values: np.ndarray) -> tuple[int, ...]:
        steps = (values - self.low) / (self.high - self.low) * STEPS
        # The nudge settles exact halves, which rounding error would tip either way.
        return tuple(np.rint(steps + 1e-6).astype(int).tolist())

    def hold(self, values: np.ndarray) -> tuple[int, ...]:
        """Lines may run off the edge, but a dot that did would vanish without a word."""
        steps = self.place(values)
        if not all(0 <= step <= STEPS for step in steps):
            raise ValueError(
                f"Points from {values.min():g} to {values.max():g} "
                f"do not fit the axis {self.label!r}. Widen it."
            )
        return steps

    def describe(self) -> dict[str, object]:
        ticks = self.ticks
        if not isinstance(ticks, Mapping):
            ticks = {value: self.format.format(value).replace("-", "−") for value in ticks}
        at = self.place(np.array(list(ticks), dtype=float))
        return {"label": self.label, "at": at, "texts": list(ticks.values())}


class Key(NamedTuple):
    """An entry in a panel's legend, which stands above the data."""

    text: str
    role: Role
    shape: Literal["dot", "line", "dashed", "band"] = "dot"


@dataclass(frozen=True)
class Panel:
    """One pair of axes. Sizes are in CSS pixels; the width follows the screen."""

    x: Axis
    y: Axis
    title: str = ""
    height: int = 300
    phone_height: int | None = None
    right: int = 12  #: room for labels beyond the right edge
    key: Sequence[Key] = ()


class Stat(NamedTuple):
    """A number shown above the panels."""

    value: str
    label: str
    role: Role = "ink"


class Frame(NamedTuple):
    """What to show for one setting of the controls: the marks of each panel, and the numbers."""

    panels: Sequence[Sequence[Mark]]
    stats: Sequence[Stat] = ()
