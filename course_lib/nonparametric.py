"""``learn_prior``: shrinking under a prior of any shape, learned from the data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.fit import Fit
from course_lib.inputs import prepare
from course_lib.models import npmle
from course_lib.models.discrete_prior import GivenPrior, Prior, local_fdr
from course_lib.models.groups import Array

MAX_VALUES = 100_000
MAX_SETS = 2_000
#: The most grid points, and the most groups times grid points, in one data set.
MAX_POINTS, MAX_CELLS = 4_000, 25_000_000
#: How many standard errors from the median a value may lie before the grid loses digits.
MAX_DISTANCE = 1e12


def learn_prior(
    y: ArrayLike, variance: ArrayLike | None = None, *, se: ArrayLike | None = None
) -> LearnedFit:
    r"""Estimate many means at once, without assuming a shape for their distribution.

    The model is :math:`y_i \sim N(\theta_i, V_i)`, with :math:`\theta_i` drawn from a prior that
    puts weight :math:`g_j` on the value :math:`a_j`. The weights maximise
    :math:`\sum_i \log \sum_j g_j N(y_i; a_j, V_i)` over a grid with at least 8 points to a
    standard error. This is the nonparametric MLE of Kiefer and Wolfowitz (1956).

    The estimates are posterior means. The sds and intervals take the learned prior as known,
    so they are too small, and badly so with fewer than several hundred groups.

    Parameters
    ----------
    y, variance, se
        As for :func:`~course_lib.shrink`. Each data set gets a prior of its own.

    Raises
    ------
    ValueError
        For what :func:`~course_lib.shrink` refuses. A call takes at most 100,000 values and
        2,000 data sets. A grid may have 4,000 points, which cover about 500 standard errors
        (gaps are free), and groups times points may be 25 million.

    Examples
    --------
    >>> fit = learn_prior([-0.5, 0.0, 0.5, 19.5, 20.0, 20.5], se=1)
    >>> print(fit.estimate.round(1) + 0)
    [ 0.  0.  0. 20. 20. 20.]
    >>> print(fit.prior.weights.round(2))
    [0.5 0.5]
    """
    observed, (z, V, _) = prepare(y, variance, se, None, None, "npmle")
    if z.size > MAX_VALUES or len(z) > MAX_SETS:
        raise ValueError(
            f"y has {z.size:,} values in {len(z):,} data set(s); the limits are {MAX_VALUES:,} "
            f"and {MAX_SETS:,}. Split it up, or use shrink."
        )
    # A grid laid out from the median does not depend on the order of the groups.
    origin = np.quantile(observed.y, 0.5, axis=-1, keepdims=True, method="lower")
    z, layout = (observed.y - origin) / observed.unit, observed.layout
    near = (abs(z) < MAX_DISTANCE * np.sqrt(V)).reshape(layout.shape)
    advice = f"That is over {MAX_DISTANCE:g} standard errors from the median. Check the units."
    layout.require(near, "y", observed.y.reshape(layout.shape), advice)

    grids = [_grid(*row) for row in zip(z, V, strict=True)]
    parts = [
        (slice(i, i + 1), GivenPrior(z[i, None], V[i, None], npmle.npmle(z[i], V[i], points)))
        for i, points in enumerate(grids)
    ]
    return LearnedFit("npmle", observed._replace(origin=origin), parts)


def _grid(z: Array, V: Array) -> Array:
    points = npmle.grid(z, V)
    if len(points) > min(MAX_POINTS, MAX_CELLS / len(z)):
        raise ValueError(
            f"y covers too many standard errors: it needs {len(points):,} grid points, and the "
            f"limit for {len(z):,} groups is {min(MAX_POINTS, MAX_CELLS // len(z)):,}. "
            "Check the units, fit fewer groups, or use shrink."
        )
    return points


@dataclass(frozen=True, eq=False, repr=False)
class LearnedFit(Fit):
    r"""The result of :func:`~course_lib.learn_prior`: a ``Fit`` that also holds the learned prior.

    ``prior_mean`` and ``prior_variance`` are that prior's. No one fraction describes the
    shrinking, so ``shrinkage`` is one minus the slope of the estimate against :math:`y_i`, or
    :math:`1 - \mathrm{sd}_i^2 / V_i`. It is negative for a group torn between distant atoms.
    """

    _parts: Sequence[tuple[slice, GivenPrior]]

    _INTERVALS = "95% intervals that take the prior as known"

    @property
    def prior(self) -> Prior:
        """The ``atoms`` that have any weight, in order, and their ``weights``."""
        if len(self._data.layout.shape) > 1:
            raise ValueError("prior describes one data set. Fit one row of y, and ask that.")
        atoms, weights = self._parts[0][1].prior
        return Prior(self._data.origin.item() + self._data.unit.item() * atoms, weights.copy())

    def local_fdr(self, *, low: float = -np.inf, high: float = np.inf) -> Any:
        r"""The local false discovery rate, :math:`P(low \le \theta_i \le high \mid y_i)`.

        The range holds the true means that would be of no interest. To look for groups above
        some bar, give it as ``high``. The range must have some width, because no data can tell
        weight at exactly zero from weight very near it.

        Examples
        --------
        >>> fit = learn_prior([-0.5, 0.0, 0.5, 19.5, 20.0, 20.5], se=1)
        >>> print(fit.local_fdr(high=10).round(2))
        [1. 1. 1. 0. 0. 0.]
        """
        real = isinstance(low, Real) and isinstance(high, Real)
        if not (real and low < high and (np.isfinite(low) or np.isfinite(high))):
            raise ValueError(
                f"low is {low!r} and high is {high!r}. Give one or both ends of the range of "
                "true means that count as null, with low below high."
            )
        ends = (np.array([low, high]) - self._data.origin) / self._data.unit
        # An atom on the boundary is null, whichever way rounding error has moved it.
        ends += [-1e-9, 1e-9]
        rates = [
            local_fdr(part.y, part.V, part.prior, *null)
            for (_, part), null in zip(self._parts, ends, strict=True)
        ]
        return self._data.layout.label(np.concatenate(rates), "local_fdr")

    def _prior_in_brief(self) -> str:
        return f"{len(self.prior.atoms)} atom(s)"

    def _cells(self, columns: dict[str, Array]) -> dict[str, list[str]]:
        """Many sds are nearly zero, so they are no guide to rounding."""
        return {name: [f"{value:.4g}" for value in values] for name, values in columns.items()}
