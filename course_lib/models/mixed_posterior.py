"""The random-intercept model, averaged over A and σ, with a σ_i for each group.

First ``group_noise`` finds each σ_i²/σ² from the deviations within groups. Then, with flat priors
on β, A and σ, each θ_i is a t variable given g = A/σ². So its posterior is a mixture of t's, and
every summary is an integral over that one number.
"""

from collections.abc import Iterator

import numpy as np

from course_lib.models.group_noise import Noise, own_noise
from course_lib.models.groups import Array, blocks
from course_lib.models.mixed_population import MixedPopulation
from course_lib.models.random_intercept import GivenG, Regressions, Rows, Sample, given_g
from course_lib.models.student import mixture_ends

#: How many values of g to average over, and how far the log density may fall among them.
NODES, DEPTH = 48, 14
#: The degrees of freedom that the flat priors use up: two for A and one for σ.
PRIOR_DF = 3


def posterior_of_g(rows: Rows) -> tuple[Array, Array, Regressions]:
    """Values of g, evenly spaced in log g, with their probabilities and regressions.

    p(log g | z) ∝ g exp(−log_det/2) squares^(−df/2). The grid closes in on where that matters.
    """
    low, high = np.log([1e-10 / rows.n.max(), 1e20 / rows.n.min()])
    while True:
        t = np.linspace(low, high, NODES)
        fit = rows.regress(np.exp(t))
        log_p = t - (fit.log_det + (rows.df - PRIOR_DF) * np.log(fit.squares)) / 2
        first, last = np.flatnonzero(log_p > log_p.max() - DEPTH)[[0, -1]]
        if last - first > 0.6 * NODES:
            p = np.exp(log_p - log_p.max())
            return np.exp(t), p / p.sum(), fit
        low, high = t[max(first - 1, 0)], t[min(last + 1, NODES - 1)]


def weigh(sample: Sample) -> tuple[Rows, Noise]:
    """Weight each group by its noise, judged from the residuals of a fit with equal weights."""
    X, residual = sample.deviations[:, :-1], sample.deviations[:, -1]
    d = sample.n - 1.0
    if slopes := X.shape[1]:
        _, p, fit = posterior_of_g(sample.rows())
        residual = residual - X @ (p @ fit.beta)[-slopes:]
        d *= (sample.rows().df - p @ fit.between_df) / d.sum()  # each pays its share for β̂
    S = np.bincount(sample.group, residual**2)
    noise = own_noise(S, d)
    rows = sample.rows(noise.ratio)
    # The weights came from these same residuals, and must not make the noise look smaller.
    return rows._replace(within=rows.within * np.sqrt(S.sum() / (S / noise.ratio).sum())), noise


class PosteriorIntercepts:
    """Each group's intercept, where the covariates equal ``at``."""

    def __init__(self, sample: Sample, at: Array) -> None:
        rows, self.noise = weigh(sample)
        g, p, fit = posterior_of_g(rows)
        df = rows.df - PRIOR_DF
        self._sigma2 = fit.squares / df
        A = np.exp(np.interp(0.5, p.cumsum() - p / 2, np.log(g * self._sigma2)))
        self.population = MixedPopulation(rows, at, g, p, fit, df, A)
        self.prior_variance = np.array([[A]])
        self.noise_variance = float(1 / (p @ (1 / self._sigma2)))
        self.slopes = (p @ fit.beta)[fit.beta.shape[1] - len(at) :]

        out = np.empty((5, 1, len(rows.n)))
        for some, given in self._mixtures():
            scatter = (given.mean - p @ given.mean) ** 2
            variance = self._sigma2[:, None] * given.variance * df / max(df - 2, 1) + scatter
            out[:, 0, some] = p @ np.array([*given[:4], variance])
        self.shrinkage, self.prior_mean, self.observed, self.estimate, self.variance = out

    def _mixtures(self) -> Iterator[tuple[slice, GivenG]]:
        """The components, for as many groups at a time as fit in a block."""
        rows, at, g, _, fit, *_ = self.population
        for some in blocks(len(rows.n), fit.beta.size):
            yield some, given_g(rows, g, fit, at, some)

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The quantiles that leave out ``tail`` on each side."""
        p, ends = self.population.p, np.empty((2, *self.estimate.shape))
        for some, given in self._mixtures():
            # Doubt about σ_i thickens the tails, as far as θ_i's variance depends on it.
            doubt = self.noise.doubt[some] * (1 - self.shrinkage[0, some]) ** 2
            variance = self._sigma2[:, None] * given.variance * (1 - 2 * doubt)
            scales = np.sqrt(variance + extra_variance[:, some])
            df = 1 / (1 / self.population.df + doubt)
            ends[:, 0, some] = mixture_ends(tail, p, given.mean, scales, df)
        return ends
