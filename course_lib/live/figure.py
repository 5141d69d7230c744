"""A live figure: its frames, and the HTML that they are drawn into."""

import hashlib
import json
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from course_lib.live.controls import Control
from course_lib.live.frames import pack
from course_lib.live.guesses import Guess, MarkGuess
from course_lib.live.play import Handles, Steps
from course_lib.live.scene import Frame, Panel

_VIEW = "application/vnd.jupyter.widget-view+json"


class LiveFigure:
    """A figure with up to four controls.

    ``draw`` takes each control's value, by keyword, and returns a ``Frame``. ``alt`` states the
    figure's point for those who cannot see it. Panels go two to a row where there is room, and
    with ``pairs`` even on a phone.
    """

    def __init__(
        self,
        draw: Callable[..., Frame],
        panels: Sequence[Panel],
        *,
        alt: str,
        guess: Guess | None = None,
        pairs: bool = False,
        **controls: Control,
    ) -> None:
        if len(controls) > 4:
            raise ValueError(f"A figure takes up to 4 controls, not {len(controls)}.")
        if isinstance(guess, MarkGuess) and Handles not in map(type, controls.values()):
            raise ValueError("A MarkGuess needs Handles among the figure's controls.")
        self.draw, self.panels, self.alt, self.controls = draw, panels, alt, controls
        self.guess, self.pairs = guess, pairs
        self.packed = pack(draw, panels, controls, guess)

    def describe(self) -> dict[str, Any]:
        """Everything that ``js/render.js`` needs, as plain JSON."""
        texts = [control.texts for control in self.controls.values() if control.height]
        return {**self.packed, "alt": self.alt, "texts": texts, "html": self._body()}

    def _body(self) -> str:
        """The figure with nothing drawn in it. It already has its full height."""
        alt = escape(self.guess.alt if self.guess else self.alt)
        panels = "".join(
            f'<div class="stein-panel" style="--wide:{panel.height}px;'
            f'--narrow:{panel.phone_height or panel.height}px"></div>'
            for panel in self.panels
        )
        parts = [
            '<div class="stein-stats" role="status"></div>' * bool(self.packed["frames"][0][0]),
            f'<div class="stein-stage"><div class="stein-panels" role="img" aria-label="{alt}">'
            f'{panels}</div><p class="stein-alt">{alt}</p></div>' * bool(panels),
            *(control.html() for control in self.controls.values()),
            self.guess.html() if self.guess else "",
        ]
        styles = {
            "waiting": self.guess,
            "marking": isinstance(self.guess, MarkGuess),
            "stepped": any(isinstance(control, Steps) for control in self.controls.values()),
            "pairs": self.pairs,
        }
        return (
            f'<div class="stein-body {" ".join(filter(styles.get, styles))}">{"".join(parts)}</div>'
        )

    def widget(self) -> Any:
        """A fresh set of ipywidgets controls and their canvas."""
        from course_lib.live.widget import widget  # which Python in the page could not import

        return widget(self.describe(), list(self.controls.values()))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        box = self.widget()
        view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
        # On Colab, anywidget's metadata names the only widget manager that can draw the canvas.
        _, metadata = box.children[0]._repr_mimebundle_()
        # Where widgets have not loaded, this holds the figure's place and says what it shows.
        shown = [] if self.guess else [c.height for c in self.controls.values() if c.height]
        room = "".join(f'<div style="height:{height}px"></div>' for height in shown)
        slot = (
            f'<div class="stein-slot" data-model="{box.model_id}"><div class="stein-sketch">'
            f'{self._body()}<div class="stein-controls">{room}</div></div></div>'
        )
        return {_VIEW: view, "text/plain": repr(self), "text/html": slot}, metadata

    def __repr__(self) -> str:
        """Carries a digest of the frames, so that nbval notices when any mark moves."""
        digest = hashlib.sha256(json.dumps(self.packed).encode()).hexdigest()[:12]
        return f"LiveFigure({len(self.packed['frames'])} frames, {digest})"


def ask(guess: Guess) -> LiveFigure:
    """A guess with no picture, for a result that comes as a table or in words."""
    return LiveFigure(lambda: Frame([]), [], alt="", guess=guess)
