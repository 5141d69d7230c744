"""The beta-binomial and gamma-Poisson likelihoods, and the prior mean that fits best given M.

    x_i | θ_i ~ Binomial(n_i, θ_i)    θ_i ~ Beta(Mμ_i, M(1 − μ_i))    logit μ_i = η_i
    x_i | θ_i ~ Poisson(n_i θ_i)      θ_i ~ Gamma(Mμ_i, rate M)       log μ_i = η_i

The prior is worth M trials, or M units of exposure, and η = βX. The second model is the first
with 1 − μ replaced by 1, so they share their code. Arrays have axes (sets, values of M, rows).

With covariates, a rare kind of group and a common kind cannot share M, or the rare kind's true
rates would vary far more for their size. They share the shape s = M_i μ_i (1 − μ_i) instead, so
that log θ_i or logit θ_i has a variance near 1/s in every group. For rates, that is negative
binomial regression. ``shared`` is whichever the groups share, M or s.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import blocks
from course_lib.models.counts.rising import log_rising, rising_slopes


class Counts(NamedTuple):
    """Data sets that share a design. One row may stand for several identical groups."""

    x: Array  #: (sets, rows)
    n: Array  #: (sets, rows)
    X: Array  #: (r, rows), orthonormal once each row is repeated
    repeats: Array  #: (rows,)
    binomial: bool
    centre: Array | None = None  #: (sets, rows), of the prior for β if the groups share a shape

    @property
    def share_shape(self) -> bool:
        return self.centre is not None

    def sharing_shape(self) -> "Counts":
        """A small s lets the data allow almost any μ, and Jeffreys's prior would then carry a rare
        rate far upward. So centre that prior on each row's rate plus four times the pooled rate.
        """
        (mu, rest), y = self.pooled(), self.x / self.n
        centre = y + 4 * mu
        if self.binomial:  # as odds, and likewise for failures
            centre = centre / (1 + 4 * mu) * (1 + 4 * rest) / (1 - y + 4 * rest)
        return self._replace(centre=centre)

    def worth(self, shared: Array, mu: Array, rest: Array) -> Array:
        """Each M_i."""
        return shared[..., None] / (mu * rest) if self.share_shape else shared[..., None]

    def cuts(self, values: int) -> Iterator[slice]:
        """A few rows at a time, so that the many temporary arrays stay in cache."""
        return blocks(len(self.repeats), len(self.x) * values * max(len(self.X), 16))

    def take(self, rows: Array | slice) -> "Counts":
        x, n, X, repeats, binomial, centre = self
        centre = None if centre is None else centre[:, rows]
        return Counts(x[:, rows], n[:, rows], X[:, rows], repeats[rows], binomial, centre)

    def pooled(self) -> tuple[Array, Array]:
        """The overall rate μ, and 1 − μ (or 1). Half a count keeps each above zero."""
        x, n = (self.x @ self.repeats)[:, None], (self.n @ self.repeats)[:, None]
        if self.binomial:
            failures = ((self.n - self.x) @ self.repeats)[:, None]
            return (x + 0.5) / (n + 1), (failures + 0.5) / (n + 1)
        return (x + 0.5) / n, np.ones_like(n)

    def means(self, beta: Array) -> tuple[Array, Array]:
        """Each μ_i, and 1 − μ_i (or 1). Their product is the variance of one trial."""
        odds = np.exp((beta @ self.X).clip(-100, 100))
        rest = 1 / (1 + odds) if self.binomial else np.ones_like(odds)
        return odds * rest, rest


def log_likelihood(counts: Counts, M: Array, mu: Array, rest: Array) -> Array:
    """Each row's log probability, less the terms that hold neither M nor μ."""
    x, n = counts.x[:, None], counts.n[:, None]
    if counts.binomial:
        return log_rising(M * mu, x) + log_rising(M * rest, n - x) - log_rising(M, n)
    return log_rising(M * mu, x) - M * mu * np.log1p(n / M) - x * np.log1p(M / n)


class Peak(NamedTuple):
    """The log posterior of β near one point, for each data set and each M."""

    beta: Array
    height: Array
    slope: Array
    curvature: Array  #: always positive definite


def best_mean(counts: Counts, shared: Array, beta: Array, tolerance: float = 1e-10) -> Peak:
    """Climb from ``beta`` by Newton's method, halving any step that goes downhill."""
    here = _expand(counts, shared, beta)
    rounding = 1e-13 * ((counts.n if counts.binomial else counts.x) @ counts.repeats)[:, None]
    caution = np.ones_like(shared)
    for attempt in range(200):
        step = np.linalg.solve(here.curvature, here.slope[..., None])[..., 0]
        gain = np.vecdot(step, here.slope) / 2
        # A value of M that is hopelessly behind, or still crawling far behind, needs no polishing.
        hope = 100 * (1 + gain) if attempt < 60 else 100
        hopeless = here.height + hope < here.height.max(-1, keepdims=True)
        close = gain < tolerance + rounding
        if (close | hopeless).all():
            beta = here.beta + close[..., None] * step
            return here._replace(beta=beta, height=here.height + close * gain)
        reach = abs(step @ counts.X).max(-1)
        step *= (caution * 2 / np.maximum(reach, 2))[..., None]
        there = _expand(counts, shared, here.beta + step)
        uphill = there.height >= here.height - rounding - 1e-7
        for old, new in zip(here, there, strict=True):
            old[uphill] = new[uphill]
        caution = np.where(uphill, 1, caution / 2)
    raise ArithmeticError("The search for the prior mean did not settle. Please report these data.")


def _expand(counts: Counts, shared: Array, beta: Array) -> Peak:
    sums = [0.0] * 4
    terms = _given_M if not counts.share_shape else _beta_shape if counts.binomial else _gamma_shape
    for piece in map(counts.take, counts.cuts(shared.shape[1])):
        height, slope, curvature, safe = (t * piece.repeats for t in terms(piece, shared, beta))
        X = piece.X
        matrices = [(w[..., None, :] * X) @ X.T for w in (curvature, safe)]
        sums = [a + b for a, b in zip(sums, [height.sum(-1), slope @ X.T, *matrices], strict=True)]
    height, slope, curvature, safe = map(np.asarray, sums)
    # Far from its peak the surface can curve upward, where Newton's step would go downhill.
    concave = np.linalg.eigvalsh(curvature - 0.01 * safe)[..., :1, None] > 0
    return Peak(beta.copy(), height, slope, np.where(concave, curvature, safe))


def _given_M(counts: Counts, M: Array, beta: Array) -> tuple[Array, Array, Array, Array]:
    """Each row's log posterior, its slope and curvature in η, and a positive curvature.

    The prior adds half a success (and half a failure) for each coefficient, shared out by
    leverage. With no covariates that is Jeffreys's prior. It keeps μ off 0 and 1.
    """
    x, n, M = counts.x[:, None], counts.n[:, None], M[..., None]
    mu, rest = counts.means(beta)
    half = np.square(counts.X).sum(0) / 2
    first, second = rising_slopes(M * mu, x)
    if counts.binomial:
        other_first, other_second = rising_slopes(M * rest, n - x)
        first, second = first - other_first, second + other_second
        tilt, prior_bend = rest - mu, mu * mu + rest * rest
    else:
        first = first - np.log1p(n / M)
        tilt, prior_bend = rest, rest
    speed = M * mu * rest  # of Mμ, as η changes
    slope = speed * first + half * tilt
    positive = speed * speed * second + half * prior_bend
    curvature = positive - slope * tilt
    height = log_likelihood(counts, M, mu, rest) + half * np.log(mu * rest)
    return height, slope, curvature, np.maximum(positive, curvature)


def _beta_shape(counts: Counts, s: Array, beta: Array) -> tuple[Array, Array, Array, Array]:
    """The same when θ is Beta(a, b), with a = s(1 + e^η) and b = s(1 + e^−η)."""
    x, n, s = counts.x[:, None], counts.n[:, None], s[..., None]
    mu, rest = counts.means(beta)
    v = mu * rest
    up, down, M = s * mu / rest, s * rest / mu, s / v  # a rises by `up`, and b falls by `down`
    (a1, a2), (b1, b2) = rising_slopes(s + up, x), rising_slopes(s + down, n - x)
    M1, M2 = rising_slopes(M, n)
    by_a, by_b = up * (a1 - M1), down * (b1 - M1)
    bend = up * up * a2 + down * down * b2 - (up - down) ** 2 * M2 - by_a - by_b
    expected = n * v * (M + 1) / (M + n)
    terms = log_likelihood(counts, M, mu, rest), by_a - by_b, bend, np.maximum(bend, expected)
    return _with_prior(counts, mu / rest, *terms)


def _gamma_shape(counts: Counts, s: Array, beta: Array) -> tuple[Array, Array, Array, Array]:
    """The same when θ is a gamma of shape s."""
    x, n, s = counts.x[:, None], counts.n[:, None], s[..., None]
    expected = n * counts.means(beta)[0]
    B = s / (s + expected)
    height = log_rising(s, x) - s * np.log1p(expected / s) - x * np.log1p(s / expected)
    bend = (1 + x / s) * expected * B * B
    return _with_prior(counts, expected / n, height, B * (x - expected), bend, bend)


def _with_prior(
    counts: Counts, odds: Array, height: Array, slope: Array, bend: Array, safe: Array
) -> tuple[Array, Array, Array, Array]:
    """Add a prior under which η is logistic about the log of ``centre``, shared out by leverage."""
    ratio = odds / np.expand_dims(np.asarray(counts.centre), 1)
    half, w = np.square(counts.X).sum(0) / 2, 1 / (1 + ratio)
    bell = ratio * w * w
    added = 2 * half * bell
    return height + half * np.log(bell), slope + half * (2 * w - 1), bend + added, safe + added
