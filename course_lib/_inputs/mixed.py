"""The arguments of a mixed model: checked, and split into group means and deviations."""

from typing import Any, NamedTuple

import numpy as np

from course_lib._inputs.averages import read_summaries
from course_lib._inputs.design import Design, design
from course_lib._inputs.labels import Layout, is_pandas
from course_lib._inputs.limits import MAX_MIXED_WORK
from course_lib._inputs.rows import (
    Columns,
    in_order_of,
    one_for_each_group,
    read_columns,
    read_group,
    read_response,
    unit_of,
)
from course_lib._types import Array
from course_lib.models.mixed.model import SplitRows, SufficientStatistics, split


class GroupedRows(NamedTuple):
    """Checked rows, in which y has become (y − origin) / unit, and how to translate back."""

    rows: SplitRows
    names: Array  #: of the groups
    layout: Layout
    design: Design  #: of the targets
    origin: float
    unit: float
    covariates: Columns = Columns(np.empty((0, 0)), None)  #: those that adjust the rows
    zero: Array = np.empty(0)  #: where covariates of zero lie, once they too are rescaled
    slope_units: Array = np.empty(0)


def read_grouped_rows(y: Any, group: Any, covariates: Any, group_covariates: Any) -> GroupedRows:
    """Raise ``ValueError`` for anything that cannot be fitted."""
    z = read_response(y)
    names, place = read_group(y, group, len(z))
    table, of_groups = (
        Columns(np.empty((len(z), 0)), None)
        if value is None
        else read_columns(name, in_order_of(y, name, value), len(z))
        for name, value in [("covariates", covariates), ("group_covariates", group_covariates)]
    )
    _require_room(len(z), len(names), table.values.shape[1] + of_groups.values.shape[1])
    if covariates is not None:
        design(Layout(z.shape), covariates)  # refuses collinear columns, by name
    layout, plan = _group_level(group, names, place, of_groups)

    X, unit = table.values, unit_of("y", z)
    x_unit = np.array([unit_of("covariates", column) for column in X.T])
    rows = split((z - z[0]) / unit, (X - X[0]) / x_unit, place, plan.X.T)
    _require_both_levels(rows.statistics(), table)
    return GroupedRows(rows, names, layout, plan, z[0], unit, table, -X[0] / x_unit, unit / x_unit)


def read_summarised_rows(y: Any, sd: Any, n: Any, covariates: Any) -> GroupedRows:
    """The same from summaries. One deviation stands for a group's, with their sum of squares."""
    layout, y, s, size = read_summaries(y, sd, n)
    if y.ndim != 1:
        raise ValueError(f"y has shape {y.shape}. Give one value for each group.")
    if not s.any():
        raise ValueError(
            "No group has an sd above 0 and an n above 1, so the noise cannot be measured. "
            "Pass averages and their standard errors to shrink."
        )
    plan = design(layout, covariates)
    _require_room(int(size.sum()), len(y), len(plan.names))

    unit = unit_of("y", np.append(y - y[0], s))
    means = np.column_stack([plan.X.T, (y - y[0]) / unit])
    rows = SplitRows(size, means, (np.sqrt(size - 1) * s / unit)[:, None], np.arange(len(y)))
    names = np.arange(len(y)) if layout.groups is None else layout.groups.to_numpy()
    return GroupedRows(rows, names, layout, plan, y[0], unit)


def _group_level(group: Any, names: Array, place: Array, table: Columns) -> tuple[Layout, Design]:
    """The groups' labels, and the design of their targets."""
    layout = Layout(names.shape)
    targets: Any = None
    if table.values.size:
        targets = one_for_each_group("group_covariates", table, names, place)
    if is_pandas(group) or table.names is not None:
        import pandas as pd

        index = pd.Index(names, name=getattr(group, "name", None))
        layout = Layout(names.shape, index if is_pandas(group) else None)
        if table.names is not None:
            targets = pd.DataFrame(targets, index, table.names)
    return layout, design(layout, targets)


def _require_room(rows: int, k: int, p: int) -> None:
    if k < 4:
        raise ValueError(f"group names {k}, where a fit needs 4. Add groups, or do not shrink.")
    if rows < p + 4:
        raise ValueError(f"y has {rows} rows, too few for {p} covariates. Drop some covariates.")
    if k * (p + 2) ** 2 > MAX_MIXED_WORK:
        raise ValueError(
            f"group names {k:,} and covariates has {p} columns; the limit on groups × "
            f"(columns + 2)² is {MAX_MIXED_WORK:,}. Drop covariates, or pass averages to shrink."
        )


def _require_both_levels(data: SufficientStatistics, table: Columns) -> None:
    """σ² is learnt within groups and A between them, so covariates must leave some of each."""
    n = 1 / data.V
    tiny, p = 1e-11 * np.sqrt(n.sum()), table.values.shape[1]
    R = np.linalg.qr(np.vstack([data.within, np.sqrt(n)[:, None] * data.means])[:, :-1]).R
    redundant = abs(np.diag(R)[len(R) - p :]) < tiny
    if redundant.any():
        j = redundant.argmax()
        raise ValueError(
            f"covariates column {j if table.names is None else repr(table.names.tolist()[j])} is "
            "collinear with group_covariates. Give it as one or the other."
        )
    varying = np.linalg.matrix_rank(data.within[:, :-1], tol=tiny)
    if np.linalg.matrix_rank(data.within, tol=tiny) == varying:
        raise ValueError(
            "y does not vary within groups, beyond what covariates explain, so its noise cannot "
            "be measured. Give more rows a group, or pass averages and variances to shrink."
        )
    # A covariate counts as constant if its sd within groups is under 1% of its whole sd.
    needed = 3 + len(R) - np.linalg.matrix_rank(data.within[:, :-1] @ np.linalg.inv(R), tol=0.01)
    if len(n) < needed:
        raise ValueError(
            f"group names {len(n)}, where this fit needs {needed}. "
            "Add groups, or drop covariates that are constant within them."
        )
