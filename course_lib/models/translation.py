"""The exact risk of limited translation (Efron and Morris, 1971), when μ and A are known.

The rule shrinks y toward μ by B = V/(V + A), but never by more than D standard errors.
"""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.models.groups import Array
from course_lib.models.standard_normal import ndtr

#: The most values that one call takes.
MAX_VALUES = 20_000_000
#: The normal tail beyond this many standard deviations rounds to zero.
_FAR = 40.0


def limited_risk(
    theta: ArrayLike,
    variance: ArrayLike,
    *,
    prior_mean: ArrayLike,
    prior_variance: ArrayLike,
    limit: float = 1.0,
) -> Array:
    r"""The expected squared error of limited translation, for a group with true mean ``theta``.

    Let :math:`x = (y - \mu)/\sqrt V` and let :math:`D` be the limit. Stein's lemma gives

    .. math:: R/V = 1 + \mathrm{E}\min(B^2x^2, D^2) - 2B\,\mathrm{P}(B|x| < D),

    which never exceeds :math:`1 + D^2`. A limit of 0 is the raw average, and ``np.inf`` is the
    posterior mean. The arguments are plain arrays that broadcast, to at most 20 million values.

    Examples
    --------
    >>> limited_risk([0, 2, 50], 1, prior_mean=0, prior_variance=1).round(2)
    array([0.28, 1.23, 2.  ])
    """
    V, A, theta, mu = _read(limit, variance, prior_variance, theta=theta, prior_mean=prior_mean)
    B, gap = V / (V + A), abs(theta - mu) / np.sqrt(V)
    # The limit is idle while the luck, in standard errors, lies between a and b.
    a, b = (np.clip(side * limit / B - gap, -_FAR, _FAR) for side in (-1, 1))
    idle, binding = ndtr(b) - ndtr(a), ndtr(a) + ndtr(-b)
    first = _density(a) - _density(b)
    second = idle + a * _density(a) - b * _density(b)
    free = B**2 * (gap * (gap * idle + 2 * first) + second)
    held = limit**2 * binding if np.isfinite(limit) else 0
    return V * (1 + free + held - 2 * B * idle)


def average_limited_risk(
    variance: ArrayLike, *, prior_variance: ArrayLike, limit: float = 1.0
) -> Array:
    r"""The risk of limited translation, averaged over true means drawn from the prior.

    With :math:`t = D/\sqrt B`, the share of the posterior mean's gain that is given up is
    :math:`s = 2[(1 + t^2)\Phi(-t) - t\phi(t)]`, and the risk is :math:`(1 - B + sB)V`.

    Examples
    --------
    >>> print(f"{average_limited_risk(1, prior_variance=1):.3f}")
    0.528
    """
    V, A = _read(limit, variance, prior_variance)
    B = V / (V + A)
    t = np.minimum(limit / np.sqrt(B), _FAR)
    given_up = 2 * ((1 + t**2) * ndtr(-t) - t * _density(t))
    return B * (A + given_up * V)


def _density(z: Array) -> Array:
    return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)


def require_limit(limit: float) -> None:
    """Raise ``ValueError`` unless ``limit`` is one number, from 0 to infinity."""
    if not (isinstance(limit, int | float | np.integer | np.floating) and limit >= 0):
        raise ValueError(f"limit is {limit!r}. Give a number of standard errors, 0 or more.")


def _read(
    limit: float, variance: ArrayLike, prior_variance: ArrayLike, **means: ArrayLike
) -> list[Array]:
    require_limit(limit)
    given = {"variance": variance, "prior_variance": prior_variance, **means}
    arrays = {name: np.asarray(value, dtype=float) for name, value in given.items()}
    try:
        size = np.broadcast(*arrays.values()).size
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise ValueError(f"The shapes differ: {shapes}. Give one number, or one a group.") from None
    if size > MAX_VALUES:
        raise ValueError(f"That is {size:,} values; the limit is {MAX_VALUES:,}. Split them up.")
    rules = [(name, np.isfinite(array), "finite") for name, array in arrays.items()]
    rules += [("variance", arrays["variance"] > 0, "positive")]
    rules += [("prior_variance", arrays["prior_variance"] >= 0, "0 or more")]
    for name, fine, need in rules:
        if not fine.all():
            raise ValueError(f"{name} must be {need}, but is not for group {fine.argmin()}.")
    return list(arrays.values())
