"""What the page "Your own numbers" shows. It calls this in its own copy of Python."""

import csv
import io
import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from course_lib import Fit, Interval, shrink
from course_lib._io.tables import as_text
from course_lib._io.text_table import rounded
from course_lib._types import Array
from course_lib.live import Axis, Frame, Key, LiveFigure, Panel, points, segments
from course_lib.own_data import pasted

HEADINGS = ["Group", "Your estimate", "Standard error", "Shrunk", "95% low", "95% high", "B"]
#: The most groups that the figure shows.
DRAWN = 40


def respond(request: str, show: Callable[[str], object]) -> str:
    return json.dumps(answer(**json.loads(request)))


def answer(text: str, choices: Mapping[str, str]) -> dict[str, Any]:
    """The columns on offer, those that were used, and either the results or a ``message``."""
    reply: dict[str, Any] = {}
    try:
        table = pasted.split(text)
        choices = pasted.suggest(table) | {key: value for key, value in choices.items() if value}
        reply = {"columns": [[j, table.title(j)] for j in table.numeric], "choices": choices}
        groups = pasted.groups(table, choices)
        if (k := groups.used.sum()) < 4:
            raise ValueError(
                " ".join([f"Shrinking needs 4 groups, and I found {k}.", *groups.notes])
            )
        return reply | _results(groups)
    except ValueError as error:
        return reply | {"message": str(error)}


def _results(groups: pasted.PastedGroups) -> dict[str, Any]:
    used = groups.used
    fit = shrink(groups.y[used], se=groups.se[used])
    ends = fit.interval()
    found = np.full((5, len(used)), np.nan)
    found[:, used] = fit.estimate, *ends, fit.shrinkage, fit.sd
    keys = "estimate", "low", "high", "shrinkage", "sd"
    columns = {"y": groups.y, "se": groups.se, **dict(zip(keys, found, strict=True))}

    def rows(texts: list[list[str]], names: list[Any]) -> list[list[str]]:
        marked = [[text.replace(".", groups.decimal) for text in column] for column in texts[:6]]
        return [HEADINGS, *map(list, zip(names, *marked, strict=True))]

    exact = [["" if np.isnan(x) else f"{x:.10g}" for x in column] for column in columns.values()]
    copied = io.StringIO()
    csv.writer(copied, "excel-tab").writerows(rows(exact, list(map(as_text, groups.names))))
    names = [name for name, kept in zip(groups.names, used, strict=True) if kept]
    centre = rounded({"mean": fit.prior_mean[:1], "sd": fit.sd})["mean"][0]
    summary = (
        f"Your {len(names):,} groups were pulled toward {centre.replace('.', groups.decimal)}. "
        f"The typical one moved {np.median(fit.shrinkage):.0%} of the way."
    )
    if len(names) > DRAWN:
        summary += f" The figure shows {DRAWN} of them, spread evenly from highest to lowest."
    return {
        "summary": summary,
        "notes": groups.notes,
        "rows": rows(list(rounded(columns).values()), groups.names),
        "copy": copied.getvalue(),
        "figure": _figure(fit, ends, names).describe(),
    }


def _axis(values: Array) -> Axis:
    margin = 0.03 * np.ptp(values)
    low, high = values.min() - margin, values.max() + margin
    steps = 10 ** np.floor(np.log10((high - low) / 5)) * np.array([1, 2, 5, 10])
    step = steps[steps >= (high - low) / 5][0]
    ticks = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0
    return Axis("", low, high, ticks.tolist(), "{:.10g}")


def _figure(fit: Fit, ends: Interval, names: list[str]) -> LiveFigure:
    rows = np.arange(min(len(names), DRAWN))
    shown = np.argsort(-fit.estimate)[np.linspace(0, len(names) - 1, len(rows)).round().astype(int)]
    y, estimate, low, high = (each[shown] for each in (fit.observed, fit.estimate, *ends))
    names = [names[i] for i in shown]
    marks = [
        segments(y, rows, estimate, rows, "muted", names=names),
        segments(low, rows, high, rows, "shrunk", names=names, size=2.5),
        points(y, rows, "observed", names=names),
        points(estimate, rows, "shrunk", names=names),
    ]
    panel = Panel(
        _axis(np.concatenate([y, low, high])),
        Axis.rows([name if len(name) < 16 else f"{name[:14]}…" for name in names]),
        height=80 + 20 * len(rows),
        key=[Key("your estimate", "observed"), Key("shrunk, with its 95% interval", "shrunk")],
    )
    alt = "Each of your estimates beside its shrunk estimate and interval. The table has them all."
    return LiveFigure(lambda: Frame([marks]), [panel], alt=alt)
