"""Figures for "Where else is this hiding?"."""

from functools import cache

import numpy as np

from course_lib import shrink
from course_lib._types import Array
from course_lib.covariance import shrink_covariance
from course_lib.datasets import columns
from course_lib.examples.rows import MARGIN_SEASONS, margins, regulars
from course_lib.live import (
    Axis,
    Frame,
    Key,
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
from course_lib.live.marks import Role
from course_lib.mixed import mixed_model
from course_lib.models.mixed.model import split
from course_lib.models.mixed.reml import PlugInIntercepts
from course_lib.penalised import ridge

PENALTIES = [0, 0.5, 1, 2, 3, 4, 6, 8, 12, 16, 25, 50, 100, 300]
#: The league has played this many games when the average team has played ten.
EARLY = 150


def _log_axis(label: str, low: float, high: float, ticks: list[float]) -> Axis:
    return Axis(label, np.log(low), np.log(high), {np.log(t): f"{t:g}" for t in ticks})


def team_ratings() -> LiveFigure:
    """Early ratings against later ones, and the error on later games, as the penalty grows."""

    @cache
    def study(season: int) -> tuple[Array, Array, Array, Array, float]:
        teams, X, z = margins(season)
        fits = [ridge(z[:EARLY], X[:EARLY], penalty=penalty) for penalty in PENALTIES]
        errors = [np.mean((fit.predict(X[EARLY:]) - z[EARLY:]) ** 2) for fit in fits]
        later = ridge(z[EARLY:], X[EARLY:], penalty=0).coefficients
        ratings = np.array([fit.coefficients for fit in fits])
        return teams, ratings, later, np.array(errors), ridge(z[:EARLY], X[:EARLY]).penalty

    def draw(penalty: float, season: int) -> Frame:
        teams, ratings, later, errors, reml = study(season)
        i, at = PENALTIES.index(penalty), np.log1p(PENALTIES)
        scatter = [
            line([-18, 18], [-18, 18], "muted", dashed=True, size=1),
            segments(ratings[0], later, ratings[i], later, "muted", names=teams, size=0.75),
            points(ratings[0], later, "observed", names=teams),
            points(ratings[i], later, "shrunk", names=teams, size=3),
            labels(15.5, 16.5, "later = early", "muted", "left", small=True),
        ]
        mark = np.log1p(reml)
        curve = [
            line(at[[0, -1]], errors[0], "observed", dashed=True, size=1),
            segments(mark, 170, mark, 263, "muted"),
            line(at, errors, "shrunk"),
            points(at[i], errors[i], "shrunk", names=[f"λ = {penalty:g}"], size=5),
            labels(mark, 266, "REML's λ", "muted", "left" if reml > 50 else "right"),
            labels(-0.2, errors[0] + 6, "no penalty", "observed", small=True),
        ]
        stats = [
            Stat(f"{errors[0]:.0f}", "error, least squares", "observed"),
            Stat(f"{errors[i]:.0f}", "error, this penalty", "shrunk"),
            Stat(f"{reml:.1f}", "REML's penalty"),
        ]
        return Frame([scatter, curve], stats)

    ticks = [-10, 0, 10]
    dial = Axis("penalty λ (games)", -0.15, 5.9, {np.log1p(t): f"{t}" for t in (0, 3, 10, 30, 300)})
    panels = [
        Panel(
            Axis("early rating (points)", -19, 19, ticks),
            Axis("later rating (points)", -19, 19, ticks),
            phone_height=250,
            key=[Key("least squares", "observed"), Key("ridge", "shrunk")],
        ),
        Panel(dial, Axis("later error (points²)", 170, 272, [180, 220, 260]), phone_height=190),
    ]
    return LiveFigure(
        draw,
        panels,
        alt="Early least-squares ratings of 30 teams are too spread out. A penalty pulls them in, "
        "and the error on later games falls, then rises again as the penalty grows too large.",
        penalty=Slider("Penalty, λ", PENALTIES, start=0, paper=4),
        season=Menu("Season", {f"{s - 1}-{s % 100}": s for s in reversed(MARGIN_SEASONS)}),
    )


def county_levels() -> LiveFigure:
    """Each county's radon level against its number of homes, and the error on held-out homes."""
    homes = columns("radon_minnesota")
    z, floor = homes["log_radon"], homes["floor"].astype(float)
    counties, county, n = np.unique(homes["county"], return_inverse=True, return_counts=True)
    names = [f"{name.title()}: {count}" for name, count in zip(counties, n, strict=True)]
    reml = mixed_model(z, county, covariates=floor, method="reml")

    def fit(used: Array, penalty: float) -> tuple[Array, PlugInIntercepts]:
        seen, group = np.unique(county[used], return_inverse=True)
        rows = split(z[used], floor[used], group, np.ones((len(seen), 1))).statistics()
        model = PlugInIntercepts(rows, 1 / max(penalty, 1e-8), at=np.zeros(1))
        level = np.full(len(counties), model.prior_mean[0, 0])
        level[seen] = model.estimate[0]
        return level, model

    def draw(penalty: float) -> Frame:
        errors = np.empty(len(z))
        for out in np.arange(len(z)) % 10 == np.arange(10)[:, None]:
            level, model = fit(~out, penalty)
            errors[out] = z[out] - level[county[out]] - model.slopes[0] * floor[out]
        level, model = fit(np.full(len(z), True), penalty)
        # Counties with equally many homes are spread a little, so that each can be seen.
        x = np.log(n) + 0.035 * (np.arange(len(n)) % 7 - 3)
        own, mean, top = model.observed[0], model.prior_mean[0, 0], reml.observed.argmax()
        marks = [
            line(np.log([0.8, 140]), mean, "muted", dashed=True, size=1),
            segments(x, own, x, level, "muted", names=names, size=0.75),
            points(x, own, "observed", names=names, size=3.5),
            points(x, level, "shrunk", names=names, size=2.5),
            labels(x[top], own[top], "Lac qui Parle", "ink", small=True),
            labels(x[n.argmax()], 0.7, "St Louis", "ink", "left", small=True),
        ]
        stats = [
            Stat(f"{model.shrinkage[0, top]:.2f}", "B with 2 homes"),
            Stat(f"{model.shrinkage[0, n.argmax()]:.2f}", f"B with {n.max()} homes"),
            Stat(f"{np.mean(errors**2):.3f}", "held-out error", "shrunk"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        _log_axis("homes measured in the county", 0.8, 140, [1, 3, 10, 30, 100]),
        Axis("log radon in a basement", 0.2, 3.2, [1, 2, 3]),
        height=340,
        key=[Key("own homes", "observed"), Key("shrunk", "shrunk")],
    )
    return LiveFigure(
        draw,
        [panel],
        alt="Radon levels of 85 counties fan out where few homes were measured. The penalty pulls "
        "those counties toward the state's mean and leaves the well-measured ones almost alone.",
        penalty=Slider(
            "Penalty, λ (homes)", [0, 1, 2, 3, 5, 8, 15, 30, 100, 1000], start=0, paper=5
        ),
    )


def launches(*, rng: int) -> LiveFigure:
    """What simulated firms claim, expect and gain by launching their most convincing tests."""
    se = np.geomspace(0.5, 2, 200)
    talent, luck = np.random.default_rng(rng).normal(size=(2, 200, len(se)))
    bars = np.linspace(0, 3, 13)

    def draw(spread: float) -> Frame:
        theta = -0.2 + spread * talent
        y = theta + se * luck
        shrunk = shrink(y, se=se, method="reml").estimate
        claimed, expected, gained = (
            np.array([np.sum(lift, where=y > bar * se) for bar in bars]) / len(y)
            for lift in (y, shrunk, theta)
        )
        names = [f"{bar:g} se: {gain:.0f}" for bar, gain in zip(bars, gained, strict=True)]
        marks = [
            line([0, 3], 0, "muted", size=1),
            segments(2, -25, 2, 92, "muted"),
            line(bars, claimed, "observed"),
            line(bars, expected, "shrunk"),
            points(bars, gained, "true", names=names),
            labels(2, 92, "the usual bar", "muted", "above", small=True),
        ]
        usual = np.searchsorted(bars, 2)
        stats = [
            Stat(f"{claimed[usual]:.1f}%", "measured at 2 se", "observed"),
            Stat(f"{expected[usual]:.1f}%".replace("-", "−"), "shrunk at 2 se", "shrunk"),
            Stat(f"{gained[usual]:.1f}%".replace("-", "−"), "true at 2 se", "true"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("bar for launching (standard errors)", -0.1, 3.1, [0, 1, 2, 3]),
        Axis("total lift of the launches (%)", -28, 108, [0, 25, 50, 75, 100]),
        height=330,
        key=[
            Key("measured", "observed", "line"),
            Key("shrunk", "shrunk", "line"),
            Key("true", "true"),
        ],
    )
    return LiveFigure(
        draw,
        [panel],
        alt="In simulated A/B tests, the measured lifts of launched ideas add up to far more than "
        "their true lifts, wherever the bar is set. The shrunk lifts add up to about the truth.",
        spread=Slider("Sd of true lifts, √A (%)", [0.25, 0.4, 0.5, 0.6, 0.8, 1], start=0.5),
    )


def spread_by_direction(*, rng: int) -> LiveFigure:
    """A sample's variance along its own principal directions, against that of other batters."""
    rates = regulars()[:, :10]
    generator = np.random.default_rng(rng)
    shuffles = [generator.permutation(rates) for _ in range(100)]
    rank = np.arange(1, 11)

    def draw(n: int) -> Frame:
        variances, B = [], []
        for rows in shuffles:
            fit = shrink_covariance(rows[:n])
            W = np.linalg.eigh(fit.observed).eigenvectors[:, ::-1]
            matrices = (fit.observed, fit.estimate, np.cov(rows[n:].T))
            variances.append([np.diag(W.T @ C @ W) for C in matrices])
            B.append(fit.shrinkage)
        own, shrunk, others = np.mean(variances, axis=0)
        curves: dict[Role, Array] = {"observed": own, "true": others, "shrunk": shrunk}
        marks = []
        for role, values in curves.items():
            names = [f"direction {j}: {v:.2f}" for j, v in zip(rank, values, strict=True)]
            marks += [
                line(rank, np.log(values), role, size=1),
                points(rank, np.log(values), role, names=names),
            ]
        stats = [
            Stat(f"{np.mean(B):.2f}", "shrinkage, B", "shrunk"),
            Stat(f"{own[-1]:.2f}", "narrowest, in sample", "observed"),
            Stat(f"{others[-1]:.2f}", "the same, held out", "true"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("direction, widest to narrowest", 0.5, 10.5, list(range(1, 11))),
        _log_axis("variance (per 100 at-bats, squared)", 0.015, 45, [0.1, 1, 10]),
        height=340,
        key=[
            Key("the sample", "observed"),
            Key("shrunk", "shrunk"),
            Key("held-out batters", "true"),
        ],
    )
    return LiveFigure(
        draw,
        [panel],
        alt="A small sample of batters exaggerates its widest directions and greatly understates "
        "its narrowest. Shrinking evens them out, bringing them nearer those of held-out batters.",
        n=Slider("Batters in the sample, n", [12, 15, 20, 30, 50, 80], start=20),
    )
