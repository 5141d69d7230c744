"""Figures for "Unequal variances"."""

import numpy as np
import pandas as pd

from course_lib import datasets, shrink
from course_lib._types import Array
from course_lib.examples import nba
from course_lib.figures.coverage_study import RECIPES, coverage_study
from course_lib.live import (
    Axis,
    Frame,
    Key,
    LiveFigure,
    Menu,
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
from course_lib.live.marks import Mark, Role
from course_lib.models.normal.model import Averages, Regression, given_A
from course_lib.models.recipes import moment_iteration, moment_step, weighted_mean

__all__ = ["coverage", "coverage_study", "crossing_ranks", "iteration", "posterior_of_A"]


def crossing_ranks() -> LiveFigure:
    """Toxoplasmosis rates change order as A falls."""
    cities = datasets.load("toxoplasmosis")
    n, y = cities.tested.to_numpy(), (cities.positive / cities.tested).to_numpy()
    pooled = np.average(y, weights=n)
    V = pooled * (1 - pooled) / n
    names = np.array([f"City {c.city}: {c.positive} of {c.tested}" for c in cities.itertuples()])
    pair = [y.argmax(), np.where(n > 50, y, 0).argmax()]
    short = [name.split(": ")[1] for name in names[pair]]
    sizes = np.arange(1, 86)

    def draw(A: float) -> Frame:
        B, mu = V / (V + A), weighted_mean(y, V, A)
        estimate = B * mu + (1 - B) * y
        swapped = np.sum((y[:, None] > y) & (estimate[:, None] < estimate))
        fan = [
            segments(0, y, 1, estimate, "muted", names=names),
            segments(0, y[pair], 1, estimate[pair], "ink", names=names[pair], size=2.5),
            points(0, y, "observed", names=names, size=3),
            points(1, estimate, "shrunk", names=names, size=3),
            labels(1, estimate[pair], short, "ink"),
        ]
        curve = [
            line(sizes, 1 / (1 + sizes * A / (pooled * (1 - pooled))), "muted", size=1),
            points(n, B, "shrunk", names=names, size=3),
        ]
        stats = [
            Stat(names[estimate.argmax()].split(": ")[1], "the city ranked highest", "shrunk"),
            Stat(f"{swapped}", "pairs of cities have changed places"),
        ]
        return Frame([fan, curve], stats)

    panels = [
        Panel(
            Axis("", -0.05, 1.03, {0: "observed", 1: "estimate"}),
            Axis("share testing positive", -0.02, 1.02, [0, 0.25, 0.5, 0.75, 1], "{:.0%}"),
            height=340,
            phone_height=310,
            right=64,
        ),
        Panel(
            Axis("people tested", 0, 85, [0, 20, 40, 60, 80]),
            Axis("shrinkage B", 0, 1, [0, 0.5, 1]),
            height=340,
            phone_height=160,
        ),
    ]
    values = [0.001, 0.002, 0.004, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.2, 0.5, 1, 10]
    return LiveFigure(
        draw,
        panels,
        alt="Lines join each city's observed rate to its estimate. As A falls, cities that tested "
        "few people move furthest, lines cross, and 53 of 75 overtakes 2 of 2 at the top.",
        A=Slider("Variance between cities, A", values, start=10, paper=0.015),
    )


def iteration(y: Array, V: Array) -> LiveFigure:
    """The moment iteration on the NBA teams, and on the given data."""
    games = datasets.load("nba_2006_07_teams").article_early_games.to_numpy()
    cases = [(nba().early, nba().sigma2 / games, 20, 22), (y, V, 0.55, 0.9)]
    steps = 12

    def cobweb(y: Array, V: Array, start: float, top: float, step: int) -> tuple[list[Mark], float]:
        path = moment_iteration(y, V, start, step)
        grid, corners = np.linspace(0, top, 61), path.repeat(2)
        root = shrink(y, V, method="moments").prior_variance
        marks = [
            line([0, top], [0, top], "muted", dashed=True, size=1),
            line(grid, [moment_step(y, V, A).item() for A in grid], "ink", size=1.5),
            line(corners[:-1], corners[1:], "shrunk"),
            points(root, root, "ink", names=f"The solution, A = {root:.4g}", size=3),
            points(path[-1], path[-1], "shrunk", size=6),
            labels(0, moment_step(y, V, 0) + top / 14, "update", "ink"),
            labels(0.9 * top, 0.94 * top, "no change", "muted", "left"),
        ]
        return marks, path[-1]

    def draw(step: int) -> Frame:
        (left, A_left), (right, A_right) = (cobweb(*case, step) for case in cases)
        stats = [
            Stat(f"{A_left:.5f}", "A for the NBA teams", "shrunk"),
            Stat(f"{A_right:.5f}", "A for the five made-up groups", "shrunk"),
        ]
        return Frame([left, right], stats)

    def panel(title: str, top: float, ticks: list[float]) -> Panel:
        x, y = (Axis(label, -top / 40, top, ticks) for label in ("this A", "next A"))
        return Panel(x, y, title, height=320, phone_height=240)

    return LiveFigure(
        draw,
        [panel("NBA teams", 22, [0, 10, 20]), panel("Five made-up groups", 0.9, [0, 0.4, 0.8])],
        alt="For the NBA the iteration lands on its solution almost at once. For five made-up "
        "groups it spirals away from the solution and then alternates between two values.",
        step=Slider("Step", range(steps + 1), start=0, paper=steps),
    )


def posterior_of_A() -> LiveFigure:
    """The eight schools' intervals for each A, beside how plausible that A is."""
    schools = datasets.load("eight_schools")
    y, V, k = schools.est.to_numpy(), schools.se.to_numpy() ** 2, len(schools)
    data, grid = Averages(y, V, np.full((1, k), k**-0.5)), np.arange(0.0, 601, 10)
    fit = Regression(data, grid[:, None])
    given = given_A(data, grid[:, None], fit.coefficients())
    height = np.exp(fit.log_L[:, 0] - fit.log_L.max())
    exact = shrink(y, V)
    low, high = exact.interval(0.95)
    rows, names = np.arange(k), [f"School {name}" for name in schools.school]

    def draw(A: float, averaged: bool) -> Frame:
        i = int(np.searchsorted(grid, A))
        mean, half = given.estimate[i], 1.96 * np.sqrt(given.variance[i])
        median = exact.prior_variance
        density = [
            band(grid, 0, height, "muted"),
            line(grid, height, "muted"),
            line(median, [0, 0.75], "ink", dashed=True, size=1),
            labels(median - 12, 0.8, f"median {median:.0f}", "ink"),
            points(A, height[i], "shrunk", size=6),
        ]
        intervals = [
            segments(mean - half, rows, mean + half, rows, "shrunk", names=names, size=2.5),
            points(y, rows, "observed", names=names),
            points(mean, rows, "shrunk", names=names),
        ]
        if averaged:
            intervals.append(
                segments(low, rows + 0.3, high, rows + 0.3, "ink", names=names, size=2)
            )
        stats = [
            Stat(f"{height[i]:.0%}", "as plausible as A = 0"),
            Stat(f"{mean[0]:.1f} ± {half[0]:.1f}", "school A, given this variance", "shrunk"),
        ]
        return Frame([density, intervals], stats)

    panels = [
        Panel(
            Axis("variance between schools, A (points²)", -10, 610, [0, 200, 400, 600]),
            Axis("posterior density, relative to its peak", 0, 1.05, [0, 0.5, 1]),
            phone_height=180,
        ),
        Panel(
            Axis("effect of coaching (SAT points)", -30, 50, [-20, 0, 20, 40]),
            Axis.rows(list(schools.school), "school"),
            phone_height=260,
            key=[Key("observed", "observed"), Key("estimate, with 95% interval", "shrunk")],
        ),
    ]
    return LiveFigure(
        draw,
        panels,
        alt="The posterior of A peaks at zero but has a long tail. At zero all eight schools get "
        "the same short interval; averaging over A gives different and much longer ones.",
        A=Slider("Variance between schools, A", grid, start=0, paper=100),
        averaged=Switch("Add intervals averaged over A"),
    )


def coverage(study: pd.DataFrame) -> LiveFigure:
    """The results of ``coverage_study``, one number of groups and variance ratio at a time."""
    roles: list[Role] = ["miss", "observed", "ink", "shrunk"]
    sizes, ratios, values = (study.index.unique(level) for level in ("k", "ratio", "A"))
    x = np.arange(len(values))

    def draw(k: int, ratio: int) -> Frame:
        table = study.query("k == @k and ratio == @ratio", local_dict={"k": k, "ratio": ratio})
        marks = [line([-1, len(x)], 0.95, "muted", dashed=True, size=1)]
        for recipe, role in zip(RECIPES, roles, strict=True):
            names = [f"{recipe}: {share:.1%}" for share in table[recipe]]
            marks += [
                line(x, table[recipe], role),
                points(x, table[recipe], role, names=names, size=3),
            ]
        marks.append(labels(x[-1], table.iloc[-1], RECIPES, roles))
        worst = table.min()
        stats = [
            Stat(f"{worst[recipe]:.0%}", f"{recipe}, at worst", role)
            for recipe, role in zip(RECIPES, roles, strict=True)
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis(
            "true A (the smallest V is 1)",
            -0.15,
            x[-1] + 0.05,
            dict(enumerate(f"{A:g}" for A in values)),
        ),
        Axis("coverage for the worst-served group", 0.3, 1.01, [0.4, 0.6, 0.8, 0.95], "{:.0%}"),
        height=340,
        right=66,
    )
    return LiveFigure(
        draw,
        [panel],
        alt="Coverage of four kinds of 95% interval. When A is small the plug-in interval "
        "collapses, and with unequal variances Everson's falls well short. The exact posterior "
        "stays close to 95% or above throughout.",
        k=Slider("Number of groups, k", sizes, start=30),
        ratio=Menu("Largest V ÷ smallest V", {f"{ratio}": ratio for ratio in ratios}, paper=1),
    )
