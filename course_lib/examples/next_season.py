"""Batters beside their later seasons, and NBA teams game by game. These need NumPy alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course_lib import Fit, shrink
from course_lib._types import Array
from course_lib.datasets import columns
from course_lib.examples.mlb import with_later

#: Every full season that is followed by another; 2020 was cut short.
YEARS = (2015, 2016, 2017, 2018, 2021, 2022, 2023)
#: Those of them in which pitchers batted, and batted again the year after.
PITCHER_YEARS = YEARS[:4]


@dataclass(frozen=True)
class BattingPoints:
    """One season's averages, in points: a .300 hitter has 300."""

    names: Array
    y: Array
    at_bats: Array
    pitcher: Array
    later: Array  #: 0 for a player who did not bat then, and so has no weight
    later_at_bats: Array

    @property
    def sigma2(self) -> float:
        """The variance of one at-bat, from the pooled rate."""
        pooled = float(np.average(self.y, weights=self.at_bats))
        return pooled * (1000 - pooled)

    @property
    def V(self) -> Array:
        return self.sigma2 / self.at_bats

    @cached_property
    def fit(self) -> Fit:
        return shrink(self.y, self.V)

    def only(self, chosen: Array) -> "BattingPoints":
        fields = self.names, self.y, self.at_bats, self.pitcher, self.later, self.later_at_bats
        return BattingPoints(*(values[chosen] for values in fields))


def batters(year: int, *, ahead: int = 1) -> BattingPoints:
    """Everyone who batted in ``year``, with his record ``ahead`` seasons later."""
    table = with_later(year, ahead)
    n, n_later = table["at_bats"], table["later_at_bats"]
    average, later = 1000 * table["hits"] / n, 1000 * table["later_hits"] / np.maximum(n_later, 1)
    return BattingPoints(table["name"], average, n, table["pitcher"] == 1, later, n_later)


def regulars(year: int, *, ahead: int = 1) -> BattingPoints:
    """The batters who had at least 300 at-bats in ``year``, whatever happened to them next."""
    everyone = batters(year, ahead=ahead)
    return everyone.only(everyone.at_bats >= 300)


def nba_scores() -> dict[int, Array]:
    """For each recent season, a row of scores for each team, in the order in which they came."""
    games = columns("nba_games_recent")
    season, date = np.tile(games["season"], 2), np.tile(games["date"], 2)
    team = np.concatenate([games["home"], games["away"]])
    order = np.lexsort((date, team))
    points = np.concatenate([games["home_points"], games["away_points"]])[order]
    return {
        year: points[season[order] == year].reshape(30, -1).astype(float)
        for year in np.unique(season).tolist()
    }
