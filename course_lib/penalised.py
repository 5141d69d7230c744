"""``ridge``: equation 11.2 (ridge-objective)."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs.labels import Layout, is_pandas, reorder
from course_lib._inputs.options import not_negative
from course_lib._inputs.rows import centred, in_order_of, read_columns, read_response
from course_lib.models.regression.ridge import directions

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class RidgeFit:
    """The result of :func:`~course_lib.ridge`."""

    coefficients: Any  #: one for each column, with its label
    intercept: float
    penalty: float  #: λ = σ²/A, which is infinite when A is estimated as zero
    noise_variance: float  #: σ², the variance of one row; NaN if no rows are left to measure it
    prior_variance: float  #: A, the variance of the true coefficients
    least_squares: Any = field(repr=False)  #: with no penalty; the shortest, if many fit

    def table(self) -> pd.DataFrame:
        """List the coefficients.

        Returns
        -------
        DataFrame
            A row for each column: ``observed``, by least squares, and ridge's ``estimate``.
        """
        import pandas as pd

        return pd.DataFrame({"observed": self.least_squares, "estimate": self.coefficients})

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw each coefficient, before and after shrinking.

        Returns
        -------
        Axes
            matplotlib's, which are new unless ``ax`` is given.
        """
        from course_lib.plots import forest

        return forest(self.table(), ax, "coefficients")

    def predict(self, covariates: ArrayLike) -> Any:
        """Predict new rows. A DataFrame's columns are matched by label.

        Returns
        -------
        array or Series
            The fitted value for each row.
        """
        new: Any = covariates
        if is_pandas(new) and new.ndim == 2 and is_pandas(self.coefficients):
            new = reorder("covariates", new, self.coefficients.index, 1, "column", "the fit's")
        X = read_columns("covariates", new).values
        if X.shape[1] != len(self.coefficients):
            raise ValueError(
                f"covariates has shape {np.shape(new)}. Give a row for each prediction, "
                f"with the {len(self.coefficients)} columns that were fitted."
            )
        fitted = self.intercept + X @ np.asarray(self.coefficients)
        return Layout(fitted.shape, new.index if is_pandas(new) else None).label(fitted, "fitted")


def ridge(y: ArrayLike, covariates: ArrayLike, *, penalty: float | None = None) -> RidgeFit:
    r"""Regress ``y`` on many columns, shrinking their coefficients toward zero.

    Minimises :math:`\|y - \alpha - X\theta\|^2 + \lambda \|\theta\|^2`.
    That gives the posterior mean if rows have noise of variance :math:`\sigma^2`,
    :math:`\theta_j \sim N(0, A)` and :math:`\lambda = \sigma^2/A`.

    Parameters
    ----------
    y
        One value for each row.
    covariates
        One row for each value of ``y``, matched by label if both have labels. The columns share
        one :math:`A` and are not rescaled, so give them comparable units. They may be
        collinear. An intercept is added, and is not penalised.
    penalty
        :math:`\lambda`, from 0 (least squares) to infinity. By default it is estimated by REML,
        which needs more rows than least squares can fit exactly.

    Returns
    -------
    RidgeFit
        The coefficients, the intercept, the penalty and the two variances.

    Raises
    ------
    ValueError
        If a value is missing or infinite, rows do not match, nothing varies, or the penalty is
        negative or cannot be estimated. A call takes at most 20 million values and 2,000
        columns, with rows × columns² at most 10¹⁰.

    References
    ----------
    In the book: :doc:`/chapters/shrinkage-everywhere`.

    Hoerl and Kennard (1970), "Ridge Regression", *Technometrics* 12(1).

    Examples
    --------
    >>> from course_lib import ridge
    >>> fit = ridge([1, 2, 6, 7], [-1, -1, 1, 1], penalty=4)
    >>> print(fit.coefficients.round(2), round(fit.intercept, 2))
    [1.25] 4.0
    """
    if penalty is not None:
        not_negative("penalty", penalty, "a number", infinite=True)
    z = read_response(y)
    table = read_columns("covariates", in_order_of(y, "covariates", covariates), len(z))
    X = table.values
    (z_centred, z_unit), (X_centred, x_unit) = centred("y", z), centred("covariates", X)
    turned = directions(z_centred, X_centred)
    if penalty is None:
        if len(turned.y) >= turned.df:
            raise ValueError(
                f"covariates can fit all {len(z)} rows exactly, which leaves none to measure "
                "the noise. Add rows, or give a penalty."
            )
        penalty = turned.reml_penalty() * x_unit**2
    scaled = float(penalty) / x_unit**2
    theta = turned.coefficients(scaled) * (z_unit / x_unit)
    sigma2 = turned.noise_variance(scaled) * z_unit**2
    return RidgeFit(
        table.label(theta, "coefficient"),
        float(z.mean() - X.mean(0) @ theta),
        float(penalty),
        sigma2,
        sigma2 / float(penalty) if penalty else np.inf,
        table.label(turned.coefficients(0) * (z_unit / x_unit), "least_squares"),
    )
