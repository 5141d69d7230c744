"""The three checks: against textbook tests, and their false alarms and power in simulation."""

import time

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.meta_analysis import combine_effects

from course_lib import shrink, simulate
from course_lib.models.checks import check_outliers, check_size, check_spread

each_check = pytest.mark.parametrize("check", [check_outliers, check_size, check_spread])


def fitted(y, V, method="moments"):
    fit = shrink(y, V, method=method)
    return y, V, fit.prior_mean, fit.prior_variance


def drawn(k, ratio, A, size=2000):
    V = np.geomspace(1, ratio, k)
    return simulate(V, prior_variance=A, size=size, rng=k).y, V


@pytest.mark.parametrize("k", [4, 8, 16, 60])
@pytest.mark.parametrize("ratio", [1, 100, 1e8])
@pytest.mark.parametrize("A", [0, 10, 300])
def test_false_alarms_under_the_model(k, ratio, A):
    """The simulation's standard error is 0.005. Few groups, or A = 0, make the checks cautious."""
    arguments = fitted(*drawn(k, ratio, A))
    floor = 0.03 if k == 60 and A and ratio < 1e8 else 0
    assert floor <= check_outliers(*arguments).alarm.any(-1).mean() < 0.07
    assert floor * (ratio > 1) <= check_size(*arguments).alarm.mean() < 0.07


def test_false_alarms_after_the_default_fit():
    arguments = fitted(*drawn(30, 100, 10, size=1500), method="bayes")
    assert 0.02 < check_outliers(*arguments).alarm.any(-1).mean() < 0.07
    assert 0.02 < check_size(*arguments).alarm.mean() < 0.07


@pytest.mark.parametrize(("k", "ratio", "A"), [(5, 100, 0), (40, 100, 0), (8, 1, 1), (30, 1, 1)])
def test_the_spread_alarm_rings_as_often_as_theory_says(k, ratio, A):
    expected = stats.chi2.cdf(stats.chi2.isf(0.05, k - 1) / (1 + A), k - 1)
    found = check_spread(*fitted(*drawn(k, ratio, A, size=10_000)))
    assert found.alarm.mean() == pytest.approx(expected, abs=0.015)


def test_with_equal_variances_the_outlier_check_is_the_studentised_residual_test():
    y = np.append(np.random.default_rng(1).normal(0, 5, 11), 30)
    test = sm.OLS(y, np.ones(12)).fit().outlier_test(method="bonf")
    found = check_outliers(*fitted(y, 1.0))
    assert (found.z[-1], found.p_value[-1]) == pytest.approx(test[-1, [0, 2]])


@pytest.mark.parametrize(("k", "count"), [(6, 1), (8, 1), (24, 3), (40, 5)])
@pytest.mark.parametrize("size", [100, 1e9])
def test_outliers_cannot_hide_behind_the_A_that_they_inflate(k, count, size):
    y, V = drawn(k, 4, 1, size=50)
    y[:, :count] = size
    _, _, mu, A = arguments = fitted(y, V)
    naive = abs(y - mu) / np.sqrt(V + A[:, None])
    assert naive.max() < stats.norm.isf(0.025 / k)
    found = check_outliers(*arguments)
    assert found.alarm[:, :count].all()
    assert found.alarm[:, count:].mean() < 0.02


def test_the_size_check_is_weighted_least_squares_and_finds_a_trend():
    y, V = drawn(40, 100, 2, size=200)
    y = y - 2 * np.log2(V)
    line = sm.WLS(y[0], sm.add_constant(-np.log2(V)), 1 / (V + 2)).fit(cov_type="fixed scale")
    found = check_size(y[0], V, 7, 2)
    assert (found.slope, found.z) == pytest.approx((line.params[1], line.tvalues[1]))
    assert check_size(*fitted(y, V)).alarm.mean() > 0.9


def test_variances_equal_but_for_rounding_have_no_trend():
    found = check_size(np.arange(9.0), 1 + 1e-15 * np.arange(9), 4, 0)
    assert tuple(found) == (0, 0, 1, False)


def test_the_spread_check_is_cochrans_test():
    (y,), V = drawn(12, 30, 2, size=1)
    cochran = combine_effects(y, V).test_homogeneity()
    assert check_spread(*fitted(y, V)).p_value == pytest.approx(cochran.pvalue)
    known = check_spread(y, V, 0, 2, coefficients=0)
    assert known.p_value == pytest.approx(stats.chi2.sf(np.sum(y**2 / V), 12))


@each_check
@pytest.mark.parametrize("scale", [1e-100, -3, 1e100])
def test_units_order_and_batching_do_not_matter(check, scale):
    y, V = drawn(20, 50, 3, size=4)
    y[0, 3] = 40
    order = np.random.default_rng(0).permutation(20)
    for row, p in zip(y, check(y, V, 0, 3).p_value, strict=True):
        moved = check(scale * (row[order] + 9), scale**2 * V[order], 9 * scale, 3 * scale**2)
        assert moved.p_value == pytest.approx(p[order] if np.ndim(p) else p, rel=1e-5)


@each_check
def test_pandas_arguments_are_matched_by_label(check):
    y, V = drawn(12, 50, 3, size=3)
    y[0, 3] = 60
    names, u = list("abcdefghijkl"), np.arange(12.0) % 5
    mu, A = u / 2, np.array([1.0, 3, 90])
    plain = check(y, V, mu, A, covariates=u)
    V, mu, u = (pd.Series(values, names)[::-1] for values in (V, mu, u))
    y, A = pd.DataFrame(y, list("xyz"), names), pd.Series(A, list("xyz"))[::-1]
    for labelled, values in zip(check(y, V, mu, A, covariates=u), plain, strict=True):
        assert labelled.index.tolist() == list("xyz")
        assert labelled.to_numpy() == pytest.approx(values)
    with pytest.raises(ValueError, match="variance has no group 'l'"):
        check(y, V[1:], mu, A)


def test_an_outlier_is_picked_out_by_its_label():
    y = pd.Series([0.3, -1.2, 0.8, 40.0, -0.4, 1.1], list("abcdef"))
    assert y[check_outliers(y, 1, 5, 200).alarm].index.tolist() == ["d"]


def test_a_higher_level_asks_for_more_evidence():
    arguments = fitted(*drawn(30, 10, 10))
    rates = [check_size(*arguments, level=level).alarm.mean() for level in (0.8, 0.99)]
    assert rates == pytest.approx([0.2, 0.01], rel=0.15, abs=0.006)


def test_slopes_are_refitted():
    rng = np.random.default_rng(2)
    u, V = rng.normal(size=(14, 2)), np.geomspace(1, 50, 14)
    y, X = u @ [5, -3] + rng.normal(0, 4, 14) + 40 * (np.arange(14) == 6), sm.add_constant(u)
    test = sm.OLS(y, X).fit().outlier_test(method="bonf")
    assert check_outliers(y, 1, 0, 9, covariates=u).p_value[6] == pytest.approx(test[6, 2])
    Q = sm.WLS(y, X, 1 / V).fit().ssr
    assert check_spread(y, V, u[:, 0], 9, covariates=u).ratio == pytest.approx(Q / 11)
    line = sm.WLS(y, np.column_stack([X, -np.log2(V)]), 1 / (V + 9)).fit()
    assert check_size(y, V, 0, 9, covariates=u).slope == pytest.approx(line.params[-1])
    assert check_size(y, V, 0, 9, covariates=np.log(V)).p_value == 1
    with pytest.raises(ValueError, match="pass the fit's covariates"):
        check_spread(y, V, 0, 9, coefficients=3)


def test_identical_averages_ring_only_the_spread_alarm():
    arguments = np.full(9, 2.0), np.arange(1, 10), 2, 0
    assert not check_outliers(*arguments).alarm.any()
    assert not check_size(*arguments).alarm
    assert check_spread(*arguments).alarm


def test_a_million_groups():
    (y,), V = drawn(1_000_000, 100, 3, size=1)
    y[:20] = 25
    start = time.process_time()
    found = [check(y, V, 0, 3) for check in (check_outliers, check_size, check_spread)]
    assert time.process_time() - start < 20
    assert found[0].alarm[:20].all()
    assert found[0].alarm.sum() <= 21
    assert not found[2].alarm


@each_check
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [1, 2, 3]}, "too few groups: 3"),
        ({"y": [1, 2, np.nan, 4]}, "y is missing for group 2"),
        ({"y": [1, 2, 1e200, 4]}, "group 2.*Check the units"),
        ({"y": np.broadcast_to(0.0, 30_000_000)}, "the limit is"),
        ({"variance": [1, 0, 1, 1]}, "variance is 0 for group 1"),
        ({"prior_mean": [1, 2]}, "prior_mean has shape"),
        ({"prior_variance": -1}, "prior_variance must be finite"),
        ({"level": 5}, "level is 5"),
        ({"level": 0.01}, "pass level=0.99"),
    ],
)
def test_bad_input_is_named(check, change, message):
    with pytest.raises(ValueError, match=message):
        check(**{"y": [1, 2, 3, 4], "variance": 1, "prior_mean": 0, "prior_variance": 1} | change)
