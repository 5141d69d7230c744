"""Still figures in matplotlib, in the colours of the live ones."""

from __future__ import annotations

import html
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

if TYPE_CHECKING:
    import pandas as pd

_CSS = (Path(__file__).parent / "live" / "figure.css").read_text(encoding="utf-8")
_ROLES = re.findall(r"--stein-(\w+): (#\w+)", _CSS)
#: The colour of each role. The style sheet gives the light ones first.
PALETTE: dict[str, dict[str, str]] = {"light": dict(reversed(_ROLES)), "dark": dict(_ROLES)}
COLORS = PALETTE["light"]

_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "svg.fonttype": "none",
    "svg.hashsalt": "stein",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "ytick.left": False,
    "xaxis.labellocation": "right",
    "text.color": COLORS["ink"],
    "grid.color": COLORS["grid"],
    **dict.fromkeys(
        ["axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], COLORS["muted"]
    ),
}


class Still:
    """A matplotlib figure that follows the page's colours and is legible at a phone's width."""

    def __init__(self, alt: str, height: float = 2.8) -> None:
        self.alt = alt
        self.figure = Figure(figsize=(4.2, height), layout="constrained")

    @contextmanager
    def axes(self) -> Iterator[Axes]:
        """Axes to draw on, in the book's style."""
        with matplotlib.rc_context(_STYLE):
            yield self.figure.subplots()

    def _repr_html_(self) -> str:
        out = io.StringIO()
        with matplotlib.rc_context(_STYLE):
            self.figure.savefig(out, format="svg", transparent=True)
        svg = out.getvalue()
        # The style element would restyle the whole page once the picture is part of it.
        svg = re.sub(r"<(metadata|style).*?</\1>", "", svg[svg.index("<svg") :], flags=re.S)
        svg = re.sub(r"font-family: [^;\"]*", "font-family: system-ui, sans-serif", svg)
        for role, color in COLORS.items():
            svg = svg.replace(color, f"var(--stein-{role}, {color})")
        return (
            f'<div class="stein-still" role="img" aria-label="{html.escape(self.alt)}">{svg}</div>'
        )

    def __repr__(self) -> str:
        return "Still figure"


def forest(table: pd.DataFrame, level: float, ax: Axes | None) -> Axes:
    """One row for each group of a fit's table, in order of estimate."""
    table = table.sort_values("estimate")
    rows, named = np.arange(len(table)), len(table) <= 60
    with matplotlib.rc_context(_STYLE):
        if ax is None:
            import matplotlib.pyplot as plt

            height = 1.4 + 0.2 * len(table) if named else 6
            _, ax = plt.subplots(figsize=(5.5, height), layout="constrained")
        size, shrunk = (5 if named else 1.5), COLORS["shrunk"]
        # One broken line draws far faster than a collection of segments.
        ends = np.column_stack([table.low, table.high, np.full(len(table), np.nan)])
        ax.plot(
            ends.ravel(), rows.repeat(3), c=shrunk, alpha=0.4, label=f"{100 * level:g}% interval"
        )
        ax.plot(
            table.observed, rows, "o", ms=size, c=COLORS["observed"], mfc="none", label="observed"
        )
        ax.plot(table.estimate, rows, "o", ms=size, c=shrunk, label="estimate")
        if named:
            ax.set_yticks(rows, [str(label) for label in table.index], parse_math=False)
        else:
            ax.set_ylabel("groups, in order of estimate")
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return ax
