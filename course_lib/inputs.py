"""Check the arguments of ``shrink``, and put them in the units that the models work in."""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from course_lib.design import Design, design
from course_lib.labels import Layout, is_pandas, numbers
from course_lib.models.groups import Array, Groups

#: How many of the smallest standard error the data may span before floats run out.
MAX_SPAN = 1e30


class Observed(NamedTuple):
    """Checked values, one row for each data set. A model works on (y − origin) / unit."""

    layout: Layout
    y: Array
    origin: Array
    unit: Array
    design: Design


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
    plan = design(layout, covariates, known_target=target is not None)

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
    return Observed(layout, y, origin, unit, plan), Groups(z, V, plan.X)


def layout_of(shape: tuple[int, ...], *by_group: Any, covariates: Any = None) -> Layout:
    """Take labels from the first argument that has one for each group."""
    for value in by_group:
        if is_pandas(value) and value.shape[-1] == shape[-1]:
            sets = value.index if value.ndim == 2 and value.shape == shape else None
            return Layout(shape, value.axes[-1], sets)
    if is_pandas(covariates) and len(covariates) == shape[-1]:
        return Layout(shape, covariates.index)
    return Layout(shape)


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
