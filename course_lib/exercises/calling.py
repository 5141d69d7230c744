"""Call a student's function, and put what happened in a form that can be sent as JSON."""

import contextlib
import copy
import io
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_lib.exercises.advice import missing_package, usual_cause

#: ``{"value": numbers in lists}``, ``{"error": text}``, ``{"odd": text}`` or ``{"blank": True}``
Outcome = dict[str, Any]
#: The most numbers that a function may return.
MAX_RESULT = 100_000
#: What a starter returns. Its demonstration prints this, so it has to read well.
UNWRITTEN = "not written yet"


class Capture(io.TextIOBase):
    """Passes on the start of what is printed as it comes, and drops the rest."""

    def __init__(self, show: Callable[[str], object] = lambda text: None) -> None:
        self.show, self.room = show, 10_000

    def write(self, text: str) -> int:
        if self.room >= 0 and text:
            ending = "\n… (the rest of the output was dropped)" * (len(text) > self.room)
            self.show(text[: self.room] + ending)
            self.room -= len(text)
        return len(text)


def explain(error: BaseException, filename: str) -> str:
    """The exception, with the line of the student's own code at which it arose."""
    text = f"{type(error).__name__}: {getattr(error, 'msg', None) or error}"[:500]
    if isinstance(error, SyntaxError):
        return f"{text}\nLine {error.lineno}: {(error.text or '').strip()}"
    own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == filename]
    if isinstance(error, ModuleNotFoundError) and sys.platform == "emscripten":
        text = missing_package(error.name or "")
    text += f"\nLine {own[-1].lineno}: {own[-1].line}" if own else ""
    return f"{text}\n{usual_cause(text)}".strip()


def call(function: Any, arguments: Sequence[Any]) -> Outcome:
    """Call on a copy of the arguments, quietly."""
    if function is None or function is ...:
        return {"blank": True}
    try:
        with contextlib.redirect_stdout(Capture()), warnings.catch_warnings(action="ignore"):
            result = function(*copy.deepcopy(arguments))
    except (Exception, SystemExit) as error:
        return {
            "error": explain(error, getattr(getattr(function, "__code__", 0), "co_filename", ""))
        }
    if result is ... or (isinstance(result, str) and result == UNWRITTEN):
        return {"blank": True}
    if result is None:
        return {"odd": "nothing. End it with a return statement; printing is not returning"}
    try:
        return {"value": _plain(result)}
    except (TypeError, ValueError):
        odd = f"a {type(result).__name__}, where numbers were asked for"
        return {"odd": f"{odd}. {usual_cause(odd)}".rstrip(". ")}


def _plain(result: Any) -> Any:
    if isinstance(result, tuple | list) and len(result) < 10:
        return [_plain(part) for part in result]
    values = np.asarray(result)
    if values.dtype.kind not in "biuf" or values.size > MAX_RESULT:
        raise TypeError
    return values.astype(float).tolist()
