"""What the Run and Check buttons do. The page calls this in its own copy of Python."""

import contextlib
import importlib
import json
import linecache
import re
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from course_lib.exercises.base import Verdict
from course_lib.exercises.calling import Capture, explain
from course_lib.exercises.catalogue import everything, find
from course_lib.exercises.questions import as_typed, is_blank, readings

FILENAME = "your code"


def _no_input(prompt: str = "") -> NoReturn:
    raise RuntimeError("input() is not available here. Put the value in the code.")


def _run(source: str, namespace: dict[str, Any], show: Callable[[str], object]) -> str:
    """Run one cell, and return what went wrong, if anything did."""
    linecache.cache[FILENAME] = (len(source), None, source.splitlines(True), FILENAME)
    out = Capture(show)
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(out):
        try:
            exec(compile(source, FILENAME, "exec"), namespace)
        except BaseException as error:
            return explain(error, FILENAME)
    return ""


def _run_quietly(
    cells: Sequence[str], namespace: dict[str, Any], show: Callable[[str], object]
) -> None:
    """Run a notebook's other cells, less IPython's commands. A failure stops only its own cell."""
    for cell in cells:
        python = re.sub(r"^( *)[%!][a-z].*", r"\1pass", cell, flags=re.M)
        if failure := _run(python, namespace, lambda text: None):
            show(f"Another cell failed. {failure}\n\n")


def _handed_in(variable: str, value: Any) -> Verdict:
    """What a grader would read, with no word on whether it is right."""
    if is_blank(value):
        return Verdict("blank", f"Nothing to hand in yet. Give {variable} a value.")
    shown = as_typed(value)[:200]
    if readings(value) or re.fullmatch("[a-zA-Z]", shown):
        return Verdict("blank", f"You will hand in {shown}")
    return Verdict("error", f"{variable} must be one number, but it is {shown}")


def execute(
    name: str,
    source: str,
    check: bool,
    show: Callable[[str], object] = lambda text: None,
    *,
    before: Sequence[str] = (),
    after: Sequence[str] = (),
    variable: str = "",
) -> Verdict | None:
    """Run an exercise's cell from scratch. What it prints goes to ``show`` at once.

    In homework, other cells run ``before`` and ``after`` it, and ``variable`` holds the answer.
    """
    namespace: dict[str, Any] = {"__name__": "__main__", "input": _no_input}
    _run_quietly(before, namespace, show)
    if failure := _run(source, namespace, show):
        return Verdict("error", failure)
    _run_quietly(after, namespace, show)
    if variable:
        return _handed_in(variable, namespace.get(variable))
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


def respond(request: str, show: Callable[[str], object]) -> str:
    verdict = execute(**json.loads(request), show=show)
    return json.dumps(verdict and verdict.for_page())
