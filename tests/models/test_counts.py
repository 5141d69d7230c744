"""The count models, against SciPy's likelihoods, brute force and their own laws."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

from course_lib import datasets
from course_lib.counts import shrink_counts, shrink_rates
from course_lib.models import count_spread
from course_lib.models.count_likelihood import Counts, log_likelihood
from course_lib.models.rising import log_rising, rising_slopes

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
    counts, mu = Counts(x[None], n[None], np.ones((1, 4)), np.ones(4), binomial), np.full(4, 0.2)
    constant = np.log(special.comb(n, x)) if binomial else -special.gammaln(x + 1)
    for M in np.array([0.01, 5, 3000]):
        ours = log_likelihood(counts, M, mu, 1 - binomial * mu).ravel() + constant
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
    _, x = simulate(fit, rng, n, link(-2 + 0.5 * z), 40, 6000)
    best = optimize.minimize(
        lambda b: -log_pmf(fit, x, n, link(b[0] + b[1] * z), np.exp(b[2])).mean(), [-2, 0.5, 3.7]
    ).x
    ours, M = fit(x, n, covariates=z), np.exp(best[2])
    assert ours.prior_mean == pytest.approx(link(best[0] + best[1] * z), rel=0.005)
    assert ours.shrinkage == pytest.approx(M / (M + n), rel=0.01)


@both
def test_the_shortcut_for_many_rows_agrees_with_the_grid(fit, monkeypatch):
    rng = np.random.default_rng(2)
    n = rng.integers(1, 200, 1500)
    _, x = simulate(fit, rng, n, 0.2, 30, 1500)
    grid = fit(x, n).table()
    monkeypatch.setattr(count_spread, "MANY_ROWS", 10)
    pd.testing.assert_frame_equal(fit(x, n).table(), grid, rtol=0.02)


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
    extra = rng.uniform(0, 0.01, 250)
    merged = fit(x[1, order], n[order], covariates=z[order])
    monkeypatch.setattr("course_lib.counts.MERGE_FROM", 1000)
    batch = fit(x, n, covariates=z)
    assert merged.estimate == pytest.approx(batch.estimate[1, order])
    assert merged.prior_variance == pytest.approx(batch.prior_variance[1])
    wider = merged.interval(0.9, extra[order]).high
    assert wider == pytest.approx(batch.interval(0.9, extra).high[1, order], rel=1e-4)
    assert wider.mean() > merged.interval(0.9).high.mean()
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
        (shrink_rates, 3, 5, "one count for each group"),
    ],
)
def test_refusals_name_the_argument_and_the_group(fit, x, n, message):
    with pytest.raises(ValueError, match=message):
        fit(x, n)
