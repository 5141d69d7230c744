"""What the benchmarks share: simulated groups, and ways to time a call or a command."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import numpy as np

from course_lib import simulate
from course_lib._types import Array


def data(k: int, *, sets: tuple[int, ...] = (), ratio: float = 4) -> tuple[Array, Array]:
    """Averages and variances, with A = 1 and variances up to ``ratio`` times apart."""
    rng = np.random.default_rng(k)
    V = ratio ** rng.uniform(-0.5, 0.5, k)
    return simulate(V, prior_variance=1, size=sets, rng=rng).y, V


def race(*jobs: Callable[[], object], seconds: float = 1.0) -> list[float]:
    """Each job's median time in ms. They take turns, so that all meet the same conditions."""
    for job in jobs:
        job()
    times: list[list[float]] = [[] for _ in jobs]
    end = time.perf_counter() + seconds
    while len(times[0]) < 3 or time.perf_counter() < end:
        for job, own in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            own.append(time.perf_counter() - start)
    return [1000 * median(own) for own in times]


def agree(ours: Array, theirs: Array, sd: Array, within: float) -> None:
    worst = np.max(abs(ours - theirs) / sd)
    if not worst < within:
        raise SystemExit(f"The answers differ by {worst:.2g} sd, where {within} is allowed.")


def run(command: Sequence[str | Path], folder: Path | None = None) -> tuple[float, float]:
    """A command's time in seconds, and its peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit(f"{' '.join(map(str, command))} failed.")
    return time.perf_counter() - start, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
