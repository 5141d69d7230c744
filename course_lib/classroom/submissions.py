"""Find the files that a class handed in, read them, and work out whose each one is."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any, Literal, NamedTuple, Self

from course_lib.classroom import book
from course_lib.classroom.roster import Roster, file_names, squash

MAX_BYTES = 50_000_000
MAX_FILES = 20_000
_CANVAS = re.compile(r"(?P<name>[^_]+)_(?:late_)?(?P<id>\d+)_\d+_.+", re.I)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")


class Cell(NamedTuple):
    kind: Literal["code", "text"]
    source: str
    #: The exercise that the cell's metadata names, if any.
    exercise: str = ""
    #: Each attached picture's data URL, by the name that follows ``attachment:`` in the source.
    photos: dict[str, str] = {}  # noqa: RUF012


@dataclass
class Submission:
    """A file's cells without their outputs, or else the reason that it cannot be graded."""

    path: PurePosixPath
    fault: str = ""
    cells: list[Cell] = field(default_factory=list)
    stamp: str = ""  #: the id typed in the notebook, or else the one that its handout was made for
    handout: str = ""  #: the code of the handout that this began as
    order: tuple[float, ...] = ()  #: sorts one student's files from earlier to later
    late: bool = False  #: as the LMS says
    saved: datetime | None = None  #: as the homework page or nbgrader says

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.kind == "code"]

    def to_json(self) -> str:
        saved = self.saved and self.saved.isoformat()
        return json.dumps({**vars(self), "path": str(self.path), "saved": saved})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        stored = json.loads(text)
        stored["path"], stored["order"] = PurePosixPath(stored["path"]), tuple(stored["order"])
        stored["cells"] = [Cell(*cell) for cell in stored["cells"]]
        stored["saved"] = stored["saved"] and datetime.fromisoformat(stored["saved"])
        return cls(**stored)


def collect(source: Path) -> list[Submission]:
    """Read a folder, a zip or one notebook. Nothing is written or unpacked."""
    if source.is_dir():
        files = {path.relative_to(source).as_posix(): path for path in source.rglob("*")}
        return list(_read_all(files))
    if source.suffix.lower() == ".ipynb":
        return list(_read_all({source.name: source}))
    if not zipfile.is_zipfile(source):
        raise ValueError(f"{source} is not a folder, a zip file or a notebook.")
    with zipfile.ZipFile(source) as archive:
        return list(_read_all({name: zipfile.Path(archive, name) for name in archive.namelist()}))


def _read_all(files: dict[str, Path] | dict[str, zipfile.Path]) -> Iterator[Submission]:
    if len(files) > MAX_FILES:
        raise ValueError(f"There are {len(files):,} files to grade; the limit is {MAX_FILES:,}.")
    for name in sorted(files):
        path = PurePosixPath(name.replace("\\", "/"))
        clutter = any(part.startswith((".", "__")) for part in path.parts)
        if not clutter and path.name not in ("Thumbs.db", "desktop.ini") and files[name].is_file():
            yield _read(path, files[name])


def _read(path: PurePosixPath, file: Path | zipfile.Path) -> Submission:
    if ".ipynb" not in path.name.lower():
        return Submission(path, "is not a notebook")
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            return Submission(path, f"is over the limit of {MAX_BYTES // 10**6} MB")
        notebook = json.loads(data)
        metadata = notebook.get("metadata", {})
        submission = Submission(path, cells=[_cell(cell) for cell in notebook["cells"]])
        typed = re.findall(
            r"""^student_id *= *["']?([^"'#\n]*)""", "\n".join(submission.code), re.M
        )
        submission.stamp = typed[-1].strip() if typed else str(metadata.get("student", ""))
        submission.handout = str(metadata.get("stein", {}).get("code", ""))
    except (ValueError, KeyError, TypeError, AttributeError, RuntimeError):
        return Submission(path, "is corrupt, or not a notebook")
    except (OSError, zipfile.BadZipFile, zlib.error):
        return Submission(path, "could not be read")
    return submission


def _cell(cell: dict[str, Any]) -> Cell:
    photos = {
        name: f"data:{kind};base64,{''.join(data)}"
        for name, forms in (cell.get("attachments") or {}).items()
        for kind, data in forms.items()
    }
    return Cell(
        "code" if cell["cell_type"] == "code" else "text",
        "".join(cell["source"]).replace("\r\n", "\n"),
        str(cell.get("metadata", {}).get("exercise", "")),
        photos,
    )


def _system_name(path: PurePosixPath) -> re.Match[str] | None:
    matches = (pattern.fullmatch(part) for part in path.parts for pattern in (_MOODLE, _CANVAS))
    return next(filter(None, matches), None)


def _stem(path: PurePosixPath) -> str:
    """The file's name, less its extension and the marks that copying adds."""
    stem = re.sub(r"\.ipynb.*|\.\w+$", "", path.name, flags=re.I)
    return re.sub(r"^Copy of | \(\d+\)$| - Copy$", "", stem)


def _without_chapter(stem: str) -> str:
    names = "|".join(name.replace("-", "[-_ ]") for name in book.chapters())
    return re.sub(rf"(?:^|[-_ ])(?:{names})(?:$|[-_ ])", "", stem, flags=re.I)


def owners(submissions: list[Submission], roster: Roster | None) -> list[str | None]:
    """The student behind each file, or None if the roster has no single match."""
    if roster is None:
        return _guess(submissions)
    exact = {name: id for id, name in file_names([s.id for s in roster.students]).items()}
    by_alias: dict[str, list[str]] = {}
    for student in roster.students:
        for alias in student.aliases:
            by_alias.setdefault(alias, []).append(student.id)

    def owner(submission: Submission) -> str | None:
        path = submission.path
        if match := _system_name(path):
            # Moodle's number is its own, and matches only its "Participant 123".
            number = f"participant{match['id']}" if match.re is _MOODLE else match["id"]
            clues = [number, match["name"]]
        else:
            stem = _stem(path)
            clues = [*path.parts[-2::-1], stem, _without_chapter(stem), re.split("[_ ]", stem)[0]]
        for clue in clues:
            found = [exact[clue]] if clue in exact else by_alias.get(squash(clue), [])
            if len(found) == 1:
                return found[0]
            if submission.stamp in found:
                return submission.stamp
        return submission.stamp if not match and submission.stamp in exact.values() else None

    return [owner(submission) for submission in submissions]


def _guess(submissions: list[Submission]) -> list[str | None]:
    """With no roster, a file's name is the student's, unless it is shared or a chapter's."""
    folders: dict[str, set[PurePosixPath]] = {}
    for submission in submissions:
        folders.setdefault(_stem(submission.path), set()).add(submission.path.parent)

    def guess(path: PurePosixPath) -> str:
        if match := _system_name(path):
            return f"{match['name']}_{match['id']}"
        stem = _stem(path)
        named = _without_chapter(stem)
        if named and len(folders[stem]) == 1:
            return named
        # The innermost folder that is not everyone's, as nbgrader's assignment folder is.
        peers = [folder.parts for folder in folders[stem] if folder != path.parent]
        own = [p for p in path.parent.parts if not (peers and all(p in peer for peer in peers))]
        # Browsers number same-named downloads, and those are different students' work.
        return own[-1] if own else path.stem

    return [guess(submission.path) for submission in submissions]
