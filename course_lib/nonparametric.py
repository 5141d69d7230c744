"""``learn_prior``: chapter 10 (learning-the-prior), where the prior may have any shape."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs.options import one_of
from course_lib._inputs.priors import read_about_median, read_null_range, require_few
from course_lib._io.words import counted
from course_lib._types import Array
from course_lib.fit import Fit
from course_lib.models.discrete_prior import GivenPrior, Prior
from course_lib.models.normal.model import Averages
from course_lib.models.priors import npmle, smooth
from course_lib.models.priors.mixture import GivenMixture


def learn_prior(
    y: ArrayLike,
    variance: ArrayLike | None = None,
    *,
    se: ArrayLike | None = None,
    method: Literal["smooth", "npmle"] = "smooth",
) -> LearnedFit:
    r"""Estimate many means at once, without assuming a shape for their distribution.

    The model is :math:`y_i \sim N(\theta_i, V_i)`, with :math:`\theta_i` drawn from a prior that
    is learned from the data. The estimates are posterior means. Nothing is drawn at random.

    Parameters
    ----------
    y, variance, se
        As for :func:`~course_lib.shrink`. Each data set gets a prior of its own.
    method
        ``"smooth"``: the prior is a mixture of narrow and wide normal curves,
        :math:`\sum_j g_j N(m_j, A_j)`, and keeps only the detail that many groups support. Its
        95% intervals cover 93% or more on average, from 4 groups up.

        ``"npmle"``: the nonparametric MLE of Kiefer and Wolfowitz (1956), for teaching. It puts
        weight :math:`g_j` on the value :math:`a_j`, to maximise
        :math:`\sum_i \log \sum_j g_j N(y_i; a_j, V_i)` over a grid with at least 8 points to a
        standard error. Its 95% intervals take those spikes as known. Under a normal prior with
        :math:`A = V` they cover about 40% with 10 groups, 65% with 100 and 80% with 1,000.

    Returns
    -------
    LearnedFit
        Each group's ``estimate``, ``sd`` and ``interval()``, with the ``prior`` and ``local_fdr``.

    Raises
    ------
    ValueError
        For what :func:`~course_lib.shrink` refuses. A call takes at most 100,000 values and
        2,000 data sets. Groups times curves, or times grid points, may be 25 million. A grid
        may have 4,000 points, which cover about 500 standard errors (gaps are free).

    References
    ----------
    In the book: :doc:`/chapters/learning-the-prior`.

    Kiefer and Wolfowitz (1956), "Consistency of the Maximum Likelihood Estimator in the Presence
    of Infinitely Many Incidental Parameters", *Annals of Mathematical Statistics* 27(4).

    Examples
    --------
    >>> from course_lib import learn_prior
    >>> y = [-1, 0, 1, 19, 20, 21] * 10
    >>> print(learn_prior(y, se=1).estimate[:6].round(1) + 0)
    [-0.2  0.   0.2 19.8 20.  20.2]
    >>> print(learn_prior(y, se=1, method="npmle").prior.weights.round(2))
    [0.5 0.5]
    """
    one_of("method", method, ("smooth", "npmle"))
    observed, (z, V, X) = read_about_median(y, variance, se)
    model = _smooth if method == "smooth" else _npmle
    sets = [slice(i, i + 1) for i in range(len(z))]
    return LearnedFit(method, observed, [(row, model(Averages(z[row], V[row], X))) for row in sets])


def _smooth(data: Averages) -> GivenMixture:
    curves = smooth.curves(data)
    require_few(len(curves.weights), "curves", data.k)
    return GivenMixture(data, smooth.learn(data.y[0], data.V[0], curves))


def _npmle(data: Averages) -> GivenPrior:
    y, V, _ = data
    points = npmle.grid(y[0], V[0])
    require_few(len(points), "grid points", data.k)
    return GivenPrior(y, V, npmle.npmle(y[0], V[0], points))


@dataclass(frozen=True, eq=False, repr=False)
class LearnedFit(Fit):
    r"""The result of :func:`~course_lib.learn_prior`: a ``Fit`` that also holds the learned prior.

    ``prior_mean`` and ``prior_variance`` are that prior's. No one fraction describes the
    shrinking, so ``shrinkage`` is one minus the slope of the estimate against :math:`y_i`, or
    :math:`1 - \mathrm{sd}_i^2 / V_i`. It is negative for a group torn between distant clusters.

    The smooth prior is wider than the population, on purpose, and more so with few groups.
    ``population()`` estimates the population's own mean and spread. No interval for the spread
    can allow for rare, distant groups of which the data hold none.
    """

    _parts: Sequence[tuple[slice, GivenMixture | GivenPrior]]

    @property
    def _INTERVALS(self) -> str:  # type: ignore[override]
        return "95% intervals" + " that take the prior as known" * (self.method == "npmle")

    @property
    def prior(self) -> Prior:
        """The ``atoms`` that have any weight, in order, and their ``weights``.

        A smooth prior is given as a histogram: the middles of about 2,000 bins, which are
        narrowest near the median, and the chance of each.
        """
        if len(self._data.layout.shape) > 1:
            raise ValueError("prior describes one data set. Fit one row of y, and ask that.")
        atoms, weights = self._parts[0][1].prior
        return Prior(self._data.origin.item() + self._data.unit.item() * atoms, weights.copy())

    def local_fdr(self, *, low: float = -np.inf, high: float = np.inf) -> Any:
        r"""The local false discovery rate, :math:`P(low \le \theta_i \le high \mid y_i)`.

        The range holds the true means that would be of no interest. To look for groups above
        some bar, give it as ``high``. The range must have some width, because no data can tell
        weight at exactly zero from weight very near it.

        Returns
        -------
        array or Series
            A probability for each group.

        Examples
        --------
        >>> from course_lib import learn_prior
        >>> fit = learn_prior([-0.5, 0.0, 0.5, 19.5, 20.0, 20.5], se=1)
        >>> print(fit.local_fdr(high=10).round(2))
        [1. 1. 1. 0. 0. 0.]
        """
        ends = (read_null_range(low, high) - self._data.origin) / self._data.unit
        rates = [part.local_fdr(*null) for (_, part), null in zip(self._parts, ends, strict=True)]
        return self._data.layout.label(np.concatenate(rates), "local_fdr")

    def _prior_in_brief(self) -> str:
        if self.method == "smooth":
            return "a learned prior"
        return counted(len(self.prior.atoms), "atom")

    def _cells(self, columns: dict[str, Array]) -> dict[str, list[str]]:
        if self.method == "smooth":
            return super()._cells(columns)
        # Many of the NPMLE's sds are nearly zero, so they are no guide to rounding.
        return {name: [f"{value:.4g}" for value in values] for name, values in columns.items()}
