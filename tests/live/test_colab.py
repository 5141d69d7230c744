"""What Colab asks of the course, by googlecolab/backend-info and colab-cdn-widget-manager."""

import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import ipywidgets
from packaging.requirements import Requirement

from course_lib.live import Axis, Frame, LiveFigure, Menu, Panel, Slider, Switch, points

INSTALLED = {
    "anywidget": "0.9.21",
    "beautifulsoup4": "4.13.5",
    "click": "8.5.0",
    "filelock": "4.2.4",
    "ipykernel": "6.17.1",
    "ipython": "7.34.0",
    "ipywidgets": "7.7.1",
    "jinja2": "3.1.6",
    "jupyter-client": "7.4.9",
    "jupyterlab-widgets": "3.0.17",
    "markdown-it-py": "4.2.0",
    "matplotlib": "3.10.0",
    "mdit-py-plugins": "0.6.1",
    "nbclient": "0.10.4",
    "nbformat": "5.11.1",
    "numpy": "2.1.3",
    "pandas": "2.2.3",
    "psutil": "5.9.5",
    "pyyaml": "6.0.3",
    "scipy": "1.16.3",
    "tqdm": "4.67.3",
    "traitlets": "5.7.1",
}
ABSENT = {"jupyterlab", "math-core", "pybtex", "python-calamine"}
#: All the styles in @jupyter-widgets/controls 4.0.0-alpha.3, which its widget manager bundles.
STYLES = {
    f"{name}StyleModel" for name in ("Button", "Description", "Progress", "Slider", "ToggleButtons")
}


def figure():
    def draw(x, y, on):
        return Frame([[points(x, y * on, "shrunk")]])

    x, y = Slider("x", [0, 1], start=0), Menu("y", {"low": 0, "high": 1})
    panel = Panel(Axis("x", 0, 1), Axis("y", 0, 1))
    return LiveFigure(draw, [panel], alt="A dot", x=x, y=y, on=Switch("on"))


def test_what_colab_has_meets_every_requirement():
    text = (Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8")
    needs = [Requirement(line) for line in tomllib.loads(text)["project"]["dependencies"]]
    assert {need.name for need in needs} - set(INSTALLED) == ABSENT
    unmet = [n for n in needs if n.name in INSTALLED and INSTALLED[n.name] not in n.specifier]
    assert unmet == []


def test_controls_ask_only_for_styles_that_its_widget_manager_has():
    controls = figure().widget().children[1].children
    assert ipywidgets.Checkbox in map(type, controls)
    assert {control.style.get_state()["_model_name"] for control in controls} <= STYLES


def test_a_slider_takes_a_position_that_is_nearly_whole():
    slider = figure().widget().children[1].children[0]
    slider.set_state({"index": 0.999999999999999})
    assert slider.value == "1"


def test_a_figure_that_ends_a_cell_names_the_custom_widget_manager(monkeypatch):
    """Colab adds this to what ``display`` shows, but not to a cell's result."""
    assert figure()._repr_mimebundle_()[1] == {}
    widgets = SimpleNamespace(_installed_url=None)

    def enable():
        widgets._installed_url = "manager.js"

    output = SimpleNamespace(enable_custom_widget_manager=enable, _widgets=widgets)
    monkeypatch.setitem(sys.modules, "google.colab.output", output)
    data, metadata = figure()._repr_mimebundle_()
    view = "application/vnd.jupyter.widget-view+json"
    assert view in data
    assert metadata == {view: {"colab": {"custom_widget_manager": {"url": "manager.js"}}}}
