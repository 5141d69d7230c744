"""Three quick checks of the two-level normal model: outliers, size and spread.

Each takes ``y``, ``variance``, ``prior_mean`` and ``prior_variance`` as plain arrays, matched by
position. Groups lie on the last axis and leading axes are separate data sets, each with its own A.
A check needs 4 groups, takes at most 20 million values, and runs in time linear in their number.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib.models.groups import Array, Groups
from course_lib.models.moments import moment_root

MAX_VALUES = 20_000_000
#: How many of the smallest standard error the data may span before floats run out.
MAX_SPAN = 1e30
#: How many groups the outlier check may set aside, so that they cannot hide one another.
MAX_SUSPECTS = 5


class OutlierCheck(NamedTuple):
    """One value for each group."""

    z: Array  #: standard deviations from the target, with the suspects left out of the fit
    p_value: Array  #: two-sided, and multiplied by the number of groups
    alarm: Array  #: whether the group is an outlier


class SizeCheck(NamedTuple):
    """One value for each data set."""

    slope: Any  #: the change in y − μ when the sample size doubles, so that V halves
    z: Any  #: the slope over its standard error
    p_value: Any  #: two-sided
    alarm: Any  #: whether the outcome is tied to size


class SpreadCheck(NamedTuple):
    """One value for each data set."""

    ratio: Any  #: Q(0) over its degrees of freedom, which is near 1 if the groups are all equal
    p_value: Any  #: the chance of so much spread when A = 0; near 1, suspect that V is too large
    reliability: Any  #: the mean of 1 − B_i at the given A
    alarm: Any  #: whether the spread is too small to detect


def check_outliers(
    y: ArrayLike,
    variance: ArrayLike,
    prior_mean: ArrayLike,
    prior_variance: ArrayLike,
    *,
    level: float = 0.05,
) -> OutlierCheck:
    r"""Find groups that are too far out to have come from the same population as the rest.

    An outlier inflates :math:`A` and drags the mean, and so hides itself. The given fit therefore
    only picks the first suspect. The rest supply a new centre and a new :math:`A`, by moments, and

    .. math:: z_i = (y_i - \hat\mu_i) \big/ \sqrt{V_i + \hat A + 1/\textstyle\sum w_j}

    is referred to Student's t, with Satterthwaite's degrees of freedom. Multiplying by :math:`k`
    holds the chance of any false alarm near or below ``level``. One suspect for every eight
    groups, from one to five, is set aside in turn. A larger cluster can still hide.
    With under 20 groups whose variances differ ten-thousandfold, false alarms can nearly double.
    The slopes of a regression in ``prior_mean`` are not refitted.

    Examples
    --------
    >>> y = [0.3, -1.2, 0.8, 40.0, -0.4, 1.1, -0.9, 0.2]
    >>> np.flatnonzero(check_outliers(y, 1, 5, 200).alarm).tolist()
    [3]
    """
    gap, V, A, _ = _read(y, variance, prior_mean, prior_variance, level)
    k = gap.shape[-1]
    kept = np.ones(gap.shape, dtype=bool)
    suspects = min(MAX_SUSPECTS, max(1, k // 8))
    z, df = _standardise(gap, V, A, kept)
    chosen = z, df
    for step in range(suspects):
        worst = np.where(kept, abs(z), -1).argmax(-1, keepdims=True)
        np.put_along_axis(kept, worst, False, axis=-1)
        z, df = _standardise(gap, V, _moments(gap, V, kept), kept)
        p = k * _two_sided(*(np.take_along_axis(a, worst, axis=-1) for a in (z, df)))
        # Trimming makes the rest look tight, so later suspects must meet a stricter standard.
        accept = (step == 0) | (p < level / suspects)
        chosen = np.where(accept, z, chosen[0]), np.where(accept, df, chosen[1])
    p_value = np.minimum(1, k * _two_sided(*chosen))
    return OutlierCheck(chosen[0], p_value, p_value < level)


def check_size(
    y: ArrayLike,
    variance: ArrayLike,
    prior_mean: ArrayLike,
    prior_variance: ArrayLike,
    *,
    level: float = 0.05,
) -> SizeCheck:
    r"""Test whether groups with more data have higher or lower outcomes than their targets.

    Regresses :math:`y_i - \mu_i` on :math:`x_i = -\log_2 V_i`, with weights
    :math:`w_i = 1/(V_i + A)`. With :math:`x` centred on its weighted mean,

    .. math:: z = \sum w_i x_i (y_i - \mu_i) \big/ \sqrt{\textstyle\sum w_i x_i^2}

    is standard normal when :math:`A` is known. To allow for estimating it, :math:`z` is referred
    to Student's t, with Satterthwaite's degrees of freedom. Equal variances give a slope of 0 and
    no alarm. A variance computed from the group's own rate is tied to it by construction, so use
    the pooled rate.

    Examples
    --------
    >>> found = check_size(2.0 * np.arange(8), 0.5 ** np.arange(8), 7, 1)
    >>> print(f"{found.slope:.1f} {found.alarm}")
    2.0 True
    """
    gap, V, A, unit = _read(y, variance, prior_mean, prior_variance, level)
    w = 1 / (V + A)
    # Rounding error in variances that were meant to be equal must not pass for a difference.
    x = _centre(-np.log2(V).round(9), w)
    information, score = np.vecdot(w * x, x), np.vecdot(w * x, _centre(gap, w))
    information = np.where(information > 0, information, np.inf)
    z = score / np.sqrt(information)
    # The more the slope's variance depends on A, the more an error in Â matters.
    dependence = np.maximum(np.vecdot(w * x, w * x) / information, 1e-3 * w.min(-1))
    p_value = _two_sided(z, np.maximum(np.vecdot(w, w) / dependence**2, 1))
    return SizeCheck(unit[..., 0] * score / information, z, p_value, p_value < level)


def check_spread(
    y: ArrayLike,
    variance: ArrayLike,
    prior_mean: ArrayLike,
    prior_variance: ArrayLike,
    *,
    level: float = 0.05,
    coefficients: int = 1,
) -> SpreadCheck:
    r"""Raise an alarm if the groups differ no more than noise could explain.

    When :math:`A = 0`, :math:`Q = \sum (y_i - \hat\mu_i)^2 / V_i` is chi-square on :math:`k - r`
    degrees of freedom. Here :math:`r` is ``coefficients``: 1 for an estimated mean, one more for
    each covariate, or 0 for a known target. The mean is refitted with weights :math:`1/V_i`, but
    slopes are not, so with covariates and unequal variances :math:`Q` is somewhat too large.

    The alarm is a failure to reject :math:`A = 0`. It is no proof that the groups are equal, and
    it is common when they are few or noisy.

    Examples
    --------
    >>> found = check_spread([1, 2, 3, 4], 4, 2.5, 0)
    >>> print(f"{found.ratio:.2f} {found.alarm}")
    0.42 True
    """
    from scipy.special import chdtrc

    gap, V, A, _ = _read(y, variance, prior_mean, prior_variance, level)
    k = gap.shape[-1]
    if coefficients not in range(k):
        raise ValueError(f"coefficients is {coefficients!r}. Give a whole number, 0 to {k - 1}.")
    residual = _centre(gap, 1 / V) if coefficients else gap
    Q, df = np.vecdot(residual / V, residual), k - coefficients
    p_value = chdtrc(df, Q)
    return SpreadCheck(Q / df, p_value, np.mean(A / (V + A), axis=-1), p_value >= level)


def _centre(values: Array, w: Array) -> Array:
    return values - (np.vecdot(w, values) / w.sum(-1))[..., None]


def _two_sided(z: Array, df: Array) -> Array:
    from scipy.special import stdtr

    return 2 * stdtr(df, -abs(z))


def _moments(gap: Array, V: Array, kept: Array) -> Array:
    """The A at which Q(A) of the kept groups equals its degrees of freedom, or else 0."""
    k = gap.shape[-1]
    y, noise = gap.reshape(-1, k), np.where(kept, V, np.inf).reshape(-1, k)
    df = kept.sum(-1).reshape(-1, 1) - 1
    A = moment_root(Groups(y, noise, np.ones((1, k))), df, np.zeros(df.shape))
    return A.reshape(*gap.shape[:-1], 1)


def _standardise(gap: Array, V: Array, A: Array, kept: Array) -> tuple[Array, Array]:
    """Each group's distance from the mean of the other kept groups, and its degrees of freedom."""
    w = kept / (V + A)
    total, count = w.sum(-1, keepdims=True), kept.sum(-1, keepdims=True)
    # A kept group pulls the mean toward itself. The floor is for one that has all the weight.
    spread = np.maximum(V + A + np.where(kept, -1, 1) / total, 1e-12 * (V + A))
    # Var(Â) is about 2/Σw². With equal variances this gives the usual count − 1, which is also
    # the cap: when a few groups give Â = 0 by luck, the formula is far too confident.
    df = (V + A) ** 2 * np.vecdot(w, w)[..., None] * (count - 1) / count
    return _centre(gap, w) / np.sqrt(spread), np.clip(df, 1, count - 1)


def _read(
    y: ArrayLike, variance: ArrayLike, mean: ArrayLike, prior_variance: ArrayLike, level: float
) -> tuple[Array, Array, Array, Array]:
    """y − μ, V and A in units of each data set's smallest standard error, and then that unit."""
    if not (isinstance(level, float | np.floating) and 0 < level < 1):
        raise ValueError(f"level is {level!r}. Give a number between 0 and 1, such as 0.05.")
    shape = np.shape(y)
    if not shape or shape[-1] < 4:
        raise ValueError(f"y has shape {shape}. Give at least 4 groups, along the last axis.")
    if np.size(y) > MAX_VALUES:
        raise ValueError(f"y has {np.size(y):,} values; the limit is {MAX_VALUES:,}. Split it up.")
    values, V = _numbers("y", y, shape), _numbers("variance", variance, shape)
    mu, A = _numbers("prior_mean", mean, shape), _numbers("prior_variance", prior_variance, shape)
    _require(V > 0, "variance", "It must be positive. For a rate of 0 or 1, use the pooled rate.")
    _require(A >= 0, "prior_variance", "It must be 0 or more.")
    smallest = V.min(-1, keepdims=True)
    unit = np.sqrt(smallest)
    with np.errstate(over="ignore"):
        gap, V, A = (values - mu) / unit, V / smallest, A[..., None] / smallest
    advice = f"It spans over {MAX_SPAN:g} of the smallest standard error. Check the units."
    _require(abs(gap) < MAX_SPAN, "y", advice)
    _require(V < MAX_SPAN**2, "variance", advice)
    return gap, V, A, unit


def _numbers(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Array:
    shape, each = (shape[:-1], "data set") if name == "prior_variance" else (shape, "group")
    try:
        array: Array = np.broadcast_to(
            np.ma.filled(np.ma.asarray(value, dtype=float), np.nan), shape
        )
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be one real number, or one for each {each}.") from None
    _require(np.isfinite(array), name, "Give a finite value or drop it.")
    return array


def _require(fine: Array, name: str, advice: str) -> None:
    if not fine.all():
        at = [int(i) for i in np.unravel_index(fine.argmin(), fine.shape)]
        where = "" if name == "prior_variance" else f" for group {at.pop()}"
        where += f" in data set {', '.join(map(str, at))}" if at else ""
        raise ValueError(f"{name} is not usable{where}. {advice}")
