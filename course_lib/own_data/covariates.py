"""What each covariate does: adjust the rows, or set the groups' targets.

A column that varies within groups adjusts the rows, so that groups are compared at one mix. One
that describes whole groups goes into the target. A slip in one cell must not turn the second kind
into the first, so where the column's own variation does not settle it, the reader is asked.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from course_lib._types import Array
from course_lib.own_data.sheet import Sheet, alike

Role = Literal["rows", "target"]
#: The most that rows × (coefficients)² may come to.
MAX_WORK = 100_000_000
#: The share of a column's variance within groups, below which it is rounding, and above which real.
_ROUNDING, _REAL = 0.01, 0.1


class Covariates(NamedTuple):
    """Numbers as floats, and categories as text."""

    rows: pd.DataFrame  #: a row for each usable row
    target: pd.DataFrame  #: a row for each fitted group

    @property
    def notes(self) -> list[str]:
        adjusted = "adjusted the rows, so that every group is shown at the whole table's mix."
        aimed = "set the target, so each estimate includes its effect."
        roles = dict.fromkeys(self.rows, adjusted) | dict.fromkeys(self.target, aimed)
        return [f"Column {heading!r} {role}" for heading, role in roles.items()]

    def of_new_group(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """One group's values, as the columns that ``columns(self.target)`` has."""
        if set(given) != set(self.target):
            raise ValueError(f"Give a value for each of {list(self.target)}, and for nothing else.")
        values = {}
        for heading, value in given.items():
            if self.target[heading].dtype.kind == "f":
                values[heading] = value
                continue
            kinds, kind = sorted(set(self.target[heading])), alike(pd.Series([str(value)])).item()
            if kind not in kinds:
                raise ValueError(f"No group has {heading} = {value}. They have {kinds[:12]}.")
            values |= {f"{heading}={other}": float(other == kind) for other in kinds}
        return values


def split(sheet: Sheet, group: Array | None, stated: Mapping[str, Role]) -> Covariates:
    """``group`` numbers each usable row's group, unless every row is a group of its own."""
    table = sheet.covariates[sheet.gaps == ""].reset_index(drop=True)
    k = len(table) if group is None else len(np.bincount(group))
    if k < 4:
        raise ValueError(f"Only {k} groups have usable data, and shrinking needs at least 4.")
    if group is None:
        return Covariates(table[[]], table)
    roles = {h: stated.get(h) or _role(sheet, table[h], group) for h in table}
    target = {h: _of_each_group(table[h], group) for h in table if roles[h] == "target"}
    return Covariates(table.drop(columns=list(target)), pd.DataFrame(target, pd.RangeIndex(k)))


def _of_each_group(values: pd.Series, group: Array) -> Array:
    """The mean of its numbers, or its commonest category."""
    if values.dtype.kind == "f":
        return values.groupby(group).mean().to_numpy()
    counts = values.groupby([group, values]).size().sort_values(ascending=False, kind="stable")
    commonest = counts.groupby(level=0).head(1).sort_index()
    return commonest.index.get_level_values(1).to_numpy(dtype=object)


def _role(sheet: Sheet, values: pd.Series, group: Array) -> Role:
    varies = values.groupby(group).nunique().to_numpy() > 1
    if not varies.any():
        return "target"
    n = np.bincount(group)
    share = _variance_within(values, group) / _variance_within(values, np.zeros_like(group))
    if share < _ROUNDING:
        return "target"
    if share > _REAL and varies.sum() > max(1, np.sum(n > 1) / 10):
        return "rows"
    usual = _of_each_group(values, group)[group]
    oddness = abs(values - usual) if values.dtype.kind == "f" else values != usual
    row = np.asarray(sheet.rows)[sheet.gaps == ""][oddness.argmax()]
    raise ValueError(
        f"Column {values.name!r} varies within groups, but only a little or in only a few: see row "
        f"{row} of {sheet.name}. Correct that if it is a slip. Otherwise name the column as "
        "--group-covariate, to set the groups' targets, or as --row-covariate, to adjust the rows."
    )


def _variance_within(values: pd.Series, group: Array) -> float:
    """For categories, the total of the variances of their indicators."""
    n = np.bincount(group)
    if values.dtype.kind == "f":
        squares = np.sum((values - values.groupby(group).transform("mean")) ** 2)
    else:
        alike_in_group = values.groupby([group, values]).transform("size")
        squares = np.sum(1 - alike_in_group / n[group])
    return float(squares / (len(values) - len(n)))


def columns(covariates: pd.DataFrame) -> pd.DataFrame:
    """Numbers as they are, and a column of 0 and 1 for each category but the first."""
    kinds = [c for c in covariates if covariates[c].dtype.kind != "f"]
    k = len(covariates)
    r = 1 + covariates.shape[1] + sum(covariates[c].nunique() - 2 for c in kinds)
    if k * r * r > MAX_WORK:
        raise ValueError(
            f"{k:,} rows with {r} coefficients is too much: the limit on rows × coefficients² "
            f"is {MAX_WORK:,}. Use fewer covariates, or fewer categories."
        )
    if not kinds:
        return covariates
    return pd.get_dummies(covariates, columns=kinds, prefix_sep="=", drop_first=True, dtype=float)
