"""What the beta-binomial and gamma-Poisson models say about each group's true rate.

Given M and μ_i, the posterior of θ_i is a beta or a gamma with mean B_i μ_i + (1 − B_i) y_i,
where B_i = M/(M + n_i). Uncertainty about μ_i adds to its variance. Uncertainty about M makes it
a mixture, with a component for each value of M.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import blocks
from course_lib.models.counts.likelihood import Counts
from course_lib.models.counts.population import CountPopulation, prior_variances
from course_lib.models.counts.prediction import future_ends
from course_lib.models.counts.quantiles import rate_interval
from course_lib.models.counts.spread import posterior_of_M
from course_lib.models.counts.theta import Theta, given_M

#: From this many groups on, give a model one data set at a time, and it merges repeated rows.
MERGE_FROM = 200


class _Summary(NamedTuple):
    mean: Array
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
        self.spread = posterior_of_M(self.counts)

    def _components(self, rows: Array | slice) -> tuple[Counts, Theta]:
        counts = self.counts.take(rows)
        return counts, given_M(counts, self.spread, np.square(self._errors[:, rows]).sum(0))

    @cached_property
    def _summary(self) -> _Summary:
        cuts = self.counts.cuts(self.spread.p.shape[1])
        return _Summary(*np.concatenate([self._summarise(rows) for rows in cuts], axis=-1))

    def _summarise(self, rows: slice) -> _Summary:
        def average(values: Array) -> Array:
            return (self.spread.p[:, None] @ values)[:, 0]

        _, given = self._components(rows)
        mean, B = average(given.mean), average(given.B)
        variance = average(given.variance + (given.mean - mean[:, None]) ** 2)
        # Weighting μ by B makes the estimate exactly B μ + (1 − B) y in the reported values.
        return _Summary(mean, variance, B, average(given.B * given.prior_mean) / B)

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
        p = self.spread.p
        log_A, below = np.log(prior_variances(self.counts, self.spread)[0]), p.cumsum(-1) - p / 2
        return np.exp([[np.interp(0.5, *pair)] for pair in zip(below, log_A, strict=True)])

    @cached_property
    def population(self) -> CountPopulation:
        return CountPopulation(self.counts, self.spread, self._errors, self.prior_variance.item())

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The ends that leave out ``tail`` on each side. They never leave the possible range."""
        if extra_variance.any():
            raise ValueError(
                "extra_variance is for measurements. To predict counts, call "
                "future_count(size), where size is the number of further trials or the exposure."
            )
        p, ends = self.spread.p, []
        for rows in self.counts.cuts(p.shape[1]):
            counts, given = self._components(rows)
            ends.append(rate_interval(tail, p, *given[:3], binomial=counts.binomial))
        low, high = _reach_the_edges(self.counts, *np.concatenate(ends, axis=-1))[..., self._row]
        # A posterior can be so skewed that its mean lies in a tail. Reach at least that far.
        return np.stack([np.minimum(low, self.estimate), np.maximum(high, self.estimate)])

    def future_count(self, tail: float, size: Array) -> Array:
        """The ends for each group's count in ``size`` more trials, or that much more exposure."""
        p, rows = self.spread.p, np.arange(len(self.counts.repeats))[self._row]
        back: Array | slice = slice(None)
        if len(size) == 1:
            kept, back, _ = _distinct(rows, size[0], np.empty((0, len(rows))))
            rows, size = rows[kept], size[:, kept]
        ends = []
        for s in blocks(len(rows), 16 * p.size):
            counts, given = self._components(rows[s])
            ends.append(future_ends(tail, p, given, size[:, s], binomial=counts.binomial))
        return np.concatenate(ends, axis=-1)[..., back]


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
