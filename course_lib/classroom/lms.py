"""What goes back to Canvas or Moodle: one grade for each student, and their feedback's name."""

import difflib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from course_lib._io import tables
from course_lib.classroom import exports
from course_lib.classroom.roster import Roster, Student, file_names, full_names, squash

_ASSIGNMENT = re.compile(r"(?P<name>.*?)\s?[(\uff08](?P<id>\d+)[)\uff09]$")
_CANVAS_IDS = ["ID", "SIS User ID", "SIS Login ID", "Section"]
_UNTITLED = "Stein homework"
_Upload = tuple[list[list[str]], str]


class Grade(NamedTuple):
    score: float
    possible: float  #: 0 for a student who is excused

    @property
    def counts(self) -> bool:
        return self.possible > 0

    def out_of(self, maximum: float) -> float:
        return max(self.score, 0) / self.possible * maximum


def import_file(
    roster: Roster | None, grades: Mapping[str, Grade], *, title: str, column: str | None
) -> tuple[str, str]:
    """A CSV file that sets this one grade and nothing else, and how to upload it."""
    system = roster.layout.system if roster else "plain"
    if column and system != "canvas":
        raise ValueError(
            f"There is no Canvas column {column!r}, since the roster is not a Canvas gradebook. "
            "Export the gradebook and give it with --roster, or leave out --column."
        )
    students = [s for s in roster.enrolled if s.id in grades] if roster else []
    ids = [student.id for student in students] if roster else list(grades)
    total = max((grade.possible for grade in grades.values()), default=0)
    title = " ".join(title.split())
    if roster and system == "canvas":
        rows, advice = _canvas(roster, students, grades, total, title, column)
    elif roster and roster.layout.worksheet:
        rows, advice = _worksheet(roster, roster.layout.worksheet, students, grades)
    elif roster and system != "plain" and roster.layout.email is not None:
        rows, advice = _gradebook(
            roster, roster.layout.email, students, grades, total, title or _UNTITLED
        )
    else:
        rows = [["student", "grade"], *([id, _cell(grades[id], total)] for id in ids)]
        advice = f"It holds each student's grade out of {_text(total)}."
    if roster and system == "worksheet" and not roster.layout.worksheet:
        advice += (
            " The worksheet lacks a maximum grade or a column of times, so Moodle would not take "
            "it back. Grade the assignment in points, and give its whole worksheet with --roster."
        )
    advice += _naming("Left out, as not on the roster", sorted(grades.keys() - ids))
    return tables.to_csv(rows), " ".join([advice, *(roster.notes if roster else [])])


def _text(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def _cell(grade: Grade, maximum: float) -> str:
    return _text(grade.out_of(maximum)) if grade.counts else "EX"


def _number(cell: str) -> float:
    """Both systems put the decimal mark last, whichever it is."""
    whole, decimals = re.sub(r"[.,](\d{1,2}|0+)$", r"|\1", cell).partition("|")[::2]
    digits = re.sub(r"\D", "", whole)
    return float(f"0{digits}.{decimals}")


def _naming(reason: str, ids: Sequence[str]) -> str:
    more = f" and {len(ids) - 10} more" * (len(ids) > 10)
    return f" {reason}: {', '.join(ids[:10])}{more}." if ids else ""


def _canvas_column(headings: list[str], title: str, column: str | None) -> int | None:
    columns = {i: match for i, h in enumerate(headings) if (match := _ASSIGNMENT.fullmatch(h))}
    if not (wanted := column or title):
        return None
    # Punctuation is forgiven last, since "HW 1.1" is not "HW 11".
    for form in (tables.fold, _words):
        found = [
            i
            for i, match in columns.items()
            if form(wanted) in map(form, [match[0], match["name"], *[match["id"]] * bool(column)])
        ]
        if len(found) == 1:
            return found[0]
        if found:
            raise ValueError(
                f"Canvas has {len(found)} assignments called {wanted!r}: "
                f"{', '.join(headings[i] for i in found)}. Choose one, as with "
                f'--column "{headings[found[0]]}".'
            )
    if not column:
        return None
    known = [match[0] for match in columns.values()]
    near = difflib.get_close_matches(column, known, 10, cutoff=0)
    raise ValueError(
        f"The roster has no Canvas assignment {column!r}. "
        + (f"The nearest are {', '.join(map(repr, near))}. " if near else "")
        + "If it is new, publish it, export the gradebook again and give that with --roster."
    )


def _words(text: str) -> str:
    return squash(re.sub(r"(?<=\d)\W+(?=\d)", "x", text))


def _canvas(
    roster: Roster,
    students: list[Student],
    grades: Mapping[str, Grade],
    total: float,
    title: str,
    column: str | None,
) -> _Upload:
    at = _canvas_column(roster.headings, title, column)
    advice = "In Canvas, choose Grades, then Import."
    if at is None:
        # Canvas would take a closing "(2)" for the number of an assignment to write over.
        heading, maximum = re.sub(r"\((\d+)\)$", r"\1", title or _UNTITLED), total
        advice += (
            f" It will offer to add {heading!r}, out of {_text(total)}. To fill an assignment "
            "that is there already, on its own scale, grade again with --column."
        )
    elif not roster.possible:
        raise ValueError(
            f"The roster does not say how many points {roster.headings[at]!r} is worth. Export "
            "the gradebook again, and give it with --roster, with its Points Possible row."
        )
    else:
        heading = _ASSIGNMENT.sub(r"\g<name> (\g<id>)", roster.headings[at])
        maximum = _number(roster.possible[at])
        advice += f" It fills {heading!r}, out of {_text(maximum or total)}."
    folded = [tables.fold(own) for own in roster.headings]
    points = _text(maximum) if maximum else ""
    rows = [["Student", *_CANVAS_IDS, heading], ["Points Possible", *[""] * 4, points]]
    for student in students:
        cells = dict(zip(folded, student.row, strict=True))
        # Canvas accepts a name in two columns only where an administrator allows it.
        name = ", ".join(student.row[i] for i in reversed(roster.layout.names[0]))
        ids = [cells.get(tables.fold(own), "") for own in _CANVAS_IDS]
        rows.append([name, *ids, _cell(grades[student.id], maximum or total)])
    return rows, advice


def _excusals(students: list[Student], grades: Mapping[str, Grade]) -> str:
    excused = [student.id for student in students if not grades[student.id].counts]
    return _naming("Moodle cannot import an excusal, so exclude these in its gradebook", excused)


def _worksheet(
    roster: Roster, sheet: exports.Worksheet, students: list[Student], grades: Mapping[str, Grade]
) -> _Upload:
    shown = roster.enrolled[0].row[sheet.maximum]
    maximum, mark = _number(shown), "," if "," in shown else "."
    kept = [*roster.layout.identity, sheet.grade, sheet.maximum, sheet.marked]
    rows, capped = [[roster.headings[i] for i in kept]], []
    for student in students:
        if grades[student.id].counts:
            points, cells = grades[student.id].out_of(maximum), list(student.row)
            capped += [student.id] * (round(points, 2) > maximum)
            cells[sheet.grade] = _text(min(points, maximum)).replace(".", mark)
            rows.append([cells[i] for i in kept])
    advice = (
        f'In the Moodle assignment that the worksheet came from, choose "Upload grading '
        f'worksheet"; grades are out of {_text(maximum)}. To replace grades given since you '
        'downloaded it, tick "Allow updating records that have been modified more recently".'
    )
    advice += _naming("Cut to the maximum, above which Moodle skips a grade", capped)
    return rows, advice + _excusals(students, grades)


def _gradebook(
    roster: Roster,
    key: int,
    students: list[Student],
    grades: Mapping[str, Grade],
    total: float,
    title: str,
) -> _Upload:
    """One user that Moodle cannot find cancels the whole import."""
    holders = Counter(student.row[key] for student in roster.enrolled)
    rows, unknown = [[roster.headings[key], title]], []
    for student in students:
        address = student.row[key]
        if not address or holders[address] > 1 or tables.as_text(address) != address:
            unknown.append(student.id)
        elif grades[student.id].counts:
            rows.append([address, _cell(grades[student.id], total)])
    advice = (
        f"In Moodle, first set the item's maximum grade to {_text(total)}. Then choose Grades, "
        f"Import, and map {roster.headings[key]!r} to the email address and {title!r} to the item."
    )
    advice += _naming("Enter by hand, for want of an address of their own", unknown)
    return rows, advice + _excusals(students, grades)


def identity(roster: Roster | None) -> tuple[list[str], dict[str, list[str]]]:
    """The columns that say who a student is, and no marks."""
    if roster is None:
        return [], {}
    groups = ("section", "group", "groups")
    sections = [i for i, heading in enumerate(roster.headings) if tables.fold(heading) in groups]
    kept = sorted({*roster.layout.identity, *sections})
    cells = {student.id: [student.row[i] for i in kept] for student in roster.students}
    return [roster.headings[i] for i in kept], cells


def email(roster: Roster | None) -> dict[str, str]:
    if roster is None or (at := roster.layout.email) is None:
        return {}
    return {s.id: s.row[at] for s in roster.students if exports.EMAIL.fullmatch(s.row[at])}


def late(roster: Roster | None) -> set[str]:
    """Those whose status in a Moodle worksheet, in any language, gives a span of time.

    So does that of work that is overdue, which has no time of submission, and an extension's,
    which has a year.
    """
    if roster is None or not (sheet := roster.layout.worksheet) or sheet.submitted is None:
        return set()
    return {
        student.id
        for student in roster.enrolled
        if student.row[sheet.submitted].strip("'-")
        for cell in student.row[1 : sheet.grade]
        for remark in cell.split(" - ")[1:]
        if re.search(r"\d [^\W\d]", remark) and not re.search(r"\d{4}", remark)
    }


def _participants(roster: Roster | None) -> dict[str, str]:
    """Each student's number in the roster, if that is a Moodle worksheet."""
    if roster is None or roster.layout.system != "worksheet":
        return {}
    return {s.id: re.sub(r"\D", "", s.row[0]) for s in roster.enrolled}


def _downloaded(roster: Roster | None, paths: Mapping[str, PurePosixPath]) -> dict[str, str]:
    """Each student's number in Moodle's download. A group's folder has the group's instead."""
    return {
        id: label.user
        for id, path in paths.items()
        if (label := exports.label(path)) and label.system == "moodle"
        if roster is None or id in roster.find(label.name)
    }


def outdated(roster: Roster | None, paths: Mapping[str, PurePosixPath]) -> str:
    """A warning if the roster is another Moodle assignment's worksheet, or else nothing."""
    listed, downloaded = _participants(roster), _downloaded(roster, paths)
    agree = [listed[id] == downloaded[id] for id in listed.keys() & downloaded.keys()]
    if any(agree) or not agree:
        return ""
    return (
        "The roster is the worksheet of another Moodle assignment, so Moodle would import no "
        "grade. Download this assignment's grading worksheet, and grade again with --roster."
    )


def feedback_names(roster: Roster | None, paths: Mapping[str, PurePosixPath]) -> dict[str, str]:
    """Names for the feedback on these files: those that Moodle needs, where it numbered them."""
    people = full_names(roster)
    names = {id: f"{name}.html" for id, name in file_names(list(paths)).items()}
    listed = {id: number for id, number in _participants(roster).items() if id in paths}
    for id, number in (listed | _downloaded(roster, paths)).items():
        # Moodle splits the name at underscores, and ignores one that starts with "." or "~".
        person = " ".join(re.findall(r"[^\W_]+", people.get(id) or id.removesuffix(number)))
        names[id] = f"{person[:60] or 'Participant'}_{number}_assignsubmission_file_feedback.html"
    return names
