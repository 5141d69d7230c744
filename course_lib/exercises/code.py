"""Exercises answered with a function, which is tried on several inputs."""

import ast
import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from course_lib.exercises.base import BLANK, Exercise, Verdict
from course_lib.exercises.calling import Outcome, call

#: The arguments for each trial, under a phrase that completes "With ...".
Cases = Mapping[str, Sequence[Any]]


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


@dataclass(frozen=True, kw_only=True)
class Code(Exercise):
    """``solution`` defines one function, whose signature and docstring become the starter.

    A cell holds ``imports``, the function and then ``demo``, which tries it out. With ``bug``,
    the starter is instead the solution with the mistake of that name in it. A random generator
    among the arguments marks a simulation, which needs a ``tolerance`` to cover its luck.
    """

    solution: str
    demo: str
    cases: Callable[[np.random.Generator], Cases]
    mistakes: Sequence[Mistake] = ()
    imports: str = ""
    bug: str = ""
    tolerance: float = 1e-6  #: relative to the largest number in each returned value

    @property
    def _definition(self) -> ast.FunctionDef:
        (definition,) = ast.parse(self.solution).body
        assert isinstance(definition, ast.FunctionDef)
        return definition

    @property
    def variable(self) -> str:
        return self._definition.name

    @property
    def body(self) -> str:
        """The part of the solution that the student must write."""
        return "\n".join(self.solution.splitlines()[self._definition.body[0].end_lineno :])

    @property
    def worked_solution(self) -> str:
        return f"```python\n{self.solution}\n```\n\n{self.explanation}"

    def cell(self, *, solved: bool = False) -> str:
        if solved:
            function = self.solution
        elif self.bug:
            function = next(m for m in self.mistakes if m.name == self.bug).apply(self.solution)
        else:
            function = self.solution.removesuffix(self.body) + "    return ..."
        return f"{self._header}\n\n\n{function}\n\n\n{self.demo}"

    @property
    def _header(self) -> str:
        return f"import numpy as np\n\n{self.imports}".strip()

    def check(self, answer: Any, seed: int = 0) -> Verdict:
        cases = self.cases(np.random.default_rng(seed))
        return self.judge(cases, [call(answer, arguments) for arguments in cases.values()])

    def judge(self, cases: Cases, outcomes: Sequence[Outcome]) -> Verdict:
        """Compare what a function did on ``cases`` with the solution, then with each mistake."""
        if all("blank" in outcome for outcome in outcomes):
            return BLANK
        expected = self._run(self.solution, cases)
        agrees = [self._same(*pair) for pair in zip(outcomes, expected, strict=True)]
        if all(agrees):
            return Verdict("right", f"{self.variable} passed all {len(cases)} trials.")
        for mistake in self.mistakes:
            if all(map(self._same, outcomes, self._run(mistake.apply(self.solution), cases))):
                if mistake.name == self.bug:
                    return Verdict("blank", f"The bug is still there. {mistake.message}", self.bug)
                return Verdict("wrong", mistake.message, mistake.name)
        i = agrees.index(False)
        case, got = list(cases)[i], outcomes[i]
        if "error" in got:
            return Verdict("error", f"With {case}, your function stopped.\n{got['error']}")
        score = f" It passed {sum(agrees)} of {len(cases)} trials." if any(agrees) else ""
        return Verdict("wrong", f"With {case}, {_difference(got, expected[i])}.{score}")

    def _run(self, source: str, cases: Cases) -> list[Outcome]:
        namespace: dict[str, Any] = {}
        exec(f"{self._header}\n{source}", namespace)
        # Other random numbers than the student's, so that no one way of drawing is favoured.
        return [
            call(
                namespace[self.variable],
                [copy.deepcopy(a).spawn(1)[0] if hasattr(a, "spawn") else a for a in arguments],
            )
            for arguments in cases.values()
        ]

    def _same(self, got: Outcome, wanted: Outcome) -> bool:
        return "value" in got and "value" in wanted and self._close(got["value"], wanted["value"])

    def _close(self, got: Any, wanted: Any) -> bool:
        if _shape(got) != _shape(wanted):
            return False
        if isinstance(wanted, list) and any(isinstance(part, list) for part in wanted):
            return all(map(self._close, got, wanted))
        size = np.max(np.abs(wanted), where=np.isfinite(wanted), initial=0)
        slack = self.tolerance * size + 1e-12
        return bool(np.allclose(got, wanted, rtol=0, atol=slack, equal_nan=True))


def _shape(value: Any) -> str:
    if not isinstance(value, list):
        return "one number"
    parts = [_shape(part) for part in value]
    if set(parts) <= {"one number"}:
        return f"a sequence of {len(value)}"
    return f"{len(parts)} rows, each {parts[0]}" if len(set(parts)) == 1 else ", then ".join(parts)


def _difference(got: Outcome, wanted: Outcome) -> str:
    if "value" not in got:
        return f"your function returned {got.get('odd', '..., which is the placeholder')}"
    if _shape(got["value"]) != _shape(wanted["value"]):
        return f"your function returned {_shape(got['value'])}, not {_shape(wanted['value'])}"
    if "nan" in str(got["value"]) or "inf" in str(got["value"]):
        return "your function returned nan or inf. Look for a division by zero or a negative root"
    return "your function returned the wrong value"
