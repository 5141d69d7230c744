"""The learned prior, Tweedie's formula and local false discovery rates."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, optimize, stats

from course_lib import nonparametric
from course_lib.examples.populations import batters, counties
from course_lib.models.discrete_prior import Prior, local_fdr, log_density, tweedie
from course_lib.models.priors import npmle

learn_prior = partial(nonparametric.learn_prior, method="npmle")


def awkward(seed):
    rng = np.random.default_rng(seed)
    k = rng.choice([4, 10, 60])
    V = 10 ** rng.uniform(0, rng.choice([0, 1, 6]), k)
    y = rng.standard_t(rng.choice([1, 30]), k) * rng.choice([0, 1, 10]) + rng.normal(0, V**0.5)
    return (y.round() if seed % 4 == 0 else y), V


def gradient(y, V, prior, at):
    def likelihood(atoms):
        return stats.norm.pdf(y[:, None], atoms, np.sqrt(V)[:, None])

    return np.mean(likelihood(at) / (likelihood(prior.atoms) @ prior.weights)[:, None], axis=0)


@pytest.mark.parametrize("data", [*map(awkward, range(24)), batters(2015)[1:3], counties()[2:]])
def test_the_optimality_conditions_hold(data):
    y, V = data
    points = npmle.grid(y, V)
    assert gradient(y, V, npmle.npmle(y, V, points), points).max() < 1 + 1e-9
    prior = learn_prior(y, V).prior
    assert prior.weights.min() > 0
    assert prior.weights.sum() == pytest.approx(1)
    assert gradient(y, V, prior, prior.atoms) == pytest.approx(1, abs=1e-8)
    # Off the grid, a peak can be missed by 1/16 of a standard error.
    assert gradient(y, V, prior, np.r_[y[:300], np.linspace(y.min(), y.max(), 700)]).max() < 1.003


def test_a_general_optimiser_finds_the_same_likelihood():
    y, V = np.array([-2.1, -1.7, 0.2, 1.4, 3.0, 3.3]), np.array([1, 2, 1, 1.5, 1, 3])
    points = npmle.grid(y, V)
    L = stats.norm.pdf(y[:, None], points, np.sqrt(V)[:, None])
    found = optimize.minimize(
        lambda w: (6 * w.sum() - np.log(L @ w).sum(), 6 - (1 / (L @ w)) @ L),
        np.full(len(points), 1 / len(points)),
        jac=True,
        bounds=[(1e-14, None)] * len(points),
        options={"ftol": 1e-15, "gtol": 1e-10},
    )
    ours = log_density(y, V, npmle.npmle(y, V, points)).sum()
    assert ours == pytest.approx(6 - found.fun, abs=1e-5)


def test_a_known_two_group_model_is_recovered():
    rng = np.random.default_rng(1)
    theta, se = 4.0 * (rng.random(20_000) < 0.2), rng.uniform(0.7, 1.5, 20_000)
    y = rng.normal(theta, se)
    null, other = 0.8 * stats.norm.pdf(y, 0, se), 0.2 * stats.norm.pdf(y, 4, se)
    fdr = null / (null + other)
    known = Prior(np.array([0.0, 4.0]), np.array([0.8, 0.2]))
    assert np.allclose(local_fdr(y, se**2, known, -1, 1), fdr)

    fit = learn_prior(y, se=se)
    atoms, weights = fit.prior
    assert weights[abs(atoms) < 0.7].sum() == pytest.approx(0.8, abs=0.02)
    assert weights[abs(atoms - 4) < 0.7].sum() == pytest.approx(0.2, abs=0.02)
    assert np.mean((fit.estimate - 4 * (1 - fdr)) ** 2) < 0.002
    learned = fit.local_fdr(low=-2, high=2)
    assert abs(learned - fdr).mean() < 0.005
    listed = learned < 0.5
    assert np.mean(theta[listed] == 0) == pytest.approx(learned[listed].mean(), abs=0.015)


def test_tweedie_equals_the_posterior_mean_by_quadrature():
    atoms = np.linspace(0.005, 40, 8000)
    weights = stats.gamma.pdf(atoms, 3)
    prior = Prior(atoms, weights / weights.sum())
    for y, V in [(-1.0, 1.0), (2.0, 0.3), (12.0, 4.0)]:

        def joint(t, power, y=y, V=V):
            return t**power * stats.gamma.pdf(t, 3) * stats.norm.pdf(y, t, V**0.5)

        f, first = (integrate.quad(joint, 0, 40, (power,))[0] for power in (0, 1))
        assert tweedie(np.array(y), V, prior) == pytest.approx(first / f, rel=1e-5)
        assert log_density(np.array(y), V, prior) == pytest.approx(np.log(f), abs=1e-5)


def test_sd_shrinkage_and_intervals_describe_the_posterior():
    y, V = batters(2017)[1:3]
    fit = learn_prior(y, V)
    atoms, weights = fit.prior
    chances = weights * stats.norm.pdf(y[:, None], atoms, np.sqrt(V)[:, None])
    chances /= chances.sum(1, keepdims=True)
    assert np.allclose(fit.sd**2, chances @ atoms**2 - (chances @ atoms) ** 2, atol=1e-12)
    slope = (tweedie(y + 1e-6, V, fit.prior) - tweedie(y - 1e-6, V, fit.prior)) / 2e-6
    assert np.allclose(fit.shrinkage, 1 - slope, atol=1e-6)
    assert fit.prior_variance == pytest.approx(np.cov(atoms, aweights=weights, ddof=0))
    for end, sign in zip(fit.interval(0.9), (-1, 1), strict=True):
        beyond = sign * (atoms - end[:, None])
        assert np.all(np.sum(chances * (beyond > 1e-9), 1) <= 0.05)
        assert np.all(np.sum(chances * (beyond > -1e-9), 1) > 0.05)
    for end, share in zip(fit.interval(0.9, 1e-5), (0.05, 0.95), strict=True):
        assert np.allclose(
            np.sum(chances * stats.norm.cdf(end[:, None], atoms, 1e-5**0.5), 1), share
        )


@pytest.mark.parametrize("seed", range(8))
def test_shifting_scaling_reordering_and_batching(seed):
    y, V = awkward(seed)
    estimate, order = learn_prior(y, V).estimate, np.random.default_rng(seed).permutation(len(y))
    for scale in (1e-100, 3, 1e100):
        moved = learn_prior(scale * (y + 50), se=scale * V**0.5)
        assert np.allclose(moved.estimate / scale - 50, estimate, atol=1e-6)
    batch = learn_prior([y, y[order]], [V, V[order]])
    assert np.allclose(batch.estimate, [estimate, estimate[order]], atol=1e-6)
    assert np.allclose(batch.local_fdr(high=0.3)[0], learn_prior(y, V).local_fdr(high=0.3))


def test_equal_values_a_far_outlier_and_labels():
    same = learn_prior(pd.Series(7.0, list("abcd")), 1)
    assert same.table().loc["c", ["estimate", "sd", "low", "high"]].tolist() == [7, 0, 7, 7]
    assert same.local_fdr(high=7).to_dict() == dict.fromkeys("abcd", 1)
    assert "1 atom" in repr(same)
    assert learn_prior([0, 0, 0, 1e9], 1).estimate == pytest.approx([0, 0, 0, 1e9])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: learn_prior([1, 2, np.nan, 4], 1), "y is missing for group 2"),
        (lambda: learn_prior([1, 2, 3, 1e20], 1), "group 3.*from the median"),
        (lambda: learn_prior(np.zeros(100_001), 1), "the limit is 100,000"),
        (lambda: learn_prior(np.arange(1000) * 10, 1), "too many standard errors"),
        (lambda: learn_prior(np.eye(4), 1).prior, "one data set"),
        (lambda: learn_prior([1, 2, 3, 4], 1).local_fdr(), "one or both ends"),
        (lambda: learn_prior([1, 2, 3, 4], 1).local_fdr(low=0, high=0), "low below high"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
