"""The sheet on which an instructor marks written answers. Its marks survive every regrade.

A row's code is ``key-version``, and then ``.n`` once the marking page has saved it n times. The key
says whose answer to what it is, since a spreadsheet may reformat a student's identifier. The
version says what the answer was when it was marked.

Beside the sheet are the students' photos, the answers in full, and a log of the page's saves.
"""

import base64
import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from course_lib import exercises
from course_lib._io import tables
from course_lib.classroom.written_answers import Answer
from course_lib.exercises.questions import read_number

PHOTOS = "written-photos"
MAX_COMMENT = 10_000
_HEADINGS = ["student", "exercise", "answer", "possible", "mark", "comment", "code"]
_CODE = re.compile(r"(w[0-9a-f]{10})-([0-9a-f]{10}(?:-[0-9a-f]{10})?)(?:\.(\d{1,9}))?")
_SHOWN = 20_000  # A spreadsheet's cell holds 32,767 characters.
_ROUNDING = 0.00501
_KINDS = ("png", "jpeg", "jpg", "gif", "webp", "bmp", "avif", "heic", "tiff", "svg")
_ADJUST = (
    "This sheet marks only the written answers that it lists. To give any other points, put them "
    "in adjustments.csv, in the same folder, and delete this row."
)
_GONE = "(No longer among the answers graded, so this mark does not count. See adjustments.csv.) "

Row = dict[str, str]


class HandMark(NamedTuple):
    points: float | None
    comment: str
    stale: bool  #: the answer has changed since it was marked


class Entry(NamedTuple):
    """An answer as the last grading found it."""

    student: str
    exercise: str
    text: str
    photos: dict[str, str]  #: the file in ``PHOTOS`` for each name in the text
    possible: float
    version: str


class Conflict(ValueError):
    """The sheet no longer says what the marker saw."""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def _parts(row: Row) -> tuple[str, int]:
    """The version of the answer that a row marks, and how many times the page has saved it."""
    match = _CODE.fullmatch(row["code"])
    assert match
    return match[2], int(match[3] or 0)


def _code(key: str, version: str, saves: int) -> str:
    return f"{key}-{version}" + (f".{saves}" if saves else "")


def _beside(sheet: Path, name: str) -> Path:
    return sheet.with_name(f".{sheet.stem}-{name}")


def _load(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        raise ValueError(f"{path} is damaged. Delete it, and grade again.") from None


def entries(sheet: Path) -> dict[str, Entry]:
    return {key: Entry(*entry) for key, entry in _load(_beside(sheet, "answers.json")).items()}


@contextmanager
def _locked(sheet: Path) -> Iterator[None]:
    sheet.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(_beside(sheet, "lock"), timeout=30):
            yield
    except Timeout:
        raise ValueError(f"Another stein command is writing {sheet}. Try again.") from None


def _points(mark: str, possible: float) -> float | None:
    """Full marks may be typed to two decimals."""
    points = None if any(sign in mark for sign in "%/") else read_number(mark)
    if mark and (points is None or not 0 <= points <= possible + _ROUNDING):
        raise ValueError(
            f"the mark is {mark[:40]!r}. Give a number from 0 to {possible:g}, or leave it empty."
        )
    return possible if points and points >= possible - _ROUNDING else points


def _unprotected(cell: str) -> str:
    return cell[1:] if tables.as_text(cell[1:]) == cell else cell


def _is_written(name: str) -> bool:
    try:
        return isinstance(exercises.find(name), exercises.Written)
    except ValueError:
        return False


def _is_another(cell: str, student: str, students: set[str]) -> bool:
    """A spreadsheet may turn an identifier into a number or a date, or garble its accents."""
    if cell.lstrip("0").casefold() == student.lstrip("0").casefold():
        return False
    return cell in students or (student.isascii() and bool(re.fullmatch(r"[A-Za-z][^-/]*", cell)))


def _numbered(sheet: Path) -> Iterator[tuple[int, Row]]:
    if not sheet.exists():
        return
    table = tables.read(sheet, _HEADINGS)
    headings = [
        tables.fold(h) if tables.fold(h) in _HEADINGS else _unprotected(h) or f"column {i}"
        for i, h in enumerate(table.headings, 1)
    ]
    if lost := [heading for heading in _HEADINGS if heading not in headings]:
        raise ValueError(f"{sheet} has lost its {lost[0]} column. Put it back, and grade again.")
    if twice := [heading for heading in headings if headings.count(heading) > 1]:
        raise ValueError(f"{sheet} has two columns called {twice[0]!r}. Rename one.")
    for number, cells in zip(table.numbers, table.rows, strict=True):
        yield number, dict(zip(headings, map(_unprotected, cells), strict=True))


def read(sheet: Path, known: Mapping[str, Entry] | None = None) -> dict[str, Row]:
    """The sheet's rows by key. Any row that cannot be used is an error."""
    known = entries(sheet) if known is None else known
    students = {entry.student for entry in known.values()}
    names = {entry.exercise for entry in known.values()}
    rows: dict[str, Row] = {}
    for number, row in _numbered(sheet):
        where, key = f"In row {number} of {sheet},", row["code"].partition("-")[0]
        if row["exercise"] not in names and not _is_written(row["exercise"]):
            raise ValueError(f"{where} {row['exercise'][:60]!r} is no written exercise. {_ADJUST}")
        names.add(row["exercise"])
        if not _CODE.fullmatch(row["code"]) or key in rows:
            raise ValueError(
                f"{where} the code is missing, altered or repeated. Put it back if you changed it. "
                f"{_ADJUST}"
            )
        entry = known.get(key)
        if entry and (
            row["exercise"] != entry.exercise
            or _is_another(row["student"], entry.student, students)
        ):
            raise ValueError(
                f"{where} the code is that of {entry.student}'s answer to {entry.exercise}. If you "
                f"sorted only some of the columns, undo that. {_ADJUST}"
            )
        try:
            _points(row["mark"], entry.possible if entry else read_number(row["possible"]) or 0)
        except ValueError as error:
            raise ValueError(
                f"{where} {error} A bonus or a penalty goes in adjustments.csv."
            ) from None
        rows[key] = row
    _restore(rows, _load(_beside(sheet, "saves.json")))
    return rows


def _restore(rows: dict[str, Row], log: Mapping[str, list[list[Row]]]) -> None:
    """Redo the page's saves where a spreadsheet has written an older copy over them.

    A cell that was also edited in that copy keeps the edit.
    """
    for key, saves in log.items():
        row = rows.setdefault(key, dict(saves[0][0]))
        if missed := saves[_parts(row)[1] :]:
            version, latest = _parts(row)[0], missed[-1][1]
            for column in ("mark", "comment"):
                if any(row[column] == before[column] for before, _ in missed):
                    row[column] = latest[column]
                    version = _parts(latest)[0] if column == "mark" else version
            row["code"] = _code(key, version, len(saves))


def hand_mark(row: Row | None, entry: Entry) -> HandMark:
    if row is None:
        return HandMark(None, "", False)
    points = _points(row["mark"], entry.possible)
    # A version with no part for photos is compared by its text alone.
    stale = points is not None and not entry.version.startswith(_parts(row)[0])
    return HandMark(points, row["comment"], stale)


def _keep_photo(folder: Path, url: str) -> str:
    kind, _, data = url.partition(",")
    suffix = next((suffix for suffix in _KINDS if f"/{suffix}" in kind.lower()), "bin")
    path = folder / f"{_digest(url)}.{suffix}"
    if not path.exists():
        try:
            content = base64.b64decode(f"{data}==") if ";base64" in kind else data.encode()
        except ValueError:
            content = b""
        folder.mkdir(exist_ok=True)
        path.write_bytes(data.encode() if data.lstrip().startswith("<") else content)
    return path.name


def _entry(sheet: Path, student: str, name: str, answer: Answer, possible: float) -> Entry:
    photos = {n: _keep_photo(sheet.with_name(PHOTOS), url) for n, url in answer.photos.items()}
    version = _digest(answer.text) + (f"-{_digest(' '.join(photos.values()))}" if photos else "")
    return Entry(student, name, answer.text, photos, possible, version)


def _write(sheet: Path, rows: dict[str, Row], known: Mapping[str, Entry]) -> None:
    for key, entry in known.items():
        row = rows.setdefault(
            key, {"mark": "", "comment": "", "code": _code(key, entry.version, 0)}
        )
        if not hand_mark(row, entry).stale:
            row["code"] = _code(key, entry.version, _parts(row)[1])
        shown = [entry.text[:_SHOWN].replace("\0", "")]
        shown += ["(stein mark shows the rest.)"] * (len(entry.text) > _SHOWN)
        shown += [f"(Photo: {PHOTOS}/{file})" for file in list(entry.photos.values())[:100]]
        row |= {"student": entry.student, "exercise": entry.exercise, "answer": "\n\n".join(shown)}
        row["possible"] = f"{entry.possible:g}"
    if not rows and not sheet.exists():
        return
    headings = list(dict.fromkeys([*_HEADINGS, *(h for row in rows.values() for h in row)]))
    ordered = sorted(rows.values(), key=lambda row: row["exercise"])
    cells = [[row.get(heading, "") for heading in headings] for row in ordered]
    # The mark at the start tells Excel that the mathematics in the answers is UTF-8.
    text = "\ufeff" + tables.to_csv([headings, *cells])
    if not sheet.exists() or sheet.read_bytes() != text.encode(errors="replace"):
        tables.write_whole(sheet, text)


def _is_filled_in(row: Row) -> bool:
    return any(cell for h, cell in row.items() if h in ("mark", "comment") or h not in _HEADINGS)


def update(
    sheet: Path, answers: Mapping[tuple[str, str], Answer], worth: Mapping[str, float]
) -> dict[tuple[str, str], HandMark]:
    """Bring the sheet up to date, and return what it says about each answer.

    A blank answer is left out, unless it replaces one that was marked. A row that was filled in is
    kept even when its answer is gone.
    """
    with _locked(sheet):
        rows, known = read(sheet), {}
        for (student, name), answer in answers.items():
            key = f"w{_digest(f'{student} {name}')}"
            if answer.text or rows.get(key, {}).get("mark"):
                known[key] = _entry(sheet, student, name, answer, worth[name])
        rows = {key: row for key, row in rows.items() if key in known or _is_filled_in(row)}
        for key, row in rows.items():
            if key not in known and row["exercise"] not in worth:
                raise ValueError(
                    f"{sheet} has a mark for {row['exercise']}, which this assignment does not "
                    f"set. Give each assignment its own --out. {_ADJUST}"
                )
            if key not in known:
                row["answer"] = _GONE + row.get("answer", "").removeprefix(_GONE)
        _follow_renamed(rows, known)
        _write(sheet, rows, known)
        if known or sheet.exists():
            tables.write_whole(_beside(sheet, "answers.json"), json.dumps(known))
    return {(e.student, e.exercise): hand_mark(rows[key], e) for key, e in known.items()}


def _follow_renamed(rows: dict[str, Row], known: Mapping[str, Entry]) -> None:
    """An answer that was marked before its file was matched to a student keeps its mark."""
    gone = {(row["exercise"], _parts(row)[0]): row for key, row in rows.items() if key not in known}
    for key, entry in known.items():
        if key not in rows and (row := gone.get((entry.exercise, entry.version))):
            rows[key] = row | {"code": _code(key, entry.version, 0)}


def save(sheet: Path, key: str, version: str, typed: Row, seen: Row) -> tuple[Row, Entry]:
    """Set the mark or comment that was ``typed`` for this version of an answer.

    ``seen`` is what those cells held when the marker last saw them.
    """
    with _locked(sheet):
        known = entries(sheet)
        rows = read(sheet, known)
        if key not in known:
            raise ValueError("This answer is no longer among those graded. Reload the page.")
        blank = {"mark": "", "comment": "", "code": _code(key, version, 0)}
        row, entry = rows.setdefault(key, blank), known[key]
        typed = {c: typed[c].replace("\0", "").strip() for c in ("mark", "comment") if c in typed}
        try:
            points = _points(typed.get("mark", ""), entry.possible)
        except ValueError as error:
            raise ValueError(str(error).replace("the", "The", 1)) from None
        if len(typed.get("comment", "")) > MAX_COMMENT:
            raise ValueError(f"A comment may have up to {MAX_COMMENT:,} characters.")
        if points is not None:
            typed["mark"] = f"{points:g}"
        if clash := {c: row[c] for c in typed if row[c] not in (seen[c], typed[c])}:
            raise Conflict(clash)
        log = _load(_beside(sheet, "saves.json"))
        saves = log.setdefault(key, [])
        own = {"student": entry.student, "exercise": entry.exercise}
        before = own | {column: row[column] for column in blank}
        marked = version if "mark" in typed else _parts(row)[0]
        row |= typed | {"code": _code(key, marked, len(saves) + 1)}
        if not _CODE.fullmatch(row["code"]):
            raise ValueError("That is no version of this answer. Reload the page.")
        _write(sheet, rows, known)
        saves.append([before, {column: row[column] for column in blank}])
        tables.write_whole(_beside(sheet, "saves.json"), json.dumps(log))
    return row, entry
