"""Worked examples that come as raw rows and not as averages. They need NumPy alone."""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.datasets import columns

MARGIN_SEASONS = (2021, 2023, 2024, 2025)


class Margins(NamedTuple):
    """One season's games, in order of date."""

    teams: Array
    X: Array  #: (games, teams): 1 for the home team, −1 for the visitors, and otherwise 0
    z: Array  #: the home team's points less the visitors'


def margins(season: int) -> Margins:
    """The NBA season that ended in the given year, without games marked as on neutral courts."""
    if season not in MARGIN_SEASONS:
        raise ValueError(f"season is {season!r}. Choose from {MARGIN_SEASONS}.")
    games = columns("nba_games_recent")
    keep = (games["season"] == season) & (games["neutral_site"] == 0)
    home, away = games["home"][keep, None], games["away"][keep, None]
    teams = np.unique(home)
    z = (games["home_points"] - games["away_points"])[keep].astype(float)
    return Margins(teams, 1.0 * (home == teams) - (away == teams), z)


def regulars() -> Array:
    """A row for each batter with 200 or more at-bats in every season from 2015 to 2019.

    The 15 columns are five seasons each of hits per 100 at-bats, home runs per 100 at-bats,
    and at-bats.
    """
    table = columns("mlb_batting_2015_2024")
    keep = (table["season"] <= 2019) & (table["at_bats"] >= 200)
    players, row = np.unique(table["player_id"][keep], return_inverse=True)
    counts = np.full((3, len(players), 5), np.nan)
    for count, name in zip(counts, ("hits", "home_runs", "at_bats"), strict=True):
        count[row, table["season"][keep] - 2015] = table[name][keep]
    hits, home_runs, at_bats = counts[:, np.isfinite(counts).all((0, 2))]
    return np.hstack([100 * hits / at_bats, 100 * home_runs / at_bats, at_bats])
