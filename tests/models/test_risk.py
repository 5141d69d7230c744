import numpy as np
import pytest
from scipy import stats

from course_lib import shrink
from course_lib.models.risk import stein_risk, unbiased_risk


@pytest.mark.parametrize("distance", [0, 1.5, 6])
@pytest.mark.parametrize(
    ("k", "c", "capped"),
    [(1, 0.5, True), (2, 1, True), (3, 1, True), (8, 6, False), (20, 30, True)],
)
def test_exact_risk_and_its_estimate_match_simulation(k, c, capped, distance):
    V, rng = 2.5, np.random.default_rng(k)
    theta = np.full(k, distance * np.sqrt(V / k))
    y = rng.normal(theta, np.sqrt(V), (100_000, k))
    S = np.sum(y**2, axis=1)
    B = np.minimum(c * V / S, 1 if capped else np.inf)
    loss = np.sum(((1 - B[:, None]) * y - theta) ** 2, axis=1)
    exact = V * stein_risk(k, distance, c=c, positive_part=capped)
    for draws in (loss, unbiased_risk(S, V, k, c=c, positive_part=capped)):
        assert abs(draws.mean() - exact) < 4.5 * stats.sem(draws)


def test_it_is_the_risk_of_the_librarys_rule_toward_the_mean_with_one_group_fewer():
    theta = np.arange(6.0)
    y = np.random.default_rng(0).normal(theta, 1, (100_000, 6))
    loss = np.sum((shrink(y, 1, method="stein").estimate - theta) ** 2, axis=1)
    exact = 1 + stein_risk(5, np.linalg.norm(theta - theta.mean()))
    assert abs(loss.mean() - exact) < 4 * stats.sem(loss)


@pytest.mark.parametrize("k", [3, 4, 10, 200])
def test_the_theorem(k):
    distance = np.linspace(0, 30, 61)
    plain, capped = (stein_risk(k, distance, positive_part=cap) for cap in (False, True))
    assert np.all(plain < k)
    assert np.all(capped <= plain + 1e-8)
    assert np.all(np.diff(plain) > 0)
    J = np.arange(2000)[:, None]
    series = k - (k - 2) ** 2 * np.sum(stats.poisson.pmf(J, distance**2 / 2) / (k - 2 + 2 * J), 0)
    assert plain == pytest.approx(series)


@pytest.mark.parametrize("k", [1, 2])
@pytest.mark.parametrize("c", [0.25, 1, 4])
def test_with_one_or_two_means_shrinking_loses_somewhere(k, c):
    assert stein_risk(k, np.linspace(0, 10, 41), c=c).max() > k


@pytest.mark.parametrize(
    ("arguments", "options"), [((2, 1), {}), ((5, -1), {}), ((5, np.nan), {}), ((5, 1), {"c": 0})]
)
def test_bad_input(arguments, options):
    with pytest.raises(ValueError, match=r"k is 2|distance must|must be positive"):
        stein_risk(*arguments, **options)
