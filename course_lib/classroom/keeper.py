"""The process between the grader and students' code, which holds each submission to its limits.

It runs none of that code itself, and has neither the key nor the instructor's environment.
"""

import contextlib
import gc
import importlib
import json
import multiprocessing
import os
import pickle
import re
import shutil
import signal
import sys
import tempfile
import time
from multiprocessing.connection import Connection
from typing import Any

import psutil

from course_lib.classroom import in_process
from course_lib.classroom.family import BADGE, Family
from course_lib.classroom.running import Job, Reply

#: Slow imports, which are done once for all forks, and the words that call for each.
_SHARED = {
    "numpy.random": "",
    "course_lib.examples": "",
    "course_lib.homework": "homework",
    "pandas": "pandas|datasets|examples",
    "matplotlib.pyplot": "matplotlib|figures|plot",
    "scipy.stats": "scipy",
}
#: The seconds for a statement that no answer depends on, such as a demonstration.
BRIEF = 5
#: After this many full time-outs in one notebook, every step has the brief limit.
_PATIENCE = 2
#: A whole notebook may take this many times the limit for one step.
_STEPS_WORTH = 20
_POLL = 0.05


class _Run:
    """One submission. When a step is stopped, a new process carries on without that step."""

    def __init__(self, job: Job, grader: psutil.Process, method: str) -> None:
        self.job, self.grader = job, grader
        self.context: Any = multiprocessing.get_context(method)
        self.replies: dict[str, Reply] = {}
        self.stopped: dict[str, Reply] = {}
        self.step, self.time_outs, self.spent = "", 0, 0.0

    def finish(self) -> dict[str, Reply]:
        while pending := [name for name in self.job.questions if name not in self.replies]:
            stop = self._attempt(pending)
            if self.spent > _STEPS_WORTH * self.job.limits.seconds:
                stop = _late("The notebook as a whole ran out of time before this was reached.")
            elif stop and self.step and self.step not in self.stopped:
                self.stopped[self.step] = stop
                continue
            elif stop:
                stop = _late(f"The notebook could not be run. {stop['error']}")
            return dict.fromkeys(pending, stop or {}) | self.replies
        return self.replies

    def _attempt(self, pending: list[str]) -> Reply | None:
        self.step = ""
        ours, theirs = self.context.Pipe()
        with ours, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            process = self.context.Process(target=in_process.main, args=(folder, theirs))
            process.start()
            theirs.close()
            family = Family(process.pid, os.environ[BADGE])
            try:
                ours.send_bytes(pickle.dumps((self.job, pending, self.stopped)))
                return self._watch(ours, family, process)
            except (EOFError, OSError, ValueError):
                return {"error": "It made Python exit or crash."}
            finally:
                family.end()
                process.join()

    def _watch(self, news: Connection, family: Family, process: Any) -> Reply | None:
        """Follow the process until it has answered everything, or say why it must be stopped."""
        seconds, megabytes = self.job.limits
        limit, ceiling = max(seconds, 60), float("inf")
        used = began = at_tick = 0.0
        idle, polled, tick = 0, time.monotonic(), time.monotonic()
        while len(self.replies) < len(self.job.questions):
            if news.poll(_POLL):
                said = json.loads(news.recv_bytes(20_000_000))
                if "step" in said:
                    self.step, began, idle = said["step"], used, 0
                    full = said["needed"] and self.time_outs < _PATIENCE
                    limit = seconds if full else min(seconds, BRIEF)
                elif "reply" in said:
                    self.replies[said["variable"]] = said["reply"]
                else:
                    ceiling = said["ceiling"]
            elif not process.is_alive() and not news.poll():
                raise EOFError
            if (now := time.monotonic()) - polled < _POLL:
                continue
            if not self.grader.is_running() or self.grader.status() == psutil.STATUS_ZOMBIE:
                sys.exit()
            before, (used, memory), polled = used, family.usage(), now
            self.spent += (used - before) * bool(self.step)
            # Even on a crowded machine, code that is computing gets a fiftieth of each second.
            if now - tick >= 1:
                waited = used - at_tick < 0.02
                idle, self.spent, tick, at_tick = idle + waited, self.spent + waited, now, used
            if memory > ceiling and not news.poll():
                return {"error": f"MemoryError: it used more than {megabytes:,} MB."}
            if used - began > limit or idle > 2 * limit or self.spent > _STEPS_WORTH * seconds:
                self.time_outs += limit > BRIEF
                if idle > 2 * limit:
                    return _late(f"It was still waiting after {2 * limit} seconds.")
                return _late(f"It was still running after {limit} seconds.")
        return None


def _late(why: str) -> Reply:
    return {"error": why, "review": why}


def _share_imports(job: Job) -> None:
    text = "\n".join(job.cells)
    for module, words in _SHARED.items():
        if module not in sys.modules and re.search(words, text):
            with contextlib.suppress(ImportError):
                importlib.import_module(module)
    in_process.shell()
    gc.freeze()  # or else each fork's first collection would copy every page


def main(grader_id: str, method: str) -> None:
    """Take jobs from standard input until it closes, and write a line of replies for each."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        grader = psutil.Process(int(grader_id))
        while True:
            job = pickle.load(sys.stdin.buffer)
            if method == "fork":
                _share_imports(job)
            print(json.dumps(_Run(job, grader, method).finish()), flush=True)
    finally:
        os.chdir(os.path.dirname(os.environ[BADGE]))
        shutil.rmtree(os.environ[BADGE], ignore_errors=True)
