"""The posterior for equation 11.4 (random-intercept), with a σ_i for each group.

First ``weigh`` finds each σ_i²/σ² from the deviations within groups. Then, given
g = A/σ², each θ_i is a t variable. So its posterior is a mixture of t's, and every summary is an
integral over that one number.

The priors are flat in β, A and log σ, times (V/(V + A))^min(1, 2/d) for the average V. That
factor fades as d, the degrees of freedom within groups, grows. It keeps one or two pairs of rows
that happen to agree from proving that there is no noise.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import average, in_blocks
from course_lib.models.mixed.model import (
    GivenG,
    Regressions,
    SplitRows,
    SufficientStatistics,
    given_g,
)
from course_lib.models.mixed.noise import Noise, own_noise, weighting
from course_lib.models.mixed.population import MixedPopulation
from course_lib.models.mixed.student import mixture_ends

#: How many values of g to average over, and how far the log density may fall among them.
NODES, DEPTH = 48, 14


def posterior_of_g(data: SufficientStatistics, d: float) -> tuple[Array, Array, Regressions]:
    """Values of g, evenly spaced in log g, with their probabilities and regressions.

    The grid closes in until most of it lies where the posterior is not negligible.
    """
    low, high = np.log([1e-10 * data.V.min(), 1e20 * data.V.max()])
    while True:
        t = np.linspace(low, high, NODES)
        g = np.exp(t)
        fit = data.regress(g)
        log_prior = t - min(1, 2 / d) * np.log1p(g / data.V.mean())
        log_p = log_prior - (fit.log_det + (data.df - 2) * np.log(fit.squares)) / 2
        first, last = np.flatnonzero(log_p >= log_p.max() - DEPTH)[[0, -1]]
        if last - first > 0.6 * NODES:
            p = np.exp(log_p - log_p.max())
            return g, p / p.sum(), fit
        low, high = t[max(first - 1, 0)], t[min(last + 1, NODES - 1)]


def weigh(rows: SplitRows) -> tuple[SufficientStatistics, Noise]:
    """Weight each group by its noise, judged from the residuals of a fit with equal weights."""
    equal = rows.statistics()
    g, p, fit = posterior_of_g(equal, rows.within_df)
    to_residual = np.append(-average(p, fit.beta), 1)
    within = rows.deviations @ to_residual[-rows.deviations.shape[1] :]
    S, d = np.bincount(rows.group, within**2), rows.n - 1.0
    d *= (equal.df - average(p, fit.between_df)) / d.sum()  # each group pays for the slopes
    noise = own_noise(S, d)

    variance = np.exp(average(p, np.log(g))) + noise.ratio / rows.n
    residual = rows.means @ to_residual / np.sqrt(variance * S.sum() / d.sum())
    ratio = weighting(noise.ratio, residual)
    data = rows.statistics(ratio)
    # The weights came from these same deviations, and must not make the noise look smaller.
    return data._replace(within=data.within * np.sqrt(S.sum() / (S / ratio).sum())), noise


class PosteriorIntercepts:
    """Each group's intercept, where the covariates equal ``at``."""

    def __init__(self, rows: SplitRows, at: Array) -> None:
        data, self.noise = weigh(rows)
        g, p, fit = posterior_of_g(data, rows.within_df)
        df = data.df - 2  # the flat prior on A uses up two
        self._sigma2 = sigma2 = fit.squares / df
        self._extra_V = self.noise.upper / rows.n - data.V

        A = np.exp(np.interp(0.5, p.cumsum() - p / 2, np.log(g * sigma2)))  # the median
        V_error = (self._extra_V / data.V) ** 2 + 2 * self.noise.inverse_df
        V_excess = data.V - self.noise.raw / rows.n
        self.population = MixedPopulation(data, at, g, p, fit, df, A, V_error, V_excess)
        self.prior_variance = np.array([[A]])
        self.noise_variance = float(1 / average(p, 1 / sigma2))
        self.slopes = average(p, fit.beta)[fit.beta.shape[1] - len(at) :]

        averaged = np.array(in_blocks(self._averaged, len(rows.n), fit.beta.size))[:, None]
        self.shrinkage, self.prior_mean, self.observed, self.estimate, self.variance = averaged

    def _given_each_g(self, groups: slice) -> GivenG:
        """The t variables of the mixture. ``variance`` is the square of each one's scale.

        An estimate keeps 1 − B of y_i, so any V_i beyond that in its weight adds (1 − B)² times
        as much to its variance.
        """
        data, at, g, _, fit, *_ = self.population
        each = given_g(data, g, fit, at, groups)
        variance = each.variance + (1 - each.B) ** 2 * self._extra_V[groups]
        return each._replace(variance=self._sigma2[:, None] * variance)

    def _averaged(self, groups: slice) -> GivenG:
        p, df, each = self.population.p, self.population.df, self._given_each_g(groups)
        estimate = average(p, each.estimate)
        # The law of total variance: the mean of the variances, plus the variance of the means.
        variance = average(p, each.variance * df / max(df - 2, 1) + (each.estimate - estimate) ** 2)
        B, mu, y = (average(p, values) for values in (each.B, each.mu, each.y))
        return GivenG(B, mu, y, estimate, variance)

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The quantiles that leave out ``tail`` on each side."""

        def ends(groups: slice) -> Array:
            each = self._given_each_g(groups)
            # Uncertainty about σ_i thickens the tails, and leaves the variance as it is.
            inverse_df = self.noise.inverse_df[groups] * (1 - self.shrinkage[0, groups]) ** 2
            scales = np.sqrt(each.variance * (1 - 2 * inverse_df) + extra_variance[:, groups])
            df = 1 / (1 / self.population.df + inverse_df)
            return mixture_ends(tail, self.population.p, each.estimate, scales, df)

        return np.array(in_blocks(ends, self.estimate.size, self.population.fit.beta.size))[:, None]
