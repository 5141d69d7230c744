"""Averages and their variances: checked, and put in the units that the models work in."""

from typing import Any, NamedTuple

import numpy as np

from course_lib._inputs.design import Design, design
from course_lib._inputs.labels import TRANSPOSED, Layout, by_group, layout_of
from course_lib._inputs.limits import MAX_ONE_BY_ONE, MAX_SETS, MAX_SPAN
from course_lib._types import Array
from course_lib.models.normal.model import Averages


class Observed(NamedTuple):
    """Checked values, one row for each data set. A model works on (y − origin) / unit."""

    layout: Layout
    y: Array
    origin: Array
    unit: Array
    design: Design


def read_averages(
    y: Any, variance: Any, se: Any = None, covariates: Any = None, target: Any = None
) -> tuple[Observed, Averages]:
    """Raise ``ValueError`` for anything that cannot be fitted."""
    name, given = _noise_given(variance, se)
    if covariates is not None and target is not None:
        raise ValueError("Give covariates to estimate a target, or a known target, but not both.")
    layout, values = by_group("y", y, variance, se, target, covariates=covariates)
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
        read_se(layout, variance, se)
        advice = f"That is over {MAX_SPAN:g} times the smallest standard error. Check the units."
        layout.require(abs(z).reshape(layout.shape) < MAX_SPAN, "y", values, advice)
        layout.require(V.reshape(layout.shape) < MAX_SPAN**2, name, noise, advice)
    return Observed(layout, y, origin, unit, plan), Averages(z, V, plan.X)


def read_se(layout: Layout, variance: Any, se: Any) -> Array:
    """The standard errors, from whichever of the two was given."""
    name, given = _noise_given(variance, se)
    noise = layout.read(name, given)
    advice = "It must be positive. For a rate of 0 or 1, compute it from the pooled rate."
    layout.require(noise > 0, name, noise, advice)
    return np.sqrt(noise) if se is None else noise


def _noise_given(variance: Any, se: Any) -> tuple[str, Any]:
    if (variance is None) == (se is None):
        raise ValueError("Give one of variance and se (the square root of the variance).")
    return ("variance", variance) if se is None else ("se", se)


def require_equal_variances(layout: Layout, data: Averages, variance: Any, se: Any) -> None:
    name, given = _noise_given(variance, se)
    advice = f"method='stein' needs the same {name} in every group. Use method='bayes'."
    equal = data.V.reshape(layout.shape) <= 1 + 2e-9
    layout.require(equal, name, layout.broadcast(name, given), advice)


def require_small_batch(layout: Layout, advice: str) -> None:
    """For a method that takes its data sets one by one."""
    size, sets = np.prod(layout.shape), np.prod(layout.shape[:-1], dtype=int)
    if size > MAX_ONE_BY_ONE:
        limit = f"{size:,} values; the limit is {MAX_ONE_BY_ONE:,}. {advice}"
    elif sets > MAX_SETS:
        limit = f"{sets:,} data sets; the limit is {MAX_SETS:,}. {TRANSPOSED.format(layout.name)}"
    else:
        return
    raise ValueError(f"{layout.name} has {limit}")


def read_fitted(
    y: Any, variance: Any, mean: Any, A: Any, covariates: Any, *, known_target: bool = False
) -> tuple[Observed, Averages, Array]:
    """A fit's y − μ, V and A, in units of each data set's smallest standard error."""
    observed, data = read_averages(y, variance, None, covariates, mean if known_target else None)
    layout, unit = observed.layout, observed.unit
    if layout.groups is None:
        layout = layout_of("y", layout.shape, mean)
    if not known_target:
        mu = layout.read("prior_mean", mean).reshape(data.y.shape)
        data = data._replace(y=data.y - (mu - mu[:, :1]) / unit)
    A = layout.by_set("prior_variance", A)
    if not np.all(np.isfinite(A) & (A >= 0)):
        raise ValueError("prior_variance must be finite, and 0 or more.")
    return observed._replace(layout=layout), data, A / unit / unit


def read_summaries(y: Any, sd: Any, n: Any) -> tuple[Layout, Array, Array, Array]:
    """The mean, standard deviation and number of each group's rows. One row has an sd of 0."""
    layout, means = by_group("y", y, sd, n)
    layout.require_finite("y", means)
    size = layout.read("n", n)
    layout.require((size >= 1) & (size % 1 == 0), "n", size, "Give a whole number, 1 or more.")
    spread = layout.not_negative("sd", np.where(size == 1, 0, layout.broadcast("sd", sd)))
    return layout, means, spread, size
