"""A fit's table as text. It needs no pandas, so that a fit prints in the page."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from course_lib._types import Array

_OWN_STYLES = {"shrinkage": ".2f", "size": ",.10g"}
_ESCAPES = str.maketrans({"\t": r"\t", "\n": r"\n", "\r": r"\r"})


def rounded(columns: Mapping[str, Array]) -> dict[str, list[str]]:
    """Write each number to as many decimals as the column ``sd`` justifies."""
    known = columns["sd"][~np.isnan(columns["sd"])]
    typical = np.median(known) if len(known) else 0
    decimals = 2 - int(np.floor(np.log10(typical))) if typical > 0 else 2
    style = f".{max(decimals, 0)}f" if abs(decimals) < 9 else ".6g"
    return {
        name: [
            format(value, _OWN_STYLES.get(name, style)) if np.isfinite(value) else ""
            for value in values
        ]
        for name, values in columns.items()
    }


def readable(table: Any) -> Any:
    """A fit's DataFrame as text, to as many decimals as its uncertainty justifies."""
    floats = {name: table[name].to_numpy() for name in table.select_dtypes(float).columns}
    return table.assign(**rounded(floats))


def text_table(columns: Mapping[str, list[str]], labels: Any) -> str:
    """Lay out columns as pandas does, beside row numbers or the labels of a pandas index."""
    names = getattr(labels, "names", [None])
    named = any(name is not None for name in names)
    laid_out = []
    for name, level in zip(names, _levels(labels), strict=True):
        head = ["", "" if name is None else str(name)] if named else [""]
        cells = [cell.translate(_ESCAPES) for cell in head + level]
        width = max(map(len, cells))
        laid_out.append([cell.ljust(width) for cell in cells])
    for name, values in columns.items():
        head = [name, ""] if named else [name]
        width = max(len(name), 1 + max(map(len, values)))
        laid_out.append([cell.rjust(width) for cell in head + values])
    return "\n".join(map(" ".join, zip(*laid_out, strict=True)))


def _levels(labels: Any) -> list[list[str]]:
    """A column for each level of the labels. An outer label heads its run of rows only once."""
    if not hasattr(labels, "nlevels"):
        return [[str(number) for number in labels]]
    levels = [
        [str(label) for label in labels.get_level_values(j).astype(str)]
        for j in range(labels.nlevels)
    ]
    rows = list(zip(*levels, strict=True))
    outer = [
        ["" if i and row[: j + 1] == rows[i - 1][: j + 1] else row[j] for i, row in enumerate(rows)]
        for j in range(len(levels) - 1)
    ]
    return [*outer, levels[-1]]
