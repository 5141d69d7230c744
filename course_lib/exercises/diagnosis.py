"""Name what is wrong with a function, by finding an edit to the solution that behaves as it does.

A false accusation is worse than none. So an edit must match on every trial, and where two
accounts fit equally well, neither is given.
"""

import ast
import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from course_lib.exercises.calling import Outcome, call
from course_lib.exercises.comparing import Fault, Results, flat, same, within


class Mistake(NamedTuple):
    """A known mistake, as the edit that turns the solution into it."""

    name: str
    old: str
    new: str
    message: str

    def apply(self, source: str) -> str:
        if self.old not in source:
            raise ValueError(f"The mistake {self.name!r} edits {self.old!r}, which is not there.")
        return source.replace(self.old, self.new)


def is_simulation(arguments: Sequence[Any]) -> bool:
    return any(isinstance(argument, np.random.Generator) for argument in arguments)


def with_other_luck(arguments: Sequence[Any], stream: int = 0) -> list[Any]:
    """The same arguments, but with an independent generator in place of any that they hold."""
    return [
        copy.deepcopy(a).spawn(stream + 1)[stream] if isinstance(a, np.random.Generator) else a
        for a in arguments
    ]


def _variety(outcomes: Iterable[Outcome]) -> int:
    return len({number for outcome in outcomes for number in flat(outcome["value"]).round(12)})


@dataclass(frozen=True)
class Diagnosis:
    """What a function did on some trials, and the means to try edited solutions on them."""

    trials: Sequence[Sequence[Any]]
    outcomes: Sequence[Outcome]
    solution: str
    mistakes: Sequence[Mistake]
    define: Callable[[str], Any]  #: turns source into a function
    several: bool
    tolerance: float

    def findings(self) -> list[Fault]:
        """The simplest account that fits, or none."""
        if not all("value" in outcome for outcome in self.outcomes):
            return []
        # Many different functions return nothing but zeros and ones, so that identifies none.
        if _variety(self.outcomes) < min(3, _variety(self._run(self.solution))):
            return []
        # Running every mistake on every trial, in search of a slip, is too slow for a simulation.
        last = self._one_roughly if is_simulation(self.trials[0]) else self._one_and_a_slip
        for account in (self._one, self._pattern, self._two, last):
            if fitting := list(account()):
                return fitting[0] if all(other == fitting[0] for other in fitting) else []
        return []

    @property
    def _precision(self) -> float:
        """A simulation's tolerance covers its luck, which is too loose to name a mistake by."""
        return 1e-4 if is_simulation(self.trials[0]) else self.tolerance

    def _run(self, source: str) -> Iterator[Outcome]:
        function = self.define(source)
        return (call(function, arguments) for arguments in self.trials)

    def _behaves_like(self, source: str) -> bool:
        pairs = zip(self.outcomes, self._run(source), strict=True)
        return all(same(got, wanted, self._precision) for got, wanted in pairs)

    def _beside(self, source: str) -> Results | None:
        wanted = [outcome.get("value") for outcome in self._run(source)]
        got = [outcome["value"] for outcome in self.outcomes]
        return None if None in wanted else Results(got, wanted, self.several, self._precision)

    def _one(self) -> Iterator[list[Fault]]:
        for mistake in self.mistakes:
            if self._behaves_like(mistake.apply(self.solution)):
                yield [Fault(mistake.name, mistake.message)]

    def _pattern(self) -> Iterator[list[Fault]]:
        if results := self._beside(self.solution):
            roughly = results._replace(tolerance=self.tolerance)
            if found := results.any_pattern() or roughly.slip_in_reporting():
                yield [found]

    def _two(self) -> Iterator[list[Fault]]:
        edited = {}
        for pair in permutations(self.mistakes, 2):
            with suppress(ValueError, SyntaxError):  # two edits to one place may not combine
                edited[ast.unparse(ast.parse(pair[1].apply(pair[0].apply(self.solution))))] = pair
        for source, pair in edited.items():
            if self._behaves_like(source):
                yield [Fault(m.name, m.message) for m in self.mistakes if m in pair]

    def _one_and_a_slip(self) -> Iterator[list[Fault]]:
        for mistake in self.mistakes:
            results = self._beside(mistake.apply(self.solution))
            if results and (slip := results.slip_in_reporting()):
                yield [Fault(mistake.name, mistake.message), slip]

    def _one_roughly(self) -> Iterator[list[Fault]]:
        """A simulation that draws in its own order can match a mistake only to within luck."""
        for mistake in self.mistakes:
            function = self.define(mistake.apply(self.solution))
            pairs = zip(self.outcomes, self.trials, strict=True)
            if all(self._within_luck(got, function, arguments) for got, arguments in pairs):
                doubt = "A simulation's luck leaves room for doubt, but here is a likely cause."
                yield [Fault(mistake.name, f"{doubt} {mistake.message}")]

    def _within_luck(self, got: Outcome, function: Any, arguments: Sequence[Any]) -> bool:
        runs = []
        for stream in range(5):
            outcome = call(function, with_other_luck(arguments, stream))
            if not same(got, outcome, 2 * self.tolerance):
                return False
            runs.append(flat(outcome["value"]))
        luck = 2.5 * np.nan_to_num(np.ptp(runs, axis=0)).max() + 1e-9
        return bool(within(flat(got["value"]), np.mean(runs, axis=0), luck).all())
