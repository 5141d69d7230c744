"""Figures for "Stein's paradox"."""

import numpy as np

from course_lib import shrink
from course_lib._types import Array
from course_lib.examples import baseball
from course_lib.figures import batting, regression_lines
from course_lib.live import (
    Axis,
    ChoiceGuess,
    Frame,
    Handles,
    Key,
    LiveFigure,
    MarkGuess,
    Menu,
    NumberGuess,
    Panel,
    Slider,
    Stat,
    ask,
    labels,
    line,
    points,
    segments,
)

_EARLY, _LATER = Key("first 45", "observed"), Key("rest of season", "true")


def your_forecasts() -> LiveFigure:
    """The reader forecasts every batter, and is scored against the averages and Stein's rule."""
    season = baseball()
    y, later, names, rows = season.early, season.later, season.names, np.arange(len(season.early))
    early = points(y, rows, "observed", names=names, size=5)

    def scores(*values: str, verdict: str = "") -> list[Stat]:
        return [
            Stat(values[0], f"your SSE{verdict}", "you"),
            Stat(values[1], "the early averages", "observed"),
            Stat(values[2], "Stein's rule", "shrunk"),
        ]

    def draw(sse: float) -> Frame:
        sse, raw, stein = np.round([sse, season.sse(y), season.sse(season.stein.estimate)], 3)
        place = ["1st", "2nd", "3rd"][int(sse > raw) + int(sse > stein)]
        verdict = f"{'ties' if sse in (raw, stein) else 'comes'} {place}"
        marks = [early, points(later, rows, "true", names=names)]
        return Frame(
            [marks], scores(f"{sse:.3f}", f"{raw:.3f}", f"{stein:.3f}", verdict=f" {verdict}")
        )

    grid = np.arange(32, 95) / 225  # fifths of a hit in 45, so that each early average is on it
    worst = np.maximum((grid[0] - later) ** 2, (grid[-1] - later) ** 2).sum()
    forecasts = Handles(
        names,
        {batting.average(x): x for x in grid.tolist()},
        {"Back to their early averages": y},
        scores=np.arange(0, worst + 0.001, 0.001),
        each=lambda row, x: (x - later[row]) ** 2,
    )
    panel = Panel(
        batting.axis("batting average", 0.13, 0.43, [0.15, 0.2, 0.25, 0.3, 0.35, 0.4]),
        batting.surnames(names),
        height=460,
        key=[_EARLY, Key("your forecast", "you"), _LATER],
    )
    guess = MarkGuess(
        name="forecast-the-batters",
        button="Score my forecasts",
        answer="The diamonds show what happened.",
        before=Frame([[early]], scores("?", "?", "?")),
        alt="The early batting averages of 18 players, from .400 down to .156, each with a "
        "forecast for you to move.",
    )
    return LiveFigure(
        draw,
        [panel],
        alt="Early and later batting averages of 18 players. The later ones lie much closer "
        "together, and Stein's rule predicts them with under a third of the early averages' error.",
        guess=guess,
        sse=forecasts,
    )


def sliding_averages() -> LiveFigure:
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
        ]
        so_far = grid[grid <= B]
        curve = [
            line(so_far, [season.sse(shrunk(b)) for b in so_far], "muted"),
            points(0, season.sse(y), "observed", names="Each player's own average"),
            points(B, sse, "shrunk", size=6),
        ]
        closer = np.sum(abs(estimate - later) < abs(y - later))
        stats = [
            Stat(f"{sse:.4f}", "total squared error (SSE)", "shrunk"),
            Stat(f"{1 - sse / season.sse(y):.0%}", "of the error removed"),
            Stat(f"{closer} of {len(y)}", "players better off"),
        ]
        return Frame([players, curve], stats)

    panels = [
        Panel(
            batting.axis("batting average", 0.14, 0.42, [0.2, 0.3, 0.4]),
            batting.surnames(names),
            height=350,
            phone_height=320,
            key=[_EARLY, Key("prediction", "shrunk"), _LATER],
        ),
        Panel(
            Axis("shrinkage B", -0.02, 1.02, [0, 0.25, 0.5, 0.75, 1]),
            Axis("SSE", 0, 0.08, [0, 0.04, 0.08]),
            height=350,
            phone_height=128,
        ),
    ]
    best = min(grid, key=lambda B: season.sse(shrunk(B)))
    guess = NumberGuess(
        name="best-shrinkage",
        label="B =",
        low=0,
        high=1,
        truth=best,
        on=(1, "x"),
        answer=f"The best is about {best:.1f}.",
        before=Frame(
            [[points(y, rows, "observed", names=names, size=5)], []],
            [stat._replace(value="?") for stat in draw(0).stats],
        ),
        alt="The 18 early averages, and empty axes on which their SSE will be drawn against B.",
    )
    return LiveFigure(
        draw,
        panels,
        alt="Eighteen early batting averages slide toward their mean. Their total squared error "
        "in predicting the rest of the season falls by more than two thirds, and is least when "
        "they have moved about four fifths of the way.",
        guess=guess,
        B=Slider("Pull toward the mean, B", grid, start=0, paper=0.8, format="{:.2f}"),
    )


def how_many_lose() -> LiveFigure:
    """A guess at how many batters Stein's rule predicts worse than their own averages do."""
    season = baseball()
    errors = abs(np.array([season.early, season.stein.estimate]) - season.later)
    worse, k = np.sum(errors[1] > errors[0]), len(season.early)
    answer = f"Stein's rule does worse for {worse} of the {k}."
    return ask(
        NumberGuess(
            name="players-worse-off", label="Players", low=0, high=k, truth=worse, answer=answer
        )
    )


def regression_to_the_mean() -> LiveFigure:
    """The article's Figure 1."""
    season = baseball()
    y, later = season.early, season.later
    x = np.linspace(0.13, 0.43, 31)
    numbers = np.arange(1, len(y) + 1)
    names = [f"{number}. {name}" for number, name in zip(numbers, season.names, strict=True)]

    def draw(bands: tuple[str, ...]) -> Frame:
        marks = [
            *regression_lines.classical(season, x, bands="classical" in bands),
            *regression_lines.stein(season, x, bands="stein" in bands),
            points(y, later, "true", names=names),
            labels(y, later, numbers, "ink", small=True),
        ]
        return Frame([marks])

    ticks = [0.1, 0.2, 0.3, 0.4]
    panel = Panel(
        batting.axis("average in the first 45 at-bats", x[0], x[-1], ticks[1:]),
        batting.axis("average in the rest of the season", 0.1, 0.45, ticks),
        height=420,
        phone_height=380,
        key=[Key("classical rule", "observed", "line"), Key("Stein's rule", "shrunk", "line")],
    )
    choices = {
        "Stein's": ("stein",),
        "Classical": ("classical",),
        "Both": ("classical", "stein"),
        "Neither": (),
    }
    slope = np.polyfit(y, later, 1)[0]
    guess = ChoiceGuess(
        name="slope-of-the-cloud",
        options={
            "As steep": "That would make the early leads all skill.",
            "Half as steep": "That would make the early leads half skill.",
            "Nearly flat": "Yes.",
            "Downhill": "That would take luck that reverses itself.",
        },
        answer=f"The line that fits the points best has slope {slope:.2f}.",
        before=Frame([regression_lines.classical(season, x, bands=False)]),
        alt="Axes for later against early batting averages, with the classical line of slope 1. "
        "The players are not drawn yet.",
    )
    return LiveFigure(
        draw,
        [panel],
        guess=guess,
        alt="Rest-of-season against early batting averages. The 18 points follow Stein's nearly "
        "flat line, inside narrow bands that bow outward, and not the classical line of slope 1.",
        bands=Menu("Prediction bands (±1 and ±1.96 sd)", choices, paper=2),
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
            batting.axis("proportion", -0.03, 1.03, [0, 0.5, 1]),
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
    asked = 36
    seen = [
        points(tables[asked], 1, "observed", names=names),
        labels(asked / 45, 1, "cars", "ink", "above"),
    ]
    guess = NumberGuess(
        name="estimate-for-cars",
        label="Share",
        low=0,
        high=1,
        truth=estimates[asked, -1],
        on=(0, "x"),
        answer=f"With {asked} foreign cars, the rule says {batting.average(estimates[asked, -1])}.",
        before=Frame([seen, []], [stat._replace(value="?") for stat in draw(asked).stats]),
        alt="Eighteen batting averages between .156 and .400, and far to their right a share of "
        "foreign cars at .800. No estimates are drawn yet.",
    )
    return LiveFigure(
        draw,
        panels,
        guess=guess,
        alt="A share of foreign cars is shrunk together with 18 batting averages. Near them it is "
        "pulled in hard. Far from them it switches off most of the shrinking, for everyone.",
        cars=Slider("Foreign cars among 45", counts, start=asked),
    )
