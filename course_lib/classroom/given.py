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
from course_lib.exercises import Exercise, Written, of_chapter

_HEADING = re.compile(
    r"^#+ Exercise: (?P<title>.+)(?P<note>\n\n\*[^*\n]*(?:points?|minutes)\*)?", re.M
)
#: What to take out of a cell: an exercise's folds, a handout's opening, and its one-line cells.
_PARTS = re.compile(
    r"<details><summary><b>(?:Hint|Worked solution)</b>(?s:.*?)</details>"
    r"|^# .+\n\n(?:\*\*.+ points?\.\*\*\n\n)?.*Hand in (?:this|the) `\.ipynb` file\."
    r'|^check\("[\w-]+", \w+\)|^student_id *=.*|^# This cell holds the hidden tests\.',
    re.M,
)
#: The set-up cell, and a problem's data, whether they are fetched or written out.
_GIVEN_CODE = re.compile(
    r"^from course_lib\.exercises import check$|^.* = homework\.data\("
    r"|\Aimport numpy as np\n\n# .*(?:\n\w+ = (?:np\.array\(\[.*\]\)|[-\d.e]+))+\Z",
    re.M,
)
_WORD = re.compile(r"\w+|\S")


class Question(NamedTuple):
    name: str  #: the exercise's, or "" for one that this assignment's chapters lack
    added: str  #: what was typed into the cell


class Given:
    """What one notebook held before the student began."""

    def __init__(self, assignment: Assignment, cells: Sequence[Cell]) -> None:
        self.titled, self.written, self.defined = _exercises(tuple(assignment.points))
        headings = [match for cell in cells for match in _HEADING.finditer(cell.source)]
        headed = {match["title"].strip() for match in headings}
        self.unheaded = [e for title, e in self.titled.items() if title not in headed]
        # A chapter's own notebook gives each exercise's minutes, where a handout gives its points.
        timed = {match["title"].strip() for match in headings if "minutes" in (match["note"] or "")}
        self.originals = {
            text: phrases
            for name in (assignment.points if timed else ())
            if any(exercise.title in timed for exercise in of_chapter(name))
            for text, phrases in _book_cells(name).items()
        }
        sources = {cell.source for cell in cells}
        self.missing = {text: p for text, p in self.originals.items() if text not in sources}

    def question(self, cell: Cell) -> Question | None:
        text = cell.source
        heading = _HEADING.search(text)
        if heading and (exercise := self.titled.get(heading["title"].strip())):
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
        if cell.kind == "code" and (_GIVEN_CODE.search(text) or self.defined.search(text)):
            return ""
        if _PARTS.search(text):
            return _PARTS.sub("", text).strip()
        if text in self.originals:
            return ""
        own = _phrases(text)
        for original, phrases in self.missing.items():
            if len(phrases) > 5 and phrases <= own:
                however_wrapped = r"\s+".join(map(re.escape, original.split()))
                if (rest := re.sub(however_wrapped, "", text)) != text:
                    return rest.strip()
        # A cell that is much like one that the file lacks is that cell, edited or rewritten.
        return "" if any(3 * len(own & p) > len(own) for p in self.missing.values()) else text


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
def _book_cells(chapter: str) -> dict[str, set[tuple[str, ...]]]:
    from course_lib.classroom.plain import plain_cells

    return {text: _phrases(text) for _, text in plain_cells(book.chapters()[chapter])}


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return set(zip(words, words[1:], words[2:], strict=False))


def _beyond(exercise: Exercise, text: str) -> str:
    """What ``text`` says besides the question. A few changed words are another edition's."""
    if exercise.question in text:
        return text.replace(exercise.question, "").strip()
    if not isinstance(exercise, Written):
        return ""
    asked, words = _WORD.findall(exercise.question), list(_WORD.finditer(text))
    matcher = SequenceMatcher(None, asked, [word[0] for word in words], autojunk=False)
    kept = sum(block.size for block in matcher.get_matching_blocks() if block.size > 2)
    if 2 * kept < len(asked):
        return text.strip()
    return "\n\n".join(
        text[words[start].start() : words[end - 1].end()]
        for _, first, last, start, end in matcher.get_opcodes()
        if (end - start) - (last - first) > (2 if last > first else 0)
    )
