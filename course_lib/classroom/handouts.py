"""Write an assignment's folder: one handout for the class, and a key for the instructor."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_lib import homework
from course_lib._io import tables
from course_lib._io.words import counted
from course_lib.classroom import book, nbgrader, notebooks
from course_lib.classroom.assignment import EVERYONE, RECORD, Assignment
from course_lib.classroom.problems import Problem
from course_lib.classroom.roster import file_names
from course_lib.exercises import Choice, Code, Exercise, Written

#: The id whose data the solved notebook opens with.
KEY = "key"
_ADVICE = (
    "Answer below each question, keeping the names that are given. Your work will be run again "
    "from the top, and each function tried on new inputs, so what it prints earns nothing by "
    "itself. Hand in the `.ipynb` file."
)
_STUDENT = 'student_id = "{}"  # Type your student id between the quotes, and run this cell.'


def _as(role: str, cell: NotebookNode, **metadata: Any) -> NotebookNode:
    cell.metadata.update(role=role, **metadata)
    return cell


def _intro(assignment: Assignment, exercises: list[Exercise], subtitle: str) -> NotebookNode:
    title = re.sub(r"[\\`*_\[\]<>&$#~]", r"\\\g<0>", assignment.title)
    facts = counted(sum(assignment.worth[exercise.name] for exercise in exercises), "point")
    if due := assignment.due:
        offset = re.sub(r"(\d\d)(\d\d)$", r"\1:\2", f"{due:%z}")
        facts = f"Due {due:%A} {due.day} {due:%B %Y at %H:%M} (UTC{offset}). {facts}"
    return _as("intro", new_markdown_cell(f"# {title}{subtitle}\n\n**{facts}.**\n\n{_ADVICE}"))


def _data(assignment: Assignment, problem: Problem, shared: bool) -> str:
    about, data = assignment.dealt_to(EVERYONE)[problem.name].sample
    if shared:
        lines = [
            f"{name} = np.array({value})" if isinstance(value, list) else f"{name} = {value}"
            for name, value in data.items()
        ]
        return "\n".join(["import numpy as np", "", f"# {about}", *lines])
    return (
        "import numpy as np\nfrom course_lib import homework\n\n"
        f'{", ".join(data)} = homework.data("{assignment.code}", "{problem.name}", student_id)'
    )


def _cells(
    assignment: Assignment, exercise: Exercise, key: bool, shared: bool
) -> Iterator[NotebookNode]:
    name = exercise.name
    question = notebooks.question_cell(exercise, counted(assignment.worth[name], "point"))
    yield _as("question", question, about=name)
    if isinstance(exercise, Problem):
        yield _as("data", new_code_cell(_data(assignment, exercise, shared)), about=name)
    answer = notebooks.answer_cell(exercise, exercise.cell(solved=key))
    letters = {"letters": list(exercise.verdicts())} if isinstance(exercise, Choice) else {}
    yield _as("answer", answer, kind=type(exercise).__name__.lower(), **letters)
    if isinstance(exercise, Code):
        yield _as("check", notebooks.check_cell(exercise), about=name)
    if key and isinstance(exercise, Problem):
        yield new_code_cell(f"print({exercise.variable})")
    if key and not isinstance(exercise, Written):
        yield new_markdown_cell(exercise.worked_solution)


def handout(assignment: Assignment, *, key: bool = False, chapter: str = "") -> NotebookNode:
    """With a ``chapter``, it is nbgrader's: that chapter alone, with the same data for all."""
    exercises = assignment.exercises[chapter] if chapter else assignment.everything
    subtitle = (
        f": {book.chapters()[chapter].title}"
        if chapter and assignment.points.keys() != {chapter}
        else ""
    )
    cells = [
        _intro(assignment, exercises, subtitle + ": key" * key),
        _as("set-up", notebooks.set_up_cell()),
    ]
    if not chapter:
        cells.append(_as("student", new_code_cell(_STUDENT.format(KEY if key else ""))))
    for exercise in exercises:
        cells += _cells(assignment, exercise, key, shared=bool(chapter))
    notebook = notebooks.notebook(cells)
    notebook.metadata.stein = {
        "format": assignment.format,
        "code": assignment.code,
        "title": assignment.title,
        "due": assignment.due and assignment.due.isoformat(),
    }
    return notebook


def _notebooks(
    assignment: Assignment, name: str, for_nbgrader: bool
) -> Iterator[tuple[Path, NotebookNode]]:
    if not for_nbgrader:
        yield Path("handout", f"{name}.ipynb"), handout(assignment)
        yield Path("key", "solutions.ipynb"), handout(assignment, key=True)
        return
    for chapter in assignment.points:
        source = nbgrader.source(assignment, handout(assignment, chapter=chapter))
        yield Path("source", name, f"{chapter}.ipynb"), source
        yield Path("key", f"{chapter}.ipynb"), handout(assignment, key=True, chapter=chapter)


def _answers(assignment: Assignment, for_nbgrader: bool) -> Iterator[list[Any]]:
    """The answers for the key, and for each student who types the id that the roster has."""
    yield ["student", "problem", "answer", "data"]
    students = assignment.roster.students if assignment.roster else []
    for student in [f"({KEY})", *(student.id for student in students)]:
        for problem in assignment.problems:
            if for_nbgrader:
                given = assignment.dealt_to(EVERYONE)[problem.name].sample
            else:
                given = homework.draw(assignment.code, problem.name, student)
            yield [student, problem.name, round(problem.answer(given), 8), given.about]


def write(assignment: Assignment, folder: Path, *, for_nbgrader: bool = False) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise ValueError(
            f"{folder} is not empty. Choose a new folder: writing over an assignment would lose "
            "the key to a handout that students may already have."
        )
    name = file_names([folder.resolve().name]).popitem()[1]
    for path, notebook in _notebooks(assignment, name, for_nbgrader):
        tables.write_whole(folder / path, nbformat.writes(notebook))
    sheet = tables.to_csv(list(_answers(assignment, for_nbgrader)))
    tables.write_whole(folder / "key" / "answers.csv", sheet)
    tables.write_whole(folder / RECORD, assignment.record())
