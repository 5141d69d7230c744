"""Tell the cells that a student was given from those that they added."""

import ast
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from course_lib.classroom import book
from course_lib.classroom.assignment import Assignment
from course_lib.classroom.submissions import Cell
from course_lib.exercises import Exercise, Written

_HEADING = re.compile(r"^#+ Exercise: (?P<title>.+)(?P<note>\n\n\*[^*\n]*\d[^*\n]*\*)?", re.M)
_FOLDS = re.compile(r"<details><summary><b>Hint</b>.*</details>", re.S)
_INTRO = re.compile(
    r"^# .+\n\n(?:\*\*.+ points?\.\*\*\n\n)?.*Hand in (?:this|the) `\.ipynb` file\.", re.M
)
_GIVEN_CODE = re.compile(
    r"^(?:from course_lib\.exercises import check$|check\(\"|student_id *=|.* = homework\.data\()"
    r"|\Aimport numpy as np\n\n# .*\n\w+ = ",
    re.M,
)
_WORD = re.compile(r"\w+|\S")


class Question(NamedTuple):
    name: str  #: the exercise's, or "" for one that this assignment's chapters lack
    added: str  #: what was typed into the cell


class Given:
    """What one notebook held before the student began."""

    def __init__(self, assignment: Assignment, cells: Sequence[Cell]) -> None:
        self.chapters = tuple(assignment.points)
        self.titled, self.written, self.defined = _exercises(self.chapters)
        headed = {m["title"].strip() for c in cells for m in _HEADING.finditer(c.source)}
        self.unheaded = [e for title, e in self.titled.items() if title not in headed]

    def question(self, cell: Cell) -> Question | None:
        text = cell.source
        if heading := _HEADING.search(text):
            if exercise := self.titled.get(heading["title"].strip()):
                rest = text[: heading.start()] + text[heading.end() :]
                return Question(exercise.name, _beyond(exercise, rest))
        for exercise in self.unheaded:
            if exercise.prompt in text:
                rest = re.sub(r"^(?:#.*\n+)?(?:\*.*\d.*\*\n)?", "", text)
                return Question(exercise.name, _beyond(exercise, rest))
        return Question("", "") if heading and heading["note"] else None

    def added_to(self, cell: Cell) -> str:
        """The student's part of a cell that is no question: all of it, if they made the cell."""
        text = cell.source
        if not text.strip():
            return text
        if cell.kind == "code" and (
            cell.exercise or _GIVEN_CODE.search(text) or self.defined.search(text)
        ):
            return ""
        for pattern in (_FOLDS, _INTRO):
            if pattern.search(text):
                return pattern.sub("", text).strip()
        originals = _book_cells(self.chapters)
        if text in originals:
            return ""
        own = _phrases(text)
        for original, phrases in originals.items():
            if len(phrases) > 5 and original in text:
                return text.replace(original, "").strip()
            if 3 * len(own & phrases) > max(len(own), len(phrases)):
                return ""
        return text


def is_prose(code: str) -> bool:
    """Whether a code cell holds only comments and quoted text, or is not Python at all."""
    try:
        statements = ast.parse(re.sub(r"^\s*[%!].*", "pass", code, flags=re.M)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return all(isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant) for s in statements)


@cache
def _exercises(chapters: tuple[str, ...]) -> tuple[dict[str, Exercise], set[str], re.Pattern[str]]:
    """Exercises by title, the written ones' names, and a pattern for the others' answer cells."""
    every = [e for name in chapters for e in book.chapters()[name].assignable]
    variables = "|".join(e.variable for e in every if not isinstance(e, Written))
    return (
        {e.title: e for e in every},
        {e.name for e in every if isinstance(e, Written)},
        re.compile(rf"^(?:def (?:{variables})\(|(?:{variables}) *=)", re.M),
    )


@cache
def _book_cells(chapters: tuple[str, ...]) -> dict[str, set[tuple[str, ...]]]:
    from course_lib.classroom.plain import plain

    texts = [
        plain(cell.source) if cell.kind == "markdown" else cell.source
        for name in chapters
        for cell in book.chapters()[name].cells
        if "remove-cell" not in cell.tags
    ]
    return {text: _phrases(text) for text in texts}


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return set(zip(words, words[1:], words[2:], strict=False))


def _beyond(exercise: Exercise, text: str) -> str:
    """What ``text`` says besides the question. A few words changed are an edition's, and no answer."""
    if exercise.question in text:
        return text.replace(exercise.question, "").strip()
    asked, words = _WORD.findall(exercise.question), list(_WORD.finditer(text))
    matcher = SequenceMatcher(None, asked, [word[0] for word in words], autojunk=False)
    if 2 * sum(block.size for block in matcher.get_matching_blocks() if block.size > 2) < len(
        asked
    ):
        return text.strip() if isinstance(exercise, Written) else ""
    return "\n\n".join(
        text[words[start].start() : words[end - 1].end()]
        for _, first, last, start, end in matcher.get_opcodes()
        if (end - start) - (last - first) > (2 if last > first else 0)
        and isinstance(exercise, Written)
    )
