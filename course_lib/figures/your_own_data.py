"""Figures for "How do I use it tomorrow?"."""

import numpy as np

from course_lib import datasets, shrink
from course_lib.figures.covariate_studies import hide_homes, radon
from course_lib.live import (
    Axis,
    Frame,
    LiveFigure,
    Panel,
    Slider,
    Stat,
    Switch,
    labels,
    line,
    points,
)
from course_lib.models.checks import check_spread


def pooled_or_own() -> LiveFigure:
    """Each county's shrinkage, as σ² goes from the pooled value to that of its own homes."""
    county, homes = radon(), datasets.columns("radon_minnesota")
    group = np.unique(homes["county"], return_inverse=True)[1]
    squares = np.bincount(group, (homes["log_radon"] - county.y[group]) ** 2)
    n = np.bincount(group)
    # One home has no sd of its own.
    some = n > 1
    names, y, n = np.array(county.names)[some], county.y[some], n[some]
    pope = list(names).index("Pope")

    def draw(own: float) -> Frame:
        V = own * squares[some] / (n - 1) / n + (1 - own) * county.V[some]
        B = shrink(y, V, method="moments").shrinkage
        marks = [
            points(np.log(n), B, "shrunk", names=names, size=3),
            labels(np.log(2), B[pope], "Pope", "ink"),
        ]
        stats = [
            Stat(f"{B[pope]:.0%}", "Pope, 2 homes", "shrunk"),
            Stat(f"{B[n.argmax()]:.0%}", f"St Louis, {n.max()} homes"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("homes measured", 0.5, 5, {np.log(m): str(m) for m in (2, 5, 10, 20, 50, 100)}),
        Axis("shrinkage B", -0.04, 1, [0, 0.25, 0.5, 0.75, 1], "{:.0%}"),
    )
    return LiveFigure(
        draw,
        [panel],
        alt="With a pooled standard deviation, shrinkage falls smoothly with the number of homes. "
        "With each county's own, small counties scatter widely, and Pope is hardly shrunk at all.",
        own=Slider("Weight on own variance", np.arange(11) / 10, start=0, paper=1, format="{:.0%}"),
    )


def lopsided_limits() -> LiveFigure:
    """The two arms of each Georgia county's interval, before and after taking logarithms."""
    table = datasets.columns("us_county_cancer")
    some = (table["state"] == "Georgia") & np.isfinite(table["rate_male"])
    y, low, high = (table[f"{part}_male"][some] for part in ("rate", "lcl95", "ucl95"))
    names = [name.removesuffix(" County") for name in table["county"][some]]
    widest = int(np.argmax(high / low))

    def draw(log: bool) -> Frame:
        down, up = (np.log(y / low), np.log(high / y)) if log else (1 - low / y, high / y - 1)
        width = np.log(high / low)
        marks = [
            line([0, 1.7], 1, "muted", dashed=True, size=1),
            points(width, up / down, "observed", names=names, size=2.5),
            labels(1.45, 1, "equal arms", "muted", "below"),
            labels(width[widest], (up / down)[widest], names[widest], "ink", "left"),
        ]
        stats = [
            Stat(f"{np.median(up / down):.2f}", "median county"),
            Stat(f"{(up / down)[widest]:.2f}", "widest interval"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("upper limit ÷ lower limit", 0, 1.7, {np.log(m): str(m) for m in (1, 1.5, 2, 3, 5)}),
        Axis("upper arm ÷ lower arm", 0.6, 4, [1, 2, 3, 4]),
    )
    return LiveFigure(
        draw,
        [panel],
        alt="The wider a county's interval, the more its upper arm exceeds its lower arm. Taking "
        "logarithms makes the arms nearly equal, except in the least precise county.",
        log=Switch("Take logarithms"),
    )


def wrong_errors(*, rng: int) -> LiveFigure:
    """What a standard error that is wrong by a common factor does to the counties."""
    county, split = radon(), hide_homes(splits=400, rng=rng)

    def draw(factor: float) -> Frame:
        V = factor**2 * county.V
        fit = shrink(county.y, V, method="moments")
        alarm = check_spread(county.y, V, fit.prior_mean, fit.prior_variance).alarm
        guess = shrink(split.y, factor**2 * split.V, method="moments").estimate
        marks = [
            line([0.3, 2.7], [0.3, 2.7], "muted", dashed=True, size=1),
            points(county.y, fit.estimate, "shrunk", names=county.names, size=3),
            labels(2.6, 2.7, "no shrinking", "muted", "left"),
        ]
        stats = [
            Stat(f"{np.median(fit.shrinkage):.0%}", "median shrinkage", "shrunk"),
            Stat(f"{split.error(guess):.3f}", "error on hidden homes"),
            Stat("alarm" if alarm else "silent", "spread check"),
        ]
        return Frame([marks], stats)

    ticks = [0.5, 1, 1.5, 2, 2.5]
    panel = Panel(
        Axis("county's average (log pCi/L)", 0.3, 2.8, ticks),
        Axis("shrunk estimate (log pCi/L)", 0.3, 2.8, ticks),
    )
    factors = [0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3]
    return LiveFigure(
        draw,
        [panel],
        alt="Standard errors that are too small leave the counties unshrunk and raise no alarm. "
        "Ones that are too large flatten every county to the mean. Both predict new homes worse.",
        factor=Slider("Multiply standard errors by", factors, start=1, paper=0.25),
    )
