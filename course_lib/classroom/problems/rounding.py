"""Work a solution exactly, or as a person would who rounds what they write down on the way."""

import ast
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import CodeType
from typing import Any

import numpy as np

Names = dict[str, Any]


def _to_figures(value: Any, figures: int, decimals: float = -np.inf) -> Any:
    """Round to some significant figures, or to ``decimals`` if that keeps more."""
    size = np.floor(np.log10(np.abs(value) + 1e-200))
    scale = 10.0 ** np.maximum(figures - 1 - size, decimals)
    return np.rint(value * scale) / scale


HABITS: list[Callable[[Any], Any]] = [
    # Nobody writes a variance of 0.00037 as 0.000.
    partial(_to_figures, figures=2, decimals=3),
    partial(_to_figures, figures=3),
    partial(_to_figures, figures=4),
]


@cache
def _steps(source: str) -> list[CodeType]:
    return [compile(ast.Module([line], []), "solution", "exec") for line in ast.parse(source).body]


def _start(data: Names) -> Names:
    return {"np": np} | {
        name: np.array(v) if isinstance(v, list) else v for name, v in data.items()
    }


def exact(source: str, data: Names, variable: str) -> float:
    names = _start(data)
    for step in _steps(source):
        exec(step, names)
    return float(names[variable])


def rounded(source: str, data: Names, variable: str) -> set[float]:
    """The answers from applying one of the habits to any of the quantities that are named."""

    def onward(steps: list[CodeType], before: Names, habits: list[Any]) -> Iterator[float]:
        exec(steps[0], names := dict(before))
        if len(steps) == 1:
            yield float(names[variable])
            return
        fresh = [
            name
            for name, value in names.items()
            if value is not before.get(name) and np.asarray(value).dtype.kind == "f"
        ]
        ways = [(names, habits)]
        for name in fresh:
            ways += [
                (way | {name: habit(way[name])}, [habit]) for way, open_ in ways for habit in open_
            ]
        for way, open_ in ways:
            yield from onward(steps[1:], way, open_)

    return set(onward(_steps(source), _start(data), HABITS))
