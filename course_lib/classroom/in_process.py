"""What happens in a submission's own process: its cells run, and its answers are called."""

import ast
import asyncio
import contextlib
import itertools
import json
import multiprocessing
import os
import pickle
import random
import re
import signal
import sys
import tempfile
import threading
import time
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
import psutil
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from course_lib import exercises
from course_lib.classroom import statements
from course_lib.classroom.running import Job, Reply, defined, home
from course_lib.classroom.statements import Statement
from course_lib.exercises.calling import Capture, call
from course_lib.exercises.questions import as_typed, is_blank

#: The magics that can have a part in an answer. The rest, such as ``%pip`` and ``%%bash``, were
#: meant for the student's own computer, and do nothing.
_MAGICS = {"time", "capture", "prun", "run", "writefile", "file", "pylab", "cd", "env"}


def _ignore(*args: Any, **kwargs: Any) -> None:
    pass


class _Shell(InteractiveShell):
    """Understands a notebook's syntax, shows nothing and runs no commands."""

    system = enable_gui = _showtraceback = _ignore

    def getoutput(self, *args: Any, **kwargs: Any) -> Any:
        return SList()

    def enable_matplotlib(self, gui: Any = None) -> Any:
        return None, "agg"

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        run: Any = super().run_line_magic
        return run(magic_name, line, _stack_depth + 1) if magic_name in _MAGICS else SList()

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        run: Any = super().run_cell_magic
        return run(magic_name, line, cell) if magic_name in _MAGICS else None


def shell() -> Any:
    """The one shell of this process. A fork inherits it, unused."""
    settings = Config(HistoryManager={"enabled": False}, DisplayFormatter={"active_types": []})
    main = sys.modules["__main__"]
    made = _Shell.instance(config=settings)
    sys.modules["__main__"] = main
    return made


class _Notebook:
    def __init__(self, job: Job, stopped: dict[str, Reply], keeper: Connection) -> None:
        self.job, self.stopped, self.keeper = job, stopped, keeper
        self.shell, self.process = shell(), psutil.Process()
        self.shell.display_pub.publish = _ignore
        self.shell.init_sys_modules()
        self.namespace = self.shell.user_ns
        self.namespace.update(exit=sys.exit, quit=sys.exit)
        self.ceiling = self.process.memory_info().rss + job.limits.megabytes * 2**20
        self.tell(ceiling=self.ceiling)
        self.errors: dict[int, str] = {}
        self.from_colab: set[str] = set()
        self.cells = [self.parse(i, source) for i, source in enumerate(job.cells)]
        self.needs = statements.needs([s for cell in self.cells for s in cell], job.questions)
        self.needed = set().union(*self.needs.values())

    def tell(self, **news: Any) -> None:
        # Wait to be stopped, so that the step which took the memory is the one that is blamed.
        while self.process.memory_info().rss > self.ceiling:
            time.sleep(0.1)
        self.keeper.send_bytes(json.dumps(news).encode())

    def parse(self, i: int, source: str) -> list[Statement]:
        if stop := self.stopped.get(f"cell {i}"):
            self.errors[i] = stop["error"]
            return []
        self.tell(step=f"cell {i}", needed=False)
        try:
            python = self.shell.transform_cell(re.sub(r"\A\s*%%(time|capture)\b.*", "", source))
            filename = self.shell.compile.cache(python, i)
            body = ast.parse(python, filename).body
        except Exception as error:
            self.errors[i] = _describe(error)
            return []
        return [Statement(f"cell {i}.{j}", node, filename) for j, node in enumerate(body)]

    def run_cell(self, i: int) -> None:
        for step, node, filename in self.cells[i]:
            needed = step in self.needed or isinstance(node, statements.IMPORTS)
            if step in self.stopped:
                if not needed:
                    continue
                self.errors[i] = self.stopped[step]["error"]
                break
            self.tell(step=step, needed=needed)
            try:
                with self.shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
                    code = self.shell.compile(ast.Module([node], []), filename, "exec")
                if awaited := eval(code, self.namespace):
                    asyncio.run(awaited)
            except BaseException as error:
                if not self.is_for_colab(node):
                    self.errors[i] = _describe(error)
                    break
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def is_for_colab(self, node: ast.stmt) -> bool:
        """Such a statement worked for the student, so the rest of its cell should still run."""
        if isinstance(node, statements.IMPORTS) and "google.colab" in ast.unparse(node):
            self.from_colab.update(statements.bound(node))
            return True
        return bool(self.from_colab & statements.mentioned(node))

    def ask(self, variable: str) -> Reply:
        """What the variable holds, or what it returns on each set of arguments."""
        if variable in self.stopped:
            return self.stopped[variable]
        self.tell(step=variable, needed=True)
        if variable not in self.namespace:
            return {"missing": True}
        answer, cases = self.namespace[variable], self.job.questions[variable]
        try:
            if cases is not None:
                return {"outcomes": [call(answer, arguments) for arguments in cases]}
            return {"answer": "" if is_blank(answer) else as_typed(answer)[:200]}
        except BaseException as error:
            return {"error": _describe(error)}

    def answer(self, variable: str) -> Reply:
        reply = self.ask(variable)
        for i in [i for i, cell in enumerate(self.job.cells) if variable in defined(cell)][-1:]:
            # A cell that was moved above one that it needs gets a second try.
            if _is_empty(reply) and self.errors.get(i, "").startswith("NameError"):
                del self.errors[i]
                self.run_cell(i)
                reply = self.ask(variable)
            if _is_empty(reply) and i in self.errors:
                reply = {"error": f"Its cell did not run. {self.errors[i]}"}
        behind = [[s for s in cell if s.step in self.needs[variable]] for cell in self.cells]
        for step, _, _ in itertools.chain(*behind):
            if why := self.stopped.get(step, {}).get("review"):
                reply = {"review": why} | reply
        cells = [c for c in behind if not all(isinstance(s.node, statements.IMPORTS) for s in c)]
        return (
            reply | {"shares": True} if len(cells) > 1 and self.job.questions[variable] else reply
        )


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {getattr(error, 'msg', None) or error}"[:300]


def _is_empty(reply: Reply) -> bool:
    return bool(
        reply.get("missing")
        or reply.get("answer") == ""
        or reply.get("outcomes", [0])[0] == {"blank": True}
    )


def _end_with_the_keeper() -> None:
    if keeper := multiprocessing.parent_process():
        keeper.join()
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                child.kill()
        os._exit(1)


def _move_in(folder: str, megabytes: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    sys.stdout = sys.stderr = Capture()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        import resource

        os.setsid()
        # Where the system enforces these, a huge request fails at once, before the keeper looks.
        room = psutil.Process().memory_info().vms + megabytes * 2**20
        for limit in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(limit, (room, room))
    threading.Thread(target=_end_with_the_keeper, daemon=True).start()
    shell()  # before the move, since it makes a folder at home
    os.chdir(folder)
    os.environ.update(home(folder))
    tempfile.tempdir = None
    sys.path.append(folder)
    # The same file should get the same marks each time.
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    exercises.check = _ignore  # type: ignore[assignment]


def main(folder: str, keeper: Connection) -> None:
    """Tell the keeper of each step before it is taken, and of each answer once it is known."""
    job, pending, stopped = pickle.loads(keeper.recv_bytes())
    _move_in(folder, job.limits.megabytes)
    notebook = _Notebook(job, stopped, keeper)
    for i in range(len(job.cells)):
        notebook.run_cell(i)
    for variable in pending:
        notebook.tell(variable=variable, reply=notebook.answer(variable))
    keeper.recv_bytes()  # what it started is easiest to find while it is alive
