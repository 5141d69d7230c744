"""How often ``learn_prior``'s 95% intervals cover, and its risk beside the NPMLE's."""

from collections.abc import Callable
from itertools import product

import numpy as np

from course_lib import learn_prior, shrink
from course_lib._types import Array

#: Each has mean 0 and variance 1.
SHAPES: dict[str, Callable[[np.random.Generator, tuple[int, int]], Array]] = {
    "normal": lambda rng, size: rng.normal(size=size),
    "t3": lambda rng, size: rng.standard_t(3, size) / np.sqrt(3),
    "two clusters": lambda rng, size: rng.choice([-1.0, 1.0], size),
    "spike": lambda rng, size: (rng.random(size) < 0.1) * rng.normal(0, np.sqrt(10), size),
    "skewed": lambda rng, size: rng.exponential(size=size) - 1,
}
SPREADS = (0.5, 1, 2, 5, 30)
#: How many data sets to draw for each number of groups.
SETS = {4: 200, 8: 120, 20: 60, 100: 20, 1000: 4, 4000: 1}


def draw(
    rng: np.random.Generator, size: tuple[int, int], shape: str, spread: float, ratio: float
) -> tuple[Array, Array, Array]:
    """θ, y and V. The variances span a factor of ``ratio``, about 1."""
    theta, V = spread * SHAPES[shape](rng, size), ratio ** rng.uniform(-0.5, 0.5, size)
    return theta, rng.normal(theta, np.sqrt(V)), V


def coverage(rng: np.random.Generator) -> None:
    designs = [("normal", 0, 1), ("normal", 0, 100), *product(SHAPES, SPREADS, (1, 100))]
    print(f"Coverage in {len(designs)} designs; the worst is run again on fresh data")
    print("    k   mean  worst   again (se)   shape, spread, ratio of variances")

    def covered(size: tuple[int, int], design: tuple[str, float, float]) -> Array:
        theta, y, V = draw(rng, size, *design)
        low, high = learn_prior(y, V).interval()
        return np.asarray(np.mean((low <= theta) & (theta <= high), 1))

    for k, sets in SETS.items():
        rates = np.array([covered((sets, k), design).mean() for design in designs])
        worst = designs[rates.argmin()]
        again = covered((8 * sets, k), worst)
        print(
            f"{k:5} {rates.mean():6.1%} {rates.min():6.1%} {again.mean():6.1%} "
            f"({again.std(ddof=1) / np.sqrt(len(again)):.1%})  {worst}"
        )


def risk(rng: np.random.Generator) -> None:
    print("\nSquared error with V = 1, and the width of the intervals over shrink's")
    print("    k  shape        spread  shrink   npmle  smooth   width  npmle covers")
    designs = [("normal", 0), ("normal", 1), ("t3", 2), ("spike", 2), ("skewed", 2)]
    designs += [("two clusters", spread) for spread in (1, 2, 3)]
    for k, (shape, spread) in product((10, 100, 1000), designs):
        theta, y, V = draw(rng, (max(2000 // k, 8), k), shape, spread, 1)
        fits = shrink(y, V), learn_prior(y, V, method="npmle"), learn_prior(y, V)
        errors = "".join(f"{np.mean((fit.estimate - theta) ** 2):8.3f}" for fit in fits)
        normal, (low, high), smooth = (np.array(fit.interval()) for fit in fits)
        width = np.ptp(smooth, axis=0).mean() / np.ptp(normal, axis=0).mean()
        covers = np.mean((low <= theta) & (theta <= high))
        print(f"{k:5}  {shape:12} {spread:6}{errors}{width:8.2f}{covers:8.0%}")


def population(rng: np.random.Generator) -> None:
    print("\nCoverage of the mean / the spread / a new group, over all spreads and ratios")
    print("    k" + "".join(f"{shape:>16}" for shape in SHAPES))
    for k, sets in {4: 30, 8: 30, 20: 30, 100: 20, 1000: 6}.items():
        cells = []
        for shape in SHAPES:
            hits = []
            for spread, ratio, _ in product(SPREADS, (1, 100), range(sets)):
                fit = learn_prior(*(row[0] for row in draw(rng, (1, k), shape, spread, ratio)[1:]))
                table, new = fit.population(), fit.new_group()
                later = spread * SHAPES[shape](rng, (1, 200))
                inside = (table.low <= [0, spread]) & (table.high >= [0, spread])
                hits.append([*inside, np.mean((new.low <= later) & (later <= new.high))])
            cells.append("/".join(f"{100 * rate:.0f}" for rate in np.mean(hits, 0)))
        print(f"{k:5}" + "".join(f"{cell:>16}" for cell in cells))


if __name__ == "__main__":
    for study in (coverage, risk, population):
        study(np.random.default_rng(1))
