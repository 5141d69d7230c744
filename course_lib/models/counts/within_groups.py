"""Slopes of row covariates, from comparing rows only with others in their own group.

    logit p_i, or the log rate, = α_g + γ'z_i        for row i of group g

Given each group's total count, the likelihood holds no α_g. So γ is not confounded by which
groups get which rows, nor biased by tiny groups. This is conditional logistic (or Poisson)
regression.
"""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import solve

#: The sd of a normal prior on each slope. It keeps the slope of a category with no events finite.
PRIOR_SD = 5
_NODES = 6


class Rows(NamedTuple):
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

    def groups(self, kept: Array) -> "Rows":
        rows = self.each(kept)
        return Rows(self.x[rows], self.n[rows], self.z.compress(rows, axis=1), self.lengths[kept])

    def chances(self, alpha: Array, eta: Array) -> Array:
        return 1 / (1 + np.exp(-(self.each(alpha) + eta).clip(-300, 300)))

    def intercepts(self, eta: Array, x: Array) -> Array:
        """The α at which each group expects x successes."""
        n = self.total(self.n)
        logit, reach = np.log(x / (n - x)), np.ptp(eta) + 1
        start = logit - self.total(self.n * eta) / n

        def gap(alpha: Array) -> tuple[Array, Array]:
            p, q = self.chances(alpha, eta), self.chances(-alpha, -eta)
            expected, failures, variance = (self.total(self.n * v) for v in (p, q, p * q))
            return np.log(expected / failures) - logit, variance * n / (expected * failures)

        return solve(gap, start, 1e-9, between=(start - reach, start + reach))


def slopes(rows: Rows, *, binomial: bool) -> tuple[Array, Array]:
    """The most probable γ and its covariance, by Newton's method with step halving."""
    x, n = rows.total(rows.x), rows.total(rows.n)
    informative = (x > 0) & (rows.lengths > 1) & ((x < n) | (not binomial))
    gamma, prior = np.zeros(len(rows.z)), np.eye(len(rows.z)) / PRIOR_SD**2
    if not informative.any():
        return gamma, np.linalg.inv(prior)
    rows = rows.groups(informative)
    rows = rows._replace(z=rows.z - rows.each(rows.total(rows.n * rows.z) / rows.total(rows.n)))
    # Whole groups, some thousands of rows at a time, stay in cache.
    ends = rows.lengths.cumsum()
    cuts = np.flatnonzero(np.diff(ends // 16384)) + 1
    columns = (np.split(values, ends[cuts - 1], axis=-1) for values in rows[:3])
    pieces = [Rows(*piece) for piece in zip(*columns, np.split(rows.lengths, cuts), strict=True)]

    def expand(gamma: Array) -> list[Array]:
        terms = [(_logistic if binomial else _poisson)(piece, gamma) for piece in pieces]
        terms.append((-gamma @ prior @ gamma / 2, -prior @ gamma, prior))
        return [np.sum(term, axis=0) for term in zip(*terms, strict=True)]

    height, slope, curvature = expand(gamma)
    caution = 1.0
    for _ in range(200):
        step = np.linalg.solve(curvature, slope)
        if caution * step @ slope < 1e-3:
            return gamma + caution * step, np.linalg.inv(curvature)
        there = expand(gamma + caution * step)
        if there[0] > height - 1e-9 * abs(height):
            gamma, caution, (height, slope, curvature) = gamma + caution * step, 1, there
        else:
            caution /= 2
    raise ArithmeticError("The search for the slopes did not settle. Please report these data.")


def dispersion(rows: Rows, eta: Array, *, binomial: bool) -> float:
    """How many times their model's variance the rows have within groups: Σ e² / Σ E e².

    It is 1 unless the excess is plain, and is phased in from two standard errors to four.
    """
    x, n = rows.total(rows.x), rows.total(rows.n)
    informative = (x > 0) & (rows.lengths > 1) & ((x < n) | (not binomial))
    if not informative.any() or (binomial and rows.n.max() == 1):
        return 1.0
    rows, eta, x = rows.groups(informative), eta[rows.each(informative)], x[informative]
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


def _poisson(rows: Rows, gamma: Array) -> tuple[Array, Array, Array]:
    """The log likelihood, slope and curvature. Given their total, counts are multinomial."""
    x, eta = rows.total(rows.x), (gamma @ rows.z).clip(-300, 300)
    weight = rows.n * np.exp(eta)
    share = weight / rows.each(rows.total(weight))
    z = rows.z - rows.each(rows.total(share * rows.z))
    return rows.x @ np.log(share), z @ rows.x, (z * (share * rows.each(x))) @ z.T


def _logistic(rows: Rows, gamma: Array) -> tuple[Array, Array, Array]:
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

    # Each ω tilts p by `change`. Averaging over ω gives the moments of Σ z x given the total.
    weight, change = terms / chance, v * turn / (1 + p * turn)
    weighted = rows.each(weight) * change
    expected = p + weighted.real.sum(0)
    spread = v + (weighted * (1 - 2 * p - change)).real.sum(0)
    sums = np.array([rows.total(rows.n * column * change) for column in z])
    sums -= (weight * sums).real.sum(1, keepdims=True)
    between = (weight * sums).reshape(len(z), -1) @ sums.reshape(len(z), -1).T
    return height, z @ (rows.x - rows.n * expected), (z * (rows.n * spread)) @ z.T + between.real
