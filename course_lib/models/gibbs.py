"""Gibbs samplers, built from the steps of one level of a normal model.

The state has shape (chains, sets, values), and data of shape (sets, k) broadcast against it.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.random import Generator

from course_lib.models.draws import Draws, Run
from course_lib.models.groups import Array
from course_lib.models.variance_prior import Priors

Sweeps = Iterator[dict[str, Array]]


def _total(values: Array) -> Array:
    return values.sum(-1, keepdims=True)


def draw_means(y: Array, V: Array, mu: Array, A: Array, rng: Generator) -> Array:
    """θ_i | μ, A, y ~ N(B_i μ + (1 − B_i) y_i, (1 − B_i) V_i), returned as θ_i − μ."""
    kept = A / (V + A)
    return kept * (y - mu) + np.sqrt(kept * V) * rng.standard_normal(kept.shape)


def draw_spread(
    residual: Array, V: Array, gaps: Array, prior: Priors, rng: Generator
) -> tuple[Array, Array]:
    """Draw A given the gaps θ_i − μ, then interweave: stretch the gaps and √A by one factor.

    The first step moves well when A is large and the second when it is small. The factor is a
    slope in the regression of the residuals y_i − μ on the gaps. It is drawn as if the prior were
    flat in √A, and a Metropolis test puts the real prior back.
    """
    A = prior.update(gaps.shape[-1], _total(gaps**2), rng)
    precision = _total(gaps**2 / V)
    slope = _total(gaps * residual / V) / precision
    slope += rng.standard_normal(A.shape) / np.sqrt(precision)
    gain = -(prior.df + 1) * np.log(abs(slope)) - prior.squares / (2 * A) * (slope**-2 - 1)
    slope = np.where(gain + rng.standard_exponential(A.shape) > 0, slope, 1)
    return gaps * slope, A * slope**2


def sweep(y: Array, V: Array, A: Array, prior: Priors, rng: Generator) -> dict[str, Array]:
    """Update a two-level model. Drawing μ with θ integrated out frees it when A is small."""
    w = 1 / (V + A)
    precision = _total(w)
    mu = _total(w * y) / precision + rng.standard_normal(A.shape) / np.sqrt(precision)
    gaps, A = draw_spread(y - mu, V, draw_means(y, V, mu, A, rng), prior, rng)
    return {"theta": mu + gaps, "mu": mu, "A": A}


def _start(y: Array, V: Array, run: Run) -> Array:
    """Scattered first values of a variance, so that R-hat has disagreement to detect."""
    scale = (y.var(-1) + V.mean(-1))[:, None]
    return scale * np.exp(run.rng.uniform(-3, 2, (run.chains, len(y), 1)))


def _keep(sweeps: Sweeps, run: Run) -> dict[str, Array]:
    """Gather the sweeps after warm-up, in the shape that ``Draws`` holds."""
    kept: dict[str, Array] = {}
    for i, state in enumerate(islice(sweeps, run.warmup, run.warmup + run.draws)):
        for name, value in state.items():
            if not i:
                kept[name] = np.empty((value.shape[1], run.chains, run.draws, value.shape[2]))
            kept[name][:, :, i] = value.swapaxes(0, 1)
    return {name: a.reshape(len(a), -1, a.shape[-1]) for name, a in kept.items()}


def plain(y: Array, V: Array, prior: Priors, run: Run) -> Draws:
    """The textbook sampler, which draws θ, μ and A in turn and sticks when A is small."""

    def sweeps() -> Sweeps:
        A, mu, k = _start(y, V, run), y.mean(-1, keepdims=True), y.shape[-1]
        while True:
            theta = mu + draw_means(y, V, mu, A, run.rng)
            mu = run.rng.normal(_total(theta) / k, np.sqrt(A / k))
            A = prior.update(k, _total((theta - mu) ** 2), run.rng)
            yield {"theta": theta, "mu": mu, "A": A}

    values = _keep(sweeps(), run)
    return Draws(values, V[:, None], values["mu"])


def own_sigmas(
    y: Array, n: Array, squares: Array, prior: Priors, sigma_prior: Priors, run: Run
) -> Draws:
    """Each y_i averages n_i observations, with these ``squares`` about it and a σ_i of its own."""

    def sweeps() -> Sweeps:
        sigma2 = (squares + sigma_prior.squares) / (n - 1 + sigma_prior.df)
        state = {"A": _start(y, sigma2 / n, run)}
        while True:
            state = sweep(y, sigma2 / n, state["A"], prior, run.rng)
            sigma2 = sigma_prior.update(n, squares + n * (y - state["theta"]) ** 2, run.rng)
            yield state | {"sigma2": sigma2}

    values = _keep(sweeps(), run)
    return Draws(values, values["sigma2"] / n[:, None], values["mu"])


def three_levels(
    y: Array, V: Array, parent: Array, prior: Priors, top_prior: Priors, run: Run
) -> Draws:
    """θ_i ~ N(μ_s, A), where s = parent[i] counts from 0, and μ_s ~ N(μ0, A0).

    With θ integrated out, each parent has a weighted mean with a known variance. So the top of
    the model is a two-level model too, and takes the same sweep.
    """
    order = np.argsort(parent, kind="stable")
    firsts = np.flatnonzero(np.diff(parent[order], prepend=-1))

    def by_parent(values: Array) -> Array:
        return np.add.reduceat(values[..., order], firsts, axis=-1)

    def sweeps() -> Sweeps:
        A, A0 = _start(y, V, run), _start(y, V, run)
        while True:
            w = 1 / (V + A)
            precision = by_parent(w)
            top = sweep(by_parent(w * y) / precision, 1 / precision, A0, top_prior, run.rng)
            mu, A0 = top["theta"][..., parent], top["A"]
            gaps, A = draw_spread(y - mu, V, draw_means(y, V, mu, A, run.rng), prior, run.rng)
            yield {"theta": mu + gaps, "mu": top["theta"], "A": A, "mu0": top["mu"], "A0": A0}

    values = _keep(sweeps(), run)
    return Draws(values, V[:, None], values["mu"].mean(1, keepdims=True)[..., parent])
