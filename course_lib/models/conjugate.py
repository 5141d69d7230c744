"""What the beta-binomial and gamma-Poisson models say about each group's true rate.

Given M and μ_i, the posterior of θ_i is a beta or a gamma with mean B_i μ_i + (1 − B_i) y_i,
where B_i = M/(M + n_i). Uncertainty about μ_i adds to its variance. Uncertainty about M makes it
a mixture, with a component for each value of M.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from course_lib.models.count_likelihood import Counts
from course_lib.models.count_quantiles import beta_interval, gamma_interval
from course_lib.models.count_spread import posterior_of_M
from course_lib.models.groups import Array

#: From this many groups on, give a model one data set at a time, and it merges repeated rows.
MERGE_FROM = 200


class _Theta(NamedTuple):
    mean: Array
    variance: Array
    B: Array
    prior_mean: Array


class Conjugate:
    """The posterior for counts x out of n trials, or in exposure n."""

    def __init__(self, x: Array, n: Array, X: Array, *, binomial: bool) -> None:
        self._row: Array | slice = slice(None)
        repeats = np.ones(x.shape[1])
        if len(x) == 1 and x.size >= MERGE_FROM:
            kept, self._row, repeats = _distinct(x[0], n[0], X)
            x, n, X = x[:, kept], n[:, kept], X[:, kept]
        self.counts = Counts(x, n, X, repeats, binomial)
        self.spread = posterior_of_M(self.counts)

    @cached_property
    def _summary(self) -> _Theta:
        pieces = self.counts.pieces(self.spread.M.shape[1])
        return _Theta(*np.concatenate([self._summarise(piece) for piece in pieces], axis=-1))

    def _summarise(self, counts: Counts) -> _Theta:
        def average(values: Array) -> Array:
            return (self.spread.p[:, None] @ values)[:, 0]

        given, _ = self._given_M(counts)
        mean, B = average(given.mean), average(given.B)
        variance = average(given.variance + (given.mean - mean[:, None]) ** 2)
        # Weighting μ by B makes the estimate exactly B μ + (1 − B) y in the reported values.
        return _Theta(mean, variance, B, average(given.B * given.prior_mean) / B)

    def _given_M(self, counts: Counts) -> tuple[_Theta, Array]:
        """Each component, and 1 − its mean (or 1) without the rounding error of subtracting."""
        x, n, M = counts.x[:, None], counts.n[:, None], self.spread.M[..., None]
        one = float(counts.binomial)  # the terms that the gamma lacks
        mu, mu_rest = counts.means(self.spread.beta)
        B = M / (M + n)
        mean = (M * mu + x) / (M + n)
        rest = (M * mu_rest + (n - x)) / (M + n) if counts.binomial else mu_rest
        # Take μ_i to be the beta or gamma whose η has this peak and curvature. Unlike a normal
        # η, that stays right when there are hardly any successes.
        eta_variance = (self.spread.covariance @ counts.X * counts.X).sum(-2)
        v = mu * mu_rest
        for_mu = B * B * eta_variance * v * v / (1 + one * eta_variance * v)
        for_theta = (mean * rest - one * for_mu) / (M + n + one)
        return _Theta(mean, for_theta + for_mu, B, mu), rest

    @property
    def estimate(self) -> Array:
        return self._summary.mean[:, self._row]

    @property
    def variance(self) -> Array:
        return self._summary.variance[:, self._row]

    @property
    def shrinkage(self) -> Array:
        return self._summary.B[:, self._row]

    @property
    def prior_mean(self) -> Array:
        return self._summary.prior_mean[:, self._row]

    @cached_property
    def prior_variance(self) -> Array:
        """A at the posterior median of M, averaged over groups if their prior means differ."""
        counts, (M, p, beta, _) = self.counts, self.spread
        v = np.multiply(*counts.means(beta)) @ counts.repeats / counts.repeats.sum()
        log_A, below = np.log(v / (M + counts.binomial)), p.cumsum(-1) - p / 2
        return np.exp([[np.interp(0.5, *pair)] for pair in zip(below, log_A, strict=True)])

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The ends that leave out ``tail`` on each side. They never leave the possible range."""
        counts, p, row = self.counts, self.spread.p, self._row
        if extra_variance.any():  # identical groups may no longer be so
            x, n, X = (values[:, row] for values in counts[:3])
            counts, row = Counts(x, n, X, np.ones(x.shape[1]), counts.binomial), slice(None)
        ends, done = [], 0
        for piece in counts.pieces(p.shape[1]):
            given, rest = self._given_M(piece)
            variance = given.variance + extra_variance[:, None, done : done + len(piece.repeats)]
            done += len(piece.repeats)
            if counts.binomial:
                ends.append(beta_interval(tail, p, given.mean, rest, variance))
            else:
                ends.append(gamma_interval(tail, p, given.mean, variance))
        low, high = _reach_the_edges(counts, *np.concatenate(ends, axis=-1))[..., row]
        # A posterior can be so skewed that its mean lies in a tail. Reach at least that far.
        return np.stack([np.minimum(low, self.estimate), np.maximum(high, self.estimate)])


def _reach_the_edges(counts: Counts, low: Array, high: Array) -> Array:
    """Extend the interval for 0 of n to 0, and for n of n to 1, if it nearly gets there.

    Such a count is no evidence against the edge, so that end rests on the prior's extreme tail
    alone. Left as it is, it costs several points of coverage when true rates are very skewed.
    """
    nearly = 0.05 * (high - low)
    to_zero = (counts.x == 0) & (low < nearly)
    to_one = counts.binomial & (counts.x == counts.n) & (1 - high < nearly)
    return np.stack([np.where(to_zero, 0, low), np.where(to_one, 1, high)])


def _distinct(x: Array, n: Array, X: Array) -> tuple[Array, Array, Array]:
    """One group for each distinct row, the row of each group, and how often each row occurs."""
    # Equal covariates can differ in their last digits once the design is made orthonormal.
    keys = [x, n, *X[1:].round(13)]
    order = np.lexsort(keys)
    new = np.zeros(len(x), dtype=bool)
    new[0] = True
    for key in keys:
        new[1:] |= np.diff(key[order]) != 0
    row = np.empty_like(order)
    row[order] = new.cumsum() - 1
    return order[new], row, np.bincount(row).astype(float)
