"""Equation 11.5 (shrunk-covariance): Ledoit and Wolf's shrinkage of a covariance matrix."""

import numpy as np

from course_lib._types import Array


def ledoit_wolf(deviations: Array) -> tuple[Array, Array, float]:
    """The sample covariance C of centred rows, its target mI, and B = noise / spread.

    C is the average of the matrices x_t x_t', so their scatter measures its noise. Expanding
    Σ ‖x_t x_t' − C‖² as Σ ‖x_t‖⁴ − n ‖C‖² saves building them.
    """
    n, p = deviations.shape
    C = deviations.T @ deviations / n
    target = np.trace(C) / p * np.eye(p)
    spread = np.sum((C - target) ** 2)
    noise = (np.mean(np.vecdot(deviations, deviations) ** 2) - np.sum(C**2)) / n
    return C, target, float(np.clip(noise / spread, 0, 1)) if spread else 1.0
