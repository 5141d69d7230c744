import numpy as np
import pandas as pd
import pytest
from sklearn.covariance import LedoitWolf

from course_lib.covariance import shrink_covariance
from course_lib.examples.rows import regulars

NOISE = np.random.default_rng(0).normal(size=(30, 60))


@pytest.mark.parametrize(
    "rows", [regulars(), regulars()[:20, :10], regulars()[:4], NOISE, NOISE[:, :2], NOISE.T]
)
def test_matches_scikit_learn(rows):
    fit, theirs = shrink_covariance(rows), LedoitWolf().fit(rows)
    assert fit.shrinkage == pytest.approx(theirs.shrinkage_)
    assert fit.estimate == pytest.approx(theirs.covariance_)
    assert fit.observed == pytest.approx(np.cov(rows.T, ddof=0))
    assert np.linalg.eigvalsh(fit.estimate).min() > 0


@pytest.mark.parametrize("scale", [1e-60, -1, 1e60])
def test_shifting_scaling_and_rotating_carry_through(scale):
    rows, Q = regulars()[:20, :10], np.linalg.qr(NOISE[:10, :10]).Q
    moved = shrink_covariance(scale * (rows[::-1] @ Q + 1e4))
    assert moved.estimate / scale**2 == pytest.approx(Q.T @ shrink_covariance(rows).estimate @ Q)


def test_a_sample_already_on_target_stays_there_and_keeps_its_labels():
    fit = shrink_covariance(pd.DataFrame({"a": [1, 1, -1, -1], "b": [1, -1, 1, -1]}))
    assert fit.estimate.to_dict() == {"a": {"a": 1, "b": 0}, "b": {"a": 0, "b": 1}}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (NOISE[:2], "at least 3 rows"),
        (NOISE[0], "2 columns"),
        (np.ones((5, 2)), "same in every row"),
        (pd.DataFrame({"a": [1, 2, 3], "b": [1, None, 2]}), "missing in row '1' of column 'b'"),
    ],
)
def test_bad_input_is_explained(rows, message):
    with pytest.raises(ValueError, match=message):
        shrink_covariance(rows)
