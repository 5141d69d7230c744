"""Time each method of ``shrink``, from the call to its estimates or intervals."""

from timeit import repeat

import numpy as np

from course_lib import shrink, simulate


def row(k: int, sets: tuple[int, ...]) -> str:
    rng = np.random.default_rng(k)
    V = rng.uniform(0.5, 2, k)
    y = simulate(V, prior_variance=1, size=sets, rng=rng).y
    jobs = [
        lambda: shrink(y, V, method="moments").estimate,
        lambda: shrink(y, V, method="reml").estimate,
        lambda: shrink(y, V).estimate,
        lambda: shrink(y, V).interval(),
    ]
    runs = 3 if y.size > 10_000 else 101
    return "".join(f"{1000 * np.median(repeat(job, number=1, repeat=runs)):11.2f}" for job in jobs)


if __name__ == "__main__":
    print(f"{'median ms':18}    moments       reml      bayes +intervals")
    for k, sets in [(30, ()), (1000, ()), (1_000_000, ()), (30, (2000,))]:
        print(f"{f'{np.prod(sets, dtype=int):,} × {k:,}':18}{row(k, sets)}")
