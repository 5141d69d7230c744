"""Controls: each has a finite list of values, of which the reader picks one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from course_lib.live.scene import Panel


class Control:
    """``start`` is the position that a reader first sees. Paper cannot move, so ``paper`` is one
    that shows the figure's point.
    """

    #: The height of its ipywidgets widget, or 0 if the figure draws the control itself.
    height = 58

    def __init__(self, label: str, options: Mapping[str, Any], start: int, paper: int) -> None:
        self.label, self.start, self.paper = label, start, paper
        self.texts, self.values = list(options), list(options.values())

    def describe(self, panels: Sequence[Panel]) -> dict[str, Any]:
        """What the script needs to know."""
        return {"count": len(self.values), "paper": self.paper}

    def html(self) -> str:
        """Whatever of it stands beside the panels."""
        return ""


class Slider(Control):
    """Slides over ``values``. It starts nearest ``start``, and prints nearest ``paper``."""

    def __init__(
        self,
        label: str,
        values: Iterable[Any],
        *,
        start: float,
        paper: float | None = None,
        format: str = "{:g}",
    ) -> None:
        values = list(values)
        options = {format.format(value): value for value in values}
        if len(options) < len(values):
            raise ValueError(f"Two values of {label!r} look alike in the format {format!r}.")

        def nearest(to: float) -> int:
            return min(range(len(values)), key=lambda i: abs(values[i] - to))

        super().__init__(label, options, nearest(start), nearest(start if paper is None else paper))


class Menu(Control):
    """Chooses among named options, starting at the first."""

    def __init__(self, label: str, options: Mapping[str, Any], *, paper: int = 0) -> None:
        super().__init__(label, options, 0, paper)


class Switch(Control):
    """Starts off, and prints on."""

    height = 34

    def __init__(self, label: str) -> None:
        super().__init__(label, {"off": False, "on": True}, 0, 1)
