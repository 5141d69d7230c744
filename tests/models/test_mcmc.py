"""The samplers against the exact posterior, their own priors, NumPyro and ArviZ."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from course_lib import Fit, shrink
from course_lib.mcmc import VariancePrior, ess, gibbs, gibbs_nested, gibbs_sigmas, rhat
from course_lib.models.mcmc.draws import Run
from course_lib.models.mcmc.gibbs import metropolis, plain
from course_lib.models.mcmc.variance_prior import ScaledPrior

REFERENCE = Path(__file__).parents[1] / "reference"
PEERS = json.loads((REFERENCE / "peers/mcmc.json").read_text(encoding="utf-8"))
CASES = {p.stem: json.loads(p.read_text(encoding="utf-8")) for p in REFERENCE.glob("*.json")}
CASES = {name: c for name, c in sorted(CASES.items()) if "y" in c and not c.get("covariates")}
Y, SE = (np.array(PEERS["known"]["data"][name]) for name in ("y", "se"))
PARENTS = np.arange(8) % 4
SAMPLERS = {
    "known": lambda y, se, **options: gibbs(y, se=se, **options),
    "sigmas": lambda y, se, **options: gibbs_sigmas(y, sd=3 * se, n=9, **options),
    "nested": lambda y, se, **options: gibbs_nested(y, se=se, parents=PARENTS, **options),
}
each_sampler = pytest.mark.parametrize("sampler", SAMPLERS.values(), ids=SAMPLERS)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_known_variances_match_the_exact_posterior(case):
    exact = shrink(case["y"], case["variance"])
    fit = gibbs(case["y"], case["variance"], draws=10_000, rng=1)
    assert (abs(fit.estimate - exact.estimate) < 0.03 * exact.sd).all()
    assert fit.sd == pytest.approx(exact.sd, rel=0.04, abs=0)
    assert fit.shrinkage == pytest.approx(exact.shrinkage, abs=0.01)
    assert np.mean(fit.draws("A") < exact.prior_variance) == pytest.approx(0.5, abs=0.012)
    for extra in (0, exact.sd**2):
        gap = np.subtract(fit.interval(0.9, extra), exact.interval(0.9, extra))
        assert (abs(gap) < 0.1 * exact.sd).all()


@pytest.mark.parametrize("k", [4, 8, 30, 1000])
@pytest.mark.parametrize("prior", [(-2,), (-0.5,), (0.002, 0.002), (1e6, 1e6)], ids=str)
def test_known_variances_mix_well_with_no_true_spread(k, prior):
    y = np.random.default_rng(k).normal(size=k)
    A = gibbs(y, 1, prior=VariancePrior(*prior), draws=500, rng=1).draws("A")
    assert ess(A) > 1200
    assert rhat(A) < 1.01


def test_metropolis_turns_even_proposals_into_the_target():
    rng, target = np.random.default_rng(1), np.array([0.7, 0.2, 0.1])
    proposed = rng.integers(3, size=(50, 1000))
    held = np.take_along_axis(proposed, metropolis(np.log(target)[proposed], rng), -1)
    assert np.bincount(held.ravel()) / held.size == pytest.approx(target, abs=0.01)


def test_the_plain_sampler_matches_the_exact_posterior():
    run = Run(100, 400, 100, np.random.default_rng(1))
    draws = plain(Y[None], SE[None] ** 2, ScaledPrior(-2, np.zeros((1, 1))), run)
    assert draws.estimate[0] == pytest.approx(shrink(Y, se=SE).estimate, abs=0.4)


def test_a_strong_prior_on_sigma_gives_the_known_variance_posterior():
    n = np.arange(2, 10)
    prior = VariancePrior(1e8, 1e8 * 500)
    fit = gibbs_sigmas(Y, sd=SE, n=n, sigma_prior=prior, chains=100, draws=300, rng=1)
    assert fit.estimate == pytest.approx(shrink(Y, 500 / n).estimate, abs=0.3)
    assert fit.sd == pytest.approx(shrink(Y, 500 / n).sd, rel=0.03)


@pytest.mark.parametrize("model", SAMPLERS)
def test_the_truth_has_a_uniform_rank_among_the_draws(model):
    """Simulation-based calibration. Under a flat prior on the top mean, any true value will do."""
    rng, sets, k = np.random.default_rng(1), 2000, 6
    prior, other, n = VariancePrior(3, 2), VariancePrior(5, 20), np.arange(1, k + 1)
    parents = np.array([2, 0, 0, 1, 2, 0])
    options = {"prior": prior, "chains": 1, "draws": 95, "warmup": 40, "rng": rng}
    truth = {"A": prior.squares / rng.chisquare(prior.df, sets), "mu": np.full(sets, 7.0)}
    centre, sigma2 = 7.0, 4.0
    if model == "nested":
        truth |= {"mu0": truth["mu"], "A0": other.squares / rng.chisquare(other.df, sets)}
        truth["mu"] = rng.normal(7, np.sqrt(truth["A0"])[:, None], (sets, 3))
        centre = truth["mu"][:, parents]
    if model == "sigmas":
        sigma2 = truth["sigma2"] = other.squares / rng.chisquare(other.df, (sets, k))
    truth["theta"] = rng.normal(centre, np.sqrt(truth["A"])[:, None], (sets, k))
    y = rng.normal(truth["theta"], np.sqrt(sigma2 / n))
    if model == "sigmas":
        df = np.maximum(n - 1, 1)
        sd = np.sqrt(sigma2 * rng.chisquare(df, (sets, k)) / df)
        fit = gibbs_sigmas(y, sd=sd, n=n, sigma_prior=other, **options)
    elif model == "nested":
        fit = gibbs_nested(y, sigma2 / n, parents=parents, top_prior=other, **options)
    else:
        fit = gibbs(y, sigma2 / n, **options)
    for name, value in truth.items():
        ranks = (fit.draws(name)[0, ::5] < value).sum(0).reshape(sets, -1)
        for column in ranks.T:
            assert stats.chisquare(np.bincount(column, minlength=20)).pvalue > 1e-4, name


@pytest.mark.parametrize(
    ("model", "sampler", "priors"),
    [
        ("known", gibbs, {"prior": VariancePrior(-1)}),
        ("sigmas", gibbs_sigmas, {"sigma_prior": VariancePrior(4, 400)}),
        ("nested", gibbs_nested, {}),
    ],
)
def test_the_posterior_matches_numpyro(model, sampler, priors):
    fit = sampler(**PEERS[model]["data"], **priors, chains=20, rng=1)
    for name, theirs in PEERS[model]["posterior"].items():
        x = np.log(fit.draws(name)) if name in ("A", "A0", "sigma2") else fit.draws(name)
        error = np.hypot(theirs["error"], x.mean(1).std(0, ddof=1) / np.sqrt(20))
        assert (abs(x.mean((0, 1)) - theirs["mean"]) < 4.5 * error).all(), name
        assert x.std((0, 1)) == pytest.approx(theirs["sd"], rel=0.08), name


@pytest.mark.parametrize("case", PEERS["diagnostics"].values(), ids=PEERS["diagnostics"])
def test_the_diagnostics_match_arviz(case):
    assert rhat(case["draws"]) == pytest.approx(case["rhat"], rel=1e-10)
    assert ess(case["draws"]) == pytest.approx(case["ess"], rel=1e-10)


@pytest.mark.parametrize("diagnostic", [rhat, ess])
def test_diagnostics_take_many_quantities_and_refuse_bad_draws(diagnostic):
    x = np.random.default_rng(1).normal(size=(3, 50, 2, 4)).cumsum(1)
    assert diagnostic(x)[1, 2] == pytest.approx(diagnostic(x[:, :, 1, 2]))
    for bad in (x[0, :, 0, 0], x[:, :3], 0 * x, np.nan * x):
        with pytest.raises(ValueError, match="draws"):
            diagnostic(bad)


@each_sampler
@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_shifting_and_scaling_the_data_do_the_same_to_the_fit(sampler, scale):
    options = {"draws": 20, "warmup": 5, "rng": 1}
    fit = sampler(Y, SE, prior=VariancePrior(2, 50), **options)
    moved = sampler((Y + 9) * scale, SE * scale, prior=VariancePrior(2, 50 * scale**2), **options)
    assert moved.draws("theta") / scale - 9 == pytest.approx(fit.draws("theta"))
    assert moved.draws("A") / scale**2 == pytest.approx(fit.draws("A"))


@each_sampler
def test_a_batch_keeps_its_labels_and_agrees_with_its_rows(sampler):
    y = pd.DataFrame([Y, 5 * Y[::-1]], index=["near", "far"], columns=list("abcdefgh"))
    se = pd.Series(SE, index=y.columns)[::-1]
    fit = sampler(y, se, chains=40, draws=200, rng=1)
    assert isinstance(fit, Fit)
    assert fit.draws("theta").shape == (40, 200, 2, 8)
    assert fit.draws("A").shape == (40, 200, 2)
    for name, row in y.iterrows():
        alone = sampler(row, se, chains=40, draws=200, rng=2)
        assert (abs(fit.estimate.loc[name] - alone.estimate) < 0.1 * alone.sd).all()
        assert list(alone.table().index) == list(alone.prior_mean.index) == list(y.columns)


@each_sampler
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior": VariancePrior(0)}, "prior gives an improper"),
        ({"prior": VariancePrior(3)}, "prior gives an improper"),
        ({"prior": VariancePrior(-7, 1)}, "prior gives an improper"),
        ({"prior": VariancePrior(-0.01)}, "nearly improper"),
        ({"prior": VariancePrior(1, -1)}, "squares of 0 or more"),
        ({"prior": VariancePrior(1, 1e200)}, "out of scale"),
        ({"prior": "flat"}, "Give a VariancePrior"),
        ({"chains": 0}, "chains is 0"),
        ({"draws": 10.5}, "draws is 10.5"),
        ({"chains": 10**6}, "the limit is"),
    ],
)
def test_bad_options_are_refused(sampler, options, message):
    with pytest.raises(ValueError, match=message):
        sampler(Y, SE, rng=1, **options)


def test_data_that_leave_the_posterior_improper_are_refused():
    with pytest.raises(ValueError, match=r"sd is 0 for group 2.*improper"):
        gibbs_sigmas(Y[:4], sd=[1, 1, 0, 1], n=5, rng=1)
    with pytest.raises(ValueError, match=r"n is 1 for group 3.*improper"):
        gibbs_sigmas(Y[:4], sd=1, n=[5, 5, 5, 1], rng=1)
    with pytest.raises(ValueError, match="top_prior gives an improper"):
        gibbs_nested(Y, 1, parents=list("aabbbccc"), rng=1)
    with pytest.raises(ValueError, match=r"^prior gives an improper"):
        gibbs_nested(Y[:5], 1, parents=list("aabcd"), rng=1)
    with pytest.raises(ValueError, match="parents is missing for group 7"):
        gibbs_nested(Y, 1, parents=[*"aabbccd", None], rng=1)
