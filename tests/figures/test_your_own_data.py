"""What the closing chapter's figures draw, against values worked out with pandas."""

import numpy as np
import pytest

from course_lib import datasets, shrink
from course_lib.figures import your_own_data as figures


def dots(frame):
    return next(m.at for m in frame.panels[0] if m.kind == "points")


def counties():
    homes = datasets.load("radon_minnesota")
    table = homes.groupby("county").log_radon.agg(["mean", "var", "size"])
    pooled = ((table["size"] - 1) * table["var"]).sum() / (len(homes) - len(table))
    return table.assign(V=pooled / table["size"])


@pytest.mark.parametrize("own", [0, 1])
def test_shrinkage_follows_the_chosen_variance(own):
    table = counties().dropna()
    V = table["var"] / table["size"] if own else table.V
    drawn = dots(figures.pooled_or_own().draw(own=own))
    assert np.exp(drawn["x"]) == pytest.approx(table["size"].to_numpy())
    assert drawn["y"] == pytest.approx(
        np.array(shrink(table["mean"], V, method="moments").shrinkage)
    )


@pytest.mark.parametrize("log", [False, True])
def test_the_arms_are_those_of_the_published_limits(log):
    table = datasets.load("us_county_cancer").query("state == 'Georgia'")
    limits = table[["lcl95_male", "rate_male", "ucl95_male"]].dropna().to_numpy()
    down, up = np.diff(np.log(limits) if log else limits).T
    assert dots(figures.lopsided_limits().draw(log=log))["y"] == pytest.approx(up / down)


def test_only_errors_that_are_too_large_raise_the_alarm():
    figure, table = figures.wrong_errors(rng=1), counties()
    small, right, large = (figure.draw(factor=factor) for factor in (0.25, 1, 2))
    expected = shrink(table["mean"], table.V / 16, method="moments").estimate
    assert dots(small)["y"] == pytest.approx(np.array(expected))
    assert np.ptp(dots(large)["y"]) == pytest.approx(0)
    assert [f.stats[2].value for f in (small, right, large)] == ["silent", "silent", "alarm"]
    assert float(right.stats[1].value) < min(float(f.stats[1].value) for f in (small, large))
