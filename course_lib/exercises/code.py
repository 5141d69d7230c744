"""Exercises answered with a function, which is tried on several inputs."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from course_lib.exercises import evidence
from course_lib.exercises.base import BLANK, Exercise, Status, Verdict
from course_lib.exercises.calling import UNWRITTEN, Outcome, call
from course_lib.exercises.comparing import Fault, describe, same
from course_lib.exercises.diagnosis import Diagnosis, Mistake, with_other_luck

#: The arguments for each trial, under a phrase that completes "With ...".
Cases = Mapping[str, Sequence[Any]]
PLACEHOLDER = f'    return "{UNWRITTEN}"  # replace this line'


@dataclass(frozen=True, kw_only=True)
class Code(Exercise):
    """``solution`` defines one function, whose signature and docstring become the starter.

    A cell holds ``imports``, the function and then ``demo``, which tries it out. With ``bug``,
    the starter is instead the solution with the mistake of that name in it. A random generator
    among the arguments marks a simulation, which needs a ``tolerance`` to cover its luck.

    ``cases`` are drawn afresh for marking. ``examples`` are further trials, small enough to work
    by hand: they are what a student is shown, and they tell one mistake from another.
    """

    solution: str
    demo: str
    cases: Callable[[np.random.Generator], Cases]
    examples: Cases = field(default_factory=dict)
    mistakes: Sequence[Mistake] = ()
    imports: str = ""
    bug: str = ""
    without: str = ""  #: a function that the prompt rules out
    tolerance: float = 1e-6  #: relative to the largest number in each returned value

    @cached_property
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
            function = self.solution.removesuffix(self.body) + PLACEHOLDER
        return f"{self._header}\n\n\n{function}\n\n\n{self.demo}"

    def is_untouched(self, source: str) -> bool:
        # Handouts in format 1 may have the first of these placeholders.
        return super().is_untouched(source.replace("    return ...", PLACEHOLDER))

    @property
    def _header(self) -> str:
        return f"import numpy as np\n\n{self.imports}".strip()

    def _define(self, source: str) -> Any:
        namespace: dict[str, Any] = {}
        exec(f"{self._header}\n{source}", namespace)
        return namespace[self.variable]

    @property
    def _returns_several(self) -> bool:
        last = self._definition.body[-1]
        return isinstance(last, ast.Return) and isinstance(last.value, ast.Tuple)

    def trials(self, rng: np.random.Generator) -> Cases:
        return {**self.examples, **self.cases(rng)}

    def check(self, answer: Any, seed: int | None = None) -> Verdict:
        """With a ``seed``, only cases count, and they are ones that the student has not seen."""
        if seed is None and self.without in getattr(getattr(answer, "__code__", 0), "co_names", ()):
            return Verdict("wrong", f"This one is to be written without calling {self.without}.")
        trials = self.trials(np.random.default_rng(seed or 0))
        outcomes = [call(answer, arguments) for arguments in trials.values()]
        return self.judge(trials, outcomes, cases_only=seed is not None)

    def judge(self, trials: Cases, outcomes: Sequence[Outcome], *, cases_only: bool) -> Verdict:
        """Compare what a function did on ``trials`` with the solution, and explain any failure."""
        if all("blank" in outcome for outcome in outcomes):
            return BLANK
        solution = self._define(self.solution)
        got = dict(zip(trials, outcomes, strict=True))
        # Other random numbers than the student's, so that no one way of drawing is favoured.
        wanted = {name: call(solution, with_other_luck(trials[name])) for name in trials}
        by_size = sorted(trials, key=lambda name: evidence.size(trials[name]))
        failed = [name for name in by_size if not same(got[name], wanted[name], self.tolerance)]
        counted = set(trials) - set(self.examples if cases_only else ())
        if counted.isdisjoint(failed):
            return Verdict("right", f"{self.variable} passed all {len(counted)} trials.")

        findings = Diagnosis(
            [trials[name] for name in by_size],
            [got[name] for name in by_size],
            self.solution,
            self.mistakes,
            self._define,
            self._returns_several,
            self.tolerance,
        ).findings()
        # A round-numbered example reads better than a random trial, even a slightly smaller one.
        shown = min(failed, key=lambda name: name not in self.examples)
        lines = _listed(findings)
        if len(failed) < len(trials):
            lines.append(f"It passed {len(trials) - len(failed)} of {len(trials)} trials.")
        difference = describe(got[shown], wanted[shown], self._returns_several, self.tolerance)
        lines.append(
            f"Here is the trial with {shown}." if findings else f"With {shown}, {difference}"
        )
        names = " + ".join(finding.name for finding in findings)
        status: Status = "error" if "error" in got[shown] else "wrong"
        if self.bug and names == self.bug:
            status, lines[0] = "blank", f"The bug is still there. {lines[0]}"
        parameters = [parameter.arg for parameter in self._definition.args.args]
        arguments = dict(zip(parameters, trials[shown], strict=False))
        return Verdict(
            status,
            "\n".join(lines),
            names,
            evidence.example(self.variable, arguments, got[shown], wanted[shown]),
            evidence.picture(got[shown], wanted[shown], self.tolerance),
        )


def _listed(findings: Sequence[Fault]) -> list[str]:
    if len(findings) < 2:
        return [finding.message for finding in findings]
    numbered = [f"{number}. {finding.message}" for number, finding in enumerate(findings, 1)]
    return ["There are two things to mend.", *numbered]
