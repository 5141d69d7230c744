"""What the Run and Check buttons do. The page calls this in its own copy of Python."""

import contextlib
import importlib
import json
import linecache
from collections.abc import Callable
from typing import Any, NoReturn

from course_lib.exercises.base import Verdict
from course_lib.exercises.calling import Capture, explain
from course_lib.exercises.catalogue import everything, find

FILENAME = "your code"


def _no_input(prompt: str = "") -> NoReturn:
    raise RuntimeError("input() is not available here. Put the value in the code.")


def execute(
    name: str, source: str, check: bool, show: Callable[[str], object] = lambda text: None
) -> Verdict | None:
    """Run an exercise's cell from scratch. What it prints goes to ``show`` at once."""
    linecache.cache[FILENAME] = (len(source), None, source.splitlines(True), FILENAME)
    namespace: dict[str, Any] = {"__name__": "__main__", "input": _no_input}
    out = Capture(show)
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(out):
        try:
            exec(compile(source, FILENAME, "exec"), namespace)
        except BaseException as error:
            return Verdict("error", explain(error, FILENAME))
    if not check:
        return None
    exercise = find(name)
    if exercise.variable not in namespace:
        return Verdict("error", f"Keep the function's name, {exercise.variable}.")
    return exercise.check(namespace[exercise.variable])


def warm_up() -> None:
    """Do while the student types what the first check would otherwise wait for."""
    for module in ("numpy.linalg", "numpy.ma", "numpy.polynomial", "numpy.random"):
        importlib.import_module(module)
    list(everything())


def respond(name: str, source: str, check: bool, show: Callable[[str], object]) -> str:
    verdict = execute(name, source, check, show)
    return json.dumps(verdict and verdict.for_page())
