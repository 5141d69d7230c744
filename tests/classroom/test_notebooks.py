import re

import nbformat
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient

from course_lib.classroom import book, notebooks
from course_lib.cli import main
from course_lib.exercises import Written

each_chapter = pytest.mark.parametrize("chapter", book.chapters().values(), ids=book.chapters())


@each_chapter
def test_a_student_notebook_has_no_myst_and_no_dead_links(chapter):
    notebook = notebooks.student_notebook(chapter)
    nbformat.validate(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert (
        re.findall(r":::|```\{|\{[\w:-]+\}`|\$\$ \(|^:\w+:|^\(\S+\)=$|<answer>", prose, re.M) == []
    )
    assert set(re.findall(r"\]\(([\w./-]+)\.(?:ipynb|md)", prose)) <= set(book.chapters())


@each_chapter
def test_a_student_notebook_runs_untouched(chapter, tmp_path):
    """Less the chapter's own cells, which nbval runs, as does test_oldest_versions.py."""
    notebook, own = notebooks.student_notebook(chapter), {cell.source for cell in chapter.cells}
    notebook.cells = [cell for cell in notebook.cells if cell.source not in own]
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    said = [
        c.outputs[0].data["text/plain"] for c in notebook.cells if c.source.startswith("check(")
    ]
    assert len(said) == sum(not isinstance(exercise, Written) for exercise in chapter.exercises)
    assert all(verdict.startswith("○") for verdict in said)


def test_equations_and_citations_read_as_in_the_book():
    cells = notebooks.student_notebook(book.chapters()["steins-paradox"]).cells
    prose = "\n".join(cell.source for cell in cells)
    for wanted in [
        "\\tag{1.2}\n$$",
        "Equation (1.1)",
        "Efron and Morris (1975)",
        "(James and Stein, 1961)",
    ]:
        assert wanted in prose


def test_stein_lab_never_overwrites(tmp_path):
    def run():
        return CliRunner().invoke(main, ["lab", str(tmp_path / "new"), "--no-launch"]).output

    assert f"Added {len(book.chapters()) + 1} notebooks" in run()
    mine = tmp_path / "new" / "intervals.ipynb"
    mine.write_text("my work")
    (tmp_path / "new" / "big-picture.ipynb").unlink()
    assert "Added 1 " in run()
    assert mine.read_text() == "my work"
