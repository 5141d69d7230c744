"""Exercises and their checks. They also run in the reader's browser, so they need NumPy alone.

Each chapter has a module in ``chapters``, whose ``EXERCISES`` hold everything about its
exercises. The page, the student's notebook and the grader are all made from those.
"""

from course_lib.exercises.base import Exercise, Verdict
from course_lib.exercises.catalogue import check, find, of_chapter
from course_lib.exercises.code import Code
from course_lib.exercises.diagnosis import Mistake
from course_lib.exercises.questions import Choice, Number, Option, Written

__all__ = [
    "Choice",
    "Code",
    "Exercise",
    "Mistake",
    "Number",
    "Option",
    "Verdict",
    "Written",
    "check",
    "find",
    "of_chapter",
]
