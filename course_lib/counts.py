"""``shrink_counts`` and ``shrink_rates``: chapter 8 (counts), for data that are counted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs.averages import Observed
from course_lib._inputs.counts import read_counts, read_future_size
from course_lib._inputs.design import Design
from course_lib._inputs.labels import Layout
from course_lib._inputs.options import tail_of
from course_lib._types import Array
from course_lib.fit import Fit, Interval
from course_lib.models._numerics import blocks
from course_lib.models.counts.conjugate import MERGE_FROM, Conjugate
from course_lib.models.counts.spread import NODES


@dataclass(frozen=True, eq=False, repr=False)
class CountFit(Fit):
    """The result of the two count models: a :class:`~course_lib.Fit` that predicts counts.

    In ``population()``, the mean is a rate and the spread is the standard deviation of the true
    rates about their targets (with covariates, the root of the groups' average variance).
    Coefficients are on the logit scale for proportions, and the log scale for rates.
    """

    _parts: Sequence[tuple[slice, Conjugate]]

    def future_count(self, size: ArrayLike, level: float = 0.95) -> Interval:
        """Predict each group's next count.

        ``size`` is the number of further trials, or the further exposure: one for all groups, or
        one for each. The ends are quantiles of the posterior predictive distribution, a mixture
        of beta-binomials or of negative binomials. They count as inside, so the interval holds
        at least ``level`` of that distribution.

        Returns
        -------
        Interval
            ``(low, high)``, which are whole numbers.
        """
        tail, layout, unit = tail_of(level), self._data.layout, self._data.unit
        binomial = self._parts[0][1].counts.binomial
        size = read_future_size(layout, size, np.asarray(self.estimate), binomial=binomial)
        size = size.reshape(len(unit), -1) * unit
        ends = [part.future_count(tail, size[rows]) for rows, part in self._parts]
        low, high = np.concatenate(ends, axis=1).astype(np.int64)
        return Interval(layout.label(low, "low"), layout.label(high, "high"))

    def _linear_in_data_units(self, values: Array) -> Array:
        values[0] += np.log(self._data.unit.item())
        return values


def shrink_counts(
    successes: ArrayLike, trials: ArrayLike, *, covariates: ArrayLike | None = None
) -> CountFit:
    r"""Estimate many proportions at once, with the beta-binomial model.

    The model is :math:`x_i \sim \mathrm{Binomial}(n_i, \theta_i)` and
    :math:`\theta_i \sim \mathrm{Beta}(M\mu_i, M(1 - \mu_i))`. Each estimate is
    :math:`(x_i + M\mu_i)/(n_i + M)`, so the shrinkage is :math:`B_i = M/(M + n_i)`.

    Results allow for estimating :math:`\mu_i`, and are averaged over :math:`M` under a prior that
    is nearly flat in the variance :math:`A` of the true rates. Intervals stay between 0 and 1,
    and always include the estimate; one for 0 of n that nearly reaches 0 is extended to it, and
    likewise at 1. So 0 of n, n of n, and a table with no successes or no detectable spread all get
    intervals of some width. To predict counts, use
    :meth:`~course_lib.CountFit.future_count`.

    Parameters
    ----------
    successes
        Whole numbers, with groups on the last axis. Leading axes are separate data sets, and
        pandas labels are kept, as in :func:`~course_lib.shrink`.
    trials
        Whole numbers from 1 up: one for all groups, or one for each.
    covariates
        One row for each group. The logit of :math:`\mu_i` is linear in these columns. Each
        group then has its own :math:`M_i = s/[\mu_i(1 - \mu_i)]`, so that the logits of the true
        rates vary about as much for a rare kind of group as for a common kind.

    Returns
    -------
    CountFit
        Each group's proportion, with its ``sd`` and ``interval()``, and its ``future_count``.

    Raises
    ------
    ValueError
        If a count is missing, negative, fractional or above its trials, or shapes or labels do
        not match. A fit needs 4 groups and one more for each covariate. A call takes at most 20
        million values and 200 covariates, and no count above :math:`10^{12}`.

    References
    ----------
    In the book: :doc:`/chapters/counts`.

    Morris (1983), "Parametric Empirical Bayes Inference: Theory and Applications", *Journal of
    the American Statistical Association* 78.

    Examples
    --------
    >>> from course_lib import datasets, shrink_counts
    >>> cities = datasets.load("toxoplasmosis").set_index("city")
    >>> fit = shrink_counts(cities.positive, cities.tested)
    >>> print(f"2 of 2 shrinks to {fit.estimate[5]:.0%}")
    2 of 2 shrinks to 54%
    """
    checked = read_counts(successes, trials, covariates, binomial=True)
    return CountFit(*fit_counts(*checked, binomial=True))


def shrink_rates(
    events: ArrayLike, exposure: ArrayLike, *, covariates: ArrayLike | None = None
) -> CountFit:
    r"""Estimate many rates of events at once, with the gamma-Poisson model.

    The model is :math:`x_i \sim \mathrm{Poisson}(n_i \theta_i)`, where :math:`\theta_i` has a
    gamma distribution with mean :math:`\mu_i` and variance :math:`\mu_i/M`. Each estimate is
    :math:`(x_i + M\mu_i)/(n_i + M)`, in events for each unit of exposure. Uncertainty is handled
    as in :func:`shrink_counts`, and intervals never go below 0.

    Parameters
    ----------
    events
        Whole numbers, with groups on the last axis. Leading axes are separate data sets, and
        pandas labels are kept, as in :func:`~course_lib.shrink`.
    exposure
        Positive amounts in any unit, such as person-years or expected events: one for all
        groups, or one for each.
    covariates
        One row for each group. The logarithm of :math:`\mu_i` is linear in these columns. The
        groups then share the gamma's shape :math:`s`, as in negative binomial regression, so
        :math:`M_i = s/\mu_i` and true rates vary by the same percentage about every target.

    Returns
    -------
    CountFit
        Each group's rate, with its ``sd`` and ``interval()``, and its ``future_count``.

    Raises
    ------
    ValueError
        If a count is missing, negative or fractional, an exposure is not positive, or shapes or
        labels do not match. The limits of :func:`shrink_counts` apply, and no exposure may be
        over :math:`10^{15}` times another.

    References
    ----------
    In the book: :doc:`/chapters/counts`.

    Clayton and Kaldor (1987), "Empirical Bayes Estimates of Age-Standardized Relative Risks for
    Use in Disease Mapping", *Biometrics* 43(3).

    Examples
    --------
    >>> from course_lib import datasets, shrink_rates
    >>> hospitals = datasets.load("ny_hospitals").set_index("hospital")
    >>> fit = shrink_rates(hospitals.deaths, hospitals.cases / 100)
    >>> print(f"{fit.observed[1]:.1f} deaths in 100 shrinks to {fit.estimate[1]:.1f}")
    4.5 deaths in 100 shrinks to 3.0
    """
    checked = read_counts(events, exposure, covariates, binomial=False)
    return CountFit(*fit_counts(*checked, binomial=False))


def fit_counts(
    layout: Layout, x: Array, n: Array, plan: Design, *, binomial: bool, errors: Array | None = None
) -> tuple[str, Observed, list[tuple[slice, Conjugate]]]:
    """The fields of a ``CountFit``, from checked counts."""
    x, n = x.reshape(-1, x.shape[-1]), n.reshape(-1, x.shape[-1])
    (sets, k), X = x.shape, plan.X
    unit = np.ones((sets, 1))
    if not binomial:  # in units of the pooled rate, the fit is the same on any scale
        largest = n.max(-1, keepdims=True)
        unit = (x.sum(-1, keepdims=True) + 0.5) / (n / largest).sum(-1, keepdims=True) / largest
    if k >= MERGE_FROM:
        cuts = [slice(i, i + 1) for i in range(sets)]
    else:
        cuts = list(blocks(sets, 4 * NODES * max(k, len(X) ** 2)))
    parts = [
        (s, Conjugate(x[s], n[s] * unit[s], X, binomial=binomial, errors=errors)) for s in cuts
    ]
    observed = Observed(layout, x / n, np.zeros_like(unit), unit, plan)
    return "beta-binomial" if binomial else "gamma-Poisson", observed, parts
