"""Find the rows that sum up other rows, which would count the same data twice.

A row's numbers must bear out the charge. They are enough alone where chance could hardly have
produced them, and otherwise the row must be named like a summary too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from course_lib._io.cell_patterns import names_a_summary
from course_lib._types import Array

#: Each summary's name has one of these in it, as do overall, subtotal and summary.
_WORDS = ["total", "all", "pooled", "sum", "combined", "mean", "average", "e model", "effect"]
#: The odds against chance at which numbers are enough alone.
_ODDS = 300
#: The most rows that are each compared with the whole table.
_FEW = 20


def _unit(values: Array) -> float:
    """The last decimal place to which the values seem to have been rounded."""
    some = values[:1000][np.isfinite(values[:1000])]
    places = (d for d in range(10) if np.allclose(some, some.round(d), rtol=1e-13, atol=0))
    return 10.0 ** -next(places, 15)


@dataclass
class _Amounts:
    """Columns that add up: a size, such as trials, and then what was found in it."""

    cells: Array
    #: How far rounding may have moved each cell.
    slack: Array

    def adds_up(self, i: int, others: Array) -> bool:
        """Where some of the others are missing, a total need only be no less than the rest."""
        parts, own = self.cells[others], self.cells[i]
        excess = own - np.nansum(parts, axis=0)
        room = self.room(i, others) + 1e-12 * abs(own)
        partial = np.isnan(parts).any(axis=0) | np.isnan(own)
        fine = (abs(excess) <= room) | (partial & ~(excess < 0))
        return bool(fine.all() and not partial.all())

    def room(self, i: int, others: Array) -> Array:
        """Rounding errors add at worst, and seldom exceed 3.5 times their standard deviation."""
        slack = np.nan_to_num(self.slack[np.append(others, i)])
        return np.minimum(slack.sum(axis=0), 2 * np.sqrt((slack**2).sum(axis=0)))

    def log_odds(self, i: int, others: Array) -> float:
        """Roughly, against a sum by chance. Small or round numbers in few rows match easily."""
        sizes = self.cells[others, 0]
        sizes = sizes[sizes > 0]
        if len(sizes) < 2 or not self.cells[i, 0] > 0:
            return 0.0
        step = 2 * self.room(i, others)[0]
        if np.all(sizes == sizes.round()) and sizes.max() < 2**53:
            step = max(step, np.gcd.reduce(sizes.astype(np.int64)))
        ways = self.cells[i, 0] / max(step, 1e-6 * self.cells[i, 0])
        found = self.cells[i, 1:][self.slack[i, 1:] == 0]
        return float(np.log(ways) + np.nansum(np.log1p(abs(found))) / 2 + 0.7 * (len(sizes) - 3))

    def sums_up(self, i: int, others: Array, *, plain: bool) -> bool:
        """Whether a row that is named like a summary could be the total or mean of the others."""
        if self.adds_up(i, others) and (plain or self.log_odds(i, others) > np.log(_ODDS) / 2):
            return True
        parts, own = self.cells[others], self.cells[i]
        parts = parts[np.isfinite(parts).all(axis=1)]
        if len(parts) < 2:
            return False
        if plain and own[0] > parts[:, 0].max():
            # It may take in rows that are not shown, or count once what the rows count twice.
            times = parts[:, 0].sum() / own[0] if own[0] > 0 else 0.5
            return bool(times < 1.1 or (len(parts) > 3 and abs(times - round(times)) < 0.01))
        unit = np.array([_unit(np.array([cell])) for cell in own])
        fraction = np.any((unit < 1) & (parts == parts.round()).all(axis=0))
        odds = np.prod(np.maximum(2.5 * parts.std(axis=0) / unit, 1))
        near = np.all(abs(own - parts.mean(axis=0)) <= 0.501 * unit + 1e-12 * abs(own))
        return bool(near and (fraction or odds > _ODDS))

    def unnamed(self, rows: Array) -> tuple[list[int], list[int]]:
        """The rows that surely add up the others, and those that may do so by chance."""
        sizes = np.nan_to_num(self.cells[:, 0])
        rows = rows[self.cells[:, 0][rows] != 0]
        if len(rows) < 4 or sizes[rows].min() < 0:
            return [], []
        top = int(rows[sizes[rows].argmax()])
        others = rows[rows != top]
        # A grand total is half of all the rows, or a third of them if there are subtotals.
        if sizes[top] > sizes[rows].sum() / 4:
            if self.adds_up(top, others):
                if self.log_odds(top, others) < np.log(_ODDS):
                    return [], [top]
                return [top, *self.subtotals(others)], []
            found = self.subtotals(others)
            if found and self.adds_up(top, np.setdiff1d(others, found)):
                return [top, *found], []
        return self.subtotals(rows), []

    def subtotals(self, rows: Array) -> list[int]:
        """The rows that end, or else begin, blocks that they add up and that fill the table."""
        for order in (rows, rows[::-1]):
            before = np.append(0, np.nancumsum(self.cells[:, 0][order]))
            found, odds, end = [], 0.0, len(order) - 1
            while end > 0:
                target = before[end] - self.cells[order[end], 0]
                start = min(int(np.searchsorted(before, target)), end - 1)
                start -= start > 0 and target - before[start - 1] < before[start] - target
                if not self.adds_up(order[end], order[start:end]):
                    break
                odds += self.log_odds(order[end], order[start:end])
                found.append(int(order[end]))
                end = start - 1
                if len(found) > _FEW and odds <= 0:
                    break
            if end < 0 and len(found) > 1 and odds > np.log(_ODDS):
                return found
        return []


@dataclass
class _Estimates:
    y: Array
    se: Array
    #: How far rounding may have moved each y, and each se.
    slack: Array
    se_slack: Array

    def pooled(self, others: Array) -> tuple[float, float]:
        """The mean weighted by 1/se², and its standard error."""
        least = self.se[others].min()
        weight = (least / self.se[others]) ** 2
        return weight @ self.y[others] / weight.sum(), least / np.sqrt(weight.sum())

    def sums_up(self, i: int, others: Array, *, plain: bool) -> bool:
        """Whether a row that is named like a summary could be the total or mean of the others."""
        others = others[np.isfinite(self.y[others]) & (self.se[others] > 0)]
        if len(others) < 2:
            return False
        y, se, own, own_se = self.y[others], self.se[others], self.y[i], self.se[i]
        room = 2 * self.slack[i] + 1e-12 * abs(own)
        mean, error = self.pooled(others)
        if not plain:
            # It must be the plain mean of each column, or else the pooled mean with its error.
            se_room = 2 * self.se_slack[i] + 1e-12 * own_se
            plain_errors = se.mean(), np.sqrt(np.sum(se**2)) / len(y), y.std(ddof=1) / len(y) ** 0.5
            fits = min(abs(own_se - e) for e in plain_errors) <= se_room
            return bool(
                (abs(own - y.mean()) <= room and fits)
                or (abs(own - mean) <= room + 0.05 * error and abs(own_se / error - 1) < 0.1)
            )
        if abs(own - y.sum()) <= room * np.sqrt(len(y)) or abs(own - y.mean()) <= room:
            return True
        # Any pooling gives a central value, known about √k times as well as one row tells it.
        central = min(mean, y.mean()) - 2 * own_se <= own <= max(mean, y.mean()) + 2 * own_se
        expected = np.sqrt(max(y.var(ddof=1), np.mean(se**2)) / len(y))
        return bool(central and own_se < max(se.min(), 1.7 * expected))

    def unnamed(self, rows: Array) -> tuple[list[int], list[int]]:
        """The row that is the others' weighted mean with its error, or that is nearly so."""
        rows = rows[np.isfinite(self.y[rows]) & (self.se[rows] > 0)]
        if len(rows) < 5:
            return [], []
        i = int(rows[self.se[rows].argmin()])
        mean, se = self.pooled(rows[rows != i])
        off = abs(self.y[i] - mean) / se, abs(self.se[i] - se) / se
        room = 2 * self.slack[i] / se + 0.01, 1.5 * self.se_slack[i] / se + 0.002
        odds = 2.0 ** min(len(rows) - 2, 50) / (room[0] * room[1])
        if off[0] <= room[0] and off[1] <= room[1] and odds > 3 * _ODDS:
            return [i], []
        return [], [i] if off[0] < 1 and off[1] < 0.15 else []


def _readings(numbers: Mapping[str, Array]) -> Iterator[_Amounts | _Estimates]:
    """The ways in which a row of this form of table could sum up others."""

    def slack(part: str) -> Array:
        counted = part in ("successes", "trials", "events", "n")
        return np.full(len(numbers[part]), 0 if counted else _unit(numbers[part]) / 2)

    if "n" in numbers:
        n, y = numbers["n"], numbers["value"]
        yield _Amounts(np.c_[n, n * y], np.c_[slack("n"), n * slack("value")])
    elif "low" in numbers:
        y, low, high = numbers["value"], numbers["low"], numbers["high"]
        yield _Estimates(y, (high - low) / 3.92, slack("value"), slack("high") / 2)
        if not np.any((low <= 0) | (y <= 0) | (high <= 0)):
            se = np.log(high / low) / 3.92
            yield _Estimates(np.log(y), se, slack("value") / y, slack("low") / low / 2)
    elif "se" in numbers:
        yield _Estimates(numbers["value"], numbers["se"], slack("value"), slack("se"))
    elif "variance" in numbers:
        se = np.sqrt(np.where(numbers["variance"] > 0, numbers["variance"], np.nan))
        yield _Estimates(numbers["value"], se, slack("value"), slack("variance") / se / 2)
    else:
        parts = [p for p in ("trials", "exposure", "successes", "events", "value") if p in numbers]
        yield _Amounts(np.array([numbers[p] for p in parts]).T, np.array([*map(slack, parts)]).T)


def _repeats(column: pd.Series) -> bool:
    return not column.iloc[:5000].is_unique


def _named(column: pd.Series) -> dict[str, Array]:
    """The rows under each name that could be a summary's."""
    if column.dtype.kind != "O":
        return {}
    cells = np.asarray(column, dtype=object)
    names = [name for name in (set(cells) if _repeats(column) else cells) if isinstance(name, str)]
    text, hits = "\n".join(names).lower(), []
    for word in (word for word in _WORDS if word in text):
        whole = re.compile(rf"\b(?:sub|over|r|f)?{word}(?:s|mary)?\b", re.I)
        hits += [name for name in names if word in name.lower() and whole.search(name)]
    rows = defaultdict(list)
    for i in np.flatnonzero(column.isin(hits)) if hits else ():
        rows[cells[i]].append(i)
    return {name: np.array(own) for name, own in rows.items()}


def find(numbers: Mapping[str, Array], names: Sequence[pd.Series]) -> tuple[Array, Array]:
    """Which rows sum up others, and which may but are to be kept. ``names`` label the rows."""
    k = len(next(iter(numbers.values())))
    sure, doubtful = np.zeros(k, dtype=bool), np.zeros(k, dtype=bool)
    raw = len(numbers) == 1
    if raw and not np.any(np.isfinite(y := next(iter(numbers.values()))) & (y != 0) & (y != 1)):
        return sure, doubtful  # Zeros and ones match any sum by chance.
    readings = list(_readings(numbers))
    for named in filter(None, map(_named, names)):
        marks = np.sort(np.concatenate([[-1, k], *named.values()]))
        rest = np.setdiff1d(np.flatnonzero(~sure), marks, assume_unique=True)
        for name, rows in named.items():
            plain = names_a_summary(name)
            # One column of numbers is little evidence, so the name must be plainer still.
            plain &= not raw or "total" in name.lower() or name.lower() == "sum"
            whole = [rest] if len(marks) <= _FEW or rows[0] in (0, k - 1) else []
            if all(_is_summary(readings, i, marks, whole, plain=plain) for i in rows):
                sure[rows] = True
            elif len(rows) == 1 and (plain or rows[0] in (0, k - 1)):
                doubtful[rows] = True
    for reading in readings:
        found, maybe = reading.unnamed(np.flatnonzero(~sure))
        sure[found], doubtful[maybe] = True, True
        if isinstance(reading, _Amounts) and not raw:
            for column in filter(_repeats, names):
                sure |= _total_group(reading, column, ~sure)
    return sure, doubtful & ~sure


def _is_summary(
    readings: Sequence[_Amounts | _Estimates],
    i: int,
    marks: Array,
    whole: list[Array],
    *,
    plain: bool,
) -> bool:
    """Whether row i sums up the whole table, or the rows from it to the next of the ``marks``."""
    at = np.searchsorted(marks, i)
    blocks = np.arange(marks[at - 1] + 1, i), np.arange(i + 1, marks[at + 1])
    return any(
        reading.sums_up(i, others, plain=plain)
        for reading in readings
        for others in (*blocks, *whole)
        if len(others)
    )


def _total_group(amounts: _Amounts, names: pd.Series, used: Array) -> Array:
    """The rows of a label that adds up the other labels, as a nation may in every year."""
    codes = pd.factorize(names, use_na_sentinel=False)[0]
    cells, slack = (
        np.array([np.bincount(codes[used], np.nan_to_num(column[used])) for column in table.T]).T
        for table in (amounts.cells, amounts.slack)
    )
    return np.isin(codes, _Amounts(cells, slack).unnamed(np.arange(len(cells)))[0])
