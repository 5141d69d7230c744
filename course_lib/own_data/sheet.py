"""A reader's table, with the columns that they named read as numbers, labels and covariates."""

import os
import unicodedata
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course_lib._io.cell_patterns import MISSING
from course_lib._io.tables import option
from course_lib._types import Array
from course_lib.own_data import cells, totals
from course_lib.own_data.source import Source, load, spell, value_of

MAX_CATEGORIES = 150
_SAY_WHICH = (
    f"If 12% means 12, add {option('percent', 'points')}. "
    f"If it means 0.12, add {option('percent', 'fraction')}."
)


@dataclass
class Sheet:
    _source: Source
    #: The numbers, by the part that they play: "value", "se", "trials" and so on.
    numbers: dict[str, Array]
    headings: dict[str, str]
    #: In their own types. A missing label is "" or NA.
    labels: pd.DataFrame
    #: Floats, or else categories as text.
    covariates: pd.DataFrame
    #: Why a row cannot be used, or "".
    gaps: Array
    notes: list[str]
    #: Whether the values are in per cent.
    in_percent: bool = False

    @property
    def name(self) -> str:
        return self._source.name

    @property
    def rows(self) -> Array:
        """Each row's number, for messages."""
        return self._source.rows

    def heading(self, name: Hashable) -> str:
        """The true heading that a reader's spelling means."""
        return self._source.heading(name)

    def require(self, fine: Array, part: str, advice: str) -> None:
        if not fine.all() and not (fine := fine | (self.gaps != "")).all():
            place = self._source.place(self.headings[part], int(fine.argmin()))
            raise ValueError(f"{place}. {advice}")

    def leave_out(self, rows: Array, why: str) -> None:
        at = np.flatnonzero(rows)
        self.gaps[at[self.gaps[at] == ""]] = why


def read(
    data: pd.DataFrame | str | os.PathLike[str],
    *,
    parts: Mapping[str, Hashable],
    labels: Sequence[Hashable] = (),
    grouped: bool = False,
    covariates: Sequence[Hashable] = (),
    categories: Sequence[Hashable] = (),
    where: Mapping[Any, object] | None = None,
    decimal: str | None = None,
    percent: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    missing: object = (),
) -> Sheet:
    """Read the columns that play the ``parts``. With ``grouped``, rows may share their labels.

    ``missing`` is a code for a missing value, or several. The other options are ``analyse``'s.
    """
    used = [*parts.values(), *covariates, *categories, *(where or {})]
    source = load(data, [*used, *labels], sheet, encoding)
    if not len(source.rows):
        raise ValueError(f"{source.name} has headings but no rows.")
    for heading, wanted in (where or {}).items():
        source = source.select(heading, wanted)
    headings = {part: source.heading(heading) for part, heading in parts.items()}
    if len(set(headings.values())) < len(parts):
        raise ValueError(f"{' and '.join(parts)} must be different columns.")
    several = (
        missing if isinstance(missing, Iterable) and not isinstance(missing, str) else [missing]
    )
    codes = [spell(code) for code in several if code is not None]

    taken = set(map(source.heading, used))
    spare = [column for column in source.columns if column.name not in taken]
    names = [source.column(h) for h in dict.fromkeys(map(source.heading, labels))] or spare
    if grouped and codes:
        names = [column.mask(_is_declared(column, codes)) for column in names]
    frame = pd.concat(names or [pd.Series(source.rows, name="row")], axis=1)
    gaps = np.full(len(frame), "", dtype=object)
    result = Sheet(source, {}, headings, frame, pd.DataFrame(index=frame.index), gaps, [])
    if source.guessed:
        result.notes.append(
            f"{source.name} is not UTF-8, so its encoding was guessed to be {source.guessed}. "
            f"If names look wrong, give the right one, as with {option('encoding', 'cp1250')}."
        )

    kinds = set(map(source.heading, categories))
    described = list(dict.fromkeys(map(source.heading, [*covariates, *categories])))
    candidates = [
        cells.column(source, heading, "covariate", codes)
        for heading in described
        if heading not in kinds and source.column(heading).dtype != "category"
    ]
    columns = [cells.column(source, heading, part, codes) for part, heading in headings.items()]
    columns += [c for c in candidates if c.mostly_numbers()]
    measures = _read_numbers(result, columns, decimal, percent, codes)
    for heading in described:
        known = heading in measures
        result.covariates[heading] = measures[heading] if known else _kinds(result, heading, codes)

    # "Total" may stand in the first column though another holds the labels.
    beside = [c for c in spare if c.name not in frame.columns and len(parts) > 1]
    _set_totals_aside(result, [*names, *beside])
    if (gaps != "").all():
        raise ValueError(f"No row of {source.name} can be used. In the first, {gaps[0]}.")
    for heading in described:
        if heading not in measures:
            _check_categories(result.covariates[heading][gaps == ""], result.notes)
    return result


def _read_numbers(
    sheet: Sheet,
    columns: Sequence[cells.Column],
    decimal: str | None,
    percent: str | None,
    missing: Sequence[str],
) -> dict[str, Array]:
    """Fill in the sheet's numbers, and return the covariates'."""
    source, covariates = sheet._source, {}
    for c, values in zip(
        columns, cells.numbers(source, columns, decimal, sheet.notes), strict=True
    ):
        values[cells.declared(values, missing)] = np.nan
        if np.isinf(values).any():
            place = source.place(c.heading, int(np.isinf(values).argmax()))
            raise ValueError(f"{place}, which is too large. Correct it, or leave the cell empty.")
        if c.percent.any():
            if c.part in cells.COUNTS:
                raise ValueError(f"Column {c.heading!r} holds percentages, but must be counts.")
            bare = ~c.percent & (abs(values) > 0)
            if percent is None and bare.any():
                place = source.place(c.heading, int(bare.argmax()))
                raise ValueError(f"{place}. Others there have a % sign. {_SAY_WHICH}")
            if percent == "fraction":
                values[c.percent] /= 100
        if c.part == "covariate":
            covariates[c.heading] = values
        else:
            sheet.numbers[c.part] = values

    for c in columns:
        absent = np.isnan(covariates[c.heading] if c.part == "covariate" else sheet.numbers[c.part])
        if c.part == "sd":
            absent &= sheet.numbers["n"] != 1
        sheet.leave_out(absent, f"{c.heading} is missing")

    measured = [c for c in columns if c.part not in ("covariate", "n")]
    signed = [c for c in measured if c.percent.any()]
    if signed and percent is None and (len(signed) < len(measured) or "variance" in sheet.numbers):
        raise ValueError(
            f"Column {signed[0].heading!r} has % signs, and the units of the other "
            f"columns are unclear. {_SAY_WHICH}"
        )
    if signed and percent != "fraction" and "value" in sheet.numbers:
        sheet.in_percent = True
        sheet.notes.append("Results are in per cent, as the table is.")
    return covariates


def _set_totals_aside(sheet: Sheet, names: Sequence[pd.Series]) -> None:
    sure, doubtful = totals.find(sheet.numbers, names)
    sheet.gaps[sure] = "it seems to sum up the other rows"
    for i in np.flatnonzero(doubtful & (sheet.gaps == ""))[:3] if doubtful.any() else ():
        sheet.notes.append(
            f"Row {sheet.rows[i]} ({spell(sheet.labels.iloc[i, 0])[:40]}) may sum up other rows, "
            "but its numbers leave that in doubt, so it was kept. If it does, delete it."
        )


def alike(names: pd.Series) -> pd.Series:
    """Gives North, north and NORTH. the same spelling, as text. What is missing becomes ""."""
    codes, distinct = pd.factorize(names, use_na_sentinel=False)
    folded = [
        " ".join(unicodedata.normalize("NFKC", spell(name)).casefold().split()).rstrip(".")
        for name in distinct.array
    ]
    return pd.Series(np.array(folded, dtype=object)[codes], names.index, object, names.name)


def _is_declared(column: pd.Series, missing: Sequence[str]) -> Array:
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    declared = {value_of(code.rstrip(".")) for code in missing}
    return np.array([value_of(spell(c).rstrip(".")) in declared for c in distinct.array])[codes]


def _kinds(sheet: Sheet, heading: str, missing: Sequence[str]) -> pd.Series:
    column = sheet._source.column(heading)
    kinds = alike(column)
    if missing:
        kinds[_is_declared(column, missing)] = ""
    sheet.leave_out((kinds == "").to_numpy(), f"{heading} is missing")
    return kinds


def _check_categories(kinds: pd.Series, notes: list[str]) -> None:
    sizes = kinds.value_counts(sort=False)
    if len(sizes) > MAX_CATEGORIES:
        raise ValueError(
            f"Column {kinds.name!r} has {len(sizes):,} categories; the limit is {MAX_CATEGORIES}."
        )
    if lone := [repr(kind) for kind in sizes.index[sizes == 1][:5]]:
        notes.append(f"In {kinds.name}, {', '.join(lone)} has only one row. Is it misspelt?")
    for kind in sizes.index:
        if kind != "none" and (MISSING.fullmatch(kind) or set(kind) == {"*"}):
            notes.append(
                f"In {kinds.name}, {kind!r} was taken as a category. If it stands for a missing "
                f"value, add {option('missing', kind)}."
            )
