"""Work a solution exactly, or as a person would who rounds what they write down on the way."""

import ast
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

Names = dict[str, Any]


def _forms(value: Any) -> list[Any]:
    """The different ways to write a quantity: whole, to three decimals, and to 3 or 4 figures.

    Nobody writes a variance of 0.00037 as 0.000, so decimals always keep two figures. A person
    rounds a half up, and a computer may not.
    """
    if np.asarray(value).dtype.kind != "f":
        return [value]
    ties = value, value * (1 + 1e-12)
    if isinstance(value, float):  # much faster than an array of one
        styles = ".3f" if abs(value) >= 0.01 else ".2g", ".3g", ".4g"
        return list({value, *(np.float64(format(x, style)) for x in ties for style in styles)})
    scale = 10.0 ** -np.floor(np.log10(np.abs(value) + 1e-200))
    scales = np.maximum(10 * scale, 1000), 100 * scale, 1000 * scale
    forms = [value, *(np.rint(x * by) / by for x in ties for by in scales)]
    return list({form.tobytes(): form for form in forms}.values())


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
    """The answers from every choice of a form for each quantity that the solution names."""
    ways = [_start(data)]
    *steps, last = _steps(source)
    for step in steps:
        ways = [after for before in ways for after in _roundings(step, before)]
    for names in ways:
        exec(last, names)
    return {float(names[variable]) for names in ways}


def _roundings(step: CodeType, before: Names) -> list[Names]:
    exec(step, names := dict(before))
    ways = [names]
    for name, value in names.items():
        if value is not before.get(name):
            ways = [way | {name: form} for form in _forms(value) for way in ways]
    return ways
