"""What every exercise has, and what a check says."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape
from textwrap import dedent
from typing import Any, Literal, NamedTuple

Status = Literal["right", "wrong", "error", "blank"]
_HEADINGS = {"right": "✓ Right.", "wrong": "✗ Not yet.", "error": "✗ Error.", "blank": "○"}
DIFFICULTIES = {1: "warm-up", 2: "practice", 3: "challenge"}


class Verdict(NamedTuple):
    """The result of a check."""

    status: Status
    message: str = ""
    mistake: str = ""  #: the short names of the mistakes that were recognised
    example: str = ""  #: code that shows the failure when it is pasted and run
    picture: str = ""  #: SVG, of the student's numbers beside the right ones

    def for_page(self) -> dict[str, str]:
        """What the page's script shows. The heading is apart, since an edit takes it away."""
        parts = self._asdict() | {"heading": _HEADINGS[self.status], "picture": self._picture_url()}
        return {name: part for name, part in parts.items() if part and name != "mistake"}

    def _picture_url(self) -> str:
        encoded = b64encode(self.picture.encode()).decode()
        return encoded and f"data:image/svg+xml;base64,{encoded}"

    def __repr__(self) -> str:
        return f"{_HEADINGS[self.status]} {self.message}\n\n{self.example}".strip()

    def _repr_html_(self) -> str | None:
        if not self.picture:
            return None
        return (
            f'<pre style="white-space: pre-wrap">{escape(repr(self))}</pre>'
            f'<img src="{self._picture_url()}" alt="Your numbers beside the expected ones">'
        )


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

    def is_untouched(self, source: str) -> bool:
        return source.strip() == self.cell()

    def check(self, answer: Any) -> Verdict:
        raise NotImplementedError
