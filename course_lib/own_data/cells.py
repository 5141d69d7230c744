"""Read numbers as people write them, or say which cell cannot be read and why."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from course_lib.models.groups import Array
from course_lib.tables import Table

# A column is handled as one string with a cell on each line, which is far quicker than a loop.
_MISSING = re.compile(r"^(?:-+|—|\.|\?|#?n/?a|n\.a\.|nan|none|null|missing)$", re.M | re.I)
_ORNAMENT = re.compile(r"^'|[$€£¥%]|(?<=\d)[ '’](?=\d{3}(?!\d))")


def _misfits(point: str, comma: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:{comma}\d{{3}})+|[1-9]\d?(?:{comma}\d\d)+{comma}\d{{3}}"
    number = rf"[-+]?(?:(?:\d+|{grouped})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"
    return re.compile(rf"^(?!(?:{number})?$)", re.M | re.A)


#: For each decimal mark, finds the lines that are not numbers written with it.
_MISFITS = {".": _misfits(r"\.", ","), ",": _misfits(",", r"\.")}


class Column(NamedTuple):
    """A column's cells, one a line, with units and spaces gone and missing values empty."""

    heading: str
    text: str
    percent: bool

    def first_misfit(self, mark: str) -> int | None:
        found = _MISFITS[mark].search(self.text)
        return self.text.count("\n", 0, found.start()) if found else None

    def mostly_numbers(self) -> bool:
        misfits = min(len(pattern.findall(self.text)) for pattern in _MISFITS.values())
        return 2 * misfits < sum(map(bool, self.text.split("\n")))

    def values(self, mark: str) -> Array:
        plain = self.text.replace("," if mark == "." else ".", "").replace(",", ".")
        return np.array([cell or "nan" for cell in plain.split("\n")], dtype=float)


def column(table: Table, heading: str) -> Column:
    at = table.require(heading)
    cells = table.columns[at]
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        text = "\n".join(cell.replace("\n", "/") for cell in cells)
    percent = "%" in text
    if re.search(r"[^\d.,\n-]|^[-.]+$", text, re.M | re.A):
        text = re.sub(r"[^\S\n]+", " ", text).replace("−", "-").replace("–", "-")
        text = re.sub(r"^ | $|(?<=[-+(]) | (?=\))", "", _ORNAMENT.sub("", text), flags=re.M)
        text = re.sub(r"^\(([\d.,]+)\)$", r"-\1", _MISSING.sub("", text), flags=re.M)
    return Column(table.headings[at], text, percent)


def where(table: Table, heading: str, i: int) -> str:
    at = table.require(heading)
    cell = table.columns[at][i][:40]
    return f"Row {table.numbers[i]} of {table.name}, column {table.headings[at]!r}, holds {cell!r}"


def numbers(
    table: Table, columns: Sequence[Column], *, decimal: str | None, whole: Collection[str]
) -> list[Array]:
    """Each column's numbers, with NaN for what is missing. Those in ``whole`` are counts."""
    possible = [_possible_marks(table, c, decimal) for c in columns]
    settled = {marks[0] for marks in possible if len(marks) == 1}
    values = []
    for c, marks in zip(columns, possible, strict=True):
        mark = marks[0] if len(marks) == 1 else _choose(table, c, settled, c.heading in whole)
        values.append(c.values(mark))
    return values


def _possible_marks(table: Table, c: Column, decimal: str | None) -> list[str]:
    misfits = {mark: c.first_misfit(mark) for mark in decimal or ".,"}
    if marks := [mark for mark, misfit in misfits.items() if misfit is None]:
        return marks
    likeliest = min(misfits, key=lambda mark: len(_MISFITS[mark].findall(c.text)))
    raise ValueError(
        f"{where(table, c.heading, misfits[likeliest] or 0)}, which is not a number with "
        f"{likeliest!r} as its decimal mark. Correct it, or leave the cell empty."
    )


def _choose(table: Table, c: Column, settled: set[str], whole: bool) -> str:
    """Decide a column in which every mark is followed by three digits, as in 1,234."""
    found = re.search(r"[.,]", c.text)
    if not found:
        return "."
    sign = found[0]
    if whole and re.search(r"[.,](?!000)", c.text):
        return "," if sign == "." else "."
    if len(settled) == 1:
        return next(iter(settled))
    if sign == "." and table.separator != ";":
        return "."
    if whole and table.separator == ",":
        return "."
    place = where(table, c.heading, c.text.count("\n", 0, found.start()))
    raise ValueError(
        f"{place}, where {sign!r} could mark decimals or thousands. "
        "Say which is the decimal mark, with --decimal . or --decimal ,"
    )
