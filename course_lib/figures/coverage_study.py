"""How often four kinds of 95% interval cover the truth, in data drawn from the model."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pandas as pd

from course_lib import shrink, simulate
from course_lib.models.recipes import morris

RECIPES = ["plug-in", "Everson", "Morris", "exact"]


def coverage_study(k: int, *, size: int, rng: int) -> pd.DataFrame:
    """The worst group's coverage under each recipe, with a row for each setting.

    Variances run from 1 to ``ratio`` in equal ratios. Each setting has ``size`` data sets.
    """
    settings = list(product([k], [1, 100], [0, 0.3, 1, 5, 20]))

    def run(setting: tuple[int, int, float], generator: np.random.Generator) -> list[float]:
        _, ratio, A = setting
        V = np.geomspace(1, ratio, k)
        theta, y = simulate(V, prior_variance=A, size=size, rng=generator)
        fit = shrink(y, V, method="moments")
        normal = [
            (fit.estimate, np.sqrt((1 - fit.shrinkage) * V)),
            (fit.estimate, fit.sd),
            morris(y, V, fit.prior_variance[:, None]),
        ]
        ends = [(centre - 1.96 * sd, centre + 1.96 * sd) for centre, sd in normal]
        ends.append(shrink(y, V).interval(0.95))
        return [np.mean((low <= theta) & (theta <= high), axis=0).min() for low, high in ends]

    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(run, settings, np.random.default_rng([rng, k]).spawn(len(settings))))
    index = pd.MultiIndex.from_tuples(settings, names=["k", "ratio", "A"])
    return pd.DataFrame(rows, index, RECIPES)
