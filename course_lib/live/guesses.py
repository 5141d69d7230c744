"""Predictions. A figure with one holds back its result until the reader has answered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

import numpy as np

from course_lib.live.scene import Frame, Panel


@dataclass(frozen=True, kw_only=True)
class Guess:
    """``name`` is stored in readers' browsers, so it must never change.

    Until the guess is made, the figure shows the frame ``before``, which ``alt`` describes.
    Neither may give the answer away. Afterwards, the sentence ``answer`` gives the truth.
    """

    name: str
    before: Frame | None = None
    alt: str = "The axes of a figure, with nothing on them yet. It waits for your guess, below."
    answer: str = ""

    def describe(self, panels: Sequence[Panel]) -> dict[str, Any]:
        return {"name": self.name, "answer": self.answer}

    def _inputs(self) -> str:
        raise NotImplementedError

    def html(self) -> str:
        return (
            f'<form class="stein-guess" data-guess="{escape(self.name)}" novalidate>'
            f'<div class="stein-row">{self._inputs()}'
            '<button type="button" name="show" class="quiet">Just show me</button></div>'
            '<p role="alert"></p></form>'
            '<p class="stein-outcome" tabindex="-1"><span role="status"></span> '
            '<button type="button" class="quiet">Guess again</button></p>'
        )


@dataclass(frozen=True, kw_only=True)
class NumberGuess(Guess):
    """A number from ``low`` to ``high``. With ``on=(0, "x")``, it is drawn beside ``truth`` on
    the x axis of the first panel.
    """

    label: str
    low: float
    high: float
    truth: float
    on: tuple[int, Literal["x", "y"]] | None = None

    def describe(self, panels: Sequence[Panel]) -> dict[str, Any]:
        if not self.low <= self.truth <= self.high:
            raise ValueError(f"The truth of {self.name!r} is not from its low to its high.")
        known = super().describe(panels) | {"kind": "number", "low": self.low, "high": self.high}
        if self.on:
            panel, axis = self.on
            if panel not in range(len(panels)):
                raise ValueError(f"{self.name!r} is drawn on panel {panel}, which is not there.")
            at = getattr(panels[panel], axis).hold(np.array([self.low, self.high, self.truth]))
            known |= {"panel": panel, "axis": axis, "at": at}
        return known

    def _inputs(self) -> str:
        keys = "decimal" if self.low >= 0 else "text"  # a phone's number pad has no minus sign
        return (
            f'<label>{escape(self.label)} <input type="text" inputmode="{keys}" maxlength="12" '
            'autocomplete="off"></label><button class="main">Guess</button>'
        )


@dataclass(frozen=True, kw_only=True)
class ChoiceGuess(Guess):
    """``options`` maps each choice to what to tell whoever makes it, ahead of ``answer``."""

    options: Mapping[str, str]

    def describe(self, panels: Sequence[Panel]) -> dict[str, Any]:
        if len(self.options) < 2:
            raise ValueError(f"{self.name!r} needs two options or more.")
        return super().describe(panels) | {"kind": "choice", "options": dict(self.options)}

    def _inputs(self) -> str:
        return "".join(f'<button value="{escape(o)}">{escape(o)}</button>' for o in self.options)


@dataclass(frozen=True, kw_only=True)
class MarkGuess(Guess):
    """The figure's ``Handles`` are the guess, and stay where they were put."""

    button: str = "Guess"

    def describe(self, panels: Sequence[Panel]) -> dict[str, Any]:
        return super().describe(panels) | {"kind": "marks"}

    def _inputs(self) -> str:
        return f'<button class="main">{escape(self.button)}</button>'
