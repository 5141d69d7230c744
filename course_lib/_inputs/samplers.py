"""Check what the samplers take beyond the data: priors, the length of a run, and parents."""

from numbers import Real
from typing import Any

import numpy as np

from course_lib._inputs.labels import Layout, is_pandas, number_labels, numbers
from course_lib._inputs.limits import MAX_DF, MAX_DRAWN, MAX_SPAN, MAX_SWEEPS
from course_lib._inputs.options import whole_number
from course_lib._types import Array
from course_lib.models.mcmc.draws import Run
from course_lib.models.mcmc.variance_prior import ScaledPrior, VariancePrior

#: A posterior within this many degrees of freedom of improper has tails that outrun floats.
MARGIN = 0.5


def read_run(chains: Any, draws: Any, warmup: Any, rng: Any, values: int) -> Run:
    chains, draws = whole_number("chains", chains, 1), whole_number("draws", draws, 4)
    warmup = whole_number("warmup", warmup, 0)
    if warmup + draws > MAX_SWEEPS:
        raise ValueError(f"warmup + draws is over the limit of {MAX_SWEEPS:,}. Run more chains.")
    if (drawn := chains * (warmup + draws) * values) > MAX_DRAWN:
        raise ValueError(
            f"chains × (warmup + draws) × the size of y is {drawn:,}; the limit is "
            f"{MAX_DRAWN:,}. Ask for fewer draws, or fit fewer data sets at a time."
        )
    return Run(chains, draws, warmup, np.random.default_rng(rng))


def _require_a_prior(name: str, prior: Any) -> None:
    if not (isinstance(prior, VariancePrior) and all(isinstance(v, Real) for v in prior)):
        raise ValueError(f"{name} is {prior!r}. Give a VariancePrior(df, squares) of two numbers.")
    if not (abs(prior.df) <= MAX_DF and 0 <= prior.squares < np.inf):
        raise ValueError(
            f"{name} is {prior!r}. Give a df within ±{MAX_DF:g}, and finite squares of 0 or more."
        )


def in_units(name: str, prior: VariancePrior, unit: Array) -> ScaledPrior:
    with np.errstate(over="ignore"):
        squares = prior.squares / unit / unit
    if prior.squares and not ((squares > MAX_SPAN**-2) & (squares < MAX_SPAN**2)).all():
        raise ValueError(f"{name} has squares far out of scale with the data. Check the units.")
    return ScaledPrior(prior.df, squares)


def spread_prior(
    name: str, prior: Any, unit: Array, data_df: float, of: str = "groups"
) -> ScaledPrior:
    """Refuse a prior on the variance between means unless the posterior is proper.

    The likelihood is level near 0, and falls like the power −data_df/2 far away.
    """
    _require_a_prior(name, prior)

    def verdict(room: float) -> str:
        return "an improper posterior" if room <= 0 else "a posterior too nearly improper to sample"

    if not prior.squares and -prior.df < MARGIN:
        raise ValueError(
            f"{name} gives {verdict(-prior.df)}: its weight piles up at a variance of 0. "
            f"Use a df of {-MARGIN} or less, such as VariancePrior(-1), or positive squares."
        )
    if prior.df + data_df < MARGIN:
        raise ValueError(
            f"{name} gives {verdict(prior.df + data_df)}: there are too few {of} to rule out "
            f"huge variances. Add {np.ceil(MARGIN - prior.df - data_df):g} more, or give {name} a "
            f"df of {MARGIN - data_df:g} or more."
        )
    return in_units(name, prior, unit)


def rough_se(layout: Layout, sd: Array, n: Array, prior: Any) -> Array:
    """Standard errors under ``sigma_prior``, which is refused unless the posterior is proper."""
    _require_a_prior("sigma_prior", prior)
    advice = "That leaves the posterior improper, or nearly. Give sigma_prior positive {}."
    df = n - 1 + prior.df
    layout.require(df >= MARGIN, "n", n, advice.format("df and squares"))
    root = np.hypot(sd * np.sqrt(n - 1), np.sqrt(prior.squares))
    layout.require(root > 0, "sd", sd, advice.format("squares"))
    return root / np.sqrt(df * n)


def read_parents(layout: Layout, parents: Any) -> Array:
    """Number each group's parent from 0, in sorted order of their labels."""
    if is_pandas(parents):
        parents = layout.align("parents", parents, axis=0)
    if np.shape(parents) != layout.shape[-1:]:
        raise ValueError(
            f"parents has shape {np.shape(parents)}. "
            f"Give one label for each of the {layout.shape[-1]} groups."
        )
    _, codes = number_labels(parents)
    layout.require(codes >= 0, "parents", np.full(len(codes), np.nan), "Give it a label.")
    return codes


def read_draws(draws: Any) -> tuple[Array, tuple[int, ...]]:
    """Draws with axes (quantities, chains, draws), and the shape that the quantities came in."""
    values = numbers("draws", draws)
    if values.ndim < 2 or values.shape[1] < 4 or not values.size:
        raise ValueError(
            f"draws has shape {values.shape}. Give a row for each chain, of 4 draws or more."
        )
    x = np.moveaxis(values.reshape(*values.shape[:2], -1), -1, 0)
    for fine, problem in (
        (np.isfinite(x).all((1, 2)), "is missing or infinite"),
        (x.max((1, 2)) > x.min((1, 2)), "never changes"),
    ):
        if not fine.all():
            raise ValueError(f"draws {problem} for quantity {fine.argmin()}. Check the sampler.")
    return x, values.shape[2:]
