"""The columns and rows that a reader asked for, from a file or a DataFrame, as they are held."""

import contextlib
import datetime
import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from pathlib import Path

import numpy as np
import pandas as pd

from course_lib._io import tables
from course_lib._types import Array

YES_NO = dict.fromkeys(["yes", "y", "true", "t"], "1") | dict.fromkeys(
    ["no", "n", "false", "f"], "0"
)


@dataclass(frozen=True)
class Source:
    name: str
    #: Each is named by its heading. A file's hold text, and a DataFrame's keep their types.
    columns: list[pd.Series]
    rows: Array
    separator: str = ""
    guessed: str = ""

    def column(self, heading: Hashable) -> pd.Series:
        headings = [str(column.name) for column in self.columns]
        return self.columns[tables.require(self.name, headings, str(heading).strip())]

    def heading(self, spelling: Hashable) -> str:
        return str(self.column(spelling).name)

    def place(self, heading: str, i: int) -> str:
        cell = spell(self.column(heading).iloc[i])[:40]
        return f"Row {self.rows[i]} of {self.name}, column {heading!r}, holds {cell!r}"

    def select(self, heading: Hashable, wanted: object) -> "Source":
        """The rows that hold ``wanted``: as it is spelt, or failing that, by its value."""
        column = self.column(heading)
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        held = [spell(cell) for cell in distinct.array]
        for key in (str.casefold, value_of):
            target = key(spell(wanted))
            keep = np.array([key(cell) == target for cell in held], dtype=bool)[codes]
            if keep.any():
                columns = [c[keep].reset_index(drop=True) for c in self.columns]
                return replace(self, columns=columns, rows=self.rows[keep])
        some = ", ".join(map(repr, sorted(held)[:12]))
        raise ValueError(f"No row of {self.name} has {column.name} = {wanted}. It has {some}.")


def spell(cell: object) -> str:
    """A cell as a person would type it: 2 for 2.0, a date without midnight, and "" for none."""
    if isinstance(cell, str):
        return str(cell).strip()
    if pd.isna(cell) is True:
        return ""
    return str(cell).removesuffix(" 00:00:00" if isinstance(cell, datetime.date) else ".0")


def value_of(text: str) -> Decimal | str:
    """The same for 1, 1.0 and yes."""
    text = text.casefold().replace("−", "-").removesuffix(" 00:00:00")
    with contextlib.suppress(InvalidOperation):
        if (number := Decimal(YES_NO.get(text, text))).is_finite():
            return number
    return text


def load(
    data: pd.DataFrame | str | os.PathLike[str],
    named: Sequence[Hashable],
    sheet: str | None,
    encoding: str | None,
) -> Source:
    """The named columns, and one more that can label the rows."""
    wanted = [str(heading).strip() for heading in named]
    if isinstance(data, pd.DataFrame):
        return _from_frame(data, wanted)
    table = tables.read(Path(data), wanted, only=True, sheet=sheet, encoding=encoding)
    columns = [
        pd.Series(np.fromiter(cells, object, len(cells)), name=heading, dtype=object, copy=False)
        for heading, cells in zip(table.headings, table.columns, strict=True)
    ]
    return Source(
        table.name, columns, np.fromiter(table.numbers, int), table.separator, table.guessed
    )


def _from_frame(frame: pd.DataFrame, wanted: list[str]) -> Source:
    if len(frame) > tables.MAX_ROWS:
        raise ValueError(f"The table has {len(frame):,} rows; the limit is {tables.MAX_ROWS:,}.")
    index = frame.index
    positions = index.names == [None] and pd.api.types.is_integer_dtype(index)
    levels = [
        pd.Series(index.get_level_values(i), name=f"index {i or ''}" if name is None else name)
        for i, name in enumerate([] if positions else index.names)
        if name is None or name not in list(frame.columns)
    ]
    columns = [*levels, *(column for _, column in frame.items())]
    headings = [str(column.name).strip() for column in columns]
    # What is not a number, such as a date, can label the rows as well as words can.
    wordy = [not pd.api.types.is_numeric_dtype(column) for column in columns]
    kept = tables.with_label("the table", headings, wanted, [["a" * w for w in wordy]])
    columns = [_trimmed(columns[i]).reset_index(drop=True).rename(headings[i]) for i in kept]
    return Source("the table", columns, np.arange(1, len(frame) + 1))


def _trimmed(column: pd.Series) -> pd.Series:
    if column.dtype != object and not isinstance(column.dtype, pd.StringDtype):
        return column
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in column.to_numpy(object)]
    if column.dtype == object:
        cells = [str(cell) if type(cell) in (list, dict, set) else cell for cell in cells]
    return pd.Series(cells, dtype=column.dtype)
