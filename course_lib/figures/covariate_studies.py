"""The data and the trials behind "Shrink toward what?", as plain arrays."""

from typing import NamedTuple

import numpy as np

from course_lib import datasets, shrink, simulate
from course_lib._types import Array
from course_lib.models.formulas import stein_shrinkage, three_terms
from course_lib.models.pooling import pooled_variance

SEASONS = (2021, 2023, 2024, 2025)
# The data file runs these names together.
_COUNTIES = (
    "Big Stone,Blue Earth,Crow Wing,Lac qui Parle,Lake of the Woods,Le Sueur,McLeod,Mille Lacs,"
    "Otter Tail,St Louis,Yellow Medicine"
)


class Studies(NamedTuple):
    """Groups with one covariate."""

    names: list[str]
    y: Array
    V: Array
    x: Array


def bcg() -> Studies:
    """Each trial's log risk ratio, with its latitude."""
    t = datasets.columns("bcg_trials")
    vaccinated, controls = t["tpos"] + t["tneg"], t["cpos"] + t["cneg"]
    y = np.log(t["tpos"] / vaccinated) - np.log(t["cpos"] / controls)
    V = 1 / t["tpos"] - 1 / vaccinated + 1 / t["cpos"] - 1 / controls
    names = [f"{author}, {year}" for author, year in zip(t["author"], t["year"], strict=True)]
    return Studies(names, y, V, t["ablat"])


def _averages(group: Array, values: Array) -> tuple[Array, Array]:
    """Each group's average, and its sampling variance from the pooled σ²."""
    n, total = np.bincount(group), np.bincount(group, values)
    return total / n, pooled_variance(n, total, np.bincount(group, values**2)) / n


def radon() -> Studies:
    """Each county's average log radon, with its log uranium."""
    homes = datasets.columns("radon_minnesota")
    names, first, county = np.unique(homes["county"], return_index=True, return_inverse=True)
    y, V = _averages(county, homes["log_radon"])
    spelt = {name.replace(" ", "").upper(): name for name in _COUNTIES.split(",")}
    return Studies(
        [spelt.get(name, name.title()) for name in names], y, V, homes["log_uranium"][first]
    )


class HeldOut(NamedTuple):
    """County averages from some homes, and one other home's reading. Each row is one split."""

    y: Array
    V: Array
    hidden: Array  #: nan for a county that has only one home

    def error(self, estimate: Array) -> float:
        """The mean squared error on the hidden homes."""
        return float(np.nanmean((estimate - self.hidden) ** 2))


def hide_homes(at_most: int | None = None, *, splits: int, rng: int) -> HeldOut:
    """Hide a random home in each county that can spare one, and keep ``at_most`` of the rest.

    The same seed hides the same homes, whatever ``at_most`` is.
    """
    homes = datasets.columns("radon_minnesota")
    county = np.unique(homes["county"], return_inverse=True)[1]
    n = np.bincount(county)
    shuffled = np.argsort(county + np.random.default_rng(rng).random((splits, len(county))))
    readings, county, first = homes["log_radon"][shuffled], np.sort(county), n.cumsum() - n
    place = np.arange(len(county)) - (first + (n > 1))[county]
    kept = (place >= 0) & (place < (len(county) if at_most is None else at_most))
    y, V = np.stack([_averages(county[kept], row[kept]) for row in readings], axis=1)
    return HeldOut(y, V, np.where(n > 1, readings[:, first], np.nan))


class Start(NamedTuple):
    """The start of an NBA season. Only ``later`` uses games from after it."""

    names: list[str]
    y: Array  #: points a game
    V: Array
    home: Array  #: the points a game owed to playing more often at home than away
    opponents: Array  #: the points a game owed to meeting weak defences
    later: Array
    advantage: float  #: home points less away points, per game

    def predictions(self) -> dict[str, Array]:
        """Each team's later scoring, by four rules."""
        schedule = self.home + self.opponents
        return {
            "own average": self.y,
            "toward mean": shrink(self.y, self.V, method="moments").estimate,
            "toward schedule": shrink(
                self.y, self.V, covariates=schedule, method="moments"
            ).estimate,
            "subtract first": shrink(self.y - schedule, self.V, method="moments").estimate,
        }

    def sse(self, estimate: Array) -> float:
        return float(np.sum((estimate - self.later) ** 2))


def season_start(season: int, games: int = 10, *, leak: bool = False) -> Start:
    """Cut a season at the end of the day on which the average team reaches ``games`` games.

    A team's opponents are rated on what they conceded to other teams. Otherwise its own good luck
    would make them look weak, and ``leak`` commits that error.
    """
    table = datasets.columns("nba_games_recent")
    g = {name: column[table["season"] == season] for name, column in table.items()}
    # Each game appears twice: once from the home team's side, once from the visitors'.
    names, team = np.unique(np.r_[g["home"], g["away"]], return_inverse=True)
    rival, scored = np.roll(team, len(g["home"])), np.r_[g["home_points"], g["away_points"]]
    venue = np.outer([0.5, -0.5], 1 - g["neutral_site"]).ravel()
    early = np.tile(g["date"] <= np.sort(g["date"])[games * len(names) // 2 - 1], 2)
    later = _averages(team[~early], scored[~early])[0]

    team, rival, scored, venue = team[early], rival[early], scored[early], venue[early]
    advantage = float(venue @ scored / (venue @ venue))
    home = advantage * _averages(team, venue)[0]
    opponents = np.empty(len(names))
    for i in range(len(names)):
        others = (team != i) | leak
        conceded = shrink(*_averages(rival[others], scored[others]), method="moments")
        opponents[i] = (conceded.estimate - conceded.prior_mean)[rival[team == i]].mean()
    y, V = _averages(team, scored)
    return Start(names.tolist(), y, V, home, opponents - opponents.mean(), later, advantage)


class JunkTrial(NamedTuple):
    """Averages over data sets and groups, for 0, 1, 2, ... useless covariates."""

    error: Array  #: squared error of Stein's rule, as a multiple of V
    A: Array
    coverage: Array


def junk_trial(theta: Array, y: Array, junk: Array, *, most: int, choose: bool) -> JunkTrial:
    """Add rows of ``junk`` one at a time to Stein's rule, for data sets with V = 1.

    They enter in order or, with ``choose``, whichever lowers that data set's S most. Each data
    set then has its own design, which ``shrink`` would have to fit in a slow loop.
    """
    sets, k = y.shape
    left = junk if choose else junk[:most]
    left = np.tile(left - left.mean(-1, keepdims=True), (sets, 1, 1))
    residual, leverage = y - y.mean(-1, keepdims=True), np.full(y.shape, 1 / k)
    rows = []
    for count in range(most + 1):
        r = 1 + count
        B = stein_shrinkage(1, np.sum(residual**2, -1, keepdims=True), k, r)
        squares = (y - B * residual - theta) ** 2
        covered = squares <= 1.96**2 * three_terms(residual, 1, B, k, r, leverage)
        rows.append([np.mean(v) for v in (squares, 1 / B - 1, covered)])
        if count == most:
            break
        # Columns already used have been reduced to rounding error, hence the floor.
        size = np.maximum(np.vecdot(left, left), 1e-9)
        gain = np.vecdot(left, residual[:, None]) ** 2 / size
        pick = np.arange(sets), gain.argmax(-1) if choose else count
        unit = left[pick] / np.sqrt(size[pick])[:, None]
        residual = residual - np.vecdot(unit, residual)[:, None] * unit
        left -= np.vecdot(left, unit[:, None])[..., None] * unit[:, None]
        leverage = leverage + unit**2
    return JunkTrial(*np.transpose(rows))


def junk_study(*, size: int, rng: int) -> dict[bool, JunkTrial]:
    """Thirty groups with V = A = 1, and 50 columns of noise: taken in order, and chosen."""
    generator = np.random.default_rng(rng)
    theta, y = simulate(np.ones(30), prior_variance=1, size=size, rng=generator)
    junk = generator.normal(size=(50, 30))
    return {choose: junk_trial(theta, y, junk, most=20, choose=choose) for choose in (False, True)}
