"""The exact risk of limited translation, equation 9.2 (translation-limit), when μ and A are known.

The rule shrinks y toward μ by B = V/(V + A), but never by more than D standard errors.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models._standard_normal import ndtr

#: The normal tail beyond this many standard deviations rounds to zero.
_FAR = 40.0


def limited_risk(
    theta: Array | float, V: Array | float, mu: Array | float, A: Array | float, limit: float
) -> Array:
    r"""The expected squared error of limited translation, for a group with true mean ``theta``.

    Let :math:`x = (y - \mu)/\sqrt V` and let :math:`D` be the limit. Stein's lemma gives

    .. math:: R/V = 1 + \mathrm{E}\min(B^2x^2, D^2) - 2B\,\mathrm{P}(B|x| < D),

    which never exceeds :math:`1 + D^2`. A limit of 0 is the raw average, and ``np.inf`` is the
    posterior mean.

    Examples
    --------
    >>> limited_risk(np.array([0, 2, 50]), V=1, mu=0, A=1, limit=1).round(2)
    array([0.28, 1.23, 2.  ])
    """
    B, gap = V / (V + A), abs(theta - mu) / np.sqrt(V)
    # The limit is idle while the luck, in standard errors, lies between a and b.
    a, b = (np.clip(side * limit / B - gap, -_FAR, _FAR) for side in (-1, 1))
    idle, binding = ndtr(b) - ndtr(a), ndtr(a) + ndtr(-b)
    first = _density(a) - _density(b)
    second = idle + a * _density(a) - b * _density(b)
    free = B**2 * (gap * (gap * idle + 2 * first) + second)
    held = limit**2 * binding if np.isfinite(limit) else 0
    return V * (1 + free + held - 2 * B * idle)


def average_limited_risk(V: Array | float, A: Array | float, limit: float) -> Array:
    r"""The risk of limited translation, averaged over true means drawn from the prior.

    With :math:`t = D/\sqrt B`, the share of the posterior mean's gain that is given up is
    :math:`s = 2[(1 + t^2)\Phi(-t) - t\phi(t)]`, and the risk is :math:`(1 - B + sB)V`.

    Examples
    --------
    >>> print(f"{average_limited_risk(V=1, A=1, limit=1):.3f}")
    0.528
    """
    B = V / (V + A)
    t = np.minimum(limit / np.sqrt(B), _FAR)
    given_up = 2 * ((1 + t**2) * ndtr(-t) - t * _density(t))
    return B * (A + given_up * V)


def _density(z: Array) -> Array:
    return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
