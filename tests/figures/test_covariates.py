"""What the figures on covariates draw, against values worked out another way."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from course_lib import datasets, shrink, simulate
from course_lib.figures import covariate_studies as studies
from course_lib.figures import covariates as figures


def marks(frame, kind, role, panel=0):
    return [m.at for m in frame.panels[panel] if (m.kind, m.options.get("role")) == (kind, role)]


def test_the_trials_are_those_of_the_reference_fit():
    path = Path(__file__).parents[1] / "reference/bcg_latitude.json"
    reference = json.loads(path.read_text(encoding="utf-8"))
    assert studies.bcg().y == pytest.approx(reference["y"])
    assert reference["variance"] == pytest.approx(studies.bcg().V)


@pytest.mark.parametrize("fall", [0, 0.03, 0.06])
def test_the_tilted_target_and_its_band_solve_the_moment_equation(fall):
    _, y, V, x = studies.bcg()
    frame = figures.tilting_target().draw(fall=fall)
    (line,), (band,) = marks(frame, "line", "ink"), marks(frame, "band", "muted")
    target, A = np.interp(x, line["x"], line["y"]), (band["y2"] - line["y"])[0] ** 2
    assert np.polyfit(x, target, 1)[0] == pytest.approx(-fall)
    assert np.sum((y - target) ** 2 / (V + A)) == pytest.approx(12)
    shrunk = marks(frame, "points", "shrunk")[0]["y"]
    assert shrunk == pytest.approx((V * target + A * y) / (V + A))


def test_the_counties_line_is_the_weighted_regression_of_statsmodels():
    homes = datasets.load("radon_minnesota").groupby("county")
    y, x, n = homes.log_radon.mean(), homes.log_uranium.first(), homes.size()
    V = ((n - 1) * homes.log_radon.var()).sum() / (n - 1).sum() / n
    A = shrink(y, V, covariates=x, method="moments").prior_variance
    fit = sm.WLS(y, sm.add_constant(x), weights=1 / (V + A)).fit()
    assert fit.scale == pytest.approx(1)
    shrunk = marks(figures.counties().draw(uranium=True), "points", "shrunk")[0]["y"]
    assert shrunk == pytest.approx((y - V / (V + A) * fit.resid).to_numpy())


def test_a_hidden_home_is_left_out_of_its_countys_average():
    homes = datasets.load("radon_minnesota").groupby("county").log_radon
    n, total = homes.size().to_numpy(), homes.sum().to_numpy()
    split = studies.hide_homes(splits=5, rng=0)
    rebuilt = np.where(n > 1, split.y * (n - 1) + split.hidden, split.y)
    assert rebuilt == pytest.approx(np.tile(total, (5, 1)))
    scarce = studies.hide_homes(2, splits=5, rng=0)
    np.testing.assert_array_equal(scarce.hidden, split.hidden)
    assert scarce.V[0].max() / scarce.V[0] == pytest.approx(np.clip(n - 1, 1, 2))


def test_a_seasons_start_agrees_with_pandas():
    games = datasets.load("nba_games_recent").query("season == 2024")
    sides = pd.concat(
        games.assign(
            team=games[a], rival=games[b], points=games[f"{a}_points"], at_home=a == "home"
        )
        for a, b in [("home", "away"), ("away", "home")]
    )
    cut = sorted(games.date)[149]
    early, late = sides[sides.date <= cut], sides[sides.date > cut]
    start = studies.season_start(2024)
    assert start.y == pytest.approx(early.groupby("team").points.mean().to_numpy())
    assert start.later == pytest.approx(late.groupby("team").points.mean().to_numpy())
    advantage = early.groupby("at_home").points.mean().diff().iloc[1]
    share = early.groupby("team").at_home.mean().to_numpy()
    assert start.home == pytest.approx(advantage * (share - 0.5))

    def ease(team):
        conceded = early[early.team != team].groupby("rival").points
        n = conceded.size()
        V = ((n - 1) * conceded.var()).sum() / (n - 1).sum() / n
        fit = shrink(conceded.mean(), V, method="moments")
        return (fit.estimate - fit.prior_mean)[early[early.team == team].rival].mean()

    assert start.opponents[0] - start.opponents[1] == pytest.approx(ease("ATL") - ease("BKN"))
    bars = marks(figures.schedules().draw(seasons=(2024,), games=10), "segments", "shrunk", 1)
    adjusted = shrink(start.y - start.home - start.opponents, start.V, method="moments").estimate
    assert bars[0]["x2"][-1] == pytest.approx(start.sse(adjusted) / start.sse(start.y))


@pytest.mark.parametrize("choose", [False, True])
def test_the_junk_trial_equals_fitting_each_data_set(choose):
    rng = np.random.default_rng(0)
    theta, y = simulate(np.ones(12), prior_variance=2, size=20, rng=rng)
    junk = rng.normal(size=(6, 12))
    results = []
    for truth, row in zip(theta, y, strict=True):
        used = []
        for _ in range(3):
            free = [j for j in range(6) if j not in used]
            S = [sm.OLS(row, sm.add_constant(junk[[*used, j]].T)).fit().ssr for j in free]
            used.append(free[np.argmin(S) if choose else 0])
        fit = shrink(row, 1, covariates=junk[used].T, method="stein")
        miss = abs(fit.estimate - truth)
        results.append([np.mean(miss**2), fit.prior_variance, np.mean(miss <= 1.96 * fit.sd)])
    trial = studies.junk_trial(theta, y, junk, most=3, choose=choose)
    assert np.array(trial)[:, 3] == pytest.approx(np.mean(results, axis=0))


def test_each_useless_coefficient_costs_what_the_formula_says():
    error = marks(figures.junk(rng=1).draw(count=0, choose=False), "line", "shrunk")[0]
    r = error["x"] + 1
    assert error["y"] == pytest.approx(1 - 0.5 * (30 - r - 2) / 30, abs=0.02)
