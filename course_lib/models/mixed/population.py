"""The population of the random-intercept model, however g = A/σ² was found."""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.models.mixed.model import Regressions, Rows
from course_lib.models.mixed.student import mixture_ends


class MixedPopulation(NamedTuple):
    """With probability p[j] the ratio is g[j], and β is a t variable on ``df`` degrees."""

    rows: Rows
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
        return np.array([self.p @ centres, *mixture_ends(tail, self.p, centres, scales, self.df)])

    def _with_at(self, x: Array) -> Array:
        """The covariates' part goes with the constant, so a difference of targets has none."""
        return np.hstack([x, x[:, :1] / self.rows.means[0, 0] * self.at])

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
        """The Q-profile interval, averaged over the σ² that the deviations allow.

        At the true A and σ², the means' weighted sum of squares Q is chi-square. So keep each A
        at which Q's tail probability, averaged over σ² = S/χ²(d), is not extreme.
        Errors in the V_i make Q more variable, which costs degrees of freedom (Satterthwaite).
        If shrinking has raised the V_i, A looks that much smaller, and the other way about. So
        the interval is stretched by their weighted average change.
        """
        from scipy.interpolate import CubicSpline
        from scipy.optimize import brentq
        from scipy.special import chdtrc, chdtri, ndtr

        between_df = self.p @ self.fit.between_df
        S, d = self.p @ (self.fit.squares - self.fit.between), self.rows.df - between_df
        B = 1 / (1 + self.A_estimate * d / S * self.rows.n)
        cost = 1 + 1.5 * np.mean(B**2 * self.V_error)
        z = np.linspace(-6, 6, 601)
        sigma2, weight = S / chdtri(d, ndtr(z)), np.exp(-z * z / 2)

        c, t = 1 / self.rows.n.max(), np.arange(0, 50, 0.5)  # t = log(1 + g/c)
        between = self.rows.regress(c * np.expm1(t)).between
        curve = CubicSpline(t, np.log(between + 1e-300))

        def gap(log_A: float, goal: float) -> float:
            at = np.log1p(np.exp(log_A) / sigma2 / c)
            inside = np.minimum(at, t[-1])
            Q = np.exp(curve(inside) - (at - inside)) / sigma2
            return float(np.average(chdtrc(between_df / cost, Q / cost), weights=weight)) - goal

        low, high = (
            np.exp(brentq(gap, -150, 150, args=(goal,))) if gap(-150, goal) < 0 else 0.0
            for goal in (tail, 1 - tail)
        )
        shift = S / d * np.mean(B * self.rows.n * self.V_excess) / np.mean(B * self.rows.n)
        low, high = max(low + min(shift, 0), 0), high + max(shift, 0)
        return np.array([self.A_estimate, min(low, self.A_estimate), max(high, self.A_estimate)])
