"""The mean, spread and coefficients in chapter 8 (counts), and the true rate of a new group."""

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import in_blocks, normal_ends, total
from course_lib.models._standard_normal import ndtri
from course_lib.models.counts.likelihood import Counts
from course_lib.models.counts.quantiles import rate_interval
from course_lib.models.counts.spread import Spread, gauss_rule, log_prior, posterior_of_M


def prior_variances(counts: Counts, spread: Spread) -> tuple[Array, Array]:
    """For each M, the groups' average A_i = μ_i(1 − μ_i)/(M_i + 1), and its log's gradient in β."""
    A, gradient, binomial = np.zeros(spread.t.shape), np.zeros(spread.beta.shape), counts.binomial
    for piece in counts.pieces(len(spread.t)):
        mu, rest = piece.means(spread.beta)
        M = piece.worth(np.exp(spread.t), mu, rest)
        each = mu * rest / (M + binomial) * piece.repeats
        d_log_each = (rest - binomial * mu) * (1 + counts.share_shape * M / (M + binomial))
        A += total(each)
        gradient += (each * d_log_each) @ piece.X.T
    return A / counts.repeats.sum(), gradient / A


def median_variance(counts: Counts, grid: Spread) -> Array:
    """A at the posterior median of M, between the values of M on either side of it."""
    below = grid.p.cumsum(0) - grid.p / 2
    sides = (below < 0.5).sum(0).clip(1, len(below) - 1) - np.array([1, 0])[:, None, None]
    A, (left, right) = (
        prior_variances(counts, grid.take(sides))[0],
        np.take_along_axis(below, sides, 0),
    )
    return A[0] * (A[1] / A[0]) ** np.clip((0.5 - left) / (right - left), 0, 1)


class CountPopulation:
    """A ``Population`` for one data set. ``errors`` are those of any risk adjustment.

    It always takes the groups to share the shape. Without covariates that is the same model, but
    a prior on M would rule out too firmly a large mean of which a few groups all fell short.
    """

    def __init__(self, counts: Counts, grid: Spread, errors: Array, A: float) -> None:
        if not counts.share_shape:
            counts = counts.sharing_shape()
            grid = posterior_of_M(counts)
        self.counts, self.grid, self.A = counts, grid, A
        spread = gauss_rule(counts, grid)
        self.s, self.p = np.exp(spread.t[:, 0]), spread.p.ravel()
        self.beta, self.covariance = spread.beta[:, 0], spread.covariance[:, 0]
        # An error in the adjustment partly moves the regression, and partly scatters the groups.
        moved = errors * counts.repeats @ counts.X.T
        self.moved = moved.T @ moved
        self.scatter = np.square(errors - moved @ counts.X).sum(0)

    def linear(self, x: Array, tail: float) -> Array:
        numbers_each = len(self.p) * len(self.counts.repeats)
        return np.array(in_blocks(lambda rows: self._linear(x[rows], tail), len(x), numbers_each))

    def _linear(self, x: Array, tail: float) -> Array:
        """Given M, x'β is like the log of a gamma: with few events, it has one long tail."""
        from scipy.special import gammaincinv

        p, centres, direction = self.p, self.beta @ x.T, x @ self.covariance
        sds = np.sqrt(np.vecdot(direction, x))
        skew = self._skew(direction / sds[..., None])
        skew = np.copysign(abs(skew).clip(1e-3, np.sqrt(2)), skew)
        widened = np.sqrt(sds**2 + np.vecdot(x @ self.moved, x))

        def lower_end(centres: Array, skew: Array) -> Array:
            # A quarter of an event each way allows for counts being whole numbers.
            gamma = gammaincinv(skew**-2 - np.sign(skew) / 4, np.where(skew > 0, tail, 1 - tail))
            shift = np.log(gamma * skew**2) / skew - ndtri(tail)
            return normal_ends(tail, p[:, None], centres + shift * sds, widened, 1e-12)[0]

        return _enclose(p @ centres, lower_end(centres, skew), -lower_end(-centres, -skew))

    def _skew(self, direction: Array) -> Array:
        """Minus the log posterior's expected third derivative along each direction."""
        counts, n = self.counts, self.counts.n[0]
        mu, rest = counts.means(self.beta)
        M, binomial = counts.worth(self.s, mu, rest), counts.binomial
        B = (M + binomial) / (M + n)
        asymmetry = (rest - binomial * mu) * np.maximum(2 * B - 1, 0)
        third = counts.repeats * n * B * mu * rest * asymmetry
        change = direction @ counts.X
        return np.vecdot(change * change * change, third[:, None])

    def mean(self, x: Array, tail: float) -> Array:
        odds = np.exp(self.linear(x, tail).clip(-200, 200))
        mu = odds / (1 + odds) if self.counts.binomial else odds
        # A table with no events cannot rule out a rate of 0, and likewise at 1.
        if not self.counts.x.any():
            mu[1] = 0
        if self.counts.binomial and (self.counts.x == self.counts.n).all():
            mu[2] = 1
        return mu

    def new_group(self, x: Array, tail: float) -> Array:
        numbers_each = 16 * len(self.p) * len(self.moved)
        low, high = in_blocks(lambda rows: self._new_group(x[rows], tail), len(x), numbers_each)
        mu = self.mean(x, tail)  # a new group is never better known than its own target
        return np.array([mu[0], np.minimum(low, mu[1]), np.maximum(high, mu[2])])

    def _new_group(self, x: Array, tail: float) -> Array:
        """The prior of θ, averaged over s and over a normal η, by Gauss-Hermite quadrature."""
        counts = self.counts
        variance = np.vecdot(x @ (self.covariance + self.moved), x)
        variance += np.average(self.scatter, weights=counts.repeats)
        nodes, weights = np.polynomial.hermite_e.hermegauss(5)
        # A fifth of the variance goes to widening the components, so that they overlap.
        eta = self.beta @ x.T + nodes[:, None, None] * np.sqrt(0.8 * variance)
        odds, binomial = np.exp(eta.clip(-100, 100)), counts.binomial
        rest = 1 / (1 + binomial * odds)
        mu, spread = odds * rest, 1 / self.s + 0.2 * variance
        A = (mu * rest) ** 2 * spread / (1 + binomial * mu * rest * spread)
        p = (weights[:, None] / weights.sum() * self.p).reshape(-1, 1)
        mu, rest, A = (values.reshape(-1, len(x)) for values in (mu, rest, A))
        low, high = rate_interval(tail, p, mu, rest, A, binomial=binomial)
        # An end all but at the edge rests on the prior's extreme tail, which a few groups hide.
        nearly = 0.01 * (high - low)
        return np.array([low * (low > nearly), np.where(binomial & (1 - high < nearly), 1, high)])

    def variance(self, tail: float) -> Array:
        """The upper end is the posterior's. The lower is the likelihood ratio's, so it can be 0."""
        counts, grid, z = self.counts, self.grid, -ndtri(tail)
        A, gradient = (values[:, 0] for values in prior_variances(counts, grid))
        p, log_A = grid.p.ravel(), np.log(A).ravel()
        log_L = (grid.log_density - log_prior(counts, grid.t)).ravel()
        below = p.cumsum() - p / 2  # A falls from each node to the next
        high, middle = np.interp([tail, 0.5], below, log_A)
        # With hardly any events the likelihood rises for ever with A, so stop at the upper end.
        first = int(np.searchsorted(below, min(tail, 0.025)))
        best = first + log_L[first:].argmax()
        root = np.sqrt(2 * (log_L[best] - np.minimum.accumulate(log_L[best:])))
        low = np.interp(z, root, log_A[best:], right=-np.inf)
        # A depends on β too.
        for_beta = z * np.sqrt(
            np.einsum("j,ji,jik,jk", p, gradient, grid.covariance[:, 0], gradient)
        )
        half_widths = np.hypot(np.array([max(middle - low, 0), high - middle]), for_beta)
        sds = np.exp((middle + half_widths * [-1, 1]) / 2)
        # Scatter from the adjustment can add to the true spread, or cancel it.
        v = np.multiply(*counts.means(grid.beta[p.argmax(), 0]))
        sds += np.array([-z, z]) * np.sqrt(np.average(v * v * self.scatter, weights=counts.repeats))
        low, high = sds.clip(0, 0.5 if counts.binomial else np.inf) ** 2
        return _enclose(self.A, low, high)


def _enclose(estimate: Array | float, low: Array, high: Array) -> Array:
    return np.array([estimate, np.minimum(low, estimate), np.maximum(high, estimate)])
