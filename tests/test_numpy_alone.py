"""Python in the page has NumPy and the standard library. The library must agree with itself there.

Each call is an expression, evaluated here and in a process that cannot import the other packages.
"""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from course_lib import gibbs_nested, learn_prior, shrink
from course_lib._io.text_table import readable
from course_lib.models.mcmc.convergence import _ranks

SETUP = """
import numpy as np
from course_lib import *
from course_lib.examples import nba
from course_lib.mcmc import ess, rhat
from course_lib.models import checks, discrete_prior, risk
from course_lib.models.normal import translation
from course_lib.models._standard_normal import ndtr, ndtri

y, se = (datasets.columns("eight_schools")[name] for name in ("est", "se"))
x, n = (datasets.columns("ny_hospitals")[name] for name in ("deaths", "cases"))
many = np.random.default_rng(1).normal(0, 2, (3, 40))
prior = discrete_prior.Prior(np.array([0.0, 20.0]), np.array([0.7, 0.3]))
"""
ALONE = """
import pickle, sys

class Absent:
    def find_spec(name, path=None, target=None):
        if name in ("scipy", "pandas", "matplotlib"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

sys.meta_path.insert(0, Absent)
setup, calls = pickle.load(sys.stdin.buffer)
exec(setup, names := {})
results = {}
for call in calls:
    try:
        results[call] = eval(call, names)
    except ModuleNotFoundError as error:
        results[call] = f"needs {error.name}"
pickle.dump(results, sys.stdout.buffer)
"""

FITS = [
    *(
        f"shrink({data}, method={method!r})"
        for method in ("bayes", "stein", "moments", "reml")
        for data in (
            "y, 60",
            "y, 60, covariates=se",
            "y, 60, target=5",
            "many[0], 1",
            "many, 1",
        )
    ),
    "shrink(y, se=se)",
    "shrink([0, 0, 0, 1e6], [1, 1e-6, 1e6, 1])",
    "nba().stein",
    "limit_translation(shrink(y, se=se), se=se, limit=0.5)",
    "gibbs(y, se=se, draws=100, rng=1)",
    "gibbs_sigmas(y, sd=3 * se, n=9, draws=100, rng=1)",
    "gibbs_nested(many[0], 1, parents=list('edcba') * 8, draws=100, rng=1)",
    "mixed_model(many[0] + np.arange(40) // 5, np.arange(40) // 5, covariates=many[1])",
]
COUNTS = ["shrink_counts(x, n)", "shrink_rates(x, n)"]
TEXTS = [
    *(f"str({fit})" for fit in FITS),
    "str(learn_prior([1, 1, 1, 1], 1))",
    "str(ridge(many[0], many[1:].T, penalty=2))",
    "str(shrink_covariance(many.T))",
    "str(simulate(se**2, prior_variance=30, rng=1))",
    "str(rank_intervals(y, se, rng=1))",
]
NUMBERS = [
    *(f"{fit}.interval({how})" for fit in FITS for how in ("", "0.999999", "0.5, 3")),
    *(f"{fit}.estimate" for fit in COUNTS),
    "ndtr(np.linspace(-37, 9, 999).reshape(3, -1).T)",
    "ndtr(np.array([-np.inf, -1e300, 0, 1e300, np.inf, np.nan]))",
    "ndtr(np.empty((0, 3)))",
    "ndtr(1.5)",
    "ndtri(np.geomspace(1e-320, 0.4, 999))",
    "ndtri(1 - np.geomspace(1e-16, 0.4, 999))",
    "ndtri(np.array([0, -0.0, 0.5, 1, np.nan, -0.1, 1.1, np.inf]))",
    "ndtri(0.025)",
    "rhat(gibbs(y, se=se, draws=100, rng=1).draws('theta'))",
    "ess(gibbs(y, se=se, draws=100, rng=1).draws('A'))",
    "translation.limited_risk(np.array([0, 2, 50]), 1, 0, 1, 1)",
    "translation.average_limited_risk(1, 1, 1)",
    "discrete_prior.GivenPrior(y[None], se[None] ** 2, prior).interval(0.025, se[None])",
]
NEEDS = {
    "datasets.load('eight_schools')": "pandas",
    "shrink(y, se=se).table()": "pandas",
    "analyse({'y': y, 'se': se}, value='y', se='se')": "pandas",
    "shrink(y, se=se).plot()": "matplotlib",
    "shrink_counts(x, n).interval()": "scipy",
    "shrink_rates(x, n).interval()": "scipy",
    "learn_prior(many[0], 1, method='npmle')": "scipy",
    "risk.stein_risk(10, 1)": "scipy",
    "checks.check_spread(y, se**2, 8, 30)": "scipy",
    "checks.check_outliers(y, se**2, 8, 30)": "scipy",
    "checks.check_size(y, se**2, 8, 30)": "scipy",
}


@pytest.fixture(scope="module")
def alone():
    calls = [*TEXTS, *NUMBERS, *NEEDS, *(f"str({fit})" for fit in COUNTS)]
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", ALONE]
    root = Path(__file__).parents[1]
    answer = subprocess.check_output(command, input=pickle.dumps((SETUP, calls)), cwd=root)
    return pickle.loads(answer)


@pytest.fixture(scope="module")
def here():
    exec(SETUP, names := {})
    return lambda call: eval(call, names)


@pytest.mark.parametrize("call", TEXTS)
def test_results_print_the_same(call, alone, here):
    assert alone[call] == here(call)


@pytest.mark.parametrize("call", NUMBERS)
def test_numbers_agree(call, alone, here):
    # A tail probability is judged against its own size, but an interval may end near zero.
    near_zero = 0 if call.startswith("ndtr") else 1e-12
    np.testing.assert_allclose(alone[call], here(call), rtol=1e-12, atol=near_zero, strict=True)


@pytest.mark.parametrize(("call", "package"), NEEDS.items())
def test_the_rest_name_the_package_that_they_need(call, package, alone):
    assert alone[call] == f"needs {package}"


@pytest.mark.parametrize("fit", COUNTS)
def test_a_count_fit_prints_all_but_its_intervals(fit, alone, here):
    head, *rows = alone[f"str({fit})"].splitlines()
    full_head, *full_rows = str(here(fit)).splitlines()
    assert head == full_head.replace("95% intervals", "no intervals without SciPy")
    expected = [[*cells[:-3], cells[-1]] for cells in map(str.split, full_rows)]
    assert [row.split() for row in rows] == expected


@pytest.mark.parametrize("k", [6, 30, 31])
@pytest.mark.parametrize("unit", [1, 1e4, 1e-12])
@pytest.mark.parametrize(
    "labels",
    [
        None,
        pd.Index([f"São\t{'x' * i}\n" for i in range(31)]),
        pd.Index(range(95, 126), name="a long name"),
        pd.date_range("2020-01-01", periods=31, name="day"),
        pd.CategoricalIndex(list("ab" * 16)),
        pd.MultiIndex.from_product([["Ohio", "Iowa"], range(16)]),
        pd.MultiIndex.from_product([list("abcdefgh"), [1, 1, 10, 10]], names=["s", None]),
        pd.MultiIndex.from_product([list("abcdefgh"), ["x"], [1, 1, 10, 10]], names=list("uvw")),
    ],
)
def test_the_table_is_laid_out_as_pandas_would(labels, unit, k):
    y = unit * np.random.default_rng(1).normal(0, 9, k)
    fit = shrink(y if labels is None else pd.Series(y, labels[:k]), se=unit)
    shown = fit.table() if k <= 30 else fit.table().iloc[[*range(15), *range(-15, 0)]]
    assert str(fit).split("\n", 1)[1] == readable(shown).to_string()


def test_rounding_follows_the_sds_that_are_known():
    table = pd.DataFrame({"n": [1, 2], "sd": [np.nan, 23.456], "shrinkage": [np.nan, 0.126]})
    assert readable(table).to_numpy().tolist() == [[1, "", ""], [2, "23.5", "0.13"]]
    assert readable(table[:1]).to_numpy().tolist() == [[1, "", ""]]


def test_a_learned_fit_prints_four_digits_and_its_caveat():
    fit = learn_prior(np.arange(40.0), 4, method="npmle")
    head, _, first, *rest = str(fit).splitlines()
    assert head.endswith("atoms, 95% intervals that take the prior as known; the first and last 15")
    assert first.split() == ["0", *(f"{value:.4g}" for value in fit.table().iloc[0])]
    assert len(rest) == 29


def test_ranks_share_ties_as_scipys_do():
    rows = np.random.default_rng(1).integers(0, 6, (50, 9)).astype(float)
    rows[:2] = 3
    np.testing.assert_array_equal(_ranks(rows), rankdata(rows, axis=1))


@pytest.mark.parametrize(
    "parents",
    [
        list("dbca"),
        np.array([10, -1, 2.5, 2]),
        ["b", 10, "a", 2],
        pd.Categorical(list("abcd"), categories=list("cadb")),
    ],
)
def test_parents_are_numbered_as_pandas_would(parents):
    labels = parents * 3 if isinstance(parents, list) else parents.take([0, 1, 2, 3] * 3)
    codes = pd.Series(labels).factorize(sort=True)[0]
    given, numbered = (
        gibbs_nested(np.arange(12.0), 1, parents=p, draws=4, warmup=0, rng=1).draws("mu")
        for p in (labels, pd.Series(codes))
    )
    np.testing.assert_array_equal(given, numbered)
