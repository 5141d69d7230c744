"""Arguments that are one value: a level, a choice or a number."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np


def tail_of(level: Any, name: str = "level") -> float:
    """The probability that an interval of this level leaves out on each side."""
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise ValueError(f"{name} is {level!r}. Give a number between 0 and 1, such as 0.95.")
    return (1 - float(level)) / 2


def false_alarm_chance(level: Any) -> float:
    """The chance of a false finding that this level allows."""
    chance = 2 * tail_of(level)
    if level < 0.5:
        raise ValueError(
            f"level is {level:g}, but it is a confidence level, as for intervals. To allow "
            f"{100 * level:g}% of false alarms, pass level={chance:.12g}."
        )
    return chance


def one_of(name: str, value: Any, choices: Collection[str]) -> None:
    if not (isinstance(value, str) and value in choices):
        raise ValueError(f"{name} is {value!r}. Choose one of {', '.join(map(repr, choices))}.")


def not_negative(name: str, value: Any, what: str, *, infinite: bool = False) -> None:
    if not (isinstance(value, Real) and float(value) >= 0 and (infinite or value < np.inf)):
        raise ValueError(f"{name} is {value!r}. Give {what}, 0 or more.")


def whole_number(name: str, value: Any, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} is {value!r}. Give a whole number, {least} or more.")
    return int(value)
