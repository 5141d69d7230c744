"""The default of ``learn_prior``: Bayes' rule for its prior, and the laws that it must obey."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.learned_prior import SHAPES, draw
from course_lib import datasets, learn_prior, shrink
from course_lib.models.discrete_prior import posterior, tweedie
from course_lib.models.normal.model import Averages
from course_lib.models.priors.mixture import GivenMixture, Mixture, exact_ends


def one_set(k, shape, spread, ratio, seed=1):
    return [row[0] for row in draw(np.random.default_rng(seed), (1, k), shape, spread, ratio)]


def results(y, **noise):
    fit = learn_prior(y, **noise)
    return np.array([fit.estimate, *fit.interval()])


@pytest.mark.parametrize("extra", [0, 0.5])
def test_the_posterior_matches_quadrature(extra):
    prior = Mixture(np.array([-3, 0, 4.0]), np.array([0.04, 25, 0.25]), np.array([0.6, 0.02, 0.38]))
    y, V = np.linspace(-9, 9, 37), np.resize([0.3, 1, 9], 37)
    model = GivenMixture(Averages(y[None], V[None], np.ones((1, 37))), prior)
    theta = np.arange(-30, 30, 0.002) + 0.001
    density = stats.norm.pdf(theta[:, None], prior.centres, prior.variances**0.5) @ prior.weights
    chances = density * stats.norm.pdf(y[:, None], theta, V[:, None] ** 0.5)
    chances /= chances.sum(1, keepdims=True)
    assert np.allclose(model.estimate, chances @ theta)
    assert np.allclose(model.variance, chances @ theta**2 - (chances @ theta) ** 2)
    assert np.allclose(model.local_fdr(-1, 4), chances @ (abs(theta - 1.5) < 2.5), atol=1e-5)
    ends = model.interval(0.025, np.full((1, 37), extra))[:, 0]
    below = stats.norm.cdf(ends[..., None], theta, max(extra**0.5, 0.002))
    assert np.allclose(np.vecdot(chances, below), [[0.025], [0.975]], atol=2e-5)


@pytest.mark.parametrize("tail", [0.25, 0.025, 1e-4])
@pytest.mark.parametrize("extra", [0, 0.5])
def test_interpolated_ends_match_exact_ones_even_where_they_leap_between_clusters(tail, extra):
    prior = Mixture(np.array([-3, 0, 4.0]), np.array([0.01, 25, 0.04]), np.array([0.6, 1e-4, 0.4]))
    y, V = np.append(np.random.default_rng(1).uniform(-9, 9, 6000), 40), np.ones(6001)
    model = GivenMixture(Averages(y[None], V[None], V[None]), prior)
    gaps = model.interval(tail, extra * V[None])[:, 0] - exact_ends(tail, y, V, extra * V, prior)
    assert 0 < np.max(abs(gaps) / np.sqrt(model.variance + extra)) < 1e-3


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("k", "sets"), [(4, 100), (20, 25), (1000, 2)])
def test_intervals_cover(shape, k, sets):
    rng = np.random.default_rng(k)
    for spread in (0.5, 3, 30):
        drawn = [draw(rng, (sets, k), shape, spread, ratio) for ratio in (1, 100)]
        theta, y, V = np.concatenate(drawn, axis=1)
        low, high = learn_prior(y, V).interval()
        covered = (low <= theta) & (theta <= high)
        assert covered.mean() > 0.93 - 2 * np.sqrt(0.93 * 0.07 / covered.size)


@pytest.mark.parametrize(("shape", "ratio"), [("two clusters", 1), ("spike", 100)])
def test_many_groups_give_narrow_intervals_and_the_npmles_risk(shape, ratio):
    theta, y, V = draw(np.random.default_rng(1), (4, 1000), shape, 2, ratio)
    fit, normal, spiky = learn_prior(y, V), shrink(y, V), learn_prior(y, V, method="npmle")
    assert np.ptp(fit.interval(), axis=0).mean() < 0.8 * np.ptp(normal.interval(), axis=0).mean()
    assert np.mean((fit.estimate - theta) ** 2) < 1.1 * np.mean((spiky.estimate - theta) ** 2)


@pytest.mark.parametrize("shape", ["normal", "t3", "skewed"])
def test_the_population_and_a_new_group_are_covered(shape):
    rng, hits = np.random.default_rng(1), []
    for y, V in zip(*draw(rng, (150, 12), shape, 3, 100)[1:], strict=True):
        fit = learn_prior(y, V)
        table, new, later = fit.population(), fit.new_group(), 3 * SHAPES[shape](rng, (1, 200))
        inside = (table.low <= [0, 3]) & (table.high >= [0, 3])
        hits.append([*inside, np.mean((new.low <= later) & (later <= new.high))])
    assert np.all(np.mean(hits, 0) > 0.91)


def test_many_groups_pin_down_the_population():
    _, y, V = one_set(4000, "normal", 2, 100)
    fit = learn_prior(10 * y + 50, 100 * V)
    assert np.allclose(fit.population(), [[50], [20]], atol=2)
    assert np.allclose(fit.new_group(), [50, 50 - 39.2, 50 + 39.2], atol=3)


def test_the_npmle_sends_questions_about_the_population_to_the_default():
    fit = learn_prior([1, 2, 3, 9], 1, method="npmle")
    for question in (fit.population, fit.new_group):
        with pytest.raises(ValueError, match="Leave out method"):
            question()


def test_eight_schools_get_intervals_like_the_normal_models():
    schools = datasets.columns("eight_schools")
    y, se = schools["est"], schools["se"]
    ours, normal = (np.ptp(f(y, se=se).interval(), axis=0) for f in (learn_prior, shrink))
    assert np.allclose(ours / normal, 1, atol=0.2)


@pytest.mark.parametrize("k", [4, 30, 500])
def test_order_units_sign_and_batching_change_nothing(k):
    _, y, V = one_set(k, "t3", 3, 100)
    y, order = y.round(), np.random.default_rng(1).permutation(k)
    expected = results(y, variance=V)
    assert np.array_equal(results(y, variance=V), expected)
    for scale in (1e-100, 3, 1e100):
        assert np.allclose(results(scale * (y + 50), se=scale * V**0.5) / scale - 50, expected)
    batch = results([y[order], -y], variance=[V[order], V])
    assert np.allclose(batch[:, 0], expected[:, order])
    assert np.allclose(-batch[[0, 2, 1], 1], expected)


def test_nothing_jumps_as_one_value_passes_the_others_and_leaves():
    _, y, V = one_set(8, "normal", 1, 4)
    path = np.tile(y, (1000, 1))
    path[:, 0] = np.arange(1000) * 0.02 - 4
    assert abs(np.diff(results(path, variance=V), axis=1)).max() < 3 * 0.02


@pytest.mark.parametrize("far", [1e3, 1e9])
def test_a_lone_outlier_keeps_its_own_interval(far):
    assert results([0, 0, 0, far], se=1)[:, 3] - far == pytest.approx([0, -1.96, 1.96], abs=0.02)


def test_a_group_that_is_all_noise_hardly_matters():
    _, y, V = one_set(30, "normal", 1, 1)
    joined = results([*y, 1e6], variance=[*V, 1e12])
    assert np.allclose(joined[:, :30], results(y, variance=V), atol=0.2)
    assert abs(joined[:, 30]).max() < 5


def test_the_priors_atoms_give_back_the_fit():
    _, y, V = one_set(300, "skewed", 3, 100)
    fit = learn_prior(pd.Series(y, range(300, 0, -1)), V)
    atoms, weights = fit.prior
    assert np.all(np.diff(atoms) > 0)
    assert weights.sum() == pytest.approx(1)
    assert np.cov(atoms, aweights=weights, ddof=0) == pytest.approx(fit.prior_variance, rel=1e-3)
    assert np.allclose(tweedie(y, V, fit.prior), fit.estimate, atol=0.005)
    rates = fit.local_fdr(high=1)
    assert rates.index[0] == 300
    assert np.allclose(posterior(y, V, fit.prior) @ (atoms <= 1), rates, atol=0.02)


def test_refusals():
    with pytest.raises(ValueError, match="one of 'smooth', 'npmle'"):
        learn_prior([1, 2, 3, 4], 1, method="bayes")
    with pytest.raises(ValueError, match="too many standard errors"):
        learn_prior(np.arange(100_000), 1)
