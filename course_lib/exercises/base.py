"""What every exercise has, and what a check says."""

from dataclasses import dataclass
from textwrap import dedent
from typing import Any, Literal, NamedTuple

Status = Literal["right", "wrong", "error", "blank"]
_HEADINGS = {"right": "✓ Right.", "wrong": "✗ Not yet.", "error": "✗ Error.", "blank": "○"}
DIFFICULTIES = {1: "warm-up", 2: "practice", 3: "challenge"}


class Verdict(NamedTuple):
    """The result of a check. ``mistake`` is the short name of a mistake that was recognised."""

    status: Status
    message: str = ""
    mistake: str = ""

    def __repr__(self) -> str:
        return f"{_HEADINGS[self.status]} {self.message}".strip()


BLANK = Verdict("blank", "Not attempted yet.")


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """``name`` is stored in students' work and in gradebooks, so it must never change.

    ``level`` runs from 1 to 3, and is also the exercise's points. The texts are Markdown.
    """

    name: str
    title: str
    level: Literal[1, 2, 3]
    minutes: int
    prompt: str
    hint: str
    explanation: str

    def __post_init__(self) -> None:
        for field, value in list(vars(self).items()):
            if isinstance(value, str):
                object.__setattr__(self, field, dedent(value).strip())

    @property
    def variable(self) -> str:
        """The name under which a notebook holds the answer."""
        return self.name.replace("-", "_")

    @property
    def question(self) -> str:
        """All that a student is asked, as Markdown."""
        return self.prompt

    @property
    def worked_solution(self) -> str:
        return self.explanation

    def cell(self, *, solved: bool = False) -> str:
        """What the student is given to edit, or the same with the answer filled in."""
        raise NotImplementedError

    def check(self, answer: Any) -> Verdict:
        raise NotImplementedError
