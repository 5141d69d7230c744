"""A process and all that it has started: what they use, and how to end them."""

import contextlib
import os
import signal
import sys

import psutil

#: An environment variable that is inherited, and so identifies a process whose parent has gone.
BADGE = "STEIN_SCRATCH"


class Family:
    """Make this before the process has started any other."""

    def __init__(self, pid: int, badge: str) -> None:
        self.head, self.badge = psutil.Process(pid), badge
        self._members = {pid: self.head}
        self._seen = set(psutil.pids())
        self._seconds: dict[int, float] = {}

    def _look(self) -> list[psutil.Process]:
        """Take in the processes that have joined since the last look, and return them."""
        now, joined = set(psutil.pids()), []
        self._members = {pid: p for pid, p in self._members.items() if p.is_running()}
        for pid in sorted(now - self._seen):
            with contextlib.suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process.ppid() in self._members or process.environ().get(BADGE) == self.badge:
                    self._members[pid] = process
                    joined.append(process)
        self._seen = now
        return joined

    def usage(self) -> tuple[float, int]:
        """Seconds of CPU time so far, and bytes of memory now."""
        self._look()
        memory = 0
        for pid, process in self._members.items():
            with contextlib.suppress(psutil.Error):
                self._seconds[pid] = sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
        return sum(self._seconds.values()), memory

    def end(self) -> None:
        self._look()
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self.head.pid, signal.SIGKILL)
        left = list(self._members.values())
        while left:
            for process in left:
                with contextlib.suppress(psutil.Error):
                    process.kill()
            left = self._look()
