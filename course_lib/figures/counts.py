"""Figures for "What about 0 for 3?"."""

import numpy as np
from scipy import stats

from course_lib import Fit, datasets, shrink
from course_lib._types import Array
from course_lib.counts import shrink_counts
from course_lib.examples.counts import BattingCounts, batters
from course_lib.figures import batting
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
from course_lib.live.marks import Mark


def _sizes(label: str, low: float, high: float, ticks: list[int]) -> Axis:
    """An axis on which to draw log10 of a sample size."""
    return Axis(label, np.log10(low), np.log10(high), {np.log10(n): str(n) for n in ticks})


def league_prior(fit: Fit) -> tuple[float, float]:
    """The μ and M of a beta-binomial fit without covariates."""
    mu = float(np.mean(fit.prior_mean))
    return mu, mu * (1 - mu) / fit.prior_variance - 1


def hitless(mu: float, M: float) -> LiveFigure:
    """What a growing run of failures does to the league's distribution of ability."""
    theta = np.linspace(0.1, 0.35, 126)
    prior = stats.beta.pdf(theta, M * mu, M * (1 - mu))

    def draw(n: int) -> Frame:
        posterior = stats.beta(M * mu, M * (1 - mu) + n)
        density, mean = posterior.pdf(theta), posterior.mean()
        marks = [
            band(theta, 0, prior, "muted"),
            line(theta, prior, "muted", size=1),
            line(theta, 20 * ((1 - theta) / (1 - theta[0])) ** n, "observed", dashed=True),
            line(theta, density, "shrunk"),
            labels(0.28, 4.5, "the league", "muted"),
            labels(mean, density.max(), "this batter", "shrunk", "above"),
        ]
        numbers = [
            Stat(".000", "his average", "observed"),
            Stat(batting.average(mean), "our estimate", "shrunk"),
            Stat(f"{M / (M + n):.2f}", "shrinkage, B"),
        ]
        return Frame([marks], numbers)

    ticks = {t: batting.average(t) for t in (0.15, 0.2, 0.25, 0.3)}
    panel = Panel(
        Axis("true batting average θ", 0.1, 0.35, ticks),
        Axis("density", 0, 26),
        key=[Key("chance of no hits, rescaled", "observed", "dashed")],
    )
    return LiveFigure(
        draw,
        [panel],
        alt="After three hitless at-bats, a batter's posterior lies almost on top of the league's "
        "curve. It takes dozens of failures to move it clearly to the left.",
        n=Slider("Hitless at-bats, n", [3, 10, 20, 30, 50, 75, 100, 150], start=3, paper=50),
    )


def _arcsine(x: Array, n: Array, c: float) -> Array:
    return np.sin(shrink(np.arcsin(np.sqrt((x + c) / (n + 2 * c))), 1 / (4 * n)).estimate) ** 2


def rules(data: BattingCounts) -> dict[str, Array]:
    """Each rule's estimates for one season."""
    x, n = data.x, data.n
    p = x.sum() / n.sum()
    return {
        "raw rate": x / n,
        "pooled rate": np.full(len(x), p),
        "normal": shrink(x / n, p * (1 - p) / n).estimate,
        "plain arcsine": _arcsine(x, n, 0),
        "arcsine with ¼": _arcsine(x, n, 0.25),
        "beta-binomial": shrink_counts(x, n).estimate,
    }


def shortcuts() -> LiveFigure:
    """Each rule's home-run estimates for 2023, against the beta-binomial's."""
    data = batters(2023, "home_runs")
    estimates = rules(data)
    exact = estimates.pop("beta-binomial")
    del estimates["pooled rate"]
    names = [f"{who}: {x} in {n}" for who, x, n in zip(*data[:3], strict=True)]

    def draw(rule: str) -> Frame:
        # One batter with 1 in 5 would otherwise take up a third of the axis.
        shown = np.minimum(100 * estimates[rule], 14)
        marks = [
            line([0, 9], [0, 9], "muted", dashed=True, size=1),
            points(
                100 * exact,
                shown,
                "observed" if rule == "raw rate" else "shrunk",
                names=names,
                size=2.2,
            ),
            labels(9, 6, "agreement", "muted", "left"),
        ]
        numbers = [
            Stat(f"{100 * data.error(estimates[rule]):.2f}", "2024 error, this rule"),
            Stat(f"{100 * data.error(exact):.2f}", "2024 error, beta-binomial"),
        ]
        return Frame([marks], numbers)

    ticks = {0: "0", 4: "4", 8: "8", 12: "12", 14: "14+"}
    panel = Panel(
        Axis("beta-binomial (home runs in 100 at-bats)", 0, 9, [0, 2, 4, 6, 8]),
        Axis("this rule (home runs in 100 at-bats)", -0.4, 14.4, ticks),
        height=340,
    )
    return LiveFigure(
        draw,
        [panel],
        alt="Raw home-run rates scatter widely about the beta-binomial estimates. The normal "
        "shortcut agrees with them closely, while the plain arcsine is too low for most batters.",
        rule=Menu("Rule", {rule: rule for rule in estimates}, paper=2),
    )


def _funnel(p: float, sizes: Array, limit: float = 0.025) -> list[Mark]:
    """The percentages between which luck alone keeps a group whose true rate is p."""
    low, high = (100 * stats.binom.ppf(q, sizes, p) / sizes for q in (limit, 1 - limit))
    return [
        band(np.log10(sizes), low, high, "muted"),
        line(np.log10(sizes[[0, -1]]), 100 * p, "muted", dashed=True, size=1),
    ]


def _outside(x: Array, n: Array, p: float) -> Array:
    return (x < stats.binom.ppf(0.025, n, p)) | (x > stats.binom.ppf(0.975, n, p))


def _league_table(
    x: Array, n: Array, names: list[str], panel: Panel, alt: str, rng: int
) -> LiveFigure:
    """A funnel plot of real counts, and of replays in which every group has the pooled rate."""
    p = x.sum() / n.sum()
    years = np.vstack([x, np.random.default_rng(rng).binomial(n, p, (12, len(n)))])
    estimates = 100 * shrink_counts(years, n).estimate
    sizes = np.union1d(np.geomspace(10**panel.x.low, 10**panel.x.high, 90).round(), n)
    funnel, at = _funnel(p, sizes), np.log10(n)

    def draw(replay: int, shrunk: bool) -> Frame:
        rate, estimate = 100 * years[replay] / n, estimates[replay]
        who = [f"{a}: {b} of {c}" for a, b, c in zip(names, years[replay], n, strict=True)]
        marks = [*funnel, points(at, rate, "observed", names=who)]
        if shrunk:
            marks += [
                segments(at, rate, at, estimate, "muted", names=who, size=1),
                points(at, estimate, "shrunk", names=who, size=3),
            ]
        ranked = (estimate if shrunk else rate).round(6)
        ends = [ranked.argmax(), ranked.argmin()]
        # The words stand clear of the crowd, each at the end of a thread from its group.
        heights = [max(ranked.max(), 0.72 * panel.y.high), 0.3 * panel.y.low]
        marks += [
            segments(at[ends], ranked[ends], at[ends], heights, "ink", size=0.75),
            labels(at[ends[0]], heights[0], "highest", "ink", "above"),
            labels(at[ends[1]], heights[1], "lowest", "ink", "below"),
        ]
        title = "simulated: all alike" if replay else "real data"
        marks.append(labels(panel.x.high, 0.97 * panel.y.high, title, "muted", "left"))
        numbers = [
            Stat(f"{n[ends[0]]}", "size of the highest"),
            Stat(f"{n[ends[1]]}", "size of the lowest"),
            Stat(f"{_outside(years[replay], n, p).sum()} of {len(n)}", "outside the funnel"),
        ]
        return Frame([marks], numbers)

    replay = Slider("Replay (0 is the real data)", range(len(years)), start=0)
    return LiveFigure(draw, [panel], alt=alt, replay=replay, shrunk=Switch("Shrink"))


def hospital_funnel(*, rng: int) -> LiveFigure:
    """New York's death rates against the number of patients."""
    table = datasets.columns("ny_hospitals")
    panel = Panel(
        _sizes("patients (log scale)", 45, 1900, [100, 300, 1000]),
        Axis("deaths in 100 patients", -1.4, 11, [0, 2, 4, 6, 8, 10]),
        height=340,
    )
    alt = (
        "Death rates at 31 hospitals lie almost wholly inside a funnel that narrows with size. "
        "Shrinking pulls them close together, and the smallest hospitals move furthest."
    )
    names = [f"hospital {i}" for i in table["hospital"]]
    return _league_table(table["deaths"], table["cases"], names, panel, alt, rng)


def city_funnel(*, rng: int) -> LiveFigure:
    """El Salvador's infection rates against the number of people tested."""
    table = datasets.columns("toxoplasmosis")
    panel = Panel(
        _sizes("people tested (log scale)", 0.6, 130, [1, 3, 10, 30, 100]),
        Axis("positive (%)", -16, 124, [0, 25, 50, 75, 100]),
        height=340,
    )
    alt = (
        "The highest and lowest infection rates belong to cities that tested one or two people, "
        "well inside the funnel. After shrinking, cities with more evidence take both ends."
    )
    names = [f"city {i}" for i in table["city"]]
    return _league_table(table["positive"], table["tested"], names, panel, alt, rng)


def households(*, rng: int) -> LiveFigure:
    """Identical simulated cities, in which whole households test alike."""
    n, p, surveys = 12 * np.geomspace(1, 20, 30).round().astype(int), 0.5, 25
    funnel, at = _funnel(p, np.arange(10, 280, 2)), np.log10(n)

    def draw(size: int) -> Frame:
        x = size * np.random.default_rng(rng).binomial(n // size, p, (surveys, len(n)))
        fit = shrink_counts(x, n)
        names = [f"{a} of {b}" for a, b in zip(x[0], n, strict=True)]
        marks = [
            *funnel,
            points(at, 100 * x[0] / n, "observed", names=names),
            points(at, 100 * fit.estimate[0], "shrunk", names=names, size=3),
        ]
        numbers = [
            Stat(f"{_outside(x, n, p).mean():.0%}", "outside the funnel", "observed"),
            Stat(f"{100 * np.median(fit.prior_variance) ** 0.5:.0f}", "fitted √A, in points"),
            Stat(f"{fit.shrinkage.mean():.2f}", "average shrinkage", "shrunk"),
        ]
        return Frame([marks], numbers)

    panel = Panel(
        _sizes("people tested (log scale)", 10, 278, [12, 30, 100, 240]),
        Axis("positive (%)", -5, 116, [0, 25, 50, 75, 100]),
        height=320,
        key=[
            Key("observed", "observed"),
            Key("shrunk", "shrunk"),
            Key("every city's truth", "muted", "dashed"),
        ],
    )
    return LiveFigure(
        draw,
        [panel],
        alt="Thirty simulated cities have the same true rate. As households grow, more of them "
        "fall outside the funnel, and the model mistakes the extra luck for real differences.",
        size=Slider("People in a household", [1, 2, 3, 4, 6], start=1, paper=4),
    )
