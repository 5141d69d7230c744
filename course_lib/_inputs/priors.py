"""The arguments of ``learn_prior``, and of its fit's ``local_fdr``."""

from numbers import Real
from typing import Any

import numpy as np

from course_lib._inputs.averages import Observed, read_averages, require_small_batch
from course_lib._inputs.limits import MAX_CELLS, MAX_DISTANCE, MAX_POINTS
from course_lib._types import Array
from course_lib.models.normal.model import Averages


def read_about_median(y: Any, variance: Any, se: Any) -> tuple[Observed, Averages]:
    """Averages measured from their median, so that no grid depends on the order of the groups."""
    observed, (_, V, X) = read_averages(y, variance, se)
    require_small_batch(observed.layout, "Split it up, or use shrink.")
    origin = np.quantile(observed.y, 0.5, axis=-1, keepdims=True, method="lower")
    z, layout = (observed.y - origin) / observed.unit, observed.layout
    near = (abs(z) < MAX_DISTANCE * np.sqrt(V)).reshape(layout.shape)
    advice = f"That is over {MAX_DISTANCE:g} standard errors from the median. Check the units."
    layout.require(near, "y", observed.y.reshape(layout.shape), advice)
    return observed._replace(origin=origin), Averages(z, V, X)


def require_few(count: int, what: str, k: int) -> None:
    """Refuse a prior of more curves or grid points than memory allows for k groups."""
    limit = min(MAX_POINTS, MAX_CELLS // k)
    if count > limit:
        raise ValueError(
            f"y covers too many standard errors: it needs {count:,} {what}, and the limit for "
            f"{k:,} groups is {limit:,}. Check the units, fit fewer groups, or use shrink."
        )


def read_null_range(low: Any, high: Any) -> Array:
    real = isinstance(low, Real) and isinstance(high, Real)
    if not (real and low < high and (np.isfinite(low) or np.isfinite(high))):
        raise ValueError(
            f"low is {low!r} and high is {high!r}. Give one or both ends of the range of "
            "true means that count as null, with low below high."
        )
    return np.array([low, high])
