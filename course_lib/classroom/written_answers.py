"""Find what a student added to a notebook in answer to each written exercise.

Cells are known by their content, since metadata may be gone, and loosely, since the notebook may
come from another edition of the book.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote, unquote

from course_lib.classroom import given
from course_lib.classroom.assignment import Assignment
from course_lib.classroom.submissions import Cell, Submission
from course_lib.exercises import Written

ELSEWHERE = "*Nothing was written under the question. This was added elsewhere in the notebook:*"
_MARKER = re.compile(r"\*\*Your answer to `([\w-]+)`:\*\*")
_INLINE = re.compile(r"data:image/[\w.+-]+;base64,[\w+/=]+")


class Answer(NamedTuple):
    """Markdown, and the data URL of each photo that it refers to as ``attachment:name``."""

    text: str
    photos: dict[str, str]


@dataclass
class _Sorted:
    """A student's additions: under each written exercise's name, and all other prose."""

    under: dict[str, list[Cell]] = field(default_factory=dict)
    elsewhere: list[Cell] = field(default_factory=list)
    met: set[str] = field(default_factory=set)  #: the exercises whose questions are in the file


def find(assignment: Assignment, submission: Submission) -> dict[str, Answer]:
    """The answer to each written exercise that the file holds, with no text if it is blank."""
    if not any(isinstance(exercise, Written) for exercise in assignment.everything):
        return {}
    added, answers = _sort(assignment, submission.cells), {}
    spare = _join(added.elsewhere)
    for exercises in assignment.exercises.values():
        chapter_is_here = any(exercise.name in added.met for exercise in exercises)
        for name in (exercise.name for exercise in exercises if isinstance(exercise, Written)):
            answer = _join(added.under.get(name, []))
            if not answer.text and spare.text and (name in added.under or chapter_is_here):
                answers[name] = Answer(f"{ELSEWHERE}\n\n{spare.text}", spare.photos)
            elif name in added.under:
                answers[name] = answer
    return answers


def _sort(assignment: Assignment, cells: Sequence[Cell]) -> _Sorted:
    known, added = given.Given(assignment, cells), _Sorted()
    asked = owner = ""  # the last question, and the written exercise that prose now belongs to
    last: list[Cell] = []  # the prose since the last question or answer cell
    for cell in cells:
        question = known.question(cell)
        names = [*_MARKER.findall(cell.source), cell.exercise]
        named = [name for name in dict.fromkeys(names) if name in known.written]
        if question:
            asked, last = question.name, []
            owner = asked if asked in known.written else ""
            added.met.add(asked)
            if owner:
                added.under.setdefault(owner, [])
        if named:
            owner, last = named[-1], []
            untouched = not _bare(question.added if question else cell.source) and not cell.photos
            for name in named:
                own = added.under.setdefault(name, [])
                if not untouched:
                    # Marks are tied to the text, in which an answer cell turned to code is first.
                    own.insert(
                        sum(c.kind == "code" for c in own) if cell.kind == "code" else len(own),
                        cell,
                    )
            continue
        text = question.added if question else known.added_to(cell)
        if not text.strip() and not cell.photos and (cell.source.strip() or cell.kind == "code"):
            continue
        prose = cell.kind == "text" or given.is_prose(text)
        piece = Cell("text", text if cell.kind == "text" else _fenced(text), "", cell.photos)
        if owner and (prose or owner == asked):
            added.under[owner].append(piece)
            last += [piece] * prose
        elif prose:
            added.elsewhere.append(piece)
    # What ends the notebook may answer any question, not only the last.
    added.elsewhere += last
    return added


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"


def _bare(text: str) -> str:
    text = _MARKER.sub("", text)
    return text.replace(Written.PLACEHOLDER, "").replace("YOUR ANSWER HERE", "").strip()


def _join(cells: Sequence[Cell]) -> Answer:
    photos: dict[str, str] = {}
    text = "\n\n".join(part for cell in cells for part in _with_photos(cell, photos))
    return Answer(_bare(text), photos)


def _with_photos(cell: Cell, photos: dict[str, str]) -> Iterator[str]:
    """A cell's text, which refers to each of its photos by a name that is added to ``photos``."""

    def keep(name: str, url: str) -> str:
        while photos.setdefault(name, url) != url:
            name = f"{len(photos)}-{name}"
        return f"attachment:{name}"

    text, unseen = cell.source, []
    for name, url in cell.photos.items():
        if url in text:
            continue
        old, new = f"attachment:{name}", keep(name, url)
        if old not in unquote(text):
            unseen.append(f"![photo](<{new}>)")
        elif new != old:
            text = text.replace(old, new).replace(quote(old, ":"), quote(new, ":"))
    yield _INLINE.sub(lambda match: keep("pasted", match[0]), text)
    yield from unseen
