"""``simulate``: draws from equation 3.1 (two-levels)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs.averages import read_se
from course_lib._inputs.labels import by_group
from course_lib._inputs.options import not_negative
from course_lib._types import Array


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

    Returns
    -------
    Simulation
        ``(theta, y)``: the true means and the averages, with groups on the last axis.

    References
    ----------
    In the book: :doc:`/chapters/big-picture`.

    Morris (1983), "Parametric Empirical Bayes Inference", *JASA* 78.

    Examples
    --------
    >>> from course_lib import simulate
    >>> theta, y = simulate([1.0, 2.0, 4.0, 8.0], prior_variance=3, size=1000, rng=1)
    >>> y.shape
    (1000, 4)
    """
    layout, _ = by_group("variance", variance)
    if len(layout.shape) > 1:
        raise ValueError("variance needs one value for each group. For many data sets, give size.")
    se, mu = read_se(layout, variance, None), layout.read("prior_mean", prior_mean)
    not_negative("prior_variance", prior_variance, "a finite number")
    generator, shape = np.random.default_rng(rng), (*np.broadcast_shapes(size), len(se))
    theta = generator.normal(mu, np.sqrt(prior_variance), shape)
    return Simulation(theta, generator.normal(theta, se))
