"""Read estimates and standard errors that were pasted into a page, with NumPy alone."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from course_lib._io.cell_patterns import BRACKETED, MISFITS, MISSING, ORNAMENT, names_a_summary
from course_lib._types import Array

MAX_CHARACTERS, MAX_ROWS = 1_000_000, 5_000
#: Headings that say what a column holds, once only their letters are left.
_HEADINGS = {
    "se": r".*(?:standard|std|st)err(?:or)?s?.*|se|sem|sei|se(?:of)?(?:mean|estimate|effect)"
    r"|standardfehler",
    "variance": r"(?:sampling)?var(?:iance)?|vi?",
    "sd": r".*(?:standard|std|st)dev(?:iation)?s?.*|sd|std|standardabweichung",
    "margin": r"margin.*|moe|ci.?|.*(?:interval|lower|upper|limit).*|low|high",
    "ratio": r".*(?:odds|risk|hazard|rate)ratios?|relativerisk|or|rr|hr",
    "estimate": r"est(?:imate)?s?|effect(?:size)?|mean|average|value|yi?|coef(?:ficient)?",
}
#: What to do about a column that is no standard error, whatever the reader chose it for.
_CONVERT = {
    "sd": "A standard deviation must first be divided by √n.",
    "margin": "A standard error is a 95% margin over 1.96, or a 95% interval's width over 3.92.",
}
#: A number and its error in one cell, and the end of a heading over such cells.
_PAIR = re.compile(r"(.*?\S)\s*(?:±\s*(.+)|\((.+)\))")
_PAIRED = re.compile(r"[(±] ?(?:s\.?[ed]\.?m?|st[^()]*)\)?$", re.I)
_AVERAGE = re.compile(
    r"\b(?:mean|average|(?:ins)?gesamt\w*|summe|mittelwert|durchschnitt|totaa?le?|moyenne)\b", re.I
)


@dataclass(frozen=True)
class Pasted:
    """The rows that hold numbers, with their places among the pasted lines."""

    headings: list[str]  #: empty strings, if there were none
    columns: list[list[str]]
    lines: list[int]
    skipped: list[int]  #: lines that are neither headings nor rows

    @cached_property
    def numeric(self) -> list[int]:
        return [
            j
            for j, cells in enumerate(self.columns)
            if 2 * sum(map(_is_number, cells)) > sum(bool(_bare(cell)) for cell in cells)
        ]

    def title(self, j: int) -> str:
        return self.headings[j] or f"Column {j + 1}: {self.columns[j][0][:12]}, …"

    def headed(self, kind: str) -> list[int]:
        letters = (re.sub(r"(?<=.)\(.*|[^a-z]", "", heading.lower()) for heading in self.headings)
        found = [j for j, word in enumerate(letters) if re.fullmatch(_HEADINGS[kind], word)]
        return [j for j in found if j in self.numeric]


class PastedGroups(NamedTuple):
    names: list[str]
    y: Array
    se: Array
    used: Array  #: whether each row is a group with both numbers
    decimal: str
    notes: list[str]


def _bare(cell: str) -> str:
    text = " ".join(cell.split()).replace("−", "-").replace("–", "-")
    return MISSING.sub("", ORNAMENT.sub("", text).removeprefix("±").strip())


def _is_number(cell: str) -> bool:
    text = BRACKETED.sub(r"\1", _bare(cell))
    return bool(text) and not all(misfits.match(text) for misfits in MISFITS.values())


def _halves(cell: str) -> list[str]:
    pair = _PAIR.fullmatch(cell)
    return [pair[1], pair[2] or pair[3]] if pair else [cell]


def _cells(line: str, separator: str) -> list[str]:
    if separator != " ":
        line = line.strip().strip("|") if separator == "|" else line
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        parts = [(cell.strip(), _halves(cell.strip())) for cell in cells]
        return [x for cell, two in parts for x in (two if all(map(_is_number, two)) else [cell])]
    # As R prints a table, a few headings have two words, and stars may end a row.
    line = re.sub(r"(?i)\b(std\.?|standard|[tzp]) (?=err|dev|value)", "\\1\0", line)
    words = re.sub(r"±| [*.]{1,3} *$|<(?= ?\d)", " ", line).split()
    words = [word.replace("\0", " ") for word in words]
    first = next((i for i, word in enumerate(words) if _is_number(word)), 0)
    return [" ".join(words[:first])] * bool(first) + words[first:]  # a name may have spaces


def split(text: str) -> Pasted:
    """Find the separator, the headings if there are any, and the rows."""
    lines = text.lstrip("\ufeff").splitlines()
    if len(text) > MAX_CHARACTERS or max(map(len, lines), default=0) > MAX_CHARACTERS / 100:
        raise ValueError("That is too much text. Paste only the names and the two columns.")
    filled = {n: line for n, line in enumerate(lines, 1) if re.search(r"\w", line)}
    if len(filled) > MAX_ROWS + 1:
        raise ValueError(f"This page takes {MAX_ROWS:,} rows. For more, use stein shrink.")

    def full_rows(separator: str) -> int:
        some = list(filled.values())[:50]
        return sum(sum(map(_is_number, _cells(line, separator))) > 1 for line in some)

    # A comma or a space may be part of a number or a name, but these hardly ever are.
    plain = [
        s for s in "\t;|" if 2 * sum(s in line.strip() for line in filled.values()) > len(filled)
    ]
    separator = max(plain or " ,", key=full_rows)
    if not full_rows(separator):
        raise ValueError(
            "Each group needs two numbers, each in a cell of its own: an estimate and its "
            f"standard error. {_CONVERT['margin']}"
        )
    rows = {n: _cells(line, separator) for n, line in filled.items()}
    counts = {n: sum(map(_is_number, row)) for n, row in rows.items()}
    first = next(n for n, count in counts.items() if count > 1)
    width = len(rows[first])
    # A title or a footnote is one cell, or has no number and lies beyond the rows.
    numbered = [n for n, row in rows.items() if counts[n] and sum(map(bool, row)) > 1]
    numbered = [n for n in numbered if n >= first or len(rows[n]) == width]
    body = [n for n in rows if numbered[0] <= n <= numbered[-1]]
    if uneven := [n for n in body if any(rows[n][width:])]:
        raise ValueError(
            f"Line {uneven[0]} has {len(rows[uneven[0]])} cells, where line {first} has {width}. "
            "Delete it if it is a note. Otherwise, put tabs between the cells."
        )
    above = [n for n in rows if n < body[0] and sum(map(bool, rows[n])) > 1][-1:]
    headings = rows[above[0]] if above else []
    halved = [h for cell in headings for h in (_halves(cell) if _PAIRED.search(cell) else [cell])]
    if len(halved) == width:
        headings = halved
    if len(headings) > width or len(headings) < width - 1:  # words parted by spaces, say
        above, headings = [], []
    columns = [list(cells) for cells in zip_longest(*(rows[n] for n in body), fillvalue="")]
    skipped = sorted(rows.keys() - {*body, *above})
    return Pasted([""] * (width - len(headings)) + headings, columns[:width], body, skipped)


def suggest(table: Pasted) -> dict[str, str]:
    """What each column is, where that is plain. The reader settles the rest."""
    numeric, found = list(table.numeric), {}
    errors = [(j, kind) for kind in ("se", "variance") for j in table.headed(kind)]
    unheaded = not any(table.headings) and min(table.skipped, default=np.inf) > table.lines[0]
    if not errors and len(numeric) == 2 and unheaded:
        counting = table.columns[numeric[0]] == [str(i + 1) for i in range(len(table.lines))]
        errors = [] if counting else [(numeric[1], "se")]
    if len(errors) == 1 or len(table.headed("se")) == 1:
        found = {"error": str(errors[0][0]), "kind": errors[0][1]}
        numeric.remove(errors[0][0])
    for candidates in (table.headed("estimate"), numeric if found else []):
        if len(candidates) == 1:
            return found | {"estimate": str(candidates[0])}
    return found


def _decimal_mark(texts: list[str], chosen: str) -> str:
    fitting = [m for m in chosen or ".," if not any(MISFITS[m].match(text) for text in texts)]
    doubtful = next((text for text in texts if re.search("[.,]", text)), "")
    if len(fitting) == 2 and doubtful:
        raise ValueError(f"{doubtful} could be decimals or thousands. Choose the decimal mark.")
    return min(
        fitting or chosen or ".,", key=lambda m: sum(bool(MISFITS[m].match(t)) for t in texts)
    )


def groups(table: Pasted, choices: Mapping[str, str]) -> PastedGroups:
    """``choices`` has the ``estimate`` and ``error`` columns, the ``kind`` and the ``decimal``."""
    if not (choices.get("estimate") and choices.get("error")):
        advice = [said for kind, said in _CONVERT.items() if table.headed(kind)]
        advice *= not choices.get("error")
        raise ValueError(
            " ".join(["Choose the columns of estimates and of their standard errors.", *advice])
        )
    at = int(choices["estimate"]), int(choices["error"])
    if not set(at) <= set(table.numeric):
        raise ValueError("The table has changed. Choose its columns again.")
    for kind, said in _CONVERT.items():
        if at[1] in table.headed(kind):
            raise ValueError(f"“{table.title(at[1])}” is no standard error. {said} Paste those.")
    if at[0] == at[1]:
        raise ValueError("The estimates and their errors need two different columns.")
    typed = [table.columns[j] for j in at]
    texts = [list(map(_bare, typed[0])), [BRACKETED.sub(r"\1", _bare(cell)) for cell in typed[1]]]
    mark = _decimal_mark([*texts[0], *texts[1]], choices.get("decimal", ""))
    percent = next("%" in cell for cell in [*filter(_is_number, typed[0]), ""])

    def read(column: int, row: int) -> float:
        text, cell = texts[column][row], typed[column][row]
        value = np.nan
        if MISFITS[mark].match(text):
            fault = f"is not a number with “{mark}” as its decimal mark. Correct it, or delete it"
        elif text and ("%" in cell) != percent:
            fault = "differs from the first estimate. Give every number a % sign, or none"
        else:
            value = float(text.replace("." if mark == "," else ",", "").replace(",", ".") or "nan")
            fault = "is too large" * bool(np.isinf(value))
        if column and value <= 0:
            fault = "is not above 0, as an error must be. If it was rounded, give more digits"
        if fault:
            raise ValueError(f"On line {table.lines[row]}, “{cell[:40]}” {fault}.")
        return value

    y, error = np.array([[read(c, row) for row in range(len(table.lines))] for c in (0, 1)])
    others = [j for j in range(len(table.columns)) if j not in at and any(table.columns[j])]
    wordy = [j for j in others if j not in table.numeric] + [j for j in others if j < min(at)]
    names = table.columns[wordy[0]] if wordy else [str(i + 1) for i in range(len(y))]
    summary = np.array([names_a_summary(n) or bool(_AVERAGE.search(n)) for n in names])
    gaps = np.isnan(y + error) & ~summary
    left_out: dict[str, Array | list[int]] = {
        "a number is missing": np.compress(gaps, table.lines),
        "the name is that of a summary (rename it if it is a group)": np.compress(
            summary, table.lines
        ),
        "it is no row of the table": table.skipped,
    }
    notes = [
        f"Left out, because {why}: line {', '.join(map(str, lines[:20]))}{'…' * (len(lines) > 20)}."
        for why, lines in left_out.items()
        if len(lines)
    ]
    if at[0] in table.headed("ratio"):
        notes.append("Ratios should be shrunk as logarithms, with the errors of those logarithms.")
    se = np.sqrt(error) if choices.get("kind") == "variance" else error
    return PastedGroups(names, y, se, ~(gaps | summary), mark, notes)
