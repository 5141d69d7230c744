"""How often the count models' 95% intervals cover: ``python -m benchmarks.counts [study]``."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from course_lib._types import Array
from course_lib.counts import shrink_counts, shrink_rates
from course_lib.own_data.adjusted import adjusted_counts

Covered = dict[str, float]


def inside(truth: Any, low: Any, high: Any) -> float:
    return float(np.mean((low <= truth) & (truth <= high)))


def groups(
    rng: np.random.Generator, k: int, n: int, means: list[float], shape: float, *, binomial: bool
) -> Covered:
    """One table of k groups with about n trials each, and a kind of group for each mean."""
    kind = np.arange(k) % len(means)
    mu, sizes = np.array(means)[kind], np.geomspace(n / 3, 3 * n, k).round()
    v = mu * (1 - binomial * mu)
    M = shape / v

    def draw() -> Array:
        if shape == np.inf:
            return mu
        return rng.beta(M * mu, M * (1 - mu)) if binomial else rng.gamma(M * mu, 1 / M)

    def count(m: Array) -> Array:
        return rng.binomial(m.astype(int), theta) if binomial else rng.poisson(m * theta)

    theta, link = draw(), logit if binomial else np.log
    covariates = kind if len(means) > 1 else None
    fit = (shrink_counts if binomial else shrink_rates)(count(sizes), sizes, covariates=covariates)
    low, high = fit.interval()
    eta = link(mu).mean()
    truth = [
        expit(eta) if binomial else np.exp(eta),
        np.sqrt(np.mean(v * v / (shape + binomial * v))),
    ]
    truth += [] if covariates is None else [link(means[0]), np.diff(link(means))[0]]
    table = fit.population().assign(truth=truth).rename({0: "slope"})
    future = np.ceil(np.geomspace(0.1, 3, 4)[rng.integers(4, size=k)] / mu)
    return {
        "first kind": inside(theta[kind == 0], low[kind == 0], high[kind == 0]),
        "all": inside(theta, low, high),
        "future": inside(count(future), *fit.future_count(future)),
        "new": inside(draw(), *fit.new_group(None if covariates is None else kind[:, None])[1:]),
    } | {str(row.Index): inside(row.truth, row.low, row.high) for row in table.itertuples()}


def rows(
    rng: np.random.Generator,
    k: int,
    n: int,
    mean: float,
    sd: float,
    sorting: float,
    *,
    binomial: bool,
) -> Covered:
    """One table of about n rows a group. With ``sorting``, better groups get sicker rows."""
    group = np.repeat(np.arange(k), np.geomspace(n / 2, 2 * n, k).round().astype(int))
    quality, link = rng.normal(size=k), expit if binomial else np.exp
    z = rng.normal(size=len(group)) - sorting * quality[group]
    flag = (rng.random(len(group)) < 0.3).astype(float)
    alpha, eta = (logit if binomial else np.log)(mean) + sd * quality, z + 0.7 * flag
    rate = link(alpha[group] + eta)
    x = rng.binomial(1, rate) if binomial else rng.poisson(rate)
    covariates = pd.DataFrame({"z": z, "flag": flag})
    fit = adjusted_counts(x, np.ones(len(x)), group, covariates, None, binomial=binomial).fit
    theta = link(alpha[:, None] + eta).mean(1)
    normal, weights = np.polynomial.hermite_e.hermegauss(15)
    others = link((logit if binomial else np.log)(mean) + sd * normal[:, None] + eta).mean(1)
    spread = np.sqrt(np.cov(others, aweights=weights, ddof=0)) if sd else 0
    table = fit.population().loc[:, "low":]
    return {
        "all": inside(theta, *fit.interval()),
        "slope": inside(1, *table.loc["z"]),
        "spread": inside(spread, *table.loc["spread"]),
    }


#: For each study: how to simulate one table, the names of its settings, and their values.
STUDIES: dict[str, tuple[Any, str, list[tuple[Any, ...]]]] = {
    "plain": (
        groups,
        "k, n, means, shape",
        [
            (4, 50, [0.2], np.inf),
            (4, 50, [0.2], 5),
            (4, 100, [0.05], 0.5),
            (4, 20, [0.004], 3),
            (30, 50, [0.02], np.inf),
            (30, 50, [0.02], 2),
        ],
    ),
    "kinds": (
        groups,
        "k, n, means, shape",
        [
            (5, 100, [0.01, 0.4], np.inf),
            (5, 100, [0.01, 0.4], 5),
            (5, 100, [0.02, 0.3], 1),
            (6, 30, [0.003, 0.1], 3),
            (12, 100, [0.99, 0.6], 3),
            (40, 200, [0.005, 0.3], 10),
        ],
    ),
    "rows": (
        rows,
        "k, n, mean, sd, sorting",
        [
            (4, 30, 0.1, 0.5, 1),
            (20, 50, 0.05, 0, 2),
            (20, 50, 0.5, 0.7, 2),
            (20, 50, 0.03, 0.5, 0),
            (150, 3, 0.3, 0.7, 1),
        ],
    ),
}


def coverage(study: str, tables: int) -> Iterator[pd.Series]:
    simulate, _, settings = STUDIES[study]
    for setting in settings:
        for binomial in (True, False):
            rng = np.random.default_rng(1)
            found = pd.DataFrame(simulate(rng, *setting, binomial=binomial) for _ in range(tables))
            yield found.mean().rename(f"{'counts' if binomial else 'rates'} {setting}")


if __name__ == "__main__":
    for study in sys.argv[1:] or STUDIES:
        print(f"{study} ({STUDIES[study][1]}), 100 tables each")
        print(pd.DataFrame(coverage(study, 100)).to_string(float_format="{:.1%}".format))
