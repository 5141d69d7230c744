"""Controls: each has a finite list of values, and an ipywidgets widget that picks one."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets


class Control:
    """``trait`` names the widget's attribute that holds the position of the chosen value.

    ``start`` is the position that a reader first sees. Paper cannot move, so ``paper`` is one
    that shows the figure's point.
    """

    trait = "index"
    height = 58

    def __init__(self, label: str, options: Mapping[str, Any], start: int, paper: int) -> None:
        self.label, self.start, self.paper = label, start, paper
        self.texts, self.values = list(options), list(options.values())

    def widget(self) -> ipywidgets.Widget:
        raise NotImplementedError


class _RoundingSlider(ipywidgets.SelectionSlider):  # type: ignore[misc]
    """Colab reports positions such as 7.000000000000001, which ipywidgets would refuse."""

    def set_state(self, sync_data: dict[str, Any]) -> None:
        super().set_state({k: round(v) if k == "index" else v for k, v in sync_data.items()})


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

    def widget(self) -> ipywidgets.Widget:
        return _RoundingSlider(options=self.texts, index=self.start, description=self.label)


class Menu(Control):
    """Chooses among named options, starting at the first."""

    def __init__(self, label: str, options: Mapping[str, Any], *, paper: int = 0) -> None:
        super().__init__(label, options, 0, paper)

    def widget(self) -> ipywidgets.Widget:
        return ipywidgets.Dropdown(options=self.texts, index=self.start, description=self.label)


class Switch(Control):
    """Starts off, and prints on."""

    trait = "value"
    height = 40

    def __init__(self, label: str) -> None:
        super().__init__(label, {"off": False, "on": True}, 0, 1)

    def widget(self) -> ipywidgets.Widget:
        # Colab's widget manager lacks the CheckboxStyleModel that ipywidgets 8 would ask for.
        style = {"_model_name": "DescriptionStyleModel"}
        return ipywidgets.Checkbox(description=self.label, indent=False, style=style)
