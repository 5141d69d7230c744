"""Batters' counts in two seasons running, for figures and exercises. They need NumPy alone."""

from typing import NamedTuple

import numpy as np

from course_lib.datasets import columns
from course_lib.models.groups import Array


class Batters(NamedTuple):
    """Successes x in n at-bats, and the same next season: 0 in 0 for those who did not return."""

    names: Array
    x: Array
    n: Array
    next_x: Array
    next_n: Array

    def error(self, estimate: Array) -> float:
        """The root mean squared error against next season's rates, weighted by its at-bats."""
        later = self.next_x / np.maximum(self.next_n, 1)
        return float(np.sqrt(np.average((estimate - later) ** 2, weights=self.next_n)))


def batters(season: int, outcome: str = "hits") -> Batters:
    """Everyone but the pitchers, from 2015 to 2023. ``outcome`` is "hits" or "home_runs"."""
    if season not in range(2015, 2024):
        raise ValueError(f"season is {season!r}. Choose a year from 2015 to 2023.")
    if outcome not in ("hits", "home_runs"):
        raise ValueError(f"outcome is {outcome!r}. Choose 'hits' or 'home_runs'.")
    table = columns("mlb_batting_2015_2024")
    ids, x, n = table["player_id"], table[outcome], table["at_bats"]
    now = np.flatnonzero((table["season"] == season) & (table["pitcher"] != 1))
    following = {ids[i]: i for i in np.flatnonzero(table["season"] == season + 1)}
    then = np.array([following.get(player, -1) for player in ids[now]])
    back = then >= 0
    return Batters(table["name"][now], x[now], n[now], x[then] * back, n[then] * back)
