"""``limit_translation``: any ``Fit``, held to equation 9.2 (translation-limit)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs.averages import read_se
from course_lib._inputs.options import not_negative
from course_lib._types import Array
from course_lib.fit import Fit, Model
from course_lib.models.population import Population


def limit_translation(
    fit: Fit, variance: ArrayLike | None = None, *, se: ArrayLike | None = None, limit: float = 1.0
) -> Fit:
    r"""Keep every estimate within ``limit`` standard errors of the group's own average.

    Each :math:`\hat\theta_i` is clipped to :math:`y_i \pm D\sqrt{V_i}`, as in Efron and Morris
    (1971). This gives up a little total accuracy to protect a group that really is exceptional.

    Parameters
    ----------
    fit
        Any fit, of any size that could be fitted. It is left as it was.
    variance, se
        The sampling variances :math:`V_i` or their roots, as for :func:`~course_lib.shrink`.
        They are asked for again because not every model has them.
    limit
        :math:`D`. Zero gives back the averages, and ``np.inf`` changes nothing.

    Returns
    -------
    Fit
        Groups that were within the limit are unchanged. For the others, ``shrinkage`` falls in
        proportion to the move, and ``sd`` is the root mean squared error of the new estimate
        under the original fit. The interval keeps its inner end and its outer end follows the
        estimate, so it covers at least as often as before.

    References
    ----------
    In the book: :doc:`/chapters/when-it-fails`.

    Efron and Morris (1971), "Limiting the Risk of Bayes and Empirical Bayes Estimators, Part I",
    *JASA* 66.

    Examples
    --------
    >>> from course_lib import datasets, limit_translation, shrink
    >>> schools = datasets.load("eight_schools").set_index("school")
    >>> fit = shrink(schools.est, se=schools.se)
    >>> limited = limit_translation(fit, se=schools.se, limit=0.5)
    >>> print(f"{fit.estimate['A']:.0f} becomes {limited.estimate['A']:.0f}")
    15 becomes 21
    """
    if not isinstance(fit, Fit):
        raise ValueError(f"fit is a {type(fit).__name__}. Give the Fit that shrink returns.")
    not_negative("limit", limit, "a number of standard errors", infinite=True)
    data = fit._data
    errors = read_se(data.layout, variance, se).reshape(data.y.shape)
    y, reach = (data.y - data.origin) / data.unit, limit * (errors / data.unit)
    parts = [(rows, _Limited(model, y[rows], reach[rows])) for rows, model in fit._parts]
    return Fit(f"{fit.method}, limited to {limit:g} se", data, parts)


@dataclass(frozen=True)
class _Limited:
    """A model whose estimates are held within ``reach`` of ``y``."""

    free: Model
    y: Array
    reach: Array

    @cached_property
    def estimate(self) -> Array:
        return np.clip(self.free.estimate, self.y - self.reach, self.y + self.reach)

    @property
    def _shift(self) -> Array:
        return self.estimate - self.free.estimate

    @property
    def variance(self) -> Array:
        return self.free.variance + self._shift**2

    @property
    def shrinkage(self) -> Array:
        move = abs(self.free.estimate - self.y)
        allowed = np.divide(self.reach, move, out=np.ones_like(move), where=move > self.reach)
        return self.free.shrinkage * allowed

    @property
    def prior_mean(self) -> Array:
        return self.free.prior_mean

    @property
    def prior_variance(self) -> Array:
        return self.free.prior_variance

    @property
    def population(self) -> Population:
        return self.free.population

    def interval(self, tail: float, extra_variance: Array) -> Array:
        low, high = self.free.interval(tail, extra_variance)
        return np.array([low + np.minimum(self._shift, 0), high + np.maximum(self._shift, 0)])
