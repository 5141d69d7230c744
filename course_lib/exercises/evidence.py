"""Show a failure: as code to paste and run, and as a picture."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np

from course_lib._types import Array
from course_lib.exercises.calling import Outcome
from course_lib.exercises.comparing import flat, shape, slack, within
from course_lib.exercises.diagnosis import is_simulation

_MOST_SHOWN, _MOST_DRAWN = 12, 120
# An image cannot see the page's theme, so these are legible on both light and dark.
_EXPECTED, _YOURS, _INK = "#1a9470", "#d4509c", "#7a8491"


def size(arguments: Any) -> int:
    """How many numbers these hold."""
    return sum(map(size, arguments)) if isinstance(arguments, list | tuple) else np.size(arguments)


def example(function: str, arguments: Mapping[str, Any], got: Outcome, wanted: Outcome) -> str:
    """A call with these arguments, to every digit, and what it did and should give."""
    lines = [f"print({function}("]
    for name, value in arguments.items():
        lines += textwrap.wrap(
            f"{_literal(value)},", 64, initial_indent="    ", subsequent_indent=" " * 8
        )
        lines[-1] += f"  # {name}"
    lines.append("))")
    results = {"yours:   ": got, "expected:": wanted}
    values = {label: outcome["value"] for label, outcome in results.items() if "value" in outcome}
    for digits in (4, 7, 10):
        texts = {label: _brief(value, digits) for label, value in values.items()}
        if len(set(texts.values())) == len(texts):
            break
    lines += [f"# {label} {text}" for label, text in texts.items()]
    return "\n".join(lines) + ", give or take luck" * is_simulation(list(arguments.values()))


def _literal(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        seed: Any = value.bit_generator.seed_seq
        if seed.spawn_key:
            sequence = f"np.random.SeedSequence({seed.entropy}, spawn_key={seed.spawn_key})"
            return f"np.random.default_rng({sequence})"
        return f"np.random.default_rng({seed.entropy})"
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return repr(value.item() if isinstance(value, np.generic) else value)


def _brief(value: Any, digits: int) -> str:
    if not isinstance(value, list):
        return f"{value:.{digits}g}" if abs(value) < 10**digits else f"{value:.12g}"
    parts = [_brief(part, digits) for part in value[:_MOST_SHOWN]]
    return f"[{', '.join(parts)}{', ...' * (len(value) > _MOST_SHOWN)}]"


def picture(got: Outcome, wanted: Outcome, tolerance: float) -> str:
    """Both sequences against position, in SVG; nothing if the result is not a sequence."""
    if "value" not in got or shape(got["value"]) != shape(wanted["value"]):
        return ""
    value, right, where = got["value"], wanted["value"], "result"
    while isinstance(right, list) and any(isinstance(part, list) for part in right):
        agree = [
            within(flat(a), flat(b), slack(b, tolerance)).all()
            for a, b in zip(value, right, strict=True)
        ]
        i = int(np.argmin(agree))
        value, right, where = value[i], right[i], f"{where}[{i}]"
    both = np.array([flat(right), flat(value)])
    return _draw(both, where) if both.shape[1] > 2 and np.isfinite(both).all() else ""


def _draw(both: Array, where: str) -> str:
    count = both.shape[1]
    low, high = both.min(), both.max()
    at = np.unique(np.linspace(0, count - 1, _MOST_DRAWN).round().astype(int))
    x = np.interp(at, [0, count - 1], [66, 308]).round(1)
    expected, yours = np.interp(both[:, at], [low, high], [136, 34]).round(1)
    r = 4 if count <= 30 else 2

    def diamond(x: float, y: float) -> str:
        return (
            f'<path d="M{x} {y}m{-r - 1} 0l{r + 1} {r + 1} {r + 1} {-r - 1} {-r - 1} {-r - 1}z"/>'
        )

    def cross(x: float, y: float) -> str:
        return f'<path d="M{x} {y}m{-r} {-r}l{2 * r} {2 * r}m0 {-2 * r}l{-2 * r} {2 * r}"/>'

    def text(x: float, y: float, words: object, anchor: str = "middle") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

    gaps = "".join(f"M{a} {b}V{c}" for a, b, c in zip(x, expected, yours, strict=True))
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" width="320" height="172" viewBox="0 0 320 172"
 font-family="system-ui, sans-serif" font-size="12" fill="{_INK}">
<path d="M56 34V146H316{gaps}" fill="none" stroke="{_INK}" stroke-opacity="0.5"/>
{text(52, 38, f"{high:.4g}", "end")}{text(52, 140, f"{low:.4g}", "end")}
{text(66, 162, 0)}{text(187, 162, f"position in {where}")}{text(308, 162, count - 1)}
<g fill="{_EXPECTED}">{text(78, 16, "expected", "start")}
{"".join(map(diamond, [66, *x], [12, *expected]))}</g>
<g fill="{_YOURS}">{text(172, 16, "yours", "start")}
<g stroke="{_YOURS}" stroke-width="{r / 2.5}">{"".join(map(cross, [160, *x], [12, *yours]))}</g></g>
</svg>"""
