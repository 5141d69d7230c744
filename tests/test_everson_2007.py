"""The article's figures, recomputed from the data, each to its last digit."""

import numpy as np
import pytest
from scipy import stats

from course_lib import datasets, shrink
from course_lib.examples import baseball, nba
from course_lib.figures import regression_lines
from course_lib.models.pooling import pooled_variance
from course_lib.models.recipes import moment_iteration, weighted_mean

TEAMS = datasets.load("nba_2006_07_teams").set_index("name")
LATER = TEAMS.late_points / TEAMS.late_games


def assert_digits(values, expected):
    wanted = expected.split()
    got = [f"{v:.{len(w.split('.')[1])}f}" for v, w in zip(values, wanted, strict=True)]
    assert got == wanted


def scoring(period):
    n, total, squares = (TEAMS[f"{period}_{c}"] for c in ("games", "points", "squares"))
    return n, total / n, pooled_variance(n, total, squares), squares


def test_baseball():
    season = baseball()
    fit = season.stein
    assert_digits([fit.prior_mean[0], fit.shrinkage[0]], "0.26543 0.78835")
    assert_digits([season.early[0], fit.estimate[0], season.later[0]], "0.400 0.29391 0.34605")
    assert_digits([season.early[-1], fit.estimate[-1], season.later[-1]], "0.15556 0.24218 0.200")
    assert_digits([season.sse(season.early), season.sse(fit.estimate)], "0.07519 0.02135")


@pytest.mark.parametrize(
    ("period", "model", "errors"),
    [
        (
            "article_early",
            "10.47494 10.97243 98.42809 674.6693 0.43911 14.01532 61.488 93.327",
            "513.28 345.59 339.25 0.49742",
        ),
        (
            "early",
            "10.36460 10.74250 98.46191 665.8241 0.43562 13.91765 61.980 93.310",
            "492.88 336.26 331.50 0.51220",
        ),
    ],
)
def test_nba(period, model, errors):
    n, y, sigma2, squares = scoring(period)
    V, S = sigma2 / 10, 30 * y.var(ddof=0)
    fit = shrink(y, V, method="stein")
    mean, B, miami = fit.prior_mean.iloc[0], fit.shrinkage.iloc[0], fit.estimate["Miami"]
    assert_digits([sigma2**0.5, V, mean, S, B, fit.prior_variance, S / V, miami], model)
    line = np.polyfit(y, LATER, 1)
    sse = [((guess - LATER) ** 2).sum() for guess in (y, fit.estimate, np.polyval(line, y))]
    assert_digits([*sse, line[0]], errors)
    own = np.sqrt((squares - n * y**2) / (n - 1))
    assert_digits([own.min(), own.max()], "5.869 15.492")
    assert_digits([y["Miami"], LATER["Miami"]], "89.333 95.274")
    assert_digits([y["Phoenix"], LATER["Phoenix"]], "108.0 110.514")


def test_chi_square_drift_and_home_advantage():
    n, y, sigma2, _ = scoring("article_early")
    p = stats.chi2.sf(30 * y.var(ddof=0) / (sigma2 / 10), 29)
    drift = np.average(LATER, weights=TEAMS.late_games) - np.average(y, weights=n)
    home = (TEAMS.home_points - TEAMS.road_points).mean() / 41
    assert_digits([p, drift, home], "0.00040 0.372 2.986")


def test_intervals():
    season = nba()
    future, phoenix = season.sigma2 / 72, season.names.index("Phoenix")
    _, at_mean = regression_lines.stein_line(season, season.early.mean())
    low, high = season.stein.interval(0.95, extra_variance=future)
    predict = (high - low)[phoenix] / 2 / stats.norm.ppf(0.975)
    assert_digits(np.sqrt([season.V + future, at_mean, at_mean + future]), "3.5350 2.5129 2.7998")
    assert_digits([season.stein.sd[phoenix], predict], "2.7611 3.0245")


def test_iteration():
    n, y, sigma2, _ = scoring("article_early")
    y, V = y.to_numpy(), sigma2 / n.to_numpy()
    path = moment_iteration(y, V, start=20, steps=3)
    assert_digits(path[1:], "11.74735 11.71905 11.71892")
    assert_digits([weighted_mean(y, V, A).item() for A in path[:3]], "98.41704 98.41386 98.41384")
    fit = shrink(y, V, method="moments")
    assert_digits(
        [fit.prior_variance, fit.shrinkage.min(), fit.shrinkage.max()], "11.71892 0.44 0.57"
    )
