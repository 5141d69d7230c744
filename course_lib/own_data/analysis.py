"""``analyse``: from a table to estimates, checks and a report, as in chapter 12 (your-own-data)."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from course_lib._inputs.options import one_of, tail_of

if TYPE_CHECKING:
    import pandas as pd

    from course_lib.own_data.covariates import Role
    from course_lib.own_data.result import Analysis

Columns = str | Sequence[str]
#: The columns that can be named together.
_FORMS = [
    {"value", "se"},
    {"value", "variance"},
    {"value", "low", "high"},
    {"value", "sd", "n"},
    {"value", "group"},
    {"successes", "trials"},
    {"successes", "trials", "group"},
    {"events", "exposure"},
    {"events", "exposure", "group"},
    {"events", "group"},
]


def analyse(
    data: pd.DataFrame | str | os.PathLike[str],
    *,
    value: str | None = None,
    se: str | None = None,
    variance: str | None = None,
    low: str | None = None,
    high: str | None = None,
    sd: str | None = None,
    n: str | None = None,
    successes: str | None = None,
    trials: str | None = None,
    events: str | None = None,
    exposure: str | None = None,
    group: Columns = (),
    label: Columns = (),
    covariates: Columns = (),
    categories: Columns = (),
    row_covariates: Columns = (),
    group_covariates: Columns = (),
    where: Mapping[str, object] | None = None,
    confidence: float = 0.95,
    level: float = 0.95,
    per: float = 1,
    scale: Literal["linear", "log", "root", "arcsine"] | None = None,
    decimal: Literal[".", ","] | None = None,
    percent: Literal["points", "fraction"] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    missing: object = (),
) -> Analysis:
    """Shrink the groups in a table, with the model that suits the columns that you name.

    Name one of: ``value`` with ``se``, with ``variance``, with ``low`` and ``high``, or with ``sd``
    and ``n``; ``successes`` with ``trials``; ``events`` with ``exposure``; or, for raw rows,
    ``value`` or ``events`` with ``group``. Headings match whatever their case and spacing. A row
    with an empty cell, or a wild code such as 999, is left out with a note.

    Parameters
    ----------
    data
        A DataFrame, or the path of a CSV, TSV or xlsx file of up to 2 million rows and 200 MB.
    group
        The columns that say whose each row is. Values go to :func:`~course_lib.mixed_model`,
        unless they are all 0 or 1, or yes or no. Those, and counts, are added up, allowing
        for any extra noise that their rows show.
    label
        The columns that name the rows. By default, the first column that is not otherwise used.
    covariates
        Columns to allow for. Those that hold text are categories. One that varies within groups
        adjusts the rows, and one that describes whole groups sets their targets. The notes say
        which each did.
    categories
        More covariates, taken as categories even if they hold numbers.
    row_covariates, group_covariates
        More covariates, which adjust the rows or set the targets, however they vary.
    where
        Use only the rows with these values, as in ``{"season": 2023}``.
    confidence
        The level of the limits in ``low`` and ``high``.
    level
        The level of the intervals in the result.
    per
        Show proportions and rates for this many trials or units of exposure, such as 100,000.
    scale
        Shrink values that have limits as they are, or as logarithms (for ratios), square roots
        (for rates that may be zero) or arcsines (for shares). By default, lopsided limits choose
        the scale that straightens them. Other values stay linear, within any natural bounds that
        they plainly respect, such as zero; ``"linear"`` lifts those bounds.
    decimal, percent, sheet, encoding, missing
        Settle what a file leaves open: its decimal mark, whether 12% means 12 or 0.12, which
        sheet to read, its encoding, and one or more codes for a missing value. An error or a note
        asks for them when they are needed. Messages spell options as the command does, so
        ``--row-covariate`` there is ``row_covariates`` here.

    Returns
    -------
    Analysis
        The estimates, with checks and notes. Print it, or ask for its ``table()`` or ``report()``.

    References
    ----------
    In the book: :doc:`/chapters/your-own-data`.

    Morris (1983), "Parametric Empirical Bayes Inference", *JASA* 78.

    Spiegelhalter (2005), "Funnel Plots for Comparing Institutional Performance", *Statistics in
    Medicine* 24(8).

    Examples
    --------
    >>> from course_lib import analyse, datasets
    >>> result = analyse(datasets.load("ny_hospitals"), successes="deaths", trials="cases")
    >>> print(result.table().estimate.round(3).head(2).to_dict())
    {1: 0.03, 2: 0.029}
    """
    from course_lib.own_data import forms, scales, wild
    from course_lib.own_data.result import Analysis
    from course_lib.own_data.sheet import read

    offered = {"value": value, "se": se, "variance": variance, "low": low, "high": high}
    offered |= {"sd": sd, "n": n, "successes": successes, "trials": trials}
    offered |= {"events": events, "exposure": exposure}
    parts = {part: heading for part, heading in offered.items() if heading is not None}
    group, label, covariates, categories, row_covariates, group_covariates = map(
        _listed, (group, label, covariates, categories, row_covariates, group_covariates)
    )
    _require_a_form(set(parts), bool(group), bool(label))
    tail = tail_of(confidence, "confidence")
    tail_of(level)
    for name, choice, choices in [
        ("scale", scale, scales.NAMES),
        ("decimal", decimal, (".", ",")),
        ("percent", percent, ("points", "fraction")),
    ]:
        if choice is not None:
            one_of(name, choice, choices)
    if not (isinstance(per, Real) and 0 < float(per) < np.inf):
        raise ValueError(f"per is {per!r}. Give a positive number, such as 100000.")
    for misplaced, advice in [
        (
            confidence != 0.95 and "low" not in parts,
            "--confidence is the level of the limits in --low and --high, and you named none. "
            "For intervals at another level, give --level instead.",
        ),
        (
            scale and "low" not in parts and ("value" not in parts or scale != "linear"),
            f"--scale {scale} is for values with limits. Leave it out. To shrink the logarithms of "
            "other values, give the table a column of logarithms, with any errors to match.",
        ),
        (
            row_covariates and not group,
            "--row-covariate adjusts the rows within each --group, but here each row is a group. "
            "Give it as --covariate.",
        ),
    ]:
        if misplaced:
            raise ValueError(advice)

    table = read(
        data,
        parts=parts,
        labels=group or label,
        grouped=bool(group),
        covariates=[*covariates, *row_covariates, *group_covariates],
        categories=categories,
        where=where or {},
        decimal=decimal,
        percent=percent,
        sheet=sheet,
        encoding=encoding,
        missing=missing,
    )
    roles: dict[str, Role] = {table.heading(name): "rows" for name in row_covariates}
    for heading in map(table.heading, group_covariates):
        if roles.setdefault(heading, "target") == "rows":
            raise ValueError(f"{heading!r} cannot both adjust the rows and set the target. Choose.")
    wild.screen(table, raw=bool(group))
    if "value" not in parts:
        groups = forms.from_counts(table, roles if group else None)
    elif group:
        groups = forms.from_rows(table, roles, scale)
    elif "sd" in parts:
        groups = forms.from_means(table, scale)
    else:
        groups = forms.from_estimates(table, tail, scale)
    if per != 1 and groups.count is None:
        raise ValueError("--per is for counts. Values keep the table's units, so leave it out.")
    source = Path(data) if isinstance(data, str | os.PathLike) else None
    return Analysis(table, groups, source, level=level, per=per)


def _listed(names: Columns) -> list[str]:
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def _require_a_form(parts: set[str], grouped: bool, labelled: bool) -> None:
    if grouped and parts in _FORMS and parts | {"group"} not in _FORMS:
        raise ValueError(
            "Each row already has its own measure of noise, so it is a group by itself. "
            "Name its column as --label, in place of --group."
        )
    if parts | ({"group"} if grouped else set()) not in _FORMS:
        raise ValueError(
            "Name the columns in one of these ways: value and se; value and variance; value, low "
            "and high; value, sd and n; successes and trials; events and exposure; value and "
            "group; or events and group."
        )
    if grouped and labelled:
        raise ValueError("The group already labels the results. Leave out --label.")
