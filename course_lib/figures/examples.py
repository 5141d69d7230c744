"""The worked examples that several figures share, ready to fit."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from course_lib import Fit, datasets, shrink
from course_lib.models.groups import Array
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


@cache
def baseball() -> Season:
    """The 18 players of 1970, after 45 at-bats."""
    players = datasets.load("baseball_1970")
    early = (players.early_hits / players.early_at_bats).to_numpy()
    later = (players.rest_hits / players.rest_at_bats).to_numpy()
    sigma2 = early.mean() * (1 - early.mean())
    return Season(list(players.player), early, later, sigma2, 45, players.rest_at_bats.to_numpy())


@cache
def nba() -> Season:
    """The 2006-07 season as the article has it, with every team taken to have played 10 games."""
    teams = datasets.load("nba_2006_07_teams")
    return _scoring(teams, "article_early", teams.name)


@cache
def nba_seasons() -> dict[int, Season]:
    """Each season from 1975 to 2019, after every team's first 10 games."""
    table = datasets.load("nba_team_seasons_1975_2019")
    return {
        int(teams.season.iloc[0]): _scoring(teams, "early", teams.team)
        for _, teams in table.groupby("season")
    }


def _scoring(teams: pd.DataFrame, period: str, names: pd.Series) -> Season:
    games, points, squares = (teams[f"{period}_{c}"] for c in ("games", "points", "squares"))
    early, later = points / games, teams.late_points / teams.late_games
    sigma2 = pooled_variance(games, points, squares)
    return Season(
        list(names), np.array(early), np.array(later), sigma2, 10, teams.late_games.to_numpy()
    )
