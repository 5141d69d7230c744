import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.mixed_coverage import CASES, study
from course_lib import datasets, shrink
from course_lib.mixed import from_summaries, mixed_model
from course_lib.models.mixed.student import mixture_ends

HOMES = datasets.load("radon_minnesota")


@pytest.mark.parametrize("df", [2, 5, 30, 1e6])
@pytest.mark.parametrize("tail", [0.25, 0.025, 0.005])
def test_mixtures_of_t_leave_out_their_tails(df, tail):
    p, centres, scales = np.array([0.7, 0.3]), np.array([[0], [2.0]]), np.array([[1], [9.0]])
    low, high = p @ stats.t.cdf(mixture_ends(tail, p, centres, scales, df).T, df, centres, scales)
    assert [low, 1 - high] == pytest.approx([tail, tail], rel=0.15 if df == 2 else 0.015)


def test_equal_sds_give_the_posterior_found_by_brute_force():
    y, n = np.array([1.0, 4, 2, 7, 3, 5, 2.5]), np.array([2, 9, 4, 1, 6, 3, 12])
    d = (n - 1).sum()
    A, s2 = np.geomspace(1e-5, 1e5, 400)[:, None, None], np.geomspace(0.5, 40, 200)[:, None]
    w = 1 / (A + s2 / n)
    total = w.sum(-1, keepdims=True)
    mu = (w * y).sum(-1, keepdims=True) / total
    deviance = (w * (y - mu) ** 2 - np.log(w)).sum(-1, keepdims=True) + np.log(total)
    deviance += d * (np.log(s2) + 4 / s2)
    p = A * (1 + A / s2 / np.mean(1 / n)) ** (-2 / d) * np.exp(-deviance / 2)
    p /= p.sum()
    B = 1 - A * w
    mean, variance = B * mu + (1 - B) * y, B * A + B**2 / total

    fit = from_summaries(y, 2, n)
    assert fit.estimate == pytest.approx((p * mean).sum((0, 1)), rel=1e-4)
    second = (p * (variance + (mean - fit.estimate) ** 2)).sum((0, 1))
    assert fit.sd**2 == pytest.approx(second, rel=1e-3)
    for ends, centre, spread in [
        (fit.interval(), mean, variance),
        (fit.population().loc["mean"].iloc[1:], mu, 1 / total),
        (fit.new_group()[1:], mu, A + 1 / total),
    ]:
        for end, share in zip(ends, (0.025, 0.975), strict=True):
            below = (p * stats.norm.cdf(end, centre, np.sqrt(spread))).sum((0, 1))
            assert below == pytest.approx(share, abs=0.002)


def test_with_many_rows_it_is_shrink_with_known_variances():
    y, x = np.array([1.0, 4, 2, 7, 3, 5, 2.5, 9]), np.array([0, 3, 1, 4, 3, 2, 2, 7.0])
    fit, known = from_summaries(y, 1000, 10**6, covariates=x), shrink(y, 1, covariates=x)
    assert fit.table().to_numpy() == pytest.approx(known.table().to_numpy(), abs=2e-3)
    assert fit.population().to_numpy() == pytest.approx(known.population().to_numpy(), abs=0.02)
    assert fit.new_group([9]) == pytest.approx(known.new_group([9]), abs=2e-3)


def test_summaries_give_what_the_rows_give_in_their_own_order():
    rows = mixed_model(HOMES.log_radon, HOMES.county, group_covariates=HOMES.log_uranium)
    by = HOMES.groupby("county")
    z = by.log_radon
    fit = from_summaries(z.mean()[::-1], z.std(), z.size(), covariates=by.log_uranium.first())
    pd.testing.assert_frame_equal(fit.table()[::-1], rows.table())
    pd.testing.assert_frame_equal(fit.population(), rows.population())
    pd.testing.assert_series_equal(fit.sampling_variance[::-1], rows.sampling_variance)
    pd.testing.assert_series_equal(fit.noise_df[::-1], rows.noise_df)
    assert list(fit.groups[::-1]) == list(rows.groups)


@pytest.mark.parametrize("method", ["bayes", "reml"])
def test_coefficients_describe_the_targets_and_the_rows(method):
    fit = mixed_model(
        HOMES.log_radon,
        HOMES.county,
        covariates=HOMES.floor + 5,
        group_covariates=HOMES.log_uranium,
        method=method,
    )
    found, uranium = fit.population().estimate, HOMES.groupby("county").log_uranium.first()
    assert list(found.index) == ["mean", "spread", "intercept", "log_uranium", "floor"]
    assert found.floor == pytest.approx(fit.slopes.floor)
    assert [found.floor, found.log_uranium] == pytest.approx([-0.64, 0.70], abs=0.03)
    line = found.intercept + found.log_uranium * uranium.to_numpy()
    assert fit.prior_mean.to_numpy() == pytest.approx(line)
    assert fit.new_group(uranium.to_frame()).estimate == pytest.approx(line)


@pytest.mark.parametrize("method", ["bayes", "reml"])
def test_rounding_one_cell_changes_next_to_nothing(method):
    X = HOMES[["floor", "log_uranium"]]
    rounded = X.copy()
    rounded.iloc[0, 1] = round(X.iloc[0, 1], 2)
    a, b = (
        mixed_model(HOMES.log_radon, HOMES.county, covariates=x, method=method)
        for x in (X, rounded)
    )
    pd.testing.assert_frame_equal(a.table(), b.table(), atol=1e-3)
    pd.testing.assert_frame_equal(a.population(), b.population(), atol=1e-3)


@pytest.mark.parametrize(
    "name",
    [
        "4 groups of 2, A = 1",
        "30 groups, 3 df, A = 0.1",
        "100 groups of 2, A = 0.1",
        "Poisson, mean 0.1",
        "lognormal, A = 0.05",
    ],
)
def test_intervals_cover(name):
    found = study(CASES[name], "bayes", 100)
    assert min(found["groups"], found["new"]) > 0.93
    assert min(found["mean"], found["spread"]) > 0.87  # one trial a data set, so less precise


def test_noisy_groups_are_covered():
    assert study(CASES["4 noisy in 20 of 10"], "bayes", 100)["noisy"] > 0.88


def test_equal_noise_costs_little():
    ours, reml = (study(CASES["20 groups of 5, A = 1"], method, 60) for method in ("bayes", "reml"))
    assert ours["width"] < 1.07 * reml["width"]
    assert ours["risk"] < 1.03 * reml["risk"]


def test_identical_rows_are_not_taken_for_certainty():
    fit = from_summaries([3, 4, 2, 5, 3.5], [0, 1, 1.2, 0.9, 1], 6)
    assert 0.3 < fit.sd[0] / fit.sd[1] < 1


def test_one_wild_group_is_shrunk_and_leaves_the_rest_alone():
    y = np.append(40, np.linspace(-2, 2, 19))
    fit = from_summaries(y, [60] + [1] * 19, 5)
    assert abs(fit.estimate[0]) < 2
    assert fit.shrinkage[1:].max() < 0.5


Y, PAIRS = np.array([1.0, 2, 4, 3, 7, 9, 5, 8, 2, 6]), list("aabbccddee")
SIZE = np.repeat([1.0, 2, 4, 3, 9], 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group_covariates": pd.Series(np.r_[SIZE[:-1], 8], name="size")}, "'size' .* group 'e'"),
        ({"group_covariates": SIZE, "covariates": 2 * SIZE}, "collinear with group_covariates"),
        ({"group_covariates": SIZE, "covariates": SIZE**2 + 1e-6 * Y**2}, "needs 6"),
        ({"method": "ml"}, "one of 'bayes', 'reml'"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        mixed_model(Y, PAIRS, **options)


@pytest.mark.parametrize(
    ("sd", "n", "message"),
    [
        ([1, np.nan, 1, 1], 3, "sd is missing for group 1"),
        ([1, 1, -1, 1], 3, "sd is -1 for group 2"),
        (1, [2, 2, 2, 2.5], "n is 2.5 for group 3"),
        (1, 1, "noise cannot be measured"),
        (1e-9, 9, "hardly varies"),
    ],
)
def test_bad_summaries_are_explained(sd, n, message):
    with pytest.raises(ValueError, match=message):
        from_summaries([1, 2, 4, 3], sd, n)
