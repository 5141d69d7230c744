"""Time whatever else people wait for: starting up, each model, each chapter, and the build."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient

import course_lib as lib
from benchmarks.timing import data, race, run
from course_lib.classroom.book import chapters
from scripts.browser import ROOT

BIN = Path(sys.executable).parent


def models(k: int) -> dict[str, Callable[[], object]]:
    """Each model on k groups, with its intervals where it has them."""
    y, V = data(k)
    rng = np.random.default_rng(k)
    n, X = rng.integers(5, 500, k), rng.normal(size=(10 * k, 30))
    x, group = rng.binomial(n, rng.beta(8, 24, k)), np.arange(10 * k) % k
    rows = y[group] + X[:, 0] + rng.normal(size=10 * k)
    return {
        "shrink": lambda: lib.shrink(y, V).interval(),
        "shrink, 3 covariates": lambda: lib.shrink(y, V, covariates=X[:k, :3]).interval(),
        "shrink_counts": lambda: lib.shrink_counts(x, n).interval(),
        "shrink_rates": lambda: lib.shrink_rates(x, n).interval(),
        "learn_prior": lambda: lib.learn_prior(y, V).interval(),
        "rank_intervals": lambda: lib.rank_intervals(y, np.sqrt(V), rng=1),
        "gibbs": lambda: lib.gibbs(y, V, rng=1).interval(),
        "gibbs_sigmas": lambda: lib.gibbs_sigmas(y, sd=np.sqrt(10 * V), n=10, rng=1).interval(),
        "gibbs_nested": lambda: lib.gibbs_nested(y, V, parents=np.arange(k) % 10, rng=1).interval(),
        "mixed_model": lambda: lib.mixed_model(rows, group, covariates=X[:, 0]).interval(),
        "ridge": lambda: lib.ridge(rows, X),
        "shrink_covariance": lambda: lib.shrink_covariance(X),
    }


def cells(chapter: str) -> list[float]:
    notebook = nbformat.read(ROOT / "chapters" / f"{chapter}.ipynb", 4)
    NotebookClient(notebook).execute(stderr=subprocess.DEVNULL)
    stamps = [cell.metadata.execution for cell in notebook.cells if cell.cell_type == "code"]
    read = datetime.fromisoformat
    return [
        (read(s["iopub.status.idle"]) - read(s["iopub.status.busy"])).total_seconds()
        for s in stamps
    ]


def build() -> float:
    start = time.perf_counter()
    subprocess.run(["make", "book"], cwd=ROOT, check=True, capture_output=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    starts = {
        "import course_lib": [sys.executable, "-c", "import course_lib"],
        "stein --help": [str(BIN / "stein"), "--help"],
    }
    for name, command in starts.items():
        print(f"{name:24} {np.median([run(command)[0] for _ in range(7)]):6.2f} s")
    for shape in ("1_000_000", "30, sets=(10_000,)"):
        script = "from benchmarks.timing import data; from course_lib import shrink\n"
        script += f"shrink(*data({shape})).interval()"
        print(
            "exact intervals for {:20} {:4.1f} s {:5.0f} MB".format(
                shape, *run([sys.executable, "-c", script])
            )
        )

    print(f"{'ms, for groups:':24} {100:8} {1000:8}")
    for (name, usual), larger in zip(models(100).items(), models(1000).values(), strict=True):
        print("{:24} {:8.1f} {:8.1f}".format(name, *race(usual, larger, seconds=0.3)), flush=True)

    print(f"{'seconds':24} all cells  slowest")
    for name in chapters():
        seconds = cells(name)
        print(f"{name:24} {sum(seconds):9.1f} {max(seconds):8.1f}", flush=True)

    shutil.rmtree(ROOT / "_build")
    print(f"clean build              {build():6.0f} s", flush=True)
    (ROOT / "chapters" / "full-bayes.ipynb").touch()
    print(f"after editing full-bayes {build():6.0f} s")
