"""``analyse``: from a spreadsheet or DataFrame to estimates, checks and a report."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from course_lib.inputs import tail_of

if TYPE_CHECKING:
    import pandas as pd

    from course_lib.own_data.result import Analysis

Columns = str | Sequence[str]
_FORMS = [
    {"value", "se"},
    {"value", "variance"},
    {"value", "low", "high"},
    {"successes", "trials"},
    {"events", "exposure"},
    {"successes", "trials", "group"},
    {"events", "exposure", "group"},
    {"value", "group"},
]


def analyse(
    data: pd.DataFrame | str | os.PathLike[str],
    *,
    value: str | None = None,
    se: str | None = None,
    variance: str | None = None,
    low: str | None = None,
    high: str | None = None,
    successes: str | None = None,
    trials: str | None = None,
    events: str | None = None,
    exposure: str | None = None,
    group: Columns = (),
    label: Columns = (),
    covariates: Columns = (),
    categories: Columns = (),
    where: Mapping[str, object] | None = None,
    confidence: float = 0.95,
    scale: Literal["linear", "log"] | None = None,
    decimal: Literal[".", ","] | None = None,
    percent: Literal["points", "fraction"] | None = None,
    sheet: str | None = None,
) -> Analysis:
    """Shrink the groups in a table, with the model that suits the columns that you name.

    Name one of: ``value`` with ``se``, with ``variance``, or with ``low`` and ``high``;
    ``successes`` with ``trials``; ``events`` with ``exposure``; or ``value`` with ``group``, for
    raw rows. Headings match whatever their case and spacing. A row with an empty cell stays in
    the result, with no estimate and a note.

    Parameters
    ----------
    data
        A DataFrame, or the path of a CSV, TSV or xlsx file of up to 2 million rows and 200 MB.
    group
        The columns that say whose each row is. Values are averaged with a pooled σ, and counts
        are added up.
    label
        The columns that name the rows. By default, the first column that is not otherwise used.
    covariates
        Columns to shrink toward a regression on. Those that hold text are categories.
    categories
        More covariates, taken as categories even if they hold numbers.
    where
        Use only the rows with these values, as in ``{"season": 2023}``.
    confidence
        The level of the limits in ``low`` and ``high``.
    scale
        Whether to shrink values that have limits as they are, or as logarithms. By default,
        logarithms are used when the limits are lopsided in the way that those of a ratio are.
    decimal, percent, sheet
        Settle what a file leaves open: its decimal mark, whether 12% means 12 or 0.12, and which
        sheet to read. An error asks for them when they are needed.

    Examples
    --------
    >>> from course_lib import datasets
    >>> result = analyse(datasets.load("ny_hospitals"), successes="deaths", trials="cases")
    >>> print(result.table().estimate.round(3).head(2).to_dict())
    {'1': 0.03, '2': 0.029}
    """
    from course_lib.own_data import forms
    from course_lib.own_data import sheet as sheets
    from course_lib.own_data.result import Analysis

    offered = {"value": value, "se": se, "variance": variance, "low": low, "high": high}
    offered |= {"successes": successes, "trials": trials, "events": events, "exposure": exposure}
    parts = {part: heading for part, heading in offered.items() if heading is not None}
    group, label, covariates, categories = (
        [names] if isinstance(names, str) else list(names)
        for names in (group, label, covariates, categories)
    )
    if set(parts) | ({"group"} if group else set()) not in _FORMS:
        raise ValueError(
            "Name the columns in one of these ways: value and se; value and variance; value, low "
            "and high; successes and trials; events and exposure; or value and group."
        )
    if group and label:
        raise ValueError("The group already labels the results. Leave out label.")
    tail = tail_of(confidence, "confidence")
    for name, choice, choices in [
        ("scale", scale, ("linear", "log")),
        ("decimal", decimal, (".", ",")),
        ("percent", percent, ("points", "fraction")),
    ]:
        if choice not in (None, *choices):
            raise ValueError(f"{name} is {choice!r}. Choose {choices[0]!r} or {choices[1]!r}.")
    if scale == "log" and "low" not in parts:
        raise ValueError("The log scale needs confidence limits. Or give logs, with their errors.")

    used = [*parts.values(), *covariates, *categories, *(where or {})]
    table = sheets.select(sheets.load(data, [*used, *group, *label], sheet), where or {})
    if len({table.require(heading) for heading in parts.values()}) < len(parts):
        raise ValueError(f"{' and '.join(parts)} must be different columns.")
    taken = set(map(table.require, used))
    spare = [heading for i, heading in enumerate(table.headings) if i not in taken]
    read = sheets.interpret(
        table,
        parts,
        group or label or spare,
        covariates,
        categories,
        decimal=decimal,
        percent=percent,
    )
    if "value" not in parts:
        groups = forms.from_counts(read, summed=bool(group))
    else:
        groups = forms.from_rows(read) if group else forms.from_estimates(read, tail, scale)
    return Analysis(read, groups, Path(data) if isinstance(data, str | os.PathLike) else None)
