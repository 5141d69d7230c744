"""``shrink_covariance``: equation 11.5 (shrunk-covariance)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs.labels import Layout
from course_lib._inputs.rows import centred, read_columns
from course_lib.models.formulas import shrunk_estimate
from course_lib.models.regression.ledoit_wolf import ledoit_wolf

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class CovarianceFit:
    """The result of :func:`shrink_covariance`. Matrices keep the columns' labels."""

    observed: Any  #: the sample covariance, with divisor n
    estimate: Any  #: the shrunk covariance
    shrinkage: float  #: B, from 0 (left alone) to 1 (equal variances, and no correlation)

    def table(self) -> pd.DataFrame:
        """List the variances and covariances.

        Returns
        -------
        DataFrame
            A row for each column with itself and with each later one: observed, and estimate.
        """
        import pandas as pd

        names = pd.DataFrame(self.observed).columns.to_flat_index()
        pairs = np.triu_indices(len(names))
        columns = {
            name: np.asarray(getattr(self, name))[pairs] for name in ("observed", "estimate")
        }
        return pd.DataFrame(columns, pd.MultiIndex.from_arrays([names[i] for i in pairs]))

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the entries of :meth:`table`, before and after shrinking.

        Returns
        -------
        Axes
            matplotlib's, which are new unless ``ax`` is given.
        """
        from course_lib.plots import forest

        return forest(self.table(), ax, "pairs of columns")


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

    Returns
    -------
    CovarianceFit
        The sample covariance, the shrunk one, and B.

    Raises
    ------
    ValueError
        If a value is missing or infinite, nothing varies, or there are fewer than 3 rows or 2
        columns. A call takes at most 20 million values and 2,000 columns, with rows × columns²
        at most 10¹⁰.

    References
    ----------
    In the book: :doc:`/chapters/shrinkage-everywhere`.

    Ledoit and Wolf (2004), "A Well-Conditioned Estimator for Large-Dimensional Covariance
    Matrices", *Journal of Multivariate Analysis* 88.

    Examples
    --------
    >>> from course_lib import shrink_covariance
    >>> fit = shrink_covariance([[1, 2], [2, 1], [3, 5], [6, 4]])
    >>> print(f"{fit.observed[0, 1]:.2f} shrinks to {fit.estimate[0, 1]:.2f}")
    1.75 shrinks to 0.64
    """
    values, names = read_columns("rows", rows)
    if len(values) < 3 or values.shape[1] < 2:
        raise ValueError(f"rows has shape {values.shape}. Give at least 3 rows and 2 columns.")
    deviations, unit = centred("rows", values)
    C, target, B = ledoit_wolf(deviations)
    layout = Layout(C.shape, names, names)
    return CovarianceFit(
        layout.label(unit**2 * C, "observed"),
        layout.label(unit**2 * shrunk_estimate(C, target, B), "estimate"),
        B,
    )
