"""Q(A) = Σ (y_i − μ̂_i)²/(V_i + A), and the A at which it takes a given value."""

import numpy as np

from course_lib.models.groups import Array, Groups, Regression


def moment_root(groups: Groups, df: Array | int, A: Array) -> Array:
    """Solve Q(A) = df by Newton's method on 1/Q, from any starting A.

    1/Q is rising and concave, so after its first step this climbs to the root and never past it.
    """
    for _ in range(200):  # a few steps suffice, unless rounding error keeps A jittering
        Q, fall = _Q_and_its_fall(Regression(groups, A))
        A, before = np.maximum(A + (Q - df) * Q / (df * fall + 1e-300), 0), A
        if not np.count_nonzero(abs(A - before) > 3e-5 * (1 + A)):
            break
    return A


def _Q_and_its_fall(fit: Regression) -> tuple[Array, Array]:
    """Σ w r² and Σ w² r². This uses up ``fit``: for large k, fresh memory costs more than sums."""
    weighted = np.multiply(fit.w, fit.residual, out=fit.w)
    return np.vecdot(weighted, fit.residual), np.vecdot(weighted, weighted)
