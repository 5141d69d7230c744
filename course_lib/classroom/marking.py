"""Mark one file: decide what to run and ask, then judge the replies with the key's checks."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, NamedTuple

from course_lib.classroom import book, luck, running
from course_lib.classroom.assignment import Assignment
from course_lib.classroom.problems import Problem
from course_lib.classroom.submissions import Submission
from course_lib.exercises import Code, Exercise, Verdict, Written
from course_lib.exercises.base import BLANK
from course_lib.exercises.calling import Outcome
from course_lib.exercises.code import Cases
from course_lib.exercises.questions import judge_number

Ask = Callable[[dict[str, Any]], dict[str, running.Reply]]
_variables: dict[str, str] = {}


class Mark(NamedTuple):
    """A verdict, and the student's work. ``review`` marks a time-out, for a person to look at."""

    verdict: Verdict
    work: str = ""
    review: bool = False

    @property
    def attempted(self) -> bool:
        return self.verdict.status != "blank"


def _variable(exercise: Exercise) -> str:
    """Remembered, since finding a function's name means parsing its solution."""
    if exercise.name not in _variables:
        _variables[exercise.name] = exercise.variable
    return _variables[exercise.name]


@cache
def _figures() -> set[str]:
    """The book's cells that draw figures, which are slow and decide nothing."""
    cells = (cell.source for chapter in book.chapters().values() for cell in chapter.cells)
    return {source for source in cells if re.search(r"figures\.\w+\(", source)}


class Paper:
    """One student's file, and the assigned exercises in it that a program marks."""

    def __init__(self, assignment: Assignment, student: str, submission: Submission) -> None:
        self.assignment, self.student, self.submission = assignment, student, submission
        #: The id whose data the problems are judged on.
        self.dealt_as = submission.stamp if assignment.format >= 3 else student
        # Answers are found by content, in case their metadata is gone.
        cells: dict[str, list[str]] = {}
        for cell in submission.code:
            for name in running.defined(cell):
                cells.setdefault(name, []).append(cell)
        automatic = [e for e in assignment.everything if not isinstance(e, Written)]
        self.exercises = [e for e in automatic if _variable(e) in cells]
        self.work = {e.name: cells[_variable(e)] for e in self.exercises}

    @cached_property
    def _edited(self) -> dict[str, list[str]]:
        return {
            e.name: [cell for cell in self.work[e.name] if not e.is_untouched(cell)]
            for e in self.exercises
        }

    def _trials(self, exercise: Code) -> Cases:
        return exercise.trials(self.assignment.rng("inputs", self.student, exercise.name))

    def job(self, limits: running.Limits) -> running.Job:
        questions = {
            _variable(e): list(self._trials(e).values()) if isinstance(e, Code) else None
            for e in self.exercises
            if self._edited[e.name]
        }
        starters = {
            cell
            for name, own in self.work.items()
            for cell in own
            if cell not in self._edited[name]
        }
        cells = [cell for cell in self.submission.code if cell.strip() and cell not in _figures()]
        # Untouched starters go first, so that a spare copy cannot overwrite an answer.
        cells.sort(key=lambda cell: cell not in starters)
        return running.Job(cells, questions, limits)

    def marks(self, replies: dict[str, running.Reply], ask: Ask) -> dict[str, Mark]:
        """``ask`` runs the notebook again, with other questions."""
        return {e.name: self._mark(e, replies.get(_variable(e)), ask) for e in self.exercises}

    def _mark(self, exercise: Exercise, reply: running.Reply | None, ask: Ask) -> Mark:
        if reply is None:
            return Mark(BLANK)

        def again(cases: list[Any]) -> list[Outcome]:
            fresh = ask({exercise.variable: cases})[exercise.variable]
            if "review" in fresh:
                reply["review"] = fresh["review"]
            return fresh.get("outcomes", [{}] * len(cases))

        try:
            verdict = self._judge(exercise, reply)
            if isinstance(exercise, Code) and verdict.status != "right" and "outcomes" in reply:
                trials = self._trials(exercise)
                if luck.was_unlucky(exercise, trials, reply["outcomes"], again):
                    said = f"{exercise.variable} passed all {len(trials)} trials."
                    verdict = Verdict("right", said)
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            verdict = Verdict("error", "The answer could not be read back from the notebook.")
        work = self._edited[exercise.name][-1][:20_000]
        if "review" in reply and verdict.status != "right":
            return Mark(Verdict("error", str(reply["review"])), work, review=True)
        return Mark(verdict, work)

    def _judge(self, exercise: Exercise, reply: dict[str, Any]) -> Verdict:
        if "error" in reply:
            return Verdict("error", str(reply["error"]))
        if "missing" in reply:
            return Verdict("error", f"After the notebook ran, {exercise.variable} did not exist.")
        if isinstance(exercise, Code):
            trials, cases_only = self._trials(exercise), self.assignment.format == 1
            return exercise.judge(trials, reply["outcomes"], cases_only=cases_only)
        if isinstance(exercise, Problem):
            ranges = self.assignment.dealt_to(self.dealt_as)[exercise.name].ranges
            return judge_number(reply["answer"], ranges)
        return exercise.check(reply["answer"])
