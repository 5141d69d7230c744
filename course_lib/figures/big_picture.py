"""Figures for "The big picture"."""

import numpy as np

from course_lib.examples import nba, nba_seasons
from course_lib.figures import regression_lines
from course_lib.live import (
    Axis,
    Frame,
    Key,
    LiveFigure,
    Menu,
    Panel,
    Slider,
    Stat,
    Step,
    Steps,
    Switch,
    band,
    labels,
    line,
    points,
    segments,
)
from course_lib.live.marks import Mark, Role
from course_lib.plots import COLORS, Still

_GAMES = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 82]


def _bell(mean: float, variance: float, role: Role) -> list[Mark]:
    z = np.linspace(-3.6, 3.6, 49)
    x, height = mean + z * np.sqrt(variance), np.exp(-(z**2) / 2)
    return [band(x, 0, height, role), line(x, height, role)]


def four_panels() -> LiveFigure:
    """The two levels of the model, and the same two turned around."""
    season = nba()
    mu, seen = season.early.mean(), season.early.max()
    example = 104

    def draw(A: float, n: int, step: int) -> Frame:
        V = season.sigma2 / n
        B = V / (V + A)
        mean = B * mu + (1 - B) * seen

        def panel(centre: float, variance: float, role: Role, *more: Mark) -> list[Mark]:
            sd = labels(72, 0.6, f"sd {np.sqrt(variance):.1f}", role)
            return [*_bell(centre, variance, role), sd, *more]

        def pin(x: float, text: str, role: Role) -> tuple[Mark, Mark]:
            return line(x, [0, 1.05], role, dashed=True, size=1), labels(x, 1, text, role, "above")

        league = pin(mu, "μ", "muted")
        panels = [
            panel(mu, A, "true", *league),
            panel(example, V, "observed", *pin(example, f"θ = {example}", "true")),
            panel(mu, V + A, "observed", *league),
            panel(mean, (1 - B) * V, "shrunk", *league, *pin(seen, f"y = {seen:g}", "observed")),
        ]
        stats = [
            Stat(f"{V:.1f}" if step >= 1 else "?", "noise V = σ²/n", "observed"),
            Stat(f"{B:.2f}" if step >= 2 else "?", "shrinkage B = V/(V + A)"),
            Stat(f"{mean:.1f}" if step >= 3 else "?", f"best guess, given {seen:g}", "shrunk"),
        ]
        return Frame([marks if i <= step else [] for i, marks in enumerate(panels)], stats)

    story = [
        Step(
            "Start again",
            "Teams really differ. Their [true means](true) spread about the league's mean μ, "
            "with variance A.",
        ),
        Step(
            "Add luck",
            f"Take one team, whose [true mean](true) is {example}. Its [average](observed) "
            "scatters about that, with variance V.",
        ),
        Step(
            "See every team",
            "All the [averages](observed) together have both kinds of spread, V + A. "
            "Luck's share of it is B.",
        ),
        Step(
            "Turn it around",
            f"Now we see an [average](observed) of {seen:g}. Our [best guess](shrunk) at the "
            "truth lies the share B of the way back to μ.",
        ),
    ]
    titles = ["1. True means", "2. One team's luck", "3. All the averages", "4. What we learn"]
    x = Axis("", 72, 126, [80, 100, 120])
    return LiveFigure(
        draw,
        [Panel(x, Axis("", 0, 1.35), title, height=150, phone_height=125) for title in titles],
        alt="Four bell curves: true means, one team's luck, all the averages, and the posterior "
        "for a team that averaged 108. The posterior moves from the league mean toward 108 as "
        "teams differ more or play more games.",
        A=Slider("Variance between teams, A", [0.5, 1, 2, 4, 7, 11, 14, 20, 30, 45, 60], start=14),
        n=Slider("Games played, n", _GAMES, start=10),
        step=Steps(story),
        pairs=True,
    )


def two_regressions(*, rng: int) -> LiveFigure:
    """Simulated teams, showing that the best line for θ given y is not the diagonal."""
    season = nba()
    mu, A = season.early.mean(), season.stein.prior_variance
    talent, luck = np.random.default_rng(rng).standard_normal((2, 300))
    theta, x = mu + np.sqrt(A) * talent, np.array([70.0, 127.0])

    def draw(n: int) -> Frame:
        V = season.sigma2 / n
        B, y = V / (V + A), theta + np.sqrt(V) * luck
        top = y >= np.quantile(y, 0.9)
        marks = [
            points(y[~top], theta[~top], "muted", size=2.2),
            points(y[top], theta[top], "ink", size=2.8),
            line(x, x, "observed"),
            line(x, mu + (1 - B) * (x - mu), "shrunk"),
            labels(70, 114.5, "diagonal: θ = y", "observed"),
            labels(70, 112, f"best line: slope {1 - B:.2f}", "shrunk"),
        ]
        stats = [
            Stat(f"{y[top].mean():.1f}", "the top 30 averaged", "observed"),
            Stat(f"{mu + (1 - B) * (y[top].mean() - mu):.1f}", "the line predicts", "shrunk"),
            Stat(f"{theta[top].mean():.1f}", "their true mean", "true"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("observed average y (points a game)", 70, 127, [80, 90, 100, 110, 120]),
        Axis("true mean θ of 300 simulated teams", 80, 116, [80, 90, 100, 110]),
        height=360,
        phone_height=320,
    )
    return LiveFigure(
        draw,
        [panel],
        alt="True means against observed averages for simulated teams. The highest averages lie "
        "below the diagonal, along a flatter line of slope 1 − B that steepens with more games.",
        n=Slider("Games played, n", _GAMES[1:], start=10),
    )


def chi_square() -> Still:
    """Where the NBA's X² falls, among the values that identical teams would give."""
    from scipy.stats import chi2

    season = nba()
    df, observed = len(season.early) - 1, len(season.early) * season.early.var() / season.V
    x = np.linspace(0, 70, 141)
    still = Still(
        f"The chi-square density on {df} degrees of freedom. The observed value, {observed:.1f}, "
        "lies far out in its right tail, so the teams really differ.",
        height=2.2,
    )
    with still.axes() as ax:
        ax.fill_between(x, chi2.pdf(x, df), color=COLORS["muted"], alpha=0.14, linewidth=0)
        ax.plot(x, chi2.pdf(x, df), color=COLORS["muted"])
        ax.text(df - 1, 0.056, "if all teams were alike", ha="center", color=COLORS["muted"])
        ax.vlines(observed, 0, 0.025, color=COLORS["observed"], linewidth=2)
        ax.text(observed, 0.027, f"2006-07\n{observed:.1f}", ha="center", color=COLORS["observed"])
        ax.set(xlabel="X² = S/V", yticks=[], ylim=(0, 0.062), xlim=(0, 70))
    return still


def early_and_late() -> LiveFigure:
    """The article's Figure 2."""
    season = nba()
    y, later = season.early, season.later
    x = np.linspace(87, 111, 25)
    extremes = [y.argmin(), y.argmax()]
    best = regression_lines.least_squares(season, x)

    def draw(bands: str, hindsight: bool) -> Frame:
        marks = [
            *regression_lines.classical(season, x, bands=bands == "classical"),
            *regression_lines.stein(season, x, bands=bands == "stein"),
            points(y, later, "true", names=season.names),
            labels(y[extremes], later[extremes], np.take(season.names, extremes), "ink", "above"),
            labels(89.5, 88.5, "classical", "observed"),
            labels(109, regression_lines.stein_line(season, x)[0][-3], "Stein", "shrunk", "above"),
        ]
        if hindsight:
            marks += [
                line(x, best, "ink", dashed=True, size=1.5),
            ]
        fitted = regression_lines.least_squares(season, y)
        stats = [
            Stat(f"{season.sse(y):.0f}", "SSE, classical", "observed"),
            Stat(f"{season.sse(season.stein.estimate):.0f}", "SSE, Stein", "shrunk"),
            Stat(f"{season.sse(fitted):.0f}" if hindsight else "?", "SSE, least squares"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("points a game before 21 November", x[0], x[-1], [90, 95, 100, 105, 110]),
        Axis("points a game afterward", 85, 115, [85, 95, 105, 115]),
        height=400,
        phone_height=350,
        key=[Key("least squares", "ink", "dashed")],
    )
    return LiveFigure(
        draw,
        [panel],
        alt="Later against early scoring for 30 teams in 2006-07. Stein's line, drawn from early "
        "games alone, nearly matches the least-squares line. Phoenix lies far above both.",
        bands=Menu(
            "Prediction bands (±1 and ±1.96 sd)",
            {"Stein's": "stein", "Classical": "classical", "Neither": ""},
        ),
        hindsight=Switch("Show the least-squares line"),
    )


def every_season() -> LiveFigure:
    """Figure 2 for any season, beside the record of them all."""
    seasons = nba_seasons()
    years = np.array(list(seasons))
    ratios = np.array([s.sse(s.stein.estimate) / s.sse(s.early) for s in seasons.values()])
    x = np.array([-20.0, 28.0])

    def draw(year: int) -> Frame:
        season, so_far = seasons[year], years <= year
        mean, slope = season.early.mean(), 1 - season.stein.shrinkage[0]
        best = regression_lines.least_squares(season, x + mean) - mean
        scatter = [
            line(x, x, "observed"),
            line(x, slope * x, "shrunk"),
            line(x, best, "ink", dashed=True, size=1.5),
            points(season.early - mean, season.later - mean, "true", names=season.names, size=3),
            labels(-20, 25, "classical: slope 1", "observed"),
            labels(-20, 21.5, f"Stein: {slope:.2f}", "shrunk"),
            labels(-20, 18, f"least squares: {np.diff(best)[0] / np.diff(x)[0]:.2f}", "ink"),
        ]
        record = [
            line([1973, 2021], 1, "observed"),
            segments(years[so_far], 1, years[so_far], ratios[so_far], "muted"),
            points(years[so_far], ratios[so_far], "shrunk", names=years[so_far], size=2.5),
            points(year, ratios[so_far][-1], "shrunk", size=6),
            labels(2021, 1.1, "below this line, Stein wins", "observed", "left"),
        ]
        stats = [
            Stat(f"{season.sse(season.early):.0f}", "SSE, classical", "observed"),
            Stat(f"{season.sse(season.stein.estimate):.0f}", "SSE, Stein", "shrunk"),
            Stat(f"{np.sum(ratios[so_far] < 1)} of {so_far.sum()}", "seasons won by Stein so far"),
        ]
        return Frame([scatter, record], stats)

    ticks = [-20, -10, 0, 10, 20]
    panels = [
        Panel(
            Axis("first 10 games: points above the early mean", -20, 28, ticks),
            Axis("later games: points above the early mean", -20, 28, ticks),
            height=340,
            phone_height=300,
        ),
        Panel(
            Axis("season", 1973, 2021, [1980, 1990, 2000, 2010]),
            Axis("Stein's SSE ÷ classical SSE", 0, 1.2, [0, 0.5, 1]),
            height=340,
            phone_height=180,
        ),
    ]
    return LiveFigure(
        draw,
        panels,
        alt=f"Stein's rule has the smaller squared error in {np.sum(ratios < 1)} of "
        f"{len(years)} NBA seasons, usually by about a third.",
        year=Slider("Season ending in", years, start=years[0], paper=years[-1]),
    )
