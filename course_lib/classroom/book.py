"""The book's source, as the package carries it: the chapters, in order, and its address."""

import json
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import yaml

from course_lib._io.resources import locate
from course_lib.classroom import problems
from course_lib.exercises import Exercise, of_chapter

#: A Markdown cell that holds only this marks an exercise's place in a chapter.
PLACE = re.compile(r":::\{exercise\} (\S+)\n:::")


@dataclass(frozen=True)
class BookCell:
    kind: str
    source: str
    tags: list[str]


@dataclass(frozen=True)
class Chapter:
    name: str
    number: int

    @cached_property
    def cells(self) -> list[BookCell]:
        text = (locate("chapters") / f"{self.name}.ipynb").read_text(encoding="utf-8")
        return [
            BookCell(cell["cell_type"], "".join(cell["source"]), cell["metadata"].get("tags", []))
            for cell in json.loads(text)["cells"]
        ]

    @property
    def title(self) -> str:
        return self.cells[0].source.splitlines()[0].removeprefix("# ")

    @property
    def exercises(self) -> list[Exercise]:
        """In the order in which a reader meets them."""
        by_name = {exercise.name: exercise for exercise in of_chapter(self.name)}
        return [by_name[m[1]] for cell in self.cells if (m := PLACE.fullmatch(cell.source))]

    @property
    def assignable(self) -> list[Exercise]:
        return [*self.exercises, *problems.of_chapter(self.name)]

    @property
    def _aims(self) -> str:
        return self.cells[0].source.partition("In this chapter (about ")[2]

    @property
    def minutes(self) -> int:
        """The reading time that the chapter's opening box gives."""
        return int(self._aims.split()[0])

    @property
    def prerequisites(self) -> list[str]:
        """The chapters that its opening box links to."""
        return re.findall(r"\]\(([\w-]+)\.ipynb\)", self._aims)

    @property
    def teaching_notes(self) -> str:
        return next(cell.source for cell in self.cells if "teaching" in cell.tags)


def _settings(name: str) -> Any:
    return yaml.safe_load(locate(name).read_text(encoding="utf-8"))


@cache
def chapters() -> dict[str, Chapter]:
    files = [page["file"] for part in _settings("_toc.yml")["parts"] for page in part["chapters"]]
    names = [file.removeprefix("chapters/") for file in files if file.startswith("chapters/")]
    return {name: Chapter(name, number) for number, name in enumerate(names, 1)}


@cache
def repository() -> str:
    """The book's repository, from ``_config.yml``; empty until that is set."""
    return _settings("_config.yml")["repository"]["url"].rstrip("/").removesuffix(".git")
