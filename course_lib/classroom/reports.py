"""Write the gradebook, a feedback page for each student, and a summary of the class."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from course_lib import pages, tables
from course_lib.classroom import written
from course_lib.classroom.assignment import Assignment
from course_lib.classroom.grading import Result
from course_lib.classroom.roster import file_names
from course_lib.exercises import Exercise


class Line(NamedTuple):
    """One student's outcome on one exercise. ``points`` is None until a person has marked it."""

    exercise: Exercise
    status: str
    points: float | None
    message: str = ""
    mistake: str = ""
    work: str = ""


class Row(NamedTuple):
    student: str
    lines: list[Line]
    notes: list[str]

    @property
    def score(self) -> float:
        return sum(line.points or 0 for line in self.lines)


class Reports:
    """The gradebook at ``out``, and the folder beside it that holds everything else."""

    def __init__(self, assignment: Assignment, out: Path) -> None:
        self.assignment, self.out = assignment, out
        self.folder = out.with_name(f"{out.stem}-reports")
        self.sheet, self.saved = self.folder / "written.csv", self.folder / ".saved"
        self._copy = self.saved / "gradebook.csv"

    def check(self) -> None:
        """Refuse, before any grading is done, whatever would lose someone's work."""
        ours = self._copy.read_bytes() if self._copy.exists() else None
        if self.out.exists() and self.out.read_bytes() != ours:
            raise ValueError(
                f"{self.out} holds something that grading did not write. "
                "Rename it, so that it is not lost, and grade again."
            )
        owner = self.saved / "assignment"
        mine = str(self.assignment.rng("identity").integers(2**62))
        if owner.exists() and owner.read_text() != mine:
            raise ValueError(f"{self.folder} belongs to another assignment. Choose another --out.")
        written.read(self.sheet)
        tables.write_whole(owner, mine)

    def write(self, results: Sequence[Result]) -> list[Row]:
        by_hand = written.update(self.sheet, results, self.assignment.worth)
        rows = [self._row(result, by_hand) for result in results]
        text = tables.to_csv(self._gradebook(rows))
        for path in (self.out, self._copy):
            tables.write_whole(path, text)
        names = file_names([row.student for row in rows])
        for old in self.folder.glob("feedback/*.html"):
            old.unlink()
        for row in rows:
            self._page("feedback.html", f"feedback/{names[row.student]}.html", row=row)
        self._page("summary.html", "summary.html", rows=rows, names=names, **self._summary(rows))
        return rows

    def _row(self, result: Result, by_hand: dict[tuple[str, str], written.HandMark]) -> Row:
        lines, notes = [], list(result.notes)
        for exercise in self.assignment.everything:
            name = exercise.name
            if name not in result.marks:
                lines.append(Line(exercise, "blank", 0, "Not found in what was handed in."))
                continue
            verdict, work = result.marks[name]
            if verdict:
                points = self.assignment.worth[name] * (verdict.status == "right")
                lines.append(
                    Line(exercise, verdict.status, points, repr(verdict), verdict.mistake, work)
                )
                continue
            hand = by_hand[result.student, name]
            lines.append(Line(exercise, "written", hand.points, hand.comment, work=work))
            if hand.points is None or hand.stale:
                notes.append(
                    f"{name} {'has changed since it was marked' if hand.stale else 'to mark'}"
                )
        return Row(result.student, lines, notes)

    def _gradebook(self, rows: Sequence[Row]) -> list[list[Any]]:
        roster, worth = self.assignment.roster, self.assignment.worth
        theirs = roster.headings if roster else []
        known = {student.id: student.row for student in (roster.students if roster else [])}
        ours = ["student", "score", "possible", *worth, "status"]
        # A roster's own "student" column gives way to ours where the two say the same.
        keep = [
            i
            for i, heading in enumerate(theirs)
            if heading != "student" or any(id != cells[i] for id, cells in known.items())
        ]
        table: list[list[Any]] = [
            [f"roster {theirs[i]}" if theirs[i] in ours else theirs[i] for i in keep] + ours
        ]
        for row in rows:
            cells = list(known.get(row.student, [""] * len(theirs)))
            points = ["" if line.points is None else f"{line.points:g}" for line in row.lines]
            if {"Identifier", "Grade"} <= set(theirs):  # Moodle's grading worksheet
                cells[theirs.index("Grade")] = f"{row.score:g}"
            totals = [row.student, f"{row.score:g}", sum(worth.values())]
            table.append(
                [*(cells[i] for i in keep), *totals, *points, "; ".join(row.notes) or "ok"]
            )
        return table

    def _summary(self, rows: Sequence[Row]) -> dict[str, Any]:
        active = [row for row in rows if any(line.status != "blank" for line in row.lines)]
        exercises = [
            (exercise, Counter(row.lines[i].status for row in active))
            for i, exercise in enumerate(self.assignment.everything)
        ]
        exercises.sort(key=lambda pair: -(pair[1]["wrong"] + pair[1]["error"] + pair[1]["blank"]))
        mistakes: dict[str, tuple[set[str], set[str]]] = {}
        for row in active:
            for line in row.lines:
                if line.mistake and line.status == "wrong":
                    students, places = mistakes.setdefault(line.mistake, (set(), set()))
                    students.add(row.student)
                    places.add(line.exercise.name)
        return {
            "active": len(active),
            "middle": median([row.score for row in active] or [0]),
            "exercises": exercises,
            "mistakes": sorted(mistakes.items(), key=lambda item: -len(item[1][0])),
        }

    def _page(self, template: str, name: str, **content: Any) -> None:
        html = pages.render(template, worth=self.assignment.worth, **content)
        tables.write_whole(self.folder / name, html)
