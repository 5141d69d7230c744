"""``shrink`` and the ``Fit`` that it returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Observed, prepare
from course_lib.models.groups import Array, Groups, blocks
from course_lib.models.plug_in import Moments, PlugIn, Reml, Stein
from course_lib.models.posterior import Posterior

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Method = Literal["bayes", "stein", "moments", "reml"]

# Each model, and roughly how many values of A it holds at once.
_MODELS: dict[str, tuple[type[PlugIn | Posterior], int]] = {
    "bayes": (Posterior, 60),
    "stein": (Stein, 4),
    "moments": (Moments, 4),
    "reml": (Reml, 4),
}


def shrink(
    y: ArrayLike,
    variance: ArrayLike | None = None,
    *,
    se: ArrayLike | None = None,
    covariates: ArrayLike | None = None,
    target: ArrayLike | None = None,
    method: Method = "bayes",
) -> Fit:
    r"""Estimate many means at once, by shrinking their averages toward each other.

    The model is :math:`y_i \sim N(\theta_i, V_i)` and :math:`\theta_i \sim N(\mu_i, A)`. Each
    estimate is :math:`B_i \mu_i + (1 - B_i) y_i`, where :math:`B_i = V_i / (V_i + A)`. The
    methods differ in how they learn :math:`A`.

    Parameters
    ----------
    y
        The observed averages, with groups on the last axis. Leading axes are separate data
        sets. A Series, or a DataFrame with a column for each group, keeps its labels, and
        other pandas arguments are matched to it by label.
    variance
        The sampling variance :math:`V_i` of each average: :math:`\sigma^2/n_i`, not
        :math:`\sigma^2`. One number, or anything that broadcasts to the shape of ``y``.
    se
        The standard errors :math:`\sqrt{V_i}`, in place of ``variance``.
    covariates
        One row for each group. Shrinks toward a regression on these columns and an intercept.
    target
        Known values of :math:`\mu_i` to shrink toward, in place of an estimated mean.
    method
        ``"bayes"`` averages over the exact posterior of :math:`A`, under flat priors on it and
        on the coefficients. Its intervals stay honest with few groups.

        ``"stein"`` is the positive-part James-Stein rule, for equal variances. ``"moments"``
        solves :math:`\sum (y_i - \hat\mu_i)^2 / (V_i + A) = k - r` for :math:`r` coefficients.
        Both use the sd of Everson (2007).

        ``"reml"`` takes the highest peak of the restricted likelihood, and adds a
        large-sample allowance for estimating :math:`A` to the sd.

    Raises
    ------
    ValueError
        If a value is missing or infinite, a variance is not positive, shapes or labels do not
        match, covariates are collinear, or groups are too few. A fit needs 4 groups and one more
        for each covariate, or 3 with a ``target``. A call takes at most 20 million values and
        200 covariates.

    Examples
    --------
    >>> from course_lib import datasets
    >>> schools = datasets.load("eight_schools").set_index("school")
    >>> fit = shrink(schools.est, se=schools.se)
    >>> print(f"{fit.observed['A']:.1f} shrinks to {fit.estimate['A']:.1f}")
    28.4 shrinks to 15.0
    """
    if method not in _MODELS:
        raise ValueError(f"method is {method!r}. Choose one of {', '.join(map(repr, _MODELS))}.")
    observed, (z, V, X) = prepare(y, variance, se, covariates, target, method)
    model, width = _MODELS[method]
    parts = [
        (rows, model(Groups(z[rows], V[rows], X)))
        for rows in blocks(len(z), width * z.shape[1] * max(len(X), 1))
    ]
    return Fit(method, observed, parts)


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
    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The lower and upper ends, stacked, that leave out ``tail`` on each side."""


class Interval(NamedTuple):
    """The two ends of each group's interval."""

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
        r"""Return ``(low, high)``, an equal-tailed interval for each :math:`\theta_i`.

        To predict a future average of :math:`m` observations instead, pass its sampling
        variance :math:`\sigma^2/m` as ``extra_variance``.
        """
        if not (isinstance(level, Real) and 0 < float(level) < 1):
            raise ValueError(f"level is {level!r}. Give a number between 0 and 1, such as 0.95.")
        layout, unit = self._data.layout, self._data.unit
        extra = layout.read("extra_variance", extra_variance)
        layout.require(extra >= 0, "extra_variance", extra, "It must be 0 or more.")
        extra = extra.reshape(len(unit), -1) / unit / unit
        ends = [part.interval((1 - level) / 2, extra[rows]) for rows, part in self._parts]
        low, high = np.concatenate(ends, axis=1)
        return Interval(self._in_data_units(low, "low"), self._in_data_units(high, "high"))

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """A row for each group: observed, estimate, sd, the interval's ends, and shrinkage."""
        import pandas as pd

        layout = self._data.layout
        axes = [pd.RangeIndex(length) for length in layout.shape]
        axes[0] = axes[0] if layout.sets is None else layout.sets
        axes[-1] = axes[-1] if layout.groups is None else layout.groups
        if len(axes) > 1:
            index: pd.Index = pd.MultiIndex.from_product([axis.to_flat_index() for axis in axes])
        else:
            index = axes[0]
        columns = {"observed": self.observed, "estimate": self.estimate, "sd": self.sd}
        columns |= self.interval(level)._asdict() | {"shrinkage": self.shrinkage}
        return pd.DataFrame({name: np.ravel(values) for name, values in columns.items()}, index)

    def plot(self, level: float = 0.95, *, ax: Axes | None = None) -> Axes:
        """Draw each group's average, estimate and interval, and return the matplotlib axes."""
        from course_lib.plots import forest

        if len(self._data.layout.shape) > 1:
            raise ValueError("plot() draws one data set. Fit one row of y, and plot that.")
        return forest(self.table(level), level, ax)

    def __repr__(self) -> str:
        *sets, k = self._data.layout.shape
        if sets:
            return f"Fit of {np.prod(sets):,} data sets of {k:,} groups, method={self.method!r}"
        head = f"Fit of {k:,} groups, method={self.method!r}, A = {self.prior_variance:.4g}"
        table = self.table()
        some = table if k <= 30 else table.iloc[[*range(15), *range(-15, 0)]]
        which = "" if k <= 30 else "; the first and last 15"
        return f"{head}, 95% intervals{which}\n{readable(some).to_string()}"


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """A fit's table as text, to as many decimals as its uncertainty justifies."""
    typical = table.sd.median()
    decimals = 2 - int(np.floor(np.log10(typical))) if typical > 0 else 2
    style = f"{{:.{max(decimals, 0)}f}}" if abs(decimals) < 9 else "{:.6g}"
    text = table.copy()
    for name in table.select_dtypes(float):
        write = ("{:.2f}" if name == "shrinkage" else style).format
        text[name] = [write(value) if np.isfinite(value) else "" for value in table[name]]
    return text
