"""How each assessment problem's sample is drawn from the book's data. It needs NumPy alone.

The grader draws each student's sample again, so a change to what is drawn needs a new format of
assignment.
"""

import random
from collections.abc import Callable, Iterable
from functools import cache
from statistics import NormalDist
from typing import Any, NamedTuple, TypeVar

import numpy as np

from course_lib import datasets
from course_lib.examples import counts, nba_seasons, next_season, populations, rows

T = TypeVar("T")
_FULL_SEASONS = (2015, 2016, 2017, 2018, 2019, 2021, 2022, 2023)


class Luck:
    """Built on ``random.random``, the one stream that neither Python nor NumPy may change."""

    def __init__(self, seed: str) -> None:
        self.uniform = random.Random(seed).random

    def some(self, items: Iterable[T], k: int) -> list[T]:
        left = list(items)
        return [left.pop(int(self.uniform() * len(left))) for _ in range(k)]

    def one(self, items: Iterable[T]) -> T:
        return self.some(items, 1)[0]

    def where(self, eligible: Any, k: int) -> list[int]:
        """The positions of k of the entries that are true."""
        return self.some(np.flatnonzero(eligible).tolist(), k)


class Sample(NamedTuple):
    """Where one student's data come from, and the data: numbers, or lists of them, by name."""

    about: str
    data: dict[str, Any]


def _sample(about: str, **data: Any) -> Sample:
    """Round the data as the student will see them, so that the key works from the same."""
    return Sample(about, {name: np.round(value, 4).tolist() for name, value in data.items()})


# A grader draws for a whole class.
_columns, _seasons, _margins = cache(datasets.columns), cache(nba_seasons), cache(rows.margins)
_sluggers, _regulars = cache(counts.batters), cache(next_season.regulars)
_batters, _counties = cache(populations.batters), cache(populations.counties)
_veterans = cache(rows.regulars)


def _teams(k: int, *names: str) -> Callable[[Luck], Sample]:
    """k teams of one NBA season, which differ by clearly more than luck."""

    def draw(luck: Luck) -> Sample:
        while True:
            year, s = luck.one(_seasons().items())
            some = luck.some(range(len(s.early)), k)
            if s.early[some].var() > 1.3 * s.V:
                break
        known = {
            "early": s.early[some],
            "later": s.later[some],
            "se": np.sqrt(s.V),
            "sigma": np.sqrt(s.sigma2),
            "z": [round(NormalDist().inv_cdf(0.001 + 0.998 * luck.uniform()), 2) for _ in some],
            "chi2": round(3 + 6 * luck.uniform(), 2),
        }
        about = f"{k} teams from the NBA season that ended in {year}"
        return _sample(about, **{name: known[name] for name in names})

    return draw


def _teams_with_a_past(luck: Luck) -> Sample:
    """Teams whose past explains some of their differences, but not all."""
    while True:
        year = luck.one(list(_seasons())[1:])
        now, before = _seasons()[year], _seasons()[year - 1]
        names = luck.some(sorted(set(now.names) & set(before.names)), 9)
        early = now.early[[now.names.index(name) for name in names]]
        previous = before.later[[before.names.index(name) for name in names]]
        if early.var() > 3 * now.V and 0.5 < np.corrcoef(early, previous)[0, 1] < 0.85:
            about = f"9 teams from the NBA season that ended in {year}"
            return _sample(about, early=early, previous=previous, V=now.V)


def _games(luck: Luck) -> Sample:
    season = luck.one(rows.MARGIN_SEASONS)
    teams, X, z = _margins(season)
    some = luck.some(range(len(teams)), 5)
    among = abs(X[:, some]).sum(1) == 2
    X = X[among][:, some]
    about = f"Games among {', '.join(teams[some])} (0 to 4) in the season that ended in {season}"
    return _sample(about, home=X.argmax(1), away=X.argmin(1), margin=z[among])


def _part_and_full_time(luck: Luck, at_bats: Any, eligible: Any, k: int) -> list[int]:
    """Batters of both kinds, so that it matters how they are weighted."""
    part = luck.where(eligible & (at_bats >= 20) & (at_bats < 100), k // 2)
    return luck.some(part + luck.where(eligible & (at_bats >= 400), k - k // 2), k)


def _hits(luck: Luck) -> Sample:
    table, year = _columns("mlb_batting_2015_2024"), luck.one(_FULL_SEASONS)
    n = table["at_bats"]
    some = _part_and_full_time(luck, n, (table["season"] == year) & (table["pitcher"] == 0), 15)
    return _sample(f"15 major-league batters in {year}", hits=table["hits"][some], at_bats=n[some])


def _home_runs(luck: Luck) -> Sample:
    year = luck.one(_FULL_SEASONS)
    season = _sluggers(year, "home_runs")
    some = _part_and_full_time(luck, season.n, season.x > 0, 12)
    about = f"12 batters who hit a home run in {year}"
    return _sample(about, home_runs=season.x[some], at_bats=season.n[some])


def _averages(luck: Luck) -> Sample:
    year = luck.one(next_season.YEARS)
    s = _regulars(year)
    some = luck.some(range(len(s.y)), 12)
    return _sample(
        f"12 batters with at least 300 at-bats in {year}",
        y=s.y[some],
        se=np.sqrt(s.V[some]),
        mu=round(s.fit.prior_mean[0], 1),
        A=round(s.fit.prior_variance),
    )


def _batters_and_atoms(luck: Luck) -> Sample:
    season = luck.one(populations.SEASONS)
    b = _batters(season)
    some = luck.some(range(len(b.y)), 12)
    return _sample(
        f"12 batters from {season}, and a first guess at their prior",
        y=b.y[some],
        se=np.sqrt(b.V[some]),
        atoms=[0.15, 0.24, 0.29],
        weights=[0.1, 0.6, 0.3],
    )


def _three_seasons(luck: Luck) -> Sample:
    """Batters whose first and third seasons are clearly related."""
    while True:
        first, second, third = np.array(luck.some(_veterans(), 15))[:, 7:10].T
        if np.corrcoef(first, third)[0, 1] > 0.4:
            about = "Home runs per 100 at-bats for 15 batters, in 2017, 2018 and 2019"
            return _sample(about, first=first, second=second, third=third)


def _counties_and_atoms(luck: Luck) -> Sample:
    c = _counties()
    some = luck.where(c.rate > 300, 10)
    return _sample(
        "Square roots of men's cancer death rates in 10 US counties, and a rough prior",
        y=c.y[some],
        se=np.sqrt(c.V[some]),
        atoms=[14.0, 15.5, 17.0, 18.0],
        weights=[0.1, 0.5, 0.3, 0.1],
    )


def _limits(luck: Luck) -> Sample:
    table = _columns("us_county_cancer")
    low, high = table["lcl95_male"], table["ucl95_male"]
    some = luck.where(high > 1.3 * low, 6)
    about = "Men's cancer death rates in six small US counties"
    return _sample(about, rate=table["rate_male"][some], low=low[some], high=high[some])


def _radon(luck: Luck) -> Sample:
    table = _columns("radon_minnesota")
    _, first, county = np.unique(table["county"], return_index=True, return_inverse=True)
    homes = np.bincount(county)
    some = sorted(luck.some(range(len(homes)), 12), key=lambda i: homes[i])
    return _sample(
        "12 counties of Minnesota, in order of homes measured",
        radon=(np.bincount(county, table["log_radon"]) / homes)[some],
        homes=homes[some],
        uranium=table["log_uranium"][first][some],
    )


def _homes(luck: Luck) -> Sample:
    homes = _columns("radon_minnesota")
    names, n = np.unique(homes["county"], return_counts=True)
    chosen, sizes = luck.some(names[n >= 6], 4), [3, 4, 5, 6]
    some = [
        home
        for name, size in zip(chosen, sizes, strict=True)
        for home in luck.where(homes["county"] == name, size)
    ]
    about = "Log radon readings from 18 homes in four Minnesota counties"
    return _sample(about, z=homes["log_radon"][some], county=np.repeat(np.arange(4), sizes))


DRAWS: dict[str, Callable[[Luck], Sample]] = {
    "your-stein-sse": _teams(7, "early", "later", "se"),
    "your-fixed-target": _teams(14, "early", "se"),
    "your-unbiased-risk": _teams(14, "early", "later", "se"),
    "your-oracle-risk": _teams(14, "later", "se"),
    "your-league-variance": _teams(16, "early", "sigma"),
    "your-newcomer": _teams(16, "early", "sigma"),
    "your-leaders-floor": _teams(6, "early", "sigma"),
    "your-next-five": _teams(12, "early", "sigma"),
    "your-next-spread": _teams(8, "early", "sigma", "z", "chi2"),
    "your-other-prior": _teams(8, "early", "sigma"),
    "your-leader-with-a-past": _teams_with_a_past,
    "your-best-rating": _games,
    "your-part-timer": _hits,
    "your-q": _hits,
    "your-best-slugger": _home_runs,
    "your-quiet-week": _home_runs,
    "your-limited-moves": _averages,
    "your-true-spread": _averages,
    "your-em-step": _batters_and_atoms,
    "your-shrunk-covariance": _three_seasons,
    "your-false-discoveries": _counties_and_atoms,
    "your-rate-from-limits": _limits,
    "your-smallest-county": _radon,
    "your-smallest-countys-noise": _homes,
}
