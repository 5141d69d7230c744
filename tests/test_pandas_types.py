"""Every kind of number that pandas holds is read alike. This also runs on the oldest pandas."""

import numpy as np
import pandas as pd
import pytest

from course_lib import shrink, shrink_counts
from course_lib._inputs.labels import numbers

WITH_GAPS = ["Int64", "UInt8", "Float64", "boolean", "float32", "category", "object"]
KINDS = ["int64", "uint8", "bool", "Sparse[int]", *WITH_GAPS]


@pytest.mark.parametrize("kind", KINDS)
def test_a_series_or_a_table_is_read_as_floats(kind):
    column = pd.Series([1, 0, 0, 1]).astype(kind)
    assert numbers("y", column).tolist() == [1, 0, 0, 1]
    for other in (column, column.astype("int64")):
        read = numbers("y", pd.DataFrame({"a": column, "b": other}))
        assert read.dtype == float
        assert read.T.tolist() == [[1, 0, 0, 1]] * 2


@pytest.mark.parametrize("kind", WITH_GAPS)
def test_what_is_missing_becomes_nan(kind):
    column = pd.Series([1, None, 0], dtype="Int64").astype(kind)
    np.testing.assert_array_equal(numbers("y", column), [1, np.nan, 0])
    table = pd.DataFrame({"a": column, "b": [4, 5, 6]})
    np.testing.assert_array_equal(numbers("y", table), [[1, 4], [np.nan, 5], [0, 6]])


@pytest.mark.parametrize("zone", [None, "UTC"])
def test_dates_are_refused(zone):
    with pytest.raises(ValueError, match="y must be real numbers"):
        numbers("y", pd.Series(pd.date_range("2007-01-01", periods=4, tz=zone)))


@pytest.mark.parametrize("kind", ["int64", "Int64"])
def test_whole_numbers_are_fitted_as_their_floats_are(kind):
    y, n = pd.Series([28, 8, 3, 7, 1], dtype=kind), pd.Series([45, 40, 36, 31, 29], dtype=kind)
    for fit in (shrink, shrink_counts):
        assert fit(y, n).estimate.equals(fit(y.astype(float), n.astype(float)).estimate)
