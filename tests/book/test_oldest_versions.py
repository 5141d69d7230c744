"""The course, on the oldest version of each package that pyproject.toml allows."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from course_lib.classroom import book, notebooks
from course_lib.exercises import Written, find

ROOT = Path(__file__).parents[2]
VENV = ROOT / ".venv-oldest"
BIN = VENV / "bin"
VIEW = "application/vnd.jupyter.widget-view+json"


def run(*command, cwd=ROOT):
    env = os.environ | {"JUPYTER_PREFER_ENV_PATH": "1", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module", autouse=True)
def oldest():
    """Make the environment, unless it was made from this same pyproject.toml."""
    stamp = VENV / ".installed"
    recipe = f"{sys.version}\n{ROOT}\n".encode() + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == recipe:
        return
    uv = [sys.executable, "-m", "uv"]
    run(*uv, "venv", "--clear", "--python", sys.executable, VENV)
    # On a later Python, the oldest version that has a wheel stands in for the bound.
    lowest = ["--resolution", "lowest-direct", "--only-binary", ":all:"]
    run(*uv, "pip", "install", "--python", VENV, *lowest, "--editable", ROOT, "pytest>=8.4")
    stamp.write_bytes(recipe)


def solve(path):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if "exercise" in cell.metadata:
            cell.source = find(cell.metadata.exercise).cell(solved=True)
    nbformat.write(notebook, path)
    run(BIN / "jupyter-execute", "--inplace", "--timeout=300", path, cwd=path.parent)
    return nbformat.read(path, 4)


@pytest.fixture(scope="module")
def solved(request, tmp_path_factory):
    """The future of each chosen chapter's notebook, with its solutions filled in and run."""
    folder = tmp_path_factory.mktemp("notebooks")
    run(BIN / "stein", "lab", folder, "--no-launch")
    tests = [
        test for test in request.session.items if "solved" in getattr(test, "fixturenames", ())
    ]
    names = [test.callspec.params["name"] for test in tests if test.module is request.module]
    pool = ThreadPoolExecutor(2)
    yield {name: pool.submit(solve, folder / f"{name}.ipynb") for name in names}
    pool.shutdown(cancel_futures=True)


@pytest.mark.parametrize("name", book.chapters())
def test_a_notebook_runs_and_its_solutions_pass(solved, name):
    cells = [cell for cell in solved[name].result().cells if cell.cell_type == "code"]
    outputs = [output for cell in cells for output in cell.outputs]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    # IPython shows an error in drawing a figure without failing the cell.
    assert [output.evalue for output in outputs if output.output_type == "error"] == []
    assert sum(VIEW in output.get("data", {}) for output in outputs) >= 3
    checks = [cell for cell in cells if cell.source.startswith("check(")]
    said = {cell.source: cell.outputs[-1].data["text/plain"] for cell in checks}
    assert len(said) == sum(not isinstance(e, Written) for e in book.chapters()[name].exercises)
    assert {check: text for check, text in said.items() if not text.startswith("✓")} == {}


def test_inputs_and_figures_pass_their_own_tests():
    tests = ["tests/test_inputs.py", "tests/test_pandas_types.py", "tests/live"]
    run(BIN / "pytest", "--quiet", "-p", "no:cacheprovider", *tests)


def test_work_is_assigned_and_graded(tmp_path):
    run(BIN / "stein", "assign", "stein-rule", "--out", "hw", cwd=tmp_path)
    run(BIN / "stein", "grade", "hw", "hw/key", "--out", "grades.csv", cwd=tmp_path)
    assert "key,2,2,2,ok" in (tmp_path / "grades.csv").read_text()


EVERY_CONTROL = """
import ipywidgets
from course_lib.live import Axis, Frame, LiveFigure, Menu, Panel, Slider, Stat, Switch, points

def draw(x, y, on):
    stats = [Stat(ipywidgets.__version__[:3], "version"), Stat(f"{x} {y} {on}", "chosen")]
    return Frame([[points(x, y, "shrunk")]], stats)

panel = Panel(Axis("x", 0, 3), Axis("y", 0, 3))
x, y = Slider("Across", [1, 2], start=1), Menu("Up", {"low": 1, "high": 2})
LiveFigure(draw, [panel], alt="A dot", x=x, y=y, on=Switch("Light"))
"""


def test_every_kind_of_control_moves_its_figure_in_jupyterlab(lab, tmp_path, monkeypatch):
    cell = nbformat.v4.new_code_cell(EVERY_CONTROL)
    nbformat.write(notebooks.notebook([cell]), tmp_path / "dot.ipynb")
    monkeypatch.setattr(sys, "executable", str(BIN / "python"))
    page = lab(tmp_path, "dot.ipynb")
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))
    stats = page.locator(".stein-stats")
    expect(stats).to_contain_text("7.7 version1 1 False", timeout=30_000)
    expect(page.locator(".stein-panel .dot")).to_be_visible()
    page.get_by_role("slider", name="Across").press("End")
    page.get_by_label("Up", exact=True).select_option("high")
    page.get_by_label("Light").check()
    expect(stats).to_contain_text("2 2 True")
    assert errors == []
