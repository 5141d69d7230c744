"""``mixed_model``: equation 11.4 (random-intercept), the two-level model for raw rows."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs.averages import Observed, read_summaries
from course_lib._inputs.design import Design, design
from course_lib._inputs.labels import Layout, is_pandas
from course_lib._inputs.limits import MAX_MIXED_WORK
from course_lib._inputs.options import one_of
from course_lib._inputs.rows import (
    Columns,
    in_order_of,
    one_for_each_group,
    read_columns,
    read_group,
    read_response,
    unit_of,
)
from course_lib._types import Array
from course_lib.fit import Fit
from course_lib.models.mixed.model import Rows, Sample, split
from course_lib.models.mixed.population import MixedPopulation
from course_lib.models.mixed.posterior import PosteriorIntercepts
from course_lib.models.mixed.reml import PlugInIntercepts
from course_lib.models.regression.variance_ratio import FAR, best_ratio


@dataclass(frozen=True, eq=False, repr=False)
class MixedFit(Fit):
    """A :class:`~course_lib.Fit` of the groups' intercepts, with what else the rows revealed."""

    groups: Array  #: the groups' names, in the order of every other result
    slopes: Any  #: one for each covariate that adjusts the rows, with its label
    noise_variance: float  #: σ², the variance of one row within its group, averaged over groups
    sampling_variance: Any  #: each group's V_i = σ_i²/n_i
    noise_df: Any  #: the degrees of freedom behind each V_i, its own and those that it borrows
    _mixed: MixedPopulation
    _slope_units: Array

    def _coefficients(self, tail: float) -> list[tuple[Any, Array]]:
        shared = super()._coefficients(tail)
        if not len(self.slopes):
            return shared
        unnamed = [f"covariate {j}" for j in range(len(self.slopes))]
        names = self.slopes.index if is_pandas(self.slopes) else unnamed
        values = self._mixed.slopes(tail) * self._slope_units
        return [*shared, *zip(names, values.T, strict=True)]


def mixed_model(
    y: ArrayLike,
    group: ArrayLike,
    *,
    covariates: ArrayLike | None = None,
    group_covariates: ArrayLike | None = None,
    method: Literal["bayes", "reml"] = "bayes",
) -> MixedFit:
    r"""Fit a random intercept for each group, learning the noise from the rows.

    Row :math:`t` of group :math:`i` is :math:`\theta_i + x_t'\beta` plus noise of variance
    :math:`\sigma_i^2`, and :math:`\theta_i \sim N(\mu_i, A)`. The fit's ``observed`` is each
    group's average of :math:`y - x'\hat\beta`, and its ``estimate`` shrinks that toward
    :math:`\hat\mu_i` by :math:`B_i = V_i/(V_i + A)`, with :math:`V_i = \sigma_i^2/n_i`. Both
    describe a row whose ``covariates`` are all zero. Groups are sorted by name.

    Parameters
    ----------
    y
        One value for each row. Other pandas arguments are matched to it by label.
    group
        The name of each row's group. If this is a Series, results are labelled by group.
    covariates
        One row for each value of ``y``. They adjust the rows, by slopes that all groups share.
    group_covariates
        One row for each value of ``y``, constant within groups. They set each group's target
        :math:`\mu_i`, and its estimate includes them, as in :func:`~course_lib.shrink`.
    method
        ``"bayes"`` shrinks each :math:`\sigma_i` toward a common :math:`\sigma`, by as much as
        the data support, and averages over :math:`A` and :math:`\sigma`.
        The :math:`\sigma_i` set the widths of the intervals. They set :math:`B_i` too, unless the
        sds rise or fall with the means, as with counts, where that would bias the estimates.
        ``"reml"`` gives lme4's estimates: all groups have one :math:`\sigma`, and it and
        :math:`A` are plugged in. Its 95% intervals cover about 95% with 20 equally noisy groups
        of five rows, 90% with four groups of two, 60% to 90% when most groups have one row, and
        about 73% of groups that are three times as noisy as the rest.

    Raises
    ------
    ValueError
        If a value is missing or infinite, rows do not match, covariates are collinear, or
        nothing varies within groups. A fit needs 4 groups, and one more for each covariate
        that is constant, or all but constant, within groups. A call takes at most 20 million
        values and 200 covariates, with groups × (covariates + 2)² at most 5 million.

    Examples
    --------
    >>> from course_lib import datasets
    >>> homes = datasets.load("radon_minnesota")
    >>> fit = mixed_model(homes.log_radon, homes.county, covariates=homes.floor)
    >>> print(f"A = {fit.prior_variance:.1f}, σ² = {fit.noise_variance:.1f}")
    A = 0.1, σ² = 0.5
    """
    one_of("method", method, ("bayes", "reml"))
    z = read_response(y)
    names, place = read_group(y, group, len(z))
    table, of_groups = (
        Columns(np.empty((len(z), 0)), None)
        if value is None
        else read_columns(name, in_order_of(y, name, value), len(z))
        for name, value in [("covariates", covariates), ("group_covariates", group_covariates)]
    )
    _require_room(len(z), len(names), table.values.shape[1] + of_groups.values.shape[1])
    if covariates is not None:
        design(Layout(z.shape), covariates)  # refuses collinear columns, by name

    layout = Layout(names.shape)
    targets: Any = None
    if group_covariates is not None:
        targets = one_for_each_group("group_covariates", of_groups, names, place)
    if is_pandas(group) or of_groups.names is not None:
        import pandas as pd

        index = pd.Index(names, name=getattr(group, "name", None))
        layout = Layout(names.shape, index if is_pandas(group) else None)
        if of_groups.names is not None:
            targets = pd.DataFrame(targets, index, of_groups.names)
    plan = design(layout, targets)

    X, unit = table.values, unit_of("y", z)
    x_unit = np.array([unit_of("covariates", column) for column in X.T])
    sample = split((z - z[0]) / unit, (X - X[0]) / x_unit, place, plan.X.T)
    _require_both_levels(sample.rows(), table)
    model = _model(sample, -X[0] / x_unit, method)
    slopes = table.label(model.slopes * unit / x_unit, "slope")
    return _result(method, model, layout, plan, z[0], unit, names, sample.n, slopes, unit / x_unit)


def from_summaries(
    y: ArrayLike, sd: ArrayLike, n: ArrayLike, *, covariates: ArrayLike | None = None
) -> MixedFit:
    """Give what :func:`~course_lib.mixed_model` would give, from each group's summary of its rows.

    Parameters
    ----------
    y, sd, n
        The average, standard deviation (with divisor n − 1) and number of each group's rows.
        A group of one row needs no ``sd``. Groups stay in the order of ``y``, and other pandas
        arguments are matched to it by label.
    covariates
        One row for each group. They set its target, as ``group_covariates`` do.

    Examples
    --------
    >>> fit = from_summaries([4, 6, 5, 9, 7], [2, 1, 3, 2, np.nan], [9, 4, 12, 6, 1])
    >>> int(fit.shrinkage.argmax())
    4
    """
    layout, y, s, size = read_summaries(y, sd, n)
    if y.ndim != 1:
        raise ValueError(f"y has shape {y.shape}. Give one value for each group.")
    if not s.any():
        raise ValueError(
            "No group has an sd above 0 and an n above 1, so the noise cannot be measured. "
            "Pass averages and their standard errors to shrink."
        )
    plan = design(layout, covariates)
    _require_room(int(size.sum()), len(y), len(plan.names))

    unit = unit_of("y", np.append(y - y[0], s))
    means = np.column_stack([plan.X.T, (y - y[0]) / unit])
    sample = Sample(size, means, (np.sqrt(size - 1) * s / unit)[:, None], np.arange(len(y)))
    none = np.empty(0)
    names = np.arange(len(y)) if layout.groups is None else layout.groups.to_numpy()
    return _result(
        "bayes", _model(sample, none, "bayes"), layout, plan, y[0], unit, names, size, none, none
    )


def _model(sample: Sample, at: Array, method: str) -> PosteriorIntercepts | PlugInIntercepts:
    if method == "bayes":
        model = PosteriorIntercepts(sample, at)
        if model.prior_variance.item() * sample.n.min() < FAR * model.noise_variance:
            return model
    elif (g := best_ratio((rows := sample.rows()).deviance, rows.n)) < np.inf:
        return PlugInIntercepts(rows, g, at)
    raise ValueError("y hardly varies within groups, so use their averages without shrinking.")


def _result(
    method: str,
    model: PosteriorIntercepts | PlugInIntercepts,
    layout: Layout,
    plan: Design,
    origin: float,
    unit: float,
    names: Array,
    n: Array,
    slopes: Any,
    slope_units: Array,
) -> MixedFit:
    """Return to the data's units and labels."""
    y = origin + unit * model.observed
    data = Observed(layout, y, np.array([[origin]]), np.array([[unit]]), plan)
    sigma2 = model.noise_variance * unit**2
    V = layout.label(sigma2 * model.noise.ratio / n, "sampling_variance")
    df = layout.label(model.noise.df.copy(), "noise_df")
    parts = [(slice(0, 1), model)]
    return MixedFit(
        method, data, parts, names, slopes, sigma2, V, df, model.population, slope_units
    )


def _require_room(rows: int, k: int, p: int) -> None:
    if k < 4:
        raise ValueError(f"group names {k}, where a fit needs 4. Add groups, or do not shrink.")
    if rows < p + 4:
        raise ValueError(f"y has {rows} rows, too few for {p} covariates. Drop some covariates.")
    if k * (p + 2) ** 2 > MAX_MIXED_WORK:
        raise ValueError(
            f"group names {k:,} and covariates has {p} columns; the limit on groups × "
            f"(columns + 2)² is {MAX_MIXED_WORK:,}. Drop covariates, or pass averages to shrink."
        )


def _require_both_levels(rows: Rows, table: Columns) -> None:
    """σ² is learnt within groups and A between them, so covariates must leave some of each."""
    tiny, p = 1e-11 * np.sqrt(rows.n.sum()), table.values.shape[1]
    R = np.linalg.qr(np.vstack([rows.within, np.sqrt(rows.n)[:, None] * rows.means])[:, :-1]).R
    redundant = abs(np.diag(R)[len(R) - p :]) < tiny
    if redundant.any():
        j = redundant.argmax()
        raise ValueError(
            f"covariates column {j if table.names is None else repr(table.names.tolist()[j])} is "
            "collinear with group_covariates. Give it as one or the other."
        )
    varying = np.linalg.matrix_rank(rows.within[:, :-1], tol=tiny)
    if np.linalg.matrix_rank(rows.within, tol=tiny) == varying:
        raise ValueError(
            "y does not vary within groups, beyond what covariates explain, so its noise cannot "
            "be measured. Give more rows a group, or pass averages and variances to shrink."
        )
    # A covariate counts as constant if its sd within groups is under 1% of its whole sd.
    needed = 3 + len(R) - np.linalg.matrix_rank(rows.within[:, :-1] @ np.linalg.inv(R), tol=0.01)
    if len(rows.n) < needed:
        raise ValueError(
            f"group names {len(rows.n)}, where this fit needs {needed}. "
            "Add groups, or drop covariates that are constant within them."
        )
