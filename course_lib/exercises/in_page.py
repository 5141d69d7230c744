"""What the Run and Check buttons do. The page calls this in its own copy of Python."""

import contextlib
import json
import linecache
from typing import Any, NoReturn

from course_lib.exercises.base import Verdict
from course_lib.exercises.calling import Capture, explain
from course_lib.exercises.catalogue import find

FILENAME = "your code"


def _no_input(prompt: str = "") -> NoReturn:
    raise RuntimeError("input() is not available here. Put the value in the code.")


def execute(name: str, source: str, check: bool) -> tuple[str, Verdict | None]:
    """Run an exercise's cell from scratch, and return what it printed and any verdict."""
    linecache.cache[FILENAME] = (len(source), None, source.splitlines(True), FILENAME)
    namespace: dict[str, Any] = {"__name__": "__main__", "input": _no_input}
    out = Capture()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(out):
        try:
            exec(compile(source, FILENAME, "exec"), namespace)
        except BaseException as error:
            return out.text, Verdict("error", explain(error, FILENAME))
    if not check:
        return out.text, None
    exercise = find(name)
    if exercise.variable not in namespace:
        return out.text, Verdict("error", f"Keep the function's name, {exercise.variable}.")
    return out.text, exercise.check(namespace[exercise.variable])


def respond(name: str, source: str, check: bool) -> str:
    output, verdict = execute(name, source, check)
    return json.dumps({"output": output, "verdict": verdict and [verdict.status, repr(verdict)]})
