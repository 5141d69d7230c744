"""``mixed_model``: the two-level model, fitted to raw rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.design import design
from course_lib.fit import Fit
from course_lib.inputs import Observed
from course_lib.labels import Layout, is_pandas
from course_lib.models.groups import Array
from course_lib.models.random_intercept import RandomIntercept, Rows, summarise
from course_lib.models.variance_ratio import best_ratio
from course_lib.row_inputs import Table, in_order_of, read_response, read_table, unit_of

#: The most that groups × (covariates + 2)² may come to.
MAX_WORK = 5_000_000


@dataclass(frozen=True, eq=False, repr=False)
class MixedFit(Fit):
    """A :class:`~course_lib.Fit` of the groups' intercepts, with what else the rows revealed."""

    groups: Array  #: the groups' names, sorted, in the order of every other result
    slopes: Any  #: one for each covariate, with its label
    noise_variance: float  #: σ², the variance of one row within its group


def mixed_model(
    y: ArrayLike, groups: ArrayLike, *, covariates: ArrayLike | None = None
) -> MixedFit:
    r"""Fit a random intercept for each group, estimating both variances by REML.

    Row :math:`t` of group :math:`i` is :math:`\theta_i + x_t'\beta` plus noise of variance
    :math:`\sigma^2`, and :math:`\theta_i \sim N(\mu, A)`. The fit's ``observed`` is each group's
    average of :math:`y - x'\hat\beta`, and its ``estimate`` shrinks that toward :math:`\hat\mu`
    by :math:`B_i = V_i/(V_i + A)`, with :math:`V_i = \sigma^2/n_i`. Both describe a row whose
    covariates are all zero. The sd allows for estimating :math:`\mu`, :math:`\beta` and, as
    ``shrink(method="reml")`` does, :math:`A`; it takes :math:`\sigma^2` as known.

    Parameters
    ----------
    y
        One value for each row. Other pandas arguments are matched to it by label.
    groups
        The name of each row's group. If this is a Series, results are labelled by group.
    covariates
        One row for each value of ``y``. Their slopes are shared by all groups, and not shrunk.

    Raises
    ------
    ValueError
        If a value is missing or infinite, rows do not match, covariates are collinear, or
        nothing varies within groups. A fit needs 4 groups, and one more for each covariate
        that is constant within groups. A call takes at most 20 million values and 200
        covariates, with groups × (covariates + 2)² at most 5 million.

    Examples
    --------
    >>> from course_lib import datasets
    >>> homes = datasets.load("radon_minnesota")
    >>> fit = mixed_model(homes.log_radon, homes.county, covariates=homes.floor)
    >>> print(f"A = {fit.prior_variance:.2f}, σ² = {fit.noise_variance:.2f}")
    A = 0.10, σ² = 0.53
    """
    z = read_response(y)
    names, group = _number(in_order_of(y, "groups", groups), len(z))
    table = Table(np.empty((len(z), 0)), None)
    if covariates is not None:
        covariates = in_order_of(y, "covariates", covariates)
        table = read_table("covariates", covariates, len(z))
    _require_room(len(z), len(names), table.values.shape[1])
    design(Layout(z.shape), covariates)  # refuses collinear columns, by name

    X, unit = table.values, unit_of("y", z)
    x_unit = np.array([unit_of("covariates", column) for column in X.T])
    rows = summarise((z - z[0]) / unit, (X - X[0]) / x_unit, group)
    _require_both_levels(rows)
    g = best_ratio(rows.deviance, rows.n)
    if g == np.inf:
        raise ValueError("y hardly varies within groups, so use their averages without shrinking.")
    model = RandomIntercept(rows, g, at=-X[0] / x_unit)

    index = None
    if is_pandas(groups):
        import pandas as pd

        index = pd.Index(names, name=getattr(groups, "name", None))
    origin = z[:1, None]
    layout, observed = Layout(names.shape, index), origin + unit * model.observed
    data = Observed(layout, observed, origin, np.array([[unit]]), design(layout, None))
    slopes = table.label(model.slopes * unit / x_unit, "slope")
    parts = [(slice(0, 1), model)]
    return MixedFit("reml", data, parts, names, slopes, model.noise_variance * unit**2)


def _number(groups: Any, rows: int) -> tuple[Array, Array]:
    """The distinct names, and each row's place among them."""
    # Plain lists go through objects, or NumPy would turn a NaN among names into the text "nan".
    names = np.asarray(groups, dtype=None if isinstance(groups, np.ndarray) else object)
    if names.shape != (rows,):
        raise ValueError(f"groups has shape {names.shape}. Name a group for each of {rows} rows.")
    if is_pandas(groups):
        missing = groups.isna().to_numpy()
    else:
        missing = (names != names) | (names.dtype == object and np.equal(names, np.array(None)))
    if missing.any():
        row = f"'{groups.index[missing.argmax()]}'" if is_pandas(groups) else missing.argmax()
        raise ValueError(f"groups is missing in row {row}. Name its group or drop the row.")
    try:
        return np.unique(names, return_inverse=True)
    except TypeError:
        raise ValueError("groups mixes kinds of name. Make them all text or all numbers.") from None


def _require_room(rows: int, k: int, p: int) -> None:
    if k < 4:
        raise ValueError(f"groups names {k}, where a fit needs 4. Add groups, or do not shrink.")
    if rows < p + 4:
        raise ValueError(f"y has {rows} rows, too few for {p} covariates. Drop some covariates.")
    if k * (p + 2) ** 2 > MAX_WORK:
        raise ValueError(
            f"groups names {k:,} and covariates has {p} columns; the limit on groups × "
            f"(columns + 2)² is {MAX_WORK:,}. Drop covariates, or pass averages to shrink."
        )


def _require_both_levels(rows: Rows) -> None:
    """σ² is learnt within groups and A between them, so covariates must leave some of each."""
    tiny = 1e-11 * np.sqrt(rows.n.sum())
    varying = np.linalg.matrix_rank(rows.within[:, :-1], tol=tiny)
    if np.linalg.matrix_rank(rows.within, tol=tiny) == varying:
        raise ValueError(
            "y does not vary within groups, beyond what covariates explain, so its noise cannot "
            "be measured. Give more rows a group, or pass averages and variances to shrink."
        )
    needed = 4 + rows.means.shape[1] - 2 - varying
    if len(rows.n) < needed:
        raise ValueError(
            f"groups names {len(rows.n)}, where this fit needs {needed}. "
            "Add groups, or drop covariates that are constant within them."
        )
