"""Run each submission in a process of its own, and bring back what its answers are and do."""

import contextlib
import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from course_lib.classroom.family import BADGE, Family

#: ``{"outcomes": [...]}``, ``{"answer": text}``, ``{"error": text}`` or ``{"missing": True}``,
#: with ``"review": text`` if something that the answer needs ran out of time, and with
#: ``"shares": True`` if a function uses a name that another cell sets.
Reply = dict[str, Any]
#: Windows cannot fork, and macOS's own libraries do not survive it.
START_METHOD = "spawn" if sys.platform in ("win32", "darwin") else "fork"
_KEEPER = "import sys; from course_lib.classroom.keeper import main; main(*sys.argv[1:])"
_DEFINITION = re.compile(r"^[ \t]*(?:def (\w+)|(\w+(?:, *\w+)*) *(?::.*)?=(?!=))", re.M)


class Limits(NamedTuple):
    seconds: int = 60  #: of CPU time, for one answer's trials or one statement that it needs
    megabytes: int = 2048


class Job(NamedTuple):
    cells: list[str]
    #: The variables to report, each with the arguments to call it on, or None.
    questions: dict[str, Any]
    limits: Limits


@lru_cache(4096)
def defined(source: str) -> frozenset[str]:
    """The names to which a cell gives a value. It may not even parse, so this goes by its text."""
    source = re.sub(r"^%time +", "", source, flags=re.M)
    found = (function or names for function, names in _DEFINITION.findall(source))
    return frozenset(name.strip() for names in found for name in names.split(","))


def home(folder: str) -> dict[str, str]:
    return dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], folder)


class _Keeper:
    """The grader's end of a keeper process, which runs one job at a time."""

    def __init__(self) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="stein-", ignore_cleanup_errors=True)
        folder = self.scratch.name
        paths = [str(Path(__file__).parents[2]), *sys.path]
        paths[1:] = [path for path in paths[1:] if path not in ("", os.getcwd())]
        env = home(folder) | {BADGE: folder, "MPLCONFIGDIR": folder, "MPLBACKEND": "agg"}
        env |= {"PATH": os.defpath, "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
        env |= {"PYTHONPATH": os.pathsep.join([*paths[1:], paths[0]]), "PYTHONHASHSEED": "0"}
        for name in ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
            env[f"{name}_THREADS"] = "1"
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process: Any = subprocess.Popen(
            [sys.executable, "-P", "-Xutf8", "-c", _KEEPER, str(os.getpid()), START_METHOD],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            cwd=folder,
            env=env,
            start_new_session=True,  # so that it outlives the grader long enough to clear up
        )
        self.family = Family(self.process.pid, folder)

    def run(self, job: Job) -> dict[str, Reply]:
        """Raises EOFError if something ended the keeper, and OSError if it failed by itself."""
        with contextlib.suppress(OSError, ValueError):
            self.process.stdin.write(pickle.dumps(job))
            self.process.stdin.flush()
            return json.loads(self.process.stdout.readline())
        self.log.seek(0)
        if "Traceback" in (said := self.log.read().decode(errors="replace")):
            raise OSError(f"Python could not be set up for grading. {said.splitlines()[-1]}")
        raise EOFError

    def close(self) -> None:
        self.family.end()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout, self.log):
            with contextlib.suppress(OSError):
                pipe.close()
        self.scratch.cleanup()


class Runner:
    """Runs jobs from any number of threads, with a keeper for each. Closing it ends them all."""

    def __init__(self) -> None:
        self._keepers: dict[int, _Keeper] = {}
        self._lock, self._closed = threading.Lock(), False

    def run(self, job: Job) -> dict[str, Reply]:
        if not job.questions:
            return {}
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise InterruptedError
            keeper = self._keepers[thread] = self._keepers.get(thread) or _Keeper()
        try:
            return keeper.run(job)
        except EOFError:
            with self._lock:
                if self._keepers.pop(thread, None):
                    keeper.close()
            why = "The process that was running this notebook ended. Grade again."
            return {variable: {"error": why, "review": why} for variable in job.questions}

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._keepers:
                self._keepers.popitem()[1].close()
