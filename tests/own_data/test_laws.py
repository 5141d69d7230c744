"""What holds for every form of table, on seeded random tables of awkward kinds."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from course_lib import analyse

PLACES = ["observed", "estimate", "low", "high", "target"]
LIMITS = {"value": "y", "low": "low", "high": "high"}


def groups(rng):
    k = rng.integers(8, 30)
    return pd.DataFrame({"g": np.arange(k), "x": rng.normal(size=k), "n": rng.integers(3, 60, k)})


def estimates(rng):
    table = groups(rng)
    se = table.n**-0.5
    return table.assign(y=rng.normal(table.x, np.hypot(se, 0.3)), se=se), {"value": "y", "se": "se"}


def means(rng):
    table = estimates(rng)[0]
    sd = np.sqrt(rng.chisquare(table.n - 1) / (table.n - 1))
    return table.assign(sd=sd), {"value": "y", "sd": "sd", "n": "n"}


def ratios(rng):
    table = estimates(rng)[0]
    y, arm = np.exp(table.y / 2), np.exp(4 * table.se)
    return table.assign(y=y.round(2), low=(y / arm).round(2), high=(y * arm).round(2)), LIMITS


def proportions(rng):
    table = groups(rng)
    hits = rng.binomial(table.n, rng.beta(*rng.choice([0.7, 4], 2), len(table)))
    return table.assign(hits=hits), {"successes": "hits", "trials": "n"}


def shares(rng):
    table = proportions(rng)[0]
    low = np.nan_to_num(stats.beta.ppf(0.025, table.hits, table.n - table.hits + 1))
    high = np.nan_to_num(stats.beta.ppf(0.975, table.hits + 1, table.n - table.hits), nan=1)
    return table.assign(y=table.hits / table.n, low=low, high=high).round(3), LIMITS


def rates(rng):
    table = groups(rng)
    hits = rng.poisson(table.n * rng.gamma(2, 0.1, len(table)))
    return table.assign(hits=hits), {"events": "hits", "exposure": "n"}


def rates_with_limits(rng):
    table = rates(rng)[0]
    low, high = np.nan_to_num(stats.gamma.ppf([[0.025], [0.975]], [table.hits, table.hits + 1]))
    return table.assign(y=table.hits, low=low, high=high).assign(
        **{name: lambda t, name=name: 1000 * t[name] / t.n for name in ("y", "low", "high")}
    ), LIMITS


def rows(draw, part="value"):
    def form(rng):
        table = groups(rng).assign(own=lambda t: rng.normal(t.x / 2, 0.5))
        table = table.loc[table.index.repeat(table.n // 3)].reset_index(drop=True)
        w = rng.normal(size=len(table))
        table = table.assign(w=w, y=draw(rng, table.own + w))
        return table, {part: "y", "group": "g", "covariates": ["x", "w"]}

    return form


def visits(rng, level):
    return rng.poisson(np.exp(level - 0.5))


#: Each form, with the least and the greatest value that is possible in it.
FORMS = {
    "estimates": (estimates, -np.inf, np.inf),
    "means": (means, -np.inf, np.inf),
    "ratios": (ratios, 0, np.inf),
    "shares": (shares, 0, 1),
    "rates with limits": (rates_with_limits, 0, np.inf),
    "proportions": (proportions, 0, 1),
    "rates": (rates, 0, np.inf),
    "measured rows": (rows(lambda rng, level: rng.normal(level)), -np.inf, np.inf),
    "binary rows": (rows(lambda rng, level: 1 * (rng.logistic(level) > -1)), 0, 1),
    "counted rows": (rows(visits, "events"), 0, np.inf),
    "counts given as values": (rows(visits), 0, np.inf),
    "ratings": (rows(lambda rng, level: rng.normal(4.5 + level).round().clip(1, 5)), 1, 5),
}
each_table = pytest.mark.parametrize(("form", "seed"), [(f, s) for f in FORMS for s in range(4)])


def drawn(form, seed):
    rng = np.random.default_rng([seed, len(form)])
    table, columns = FORMS[form][0](rng)
    return (
        rng,
        table,
        {"covariates": "x"} | columns | ({} if "group" in columns else {"label": "g"}),
    )


@each_table
def test_nothing_is_impossible(form, seed):
    _, table, columns = drawn(form, seed)
    result, (_, least, greatest) = analyse(table, **columns), FORMS[form]
    found = result.table()
    for values in (found[PLACES], result.new_group(), list(result.population().iloc[0, :3])):
        assert least <= np.min(values) <= np.max(values) <= greatest
    assert ((found.low <= found.estimate) & (found.estimate <= found.high)).all()
    assert "nan" not in repr(result)


@each_table
def test_a_tiny_change_in_any_cell_makes_a_small_change_in_the_result(form, seed):
    rng, table, columns = drawn(form, seed)
    before = analyse(table, **columns).table()
    for column in {"x", "w", "se", "sd", "high"} & set(table):
        changed = table.copy()
        changed.loc[rng.integers(len(table)), column] *= 0.999
        after = analyse(changed, **columns).table()
        moves = (after[PLACES] - before[PLACES]).abs().div(before.high - before.low, axis=0)
        assert moves.max(axis=None) < 0.02, column


@each_table
def test_neither_the_order_of_rows_nor_saving_them_matters(form, seed, tmp_path):
    _, table, columns = drawn(form, seed)
    table.sample(frac=1, random_state=seed).to_csv(
        tmp_path / "t.csv", sep=";", decimal=",", index=False
    )
    ours, saved = analyse(table, **columns), analyse(tmp_path / "t.csv", **columns, decimal=",")
    again = saved.table().rename(index=int).sort_index()
    np.testing.assert_allclose(again, ours.table(), rtol=1e-3, atol=1e-6)
    assert [f.alarm for f in saved.findings] == [f.alarm for f in ours.findings]


@each_table
def test_the_scale_and_each_covariates_part_are_announced(form, seed):
    _, table, columns = drawn(form, seed)
    result = analyse(table, **columns)
    notes = " ".join(result.notes)
    assert "'x' set the target" in notes
    assert ("'w' adjusted the rows" in notes) == ("w" in table)
    as_fitted = np.allclose(result.fit.interval().low, result.table().low)
    assert as_fitted or "--scale" in notes
