"""Check the arguments of ``shrink``, and put them in the units that the models work in."""

from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from course_lib.labels import Layout, is_pandas, numbers
from course_lib.models.groups import Array, Groups

MAX_COVARIATES = 200
#: How many of the smallest standard error the data may span before floats run out.
MAX_SPAN = 1e30


class Observed(NamedTuple):
    """Checked values, one row for each data set. A model works on (y − origin) / unit."""

    layout: Layout
    y: Array
    origin: Array
    unit: Array


def prepare(
    y: Any, variance: Any, se: Any, covariates: Any, target: Any, method: str
) -> tuple[Observed, Groups]:
    """Raise ``ValueError`` for anything that cannot be fitted."""
    name, given = noise_given(variance, se)
    if covariates is not None and target is not None:
        raise ValueError("Give covariates to estimate a target, or a known target, but not both.")
    values = numbers("y", y)
    if values.ndim == 0 or values.size == 0:
        raise ValueError("y needs one value for each group, and at least 4 groups.")
    layout = layout_of(values.shape, y, variance, se, target, covariates=covariates)
    noise = layout.broadcast(name, given)
    X = design(layout, covariates, known_target=target is not None)

    # Working from the most precise value, in its standard errors, keeps any scale accurate.
    k = layout.shape[-1]
    y, rows = values.reshape(-1, k), noise.reshape(-1, k)
    best = (rows.argmin(-1) + np.arange(0, y.size, k))[:, None]
    smallest = rows.take(best)
    origin = y.take(best) if target is None else layout.read("target", target).reshape(-1, k)
    with np.errstate(all="ignore"):
        unit = np.sqrt(smallest) if se is None else smallest
        V = rows / smallest if se is None else (rows / smallest) ** 2
        z = y - origin
        z /= unit
        # Anything wrong makes this fail, so sound data are spared the search for the cause.
        sound = np.vdot(z, z) + V.max() < MAX_SPAN**2 and np.count_nonzero(smallest > 0) == len(y)
    if not sound:
        layout.require_finite("y", values)
        layout.require_finite(name, noise)
        require_positive(layout, name, noise)
        advice = f"That is over {MAX_SPAN:g} times the smallest standard error. Check the units."
        layout.require(abs(z).reshape(layout.shape) < MAX_SPAN, "y", values, advice)
        layout.require(V.reshape(layout.shape) < MAX_SPAN**2, name, noise, advice)
    if method == "stein":
        advice = f"method='stein' needs the same {name} in every group. Use method='bayes'."
        layout.require(V.reshape(layout.shape) <= 1 + 2e-9, name, noise, advice)
    return Observed(layout, y, origin, unit), Groups(z, V, X)


def layout_of(shape: tuple[int, ...], *by_group: Any, covariates: Any = None) -> Layout:
    """Take labels from the first argument that has one for each group."""
    for value in by_group:
        if is_pandas(value) and value.shape[-1] == shape[-1]:
            sets = value.index if value.ndim == 2 and value.shape == shape else None
            return Layout(shape, value.axes[-1], sets)
    if is_pandas(covariates) and len(covariates) == shape[-1]:
        return Layout(shape, covariates.index)
    return Layout(shape)


def design(layout: Layout, covariates: Any, *, known_target: bool = False) -> Array:
    """Orthonormal rows that span the intercept and the covariates."""
    k = layout.shape[-1]
    columns, names = _covariates(layout, covariates)
    needed = 3 if known_target else 4 + len(names)
    if k < needed:
        advice = "Add groups or drop covariates." if names else "Add groups, or do not shrink."
        if len(layout.shape) > 1:
            advice += " Groups lie along the last axis: should y be transposed?"
        raise ValueError(f"y has too few groups: {k}, where this fit needs {needed}. {advice}")
    if not names:
        return _intercept(k)[: 0 if known_target else 1]

    shifted = columns - columns[:, :1]
    spread = abs(shifted).max(-1)
    spread[spread == 0] = 1
    Q, R = np.linalg.qr(np.column_stack([np.ones(k), shifted.T / spread]))
    # A column far from zero carries rounding error, which must not pass for information.
    rounding = np.finfo(float).eps * np.cumsum(abs(columns).max(-1) / spread)
    redundant = abs(np.diag(R)[1:]) / np.sqrt(k) < np.maximum(4 * rounding, 1e-11)
    if redundant.any():
        raise ValueError(
            f"covariates are collinear: column {names[redundant.argmax()]} is constant, or a "
            "combination of the columns before it. Drop it; an intercept is added for you."
        )
    return np.ascontiguousarray(Q.T)


@lru_cache(8)
def _intercept(k: int) -> Array:
    return np.broadcast_to(k**-0.5, (1, k))


def _covariates(layout: Layout, covariates: Any) -> tuple[Array, list[str]]:
    """The covariates, one in each row, and how to name each in a message."""
    k = layout.shape[-1]
    if covariates is None:
        return np.empty((0, k)), []
    if is_pandas(covariates):
        covariates = layout.align("covariates", covariates, axis=0)
    table = numbers("covariates", covariates)
    if table.ndim not in (1, 2) or len(table) != k:
        raise ValueError(
            f"covariates has shape {table.shape} but y has {k} groups. "
            "Give one row for each group and one column for each covariate."
        )
    columns = table.reshape(k, -1).T
    if len(columns) > MAX_COVARIATES:
        raise ValueError(f"covariates has {len(columns)} columns; the limit is {MAX_COVARIATES}.")
    names = [repr(name) for name in getattr(covariates, "columns", range(len(columns)))]
    for name, column in zip(names, columns, strict=True):
        layout.require_finite(f"covariates column {name}", column)
    return columns, names


def noise_given(variance: Any, se: Any) -> tuple[str, Any]:
    """The name and value of whichever of the two was given."""
    if (variance is None) == (se is None):
        raise ValueError("Give one of variance and se (the square root of the variance).")
    return ("variance", variance) if se is None else ("se", se)


def require_positive(layout: Layout, name: str, noise: Array) -> None:
    advice = "It must be positive. For a rate of 0 or 1, compute it from the pooled rate."
    layout.require(noise > 0, name, noise, advice)


def tail_of(level: Any, name: str = "level") -> float:
    """The probability that an interval of this level leaves out on each side."""
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise ValueError(f"{name} is {level!r}. Give a number between 0 and 1, such as 0.95.")
    return (1 - float(level)) / 2
