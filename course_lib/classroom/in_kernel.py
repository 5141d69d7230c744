"""What runs inside a submission's kernel: its limits, and the calls to the student's answers."""

import contextlib
import json
import pickle
import sys
from pathlib import Path
from typing import Any

from course_lib import exercises
from course_lib.exercises.calling import Capture, call
from course_lib.exercises.questions import as_typed, is_blank

#: The grader leaves arguments in the first of these files, and reads outcomes from the second.
QUESTION, REPLY = "question.pickle", "reply.json"
_FOLDER = Path.cwd()


def prepare(shell: Any, megabytes: int) -> None:
    if sys.platform == "linux":
        import resource

        for limit in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
            resource.setrlimit(limit, (megabytes * 2**20,) * 2)

    def ignore(*args: Any, **kwargs: Any) -> None:
        pass

    sys.stdout = sys.stderr = Capture()
    shell.ast_node_interactivity = "none"
    shell.display_pub.publish = shell._showtraceback = ignore
    # A student's `%pip install` or `!rm` was meant for their own computer.
    shell.system = shell.getoutput = ignore
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    exercises.check = ignore  # type: ignore[assignment]
    shell.events.register("post_run_cell", _note_error)


def _note_error(result: Any) -> None:
    error = result and (result.error_before_exec or result.error_in_exec)
    if error:
        with contextlib.suppress(OSError):
            text = f"{type(error).__name__}: {getattr(error, 'msg', None) or error}"[:300]
            (_FOLDER / REPLY).write_text(json.dumps({"error": text}))


def report(namespace: dict[str, Any], variable: str) -> None:
    """Write down what the variable holds, or what it returns on each set of arguments."""
    cases = pickle.loads((_FOLDER / QUESTION).read_bytes())
    answer = namespace.get(variable)
    reply: dict[str, Any]
    if variable not in namespace:
        reply = {"missing": True}
    elif cases is not None:
        reply = {"outcomes": [call(answer, arguments) for arguments in cases]}
    else:
        reply = {"answer": "" if is_blank(answer) else as_typed(answer)[:200]}
    (_FOLDER / REPLY).write_text(json.dumps(reply))
