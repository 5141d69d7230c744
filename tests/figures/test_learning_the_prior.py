"""What the figures of "Must the prior be normal?" draw."""

import numpy as np
import pytest

from course_lib import datasets
from course_lib.figures import learning_the_prior as figures


def number(stat):
    return float(stat.value.replace("−", "-").replace(",", "").rstrip("%"))


def test_a_normal_population_gives_the_straight_rule_and_a_true_tangent():
    figure = figures.uphill()
    normal, two_kinds, _ = figure.controls["prior"].values
    left, right = figure.draw(prior=normal, y=0.35).panels
    B, rule = 0.001875 / (0.001875 + 0.03**2), right[1].at
    assert np.allclose(rule["y"], B * 0.25 + (1 - B) * rule["x"])
    curve, tangent = left[0].at, left[1].at
    slope = np.interp(0.35, curve["x"], np.gradient(curve["y"], curve["x"]))
    assert np.diff(tangent["y"]) / np.diff(tangent["x"]) == pytest.approx(slope)
    assert number(figure.draw(prior=two_kinds, y=0.15).stats[1]) < 0.15


def test_em_climbs_toward_the_maximum_and_predicts_every_batter():
    figure = figures.climbing()
    frames = [figure.draw(step=step, top=False) for step in figure.controls["step"].values]
    frames.append(figure.draw(step=0, top=True))
    gains = [number(frame.stats[0]) for frame in frames]
    assert gains == sorted(gains)
    assert gains[0] < 0 < gains[-1]
    histogram, _, fitted = frames[-1].panels[1][:3]
    assert histogram.at["y2"].sum() == 2 * 651
    assert np.trapezoid(fitted.at["y"], fitted.at["x"]) / 0.02 == pytest.approx(651, rel=0.01)


def test_the_leaders_next_season_matches_the_table():
    table = datasets.load("mlb_batting_2015_2024").set_index("player_id")
    now, after = table.query("season == 2016 and at_bats >= 20"), table.query("season == 2017")
    both = now.merge(after[after.at_bats > 0], on="player_id", suffixes=("", "_next"))
    top = both.loc[(both.hits / both.at_bats).nlargest(20).index]
    shown = figures.winners_curse().draw(seasons=(2016,), by_estimate=False).stats[2]
    assert number(shown) == pytest.approx(top.hits_next.sum() / top.at_bats_next.sum(), abs=5e-4)


def test_three_of_the_raw_top_ten_are_surely_near_the_top():
    figure = figures.uncertain_ranks(rng=1)
    intervals, raw, shrunk = figure.draw(first=1).panels[0][:3]
    assert raw.options["names"][0] == "Union, Florida"
    assert np.all((intervals.at["x"] <= shrunk.at["x"]) & (shrunk.at["x"] <= intervals.at["x2"]))
    assert np.sum(intervals.at["x2"] <= 100) == 3


def test_the_list_stops_where_its_mean_fdr_would_pass_the_limit():
    frame = figures.discoveries().draw(bar=300, allowed=0.1)
    local, n = frame.panels[0][2].at["y"], int(number(frame.stats[0]))
    assert local[:n].mean() <= 0.1 < local[: n + 1].mean()
