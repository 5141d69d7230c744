"""Call a student's function, and put what happened in a form that can be sent as JSON."""

import contextlib
import copy
import io
import traceback
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

#: ``{"value": numbers in lists}``, ``{"error": text}``, ``{"odd": text}`` or ``{"blank": True}``
Outcome = dict[str, Any]
#: The most numbers that a function may return.
MAX_RESULT = 100_000


class Capture(io.TextIOBase):
    """Keeps the start of what is printed, however much that is."""

    LIMIT = 10_000

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) <= self.LIMIT:
            self.text += text[: self.LIMIT + 1]
            if len(self.text) > self.LIMIT:
                self.text = self.text[: self.LIMIT] + "\n… (the rest of the output was dropped)"
        return len(text)


def explain(error: BaseException, filename: str) -> str:
    """The exception, with the line of the student's own code at which it arose."""
    text = f"{type(error).__name__}: {getattr(error, 'msg', None) or error}"[:500]
    if isinstance(error, SyntaxError):
        return f"{text}\nLine {error.lineno}: {(error.text or '').strip()}"
    own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == filename]
    return f"{text}\nLine {own[-1].lineno}: {own[-1].line}" if own else text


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
    if result is ...:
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
