"""The report's four pictures. Each stays legible however many groups there are."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from course_lib._types import Array
from course_lib.plots import COLORS, Still


def spread_out(values: Array, count: int) -> Array:
    """Up to ``count`` positions, evenly spaced through the sorted values, with both extremes."""
    order = np.argsort(values, kind="stable")
    return order[np.unique(np.linspace(0, len(order) - 1, count).round().astype(int))]


def shrinkage(table: pd.DataFrame, measured: str) -> Still:
    still = Still(
        "Lines join each observed value to its estimate. The estimates are less spread.", 2.5
    )
    weight = 1 if len(table) < 60 else 0.4
    with still.axes() as ax:
        ax.plot(
            [table.observed, table.estimate], [1, 0], c=COLORS["muted"], lw=0.7 * weight, alpha=0.6
        )
        ax.plot(table.observed, np.ones(len(table)), "o", c=COLORS["observed"], mfc="none", ms=4)
        ax.plot(table.estimate, np.zeros(len(table)), "o", c=COLORS["shrunk"], ms=4)
        ax.set_yticks([0, 1], ["estimate", "observed"])
        ax.xaxis.set_major_locator(MaxNLocator(4))
        ax.set_xlabel(fill(measured, 36), parse_math=False)
    return still


def _rows(
    ax: Axes, names: Sequence[str], low: Array, middle: Array, high: Array, skipped: int
) -> Array:
    """A bar for each group, with a gap where groups in the middle are left out."""
    rows = np.arange(len(names)) + (skipped > 0) * (np.arange(len(names)) >= len(names) // 2)
    ax.hlines(rows, low, high, color=COLORS["shrunk"], alpha=0.5, linewidth=2.5)
    ax.plot(middle, rows, "o", c=COLORS["shrunk"], ms=4)
    ticks, texts = [*rows], [*names]
    if skipped:
        ticks, texts = [*ticks, len(names) // 2], [*texts, f"… {skipped:,} more …"]
    ax.set_yticks(ticks, texts, parse_math=False, fontsize=9)
    ax.set_ylim(rows[-1] + 0.7, -0.7)
    ax.xaxis.set_major_locator(MaxNLocator(3))
    return rows


def intervals(table: pd.DataFrame, names: Sequence[str], skipped: int, measured: str) -> Still:
    alt = "Each group's estimate and interval, beside its observed value, from highest to lowest."
    still = Still(alt, 1.1 + 0.19 * len(names))
    with still.axes() as ax:
        low, middle, high = table[["low", "estimate", "high"]].to_numpy().T
        rows = _rows(ax, names, low, middle, high, skipped)
        ax.plot(table.observed, rows, "o", c=COLORS["observed"], mfc="none", ms=4)
        ax.set_xlabel(fill(measured, 24), parse_math=False)
    return still


def ranks(table: pd.DataFrame, names: Sequence[str], k: int) -> Still:
    still = Still(
        "Each group's rank, with the range in which its true rank probably lies.",
        0.9 + 0.19 * len(names),
    )
    with still.axes() as ax:
        low, rank, high = table[["low", "rank", "high"]].to_numpy().T
        _rows(ax, names, low, rank, high, 0)
        ax.set_xticks([1, (k + 1) // 2, k], [f"{tick:,}" for tick in (1, (k + 1) // 2, k)])
        ax.set_xlabel("rank (1 is highest)")
    return still


def funnel(gap: Array, se: Array, A: float, far: Array, measured: str) -> Still:
    still = Still(
        "Each result's distance from its target, against its noise. Noisy results stray most.", 3.1
    )
    grid = np.geomspace(se.min() / 1.15, se.max() * 1.15, 60)
    with still.axes() as ax:
        ax.fill_between(grid, -1.96 * grid, 1.96 * grid, color=COLORS["muted"], alpha=0.18, lw=0)
        for sign in (-1, 1):
            ax.plot(grid, sign * 1.96 * np.sqrt(grid**2 + A), "--", c=COLORS["shrunk"], lw=1)
        size = 4 if len(gap) < 200 else 2
        ax.plot(se[~far], gap[~far], "o", c=COLORS["observed"], mfc="none", ms=size, mew=size / 4)
        ax.plot(se[far], gap[far], "x", c=COLORS["miss"], ms=6, mew=2)
        ax.set(
            xscale="log", xlim=(grid[-1], grid[0]), xlabel="standard error (noisier on the left)"
        )
        ticks = [float(f"{tick:.2g}") for tick in np.geomspace(grid[2], grid[-3], 4)]
        ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        ax.minorticks_off()
        ax.set_ylabel(f"{fill(measured, 34)}:\nobserved − target", parse_math=False)
    return still
