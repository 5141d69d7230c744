"""From a student's marks, the marker's and the instructor's adjustments, to a score."""

from collections.abc import Mapping
from typing import NamedTuple

from course_lib.classroom.adjustments import BONUS, LATE, TOTAL, Adjustment, Adjustments
from course_lib.classroom.assignment import Assignment
from course_lib.classroom.grading import Result
from course_lib.classroom.written import HandMark
from course_lib.exercises import Exercise
from course_lib.exercises.base import BLANK


class Line(NamedTuple):
    """One student's outcome on one exercise. ``points`` is None until a person has marked it."""

    exercise: Exercise
    status: str
    points: float | None
    possible: float
    message: str = ""
    mistake: str = ""
    work: str = ""
    adjusted: str = ""  #: what the instructor changed, and why

    @property
    def outcome(self) -> str:
        if not self.possible:
            return "not counted"
        earned = "not yet marked, out" if self.points is None else f"{round(self.points, 2):g}"
        return f"{earned} of {self.possible:g}"


class Score(NamedTuple):
    """``notes`` are for the instructor, and ``remarks`` for the student."""

    student: str
    label: str
    lines: list[Line]
    points: float
    possible: float  #: 0 for a student who is excused
    notes: list[str]
    remarks: list[str]
    concerns: list[str]  #: the notes that may mean that the score is wrong

    @property
    def outcome(self) -> str:
        if not self.possible:
            return "Excused"
        return f"{round(self.points, 2):g} of {round(self.possible, 2):g} points"


def score(
    assignment: Assignment,
    result: Result,
    by_hand: Mapping[tuple[str, str], HandMark],
    adjustments: Adjustments,
) -> Score:
    own = adjustments.get(result.student, {})
    # A penalty for the whole class falls only on those who were late.
    changes = {n: a for n, a in adjustments.get(None, {}).items() if n != LATE or result.late} | own
    lines, concerns, unmarked = [], result.faults + result.notes, []
    for exercise in assignment.everything:
        name, hand = exercise.name, by_hand.get((result.student, exercise.name))
        line = _line(exercise, assignment.worth[name], result, hand)
        lines.append(_adjusted(line, changes[name]) if name in changes else line)
        if lines[-1].points is None:
            unmarked.append(f"{name} to mark")
        elif hand and hand.stale and name not in changes:
            concerns.append(f"{name} has changed since it was marked")

    points, possible = sum(line.points or 0 for line in lines), sum(line.possible for line in lines)
    remarks = ["Your work was late."] * result.late + result.faults
    for name, sign, words in [(BONUS, 1, "Adjustment"), (LATE, -1, "Late penalty")]:
        if change := changes.get(name):
            amount = sign * (change.out_of(possible) or 0)
            points += amount
            remarks.append(
                f"{words}: {f'{amount:+g} points' if amount else 'none'}. {change.comment}"
            )
    if total := changes.get(TOTAL):
        if total.excused:
            points = possible = 0
        elif (given := total.out_of(possible)) is not None:
            points = given
            remarks.append("Your instructor set the total.")
        remarks.append(total.comment)
    notes = ["late"] * result.late + concerns + unmarked + ["adjusted"] * bool(own)
    remarks = [remark.strip() for remark in remarks if remark]
    points, possible = round(max(points, 0), 4), round(possible, 4)
    return Score(result.student, result.label, lines, points, possible, notes, remarks, concerns)


def _line(exercise: Exercise, worth: float, result: Result, hand: HandMark | None) -> Line:
    if mark := result.marks.get(exercise.name):
        said = mark.verdict
        points = worth * (said.status == "right")
        message = "Not attempted." if said == BLANK else f"{said.message}\n\n{said.example}".strip()
        return Line(exercise, said.status, points, worth, message, said.mistake, mark.work)
    answer = result.answers.get(exercise.name)
    if hand and answer:
        return Line(exercise, "written", hand.points, worth, hand.comment, work=answer.text)
    missing = "Not attempted." if answer or not result.path else "Not found in what was handed in."
    return Line(exercise, "blank", 0, worth, missing)


def _adjusted(line: Line, change: Adjustment) -> Line:
    if change.excused:
        return line._replace(points=0, possible=0, adjusted=change.comment)
    if (points := change.out_of(line.possible)) is None:
        return line._replace(adjusted=change.comment)
    said = f"Your instructor set this mark. {change.comment}".strip()
    return line._replace(points=round(points, 4), adjusted=said)
