"""Read numbers as people write them, or say which cell cannot be read and why.

A column is handled as one string with a cell on each line, which is far quicker than a loop.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd

from course_lib._io.cell_patterns import BRACKETED, MISFITS, MISSING, ORNAMENT
from course_lib._io.tables import Stored, option
from course_lib._types import Array
from course_lib.own_data.source import YES_NO, Source, spell, value_of

COUNTS = ("successes", "trials", "events", "n")
#: The parts that can be read from yes and no.
_OUTCOMES = ("value", "successes", "events", "covariate")


@dataclass(frozen=True)
class Column:
    heading: str
    part: str
    #: The cells that are held as numbers, with NaN for the rest.
    stored: Array
    #: The rest, one a line, with units and spaces gone and missing values empty; or "" if none.
    text: str
    #: Which cells have a % sign.
    percent: Array

    def row_at(self, found: re.Match[str]) -> int:
        return self.text.count("\n", 0, found.start())

    def mostly_numbers(self) -> bool:
        """Each distinct cell counts once, so that a common code such as ** cannot outvote them."""
        distinct = set(self.text.split("\n")) - {""}
        text = re.sub(r"[()]", "", "\n".join(distinct))
        words = min(len(pattern.findall(text)) for pattern in MISFITS.values())
        stored = pd.Series(self.stored).nunique()
        return not words or 2 * words < len(distinct) + stored

    def all_bracketed(self) -> bool:
        return bool(BRACKETED.search(self.text)) and not BRACKETED.sub("", self.text).strip()

    def values(self, mark: str) -> Array:
        if not self.text:
            return self.stored.copy()
        plain = self.text.replace("," if mark == "." else ".", "").replace(",", ".")
        typed = np.fromstring(re.sub(r"\n(?=\n)", "\nnan", f"\n{plain}\n"), sep="\n")
        return np.where(np.isnan(self.stored), typed, self.stored)


def column(source: Source, heading: str, part: str, missing: Sequence[str]) -> Column:
    stored, cells = _sort_out(source, source.column(heading))
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        text = "\n".join(cell.replace("\n", "/") for cell in cells)
    if missing:
        text = re.sub(rf"^(?:{'|'.join(map(re.escape, missing))})$", "", text, flags=re.M | re.I)
    percent = np.zeros(len(stored), dtype=bool)
    if "%" in text:
        percent = np.array(["%" in cell for cell in cells])
    if not _is_bare(text):
        text = re.sub(r"[^\S\n]+", " ", text).replace("−", "-").replace("–", "-")
        text = re.sub(r"^ | $|(?<=[-+(\[]) | (?=[)\]])", "", ORNAMENT.sub("", text), flags=re.M)
        text = MISSING.sub("", text)
        if part == "value":  # stars for significance
            text = re.sub(r"(?<=\d) ?\*{1,3}$", "", text, flags=re.M)
        # Among numbers, N is more likely to be a code for what is missing than to mean no.
        if part in _OUTCOMES and np.isnan(stored).all() and not re.search(r"[2-9]", text):
            text = _answers(text, all_or_none=part == "covariate")
    return Column(heading, part, stored, text, percent)


def _is_bare(text: str) -> bool:
    """Whether there are only digits, marks and minus signs, and no cell such as - or ."""
    rest = text.encode(errors="replace").translate(None, b"0123456789.,-\n")
    return not rest and not any(end in f"{text}\n" for end in ("-\n", ".\n"))


def _sort_out(source: Source, held: pd.Series) -> tuple[Array, list[str]]:
    """The cells that are numbers already, and the text of the others."""
    if held.dtype.kind in "biuf":
        return held.to_numpy(float, na_value=np.nan), []
    stored, cells = np.full(len(held), np.nan), held.tolist()
    if source.separator or set(map(type, cells)) == {str}:
        return stored, cells
    for i, cell in enumerate(cells):
        if isinstance(cell, Stored | Real | Decimal | np.bool_):
            stored[i], cells[i] = float(cell), ""
        else:
            cells[i] = spell(cell)
    return stored, cells


def _answers(text: str, *, all_or_none: bool) -> str:
    """Yes and no as 1 and 0."""
    lines = text.casefold().split("\n")
    words = set(lines) - {"", "0", "1"}
    if (words == {"n"} and "1" in lines) or (all_or_none and not words <= YES_NO.keys()):
        return text
    return "\n".join([YES_NO.get(line, line) for line in lines])


def declared(values: Array, missing: Sequence[str]) -> Array:
    """Which values are missing codes, however they were written: -99.0 is -99."""
    codes = [value_of(code) for code in missing if code.casefold() not in YES_NO]
    return np.isin(values, [float(code) for code in codes if isinstance(code, Decimal)])


def numbers(
    source: Source, columns: Sequence[Column], decimal: str | None, notes: list[str]
) -> list[Array]:
    """Each column's numbers, with NaN for what is missing."""
    columns = [_without_brackets(source, c, columns, notes) for c in columns]
    possible = [_marks(c) for c in columns]
    common = set.intersection(*possible)
    for c, marks in zip(columns, possible, strict=True):
        if not marks & set(decimal or ".,"):
            raise _unreadable(source, c, decimal, common)
    values = []
    for c, marks in zip(columns, possible, strict=True):
        left = {decimal} if decimal else marks & common or marks
        values.append(c.values(left.pop() if len(left) == 1 else _choose(source, c, notes)))
    return values


def _without_brackets(
    source: Source, c: Column, columns: Sequence[Column], notes: list[str]
) -> Column:
    """Papers put errors, sizes and limits in brackets, and accounts put negative amounts there."""
    text = c.text
    if not any(bracket in text for bracket in "()[]"):
        return c
    if c.part in ("low", "high"):
        # "(0.1, 0.5)" that was split at its comma leaves one bracket in each column.
        half = r"^[(\[]([^)\]\n]+)$" if c.part == "low" else r"^([^(\[\n]+)[)\]]$"
        text = re.sub(half, r"\1", text, flags=re.M)
        # An upper limit cannot be negative where its estimate is not.
        whole = {other.part for other in columns if other.all_bracketed()}
        ornamental = {"low", "high"} <= whole and "value" not in whole
    elif c.part in ("value", "covariate"):
        ornamental = False
    else:
        ornamental = c.part in ("se", "sd", "variance") or c.all_bracketed()
    if ornamental:
        return replace(c, text=BRACKETED.sub(r"\1", text))
    c, negative = replace(c, text=text), re.compile(r"^\(([\d.,]+)\)$", re.M)
    if c.part in (*COUNTS, "exposure") or not (found := negative.search(text)):
        return c
    notes.append(
        f"{source.place(c.heading, c.row_at(found))}. "
        "Brackets in that column were read as minus signs, as in accounts."
    )
    return replace(c, text=negative.sub(r"-\1", text))


def _marks(c: Column) -> set[str]:
    """The decimal marks with which every cell is a number."""
    text = c.text
    if "," not in text and _is_bare(text) and text.count("-") == f"\n{text}".count("\n-"):
        # Most columns are this plain, and need no check of each cell.
        if "." not in text:
            return {".", ","}
        if MISFITS[","].search(text) and not re.search(r"\.\d*+\.", text):
            return {"."}
    return {mark for mark, misfits in MISFITS.items() if not misfits.search(text)}


def _unreadable(source: Source, c: Column, decimal: str | None, common: set[str]) -> ValueError:
    """Names the first cell that is not a number. The ``common`` marks would suit every column."""
    mark = decimal or min(".,", key=lambda mark: len(MISFITS[mark].findall(c.text)))
    found = next(MISFITS[mark].finditer(c.text))
    row, other = c.row_at(found), "," if mark == "." else "."
    cell = source.column(c.heading).iloc[row]
    if not isinstance(cell, str):
        advice = f"a {type(cell).__name__}, not a number. Convert the column to numbers."
    elif other in common:
        advice = f"not a number with {mark!r} as its decimal mark. Use {option('decimal', other)}."
    elif not MISFITS[other].match(c.text, found.start()):
        advice = f"not a number with {mark!r} as its decimal mark. Write every number one way."
    elif len(cell) > 40 or "\n" in cell:
        advice = "not a number. Correct it, or leave the cell empty."
    else:
        advice = (
            "not a number. Correct it, or if it stands for a missing value, "
            f"add {option('missing', cell)}. You may give several such codes."
        )
        if c.part == "covariate":
            advice += f" For categories, use {option('category', c.heading, 'categories')}."
    return ValueError(f"{source.place(c.heading, row)}, which is {advice}")


def _choose(source: Source, c: Column, notes: list[str]) -> str:
    """The decimal mark of a column in which every mark is followed by three digits, as in 1,234.

    That a column should hold counts does not settle it, since weighted counts have decimals.
    """
    if "." not in c.text and "," not in c.text:
        return "."
    found = next(re.finditer(r"[.,]", c.text))
    sign, other = found[0], "," if found[0] == "." else "."
    place = source.place(c.heading, c.row_at(found))
    # Decimals are padded with zeros in every cell or in none, so 1.200 beside 90 is thousands.
    padded = re.search(r"[.,]\d\d0$", c.text, re.M) and re.search(r"^-?[1-9]\d*$", c.text, re.M)
    hundreds = re.search(r"^-?\d{3}$", c.text, re.M)
    size = c.part in ("trials", "n")
    thousands = decimals = None
    if sign == "." and source.separator != ";":
        decimals = not (padded or hundreds)
    elif sign == "." and c.part in COUNTS:
        thousands = padded or size
    elif sign == "," and source.separator != ";" and (source.separator == "," or c.part in COUNTS):
        thousands = padded or hundreds or size
    if other in c.text or not (thousands or decimals):
        raise ValueError(
            f"{place}, where {sign!r} could mark decimals or thousands. For decimals, add "
            f"{option('decimal', sign)}. For thousands, add {option('decimal', other)}."
        )
    if thousands or source.separator != ",":
        read, unread = ("thousands", "decimals") if thousands else ("decimals", "thousands")
        notes.append(
            f"{place}, where {sign!r} was taken to mark {read}. "
            f"For {unread}, add {option('decimal', sign if thousands else other)}."
        )
    return other if thousands else sign
