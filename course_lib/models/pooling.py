"""Equation 12.1 (pooled-from-rows): the variance of a single observation, pooled over groups."""

import numpy as np
from numpy.typing import ArrayLike


def pooled_variance(n: ArrayLike, total: ArrayLike, squares: ArrayLike) -> float:
    """σ², from each group's count, sum and sum of squares."""
    n, total, squares = (np.asarray(values, dtype=float) for values in (n, total, squares))
    return float((squares - total**2 / n).sum() / (n - 1).sum())
