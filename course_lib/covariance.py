"""``shrink_covariance`` and the ``CovarianceFit`` that it returns."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from course_lib._inputs.labels import Layout
from course_lib._inputs.rows import read_columns, unit_of
from course_lib.models.regression.ledoit_wolf import ledoit_wolf


@dataclass(frozen=True, eq=False)
class CovarianceFit:
    """The result of :func:`shrink_covariance`. Matrices keep the columns' labels."""

    observed: Any  #: the sample covariance, with divisor n
    estimate: Any  #: the shrunk covariance
    shrinkage: float  #: B, from 0 (left alone) to 1 (equal variances, and no correlation)


def shrink_covariance(rows: ArrayLike) -> CovarianceFit:
    r"""Estimate a covariance matrix, shrinking it toward a multiple of the identity.

    The estimate of Ledoit and Wolf (2004) is :math:`B\,mI + (1 - B)\,C`, where :math:`C` is the
    sample covariance and :math:`m` the mean of its diagonal. With centred rows :math:`x_t`,

    .. math:: B = \min\left(1, \frac{\sum_t \|x_t x_t' - C\|^2 / n^2}{\|C - mI\|^2}\right).

    Parameters
    ----------
    rows
        One row for each independent observation, and a column for each variable. Columns may
        outnumber rows. They are pulled toward one variance, so give them comparable units.

    Raises
    ------
    ValueError
        If a value is missing or infinite, nothing varies, or there are fewer than 3 rows or 2
        columns. A call takes at most 20 million values and 2,000 columns, with rows × columns²
        at most 10¹⁰.

    Examples
    --------
    >>> fit = shrink_covariance([[1, 2], [2, 1], [3, 5], [6, 4]])
    >>> print(f"{fit.observed[0, 1]:.2f} shrinks to {fit.estimate[0, 1]:.2f}")
    1.75 shrinks to 0.64
    """
    values, names = read_columns("rows", rows)
    if len(values) < 3 or values.shape[1] < 2:
        raise ValueError(f"rows has shape {values.shape}. Give at least 3 rows and 2 columns.")
    unit = unit_of("rows", values)
    scaled = (values - values[0]) / unit
    C, target, B = ledoit_wolf(scaled - scaled.mean(0))
    layout = Layout(C.shape, names, names)
    return CovarianceFit(
        layout.label(unit**2 * C, "observed"),
        layout.label(unit**2 * (B * target + (1 - B) * C), "estimate"),
        B,
    )
