"""An assignment: what was set, each student's sample, and how that is stored with the key."""

import difflib
import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import numpy as np

from course_lib import homework
from course_lib.classroom import book, terms
from course_lib.classroom import roster as rosters
from course_lib.classroom.problems import Problem
from course_lib.classroom.roster import Roster
from course_lib.examples.samples import Sample
from course_lib.exercises import Exercise, Verdict
from course_lib.exercises.questions import Range

#: In format 1, an exercise's small examples did not count toward its marks. Before format 3,
#: each student had a handout of their own, and every sample was stored.
FORMAT = 3
RECORD = Path("key", "assignment.json")
#: Stands for the whole class, whose sample is in notebooks that ask for no id, as nbgrader's.
EVERYONE = ""


class Dealt(NamedTuple):
    """One student's sample for one problem, and the answers that it leads to."""

    sample: Sample
    ranges: list[Range]

    @property
    def accepted(self) -> tuple[float, float]:
        """The least and the greatest answers that are right."""
        right = [r for r in self.ranges if r.verdict.status == "right"]
        return min(r.low for r in right), max(r.high for r in right)


@dataclass(frozen=True)
class Assignment:
    secret: str
    #: The points for each exercise, by chapter.
    points: dict[str, dict[str, float]]
    roster: Roster | None
    dealt: dict[str, dict[str, Dealt]]
    format: int = FORMAT
    title: str = ""
    due: datetime | None = None
    #: The handout's public name, on which each student's data depend.
    code: str = ""
    #: The release that made it.
    version: str = ""

    @cached_property
    def exercises(self) -> dict[str, list[Exercise]]:
        known = {e.name: e for name in self.points for e in book.chapters()[name].assignable}
        return {chapter: [known[name] for name in names] for chapter, names in self.points.items()}

    @cached_property
    def worth(self) -> dict[str, float]:
        return {name: n for names in self.points.values() for name, n in names.items()}

    @property
    def everything(self) -> list[Exercise]:
        return [exercise for some in self.exercises.values() for exercise in some]

    @property
    def problems(self) -> list[Problem]:
        return [exercise for exercise in self.everything if isinstance(exercise, Problem)]

    @cached_property
    def _drawn(self) -> dict[str, dict[str, Dealt]]:
        return {}

    def dealt_to(self, student_id: str) -> dict[str, Dealt]:
        """By the id that the student typed, or before format 3 by their id in the roster."""
        if self.format < 3:
            return self.dealt.get(student_id, self.dealt[EVERYONE])
        if not (student := homework.canonical(student_id)):
            return self.dealt[EVERYONE]
        if student not in self._drawn:
            self._drawn[student] = {p.name: _deal(p, self.code, student) for p in self.problems}
        return self._drawn[student]

    def rng(self, *purpose: str) -> np.random.Generator:
        """Random numbers that repeat for the holder of the secret, and for nobody else."""
        digest = hashlib.sha256(json.dumps([self.secret, *purpose]).encode()).digest()
        return np.random.default_rng(int.from_bytes(digest))

    def record(self) -> str:
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        fields["roster"] = self.roster and rosters.to_json(self.roster)
        fields["due"] = self.due and self.due.isoformat()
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


def create(
    names: Sequence[str],
    roster: Roster | None,
    *,
    title: str = "",
    due: str | None = None,
    points: Sequence[str] = (),
) -> Assignment:
    """``due`` is like "2027-02-05 17:00", and each of ``points`` like "stein-rule=4" or "20"."""
    chosen = choose(names)
    exercises = [exercise for some in chosen.values() for exercise in some]
    worth = terms.points({e.name: e.level for e in exercises}, points)
    titles = [book.chapters()[chapter].title for chapter in chosen]
    code = secrets.token_hex(4)
    shared = {e.name: _for_everyone(e, code) for e in exercises if isinstance(e, Problem)}
    return Assignment(
        secrets.token_hex(16),
        {chapter: {e.name: worth[e.name] for e in some} for chapter, some in chosen.items()},
        roster,
        {EVERYONE: shared},
        title=" ".join(title.split()) or (titles[0] if len(titles) == 1 else "Homework"),
        due=terms.deadline(due) if due else None,
        code=code,
        version=metadata.version("stein-course"),
    )


def _deal(problem: Problem, code: str, student: str) -> Dealt:
    given = homework.draw(code, problem.name, student)
    return Dealt(given, problem.ranges(given))


def _for_everyone(problem: Problem, code: str) -> Dealt:
    """Draw until every known mistake is out of reach, since a whole class shares this sample."""
    while True:
        dealt = _deal(problem, code, secrets.token_hex(8))
        low, high = dealt.accepted
        if not any(low <= problem.answer(dealt.sample, m) <= high for m in problem.mistakes):
            return dealt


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
        roster = rosters.from_json(stored["roster"]) if stored["roster"] else None
        dealt = {
            student: {
                name: Dealt(Sample(*given), [Range(a, b, Verdict(*v)) for a, b, v in ranges])
                for name, (given, ranges) in problems.items()
            }
            for student, problems in stored["dealt"].items()
        }
        due = datetime.fromisoformat(stored["due"]) if stored.get("due") else None
        return Assignment(**stored | {"roster": roster, "dealt": dealt, "due": due})
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged ({error}). Restore it from a copy.") from None
