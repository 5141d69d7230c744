"""The covariates of a fit: checked, made orthonormal for the models, and translated back."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from course_lib._inputs.labels import TRANSPOSED, Layout, is_pandas, numbers
from course_lib._inputs.limits import MAX_COVARIATES
from course_lib._types import Array


class Design(NamedTuple):
    X: Array  #: (r, k): orthonormal rows that span the intercept and the covariates
    columns: Array  #: (covariates, k), as they were given
    names: list[Any]

    @property
    def average(self) -> Array:
        """The covariates of the average group, as a row."""
        return self.columns.mean(1)[None]

    @property
    def per_unit(self) -> Array:
        """How a column of X changes with each covariate, a row for each."""
        centred = self.columns.T - self.average
        scale = abs(centred).max(0)
        return np.linalg.lstsq(centred / scale, self.X.T)[0] / scale[:, None]

    def rows(self, covariates: Array) -> Array:
        """The column of X that a group with each row of covariates would have had, as a row."""
        return self.X.mean(1) + (covariates - self.average) @ self.per_unit

    def read(self, covariates: Any) -> Array:
        """New groups' covariates, a row for each. Labelled values are matched by name."""
        if covariates is None:
            return self.average
        if not self.names:
            raise ValueError("This fit has no covariates, so leave them out.")
        if isinstance(covariates, Mapping) or is_pandas(covariates):
            given = [numbers("covariates", covariates.get(name, np.nan)) for name in self.names]
            table = np.column_stack(np.broadcast_arrays(*given))
        else:
            table = np.atleast_2d(numbers("covariates", covariates))
        if table.shape[1:] != (len(self.names),) or not np.isfinite(table).all():
            raise ValueError(
                f"covariates needs a number for each of {self.names}. Give a dictionary with "
                "those keys, or a table with those columns and a row for each new group."
            )
        return table


def design(layout: Layout, covariates: Any, *, known_target: bool = False) -> Design:
    """Raise ``ValueError`` for covariates that cannot be fitted."""
    k = layout.shape[-1]
    columns, names = _covariates(layout, covariates)
    needed = 3 if known_target else 4 + len(names)
    if k < needed:
        advice = "Add groups or drop covariates." if names else "Add groups, or do not shrink."
        if len(layout.shape) > 1:
            advice += " " + TRANSPOSED.format(layout.name)
        raise ValueError(
            f"{layout.name} has too few groups: {k}, where this fit needs {needed}. {advice}"
        )
    if not names:
        return Design(_intercept(k)[: 0 if known_target else 1], columns, names)

    shifted = columns - columns[:, :1]
    spread = abs(shifted).max(-1)
    spread[spread == 0] = 1
    Q, R = np.linalg.qr(np.column_stack([np.ones(k), shifted.T / spread]))
    # A column far from zero carries rounding error, which must not pass for information.
    rounding = np.finfo(float).eps * np.cumsum(abs(columns).max(-1) / spread)
    redundant = abs(np.diag(R)[1:]) / np.sqrt(k) < np.maximum(4 * rounding, 1e-11)
    if redundant.any():
        raise ValueError(
            f"covariates are collinear: column {names[redundant.argmax()]!r} is constant, or a "
            "combination of the columns before it. Drop it; an intercept is added for you."
        )
    return Design(np.ascontiguousarray(Q.T), columns, names)


@lru_cache(8)
def _intercept(k: int) -> Array:
    return np.broadcast_to(k**-0.5, (1, k))


def _covariates(layout: Layout, covariates: Any) -> tuple[Array, list[Any]]:
    """The covariates, one in each row, and their labels or else their positions."""
    k = layout.shape[-1]
    if covariates is None:
        return np.empty((0, k)), []
    if is_pandas(covariates):
        covariates = layout.align("covariates", covariates, axis=0)
        covariates = covariates.to_frame() if covariates.ndim == 1 else covariates
    table = numbers("covariates", covariates)
    if table.ndim not in (1, 2) or len(table) != k:
        raise ValueError(
            f"covariates has shape {table.shape} but {layout.name} has {k} groups. "
            "Give one row for each group and one column for each covariate."
        )
    columns = table.reshape(k, -1).T
    if len(columns) > MAX_COVARIATES:
        raise ValueError(f"covariates has {len(columns)} columns; the limit is {MAX_COVARIATES}.")
    names = list(getattr(covariates, "columns", range(len(columns))))
    for name, column in zip(names, columns, strict=True):
        layout.require_finite(f"covariates column {name!r}", column)
    return columns, names
