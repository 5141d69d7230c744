"""Mark one file: decide what to run and ask, then judge the replies with the key's checks."""

import re
from typing import Any, NamedTuple

from course_lib.classroom import book, running
from course_lib.classroom.assignment import Assignment
from course_lib.classroom.problems import Problem
from course_lib.classroom.submissions import Submission
from course_lib.exercises import Code, Exercise, Verdict, Written
from course_lib.exercises.base import BLANK
from course_lib.exercises.code import Cases
from course_lib.exercises.questions import judge_number


class Mark(NamedTuple):
    """A verdict, or None for a written answer that a person must read, and the student's work."""

    verdict: Verdict | None
    work: str = ""

    @property
    def attempted(self) -> bool:
        return self.verdict is None or self.verdict.status != "blank"


class Paper:
    """One student's file, and the assigned exercises that it holds."""

    def __init__(self, assignment: Assignment, student: str, submission: Submission) -> None:
        self.assignment, self.student, self.submission = assignment, student, submission
        self.work = {e.name: work for e in assignment.everything if (work := self._find(e))}
        self.exercises = [e for e in assignment.everything if e.name in self.work]

    def _find(self, exercise: Exercise) -> list[str]:
        """The cells that hold an exercise, found by content in case their metadata is gone."""
        if not isinstance(exercise, Written):
            return [
                cell for cell in self.submission.code if running.defines(cell, exercise.variable)
            ]
        # An answer may run on into cells added below it, up to the next exercise or fold.
        found, inside = [cell for cell in self.submission.code if exercise.marker in cell], False
        for text, tag in self.submission.text:
            carries_on = inside and not text.startswith(("### Exercise", "<details>"))
            if inside := tag == exercise.name or exercise.marker in text or carries_on:
                found.append(text)
        return found

    def _trials(self, exercise: Code) -> Cases:
        return exercise.trials(self.assignment.rng("inputs", self.student, exercise.name))

    def run(self, limits: running.Limits) -> dict[str, running.Reply]:
        """The slow part, which is safe to do in a thread."""
        questions = {
            e.variable: list(self._trials(e).values()) if isinstance(e, Code) else None
            for e in self.exercises
            if not isinstance(e, Written) and self._edited(e)
        }
        # The book's figures are slow and decide nothing.
        figures = {
            cell.source
            for chapter in book.chapters().values()
            for cell in chapter.cells
            if re.search(r"figures\.\w+\(", cell.source)
        }
        starters = {
            cell for e in self.exercises for cell in self.work[e.name] if e.is_untouched(cell)
        }
        cells = [cell for cell in self.submission.code if cell.strip() and cell not in figures]
        # Untouched starters go first, so that a spare copy cannot overwrite an answer.
        cells.sort(key=lambda cell: cell not in starters)
        return running.run(cells, questions, limits)

    def _edited(self, exercise: Exercise) -> list[str]:
        return [cell for cell in self.work[exercise.name] if not exercise.is_untouched(cell)]

    def marks(self, replies: dict[str, running.Reply]) -> dict[str, Mark]:
        return {e.name: self._mark(e, replies.get(e.variable)) for e in self.exercises}

    def _mark(self, exercise: Exercise, reply: running.Reply | None) -> Mark:
        edited = self._edited(exercise)
        if isinstance(exercise, Written):
            text = "\n\n".join(edited)
            for boilerplate in (exercise.marker, Written.PLACEHOLDER, "YOUR ANSWER HERE"):
                text = text.replace(boilerplate, "")
            return Mark(None, text.strip()[:20_000]) if text.strip() else Mark(BLANK)
        if reply is None:
            return Mark(BLANK)
        try:
            verdict = self._judge(exercise, reply)
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            verdict = Verdict("error", "The answer could not be read back from the notebook.")
        return Mark(verdict, edited[-1][:20_000])

    def _judge(self, exercise: Exercise, reply: dict[str, Any]) -> Verdict:
        if "error" in reply:
            return Verdict("error", str(reply["error"]))
        if "missing" in reply:
            return Verdict("error", f"After the notebook ran, {exercise.variable} did not exist.")
        if isinstance(exercise, Code):
            trials, cases_only = self._trials(exercise), self.assignment.format == 1
            return exercise.judge(trials, reply["outcomes"], cases_only=cases_only)
        if isinstance(exercise, Problem):
            ranges = self.assignment.dealt_to(self.student)[exercise.name].ranges
            return judge_number(reply["answer"], ranges)
        return exercise.check(reply["answer"])
