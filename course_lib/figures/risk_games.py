"""Two games with invented abilities, which show what Stein's theorem says about risk."""

import numpy as np

from course_lib import shrink, stein_risk
from course_lib.examples import baseball
from course_lib.figures import batting
from course_lib.live import (
    Axis,
    ChoiceGuess,
    Frame,
    Handles,
    Key,
    LiveFigure,
    Panel,
    Stat,
    Step,
    Steps,
    ask,
    cloud,
    labels,
    line,
    points,
    segments,
)
from course_lib.live.marks import Mark, Role

_STORY = [
    Step(
        "Start afresh",
        "Here are 18 [true abilities](true), in order. In a simulation we know them, so we can "
        "measure errors exactly.",
    ),
    Step(
        "Draw luck",
        "Each player bats 45 times. His [average](observed) is his ability plus luck, so the "
        "averages spread wider than the abilities.",
    ),
    Step(
        "Shrink",
        "Stein's rule sees only the [averages](observed). It picks B, and moves them to these "
        "[estimates](shrunk).",
    ),
    Step("Score", "Square each miss and add. One season gives each rule one SSE, and so one dot."),
    Step("Another season", "The same abilities, with new luck, give two new scores."),
    Step("Ten seasons", "The scores jump about. Each line is the mean of a rule's scores so far."),
    Step("A hundred", "The dots are as scattered as ever, but the two means have nearly settled."),
    Step("A thousand", "The level at which a rule's mean score settles is its risk."),
]
#: How many seasons have been scored at each step.
_SCORED = [0, 0, 0, 1, 2, 10, 100, 1000]


def season_by_season(*, rng: int) -> LiveFigure:
    """One simulated season, and then more, until the mean SSE settles at the risk."""
    season, rounds = baseball(), 3
    theta, rank = np.sort(season.later), np.arange(1, len(season.later) + 1)
    y = np.random.default_rng(rng).normal(theta, np.sqrt(season.V), (rounds, 1000, len(theta)))
    estimate = shrink(y, season.V, method="stein").estimate
    sse: dict[Role, np.ndarray] = {
        "observed": np.sum((y - theta) ** 2, axis=-1),
        "shrunk": np.sum((estimate - theta) ** 2, axis=-1),
    }

    def players(run: int, step: int) -> list[Mark]:
        latest = run, max(_SCORED[step] - 1, 0)
        misses = [
            segments(rank - 0.15, theta, rank - 0.15, y[latest], "observed"),
            segments(rank + 0.15, theta, rank + 0.15, estimate[latest], "shrunk"),
        ]
        dots = [
            points(rank, theta, "true", size=3.5),
            points(rank - 0.15, y[latest], "observed", size=3.5),
            points(rank + 0.15, estimate[latest], "shrunk", size=3),
        ]
        return misses * (step >= 3) + dots[: step + 1]

    def scores(run: int, count: int) -> list[Mark]:
        seasons = np.arange(1, count + 1)
        some = np.unique(np.geomspace(1, count, 60).round().astype(int)) - 1
        marks = []
        for role, each in sse.items():
            so_far = each[run, :count].cumsum() / seasons
            marks += [
                (points if count <= 10 else cloud)(np.log10(seasons), each[run, :count], role)
            ]
            marks += [line(np.log10(seasons[some]), so_far[some], role, size=2.5)]
        return marks

    def draw(at: int) -> Frame:
        run, step = divmod(at, len(_STORY))
        count = _SCORED[step]
        raw, stein = (f"{each[run, :count].mean():.3f}" if count else "?" for each in sse.values())
        stats = [
            Stat(f"{count:,}", "scored so far"),
            Stat(raw, "mean SSE, averages", "observed"),
            Stat(stein, "mean SSE, Stein", "shrunk"),
        ]
        return Frame([players(run, step), scores(run, count) if count else []], stats)

    panels = [
        Panel(
            Axis("", 0.4, len(theta) + 0.6),
            batting.axis("the latest season, player by player", 0, 0.56, [0.1, 0.3, 0.5]),
            height=230,
            phone_height=195,
            key=[Key("ability", "true"), Key("average", "observed"), Key("estimate", "shrunk")],
        ),
        Panel(
            Axis("season", -0.08, 3.05, {0: "1", 1: "10", 2: "100", 3: "1,000"}),
            Axis("SSE", 0, 0.28, [0, 0.1, 0.2]),
            height=230,
            phone_height=185,
        ),
    ]
    return LiveFigure(
        draw,
        panels,
        alt="Simulated seasons are scored one by one. Each rule's score varies widely, but its "
        "mean settles, and Stein's settles at well under half that of the raw averages.",
        at=Steps(_STORY, rounds=rounds),
    )


def beat_the_theorem(*, rng: int) -> LiveFigure:
    """The reader sets the true abilities. The risk depends only on how far they spread."""
    season = baseball()
    k, V = len(season.early), season.V
    sds = np.append(np.linspace(0, 0.2, 101), np.linspace(0.21, 0.52, 32))
    noise = np.random.default_rng(rng).normal(0, np.sqrt(V), (4000, k))
    # Shrinking toward the mean is one estimate left alone, and k − 1 shrunk toward zero.
    risks = V * (1 + stein_risk(k - 1, sds * np.sqrt((k - 1) / V)))
    ceiling = [
        line([0, sds[-1]], k * V, "observed"),
        labels(0, k * V, "averages", "observed", "above"),
    ]

    def draw(variance: float) -> Frame:
        at = abs(sds**2 - variance).argmin()
        theta = sds[at] * (season.later - season.later.mean()) / season.later.std(ddof=1)
        errors = shrink(theta + noise, V, method="stein").estimate - theta
        lost = np.mean(np.sum(errors**2, axis=1) > np.sum(noise**2, axis=1))
        stats = [
            Stat(f"{k * V:.4f}", "risk of the averages", "observed"),
            Stat(f"{risks[at]:.4f}", "risk of Stein's rule", "shrunk"),
            Stat(f"{lost:.0%}" if lost >= 0.01 else "<1%", "of seasons Stein loses", "miss"),
        ]
        so_far = [*range(0, at, 5), at]  # the whole curve would end the game
        curve = [
            line(sds[so_far], risks[so_far], "shrunk", size=1),
            points(sds[at], risks[at], "shrunk", size=5),
        ]
        return Frame([[], ceiling + curve], stats)

    abilities = Handles(
        season.names,
        {batting.average(x): x for x in np.linspace(0, 1, 51).tolist()},
        {"As in 1970": season.later, "All alike": 0.26, "One star": [1] + [0.26] * (k - 1)},
        scores=sds**2,
        between=lambda a, b: (a - b) ** 2 / (k * (k - 1)),  # which adds up to their variance
        role="true",
    )
    panels = [
        Panel(
            batting.axis("true ability", -0.04, 1.04, [0, 0.25, 0.5, 0.75, 1]),
            batting.surnames(season.names),
            height=380,
            phone_height=325,
        ),
        Panel(
            Axis("sd of the true abilities", -0.01, 0.53, [0, 0.25, 0.5]),
            Axis("risk", 0, 0.1, [0, 0.05]),
            height=380,
            phone_height=135,
        ),
    ]
    return LiveFigure(
        draw,
        panels,
        alt="Eighteen true abilities that you can drag, beside the risks of the raw averages and "
        "of Stein's rule for those abilities. Stein's risk grows as the abilities spread apart.",
        variance=abilities,
    )


def can_it_be_beaten() -> LiveFigure:
    options = {
        "Yes, a lone star": "That is hard on the star, but the other 17 gain more than he loses.",
        "Yes, two far camps": "That comes closest, but it falls short.",
        "No, none": "Right.",
    }
    return ask(ChoiceGuess(name="beat-the-theorem", options=options))
