"""The two-level normal model, and what it says once A is given.

    y_i | θ_i ~ N(θ_i, V_i)        θ_i ~ N(μ_i, A)        μ_i = x_i'β

Arrays have one row for each data set and, last, one column for each group. Where several
values of A are tried at once, they take an axis in between.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

#: How many numbers to work on at once: enough to keep NumPy busy, few enough to stay in cache.
BLOCK = 200_000


class Groups(NamedTuple):
    """Data sets that share a design, in units where each one's smallest variance is 1."""

    y: Array  #: (sets, k)
    V: Array  #: (sets, k)
    X: Array  #: (r, k), orthonormal rows, a constant first; none when the target is known

    @property
    def df(self) -> int:
        """Degrees of freedom k − r left for learning A."""
        return self.X.shape[1] - self.X.shape[0]


class Step(NamedTuple):
    """One column of X, made orthogonal to those before it, and y's slope on it."""

    column: Array | float
    weighted: Array  #: w × column
    size: Array  #: Σ w × column²
    slope: Array
    overlaps: list[Array]  #: how much of each earlier column was taken out


class Regression:
    """Least squares of y on X with weights w = 1/(V + A), for A of shape (sets, values).

    The columns are made orthogonal one at a time (modified Gram-Schmidt), so each step is a
    weighted mean. Solving X'WX β = X'Wy instead fails when variances are far apart.
    """

    def __init__(self, groups: Groups, A: Array) -> None:
        y, V, self.X = groups
        w = V[:, None] + A[..., None]
        self.w = w = np.reciprocal(w, out=w)
        self.residual = y[:, None]
        self.steps: list[Step] = []
        if len(self.X):  # the first row of X is the intercept
            size = np.add.reduce(w, -1, keepdims=True)
            mean = dot(w, self.residual) / size
            self.residual = self.residual - mean
            self.steps.append(Step(1.0, w, size, mean, []))
        for j in range(1, len(self.X)):
            self._add(self.X[j])

    def _add(self, column: Array) -> None:
        overlaps = []
        for step in self.steps:
            overlaps.append(dot(step.weighted, column) / step.size)
            column = column - overlaps[-1] * step.column
        weighted = self.w * column
        size = dot(weighted, column)
        slope = dot(weighted, self.residual) / size
        self.residual = self.residual - slope * column
        self.steps.append(Step(column, weighted, size, slope, overlaps))

    @property
    def fitted(self) -> Array | float:
        """μ̂, in a shape that broadcasts to the residuals'."""
        return sum(step.slope * step.column for step in self.steps)

    def coefficients(self) -> tuple[Array, Array]:
        """β̂, and a matrix L with Cov(β̂) = L'L."""
        r = len(self.X)
        beta, root = np.zeros((*self.w.shape[:2], r)), np.zeros((*self.w.shape[:2], r, r))
        recipes: list[Array] = []  # each step's column is its recipe @ X
        for j, step in enumerate(self.steps):
            own = np.eye(r)[j] / (self.X[0, 0] if j == 0 else 1)
            recipes.append(own - sum(a * b for a, b in zip(step.overlaps, recipes, strict=True)))
            beta += step.slope * recipes[j]
            root[..., j, :] = recipes[j] / np.sqrt(step.size)
        return beta, root


def dot(a: Array, b: Array) -> Array:
    """Σ a_i b_i over the groups, keeping that axis."""
    return np.vecdot(a, b)[..., None]


class GivenA(NamedTuple):
    """The normal posterior of each θ_i when A is known and β has a flat prior."""

    B: Array
    prior_mean: Array
    mean: Array
    variance: Array


def given_A(groups: Groups, A: Array, beta: Array, root: Array) -> GivenA:
    """θ_i | y, A ~ N(B_i μ̂_i + (1 − B_i) y_i, (1 − B_i) V_i + B_i² Var μ̂_i)."""
    y, V, A = groups.y[:, None], groups.V[:, None], A[..., None]
    w = 1 / (V + A)
    B, kept = V * w, A * w  # kept is 1 − B, without the rounding error of subtracting
    mu = np.dot(beta, groups.X)
    mu_variance = np.square(np.dot(root, groups.X)).sum(-2)
    return GivenA(B, mu, B * mu + kept * y, kept * V + B * B * mu_variance)


def blocks(count: int, numbers_each: int) -> Iterator[slice]:
    """Cut ``count`` items into slices of about ``BLOCK`` numbers, to bound memory."""
    step = max(1, BLOCK // numbers_each)
    return (slice(start, start + step) for start in range(0, count, step))
