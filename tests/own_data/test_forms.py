"""Each form of data reaches the right model."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from course_lib import analyse, datasets, mixed_model, shrink, shrink_counts, shrink_rates, simulate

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
    table, rng = datasets.load("mlb_batting_2015_2024").head(600), np.random.default_rng(0)
    table["hits"] = rng.binomial(table.at_bats, 0.25)
    totals = table.groupby("player_id", sort=False)[["hits", "at_bats"]].sum()
    result = analyse(table, successes="hits", trials="at_bats", group="player_id")
    same(result, shrink_counts(totals.hits, totals.at_bats))


def test_raw_rows_go_to_the_mixed_model():
    result = analyse(HOMES, value="log_radon", group="county", covariates=["log_uranium", "floor"])
    floor = HOMES.floor - HOMES.floor.mean()
    fit = mixed_model(
        HOMES.log_radon, HOMES.county, covariates=floor, group_covariates=HOMES.log_uranium
    )
    columns = ["observed", "estimate", "low", "high"]
    np.testing.assert_allclose(
        result.table().sort_index()[columns], fit.table()[columns], rtol=1e-5
    )
    assert result.table()["size"].to_dict() == HOMES.county.value_counts().to_dict()
    assert [note.split(",")[0] for note in result.notes] == [
        "Column 'floor' adjusted the rows",
        "Column 'log_uranium' set the target",
    ]


def test_means_with_their_sd_and_n_give_what_the_rows_would():
    by_county = HOMES.groupby("county", sort=False)
    means = by_county.log_radon.agg(["mean", "std", "size"]).assign(u=by_county.log_uranium.first())
    ours = analyse(means, value="mean", sd="std", n="size", covariates="u")
    rows = analyse(HOMES, value="log_radon", group="county", covariates="log_uranium")
    assert means["std"].isna().any()
    np.testing.assert_allclose(ours.table(), rows.table(), rtol=1e-5)


def test_rows_that_count_events_each_have_one_unit_of_exposure():
    rows = pd.DataFrame({"ward": list("aaabbccdd"), "falls": [0, 2, 1, 0, 0, 4, 3, 1, 0]})
    same(analyse(rows, events="falls", group="ward"), shrink_rates([3, 0, 7, 1], [3, 2, 2, 2]))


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


def case(name):
    return Path(__file__).parent / "cases" / f"{name}.csv"


LIMITS = {"low": "lo", "high": "hi"}
ENDS = ["estimate", "low", "high"]


def test_one_cell_off_does_not_turn_a_target_into_an_adjustment():
    clean, off = (
        analyse(case(name), value="y", group="g", covariates="x").table()[ENDS]
        for name in ("size_clean", "size_one_cell_off")
    )
    np.testing.assert_allclose(off, clean, atol=0.01)
    rounded = HOMES.assign(log_uranium=HOMES.log_uranium.mask(HOMES.index == 0, -0.7))
    clean, off = (
        analyse(table, value="log_radon", group="county", covariates="log_uranium").table()[ENDS]
        for table in (HOMES, rounded)
    )
    np.testing.assert_allclose(off, clean, atol=0.005)


def test_deaths_are_adjusted_for_risk_as_proportions():
    result = analyse(case("binary_rows"), value="died", group="clinic", covariates="risk")
    estimates = result.table().estimate
    assert (estimates.min(), estimates.max()) == pytest.approx((0.025, 0.18), rel=0.2)
    assert result.table().low.min() >= 0
    assert result.population().loc["risk=low", "high"] < 0


def test_a_limit_rounded_to_zero_leaves_a_ratio_on_the_log_scale():
    full, rounded = (analyse(case(n), value="hr", **LIMITS) for n in ("hr_ok", "hr_round_zero"))
    np.testing.assert_allclose(rounded.table()[ENDS], full.table()[ENDS], rtol=0.03)
    assert list(rounded.table().loc["g5", ENDS]) == pytest.approx([1.27, 0.57, 3.97], abs=0.03)
    assert "as logarithms" in rounded.notes[0]


def test_shares_with_limits_come_out_as_their_counts_do():
    shares = analyse(case("prevalence_limits"), value="p", **LIMITS).table()[ENDS]
    counts = analyse(case("prevalence_limits"), successes="x", trials="n", per=100).table()[ENDS]
    assert (shares - counts).abs().div(counts.high - counts.low, axis=0).max(axis=None) < 0.2


def test_the_population_and_a_new_group_are_in_the_tables_units():
    columns = {"events": "x", "exposure": "n", "covariates": "kind"}
    plain, scaled = (analyse(case("two_rate_levels"), **columns, per=per) for per in (1, 1000))
    table = plain.table()
    np.testing.assert_allclose(scaled.table()[["target", *ENDS]], 1000 * table[["target", *ENDS]])
    np.testing.assert_allclose(
        scaled.population()[ENDS], plain.population()[ENDS].mul([1000, 1000, 1], axis=0)
    )
    assert scaled.measured == "x per 1,000 n"
    assert scaled.new_group({"KIND": "Rare"}).estimate == pytest.approx(
        1000 * table.target.min(), rel=0.03
    )

    ratios = analyse(case("hr_ok"), value="hr", **LIMITS, level=0.8)
    np.testing.assert_allclose(ratios.new_group(), np.exp(ratios.fit.new_group(level=0.8)))
    np.testing.assert_allclose(ratios.table().low, np.exp(ratios.fit.interval(0.8).low))


def test_the_report_names_what_was_measured(tmp_path):
    columns = {"successes": "deaths", "trials": "cases", "per": 1000, "level": 0.9}
    analyse(datasets.load("ny_hospitals"), **columns).report(tmp_path / "r.html")
    page = BeautifulSoup((tmp_path / "r.html").read_bytes(), "html.parser")
    assert ["deaths per 1,000 cases" in svg.text for svg in page("svg")] == [
        True,
        True,
        False,
        True,
    ]
    for words in ("overall mean", "a new group", "90% interval", "Size", "Target"):
        assert words in page.text


@pytest.mark.parametrize("covariates", [(), "w"])
def test_rows_that_are_noisier_than_poisson_do_not_invent_differences(covariates):
    rng, covered, differ = np.random.default_rng(0), [], 0
    for _ in range(20):
        w = rng.normal(size=600)
        mean = 4 * np.exp(w / 4 * bool(covariates))
        visits = rng.negative_binomial(0.7, 0.7 / (0.7 + mean))
        rows = pd.DataFrame({"g": np.arange(600) % 20, "w": w, "visits": visits})
        result = analyse(rows, events="visits", group="g", covariates=covariates)
        covered.append((result.table().low < mean.mean()) & (mean.mean() < result.table().high))
        differ += not result.findings[2].alarm
        assert "as much as Poisson counts" in result.notes[0]
    assert np.mean(covered) > 0.93
    assert differ <= 3


@pytest.mark.parametrize("column", ["log_radon", "log_uranium"])
@pytest.mark.parametrize("code", [999, -99])
def test_a_wild_code_is_left_out(column, code):
    columns = {"value": "log_radon", "group": "county", "covariates": "log_uranium"}
    coded = analyse(HOMES.assign(**{column: HOMES[column].mask(HOMES.index == 0, code)}), **columns)
    np.testing.assert_allclose(coded.table(), analyse(HOMES[1:], **columns).table())
    assert f"{column} is {code}, which seems to mean missing: row 1" in coded.notes[-1]


def test_a_table_copied_from_a_paper(tmp_path):
    text = (
        ",arm,or,lo,hi\n0,ref,1,1,1\n1,a,2.1**,1.3,3.4\n2,b,0.8,0.4,1.6\n3,c,1.5*,1.1,2\n4,d,1,.5,2"
    )
    (tmp_path / "t.csv").write_text(text)
    table = analyse(tmp_path / "t.csv", value="or", **LIMITS).table()
    assert table.observed.dropna().to_dict() == pytest.approx(
        {"a": 2.1, "b": 0.8, "c": 1.5, "d": 1}
    )
    assert "reference" in table.note["ref"]


def test_percentages_with_errors_end_at_100():
    table = pd.DataFrame(
        {"p": ["96%", "98%", "99.5%", "97%", "92%"], "se": ["2%", "1%"] * 2 + ["3%"]}
    )
    result = analyse(table, value="p", se="se")
    assert result.table().high.max() == result.new_group().high == 100
