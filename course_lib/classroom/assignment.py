"""An assignment: what was set, each student's sample, and how that is stored with the key."""

import difflib
import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from course_lib.classroom import book
from course_lib.classroom.problems import Problem, Sample
from course_lib.classroom.roster import Roster, Student
from course_lib.exercises import Exercise, Verdict
from course_lib.exercises.questions import Range

#: In format 1, an exercise's small examples did not count toward its marks.
FORMAT = 2
RECORD = Path("key", "assignment.json")
#: Stands for the whole class, whose sample is in the key and in handouts made with no roster.
EVERYONE = ""


class Dealt(NamedTuple):
    """One student's sample for one problem, and the answers that it leads to."""

    sample: Sample
    ranges: list[Range]


@dataclass(frozen=True)
class Assignment:
    secret: str
    #: The points for each exercise, by chapter.
    points: dict[str, dict[str, int]]
    roster: Roster | None
    dealt: dict[str, dict[str, Dealt]]
    format: int = FORMAT

    @cached_property
    def exercises(self) -> dict[str, list[Exercise]]:
        known = {e.name: e for name in self.points for e in book.chapters()[name].assignable}
        return {chapter: [known[name] for name in names] for chapter, names in self.points.items()}

    @cached_property
    def worth(self) -> dict[str, int]:
        return {name: n for names in self.points.values() for name, n in names.items()}

    @property
    def everything(self) -> list[Exercise]:
        return [exercise for some in self.exercises.values() for exercise in some]

    def dealt_to(self, student: str) -> dict[str, Dealt]:
        return self.dealt.get(student, self.dealt[EVERYONE])

    def rng(self, *purpose: str) -> np.random.Generator:
        """Random numbers that repeat for the holder of the secret, and for nobody else."""
        digest = hashlib.sha256(json.dumps([self.secret, *purpose]).encode()).digest()
        return np.random.default_rng(int.from_bytes(digest))

    def record(self) -> str:
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return json.dumps(fields, ensure_ascii=False)


def choose(names: Sequence[str]) -> dict[str, list[Exercise]]:
    """The exercises that these chapter and exercise names stand for, in the book's order."""
    chapters = book.chapters().values()
    wanted = {Path(name).stem.lower().replace("_", "-") for name in names}
    known = [*book.chapters(), *(e.name for chapter in chapters for e in chapter.assignable)]
    for name in sorted(wanted - set(known)):
        near = difflib.get_close_matches(name, known, 1)
        advice = f"Did you mean {near[0]}?" if near else "Run `stein list` to see them all."
        raise ValueError(f"There is no chapter or exercise called {name}. {advice}")
    chosen = {c.name: [e for e in c.assignable if {c.name, e.name} & wanted] for c in chapters}
    return {chapter: exercises for chapter, exercises in chosen.items() if exercises}


def create(names: Sequence[str], roster: Roster | None) -> Assignment:
    points = {c: {e.name: int(e.level) for e in some} for c, some in choose(names).items()}
    students = [EVERYONE, *(student.id for student in (roster.students if roster else []))]
    assignment = Assignment(secrets.token_hex(16), points, roster, {s: {} for s in students})
    for problem in assignment.everything:
        if isinstance(problem, Problem):
            taken: list[float] = []
            for student in students:
                rng = assignment.rng("sample", student, problem.name)
                assignment.dealt[student][problem.name] = _deal(problem, rng, taken)
    return assignment


def _deal(problem: Problem, rng: np.random.Generator, taken: list[float]) -> Dealt:
    """Draw until no known mistake, and no classmate's answer, could pass as right."""
    for _ in range(500):
        given = problem.draw(rng)
        right, *wrong = ranges = problem.ranges(given)
        others = np.array([*taken, *(mistake.low for mistake in wrong)])
        if np.all(abs(others - right.low) > right.high - right.low):
            taken.append(right.low)
            return Dealt(given, ranges)
    raise ValueError(f"{problem.name} has too few different answers for this class. Split it up.")


def load(folder: Path) -> Assignment:
    path = folder / RECORD
    if not path.is_file():
        raise ValueError(f"{folder} has no {RECORD}. Name the folder that `stein assign` made.")
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["format"] > FORMAT:
            raise ValueError(
                f"{folder} was made by a newer release. Upgrade the course to open it."
            )
        roster = None
        if stored["roster"]:
            headings, students = stored["roster"]
            roster = Roster(headings, [Student(*student) for student in students])
        dealt = {
            student: {
                name: Dealt(Sample(*given), [Range(a, b, Verdict(*v)) for a, b, v in ranges])
                for name, (given, ranges) in problems.items()
            }
            for student, problems in stored["dealt"].items()
        }
        return Assignment(stored["secret"], stored["points"], roster, dealt, stored["format"])
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged ({error}). Restore it from a copy.") from None
