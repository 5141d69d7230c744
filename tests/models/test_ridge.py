import numpy as np
import pandas as pd
import pytest
from scipy.linalg import null_space
from scipy.optimize import minimize
from scipy.stats import multivariate_normal
from sklearn.linear_model import LinearRegression, Ridge

from course_lib.examples.rows import MARGIN_SEASONS, margins
from course_lib.penalised import ridge


def made_up(seed, n=40, p=6):
    rng = np.random.default_rng(seed)
    X = rng.normal(3, rng.uniform(0.3, 3, p), (n, p))
    return 5 + X @ rng.normal(size=p) + rng.normal(0, 2, n), X


def early(season):
    _, X, z = margins(season)
    return z[:150], X[:150]


@pytest.mark.parametrize("penalty", [0, 0.01, 4.1, 1e4])
@pytest.mark.parametrize("data", [early(2025), made_up(0), made_up(1, 8, 20), made_up(2, 9, 1)])
def test_matches_scikit_learn(data, penalty):
    z, X = data
    theirs = (Ridge(alpha=penalty) if penalty else LinearRegression()).fit(X, z)
    fit = ridge(z, X, penalty=penalty)
    assert fit.coefficients == pytest.approx(theirs.coef_, abs=1e-8)
    assert fit.predict(X + 1) == pytest.approx(theirs.predict(X + 1))


@pytest.mark.parametrize("data", [*map(early, MARGIN_SEASONS[1:]), made_up(3)])
def test_both_variances_maximise_the_density_of_the_contrasts(data):
    z, X = data
    K = null_space(np.ones((1, len(z)))).T

    def loss(logs):
        sigma2, A = np.exp(logs)
        cov = sigma2 * np.eye(len(K)) + A * (K @ X) @ (K @ X).T
        return -multivariate_normal.logpdf(K @ z, cov=cov)

    best = np.exp(minimize(loss, np.log([z.var(), 5])).x)
    fit = ridge(z, X)
    assert [fit.noise_variance, fit.prior_variance] == pytest.approx(best, rel=1e-3)


@pytest.mark.parametrize(("a", "b"), [(1e-40, 1e30), (1e40, 1e40), (-3, 1e-50)])
def test_units_origins_and_order_do_not_matter(a, b):
    z, X = made_up(4)
    fit, moved = ridge(z, X), ridge(a * (z[::-1] + 1e4), b * (X[::-1] - 1e4))
    assert moved.coefficients * b / a == pytest.approx(fit.coefficients)
    assert moved.penalty / b**2 == pytest.approx(fit.penalty)


def test_no_signal_and_no_noise():
    x = np.array([-1.0, -1, 1, 1])
    flat = ridge([1, 3, 1, 3], x)
    assert (flat.penalty, flat.prior_variance, flat.intercept) == (np.inf, 0, 2)
    exact = ridge(2 * x + 1, x)
    assert (exact.penalty, *exact.coefficients) == pytest.approx((0, 2))


def test_no_penalty_gives_the_usual_residual_variance():
    z, X = made_up(5)
    squares = np.linalg.lstsq(np.column_stack([np.ones(40), X]), z)[1][0]
    assert ridge(z, X, penalty=0).noise_variance == pytest.approx(squares / (40 - 7))


def test_rows_and_columns_are_matched_by_label():
    z, X = made_up(6)
    table = pd.DataFrame(X, columns=list("abcdef"))
    fit = ridge(pd.Series(z), table[::-1])
    assert list(fit.coefficients.index) == list("abcdef")
    assert fit.predict(table.iloc[:, ::-1]).to_numpy() == pytest.approx(ridge(z, X).predict(X))
    with pytest.raises(ValueError, match="covariates has no column 'a'"):
        fit.predict(table.iloc[:, 1:])
    with pytest.raises(ValueError, match="the 6 columns that were fitted"):
        fit.predict(X[0])


@pytest.mark.parametrize(
    ("y", "X", "penalty", "message"),
    [
        ([1, 2, np.nan], [1, 2, 3], 1, "y is missing in row 2"),
        ([1, 2, 4], [[1, 2], [3, np.inf], [0, 1]], 1, "covariates is inf in row 1 of column 1"),
        ([1, 2, 4], [1, 2], 1, "each of the 3 values"),
        ([1, 2], [1, 2], 1, "at least 3 rows"),
        ([1, 2, 4], [1, 1, 1], 1, "covariates is the same in every row"),
        ([1, 2, 4], [1, 2, 3], -1, "penalty is -1"),
        ([1, 2, 4], [1, 2, 3], np.nan, "penalty is nan"),
        ([1, 2, 4], np.eye(3), None, "give a penalty"),
        ([1, 2, 4], np.ones((3, 2001)), 1, "2,000 columns"),
        ([0, 1e200, 1], [1, 2, 3], 1, "Change its units"),
    ],
)
def test_bad_input_is_explained(y, X, penalty, message):
    with pytest.raises(ValueError, match=message):
        ridge(y, X, penalty=penalty)
