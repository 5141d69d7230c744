"""Figures for "Must the prior be normal?"."""

from functools import cache

import numpy as np
from scipy.special import ndtr

from course_lib import shrink
from course_lib._types import Array
from course_lib.examples.populations import SEASONS, batters, counties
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
from course_lib.models.discrete_prior import Prior, log_density, tweedie
from course_lib.nonparametric import learn_prior
from course_lib.ranking import rank_intervals


def _averages(label: str, low: float, high: float, ticks: list[float]) -> Axis:
    return Axis(label, low, high, {tick: batting.average(tick) for tick in ticks})


def _bells(*parts: tuple[float, float, float]) -> Prior:
    """A mixture of normal curves, each given as its share, mean and sd, on a fine grid."""
    atoms = np.linspace(-0.2, 0.7, 451)
    weights = np.sum([s / sd * np.exp(-(((atoms - m) / sd) ** 2) / 2) for s, m, sd in parts], 0)
    return Prior(atoms, weights / weights.sum())


def uphill() -> LiveFigure:
    """Tweedie's formula for 100 at-bats, under three made-up populations."""
    V, x = 0.25 * 0.75 / 100, np.linspace(0.03, 0.47, 89)
    priors = {
        "normal": _bells((1, 0.25, 0.03)),
        "two kinds of batter": _bells((0.7, 0.26, 0.015), (0.3, 0.12, 0.015)),
        "a few are exceptional": _bells((0.95, 0.25, 0.015), (0.05, 0.25, 0.08)),
    }

    def draw(prior: Prior, y: float) -> Frame:
        at, reach = np.array(y), np.array([-0.04, 0.04])
        height, estimate = log_density(at, V, prior), float(tweedie(at, V, prior))
        slope = (estimate - y) / V
        left = [
            line(x, log_density(x, V, prior), "observed"),
            line(y + reach, height + slope * reach, "ink", size=1.5),
            segments(y, -9, y, height, "muted", size=1),
            points(y, height, "observed", names=["observed"]),
            points(estimate, -9, "shrunk", names=["estimate"]),
            segments(y, -9, estimate, -9, "shrunk", size=2.5),
            labels(estimate, -9, "estimate", "shrunk", "above"),
        ]
        right = [
            line(x, x, "muted", dashed=True, size=1),
            line(x, tweedie(x, V, prior), "shrunk"),
            points(y, estimate, "shrunk", names=["estimate"]),
            labels(0.42, 0.44, "no shrinking", "muted", "left"),
        ]
        stats = [
            Stat(f"{round(slope):+d}".replace("-", "−"), "slope of log f"),
            Stat(batting.average(estimate), "estimate", "shrunk"),
        ]
        return Frame([left, right], stats)

    ticks = [0.1, 0.2, 0.3, 0.4]
    across = _averages("observed average, y", 0.03, 0.47, ticks)
    return LiveFigure(
        draw,
        [
            Panel(across, Axis("log density, log f(y)", -10, 3, [-8, -4, 0]), phone_height=210),
            Panel(across, _averages("estimate of θ", 0.03, 0.47, ticks), phone_height=230),
        ],
        alt="Each average moves uphill on the log density, further where it is steeper. A normal "
        "population gives a straight rule, and two kinds of batter give a rule with two shelves.",
        prior=Menu("Population", priors, paper=1),
        y=Slider(
            "Observed average, y", np.arange(5, 46) / 100, start=0.35, paper=0.15, format="{:.3f}"
        ),
    )


def climbing() -> LiveFigure:
    """The prior of 2015's batters as EM climbs, and the histogram that it implies."""
    _, y, V, *_ = batters(2015)
    atoms, x = np.linspace(0, 0.4, 81), np.linspace(0, 0.42, 85)
    L = np.exp(-(np.subtract.outer(y, atoms) ** 2) / (2 * V[:, None]))
    steps, weights, path = [0, 1, 3, 10, 30, 100, 300, 1000, 3000], np.full(81, 1 / 81), {}
    for step in range(steps[-1] + 1):
        if step in steps:
            path[step] = Prior(atoms, weights)
        weights = np.maximum(weights * ((1 / (L @ weights)) @ L) / len(y), 1e-100)
    best, normal = learn_prior(y, V, method="npmle").prior, shrink(y, V, method="reml")
    centre, total = Prior(normal.prior_mean[:1], np.ones(1)), V + normal.prior_variance
    # No average lies on an edge, where rounding would choose its bin.
    counts, edges = np.histogram(y, np.arange(22) * 0.02 + 1e-7)

    def expected(prior: Prior, variance: Array) -> Array:
        return np.array([0.02 * np.exp(log_density(at, variance, prior)).sum() for at in x])

    bell, at_best = expected(centre, total), expected(best, V)

    def draw(step: int, top: bool) -> Frame:
        prior = best if top else path[step]
        gain = log_density(y, V, prior).sum() - log_density(y, total, centre).sum()
        left = [segments(prior.atoms, 0, prior.atoms, prior.weights, "shrunk", size=2.5)]
        right = [
            band(np.repeat(edges, 2)[1:-1], 0, np.repeat(counts, 2), "observed"),
            line(x, bell, "muted", dashed=True),
            line(x, at_best if top else expected(prior, V), "shrunk"),
        ]
        stats = [
            Stat(f"{gain:+.1f}".replace("-", "−"), "log likelihood, against normal", "shrunk"),
            Stat(f"{np.sum(prior.weights > 0.001)}", "atoms with weight over 0.1%"),
        ]
        return Frame([left, right], stats)

    ticks = [0.1, 0.2, 0.3, 0.4]
    weight = Axis("weight in the prior", 0, 0.55, [0, 0.25, 0.5], "{:.0%}")
    count = Axis("batters in each bin of .020", 0, 150, [0, 50, 100, 150])
    return LiveFigure(
        draw,
        [
            Panel(_averages("true average, θ", -0.01, 0.42, ticks), weight, phone_height=210),
            Panel(
                _averages("observed average, y", -0.01, 0.42, ticks),
                count,
                phone_height=230,
                key=[
                    Key("batters", "observed", "band"),
                    Key("this prior", "shrunk", "line"),
                    Key("normal", "muted", "dashed"),
                ],
            ),
        ],
        alt="As the likelihood climbs, the prior breaks into a few spikes, while the histogram "
        "that it predicts settles early and follows the long left tail better than a normal prior.",
        step=Slider("Steps of EM", steps, start=0, paper=3000),
        top=Switch("Jump to the maximum"),
    )


@cache
def _returning(season: int) -> Array:
    """For those who batted again, four rows: average, estimate, next average, next at-bats."""
    b = batters(season)
    return np.stack([b.y, learn_prior(b.y, b.V).estimate, b.later, b.n_later])[:, b.n_later > 0]


def winners_curse() -> LiveFigure:
    """What the leaders hit, were expected to hit, and went on to hit."""
    sizes = np.array([5, 10, 15, 20, 30, 40, 50, 60, 80, 100])

    def draw(seasons: tuple[int, ...], by_estimate: bool) -> Frame:
        tables = [_returning(season) for season in seasons]
        orders = [np.argsort(-t[int(by_estimate)].round(9), kind="stable") for t in tables]
        top = np.stack([t[:, order[:100]] for t, order in zip(tables, orders, strict=True)], 1)
        totals = (top[:3] * top[3]).sum(1).cumsum(-1) / top[3].sum(0).cumsum()
        seen, estimate, later = totals[:, sizes - 1]
        names = [f"top {size}" for size in sizes]
        ends = [seen[-1], estimate[-1], later[-1]]
        marks = [
            line(sizes, seen, "observed"),
            line(sizes, estimate, "shrunk"),
            line(sizes, later, "true"),
            points(sizes, seen, "observed", names=names, size=3),
            points(sizes, estimate, "shrunk", names=names, size=3),
            points(sizes, later, "true", names=names, size=3),
            labels(
                102, ends, ["observed", "estimate", "next year"], ["observed", "shrunk", "true"]
            ),
        ]
        stats = [
            Stat(batting.average(totals[0, 19]), "the top 20 hit", "observed"),
            Stat(batting.average(totals[1, 19]), "their estimate", "shrunk"),
            Stat(batting.average(totals[2, 19]), "they hit next year", "true"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("number of leaders picked", 0, 102, [5, 20, 50, 100]),
        _averages("their batting average", 0.22, 0.38, [0.24, 0.28, 0.32, 0.36]),
        height=320,
        right=78,
    )
    choices = {"all nine": tuple(SEASONS)} | {str(season): (season,) for season in SEASONS}
    return LiveFigure(
        draw,
        [panel],
        alt="The more select a group of batting leaders, the further it falls next season. The "
        "shrunk estimates foresee most of that fall, though they remain a little too high.",
        seasons=Menu("Season", choices),
        by_estimate=Switch("Pick by the estimate"),
    )


def uncertain_ranks(*, rng: int) -> LiveFigure:
    """Ten neighbours in the counties' raw league table, with an interval for each true rank."""
    names, rate, y, V = counties()
    fit = shrink(y, V)
    low, high = rank_intervals(fit.estimate, fit.sd, rng=rng)
    order = np.argsort(-rate, kind="stable")
    shrunk = 1 + np.argsort(np.argsort(-fit.estimate.round(9), kind="stable"))
    rows = np.arange(10)

    def draw(first: int) -> Frame:
        some = order[first - 1 : first + 9]
        who = [name.replace(" County", "") for name in names[some]]
        texts = [f"{n}: {a:,} to {b:,}" for n, a, b in zip(who, low[some], high[some], strict=True)]
        marks = [
            segments(low[some], rows, high[some], rows, "shrunk", names=who, size=2.5),
            points(first + rows, rows, "observed", names=who),
            points(shrunk[some], rows, "shrunk", names=who, size=3),
            labels(-40, rows - 0.42, texts, "ink", small=True),
        ]
        widths = high[some] - low[some] + 1
        stats = [
            Stat(f"{widths.min():,}", "places in the shortest interval", "shrunk"),
            Stat(f"{widths.max():,}", "places in the longest", "shrunk"),
        ]
        return Frame([marks], stats)

    x = Axis("rank (1 = highest death rate)", -60, len(y) + 60, [1, 1000, 2000, 3000], "{:,}")
    starts = [1, 11, 51, 101, 301, 701, 1501, 2301, 2901, len(y) - 9]
    return LiveFigure(
        draw,
        [
            Panel(
                x,
                Axis("ten counties, with 95% intervals", 9.5, -0.9),
                height=440,
                key=[Key("raw rank", "observed"), Key("shrunk rank", "shrunk")],
            )
        ],
        alt="Of the ten counties with the highest raw cancer death rates, three are surely near "
        "the top. Others have intervals for their true rank that cover most of the table.",
        first=Slider("Start at raw rank", starts, start=1, format="{:,}"),
    )


def discoveries() -> LiveFigure:
    """How long a list of counties above a bar can be, for a given share of false entries."""
    _, _, y, V = counties()
    learned, normal = learn_prior(y, V), shrink(y, V, method="reml")
    place = np.arange(1, len(y) + 1)
    shown = np.r_[0:100, 100:500:5]

    def draw(bar: int, allowed: float) -> Frame:
        local = np.sort(learned.local_fdr(high=np.sqrt(bar)))
        share = local.cumsum() / place
        rival = np.sort(ndtr((np.sqrt(bar) - normal.estimate) / normal.sd)).cumsum() / place
        n = int(np.sum(share <= allowed))
        last = shown[-1]
        marks = [
            band([0, n], 0, 1, "muted"),
            line([0, 500], allowed, "muted", size=1),
            line(place[shown], local[shown], "ink", size=1.5),
            line(place[shown], rival[shown], "muted", dashed=True),
            line(place[shown], share[shown], "shrunk"),
            points(n, share[n - 1], "shrunk", names=[f"{n} counties"]),
            labels(
                500,
                [local[last], share[last], rival[last]],
                ["local fdr", "list's FDR", "if normal"],
                ["ink", "shrunk", "muted"],
            ),
        ]
        stats = [
            Stat(f"{n}", "counties on the list", "shrunk"),
            Stat(f"{local[n - 1]:.0%}", "local fdr of the last"),
            Stat(f"{np.sum(rival <= allowed)}", "with a normal prior", "muted"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("counties, the surest first", 0, 500, [0, 200, 400]),
        Axis("chance of not being above the bar", 0, 1, [0, 0.25, 0.5, 0.75, 1], "{:.0%}"),
        height=320,
        right=78,
    )
    return LiveFigure(
        draw,
        [panel],
        alt="As a list of high-rate counties grows, each newcomer's chance of being a false "
        "discovery rises much faster than the share of false discoveries in the whole list.",
        allowed=Slider("FDR allowed", [0.01, 0.02, 0.05, 0.1, 0.15], start=0.1, format="{:.0%}"),
        bar=Slider("The bar (deaths per 100,000)", [280, 290, 300, 310, 320], start=300),
    )
