"""How often the checks of a reader's table find something, when it is there and when it is not.

Run ``python -m benchmarks.alarms [tables] [word]``, where the word picks out some designs. Each
table gets a quick stand-in for its fit, which the checks use only as a first guess.
"""

import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from course_lib import shrink_counts, shrink_rates
from course_lib._types import Array
from course_lib.models.counts.alarms import SAMPLE
from course_lib.models.mixed.noise import own_noise
from course_lib.own_data.findings import examine
from course_lib.own_data.scales import LINEAR


class Design(NamedTuple):
    kind: str
    sizes: Callable[[int], Array]  #: precisions, rows, trials or exposures
    spread: float  #: A, or for counts the variance of the logit or log rate
    rate: float = 0.0
    noisy: float = 0.0  #: the share of groups whose rows are three times as noisy


def between(low: float, high: float) -> Callable[[int], Array]:
    return lambda k: np.geomspace(low, high, k).round()


def mostly_one(k: int) -> Array:
    return np.where(np.arange(k) % 5 < 4, 1.0, 3.0) + (np.arange(k) == 0)


DESIGNS = {
    "estimates, equal": Design("estimates", between(1, 1), 1),
    "estimates, 10,000-fold": Design("estimates", between(1, 10_000), 0.01),
    "proportion": Design("proportion", between(20, 500), 0.3, 0.2),
    "proportion, skewed": Design("proportion", between(50, 2000), 1.5, 0.03),
    "proportion, rare": Design("proportion", between(10, 3000), 1, 0.0002),
    "proportion, tiny": Design("proportion", between(1, 6), 1, 0.3),
    "rate": Design("rate", between(10, 300), 0.1, 0.2),
    "rate, skewed": Design("rate", between(10, 1000), 2, 0.1),
    "rate, rare": Design("rate", between(10, 1000), 1, 0.002),
    "rows, two each": Design("rows", between(2, 2), 0.5),
    "rows, mostly one": Design("rows", mostly_one, 0.5),
    "rows, 2 to 30": Design("rows", between(2, 30), 0.2),
    "rows, 2 to 30, noisy": Design("rows", between(2, 30), 0.2, noisy=0.2),
    "rows, two each, noisy": Design("rows", between(2, 2), 0.5, noisy=0.2),
    "rows, mostly one, noisy": Design("rows", mostly_one, 0.5, noisy=0.2),
}


def table(
    design: Design, k: int, rng: np.random.Generator, *, covariate: bool, plant: str = ""
) -> Any:
    """``plant`` is "equal" for identical groups, "outlier", "trend", or nothing."""
    n, u = design.sizes(k), rng.normal(size=k)
    A, sd = design.spread * (plant != "equal"), np.where(rng.random(k) < design.noisy, 3, 1)
    binomial, rate = design.kind == "proportion", design.rate
    typical = design.spread + 1 / (n * (rate or 1))
    shift = 0.5 * u * covariate
    if plant == "trend" and np.ptp(n):  # 3 standard errors
        x = np.log(n) - np.average(np.log(n), weights=1 / typical)
        shift += 3 * x / np.sqrt(np.sum(x * x / typical))
    count = squares = None
    V: Array = 1 / n
    df: Array | float = np.inf
    if rate:
        odds = rate / (1 - binomial * rate) * np.exp(shift)
        theta = p = odds / (1 + binomial * odds)
        if A:
            theta = rng.beta((1 + odds) / A, 1 / (A * p)) if binomial else rng.gamma(1 / A, A * p)
        if plant == "outlier":  # 4 sd on the logit or log scale
            far = odds[k // 2] * np.exp(4 * np.sqrt(min(typical[k // 2], 3)))
            theta[k // 2] = far / (1 + binomial * far)
        count = 1.0 * (rng.binomial(n.astype(int), theta) if binomial else rng.poisson(n * theta))
        y, mu = count / n, np.full(k, (count.sum() + 0.5) / (n.sum() + 1))
        if covariate and k > SAMPLE:  # the checks then take their slopes from the fit
            mu = (shrink_counts if binomial else shrink_rates)(count, n, covariates=u).prior_mean
    else:
        y = rng.normal(shift, np.sqrt(A + sd**2 / n))
        if plant == "outlier":  # 5 sd
            y[k // 2] = shift[k // 2] + 5 * np.sqrt(typical[k // 2])
        if design.kind == "rows":
            squares = sd**2 * rng.gamma((n - 1) / 2, 2)
            noise = own_noise(squares, n - 1)
            V, df = noise.ratio * squares.sum() / (n - 1).sum() / n, noise.df
        mu = np.full(k, y.mean())
    return SimpleNamespace(
        kind=design.kind,
        fit=SimpleNamespace(observed=y, prior_mean=mu, prior_variance=y.var()),
        V=V,
        df=df,
        X=pd.DataFrame(u[:, None][:, : int(covariate)]),
        size=None if design.kind == "estimates" else n,
        count=count,
        dispersion=1,
        offset=np.zeros(k),
        squares=squares,
        scale=LINEAR,
        covariates=SimpleNamespace(rows=pd.DataFrame()),
    )


def found(design: Design, k: int, tables: int, plant: str = "") -> Array:
    """The share of tables with an outlier, a trend and a spread. Half have a covariate."""
    rng = np.random.default_rng(k)
    drawn = (
        table(design, k, rng, covariate=k > 4 and i % 2 == 1, plant=plant) for i in range(tables)
    )
    return np.mean([[f.p_value < 0.05 for f in examine(t, str)] for t in drawn], axis=0)


def main(tables: int = 80, word: str = "") -> None:
    print(f"% of {tables} tables{'':15}false findings          true findings")
    print(f"{'':24}    k outlier   trend  spread outlier   trend  spread")
    for name, design in DESIGNS.items():
        for k in (4, 10, 50) * (word in name):
            true, equal, outlier, trend = (
                found(design, k, tables, plant) for plant in ("", "equal", "outlier", "trend")
            )
            shares = true[0], true[1], equal[2], outlier[0], trend[1], true[2]
            print(f"{name:24}{k:5}", *(f"{100 * share:7.0f}" for share in shares))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:3])  # type: ignore[arg-type]
