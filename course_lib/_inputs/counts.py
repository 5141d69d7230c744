"""Counts, with their trials or exposures."""

from typing import Any

import numpy as np

from course_lib._inputs.design import Design, design
from course_lib._inputs.labels import Layout, by_group
from course_lib._inputs.limits import MAX_COUNT, MAX_EXPOSURE_RATIO
from course_lib._types import Array


def read_counts(
    counts: Any, sizes: Any, covariates: Any, *, binomial: bool
) -> tuple[Layout, Array, Array, Design]:
    """Raise ``ValueError`` for anything that cannot be fitted."""
    name, size_name = ("successes", "trials") if binomial else ("events", "exposure")
    layout, x = by_group(name, counts, sizes, covariates=covariates)
    layout.require_finite(name, x)
    x = _whole(layout, name, x)
    n, plan = layout.read(size_name, sizes), design(layout, covariates)
    layout.require(n > 0, size_name, n, "It must be positive. Drop a group that has no data.")
    if binomial:
        n = _whole(layout, size_name, n)
        layout.require(n >= 1, size_name, n, "Drop a group that has no data.")
        layout.require(x <= n, name, x, "That is more than its trials. Are the two swapped?")
    else:
        advice = f"The largest is over {MAX_EXPOSURE_RATIO:g} times that. Check the units."
        layout.require(n >= n.max(-1, keepdims=True) / MAX_EXPOSURE_RATIO, size_name, n, advice)
    return layout, x, n, plan


def read_future_size(layout: Layout, size: Any, rate: Array, *, binomial: bool) -> Array:
    """Further trials, or further exposure at about this rate."""
    if binomial:
        return _whole(layout, "size", layout.read("size", size))
    size = layout.not_negative("size", size)
    advice = f"That expects over {MAX_COUNT:g} events. Check the units."
    layout.require(size <= MAX_COUNT / rate, "size", size, advice)
    return size


def _whole(layout: Layout, name: str, x: Array) -> Array:
    layout.require(x >= 0, name, x, "A count must be 0 or more.")
    layout.require(x <= MAX_COUNT, name, x, f"The limit is {MAX_COUNT:g}. Use shrink instead.")
    # A count recovered as rate × size is whole only to rounding error.
    whole = np.isclose(x, x.round(), rtol=1e-14, atol=1e-9)
    layout.require(whole, name, x, "Give a whole number: the count itself, not a rate.")
    return x.round()
