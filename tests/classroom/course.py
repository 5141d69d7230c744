"""An instructor's folder, and what students put in it."""

import csv
import json
import os
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from course_lib.classroom import assignment


def rows(path="g.csv", key="student"):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def scores(path="g.csv"):
    return {student: row["score"] for student, row in rows(path).items()}


def handout(folder="hw"):
    return nbformat.read(next(Path(folder, "handout").glob("*.ipynb")), 4)


def solved(id="someone", folder="hw", **instead):
    """The handout with an id, and with each answer right unless another is given by variable."""
    notebook = handout(folder)
    exercises = {exercise.name: exercise for exercise in assignment.load(Path(folder)).everything}
    for cell in notebook.cells:
        if exercise := exercises.get(cell.metadata.get("exercise")):
            cell.source = instead.get(exercise.variable, exercise.cell(solved=True))
        elif cell.metadata.get("role") == "student":
            cell.source = f"student_id = {id!r}"
    return notebook


def hand_in(name, notebook, first="", *, folder="in", day=0):
    if first:
        notebook.cells.insert(1, new_code_cell(first))
    path = Path(folder, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook))
    os.utime(path, (1.8e9 + 86400 * day,) * 2)
    return path


def feedback(student, reports="g-reports"):
    return Path(reports, "feedback", f"{student}.html").read_text("utf-8")
