"""``Fit``: the one shape of result that every model of group means returns.

Its names are those of chapter 3 (big-picture).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs.averages import Observed
from course_lib._inputs.labels import table_of
from course_lib._inputs.options import tail_of
from course_lib._io.text_table import rounded, text_table
from course_lib._types import Array
from course_lib.models.population import Population

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Model(Protocol):
    """What a ``Fit`` asks of a model: arrays of shape (sets, k), or (sets, 1) for A."""

    @property
    def estimate(self) -> Array: ...
    @property
    def variance(self) -> Array: ...
    @property
    def shrinkage(self) -> Array: ...
    @property
    def prior_mean(self) -> Array: ...
    @property
    def prior_variance(self) -> Array: ...
    @property
    def population(self) -> Population: ...
    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The lower and upper ends, stacked, that leave out ``tail`` on each side."""


class Interval(NamedTuple):
    """The two ends of each group's interval."""

    low: Any
    high: Any

    def table(self) -> pd.DataFrame:
        """List the intervals.

        Returns
        -------
        DataFrame
            A row for each group, with its ``low`` and ``high``.
        """
        return table_of(self._asdict())

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the intervals, in order.

        Returns
        -------
        Axes
            matplotlib's, which are new unless ``ax`` is given.
        """
        from course_lib.plots import forest

        return forest(self.table(), ax, "groups")


class Prediction(NamedTuple):
    """A best guess, and the two ends of its interval."""

    estimate: Any
    low: Any
    high: Any


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The result of :func:`~course_lib.shrink`.

    Values for each group have the shape and labels of ``y``. Each is computed when first asked
    for and handed out as a fresh copy, so nothing done to it can change the fit.
    """

    method: str
    _data: Observed
    _parts: Sequence[tuple[slice, Model]]

    _INTERVALS = "95% intervals"

    def _gather(self, name: str) -> Array:
        values = [getattr(part, name) for _, part in self._parts]
        return values[0] if len(values) == 1 else np.concatenate(values)

    def _in_data_units(self, values: Array, name: str) -> Any:
        scaled = self._data.unit * values
        scaled += self._data.origin
        return self._data.layout.label(scaled, name)

    @property
    def observed(self) -> Any:
        """The averages :math:`y_i`."""
        return self._data.layout.label(self._data.y.copy(), "observed")

    @property
    def estimate(self) -> Any:
        r"""The shrunk estimates of :math:`\theta_i`."""
        return self._in_data_units(self._gather("estimate"), "estimate")

    @property
    def sd(self) -> Any:
        r"""The uncertainty about each :math:`\theta_i`, as a standard deviation."""
        sd = self._data.unit * np.sqrt(self._gather("variance"))
        return self._data.layout.label(sd, "sd")

    @property
    def shrinkage(self) -> Any:
        """:math:`B_i`, from 0 (left alone) to 1 (pooled); for ``"bayes"``, its posterior mean."""
        return self._data.layout.label(self._gather("shrinkage").copy(), "shrinkage")

    @property
    def prior_mean(self) -> Any:
        r""":math:`\mu_i`, the value that each group is shrunk toward."""
        return self._in_data_units(self._gather("prior_mean"), "prior_mean")

    @property
    def prior_variance(self) -> Any:
        """:math:`A`, one for each data set; for ``"bayes"``, its posterior median."""
        A = self._data.unit**2 * self._gather("prior_variance")
        return self._data.layout.label_sets(A, "prior_variance")

    def interval(self, level: float = 0.95, extra_variance: ArrayLike = 0.0) -> Interval:
        r"""Give an equal-tailed interval for each :math:`\theta_i`.

        To predict a future average of :math:`m` observations instead, pass its sampling
        variance :math:`\sigma^2/m` as ``extra_variance``. A count fit has ``future_count`` for
        that.

        Returns
        -------
        Interval
            ``(low, high)``, each with the shape and labels of ``y``.
        """
        tail = tail_of(level)
        layout, unit = self._data.layout, self._data.unit
        extra = layout.not_negative("extra_variance", extra_variance)
        extra = extra.reshape(len(unit), -1) / unit / unit
        ends = [part.interval(tail, extra[rows]) for rows, part in self._parts]
        low, high = np.concatenate(ends, axis=1)
        return Interval(self._in_data_units(low, "low"), self._in_data_units(high, "high"))

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """List the results, with intervals at this ``level``.

        Returns
        -------
        DataFrame
            A row for each group: observed, estimate, sd, low, high and shrinkage.
        """
        return self._data.layout._replace(groups=self._names).table(
            self._columns(self.interval(level)._asdict())
        )

    def _columns(self, ends: dict[str, Any]) -> dict[str, Array]:
        columns = {"observed": self.observed, "estimate": self.estimate, "sd": self.sd}
        columns |= ends | {"shrinkage": self.shrinkage}
        return {name: np.ravel(values) for name, values in columns.items()}

    def population(self, level: float = 0.95) -> pd.DataFrame:
        r"""Describe what the groups share.

        Returns
        -------
        DataFrame
            The columns are ``estimate``, ``low`` and ``high``. The row ``mean`` is :math:`\mu`, at
            the groups' average covariates. The row ``spread`` is :math:`\sqrt A`; for
            :func:`~course_lib.shrink`, its interval is the exact one that meta-analysts call
            Q-profile. With covariates, rows for the ``intercept`` and for each slope follow. A
            known ``target`` leaves only the spread.
        """
        import pandas as pd

        tail, design = tail_of(level), self._data.design
        population, unit = self._population("population()"), self._data.unit.item()
        rows = [("spread", unit * np.sqrt(population.variance(tail)))]
        if len(design.X):
            mean = population.mean(design.rows(design.average), tail)[:, 0]
            rows.insert(0, ("mean", self._data.origin.item() + unit * mean))
        names, values = zip(*rows, *self._coefficients(tail), strict=True)
        return pd.DataFrame(values, list(names), list(Prediction._fields))

    def _coefficients(self, tail: float) -> list[tuple[Any, Array]]:
        """Each one's name, and its estimate and ends."""
        design = self._data.design
        if not design.names:
            return []
        x = np.vstack([design.rows(0 * design.average), design.per_unit])
        values = self._linear_in_data_units(self._population("population()").linear(x, tail).T)
        return list(zip(["intercept", *design.names], values, strict=True))

    def _linear_in_data_units(self, values: Array) -> Array:
        """``values`` has a row for the intercept, and then one for each slope."""
        values = self._data.unit.item() * values
        values[0] += self._data.origin.item()
        return values

    def new_group(self, covariates: Any = None, level: float = 0.95) -> Prediction:
        r"""Predict the true value :math:`\theta` of a group that has no data yet.

        ``covariates`` is a dictionary of its values, or a table with a row for each new group.
        By default it has the groups' average covariates.

        Returns
        -------
        Prediction
            ``(estimate, low, high)``: numbers, or arrays for several new groups.
        """
        design, origin = self._data.design, self._data.origin
        population = self._population("new_group()")
        if np.ptp(origin):
            raise ValueError("Each group had its own target, so a new group's is not known.")
        found = population.new_group(design.rows(design.read(covariates)), tail_of(level))
        found = origin.item(0) + self._data.unit.item() * found
        return Prediction(*(found[:, 0].tolist() if found.shape[1] == 1 else found))

    def _population(self, asking: str) -> Population:
        self._require_one_set(asking)
        return self._parts[0][1].population

    def _require_one_set(self, asking: str) -> None:
        if len(self._data.layout.shape) > 1:
            raise ValueError(f"{asking} is for one data set. Fit one row of y, and ask that.")

    def plot(self, level: float = 0.95, *, ax: Axes | None = None) -> Axes:
        """Draw each group's average, estimate and interval.

        Returns
        -------
        Axes
            matplotlib's, which are new unless ``ax`` is given.
        """
        from course_lib.plots import forest

        self._require_one_set("plot()")
        return forest(self.table(level), ax, "groups", f"{100 * level:g}% interval")

    def __repr__(self) -> str:
        *sets, k = self._data.layout.shape
        if sets:
            return f"Fit of {np.prod(sets):,} data sets of {k:,} groups, method={self.method!r}"
        try:
            ends, intervals = self.interval()._asdict(), self._INTERVALS
        except ModuleNotFoundError as error:
            if error.name != "scipy":
                raise
            ends, intervals = {}, "no intervals without SciPy"
        rows = np.arange(k) if k <= 30 else np.r_[:15, k - 15 : k]
        which = "" if k <= 30 else "; the first and last 15"
        cells = self._cells({name: values[rows] for name, values in self._columns(ends).items()})
        groups = self._names
        head = f"Fit of {k:,} groups, method={self.method!r}, {self._prior_in_brief()}"
        table = text_table(cells, rows if groups is None else groups[rows])
        return f"{head}, {intervals}{which}\n{table}"

    @property
    def _names(self) -> Any:
        return self._data.layout.groups

    def _prior_in_brief(self) -> str:
        return f"A = {self.prior_variance:.4g}"

    def _cells(self, columns: dict[str, Array]) -> dict[str, list[str]]:
        return rounded(columns)
