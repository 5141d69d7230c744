"""What ``shrink`` does by default, as chapter 5 (unequal-variances) does it, on a fixed grid.

The tests hold ``shrink`` to this. The real one places its grid to suit the data, so that it is
quicker, and is right on any scale.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas


def exact_posterior(y: Array, V: Array) -> tuple[Array, Array]:
    """The posterior mean and sd of each θ_i, for one data set."""
    A = np.median(V) * np.geomspace(1e-8, 1e12, 2000)[:, None]  # a row for each value of A
    w, B = formulas.weights(V, A), formulas.shrinkage(V, A)
    mu, precision = formulas.common_mean(y, w), w.sum(1, keepdims=True)
    log_L = formulas.log_L(w, np.log(precision), formulas.Q(y - mu, w))
    p = (np.exp(log_L - log_L.max()) * A)[:, 0]  # this grid's spacing grows with A
    means = formulas.shrunk_estimate(y, mu, B)
    variances = formulas.variance_given_A(B, A, 1 / precision)
    estimate = np.average(means, axis=0, weights=p)
    variance = np.average(variances + (means - estimate) ** 2, axis=0, weights=p)
    return estimate, np.sqrt(variance)
