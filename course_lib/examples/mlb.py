"""Match each batter's season with a later one of his."""

import numpy as np

from course_lib._types import Array
from course_lib.datasets import columns


def with_later(season: int, ahead: int = 1) -> dict[str, Array]:
    """One season's columns, and ``later_*`` counts that are 0 for those who did not bat then."""
    table = columns("mlb_batting_2015_2024")
    if not {season, season + ahead} <= set(table["season"].tolist()):
        raise ValueError(f"season is {season!r}, but the table runs from 2015 to 2024 only.")
    ids, now = table["player_id"], table["season"] == season
    place = {ids[i]: i for i in np.flatnonzero(table["season"] == season + ahead)}
    then = np.array([place.get(player, -1) for player in ids[now]])
    later = {f"later_{c}": table[c][then] * (then >= 0) for c in ("at_bats", "hits", "home_runs")}
    return {name: values[now] for name, values in table.items()} | later
