"""Intervals for ranks."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from course_lib.models.normal import ranks
from course_lib.ranking import rank_intervals


def test_one_uncertain_group_among_fixed_rivals():
    rivals = np.linspace(-4, 4, 401)
    low, high = rank_intervals(np.r_[0.5, rivals], np.r_[1, 0 * rivals], level=0.8, rng=1)
    exact = [1 + np.sum(rivals > end) for end in stats.norm.ppf([0.9, 0.1], 0.5)]
    assert [low[0], high[0]] == pytest.approx(exact, abs=7)


@pytest.mark.parametrize("k", [200, 20_000])
def test_one_fixed_group_has_a_binomial_rank(k):
    low, high = rank_intervals(np.zeros(k), np.r_[0, np.ones(k - 1)], rng=1)
    exact = 1 + stats.binom.ppf([0.025, 0.975], k - 1, 0.5)
    assert [low[0], high[0]] == pytest.approx(exact, abs=2 if k == 200 else 70)


@pytest.mark.parametrize("k", [1000, 30_000])
def test_true_ranks_are_covered(k):
    rng = np.random.default_rng(2)
    theta, V = rng.normal(size=k), 10 ** rng.uniform(-4, 1, k)
    estimate = rng.normal(theta, np.sqrt(V)) / (1 + V)
    low, high = rank_intervals(estimate, np.sqrt(V / (1 + V)), rng=rng)
    true = stats.rankdata(-theta)
    assert np.mean((low <= true) & (true <= high)) == pytest.approx(0.95, abs=0.7 / np.sqrt(k))


def test_counting_rivals_agrees_with_full_simulation():
    rng = np.random.default_rng(3)
    estimate, sd = rng.normal(size=2000), 10 ** rng.uniform(-3, 0, 2000)
    full = ranks.by_simulation(estimate, sd, 0.025, rng)
    quick = ranks.by_counting_rivals(estimate, sd, 0.025, rng)
    apart = abs(quick - full) / (full[1] - full[0] + 1)
    assert apart.mean() < 0.05
    assert np.quantile(apart, 0.99) < 0.25


@pytest.mark.parametrize("k", [100, 20_000])
@pytest.mark.parametrize("sd", [0, 1])
def test_equal_groups_could_stand_anywhere(k, sd):
    low, high = rank_intervals(np.full(k, 3.0), sd, rng=1)
    assert np.allclose(low / k, 0.025, atol=0.025)
    assert np.allclose(high / k, 0.975, atol=0.025)


def test_scale_labels_batches_and_one_group():
    estimate, sd = (
        pd.Series([3.0, 0, 2.9, -9], list("abcd")),
        pd.Series([0.1, 0, 0, 0.2], list("adbc")),
    )
    for scale in (1e-200, 1, 1e200):
        low, high = rank_intervals(scale * (estimate + 1e6), scale * sd, rng=1)
        assert low.to_dict() == {"a": 1, "b": 3, "c": 1, "d": 4}
        assert high.tolist() == [2, 3, 2, 4]
    assert rank_intervals([[1, 2], [2, 1]], 0, rng=1).low.tolist() == [[2, 1], [1, 2]]
    assert np.array_equal(rank_intervals([5], 1, rng=1), [[1], [1]])


def test_memory_is_a_few_copies_of_the_data():
    estimate = np.random.default_rng(1).normal(size=100_000)
    tracemalloc.start()
    rank_intervals(estimate, 1, rng=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * estimate.nbytes


@pytest.mark.parametrize(
    ("estimate", "sd", "level", "message"),
    [
        ([1, np.nan], 1, 0.9, "estimate is missing for group 1"),
        ([1, 2], [1, -1], 0.9, "sd is -1 for group 1"),
        ([1, 2], 1, 95, "level is 95"),
        ([], 1, 0.9, "one value for each group"),
        (np.zeros(2_000_001), 1, 0.9, "the limit is 2,000,000"),
        (np.zeros((2001, 2)), 1, 0.9, "data sets"),
    ],
)
def test_refusals(estimate, sd, level, message):
    with pytest.raises(ValueError, match=message):
        rank_intervals(estimate, sd, level=level, rng=1)
