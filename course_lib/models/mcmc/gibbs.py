"""Two Gibbs samplers for the two-level normal model: chapter 7 (full-bayes).

``plain`` is the textbook's. ``blocked`` is the one that the public ``gibbs`` runs.
The state has shape (chains, sets, values), and data of shape (sets, k) broadcast against it.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.random import Generator

from course_lib._types import Array
from course_lib.models._numerics import blocks, total
from course_lib.models.mcmc.draws import Draws, Run
from course_lib.models.mcmc.proposals import log_posterior, propose
from course_lib.models.mcmc.variance_prior import ScaledPrior
from course_lib.models.normal.model import Averages

Sweeps = Iterator[dict[str, Array]]


def theta_less_mu(y: Array, V: Array, mu: Array, A: Array, z: Array) -> Array:
    """A draw from equation 7.2 (gibbs-theta), less μ, made from standard normal draws z."""
    one_less_B = A / (V + A)
    return one_less_B * (y - mu) + np.sqrt(one_less_B * V) * z


def plain(y: Array, V: Array, prior: ScaledPrior, run: Run) -> Draws:
    """Draw θ, then μ and A by equation 7.3 (gibbs-top). This sticks when A is small."""

    def sweeps() -> Sweeps:
        A, mu, k = scattered_start(y, V, run), y.mean(-1, keepdims=True), y.shape[-1]
        while True:
            theta = mu + theta_less_mu(y, V, mu, A, run.rng.standard_normal((run.chains, *y.shape)))
            mu = run.rng.normal(total(theta) / k, np.sqrt(A / k))
            A = prior.update(k, total((theta - mu) ** 2), run.rng)
            yield {"theta": theta, "mu": mu, "A": A}

    values = after_warmup(sweeps(), run)
    return Draws(values, V[:, None], values["mu"])


def blocked(data: Averages, prior: ScaledPrior, run: Run) -> Draws:
    """Draw A by a Metropolis step with μ and θ integrated out, and then those two exactly.

    Proposals for t = log A do not depend on the chain, so all are drawn and weighed at once.
    """
    sets, rng = len(data.y), run.rng
    t, log_proposal = propose(data, prior, run.chains * (run.warmup + run.draws), rng)
    log_target, mean, precision = log_posterior(data, prior, t)

    def by_chain(values: Array) -> Array:
        return values.T.reshape(sets, run.chains, -1)

    held = metropolis(by_chain(log_target - log_proposal), rng)[..., run.warmup :]
    A, mean, precision = (
        np.take_along_axis(by_chain(values), held, -1).reshape(sets, -1, 1)
        for values in (np.exp(t), mean, precision)
    )
    mu = mean + rng.standard_normal(mean.shape) / np.sqrt(precision)
    y, V = data.y[:, None], data.V[:, None]
    theta = rng.standard_normal((sets, run.chains * run.draws, data.k))
    for some in blocks(run.chains * run.draws, 4 * y.size):
        theta[:, some] = mu[:, some] + theta_less_mu(y, V, mu[:, some], A[:, some], theta[:, some])
    return Draws({"theta": theta, "mu": mu, "A": A}, V, mu)


def metropolis(log_ratio: Array, rng: Generator) -> Array:
    """Which proposal each chain holds at each step, from the log of target over proposal."""
    bids = log_ratio + rng.standard_exponential(log_ratio.shape)  # minus the log of a uniform
    held, current = np.zeros(log_ratio.shape, dtype=int), log_ratio[..., 0]
    for i in range(1, log_ratio.shape[-1]):
        accept = bids[..., i] > current
        held[..., i] = np.where(accept, i, held[..., i - 1])
        current = np.where(accept, log_ratio[..., i], current)
    return held


def scattered_start(y: Array, V: Array, run: Run) -> Array:
    """First values of a variance, far enough apart that R-hat has disagreement to detect."""
    scale = (y.var(-1) + V.mean(-1))[:, None]
    return scale * np.exp(run.rng.uniform(-3, 2, (run.chains, len(y), 1)))


def after_warmup(sweeps: Sweeps, run: Run) -> dict[str, Array]:
    """Gather the sweeps that are kept, in the shape that ``Draws`` holds."""
    kept: dict[str, Array] = {}
    for i, state in enumerate(islice(sweeps, run.warmup, run.warmup + run.draws)):
        for name, value in state.items():
            if not i:
                kept[name] = np.empty((value.shape[1], run.chains, run.draws, value.shape[2]))
            kept[name][:, :, i] = value.swapaxes(0, 1)
    return {name: a.reshape(len(a), -1, a.shape[-1]) for name, a in kept.items()}
