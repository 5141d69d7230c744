"""A sampler for known variances that draws A, μ and θ as one block, and so has no funnel.

With μ and θ integrated out, t = log A has a density that is cheap to evaluate. A Metropolis
step proposes from a close outline of it, and corrects the small difference. Proposals do not
depend on the chain, so all are drawn and weighed at once. Then μ and θ follow exactly.

Here chains and draws share one axis, between the data sets and the groups.
"""

import numpy as np

from course_lib.models.draws import Draws, Run
from course_lib.models.groups import Array, blocks
from course_lib.models.variance_prior import Priors

#: A density this many log units below the peak needs no accurate outline.
_DEEP = 25.0


def marginal(y: Array, V: Array, prior: Priors, t: Array) -> Array:
    """The log posterior of t, of shape (sets, values), stacked with μ̂ and its precision."""
    out = np.empty((3, *t.shape))
    # The sum of squares may be expanded safely, as y is measured from its most precise value.
    powers = np.stack([np.ones_like(y), y, y * y], axis=-1)
    A = np.exp(t)[..., None]
    for some in blocks(t.shape[1], 4 * y.size):
        w = 1 / (V[:, None] + A[:, some])
        precision, total, squares = np.moveaxis(w @ powers, -1, 0)
        mean = total / precision
        D = np.log(precision) - np.log(w, out=w) @ np.ones(y.shape[1])
        out[:, :, some] = -(D + squares - mean * total) / 2, mean, precision
    out[0] += prior.log_density(t)
    return out


def _reach(y: Array, V: Array, prior: Priors) -> tuple[Array, Array]:
    """The values of t outside which the posterior is lost in rounding."""
    k = y.shape[1]
    if prior.squares.all():
        low = np.log(prior.squares / (k + abs(prior.df) + 100)) - 2
    else:
        low = np.log(0.01 / (1 / V).sum(-1, keepdims=True)) + 2 * _DEEP / prior.df
    far = 10 * (k * V.max(-1) + np.vecdot(y, y))[:, None] + 10 * prior.squares
    return low, np.log(far) + 2 * _DEEP / (k - 1 + prior.df)


def outline(y: Array, V: Array, prior: Priors) -> tuple[Array, Array]:
    """Knots in t, and the log density at each, close enough to be joined by straight lines."""
    low, high = _reach(y, V, prior)
    new = low + (high - low) * np.linspace(0, 1, 25)
    known, rows = np.empty((2, len(y), 0)), np.arange(len(y))[:, None]
    while new.size:
        known = np.concatenate([known, (new, marginal(y, V, prior, new)[0])], axis=-1)
        t, height = known = known[:, rows, known[0].argsort(-1)]
        # No peak is sharper than the number of groups and imaginary groups allows.
        bulge = (y.shape[1] + abs(prior.df)) * np.diff(t) ** 2 / 8
        depth = height.max(-1, keepdims=True) - np.maximum(height[:, :-1], height[:, 1:])
        need = bulge / np.where(depth < _DEEP, 0.5 + depth / 2, depth - _DEEP / 2 + 0.5)
        # Cells on either side of a knot can tie, and rounding error must not choose between them.
        order = np.argsort(-need.astype(np.float32), axis=-1, kind="stable")
        worst = order[:, : (need > 1).sum(-1).max()]
        new = (t[rows, worst] + t[rows, worst + 1]) / 2
    return t, height - height.max(-1, keepdims=True)


def propose(knots: Array, height: Array, count: int, rng: np.random.Generator) -> Array:
    """Draws from the outline, stacked with the log density of the outline at each."""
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
    return np.array([start[at] + span[at] * drop / fall[at], top[at] - drop])


def metropolis(excess: Array, rng: np.random.Generator) -> Array:
    """Which proposal each chain holds at each step, along the last axis.

    ``excess`` is the log of the target over the proposal. Nearly every proposal beats any that
    could be held before it, so we suppose all accepted, and mend the path until it is consistent.
    """
    flat, steps = excess.ravel(), excess.shape[-1]
    bid = flat + rng.standard_exponential(flat.size)
    bid[::steps] = np.inf
    held = np.arange(flat.size)
    doubtful = held[1:].copy()
    while doubtful.size:
        before = held[doubtful - 1]
        now = np.where(bid[doubtful] > flat[before], doubtful, before)
        changed = doubtful[now != held[doubtful]]
        held[doubtful] = now
        doubtful = changed[changed < flat.size - 1] + 1
    return held.reshape(excess.shape) % steps


def sample(y: Array, V: Array, prior: Priors, run: Run) -> Draws:
    """Draw from the posterior of the two-level model, for y and V of shape (sets, k)."""
    (sets, k), rng = y.shape, run.rng
    t, proposed = propose(*outline(y, V, prior), run.chains * (run.warmup + run.draws), rng)
    height, mean, precision = marginal(y, V, prior, t)
    by_chain = (sets, run.chains, -1)
    held = metropolis((height - proposed).reshape(by_chain), rng)[..., run.warmup :]
    A, mean, precision = (
        np.take_along_axis(a.reshape(by_chain), held, axis=-1).reshape(sets, -1, 1)
        for a in (np.exp(t), mean, precision)
    )
    mu = mean + rng.standard_normal(mean.shape) / np.sqrt(precision)
    y, V = y[:, None], V[:, None]
    theta = rng.standard_normal((sets, A.shape[1], k))
    for some in blocks(A.shape[1], 4 * y.size):
        kept = A[:, some] / (V + A[:, some])
        theta[:, some] *= np.sqrt(kept * V)
        theta[:, some] += mu[:, some] + kept * (y - mu[:, some])
    return Draws({"theta": theta, "mu": mu, "A": A}, V, mu)
