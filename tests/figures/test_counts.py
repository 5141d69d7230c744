"""What the figures for counts draw, against values worked out another way."""

import numpy as np
import pytest
from scipy import stats

from course_lib import datasets
from course_lib.examples.counts import batters
from course_lib.figures import counts


def marks(frame, kind, role):
    return [m.at for m in frame.panels[0] if (m.kind, m.options.get("role")) == (kind, role)]


def test_batters_are_matched_to_their_next_season():
    table = datasets.load("mlb_batting_2015_2024")
    now = table[(table.season == 2018) & (table.pitcher != 1)]
    joined = now.merge(table[table.season == 2019], on="player_id", how="left")
    expected = joined[["hits_x", "at_bats_x", "hits_y", "at_bats_y"]].fillna(0).to_numpy().T
    assert np.array_equal(batters(2018)[1:], expected)


def test_the_posterior_is_the_prior_times_the_likelihood():
    frame = counts.hitless(0.25, 300).draw(n=50)
    prior, likelihood, posterior = (
        marks(frame, "line", role)[0]["y"] for role in ("muted", "observed", "shrunk")
    )
    product = prior * likelihood
    assert posterior / posterior.sum() == pytest.approx(product / product.sum())


def test_the_plain_arcsine_is_low_and_the_normal_is_close():
    figure = counts.shortcuts()
    plain, normal = (
        marks(figure.draw(rule=rule), "points", "shrunk")[0] for rule in ("plain arcsine", "normal")
    )
    assert np.mean(plain["y"] < plain["x"]) > 0.7
    assert abs(normal["y"] - normal["x"]).max() < 0.3


def test_the_funnel_holds_95_percent_and_counts_those_outside():
    table = datasets.load("ny_hospitals")
    frame = counts.hospital_funnel(rng=1).draw(replay=0, shrunk=False)
    (funnel,), (dots,) = marks(frame, "band", "muted"), marks(frame, "points", "observed")
    assert dots["y"] == pytest.approx(100 * table.deaths / table.cases)
    n = np.rint(10 ** funnel["x"])
    luck = stats.binom(n, table.deaths.sum() / table.cases.sum())
    low, high = (np.rint(funnel[end] * n / 100) for end in ("y", "y2"))
    assert np.all(luck.cdf(high) - luck.cdf(low - 1) >= 0.95)
    below, above = (np.interp(dots["x"], funnel["x"], funnel[end]) for end in ("y", "y2"))
    outside = np.sum((dots["y"] < below - 1e-9) | (dots["y"] > above + 1e-9))
    assert frame.stats[2].value == f"{outside} of 31"


def test_households_of_four_get_about_a_quarter_of_the_shrinkage():
    assert float(counts.households(rng=1).draw(size=4).stats[2].value) == pytest.approx(
        0.25, abs=0.1
    )
