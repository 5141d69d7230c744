import dataclasses

import matplotlib
import numpy as np
import pandas as pd
import pytest

from course_lib import shrink

matplotlib.use("agg")
Y = pd.Series([1.0, 4, -2, 9, 3], ["a", "b", "$\\oops$", "d", "<b>"])


def test_nothing_outside_can_change_a_fit():
    y, variance = Y.to_numpy(copy=True), np.ones(5)
    fit, expected = shrink(y, variance), shrink(y, variance).table()
    y[0], variance[1] = 100, 50
    for values in (fit.observed, fit.estimate, fit.shrinkage, fit.sd):
        values[:] = 0
    pd.testing.assert_frame_equal(fit.table(), expected)
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit.estimate = y


def test_table_and_display():
    fit = shrink(Y, 2.0)
    table = fit.table(0.8)
    assert list(table) == ["observed", "estimate", "sd", "low", "high", "shrinkage"]
    assert table.high.equals(fit.interval(0.8).high)
    assert f"{fit.estimate['d']:.2f}" in repr(fit)
    assert repr(shrink(np.eye(4), 1.0)) == "Fit of 4 data sets of 4 groups, method='bayes'"


def test_plot_shows_each_group_in_order_with_its_label_as_text():
    fit = shrink(Y, 2.0)
    ax = fit.plot()
    ax.figure.canvas.draw()
    ranked = fit.estimate.sort_values()
    assert [label.get_text() for label in ax.get_yticklabels()] == list(ranked.index)
    assert ax.lines[-1].get_xdata().tolist() == ranked.tolist()
    with pytest.raises(ValueError, match="one data set"):
        shrink(np.eye(4), 1.0).plot()
