"""Check data that come as raw rows, one for each observation, and not as averages."""

from typing import Any, NamedTuple

import numpy as np

from course_lib._inputs.labels import Layout, is_pandas, number_labels, numbers, reorder
from course_lib._inputs.limits import MAX_COLUMNS, MAX_RANGE, MAX_ROW_WORK, MIN_RANGE
from course_lib._types import Array


class Columns(NamedTuple):
    values: Array  #: (rows, columns)
    names: Any  #: the columns' pandas labels, if they had any

    def label(self, values: Array, name: str) -> Any:
        """Hand back one value for each column."""
        return Layout(values.shape, self.names).label(values, name)


def read_response(y: Any) -> Array:
    values = numbers("y", y)
    if values.ndim != 1 or len(values) < 3:
        raise ValueError(f"y has shape {values.shape}. Give one value a row, and at least 3 rows.")
    return read_columns("y", y).values[:, 0]


def in_order_of(y: Any, name: str, value: Any) -> Any:
    """Match a pandas argument's rows to those of ``y`` by label."""
    if is_pandas(y) and is_pandas(value):
        return reorder(name, value, y.index, 0, "row", "y")
    return value


def read_columns(name: str, value: Any, rows: int | None = None) -> Columns:
    """Read finite numbers with a row for each observation. A flat sequence is one column."""
    values = numbers(name, value)
    if values.ndim not in (1, 2) or values.size == 0 or rows not in (None, len(values)):
        each = "observation" if rows is None else f"of the {rows} values of y"
        raise ValueError(f"{name} has shape {values.shape}. Give one row for each {each}.")
    flat, values = values.ndim == 1, values.reshape(len(values), -1)
    n, p = values.shape
    if p > MAX_COLUMNS or n * p * p > MAX_ROW_WORK:
        raise ValueError(
            f"{name} has {n:,} rows and {p:,} columns; the limits are {MAX_COLUMNS:,} columns "
            f"and {MAX_ROW_WORK:.0e} for rows × columns². Drop some columns."
        )
    names = None
    if is_pandas(value):
        names = value.to_frame().columns if flat else value.columns
    if not np.isfinite(values).all():
        t, j = np.argwhere(~np.isfinite(values))[0]
        where = f"row '{value.index[t]}'" if is_pandas(value) else f"row {t}"
        where += "" if flat else f" of column {j if names is None else repr(names[j])}"
        shown = "missing" if np.isnan(values[t, j]) else values[t, j]
        raise ValueError(f"{name} is {shown} in {where}. Give a finite value or drop the row.")
    return Columns(values, names)


def read_group(y: Any, group: Any, rows: int) -> tuple[Array, Array]:
    """The groups' names, and each row's place among them."""
    group = in_order_of(y, "group", group)
    # A list goes through objects, or NumPy would turn a NaN among names into the text "nan".
    labels = group if hasattr(group, "shape") else np.array(group, dtype=object)
    if labels.shape != (rows,):
        raise ValueError(f"group has shape {labels.shape}. Name a group for each of {rows} rows.")
    names, places = number_labels(labels)
    if places.min() < 0:
        row = f"'{group.index[places.argmin()]}'" if is_pandas(group) else places.argmin()
        raise ValueError(f"group is missing in row {row}. Name its group or drop the row.")
    if isinstance(names[0], str) != isinstance(names[-1], str):
        raise ValueError("group mixes kinds of name. Make them all text or all numbers.")
    return names, places


def one_for_each_group(name: str, table: Columns, groups: Array, group: Array) -> Array:
    """Reduce columns that are constant within groups to a row for each group."""
    values = table.values[np.unique(group, return_index=True)[1]]
    differs = abs(table.values - values[group]) > 1e-12 * abs(values).max(0)
    if differs.any():
        t, j = np.argwhere(differs)[0]
        column = j if table.names is None else repr(table.names.tolist()[j])
        raise ValueError(
            f"{name} column {column} varies within group '{groups[group[t]]}': it is both "
            f"{values[group[t], j]} and {table.values[t, j]}. Give each group one value, or pass "
            "the column in covariates, to adjust the rows."
        )
    return values


def unit_of(name: str, values: Array) -> float:
    """The range of the values, by which to divide so that any scale is accurate."""
    unit = float(values.max() / 2 - values.min() / 2) * 2
    if unit == 0:
        raise ValueError(f"{name} is the same in every row. Give values that vary.")
    if not MIN_RANGE < unit < MAX_RANGE:
        raise ValueError(
            f"{name} has a range of {unit:g}, outside {MIN_RANGE:g} to {MAX_RANGE:g}. "
            "Change its units."
        )
    return unit


def centred(name: str, values: Array) -> tuple[Array, float]:
    """Deviations from each column's mean, and the unit that they are in."""
    with np.errstate(over="ignore"):  # an infinite range is refused next
        deviations = values - values[0]  # which makes a constant column exactly zero
    unit = unit_of(name, deviations)
    deviations -= deviations.mean(0)
    deviations *= 1 / unit
    return deviations, unit
