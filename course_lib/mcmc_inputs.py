"""Check what the samplers take beyond the data: priors, the length of a run, and parents."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from course_lib.inputs import MAX_SPAN
from course_lib.labels import Layout, is_pandas
from course_lib.models.draws import Run
from course_lib.models.groups import Array
from course_lib.models.variance_prior import Priors, VariancePrior

#: The most values of θ that one call draws, and the most sweeps in a chain.
MAX_DRAWN, MAX_SWEEPS = 50_000_000, 200_000
#: A posterior within this many degrees of freedom of improper has tails that outrun floats.
MARGIN = 0.5
MAX_DF = 1e9


def read_run(chains: Any, draws: Any, warmup: Any, rng: Any, values: int) -> Run:
    for name, count, least in (("chains", chains, 1), ("draws", draws, 4), ("warmup", warmup, 0)):
        if not isinstance(count, Integral) or int(count) < least:
            raise ValueError(f"{name} is {count!r}. Give a whole number, {least} or more.")
    chains, draws, warmup = int(chains), int(draws), int(warmup)
    if warmup + draws > MAX_SWEEPS:
        raise ValueError(f"warmup + draws is over the limit of {MAX_SWEEPS:,}. Run more chains.")
    if (drawn := chains * (warmup + draws) * values) > MAX_DRAWN:
        raise ValueError(
            f"chains × (warmup + draws) × the size of y is {drawn:,}; the limit is "
            f"{MAX_DRAWN:,}. Ask for fewer draws, or fit fewer data sets at a time."
        )
    return Run(chains, draws, warmup, np.random.default_rng(rng))


def check_prior(name: str, prior: Any) -> None:
    if not (isinstance(prior, VariancePrior) and all(isinstance(v, Real) for v in prior)):
        raise ValueError(f"{name} is {prior!r}. Give a VariancePrior(df, squares) of two numbers.")
    if not (abs(prior.df) <= MAX_DF and 0 <= prior.squares < np.inf):
        raise ValueError(
            f"{name} is {prior!r}. Give a df within ±{MAX_DF:g}, and finite squares of 0 or more."
        )


def in_units(name: str, prior: VariancePrior, unit: Array) -> Priors:
    with np.errstate(over="ignore"):
        squares = prior.squares / unit / unit
    if prior.squares and not ((squares > MAX_SPAN**-2) & (squares < MAX_SPAN**2)).all():
        raise ValueError(f"{name} has squares far out of scale with the data. Check the units.")
    return Priors(prior.df, squares)


def spread_prior(name: str, prior: Any, unit: Array, data_df: float) -> Priors:
    """Refuse a prior on the variance between means unless the posterior is proper.

    The likelihood is level near 0, and falls like the power −data_df/2 far away.
    """
    check_prior(name, prior)

    def verdict(room: float) -> str:
        return "an improper posterior" if room <= 0 else "a posterior too nearly improper to sample"

    if not prior.squares and -prior.df < MARGIN:
        raise ValueError(
            f"{name} gives {verdict(-prior.df)}: its weight piles up at a variance of 0. "
            f"Use a df of {-MARGIN} or less, such as VariancePrior(-1), or positive squares."
        )
    if prior.df + data_df < MARGIN:
        raise ValueError(
            f"{name} gives {verdict(prior.df + data_df)}: the data are too few to rule out huge "
            f"variances. Add data, or use a df of {MARGIN - data_df:g} or more."
        )
    return in_units(name, prior, unit)


def read_parents(layout: Layout, parents: Any) -> Array:
    """Number each group's parent from 0, in sorted order of their labels."""
    if is_pandas(parents):
        parents = layout.align("parents", parents, axis=0)
    if np.shape(parents) != layout.shape[-1:]:
        raise ValueError(
            f"parents has shape {np.shape(parents)}. "
            f"Give one label for each of the {layout.shape[-1]} groups."
        )
    codes = _codes(parents)
    layout.require(codes >= 0, "parents", np.full(len(codes), np.nan), "Give it a label.")
    return codes


def _codes(labels: Any) -> Array:
    """Each label's place among the distinct ones, numbers before text, or −1 if it is missing."""
    if hasattr(labels, "factorize"):  # pandas has its own missing values and orders of categories
        import pandas as pd

        return pd.Series(labels).factorize(sort=True)[0]
    known = {label for label in labels if label is not None and label == label}
    ordered = sorted(known, key=lambda label: (isinstance(label, str), label))
    places = {label: place for place, label in enumerate(ordered)}
    return np.array([places.get(label, -1) for label in labels])
