"""The checks of chapter 9 (when-it-fails) for counts, whose tails are far from normal.

    x_i | θ_i ~ Binomial(n_i, θ_i)    θ_i ~ Beta(1/(φ q_i), 1/(φ p_i))         logit p_i = η_i
    x_i | θ_i ~ Poisson(n_i θ_i)      θ_i ~ Gamma(1/φ, rate 1/(φ p_i))         log p_i = η_i

Here q = 1 − p, or 1 for Poisson counts, and φ is roughly the variance of the logit or log of θ.
Where several values of φ are tried at once, they run down the rows.
"""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import solve
from course_lib.models._standard_normal import ndtr
from course_lib.models.counts.likelihood import log_likelihood
from course_lib.models.counts.rising import log_rising
from course_lib.models.normal import alarms
from course_lib.models.normal.model import Averages, Regression

#: φ is learned from about this many groups at most, and this many can be called outliers.
SAMPLE, SHORTLIST = 2000, 1000


class Tally(NamedTuple):
    x: Array
    n: Array
    eta: Array  #: a first guess, to which a regression on X is added
    X: Array  #: (r, k), a constant first
    binomial: bool

    def only(self, which: Array) -> "Tally":
        x, n, eta, X, binomial = self
        return Tally(x[which], n[which], eta[which], X[:, which], binomial)

    def rates(self, eta: Array) -> tuple[Array, Array]:
        odds = np.exp(np.clip(eta, -300, 300))
        return (odds / (1 + odds), 1 / (1 + odds)) if self.binomial else (odds, np.ones(1))

    def working(self, eta: Array, phi: Array | float) -> tuple[Array, Array, Array]:
        """(x − np)/(npq), the residual on the scale of η, and its variance within and between."""
        p, q = self.rates(eta)
        v, damping = self.n * p * q, 1 + self.binomial * phi * p * q
        return (self.x - self.n * p) / v, 1 / (v * damping), phi / damping


class Dispersion(NamedTuple):
    """A grid of φ, its posterior, and the coefficients at each value."""

    phi: Array
    weight: Array
    beta: Array
    root: Array  #: Cov(β) = root' root


def outliers_and_trend(table: Tally, chance: float) -> tuple[Array, Array, float, float]:
    """Each group's z and k times its p-value; then the slope on log n, and its p-value."""
    k, design = len(table.x), table.X
    sample = _sample(table)
    if len(sample) < k:  # A sample may miss a category, so keep the slopes of the first guess.
        table = table._replace(X=design[:1])
    fit = _dispersion(table.only(sample))
    best = fit.weight.argmax()
    eta, phi = table.eta + fit.beta[best] @ table.X, fit.phi[best]

    y, within, _ = table.working(eta, phi)
    unit = within.min()
    working = Averages(y[None] / np.sqrt(unit), within[None] / unit, design)
    slope, _, trend_p = alarms.trend(working, np.log(table.n)[None], phi[None] / unit)

    z, p = _deviance_residuals(table, eta, phi), np.ones(k)
    z[_alone(table.X, sample)] = 0
    short = np.argpartition(-abs(z), min(k, SHORTLIST) - 1)[:SHORTLIST]
    judged = table.only(short)

    def refit(kept: Array) -> tuple[Array, Array]:
        others = np.setdiff1d(sample, short[~kept[0]])
        rest = _dispersion(table.only(others))
        best = rest.weight.argmax()
        z = _deviance_residuals(judged, judged.eta + rest.beta[best] @ judged.X, rest.phi[best])
        z[np.isin(short, _alone(table.X, others))] = 0
        far, p = ~kept[0] | (z * z > 2 * np.log(k) - 2), np.ones(len(z))
        p[far] = np.minimum(1, 2 * k * _smaller_tail(judged.only(far), rest))
        return z[None], p[None]

    (z[short],), (p[short],) = alarms.set_aside(z[short][None], refit, k - len(table.X), chance)
    return z, p, slope.item(), trend_p.item()


def spread(table: Tally) -> float:
    """The chance, when φ = 0, of so large a score Σ [e² − (q − p)e − v]/(v + 1).

    Here e = x − np and v = npq. With large counts this is Pearson's statistic. With rare events
    it counts the pairs that fall in one group, so one event in a tiny group is no evidence. Its
    tail is that of the chi-square with the same mean, variance and skewness.
    """
    from scipy.special import chdtrc

    beta, _ = _regress(table, np.zeros((1, 1)), firth=False)
    p, q = table.rates(table.eta + beta[0] @ table.X)
    e, v = table.x - table.n * p, table.n * p * q
    q_minus_p, pairs = 1 - 2 * table.binomial * p, 1 - table.binomial / table.n
    U = np.linalg.qr((table.X * np.sqrt(v)).T)[0]
    h, c = np.vecdot(U, U), 1 / (v + 1)
    score = c @ (e * e - q_minus_p * e - v + v * h * pairs)

    # The cumulants of a quadratic form, 2 tr(DR)² and 8 tr(DR)³, where R = I − UU'.
    d = c * v * np.sqrt(pairs)
    G, G2 = U.T * d @ U, U.T * d**2 @ U
    variance = 2 * (d**2 @ (1 - 2 * h) + np.vdot(G, G))
    if variance < 1e-9:
        return 1.0
    third = 8 * (d**3 @ (1 - 3 * h) + 3 * np.vdot(G, G2) - np.vdot(G @ G, G))
    third += 4 * (c * d * d) @ (q_minus_p**2 * (1 - h) ** 3)  # what counts add to it
    score -= (c * abs(q_minus_p)) @ d**2 / (d @ d)  # half a pair, for continuity
    df = 8 * variance**3 / third**2
    return float(chdtrc(df, max(0, df + score * np.sqrt(2 * df / variance))))


def _sample(table: Tally) -> Array:
    """The largest groups, and others evenly spaced by size, whatever order they came in."""
    k = len(table.x)
    if k <= SAMPLE:
        return np.arange(k)
    order = np.argsort(np.log(table.n) + 1e-6 * np.log1p(table.x) + 1e-9 * table.eta.round(3))
    step = -(-k // SAMPLE)
    # To split groups of one size would be to choose among them by their counts.
    largest = np.flatnonzero(table.n > table.n[order[-SAMPLE // 4]])
    return np.union1d(order[step // 2 :: step], largest)


def _alone(X: Array, among: Array) -> Array:
    """The groups that set their own target, as the only one of a category does."""
    U = np.linalg.qr(X[:, among].T)[0]
    return among[np.vecdot(U, U) > 1 - 1e-9]


def _regress(table: Tally, phi: Array, *, firth: bool = True) -> tuple[Array, Array]:
    """β and the root of its covariance, by iteratively reweighted least squares.

    Firth's correction, worth half an event, keeps β finite where there are no events.
    """
    beta, eta = np.zeros((len(phi), len(table.X))), np.tile(table.eta, (len(phi), 1))
    for _ in range(25):
        y, within, between = table.working(eta, phi)
        groups = Averages(y, within + between, table.X)
        fit = Regression(groups, A=0)
        if firth:
            q_minus_p = 1 - 2 * table.binomial * table.rates(eta)[0]
            y += q_minus_p * fit.mu_variance / 2
            fit = Regression(groups, A=0)
        step, root = fit.coefficients()
        change = step @ table.X
        longest = abs(change).max(-1, keepdims=True)
        beta, eta = beta + step / (1 + longest / 2), eta + change / (1 + longest / 2)
        if longest.max() < (1e-2 if firth else 1e-5):
            break
    return beta, root


def _dispersion(table: Tally) -> Dispersion:
    """The restricted likelihood times Jeffreys's prior √Σw², on a grid and then a finer one."""
    x, n = table.x, table.n
    ends = np.log([0.01 / (1 + x.max()), 1000])
    for _ in range(2):
        t = np.linspace(ends[0], ends[1], 20)
        phi = np.exp(t)[:, None]
        beta, root = _regress(table, phi)
        eta = table.eta + beta @ table.X
        a, b = _shapes(table, eta, phi)
        log = log_likelihood(x, n, a, b, binomial=table.binomial)
        _, within, between = table.working(eta, phi)
        prior = np.log(np.square(between / (within + between)).sum(-1)) / 2
        log = log.sum(-1) + np.linalg.slogdet(root)[1] + prior
        near = np.flatnonzero(log > log.max() - 20)
        ends = t[np.clip([near[0] - 1, near[-1] + 1], 0, len(t) - 1)]
    weight = np.exp(log - log.max())
    return Dispersion(phi, weight / weight.sum(), beta, root)


def _shapes(table: Tally, eta: Array, phi: Array) -> tuple[Array, Array]:
    p, q = table.rates(eta)
    return 1 / (phi * q), 1 / (phi * p)


def _deviance_residuals(table: Tally, eta: Array, phi: Array) -> Array:
    """How far apart the group and the prior are, by their likelihood ratio, as a rough z."""
    from scipy.special import xlogy

    x, n = table.x, table.n
    a, b = _shapes(table, eta, phi)
    M = a + b if table.binomial else b
    half = np.zeros(len(x))
    for own, prior in [(x, a), (n - x, b)][: 1 + table.binomial]:
        pooled = (own + prior) / (n + M)
        half += xlogy(own, own / (n * pooled)) + prior * np.log(prior / (M * pooled))
    return np.sign(x * M - a * n) * np.sqrt(2 * abs(half))


def _smaller_tail(table: Tally, fit: Dispersion) -> Array:
    """The smaller of P(X ≥ x) and P(X ≤ x), averaged over φ and the error in η.

    X ≥ x just when θ exceeds a Beta(x, n − x + 1) draw, or a Gamma(x) draw over n. In logits or
    logs, both sides are sums of the logarithms of gamma draws.
    """
    a, b = _shapes(table, table.eta + fit.beta @ table.X, fit.phi)
    error, n = np.square(fit.root @ table.X).sum(-2), table.n

    def at_least(x: Array) -> Array:
        possible = (x > 0) & ((x <= n) | (not table.binomial))
        count = np.where(possible, x, 1)
        if table.binomial:
            z = _saddlepoint([a, n - count + 1], [b, count], 0 * a, error)
        else:
            z = _saddlepoint([a], [count], np.log(n / b), error)
        return np.where(possible, z, np.where(x > 0, -np.inf, np.inf))

    upper, lower = ndtr(at_least(table.x)), ndtr(-at_least(table.x + 1))
    return np.minimum(fit.weight @ upper, fit.weight @ lower)


def _saddlepoint(added: list[Array], taken: list[Array], mean: Array, variance: Array) -> Array:
    """The z with Φ(z) = P(N(mean, variance) + Σ log Gamma(added) − Σ log Gamma(taken) > 0).

    This is the r* formula, from the cumulant generating function K of the sum.
    """
    from scipy.special import digamma, zeta

    shapes = np.array(np.broadcast_arrays(*added, *taken, mean))[:-1]
    sign = np.repeat([1, -1], [len(added), len(taken)])[:, None, None]

    def slopes(t: Array) -> tuple[Array, Array]:
        at = shapes + sign * t
        return mean + variance * t + (sign * digamma(at)).sum(0), variance + zeta(2, at).sum(0)

    low, high = -shapes[: len(added)].min(0), shapes[len(added) :].min(0)
    t = solve(slopes, 0 * low, 1e-6, between=(low * (1 - 1e-12), high * (1 - 1e-12)))
    K = mean * t + variance * t * t / 2 + log_rising(shapes, sign * t).sum(0)
    w, u = np.sqrt(2 * abs(K)) + 1e-9, abs(t) * np.sqrt(slopes(t)[1]) + 1e-9
    return -np.sign(t) * (w + np.log(u / w) / np.maximum(w, 0.1))
