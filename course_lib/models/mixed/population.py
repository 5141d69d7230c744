"""The population in equation 11.4 (random-intercept), however g = A/σ² was found."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._numerics import average, finite_difference, solve
from course_lib.models.mixed.model import Regressions, SufficientStatistics
from course_lib.models.mixed.student import mixture_ends


class MixedPopulation(NamedTuple):
    """With probability p[j] the ratio is g[j], and β is a t variable on ``df`` degrees."""

    data: SufficientStatistics
    at: Array
    g: Array
    p: Array
    fit: Regressions
    df: float
    A_estimate: float
    V_error: Array | float = 0.0  #: the mean squared relative error of each V_i
    V_excess: Array | float = 0.0  #: (V_i less its unshrunk estimate)/σ²

    def _combination(self, x: Array, tail: float, extra: Array | float = 0.0) -> Array:
        """The mean and ends of x'β, plus independent noise of variance ``extra`` × σ²."""
        centres = self.fit.beta @ x.T
        variance = np.square(x @ self.fit.root).sum(-1) + extra
        scales = np.sqrt(variance * self.fit.squares[:, None] / self.df)
        ends = mixture_ends(tail, self.p, centres, scales, self.df)
        return np.array([average(self.p, centres), *ends])

    def _with_at(self, x: Array) -> Array:
        """The covariates' part goes with the constant, so a difference of targets has none."""
        return np.hstack([x, x[:, :1] / self.data.means[0, 0] * self.at])

    def linear(self, x: Array, tail: float) -> Array:
        return self._combination(self._with_at(x), tail)

    def mean(self, x: Array, tail: float) -> Array:
        return self.linear(x, tail)

    def new_group(self, x: Array, tail: float) -> Array:
        return self._combination(self._with_at(x), tail, self.g[:, None])

    def slopes(self, tail: float) -> Array:
        """Those of the covariates that adjust the rows."""
        count = self.fit.beta.shape[1]
        return self._combination(np.eye(count)[count - len(self.at) :], tail)

    def variance(self, tail: float) -> Array:
        """The Q-profile interval: each A at which Q's tail probability is not extreme.

        If shrinking has raised the V_i, A looks that much smaller, and the other way about. So
        the interval is stretched by their weighted average change.
        """
        A, V = self.A_estimate, self.data.V
        S, d = self._within()
        B = formulas.shrinkage(V, A * d / S)
        p_value = self._p_value_of_Q(inflation=1 + 1.5 * np.mean(B**2 * self.V_error))

        goals, far = np.array([tail, 1 - tail]), np.full(2, 150.0)
        gap = finite_difference(lambda log_A: p_value(log_A) - goals)
        start = np.full(2, np.log(A + S / d * V.min()))
        low, high = np.exp(solve(gap, start, 1e-8, (-far, far))) * (p_value(-far) < goals)

        shift = S / d * np.average(np.broadcast_to(self.V_excess, V.shape), weights=B / V)
        low, high = max(low + min(shift, 0), 0), high + max(shift, 0)
        return np.array([A, min(low, A), max(high, A)])

    def _within(self) -> tuple[Array, Array]:
        """The sum of squares within groups, S, and its degrees of freedom, d."""
        S = average(self.p, self.fit.squares - self.fit.between)
        return S, self.data.df - average(self.p, self.fit.between_df)

    def _p_value_of_Q(self, inflation: float) -> Callable[[Array], Array]:
        """Q's tail probability as a function of log A, averaged over σ² = S/χ²(d).

        At the true A and σ², the means' weighted sum of squares Q is chi-square. Errors in the
        V_i inflate its variance, which costs degrees of freedom (Satterthwaite).
        """
        from scipy.interpolate import CubicSpline
        from scipy.special import chdtrc, chdtri, ndtr

        S, d = self._within()
        z = np.linspace(-6, 6, 601)
        sigma2, weights = S / chdtri(d, ndtr(z)), np.exp(-z * z / 2)
        c, t = self.data.V.min(), np.arange(0, 50, 0.5)  # t = log(1 + g/c)
        log_between = CubicSpline(t, np.log(self.data.regress(c * np.expm1(t)).between + 1e-300))

        def p_value(log_A: Array) -> Array:
            wanted = np.log1p(np.exp(log_A)[..., None] / sigma2 / c)
            inside = np.minimum(wanted, t[-1])  # beyond the spline, Q falls as 1/g
            Q = np.exp(log_between(inside) - (wanted - inside)) / sigma2
            chances = chdtrc((self.data.df - d) / inflation, Q / inflation)
            return np.average(chances, axis=-1, weights=weights)

        return p_value
