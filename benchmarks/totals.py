"""How often a summary row is found in a reader's table, and how often a real group is lost."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from course_lib._types import Array
from course_lib.own_data import totals

Columns = dict[str, Array]
TABLES = 400


def counts(sizes: Callable[[np.random.Generator, int], Array], rate: float) -> "Maker":
    def make(rng: np.random.Generator, k: int) -> tuple[Columns, list[float]]:
        n = sizes(rng, k)
        x = rng.binomial(n, rate)
        return {"successes": x, "trials": n}, [x.sum(), n.sum()]

    return make


def rates(rng: np.random.Generator, k: int) -> tuple[Columns, list[float]]:
    n = rng.lognormal(4, 1, k)
    x = rng.poisson(0.1 * n)
    return {"events": x, "exposure": n.round(1)}, [x.sum(), n.sum().round(1)]


def means(rng: np.random.Generator, k: int) -> tuple[Columns, list[float]]:
    n = rng.integers(2, 40, k)
    y = rng.normal(50, 5, k)
    columns = {"value": y.round(1), "sd": np.full(k, 10.0), "n": n}
    return columns, [round(n @ y / n.sum(), 1), 11, n.sum()]


def estimates(rng: np.random.Generator, k: int) -> tuple[Columns, list[float]]:
    se = rng.lognormal(0, 0.7, k)
    y, w = rng.normal(0, se), se**-2
    pooled = [round(w @ y / w.sum(), 2), round(w.sum() ** -0.5, 2)]
    return {"value": y.round(2), "se": se.round(2)}, pooled


def scores(rng: np.random.Generator, k: int) -> tuple[Columns, list[float]]:
    y = rng.negative_binomial(1, 0.1, k)
    return {"value": y}, [y.sum()]


Maker = Callable[[np.random.Generator, int], tuple[Columns, list[float]]]
FORMS: dict[str, Maker] = {
    "1 to 8 trials": counts(lambda rng, k: rng.integers(1, 9, k), 0.2),
    "skewed trials": counts(lambda rng, k: np.ceil(rng.lognormal(2, 1.3, k)).astype(int), 0.1),
    "round trials": counts(lambda rng, k: rng.choice([50, 100, 200, 500], k), 0.02),
    "20 to 300 trials": counts(lambda rng, k: rng.integers(20, 300, k), 0.1),
    "events and exposure": rates,
    "mean, sd and n": means,
    "estimates": estimates,
    "raw rows": scores,
}


def set_aside(columns: Columns, last: str) -> Array:
    numbers = {part: np.asarray(values, dtype=float) for part, values in columns.items()}
    names = [f"g{i}" for i in range(len(next(iter(numbers.values()))) - 1)]
    return totals.find(numbers, [pd.Series([*names, last], dtype=object)])[0]


def main() -> None:
    rng = np.random.default_rng(0)
    print(f"Of {TABLES} tables: a real group lost, a group called Mean lost, and a summary found")
    print(f"{'form':22}{'rows':>5}{'lost':>6}{'Mean':>6}{'Wales':>7}{'Overall':>9}")
    for form, make in FORMS.items():
        for k in (5, 8, 30):
            tally = np.zeros(4, dtype=int)
            for _ in range(TABLES):
                columns, total = make(rng, k)
                more = {
                    p: np.append(v, t) for (p, v), t in zip(columns.items(), total, strict=True)
                }
                lost = [set_aside(columns, name).any() for name in ("Wales", "Mean")]
                found = [set_aside(more, name)[-1] for name in ("Wales", "Overall")]
                tally += [*lost, *found]
            print(f"{form:22}{k:5}{tally[0]:6}{tally[1]:6}{tally[2]:7}{tally[3]:9}")


if __name__ == "__main__":
    main()
