"""Grade the same 100 submissions with ``stein grade`` and with nbgrader, and compare.

With ``--alone``, nbgrader only makes the handout, and our own times are all that is measured.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks import timing
from course_lib.classroom import assignment, book
from course_lib.exercises import Code

CHAPTER = "steins-paradox"


def run(folder: Path, program: str, *arguments: str) -> float:
    return timing.run([Path(sys.executable).with_name(program), *arguments], folder)[0]


def until_progress(folder: Path, *arguments: str) -> float:
    """The seconds before ``stein grade`` shows its progress bar, at which it is stopped."""
    command = [str(Path(sys.executable).with_name("stein")), "grade", *arguments]
    start, said = time.perf_counter(), b""
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, bufsize=0) as process:
        while b"%|" not in said:
            if not (more := process.stderr and process.stderr.read(100)):
                raise SystemExit(f"stein grade showed no progress: {said.decode()}")
            said += more
        process.terminate()
        return time.perf_counter() - start


def hand_in(course: Path, handout: Path, students: int) -> None:
    """Made-up students, who leave each exercise alone, solve it, or make a known mistake."""
    exercises = {exercise.name: exercise for exercise in assignment.load(course).everything}
    rng = np.random.default_rng(1)
    for student in range(students):
        notebook = json.loads(handout.read_bytes())
        for cell in notebook["cells"]:
            if cell["metadata"].get("role") == "student":
                cell["source"] = f'student_id = "s{student:03}"'
            exercise, effort = exercises.get(cell["metadata"].get("exercise")), rng.uniform()
            if exercise and cell["cell_type"] == "code" and effort > 0.15:
                cell["source"] = exercise.cell(solved=True)
                if isinstance(exercise, Code) and effort < 0.45:
                    mistake = exercise.mistakes[int(rng.integers(len(exercise.mistakes)))]
                    cell["source"] = cell["source"].replace(
                        exercise.solution, mistake.apply(exercise.solution)
                    )
        folder = course / "submitted" / f"s{student:03}" / course.name
        folder.mkdir(parents=True)
        (folder / handout.name).write_text(json.dumps(notebook), encoding="utf-8")


def one_chapter(scratch: Path, students: int) -> Path:
    """A course folder, with submissions that both graders can read."""
    course = scratch / "week1"
    run(scratch, "stein", "assign", CHAPTER, "--out", course.name, "--format", "nbgrader")
    run(course, "nbgrader", "generate_assignment", course.name)
    (handout,) = (course / "release" / course.name).glob("*.ipynb")
    hand_in(course, handout, students)
    return course


def whole_book(scratch: Path, students: int) -> Path:
    course = scratch / "book"
    run(scratch, "stein", "assign", *book.chapters(), "--out", course.name)
    (handout,) = (course / "handout").glob("*.ipynb")
    hand_in(course, handout, students)
    return course


def grade(course: Path) -> float:
    return run(course, "stein", "grade", ".", "submitted", "--out", "ours.csv")


def compare(scratch: Path, students: int) -> list[tuple[float, dict[str, float]]]:
    """The time taken and the scores given, by us and then by nbgrader."""
    course = one_chapter(scratch, students)
    ours = grade(course)
    theirs = run(course, "nbgrader", "autograde", course.name)
    run(course, "nbgrader", "export", "--to", "theirs.csv")

    def scores(name: str, column: str) -> dict[str, float]:
        rows = csv.DictReader((course / name).read_text(encoding="utf-8-sig").splitlines())
        return {row[column]: float(row["score"]) for row in rows}

    return [(ours, scores("ours.csv", "student")), (theirs, scores("theirs.csv", "student_id"))]


def main(scratch: Path, students: int = 100) -> None:
    if "--alone" in sys.argv:
        print(f"{students} submissions: {grade(one_chapter(scratch, students)):.1f} s")
    else:
        (ours, our_scores), (theirs, their_scores) = compare(scratch, students)
        if differences := sorted(our_scores.items() ^ their_scores.items()):
            raise SystemExit(f"The graders disagree: {differences}")
        times = f"{ours:.1f} s; nbgrader {theirs:.0f} s; {theirs / ours:.1f}x"
        print(f"{students} submissions, same scores: {times}")
    chapter = scratch / "week1"
    print(f"A regrade with nothing changed: {grade(chapter):.1f} s")
    for name, course in [("one chapter", chapter), ("the book", whole_book(scratch, students))]:
        wait = until_progress(course, ".", "submitted", "--out", "afresh.csv")
        print(f"Progress shows, with {name} assigned: {wait:.1f} s")


if __name__ == "__main__":
    # nbgrader looks on the path for alembic.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
