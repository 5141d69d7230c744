"""Controls: each has a finite list of values, and an ipywidgets widget that picks one."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets


class Control:
    """``trait`` names the widget's attribute that holds the position of the chosen value."""

    trait = "index"
    height = 58

    def __init__(self, label: str, options: Mapping[str, Any], start: int) -> None:
        self.label, self.start = label, start
        self.texts, self.values = list(options), list(options.values())

    def widget(self) -> ipywidgets.Widget:
        raise NotImplementedError


class Slider(Control):
    """Slides over ``values``, starting at the one nearest ``start``."""

    def __init__(
        self, label: str, values: Iterable[Any], *, start: float, format: str = "{:g}"
    ) -> None:
        values = list(values)
        options = {format.format(value): value for value in values}
        if len(options) < len(values):
            raise ValueError(f"Two values of {label!r} look alike in the format {format!r}.")
        distances = [abs(value - start) for value in values]
        super().__init__(label, options, distances.index(min(distances)))

    def widget(self) -> ipywidgets.Widget:
        return ipywidgets.SelectionSlider(
            options=self.texts, index=self.start, description=self.label
        )


class Menu(Control):
    """Chooses among named options, starting at the first."""

    def __init__(self, label: str, options: Mapping[str, Any]) -> None:
        super().__init__(label, options, 0)

    def widget(self) -> ipywidgets.Widget:
        return ipywidgets.Dropdown(options=self.texts, index=self.start, description=self.label)


class Switch(Control):
    """Off or on."""

    trait = "value"
    height = 40

    def __init__(self, label: str, *, start: bool = False) -> None:
        super().__init__(label, {"off": False, "on": True}, int(start))

    def widget(self) -> ipywidgets.Widget:
        return ipywidgets.Checkbox(bool(self.start), description=self.label, indent=False)
