"""The three checks of "Whom does shrinking hurt?", put into words that name the groups."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from course_lib._inputs.averages import read_averages
from course_lib._inputs.design import design
from course_lib._inputs.labels import Layout
from course_lib._types import Array
from course_lib.models.counts import alarms as count_alarms
from course_lib.models.normal import alarms
from course_lib.own_data.covariates import columns
from course_lib.own_data.groups import Groups

#: A check finds something when its p-value is below this.
CHANCE = 0.05


class Finding(NamedTuple):
    """What one check found. ``groups`` holds positions among the groups that were fitted.

    ``p_value`` is the chance of so far-out a group, so steep a trend or so much spread, if there
    were nothing to find. The first two ring when it is small, and the spread check when it is not.
    """

    check: str
    alarm: bool
    message: str
    groups: Array
    p_value: float


class _Evidence(NamedTuple):
    z: Array
    outlier_p: Array
    slope: float
    size_p: float
    spread_p: float


Namer = Callable[[Array], str]
_NOBODY = np.array([], dtype=int)
_SIZES = {
    "estimates": "standard error, variance or interval's width",
    "rows": "number of rows",
    "proportion": "trials",
    "rate": "exposure",
}
_TOO_ALIKE = {
    "estimates": "check that the standard errors, variances or limits are not too large",
    "rows": "check whether the rows were matched across groups, or centred within each",
    "proportion": "check whether the counts were fixed by a quota, or worked out from one rate",
    "rate": "check whether the counts, or the exposures, were worked out from one rate",
}


def examine(groups: Groups, name: Namer) -> list[Finding]:
    """The checks for outliers, size and spread, in that order."""
    if groups.count is not None:
        if not groups.count.any():
            what = "successes" if groups.kind == "proportion" else "events"
            return _nothing_to_compare(groups, f"There were no {what} at all", "high")
        if groups.kind == "proportion" and np.array_equal(groups.count, np.asarray(groups.size)):
            return _nothing_to_compare(groups, "Every trial was a success", "low")
    found = _measured(groups) if groups.count is None else _counted(groups)
    return [_outliers(found, name), _size(groups, found, name), _spread(groups, found.spread_p)]


def _measured(groups: Groups) -> _Evidence:
    y, V, n, squares = np.asarray(groups.fit.observed), groups.V, groups.size, groups.squares
    data, scaled = read_averages(y, V, covariates=groups.X if groups.X.shape[1] else None)
    A = groups.fit.prior_variance / data.unit**2
    # Far tails depend on the noisiest groups, so what is borrowed from the rest counts for less.
    df = groups.df if n is None else np.minimum(groups.df, 0.75 * groups.df + 0.25 * (n - 1))
    (z,), (p,) = alarms.outliers(scaled, A, CHANCE, df)
    slope, _, size_p = alarms.trend(scaled, np.log(1 / V if n is None else n)[None], A)
    if n is not None and squares is not None:
        # Each slope that adjusted the rows used up one of their degrees of freedom.
        within, slopes = (n - 1).sum(), columns(groups.covariates.rows).shape[1]
        squares = squares * within / max(within - slopes, 1)
        spread_p = alarms.spread_of_rows(y, n, squares, scaled.X)
    else:
        spread_p = alarms.spread(scaled)[1].item()
    return _Evidence(z, p, slope.item(), size_p.item(), spread_p)


def _counted(groups: Groups) -> _Evidence:
    x, n, mu = (np.asarray(a, float) for a in (groups.count, groups.size, groups.fit.prior_mean))
    binomial = groups.kind == "proportion"
    eta = np.log(mu / np.maximum(1 - binomial * mu, 1e-16)) + np.asarray(groups.offset)
    X = design(Layout(x.shape), groups.X if groups.X.shape[1] else None).X
    table = count_alarms.Tally(x / groups.dispersion, n / groups.dispersion, eta, X, binomial)
    return _Evidence(*count_alarms.outliers_and_trend(table, CHANCE), count_alarms.spread(table))


def _how_often(p: float, what: str) -> str:
    """A p-value as a sentence."""
    if p < 0.001:
        often = "fewer than 1 in 1,000 tables like this (p < 0.001)"
    elif p > 0.99:
        often = "nearly all tables like this (p > 0.99)"
    else:
        scale, digits = (1000, 3) if p < 0.06 else (100, 2)
        often = f"about {p * scale:.0f} in {scale:,} tables like this (p = {p:.{digits}f})"
    return f"Chance alone would give {what} in {often}."


def _outliers(found: _Evidence, name: Namer) -> Finding:
    p, far = float(found.outlier_p.min()), np.flatnonzero(found.outlier_p < CHANCE)
    often = _how_often(p, "a group as far out as the furthest")
    if not len(far):
        return Finding("outliers", False, f"No group clearly stands apart. {often}", far, p)
    far = far[np.argsort(-abs(found.z[far]))]
    message = (
        f"Unusually far from the rest: {name(far)}. {often} Look for an error in the data. If "
        "there is none, such a group may truly be exceptional, and shrinking will understate that."
    )
    return Finding("outliers", True, message, far, p)


def _size(groups: Groups, found: _Evidence, name: Namer) -> Finding:
    p = found.size_p
    often = _how_often(p, "a trend this strong")
    if p >= CHANCE:
        message = f"Results show no clear trend with the amount of data. {often}"
        return Finding("size", False, message, _NOBODY, p)
    amount = 1 / groups.V if groups.size is None else groups.size
    least = np.flatnonzero(amount <= np.quantile(amount, min(0.5, 5 / len(amount))))
    least = least[np.lexsort([np.asarray(groups.fit.observed)[least], amount[least]])][:5]
    size = _SIZES[groups.kind]
    if groups.size is None and groups.scale.name != "linear":
        size = f"sample size, or of its interval's width on the {groups.scale.name} scale"
    way, pulled = ("lower", "high") if found.slope > 0 else ("higher", "low")
    message = (
        f"Groups with less data tend to have {way} results, so their estimates may be too "
        f"{pulled}. {often} This bears most on {name(least)}. If sizes were settled before the "
        f"results, add a column that holds the logarithm of each group's {size}, "
        "and name it as a covariate. If results affected the sizes, do not."
    )
    return Finding("size", True, message, least, p)


def _spread(groups: Groups, p: float) -> Finding:
    often = _how_often(p, "differences this large")
    if p < CHANCE:
        message = f"The groups differ by more than noise explains. {often}"
        return Finding("spread", False, message, _NOBODY, p)
    message = (
        "There is no detectable spread: noise could explain the differences among all the groups, "
        f"about their targets. {often} That does not show them to be equal, but the estimate of "
        "their spread is little more than a guess, and so is any ranking."
    )
    # Small counts are often all alike by chance, whatever the p-value.
    if p > 0.99 and (groups.count is None or _plentiful(groups)):
        message += f" They vary even less than their noise should, so {_TOO_ALIKE[groups.kind]}."
    return Finding("spread", True, message, np.arange(len(groups.V)), p)


def _plentiful(groups: Groups) -> bool:
    x, n = np.asarray(groups.count), np.asarray(groups.size)
    return bool(np.median(np.minimum(x, n - x) if groups.kind == "proportion" else x) >= 5)


def _nothing_to_compare(groups: Groups, fact: str, side: str) -> list[Finding]:
    message = (
        f"{fact}, so nothing tells the groups apart (p = 1). The intervals show how {side} each "
        "rate could still be; the estimates and any ranking say little. If you did not expect "
        "this, check that you named the right columns."
    )
    return [
        Finding("outliers", False, f"{fact}, so no group stands apart (p = 1).", _NOBODY, 1.0),
        Finding("size", False, f"{fact}, so there is no trend with size (p = 1).", _NOBODY, 1.0),
        Finding("spread", True, message, np.arange(len(groups.V)), 1.0),
    ]
