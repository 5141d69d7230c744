"""Figures for "What does MCMC add?"."""

import numpy as np
import pandas as pd

from course_lib import shrink, simulate
from course_lib._types import Array
from course_lib.datasets import columns, load
from course_lib.examples import nba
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
from course_lib.live.marks import Mark, Role
from course_lib.mcmc import SampledFit, VariancePrior, ess, gibbs, gibbs_sigmas, rhat
from course_lib.models.mcmc.draws import Run
from course_lib.models.mcmc.gibbs import plain
from course_lib.models.mcmc.proposals import log_posterior
from course_lib.models.mcmc.variance_prior import ScaledPrior
from course_lib.models.normal.model import Averages

RATIOS = (0, 0.25, 0.5, 1, 3, 10)


def _schools() -> tuple[Array, Array]:
    schools = columns("eight_schools")
    return schools["est"], schools["se"] ** 2


def _exact(y: Array, V: Array, df: float) -> tuple[Array, Array, Array]:
    """Values of √A, the posterior probability below each, and the posterior means of θ."""
    t, step = np.linspace(-16, 16, 3201, retstep=True)
    prior = ScaledPrior(df, np.zeros((1, 1)))
    data = Averages(y, V, np.ones((1, len(y))))
    height, mu, _ = np.ravel(log_posterior(data, prior, t[:, None])).reshape(3, -1)
    p = np.exp(height - height.max())
    # Below the grid the likelihood is level, so the prior alone gives the weight there.
    p[0] *= 0.5 + 2 / (-df * step)
    p /= p.sum()
    B = V / (V + np.exp(t)[:, None])
    return np.exp((t + step / 2) / 2), p.cumsum(), y - p @ (B * (y - mu[:, None]))


def prior_effect() -> LiveFigure:
    """The exact posterior of √A in two data sets, as the prior leans further toward zero."""
    season = nba()
    cases = [(*_schools(), 40.0), (season.early, np.full(30, season.V), 8.0)]

    def draw(df: float) -> Frame:
        panels, best = [], []
        for y, V, reach in cases:
            x = np.linspace(0, 1, 81) ** 2 * reach
            flat = np.interp(x, *_exact(y, V, -2)[:2])
            root, below, estimate = _exact(y, V, df)
            median = np.interp(0.5, below, root)
            best.append(estimate.max())
            panels.append(
                [
                    line(x, flat, "muted", dashed=True, size=1.5),
                    line(x, np.interp(x, root, below), "shrunk"),
                    points(median, 0.5, "shrunk", names=[f"median {median:.1f}"]),
                    labels(0.62 * reach, 0.5, f"median {median:.1f}", "shrunk"),
                    labels(np.interp(0.2, flat, x), 0.17, "flat prior", "muted"),
                ]
            )
        stats = [
            Stat(f"{best[0]:.1f}", "estimate for school A", "shrunk"),
            Stat(f"{best[1]:.1f}", "estimate for the top team", "shrunk"),
        ]
        return Frame(panels, stats)

    chance = Axis("chance that √A is smaller", 0, 1.03, [0, 0.5, 1], "{:.0%}")
    return LiveFigure(
        draw,
        [
            Panel(Axis("√A (SAT points)", 0, 40, [0, 10, 20, 30]), chance, "8 schools", 260, 198),
            Panel(Axis("√A (points a game)", 0, 8, [0, 2, 4, 6]), chance, "30 teams", 260, 198),
        ],
        alt="As the prior leans toward zero, the eight schools' posterior for the spread of true "
        "means follows it all the way, while the posterior for 30 NBA teams moves only a little.",
        df=Slider("Prior's ν", [-2, -1.5, -1, -0.5, -0.2, -0.05], start=-2, paper=-0.5),
    )


def funnel(*, rng: int) -> LiveFigure:
    """Two samplers on the eight schools, under a prior that is flat in √A."""
    y, V = _schools()
    run = Run(chains=4, draws=400, warmup=0, rng=np.random.default_rng(rng))
    slow = plain(y[None], V[None], ScaledPrior(-1, np.zeros((1, 1))), run).values
    fast = gibbs(y, V, prior=VariancePrior(-1), draws=400, warmup=0, rng=rng)
    chains = {
        "plain": (slow["A"], slow["theta"][..., 0] - slow["mu"][..., 0]),
        "blocked": (fast.draws("A"), fast.draws("theta")[..., 0] - fast.draws("mu")),
    }

    def draw(sampler: str, sweeps: int) -> Frame:
        A, gap = (values.reshape(4, -1)[:, :sweeps] for values in chains[sampler])
        height, gap = np.log10(A).clip(-5, 4) / 2, gap.clip(-50, 50)
        steps = np.arange(1, sweeps + 1)
        trace = [
            line(steps, height[1], "muted", size=1),
            line(steps, height[0], "shrunk", size=1.25),
        ]
        cloud = [
            points(gap[1:].ravel(), height[1:].ravel(), "muted", size=1.2),
            points(gap[0], height[0], "shrunk", size=1.6),
        ]
        stats = [
            Stat(f"{A.size:,}", "draws in four chains"),
            Stat(f"{ess(A):,.0f}", "effective size for A", "shrunk"),
            Stat(f"{rhat(A):.2f}", "R-hat for A"),
        ]
        return Frame([trace, cloud], stats)

    root = Axis("√A (SAT points)", -2.6, 2.4, {p: f"{10.0**p:g}" for p in range(-2, 3)})
    return LiveFigure(
        draw,
        [
            Panel(
                Axis("sweep", 0, 410, [0, 100, 200, 300]),
                root,
                "",
                290,
                210,
                key=[Key("chain 1", "shrunk", "line"), Key("chain 2", "muted", "line")],
            ),
            Panel(
                Axis("school A's θ − μ", -50, 50, [-40, -20, 0, 20, 40]),
                root,
                "",
                290,
                230,
                key=[Key("chain 1", "shrunk"), Key("chains 2 to 4", "muted")],
            ),
        ],
        alt="The draws fill a funnel that narrows as A falls. The plain sampler creeps through it "
        "and lingers in the neck, while the blocked sampler jumps from end to end.",
        sampler=Menu("Sampler", {"Plain": "plain", "Blocked": "blocked"}),
        sweeps=Slider("Sweeps", [10, 30, 100, 200, 400], start=30, paper=400),
    )


def trial(k: int, *, size: int, rng: int) -> pd.DataFrame:
    """Stein's rule and MCMC on the same simulated leagues, with V = 1.

    Groups in a league share their luck, so a standard error is taken across leagues.
    """
    generator, rows = np.random.default_rng(rng), {}
    for ratio in RATIOS:
        theta, y = simulate(np.ones(k), prior_variance=ratio, size=size, rng=generator)
        fits = {
            "Stein": shrink(y, 1, method="stein"),
            "MCMC": gibbs(y, 1, chains=1, draws=400, warmup=5, rng=generator),
        }
        for rule, fit in fits.items():
            low, high = fit.interval()
            risk = np.square(fit.estimate - theta).mean(-1)
            coverage = ((low <= theta) & (theta <= high)).mean(-1)
            errors = [values.std(ddof=1) / np.sqrt(size) for values in (risk, coverage)]
            rows[k, ratio, rule] = [risk.mean(), coverage.mean(), *errors, (high - low).mean()]
    headings = ["risk", "coverage", "risk_se", "coverage_se", "width"]
    return pd.DataFrame(rows, index=headings).T.rename_axis(["k", "ratio", "rule"])


def stein_against_mcmc(study: pd.DataFrame) -> LiveFigure:
    """Risk and coverage from ``trial``, with bars of two standard errors each way."""
    at = np.arange(len(RATIOS))
    roles: dict[str, Role] = {"Stein": "shrunk", "MCMC": "ink"}

    def draw(k: int) -> Frame:
        rows = {rule: study.xs(k).xs(rule, level="rule") for rule in roles}
        panels = []
        for name, promise, words in [("risk", 1, "raw averages"), ("coverage", 0.95, "")]:
            marks: list[Mark] = [line([-0.4, 5.4], promise, "muted", dashed=True, size=1)]
            for shift, (rule, role) in zip((-0.07, 0.07), roles.items(), strict=True):
                value, se = (np.asarray(rows[rule][c]) for c in (name, f"{name}_se"))
                names = [f"{rule}: {v:.3f} ± {2 * s:.3f}" for v, s in zip(value, se, strict=True)]
                x = at + shift * (name == "coverage")  # on a steep line a shift looks like a gap
                marks += [
                    line(x, value, role, size=1.5, dashed=rule == "MCMC"),
                    segments(x, value - 2 * se, x, value + 2 * se, role, size=1.5),
                    points(x, value, role, names=names, size=2.5),
                ]
            ends = [rows[rule][name].iloc[-1] for rule in roles]
            marks.append(labels(5.3, ends, roles, list(roles.values())))
            panels.append([*marks, labels(-0.4, 1.06, words, "muted")] if words else marks)
        stats = [
            Stat(f"{rows[rule].coverage.min():.1%}", f"lowest coverage, {rule}", role)
            for rule, role in roles.items()
        ]
        return Frame(panels, stats)

    x = Axis("true spread against noise, A/V", -0.4, 5.4, {i: f"{RATIOS[i]:g}" for i in at})
    coverage = Axis("coverage of 95% intervals", 0.88, 1.005, [0.9, 0.95, 1], "{:.0%}")
    return LiveFigure(
        draw,
        [
            Panel(x, Axis("risk ÷ kV", 0, 1.12, [0, 0.5, 1]), "", 280, 220, right=52),
            Panel(x, coverage, "", 280, 220, right=52),
        ],
        alt="Stein's rule and MCMC have nearly the same risk unless the true spread is tiny, where "
        "Stein's is lower. MCMC's intervals keep their coverage where Stein's dip below 95%.",
        k=Slider("Number of groups, k", study.index.unique("k"), start=5, paper=30),
    )


def _with_sigmas(y: Array, sd: Array, n: Array | int, games: float, rng: int) -> SampledFit:
    """Fit a σ for each team, with so many imaginary games at the league's pooled variance."""
    pooled = np.average(sd**2, weights=np.broadcast_to(n - 1, sd.shape))
    prior = VariancePrior(games, games * pooled)
    return gibbs_sigmas(y, sd=sd, n=n, sigma_prior=prior, chains=40, draws=100, warmup=30, rng=rng)


def _scores(teams: pd.DataFrame, period: str) -> tuple[Array, Array, Array]:
    """Each team's mean, sd and number of games."""
    n, total, squares = (teams[f"{period}_{c}"].to_numpy() for c in ("games", "points", "squares"))
    return total / n, np.sqrt((squares - total**2 / n) / (n - 1)), n


def own_sigmas(*, rng: int) -> LiveFigure:
    """What a σ for each team does to its interval, and whether later games bear the σs out."""
    teams = load("nba_2006_07_teams")
    (y, sd, n), later = _scores(teams, "article_early"), _scores(teams, "late")[1]
    known = shrink(y, np.average(sd**2, weights=n - 1) / n)
    names = teams.name.to_numpy()
    ends = [sd.argmin(), sd.argmax()]

    def draw(games: int) -> Frame:
        fit = _with_sigmas(y, sd, n, games, rng)
        sigma = np.sqrt(fit.draws("sigma2")).mean((0, 1))
        change = fit.sd / known.sd - 1
        widths = [
            line([4, 19], 0, "muted", dashed=True, size=1),
            points(sd, change, "shrunk", names=names, size=3),
            labels(sd[ends[0]], change[ends[0]] - 0.05, names[ends[0]], "ink", "below", small=True),
            labels(sd[ends[1]], change[ends[1]], names[ends[1]], "ink", "above", small=True),
        ]
        sigmas = [
            segments(sd, sigma, sd, later, "muted", names=names, size=0.75),
            points(sd, later, "true", names=names, size=3),
            points(sd, sigma, "shrunk", names=names, size=3),
        ]
        stats = [
            Stat(f"{abs(fit.estimate - known.estimate).mean():.2f}", "mean move, in points"),
            Stat(f"{fit.sd.mean() / known.sd.mean() - 1:z.0%}".replace("-", "−"), "mean widening"),
            Stat(f"{abs(sigma - later).mean():.1f}", "mean miss in σ", "true"),
        ]
        return Frame([widths, sigmas], stats)

    x = Axis("sd of early games (points)", 4, 19, [5, 10, 15])
    wider = Axis("change in the sd of θ", -0.45, 0.45, {-0.3: "−30%", 0: "0", 0.3: "+30%"})
    return LiveFigure(
        draw,
        [
            Panel(x, wider, "", 280, 210),
            Panel(
                x,
                Axis("σ (points)", 4, 19, [5, 10, 15]),
                "",
                280,
                key=[Key("sd of later games", "true"), Key("estimate of σ", "shrunk")],
            ),
        ],
        alt="With a σ of its own, a team that looked steady gets a shorter interval and an erratic "
        "one a longer. But later games hardly bear out those differences, so σ needs shrinking.",
        games=Slider("Imaginary games, m", [0, 3, 10, 30, 100, 1000], start=0),
    )


def sigmas_on_trial(games: float, *, rng: int) -> pd.DataFrame:
    """For every team-season, the squared errors for later scoring and its sd."""
    parts = []
    for season, teams in load("nba_team_seasons_1975_2019").groupby("season"):
        (y, sd, n), (later, later_sd, _) = _scores(teams, "early"), _scores(teams, "late")
        prior = VariancePrior(games, games * np.mean(sd**2))
        fit = gibbs_sigmas(
            y, sd=sd, n=n, sigma_prior=prior, chains=20, draws=80, warmup=30, rng=rng
        )
        sigma = np.sqrt(fit.draws("sigma2")).mean((0, 1))
        errors = {"scoring": (fit.estimate - later) ** 2, "sigma": (sigma - later_sd) ** 2}
        parts.append(pd.DataFrame({"season": season, **errors}, index=teams.index))
    return pd.concat(parts)
