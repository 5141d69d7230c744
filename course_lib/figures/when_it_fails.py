"""Figures for "Whom does shrinking hurt?"."""

import numpy as np

from course_lib import shrink
from course_lib._types import Array
from course_lib.examples.next_season import PITCHER_YEARS, batters, nba_scores, regulars
from course_lib.limited import limit_translation
from course_lib.live import (
    Axis,
    Frame,
    LiveFigure,
    Panel,
    Slider,
    Stat,
    Switch,
    band,
    labels,
    line,
    points,
    segments,
)
from course_lib.models.normal.translation import average_limited_risk, limited_risk


def _averages(*ticks: int) -> dict[int, str]:
    return {tick: f".{tick:03}" for tick in ticks}


def limiting() -> LiveFigure:
    """What a limit does to the regulars of 2022, and to the risk of a typical one."""
    s = regulars(2022)
    mu, A, V = round(s.fit.prior_mean[0], 2), round(s.fit.prior_variance, 1), s.sigma2 / 500
    theta, star = np.linspace(150, 350, 81), s.names == "Luis Arraez"

    def draw(limit: float) -> Frame:
        def risk(at: Array | float, D: float) -> Array:
            return limited_risk(at, V, mu, A, D) / V

        move = ((limit_translation(s.fit, s.V, limit=limit).estimate - s.y) / np.sqrt(s.V)).round(3)
        moves = [
            segments(150, [-limit, limit], 350, [-limit, limit], "muted"),
            points(s.y, move, "shrunk", names=s.names, size=2.5),
            points(s.y[star], move[star], "ink", names=s.names[star]),
            labels(s.y[star], move[star], "Arraez", "ink", "below"),
            labels(348, limit, "the limit", "muted", "left"),
        ]
        risks = [
            band(theta, 0, 0.8 * np.exp(-((theta - mu) ** 2) / (2 * A)), "true"),
            line(theta, 1, "observed"),
            line(theta, risk(theta, np.inf), "muted", dashed=True),
            line(theta, risk(theta, limit), "shrunk"),
            labels(mu, 1, "raw average", "observed", "above"),
            labels(335, risk(335, np.inf), "no limit", "muted", "left"),
            labels(165, risk(165, limit), "limited", "shrunk"),
        ]
        average = average_limited_risk(V, A, limit) / V
        stats = [
            Stat(f"{average:.2f}", "risk over all players", "shrunk"),
            Stat(f"{risk(330, limit):.2f}", "risk for a .330 hitter", "shrunk"),
            Stat(f"{(1 - average) * (V + A) / V:.0%}", "of the gain is kept"),
        ]
        return Frame([moves, risks], stats)

    ticks = _averages(150, 200, 250, 300)
    panels = [
        Panel(
            Axis("batting average in 2022", 150, 350, ticks),
            Axis("move (standard errors)", -2.8, 2.8, [-2, -1, 0, 1, 2]),
            phone_height=250,
        ),
        Panel(
            Axis("true average θ", 150, 350, ticks),
            Axis("risk, as a multiple of V", 0, 6.5, [0, 1, 2, 4, 6]),
            phone_height=250,
        ),
    ]
    limits = [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5]
    return LiveFigure(
        draw,
        panels,
        alt="A limit of one standard error touches only the most extreme batters. It flattens the "
        "risk of a truly exceptional player and barely raises the risk over all players.",
        limit=Slider("Limit, D (standard errors)", limits, start=2.5, paper=1),
    )


def pitchers() -> LiveFigure:
    """Estimates for 2018 against next year's results, with one target and with two."""
    s = batters(2018)
    fits = {False: s.fit, True: shrink(s.y, s.V, covariates=s.pitcher)}
    # Fewer at-bats than this would give averages too wild to plot. They still count in the stats.
    shown = (s.at_bats >= 20) & (s.later_at_bats >= 20)

    def draw(apart: bool) -> Frame:
        estimate = fits[apart].estimate.round(1)
        theirs, others = shown & s.pitcher, shown & ~s.pitcher
        marks = [
            line([40, 340], [40, 340], "muted", dashed=True, size=1),
            points(estimate[others], s.later[others], "muted", names=s.names[others], size=2),
            points(estimate[theirs], s.later[theirs], "shrunk", names=s.names[theirs], size=3),
            labels(np.median(estimate[theirs]), -25, "pitchers", "shrunk", "above"),
            labels(280, 385, "other batters", "muted", "above"),
        ]
        predicted, hit = (
            np.average(values[s.pitcher], weights=s.later_at_bats[s.pitcher])
            for values in (estimate, s.later)
        )
        stats = [
            Stat(f".{predicted:03.0f}", "pitchers, predicted", "shrunk"),
            Stat(f".{hit:03.0f}", "pitchers, in 2019", "true"),
            Stat(f"{np.sqrt(fits[apart].prior_variance):.0f}", "√A, in points"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("shrunk estimate from 2018", 40, 340, _averages(100, 200, 300)),
        Axis("batting average in 2019", -35, 430, _averages(0, 100, 200, 300, 400)),
        height=340,
    )
    return LiveFigure(
        draw,
        [panel],
        alt="With one target, nearly every pitcher hits far below his shrunk estimate. With a "
        "target of their own, the pitchers scatter about the line of correct predictions.",
        apart=Switch("Give pitchers their own target"),
    )


def playing_time() -> LiveFigure:
    """Batters other than pitchers, in bands of at-bats, with and without size as a covariate."""
    seasons = [s.only(~s.pitcher) for s in map(batters, PITCHER_YEARS)]
    y, n, later, weight = (
        np.concatenate([getattr(s, name) for s in seasons])
        for name in ("y", "at_bats", "later", "later_at_bats")
    )
    which = np.digitize(n, [25, 50, 100, 200, 400])
    names = ["1–24", "25–49", "50–99", "100–199", "200–399", "400+"]
    x = np.log2(np.bincount(which, n) / np.bincount(which))

    def means(values: Array, weights: Array) -> Array:
        return (np.bincount(which, values * weights) / np.bincount(which, weights)).round(2)

    def draw(by_size: bool) -> Frame:
        fits = [
            shrink(s.y, s.V, covariates=np.log2(s.at_bats)) if by_size else s.fit for s in seasons
        ]
        estimate = np.concatenate([fit.estimate for fit in fits])
        now, shrunk, then = means(y, n), means(estimate, weight), means(later, weight)
        marks = [
            line(x, now, "observed", size=1),
            line(x, shrunk, "shrunk"),
            line(x, then, "true", size=1),
            points(x, now, "observed", names=names),
            points(x, shrunk, "shrunk", names=names),
            points(x, then, "true", names=names),
            labels(x[2], now[2] - 12, "this season", "observed"),
            labels(x[0], shrunk[0] + (-8 if by_size else 9), "shrunk", "shrunk"),
            labels(x[0] - 0.3, then[0] - 13, "next season", "true"),
        ]
        error = np.sqrt(np.average((estimate - later) ** 2, weights=weight))
        stats = [
            Stat(f".{shrunk[0]:.0f}", "under 25, predicted", "shrunk"),
            Stat(f".{then[0]:.0f}", "under 25, next season", "true"),
            Stat(f"{error:.1f}", "error over all players"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("at-bats this season", 2.8, 9.5, {np.log2(n): str(n) for n in (10, 30, 100, 300)}),
        Axis("batting average", 120, 285, _averages(150, 200, 250)),
    )
    return LiveFigure(
        draw,
        [panel],
        alt="Batters with few at-bats hit very badly this season, but those who return hit nearly "
        "normally. A target that follows at-bats therefore predicts them far too low.",
        by_size=Switch("Let the target depend on at-bats"),
    )


def slopes(scores: Array, spacing: int) -> tuple[float, float]:
    """Stein's 1 − B from ten games ``spacing`` apart, and the slope of the other games on them.

    Both are averaged over every possible first game.
    """
    starts = np.arange(scores.shape[1] - 9 * spacing)
    ten = scores[:, starts[:, None] + spacing * np.arange(10)].swapaxes(0, 1)
    y, V = ten.mean(-1), ten.var(-1, ddof=1).mean(-1, keepdims=True) / 10
    rest = (scores.sum(-1) - ten.sum(-1)) / (scores.shape[1] - 10)
    gap = y - y.mean(-1, keepdims=True)
    promised = 1 - shrink(y, V, method="stein").shrinkage.mean()
    return float(promised), float(np.mean(np.vecdot(gap, rest) / np.vecdot(gap, gap)))


def spacing_out() -> LiveFigure:
    """How much of a ten-game lead should last, and how much does, as the games are spaced out."""
    seasons = nba_scores()
    rows, names = np.arange(len(seasons)), [str(year) for year in seasons]

    def draw(spacing: int) -> Frame:
        promised, found = np.array([slopes(scores, spacing) for scores in seasons.values()]).T
        marks = [
            segments(promised, rows, found, rows, "muted", names=names, size=2),
            points(promised, rows, "shrunk", names=names),
            points(found, rows, "true", names=names),
            labels(promised[-1], rows[-1] - 0.08, "promised", "shrunk", "above"),
            labels(found[-1], rows[-1] + 0.08, "found", "true", "below"),
        ]
        stats = [
            Stat(f"{promised.mean():.2f}", "promised, 1 − B", "shrunk"),
            Stat(f"{found.mean():.2f}", "found in other games", "true"),
        ]
        return Frame([marks], stats)

    x = Axis("share of a ten-game lead that lasts", 0.15, 0.8, [0.2, 0.4, 0.6, 0.8])
    return LiveFigure(
        draw,
        [Panel(x, Axis.rows(names), height=260)],
        alt="From ten consecutive games, Stein's rule expects more of a team's lead to last than "
        "really does, in all four seasons. Spacing the ten games out closes the gap.",
        spacing=Slider("Take one game in every", range(1, 8), start=1),
    )
