import numpy as np
import pytest
from scipy import stats

from course_lib import shrink, simulate
from course_lib.models import _numerics
from course_lib.models.recipes import moment_iteration, morris

METHODS = ["bayes", "stein", "moments", "reml"]
each_method = pytest.mark.parametrize("method", METHODS)
each_seed = pytest.mark.parametrize("seed", range(5))


def draw(seed, method, size=()):
    rng = np.random.default_rng(seed)
    k = rng.integers(7, 25)
    V = np.full(k, 2.0) if method == "stein" else rng.lognormal(0, 1.5, k)
    return simulate(V, prior_variance=rng.choice([0, 1, 30]), size=size, rng=rng).y, V, rng


def summary(fit):
    return np.array([fit.estimate, fit.prior_mean, *fit.interval(0.9)]), fit.sd, fit.shrinkage


def assert_same(ours, theirs):
    for a, b in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(a, b, atol=2e-5)


@each_method
@each_seed
@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1), (0, 1e-120), (-3e122, 1e120)])
def test_shifting_and_scaling(method, seed, shift, scale):
    y, V, _ = draw(seed, method)
    places, sd, B = summary(shrink(shift + scale * y, se=scale * np.sqrt(V), method=method))
    assert_same([(places - shift) / scale, sd / scale, B], summary(shrink(y, V, method=method)))


@each_method
@each_seed
def test_reordering(method, seed):
    y, V, rng = draw(seed, method)
    order = rng.permutation(len(y))
    expected = [values[..., order] for values in summary(shrink(y, V, method=method))]
    assert_same(summary(shrink(y[order], V[order], method=method)), expected)


@each_method
@each_seed
def test_a_batch_equals_its_rows(method, seed):
    y, V, rng = draw(seed, method, size=(2, 3))
    y, V = y * rng.choice([0.1, 1, 1e3], (2, 3, 1)), V * rng.uniform(1, 9, (2, 3, 1))
    X = rng.normal(size=(y.shape[-1], 2))
    batch = shrink(y, V, covariates=X, method=method)
    for i, j in np.ndindex(2, 3):
        row = shrink(y[i, j], V[i, j], covariates=X, method=method)
        assert_same([values[..., i, j, :] for values in summary(batch)], summary(row))
        assert batch.prior_variance[i, j] == pytest.approx(row.prior_variance, rel=1e-4, abs=1e-9)


@each_method
def test_working_in_blocks_changes_nothing(method, monkeypatch):
    y, V, _ = draw(0, method, size=4)
    whole = summary(shrink(y, V, method=method))
    monkeypatch.setattr(_numerics, "BLOCK", 7)
    assert_same(summary(shrink(y, V, method=method)), whole)


@each_method
@each_seed
def test_only_the_span_of_the_covariates_matters(method, seed):
    y, V, rng = draw(seed, method)
    X = rng.integers(0, 50, (len(y), 2)).astype(float)
    moved = X @ [[1, 2.0**-30], [3, 0]] + [1e12, 0]
    assert_same(*(summary(shrink(y, V, covariates=Z, method=method)) for Z in (X, moved)))


@each_method
@each_seed
def test_a_target_is_subtracted_and_added_back(method, seed):
    y, V, rng = draw(seed, method)
    target = rng.normal(size=len(y))
    places, *rest = summary(shrink(y + target, V, target=target, method=method))
    assert_same([places - target, *rest], summary(shrink(y, V, target=0, method=method)))


@each_seed
def test_equal_variances_give_the_closed_forms(seed):
    y, V, _ = draw(seed, "stein")
    k, S, V = len(y), len(y) * y.var(), V[0]
    for method, df in [("stein", k - 3), ("moments", k - 1), ("reml", k - 1)]:
        B = min(1, df * V / S)
        assert shrink(y, V, method=method).estimate == pytest.approx(y - B * (y - y.mean()))
    toward_zero = shrink(y, V, target=0, method="stein")
    assert toward_zero.shrinkage == pytest.approx(min(1, (k - 2) * V / (y @ y)))


@pytest.mark.parametrize("k", [4, 30, 20_000])
@pytest.mark.parametrize("A", [0, 5])
def test_the_posterior_of_B_is_a_gamma_cut_off_at_one(k, A):
    y = simulate(np.ones(k), prior_variance=A, rng=k).y
    shape, rate = (k - 3) / 2, k * y.var() / 2
    mean = shape / rate * stats.gamma.cdf(rate, shape + 1) / stats.gamma.cdf(rate, shape)
    assert shrink(y, 1.0).shrinkage == pytest.approx(mean, abs=1e-6)


@each_method
def test_identical_values_are_pooled_with_an_interval_of_some_width(method):
    fit = shrink(np.full(6, 3.0), 1.0, method=method)
    low, high = fit.interval()
    assert fit.estimate == pytest.approx(3)
    assert np.all(high - low > 1.5)


def test_reml_sd_with_equal_variances():
    y = simulate(np.full(12, 2.0), prior_variance=9, rng=0).y
    fit = shrink(y, 2.0, method="reml")
    B = fit.shrinkage
    assert fit.sd**2 == pytest.approx(2 * (1 - B + 5 * B / 12))


def test_morris_with_equal_variances_is_stein():
    y, V = simulate(np.full(12, 2.0), prior_variance=9, rng=0).y, np.full(12, 2.0)
    estimate, sd = morris(y, V, np.array([shrink(y, V, method="moments").prior_variance]))
    stein = shrink(y, V, method="stein")
    assert_same([estimate, sd], [stein.estimate, stein.sd])


def test_the_iteration_can_cycle_about_the_root():
    y, V = np.array([-1.0, -1, 2, -7, 0]), np.array([100.0, 1, 1, 100, 25])
    path = moment_iteration(y, V, start=20, steps=51)
    assert path[-1] == path[-3] < shrink(y, V, method="moments").prior_variance < path[-2]
