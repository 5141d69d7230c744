"""Figures for "Stein's paradox"."""

from collections.abc import Sequence

import numpy as np

from course_lib import shrink, simulate
from course_lib._types import Array
from course_lib.examples import baseball
from course_lib.figures import batting, regression_lines
from course_lib.live import (
    Axis,
    Frame,
    LiveFigure,
    Menu,
    Panel,
    Slider,
    Stat,
    labels,
    line,
    points,
    segments,
)


def _batting(label: str, low: float, high: float, ticks: Sequence[float]) -> Axis:
    return Axis(label, low, high, {tick: batting.average(tick) for tick in ticks})


def sliding_averages(*, with_curve: bool = True) -> LiveFigure:
    """Eighteen averages slide toward their mean as B grows."""
    season = baseball()
    y, later, names = season.early, season.later, season.names
    rows, grid = np.arange(len(y)), np.linspace(0, 1, 51)

    def shrunk(B: float) -> Array:
        return y - B * (y - y.mean())

    def draw(B: float) -> Frame:
        estimate, sse = shrunk(B), season.sse(shrunk(B))
        players = [
            line(y.mean(), [-0.6, len(y)], "muted", dashed=True, size=1),
            segments(estimate, rows, later, rows, "muted", names=names, size=3),
            points(y, rows, "observed", names=names, size=5),
            points(later, rows, "true", names=names),
            points(estimate, rows, "shrunk", names=names, size=3.5),
            labels(0.43, -1.4, "○ first 45", "observed", "left"),
            labels(0.1, -1.4, "◆ rest of season", "true"),
            labels(0.44, 17, "● prediction", "shrunk", "left"),
        ]
        so_far = grid[grid <= B]  # the whole curve would give the answer away
        curve = [
            line(so_far, [season.sse(shrunk(b)) for b in so_far], "muted"),
            points(0, season.sse(y), "observed", names="Each player's own average"),
            points(B, sse, "shrunk", size=6),
        ]
        closer = np.sum(abs(estimate - later) < abs(y - later))
        stats = [
            Stat(f"{sse:.4f}", "total squared error (SSE)", "shrunk"),
            Stat(f"{1 - sse / season.sse(y):.0%}", "of the error removed"),
            Stat(f"{closer} of {len(y)}", "players predicted better"),
        ]
        return Frame([players, curve][: len(panels)], stats)

    surnames = {row: name.split()[-1] for row, name in enumerate(names)}
    panels = [
        Panel(
            _batting("batting average", 0.14, 0.42, [0.2, 0.3, 0.4]),
            Axis("", len(y) - 0.4, -2, surnames),
            height=350,
        ),
        Panel(
            Axis("shrinkage B", -0.02, 1.02, [0, 0.25, 0.5, 0.75, 1]),
            Axis("SSE", 0, 0.08, [0, 0.04, 0.08]),
            height=350,
            phone_height=140,
        ),
    ][: 1 + with_curve]
    return LiveFigure(
        draw,
        panels,
        alt="Eighteen early batting averages slide toward their mean. Their total squared error "
        "in predicting the rest of the season falls by more than two thirds, and is least when "
        "they have moved about four fifths of the way.",
        B=Slider("Pull toward the mean, B", grid, start=0, paper=0.8, format="{:.2f}"),
    )


def regression_to_the_mean() -> LiveFigure:
    """The article's Figure 1."""
    season = baseball()
    y, later = season.early, season.later
    x = np.linspace(0.13, 0.43, 31)
    numbers = np.arange(1, len(y) + 1)
    names = [f"{number}. {name}" for number, name in zip(numbers, season.names, strict=True)]
    on_stein_line = regression_lines.stein_line(season, np.array([0.4]))[0]

    def draw(bands: tuple[str, ...]) -> Frame:
        marks = [
            *regression_lines.classical(season, x, bands="classical" in bands),
            *regression_lines.stein(season, x, bands="stein" in bands),
            points(y, later, "true", names=names),
            labels(y - 0.002, later, numbers, "ink", small=True),
            labels(0.39, 0.4, "classical: slope 1", "observed", "left"),
            labels(0.4, on_stein_line, "Stein", "shrunk", "below"),
        ]
        return Frame([marks])

    ticks = [0.1, 0.2, 0.3, 0.4]
    panel = Panel(
        _batting("average in the first 45 at-bats", x[0], x[-1], ticks[1:]),
        _batting("average in the rest of the season", 0.1, 0.45, ticks),
        height=420,
        phone_height=380,
    )
    choices = {
        "Stein's": ("stein",),
        "Classical": ("classical",),
        "Both": ("classical", "stein"),
        "Neither": (),
    }
    return LiveFigure(
        draw,
        [panel],
        alt="Rest-of-season against early batting averages. The 18 points follow Stein's nearly "
        "flat line, inside narrow bands that bow outward, and not the classical line of slope 1.",
        bands=Menu("Prediction bands (±1 and ±1.96 sd)", choices, paper=2),
    )


def replayed_seasons(*, rng: int) -> LiveFigure:
    """Both rules' errors in many simulated seasons, as the true abilities spread apart."""
    season = baseball()
    k = len(season.early)
    pattern = (season.later - season.later.mean()) / season.later.std(ddof=1)
    noise = simulate(np.full(k, season.V), prior_variance=0, size=20_000, rng=rng).y
    shown = slice(150)

    def draw(spread: float) -> Frame:
        theta = season.early.mean() + spread * pattern
        estimate = shrink(theta + noise, season.V, method="stein").estimate
        raw, stein = np.sum(noise**2, axis=1), np.sum((estimate - theta) ** 2, axis=1)
        won = (stein < raw)[shown]
        marks = [
            line([0, 0.22], [0, 0.22], "muted", dashed=True, size=1),
            points(raw[shown][won], stein[shown][won], "shrunk", size=2.5),
            points(raw[shown][~won], stein[shown][~won], "miss", size=3),
            labels(0, 0.17, "× Stein's rule loses", "miss"),
            labels(0.22, 0.012, "● Stein's rule wins", "shrunk", "left"),
        ]
        stats = [
            Stat(f"{raw.mean():.4f}", "mean SSE of the averages", "observed"),
            Stat(f"{stein.mean():.4f}", "mean SSE of Stein's rule", "shrunk"),
            Stat(f"{np.sum(stein >= raw):,}", f"seasons lost, of {len(raw):,}", "miss"),
        ]
        return Frame([marks], stats)

    ticks = [0, 0.05, 0.1, 0.15, 0.2]
    panel = Panel(
        Axis("SSE of the averages", 0, 0.22, ticks),
        Axis("SSE of Stein's rule, in 150 simulated seasons", 0, 0.22, ticks),
        height=340,
    )
    spreads = [0, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3]
    return LiveFigure(
        draw,
        [panel],
        alt="In simulated seasons Stein's rule has the lower mean squared error however far apart "
        "the true abilities are. As they spread, its lead narrows and it loses more often.",
        spread=Slider("Sd of the true abilities", spreads, start=0.03, paper=0.3, format="{:.3f}"),
    )


def nineteenth_average() -> LiveFigure:
    """A share of foreign cars joins the batting averages."""
    season = baseball()
    names, counts = [*season.names, "Foreign cars"], np.arange(46)
    tables = np.column_stack([np.tile(season.early, (len(counts), 1)), counts / 45])
    fit = shrink(tables, season.V, method="stein")
    estimates, B = fit.estimate, fit.shrinkage[:, 0]

    def draw(cars: int) -> Frame:
        y, estimate = tables[cars], estimates[cars]
        fan = [
            segments(y, 1, estimate, 0, "muted", names=names),
            segments(y[-1], 1, estimate[-1], 0, "ink", names=names[-1], size=2.5),
            points(y, 1, "observed", names=names),
            points(estimate, 0, "shrunk", names=names),
            labels(y[-1], 1, "cars", "ink", "above"),
        ]
        curve = [line(counts, B, "muted"), points(cars, B[cars], "shrunk", size=6)]
        stats = [
            Stat(
                batting.average(estimate[-1]),
                f"for cars, seen at {batting.average(y[-1])}",
                "shrunk",
            ),
            Stat(batting.average(estimate[0]), "estimate for Clemente", "shrunk"),
            Stat(f"{B[cars]:.2f}", "shrinkage, for all 19"),
        ]
        return Frame([fan, curve], stats)

    panels = [
        Panel(
            _batting("proportion", -0.03, 1.03, [0, 0.5, 1]),
            Axis("", -0.12, 1.25, {0: "estimate", 1: "observed"}),
            height=250,
            phone_height=210,
        ),
        Panel(
            Axis("foreign cars among 45", -1, 46, [0, 15, 30, 45]),
            Axis("shrinkage", 0, 1, [0, 0.5, 1]),
            height=250,
            phone_height=160,
        ),
    ]
    return LiveFigure(
        draw,
        panels,
        alt="A share of foreign cars is shrunk together with 18 batting averages. Near them it is "
        "pulled in hard. Far from them it switches off most of the shrinking, for everyone.",
        cars=Slider("Foreign cars among 45", counts, start=15, paper=36),
    )
