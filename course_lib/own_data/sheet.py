"""A reader's table, with the columns that they named read as numbers, labels and covariates."""

import os
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from course_lib import tables
from course_lib.models.groups import Array
from course_lib.own_data import cells
from course_lib.tables import Table

MAX_CATEGORIES = 150
_SUMMARIES = {"total", "totals", "grand total", "sum", "overall", "average", "mean"}


@dataclass
class Sheet:
    table: Table
    #: The numbers, by the part that they play: "value", "se", "trials" and so on.
    numbers: dict[str, Array]
    headings: dict[str, str]
    labels: pd.DataFrame
    covariates: pd.DataFrame
    #: Why a row cannot be used, or "".
    gaps: Array
    notes: list[str]

    def require(self, fine: Array, part: str, advice: str) -> None:
        fine = fine | (self.gaps != "")
        if not fine.all():
            raise ValueError(
                f"{cells.where(self.table, self.headings[part], int(fine.argmin()))}. {advice}"
            )

    def leave_out(self, rows: Array, why: str) -> None:
        self.gaps[rows & (self.gaps == "")] = why


def load(
    data: pd.DataFrame | str | os.PathLike[str], named: Sequence[str], sheet: str | None
) -> Table:
    if not isinstance(data, pd.DataFrame):
        return tables.read(Path(data), named, only=True, sheet=sheet)
    if len(data) > tables.MAX_ROWS:
        raise ValueError(f"The table has {len(data):,} rows; the limit is {tables.MAX_ROWS:,}.")
    frame = (
        data if isinstance(data.index, pd.RangeIndex) or _is_positions(data) else data.reset_index()
    )
    # Going through text gives a DataFrame the same checks and messages as a file.
    headings, top = [str(heading).strip() for heading in frame.columns], frame.head(30)
    kept = tables.with_label(
        "the table", headings, named, top.astype("string").fillna("").to_numpy().tolist()
    )
    columns = [frame.iloc[:, i].astype("string").fillna("").str.strip().tolist() for i in kept]
    return Table("the table", [headings[i] for i in kept], columns, list(range(1, len(frame) + 1)))


def _is_positions(data: pd.DataFrame) -> bool:
    return data.index.name is None and pd.api.types.is_integer_dtype(data.index)


def select(table: Table, where: Mapping[str, object]) -> Table:
    for heading, wanted in where.items():
        column = table.columns[table.require(heading)]
        same = {cell for cell in set(column) if _plain(cell) == _plain(str(wanted))}
        if not same:
            some = ", ".join(map(repr, sorted(set(column))[:12]))
            raise ValueError(f"No row of {table.name} has {heading} = {wanted}. It has {some}.")
        rows = [i for i, cell in enumerate(column) if cell in same]
        columns = [[c[i] for i in rows] for c in table.columns]
        table = Table(
            table.name, table.headings, columns, [table.numbers[i] for i in rows], table.separator
        )
    return table


def _plain(cell: str) -> str:
    return cell.strip().casefold().removesuffix(".0")


def interpret(
    table: Table,
    parts: Mapping[str, str],
    labels: Sequence[str],
    covariates: Sequence[str],
    categories: Sequence[str],
    *,
    decimal: str | None,
    percent: str | None,
) -> Sheet:
    if not table.numbers:
        raise ValueError(f"{table.name} has headings but no rows.")
    measured = {part: cells.column(table, heading) for part, heading in parts.items()}
    candidates = [cells.column(table, heading) for heading in covariates]
    numeric = [c for c in candidates if c.mostly_numbers()]
    counts = [
        measured[part].heading for part in ("successes", "trials", "events") if part in measured
    ]
    read = cells.numbers(table, [*measured.values(), *numeric], decimal=decimal, whole=counts)
    numbers = dict(zip(measured, read, strict=False))

    def text(heading: str) -> pd.Series:
        at = table.require(heading)
        return pd.Series(table.columns[at], name=table.headings[at], dtype=object)

    names = pd.concat([text(h) for h in labels] or [pd.Series(table.numbers, name="row")], axis=1)
    X = pd.DataFrame(
        {c.heading: v for c, v in zip(numeric, read[len(measured) :], strict=True)}, names.index
    )
    gaps = np.full(len(names), "", dtype=object)
    sheet = Sheet(table, numbers, {p: c.heading for p, c in measured.items()}, names, X, gaps, [])
    for c, values in zip([*measured.values(), *numeric], read, strict=True):
        if np.isinf(values).any():
            place = cells.where(table, c.heading, int(np.isinf(values).argmax()))
            raise ValueError(f"{place}, which is too large.")
        sheet.leave_out(np.isnan(values), f"{c.heading} is missing")
    for heading in [*(c.heading for c in candidates if c not in numeric), *categories]:
        kinds = text(heading)
        sheet.leave_out((kinds == "").to_numpy(), f"{kinds.name} is missing")
        X[kinds.name] = _categories(kinds, sheet.notes)
    for i in (0, len(names) - 1):
        if {
            table.columns[0][i].casefold().rstrip(":"),
            str(names.iloc[i, 0]).casefold(),
        } & _SUMMARIES:
            gaps[i] = "it seems to sum up the other rows"
    if (gaps != "").all():
        raise ValueError(f"No row of {table.name} can be used. In the first, {gaps[0]}.")
    _settle_percentages(sheet, measured, percent)
    return sheet


def alike(names: pd.Series) -> pd.Series:
    """Gives North, north and NORTH. the same spelling."""
    return names.map(
        {
            name: " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
            for name in names.unique()
        }
    )


def _categories(kinds: pd.Series, notes: list[str]) -> pd.Series:
    folded = alike(kinds)
    if lone := [repr(kind) for kind in kinds[~folded.duplicated(keep=False) & (kinds != "")][:5]]:
        notes.append(f"In {kinds.name}, {', '.join(lone)} has only one row. Is it misspelt?")
    if folded.nunique() > MAX_CATEGORIES:
        raise ValueError(
            f"Column {kinds.name!r} has {folded.nunique():,} categories; "
            f"the limit is {MAX_CATEGORIES}."
        )
    return folded


def _settle_percentages(
    sheet: Sheet, measured: Mapping[str, cells.Column], percent: str | None
) -> None:
    signed = [part for part, c in measured.items() if c.percent]
    for part in signed:
        if part in ("successes", "trials", "events"):
            raise ValueError(
                f"Column {measured[part].heading!r} holds percentages, but must be counts."
            )
        has_sign = np.array(
            [
                "%" in cell
                for cell in sheet.table.columns[sheet.table.require(measured[part].heading)]
            ]
        )
        if percent == "fraction":
            sheet.numbers[part] = sheet.numbers[part] / np.where(has_sign, 100, 1)
        elif percent is None:
            sheet.require(has_sign, part, f"Others there have a % sign. {_SAY_WHICH}")
    if signed and percent is None and (len(signed) < len(measured) or "variance" in signed):
        raise ValueError(
            f"Column {measured[signed[0]].heading!r} has % signs, and the units of the other "
            f"columns are unclear. {_SAY_WHICH}"
        )
    if signed and percent != "fraction":
        sheet.notes.append("Results are in per cent, as the table is.")


_SAY_WHICH = "Say whether 12% means 12 (--percent points) or 0.12 (--percent fraction)."
