"""Gibbs samplers for the two larger models of chapter 7 (full-bayes), built from one sweep."""

import numpy as np
from numpy.random import Generator

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import total
from course_lib.models.mcmc.draws import Draws, Run
from course_lib.models.mcmc.gibbs import Sweeps, after_warmup, scattered_start, theta_less_mu
from course_lib.models.mcmc.variance_prior import ScaledPrior


def draw_gaps_and_A(
    y: Array, V: Array, mu: Array, A: Array, prior: ScaledPrior, rng: Generator
) -> tuple[Array, Array]:
    """Draw the gaps θ_i − μ, and A given them. Then interweave: stretch both by one factor.

    Plain draws move well when A is large, and stretching when it is small. The factor is a
    slope in the regression of the residuals y_i − μ on the gaps. It is drawn as if the prior were
    flat in √A, and a Metropolis test puts the real prior back.
    """
    gaps = theta_less_mu(y, V, mu, A, rng.standard_normal((len(A), *y.shape[-2:])))
    A = prior.update(gaps.shape[-1], total(gaps**2), rng)
    precision = total(gaps**2 / V)
    slope = total(gaps * (y - mu) / V) / precision
    slope += rng.standard_normal(A.shape) / np.sqrt(precision)
    log_ratio = -(prior.df + 1) * np.log(abs(slope)) - prior.squares / (2 * A) * (slope**-2 - 1)
    slope = np.where(log_ratio + rng.standard_exponential(A.shape) > 0, slope, 1)
    return gaps * slope, A * slope**2


def sweep(y: Array, V: Array, A: Array, prior: ScaledPrior, rng: Generator) -> dict[str, Array]:
    """Update a two-level model. Drawing μ with θ integrated out frees it when A is small."""
    w = formulas.weights(V, A)
    precision = total(w)
    mu = formulas.common_mean(y, w) + rng.standard_normal(A.shape) / np.sqrt(precision)
    gaps, A = draw_gaps_and_A(y, V, mu, A, prior, rng)
    return {"theta": mu + gaps, "mu": mu, "A": A}


def own_sigmas(
    y: Array, n: Array, squares: Array, prior: ScaledPrior, sigma_prior: ScaledPrior, run: Run
) -> Draws:
    """Equation 7.6 (gibbs-sigma): y_i averages n_i values, with these ``squares`` about it."""

    def sweeps() -> Sweeps:
        sigma2 = (squares + sigma_prior.squares) / (n - 1 + sigma_prior.df)
        state = {"A": scattered_start(y, sigma2 / n, run)}
        while True:
            state = sweep(y, sigma2 / n, state["A"], prior, run.rng)
            sigma2 = sigma_prior.update(n, squares + n * (y - state["theta"]) ** 2, run.rng)
            yield state | {"sigma2": sigma2}

    values = after_warmup(sweeps(), run)
    return Draws(values, values["sigma2"] / n[:, None], values["mu"])


def three_levels(
    y: Array, V: Array, parent: Array, prior: ScaledPrior, top_prior: ScaledPrior, run: Run
) -> Draws:
    """Equation 7.7 (three-levels), where ``parent`` numbers each group's family from 0.

    With θ integrated out, each parent has a weighted mean with a known variance. So the top of
    the model is a two-level model too, and takes the same sweep.
    """
    order = np.argsort(parent, kind="stable")
    firsts = np.flatnonzero(np.diff(parent[order], prepend=-1))

    def by_parent(values: Array) -> Array:
        return np.add.reduceat(values[..., order], firsts, axis=-1)

    def sweeps() -> Sweeps:
        A, A0 = scattered_start(y, V, run), scattered_start(y, V, run)
        while True:
            w = formulas.weights(V, A)
            precision = by_parent(w)
            top = sweep(by_parent(w * y) / precision, 1 / precision, A0, top_prior, run.rng)
            mu, A0 = top["theta"][..., parent], top["A"]
            gaps, A = draw_gaps_and_A(y, V, mu, A, prior, run.rng)
            yield {"theta": mu + gaps, "mu": top["theta"], "A": A, "mu0": top["mu"], "A0": A0}

    values = after_warmup(sweeps(), run)
    return Draws(values, V[:, None], values["mu"].mean(1, keepdims=True)[..., parent])
