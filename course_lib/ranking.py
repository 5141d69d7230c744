"""``rank_intervals``: how high and how low each group might really stand.

See chapter 10 (learning-the-prior).
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs.averages import require_small_batch
from course_lib._inputs.labels import by_group
from course_lib._inputs.limits import MAX_RANKED
from course_lib._inputs.options import tail_of
from course_lib.fit import Interval
from course_lib.models.normal.ranks import rank_ends


def rank_intervals(
    estimate: ArrayLike, sd: ArrayLike, *, level: float = 0.95, rng: np.random.Generator | int
) -> Interval:
    r"""Give an interval for each group's true rank. Rank 1 is the highest.

    Draws independent :math:`\theta_i \sim N(\text{estimate}_i, \text{sd}_i^2)` 2,000 times, and
    takes quantiles of :math:`1 + \#\{j : \theta_j > \theta_i\}`, with ties broken by lot. Above
    2,000 groups it counts the rivals beyond each end of a group's own interval instead, in a
    few simulated tables. That is an approximation, which needs memory for only one table.

    Parameters
    ----------
    estimate, sd
        Shrunk estimates and their sds, as in a ``Fit``, with groups on the last axis. Pandas
        labels are kept. To give rank 1 to the lowest, pass ``-estimate``.
    level
        The chance that an interval holds its own group's rank, not that all do at once.
    rng
        A NumPy generator, or a seed for one.

    Returns
    -------
    Interval
        ``(low, high)``: each group's best and worst rank, labelled as ``estimate`` is.

    Raises
    ------
    ValueError
        If a value is missing or infinite, an sd is negative, or shapes or labels do not match.
        A call takes one data set of up to 2 million groups, or up to 2,000 data sets with
        100,000 values in all.

    References
    ----------
    In the book: :doc:`/chapters/learning-the-prior`.

    Goldstein and Spiegelhalter (1996), "League Tables and Their Limitations", *JRSS A* 159(3).

    Examples
    --------
    >>> from course_lib import rank_intervals
    >>> low, high = rank_intervals([9.0, 1.1, 1.0, -7.0], 0.5, rng=1)
    >>> print(low, high)
    [1 2 2 4] [1 3 3 4]
    """
    tail = tail_of(level)
    layout, values = by_group("estimate", estimate, sd)
    k = values.shape[-1]
    if values.size > k:
        require_small_batch(layout, "Rank one data set at a time.")
    elif k > MAX_RANKED:
        raise ValueError(f"estimate has {k:,} values; the limit is {MAX_RANKED:,}. Rank fewer.")
    layout.require_finite("estimate", values)
    spread = layout.not_negative("sd", sd)

    generator = np.random.default_rng(rng)
    rows = zip(values.reshape(-1, k), spread.reshape(-1, k), strict=True)
    low, high = np.stack([rank_ends(*row, tail, generator) for row in rows], axis=1)
    return Interval(layout.label(low, "low"), layout.label(high, "high"))
