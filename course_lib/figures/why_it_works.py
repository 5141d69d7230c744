"""Figures for "Why it works". Everything here is simulated or exact, with V = 1."""

import numpy as np

from course_lib import shrink
from course_lib.live import (
    Axis,
    Frame,
    Key,
    LiveFigure,
    Panel,
    Slider,
    Stat,
    Switch,
    labels,
    line,
    points,
    segments,
)
from course_lib.models.risk import stein_risk

_SIZE = "typical true mean (standard errors from 0)"
_RATIO = "risk ÷ classical risk"


def bias_and_variance() -> LiveFigure:
    """The two parts of the risk of a fixed shrinkage."""
    B = np.linspace(0, 1, 41)

    def draw(size: float) -> Frame:
        variance, bias = (1 - B) ** 2, (B * size) ** 2
        best = 1 / (1 + size**2)
        marks = [
            line([0, 1], 1, "muted", dashed=True, size=1),
            line(B, variance, "observed"),
            line(B, bias, "miss"),
            line(B, variance + bias, "shrunk", size=3),
            points(best, 1 - best, "shrunk", size=6, names=f"Least risk, at B = {best:.2f}"),
        ]
        stats = [
            Stat(f"{best:.2f}", "the best B", "shrunk"),
            Stat(f"{best:.0%}", "of the risk removed there"),
        ]
        return Frame([marks], stats)

    return LiveFigure(
        draw,
        [
            Panel(
                Axis("shrinkage B", 0, 1, [0, 0.25, 0.5, 0.75, 1]),
                Axis(_RATIO, 0, 1.6, [0, 0.5, 1, 1.5]),
                key=[
                    Key("risk", "shrunk", "line"),
                    Key("variance", "observed", "line"),
                    Key("squared bias", "miss", "line"),
                ],
            )
        ],
        alt="As B leaves zero, variance falls at once while squared bias starts flat. Their sum "
        "therefore always dips below the classical risk, however far the truth is from the target.",
        size=Slider(
            "Typical true mean, in standard errors", np.arange(17) / 4, start=1, format="{:.2f}"
        ),
    )


def too_long(*, rng: int) -> LiveFigure:
    """Where y falls, along θ and away from it, as the number of dimensions grows."""

    def draw(k: int) -> Frame:
        y = 1 + np.random.default_rng([rng, k]).standard_normal((120, k))
        along, away = y.mean(axis=1), y.std(axis=1)  # θ is (1, ..., 1), and lengths are per √k
        kept = 1 - shrink(y, 1, target=0, method="stein").shrinkage[:, 0]
        angle = np.linspace(0, np.pi, 61)
        marks = [
            line(np.cos(angle), np.sin(angle), "true", dashed=True, size=1),
            points(along, away, "observed", size=2.2),
            points(kept * along, kept * away, "shrunk", size=2.2),
            points(1, 0, "true", size=7, names="The true means"),
            points(0, 0, "ink", names="The target"),
            labels(1.03, 0.06, "θ", "true"),
        ]
        length = np.mean(y**2, axis=1)
        stats = [
            Stat(f"{length.mean():.2f}", "mean of ‖y‖²/k", "observed"),
            Stat(f"{length.std():.2f}", "its sd", "observed"),
            Stat(f"{np.mean(length > 1):.0%}", "of the y are too long"),
        ]
        return Frame([marks], stats)

    panel = Panel(
        Axis("distance along θ, divided by √k", -1.2, 3.2, [-1, 0, 1, 2, 3]),
        Axis("distance away from that line, divided by √k", -0.08, 2.4, [0, 1, 2]),
        height=420,
        phone_height=270,
        key=[
            Key("averages y", "observed"),
            Key("Stein's estimates", "shrunk"),
            Key("as long as θ", "true", "dashed"),
        ],
    )
    return LiveFigure(
        draw,
        [panel],
        alt="With many means, the vector of averages lands in a tight cluster off to the side of "
        "the truth, and is always too long. Shortening it brings it closer to the truth.",
        k=Slider("Number of means, k", [3, 5, 10, 20, 50, 100, 300, 1000], start=3, paper=100),
    )


def dimensions() -> LiveFigure:
    """The exact risk of B = min(1, cV/S), for any k and c."""
    size = np.linspace(0, 5, 51)

    def draw(k: int, c: float) -> Frame:
        ratio = stein_risk(k, size * np.sqrt(k), c=c) / k
        worse = ratio > 1 + 1e-7
        marks = [
            line([0, 5], 1, "observed"),
            segments(size[worse], 1, size[worse], ratio[worse], "miss", size=3),
            line(size, ratio, "shrunk"),
            labels(5, 0.9, "classical", "observed", "left"),
        ]
        stats = [
            Stat(f"{ratio[0]:.2f}", "risk ratio when the target is right", "shrunk"),
            Stat(
                f"{ratio.max():.3f}", "the highest ratio shown", "miss" if worse.any() else "shrunk"
            ),
        ]
        return Frame([marks], stats)

    return LiveFigure(
        draw,
        [Panel(Axis(_SIZE, 0, 5, range(6)), Axis(_RATIO, 0, 1.6, [0, 0.5, 1, 1.5]))],
        alt="With one or two means, every shrinking rule's risk rises above the classical risk "
        "somewhere. From three means on, a modest constant keeps it below everywhere.",
        k=Slider("Number of means, k", [1, 2, 3, 5, 10, 20], start=1, paper=3),
        c=Slider("The constant, c", [0.25, 0.5, 1, 2, 3, 6, 8, 18, 36], start=1),
    )


def exact_and_simulated(*, rng: int) -> LiveFigure:
    """James's formula as a curve, with simulated risks as points."""
    size, tried = np.linspace(0, 3, 61), np.linspace(0, 3, 7)

    def draw(k: int, capped: bool) -> Frame:
        theta = tried[:, None, None]
        y = theta + np.random.default_rng([rng, k]).standard_normal((4000, k))
        B = np.minimum((k - 2) / np.sum(y**2, axis=-1, keepdims=True), 1 if capped else np.inf)
        simulated = np.mean(((1 - B) * y - theta) ** 2, axis=(1, 2))
        plain = stein_risk(k, size * np.sqrt(k), positive_part=False) / k
        exact = stein_risk(k, size * np.sqrt(k)) / k if capped else plain
        marks = [
            line([0, 3], 1, "observed"),
            line(size, size**2 / (1 + size**2), "true", dashed=True, size=1.5),
            line(size, plain, "muted", size=1),
            line(size, exact, "shrunk"),
            points(tried, simulated, "ink", names=[f"Simulated: {r:.3f}" for r in simulated]),
            labels(0, 1.06, "classical", "observed"),
        ]
        return Frame(
            [marks], [Stat(f"{k * exact[0]:.2f} V", f"risk at the target, against {k} V", "shrunk")]
        )

    return LiveFigure(
        draw,
        [
            Panel(
                Axis(_SIZE, -0.05, 3.05, range(4)),
                Axis(_RATIO, 0, 1.12, [0, 0.5, 1]),
                key=[
                    Key("exact", "shrunk", "line"),
                    Key("4,000 simulations", "ink"),
                    Key("knowing the best B", "true", "dashed"),
                ],
            )
        ],
        alt="Simulated risks lie on the exact curve. With more means, that curve sinks toward the "
        "risk of someone who is told the best shrinkage in advance.",
        k=Slider("Number of means, k", [5, 7, 10, 20, 50, 100], start=5, paper=10),
        capped=Switch("Cap B at 1"),
    )


def one_pays(*, rng: int) -> LiveFigure:
    """Each group's own risk, when one of 20 true means stands apart."""
    k = 20
    noise = np.random.default_rng(rng).standard_normal((10_000, k))
    groups = np.arange(1, k + 1)

    def draw(apart: float) -> Frame:
        theta = np.where(groups == 1, apart, 0)
        risk = np.mean(
            (shrink(theta + noise, 1, target=0, method="stein").estimate - theta) ** 2, 0
        )
        lost = risk > 1
        marks = [
            segments(groups[lost], 0, groups[lost], risk[lost], "miss", size=9),
            segments(groups[~lost], 0, groups[~lost], risk[~lost], "shrunk", size=9),
            line([0, k + 1], 1, "observed"),
            labels(k, 1.3, "classical", "observed", "left"),
        ]
        stats = [
            Stat(f"{risk[0]:.2f}", "group 1", "miss" if lost[0] else "shrunk"),
            Stat(f"{risk[1:].mean():.2f}", "each of the other 19", "shrunk"),
            Stat(f"{risk.mean():.2f}", "all 20 together"),
        ]
        return Frame([marks], stats)

    panel = Panel(Axis("group", 0.3, k + 0.7, [1, 5, 10, 15, 20]), Axis(_RATIO, 0, 6, range(7)))
    return LiveFigure(
        draw,
        [panel],
        alt="When one of twenty true means lies about five standard errors from the rest, its own "
        "risk is five times the classical risk, while the total stays far lower.",
        apart=Slider(
            "Group 1's true mean, in standard errors",
            [*range(11), 12, 15, 20, 30],
            start=0,
            paper=5,
        ),
    )
