"""Write mcmc.json. Run it in an environment that has NumPyro, ArviZ and pandas."""

import json
from importlib.metadata import version
from pathlib import Path

import arviz as az
import jax
import numpy as np
import numpyro
import pandas as pd
from numpyro import distributions as dist
from numpyro import sample
from numpyro.infer import MCMC, NUTS

HERE = Path(__file__).parent
DATA = HERE.parents[2] / "data"
numpyro.enable_x64()


def flat(name, support=dist.constraints.real):
    return sample(name, dist.ImproperUniform(support, (), ()))


def about(name, mean, variance, count):
    z = sample(f"z_{name}", dist.Normal().expand([count]))
    return numpyro.deterministic(name, mean + variance**0.5 * z)


def known(y, se):
    A = numpyro.deterministic("A", flat("root", dist.constraints.positive) ** 2)
    sample("y", dist.Normal(about("theta", flat("mu"), A, len(y)), se), obs=y)


def sigmas(y, sd, n):
    theta = about("theta", flat("mu"), flat("A", dist.constraints.positive), len(y))
    sigma2 = sample("sigma2", dist.InverseGamma(2.0, 200.0).expand([len(y)]))
    sample("y", dist.Normal(theta, (sigma2 / n) ** 0.5), obs=y)
    sample("s2", dist.Gamma((n - 1) / 2, (n - 1) / (2 * sigma2)), obs=sd**2)


def nested(y, se, parents):
    A, C = (flat(name, dist.constraints.positive) for name in "AC")
    mu = about("mu", flat("mu0"), C, parents.max() + 1)
    sample("y", dist.Normal(about("theta", mu[parents], A, len(y)), se), obs=y)


def posterior(model, **data):
    """The mean and its Monte Carlo error, and the sd, with variances on the log scale."""
    nuts = NUTS(model, target_accept_prob=0.95)
    run = MCMC(nuts, num_warmup=1000, num_samples=12000, progress_bar=False)
    run.run(jax.random.PRNGKey(1), **data)
    summary = {}
    for name, draws in run.get_samples(group_by_chain=True).items():
        if not name.startswith(("z_", "root")):
            x = np.log(draws) if name in ("A", "A0", "sigma2") else np.asarray(draws)
            error = az.mcse(az.convert_to_dataset(x)).x.values
            parts = {"mean": x.mean((0, 1)), "sd": x.std((0, 1)), "error": error}
            summary[name] = {key: value.round(4).tolist() for key, value in parts.items()}
    return {
        "data": {name: values.tolist() for name, values in data.items()},
        "divergences": int(run.get_extra_fields()["diverging"].sum()),
        "posterior": summary,
    }


def diagnostics():
    rng = np.random.default_rng(1)
    noise = rng.normal(size=(4, 101))
    cases = {
        "independent": noise,
        "wandering": noise.cumsum(1),
        "correlated": noise[:, 2:] + noise[:, 1:-1] + noise[:, :-2],
        "alternating": np.diff(noise),
        "one chain wider": noise * [[1], [1], [1], [5]],
        "heavy tails": rng.standard_cauchy((2, 60)),
        "ties": noise.round(),
        "short": noise[:, :5],
    }
    cases = {name: (1000 * x).round() for name, x in cases.items()}
    return {
        name: {"draws": x.astype(int).tolist(), "rhat": float(az.rhat(x)), "ess": float(az.ess(x))}
        for name, x in cases.items()
    }


schools = pd.read_csv(DATA / "eight_schools.csv")
teams = pd.read_csv(DATA / "nba_2006_07_teams.csv")
n, total, squares = teams[["early_games", "early_points", "early_squares"]].to_numpy().T
some = pd.read_csv(DATA / "nba_team_seasons_1975_2019.csv").query("season % 5 == 0")
some = some.groupby("season").head(4)
results = {
    "versions": {name: version(name) for name in ("numpyro", "jax", "arviz", "numpy")},
    "known": posterior(known, y=schools.est.to_numpy(), se=schools.se.to_numpy()),
    "sigmas": posterior(sigmas, y=total / n, sd=np.sqrt((squares - total**2 / n) / (n - 1)), n=n),
    "nested": posterior(
        nested,
        y=some.early_points.to_numpy() / 10,
        se=np.full(len(some), 3.5),
        parents=some.season.factorize()[0],
    ),
    "diagnostics": diagnostics(),
}
(HERE / "mcmc.json").write_text(json.dumps(results) + "\n", encoding="utf-8")
