"""Controls that the figure draws itself: steps to walk through, and dots to drag."""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib.live.controls import Control
from course_lib.live.marks import Role
from course_lib.live.scene import Panel


class Step(NamedTuple):
    """``button`` leads to this step. In ``text``, ``[words](role)`` takes that role's colour."""

    button: str
    text: str


class Steps(Control):
    """Builds a figure up beside its explanation. Its value is the step's number, from 0.

    With several ``rounds``, starting again goes on counting, so that each can have its own luck.
    """

    height = 0

    def __init__(self, steps: Sequence[Step], *, rounds: int = 1) -> None:
        self.steps = steps
        super().__init__("", {str(i): i for i in range(len(steps) * rounds)}, 0, len(steps) - 1)

    def describe(self, panels: Sequence[Panel]) -> dict[str, Any]:
        return super().describe(panels) | {"buttons": [step.button for step in self.steps]}

    def html(self) -> str:
        items = "".join(f"<li>{escape(step.text)}</li>" for step in self.steps)
        items = re.sub(r"\[([^]]+)\]\((\w+)\)", r'<b class="\2">\1</b>', items)
        return (
            f'<div class="stein-steps"><ol aria-live="polite">{items}</ol><div class="stein-row">'
            '<button type="button" name="back">Back</button><span></span>'
            '<button type="button" name="next" class="main">Next</button></div></div>'
        )


class Handles(Control):
    """A dot to drag along each row of the first panel. Its value is a score for them all.

    Eighteen dots have too many arrangements to draw, so Python tabulates the score instead. It is
    the sum of ``each(row, x)`` over the dots and of ``between(x, other)`` over their pairs. The
    script adds up those entries, and shows the frame of the nearest of ``scores``.

    ``grid`` maps the text of each place at which a dot can stop to its x, as in ``{"5%": 0.05}``.
    ``presets`` are arrangements to offer on buttons. The first is the one to start from.
    """

    height = 0

    def __init__(
        self,
        names: Sequence[str],
        grid: Mapping[str, float],
        presets: Mapping[str, ArrayLike],
        *,
        scores: ArrayLike,
        each: Callable[[int, float], float] | None = None,
        between: Callable[[float, float], float] | None = None,
        role: Role = "you",
    ) -> None:
        if not (presets and (each or between)):
            raise ValueError("Handles need a preset to start from, and each or between to score.")
        self.names, self.grid, self.role = list(names), grid, role
        xs, rows, levels = list(grid.values()), range(len(names)), np.unique(np.asarray(scores))
        self.presets = {
            text: abs(np.subtract.outer(np.broadcast_to(at, len(rows)), xs)).argmin(1).tolist()
            for text, at in presets.items()
        }
        # Whole numbers add up to the same total in every browser.
        unit = levels[-1] / 1e7

        def table(score: Callable[..., float] | None, firsts: Sequence[float]) -> list[list[int]]:
            entries = [round(score(a, x) / unit) for a, x in product(firsts, xs)] if score else []
            return np.reshape(entries, (-1, len(xs))).tolist()

        self.each, self.between = table(each, rows), table(between, xs)
        self.edges = np.rint((levels[1:] + levels[:-1]) / 2 / unit).astype(int).tolist()
        start = self.choice(next(iter(self.presets.values())))
        super().__init__("", {str(i): x for i, x in enumerate(levels.tolist())}, start, start)

    def choice(self, places: Sequence[int]) -> int:
        """Which of the scores the dots earn, at these places on the grid."""
        total = sum(row[place] for row, place in zip(self.each, places, strict=False))
        total += sum(self.between[a][b] for a, b in combinations(places, 2) if self.between)
        return int(np.searchsorted(self.edges, total))

    def describe(self, panels: Sequence[Panel]) -> dict[str, Any]:
        return super().describe(panels) | {
            "x": panels[0].x.hold(np.array(list(self.grid.values()))),
            "y": panels[0].y.hold(np.arange(len(self.names))),
            "words": list(self.grid),
            "presets": list(self.presets.values()),
            **{name: vars(self)[name] for name in ("names", "role", "each", "between", "edges")},
        }

    def html(self) -> str:
        buttons = "".join(f'<button type="button">{escape(text)}</button>' for text in self.presets)
        return f'<div class="stein-row stein-presets">{buttons}</div>'
