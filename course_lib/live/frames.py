"""Compute a figure's every frame, and pack them so that nothing is stored twice."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

import numpy as np

from course_lib.live.controls import Control
from course_lib.live.guesses import Guess
from course_lib.live.marks import Mark
from course_lib.live.scene import STEPS, Frame, Panel

MAX_FRAMES = 5000


def pack(
    draw: Callable[..., Frame],
    panels: Sequence[Panel],
    controls: Mapping[str, Control],
    guess: Guess | None,
) -> dict[str, Any]:
    """The frames, and what holds still around them, as plain JSON.

    A frame lists its marks by position in ``pool``, and a mark its options and arrays likewise.
    Frames run in the order of ``itertools.product`` over the controls.
    """
    count = prod(len(control.values) for control in controls.values())
    if count > MAX_FRAMES:
        raise ValueError(f"These controls make {count:,} frames; the limit is {MAX_FRAMES:,}.")
    pool: dict[Hashable, int] = {}

    def store(value: Hashable) -> int:
        return pool.setdefault(value, len(pool))

    def store_mark(mark: Mark, panel: Panel) -> int:
        fields = {"kind": mark.kind, **mark.options, **_place(mark, panel)}
        return store(tuple(store(item) for field in fields.items() for item in field))

    def store_frame(frame: Frame) -> list[list[int]]:
        if len(frame.panels) != len(panels) or any(isinstance(m, Mark) for m in frame.panels):
            raise ValueError(f"A Frame needs a list of marks for each of {len(panels)} panels.")
        marks = [
            [store_mark(mark, panel) for mark in marks]
            for marks, panel in zip(frame.panels, panels, strict=True)
        ]
        return [[store(tuple(stat)) for stat in frame.stats], *marks]

    settings = product(*(control.values for control in controls.values()))
    frames = [store_frame(draw(**dict(zip(controls, each, strict=True)))) for each in settings]
    asked = guess and guess.describe(panels) | {
        "before": store_frame(guess.before or Frame([[]] * len(panels)))
    }
    return {
        "scale": STEPS,
        "controls": [control.describe(panels) for control in controls.values()],
        "panels": [
            {**vars(panel), "x": panel.x.describe(), "y": panel.y.describe()} for panel in panels
        ],
        "guess": asked,
        "pool": list(pool),
        "frames": frames,
    }


def _place(mark: Mark, panel: Panel) -> dict[str, tuple[int, ...]]:
    placed = {}
    for key, values in mark.at.items():
        axis = panel.x if key.startswith("x") else panel.y
        if not np.isfinite(values).all():
            raise ValueError(f"A {mark.kind} mark has a missing value on the axis {axis.label!r}.")
        placed[key] = axis.hold(values) if mark.kind in ("points", "cloud") else axis.place(values)
    return placed
