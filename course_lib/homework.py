"""A student's own data for the assessment problems in a handout. It needs NumPy alone."""

import re
import textwrap
import unicodedata
from typing import Any

import numpy as np

from course_lib.examples.samples import DRAWS, Luck, Sample


class MissingId(ValueError):
    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback."""
        return [str(self)]


def canonical(student_id: object) -> str:
    """An id as the draw sees it: letters and digits, with no case, accents or leading zeros.

    Examples
    --------
    >>> canonical(" Zoë O'Neil"), canonical("007"), canonical(7), canonical(None)
    ('zoeoneil', '7', '7', '')
    """
    if student_id is None or student_id is ...:
        return ""
    text = unicodedata.normalize("NFKD", str(student_id)).casefold().strip()
    # A spreadsheet may have turned 101 into 101.0.
    kept = "".join(filter(str.isalnum, re.sub(r"^(\d+)\.0$", r"\1", text)))
    return kept.lstrip("0") or kept[:1]


def draw(handout: str, problem: str, student_id: object) -> Sample:
    """The sample that a handout's code, a problem's name and an id lead to, on any computer."""
    if problem not in DRAWS:
        raise ValueError(
            f"There is no problem named {problem!r}. Copy this cell afresh from the handout, "
            "and if that does not help, upgrade the course."
        )
    return DRAWS[problem](Luck(f"{handout} {problem} {canonical(student_id)}"))


def data(handout: str, problem: str, student_id: object) -> tuple[Any, ...]:
    """Print a student's data for a problem, and return them in the order printed."""
    if not canonical(student_id):
        raise MissingId(
            "Your data depend on your student id. Give it at the top (in a notebook, between "
            'the quotes of student_id = "", and run that cell). Then run this again.'
        )
    given = draw(handout, problem, student_id)
    print(f"Data for {student_id}. {given.about}.")
    for name, value in given.data.items():
        print(textwrap.fill(f"{name} = {value}", 80, subsequent_indent=" " * (len(name) + 4)))
    return tuple(np.array(v) if isinstance(v, list) else v for v in given.data.values())
