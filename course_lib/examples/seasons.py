"""Early and later averages, for the batters of 1970 and for NBA seasons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course_lib import Fit, shrink
from course_lib._types import Array
from course_lib.datasets import columns
from course_lib.models.pooling import pooled_variance


@dataclass(frozen=True)
class Season:
    """Early averages, and the later ones that they are asked to predict."""

    names: list[str]
    early: Array
    later: Array
    sigma2: float  #: the variance of one at-bat, or of one game's score
    n: float  #: how many of those stand behind each early average
    n_later: Array

    @property
    def V(self) -> float:
        return self.sigma2 / self.n

    @cached_property
    def stein(self) -> Fit:
        return shrink(self.early, self.V, method="stein")

    def sse(self, estimate: Array) -> float:
        return float(np.sum((estimate - self.later) ** 2))


def baseball() -> Season:
    """The 18 players of 1970, after 45 at-bats."""
    players = columns("baseball_1970")
    early = players["early_hits"] / players["early_at_bats"]
    later = players["rest_hits"] / players["rest_at_bats"]
    sigma2 = float(early.mean() * (1 - early.mean()))
    return Season(players["player"].tolist(), early, later, sigma2, 45, players["rest_at_bats"])


def nba() -> Season:
    """The 2006-07 season as the article has it, with every team taken to have played 10 games."""
    return _scoring(columns("nba_2006_07_teams"), "article_early", "name")


def nba_seasons() -> dict[int, Season]:
    """Each season from 1975 to 2019, after every team's first 10 games."""
    table = columns("nba_team_seasons_1975_2019")
    rows = {
        year: np.flatnonzero(table["season"] == year)
        for year in np.unique(table["season"]).tolist()
    }
    return {
        year: _scoring({c: v[at] for c, v in table.items()}, "early", "team")
        for year, at in rows.items()
    }


def _scoring(teams: dict[str, Array], period: str, label: str) -> Season:
    games, points, squares = (teams[f"{period}_{c}"] for c in ("games", "points", "squares"))
    early, later = points / games, teams["late_points"] / teams["late_games"]
    sigma2 = pooled_variance(games, points, squares)
    return Season(teams[label].tolist(), early, later, sigma2, 10, teams["late_games"])
