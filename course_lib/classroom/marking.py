"""Mark one file: decide what to run and ask, then judge the replies with the key's checks."""

import re
from collections.abc import Callable
from functools import cache, cached_property, partial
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

Replies = dict[str, running.Reply]
Run = Callable[[running.Job], Replies]


class Judgement(NamedTuple):
    """A verdict, and the student's work. ``review`` marks a time-out, for a person to look at."""

    verdict: Verdict
    work: str = ""
    review: bool = False
    accepted: list[float] | None = None  #: for a problem, the least and greatest right answers

    @property
    def attempted(self) -> bool:
        return self.verdict.status != "blank"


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
        self.exercises = [e for e in automatic if e.variable in cells]
        self.work = {e.name: cells[e.variable] for e in self.exercises}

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
            e.variable: list(self._trials(e).values()) if isinstance(e, Code) else None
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
        if self.assignment.format >= 3 and self.dealt_as:
            # The data's cells need this, wherever its own cell has been moved.
            cells.insert(0, f"student_id = {self.dealt_as!r}")
        return running.Job(cells, questions, limits)

    def marks(self, job: running.Job, replies: Replies, run: Run) -> dict[str, Judgement]:
        """Judge the replies to a job. An answer that deserves another try gets it from ``run``."""
        return {e.name: self._mark(e, replies.get(e.variable), job, run) for e in self.exercises}

    def _mark(
        self, exercise: Exercise, reply: running.Reply | None, job: running.Job, run: Run
    ) -> Judgement:
        if reply is None:
            return Judgement(BLANK)
        try:
            verdict = self._judge(exercise, reply)
            if isinstance(exercise, Code) and verdict.status != "right" and "review" not in reply:
                verdict = self._try_again(exercise, reply, job, run) or verdict
        except TimeoutError as why:
            reply = {"review": str(why)}
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            verdict = Verdict("error", "The answer could not be read back from the notebook.")
        work = self._edited[exercise.name][-1][:20_000]
        if "review" in reply and verdict.status != "right":
            return Judgement(Verdict("error", str(reply["review"])), work, review=True)
        if isinstance(exercise, Problem):
            dealt = self.assignment.dealt_to(self.dealt_as)[exercise.name]
            return Judgement(verdict, work, accepted=list(dealt.accepted))
        return Judgement(verdict, work)

    def _try_again(
        self, exercise: Code, reply: running.Reply, job: running.Job, run: Run
    ) -> Verdict | None:
        """Pass a function that missed through luck, or through a name that another cell took."""
        name, trials = exercise.variable, self._trials(exercise)

        def ask(cells: list[str], cases: list[Any]) -> list[Outcome]:
            fresh = run(job._replace(cells=cells, questions={name: cases}))[name]
            if "review" in fresh:
                raise TimeoutError(fresh["review"])
            return fresh.get("outcomes", [{}] * len(cases))

        right = Verdict("right", f"{name} passed all {len(trials)} trials.")
        if luck.forgives(exercise, trials, reply.get("outcomes", [{}]), partial(ask, job.cells)):
            return right
        # The page runs an answer's cell by itself.
        own = [c for c in self._edited[exercise.name] if re.search(rf"\bdef {name}\b", c)][-1:]
        if own and reply.get("shares"):
            alone = ask(own, job.questions[name])
            if luck.forgives(exercise, trials, alone, partial(ask, own)):
                return right
        return None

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
