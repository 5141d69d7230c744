"""A class list, as Canvas, Moodle or a spreadsheet exports it."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from course_lib._io import tables
from course_lib.classroom import exports
from course_lib.classroom.exports import ColumnRoles

MAX_STUDENTS = 5000
#: What stands in a row of units or a note, and is nobody's id or name.
_REMARK = re.compile(
    r"\W*|[(\[<].*[)\]>]|[#*].*|.*:( .*)?|e\.g\..*|units?|text|string|number|numeric|integer|"
    r"digits|required|optional|total|(last|surname)\W+(first|given)( name)?",
    re.I | re.S,
)
_PROSE = {"the", "this", "these", "not", "please", "is", "are", "as", "from", "for", "by", "only"}


class Student(NamedTuple):
    id: str
    row: list[str]
    #: Everything that a file might be named after, as ``squash`` gives it.
    aliases: list[str]
    #: Whether the newest export of the class lacks them.
    left: bool = False


@dataclass(frozen=True)
class Roster:
    headings: list[str]
    students: list[Student]
    #: Canvas's Points Possible row.
    possible: list[str] = field(default_factory=list)
    #: Whatever the instructor should know about how the file was read.
    notes: list[str] = field(default_factory=list)

    @cached_property
    def enrolled(self) -> list[Student]:
        return [student for student in self.students if not student.left]

    @cached_property
    def layout(self) -> ColumnRoles:
        return exports.layout(self.headings, [student.row for student in self.enrolled])

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[str]]:
        index: dict[tuple[str, str], list[str]] = {}
        for id, _, aliases, _ in self.students:
            keys = {("id", id), ("folded", id.casefold())}
            keys |= {("alias", alias) for alias in aliases}
            keys |= {("number", alias.lstrip("0")) for alias in aliases if alias.isdigit()}
            for key in keys:
                index.setdefault(key, []).append(id)
        return index

    def find(self, text: str) -> list[str]:
        """The ids that a typed id, address or name could mean, by the closest kind of match."""
        text = _whole(text.strip())
        if not squash(text):
            return list(self._index.get(("id", text), []))
        keys = [
            *(("id", text), ("folded", text.casefold()), ("alias", squash(text))),
            *(("number", squash(text).lstrip("0")), ("alias", squash(text.partition("@")[0]))),
        ]
        return next((list(self._index[key]) for key in keys if key in self._index), [])

    def name(self, student: Student) -> str:
        return next((_joined(student.row, columns) for columns in self.layout.names), "")


def full_names(roster: Roster | None) -> dict[str, str]:
    return {s.id: roster.name(s) for s in roster.students} if roster else {}


def labels(roster: Roster | None) -> dict[str, str]:
    """For a person to read, since a learning system's own ids mean nothing to anyone."""
    names = full_names(roster)
    return {id: f"{name} ({id})" for id, name in names.items() if name not in ("", id)}


def to_json(roster: Roster) -> str:
    return json.dumps([roster.headings, roster.students, roster.possible, roster.notes])


def from_json(stored: str | bytes | list[Any]) -> Roster:
    """From ``to_json``'s text, or the list that it spells. Formats 1 and 2 hold two items."""
    headings, students, *rest = stored if isinstance(stored, list) else json.loads(stored)
    return Roster(headings, [Student(*student) for student in students], *rest)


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
    table = tables.read(path, exports.HEADINGS)
    for heading in exports.HEADINGS:
        table.find(heading)  # refuses two columns of one name
    numbered, possible, notes = _student_rows(table)
    rows = list(numbered.values())
    if not 0 < len(rows) <= MAX_STUDENTS:
        raise ValueError(f"{path.name} lists {len(rows)} students; it needs 1 to {MAX_STUDENTS}.")
    layout = exports.layout(table.headings, rows)
    # Moodle numbers its participants afresh for each assignment, so anything else is a better id.
    choices = [*([i] for i in layout.codes), *layout.names, *[[0]] * (layout.system == "worksheet")]
    if not choices or any(map(exports.EMAIL.fullmatch, table.headings)):
        raise ValueError(
            f"{path.name} has no column that names the students. Its headings are "
            f"{', '.join(table.headings)}. Call one of them student, id, email or name."
        )
    options = {
        " and ".join(table.headings[i] for i in columns): [_joined(row, columns) for row in rows]
        for columns in choices
    }
    ids = next((v for v in options.values() if all(v) and len(set(v)) == len(v)), None)
    if ids is None:
        heading, values = max(options.items(), key=lambda option: len(set(option[1])))
        at = next(i for i, value in enumerate(values) if not value or value in values[:i])
        problem = f"repeats {values[at]!r}" if values[at] else "is empty"
        raise ValueError(
            f"In row {list(numbered)[at]} of {path.name}, {heading} {problem}. "
            "Each student needs one row, with an identifier of their own."
        )
    accented = [value for values in options.values() for value in values if not value.isascii()]
    if table.guessed and (accented := accented + [h for h in table.headings if not h.isascii()]):
        notes.append(
            f"{path.name} is not UTF-8, so it was read as {table.guessed}. If {accented[0]!r} is "
            "misspelt, save the file as CSV UTF-8 and give it to `stein grade` with --roster."
        )
    students = [
        Student(ids[i], row, _aliases([values[i] for values in options.values()]))
        for i, row in enumerate(rows)
    ]
    return Roster(table.headings, students, possible, notes)


def _whole(text: str) -> str:
    """A spreadsheet may have turned the identifier 101 into 101.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def _joined(row: Sequence[str], columns: list[int]) -> str:
    return _whole(" ".join(row[i] for i in columns).strip())


def _student_rows(table: tables.Table) -> tuple[dict[int, list[str]], list[str], list[str]]:
    """The students' rows by their place in the file, Canvas's points, and what was left out."""
    rows = dict(zip(table.numbers, table.rows, strict=True))
    layout = exports.layout(table.headings, list(rows.values()))
    possible: list[str] = []
    notes = []
    if layout.system == "canvas":
        for number, row in list(rows.items()):
            if "points possible" in (tables.fold(row[i]) for i in layout.identity):
                possible = rows.pop(number)
            elif not any(row[i] for i in layout.identity):
                del rows[number]
        # A school whose logins are all hashes has no such sign of it.
        if len(tests := [n for n, row in rows.items() if _is_test_student(row, layout)]) == 1:
            del rows[tests[0]]
    edges = dict.fromkeys([*list(rows)[:3], *list(rows)[-3:]]) if layout.identity else {}
    for number in edges:
        if _is_remark(rows[number], rows, layout.identity, table.headings):
            text = ", ".join(filter(None, rows.pop(number)))[:60]
            notes.append(f"Row {number} of {table.name} is no student, and was left out: {text!r}.")
    return rows, possible, notes


def _is_test_student(row: list[str], layout: ColumnRoles) -> bool:
    """Student View's stand-in has a translated name, and a hash for its login."""
    hashed = re.fullmatch(r"[0-9a-f]{40}", "".join(row[i] for i in layout.codes[1:]))
    return bool(hashed) or squash(_joined(row, layout.names[0])) in ("studenttest", "teststudent")


def _is_remark(
    row: list[str], rows: dict[int, list[str]], columns: list[int], headings: list[str]
) -> bool:
    """Whether no cell that should say who this is could be an id or a name."""

    full = len(columns) > 1 and all(row[i] for i in columns)

    def coded(cell: str) -> bool:
        return bool(re.fullmatch(r"\S*[\d@]\S*", cell))

    def describes(i: int) -> bool:
        cell, words = row[i], row[i].split()
        prose = len(words) > 2 and _PROSE.intersection(words)
        if prose or _REMARK.fullmatch(cell) or tables.fold(cell) == tables.fold(headings[i]):
            return True
        among_codes = sum(coded(other[i]) for other in rows.values()) > len(rows) / 2
        return among_codes and not coded(cell) and (len(words) > 1 or full)

    # Further down, a row with no id or name is a student whose id was forgotten.
    said = any(row[i] for i in columns) or row is next(iter(rows.values()))
    return said and all(map(describes, columns))


def _aliases(values: list[str]) -> list[str]:
    forms = set(values)
    for value in values:
        forms.add(value.partition("@")[0])
        forms.add(" ".join(value.split(",")[::-1]))
        forms.add(" ".join(value.rsplit(maxsplit=1)[::-1]))
        forms.add(" ".join(value.split(maxsplit=1)[::-1]))
    return sorted({squash(form) for form in forms} - {""})


def refreshed(old: Roster | None, fresh: Roster) -> Roster:
    """The fresh rows under the ids already in use, followed by the students who have left."""
    if old is None:
        return fresh
    before = _pair(old, fresh)
    students = [
        Student(was.id, new.row, sorted({*was.aliases, *new.aliases}))
        if (was := before.get(new.id))
        else new
        for new in fresh.students
    ]
    stayed = {student.id for student in before.values()}
    for student in old.students:
        if student.id not in stayed:
            cells = dict(zip(old.headings, student.row, strict=True))
            row = [cells.get(heading, "") for heading in fresh.headings]
            students.append(student._replace(row=row, left=True))
    notes = [] if before else ["The new roster shares no student with the old. Is it this class's?"]
    return Roster(fresh.headings, students, fresh.possible, fresh.notes + notes)


def _pair(old: Roster, fresh: Roster) -> dict[str, Student]:
    """Each fresh id's earlier self: by any id or address that only they share, then by name."""

    def codes(roster: Roster, student: Student) -> dict[str, str]:
        layout = roster.layout
        return {
            "email" if i == layout.email else tables.fold(roster.headings[i]): value
            for i in layout.codes
            if (value := _whole(student.row[i]).casefold().lstrip("0"))
        }

    def same_id(roster: Roster, student: Student) -> set[str]:
        return {student.id}

    def same_code(roster: Roster, student: Student) -> set[str]:
        number = student.row[:1] if roster.layout.system == "worksheet" else []
        return {*codes(roster, student).values(), *number}

    def same_alias(roster: Roster, student: Student) -> set[str]:
        return set(student.aliases)

    def owned(
        roster: Roster, done: set[str], keys: Callable[[Roster, Student], set[str]]
    ) -> dict[str, Student]:
        held = [(key, s) for s in roster.students if s.id not in done for key in keys(roster, s)]
        count = Counter(key for key, _ in held)
        return {key: student for key, student in sorted(held) if count[key] == 1}

    paired: dict[str, Student] = {}
    used: set[str] = set()
    for keys in (same_id, same_code, same_alias):
        earlier = owned(old, used, keys)
        for key, new in owned(fresh, set(paired), keys).items():
            if (was := earlier.get(key)) and was.id not in used and new.id not in paired:
                ours, theirs = codes(old, was), codes(fresh, new)
                namesake = any(ours[k] != theirs[k] for k in ours.keys() & theirs.keys())
                if keys is not same_alias or not namesake:
                    paired[new.id] = was
                    used.add(was.id)
    return paired
