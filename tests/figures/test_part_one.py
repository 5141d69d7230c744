"""What the figures draw, against values worked out another way."""

import numpy as np
import pytest
from scipy import stats

from course_lib import datasets, shrink
from course_lib.examples import baseball, nba
from course_lib.figures import big_picture, intervals, steins_paradox, unequal_variances


def marks(frame, kind, role, panel=0):
    return [m.at for m in frame.panels[panel] if (m.kind, m.options.get("role")) == (kind, role)]


def test_sliding_to_steins_B_gives_steins_estimates():
    fit = baseball().stein
    frame = steins_paradox.sliding_averages().draw(B=fit.shrinkage[0])
    assert marks(frame, "points", "shrunk")[0]["x"] == pytest.approx(fit.estimate)


def test_figure_two_has_the_articles_slopes_and_bands():
    frame = big_picture.early_and_late().draw(bands="stein", hindsight=True)
    lines = [marks(frame, "line", role)[0] for role in ("observed", "shrunk", "ink")]
    slopes = [np.polyfit(line["x"], line["y"], 1)[0] for line in lines]
    assert slopes == pytest.approx([1, 1 - 0.43911, 0.49742], abs=1e-5)
    at_phoenix = [
        (b["y2"] - b["y"])[b["x"] == 108].item() / 2 for b in marks(frame, "band", "shrunk")
    ]
    assert at_phoenix == pytest.approx([3.0245, 1.96 * 3.0245], abs=1e-3)


def test_the_posterior_panel_is_prior_times_likelihood():
    (curve,) = marks(big_picture.four_panels().draw(A=7, n=5, step=3), "line", "shrunk", panel=3)
    prior = stats.norm.pdf(curve["x"], nba().early.mean(), np.sqrt(7))
    product = prior * stats.norm.pdf(108, curve["x"], np.sqrt(nba().sigma2 / 5))
    assert curve["y"] == pytest.approx(product / product.max())


def test_with_every_term_on_the_intervals_are_the_librarys():
    frame = intervals.variance_terms().draw(mu=True, B=True, future=True)
    low, high = nba().stein.interval(0.95, nba().sigma2 / nba().n_later)
    assert sorted(marks(frame, "segments", "shrunk")[0]["x"]) == pytest.approx(
        sorted(low), abs=1e-3
    )
    missed = nba().later[(nba().later < low) | (nba().later > high)]
    assert sorted(marks(frame, "points", "miss")[0]["x"]) == sorted(missed)


def test_crossing_ranks_at_the_estimate_of_A_is_the_moment_fit():
    cities = datasets.load("toxoplasmosis")
    p = cities.positive.sum() / cities.tested.sum()
    fit = shrink(cities.positive / cities.tested, p * (1 - p) / cities.tested, method="moments")
    frame = unequal_variances.crossing_ranks().draw(A=fit.prior_variance)
    assert marks(frame, "points", "shrunk")[0]["y"] == pytest.approx(fit.estimate.to_numpy())


def test_still_figures_plot_the_data_and_follow_the_pages_colours():
    still = big_picture.chi_square()
    assert still.figure.axes[0].collections[-1].get_segments()[0][0, 0] == pytest.approx(
        61.488, abs=1e-3
    )
    assert "var(--stein-observed" in still._repr_html_()
    drift, caught = intervals.misses_and_drift().figure.axes[0].lines[-1].get_data()
    assert len(drift) == 45
    assert np.corrcoef(drift, caught)[0, 1] < 0
