"""The figure on the front page."""

import numpy as np

from course_lib.examples import nba_seasons
from course_lib.live import Axis, Frame, LiveFigure, Panel, Slider, Stat, points, segments


def pull_together() -> LiveFigure:
    """The last season in our NBA table, so that no chapter's result is given away."""
    seasons = nba_seasons()
    season = seasons[max(seasons)]
    y, later, names = season.early, season.later, season.names

    def draw(B: float) -> Frame:
        estimate = y - B * (y - y.mean())
        marks = [
            segments(y, 2, estimate, 1, "muted", names=names),
            segments(estimate, 1, later, 0, "muted", names=names),
            points(y, 2, "observed", names=names),
            points(estimate, 1, "shrunk", names=names),
            points(later, 0, "true", names=names),
        ]
        change = season.sse(estimate) / season.sse(y) - 1
        stats = [
            Stat(f"{season.sse(estimate):.0f}", "total squared error", "shrunk"),
            Stat(f"{abs(change):.0%} {'more' if change > 0 else 'less'}", "than with no pull"),
        ]
        return Frame([marks], stats)

    everything = np.concatenate([y, later])
    panel = Panel(
        Axis("points a game", everything.min() - 1, everything.max() + 1, [100, 110, 120]),
        Axis("", -0.15, 2.1, {2: "first games", 1: "forecast", 0: "the rest"}),
        height=250,
        phone_height=220,
    )
    return LiveFigure(
        draw,
        [panel],
        alt="Thirty teams' early scoring averages are pulled toward their mean. As forecasts for "
        "the rest of the season they improve, until they have been pulled a little over half way.",
        B=Slider("Pull them together", np.linspace(0, 1, 21), start=0, paper=0.6, format="{:.0%}"),
    )
