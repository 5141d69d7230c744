"""Race the exact posterior and the Gibbs sampler against nutpie and NumPyro, on the same model.

The peers draw 4 chains of 1,000, and get the better of the centred and non-centred forms.
Compiling is left out of their times.
"""

from collections.abc import Callable
from typing import Any

import jax
import numpy as np
import numpyro
import nutpie
import pymc
from numpyro import distributions

from benchmarks.timing import agree, data, race
from course_lib import gibbs, shrink
from course_lib._types import Array
from course_lib.mcmc import ess

Draws = dict[str, Array]
NAMES = ("theta", "mu", "A")


def with_nutpie(y: Array, V: Array, centred: bool) -> Callable[[], Draws]:
    with pymc.Model() as model:
        mu, A = pymc.Flat("mu"), pymc.HalfFlat("A")
        if centred:
            theta = pymc.Normal("theta", mu, A**0.5, shape=len(y))
        else:
            theta = pymc.Deterministic("theta", mu + A**0.5 * pymc.Normal("z", shape=len(y)))
        pymc.Normal("y", theta, np.sqrt(V), observed=y)
    compiled = nutpie.compile_pymc_model(model)

    def sample() -> Draws:
        trace = nutpie.sample(compiled, chains=4, draws=1000, seed=1, progress_bar=False)
        return {name: trace.posterior[name].to_numpy() for name in NAMES}

    return sample


def with_numpyro(y: Array, V: Array, centred: bool) -> Callable[[], Draws]:
    def model() -> None:
        flat, where = distributions.ImproperUniform, distributions.constraints
        mu = numpyro.sample("mu", flat(where.real, (), ()))
        sd = numpyro.sample("A", flat(where.positive, (), ())) ** 0.5
        if centred:
            theta = numpyro.sample("theta", distributions.Normal(mu, sd).expand([len(y)]))
        else:
            z = numpyro.sample("z", distributions.Normal().expand([len(y)]))
            theta = numpyro.deterministic("theta", mu + sd * z)
        numpyro.sample("y", distributions.Normal(theta, np.sqrt(V)), obs=y)

    def chain(key: Any) -> Any:
        nuts = numpyro.infer.NUTS(model)
        mcmc = numpyro.infer.MCMC(nuts, num_warmup=400, num_samples=1000, progress_bar=False)
        mcmc.run(key)
        return mcmc.get_samples()

    compiled, keys = jax.pmap(chain), jax.random.split(jax.random.PRNGKey(1), 4)
    return lambda: {name: np.asarray(x) for name, x in compiled(keys).items() if name in NAMES}


def with_gibbs(y: Array, V: Array) -> Draws:
    fit = gibbs(y, V, rng=1)
    return {name: fit.draws(name) for name in NAMES}


def judge(sample: Callable[[], Draws], y: Array, V: Array) -> tuple[float, float]:
    """Milliseconds for one run, and the worst effective sample size per second."""
    draws, exact = sample(), shrink(y, V)
    agree(exact.estimate, draws["theta"].mean((0, 1)), exact.sd, 0.25)
    (ms,) = race(sample)
    return ms, 1000 * min(np.min(ess(values)) for values in draws.values()) / ms


def row(k: int) -> str:
    y, V = data(k)

    def exact() -> object:
        fit = shrink(y, V)
        return fit.estimate, fit.sd, fit.interval()

    pies = [judge(with_nutpie(y, V, centred), y, V) for centred in (True, False)]
    pyros = [judge(with_numpyro(y, V, centred), y, V) for centred in (True, False)]
    (ours,), pie = race(exact), min(ms for ms, _ in pies)
    _, rate = judge(lambda: with_gibbs(y, V), y, V)
    rates = [max(r for _, r in runs) for runs in (pies, pyros)]
    return (
        f"{k:5} {ours:8.2f} {pie:9.0f} {pie / ours:5.0f}x "
        f"{rate:12,.0f} {rates[0]:9,.0f} {rates[1]:9,.0f} {rate / max(rates):5.0f}x"
    )


if __name__ == "__main__":
    numpyro.set_host_device_count(4)
    numpyro.enable_x64()
    print("    k exact ms nutpie ms         gibbs ESS/s    nutpie   NumPyro")
    for k in (8, 30, 1000):
        print(row(k), flush=True)
