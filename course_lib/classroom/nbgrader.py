"""Turn a handout into an nbgrader source notebook, which has solutions and hidden tests."""

from textwrap import indent
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from course_lib.classroom import notebooks
from course_lib.classroom.assignment import EVERYONE, Assignment
from course_lib.classroom.problems import Problem
from course_lib.exercises import Code, Exercise, Written
from course_lib.exercises.code import PLACEHOLDER


def _mark(cell: NotebookNode, name: str, **flags: Any) -> NotebookNode:
    unset = {"grade": False, "solution": False, "locked": False, "task": False}
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": name, **unset, **flags}
    return cell


def _hidden(kind: str, text: str) -> str:
    return f"### BEGIN {kind}\n{text}\n### END {kind}"


def _answer(exercise: Exercise) -> str:
    if isinstance(exercise, Written):
        return f"{exercise.marker}\n\n{_hidden('SOLUTION', exercise.explanation)}"
    if isinstance(exercise, Code) and not exercise.bug:
        body = "\n".join(line[4:] for line in exercise.body.splitlines())
        return exercise.cell().replace(PLACEHOLDER, indent(_hidden("SOLUTION", body), "    "))
    solution = exercise.solution if isinstance(exercise, Code) else exercise.cell(solved=True)
    return f"{exercise.cell()}\n\n{_hidden('SOLUTION', solution)}"


def _test(assignment: Assignment, exercise: Exercise) -> str:
    if isinstance(exercise, Problem):
        low, high = assignment.dealt_to(EVERYONE)[exercise.name].accepted
        return (
            "from course_lib.exercises.questions import read_number\n"
            f"assert {low} <= read_number({exercise.variable}) <= {high}"
        )
    seeds = ["", f", {assignment.rng(exercise.name).integers(2**31)}"]
    return "from course_lib.exercises import find" + "".join(
        f'\nverdict = find("{exercise.name}").check({exercise.variable}{seed})'
        '\nassert verdict.status == "right", verdict'
        for seed in (seeds if isinstance(exercise, Code) else seeds[:1])
    )


def source(assignment: Assignment, handout: NotebookNode) -> NotebookNode:
    exercises = {exercise.name: exercise for exercise in assignment.everything}
    cells = []
    for cell in handout.cells:
        cells.append(cell)
        if exercise := exercises.get(cell.metadata.get("exercise")):
            cell.source, points = _answer(exercise), assignment.worth[exercise.name]
            if isinstance(exercise, Written):
                _mark(cell, exercise.name, solution=True, grade=True, points=points)
                continue
            _mark(cell, f"{exercise.name}-answer", solution=True)
            test = "# This cell holds the hidden tests.\n"
            test += _hidden("HIDDEN TESTS", _test(assignment, exercise))
            cells.append(
                _mark(new_code_cell(test), exercise.name, grade=True, locked=True, points=points)
            )
    return notebooks.notebook(cells)
