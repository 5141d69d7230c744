"""Assessment problems, which are not in the book: one module a chapter, each with ``PROBLEMS``.

Each student works on a sample of their own, which ``course_lib.homework`` draws.
"""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass

from course_lib.classroom.problems import rounding
from course_lib.examples.samples import Sample
from course_lib.exercises import Exercise, Mistake, Verdict
from course_lib.exercises.questions import Range

#: People also round quantities that a solution does not name.
MARGIN = 1.2


@dataclass(frozen=True, kw_only=True)
class Problem(Exercise):
    """``solution`` is code that works from a sample, and whose last line assigns the answer.

    Its other lines name what a person would write down, since those are what may be rounded.
    """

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

    def answer(self, given: Sample, mistake: Mistake | None = None) -> float:
        source = mistake.apply(self.solution) if mistake else self.solution
        return rounding.exact(source, given.data, self.variable)

    def ranges(self, given: Sample) -> list[Range]:
        """The first range that holds a number gives its verdict.

        They are the right answer, the known mistakes, and all else within reach of rounding. A
        mistake claims only numbers that are nearer to it than to any honestly rounded answer,
        and none at all if the two cannot be told apart.
        """
        right, slack = self.answer(given), 10.0**-self.decimals
        honest = rounding.rounded(self.solution, given.data, self.variable)
        reach = slack + MARGIN * max(abs(value - right) for value in honest)
        wrong = {mistake: self.answer(given, mistake) for mistake in self.mistakes}
        landmarks = [*honest, *wrong.values()]
        ranges = [Range(right - slack, right + slack, Verdict("right"))]
        for mistake, x in wrong.items():
            if min(abs(x - value) for value in honest) > slack:
                low = max([x - reach, *((x + other) / 2 for other in landmarks if other < x)])
                high = min([x + reach, *((x + other) / 2 for other in landmarks if other > x)])
                ranges.append(Range(low, high, Verdict("wrong", mistake.message, mistake.name)))
        return [*ranges, Range(right - reach, right + reach, Verdict("right"))]


def of_chapter(chapter: str) -> list[Problem]:
    return importlib.import_module(f"{__name__}.{chapter.replace('-', '_')}").PROBLEMS
