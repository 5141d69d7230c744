"""What ``analyse`` returns."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from course_lib._io import tables
from course_lib._io.text_table import readable
from course_lib._types import Array
from course_lib.fit import Fit, Prediction
from course_lib.own_data import words
from course_lib.own_data.findings import Finding, examine
from course_lib.own_data.groups import Groups
from course_lib.own_data.sheet import Sheet
from course_lib.own_data.words import listing, printable
from course_lib.ranking import rank_intervals

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The columns that hold values on the scale of the fit.
_PLACES = ["observed", "estimate", "low", "high", "target"]


class Analysis:
    """Estimates for a reader's table, with the checks on them. Print it to see both."""

    def __init__(
        self, sheet: Sheet, groups: Groups, source: Path | None, *, level: float, per: float
    ) -> None:
        self._sheet, self._groups, self._source = sheet, groups, source and source.resolve()
        self._fitted = np.flatnonzero(groups.gaps == "")
        self._level, self._per = level, per

    @property
    def fit(self) -> Fit:
        """The underlying fit, of the groups that had data, on the scale that was shrunk."""
        return self._groups.fit

    @property
    def measured(self) -> str:
        """What the estimates are of, such as "deaths per 1,000 cases"."""
        return words.measured(self._sheet, self._groups, self._per)

    def _names(self, which: Array, width: int = 60) -> list[str]:
        rows = self._groups.labels.iloc[self._fitted[which]]
        # A bare number means little without its heading.
        return [
            printable(
                ", ".join(
                    f"{h} {v}" if str(v).isdigit() else str(v)
                    for h, v in zip(rows, row, strict=True)
                ),
                width,
            )
            for row in rows.itertuples(index=False)
        ]

    def _back(self, values: Any) -> Array:
        return self._per * self._groups.scale.back(np.asarray(values, dtype=float))

    @cached_property
    def _as_fitted(self) -> pd.DataFrame:
        table = self.fit.table(self._level).reset_index(drop=True)
        if (size := self._groups.size) is not None:
            table["size"] = size if self._groups.kind == "rate" else size.astype(np.int64)
        return table.assign(target=np.asarray(self.fit.prior_mean))

    @cached_property
    def _numbers(self) -> pd.DataFrame:
        table = self._as_fitted.copy()
        table["sd"] *= self._per * self._groups.scale.slope(table.estimate.to_numpy())
        table[_PLACES] = self._back(table[_PLACES])
        return table

    def table(self) -> pd.DataFrame:
        """List the results, in the table's own units and order.

        Returns
        -------
        DataFrame
            A row for each group, with its interval and its ``target``. ``size`` is its rows,
            trials or exposure, where the table gave them. A group that could not be used has
            empty numbers, and a ``note`` column says why.
        """
        gaps = self._groups.gaps
        table = self._numbers.set_axis(self._fitted).reindex(range(len(gaps)))
        if len(self._fitted) < len(gaps):
            table["note"] = gaps
        return table.set_axis(self._index())

    def _index(self) -> pd.Index:
        labels = self._groups.labels
        names = [f"{h} (label)" if h in self._as_fitted or h == "note" else h for h in labels]
        if len(names) == 1:
            return pd.Index(labels.iloc[:, 0], name=names[0])
        return pd.MultiIndex.from_frame(labels, names=names)

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw each fitted group's observed value, estimate and interval.

        Returns
        -------
        Axes
            matplotlib's, which are new unless ``ax`` is given.
        """
        from course_lib.plots import forest

        table = self._numbers.set_axis(self._index()[self._fitted])
        ax = forest(table, ax, "groups", f"{100 * self._level:g}% interval")
        ax.set_xlabel(self.measured, parse_math=False)
        return ax

    def population(self) -> pd.DataFrame:
        """Describe what the groups share.

        Returns
        -------
        DataFrame
            Rows for the overall ``mean``, the ``spread`` of true values, and each covariate's
            slope. The mean, which is at the groups' average covariates, and the spread are in the
            table's units. The column ``scale`` says what a slope adds to: on the log scale, a
            slope of 0.1 means about 10% more for each unit.
        """
        return self._population.copy()

    @cached_property
    def _population(self) -> pd.DataFrame:
        table, groups = self.fit.population(self._level), self._groups
        mean, spread, *_ = table.to_numpy()
        spread = spread * self._per * groups.scale.slope(mean[:1])
        shared = pd.DataFrame([self._back(mean), spread], table.index[:2], table.columns)
        slopes = table.iloc[2 + (list(table.index[2:3]) == ["intercept"]) :]
        link = {"proportion": "logit", "rate": "log"}.get(groups.kind, groups.scale.name)
        return pd.concat(
            [shared.assign(scale="linear"), *[slopes.assign(scale=link)][: len(slopes)]]
        )

    def new_group(self, covariates: Mapping[str, Any] | None = None) -> Prediction:
        """Predict the true value of a group that has no data, in the table's units.

        ``covariates`` has a value for each column that set the target. By default, the new group
        is like the average one.

        Returns
        -------
        Prediction
            ``(estimate, low, high)``.
        """
        values = None
        if covariates:
            given = {self._sheet.heading(name): value for name, value in covariates.items()}
            values = self._groups.covariates.of_new_group(given)
        return Prediction(*self._back(self.fit.new_group(values, self._level)).tolist())

    def ranks(self, *, rng: np.random.Generator | int) -> pd.DataFrame:
        """Rank the fitted groups, from 1 for the highest. ``rng`` is a generator or a seed.

        Returns
        -------
        DataFrame
            Each one's ``rank``, and the ``low`` and ``high`` ends of its interval.
        """
        estimate = np.asarray(self.fit.estimate)
        low, high = rank_intervals(estimate, np.asarray(self.fit.sd), level=self._level, rng=rng)
        rank = pd.Series(-estimate).rank(method="min").to_numpy(dtype=int)
        return pd.DataFrame({"rank": rank, "low": low, "high": high}, self._index()[self._fitted])

    @cached_property
    def findings(self) -> list[Finding]:
        """The checks for outliers, size and spread, with ``alarm``, ``p_value``, ``message``."""
        return examine(self._groups, lambda which: listing(self._names(which[:8]), len(which)))

    @cached_property
    def notes(self) -> list[str]:
        """What was assumed in reading the table, and which of its rows were not used."""
        sheet, groups = self._sheet, self._groups
        notes = [
            *sheet.notes,
            *words.on_the_scale(sheet, groups, self._as_fitted[_PLACES]),
            *groups.covariates.notes,
            *words.on_the_rows(sheet, groups),
        ]
        return [printable(note, 400) for note in notes]

    @cached_property
    def summary(self) -> str:
        """A few sentences on how much was pooled, and why."""
        return words.summary(self._groups, self.measured, self._population, self._names)

    @property
    def remarks(self) -> list[str]:
        """The notes, then the message of each check that raised an alarm."""
        return [*self.notes, *(f"Check: {f.message}" for f in self.findings if f.alarm)]

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """Write the table to ``path``, if one is given.

        Returns
        -------
        str
            The table, as CSV.
        """
        table = self.table().reset_index()
        columns = [
            [
                f"{v:.15g}" if v == v else ""
                for v in column.to_numpy(float, na_value=np.nan).tolist()
            ]
            if column.dtype.kind == "f"
            else list(map(tables.as_text, column.astype(object).where(column.notna(), "").tolist()))
            for _, column in table.items()
        ]
        text = tables.to_csv([table.columns.tolist()]) + tables.join(zip(*columns, strict=True))
        if path is not None:
            tables.write_whole(self._writable(path), tables.for_excel(text))
        return text

    def report(self, path: str | os.PathLike[str], *, rng: np.random.Generator | int = 0) -> None:
        """Write one self-contained HTML page. ``rng`` is for simulating the ranks."""
        from course_lib.own_data.report import Contents, page

        target = self._writable(path)
        contents = Contents(
            source=self._sheet.name,
            measured=self.measured,
            level=self._level,
            per=self._per,
            summary=self.summary,
            notes=self.notes,
            findings=self.findings,
            shared=self._shared(),
            table=self._numbers,
            ranks=self.ranks(rng=rng),
            names=self._names,
        )
        tables.write_whole(target, page(contents, self._groups))

    def _writable(self, path: str | os.PathLike[str]) -> Path:
        target = Path(path)
        if self._source and target.exists() and target.samefile(self._source):
            raise ValueError(
                f"{target} is the input, which is never overwritten. Choose another name."
            )
        return target

    def _shown(self, rows: int) -> pd.DataFrame:
        table = self.table()
        some = table if len(table) <= rows else table.take(np.r_[: rows // 2, -rows // 2 : 0])
        return readable(some).rename(index=lambda label: printable(label, 30))

    def _shared(self) -> pd.DataFrame:
        """The population and a new group, as text."""
        table = self._population
        new = pd.Series(self.new_group(), Prediction._fields)
        typical = ", at average covariates" * bool(self._groups.X.shape[1])
        rows = {
            f"mean{typical}" if typical else "overall mean": table.iloc[0],
            "sd of true values": table.iloc[1],
            f"a new group{typical}": new,
        }
        slopes = [
            (f"slope of {printable(name)}{f' ({row.scale} scale)' * (row.scale != 'linear')}", row)
            for name, row in table.iloc[2:].iterrows()
        ]
        names, values = zip(*rows.items(), *slopes, strict=True)
        return pd.DataFrame(map(words.with_interval, values), list(names), list(Prediction._fields))

    def _more(self, rows: int) -> list[str]:
        total = len(self._groups.gaps)
        return [f"These are the first and last {rows // 2} of {total:,} rows."] * (total > rows)

    def __repr__(self) -> str:
        from textwrap import fill

        table = self._shown(100).reset_index().to_string(index=False)
        above = [
            fill(text, 80, break_on_hyphens=False) for text in [*self._more(100), self.summary]
        ]
        below = [fill(text, 80, break_on_hyphens=False) for text in self.remarks]
        return "\n\n".join([table, *above, self._shared().to_string(), *below])

    def _repr_html_(self) -> str:
        from html import escape

        def paragraphs(texts: list[str]) -> str:
            return "".join(f"<p>{escape(text)}</p>" for text in texts)

        above, below = paragraphs([*self._more(20), self.summary]), paragraphs(self.remarks)
        return self._shown(20).to_html() + above + self._shared().to_html() + below
