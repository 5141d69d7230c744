"""What nbval cannot see for itself."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from scripts.browser import ROOT, pages

NOTEBOOKS = [path for name in pages() if (path := ROOT / f"{name}.ipynb").exists()]
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def test_every_chapter_is_in_the_contents():
    assert set(ROOT.glob("chapters/*.ipynb")) <= set(NOTEBOOKS)


@each_notebook
def test_every_cell_has_run_and_stored_only_text(path):
    """nbval passes a cell that was never run, whatever it prints."""
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.get("name") == "stdout" or list(output.data) == ["text/plain"]


def test_a_wrong_formula_in_the_library_turns_nbval_red(tmp_path):
    """Only a live figure uses the formula that is spoiled, so its digest must do the catching."""
    for folder in ("course_lib", "data"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name in ("conftest.py", "chapters/steins-paradox.ipynb"):
        shutil.copy(ROOT / name, tmp_path)
    source = tmp_path / "course_lib/models/formulas.py"
    right = source.read_text(encoding="utf-8")
    source.write_text(
        right.replace("2 * B**2 / (k - r - 2)", "2 * B**2 / (k - r)"), encoding="utf-8"
    )
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "steins-paradox.ipynb"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert "Cell outputs differ" in run.stdout
    assert " 1 failed, " in run.stdout
