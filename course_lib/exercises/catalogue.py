"""Find exercises by chapter or by name."""

import difflib
import importlib
import pkgutil
from collections.abc import Iterator
from typing import Any

from course_lib.exercises import chapters
from course_lib.exercises.base import Exercise, Verdict


def of_chapter(chapter: str) -> list[Exercise]:
    """The exercises of a chapter, which is named as its notebook is."""
    return importlib.import_module(f"{chapters.__name__}.{chapter.replace('-', '_')}").EXERCISES


def everything() -> Iterator[Exercise]:
    for module in pkgutil.iter_modules(chapters.__path__):
        yield from of_chapter(module.name)


def find(name: str) -> Exercise:
    for exercise in everything():
        if exercise.name == name:
            return exercise
    near = difflib.get_close_matches(name, [exercise.name for exercise in everything()], 1)
    advice = f" Did you mean {near[0]!r}?" if near else ""
    raise ValueError(f"There is no exercise named {name!r}.{advice}")


def check(name: str, answer: Any) -> Verdict:
    """Check a function, a number or a letter, and say what went wrong if anything did."""
    return find(name).check(answer)
