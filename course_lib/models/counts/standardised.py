"""Risk adjustment in chapter 12 (your-own-data): counts restated at the table's mix of rows.

Row i of group g has the log or logit rate α_g + η_i. The group's standardised rate θ_g is the
average rate that α_g gives over every row of the table.
"""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models.counts.within_groups import CountRows

_BINS = 400


class Standardised(NamedTuple):
    """Counts x in n that say about θ what the group's own rows do."""

    x: Array
    n: Array
    offset: Array  #: how far the group's own mix raises its log or logit rate
    gradient: Array  #: (covariates, groups): how the log or logit of θ changes with each slope


def rates(rows: CountRows, eta: Array) -> Standardised:
    """A row's exposure counts in proportion to its risk. Nothing is approximated."""
    weight = rows.n * np.exp(eta.clip(-100, 100))
    weight *= rows.n.sum() / weight.sum()
    n, z = rows.total(weight), rows.total(weight * rows.z)
    gradient = z.sum(1, keepdims=True) / n.sum() - z / n
    return Standardised(rows.total(rows.x), n, np.log(n / rows.total(rows.n)), gradient)


def proportions(rows: CountRows, eta: Array, near: Array) -> Standardised:
    """The binomial whose likelihood has the rows' own peak, and their slope at θ = ``near``.

    For a rare outcome, its trials are the group's expected count over the table's rate.
    """
    from scipy.interpolate import CubicSpline
    from scipy.special import expit, logit

    eta = (eta - np.median(eta)).clip(-25, 25)
    grid = np.linspace(-60, 60, 1201)
    logits, mixes = _table(rows, eta, grid)
    curve = CubicSpline(grid, logits)
    x, n = rows.total(rows.x), rows.total(rows.n)
    best = rows.intercepts(eta, x.clip(0.5, n - 0.5))
    observed = np.where((x > 0) & (x < n), expit(curve(best)), x / n)

    alpha = np.interp(logit(near), logits, grid)
    alpha = np.where(abs(alpha - best) < 0.01, best + 0.01, alpha)  # both slopes are 0 at the peak
    p, q = rows.chances(alpha, eta), rows.chances(-alpha, -eta)
    steepness = curve(alpha, 1).clip(1e-9, 1)
    expected, weight = rows.total(rows.n * p), rows.n * p * q
    # Each is observed less expected, written so that a rate near 1 keeps its digits.
    own = rows.total(rows.x * q - (rows.n - rows.x) * p)
    each = observed * expit(-curve(alpha)) - (1 - observed) * expit(curve(alpha))
    trials = np.maximum(own / (each * steepness), 1e-9)  # rows whose fate was certain say nothing
    mix = np.array([np.interp(alpha, grid, column) for column in mixes])
    gradient = steepness * (mix - rows.total(weight * rows.z) / rows.total(weight))
    offset = np.log(expected / rows.total(rows.n * q)) - curve(alpha)
    return Standardised(trials * observed, trials, offset, gradient)


def _table(rows: CountRows, eta: Array, alpha: Array) -> tuple[Array, Array]:
    """At each α: logit θ, and the table's mean covariates, weighted by p(1 − p).

    Rows of nearly the same η are pooled, so that the work is not groups times rows.
    """
    bins = ((eta - eta.min()) / (np.ptp(eta) + 1e-100) * _BINS).astype(int)
    sums = np.array([np.bincount(bins, rows.n * values) for values in (1, eta, *rows.z)])
    sums = sums[:, sums[0] > 0]
    odds = np.exp((sums[1] / sums[0])[:, None] + alpha)
    p, q = odds / (1 + odds), 1 / (1 + odds)
    return np.log(sums[0] @ p / (sums[0] @ q)), sums[2:] @ (p * q) / (sums[0] @ (p * q))
