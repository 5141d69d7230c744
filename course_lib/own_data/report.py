"""One self-contained page about an analysis."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from course_lib._io.pages import render
from course_lib._io.text_table import readable
from course_lib._types import Array
from course_lib.own_data import charts
from course_lib.own_data.findings import Finding
from course_lib.own_data.groups import Groups
from course_lib.plots import PALETTE

#: The most groups that are drawn as rows, as lines and as points, and that are listed.
ROWS, LINES, POINTS, LISTED = 40, 200, 2000, 200


class Contents(NamedTuple):
    """What the page says. ``table`` and ``ranks`` have a row for each group that was fitted."""

    source: str
    measured: str
    level: float
    per: float
    summary: str
    notes: list[str]
    findings: list[Finding]
    shared: pd.DataFrame
    table: pd.DataFrame
    ranks: pd.DataFrame
    names: Callable[[Array, int], list[str]]  #: of these rows, cut to this many characters


def page(analysis: Contents, groups: Groups) -> str:
    table, ranks, fit, k = analysis.table, analysis.ranks, groups.fit, len(analysis.table)
    order = np.argsort(-table.estimate.to_numpy(), kind="stable")

    def ends(most: int, each: int) -> np.ndarray:
        return order if k <= most else np.concatenate([order[:each], order[-each:]])

    rows, listed = ends(ROWS, 12), ends(LISTED, LISTED // 2)
    names, skipped = analysis.names(rows, 24), k - len(rows)
    # The ends of a long table are its surest places, so ranks are shown from all through it.
    across = charts.spread_out(-table.estimate.to_numpy(), k if k <= ROWS else 25)
    measured, per, scale = analysis.measured, analysis.per, groups.scale.name
    gap = per * np.asarray(fit.observed - fit.prior_mean)
    outliers = analysis.findings[0].groups[:100]
    points = np.union1d(charts.spread_out(gap, POINTS), outliers)
    with warnings.catch_warnings():
        # The browser draws the text, so matplotlib's font need not have every script.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        pictures = {
            "shrinkage": charts.shrinkage(
                table.iloc[charts.spread_out(table.observed.to_numpy(), LINES)], measured
            ),
            "intervals": charts.intervals(table.iloc[rows], names, skipped, measured),
            "ranks": charts.ranks(ranks.iloc[across], analysis.names(across, 24), k),
            "funnel": charts.funnel(
                gap[points],
                per * np.sqrt(groups.V[points]),
                per**2 * fit.prior_variance,
                np.isin(points, outliers),
                measured if scale == "linear" else f"{scale} of {measured}",
            ),
        }
        drawn = {name: picture._repr_html_() for name, picture in pictures.items()}
    cells = readable(table.iloc[listed]).to_dict("records")
    return render(
        "report.html",
        analysis=analysis,
        source=analysis.source,
        level=f"{100 * analysis.level:g}%",
        shared=list(analysis.shared.itertuples()),
        details=[name for name in ("observed", "target", "shrinkage", "size") if name in table],
        palette=PALETTE,
        pictures=drawn,
        k=k,
        ranked=len(across),
        lines=min(k, LINES),
        points=len(points),
        width=int(np.median(ranks.high - ranks.low)) + 1,
        rows=list(zip(analysis.names(listed, 60), cells, strict=True)),
    )
