"""Grade the same 100 submissions with ``stein grade`` and with nbgrader, and compare."""

import csv
import sys
import tempfile
from pathlib import Path

import nbformat
import numpy as np

from benchmarks import timing
from course_lib.classroom import assignment
from course_lib.exercises import Code

CHAPTER = "steins-paradox"


def run(folder: Path, program: str, *arguments: str) -> float:
    return timing.run([Path(sys.executable).with_name(program), *arguments], folder)[0]


def hand_in(course: Path, students: int) -> None:
    """Made-up students, who leave each exercise alone, solve it, or make a known mistake."""
    exercises = {exercise.name: exercise for exercise in assignment.load(course).everything}
    rng = np.random.default_rng(1)
    for student in range(students):
        notebook = nbformat.read(course / "release" / course.name / f"{CHAPTER}.ipynb", 4)
        for cell in notebook.cells:
            exercise, effort = exercises.get(cell.metadata.get("exercise")), rng.uniform()
            if exercise and cell.cell_type == "code" and effort > 0.15:
                cell.source = exercise.cell(solved=True)
                if isinstance(exercise, Code) and effort < 0.45:
                    mistake = exercise.mistakes[int(rng.integers(len(exercise.mistakes)))]
                    cell.source = cell.source.replace(
                        exercise.solution, mistake.apply(exercise.solution)
                    )
        folder = course / "submitted" / f"s{student:03}" / course.name
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / f"{CHAPTER}.ipynb")


def compare(scratch: Path, students: int) -> list[tuple[float, dict[str, float]]]:
    """The time taken and the scores given, by us and then by nbgrader."""
    course = scratch / "week1"
    run(scratch, "stein", "assign", CHAPTER, "--out", course.name, "--format", "nbgrader")
    run(course, "nbgrader", "generate_assignment", course.name)
    hand_in(course, students)
    ours = run(course, "stein", "grade", ".", "submitted", "--out", "ours.csv")
    theirs = run(course, "nbgrader", "autograde", course.name)
    run(course, "nbgrader", "export", "--to", "theirs.csv")

    def scores(name: str, column: str) -> dict[str, float]:
        rows = csv.DictReader((course / name).read_text(encoding="utf-8").splitlines())
        return {row[column]: float(row["score"]) for row in rows}

    return [(ours, scores("ours.csv", "student")), (theirs, scores("theirs.csv", "student_id"))]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (ours, our_scores), (theirs, their_scores) = compare(Path(scratch), 100)
    if our_scores != their_scores:
        raise SystemExit(
            f"The graders disagree: {sorted(our_scores.items() ^ their_scores.items())}"
        )
    print(
        f"100 submissions, same scores: {ours:.0f} s; nbgrader {theirs:.0f} s; {theirs / ours:.1f}x"
    )
