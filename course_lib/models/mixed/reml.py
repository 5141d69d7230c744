"""The random-intercept model with one σ for all groups, and one value of g = A/σ² plugged in."""

import numpy as np

from course_lib._types import Array
from course_lib.models._standard_normal import ndtri
from course_lib.models.mixed.model import Rows, given_g
from course_lib.models.mixed.noise import common_noise
from course_lib.models.mixed.population import MixedPopulation


class PlugInIntercepts:
    """Each group's intercept, given g, where the covariates equal ``at``."""

    def __init__(self, rows: Rows, g: float, at: Array) -> None:
        ratio = np.array([g])
        fit = rows.regress(ratio)
        given, sigma2 = given_g(rows, ratio, fit, at), fit.squares.item() / rows.df
        w = 1 / (1 / rows.n + g)
        for_A = 4 * given.B**2 * w / (w @ w)  # the allowance that plug_in.Reml makes

        self.shrinkage, self.prior_mean, self.observed, self.estimate = given[:4]
        self.variance = sigma2 * (given.variance + for_A)
        self.prior_variance, self.noise_variance = np.array([[g * sigma2]]), sigma2
        self.slopes = fit.beta[0, fit.beta.size - len(at) :]
        self.noise = common_noise(len(w), rows.df - fit.between_df.item())
        self.population = MixedPopulation(rows, at, ratio, np.ones(1), fit, rows.df, g * sigma2)

    def interval(self, tail: float, extra_variance: Array) -> Array:
        """The normal interval that leaves out ``tail`` on each side."""
        half = -ndtri(tail) * np.sqrt(self.variance + extra_variance)
        return np.array([self.estimate - half, self.estimate + half])
