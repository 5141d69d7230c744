"""Proposals for the blocked sampler of chapter 7 (full-bayes), from an outline of its target.

The log posterior of t = log A is evaluated at knots and joined by straight lines. That outline is
easy to draw from, and so close to the target that nearly every proposal is accepted.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import dot, refine, total
from course_lib.models.mcmc.variance_prior import ScaledPrior
from course_lib.models.normal.model import Averages, at_each_A

#: A density this many log units below the peak needs no accurate outline.
_DEEP = 25.0


def log_posterior(data: Averages, prior: ScaledPrior, t: Array) -> tuple[Array, Array, Array]:
    """Equation 5.5 (restricted-likelihood) times the prior, with μ̂ and its precision, at each t."""
    log_L, mean, precision = at_each_A(
        data, np.exp(t), lambda fit: (fit.log_L, fit.steps[0].slope, fit.steps[0].precision)
    )
    return log_L + prior.log_density(t), mean, precision


def propose(
    data: Averages, prior: ScaledPrior, count: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Draws of t, along the first axis, and the log density of the outline at each."""
    knots, height = (values[..., 0].T for values in _outline(data, prior))
    # Within a cell the outline is an exponential density, which falls from its higher end.
    left_higher = height[:, :-1] > height[:, 1:]
    top = np.maximum(height[:, :-1], height[:, 1:])
    fall = np.maximum(abs(np.diff(height)), 1e-9)
    start = np.where(left_higher, knots[:, :-1], knots[:, 1:])
    span = np.where(left_higher, 1, -1) * np.diff(knots)
    lost = np.expm1(-fall)
    cdf = np.cumsum(np.exp(top) * abs(span) * -lost / fall, axis=-1)
    u, v = rng.random((2, len(knots), count))
    cell = np.array([row.searchsorted(row[-1] * at) for row, at in zip(cdf, u, strict=True)])
    at = np.arange(len(knots))[:, None], cell
    drop = -np.log1p(v * lost[at])
    return (start[at] + span[at] * drop / fall[at]).T[..., None], (top[at] - drop).T[..., None]


def _outline(data: Averages, prior: ScaledPrior) -> tuple[Array, Array]:
    """Knots in t, and the log density at each."""

    def too_coarse(t: Array, height: Array) -> Array:
        # No peak is sharper than the number of groups and imaginary groups allows.
        bulge = (data.k + abs(prior.df)) * np.diff(t, axis=0) ** 2 / 8
        depth = height.max(0) - np.maximum(height[:-1], height[1:])
        return bulge > 0.5 + np.where(depth < _DEEP, depth / 2, depth - _DEEP / 2)

    low, high = _reach(data, prior)
    start = low + (high - low) * np.linspace(0, 1, 25)[:, None, None]
    t, height = refine(lambda t: log_posterior(data, prior, t)[:1], start, too_coarse)
    return t, height - height.max(0)


def _reach(data: Averages, prior: ScaledPrior) -> tuple[Array, Array]:
    """The values of t outside which the posterior is lost in rounding."""
    (y, V, _), k = data, data.k
    if prior.squares.all():
        low = np.log(prior.squares / (k + abs(prior.df) + 100)) - 2
    else:
        low = np.log(0.01 / total(1 / V)) + 2 * _DEEP / prior.df
    far = 10 * (k * V.max(-1, keepdims=True) + dot(y, y) + prior.squares)
    return low, np.log(far) + 2 * _DEEP / (k - 1 + prior.df)
