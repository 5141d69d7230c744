"""Figures for "How sure are we?"."""

import numpy as np

from course_lib import Fit, shrink, simulate
from course_lib._types import Array
from course_lib.examples import Season, nba, nba_seasons
from course_lib.live import (
    Axis,
    Frame,
    Key,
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
from course_lib.models.formulas import three_terms
from course_lib.plots import COLORS, Still


def _terms(fit: Fit, V: float) -> tuple[Array, Array, Array]:
    """The three parts of a Stein fit's variance: for θ itself, for μ and for B."""
    B, k = fit.shrinkage, fit.observed.shape[-1]
    return (1 - B) * V, B * V / k, fit.sd**2 - (1 - B) * V - B * V / k


def variance_terms() -> LiveFigure:
    """The 30 teams' intervals, as each part of the variance is switched on."""
    season = nba()
    order = np.argsort(-season.early, kind="stable")
    names = np.array([name.split("/")[0] for name in season.names])[order]
    rows, later, estimate = np.arange(len(order)), season.later[order], season.stein.estimate[order]

    def draw(mu: bool, B: bool, future: bool) -> Frame:
        def judge(s: Season) -> tuple[Array, Array]:
            base, for_mu, for_B = _terms(s.stein, s.V)
            variance = base + mu * for_mu + B * for_B + future * s.sigma2 / s.n_later
            half = 1.96 * np.sqrt(variance)
            return half, abs(s.later - s.stein.estimate) <= half

        half, hit = (values[order] for values in judge(season))
        everywhere = np.concatenate([judge(s)[1] for s in nba_seasons().values()])
        marks = [
            segments(estimate - half, rows, estimate + half, rows, "shrunk", names=names, size=2.5),
            points(later[hit], rows[hit], "true", names=names[hit]),
            points(later[~hit], rows[~hit], "miss", names=names[~hit]),
        ]
        stats = [
            Stat(f"±{half.mean():.2f}", "points, on average", "shrunk"),
            Stat(f"{hit.sum()} of {len(hit)}", "caught this season"),
            Stat(f"{everywhere.mean():.1%}", f"caught in all {len(nba_seasons())} seasons"),
        ]
        return Frame([marks], stats)

    x = Axis("points a game after 20 November", 86, 113, [90, 100, 110])
    return LiveFigure(
        draw,
        [
            Panel(
                x,
                Axis.rows(list(names)),
                height=480,
                phone_height=455,
                key=[
                    Key("95% interval", "shrunk", "line"),
                    Key("caught", "true"),
                    Key("missed", "miss"),
                ],
            )
        ],
        alt="Each team's interval beside its later scoring. Every added variance term widens the "
        "intervals and catches more teams, yet over all seasons they catch fewer than 95%.",
        mu=Switch("μ is estimated"),
        B=Switch("B is estimated"),
        future=Switch("Later games have luck too"),
    )


def bowing(*, rng: int) -> LiveFigure:
    """How much of the variance is owed to estimating μ and B, by number of groups."""
    season = nba()
    V, A, B = season.V, season.stein.prior_variance, season.stein.shrinkage[0]

    def draw(k: int) -> Frame:
        # One team can hold at most (k − 1)/k of the S that gives this B.
        gap = np.linspace(-1, 1, 49) * min(12, np.sqrt((k - 3) * V / B * (k - 1) / k))
        base, with_mu = (1 - B) * V, (1 - B) * V + B * V / k
        total = three_terms(gap, V, B, k, r=1, h=1 / k)
        theta, y = simulate(np.full(k, V), prior_variance=A, size=200_000 // k, rng=rng)
        fit = shrink(y, V, method="stein")
        error = abs(fit.estimate - theta) / 1.96
        marks = [
            band(gap, 0, base, "muted"),
            band(gap, base, total, "shrunk"),
            line(gap, V, "observed"),
            line(gap, base, "muted", size=1),
            line(gap, with_mu, "shrunk", dashed=True, size=1),
            line(gap, total, "shrunk"),
            labels(0, V, "classical: V", "observed", "above"),
            labels(0, with_mu, "with all three terms", "shrunk", "above"),
            labels(0, base / 2, "first term: (1 − B)V", "muted", "above"),
        ]
        stats = [
            Stat(f"{np.mean(error**2 <= _terms(fit, V)[0]):.1%}", "coverage, first term alone"),
            Stat(f"{np.mean(error <= fit.sd):.1%}", "coverage, all three terms", "shrunk"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("distance from the mean, y − ȳ (points)", -12, 12, [-10, -5, 0, 5, 10]),
        Axis("variance of θ given the data (points²)", 0, 16, [0, 5, 10, 15]),
    )
    return LiveFigure(
        draw,
        [panel],
        alt="The variance of a true mean is a bowl, lowest for an average team. With "
        "many groups the bowl is flat; with few it is steep, and ignoring it ruins coverage.",
        k=Slider("Number of groups, k", [5, 6, 8, 10, 15, 20, 30, 50, 100, 200], start=30, paper=5),
    )


def coverage_by_truth(*, rng: int) -> LiveFigure:
    """Coverage for one team whose true mean is held fixed, while the rest follow the model."""
    season = nba()
    k, A, mu = len(season.early), season.stein.prior_variance, season.early.mean()
    truths = np.linspace(-12, 12, 25)
    common = np.exp(-(truths**2) / (2 * A))

    def draw(n: int) -> Frame:
        V = season.sigma2 / n
        theta, y = simulate(np.full(k, V), prior_variance=A, size=4000, rng=rng)
        luck = y[:, 0] - theta[:, 0]
        covered = np.empty_like(truths)
        for i, truth in enumerate(truths):
            y[:, 0] = truth + luck
            fit = shrink(y, V, method="stein")
            covered[i] = np.mean(abs(fit.estimate[:, 0] - truth) <= 1.96 * fit.sd[:, 0])
        names = [f"θ = {mu + t:.1f}: {c:.0%}" for t, c in zip(truths, covered, strict=True)]
        marks = [
            band(mu + truths, 0, 0.3 * common, "true"),
            line(mu + truths, 0.95, "observed"),
            line(mu + truths, covered, "shrunk"),
            points(mu + truths, covered, "shrunk", names=names, size=2.5),
            labels(mu, 0.95, "classical: 95%", "observed", "below"),
            labels(mu, 1, "Stein", "shrunk", "above"),
            labels(mu, 0.03, "where most teams are", "true", "above"),
        ]
        stats = [
            Stat(f"{covered[truths == 0][0]:.0%}", "for an average team", "shrunk"),
            Stat(f"{covered[truths == 10][0]:.0%}", "for one 10 points better", "shrunk"),
            Stat(f"{np.average(covered, weights=common):.0%}", "averaged over teams"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis(
            "the team's true mean θ (points a game)", mu - 12.3, mu + 12.3, [90, 95, 100, 105, 110]
        ),
        Axis("chance that its interval covers θ", 0, 1.12, [0, 0.25, 0.5, 0.75, 1], "{:.0%}"),
        height=320,
    )
    return LiveFigure(
        draw,
        [panel],
        alt="Stein's 95% interval covers more than 95% of the time for an ordinary team and much "
        "less for an exceptional one. The classical interval covers 95% for every team.",
        n=Slider("Games played, n", [3, 5, 10, 20, 40, 82], start=10),
    )


def misses_and_drift() -> Still:
    """Each season's coverage against how far the whole league's scoring moved."""
    seasons = nba_seasons()
    drift, covered = [], []
    for season in seasons.values():
        low, high = season.stein.interval(0.95, season.sigma2 / season.n_later)
        drift.append(season.later.mean() - season.early.mean())
        covered.append(100 * np.mean((low <= season.later) & (season.later <= high)))
    still = Still(
        "Coverage of 95% intervals in each NBA season, against the change in league scoring. "
        "Most seasons fall short, and those in which scoring rose most are among the worst."
    )
    with still.axes() as ax:
        ax.axhline(95, color=COLORS["muted"], linestyle="--", linewidth=1)
        ax.text(4.4, 96, "promised", ha="right", color=COLORS["muted"])
        ax.plot(drift, covered, "o", color=COLORS["shrunk"], markersize=4)
        for i in np.argsort(covered)[:3]:
            label = str(list(seasons)[i])
            ax.annotate(
                label, (drift[i], covered[i]), (-5, -3), textcoords="offset points", ha="right"
            )
        ax.set(xlabel="change in the league's points a game", ylim=(65, 102))
        ax.set_title("teams caught (%)", loc="left", fontsize=10, color=COLORS["muted"])
        ax.grid(axis="y")
    return still
