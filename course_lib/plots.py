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

_CSS = (Path(__file__).parent / "live/css/colours.css").read_text(encoding="utf-8")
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


def forest(table: pd.DataFrame, ax: Axes | None, what: str, interval: str = "interval") -> Axes:
    """A line for each row of a table, with whichever it has of interval, observed and estimate."""
    middle = table["estimate"] if "estimate" in table else table.low + table.high
    table = table.take(np.argsort(middle.to_numpy(), kind="stable"))
    rows, named = np.arange(len(table)), len(table) <= 60
    with matplotlib.rc_context(_STYLE):
        if ax is None:
            import matplotlib.pyplot as plt

            height = 1.4 + 0.2 * len(table) if named else 6
            _, ax = plt.subplots(figsize=(5.5, height), layout="constrained")
        size, shrunk = (5 if named else 1.5), COLORS["shrunk"]
        if "low" in table:
            # One broken line draws far faster than a collection of segments.
            ends = np.column_stack([table.low, table.high, np.full(len(table), np.nan)]).ravel()
            ax.plot(ends, rows.repeat(3), "-|", ms=size, c=shrunk, alpha=0.4, label=interval)
        for name, colour, fill in (
            ("observed", COLORS["observed"], "none"),
            ("estimate", shrunk, None),
        ):
            if name in table:
                ax.plot(table[name], rows, "o", ms=size, c=colour, mfc=fill, label=name)
        if named:
            labels = [key if isinstance(key, tuple) else (key,) for key in table.index]
            ax.set_yticks(rows, [", ".join(map(str, key)) for key in labels], parse_math=False)
        else:
            ax.set_ylabel(f"{what}, in order")
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return ax
