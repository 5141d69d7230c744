"""Limited translation: its exact risk against simulation, and what it does to a fit."""

import numpy as np
import pandas as pd
import pytest

from course_lib import shrink, simulate
from course_lib.limited import limit_translation
from course_lib.models.normal.translation import average_limited_risk, limited_risk

PRIOR = {"mu": 10, "A": 3}


@pytest.mark.parametrize("limit", [0, 0.4, 1, 2.5, np.inf])
def test_the_exact_risks_match_simulation(limit):
    def errors(theta):
        y = theta + 2 * np.random.default_rng(1).normal(size=400_000)
        return (np.clip(10 + 3 / 7 * (y - 10), y - 2 * limit, y + 2 * limit) - theta) ** 2

    for theta in (10, 12, 5, 40):
        exact = limited_risk(theta, 4, limit=limit, **PRIOR)
        assert errors(theta).mean() == pytest.approx(exact, rel=0.01)
    theta = np.random.default_rng(2).normal(10, np.sqrt(3), 400_000)
    exact = average_limited_risk(4, 3, limit=limit)
    assert errors(theta).mean() == pytest.approx(exact, rel=0.01)


def test_the_average_risk_is_the_risk_averaged():
    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    risks = limited_risk(10 + np.sqrt(3) * nodes, 4, limit=1, **PRIOR)
    expected = np.average(risks, weights=weights)
    assert average_limited_risk(4, 3, 1) == pytest.approx(expected)


def test_the_risk_rises_to_its_bound():
    risks = limited_risk(10 + np.geomspace(0.01, 1e200, 5000), 4, limit=1.5, **PRIOR)
    assert np.all(np.diff(risks) > -1e-12)
    assert risks[-1] == pytest.approx(4 * (1 + 1.5**2))


@pytest.mark.parametrize("scale", [1e-80, 1, 1e80])
@pytest.mark.parametrize(
    "options", [{}, {"method": "reml"}, {"target": 0}, {"covariates": np.arange(12) % 3}]
)
def test_any_fit_is_clipped_in_its_own_units(options, scale):
    V = np.geomspace(1, 20, 12) * scale**2
    y = simulate(V, prior_variance=2 * scale**2, size=(2, 3), rng=1).y
    fit = shrink(y, V, **options)
    limited, reach = limit_translation(fit, V, limit=0.5), 0.5 * np.sqrt(V)
    expected = np.clip(fit.estimate, y - reach, y + reach)
    assert 0.2 < np.mean(expected != fit.estimate) < 0.9
    assert limited.estimate / scale == pytest.approx(expected / scale)
    assert limited.sd / scale == pytest.approx(np.hypot(fit.sd, expected - fit.estimate) / scale)
    (low, high), before = limited.interval(0.5), fit.interval(0.5)
    assert np.all((low <= before.low) & (high >= before.high))
    assert np.all((low < limited.estimate) & (limited.estimate < high))


def test_the_shrinkage_describes_the_limited_move_in_every_block():
    y = simulate(np.ones(10), prior_variance=1, size=12_000, rng=1).y
    limited = limit_translation(shrink(y, 1, method="stein"), se=1, limit=0.7)
    assert np.allclose(limited.estimate, y - limited.shrinkage * (y - limited.prior_mean))
    assert abs(limited.estimate - y).max() == pytest.approx(0.7)


def test_labels_are_kept_and_the_extreme_limits_are_the_two_old_rules():
    y = pd.Series([1.0, 5, 2, 9, 4], list("abcde"))
    se = pd.Series([1.0, 2, 3, 4, 5], y.index)
    fit = shrink(y, se=se)
    assert limit_translation(fit, se=se, limit=0).estimate.to_dict() == pytest.approx(y.to_dict())
    assert limit_translation(fit, se=se, limit=np.inf).table().equals(fit.table())
    assert repr(limit_translation(fit, se=se[::-1], limit=0.2)) == repr(
        limit_translation(fit, se**2, limit=0.2)
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "one of variance and se"),
        ({"se": [1, 1, 0, 1]}, "se is 0 for group 2"),
        ({"se": 1, "limit": -1}, "limit is -1"),
        ({"se": 1, "limit": np.nan}, "limit is nan"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        limit_translation(shrink([1, 2, 3, 4], 1), **options)
