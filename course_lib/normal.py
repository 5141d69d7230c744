"""``shrink``: the two-level normal model of chapter 5 (unequal-variances), by any of four methods.

It checks its input, runs a function from ``models/normal/methods.py``, and returns a ``Fit``.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from numpy.typing import ArrayLike

from course_lib._inputs.averages import read_averages, require_equal_variances
from course_lib._inputs.options import one_of
from course_lib.fit import Fit, Model
from course_lib.models._numerics import blocks
from course_lib.models.normal.methods import bayes, moments, reml, stein
from course_lib.models.normal.model import Averages

Method = Literal["bayes", "stein", "moments", "reml"]
_METHODS: dict[str, Callable[[Averages], Model]] = {
    "bayes": bayes,
    "stein": stein,
    "moments": moments,
    "reml": reml,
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

    Returns
    -------
    Fit
        Each group's ``estimate``, ``sd`` and ``interval()``, and what the groups share.

    Raises
    ------
    ValueError
        If a value is missing or infinite, a variance is not positive, shapes or labels do not
        match, covariates are collinear, or groups are too few. A fit needs 4 groups and one more
        for each covariate, or 3 with a ``target``. A call takes at most 20 million values and
        200 covariates.

    References
    ----------
    In the book: :doc:`/chapters/unequal-variances`.

    James and Stein (1961), "Estimation with Quadratic Loss", *Fourth Berkeley Symposium* 1.

    Everson (2007), "Stein's Paradox Revisited", *CHANCE* 20(3).

    Morris and Lysy (2012), "Shrinkage Estimation in Multilevel Normal Models", *Statistical
    Science* 27(1).

    Examples
    --------
    >>> from course_lib import datasets, shrink
    >>> schools = datasets.load("eight_schools").set_index("school")
    >>> fit = shrink(schools.est, se=schools.se)
    >>> print(f"{fit.observed['A']:.1f} shrinks to {fit.estimate['A']:.1f}")
    28.4 shrinks to 15.0
    """
    one_of("method", method, _METHODS)
    observed, data = read_averages(y, variance, se, covariates, target)
    if method == "stein":
        require_equal_variances(observed.layout, data, variance, se)
    # Many data sets are fitted a block at a time. The exact posterior holds about 60 values of A.
    size = (60 if method == "bayes" else 4) * data.k * max(data.r, 1)
    parts = [
        (sets, _METHODS[method](Averages(data.y[sets], data.V[sets], data.X)))
        for sets in blocks(len(data.y), size)
    ]
    return Fit(method, observed, parts)
