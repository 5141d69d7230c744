"""The four methods of ``shrink``. They differ only in how they learn A."""

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import dot, total
from course_lib.models.normal.grid import grid_for_A
from course_lib.models.normal.model import Averages, Coefficients, Regression, at_each_A
from course_lib.models.normal.moments import solve_Q
from course_lib.models.normal.peaks import highest_peak
from course_lib.models.normal.plug_in import PlugIn, large_sample_variance, three_term_variance
from course_lib.models.normal.posterior import Posterior


def stein(data: Averages) -> PlugIn:
    """Stein's rule, for equal variances: chapter 1 (steins-paradox)."""
    V = data.V[:, :1]
    mu = Regression(data, A=0).mu  # the weights are equal, so this is the plain mean
    S = total((data.y - mu) ** 2)
    B = formulas.stein_shrinkage(V, S, data.k, data.r)
    A = V * (1 - B) / B  # the A for which B = V/(V + A)
    return PlugIn(data, A, three_term_variance)


def moments(data: Averages) -> PlugIn:
    """The A that solves equation 5.3 (moment-equation), Q(A) = k − 1, or else 0."""
    A = solve_Q(data, data.k - data.r, start=_rough_A(data))
    return PlugIn(data, A, three_term_variance)


def reml(data: Averages) -> PlugIn:
    """The A at which equation 5.5 (restricted-likelihood) is highest."""
    A = highest_peak(data, start=_rough_A(data))
    return PlugIn(data, A, large_sample_variance)


def bayes(data: Averages) -> Posterior:
    """The exact posterior: every A, weighted by equation 5.5 (restricted-likelihood)."""
    grid = grid_for_A(data)
    log_L, beta, root = at_each_A(data, grid.A, lambda fit: (fit.log_L, *fit.coefficients()))
    # The prior is flat, so a value's probability is its likelihood times the width it stands for.
    p = np.exp(log_L - log_L.max(0)) * grid.width
    return Posterior(data, grid, p / p.sum(0), Coefficients(beta, root))


def _rough_A(data: Averages) -> Array:
    """Where a search starts: the plain variance of the averages, less their mean noise."""
    y, V, _ = data
    return np.maximum(dot(y, y) - total(y) ** 2 / data.k - total(V), 0) / data.k
