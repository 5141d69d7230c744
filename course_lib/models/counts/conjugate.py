"""What the two models of chapter 8 (counts) say about each group's true rate.

Given M and μ_i, the posterior of θ_i is a beta or a gamma with mean B_i μ_i + (1 − B_i) y_i,
where B_i = M/(M + n_i). Uncertainty about μ_i adds to its variance. Uncertainty about M makes it
a mixture, with a component for each value of M.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import average, in_blocks
from course_lib.models.counts.likelihood import Counts
from course_lib.models.counts.population import CountPopulation, median_variance
from course_lib.models.counts.prediction import future_ends
from course_lib.models.counts.quantiles import rate_interval
from course_lib.models.counts.spread import Spread, gauss_rule, posterior_of_M

#: From this many groups on, give a model one data set at a time, and it merges repeated rows.
MERGE_FROM = 200


class GivenM(NamedTuple):
    """The beta or gamma posterior of each θ_i, with axes (values of M, sets, rows)."""

    estimate: Array
    rest: Array  #: 1 − estimate (or 1), without the rounding error of subtracting
    variance: Array
    B: Array
    mu: Array


def given_M(counts: Counts, spread: Spread, adjustment_variance: Array) -> GivenM:
    """``binomial`` multiplies the terms that the gamma lacks."""
    x, n, binomial = counts.x, counts.n, counts.binomial
    mu, mu_rest = counts.means(spread.beta)
    M = counts.worth(np.exp(spread.t), mu, mu_rest)
    B = formulas.count_shrinkage(n, M)
    estimate = formulas.count_estimate(x, n, mu, M)
    rest = formulas.count_estimate(n - x, n, mu_rest, M) if binomial else mu_rest

    # Take μ_i to be the beta or gamma whose η has this peak and curvature. Unlike a normal
    # η, that stays right when there are hardly any successes.
    eta_variance = (spread.covariance @ counts.X * counts.X).sum(-2)
    v = mu * mu_rest
    derivative = B * (binomial * mu**2 * rest + mu_rest**2 * estimate if counts.share_shape else v)
    for_mu = derivative**2 * eta_variance / (1 + binomial * eta_variance * v)
    variance = for_mu + (estimate * rest - binomial * for_mu) / (M + n + binomial)
    if adjustment_variance.any():  # which is on the scale of the log or logit of θ
        added = adjustment_variance * estimate * rest
        variance += (estimate * rest - binomial * variance) * added / (1 + binomial * added)
    return GivenM(estimate, rest, variance, B, mu)


class _Summary(NamedTuple):
    estimate: Array
    variance: Array
    B: Array
    prior_mean: Array


class Conjugate:
    """The posterior for counts x out of n trials, or in exposure n.

    For risk-adjusted counts, ``errors`` has a row for each independent error in the adjustment:
    how far one sd of it moves each group's log or logit rate.
    """

    def __init__(
        self, x: Array, n: Array, X: Array, *, binomial: bool, errors: Array | None = None
    ) -> None:
        self._row: Array | slice = slice(None)
        repeats = np.ones(x.shape[1])
        errors = np.empty((0, x.shape[1])) if errors is None else errors
        if len(x) == 1 and x.size >= MERGE_FROM:
            kept, self._row, repeats = _distinct(x[0], n[0], np.vstack([X, errors]))
            x, n, X, errors = x[:, kept], n[:, kept], X[:, kept], errors[:, kept]
        counts, self._errors = Counts(x, n, X, repeats, binomial), errors
        self.counts = counts.sharing_shape() if len(X) > 1 else counts
        self.grid = posterior_of_M(self.counts)
        self.spread = gauss_rule(self.counts, self.grid)
        self.p = self.spread.p

    def _given_each_M(self, rows: Array | slice) -> GivenM:
        return given_M(self.counts.take(rows), self.spread, np.square(self._errors[:, rows]).sum(0))

    def _in_blocks(self, work: Callable[[slice], Sequence[Array] | Array]) -> list[Array]:
        return in_blocks(work, len(self.counts.repeats), self.counts.numbers_each(len(self.p)))

    @cached_property
    def _summary(self) -> _Summary:
        def summarise(rows: slice) -> _Summary:
            p, each = self.p, self._given_each_M(rows)
            estimate, B = average(p, each.estimate), average(p, each.B)
            variance = average(p, each.variance + (each.estimate - estimate) ** 2)
            # Weighting μ by B makes the estimate exactly B μ + (1 − B) y in the reported values.
            return _Summary(estimate, variance, B, average(p, each.B * each.mu) / B)

        return _Summary(*self._in_blocks(summarise))

    @property
    def estimate(self) -> Array:
        return self._summary.estimate[:, self._row]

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
        return median_variance(self.counts, self.grid)

    @cached_property
    def population(self) -> CountPopulation:
        return CountPopulation(self.counts, self.grid, self._errors, self.prior_variance.item())

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The ends that leave out ``tail`` on each side. They never leave the possible range."""
        if extra_variance.any():
            raise ValueError(
                "extra_variance is for measurements. To predict counts, call "
                "future_count(size), where size is the number of further trials or the exposure."
            )

        def ends(rows: slice) -> Array:
            each = self._given_each_M(rows)
            return rate_interval(tail, self.p, *each[:3], binomial=self.counts.binomial)

        low, high = _reach_the_edges(self.counts, *self._in_blocks(ends))[..., self._row]
        # A posterior can be so skewed that its mean lies in a tail. Reach at least that far.
        return np.stack([np.minimum(low, self.estimate), np.maximum(high, self.estimate)])

    def future_count(self, tail: float, size: Array) -> Array:
        """The ends for each group's count in ``size`` more trials, or that much more exposure."""
        rows = np.arange(len(self.counts.repeats))[self._row]
        back: Array | slice = slice(None)
        if len(size) == 1:
            kept, back, _ = _distinct(rows, size[0], np.empty((0, len(rows))))
            rows, size = rows[kept], size[:, kept]

        def ends(some: slice) -> Array:
            each = self._given_each_M(rows[some])
            return future_ends(
                tail, self.p, *each[:3], size[:, some], binomial=self.counts.binomial
            )

        return np.array(in_blocks(ends, len(rows), 16 * self.p.size))[..., back]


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
