import numpy as np
import pytest
from statsmodels.formula.api import mixedlm

from course_lib import datasets, shrink
from course_lib.mixed import mixed_model
from course_lib.models.regression.variance_ratio import best_ratio

HOMES = datasets.load("radon_minnesota")


def made_up(seed):
    rng = np.random.default_rng(seed)
    group = np.repeat(np.arange(12), rng.integers(1, 9, 12))
    X = rng.normal(2, 1, (len(group), 2))
    return rng.normal(size=12)[group] + X @ [1, -2] + rng.normal(size=len(group)), group, X


@pytest.mark.parametrize("columns", [[], ["floor"], ["floor", "log_uranium"]])
def test_matches_statsmodels_on_radon(columns):
    formula = " + ".join(["log_radon ~ 1", *columns])
    # BFGS can stop short when uranium is included. The tolerances are those of the simplex.
    theirs = mixedlm(formula, HOMES, groups="county").fit(reml=True, method="nm")
    assert theirs.converged
    covariates = HOMES[columns][::-1] if columns else None
    fit = mixed_model(HOMES.log_radon, HOMES.county[::-1], covariates=covariates, method="reml")
    effects = {name: effect.iloc[0] for name, effect in theirs.random_effects.items()}
    assert (fit.estimate - fit.prior_mean).to_dict() == pytest.approx(effects, abs=3e-4)
    assert [fit.prior_mean.iloc[0], *fit.slopes] == pytest.approx(list(theirs.fe_params), abs=3e-4)
    assert fit.prior_variance == pytest.approx(theirs.cov_re.iloc[0, 0], rel=3e-3)
    assert fit.noise_variance == pytest.approx(theirs.scale, rel=3e-4)


def test_without_covariates_it_is_shrink_on_the_averages():
    fit = mixed_model(HOMES.log_radon, HOMES.county, method="reml")
    by_county = HOMES.groupby("county").log_radon
    same = shrink(by_county.mean(), fit.noise_variance / by_county.size(), method="reml")
    assert fit.table().to_numpy() == pytest.approx(same.table().to_numpy())


@pytest.mark.parametrize("seed", range(4))
def test_estimates_and_sds_solve_the_penalised_normal_equations(seed):
    z, group, X = made_up(seed)
    fit = mixed_model(z, group, covariates=X, method="reml")
    sigma2, A = fit.noise_variance, fit.prior_variance
    D = np.column_stack([np.ones(len(z)), X, np.eye(12)[group]])
    cov = np.linalg.inv(D.T @ D / sigma2 + np.diag([0] * 3 + [1 / A] * 12))
    pick = np.column_stack([np.ones(12), np.zeros((12, 2)), np.eye(12)])
    assert fit.estimate == pytest.approx(pick @ cov @ D.T @ z / sigma2)
    w = 1 / (sigma2 / np.bincount(group) + A)
    for_A = 4 * fit.shrinkage**2 * w / (w @ w)
    assert fit.sd**2 == pytest.approx(np.diag(pick @ cov @ pick.T) + for_A)


@pytest.mark.parametrize("spread", [0, 1, 1000])
def test_equal_groups_give_the_analysis_of_variance(spread):
    rng = np.random.default_rng(1)
    table = rng.normal(size=(8, 5))
    table += spread * rng.normal(size=(8, 1)) - table.mean(1, keepdims=True)
    within = table.var(1, ddof=1).mean()
    fit = mixed_model(table.ravel(), np.repeat(list("abcdefgh"), 5), method="reml")
    assert fit.prior_variance == pytest.approx(max(0, table.mean(1).var(ddof=1) - within / 5))
    assert fit.noise_variance == pytest.approx(within if spread else table.var(ddof=1))
    assert "".join(fit.groups) == "abcdefgh"


@pytest.mark.parametrize("scale", [1e-50, -2, 1e50])
def test_units_origin_and_order_do_not_matter(scale):
    z, group, X = made_up(5)
    fit = mixed_model(z, group, covariates=X)
    moved = mixed_model(scale * (z[::-1] + 1e4), group[::-1], covariates=X[::-1] * [1e20, 1e-20])
    assert moved.estimate / scale - 1e4 == pytest.approx(fit.estimate)
    assert moved.sd / abs(scale) == pytest.approx(fit.sd)


@pytest.mark.parametrize(("tilt", "best"), [(1, 1), (-1, 5)])
def test_the_search_takes_the_deeper_of_two_dips(tilt, best):
    def deviance(g):
        u = np.log1p(g) - 3
        return (u**2 - 4) ** 2 + 1e-3 * tilt * u, (4 * u * (u**2 - 4) + 1e-3 * tilt) / (1 + g)

    assert np.log1p(best_ratio(deviance, np.ones(1))) == pytest.approx(best, abs=1e-4)


Y, PAIRS = [1.0, 2, 4, 3, 7, 9, 5, 8], list("aabbccdd")


@pytest.mark.parametrize(
    ("y", "groups", "X", "message"),
    [
        (Y, PAIRS[1:], None, "each of 8 rows"),
        (Y, [*PAIRS[1:], None], None, "group is missing in row 7"),
        (Y, [np.nan, *PAIRS[1:]], None, "group is missing in row 0"),
        (Y, [1, *PAIRS[1:]], None, "mixes kinds"),
        (Y, list("aabbcccc"), None, "needs 4"),
        (Y, range(8), None, "does not vary within groups"),
        (Y, PAIRS, Y, "does not vary within groups"),
        (Y, PAIRS, [1, 1, 2, 2, 4, 4, 3, 3], "needs 5"),
        (Y, PAIRS, np.ones(8), "collinear"),
        (Y, PAIRS, np.eye(8), "too few for 8 covariates"),
        (np.arange(600), np.arange(600) // 2, np.ones((600, 150)), "limit on groups"),
    ],
)
def test_bad_input_is_explained(y, groups, X, message):
    with pytest.raises(ValueError, match=message):
        mixed_model(y, groups, covariates=X)
