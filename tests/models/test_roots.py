import numpy as np
import pytest

from course_lib.models._numerics import solve


def test_a_root_is_found_where_newtons_method_goes_round_in_a_circle():
    def signed_root(x):
        """From any x, Newton's step lands on −x."""
        return np.sign(x) * np.sqrt(abs(x)), 0.5 / np.sqrt(abs(x))

    start = np.array([1.0, 4.0])
    assert solve(signed_root, start, 1e-9, (-2 * start, 3 * start)) == pytest.approx(0, abs=1e-8)
