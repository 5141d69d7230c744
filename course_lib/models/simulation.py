"""Draws from the two-level normal model."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib.models.groups import Array


class Simulation(NamedTuple):
    """True means ``theta`` and observed averages ``y``, with groups on the last axis."""

    theta: Array
    y: Array


def simulate(
    variance: ArrayLike,
    *,
    prior_variance: float,
    prior_mean: ArrayLike = 0.0,
    size: int | tuple[int, ...] = (),
    rng: np.random.Generator | int,
) -> Simulation:
    r"""Draw :math:`\theta_i \sim N(\mu_i, A)`, then :math:`y_i \sim N(\theta_i, V_i)`.

    Parameters
    ----------
    variance
        The sampling variance :math:`V_i`, one for each group.
    prior_variance
        :math:`A`. Zero holds the true means fixed at ``prior_mean``.
    prior_mean
        :math:`\mu`: one number, or one for each group.
    size
        How many data sets to draw. They take the leading axes.
    rng
        A NumPy generator, or a seed for one.

    Examples
    --------
    >>> theta, y = simulate([1.0, 2.0, 4.0, 8.0], prior_variance=3, size=1000, rng=1)
    >>> y.shape
    (1000, 4)
    """
    V, mu = np.asarray(variance, dtype=float), np.asarray(prior_mean, dtype=float)
    if V.ndim != 1:
        raise ValueError("variance needs one value for each group, such as np.full(30, V).")
    if mu.shape not in ((), V.shape):
        raise ValueError(f"prior_mean has shape {mu.shape}. Give one number, or {len(V)}.")
    for name, fine, need in (
        ("variance", np.isfinite(V) & (V > 0), "positive"),
        ("prior_mean", np.isfinite(mu), "finite"),
    ):
        if not fine.all():
            raise ValueError(
                f"{name} must be a {need} number, but is not at group {fine.argmin()}."
            )
    if not 0 <= prior_variance < np.inf:
        raise ValueError(f"prior_variance is {prior_variance}. Give a finite number, 0 or more.")
    generator = np.random.default_rng(rng)
    shape = (*np.broadcast_shapes(size), len(V))
    theta = generator.normal(mu, np.sqrt(prior_variance), shape)
    return Simulation(theta, generator.normal(theta, np.sqrt(V)))
