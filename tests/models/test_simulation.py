import numpy as np
import pytest

from course_lib import shrink, simulate


def test_draws_have_the_models_moments():
    V, mu = np.array([1.0, 4, 9]), np.array([0.0, 10, 20])
    theta, y = simulate(V, prior_variance=2, prior_mean=mu, size=50_000, rng=0)
    assert y.mean(0) == pytest.approx(mu, abs=0.06)
    assert theta.var(0) == pytest.approx(2, rel=0.03)
    assert (y - theta).var(0) == pytest.approx(V, rel=0.03)


def test_a_seed_repeats_and_a_generator_moves_on():
    def draw(rng):
        return simulate(np.ones(4), prior_variance=1, rng=rng).y.tolist()

    generator = np.random.default_rng(3)
    assert draw(3) == draw(generator) != draw(generator)


@pytest.mark.parametrize(
    ("variance", "options", "message"),
    [
        (1.0, {}, "one value for each group"),
        ([1, -1], {}, "variance .* group 1"),
        ([1, 1], {"prior_variance": -1}, "prior_variance is -1"),
        ([1, 1], {"prior_mean": [1, 2, 3]}, "prior_mean has shape"),
    ],
)
def test_bad_input(variance, options, message):
    with pytest.raises(ValueError, match=message):
        simulate(variance, **{"prior_variance": 1, "rng": 0} | options)


@pytest.mark.parametrize("k", [5, 10, 30])
@pytest.mark.parametrize("ratio", [1, 100])
@pytest.mark.parametrize("A", [0, 0.3, 1, 5, 20])
def test_the_default_interval_covers_every_group(k, ratio, A):
    V, size = np.geomspace(1, ratio, k), 3000
    theta, y = simulate(V, prior_variance=A, size=size, rng=[k, ratio, int(10 * A)])
    low, high = shrink(y, V).interval(0.95)
    worst = np.mean((low <= theta) & (theta <= high), axis=0).min()
    assert worst >= 0.93 - 2 * np.sqrt(0.93 * 0.07 / size)
