"""The gradebook, and the folder beside it: what grading remembers there, and what it writes."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from course_lib._io import tables
from course_lib.classroom import adjustments, feedback, lms, written
from course_lib.classroom import roster as rosters
from course_lib.classroom.assignment import Assignment
from course_lib.classroom.grading import Result
from course_lib.classroom.scores import Score, score


class Reports:
    """A ``roster`` or a ``column`` that is given once is remembered for later runs."""

    def __init__(self, assignment: Assignment, out: Path) -> None:
        self.assignment, self.out = assignment, out
        self.folder = out.with_name(f"{out.stem}-reports")
        self.sheet, self.saved = self.folder / "written.csv", self.folder / ".saved"
        self._adjustments = self.folder / "adjustments.csv"
        self._copy, self._settings = self.saved / "gradebook.csv", self.saved / "settings"
        self._owner, self._mine = (
            self.saved / "assignment",
            str(assignment.rng("identity").integers(2**62)),
        )
        if self._owner.exists() and self._owner.read_text(encoding="utf-8") != self._mine:
            raise ValueError(f"{self.folder} belongs to another assignment. Choose another --out.")
        known = json.loads(self._settings.read_bytes()) if self._settings.exists() else {}
        self.roster = (
            rosters.from_json(known["roster"]) if known.get("roster") else assignment.roster
        )
        self.column: str | None = known.get("column")

    def prepare(self, roster: rosters.Roster | None, column: str | None) -> None:
        """Refuse, before any grading is done, whatever would lose someone's work or fail later."""
        ours = self._copy.read_bytes() if self._copy.exists() else None
        if self.out.exists() and self.out.read_bytes() != ours:
            raise ValueError(
                f"{self.out} holds something that grading did not write. Rename it, so that it is "
                f"not lost, and grade again. To change a mark, use {self._adjustments}."
            )
        self.roster = rosters.refreshed(self.roster, roster) if roster else self.roster
        self.column = column or self.column
        self._import_file([])
        written.read(self.sheet)
        tables.write_whole(self._owner, self._mine)

    def write(self, results: Sequence[Result]) -> tuple[list[Score], str]:
        """Return the scores, and advice on uploading them."""
        self._require_everyone(results)
        worth, students = self.assignment.worth, {result.student for result in results}
        changes = adjustments.read(self._adjustments, worth, students, self.roster)
        answers = {
            (result.student, name): answer
            for result in results
            for name, answer in result.answers.items()
            if answer.text or answer.photos
        }
        by_hand = written.update(self.sheet, answers, worth)
        scores = [score(self.assignment, result, by_hand, changes) for result in results]
        for path in (self.out, self._copy):
            tables.write_csv(path, self._gradebook(scores))
        tables.write_csv(self.folder / "answers.csv", _accepted(results))
        roster = self.roster and rosters.to_json(self.roster)
        tables.write_whole(self._settings, json.dumps({"roster": roster, "column": self.column}))
        text, advice = self._import_file(scores)
        tables.write_whole(self.folder / "import.csv", text)
        paths = {result.student: result.path for result in results if result.path}
        feedback.write(self.folder, self.assignment, self.roster, scores, paths)
        return scores, lms.outdated(self.roster, paths) or advice

    def _require_everyone(self, results: Sequence[Result]) -> None:
        """Release 0.1.0 kept no copy of what it had graded, so one late file would erase it."""
        if self._settings.exists() or not self._copy.exists():
            return
        before = tables.read(self._copy, ["student", "score"])
        students, points = (before.columns[before.require(h)] for h in ("student", "score"))
        absent = {result.student for result in results} - {r.student for r in results if r.path}
        absent |= set(students) - {result.student for result in results}
        if lost := [
            s for s, earned in zip(students, points, strict=True) if s in absent and earned != "0"
        ]:
            raise ValueError(
                f"{self.out} has marks for {lost[0]}, whose file is not among these. "
                "Grade the whole class's submissions once more; later files will add to them."
            )

    def _import_file(self, scores: Sequence[Score]) -> tuple[str, str]:
        grades = {s.student: lms.Grade(s.points, s.possible) for s in scores}
        return lms.import_file(self.roster, grades, title=self.assignment.title, column=self.column)

    def _gradebook(self, scores: Sequence[Score]) -> list[list[Any]]:
        theirs, known = lms.identity(self.roster)
        ours = ["student", "score", "possible", *self.assignment.worth, "status"]
        # A roster's own "student" column gives way to ours where the two say the same.
        keep = [
            i
            for i, heading in enumerate(theirs)
            if heading != "student" or any(id != cells[i] for id, cells in known.items())
        ]
        table: list[list[Any]] = [
            [f"roster {theirs[i]}" if theirs[i] in ours else theirs[i] for i in keep] + ours
        ]
        for s in scores:
            cells = known.get(s.student, [""] * len(theirs))
            points = [_cell(line.points, line.possible) for line in s.lines]
            totals = [s.student, _cell(s.points, s.possible), f"{s.possible:g}"]
            table.append([*(cells[i] for i in keep), *totals, *points, "; ".join(s.notes) or "ok"])
        return table


def _accepted(results: Sequence[Result]) -> list[list[Any]]:
    """What each student's own data should have given, for whoever weighs partial credit."""
    table: list[list[Any]] = [["student", "problem", "right from", "right to"]]
    for result in results:
        for name, mark in result.marks.items():
            if mark.accepted:
                table.append([result.student, name, *(round(end, 8) for end in mark.accepted)])
    return table


def _cell(points: float | None, possible: float) -> str:
    return "excused" if not possible else "" if points is None else f"{points:g}"
