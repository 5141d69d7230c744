"""``shrink``: the two-level normal model, by any of four methods."""

from typing import Literal

from numpy.typing import ArrayLike

from course_lib.fit import Fit
from course_lib.inputs import prepare
from course_lib.models.groups import Groups, blocks
from course_lib.models.plug_in import Moments, PlugIn, Reml, Stein
from course_lib.models.posterior import Posterior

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
