"""Write an assignment's folder: handouts for the students, and a key for the instructor."""

from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_lib import tables
from course_lib.classroom import book, nbgrader, notebooks
from course_lib.classroom.assignment import EVERYONE, RECORD, Assignment
from course_lib.classroom.problems import Problem
from course_lib.classroom.roster import file_names
from course_lib.exercises import Code, Written

_ADVICE = (
    "Fill in the cell below each question, keeping the names that are given. You may add cells. "
    "Your notebook will be run again from the top, and each function tried on new inputs, so "
    "what it prints earns nothing by itself. Hand in this `.ipynb` file."
)


def handout(
    assignment: Assignment, chapter: str, student: str, *, key: bool = False
) -> NotebookNode:
    heading = f"# {book.chapters()[chapter].title}: {'key' if key else 'assignment'}"
    stamp = f"For `{student.replace('`', '')}`. Your data are your own." if student else ""
    cells = [new_markdown_cell(f"{heading}\n\n{stamp} {_ADVICE}"), notebooks.set_up_cell()]
    for exercise in assignment.exercises[chapter]:
        points = assignment.worth[exercise.name]
        cells.append(notebooks.question_cell(exercise, f"{points} point{'s' * (points > 1)}"))
        if isinstance(exercise, Problem):
            cells.append(new_code_cell(assignment.dealt_to(student)[exercise.name].sample.cell()))
        cells.append(notebooks.answer_cell(exercise, exercise.cell(solved=key)))
        if isinstance(exercise, Code):
            cells.append(notebooks.check_cell(exercise))
        if key and not isinstance(exercise, Written):
            cells.append(new_markdown_cell(exercise.worked_solution))
    notebook = notebooks.notebook(cells)
    if student:
        notebook.metadata.student = student
    return notebook


def _notebooks(assignment: Assignment, nbgrader_name: str) -> Iterator[tuple[Path, NotebookNode]]:
    ids = [student.id for student in assignment.roster.students] if assignment.roster else []
    folders = file_names(ids) or {EVERYONE: ""}
    for chapter in assignment.points:
        name = f"{chapter}.ipynb"
        yield Path("key", name), handout(assignment, chapter, EVERYONE, key=True)
        if nbgrader_name:
            source = nbgrader.source(assignment, handout(assignment, chapter, EVERYONE))
            yield Path("source", nbgrader_name, name), source
            continue
        for student, folder in folders.items():
            yield Path("handout", folder, name), handout(assignment, chapter, student)


def write(assignment: Assignment, folder: Path, *, for_nbgrader: bool = False) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise ValueError(
            f"{folder} is not empty. Choose a new folder: writing over an assignment would lose "
            "the key to handouts that students may already have."
        )
    name = file_names([folder.resolve().name]).popitem()[1] if for_nbgrader else ""
    for path, notebook in _notebooks(assignment, name):
        tables.write_whole(folder / path, nbformat.writes(notebook))
    answers = [
        [student or "(key)", problem, round((ranges[0].low + ranges[0].high) / 2, 8), given.about]
        for student, problems in assignment.dealt.items()
        for problem, (given, ranges) in problems.items()
    ]
    sheet = tables.to_csv([["student", "problem", "answer", "data"], *answers])
    tables.write_whole(folder / "key" / "answers.csv", sheet)
    tables.write_whole(folder / RECORD, assignment.record())
