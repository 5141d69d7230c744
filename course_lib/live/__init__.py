"""Figures that move with no kernel: Python computes every frame, and a small script draws one."""

from course_lib.live.controls import Menu, Slider, Switch
from course_lib.live.marks import band, labels, line, points, segments
from course_lib.live.scene import Axis, Frame, Panel, Stat
from course_lib.live.widget import LiveFigure

__all__ = [
    "Axis",
    "Frame",
    "LiveFigure",
    "Menu",
    "Panel",
    "Slider",
    "Stat",
    "Switch",
    "band",
    "labels",
    "line",
    "points",
    "segments",
]
