"""The overall mean, the spread, the coefficients and a new group, in the normal model."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from course_lib import datasets, gibbs, limit_translation, shrink

METAFOR = json.loads((Path(__file__).parent / "reference/peers/metafor_bcg.json").read_bytes())
BCG = np.array(METAFOR["y"]), np.array(METAFOR["variance"])


@pytest.mark.parametrize(("method", "theirs"), [("reml", "reml"), ("moments", "paule_mandel")])
def test_plug_in_fits_match_metafor(method, theirs):
    fit, wanted = shrink(*BCG, method=method), METAFOR["fits"][theirs]["normal"]
    table = fit.population()
    assert list(table.loc["mean"]) == pytest.approx([wanted["estimate"], *wanted["confidence_95"]])
    spread = [wanted["tau2"], *METAFOR["tau2_q_profile_95"]]
    assert list(table.loc["spread"] ** 2) == pytest.approx(spread, rel=1e-5)
    assert fit.new_group() == pytest.approx([wanted["estimate"], *wanted["prediction_95"]])


def test_coefficients_are_those_of_weighted_least_squares():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"year": rng.uniform(1990, 2020, 13), "dose": rng.uniform(0, 1e-4, 13)})
    fit = shrink(*BCG, covariates=X, method="reml")
    wls = sm.WLS(BCG[0], sm.add_constant(X), 1 / (BCG[1] + fit.prior_variance))
    wls = wls.fit(cov_type="fixed scale")
    table = fit.population(0.9)
    assert list(table.index) == ["mean", "spread", "intercept", "year", "dose"]
    np.testing.assert_allclose(table[2:], np.column_stack([wls.params, wls.conf_int(0.1)]))
    assert table.estimate["mean"] == pytest.approx(fit.prior_mean.mean())
    np.testing.assert_allclose(fit.new_group(X[["dose", "year"]]).estimate, fit.prior_mean)
    assert (
        fit.new_group(X.iloc[3]) == fit.new_group(dict(X.iloc[3])) == fit.new_group(list(X.iloc[3]))
    )


def test_with_hardly_any_noise_the_posterior_is_students_t():
    y = np.array([3.0, 9, 4, 12, 7])
    fit, sd = shrink(y, 1e-8), np.sqrt(np.sum((y - y.mean()) ** 2) / 2)
    ends = stats.t.interval(0.95, 2, y.mean(), sd * np.sqrt(1 / 5))
    assert list(fit.population().loc["mean"]) == pytest.approx([7, *ends], rel=1e-4)
    ends = stats.t.interval(0.95, 2, y.mean(), sd * np.sqrt(1 + 1 / 5))
    assert fit.new_group() == pytest.approx([7, *ends], rel=1e-4)


def test_a_new_group_is_a_group_with_endless_noise():
    x = np.arange(14.0) ** 2
    whole = shrink([*BCG[0], 0], [*BCG[1], 1e14], covariates=x)
    last = whole.estimate[-1], whole.interval().low[-1], whole.interval().high[-1]
    assert shrink(*BCG, covariates=x[:-1]).new_group(x[-1]) == pytest.approx(last, abs=1e-3)


@pytest.mark.parametrize(("k", "A"), [(4, 0.0), (4, 9.0), (12, 1.0)])
def test_default_intervals_cover(k, A):
    rng, hits, count = np.random.default_rng(k), np.zeros(3), 400
    V = np.geomspace(0.3, 5, k)
    for _ in range(count):
        fit = shrink(rng.normal(0, np.sqrt(A + V)), V)
        ends = [*fit.population()[["low", "high"]].to_numpy(), fit.new_group()[1:]]
        truths = 0, np.sqrt(A), rng.normal(0, np.sqrt(A))
        hits += [low <= truth <= high for (low, high), truth in zip(ends, truths, strict=True)]
    assert (hits / count).min() > 0.93 - 2 * np.sqrt(0.05 * 0.95 / count)


def test_the_sampler_and_a_limited_fit_agree_with_the_exact_posterior():
    schools = datasets.load("eight_schools")
    exact, sampled = (
        shrink(schools.est, se=schools.se),
        gibbs(schools.est, se=schools.se, draws=10_000, rng=0),
    )
    assert sampled.new_group() == pytest.approx(exact.new_group(), abs=1)
    np.testing.assert_allclose(
        sampled.population().loc["mean"], exact.population().loc["mean"], atol=0.6
    )
    assert limit_translation(exact, se=schools.se).new_group() == exact.new_group()


def test_a_known_target_has_only_a_spread():
    fit = shrink(*BCG, target=-0.5)
    assert list(fit.population().index) == ["spread"]
    estimate, low, high = fit.new_group()
    assert (estimate, low + high) == pytest.approx((-0.5, -1))


@pytest.mark.parametrize(
    ("ask", "said"),
    [
        (lambda: shrink([BCG[0]] * 2, 1).population(), "one data set"),
        (lambda: shrink(*BCG).new_group(3), "no covariates"),
        (lambda: shrink(*BCG, target=BCG[1]).new_group(), "its own target"),
        (lambda: shrink(*BCG, covariates=pd.Series(BCG[1], name="v")).new_group({"w": 1}), "'v'"),
        (lambda: shrink(*BCG).population(95), "between 0 and 1"),
    ],
)
def test_what_cannot_be_answered_says_why(ask, said):
    with pytest.raises(ValueError, match=said):
        ask()
