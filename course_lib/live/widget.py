"""A live figure: ipywidgets controls, linked in the browser to a widget that draws one frame."""

import hashlib
import html
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from course_lib.live.controls import Control
from course_lib.live.frames import pack
from course_lib.live.scene import Frame, Panel

_HERE = Path(__file__).parent
_STATS_HEIGHT = 62
_VIEW = "application/vnd.jupyter.widget-view+json"


class Canvas(anywidget.AnyWidget):
    """Shows the frame that ``choice_0``, ``choice_1`` and so on pick out."""

    _esm = (_HERE / "render.js").read_text(encoding="utf-8")
    _css = (_HERE / "figure.css").read_text(encoding="utf-8")
    figure = traitlets.Dict().tag(sync=True)
    choice_0 = traitlets.CInt().tag(sync=True)
    choice_1 = traitlets.CInt().tag(sync=True)
    choice_2 = traitlets.CInt().tag(sync=True)
    choice_3 = traitlets.CInt().tag(sync=True)


class LiveFigure:
    """A figure with up to four controls.

    ``draw`` takes each control's value, by keyword, and returns a ``Frame``. ``alt`` states the
    figure's point for those who cannot see it.
    """

    def __init__(
        self, draw: Callable[..., Frame], panels: Sequence[Panel], *, alt: str, **controls: Control
    ) -> None:
        if len(controls) > 4:
            raise ValueError(f"A figure takes up to 4 controls, not {len(controls)}.")
        self.draw, self.panels, self.alt, self.controls = draw, panels, alt, controls
        self.packed = pack(draw, panels, controls)

    def widget(self) -> ipywidgets.VBox:
        """A fresh set of controls and their canvas."""
        controls = self.controls.values()
        starts = {f"choice_{i}": control.start for i, control in enumerate(controls)}
        texts = [control.texts for control in controls]
        canvas = Canvas(figure={**self.packed, "alt": self.alt, "texts": texts}, **starts)
        inputs = [control.widget() for control in controls]
        for choice, control, widget in zip(starts, controls, inputs, strict=True):
            widget.layout.height = f"{control.height}px"
            ipywidgets.jsdlink((widget, control.trait), (canvas, choice))
        box = ipywidgets.Box(inputs).add_class("stein-controls")
        return ipywidgets.VBox([box, canvas]).add_class("stein-figure")

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        box = self.widget()
        view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
        # On Colab, anywidget's metadata names the only widget manager that can draw the canvas.
        _, metadata = box.children[1]._repr_mimebundle_()
        wide, narrow = self._heights()
        # Where widgets have not loaded, this holds the figure's place and says what it shows.
        slot = (
            f'<div class="stein-slot" data-model="{box.model_id}">'
            f'<p style="--wide:{wide}px;--narrow:{narrow}px">{html.escape(self.alt)}</p></div>'
        )
        return {_VIEW: view, "text/plain": repr(self), "text/html": slot}, metadata

    def _heights(self) -> tuple[int, int]:
        """The height in two columns and in one, as ``figure.css`` lays them out."""
        stats = _STATS_HEIGHT if self.packed["frames"][0][0] else 0
        controls = [control.height for control in self.controls.values()]
        wide = [panel.height for panel in self.panels]
        narrow = [panel.phone_height or panel.height for panel in self.panels]
        in_pairs = sum(
            max(row[i : i + 2]) for row in (wide, controls) for i in range(0, len(row), 2)
        )
        return stats + in_pairs, stats + sum(narrow) + sum(controls)

    def __repr__(self) -> str:
        """Carries a digest of the frames, so that nbval notices when any mark moves."""
        digest = hashlib.sha256(json.dumps(self.packed).encode()).hexdigest()[:12]
        return f"LiveFigure({len(self.packed['frames'])} frames, {digest})"
