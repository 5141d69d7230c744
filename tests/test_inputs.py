import numpy as np
import pandas as pd
import pytest

from course_lib import datasets, shrink

Y = pd.Series([1.0, 4, -2, 9, 3, 0], list("abcdef"))
V = pd.Series([1.0, 2, 4, 0.5, 1, 3], Y.index)
X = pd.DataFrame({"size": [1.0, 2, 3, 5, 8, 13]}, Y.index)


def but(series, value):
    return series.where(series.index != "c", value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": but(Y, np.nan)}, "y is missing for group 'c'. .*drop"),
        ({"y": but(Y.astype("Float64"), pd.NA)}, "y is missing for group 'c'"),
        ({"y": np.ma.masked_equal(Y.to_numpy(), -2)}, "y is missing for group 'c'"),
        ({"y": [1, None, 3, 4], "variance": 1}, "y is missing for group 1"),
        ({"y": [[1, 2, 3, 4], [1, 2, np.inf, 4]], "variance": 1}, "inf for group 2 of data set 1"),
        ({"y": but(Y.astype(object), "n/a")}, "y must be real numbers.*n/a"),
        ({"y": Y + 1j}, "y must be real numbers"),
        ({"y": 3.0}, "one value for each group"),
        ({"y": but(Y, 1e200)}, "group 'c'.*Check the units"),
        ({"y": np.broadcast_to(1.0, 20_000_001), "variance": 1}, "limit is 20,000,000"),
        ({"variance": but(V, 0)}, "variance is 0 for group 'c'. .*pooled rate"),
        ({"variance": None, "se": but(V, -1)}, "se is -1 for group 'c'"),
        ({"variance": None}, "one of variance and se"),
        ({"se": V}, "one of variance and se"),
        ({"variance": [1, 2, 3]}, r"shape \(3,\) but y has shape \(6,\)"),
        ({"variance": np.ones((6, 1))}, r"shape \(6, 1\)"),
        ({"variance": V.reset_index(drop=True)}, "variance has no group 'a'.*to_numpy"),
        ({"variance": pd.concat([V, pd.Series({"z": 1})])}, "extra group 'z'"),
        ({"y": Y[:3], "variance": 1}, "too few groups: 3, where this fit needs 4"),
        ({"y": Y.to_numpy()[:, None], "variance": 1}, "transposed"),
        ({"covariates": np.eye(6)[:, :3]}, "needs 7.*drop covariates"),
        ({"covariates": X.assign(twice=2 * X["size"] + 1)}, "collinear: column 'twice'"),
        ({"covariates": X.assign(far=X["size"] / 3 + 1e9)}, "collinear: column 'far'"),
        ({"covariates": np.ones(6)}, "collinear.*intercept is added"),
        (
            {"covariates": but(X["size"], np.nan)},
            "covariates column 'size' is missing for group 'c'",
        ),
        ({"covariates": np.ones((2, 6))}, "one row for each group"),
        ({"covariates": X, "target": 0}, "not both"),
        ({"target": but(Y, np.inf)}, "target is inf for group 'c'"),
        ({"method": "stein"}, "group 'a'. method='stein' needs the same variance.*bayes"),
        ({"method": "mle"}, "'bayes', 'stein', 'moments', 'reml'"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        shrink(**{"y": Y, "variance": V} | arguments)


@pytest.mark.parametrize("level", [0, 1, 95, -0.5, np.nan, "0.95"])
def test_bad_level(level):
    with pytest.raises(ValueError, match=r"level is .* between 0 and 1"):
        shrink(Y, V).interval(level)


def test_negative_extra_variance():
    with pytest.raises(ValueError, match="extra_variance is -1 for group 'c'"):
        shrink(Y, V).interval(0.9, but(V, -1))


def test_arguments_are_matched_by_label():
    expected = shrink(Y, V, covariates=X).interval(0.9, V)
    got = shrink(Y, V[::-1], covariates=X[::-1]).interval(0.9, V.sort_values())
    pd.testing.assert_series_equal(got.low, expected.low)


def test_repeated_labels_must_be_in_the_same_order():
    y, variance = Y.rename({"b": "a"}), V.rename({"b": "a"})
    assert shrink(y, variance).estimate.tolist() == shrink(Y, V).estimate.tolist()
    with pytest.raises(ValueError, match="labels repeat"):
        shrink(y, variance[::-1])


def test_whole_numbers_in_pandas_are_fine():
    assert shrink(Y.astype(int), 2).estimate.tolist() == shrink(Y, 2.0).estimate.tolist()


def test_a_frame_is_a_labelled_batch():
    y, variance = (pd.DataFrame({"spring": s, "autumn": 2 * s}).T for s in (Y, V))
    fit, autumn = shrink(y, variance.iloc[::-1, ::-1]), shrink(2 * Y, 2 * V)
    assert fit.estimate.loc["autumn", "c"] == pytest.approx(autumn.estimate["c"])
    assert fit.prior_variance["autumn"] == pytest.approx(autumn.prior_variance, rel=1e-4)
    assert fit.table().loc[("autumn", "c"), "sd"] == pytest.approx(autumn.sd["c"])


def test_an_unknown_data_set_lists_the_known_ones():
    with pytest.raises(ValueError, match="baseball_1970"):
        datasets.load("../data/baseball")
