"""Batting averages as fans write them."""

from collections.abc import Sequence

from course_lib.live import Axis


def average(value: float) -> str:
    """Three decimals and no leading zero, as in .400."""
    return f"{value:.3f}".removeprefix("0")


def axis(label: str, low: float, high: float, ticks: Sequence[float]) -> Axis:
    return Axis(label, low, high, {tick: average(tick) for tick in ticks})


def surnames(names: Sequence[str]) -> Axis:
    return Axis.rows([name.split()[-1] for name in names])
