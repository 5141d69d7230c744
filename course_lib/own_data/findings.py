"""The three checks of "Whom does shrinking hurt?", put into words that name the groups."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from course_lib.models.checks import check_outliers, check_size, check_spread
from course_lib.models.groups import Array
from course_lib.normal import shrink
from course_lib.own_data.forms import Groups


class Finding(NamedTuple):
    """What one check found. ``groups`` holds positions among the groups that were fitted."""

    check: str
    alarm: bool
    message: str
    groups: Array


Namer = Callable[[Array], str]
_NOBODY = np.array([], dtype=int)


def examine(groups: Groups, name: Namer) -> list[Finding]:
    fit = groups.fit
    fitted = np.asarray(fit.observed), groups.V, np.asarray(fit.prior_mean), fit.prior_variance
    return [_outliers(groups, fitted, name), _size(groups, fitted, name), _spread(groups, fitted)]


def _outliers(groups: Groups, fitted: tuple[Array, Array, Array, float], name: Namer) -> Finding:
    if groups.kind in ("proportion", "rate") and groups.size is not None:
        # Small counts are far from normal. On these scales 1 of 1 no longer looks astonishing.
        n, x = groups.size, fitted[0] * groups.size
        z = (
            np.arcsin(np.sqrt((x + 0.25) / (n + 0.5)))
            if groups.kind == "proportion"
            else np.sqrt((x + 0.25) / n)
        )
        X = groups.X.to_numpy() if groups.X.shape[1] else None
        steady = shrink(z, 0.25 / n, covariates=X, method="moments")
        fitted = z, 0.25 / n, steady.prior_mean, steady.prior_variance
    found = check_outliers(*fitted)
    far = np.flatnonzero(found.alarm)
    if not len(far):
        return Finding("outliers", False, "No group lies further out than chance allows.", far)
    far = far[np.argsort(-abs(found.z[far]))]
    message = (
        f"Too far from the rest to be chance: {name(far)}. Look for an error in the data. If there "
        "is none, such a group may truly be exceptional, and shrinking will understate that."
    )
    return Finding("outliers", True, message, far)


def _size(groups: Groups, fitted: tuple[Array, Array, Array, float], name: Namer) -> Finding:
    found = check_size(*fitted)
    if not found.alarm:
        return Finding(
            "size", False, "Results show no clear trend with the amount of data.", _NOBODY
        )
    noisiest = np.argsort(-groups.V, kind="stable")[:5]
    way, pulled = ("lower", "high") if found.slope > 0 else ("higher", "low")
    message = (
        f"Groups with less data tend to have {way} results, so their estimates may be too "
        f"{pulled}. This bears most on {name(noisiest)}. If sizes were settled before the results, "
        "try size as a covariate. If results affected the sizes, do not."
    )
    return Finding("size", True, message, noisiest)


def _spread(groups: Groups, fitted: tuple[Array, Array, Array, float]) -> Finding:
    found = check_spread(*fitted, coefficients=1 + groups.X.shape[1])
    if not found.alarm:
        return Finding("spread", False, "The groups differ by more than noise explains.", _NOBODY)
    message = (
        "There is no detectable spread: noise alone could explain the differences among all the "
        "groups, about their targets. That does not show them to be equal, but the spread "
        "quoted above is little more than a guess, and so is any ranking."
    )
    if found.p_value > 0.99:
        message += " They vary even less than their noise should, so check the standard errors."
    return Finding("spread", True, message, np.arange(len(groups.V)))
