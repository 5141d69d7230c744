"""What the figures of "Whom does shrinking hurt?" draw, against values worked out another way."""

import numpy as np
import pytest

from course_lib import datasets, shrink
from course_lib.examples.next_season import batters, nba_scores
from course_lib.figures import when_it_fails as figures


def marks(frame, kind, role, panel=0):
    return [m.at for m in frame.panels[panel] if (m.kind, m.options.get("role")) == (kind, role)]


def paired():
    table = datasets.load("mlb_batting_2015_2024")
    after = table.assign(season=table.season - 1)
    return table.merge(after, "left", ["player_id", "season"], suffixes=("", "_next"))


def test_batters_are_matched_to_their_own_next_season():
    rows, s = paired().query("season == 2018"), batters(2018)
    assert s.later == pytest.approx((1000 * rows.hits_next / rows.at_bats_next).fillna(0))
    assert s.later_at_bats == pytest.approx(rows.at_bats_next.fillna(0))


def test_scores_are_in_order_of_date():
    games = datasets.load("nba_games_recent").query("season == 2024")
    games = games[(games.home == "ATL") | (games.away == "ATL")].sort_values("date")
    scores = games.home_points.where(games.home == "ATL", games.away_points)
    assert nba_scores()[2024][0].tolist() == scores.tolist()


def test_the_limit_caps_both_the_moves_and_the_risk():
    frame = figures.limiting().draw(limit=0.5)
    assert abs(marks(frame, "points", "shrunk")[0]["y"]).max() == pytest.approx(0.5)
    assert marks(frame, "line", "shrunk", 1)[0]["y"].max() == pytest.approx(1.25, abs=1e-3)


def test_their_own_target_centres_the_pitchers():
    figure = figures.pitchers()
    one, two = (marks(figure.draw(apart=on), "points", "shrunk")[0] for on in (False, True))
    assert np.mean(one["y"] < one["x"]) > 0.85
    assert 0.3 < np.mean(two["y"] < two["x"]) < 0.7


def test_the_first_band_is_hits_over_at_bats():
    rows = paired().query("season <= 2018 and pitcher == 0 and at_bats < 25")
    frame = figures.playing_time().draw(by_size=False)
    for role, end in (("observed", ""), ("true", "_next")):
        pooled = 1000 * rows[f"hits{end}"].sum() / rows[f"at_bats{end}"].sum()
        assert marks(frame, "points", role)[0]["y"][0] == pytest.approx(pooled, abs=0.01)


def test_the_slopes_match_a_plain_loop():
    scores, pairs = nba_scores()[2021], []
    for start in range(72 - 27):
        ten = np.arange(start, start + 30, 3)
        y, V = scores[:, ten].mean(1), scores[:, ten].var(1, ddof=1).mean() / 10
        slope = np.polyfit(y, np.delete(scores, ten, 1).mean(1), 1)[0]
        pairs.append((1 - shrink(y, V, method="stein").shrinkage[0], slope))
    frame = figures.spacing_out().draw(spacing=3)
    drawn = [marks(frame, "points", role)[0]["x"][0] for role in ("shrunk", "true")]
    assert drawn == pytest.approx(np.mean(pairs, axis=0))


def test_independent_games_leave_no_gap():
    rng = np.random.default_rng(1)
    promised, found = figures.slopes(rng.normal(rng.normal(0, 4, (3000, 1)), 12, (3000, 82)), 1)
    assert promised == pytest.approx(found, abs=0.02)
