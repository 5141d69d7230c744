"""The book's formulas, as it prints them. The library's fits call these very functions.

    y  the observed averages      V  their sampling variances      k  the number of groups
    mu the target, μ              A  the variance of true means    B  the shrinkage

``total(a)`` is Σ a_i and ``dot(a, b)`` is Σ a_i b_i, over the groups. ``r`` counts what was
estimated to find the target: 1 for a mean, 0 if it is known, and one more for each covariate.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import dot, total


def shrunk_estimate(y: Array, mu: Array | float, B: Array | float) -> Array:
    """Equations 1.1 (shrunk-estimate) and 5.1 (own-b): move y the fraction B of the way to μ."""
    return B * mu + (1 - B) * y


def stein_shrinkage(V: Array | float, S: Array, k: int, r: int = 1) -> Array:
    """Equation 1.2 (stein-b), B = min(1, (k − 3)V/S), where S = Σ (y − μ)².

    Other values of r give equations 1.4 (stein-fixed) and 6.4 (stein-regression).
    """
    with np.errstate(divide="ignore"):  # equal averages have S = 0, and so B = 1
        return np.minimum(1, (k - r - 2) * V / S)


def shrinkage(V: Array, A: Array | float) -> Array:
    """Equation 3.3 (shrinkage-b): B is the share of an average's variance that is noise."""
    return V / (V + A)


def three_terms(
    gap: Array, V: Array | float, B: Array | float, k: int, r: int, h: Array | float
) -> Array:
    """Equation 4.2 (three-terms): the variance of θ, for a group that lies ``gap`` from μ̂.

    ``h`` is the group's leverage, which is 1/k without covariates.
    """
    if_all_were_known = (1 - B) * V
    for_the_mean = B * V * h
    for_B = 2 * B**2 / (k - r - 2) * gap**2
    return if_all_were_known + for_the_mean + for_B


def weights(V: Array, A: Array | float) -> Array:
    """Equation 5.2 (weighted-mean): w, the reciprocal of an average's variance about μ."""
    return 1 / (V + A)


def common_mean(y: Array, w: Array) -> Array:
    """Equation 5.2 (weighted-mean): μ̂ = Σ w y / Σ w."""
    return dot(w, y) / total(w)


def Q(gap: Array, w: Array) -> Array:
    """Equation 5.3 (moment-equation): Q(A) = Σ (y − μ̂)²/(V + A), where ``gap`` is y − μ̂."""
    return dot(w, gap**2)


def log_L(w: Array, log_precision: Array | float, Q: Array | float) -> Array:
    """The log of equation 5.5 (restricted-likelihood), L(A) = √(Π w / Σ w) exp(−Q/2).

    ``log_precision`` is log Σ w, since μ̂ has variance 1/Σ w. With covariates it is log |X'WX|.
    """
    return (total(np.log(w)) - log_precision - Q) / 2


def variance_given_A(B: Array, A: Array, mu_variance: Array | float) -> Array:
    """(1 − B)V + B² Var(μ̂), from the derivation of equation 5.5 (restricted-likelihood).

    The first term is written as BA, which is equal, and keeps its digits when B is nearly 1.
    """
    return B * A + B**2 * mu_variance


def count_estimate(x: Array, n: Array, mu: Array, M: Array) -> Array:
    """Equation 8.2 (imaginary-trials): add M imaginary trials, at the rate μ, to x in n."""
    return (x + M * mu) / (n + M)


def count_shrinkage(n: Array, M: Array) -> Array:
    """Equation 8.3 (count-shrinkage): B is the imaginary trials' share of all the trials."""
    return M / (M + n)
