"""Figures that move with no kernel: Python computes every frame, and a small script draws one."""

from course_lib.live.controls import Menu, Slider, Switch
from course_lib.live.figure import LiveFigure, ask
from course_lib.live.guesses import ChoiceGuess, MarkGuess, NumberGuess
from course_lib.live.marks import band, cloud, labels, line, points, segments
from course_lib.live.play import Handles, Step, Steps
from course_lib.live.scene import Axis, Frame, Key, Panel, Stat

__all__ = [
    "Axis",
    "ChoiceGuess",
    "Frame",
    "Handles",
    "Key",
    "LiveFigure",
    "MarkGuess",
    "Menu",
    "NumberGuess",
    "Panel",
    "Slider",
    "Stat",
    "Step",
    "Steps",
    "Switch",
    "ask",
    "band",
    "cloud",
    "labels",
    "line",
    "points",
    "segments",
]
