"""The random-intercept model, averaged over A and σ, with a σ_i for each group.

First ``group_noise`` finds each σ_i²/σ² from the deviations within groups. Then, given
g = A/σ², each θ_i is a t variable. So its posterior is a mixture of t's, and every summary is an
integral over that one number.

The priors are flat in β, A and log σ, times (V/(V + A))^min(1, 2/d) for the average V. That
factor fades as d, the degrees of freedom within groups, grows. It keeps one or two pairs of rows
that happen to agree from proving that there is no noise.
"""

from collections.abc import Iterator

import numpy as np

from course_lib._types import Array
from course_lib.models._numerics import blocks
from course_lib.models.mixed.model import GivenG, Regressions, Rows, Sample, given_g
from course_lib.models.mixed.noise import Noise, own_noise, weighting
from course_lib.models.mixed.population import MixedPopulation
from course_lib.models.mixed.student import mixture_ends

#: How many values of g to average over, and how far the log density may fall among them.
NODES, DEPTH = 48, 14


def posterior_of_g(rows: Rows, d: float) -> tuple[Array, Array, Regressions]:
    """Values of g, evenly spaced in log g, with their probabilities and regressions.

    The grid closes in until most of it lies where the posterior is not negligible.
    """
    low, high = np.log([1e-10 / rows.n.max(), 1e20 / rows.n.min()])
    while True:
        t = np.linspace(low, high, NODES)
        g = np.exp(t)
        fit = rows.regress(g)
        log_prior = t - min(1, 2 / d) * np.log1p(g / np.mean(1 / rows.n))
        log_p = log_prior - (fit.log_det + (rows.df - 2) * np.log(fit.squares)) / 2
        first, last = np.flatnonzero(log_p >= log_p.max() - DEPTH)[[0, -1]]
        if last - first > 0.6 * NODES:
            p = np.exp(log_p - log_p.max())
            return g, p / p.sum(), fit
        low, high = t[max(first - 1, 0)], t[min(last + 1, NODES - 1)]


def weigh(sample: Sample) -> tuple[Rows, Noise]:
    """Weight each group by its noise, judged from the residuals of a fit with equal weights."""
    equal = sample.rows()
    g, p, fit = posterior_of_g(equal, sample.within_df)
    to_residual = np.append(-p @ fit.beta, 1)
    within = sample.deviations @ to_residual[-sample.deviations.shape[1] :]
    S, d = np.bincount(sample.group, within**2), sample.n - 1.0
    d *= (equal.df - p @ fit.between_df) / d.sum()  # each group pays its share for the slopes
    noise = own_noise(S, d)

    variance = np.exp(p @ np.log(g)) + noise.ratio / sample.n
    residual = sample.means @ to_residual / np.sqrt(variance * S.sum() / d.sum())
    ratio = weighting(noise.ratio, residual)
    rows = sample.rows(ratio)
    # The weights came from these same deviations, and must not make the noise look smaller.
    return rows._replace(within=rows.within * np.sqrt(S.sum() / (S / ratio).sum())), noise


class PosteriorIntercepts:
    """Each group's intercept, where the covariates equal ``at``."""

    def __init__(self, sample: Sample, at: Array) -> None:
        rows, self.noise = weigh(sample)
        g, p, fit = posterior_of_g(rows, sample.within_df)
        df = rows.df - 2  # the flat prior on A uses up two
        self._sigma2 = fit.squares[:, None] / df
        self._more_V = self.noise.cautious / sample.n - 1 / rows.n

        A = np.exp(np.interp(0.5, p.cumsum() - p / 2, np.log(g * fit.squares / df)))
        V_error = (self._more_V * rows.n) ** 2 + 2 * self.noise.doubt
        V_excess = 1 / rows.n - self.noise.raw / sample.n
        self.population = MixedPopulation(rows, at, g, p, fit, df, A, V_error, V_excess)
        self.prior_variance = np.array([[A]])
        self.noise_variance = float(1 / (p @ (df / fit.squares)))
        self.slopes = (p @ fit.beta)[fit.beta.shape[1] - len(at) :]

        out = np.empty((5, 1, len(rows.n)))
        for some, given in self._mixtures():
            scatter = (given.mean - p @ given.mean) ** 2
            variance = self._sigma2 * given.variance * df / max(df - 2, 1) + scatter
            out[:, 0, some] = p @ np.array([*given[:4], variance])
        self.shrinkage, self.prior_mean, self.observed, self.estimate, self.variance = out

    def _mixtures(self) -> Iterator[tuple[slice, GivenG]]:
        """The components, for as many groups at a time as fit in a block.

        An estimate keeps 1 − B of y_i, so any V_i beyond that in its weight adds (1 − B)² times
        as much to its variance.
        """
        rows, at, g, _, fit, *_ = self.population
        for some in blocks(len(rows.n), fit.beta.size):
            given = given_g(rows, g, fit, at, some)
            more = (1 - given.B) ** 2 * self._more_V[some]
            yield some, given._replace(variance=given.variance + more)

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The quantiles that leave out ``tail`` on each side."""
        p, ends = self.population.p, np.empty((2, *self.estimate.shape))
        for some, given in self._mixtures():
            # Doubt about σ_i thickens the tails, and leaves the variance as it is.
            doubt = self.noise.doubt[some] * (1 - self.shrinkage[0, some]) ** 2
            variance = self._sigma2 * given.variance * (1 - 2 * doubt)
            scales = np.sqrt(variance + extra_variance[:, some])
            df = 1 / (1 / self.population.df + doubt)
            ends[:, 0, some] = mixture_ends(tail, p, given.mean, scales, df)
        return ends
