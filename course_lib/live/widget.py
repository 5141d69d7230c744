"""A figure as ipywidgets: its controls, linked in the browser to a widget that draws one frame."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from course_lib.live.controls import Control, Menu, Slider

_HERE = Path(__file__).parent


def _joined(pattern: str) -> str:
    """anywidget takes one script and one style sheet, so the files need not import each other."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in sorted(_HERE.glob(pattern)))
    return re.sub(r"^import .*", "", text, flags=re.M)


class Canvas(anywidget.AnyWidget):
    """Shows the frame that ``choice_0``, ``choice_1`` and so on pick out."""

    _esm, _css = _joined("js/*.js"), _joined("css/*.css")
    figure = traitlets.Dict().tag(sync=True)
    choice_0 = traitlets.CInt().tag(sync=True)
    choice_1 = traitlets.CInt().tag(sync=True)
    choice_2 = traitlets.CInt().tag(sync=True)
    choice_3 = traitlets.CInt().tag(sync=True)
    places = traitlets.List(traitlets.CInt()).tag(sync=True)  #: of the handles, on their grid


class _RoundingSlider(ipywidgets.SelectionSlider):  # type: ignore[misc]
    """Colab reports positions such as 7.000000000000001, which ipywidgets would refuse."""

    def set_state(self, sync_data: dict[str, Any]) -> None:
        super().set_state({k: round(v) if k == "index" else v for k, v in sync_data.items()})


def _input(control: Control) -> tuple[ipywidgets.Widget, str]:
    """A control's widget, and the attribute that holds the position of the chosen value."""
    common = {"description": control.label, "layout": {"height": f"{control.height}px"}}
    if isinstance(control, Slider | Menu):
        kind = _RoundingSlider if isinstance(control, Slider) else ipywidgets.Dropdown
        return kind(options=control.texts, index=control.start, **common), "index"
    # Colab's widget manager lacks the CheckboxStyleModel that ipywidgets 8 would ask for.
    style = {"_model_name": "DescriptionStyleModel"}
    return ipywidgets.Checkbox(indent=False, style=style, **common), "value"


def widget(figure: dict[str, Any], controls: Sequence[Control]) -> ipywidgets.VBox:
    """A fresh set of controls and their canvas."""
    canvas = Canvas(figure=figure, **{f"choice_{i}": c.start for i, c in enumerate(controls)})
    inputs = {i: _input(control) for i, control in enumerate(controls) if control.height}
    for i, source in inputs.items():
        ipywidgets.jsdlink(source, (canvas, f"choice_{i}"))
    box = ipywidgets.Box([each for each, _ in inputs.values()]).add_class("stein-controls")
    return ipywidgets.VBox([canvas, box]).add_class("stein-figure")
