"""Batters' counts in two seasons running, for figures and exercises. They need NumPy alone."""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.examples.mlb import with_later


class BattingCounts(NamedTuple):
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


def batters(season: int, outcome: str = "hits") -> BattingCounts:
    """Everyone but the pitchers, from 2015 to 2023. ``outcome`` is "hits" or "home_runs"."""
    if outcome not in ("hits", "home_runs"):
        raise ValueError(f"outcome is {outcome!r}. Choose 'hits' or 'home_runs'.")
    table = with_later(season)
    fields = "name", outcome, "at_bats", f"later_{outcome}", "later_at_bats"
    return BattingCounts(*(table[field][table["pitcher"] != 1] for field in fields))
