"""Run one submission in a kernel of its own, and bring back what its answers are and do."""

import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from course_lib.classroom.in_kernel import QUESTION, REPLY

#: ``{"outcomes": [...]}``, ``{"answer": text}``, ``{"error": text}`` or ``{"missing": True}``
Reply = dict[str, Any]
_HELPER = "__import__('course_lib.classroom.in_kernel', fromlist=['_'])"
#: A whole notebook may take this many times the limit for one cell.
_CELLS_WORTH = 20


class Limits(NamedTuple):
    seconds: int = 10
    megabytes: int = 2048


class _Stopped(Exception):
    """The kernel can no longer be used."""


class _Kernel(NotebookClient):
    folder: Path

    def output(self, *args: Any, **kwargs: Any) -> None:
        """What a submission prints or displays counts for nothing, so none of it is kept."""

    def run(self, source: str) -> Reply:
        reply = self.folder / REPLY
        reply.unlink(missing_ok=True)
        self.nb.cells[:] = [new_code_cell(source)]
        try:
            self.execute_cell(self.nb.cells[0], 0)
        except CellTimeoutError:
            raise _Stopped(f"It was still running after {self.timeout} seconds.") from None
        except DeadKernelError:
            raise _Stopped("It made Python exit or crash.") from None
        try:
            with reply.open(encoding="utf-8") as file:
                return dict(json.loads(file.read(20_000_000)))
        except (OSError, ValueError, TypeError):
            return {}


@contextmanager
def _kernel(limits: Limits) -> Iterator[_Kernel]:
    with tempfile.TemporaryDirectory(prefix="stein-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "work")
        folder.mkdir()
        env = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], str(folder))
        env |= {"PATH": os.defpath, "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
        env |= {"PYTHONPATH": os.pathsep.join(p for p in sys.path if p not in ("", os.getcwd()))}
        env |= {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
        manager = AsyncKernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),  # this Python, and no other
            connection_file=str(Path(scratch, "kernel.json")),
            transport="ipc" if os.name == "posix" else "tcp",
        )
        kernel = _Kernel(new_notebook(), manager, allow_errors=True, shutdown_kernel="immediate")
        kernel.folder = folder
        kernel.extra_arguments = [
            "--IPKernelApp.capture_fd_output=False",
            "--InteractiveShell.xmode=Minimal",
        ]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with kernel.setup_kernel(cwd=folder, env=env, cleanup_kc=True, **quiet):
            if fault := kernel.run(f"{_HELPER}.prepare(get_ipython(), {limits.megabytes})"):
                raise OSError(f"A kernel for grading could not be set up: {fault}")
            kernel.timeout = limits.seconds
            yield kernel


def defines(source: str, variable: str) -> bool:
    """Whether a cell gives this name a value. It may not even parse, so this goes by its text."""
    return bool(
        re.search(
            rf"^[ \t]*(?:def {variable}\b|(?:\w+, *)*{variable}(?:, *\w+)* *(?::.*)?=(?!=))",
            source,
            re.M,
        )
    )


def run(cells: Sequence[str], questions: Mapping[str, Any], limits: Limits) -> dict[str, Reply]:
    """Run the cells, then ask about each variable, calling it on its arguments if it has any.

    When a step hangs or kills the kernel, a new kernel carries on without that step.
    """
    replies: dict[str, Reply] = {}
    errors: dict[int, str] = {}
    fatal: set[int] = set()
    deadline = time.monotonic() + _CELLS_WORTH * limits.seconds

    def check_time() -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    def run_cell(kernel: _Kernel, i: int) -> None:
        check_time()
        try:
            errors[i] = str(kernel.run(cells[i]).get("error", ""))
        except _Stopped as why:
            errors[i] = str(why)
            fatal.add(i)
            raise

    def ask(kernel: _Kernel, variable: str) -> Reply:
        (kernel.folder / QUESTION).write_bytes(pickle.dumps(questions[variable]))
        try:
            return kernel.run(f"{_HELPER}.report(globals(), {variable!r})")
        except _Stopped as why:
            replies[variable] = {"error": str(why)}
            raise

    def own_cells(variable: str) -> list[int]:
        return [i for i, source in enumerate(cells) if defines(source, variable)]

    while pending := [variable for variable in questions if variable not in replies]:
        try:
            with _kernel(limits) as kernel:
                for i in sorted(set(range(len(cells))) - fatal):
                    run_cell(kernel, i)
                for variable in pending:
                    check_time()
                    reply = ask(kernel, variable)
                    # A cell that was moved above one that it needs gets a second try.
                    for i in own_cells(variable)[-1:]:
                        if _is_empty(reply) and errors[i].startswith("NameError"):
                            run_cell(kernel, i)
                            reply = ask(kernel, variable)
                        if _is_empty(reply) and errors[i]:
                            reply = {"error": f"Its cell did not run. {errors[i]}"}
                    replies[variable] = reply
        except _Stopped:
            continue
        except TimeoutError:
            late = {"error": "The notebook as a whole ran out of time before this was reached."}
            return dict.fromkeys(pending, late) | replies
    return replies


def _is_empty(reply: Reply) -> bool:
    return bool(
        reply.get("missing")
        or reply.get("answer") == ""
        or reply.get("outcomes", [0])[0] == {"blank": True}
    )
