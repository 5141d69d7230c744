"""Risk adjustment in chapter 12 (your-own-data): allow for each group's rows, then shrink."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from course_lib._inputs.counts import read_counts
from course_lib._inputs.design import Design, design
from course_lib._inputs.labels import Layout
from course_lib._inputs.limits import MAX_COVARIATES
from course_lib._types import Array
from course_lib.counts import CountFit, fit_counts
from course_lib.models._standard_normal import ndtri
from course_lib.models.counts import standardised
from course_lib.models.counts.within_groups import CountRows, dispersion, slopes

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class AdjustedFit(CountFit):
    """A ``CountFit`` that also lists the slopes of the row covariates."""

    _slopes: list[tuple[Any, float, float]]  #: each one's name, estimate and standard error

    def _coefficients(self, tail: float) -> list[tuple[Any, Array]]:
        z = ndtri(tail) * np.array([0, 1, -1])
        within = [(name, slope + z * se) for name, slope, se in self._slopes]
        return super()._coefficients(tail) + within


class Adjusted(NamedTuple):
    fit: CountFit  #: of each group's rate at the whole table's mix of rows
    offset: Array  #: how far each group's own mix raises its log or logit rate
    dispersion: float  #: how many times noisier the rows are than binomial or Poisson counts


def adjusted_counts(
    x: Any,
    n: Any,
    group: Any,
    row_covariates: pd.DataFrame,
    group_covariates: pd.DataFrame | None,
    *,
    binomial: bool,
) -> Adjusted:
    """Fit rows of x successes in n trials, or x events in exposure n.

    The logit or log of a row's rate is its group's intercept plus slopes times its covariates.
    The slopes come from comparisons within groups. Each group's counts are then restated at the
    whole table's mix of rows, and shrunk. Intervals allow for the error in the slopes. Rows that
    are noisier than the model says count for that much less, as in quasi-likelihood.

    ``group`` numbers the rows' groups from 0, and ``group_covariates`` set the targets.
    """
    group = np.asarray(group)
    lengths, order = np.bincount(group), np.argsort(group, kind="stable")
    if not lengths.all():
        raise ValueError(f"Group {lengths.argmin()} has no rows. Number the groups without gaps.")
    layout = Layout(lengths.shape)
    plan = design(layout, group_covariates)
    _, x, n, _ = read_counts(np.asarray(x), np.asarray(n), None, binomial=binomial)
    if not row_covariates.shape[1]:
        rows = CountRows(x[order], n[order], np.empty((0, len(x))), lengths)
        phi = dispersion(rows, np.zeros(len(x)), binomial=binomial)
        x, n = rows.total(rows.x) / phi, rows.total(rows.n) / phi
        fit = CountFit(*fit_counts(layout, x, n, plan, binomial=binomial))
        return Adjusted(fit, np.zeros(len(x)), phi)
    z, scale = _scaled(row_covariates)
    rows = CountRows(x[order], n[order], z.take(order, axis=1), lengths)
    _require_varying(rows, list(row_covariates.columns))

    gamma, covariance = slopes(rows, binomial=binomial)
    eta = gamma @ rows.z
    phi = dispersion(rows, eta, binomial=binomial)
    covariance *= phi
    if binomial:
        near = np.full(len(lengths), (x.sum() + 0.5) / (n.sum() + 1))
        counts = standardised.proportions(rows, eta, near)
    else:
        counts = standardised.rates(rows, eta)
    near, drift = _following_the_mix(layout, counts, phi, plan, binomial=binomial)
    if binomial:
        counts = standardised.proportions(rows, eta, near)
    errors = np.vstack([np.linalg.cholesky(covariance).T @ counts.gradient, drift])
    fields = fit_counts(
        layout, counts.x / phi, counts.n / phi, plan, binomial=binomial, errors=errors
    )
    se = np.sqrt(np.diag(covariance))
    listed = list(zip(row_covariates.columns, gamma / scale, se / scale, strict=True))
    return Adjusted(AdjustedFit(*fields, listed), counts.offset, phi)


def _following_the_mix(
    layout: Layout, counts: standardised.Standardised, phi: float, plan: Design, *, binomial: bool
) -> tuple[Array, Array]:
    """Estimates if the targets followed the groups' mix, and how far that moves each log or logit.

    Where the better groups get the sicker rows, targets that ignore the mix are off by that much.
    """
    X = plan.X
    mix = counts.offset - X @ counts.offset @ X
    if mix.std() > 1e-6:
        plan = plan._replace(X=np.vstack([X, mix / np.linalg.norm(mix)]))
    fit = CountFit(*fit_counts(layout, counts.x / phi, counts.n / phi, plan, binomial=binomial))
    target = np.log(fit.prior_mean / np.maximum(1 - binomial * fit.prior_mean, 1e-16))
    # Mixes that hardly differ leave each group's weight, and so the usual intervals, as they were.
    matters = mix.var() / (mix.var() + 0.1)
    return fit.estimate, matters * fit.shrinkage * (target - X @ target @ X)


def _scaled(covariates: pd.DataFrame) -> tuple[Array, Array]:
    """Centred columns as rows, and their units: two sds, or the step between just two values."""
    if covariates.shape[1] > MAX_COVARIATES:
        raise ValueError(f"Give at most {MAX_COVARIATES} covariates that vary within groups.")
    z = np.ascontiguousarray(covariates.to_numpy(float).T)
    for name, column in zip(covariates.columns, z, strict=True):
        if not np.isfinite(column).all():
            raise ValueError(f"Covariate {name!r} is missing or infinite in some rows. Drop them.")
    low, high = z.min(1, keepdims=True), z.max(1, keepdims=True)
    span = np.where(high > low, high - low, 1)
    two_valued, z = ((z == low) | (z == high)).all(1, keepdims=True), (z - low) / span
    unit = np.where(two_valued, 1, 2 * z.std(1, keepdims=True))
    return (z - z.mean(1, keepdims=True)) / unit, (span * unit)[:, 0]


def _require_varying(rows: CountRows, names: list[Any]) -> None:
    within = rows.z - rows.each(rows.total(rows.z) / rows.lengths)
    left = np.zeros(len(names))
    left[: len(rows.x)] = abs(np.diag(np.linalg.qr(within.T, mode="r")))
    redundant = left < 1e-9 * np.sqrt(len(rows.x))
    if redundant.any():
        raise ValueError(
            f"Within each group, covariate {names[redundant.argmax()]!r} is constant, or a "
            "combination of the covariates before it, so it has no slope of its own. Drop it."
        )
