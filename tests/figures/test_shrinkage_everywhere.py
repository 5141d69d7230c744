import numpy as np
import pytest
from sklearn.linear_model import Ridge

from course_lib import datasets
from course_lib.examples.rows import regulars
from course_lib.figures import shrinkage_everywhere as figures


def dots(frame, role, panel=0):
    marks = frame.panels[panel]
    return next(m.at for m in marks if m.kind == "points" and m.options["role"] == role)


def test_ratings_and_their_error_are_those_of_scikit_learn_on_the_raw_table():
    games = datasets.load("nba_games_recent").query("season == 2025 and neutral_site == 0")
    X = (games.home.str.get_dummies() - games.away.str.get_dummies()).to_numpy()
    z = (games.home_points - games.away_points).to_numpy()
    theirs = Ridge(alpha=4).fit(X[:150], z[:150])
    frame = figures.team_ratings().draw(penalty=4, season=2025)
    assert dots(frame, "shrunk")["x"] == pytest.approx(theirs.coef_)
    error = np.mean((theirs.predict(X[150:]) - z[150:]) ** 2)
    assert dots(frame, "shrunk", 1)["y"] == pytest.approx([error])


@pytest.mark.parametrize("penalty", [1, 5, 100])
def test_county_levels_are_a_ridge_regression_with_the_floor_unpenalised(penalty):
    homes = datasets.load("radon_minnesota")
    D = np.column_stack([np.ones(919), homes.floor, homes.county.str.get_dummies()])
    z = homes.log_radon.to_numpy()

    def solve(used):
        return np.linalg.solve(
            D[used].T @ D[used] + np.diag([0, 0] + [penalty] * 85), D[used].T @ z[used]
        )

    frame, fold = figures.county_levels().draw(penalty=penalty), np.arange(919) % 10
    whole = solve(fold >= 0)
    assert dots(frame, "shrunk")["y"] == pytest.approx(whole[0] + whole[2:])
    errors = np.concatenate([(D @ solve(fold != f) - z)[fold == f] for f in range(10)])
    assert frame.stats[2].value == f"{np.mean(errors**2):.3f}"


@pytest.mark.parametrize("spread", [0.25, 0.5, 1])
def test_shrunk_lifts_add_up_to_the_truth_and_measured_ones_do_not(spread):
    frame = figures.launches(rng=2).draw(spread=spread)
    lines = {m.options["role"]: m.at["y"] for m in frame.panels[0] if m.kind == "line"}
    true = dots(frame, "true")["y"]
    assert lines["shrunk"] == pytest.approx(true, abs=2)
    assert np.all(lines["observed"] > 1.4 * true)


def test_shrinking_keeps_the_total_variance_and_mends_the_narrow_end():
    frame = figures.spread_by_direction(rng=2).draw(n=20)
    own, shrunk, others = (np.exp(dots(frame, r)["y"]) for r in ("observed", "shrunk", "true"))
    assert shrunk.sum() == pytest.approx(own.sum())
    assert others.sum() == pytest.approx(regulars()[:, :10].var(0, ddof=1).sum(), rel=0.02)
    assert abs(np.log(shrunk / others)[-1]) < abs(np.log(own / others)[-1]) / 3
