"""Three checks of the normal model, from chapter 9 (when-it-fails): outliers, size and spread.

Each takes ``y`` and ``variance`` as :func:`~course_lib.shrink` does, then the fit's ``prior_mean``
and ``prior_variance``, and its ``covariates`` if it had any. Pandas arguments are matched by label,
and results keep the labels. At a ``level`` of 0.95, a check finds something that is not there in
at most about 5% of data sets. The limits of ``shrink`` apply.

These are public functions, which check their input. The statistics are in ``normal.alarms``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs.averages import read_fitted
from course_lib._inputs.labels import table_of
from course_lib._inputs.options import false_alarm_chance
from course_lib.models.normal import alarms

if TYPE_CHECKING:
    import pandas as pd


class OutlierCheck(NamedTuple):
    """One value for each group."""

    z: Any  #: standard deviations from the target, with the suspects left out of the fit
    p_value: Any  #: two-sided, and multiplied by the number of groups
    alarm: Any  #: whether the group is an outlier

    def table(self) -> pd.DataFrame:
        """List the results.

        Returns
        -------
        DataFrame
            A row for each group, and a column for each field.
        """
        return table_of(self._asdict())


class SizeCheck(NamedTuple):
    """One value for each data set."""

    slope: Any  #: the change in y − μ when the sample size doubles, so that V halves
    z: Any  #: the slope over its standard error, at the given A
    p_value: Any  #: two-sided
    alarm: Any  #: whether the outcome is tied to size


class SpreadCheck(NamedTuple):
    """One value for each data set."""

    ratio: Any  #: Q(0) over its degrees of freedom, which is near 1 if the groups are all equal
    p_value: Any  #: the chance of so much spread when A = 0; near 1, suspect that V is too large
    reliability: Any  #: the mean of 1 − B_i at the given A
    alarm: Any  #: whether the spread is too small to detect


def check_outliers(
    y: ArrayLike,
    variance: ArrayLike,
    prior_mean: ArrayLike,
    prior_variance: ArrayLike,
    *,
    covariates: ArrayLike | None = None,
    level: float = 0.95,
) -> OutlierCheck:
    r"""Find groups that are too far out to have come from the same population as the rest.

    An outlier inflates :math:`A` and drags the mean, and so hides itself. The given fit therefore
    only picks the first suspect. The rest supply new targets and a new :math:`A`, by moments, and

    .. math:: z_i = (y_i - \hat\mu_i) \big/ \sqrt{V_i + \hat A + \mathrm{Var}\,\hat\mu_i}

    is referred to Student's t. The more the variance under the root would grow at the upper
    confidence limit for :math:`A`, the fewer its degrees of freedom. Multiplying the p-value by
    :math:`k` holds the chance of any false alarm to about ``1 - level``. One suspect for every
    eight groups, from one to five, is set aside in turn. A larger cluster is a second population,
    which needs a covariate.

    Returns
    -------
    OutlierCheck
        Each group's ``z``, ``p_value`` and ``alarm``.

    References
    ----------
    In the book: :doc:`/chapters/when-it-fails`.

    Spiegelhalter (2005), "Funnel Plots for Comparing Institutional Performance", *Statistics in
    Medicine* 24(8).

    Examples
    --------
    >>> import numpy as np
    >>> from course_lib import check_outliers
    >>> y = [0.3, -1.2, 0.8, 40.0, -0.4, 1.1, -0.9, 0.2]
    >>> np.flatnonzero(check_outliers(y, 1, 5, 200).alarm).tolist()
    [3]
    """
    chance = false_alarm_chance(level)
    observed, data, A = read_fitted(y, variance, prior_mean, prior_variance, covariates)
    z, p = alarms.outliers(data, A, chance)
    return OutlierCheck(*map(observed.layout.label, (z, p, p < chance), OutlierCheck._fields))


def check_size(
    y: ArrayLike,
    variance: ArrayLike,
    prior_mean: ArrayLike,
    prior_variance: ArrayLike,
    *,
    covariates: ArrayLike | None = None,
    level: float = 0.95,
) -> SizeCheck:
    r"""Test whether groups with more data have higher or lower outcomes than their targets.

    Regresses :math:`y_i - \mu_i` on :math:`x_i = -\log_2 V_i`, with weights
    :math:`w_i = 1/(V_i + A)`. With the mean and the covariates regressed out of :math:`x`,

    .. math:: z = \sum w_i x_i (y_i - \mu_i) \big/ \sqrt{\textstyle\sum w_i x_i^2}

    is standard normal when :math:`A` is known. For the p-value, :math:`A` is estimated afresh
    about the trend, and Student's t allows for that as in :func:`check_outliers`. Equal variances
    give a slope of 0 and no alarm. A variance computed from the group's own rate is tied to it by
    construction, so use the pooled rate.

    Returns
    -------
    SizeCheck
        The ``slope``, its ``z`` and ``p_value``, and the ``alarm``.

    References
    ----------
    In the book: :doc:`/chapters/when-it-fails`.

    Silber and others (2010), "The Hospital Compare Mortality Model and the Volume-Outcome
    Relationship", *Health Services Research* 45(5).

    Examples
    --------
    >>> import numpy as np
    >>> from course_lib import check_size
    >>> found = check_size(2.0 * np.arange(8), 0.5 ** np.arange(8), 7, 1)
    >>> print(f"{found.slope:.1f} {found.alarm}")
    2.0 True
    """
    chance = false_alarm_chance(level)
    observed, data, A = read_fitted(y, variance, prior_mean, prior_variance, covariates)
    slope, z, p = alarms.trend(data, -np.log2(data.V), A)
    found = observed.unit[:, 0] * slope, z, p, p < chance
    return SizeCheck(*map(observed.layout.label_sets, found, SizeCheck._fields))


def check_spread(
    y: ArrayLike,
    variance: ArrayLike,
    prior_mean: ArrayLike,
    prior_variance: ArrayLike,
    *,
    covariates: ArrayLike | None = None,
    level: float = 0.95,
    coefficients: int | None = None,
) -> SpreadCheck:
    r"""Raise an alarm if the groups differ no more than noise could explain.

    When :math:`A = 0`, :math:`Q = \sum (y_i - \hat\mu_i)^2 / V_i` is chi-square on :math:`k - r`
    degrees of freedom, where the mean and the slopes, :math:`r` in all, are refitted with weights
    :math:`1/V_i`. If ``prior_mean`` is a known target, pass ``coefficients=0`` to refit nothing.

    The alarm is a failure to reject :math:`A = 0`. It is no proof that the groups are equal, and
    it is common when they are few or noisy.

    Returns
    -------
    SpreadCheck
        The ``ratio`` of Q to its expectation, its ``p_value``, the ``reliability`` and the
        ``alarm``.

    References
    ----------
    In the book: :doc:`/chapters/when-it-fails`.

    Viechtbauer (2010), "Conducting Meta-Analyses in R with the metafor Package", *Journal of
    Statistical Software* 36(3).

    Examples
    --------
    >>> from course_lib import check_spread
    >>> found = check_spread([1, 2, 3, 4], 4, 2.5, 0)
    >>> print(f"{found.ratio:.2f} {found.alarm}")
    0.42 True
    """
    chance = false_alarm_chance(level)
    known = coefficients == 0 and covariates is None
    observed, data, A = read_fitted(
        y, variance, prior_mean, prior_variance, covariates, known_target=known
    )
    if coefficients not in (None, len(data.X)):
        raise ValueError(
            f"coefficients is {coefficients!r}, but this fit has {len(data.X)}. Leave it out, "
            "and pass the fit's covariates as covariates, so that their slopes can be refitted."
        )
    ratio, p = alarms.spread(data)
    found = ratio, p, np.mean(A / (data.V + A), axis=-1), p >= chance
    return SpreadCheck(*map(observed.layout.label_sets, found, SpreadCheck._fields))
