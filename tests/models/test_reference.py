import json
from pathlib import Path

import numpy as np
import pytest

from course_lib import shrink
from course_lib.models import formulas
from course_lib.models.normal.reference import exact_posterior

CASES = sorted((Path(__file__).parents[1] / "reference").glob("*.json"))


def test_every_case_is_present():
    assert len(CASES) == 13


@pytest.mark.parametrize(
    ("method", "tolerance"), [("moments", 1e-6), ("reml", 1e-6), ("bayes", 1e-4)]
)
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_fit_matches_the_reference(path, method, tolerance):
    case = json.loads(path.read_text())
    expected, sd = case["expected"][method], np.array(case["expected"]["bayes"]["sd"])
    fit = shrink(case["y"], case["variance"], covariates=case["covariates"], method=method)
    low, high = fit.interval(0.95)

    ours = {"estimate": fit.estimate, "sd": fit.sd, "lower_95": low, "upper_95": high}
    for name in ours.keys() & expected.keys():
        assert np.max(abs(ours[name] - expected[name]) / sd) < tolerance, name
    assert fit.shrinkage == pytest.approx(expected["shrinkage"], abs=tolerance)
    scale = expected["prior_variance"] + np.median(case["variance"])
    assert abs(fit.prior_variance - expected["prior_variance"]) / scale < tolerance


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_the_ten_line_version_gives_the_same_answer(path):
    case = json.loads(path.read_text())
    y, V = np.array(case["y"]), np.array(case["variance"])
    estimate, sd = exact_posterior(y, V)
    fit = shrink(y, V)
    assert np.max(abs(estimate - fit.estimate) / sd) < 1e-4
    assert sd == pytest.approx(fit.sd, rel=1e-4)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("stein", "stein_shrinkage shrunk_estimate three_terms"),
        ("moments", "weights common_mean Q shrinkage shrunk_estimate three_terms"),
        ("reml", "weights common_mean shrinkage shrunk_estimate variance_given_A"),
        ("bayes", "weights common_mean Q log_L shrinkage shrunk_estimate variance_given_A"),
    ],
)
def test_spoiling_any_of_a_methods_formulas_changes_its_answer(method, expected, monkeypatch):
    y, V = [28, 8, -3, 7, -1, 1, 18, 12], 30 if method == "stein" else np.arange(20.0, 28)
    right = shrink(y, V, method=method).table()
    for name in expected.split():
        with monkeypatch.context() as patch:
            formula = getattr(formulas, name)
            patch.setattr(formulas, name, lambda *a, f=formula, **k: 0.9 * f(*a, **k))
            assert abs(shrink(y, V, method=method).table() - right).max(axis=None) > 0.01, name
