"""Risk adjustment, against enumeration, glmer's range and its own laws."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

from benchmarks.counts import rows
from course_lib.counts import shrink_counts, shrink_rates
from course_lib.models.counts.within_groups import PRIOR_SD, CountRows, slopes
from course_lib.own_data.adjusted import adjusted_counts

both = pytest.mark.parametrize("binomial", [True, False])
DATA = pd.read_csv(Path(__file__).parents[1] / "own_data/cases/binary_rows.csv")
DIED, CLINIC = DATA.died.to_numpy(), DATA.clinic.factorize()[0]
RISK = pd.DataFrame({"high": (DATA.risk == "high").astype(float)})


def adjust(x=DIED, group=CLINIC, covariates=RISK, by_group=None, *, binomial=True):
    return adjusted_counts(x, np.ones(len(x)), group, covariates, by_group, binomial=binomial)


def test_the_clinics_run_as_glmers_do():
    fit, offset, _ = adjust()
    assert fit.estimate.min() == pytest.approx(0.025, abs=0.003)
    assert fit.estimate.max() == pytest.approx(0.18, abs=0.01)
    assert list(fit.population().index) == ["mean", "spread", "high"]
    assert np.corrcoef(offset, RISK.high.groupby(CLINIC).mean())[0, 1] > 0.95


@pytest.mark.parametrize("size", [2, 5, 14])
def test_slopes_maximise_the_conditional_likelihood_found_by_enumeration(size):
    rng = np.random.default_rng(1)
    z = rng.normal(size=(20, size))
    x = rng.binomial(1, special.expit(z + rng.normal(size=(20, 1))))
    outcomes = np.array(list(product([0, 1], repeat=size)))
    sums = [outcomes[outcomes.sum(1) == a.sum()] @ b - a @ b for a, b in zip(x, z, strict=True)]

    def depth(gamma):
        return sum(special.logsumexp(gamma * s) for s in sums) + (gamma / PRIOR_SD) ** 2 / 2

    best = optimize.minimize_scalar(depth).x
    curvature = np.diff([depth(best + d) for d in (-0.01, 0, 0.01)], 2) / 0.01**2
    data = CountRows(x.ravel(), np.ones(x.size), z.reshape(1, -1), np.full(20, size))
    gamma, covariance = slopes(data, binomial=True)
    assert gamma == pytest.approx([best], rel=1e-3)
    assert covariance[0] == pytest.approx(1 / curvature, rel=0.02)


@both
def test_neither_pairs_nor_sorted_rows_bias_the_slope(binomial):
    rng = np.random.default_rng(2)
    group, quality = np.arange(12_000) // 2, rng.normal(size=6000)
    z = rng.normal(size=12_000) - quality[group]
    eta = quality[group] + z - 1
    x = rng.binomial(1, special.expit(eta)) if binomial else rng.poisson(np.exp(eta))
    table = adjust(x, group, pd.DataFrame({"z": z}), binomial=binomial).fit.population()
    assert table.estimate["z"] == pytest.approx(1, abs=0.12)


@both
@pytest.mark.parametrize("setting", [(4, 30, 0.1, 0.5, 1), (20, 30, 0.5, 0.7, 2)])
def test_intervals_cover_when_better_groups_get_sicker_rows(setting, binomial):
    rng = np.random.default_rng(3)
    found = pd.DataFrame(rows(rng, *setting, binomial=binomial) for _ in range(25))
    assert (found.mean() >= 0.93 - 2 * found.sem()).all()


@both
def test_groups_with_the_same_mix_keep_their_observed_rates(binomial):
    group, z = np.arange(20) // 2, np.arange(20.0) % 2
    rng = np.random.default_rng(4)
    x = rng.binomial(50, special.expit(z - 1 + rng.normal(0, 0.5, 10)[group]))
    fit, offset, _ = adjusted_counts(
        x, np.full(20, 50), group, pd.DataFrame({"z": z}), None, binomial=binomial
    )
    plain = (shrink_counts if binomial else shrink_rates)(np.bincount(group, x), 100)
    assert offset == pytest.approx(0, abs=1e-6)
    assert fit.observed == pytest.approx(plain.observed, rel=1e-5)
    assert fit.estimate == pytest.approx(plain.estimate, rel=0.02)


@both
def test_order_units_and_merging_rows_change_nothing(binomial):
    by_group = pd.DataFrame({"size": np.log(np.bincount(CLINIC))})
    plain = adjust(by_group=by_group, binomial=binomial).fit
    cells = DATA.died.groupby([CLINIC, RISK.high]).agg(["sum", "size"]).reset_index()[::-1]
    risk = 1e6 - 10 * cells[["high"]]
    merged = adjusted_counts(
        cells["sum"], cells["size"], cells.level_0, risk, by_group, binomial=binomial
    ).fit
    pd.testing.assert_frame_equal(merged.table(), plain.table(), rtol=1e-3)
    assert list(plain.population().index) == ["mean", "spread", "intercept", "size", "high"]
    slope = plain.population().estimate["high"]
    assert merged.population().estimate["high"] == pytest.approx(slope / -10)


@both
@pytest.mark.parametrize(
    "x",
    [RISK.high, DIED * RISK.high, 0 * DIED, 1 + 0 * DIED, 1 - DIED, CLINIC % 2],
    ids=["separated", "an empty category", "none", "all", "common", "all or none"],
)
def test_awkward_outcomes_get_possible_rates(x, binomial):
    fit = adjust(x, binomial=binomial).fit
    table = fit.table()
    assert np.isfinite(fit.population()).all(axis=None)
    assert table.estimate.between(table.low, table.high).all()
    assert (table >= 0).all(axis=None)
    assert not binomial or (table <= 1).all(axis=None)
    mean = np.mean(x)
    assert np.average(table.estimate, weights=np.bincount(CLINIC)) == pytest.approx(mean, abs=0.05)


@pytest.mark.parametrize("seed", range(12))
def test_a_continuous_covariate_that_nearly_decides_the_outcome_is_fitted(seed):
    rng = np.random.default_rng(seed)
    group, z = np.arange(60) // 5, rng.normal(size=60) ** 3
    n = rng.integers(1, 10**6, 60)
    x = rng.binomial(n, special.expit(30 * z))
    table = adjusted_counts(x, n, group, pd.DataFrame({"z": z}), None, binomial=True).fit.table()
    assert ((table >= 0) & (table <= 1)).all(axis=None)


@pytest.mark.parametrize("column", [1 - RISK.high, CLINIC + RISK.high, 1.0, np.nan])
def test_a_covariate_with_no_slope_of_its_own_is_named(column):
    with pytest.raises(ValueError, match=r"'other'.*Drop"):
        adjust(covariates=RISK.assign(other=column))
