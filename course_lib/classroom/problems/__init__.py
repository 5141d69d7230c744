"""Assessment problems, which are not in the book: one module a chapter, each with ``PROBLEMS``.

Each student is given a sample of their own, so the answer is a number that cannot be copied.
"""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from course_lib.examples import Season, nba_seasons
from course_lib.exercises import Exercise, Mistake, Verdict
from course_lib.exercises.questions import Range


class Sample(NamedTuple):
    """Where one student's data come from, and the data: numbers, or lists of them, by name."""

    about: str
    data: dict[str, Any]

    def cell(self) -> str:
        lines = [
            f"{name} = np.array({value})" if isinstance(value, list) else f"{name} = {value}"
            for name, value in self.data.items()
        ]
        return "\n".join(["import numpy as np", "", f"# {self.about}", *lines])


def sample(about: str, **data: Any) -> Sample:
    """Round the data as the student will see them, so that the key works from the same."""
    return Sample(about, {name: np.round(value, 4).tolist() for name, value in data.items()})


@dataclass(frozen=True, kw_only=True)
class Problem(Exercise):
    """``solution`` is code that works from a sample and assigns the problem's variable."""

    draw: Callable[[np.random.Generator], Sample]
    solution: str
    decimals: int
    mistakes: Sequence[Mistake] = ()

    @property
    def question(self) -> str:
        return (
            f"{self.prompt}\n\nGive at least {self.decimals} decimals, or compute it in the cell."
        )

    def cell(self, *, solved: bool = False) -> str:
        return self.solution if solved else f"{self.variable} = ...  # a number"

    def ranges(self, given: Sample) -> list[Range]:
        """The right answer for a sample, then the answer that each known mistake leads to."""

        def around(source: str, verdict: Verdict) -> Range:
            namespace: dict[str, Any] = {}
            exec(f"{given.cell()}\n{source}", namespace)
            value, slack = float(namespace[self.variable]), 10.0**-self.decimals
            return Range(value - slack, value + slack, verdict)

        wrong = [
            (m.apply(self.solution), Verdict("wrong", m.message, m.name)) for m in self.mistakes
        ]
        return [around(*case) for case in [(self.solution, Verdict("right")), *wrong]]


def of_chapter(chapter: str) -> list[Problem]:
    return importlib.import_module(f"{__name__}.{chapter.replace('-', '_')}").PROBLEMS


def some_teams(rng: np.random.Generator, k: int) -> tuple[str, Season]:
    """Pick a real NBA season, and k of its teams."""
    seasons = nba_seasons()
    year = int(rng.choice(list(seasons)))
    s = seasons[year]
    some = rng.choice(len(s.early), k, replace=False)
    names = [s.names[i] for i in some]
    about = f"{k} teams from the NBA season that ended in {year}"
    return about, Season(names, s.early[some], s.later[some], s.sigma2, s.n, s.n_later[some])
