"""A class list, as Canvas, Moodle or a spreadsheet exports it."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from course_lib import tables

MAX_STUDENTS = 5000
#: Headings that can identify a student, best first.
_IDENTIFIERS = [
    *("student", "id", "student id", "identifier", "id number", "student number", "sis user id"),
    *("username", "user", "login", "sis login id", "email", "email address", "e mail"),
    *("name", "full name", "student name"),
]
_GIVEN_NAMES, _SURNAMES = ["first name", "given name"], ["last name", "surname", "family name"]


class Student(NamedTuple):
    id: str
    row: list[str]
    #: Everything that a file might be named after, as ``squash`` gives it.
    aliases: list[str]


class Roster(NamedTuple):
    headings: list[str]
    students: list[Student]


def squash(text: str) -> str:
    """Letters and digits only, without case or accents, as in the names of downloaded files."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())


def file_names(ids: list[str]) -> dict[str, str]:
    """A name for each student that is safe, and distinct, on any file system."""
    names: dict[str, str] = {}
    taken = {"con", "prn", "aux", "nul"}
    for student in ids:
        name = base = re.sub(r"[^\w@.-]+", "-", student).strip(".-")[:60] or "student"
        while name.casefold() in taken:
            name = f"{base}-{len(taken)}" if name == base else f"{name}x"
        taken.add(name.casefold())
        names[student] = name
    return names


def read_roster(path: Path) -> Roster:
    table = tables.read(path, [*_IDENTIFIERS, *_GIVEN_NAMES, *_SURNAMES])

    def present(headings: list[str]) -> list[int]:
        return [i for heading in headings if (i := table.find(heading)) is not None]

    # Canvas puts rows about its assignments among the students, and their names under "Student".
    canvas = len(present(["student", "id", "section"])) == 3
    numbered = [
        (number, row)
        for number, row in zip(table.numbers, table.rows, strict=True)
        if not (canvas and tables.fold(row[present(["student"])[0]]) in ("", "points possible"))
    ]
    rows = [row for _, row in numbered]
    if not 0 < len(rows) <= MAX_STUDENTS:
        raise ValueError(f"{path.name} lists {len(rows)} students; it needs 1 to {MAX_STUDENTS}.")
    columns = present(["id", *_IDENTIFIERS] if canvas else _IDENTIFIERS)
    # A spreadsheet may have turned the identifier 101 into 101.0.
    options = {
        table.headings[i]: [re.sub(r"^(\d+)\.0$", r"\1", row[i]) for row in rows] for i in columns
    }
    for given, surname in zip(present(_GIVEN_NAMES), present(_SURNAMES), strict=False):
        options["first and last name"] = [f"{row[given]} {row[surname]}".strip() for row in rows]
    if not options:
        raise ValueError(
            f"{path.name} has no column that names the students. Its headings are "
            f"{', '.join(table.headings)}. Call one of them student, id, email or name."
        )
    ids = next((v for v in options.values() if all(v) and len(set(v)) == len(v)), None)
    if ids is None:
        heading, values = max(options.items(), key=lambda option: len(set(option[1])))
        at = next(i for i, value in enumerate(values) if not value or value in values[:i])
        problem = f"repeats {values[at]!r}" if values[at] else "is empty"
        raise ValueError(
            f"In row {numbered[at][0]} of {path.name}, {heading} {problem}. "
            "Each student needs one row, with an identifier of their own."
        )
    students = [
        Student(ids[i], row, _aliases([values[i] for values in options.values()]))
        for i, row in enumerate(rows)
    ]
    return Roster(table.headings, students)


def _aliases(values: list[str]) -> list[str]:
    forms = set(values)
    for value in values:
        forms.add(value.partition("@")[0])
        forms.add(" ".join(value.split(",")[::-1]))
        forms.add(" ".join(value.rsplit(maxsplit=1)[::-1]))
    return sorted({squash(form) for form in forms} - {""})
