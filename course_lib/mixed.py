"""``mixed_model``: equation 11.4 (random-intercept), the two-level model for raw rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs.averages import Observed
from course_lib._inputs.labels import is_pandas
from course_lib._inputs.mixed import GroupedRows, read_grouped_rows, read_summarised_rows
from course_lib._inputs.options import one_of
from course_lib._types import Array
from course_lib.fit import Fit
from course_lib.models.mixed.model import SplitRows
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

    @property
    def _names(self) -> Any:
        return self.groups if super()._names is None else super()._names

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
        The name of each row's group. These label ``table()``, and if this is a Series, all results.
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

    Returns
    -------
    MixedFit
        Each group's ``estimate``, ``sd`` and ``interval()``, with the slopes and the noise.

    Raises
    ------
    ValueError
        If a value is missing or infinite, rows do not match, covariates are collinear, or
        nothing varies within groups. A fit needs 4 groups, and one more for each covariate
        that is constant, or all but constant, within groups. A call takes at most 20 million
        values and 200 covariates, with groups × (covariates + 2)² at most 5 million.

    References
    ----------
    In the book: :doc:`/chapters/shrinkage-everywhere`.

    Bates, Mächler, Bolker and Walker (2015), "Fitting Linear Mixed-Effects Models Using lme4",
    *Journal of Statistical Software* 67(1).

    Examples
    --------
    >>> from course_lib import datasets, mixed_model
    >>> homes = datasets.load("radon_minnesota")
    >>> fit = mixed_model(homes.log_radon, homes.county, covariates=homes.floor)
    >>> print(f"A = {fit.prior_variance:.1f}, σ² = {fit.noise_variance:.1f}")
    A = 0.1, σ² = 0.5
    """
    one_of("method", method, ("bayes", "reml"))
    return _fit(read_grouped_rows(y, group, covariates, group_covariates), method)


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

    Returns
    -------
    MixedFit
        Each group's ``estimate``, ``sd`` and ``interval()``, with the noise.

    References
    ----------
    In the book: :doc:`/chapters/your-own-data`.

    Examples
    --------
    >>> from math import nan
    >>> from course_lib import from_summaries
    >>> fit = from_summaries([4, 6, 5, 9, 7], [2, 1, 3, 2, nan], [9, 4, 12, 6, 1])
    >>> int(fit.shrinkage.argmax())
    4
    """
    return _fit(read_summarised_rows(y, sd, n, covariates), "bayes")


def _model(rows: SplitRows, at: Array, method: str) -> PosteriorIntercepts | PlugInIntercepts:
    if method == "bayes":
        model = PosteriorIntercepts(rows, at)
        if model.prior_variance.item() * rows.n.min() < FAR * model.noise_variance:
            return model
    else:
        data = rows.statistics()
        g = best_ratio(data.deviance, precision=rows.n)
        if g < np.inf:
            return PlugInIntercepts(data, g, at)
    raise ValueError("y hardly varies within groups, so use their averages without shrinking.")


def _fit(given: GroupedRows, method: str) -> MixedFit:
    """Fit the model, and return to the data's units and labels."""
    model = _model(given.rows, given.zero, method)
    layout, origin, unit = given.layout, np.array([[given.origin]]), np.array([[given.unit]])
    sigma2 = model.noise_variance * given.unit**2
    V = sigma2 * model.noise.ratio / given.rows.n
    return MixedFit(
        method,
        Observed(layout, origin + unit * model.observed, origin, unit, given.design),
        [(slice(0, 1), model)],
        groups=given.names,
        slopes=given.covariates.label(model.slopes * given.slope_units, "slope"),
        noise_variance=sigma2,
        sampling_variance=layout.label(V, "sampling_variance"),
        noise_df=layout.label(model.noise.df.copy(), "noise_df"),
        _mixed=model.population,
        _slope_units=given.slope_units,
    )
