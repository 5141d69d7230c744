"""Each form that data come in, and the model from the course that suits it."""

from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Literal

import numpy as np
import pandas as pd

from course_lib.counts import shrink_counts, shrink_rates
from course_lib.fit import Fit
from course_lib.models.groups import Array
from course_lib.normal import shrink
from course_lib.own_data.sheet import Sheet, alike

#: The most that groups × (coefficients)² may come to.
MAX_WORK = 100_000_000


@dataclass
class Groups:
    """One row for each group, and the fit to those that have data."""

    labels: pd.DataFrame
    gaps: Array  #: why a group has no estimate, or ""
    kind: Literal["normal", "log", "proportion", "rate"]
    fit: Fit
    V: Array  #: each fitted group's sampling variance, on the scale of the fit
    X: pd.DataFrame
    size: Array | None = None  #: its rows, trials or exposure
    #: The degrees of freedom behind V, where that was estimated from the rows.
    df: float = np.inf
    notes: list[str] = field(default_factory=list)


def from_estimates(sheet: Sheet, tail: float, scale: str | None) -> Groups:
    y, given, notes = sheet.numbers["value"], sheet.numbers, []
    log = scale == "log"
    if "low" in given:
        low, high = given["low"], given["high"]
        sheet.require(low < high, "low", "It must be below the upper limit.")
        sheet.require((low <= y) & (y <= high), "value", "It must lie between its limits.")
        log = log or (
            scale is None and _lean_like_logs(*(v[sheet.gaps == ""] for v in (y, low, high)))
        )
        if log:
            sheet.require(low > 0, "low", "On the log scale it must be positive.")
            y, low, high = (np.log(np.where(sheet.gaps == "", v, 1)) for v in (y, low, high))
            notes.append("The limits fit the log scale, so the values were shrunk as logarithms.")
        se = (high - low) / (-2 * NormalDist().inv_cdf(tail))
    else:
        part = "se" if "se" in given else "variance"
        sheet.require(
            given[part] > 0,
            part,
            "It must be positive. If these are rates, give the counts instead.",
        )
        se = given[part] if part == "se" else np.sqrt(abs(given[part]))
    used = sheet.gaps == ""
    X = _design(sheet.covariates[used])
    fit = shrink(y[used], se=se[used], covariates=_matrix(X))
    return Groups(
        sheet.labels, sheet.gaps, "log" if log else "normal", fit, se[used] ** 2, X, notes=notes
    )


def _lean_like_logs(y: Array, low: Array, high: Array) -> bool:
    """Whether the limits are lopsided, beyond rounding, and much less so as logarithms."""
    if not (len(y) and np.all(low > 0)):
        return False
    plain = np.median((high + low - 2 * y) / (high - low))
    logged = np.median(np.log(high / y * low / y) / np.log(high / low))
    return bool(plain > 0.02 and abs(logged) < plain / 2)


def from_counts(sheet: Sheet, *, summed: bool) -> Groups:
    binomial = "trials" in sheet.numbers
    top, bottom = ("successes", "trials") if binomial else ("events", "exposure")
    x, n = sheet.numbers[top], sheet.numbers[bottom]
    for part in (top, bottom):
        values = sheet.numbers[part]
        sheet.require(values >= 0, part, "It must be 0 or more.")
        if part != "exposure":
            sheet.require(values == values.round(), part, "It must be a whole number.")
    sheet.require(
        (x <= n) if binomial else (n > 0) | (x == 0), top, f"That is too many for its {bottom}."
    )
    sheet.leave_out(n == 0, f"{sheet.headings[bottom]} is 0")
    used = sheet.gaps == ""
    labels, gaps, covariates, x, n = (
        sheet.labels,
        sheet.gaps,
        sheet.covariates[used],
        x[used],
        n[used],
    )
    if summed:
        labels, gaps, group = _number_groups(sheet)
        x, n = (
            np.bincount(group, values[sheet.gaps == ""])
            for values in (sheet.numbers[top], sheet.numbers[bottom])
        )
        covariates, varying = _by_group(sheet, group)
        if varying.shape[1]:
            raise ValueError(
                f"Column {varying.columns[0]!r} varies within a group, so it cannot describe "
                "the group's total."
            )
    X = _design(covariates)
    fit = (shrink_counts if binomial else shrink_rates)(x, n, covariates=_matrix(X))
    mu = np.asarray(fit.prior_mean)
    V = mu * (1 - mu) / n if binomial else mu / n
    return Groups(labels, gaps, "proportion" if binomial else "rate", fit, V, X, n)


def from_rows(sheet: Sheet) -> Groups:
    """Average the rows, with σ pooled. What varies within groups is subtracted first."""
    labels, gaps, group = _number_groups(sheet)
    z, n = sheet.numbers["value"][sheet.gaps == ""], np.bincount(group)
    constant, varying = _by_group(sheet, group)
    notes, slopes_used = [], 0

    def within(values: Array) -> Array:
        return values - (np.bincount(group, values) / n)[group]

    if varying.shape[1]:
        W = _design(varying).to_numpy()
        W = (W - W.mean(0)) / W.std(0)
        centred = np.column_stack([within(column) for column in W.T])
        slopes, _, slopes_used, _ = np.linalg.lstsq(centred, within(z), rcond=1e-10)
        z = z - W @ slopes
        notes.append(
            f"{', '.join(varying.columns)} varies within groups, so each group's average was first "
            "adjusted to the mix in the whole table."
        )
    df = len(z) - len(n) - slopes_used
    squares = np.sum(within(z) ** 2)
    if df < 1 or squares <= 1e-24 * np.sum((z - z[0]) ** 2):
        raise ValueError(
            f"{sheet.headings['value']!r} does not vary within any group, so its noise cannot be "
            "measured. Give several rows a group, or each group's standard error."
        )
    if set(np.unique(z)) == {0, 1}:
        x = np.bincount(group, z)
        X = _design(constant)
        fit = shrink_counts(x, n, covariates=_matrix(X))
        V = np.asarray(fit.prior_mean * (1 - fit.prior_mean)) / n
        return Groups(
            labels,
            gaps,
            "proportion",
            fit,
            V,
            X,
            n,
            notes=["Every value is 0 or 1, so they were counted as successes."],
        )
    sigma2, X = squares / df, _design(constant)
    notes.append(
        f"One row varies about its group's mean with a pooled sd of {np.sqrt(sigma2):.3g}."
    )
    fit = shrink(np.bincount(group, z) / n, sigma2 / n, covariates=_matrix(X))
    return Groups(labels, gaps, "normal", fit, sigma2 / n, X, n, df, notes)


def _number_groups(sheet: Sheet) -> tuple[pd.DataFrame, Array, Array]:
    """The groups in order of appearance, why any has no data, and each usable row's group."""
    sheet.leave_out((sheet.labels == "").all(axis=1).to_numpy(), "its group is missing")
    number = sheet.labels.groupby(list(sheet.labels), sort=False).ngroup().to_numpy()
    first = np.unique(number, return_index=True)[1]
    present, group = np.unique(number[sheet.gaps == ""], return_inverse=True)
    labels = sheet.labels.iloc[first].reset_index(drop=True)
    if (twins := labels.apply(alike).duplicated(keep=False)).any():
        shown = ", ".join(repr(" ".join(row)) for row in labels[twins].head(6).to_numpy())
        sheet.notes.append(f"These were kept apart, though they differ only in form: {shown}.")
    gaps = sheet.gaps[first]
    gaps[present] = ""
    return labels, gaps, group


def _by_group(sheet: Sheet, group: Array) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Covariates that describe whole groups, a row for each; and the others, row by row."""
    rows = sheet.covariates[sheet.gaps == ""]
    firsts = rows.iloc[np.unique(group, return_index=True)[1]]
    constant = [c for c in rows if np.array_equal(rows[c].to_numpy(), firsts[c].to_numpy()[group])]
    return firsts[constant], rows.drop(columns=constant)


def _design(covariates: pd.DataFrame) -> pd.DataFrame:
    """Numbers as they are, and a column of 0 and 1 for each category but the first."""
    kinds = [c for c in covariates if covariates[c].dtype.kind != "f"]
    k = len(covariates)
    r = 1 + covariates.shape[1] + sum(covariates[c].nunique() - 2 for c in kinds)
    if k < 4:
        raise ValueError(f"Only {k} groups have usable data, and shrinking needs at least 4.")
    if k * r * r > MAX_WORK:
        raise ValueError(
            f"{k:,} rows with {r} coefficients is too much: the limit on rows × coefficients² "
            f"is {MAX_WORK:,}. Use fewer covariates, or fewer categories."
        )
    return (
        pd.get_dummies(covariates, columns=kinds, prefix_sep="=", drop_first=True, dtype=float)
        if kinds
        else covariates
    )


def _matrix(X: pd.DataFrame) -> pd.DataFrame | None:
    """The names go along, so that an error can say which column is at fault."""
    return X.reset_index(drop=True) if X.shape[1] else None
