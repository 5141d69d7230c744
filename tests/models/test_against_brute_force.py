"""Awkward data, fitted again by textbook matrix algebra on a very dense grid."""

import numpy as np
import pytest
from scipy import optimize, stats

from course_lib import shrink


def awkward(seed):
    rng = np.random.default_rng(seed)
    p = rng.choice([-1, 0, 0, 1, 2])  # −1 stands for a known target
    k = 4 + p + rng.choice([0, 1, 4, 25])
    V = 10 ** rng.uniform(0, rng.choice([0.01, 2, 7]), k)
    y = rng.normal(0, np.sqrt(V + rng.choice([0, 1, 1e3]))) * rng.choice([1, 1, 0.1])
    y[0] += rng.choice([0, 0, 5, 1e4]) * np.sqrt(V[0])
    covariates = rng.normal(size=(k, max(p, 0)))
    if p < 0:
        return y, V, covariates, {"target": 0.0}
    return y, V, np.column_stack([np.ones(k), covariates]), {"covariates": covariates}


def on_grid(y, V, X, A):
    w = 1 / (V + A[:, None])
    information = np.einsum("ak,ki,kj->aij", w, X, X)
    inverse = np.linalg.inv(information)
    mu = np.einsum("ki,aij,aj->ak", X, inverse, (w * y) @ X)
    Q = (w * (y - mu) ** 2).sum(1)
    log_L = (np.log(w).sum(1) - np.linalg.slogdet(information)[1] - Q) / 2
    B = V * w
    variance = A[:, None] * B + B**2 * np.einsum("ki,aij,kj->ak", X, inverse, X)
    return log_L, Q, y - B * (y - mu), variance


GRID = np.geomspace(1e-12, 1e34, 5000)


@pytest.mark.parametrize("seed", range(60))
def test_exact_posterior(seed):
    y, V, X, options = awkward(seed)
    log_L, _, means, variances = on_grid(y, V, X, GRID)
    p = np.exp(log_L - log_L.max()) * GRID
    p /= p.sum()
    mean = p @ means
    sd = np.sqrt(p @ (variances + (means - mean) ** 2))

    fit = shrink(y, V, **options)
    assert np.max(abs(fit.estimate - mean) / sd) < 1e-5
    assert fit.sd == pytest.approx(sd, rel=1e-5)
    assert fit.prior_variance == pytest.approx(np.interp(0.5, p.cumsum() - p / 2, GRID), rel=1e-3)
    for level, extra in [(0.5, 0), (0.95, 0), (0.999, 0), (0.9, 3.0)]:
        low, high = fit.interval(level, extra)
        spread = np.sqrt(variances + extra)
        assert p @ stats.norm.cdf(low, means, spread) == pytest.approx((1 - level) / 2, rel=5e-4)
        assert p @ stats.norm.sf(high, means, spread) == pytest.approx((1 - level) / 2, rel=5e-4)


@pytest.mark.parametrize("seed", range(150))
def test_reml_is_the_highest_peak(seed):
    y, V, X, options = awkward(seed)
    A = shrink(y, V, method="reml", **options).prior_variance
    log_L = on_grid(y, V, X, np.array([A, 0, *GRID[::2]]))[0]
    assert log_L[0] >= log_L.max() - 1e-7


@pytest.mark.parametrize("seed", range(60))
def test_moments_solves_its_equation(seed):
    y, V, X, options = awkward(seed)

    def excess(A):
        return on_grid(y, V, X, np.array([A]))[1].item() - (len(y) - X.shape[1])

    root = optimize.brentq(excess, 0, 1e20, maxiter=500) if excess(0.0) > 0 else 0
    fit = shrink(y, V, method="moments", **options)
    assert fit.prior_variance == pytest.approx(root, rel=1e-7, abs=1e-9)


def test_reml_follows_the_higher_of_two_peaks_as_they_trade_places():
    V = np.array([0.01] * 6 + [25.0] * 4)
    X, found = np.ones((10, 1)), []
    for far in np.linspace(12, 30, 61):
        y = np.array([0.1, -0.1, 0.2, -0.2, 0, 0.05, far, -far, far, -far])
        found.append(shrink(y, V, method="reml").prior_variance)
        log_L = on_grid(y, V, X, np.array([found[-1], *GRID]))[0]
        assert log_L[0] >= log_L.max() - 1e-9
    assert min(found) < 0.1 < 10 < max(found)


@pytest.mark.parametrize("k", [4, 6, 10])
def test_reml_finds_the_highest_peak_in_a_batch_where_many_have_two(k):
    """Variances close enough for the shortcut to be tried, and data built to mislead it."""
    rng = np.random.default_rng(k)
    V = rng.choice([1.0, 30, 900], (1500, k)) * rng.uniform(1, 1.1, (1500, k))
    y = rng.normal(0, np.sqrt(V)) * np.where(V > 10, rng.uniform(0.5, 5, (1500, 1)), 0.5)
    found = shrink(y, V, method="reml").prior_variance
    grid = np.tile(np.append(0, np.geomspace(1e-3, 1e6, 300)), (1500, 1))
    w = 1 / (V[:, None] + np.column_stack([found, grid])[..., None])
    mean = (w * y[:, None]).sum(-1, keepdims=True) / w.sum(-1, keepdims=True)
    log_L = (np.log(w) - w * (y[:, None] - mean) ** 2).sum(-1) - np.log(w.sum(-1))
    assert np.all(log_L[:, 0] >= log_L.max(1) - 1e-7)
    rising = np.diff(log_L[:, 1:]) > 0
    assert np.sum(np.any(~rising[:, :-1] & rising[:, 1:], axis=1)) > 100
