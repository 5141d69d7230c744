"""Each form of data reaches the right model."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from course_lib import analyse, datasets, shrink, shrink_counts, shrink_rates, simulate

SCHOOLS = datasets.load("eight_schools").assign(
    V=lambda t: t.se**2,
    low=lambda t: t.est - 1.6448536 * t.se,
    high=lambda t: t.est + 1.6448536 * t.se,
)
HOMES = datasets.load("radon_minnesota")


def same(result, fit):
    np.testing.assert_allclose(result.table().estimate, fit.estimate, rtol=1e-6)


@pytest.mark.parametrize(
    "noise", [{"se": "SE"}, {"variance": "V"}, {"low": "low", "high": "high", "confidence": 0.9}]
)
def test_estimates(noise):
    result = analyse(SCHOOLS, value="est", **noise)
    same(result, shrink(SCHOOLS.est, se=SCHOOLS.se))
    assert list(result.table().index) == list("ABCDEFGH")


def test_ratios_with_limits_are_shrunk_as_logarithms():
    ratios = np.exp(SCHOOLS[["est", "low", "high"]] / 20)
    columns = {"value": "est", "low": "low", "high": "high", "confidence": 0.9}
    expected = np.exp(shrink(SCHOOLS.est, se=SCHOOLS.se).table()[["estimate", "low"]] / 20)
    np.testing.assert_allclose(
        analyse(ratios, **columns).table()[["estimate", "low"]], expected, rtol=1e-6
    )
    assert analyse(ratios, **columns, scale="linear").notes == []


def test_counts_and_rates():
    cities = datasets.load("toxoplasmosis")
    result = analyse(cities, successes="positive", trials="tested", covariates="rainfall_mm")
    same(result, shrink_counts(cities.positive, cities.tested, covariates=cities.rainfall_mm))
    assert result.table().shrinkage[result.table().observed == 0].min() > 0.8
    same(
        analyse(cities, events="positive", exposure="tested"),
        shrink_rates(cities.positive, cities.tested),
    )


def test_counts_are_added_up_by_group():
    table = datasets.load("mlb_batting_2015_2024").head(600)
    totals = table.groupby("player_id", sort=False)[["hits", "at_bats"]].sum()
    result = analyse(table, successes="hits", trials="at_bats", group="player_id")
    same(result, shrink_counts(totals.hits, totals.at_bats))


def test_raw_rows_pool_sigma_and_keep_groups_of_one():
    by_county = HOMES.groupby("county", sort=False)
    sigma2 = smf.ols("log_radon ~ county", HOMES).fit().scale
    result = analyse(HOMES, value="log_radon", group="county", covariates="log_uranium")
    assert by_county.size().min() == 1
    y, V = by_county.log_radon.mean(), sigma2 / by_county.size()
    same(result, shrink(y, V, covariates=by_county.log_uranium.first()))


def test_what_varies_within_groups_is_subtracted():
    slope = smf.ols("log_radon ~ county + floor", HOMES).fit().params["floor"]
    adjusted = HOMES.log_radon - slope * (HOMES.floor - HOMES.floor.mean())
    result = analyse(HOMES, value="log_radon", group="county", categories="floor")
    np.testing.assert_allclose(
        result.table().observed, adjusted.groupby(HOMES.county, sort=False).mean()
    )


def test_rows_of_zeros_and_ones_are_counted():
    rows = pd.DataFrame(
        {"ward": list("aaabbbbccdddd"), "died": [0, 0, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1, 0]}
    )
    same(analyse(rows, value="died", group="ward"), shrink_counts([0, 2, 2, 1], [3, 4, 2, 4]))


def test_intervals_allow_for_a_sigma_from_few_rows():
    theta, _ = simulate(np.ones(6), prior_variance=9, size=300, rng=0)
    rng, group, covered = np.random.default_rng(1), np.array([0, 0, 1, 1, 2, 2, 3, 4, 5]), []
    for truth in theta:
        rows = pd.DataFrame({"g": group, "z": rng.normal(truth[group])})
        table = analyse(rows, value="z", group="g").table()
        covered.append((table.low <= truth) & (truth <= table.high))
    assert np.mean(covered) > 0.92


def test_categories_become_columns_whatever_their_spelling():
    kinds = ["Old", "new", "old ", "NEW", "old", "New.", "OLD", "new"]
    result = analyse(SCHOOLS.assign(kind=kinds), value="est", se="se", covariates="kind")
    same(result, shrink(SCHOOLS.est, se=SCHOOLS.se, covariates=[1, 0] * 4))


def alarms(y, se):
    table = pd.DataFrame({"name": [f"g{i}x" for i in range(len(y))], "y": y, "se": se})
    return {f.check: f.message for f in analyse(table, value="y", se="se").findings if f.alarm}


def test_each_check_rings_for_its_own_fault_and_names_the_groups():
    se = np.geomspace(0.3, 3, 60)
    theta, y = simulate(se**2, prior_variance=4, rng=1)
    assert alarms(y, se) == {}
    assert "g7x" in alarms(y + 30 * (np.arange(60) == 7), se)["outliers"]
    assert "g59x" in alarms(y - 4 * np.log(se), se)["size"]
    assert list(alarms(y - theta, se)) == ["spread"]


def test_one_in_one_is_no_outlier_among_rare_events():
    n = np.array([1, *range(200, 2000, 50)])
    x = np.append(1, np.random.default_rng(0).binomial(n[1:], 0.03))
    assert not analyse(pd.DataFrame({"x": x, "n": n}), successes="x", trials="n").findings[0].alarm
