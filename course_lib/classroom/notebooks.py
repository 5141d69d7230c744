"""The notebooks that students work in."""

from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.classroom import book
from course_lib.classroom.plain import fold, plain_cells
from course_lib.exercises import Exercise, Written, find
from course_lib.exercises.base import DIFFICULTIES

_INSTALL = """\
# Installs the course where it is missing, as on Colab.
import importlib.util

if importlib.util.find_spec("course_lib") is None:
    %pip install --quiet git+{url}

"""
_INSTALL_BY_HAND = """\
# If course_lib is missing, run `pip install .` in a copy of the book's repository.
"""


def notebook(cells: Sequence[NotebookNode]) -> NotebookNode:
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return new_notebook(cells=list(cells), metadata={"kernelspec": kernel})


def set_up_cell() -> NotebookNode:
    install = _INSTALL.format(url=book.repository()) if book.repository() else _INSTALL_BY_HAND
    return new_code_cell(f"{install}from course_lib.exercises import check")


def question_cell(exercise: Exercise, note: str) -> NotebookNode:
    return new_markdown_cell(f"### Exercise: {exercise.title}\n\n*{note}*\n\n{exercise.question}")


def answer_cell(exercise: Exercise, source: str) -> NotebookNode:
    cell = new_markdown_cell(source) if isinstance(exercise, Written) else new_code_cell(source)
    cell.metadata.exercise = exercise.name
    return cell


def check_cell(exercise: Exercise) -> NotebookNode:
    return new_code_cell(f'check("{exercise.name}", {exercise.variable})')


def effort(exercise: Exercise) -> str:
    return f"{DIFFICULTIES[exercise.level].capitalize()}, about {exercise.minutes} minutes"


def student_notebook(chapter: book.Chapter) -> NotebookNode:
    """The whole chapter, with each exercise ready to fill in and check."""
    cells = []
    for kind, source in plain_cells(chapter):
        if place := book.PLACE.fullmatch(source):
            cells += _practice(find(place[1]))
        else:
            cells.append(new_markdown_cell(source) if kind == "markdown" else new_code_cell(source))
    return notebook([cells[0], set_up_cell(), *cells[1:]])


def _practice(exercise: Exercise) -> list[NotebookNode]:
    folds = [fold("Hint", exercise.hint), fold("Worked solution", exercise.worked_solution)]
    return [
        question_cell(exercise, effort(exercise)),
        answer_cell(exercise, exercise.cell()),
        *([] if isinstance(exercise, Written) else [check_cell(exercise)]),
        new_markdown_cell("\n\n".join(folds)),
    ]


def contents() -> NotebookNode:
    links = [f"{c.number}. [{c.title}]({c.name}.ipynb)" for c in book.chapters().values()]
    advice = (
        "Open a chapter and run its cells in order, with Shift+Enter. In each exercise, fill in "
        "the cell below the question and run it. Then run the `check` cell below it."
    )
    return notebook([new_markdown_cell("\n".join(["# Stein's Paradox\n", *links, "", advice]))])


def copy_to(folder: Path) -> list[str]:
    """Write each notebook that ``folder`` lacks, and return their names. None is overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    notebooks = {name: student_notebook(chapter) for name, chapter in book.chapters().items()}
    written = []
    for name, content in {"contents": contents(), **notebooks}.items():
        text = nbformat.writes(content)
        try:
            with (folder / f"{name}.ipynb").open("x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError:
            continue
        written.append(name)
    return written
