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

from course_lib.models.groups import Array

#: Names that are seldom a group's, and names that often are.
_PLAIN = re.compile(
    r"(?:grand |sub ?-?)?totals?|overall|pooled(?: estimate| effect)?|summary|sum"
    r"|(?:re|fe|(?:random|fixed|common)[ -]effects?)(?: model)?"
)
_POSSIBLE = ("total", "overall", "pooled", "sum", "model", "effect", "all", "combined")
_POSSIBLE += ("mean", "average")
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
        if self.adds_up(i, others):
            return True
        parts, own = pd.DataFrame(self.cells[others]), self.cells[i]
        rounding = np.array([_unit(np.array([cell])) / 2 for cell in own])
        if len(others) > 2 and np.all(abs(own - parts.mean().to_numpy()) <= rounding):
            return True
        # A total may take in rows that are not shown, or count once what the rows count twice.
        least = parts[0].sum() * (0.45 if plain and len(others) > 3 else 1)
        return bool(
            len(others) > 1 + 2 * (not plain) and own[0] >= least and own[0] > parts[0].max()
        )

    def unnamed(self, rows: Array) -> tuple[list[int], list[int]]:
        """The rows that surely add up the others, and those that may do so by chance."""
        rows = rows[self.cells[rows, 0] != 0]
        if len(rows) < 4 or not np.nanmin(self.cells[rows, 0], initial=np.inf) > 0:
            return [], []
        top = int(rows[np.nan_to_num(self.cells[rows, 0]).argmax()])
        others = rows[rows != top]
        if self.adds_up(top, others):
            if self.log_odds(top, others) < np.log(_ODDS):
                return [], [top]
            return [top, *self.subtotals(others)], []
        if found := self.subtotals(others):
            whole = self.adds_up(top, np.setdiff1d(others, found))
            if whole:
                return [top, *found], []
        return self.subtotals(rows), []

    def subtotals(self, rows: Array) -> list[int]:
        """The rows that end, or else begin, blocks that they add up and that fill the table."""
        for order in (rows, rows[::-1]):
            before = np.append(0, np.nancumsum(self.cells[order, 0]))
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
        total = abs(own - y.sum()) <= self.slack[i] * (1 + np.sqrt(len(y))) + 1e-12 * abs(own)
        if total and (plain or own_se > se.max()):
            return True
        if abs(own - y.mean()) <= 2 * self.slack[i] + 1e-12 * abs(own) and (
            plain or abs(own_se - se.mean()) <= self.se_slack[i] + 1e-12 * own_se
        ):
            return True
        # Pooling gives a central value, known about √k times as well as one row tells it.
        ends = y.mean(), self.pooled(others)[0]
        central = min(ends) - 2 * own_se <= own <= max(ends) + 2 * own_se
        expected = np.sqrt(max(y.var(ddof=1), np.mean(se**2)) / len(y))
        return bool(central and (own_se < se.min() or (plain and own_se < 1.7 * expected)))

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


def _named(codes: Array, names: Sequence[object]) -> dict[str, Array]:
    """The rows under each name that could be a summary's."""
    names = [name if isinstance(name, str) else "" for name in names]
    text = "\n".join(names).casefold()
    words = "|".join(word for word in _POSSIBLE if word in text)
    if not words:
        return {}
    pattern = re.compile(rf"\b(?:sub)?(?:{words})s?\b", re.I)
    hits = [code for code, name in enumerate(names) if pattern.search(name)]
    rows = defaultdict(list)
    for i in np.flatnonzero(np.isin(codes, hits)):
        rows[names[codes[i]]].append(i)
    return {name: np.array(own) for name, own in rows.items()}


def find(
    numbers: Mapping[str, Array], names: Sequence[pd.Series], *, grouped: bool
) -> tuple[Array, Array]:
    """Which rows sum up others, and which may but are to be kept. ``names`` label the rows."""
    k = len(next(iter(numbers.values())))
    sure, doubtful = np.zeros(k, dtype=bool), np.zeros(k, dtype=bool)
    readings = list(_readings(numbers))
    coded = [pd.factorize(column, use_na_sentinel=False) for column in names]
    for codes, distinct in coded:
        named = _named(codes, distinct.tolist())
        marks = np.sort(np.concatenate([[-1, k], *named.values()]))
        rest = np.setdiff1d(np.flatnonzero(~sure), marks) if named else marks
        for name, rows in named.items():
            plain = bool(_PLAIN.fullmatch(re.sub(r"\(.*", "", name).casefold().strip(" :*")))
            whole = [rest] if len(marks) <= _FEW or (plain and len(rows) == 1) else []
            if all(_is_summary(readings, i, marks, whole, plain=plain) for i in rows):
                sure[rows] = True
            elif plain and not (grouped and len(rows) > 1):
                doubtful[rows] = True
    for reading in readings:
        found, maybe = reading.unnamed(np.flatnonzero(~sure))
        sure[found], doubtful[maybe] = True, True
        if isinstance(reading, _Amounts) and len(numbers) > 1:
            for codes, distinct in coded:
                if len(distinct) < k:
                    sure |= _total_group(reading, codes, ~sure)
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


def _total_group(amounts: _Amounts, codes: Array, used: Array) -> Array:
    """The rows of a label that adds up the other labels, as a nation may in every year."""
    cells, slack = (
        np.array([np.bincount(codes[used], np.nan_to_num(column[used])) for column in table.T]).T
        for table in (amounts.cells, amounts.slack)
    )
    return np.isin(codes, _Amounts(cells, slack).unnamed(np.arange(len(cells)))[0])
