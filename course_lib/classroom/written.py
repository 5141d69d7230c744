"""The sheet on which an instructor marks written answers. Its marks survive every regrade."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from course_lib import tables
from course_lib.classroom.grading import Result
from course_lib.exercises.questions import read_number

_HEADINGS = ["student", "exercise", "answer", "possible", "mark", "comment", "code"]


class HandMark(NamedTuple):
    points: float | None
    comment: str
    stale: bool  #: the answer has changed since it was marked


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def read(path: Path) -> dict[str, dict[str, str]]:
    """The sheet's rows, by the first half of their code, which says whose answer to what it is.

    Rows go by code because a spreadsheet may reformat a student's identifier.
    """
    if not path.exists():
        return {}
    table = tables.read(path, _HEADINGS)
    headings = [tables.fold(h) if tables.fold(h) in _HEADINGS else h for h in table.headings]
    if lost := [heading for heading in _HEADINGS if heading not in headings]:
        raise ValueError(f"{path} has lost its {lost[0]} column. Put it back, and grade again.")
    rows = {}
    for number, cells in zip(table.numbers, table.rows, strict=True):
        row = dict(zip(headings, cells, strict=True))
        mark, possible = read_number(row["mark"]), read_number(row["possible"]) or 0
        plain = not any(sign in row["mark"] for sign in "%/")
        if row["mark"] and not (plain and mark is not None and 0 <= mark <= possible):
            raise ValueError(
                f"In row {number} of {path}, the mark is {row['mark']!r}. "
                f"Give a number from 0 to {possible:g}, or leave it empty."
            )
        key = row["code"].partition("-")[0]
        if not key or key in rows:
            raise ValueError(f"In row {number} of {path}, the code is missing or repeated.")
        rows[key] = row
    return rows


def update(
    path: Path, results: Sequence[Result], worth: Mapping[str, int]
) -> dict[tuple[str, str], HandMark]:
    """Add new answers to the sheet, and return what it says about each student's."""
    rows, found = read(path), {}
    for result in results:
        for name, mark in result.marks.items():
            if mark.verdict is not None:
                continue
            key = f"w{_digest(f'{result.student} {name}')}"
            code = f"{key}-{_digest(mark.work)}"
            row = rows.setdefault(key, {"mark": "", "comment": ""})
            stale = bool(row["mark"]) and row["code"] != code
            row |= {"student": result.student, "exercise": name, "answer": mark.work}
            row |= {"possible": str(worth[name]), "code": row["code"] if stale else code}
            found[result.student, name] = HandMark(read_number(row["mark"]), row["comment"], stale)
    if rows:
        headings = list(dict.fromkeys([*_HEADINGS, *(h for row in rows.values() for h in row)]))
        ordered = sorted(rows.values(), key=lambda row: row["exercise"])
        cells = [[row.get(heading, "") for heading in headings] for row in ordered]
        # The mark at the start tells Excel that the mathematics in the answers is UTF-8.
        tables.write_whole(path, "\ufeff" + tables.to_csv([headings, *cells]))
    return found
