"""Recognise what Canvas and Moodle export: a class list's columns, and a download's file names."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from course_lib._io.tables import fold

#: Headings that can identify a student, best first.
_CODES = [
    *("student", "id", "student id", "identifier", "id number", "student number", "sis user id"),
    *("username", "user", "login", "sis login id", "email", "email address", "e mail"),
]
_NAMES = ["name", "full name", "student name"]
_GIVEN_NAMES = ["first name", "given name", "firstname"]
_SURNAMES = ["last name", "surname", "family name", "lastname"]
HEADINGS = [*_CODES, *_NAMES, *_GIVEN_NAMES, *_SURNAMES]

EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
#: Moodle translates the word before a participant's number.
_PARTICIPANT = re.compile(r"(?P<word>\D+)\d+")
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_TIME = re.compile(r"'?-|.{6,60}\d[:.h]\d\d.{0,20}")

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<user>\d+)_assignsubmission_.*")
_CANVAS = re.compile(
    r"(?:(?P<name>[\w-]+?)_)??(?P<late>LATE_)?(?P<user>anon_[a-z\d]{5}|\d+)"
    r"_(?:(?P<upload>[1-9]\d*)_.+|(?:text|link)\.html)",
    re.I,
)
#: Two numbers that are a person's own: a small one, a padded one, a year or a date.
_HOMEMADE = re.compile(r"(\d|0\d+|20[2-4]\d[01]\d[0-3]\d)_\d*|\d+_(\d\d?|20[2-4]\d)")


class Worksheet(NamedTuple):
    """Where a Moodle grading worksheet keeps what its importer needs."""

    grade: int
    maximum: int
    submitted: int | None
    marked: int


class ColumnRoles(NamedTuple):
    """Which of a class list's columns say what."""

    system: Literal["canvas", "worksheet", "participants", "plain"]
    codes: list[int]  #: ids, logins and addresses, best first
    names: list[list[int]]  #: a whole name's column, or a given name's and a surname's
    email: int | None
    worksheet: Worksheet | None = None

    @property
    def identity(self) -> list[int]:
        number = [0] if self.system == "worksheet" else []
        return sorted({*number, *self.codes, *(i for name in self.names for i in name)})


def layout(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> ColumnRoles:
    folded = [fold(heading) for heading in headings]
    columns = [[row[i] for row in rows] for i in range(len(headings))]

    def present(wanted: list[str]) -> list[int]:
        return [folded.index(heading) for heading in wanted if heading in folded]

    codes, names = present(_CODES), [[i] for i in present(_NAMES)]
    names += [[*pair] for pair in zip(present(_GIVEN_NAMES), present(_SURNAMES), strict=False)]
    addresses = [i for i in [*codes, *range(len(headings))] if _holds_addresses(columns[i])]
    name = present(["student"]) or present(["firstname", "lastname"])
    if name and {"id", "section"} <= set(folded):
        codes = present(["id", "sis user id", "sis login id"])
        return ColumnRoles(
            "canvas", codes, [name], next((i for i in addresses if i in codes), None)
        )
    email = next(iter(addresses), None)
    sheet = _worksheet(columns)
    if sheet or (folded[:1] == ["identifier"] and "grade" in folded and _numbered(columns[0])):
        # Between the name and the status come whichever ids the site shows its teachers.
        end = sheet.grade - 1 if sheet else 0
        codes += [i for i in range(2, end) if _holds_codes(columns[i])]
        codes = [i for i in dict.fromkeys(codes) if i]
        return ColumnRoles("worksheet", codes, [[1]] if end > 1 else names, email, sheet)
    if email is not None and not codes:
        codes = [email]
        # Moodle's participants list opens with the two names in every language.
        if not names and email > 1 and not re.search(r"\d", "".join(columns[0] + columns[1])):
            names = [[0, 1]]
    moodle = [0, 1] in names and email is not None and not present(_CODES[:4])
    return ColumnRoles("participants" if moodle else "plain", codes, names, email)


def _holds_addresses(cells: list[str]) -> bool:
    return 2 * sum(bool(EMAIL.fullmatch(cell)) for cell in cells) >= sum(map(bool, cells)) > 0


def _holds_codes(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return len(set(filled)) == len(filled) > 0 and " " not in "".join(filled)


def _numbered(cells: list[str]) -> bool:
    words = {match and match["word"] for match in map(_PARTICIPANT.fullmatch, cells)}
    return len(words) == 1 and None not in words


def _worksheet(columns: list[list[str]]) -> Worksheet | None:
    """Headings are translated, so go by the order: grade, one maximum for all, then the times."""
    if not columns or not _numbered(columns[0]):
        return None
    for at in reversed(range(3, len(columns))):
        if len(set(columns[at])) == 1 and _NUMBER.fullmatch(columns[at][0]):
            later = range(at + 2, len(columns))
            times = [i for i in later if all(map(_TIME.fullmatch, columns[i]))][:2]
            if times:
                return Worksheet(at - 1, at, times[0] if times[1:] else None, times[-1])
    return None


class Label(NamedTuple):
    """What an LMS says in the name that it gives to a student's file or folder."""

    system: Literal["canvas", "moodle"]
    name: str
    user: str
    upload: int = 0
    late: bool = False
    #: Whether the numbers are unlike those that people put in names, as in ``hw_1_2_final``.
    sure: bool = True

    @property
    def anonymous(self) -> bool:
        return self.user.startswith("anon_")


def label(path: PurePosixPath) -> Label | None:
    """The outermost label, since whatever lies inside it was named by the student."""
    labels = []
    for part in path.parts:
        if match := _MOODLE.fullmatch(part):
            labels.append(Label("moodle", match["name"], match["user"]))
        # Canvas names files, never folders.
        elif (part == path.name or part.lower().endswith(".zip")) and (
            match := _CANVAS.fullmatch(part)
        ):
            name, user, upload = match["name"] or "", match["user"], int(match["upload"] or 0)
            late, anonymous = bool(match["late"]), not user.isdigit()
            homemade = _HOMEMADE.fullmatch(f"{user}_{match['upload'] or ''}")
            sure = late or anonymous or bool(name and not homemade)
            labels.append(Label("canvas", name, user, upload, late, sure))
    return max(labels, key=lambda found: found.sure, default=None)
