"""Equation 2.5 (risk-of-c): the risk of shrinking k averages toward zero by B = cV/Σ y²."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from course_lib._types import Array


def unbiased_risk(
    S: ArrayLike, V: float, k: int, *, c: float | None = None, positive_part: bool = True
) -> Array:
    r"""Stein's unbiased estimate of the rule's risk, from the sum of squares ``S`` alone.

    It is :math:`kV - c\,(2(k-2) - c)\,V^2/S`, or :math:`S - kV` where the positive part caps
    the shrinkage. The constant ``c`` is :math:`k - 2` unless given.

    Returns
    -------
    array
        The estimated risk, in the shape of ``S``.

    References
    ----------
    In the book: :doc:`/chapters/why-it-works`.

    Stein (1981), "Estimation of the Mean of a Multivariate Normal Distribution", *Annals of
    Statistics* 9(6).

    Examples
    --------
    >>> from course_lib import unbiased_risk
    >>> float(unbiased_risk(32.0, 1.0, 10))
    8.0
    """
    c = _constant(k, c, positive_part)
    S = np.asarray(S, dtype=float)
    if not (np.all(S > 0) and V > 0):
        raise ValueError("S and V must be positive numbers.")
    uncapped = k * V - c * (2 * (k - 2) - c) * V * (V / S)
    return np.where(positive_part & (c * V > S), S - k * V, uncapped)


def stein_risk(
    k: int, distance: ArrayLike, *, c: float | None = None, positive_part: bool = True
) -> Array:
    r"""The exact risk, in units of :math:`V`, when :math:`\|\theta\|/\sqrt V` is ``distance``.

    It is the mean of :func:`unbiased_risk` over the noncentral chi-square law of :math:`S/V`.

    Returns
    -------
    array
        The risk over :math:`V`, in the shape of ``distance``. The raw averages have :math:`k`.

    References
    ----------
    In the book: :doc:`/chapters/why-it-works`.

    James and Stein (1961), "Estimation with Quadratic Loss", *Fourth Berkeley Symposium* 1.

    Examples
    --------
    >>> from course_lib import stein_risk
    >>> print(stein_risk(20, 0, positive_part=False).round(6))
    2.0
    """
    from scipy import special, stats

    c = _constant(k, c, positive_part)
    d = np.asarray(distance, dtype=float)
    if not np.all((d >= 0) & (d <= 1e4)):
        raise ValueError("distance must lie between 0 and 10,000 standard errors.")
    if not positive_part:
        mean_reciprocal = special.hyp1f1(1, k / 2, -(d**2) / 2) / (k - 2)
        return k - c * (2 * (k - 2) - c) * mean_reciprocal

    # The length of y is within 10 of its typical value, and its density is smooth. The
    # integrand jumps where the cap begins, so each side is integrated apart.
    typical = np.sqrt(d**2 + k)[..., None]
    low, high = np.maximum(typical - 10, 0), typical + 10
    cap = np.clip(np.sqrt(c), low, high)
    nodes, weights = np.polynomial.legendre.leggauss(96)
    total = np.zeros_like(d)
    for a, b in [(low, cap), (cap, high)]:
        r = a + (b - a) * (nodes + 1) / 2
        density = 2 * r * stats.ncx2.pdf(r**2, k, d[..., None] ** 2)
        total += ((b - a) / 2 * density * unbiased_risk(r**2, 1, k, c=c)) @ weights
    return total


def _constant(k: int, c: float | None, positive_part: bool) -> float:
    if k < 3 and (c is None or not positive_part):
        raise ValueError(f"k is {k}. Below 3 groups, give c and keep the positive part.")
    if k < 1 or (c is not None and not c > 0):
        raise ValueError(f"k and c must be positive, but are {k} and {c}.")
    return k - 2 if c is None else c
