"""The count models, against SciPy's likelihoods, brute force and their own laws."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

from benchmarks.counts import groups
from course_lib import datasets
from course_lib.counts import shrink_counts, shrink_rates
from course_lib.models.counts import spread as count_spread
from course_lib.models.counts.likelihood import log_likelihood
from course_lib.models.counts.prediction import future_ends
from course_lib.models.counts.quadrature import gauss_nodes
from course_lib.models.counts.rising import log_rising, rising_slopes

both = pytest.mark.parametrize("fit", [shrink_counts, shrink_rates])
CITIES, HOSPITALS = datasets.load("toxoplasmosis"), datasets.load("ny_hospitals")


def log_pmf(fit, x, n, mu, M):
    if fit is shrink_counts:
        return stats.betabinom.logpmf(x, n, M * mu, M * (1 - mu))
    return stats.nbinom.logpmf(x, M * mu, M / (M + n))


def simulate(fit, rng, n, mu, M, size):
    if fit is shrink_counts:
        theta = rng.beta(M * mu, M * (1 - mu), size)
        return theta, rng.binomial(n, theta)
    theta = rng.gamma(M * mu, 1 / M, size)
    return theta, rng.poisson(n * theta)


@pytest.mark.parametrize("a", [1e-9, 0.3, 7.0, 1e4, 1e15])
@pytest.mark.parametrize("x", [0, 1, 40])
def test_the_rising_factorial_is_a_product(a, x):
    factors, args = a + np.arange(x), (np.array([a]), np.array([float(x)]))
    assert log_rising(*args) == pytest.approx([np.log(factors).sum()], abs=1e-8)
    expected = [(1 / factors).sum(), (1 / factors**2).sum()]
    assert np.ravel(rising_slopes(*args)) == pytest.approx(expected, rel=1e-7, abs=0)


@both
def test_the_likelihoods_are_scipys(fit):
    x, n, binomial = np.array([0.0, 3, 9, 9]), np.array([4.0, 50, 9, 700]), fit is shrink_counts
    constant = np.log(special.comb(n, x)) if binomial else -special.gammaln(x + 1)
    for M in np.array([0.01, 5, 3000]):
        ours = log_likelihood(x, n, 0.2 * M, (1 - 0.2 * binomial) * M, binomial=binomial) + constant
        assert ours == pytest.approx(log_pmf(fit, x, n, 0.2, M), abs=1e-7)


@both
@pytest.mark.parametrize(
    ("x", "n", "slack"),
    [
        (CITIES.positive.to_numpy(), CITIES.tested.to_numpy(), 0.03),
        (HOSPITALS.deaths.to_numpy(), HOSPITALS.cases.to_numpy(), 0.03),
        (np.array([0, 2, 9, 4, 30]), np.array([3, 20, 25, 40, 90]), 0.15),
        (np.zeros(6), np.full(6, 20), 0.15),
    ],
    ids=["cities", "hospitals", "five", "zeros"],
)
def test_against_a_grid_over_both_unknowns(fit, x, n, slack):
    binomial = fit is shrink_counts
    eta, t = np.linspace(-16, 3, 381)[:, None, None], np.linspace(-4, 17, 43)[:, None]
    mu, M = special.expit(eta) if binomial else np.exp(eta), np.exp(t)
    pooled = (x.sum() + 0.5) / (n.sum() + binomial)
    v = pooled * (1 - binomial * pooled)
    prior = np.sqrt(mu * (1 - binomial * mu)) * M / (1 + M * v) ** 2
    p = prior * np.exp(log_pmf(fit, x, n, mu, M).sum(-1, keepdims=True))
    p /= p.sum()
    i = [0, len(x) - 1]
    a = M * mu + x[i]
    given = stats.beta(a, M + n[i] - a) if binomial else stats.gamma(a, scale=1 / (M + n[i]))
    mean = (p * given.mean()).sum((0, 1))
    sd = np.sqrt((p * (given.var() + (given.mean() - mean) ** 2)).sum((0, 1)))

    ours = fit(x, n)
    assert np.all(abs(ours.estimate[i] - mean) < slack * sd)
    assert ours.sd[i] == pytest.approx(sd, rel=slack)
    below_low, below_high = ((p * given.cdf(end[i])).sum((0, 1)) for end in ours.interval())
    assert below_low == pytest.approx(np.where(x[i] > 0, 0.025, 0), abs=slack / 10)
    assert below_high == pytest.approx([0.975] * 2, abs=slack / 10)


@both
def test_with_covariates_and_many_groups_it_is_maximum_likelihood(fit):
    rng = np.random.default_rng(1)
    z, n = rng.normal(size=6000), rng.integers(1, 200, 6000)
    link = special.expit if fit is shrink_counts else np.exp

    def prior(b):
        mu = link(b[0] + b[1] * z)
        return mu, np.exp(b[2]) / (mu * (1 - mu) if fit is shrink_counts else mu)

    _, x = simulate(fit, rng, n, *prior([-2, 0.5, 1.5]), 6000)
    best = optimize.minimize(lambda b: -log_pmf(fit, x, n, *prior(b)).mean(), [-2, 0.5, 1.5])
    ours, (mu, M) = fit(x, n, covariates=z), prior(best.x)
    assert ours.prior_mean == pytest.approx(mu, rel=0.005)
    assert ours.shrinkage == pytest.approx(M / (M + n), rel=0.01)
    table = ours.population().iloc[2:]
    assert table.estimate.to_numpy() == pytest.approx(best.x[:2], abs=0.002)
    nearby = best.x + np.outer([-0.01, 0, 0.01], [0, 1, 0])
    cliff = [-2 * log_pmf(fit, x, n, *prior(b)).sum() for b in nearby]
    se = 0.01 / np.sqrt(np.diff(cliff, 2)[0] / 2)
    assert (table.high - table.low).iloc[1] == pytest.approx(2 * 1.96 * se, rel=0.1)


def test_a_rare_kind_shrinks_about_as_it_would_alone():
    data = pd.read_csv(Path(__file__).parents[1] / "own_data/cases/two_rate_levels.csv")
    rare = data.kind == "rare"
    fit = shrink_rates(data.x, data.n, covariates=rare)
    ours, raw = (((r - data.truth)[rare] ** 2).sum() for r in (fit.estimate, fit.observed))
    assert fit.shrinkage[rare].mean() == pytest.approx(0.68, abs=0.15)
    assert ours / raw < 0.2


@pytest.mark.parametrize("extreme", [0.01, 0.99])
def test_a_kind_near_either_edge_does_as_well_as_alone(extreme):
    kind = np.arange(200) < 100
    mu = np.where(kind, extreme, 0.5)
    rng = np.random.default_rng(6)
    theta, x = simulate(shrink_counts, rng, 200, mu, 15 / (mu * (1 - mu)), 200)
    together = shrink_counts(x, 200, covariates=kind).estimate[kind]
    alone = shrink_counts(x[kind], 200).estimate
    assert np.sum((together - theta[kind]) ** 2) < 1.2 * np.sum((alone - theta[kind]) ** 2)


@pytest.mark.parametrize("binomial", [True, False])
@pytest.mark.parametrize(
    "setting", [(4, 50, [0.1], np.inf), (4, 20, [0.004], 3), (5, 100, [0.02, 0.4], 3)]
)
def test_every_kind_of_interval_covers_with_the_fewest_groups(setting, binomial):
    rng = np.random.default_rng(7)
    found = pd.DataFrame(groups(rng, *setting, binomial=binomial) for _ in range(30))
    assert (found.mean() >= 0.93 - 2 * found.sem()).all()


@pytest.mark.parametrize("binomial", [True, False])
@pytest.mark.parametrize("m", [0, 1, 12, 3000])
@pytest.mark.parametrize("tail", [0.3, 0.025, 0.0005])
def test_future_counts_are_the_quantiles_found_by_adding_up(binomial, m, tail):
    a, b = 10 ** np.random.default_rng(8).uniform([[[-1.5]], [[0]]], [[[3]], [[4]]], (2, 3, 25))
    if binomial:
        a[:, ::2], b[:, ::2] = b[:, ::2].copy(), a[:, ::2].copy()
        theta, future = stats.beta(a, b), stats.betabinom(m, a, b)
    else:
        b += a
        theta, future = stats.gamma(a, scale=1 / b), stats.nbinom(a, b / (b + m))
    p, mean = np.array([0.63, 0.36, 0.01]), theta.mean()
    given = mean, 1 - binomial * mean, theta.var()
    ours = future_ends(tail, p[:, None], *given, np.full(25, float(m)), binomial=binomial)
    below = (p @ future.pmf(np.arange((1 if binomial else 4) * m + 40)[:, None, None])).cumsum(0)
    np.testing.assert_array_equal(ours, [(below < q).sum(0) for q in (tail, 1 - tail)])


@both
def test_a_vast_future_reveals_the_true_rate(fit):
    result = fit(HOSPITALS.deaths, HOSPITALS.cases)
    future = result.future_count(1e12, 0.9)
    assert future.low.dtype == np.int64
    assert np.array(future) / 1e12 == pytest.approx(np.array(result.interval(0.9)), rel=1e-4)


@both
def test_predictions_refuse_what_is_not_a_count(fit):
    result = fit([1, 2, 3, 4], 10)
    with pytest.raises(ValueError, match=r"future_count\(size\)"):
        result.interval(extra_variance=0.01)
    for size in (-1, np.nan, 1e14, [1, 2]):
        with pytest.raises(ValueError, match="size"):
            result.future_count(size)


@both
@pytest.mark.parametrize("covariates", [None, np.arange(30) % 2])
def test_with_no_events_the_mean_is_near_the_rule_of_three(fit, covariates):
    result = fit(np.zeros(30), 1000, covariates=covariates)
    table = result.population()
    assert table.low["mean"] == table.low["spread"] == result.new_group().low == 0
    assert 2.5 < 30_000 * table.high["mean"] < 6


@both
def test_with_many_groups_a_new_one_is_a_draw_from_the_prior(fit):
    theta, x = simulate(fit, np.random.default_rng(9), 500, 0.2, 40, 4000)
    expected = [theta.mean(), *np.quantile(theta, [0.025, 0.975])]
    assert fit(x, 500).new_group() == pytest.approx(expected, rel=0.04)


def test_the_population_is_in_the_users_unit_of_exposure():
    x, n, z = HOSPITALS.deaths, HOSPITALS.cases, np.log(HOSPITALS.cases)
    each, hundreds = (shrink_rates(x, n / per, covariates=z) for per in (1, 100))
    a, b = each.population().to_numpy(), hundreds.population().to_numpy()
    assert b == pytest.approx(np.vstack([100 * a[:2], a[2] + np.log(100), a[3]]))
    assert hundreds.new_group([5]).estimate == pytest.approx(np.exp(b[2, 0] + 5 * b[3, 0]))
    np.testing.assert_array_equal(each.future_count(300), hundreds.future_count(3))


@both
@pytest.mark.parametrize("covariate", [False, True])
@pytest.mark.parametrize(("mu", "M"), [(0.2, 30), (0.2, 1e8), (0.001, 300), (1e-9, 1e12)])
def test_the_shortcuts_for_many_rows_agree_with_the_grid(fit, mu, M, covariate, monkeypatch):
    rng = np.random.default_rng(2)
    n, z = rng.integers(1, 400, 600), rng.normal(size=600) if covariate else None
    _, x = simulate(fit, rng, n, mu, M, 600)
    quick = fit(x, n, covariates=z)
    table, population = quick.table(), quick.population()
    monkeypatch.setattr(count_spread, "INTERPOLATE_FROM", np.inf)
    grid = fit(x, n, covariates=z)
    errors = (table - grid.table())[["estimate", "sd", "low", "high"]].div(table.sd, axis=0)
    assert errors.abs().max(axis=None) < 0.002
    pd.testing.assert_frame_equal(table, grid.table(), rtol=0.02)
    pd.testing.assert_frame_equal(population, grid.population(), rtol=0.01)


def test_wildly_different_rates_and_exposures_are_fitted_as_on_the_grid(monkeypatch):
    rng = np.random.default_rng(10)
    n, kind = np.exp(rng.uniform(0, 20, 300)), np.arange(300) < 3
    _, x = simulate(shrink_rates, rng, n, 0.01, 4, 300)
    quick = shrink_rates(x, n, covariates=kind)
    monkeypatch.setattr(count_spread, "INTERPOLATE_FROM", np.inf)
    grid = shrink_rates(x, n, covariates=kind)
    assert np.all(abs(quick.estimate - grid.estimate) < 0.002 * grid.sd)


@pytest.mark.parametrize("count", [1, 3, 8])
def test_a_gauss_rule_for_the_normal_curve_is_hermites(count):
    x = np.linspace(-10, 10, 81)
    nodes, weights = np.polynomial.hermite_e.hermegauss(count)
    ours = gauss_nodes(x, special.softmax(-x * x / 2), count)
    np.testing.assert_allclose(ours, [nodes, weights / weights.sum()], atol=1e-8)


@both
@pytest.mark.parametrize(("k", "sets"), [(5, 200), (60, 25)])
@pytest.mark.parametrize(("mu", "M"), [(0.3, 10), (0.02, 25), (0.3, 1e8)])
def test_intervals_cover(fit, k, sets, mu, M):
    n = np.geomspace(2, 200, k).astype(int)
    theta, x = simulate(fit, np.random.default_rng(3), n, mu, M, (sets, k))
    low, high = fit(x, n).interval()
    covered = np.mean((low <= theta) & (theta <= high), axis=1)
    assert covered.mean() >= 0.93 - 2 * stats.sem(covered)


@both
@pytest.mark.parametrize(
    ("x", "n"),
    [
        ([0] * 5, 10),
        ([10] * 5, 10),
        ([5] * 8, 10),
        ([0] * 100_000, 3),
        ([0, 1, 1, 0, 1], 1),
        ([0, 0, 50, 50], 50),
        ([0, 1, 3e11, 2e11], [1, 1, 1e12, 1e12]),
    ],
    ids=["zeros", "all", "alike", "many zeros", "one trial", "split", "huge"],
)
def test_awkward_tables_get_possible_intervals_of_some_width(fit, x, n):
    table = fit(x, n).table()
    assert (table.low >= 0).all()
    assert (table.high - table.low > table.sd).all()
    assert table.estimate.between(table.low, table.high).all()
    assert fit is shrink_rates or (table.high <= 1).all()


@both
def test_a_category_with_no_successes_is_not_ruled_out(fit):
    rare = np.arange(40) < 2
    x = np.where(rare, 0, np.random.default_rng(4).binomial(20, 0.4, 40))
    high = fit(x, 20, covariates=rare).interval().high[rare]
    assert np.all((high > 0.03) & (high < 0.2))


def test_huge_groups_that_disagree_with_a_covariate_keep_their_own_rates():
    x = np.array([3233531255, 93203388, 100, 2461, 1, 53])
    n = np.array([3317760270, 93417514, 100, 3349, 17, 53])
    fit = shrink_counts(x, n, covariates=[0.4106, 0.4274, -2.409, 0.4794, -0.535, -4.669])
    assert fit.estimate[:2] == pytest.approx((x / n)[:2])


@both
def test_batches_orders_and_merged_rows_change_nothing(fit, monkeypatch):
    rng = np.random.default_rng(5)
    n, z, order = rng.integers(1, 6, 250), rng.integers(0, 2, 250), rng.permutation(250)
    _, x = simulate(fit, rng, n, 0.3, 5, (2, 250))
    size = rng.integers(1, 4, 250) * 10
    merged = fit(x[1, order], n[order], covariates=z[order])
    monkeypatch.setattr("course_lib.counts.MERGE_FROM", 1000)
    batch = fit(x, n, covariates=z)
    assert merged.estimate == pytest.approx(batch.estimate[1, order])
    assert merged.prior_variance == pytest.approx(batch.prior_variance[1])
    future = merged.future_count(size[order]).high
    np.testing.assert_array_equal(future, batch.future_count(size).high[1, order])
    B = merged.shrinkage
    assert merged.estimate == pytest.approx(B * merged.prior_mean + (1 - B) * merged.observed)


def test_counting_failures_mirrors_the_fit():
    x, n = CITIES.positive, CITIES.tested
    yes, no = shrink_counts(x, n), shrink_counts(n - x, n)
    assert np.allclose(yes.estimate, 1 - no.estimate, atol=1e-4)
    assert np.allclose(yes.interval().low, 1 - no.interval().high, atol=1e-4)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_the_unit_of_exposure_does_not_matter(scale):
    plain, scaled = (shrink_rates(HOSPITALS.deaths, HOSPITALS.cases * s) for s in (1, scale))
    assert np.allclose(scaled.table().iloc[:, :5] * scale, plain.table().iloc[:, :5])


@both
def test_labels_are_matched_and_kept(fit):
    cities = CITIES.set_index("city")
    result = fit(cities.positive, cities.tested[::-1])
    pd.testing.assert_series_equal(
        result.observed, cities.positive / cities.tested, check_names=False
    )


@pytest.mark.parametrize(
    ("fit", "x", "n", "message"),
    [
        (shrink_counts, [1, 2, 9, 1], 5, "successes is 9 for group 2. That is more"),
        (shrink_counts, [0.2, 0.1, 0, 1], 5, "successes is 0.2 for group 0.*not a rate"),
        (shrink_counts, [1, 0, 0, 1], [2, 0, 2, 2], "trials is 0 for group 1.*Drop"),
        (shrink_counts, [1, 0, 0, 1], 2.5, "trials is 2.5"),
        (shrink_counts, [1, 0, 1], 5, "successes has too few groups"),
        (shrink_counts, [1, 0, 0, 1], [2, 2], "but successes has shape"),
        (shrink_rates, [1, -1, 0, 1], 5, "events is -1 for group 1"),
        (shrink_rates, [1, np.nan, 0, 1], 5, "events is missing for group 1"),
        (shrink_rates, [1, 1e13, 0, 1], 5, "The limit is"),
        (shrink_rates, [1, 1, 0, 1], [1, 1, 1e-20, 1], "exposure is 1e-20 for group 2"),
        (shrink_rates, 3, 5, "one value for each group"),
    ],
)
def test_refusals_name_the_argument_and_the_group(fit, x, n, message):
    with pytest.raises(ValueError, match=message):
        fit(x, n)
