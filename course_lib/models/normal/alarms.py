"""The tests of chapter 9 (when-it-fails): for outliers, a trend with size, and any spread at all.

Each refits the regression. Arrays have a row for each data set and a column for each group.
"""

from collections.abc import Callable

import numpy as np

from course_lib._types import Array
from course_lib.models._standard_normal import ndtri
from course_lib.models.normal.model import Averages, Regression
from course_lib.models.normal.moments import solve_Q

#: How many groups an outlier test may set aside, so that they cannot hide one another.
MAX_SUSPECTS = 5
#: A variance so large that its group has no say in a fit.
_IGNORED = 1e100


def set_aside(
    z: Array, refit: Callable[[Array], tuple[Array, Array]], df: int, chance: float
) -> tuple[Array, Array]:
    """Leave out the group with the largest |z|, judge every group against the rest, and repeat.

    ``refit(kept)`` gives each group's z, and its p-value multiplied by the number of groups.
    """
    kept = np.ones(z.shape, dtype=bool)
    suspects = min(MAX_SUSPECTS, max(1, (df + 1) // 8))
    chosen = z, np.ones(z.shape)
    for step in range(suspects):
        worst = np.where(kept, abs(z), -1).argmax(-1, keepdims=True)
        np.put_along_axis(kept, worst, False, axis=-1)
        z, p = refit(kept)
        own = np.take_along_axis(p, worst, axis=-1)
        # Trimming makes the rest look tight. So later suspects must meet a stricter standard,
        # and no group that was kept counts as stranger than the last to go.
        accept = (step == 0) | (own < chance / suspects**2)
        p = np.where(kept, np.maximum(p, own), p)
        chosen = np.where(accept, z, chosen[0]), np.where(accept, p, chosen[1])
    return chosen


def outliers(
    data: Averages, A: Array, chance: float, noise_df: Array | float = np.inf
) -> tuple[Array, Array]:
    """z = (y − μ̂)/√(V + Â + Var μ̂) from a fit to the other groups, and k times its p-value.

    ``A`` picks the first suspect. ``noise_df`` is the degrees of freedom behind each V.
    """
    y, V, X = data
    k = y.shape[-1]
    tail, guess = chance / k, np.zeros((2, len(y), 1))

    def refit(kept: Array) -> tuple[Array, Array]:
        rest = Averages(y, np.where(kept, V, _IGNORED), X)
        df = int(kept[0].sum()) - len(X)
        guess[:] = _A_and_its_limit(rest, df, guess)
        residual, variance = _residuals(rest, V, guess, kept)
        z, p = residual[0] / np.sqrt(variance[0]), np.ones(y.shape)
        far = abs(z) > -ndtri(0.5 / k)  # for the others, k times the p-value is over 1
        usual, high = variance[:, far]
        own_df = np.broadcast_to(noise_df, y.shape)[far]
        t_df = _with_noise(_matching_df(high / usual, df), own_df, V[far] / usual, tail)
        p[far] = np.minimum(1, k * _two_sided(z[far], t_df))
        return z, p

    residual, variance = _residuals(data, V, A, np.ones(y.shape, dtype=bool))
    return set_aside(residual / np.sqrt(variance), refit, k - data.r, chance)


def trend(data: Averages, x: Array, A: Array) -> tuple[Array, Array, Array]:
    """The slope on x and its z at the given A, and a p-value that allows for estimating A.

    Where x is constant, or the covariates already account for it, these are 0, 0 and 1.
    """
    y, V, X = data
    x = x - x @ X.T @ X
    varies = abs(x).max(-1) > 1e-9
    slope, z, p = np.zeros(len(y)), np.zeros(len(y)), np.ones(len(y))
    if varies.any():
        columns = np.array(np.broadcast_arrays(*X, x[varies]))
        wider, df = Averages(y[varies], V[varies], columns), data.k - data.r - 1
        limits = _A_and_its_limit(wider, df, 0.0)
        last = Regression(wider, np.array([A[varies], *limits])).steps[-1]
        slopes, information = last.slope[..., 0], last.precision[..., 0]
        given, refitted, _ = slopes * np.sqrt(information)
        slope[varies], z[varies] = slopes[0], given
        p[varies] = _two_sided(refitted, _matching_df(information[1] / information[2], df))
    return slope, z, p


def spread(data: Averages) -> tuple[Array, Array]:
    """Q(0) over its degrees of freedom, and the chance of so large a Q when A = 0."""
    from scipy.special import chdtrc

    Q, df = Regression(data, A=0).Q[:, 0], data.k - data.r
    return Q / df, chdtrc(df, Q)


def spread_of_rows(y: Array, n: Array, squares: Array, X: Array) -> float:
    """The p-value of F = Σ n (y − μ̂)² / Σ (1 − h) σ̂², for means of n rows with leverage h.

    ``squares`` holds the sums of squares about those means. A group with one row borrows the
    others' average σ̂². The degrees of freedom are Satterthwaite's, and fall as the groups differ
    in noise. With equal n, F is that of the analysis of variance.
    """
    from scipy.special import fdtrc

    fit = Regression(Averages(y, 1 / n, X), A=0)
    between, free = n * fit.gap**2, 1 - n * fit.mu_variance
    several = n > 1
    d = n[several] - 1
    borrowed = free[~several].sum() * d / (d + 2) / np.sum(d / (d + 2))
    share = free[several] + borrowed
    # E σ⁴/(E σ²)². If the groups are equal, a mean's distance from its target measures σ too.
    # A few rows tend to understate it, hence the last term.
    total = (between + squares) / n
    excess = max(1, np.mean((total / total.mean()) ** 2 * n / (n + 2))) + 0.5 / np.sqrt(d.sum())
    doubt = excess * (share**2 / d).sum() + (excess - 1) * (borrowed @ borrowed) / 2
    noise = max(share @ (squares[several] / d), 1e-12 * squares.sum())
    df = max(1, free.sum() / excess), max(1, share.sum() ** 2 / doubt)
    return float(fdtrc(*df, between.sum() / noise))


def _residuals(rest: Averages, V: Array, A: Array, kept: Array) -> tuple[Array, Array]:
    """y − μ̂ and its variance, at each A."""
    fit, own = Regression(rest, A), V + A
    # A kept group pulls the fit toward itself. The floor is for one that has all the weight.
    variance = own + np.where(kept, -1.0, 1.0) * fit.mu_variance
    return fit.gap, np.maximum(variance, 1e-12 * own)


def _A_and_its_limit(data: Averages, df: int, guess: Array | float) -> Array:
    """Â by moments, and the upper end of the 95% interval for A that Q(A) ~ χ² gives."""
    from scipy.special import chdtri

    return solve_Q(data, np.array([df, chdtri(df, 0.975)])[:, None, None], guess)


def _matching_df(ratio: Array, most: int) -> Array:
    """The degrees of freedom of a variance whose upper limit is ``ratio`` times its estimate."""
    from scipy.special import chdtri

    df = np.geomspace(most, 0.2, 200)
    return np.interp(np.log(ratio), np.log(df / chdtri(df, 0.975)), df)


def _with_noise(df: Array, noise_df: Array, share: Array, tail: float) -> Array:
    """Lower ``df`` for a V that was estimated, and makes up ``share`` of the variance.

    The squared critical value grows by that share of what Student's t adds for V alone.
    """
    from scipy.special import stdtrit

    if np.isinf(noise_df).all():
        return df
    table = np.geomspace(1e7, 0.2, 400)
    squared = stdtrit(table, tail / 2) ** 2
    own, noise = (np.interp(-d, -table, squared) for d in (df, noise_df))
    return np.interp(own + np.minimum(share, 1) * (noise - squared[0]), squared, table)


def _two_sided(z: Array, df: Array) -> Array:
    from scipy.special import stdtr

    return 2 * stdtr(df, -abs(z))
