import numpy as np
import pytest
from scipy import stats

from course_lib.models._numerics import normal_ends, refine, solve


def test_a_root_is_found_where_newtons_method_goes_round_in_a_circle():
    def signed_root(x):
        """From any x, Newton's step lands on −x."""
        return np.sign(x) * np.sqrt(abs(x)), 0.5 / np.sqrt(abs(x))

    start = np.array([1.0, 4.0])
    for between in (None, (-2 * start, 3 * start)):
        assert solve(signed_root, start, 1e-9, between) == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("tail", [0.25, 0.025, 0.0005])
def test_the_ends_of_lumpy_mixtures_leave_out_what_they_should(tail):
    """Far components leave stretches where the density underflows, and Newton has no slope."""
    rng = np.random.default_rng(0)
    centres, sds = rng.standard_t(2, (80, 4000)), rng.lognormal(-0.5, 0.5, 4000)
    low, high = normal_ends(tail, np.full((80, 1), 1 / 80), centres, sds, 1e-9)
    assert stats.norm.cdf(low, centres, sds).mean(0) == pytest.approx(tail, rel=1e-4)
    assert stats.norm.sf(high, centres, sds).mean(0) == pytest.approx(tail, rel=1e-4)


def test_a_grid_is_refined_only_where_it_is_coarse():
    start = np.linspace(0, 1, 3)[:, None] * [1, 4]
    t, height = refine(lambda t: [t**4], start, lambda t, height: np.diff(height, axis=0) > 1)
    assert np.array_equal(height, t**4)
    assert np.all((np.diff(height, axis=0) <= 1) & (np.diff(t, axis=0) > 0))
    assert t[1, 1] > 20 * (t[-1, 1] - t[-2, 1])
