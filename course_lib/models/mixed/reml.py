"""REML for equation 11.4 (random-intercept), as in lme4: one σ, and one g = A/σ² plugged in."""

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models._standard_normal import ndtri
from course_lib.models.mixed.model import SufficientStatistics, given_g
from course_lib.models.mixed.noise import common_noise
from course_lib.models.mixed.population import MixedPopulation
from course_lib.models.normal.plug_in import for_reml


class PlugInIntercepts:
    """Each group's intercept, given g, where the covariates equal ``at``."""

    def __init__(self, data: SufficientStatistics, g: float, at: Array) -> None:
        grid = np.array([g])
        fit = data.regress(grid)
        given, sigma2 = given_g(data, grid, fit, at), fit.squares.item() / data.df
        self.shrinkage, self.prior_mean, self.observed, self.estimate, _ = given
        self.variance = sigma2 * (given.variance + for_reml(given.B, formulas.weights(data.V, g)))
        self.prior_variance, self.noise_variance = np.array([[g * sigma2]]), sigma2
        self.slopes = fit.beta[0, fit.beta.size - len(at) :]
        self.noise = common_noise(len(data.V), data.df - fit.between_df.item())
        self.population = MixedPopulation(data, at, grid, np.ones(1), fit, data.df, g * sigma2)

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The normal interval that leaves out ``tail`` on each side."""
        half = -ndtri(tail) * np.sqrt(self.variance + extra_variance)
        return np.array([self.estimate - half, self.estimate + half])
