"""The instructor's last word: a sheet that grading reads, and never rewrites."""

import difflib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from course_lib._io import tables
from course_lib.classroom.roster import Roster
from course_lib.exercises.questions import read_number
from course_lib.homework import canonical

HEADINGS = ["student", "exercise", "points", "comment"]
EVERYONE = "all"
#: What can be adjusted besides an exercise.
TOTAL, LATE, BONUS = "total", "late", "bonus"
_EXCUSALS = {"excused", "excuse", "ex", "dropped", "drop"}


class Adjustment(NamedTuple):
    """With no ``amount`` and no excusal, it is only a comment."""

    amount: float | None
    is_share: bool
    excused: bool
    comment: str

    def out_of(self, possible: float) -> float | None:
        return self.amount and self.amount * (possible if self.is_share else 1)


#: By student, or None for the whole class, and then by what is adjusted.
Adjustments = dict[str | None, dict[str, Adjustment]]


def read(
    path: Path, worth: Mapping[str, float], students: Collection[str], roster: Roster | None
) -> Adjustments:
    """Raise ``ValueError`` for any row that cannot be applied, so that none is passed over."""
    if not path.exists():
        tables.write_csv(path, [HEADINGS])
    table = tables.read(path, HEADINGS)
    columns = [table.columns[table.require(heading)] for heading in HEADINGS]
    found: Adjustments = {}
    for number, (who, what, points, comment) in zip(
        table.numbers, zip(*columns, strict=True), strict=True
    ):
        try:
            student, name = _student(who, students, roster), _subject(what, worth)
            if name in found.setdefault(student, {}):
                raise ValueError(f"{name} was adjusted for {who} in an earlier row. Keep one row")
            found[student][name] = _adjustment(name, points.lstrip("'"), comment, worth)
        except ValueError as error:
            raise ValueError(f"In row {number} of {path}, {error}.") from None
    return found


def _student(text: str, students: Collection[str], roster: Roster | None) -> str | None:
    if text in students:
        return text
    if text.casefold() in (EVERYONE, "everyone", "*"):
        return None
    if not text:
        raise ValueError(f"the student is missing. For the whole class, write {EVERYONE}")
    meant = (roster.find(text) if roster else []) or [
        student for student in students if canonical(student) == canonical(text)
    ]
    if len(meant) != 1:
        problem = f"could be {' or '.join(meant)}" if meant else "is not in the class"
        raise ValueError(f"{text!r} {problem}. Copy the student column of the gradebook")
    return meant[0]


def _subject(text: str, worth: Mapping[str, float]) -> str:
    name, known = "-".join(tables.fold(text).split()), [*worth, TOTAL, LATE, BONUS]
    if name not in known:
        near = difflib.get_close_matches(name, known, 1)
        advice = (
            f"Did you mean {near[0]}" if near else f"Name one, or write {TOTAL}, {LATE} or {BONUS}"
        )
        raise ValueError(f"{text!r} is not an exercise in this assignment. {advice}")
    return name


def _adjustment(name: str, points: str, comment: str, worth: Mapping[str, float]) -> Adjustment:
    if not points and not comment:
        raise ValueError("there are no points and no comment. Give one, or delete the row")
    if not points or points.casefold() in _EXCUSALS:
        return Adjustment(None, False, bool(points), comment)
    amount = None if "/" in points else read_number(points)
    if amount is None:
        raise ValueError(f"the points are {points!r}. Give a number, a percentage, or excused")
    found = Adjustment(abs(amount) if name == LATE else amount, "%" in points, False, comment)
    most = worth.get(name, sum(worth.values()))
    if name != BONUS and not 0 <= (found.out_of(most) or 0) <= most:
        raise ValueError(
            f"the points are {points}, where {name} takes 0 to {most:g}. "
            f"To add points or take some away, write {BONUS} in place of {name}"
        )
    return found
