import json
from pathlib import Path

import numpy as np
import pytest

from course_lib import shrink

CASES = sorted((Path(__file__).parent / "reference").glob("*.json"))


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
