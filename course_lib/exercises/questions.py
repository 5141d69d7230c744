"""Exercises answered with a number, a letter or a few sentences."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from course_lib.exercises.base import BLANK, Exercise, Verdict

#: What people type around a number: a label, a unit, and any space but that in 102 1/2. The page is
#: given these same patterns.
DRESSING = r"^.*=\s*|^[\s~≈$£€]+|\s+[a-z]{3,}\s*$|\s(?!\d+/)"
NUMBER = r"^([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)(?:(%)|/(\d+(?:[.,]\d+)?))?$"
#: A number whose digits may be in groups of three. It captures the mark between the groups.
GROUPED = r"^[-+]?[1-9]\d{0,2}([,.'’_])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?$"
UNREADABLE = Verdict("error", "That is not a number I can read. Write it like 0.25, 1/4 or 25%.")
UNEXPLAINED = Verdict("wrong", "That is not a slip that I recognise. Go over each step again.")


def as_typed(answer: Any) -> str:
    """An answer in a notebook, as it would have been typed in the page."""
    if isinstance(answer, tuple) and len(answer) > 1 and type(answer[0]) is int:
        # Python reads 0,47 as a pair, and 100,000 as (100, 0).
        return ",".join([str(answer[0]), *(str(part or "000") for part in answer[1:])])
    single = isinstance(answer, list | np.ndarray) and np.size(answer) == 1
    return str(np.ravel(answer)[0] if single else answer)


def readings(answer: Any) -> list[float]:
    """The numbers that a student may mean: 102,400 is 102.4 in some countries."""
    texts = [re.sub(DRESSING, "", as_typed(answer).lower()).replace("−", "-")]
    if grouped := re.match(GROUPED, texts[0]):
        texts.append(texts[0].replace(grouped[1], ""))
    return [value for value in map(_value, texts) if value is not None]


def read_number(answer: Any) -> float | None:
    """The first of the readings, or None."""
    return next(iter(readings(answer)), None)


def _value(text: str) -> float | None:
    match = re.match(NUMBER, text)
    if not match:
        return None
    top, bottom = (float(part.replace(",", ".")) for part in (match[1], match[3] or "1"))
    value = top / bottom / (100 if match[2] else 1) if bottom else np.inf
    return value if isfinite(value) else None


def is_blank(answer: Any) -> bool:
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip())


class Range(NamedTuple):
    """The numbers that earn a verdict."""

    low: float
    high: float
    verdict: Verdict


def with_common_slips(ranges: Sequence[Range]) -> list[Range]:
    """Add the slips that any question invites to these ranges, whose first is the right one."""
    low, high, _ = ranges[0]
    slips = {-1.0: ("sign", "The size is right, but the sign is not.")}
    for power in (10, 100, 1000):
        for factor, way in ((power, "large"), (1 / power, "small")):
            said = f"Your digits are right, but your number is {power:,} times too {way}."
            slips[factor] = ("decimal point", f"{said} Look at the decimal point and the units.")
    if 0 < low < high < 1:
        slips[100] = ("percentage", "If that is a percentage, it needs its % sign.")
    scaled = [
        Range(min(f * low, f * high), max(f * low, f * high), Verdict("wrong", say, name))
        for f, (name, say) in slips.items()
        if low * high > 0
    ]
    near = Verdict(
        "wrong", "That is close. If you rounded along the way, keep more digits there.", "near miss"
    )
    return [*ranges, *scaled, Range(low - 2 * (high - low), high + 2 * (high - low), near)]


def judge_number(answer: Any, ranges: Sequence[Range]) -> Verdict:
    if is_blank(answer):
        return BLANK
    values = readings(answer)
    for low, high, verdict in with_common_slips(ranges):
        if any(low <= value <= high for value in values):
            return verdict
    return UNEXPLAINED if values else UNREADABLE


@dataclass(frozen=True, kw_only=True)
class Number(Exercise):
    """``answer`` computes the number, and ``<answer>`` in the explanation shows it.

    ``mistakes`` maps a short name to the number that the mistake gives and what to say about it.
    """

    answer: Callable[[], float]
    tolerance: float
    mistakes: Mapping[str, tuple[Callable[[], float], str]] = field(default_factory=dict)

    def ranges(self) -> list[Range]:
        """The right answer first, then each known mistake."""
        cases = [(self.answer(), Verdict("right", f"The answer is {self._shown}."))]
        cases += [(f(), Verdict("wrong", say, name)) for name, (f, say) in self.mistakes.items()]
        slack = self.tolerance * (1 + 1e-9)
        return [Range(value - slack, value + slack, verdict) for value, verdict in cases]

    @property
    def _shown(self) -> str:
        decimals = max(0, -int(np.floor(np.log10(self.tolerance))))
        return f"{self.answer() * (1 + 1e-12):.{decimals}f}"  # a half rounds up, as people do it

    @property
    def worked_solution(self) -> str:
        return self.explanation.replace("<answer>", self._shown)

    def cell(self, *, solved: bool = False) -> str:
        return f"{self.variable} = {self._shown if solved else '...  # a number'}"

    def check(self, answer: Any) -> Verdict:
        return judge_number(answer, self.ranges())


class Option(NamedTuple):
    """One choice, what to tell whoever picks it, and the mistake's short name if it is wrong."""

    text: str
    feedback: str
    mistake: str = ""


@dataclass(frozen=True, kw_only=True)
class Choice(Exercise):
    """Exactly one option has no ``mistake``. Students store letters, so keep the order."""

    options: Sequence[Option]

    def verdicts(self) -> dict[str, Verdict]:
        return {
            letter: Verdict("wrong" if option.mistake else "right", option.feedback, option.mistake)
            for letter, option in zip(ascii_lowercase, self.options, strict=False)
        }

    @property
    def _letter(self) -> str:
        (letter,) = (key for key, verdict in self.verdicts().items() if verdict.status == "right")
        return letter

    @property
    def question(self) -> str:
        lines = (
            f"**({key})** {o.text}" for key, o in zip(ascii_lowercase, self.options, strict=False)
        )
        return "\n\n".join([self.prompt, *lines])

    @property
    def worked_solution(self) -> str:
        return f"The answer is ({self._letter}). {self.explanation}"

    def cell(self, *, solved: bool = False) -> str:
        return f'{self.variable} = "{self._letter if solved else ""}"  # a letter'

    def check(self, answer: Any) -> Verdict:
        if is_blank(answer):
            return BLANK
        letters = ", ".join(self.verdicts())
        unreadable = Verdict("error", f"Answer with one letter, in quotes: one of {letters}.")
        return self.verdicts().get(str(answer).lower().strip(" ()."), unreadable)


@dataclass(frozen=True, kw_only=True)
class Written(Exercise):
    """A derivation or an argument. No program judges it: a person compares it with the solution.

    ``rubric`` gives the points for each thing that a marker looks for. They add up to ``level``.
    """

    rubric: Mapping[str, float]

    PLACEHOLDER = "*Double-click here, and write in place of this line.*"

    @property
    def marker(self) -> str:
        """The line that starts the answer's Markdown cell."""
        return f"**Your answer to `{self.name}`:**"

    def cell(self, *, solved: bool = False) -> str:
        return f"{self.marker}\n\n{self.explanation if solved else self.PLACEHOLDER}"

    def check(self, answer: Any) -> Verdict:
        raise ValueError(f"{self.name} is a written exercise. Compare yours with the solution.")
