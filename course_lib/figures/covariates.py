"""Figures for "Shrink toward what?"."""

import numpy as np

from course_lib import shrink
from course_lib.figures.covariate_studies import SEASONS, bcg, junk_study, radon, season_start
from course_lib.live import (
    Axis,
    Frame,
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
from course_lib.live.marks import Role


def tilting_target() -> LiveFigure:
    """The BCG trials, shrunk toward a line whose slope the reader sets."""
    names, y, V, latitude = bcg()
    # Trials at one latitude are drawn side by side, or their strokes would merge.
    twins = latitude[:, None] == latitude
    at = latitude + 0.5 * (np.tril(twins, -1).sum(1) - np.triu(twins, 1).sum(1))
    ends = np.array([8.0, 60.0])

    def draw(fall: float) -> Frame:
        fit = shrink(y + fall * latitude, V, method="moments")
        target, estimate = fit.prior_mean[0] - fall * ends, fit.estimate - fall * latitude
        spread = np.sqrt(fit.prior_variance)
        marks = [
            band(ends, target - spread, target + spread, "muted"),
            line(ends, 0, "muted", dashed=True, size=1),
            line(ends, target, "ink"),
            segments(at, y, at, estimate, "shrunk", names=names),
            points(at, y, "observed", names=names),
            points(at, estimate, "shrunk", names=names, size=3),
            labels(60, 0.1, "no effect", "muted", "left"),
            labels(60, target[1], "target", "ink"),
            labels(at[11], y[11], "observed", "observed"),
            labels(at[6], estimate[6], "shrunk", "shrunk"),
        ]
        stats = [
            Stat(f"{fit.prior_variance:.2f}", "A, variance about the target"),
            Stat(f"{fit.shrinkage.mean():.2f}", "average shrinkage", "shrunk"),
        ]
        return Frame([marks], stats)

    ratios = {np.log(ratio): f"{ratio:g}" for ratio in (0.125, 0.25, 0.5, 1, 2)}
    panel = Panel(
        Axis("latitude (degrees from the equator)", 8, 60, [10, 20, 30, 40, 50, 60]),
        Axis("risk ratio (log scale)", -2.3, 0.8, ratios),
        height=340,
        right=56,
    )
    falls = np.arange(13) * 0.005
    return LiveFigure(
        draw,
        [panel],
        alt="Thirteen vaccine trials against latitude. When the target tilts to follow them, the "
        "variance left about it falls by more than half, and each trial is shrunk harder.",
        fall=Slider("Fall in the target per degree", falls, start=0, paper=0.03, format="{:.3f}"),
    )


def counties() -> LiveFigure:
    """Minnesota's counties, shrunk toward the state's mean or toward a line in soil uranium."""
    names, y, V, x = radon()
    ends = [x.argmin(), x.argmax()]
    low, high = names.index("Faribault"), names.index("Lake of the Woods")

    def draw(uranium: bool) -> Frame:
        fit = shrink(y, V, covariates=x if uranium else None, method="moments")
        pair = [low, high]
        marks = [
            segments(x, y, x, fit.estimate, "muted", names=names, size=0.5),
            line(x[ends], fit.prior_mean[ends], "ink", size=1.5),
            points(x, y, "observed", names=names, size=2.5),
            points(x, fit.estimate, "shrunk", names=names, size=2.5),
            segments(x[pair], y[pair], x[pair], fit.estimate[pair], "ink", size=2),
            segments(x[pair], y[pair], x[pair], [0.35, 2.3], "ink", size=0.5),
            labels(x[low], 0.35, names[low], "ink", "below"),
            labels(-0.92, 2.4, names[high], "ink"),
            labels(x.max(), fit.prior_mean[ends[1]], "target", "ink"),
            labels(x[y.argmax()], y.max(), "observed", "observed", "left"),
        ]
        stats = [
            Stat(f"{fit.prior_variance:.3f}", "A, variance about the target"),
            Stat(f"{fit.shrinkage.mean():.2f}", "average shrinkage", "shrunk"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("soil uranium (log)", -0.95, 0.58, [-0.8, -0.4, 0, 0.4]),
        Axis("county's radon (log pCi/L)", 0, 2.8, [0, 1, 2]),
        height=380,
        right=50,
    )
    return LiveFigure(
        draw,
        [panel],
        alt="Radon in 85 counties rises with soil uranium. Shrunk toward the mean, the estimates "
        "form a loose cloud; shrunk toward the regression, they lie close along its line.",
        uranium=Switch("Use soil uranium"),
    )


def schedules() -> LiveFigure:
    """How much an easy start flatters a team, and how four rules predict its later scoring."""
    lengths = (5, 10, 15, 20)
    starts = {(s, games): season_start(s, games) for s in SEASONS for games in lengths}
    rules = list(starts[SEASONS[0], 10].predictions())
    rows = np.arange(len(rules))

    def draw(seasons: tuple[int, ...], games: int) -> Frame:
        chosen = [starts[season, games] for season in seasons]
        names = [f"{name} {season}" for season in seasons for name in starts[season, games].names]
        schedule = np.concatenate([s.home + s.opponents for s in chosen])
        fall = np.concatenate([s.y - s.later for s in chosen])
        sse = np.sum([[s.sse(guess) for guess in s.predictions().values()] for s in chosen], 0)
        share = sse / sse[0]
        cloud = [
            line([-5, 5], [-5, 5], "ink", dashed=True, size=1),
            points(schedule, fall, "observed", names=names, size=2.5),
            labels(5, 7, "slope 1", "ink", "left"),
        ]
        bars = [
            segments(0, 0, 1, 0, "observed", size=8),
            segments(0, rows[1:], share[1:], rows[1:], "shrunk", size=8),
            labels(
                0, rows - 0.3, [f"{r}: {e:.0f}" for r, e in zip(rules, sse, strict=True)], "ink"
            ),
        ]
        stats = [
            Stat(f"{schedule.std():.1f}", "sd of schedule (points)"),
            Stat(f"{np.sqrt(np.mean([s.V for s in chosen])):.1f}", "sd of luck (points)"),
        ]
        return Frame([cloud, bars], stats)

    panels = [
        Panel(
            Axis("help from the schedule (points a game)", -5, 5, [-4, -2, 0, 2, 4]),
            Axis("early less later scoring (points)", -20, 20, [-20, -10, 0, 10, 20]),
            phone_height=230,
        ),
        Panel(
            Axis("SSE, as a share of own average's", 0, 1.05, [0, 0.5, 1], "{:.0%}"),
            Axis("", 3.4, -0.7),
            phone_height=210,
        ),
    ]
    options = {"All four": SEASONS} | {f"{s - 1}-{s % 100}": (s,) for s in SEASONS}
    return LiveFigure(
        draw,
        panels,
        alt="The schedule moves a team's early scoring far less than luck does. Shrinking removes "
        "much of the error; subtracting the schedule adds little, and shrinking toward it loses.",
        seasons=Menu("Season", options),
        games=Slider("Games so far", lengths, start=10),
    )


def junk(*, rng: int) -> LiveFigure:
    """The error and coverage of Stein's rule as useless covariates are added."""
    study = junk_study(size=2000, rng=rng)
    counts = np.arange(len(study[False].error))

    def draw(count: int, choose: bool) -> Frame:
        errors = [
            line(counts, 1, "observed"),
            labels(0, 1.05, "no shrinking", "observed"),
            labels(11, 0.62, "fixed in advance", "shrunk"),
        ]
        covers = [line(counts, 0.95, "muted", dashed=True, size=1)]
        covers += [labels(0, 0.98, "promised: 95%", "muted")]
        role: Role = "shrunk"
        for chosen in sorted({False, choose}):
            trial, role = study[chosen], "miss" if chosen else "shrunk"
            for marks, values in ((errors, trial.error), (covers, trial.coverage)):
                marks += [line(counts, values, role), points(count, values[count], role, size=5)]
        if choose:
            errors.append(labels(6, 0.9, "chosen", "miss"))
            covers.append(labels(6, 0.72, "chosen", "miss", "below"))
        stats = [
            Stat(f"{trial.error[count]:.2f}", "squared error", role),
            Stat(f"{trial.A[count]:.2f}", "mean estimate of A = 1", role),
            Stat(f"{trial.coverage[count]:.0%}", "coverage", role),
        ]
        return Frame([errors, covers], stats)

    x = Axis("useless covariates", -0.5, 20.5, [0, 5, 10, 15, 20])
    panels = [
        Panel(x, Axis("squared error per group", 0.4, 1.12, [0.4, 0.6, 0.8, 1]), phone_height=220),
        Panel(x, Axis("coverage", 0.6, 1.02, [0.6, 0.7, 0.8, 0.9, 1], "{:.0%}"), phone_height=220),
    ]
    return LiveFigure(
        draw,
        panels,
        alt="Useless covariates fixed in advance raise the error slowly and leave coverage intact. "
        "Chosen for their fit, a handful undo most of the gain and the intervals fail.",
        count=Slider("Useless covariates", counts.tolist(), start=1, paper=5),
        choose=Switch("Choose the best of 50"),
    )
