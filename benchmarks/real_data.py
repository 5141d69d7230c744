"""Race the rest of the library against its peers, on real tables and on simulated ones.

Our time runs from the call to the estimates and, where there are any, their 95% intervals. R
times itself, after it has loaded its packages and data and made one call. All take turns, and
medians are shown. Name some of ``STUDIES`` on the command line to run only those.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from inspect import getdoc
from pathlib import Path
from statistics import median
from timeit import timeit
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, special
from sklearn.covariance import LedoitWolf, ledoit_wolf
from sklearn.linear_model import BayesianRidge, RidgeCV
from statsmodels.discrete.discrete_model import NegativeBinomial

from benchmarks.timing import agree, data, race
from course_lib import (
    datasets,
    learn_prior,
    mixed_model,
    rank_intervals,
    ridge,
    shrink,
    shrink_counts,
    shrink_covariance,
    shrink_rates,
)
from course_lib._types import Array
from course_lib.fit import Fit

R_PACKAGES = {"mixed_model": "lme4", "learn_prior": "ashr"}
TAILS = np.array([[0.025], [0.975]])


def require_r(packages: list[str]) -> None:
    if shutil.which("Rscript") is None:
        raise SystemExit(f"Rscript is not on PATH. Install R, with {', '.join(packages)}.")
    for name in packages:
        if subprocess.run(["Rscript", "-e", f"library({name})"], capture_output=True).returncode:
            raise SystemExit(f'R cannot load {name}. In R, run install.packages("{name}").')


def race_r(ours: Callable[[], object], peer: str, table: pd.DataFrame) -> tuple[list[float], Array]:
    """Our median time and the peer's, in ms, and the peer's estimates."""
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "table.csv"), index=False)
        command = ["Rscript", str(Path(__file__).with_name("peers.R")), peer, str(path)]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as r:
            assert r.stdin
            assert r.stdout
            times = []
            for _ in range(8):
                print(file=r.stdin, flush=True)
                if not (theirs := r.stdout.readline()):
                    raise SystemExit(f"R stopped while running {peer}.")
                times.append((1000 * timeit(ours, number=1), float(theirs)))
            r.stdin.close()
            estimates = np.array(json.loads(r.stdout.read()))
    return [median(own) for own in zip(*times[1:], strict=True)], estimates


def complete(function: Callable[..., Fit], *args: Any, **options: Any) -> Callable[[], Any]:
    """A job that fits, and asks for the estimates and intervals, which are found on demand."""

    def job() -> Fit:
        fit = function(*args, **options)
        _ = fit.estimate, fit.interval()
        return fit

    return job


def compare(ours: Any, theirs: Any, sd: Any, within: float | None = None) -> str:
    """Insist on agreement ``within`` so many sds, or else say how far apart two methods are."""
    ours, theirs, sd = map(np.asarray, (ours, theirs, sd))
    if within is not None:
        agree(ours, theirs, sd, within)
        return f"agree within {within:g} sd"
    gaps = abs(ours - theirs) / sd
    return f"not the same method: median gap {np.median(gaps):.2g} sd, largest {gaps.max():.2g}"


def row(table: str, peer: str, times: list[float], remark: str) -> str:
    ours, theirs = times
    return f"  {table:34} {peer:14} {ours:8.2f} {theirs:8.2f} {theirs / ours:6.2f}x  {remark}"


def mixed_models() -> Iterator[str]:
    """Against lmer and ranef(condVar = TRUE). The default averages over A, where lmer plugs in."""
    tables = {"London schools": datasets.load("london_schools")}
    for k, n in [(12, 100), (2000, 50_000)]:
        rng = np.random.default_rng(k)
        school, reading = rng.permutation(n) % k, rng.normal(size=n)
        exam = rng.normal(0, 0.7, k)[school] + reading / 2 + rng.normal(size=n)
        columns = {"school": school, "reading": reading, "exam": exam}
        tables[f"{n:,} rows, {k:,} groups"] = pd.DataFrame(columns)
    for name, table in tables.items():
        for method, within in [("bayes", None), ("reml", 0.001)]:
            ours = complete(
                mixed_model, table.exam, table.school, covariates=table.reading, method=method
            )
            times, theirs = race_r(ours, "lmer", table)
            fit = ours()
            remark = compare(fit.estimate, theirs, fit.sd, within)
            yield row(f"{name}, {method}", "lmer", times, remark)


def learned_priors() -> Iterator[str]:
    """Against ash, whose prior has one peak, at 0. It gives no intervals: ashci is left out.

    ash_uniform is its default, and ash_normal has mixcompdist = "normal". ash_moments is
    ash_normal asked only for means and sds, with no tail probabilities.
    """
    tables = {"prostate genes": datasets.load("prostate_genes")[["z"]].assign(se=1.0)}
    for k in (300, 30_000):
        y, V = data(k)
        tables[f"{k:,} groups, unequal se"] = pd.DataFrame({"z": y, "se": np.sqrt(V)})
    for name, table in tables.items():
        ours = complete(learn_prior, table.z, se=table.se)
        fit = ours()
        for peer in ("ash_uniform", "ash_normal", "ash_moments"):
            times, theirs = race_r(ours, peer, table)
            yield row(name, peer, times, compare(fit.estimate, theirs, fit.sd))


def gamma_plug_in(x: Array, n: Array) -> tuple[Array, Array]:
    fit = NegativeBinomial(x, np.ones(len(x)), exposure=n).fit(disp=False)
    shape, mean = 1 / fit.params[1], np.exp(fit.params[0])
    a, b = shape + x, shape / mean + n
    return a / b, special.gammaincinv(a, TAILS) / b


def beta_plug_in(x: Array, n: Array) -> tuple[Array, Array]:
    def minus_log_likelihood(point: Array) -> float:
        a, b = np.exp(point[1]) * special.expit([point[0], -point[0]])
        return float(special.betaln(a, b) - special.betaln(a + x, b + n - x).mean())

    start = [special.logit(x.sum() / n.sum()), np.log(n.mean())]
    logit, log_M = optimize.minimize(minus_log_likelihood, start, method="L-BFGS-B").x
    a, b = np.exp(log_M) * special.expit([[logit], [-logit]]) + [x, n - x]
    return a / (a + b), special.betaincinv(a, b, TAILS)


def count_row(name: str, x: Array, n: Array, *, binomial: bool) -> str:
    ours = complete(shrink_counts if binomial else shrink_rates, x, n)
    peer = partial(beta_plug_in if binomial else gamma_plug_in, x, n)
    fit = ours()
    remark = compare(fit.estimate, peer()[0], fit.sd)
    return row(name, "SciPy" if binomial else "statsmodels", race(ours, peer), remark)


def rates() -> Iterator[str]:
    """Against NegativeBinomial and gammaincinv, which plug in the prior. Ours allows for it."""
    counties = datasets.columns("us_kidney_cancer")
    x, n = counties["early_deaths"], counties["early_person_years"]
    yield count_row("kidney cancer", x, n, binomial=False)
    for k in (100, 30_000):
        rng = np.random.default_rng(k)
        n = rng.lognormal(5, 1, k)
        x = rng.poisson(n * rng.gamma(8, 0.01, k))
        yield count_row(f"{k:,} groups", x, n, binomial=False)


def counts() -> Iterator[str]:
    """Against minimize and betaincinv, which plug in the prior. Ours allows for it."""
    batters = datasets.load("mlb_batting_2015_2024").query("at_bats > 0")
    x, n = batters.hits.to_numpy(), batters.at_bats.to_numpy()
    yield count_row(f"{len(x):,} batting seasons", x, n, binomial=True)
    for k in (100, 30_000):
        rng = np.random.default_rng(k)
        n = np.ceil(rng.lognormal(5, 1, k)).astype(int)
        x = rng.binomial(n, rng.beta(8, 72, k))
        yield count_row(f"{k:,} groups", x, n, binomial=True)


def regressions() -> Iterator[tuple[str, Array, Array]]:
    for n, p in [(5000, 100), (200, 10), (20_000, 300)]:
        rng = np.random.default_rng(n)
        X = rng.normal(size=(n, p)) * rng.uniform(0.5, 2, p) + rng.normal(size=(n, 1))
        yield f"{n:,} × {p}", X, X @ rng.normal(0, 0.1, p) + rng.normal(size=n)


def against_fastest(name: str, ours: Callable[[], object], peers: dict[str, Any], note: str) -> str:
    mine, *theirs = race(ours, *peers.values())
    best, peer = min(zip(theirs, peers, strict=True))
    return row(name, peer, [mine, best], note)


def ridges() -> Iterator[str]:
    """Against the faster of BayesianRidge and RidgeCV. Each chooses its penalty in its own way."""
    for name, X, y in regressions():
        peers = {make.__name__: partial(make().fit, X, y) for make in (BayesianRidge, RidgeCV)}
        bayesian = peers["BayesianRidge"]()
        sd = np.sqrt(np.diag(bayesian.sigma_))
        remark = compare(ridge(y, X).coefficients, bayesian.coef_, sd, 0.05)
        yield against_fastest(name, partial(ridge, y, X), peers, f"{remark} of BayesianRidge")


def covariances() -> Iterator[str]:
    """Against the faster of scikit-learn's function and its class, with no inverse."""
    for name, X, _ in regressions():
        peers = {
            "ledoit_wolf": partial(ledoit_wolf, X),
            "LedoitWolf": partial(LedoitWolf(store_precision=False).fit, X),
        }
        sd = np.outer(X.std(0), X.std(0)) / np.sqrt(len(X))
        remark = compare(shrink_covariance(X).estimate, ledoit_wolf(X)[0], sd, 1e-6)
        yield against_fastest(name, partial(shrink_covariance, X), peers, remark)


def ranks() -> Iterator[str]:
    """There is no peer."""
    fits = {"prostate genes": shrink(datasets.columns("prostate_genes")["z"], se=1)}
    fits |= {f"{k:,} groups": shrink(*data(k)) for k in (300, 30_000)}
    for name, fit in fits.items():
        (ours,) = race(partial(rank_intervals, fit.estimate, fit.sd, rng=1))
        yield f"  {name:49} {ours:8.2f}"


STUDIES = {
    "mixed_model": mixed_models,
    "learn_prior": learned_priors,
    "shrink_rates": rates,
    "shrink_counts": counts,
    "ridge": ridges,
    "shrink_covariance": covariances,
    "rank_intervals": ranks,
}

if __name__ == "__main__":
    chosen = sys.argv[1:] or list(STUDIES)
    if not set(chosen) <= set(STUDIES):
        raise SystemExit(f"Choose from {', '.join(STUDIES)}.")
    if packages := [R_PACKAGES[name] for name in chosen if name in R_PACKAGES]:
        require_r([*packages, "jsonlite"])
    print(f"  {'table':34} {'peer':14}  ours ms  peer ms")
    for name in chosen:
        print(f"{name}: {getdoc(STUDIES[name])}".replace("\n\n", "\n"))
        for line in STUDIES[name]():
            print(line, flush=True)
