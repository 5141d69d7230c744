"""Equations 8.1 (beta-binomial) and 8.6 (gamma-poisson), and the μ that fits best given M.

    x_i | θ_i ~ Binomial(n_i, θ_i)    θ_i ~ Beta(Mμ_i, M(1 − μ_i))    logit μ_i = η_i
    x_i | θ_i ~ Poisson(n_i θ_i)      θ_i ~ Gamma(Mμ_i, rate M)       log μ_i = η_i

The prior is worth M trials, or M units of exposure, and η = βX. The second model is the first
with 1 − μ replaced by 1, so they share their code. Arrays have axes (values of M, sets, rows).

With covariates, a rare kind of group and a common kind cannot share M, or the rare kind's true
rates would vary far more for their size. They share the shape s = M_i μ_i (1 − μ_i) instead, so
that log θ_i or logit θ_i has a variance near 1/s in every group. For rates, that is negative
binomial regression. ``shared`` is whichever the groups share, M or s.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import blocks, dot
from course_lib.models.counts.ascent import Peak, climb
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
        return shared / (mu * rest) if self.share_shape else shared

    def numbers_each(self, values: int) -> int:
        """The room that a row takes, with its many temporary arrays, for so many values of M."""
        return len(self.x) * values * max(len(self.X), 16)

    def pieces(self, values: int) -> Iterator["Counts"]:
        """A few rows at a time, to stay in cache."""
        return map(self.take, blocks(len(self.repeats), self.numbers_each(values)))

    def take(self, rows: Array | slice) -> "Counts":
        x, n, X, repeats, binomial, centre = self
        centre = None if centre is None else centre[:, rows]
        return Counts(x[:, rows], n[:, rows], X[:, rows], repeats[rows], binomial, centre)

    def pooled(self) -> tuple[Array, Array]:
        """The overall rate μ, and 1 − μ (or 1). Half a count keeps each above zero."""
        x, n = dot(self.x, self.repeats), dot(self.n, self.repeats)
        if self.binomial:
            failures = dot(self.n - self.x, self.repeats)
            return (x + 0.5) / (n + 1), (failures + 0.5) / (n + 1)
        return (x + 0.5) / n, np.ones_like(n)

    def means(self, beta: Array) -> tuple[Array, Array]:
        """Each μ_i, and 1 − μ_i (or 1). Their product is the variance of one trial."""
        X = self.X if len(self.X) > 1 else self.X[:, :1]  # without covariates, one μ serves all
        odds = np.exp((beta @ X).clip(-100, 100))
        rest = 1 / (1 + odds) if self.binomial else np.ones_like(odds)
        return odds * rest, rest


def log_likelihood(x: Array, n: Array, a: Array, b: Array, *, binomial: bool) -> Array:
    """The log of equation 8.4 (count-probability), less the terms that hold neither a nor b.

    The prior is Beta(a, b), or a gamma of shape a and rate b: a = Mμ, and b = M(1 − μ) or M.
    """
    if binomial:
        return log_rising(a, x) + log_rising(b, n - x) - log_rising(a + b, n)
    return log_rising(a, x) - a * np.log1p(n / b) - x * np.log1p(b / n)


class _Terms(NamedTuple):
    """Each row's log posterior, with its derivatives in η."""

    height: Array
    gradient: Array
    information: Array  #: minus the second derivative
    positive: Array  #: a stand-in for that, which is never negative


def best_mean(counts: Counts, shared: Array, beta: Array, tolerance: float, to_beat: float) -> Peak:
    """The most probable β for each M, climbing from ``beta``."""
    rounding = 1e-13 * (counts.n if counts.binomial else counts.x) @ counts.repeats
    return climb(partial(_expand, counts, shared), beta, tolerance, rounding, counts.X, to_beat)


def _expand(counts: Counts, shared: Array, beta: Array) -> Peak:
    """Add up the rows' terms, and turn derivatives in η into derivatives in β."""
    terms = _given_M if not counts.share_shape else _beta_shape if counts.binomial else _gamma_shape

    def add_up(piece: Counts) -> list[Array]:
        rows, weighted = terms(piece, shared, beta), piece.X * piece.repeats
        matrices = [(w[..., None, :] * weighted) @ piece.X.T for w in rows[2:]]
        return [rows.height @ piece.repeats, rows.gradient @ weighted.T, *matrices]

    sums = [add_up(piece) for piece in counts.pieces(len(shared))]
    height, gradient, information, positive = (sum(s[1:], s[0]) for s in zip(*sums, strict=True))
    # Far from its peak the surface can curve upward, where Newton's step would go downhill.
    concave = np.linalg.eigvalsh(information - 0.01 * positive)[..., :1, None] > 0
    return Peak(beta, height, gradient, np.where(concave, information, positive))


def _given_M(counts: Counts, M: Array, beta: Array) -> _Terms:
    """Without covariates. Jeffreys's prior adds half a success (and half a failure) in all."""
    x, n = counts.x, counts.n
    mu, rest = counts.means(beta)
    v, half = mu * rest, np.square(counts.X[0]) / 2
    first, second = rising_slopes(M * mu, x)  # derivatives in a = Mμ, and da/dη = Mv
    if counts.binomial:
        for_failures = rising_slopes(M * rest, n - x)
        first, second = first - for_failures[0], second + for_failures[1]
    else:
        first = first - np.log1p(n / M)
    d_log_v = rest - counts.binomial * mu
    gradient = M * v * first + half * d_log_v
    positive = (M * v) ** 2 * second + half * (rest**2 + counts.binomial * mu**2)
    information = positive - gradient * d_log_v
    height = log_likelihood(x, n, M * mu, M * rest, binomial=counts.binomial) + half * np.log(v)
    return _Terms(height, gradient, information, np.maximum(positive, information))


def _beta_shape(counts: Counts, s: Array, beta: Array) -> _Terms:
    """When θ is Beta(a, b), with a = s(1 + e^η) and b = s(1 + e^−η)."""
    x, n = counts.x, counts.n
    mu, rest = counts.means(beta)
    a, b, da, db = s / rest, s / mu, s * mu / rest, -s * rest / mu
    (a1, a2), (b1, b2) = rising_slopes(a, x), rising_slopes(b, n - x)
    M1, M2 = rising_slopes(a + b, n)
    by_a, by_b = da * (a1 - M1), db * (b1 - M1)
    information = da * da * a2 + db * db * b2 - (da + db) ** 2 * M2 - by_a + by_b
    positive = np.maximum(information, n * mu * rest * (a + b + 1) / (a + b + n))
    height = log_likelihood(x, n, a, b, binomial=True)
    return _with_prior(counts, mu / rest, _Terms(height, by_a + by_b, information, positive))


def _gamma_shape(counts: Counts, s: Array, beta: Array) -> _Terms:
    """When θ is a gamma of shape s."""
    x, n, mu = counts.x, counts.n, counts.means(beta)[0]
    B = formulas.count_shrinkage(n, s / mu)
    information = (1 + x / s) * n * mu * B * B
    height = log_likelihood(x, n, s, s / mu, binomial=False)
    return _with_prior(counts, mu, _Terms(height, B * (x - n * mu), information, information))


def _with_prior(counts: Counts, odds: Array, terms: _Terms) -> _Terms:
    """Add a prior under which η is logistic about the log of ``centre``, shared out by leverage."""
    ratio = odds / np.asarray(counts.centre)
    half, w = np.square(counts.X).sum(0) / 2, 1 / (1 + ratio)
    density = ratio * w * w
    prior = np.log(density), 2 * w - 1, 2 * density, 2 * density
    return _Terms(*(term + half * added for term, added in zip(terms, prior, strict=True)))
