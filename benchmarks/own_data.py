"""Time ``stein shrink`` on simulated files of each form, with its table and its report."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import run

FORMS = {
    "estimates": "--value y --se se",
    "with a category": "--value y --se se --covariate region",
    "successes": "--successes x --trials n",
    "events": "--events x --exposure years",
    "raw rows": "--value y --group team",
}


def measure(folder: Path, options: str) -> str:
    command = [str(Path(sys.executable).with_name("stein")), "shrink", "in.csv", *options.split()]
    return "{:6.1f} s {:6.0f} MB".format(*run(command, folder))


if __name__ == "__main__":
    rng = np.random.default_rng(1)
    for k in (1000, 1_000_000):
        se, n = rng.uniform(0.5, 2, k).round(3), rng.integers(1, 500, k)
        table = {"name": [f"g{i}" for i in range(k)], "y": rng.normal(0, np.hypot(se, 1)).round(3)}
        table |= {
            "se": se,
            "n": n,
            "x": rng.binomial(n, rng.beta(8, 90, k)),
            "years": (n * se).round(2),
        }
        table |= {"region": rng.choice(list("NESW"), k), "team": rng.integers(0, k // 10, k)}
        with tempfile.TemporaryDirectory() as scratch:
            pd.DataFrame(table).to_csv(Path(scratch, "in.csv"), index=False)
            for form, options in FORMS.items():
                print(
                    f"{k:>9,} rows, {form:16}",
                    measure(Path(scratch), f"{options} --out o.csv --report r.html"),
                    flush=True,
                )
