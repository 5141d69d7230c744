"""What ``analyse`` returns."""

import os
import re
from functools import cached_property
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pandas as pd

from course_lib import tables
from course_lib.fit import Fit, readable
from course_lib.models.groups import Array
from course_lib.own_data.findings import Finding, examine
from course_lib.own_data.forms import Groups
from course_lib.own_data.sheet import Sheet
from course_lib.ranking import rank_intervals

_MODELS = {
    "normal": "the two-level normal model",
    "log": "the two-level normal model",
    "proportion": "the beta-binomial model",
    "rate": "the gamma-Poisson model",
}


def printable(text: object, width: int = 60) -> str:
    """A label on one line, with nothing in it that a terminal would obey."""
    shown = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))
    return shown if len(shown) <= width else f"{shown[: width - 1]}…"


def listing(items: list[str], total: int) -> str:
    return "; ".join(items) + (f"; and {total - len(items):,} more" if total > len(items) else "")


class Analysis:
    """Estimates for a reader's table, with the checks on them. Print it to see both."""

    def __init__(self, sheet: Sheet, groups: Groups, source: Path | None) -> None:
        self._sheet, self._groups, self._source = sheet, groups, source and source.resolve()
        self._fitted = np.flatnonzero(groups.gaps == "")

    @property
    def fit(self) -> Fit:
        """The underlying fit, of the groups that had data, on the scale that was shrunk."""
        return self._groups.fit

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

    @cached_property
    def _numbers(self) -> pd.DataFrame:
        groups, level = self._groups, 0.95
        if groups.df < np.inf:
            from scipy.special import stdtrit

            # σ was estimated, so go as far out as Student's t would.
            level = 2 * NormalDist().cdf(min(stdtrit(groups.df, 0.975), 7)) - 1
        table = groups.fit.table(level)
        if groups.kind == "log":
            places = ["observed", "estimate", "low", "high"]
            table[places] = np.exp(table[places])
            table["sd"] *= table.estimate
        return table

    def table(self) -> pd.DataFrame:
        """A row for each group, in the table's order, with its 95% interval.

        A group that could not be used has empty numbers, and a ``note`` column says why.
        """
        labels, gaps = self._groups.labels, self._groups.gaps
        table = self._numbers.set_axis(self._fitted).reindex(labels.index)
        if len(self._fitted) < len(gaps):
            table["note"] = gaps
        names = [f"{h} (label)" if h in table or h == "note" else h for h in labels]
        if len(names) == 1:
            return table.set_axis(pd.Index(labels.iloc[:, 0], name=names[0]))
        return table.set_axis(pd.MultiIndex.from_frame(labels, names=names))

    def ranks(self, *, rng: np.random.Generator | int) -> pd.DataFrame:
        """Each fitted group's rank, from 1 for the highest, with the ends of a 95% interval."""
        estimate = np.asarray(self.fit.estimate)
        low, high = rank_intervals(estimate, np.asarray(self.fit.sd), rng=rng)
        rank = pd.Series(-estimate).rank(method="min").to_numpy(dtype=int)
        return pd.DataFrame(
            {"rank": rank, "low": low, "high": high}, self.table().index[self._fitted]
        )

    @cached_property
    def findings(self) -> list[Finding]:
        """The checks for outliers, size and spread, each with ``alarm`` and ``message``."""
        return examine(self._groups, lambda which: listing(self._names(which[:8]), len(which)))

    @cached_property
    def notes(self) -> list[str]:
        """What was assumed in reading the table, and which of its rows were not used."""
        sheet, notes = self._sheet, [*self._sheet.notes, *self._groups.notes]
        for why in pd.unique(sheet.gaps[sheet.gaps != ""]):
            rows = np.flatnonzero(sheet.gaps == why)
            places = listing([f"row {sheet.table.numbers[i]}" for i in rows[:10]], len(rows))
            notes.append(f"Not used, because {why}: {places}.")
        labels = self._groups.labels.iloc[self._fitted]
        if repeats := int(labels.duplicated().sum()):
            notes.append(
                f"{repeats:,} rows repeat an earlier label, and were treated as separate groups. "
                "Add a second label to tell them apart, or use group to combine them."
            )
        return [printable(note, 400) for note in notes]

    @cached_property
    def summary(self) -> str:
        """A few sentences on how much was pooled, and why."""
        groups, B = self._groups, np.asarray(self.fit.shrinkage)
        covariates = ", ".join(dict.fromkeys(str(name).split("=")[0] for name in groups.X))
        target = np.asarray(self.fit.prior_mean)[0]
        toward = f"their common mean, {np.exp(target) if groups.kind == 'log' else target:.4g}"
        if groups.X.shape[1]:
            toward = f"targets that allow for {covariates}"
        true_sd, noise = np.sqrt(self.fit.prior_variance), np.sqrt(np.median(groups.V))
        sizes = f"{true_sd:.2g}, while a typical result carries noise of {noise:.2g}"
        if groups.kind == "log":
            sizes = f"{true_sd:.1%}, while a typical result carries noise of {noise:.1%}"
        text = (
            f"{len(B):,} groups were shrunk toward {printable(toward, 200)}, by "
            f"{_MODELS[groups.kind]}. Their true values seem to differ from the target with an sd "
            f"of about {sizes}. So the typical group moved {np.median(B):.0%} of the way "
            "to its target."
        )
        if np.ptp(B) > 0.02:
            least, most = self._names(np.array([B.argmin(), B.argmax()]))
            text += f" The noisiest ({most}) moved {B.max():.0%}, "
            text += f"and the most precise ({least}) {B.min():.0%}."
        return text

    @property
    def remarks(self) -> list[str]:
        """The notes, then the message of each check that raised an alarm."""
        return [*self.notes, *(f"Check: {f.message}" for f in self.findings if f.alarm)]

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """Return the table as CSV, and write it to ``path`` if one is given."""
        table = self.table().reset_index()
        columns = [
            [f"{v:.15g}" if v == v else "" for v in column.tolist()]
            if column.dtype.kind == "f"
            else list(map(tables.as_text, column.tolist()))
            for _, column in table.items()
        ]
        text = tables.to_csv([table.columns.tolist()]) + tables.join(zip(*columns, strict=True))
        if path is not None:
            # Without this mark, Excel garbles accents.
            tables.write_whole(self._writable(path), text if text.isascii() else f"\ufeff{text}")
        return text

    def report(self, path: str | os.PathLike[str], *, rng: np.random.Generator | int = 0) -> None:
        """Write one self-contained HTML page. ``rng`` is for simulating the ranks."""
        from course_lib.own_data.report import page

        tables.write_whole(self._writable(path), page(self, rng))

    def _writable(self, path: str | os.PathLike[str]) -> Path:
        target = Path(path)
        if self._source and target.exists() and target.samefile(self._source):
            raise ValueError(
                f"{target} is the input, which is never overwritten. Choose another name."
            )
        return target

    def _shown(self, rows: int) -> pd.DataFrame:
        table = self.table()
        some = table if len(table) <= rows else pd.concat([table[: rows // 2], table[-rows // 2 :]])
        return readable(some).rename(index=lambda label: printable(label, 30))

    def _more(self, rows: int) -> list[str]:
        total = len(self._groups.gaps)
        return [f"These are the first and last {rows // 2} of {total:,} rows."] * (total > rows)

    def __repr__(self) -> str:
        import textwrap

        words = [*self._more(100), self.summary, *self.remarks]
        table = self._shown(100).reset_index().to_string(index=False)
        return "\n\n".join([table, *(textwrap.fill(text, 80) for text in words)])

    def _repr_html_(self) -> str:
        from html import escape

        words = [*self._more(20), self.summary, *self.remarks]
        return self._shown(20).to_html() + "".join(f"<p>{escape(text)}</p>" for text in words)
