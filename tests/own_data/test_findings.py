"""The checks of a reader's table: rare false findings, power, exact tails, and their advice."""

import time

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.alarms import DESIGNS, found, table
from course_lib import analyse
from course_lib.models.counts import alarms as count_alarms
from course_lib.own_data.findings import examine

COLUMNS = {
    "estimates": {"value": "y", "se": "se"},
    "rows": {"value": "y", "group": "g"},
    "proportion": {"successes": "x", "trials": "n"},
    "rate": {"events": "x", "exposure": "n"},
}
each_form = pytest.mark.parametrize("kind", COLUMNS)


def sheet(kind, shift, n, rng):
    """A table whose groups differ by ``shift``, on the scale where its model is linear."""
    groups = pd.DataFrame({"g": [f"g{i}x" for i in range(len(n))], "n": n, "se": n**-0.5})
    if kind == "rows":
        return groups.loc[groups.index.repeat(n)].assign(y=rng.normal(np.repeat(shift, n)))
    if kind == "estimates":
        return groups.assign(y=rng.normal(shift, groups.se))
    odds = 0.3 * np.exp(shift)
    x = rng.poisson(n * odds) if kind == "rate" else rng.binomial(n, odds / (1 + odds))
    return groups.assign(x=x)


def findings(kind, data, **options):
    return analyse(data, **COLUMNS[kind], **options).findings


@pytest.mark.parametrize("name", ["proportion, skewed", "rate, skewed", "rows, 2 to 30, noisy"])
def test_alarms_are_rare_when_the_model_is_true(name):
    assert (found(DESIGNS[name], 30, 100)[:2] < 0.1).all()


@pytest.mark.parametrize("name", ["rows, two each, noisy", "rows, mostly one"])
def test_equal_groups_with_few_rows_are_seldom_said_to_differ(name):
    assert 0.01 < found(DESIGNS[name], 20, 400, "equal")[2] < 0.075


@pytest.mark.parametrize(("rate", "most"), [(0.0002, 3000), (0.3, 5), (0.2, 500)])
def test_equal_rates_are_seldom_said_to_differ(rate, most):
    rng, n = np.random.default_rng(0), np.geomspace(1, most, 200).round()
    tables = [
        count_alarms.Tally(x, n, np.full(200, np.log(rate)), np.ones((1, 200)), True)
        for x in rng.binomial(n.astype(int), rate, (600, 200))
    ]
    assert 0.01 < np.mean([count_alarms.spread(t) < 0.05 for t in tables]) < 0.07


@pytest.mark.parametrize("binomial", [True, False])
@pytest.mark.parametrize("phi", [0.02, 0.5, 3])
def test_count_tails_are_near_scipys(binomial, phi):
    x, n, p = np.array([0.0, 1, 60, 150, 300]), 400, 0.05
    q = 1 - binomial * p
    a, b = 1 / (phi * q), 1 / (phi * p)
    law = stats.betabinom(n, a, b) if binomial else stats.nbinom(a, b / (b + n))
    counts = count_alarms.Tally(x, n + 0 * x, np.log(p / q) + 0 * x, np.ones((1, 5)), binomial)
    known = count_alarms.Dispersion(
        np.array([[phi]]), np.ones(1), np.zeros((1, 1)), np.zeros((1, 1, 1))
    )
    exact = np.minimum(law.cdf(x), law.sf(x - 1))
    tails = count_alarms._smaller_tail(counts, known)
    assert tails[exact > 1e-12] == pytest.approx(exact[exact > 1e-12], rel=0.15, abs=0)


@each_form
def test_an_outlier_and_a_spread_are_found_in_any_order(kind):
    rng, n = np.random.default_rng(0), np.geomspace(20, 200, 30).astype(int)
    data = sheet(kind, rng.normal(0, 0.3, 30) + 4 * (np.arange(30) == 7), n, rng)
    outliers, _, spread = result = findings(kind, data)
    assert outliers.alarm
    assert "g7x" in outliers.message
    assert not spread.alarm
    assert all("(p " in finding.message for finding in result)
    p = [finding.p_value for finding in result]
    assert [finding.p_value for finding in findings(kind, data)] == p
    shuffled = findings(kind, data.sample(frac=1, random_state=1))
    assert [finding.p_value for finding in shuffled] == pytest.approx(p, rel=1e-4, abs=0)


@each_form
def test_the_advice_on_size_works_when_followed(kind):
    rng, n = np.random.default_rng(0), np.geomspace(5, 200, 40).astype(int)
    data = sheet(kind, rng.normal(0.6 * np.log(n / 30), 0.2), n, rng)
    size = findings(kind, data)[1]
    assert "lower results" in size.message
    assert ("standard error" in size.message) == (kind == "estimates")
    logs = np.log(data.se if kind == "estimates" else data.n)
    assert not findings(kind, data.assign(logs=logs), covariates="logs")[1].alarm


@pytest.mark.parametrize(
    ("kind", "share", "words"),
    [
        ("proportion", 0, "no successes at all"),
        ("rate", 0, "no events at all"),
        ("proportion", 1, "Every trial was a success"),
        ("proportion", 0.25, "fixed by a quota"),
    ],
)
def test_counts_that_are_all_alike_are_told_why(kind, share, words):
    n = np.array([12, 40, 32, 80, 64, 100])
    result = findings(kind, pd.DataFrame({"x": share * n, "n": n}))
    assert [finding.alarm for finding in result] == [False, False, True]
    assert words in result[2].message
    assert "standard error" not in result[2].message


@pytest.mark.parametrize("kind", ["proportion", "rate"])
def test_the_only_group_of_its_category_is_no_outlier(kind):
    data = pd.DataFrame({"x": [40, *[0] * 8], "n": 50, "sort": ["a", *"b" * 8]})
    assert findings(kind, data.assign(g=list("abcdefghi")), covariates="sort")[0].p_value > 0.5


@pytest.mark.parametrize("name", ["proportion", "rate, skewed", "rows, 2 to 30"])
def test_many_groups_are_quick_and_their_order_does_not_matter(name):
    groups = table(DESIGNS[name], 50_000, np.random.default_rng(0), covariate=True)
    start = time.process_time()
    p = [finding.p_value for finding in examine(groups, str)]
    assert time.process_time() - start < 3
    for holder in (groups, groups.fit):
        vars(holder).update({key: v[::-1] for key, v in vars(holder).items() if np.ndim(v)})
    assert [finding.p_value for finding in examine(groups, str)] == pytest.approx(p, rel=1e-4)
