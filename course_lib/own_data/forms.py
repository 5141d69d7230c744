"""Each form that data come in, and the model from the course that suits it."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import Literal

import numpy as np
import pandas as pd

from course_lib._types import Array
from course_lib.counts import shrink_counts, shrink_rates
from course_lib.mixed import from_summaries, mixed_model
from course_lib.normal import shrink
from course_lib.own_data import scales
from course_lib.own_data.adjusted import adjusted_counts
from course_lib.own_data.covariates import Role, columns, split
from course_lib.own_data.groups import Groups, number_groups
from course_lib.own_data.scales import Scale
from course_lib.own_data.sheet import Sheet


def from_estimates(sheet: Sheet, tail: float, stated: str | None) -> Groups:
    """Each row is a group's estimate, with its standard error, variance or limits."""
    given = sheet.numbers
    if "low" in given:
        fixed = (given["low"] == given["value"]) & (given["high"] == given["value"])
        sheet.leave_out(fixed, "its limits equal its value, as a reference row's do")
    covariates, used = split(sheet, None, {}), sheet.gaps == ""
    if "low" in given:
        scale, se = _from_limits(sheet, tail, stated)
    else:
        part = "se" if "se" in given else "variance"
        advice = "It must be positive. If these are rates, give the counts instead."
        sheet.require(given[part] > 0, part, advice)
        se = given[part][used] if part == "se" else np.sqrt(given[part][used])
        scale = _linear(given["value"][used], sheet, stated)
    X = columns(covariates.target)
    fit = shrink(scale.forward(given["value"][used]), se=se, covariates=_or_none(X))
    return Groups(sheet.labels, sheet.gaps, "estimates", fit, se**2, covariates, scale=scale)


def _from_limits(sheet: Sheet, tail: float, stated: str | None) -> tuple[Scale, Array]:
    """The scale, and the standard errors on it."""
    y, low, high = (sheet.numbers[part] for part in ("value", "low", "high"))
    sheet.require(low < high, "low", "It must be below the upper limit.")
    sheet.require((low <= y) & (y <= high), "value", "It must lie between its limits.")
    y, low, high = (values[sheet.gaps == ""] for values in (y, low, high))
    if stated:
        scale = scales.named(stated, high.max(), sheet.in_percent)
        _require_on(scale, sheet, "low", "high", ends=True)
        _require_on(scale, sheet, "value", ends=stated != "log")
    elif (scale := scales.of_limits(y, low, high, sheet.in_percent)) is scales.LINEAR:
        scale = scales.with_evident_bounds(np.append(low, high), sheet.in_percent)
    with np.errstate(divide="ignore"):
        y, low, high = map(scale.forward, (y, low, high))
    # A ratio's lower limit may have been rounded to zero. Its upper arm is then the only guide.
    arm = np.where(np.isfinite(low), (high - low) / 2, high - y)
    return scale, arm / -NormalDist().inv_cdf(tail)


def _linear(values: Array, sheet: Sheet, stated: str | None) -> Scale:
    return scales.LINEAR if stated else scales.with_evident_bounds(values, sheet.in_percent)


def _require_on(scale: Scale, sheet: Sheet, *parts: str, ends: bool) -> None:
    for part in parts:
        values = sheet.numbers[part]
        inside = (scale.bottom < values) & (values < scale.top)
        advice = f"The {scale.name} scale has no place for that. Leave out --scale, or give counts."
        sheet.require(inside | (ends & np.isin(values, [scale.bottom, scale.top])), part, advice)


def from_means(sheet: Sheet, stated: str | None) -> Groups:
    """Each row is a group's mean, with the sd and the number of its observations."""
    sd, n = sheet.numbers["sd"], sheet.numbers["n"]
    sheet.require((n >= 1) & (n == n.round()), "n", "It must be a whole number, 1 or more.")
    sheet.require((sd >= 0) | (n == 1), "sd", "It must be 0 or more.")
    covariates, used = split(sheet, None, {}), sheet.gaps == ""
    y, sd, n = sheet.numbers["value"][used], sd[used], n[used]
    fit = from_summaries(y, sd, n, covariates=_or_none(columns(covariates.target)))
    scale = _linear(y, sheet, stated)
    groups = Groups(
        sheet.labels, sheet.gaps, "rows", fit, fit.sampling_variance, covariates, n, scale=scale
    )
    groups.squares, groups.df = np.where(n > 1, (n - 1) * sd**2, 0), fit.noise_df
    return groups


def from_rows(sheet: Sheet, roles: Mapping[str, Role], stated: str | None) -> Groups:
    """Each row is one observation. Zeros and ones are counted, and anything else is measured."""
    z, used = sheet.numbers["value"], sheet.gaps == ""
    binary = (z == 0) | (z == 1)
    if not stated and np.mean(binary[used]) > 0.95:
        sheet.require(
            binary,
            "value",
            "Nearly every other row holds 0 or 1. If this is a code, declare it with --missing. "
            "If the column counts events, name it as --events. Otherwise give --scale linear.",
        )
        sheet.notes.append("Every value is 0 or 1, so they were counted as successes.")
        return _counted(sheet, z, np.ones(len(z)), roles, binomial=True)
    labels, gaps, group = number_groups(sheet)
    covariates, z = split(sheet, group, roles), z[sheet.gaps == ""]
    if pd.Series(z).groupby(group).nunique().max() == 1:
        raise ValueError(
            f"{sheet.headings['value']!r} does not vary within any group, so its noise cannot be "
            "measured. Give several rows a group, or each group's standard error."
        )
    W, X, n = columns(covariates.rows), columns(covariates.target), np.bincount(group)
    W = W - W.mean()
    of_rows = X.iloc[group].reset_index(drop=True)
    fit = mixed_model(z, group, covariates=_or_none(W), group_covariates=_or_none(of_rows))
    residual = z - W.to_numpy() @ np.asarray(fit.slopes) - fit.observed[group]
    scale = _linear(z, sheet, stated)
    groups = Groups(labels, gaps, "rows", fit, fit.sampling_variance, covariates, n, scale=scale)
    groups.squares, groups.df = np.bincount(group, residual**2), fit.noise_df
    return groups


def from_counts(sheet: Sheet, roles: Mapping[str, Role] | None) -> Groups:
    """Each row holds a count. With ``roles``, the rows of a group are added up."""
    binomial = "trials" in sheet.numbers
    top, bottom = ("successes", "trials") if binomial else ("events", "exposure")
    for part, values in sheet.numbers.items():
        sheet.require(values >= 0, part, "It must be 0 or more.")
        if part != "exposure":
            sheet.require(values == values.round(), part, "It must be a whole number.")
    x = sheet.numbers[top]
    n = sheet.numbers.get(bottom, np.ones(len(x)))
    possible = (x <= n) if binomial else (n > 0) | (x == 0)
    sheet.require(possible, top, f"That is too many for its {bottom}.")
    sheet.leave_out(n == 0, f"{sheet.headings.get(bottom)} is 0")
    return _counted(sheet, x, n, roles, binomial=binomial)


def _counted(
    sheet: Sheet, x: Array, n: Array, roles: Mapping[str, Role] | None, *, binomial: bool
) -> Groups:
    labels, gaps, group = (
        (sheet.labels, sheet.gaps, None) if roles is None else number_groups(sheet)
    )
    covariates, x, n = split(sheet, group, roles or {}), x[sheet.gaps == ""], n[sheet.gaps == ""]
    W, X = columns(covariates.rows), columns(covariates.target)
    count, size = (x, n) if group is None else (np.bincount(group, x), np.bincount(group, n))
    if group is None:
        fit = (shrink_counts if binomial else shrink_rates)(count, size, covariates=_or_none(X))
        offset, dispersion = np.zeros(len(size)), 1.0
    else:
        fit, offset, dispersion = adjusted_counts(x, n, group, W, _or_none(X), binomial=binomial)
    if dispersion > 1:
        sheet.notes.append(
            f"Within a group, the rows vary {dispersion:.3g} times as much as "
            f"{'binomial' if binomial else 'Poisson'} counts would. The fit allows for that."
        )
    mu = np.asarray(fit.prior_mean)
    V = dispersion * mu * (1 - binomial * mu) / size
    kind: Literal["proportion", "rate"] = "proportion" if binomial else "rate"
    return Groups(labels, gaps, kind, fit, V, covariates, size, count, offset, dispersion)


def _or_none(X: pd.DataFrame) -> pd.DataFrame | None:
    """The names go along, so that an error can say which column is at fault."""
    return X if X.shape[1] else None
