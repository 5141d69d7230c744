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

#: ``{"value": numbers in lists}``, ``{"error": text}``, ``{"odd": text}`` or ``{"blank": True}``
Outcome = dict[str, Any]
#: The most numbers that a function may return.
MAX_RESULT = 100_000
#: What a starter returns. Its demonstration prints this, so it has to read well.
UNWRITTEN = "not written yet"
_INSTEAD = {
    "pandas": "In place of datasets.load(name), use datasets.columns(name), which gives a "
    "dictionary of arrays. In place of fit.table(), use print(fit), fit.estimate or "
    "fit.interval().",
    "scipy": "For the normal distribution use statistics.NormalDist; for log-gamma, math.lgamma; "
    "for linear algebra, np.linalg; and for a root or a minimum, a fine grid with np.argmin.",
    "matplotlib": "Print a few of the numbers instead. When a sequence of yours is wrong, Check "
    "draws it beside the right one.",
}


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
        text = missing_from_page(error.name or "")
    return f"{text}\nLine {own[-1].lineno}: {own[-1].line}" if own else text


def missing_from_page(module: str) -> str:
    package = module.partition(".")[0]
    return (
        f"This needs {package}, but the page has only NumPy, the standard library and course_lib. "
        f"{_INSTEAD.get(package, 'Check the spelling.')} SciPy, pandas and matplotlib all work in "
        "the chapter's notebook: see “Download the notebook”, at the top of this page."
    )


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
        return {"odd": f"a {type(result).__name__} that is not the numbers asked for"}


def _plain(result: Any) -> Any:
    if isinstance(result, tuple | list) and len(result) < 10:
        return [_plain(part) for part in result]
    values = np.asarray(result)
    if values.dtype.kind not in "biuf" or values.size > MAX_RESULT:
        raise TypeError
    return values.astype(float).tolist()
