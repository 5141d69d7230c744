"""Row covariates in chapter 12 (your-own-data): slopes from comparing rows within groups.

    logit p_i, or the log rate, = α_g + γ'z_i        for row i of group g

Given each group's total count, the likelihood holds no α_g. So γ is not confounded by which
groups get which rows, nor biased by tiny groups. This is conditional logistic (or Poisson)
regression.
"""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import solve
from course_lib.models.counts.ascent import Peak, climb

#: The sd of a normal prior on each slope. It keeps the slope of a category with no events finite.
PRIOR_SD = 5
_NODES = 6


class CountRows(NamedTuple):
    """Rows in order of their groups."""

    x: Array
    n: Array
    z: Array  #: (covariates, rows)
    lengths: Array  #: how many rows each group has

    def total(self, values: Array) -> Array:
        """Each group's sum."""
        return np.add.reduceat(values, self.lengths.cumsum() - self.lengths, axis=-1)

    def each(self, values: Array) -> Array:
        """A group's value for each of its rows."""
        return values.repeat(self.lengths, axis=-1)

    def groups(self, kept: Array) -> "CountRows":
        rows = self.each(kept)
        return CountRows(
            self.x[rows], self.n[rows], self.z.compress(rows, axis=1), self.lengths[kept]
        )

    def informative(self, *, binomial: bool) -> Array:
        """Which groups' totals leave open how the count falls among their rows."""
        x, n = self.total(self.x), self.total(self.n)
        return (x > 0) & (self.lengths > 1) & ((x < n) | (not binomial))

    def pieces(self) -> list["CountRows"]:
        """Whole groups, some thousands of rows at a time, to stay in cache."""
        ends = self.lengths.cumsum()
        cuts = np.flatnonzero(np.diff(ends // 16384)) + 1
        columns = (np.split(values, ends[cuts - 1], axis=-1) for values in self[:3])
        return [
            CountRows(*each) for each in zip(*columns, np.split(self.lengths, cuts), strict=True)
        ]

    def chances(self, alpha: Array, eta: Array) -> Array:
        return 1 / (1 + np.exp(-(self.each(alpha) + eta).clip(-300, 300)))

    def intercepts(self, eta: Array, x: Array) -> Array:
        """The α at which each group expects x successes."""
        n = self.total(self.n)
        logit, margin = np.log(x / (n - x)), np.ptp(eta) + 1
        start = logit - self.total(self.n * eta) / n

        def gap(alpha: Array) -> tuple[Array, Array]:
            p, q = self.chances(alpha, eta), self.chances(-alpha, -eta)
            expected, failures, variance = (self.total(self.n * v) for v in (p, q, p * q))
            return np.log(expected / failures) - logit, variance * n / (expected * failures)

        return solve(gap, start, 1e-9, between=(start - margin, start + margin))


def slopes(rows: CountRows, *, binomial: bool) -> tuple[Array, Array]:
    """The most probable γ and its covariance."""
    informative = rows.informative(binomial=binomial)
    gamma, prior = np.zeros(len(rows.z)), np.eye(len(rows.z)) / PRIOR_SD**2
    if not informative.any():
        return gamma, np.linalg.inv(prior)
    rows = rows.groups(informative)
    rows = rows._replace(z=rows.z - rows.each(rows.total(rows.n * rows.z) / rows.total(rows.n)))
    pieces = rows.pieces()

    def expand(point: Array) -> Peak:
        (gamma,) = point
        terms = [(_logistic if binomial else _poisson)(piece, gamma) for piece in pieces]
        terms.append((-gamma @ prior @ gamma / 2, -prior @ gamma, prior))
        return Peak(point, *(np.sum(term, axis=0)[None] for term in zip(*terms, strict=True)))

    peak = climb(expand, gamma[None], tolerance=5e-4, rounding=1e-13 * rows.x.sum())
    return peak.beta[0], np.linalg.inv(peak.information[0])


def dispersion(rows: CountRows, eta: Array, *, binomial: bool) -> float:
    """How many times their model's variance the rows have within groups: Σ e² / Σ E e².

    It is 1 unless the excess is plain, and is phased in from two standard errors to four.
    """
    informative = rows.informative(binomial=binomial)
    if not informative.any() or (binomial and rows.n.max() == 1):
        return 1.0
    rows, eta = rows.groups(informative), eta[rows.each(informative)]
    x = rows.total(rows.x)
    if binomial:
        p = rows.chances(rows.intercepts(eta, x), eta)
        trials = rows.each(rows.total(rows.n))
        expected, v = rows.n * p, rows.n * p * (1 - p) * trials / (trials - 1)
    else:
        weight = rows.n * np.exp(eta.clip(-100, 100))
        expected = v = weight * rows.each(x / rows.total(weight))
    v = v * (1 - v / rows.each(rows.total(v)))  # the group's total is taken as given
    excess = (rows.x - expected) ** 2 - v
    z = excess.sum() / np.sqrt(excess @ excess + 1e-300)
    return float(1 + np.clip(z / 2 - 1, 0, 1) * excess.sum() / v.sum())


def _poisson(rows: CountRows, gamma: Array) -> tuple[Array, Array, Array]:
    """The log likelihood, gradient and information. Given their total, counts are multinomial."""
    x, eta = rows.total(rows.x), (gamma @ rows.z).clip(-300, 300)
    weight = rows.n * np.exp(eta)
    share = weight / rows.each(rows.total(weight))
    z = rows.z - rows.each(rows.total(share * rows.z))
    return rows.x @ np.log(share), z @ rows.x, (z * (share * rows.each(x))) @ z.T


def _logistic(rows: CountRows, gamma: Array) -> tuple[Array, Array, Array]:
    """The same for successes. The chance of a group's total comes from Fourier inversion:

        P(total = x) = the average over ω of e^(−iωx) Π (1 − p + p e^(iω))^n

    Any α will do. At the one that expects x, a few values of ω are enough.
    """
    x, eta = rows.total(rows.x), gamma @ rows.z
    alpha = rows.intercepts(eta, x)
    p, logit = rows.chances(alpha, eta), rows.each(alpha) + eta
    v = p * (1 - p)
    variance = rows.total(rows.n * v) + 1e-100
    z = rows.z - rows.each(rows.total(rows.n * v * rows.z) / variance)
    period = np.maximum(2 * _NODES, 5.5 * np.sqrt(variance))
    omega = 2 * np.pi * (np.arange(_NODES)[:, None] + 0.5) / period
    turn = rows.each(np.expm1(1j * omega))
    log_size, angle = np.log1p(2 * v * turn.real) / 2, np.arctan2(p * turn.imag, 1 + p * turn.real)
    terms = np.exp(rows.total(rows.n * log_size) + 1j * (rows.total(rows.n * angle) - omega * x))
    chance = terms.real.sum(0)
    height = rows.x @ logit - rows.n @ np.logaddexp(0, logit) - np.log(chance / period).sum()

    # Each ω shifts p by `change`. Averaging over ω gives the moments of Σ z x given the total.
    weight, change = terms / chance, v * turn / (1 + p * turn)
    weighted = rows.each(weight) * change
    expected = p + weighted.real.sum(0)
    spread = v + (weighted * (1 - 2 * p - change)).real.sum(0)
    sums = np.array([rows.total(rows.n * column * change) for column in z])
    sums -= (weight * sums).real.sum(1, keepdims=True)
    between = (weight * sums).reshape(len(z), -1) @ sums.reshape(len(z), -1).T
    return height, z @ (rows.x - rows.n * expected), (z * (rows.n * spread)) @ z.T + between.real
