"""Find the files that a class handed in, read them, and work out whose each one is."""

import ast
import io
import json
import re
import time
import warnings
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, Literal, NamedTuple, Self

from course_lib.classroom import book, exports
from course_lib.classroom.exports import Label
from course_lib.classroom.roster import Roster, file_names, squash
from course_lib.homework import canonical

MAX_BYTES = 50_000_000
MAX_FILES = 20_000
#: Limits on one student's zip. The bytes are its own, and those of the notebooks and zips in it.
MAX_DEPTH, MAX_ZIPPED_FILES, MAX_ZIPPED_BYTES = 3, 5000, 200_000_000
_TIMESTAMP = "timestamp.txt"  # nbgrader's
_TYPED = re.compile(r"^ *student_id *(?:: *\w+ *)?=(?!=) *(.{0,300})", re.M)
_HANDOUT = re.compile(r"""homework\.data\(\s*["']([\w-]+)["']""")
#: zipfile raises RuntimeError for a password or an unknown kind of compression.
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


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


class _File(NamedTuple):
    path: PurePosixPath
    size: int
    time: float
    open: Callable[[], IO[bytes]]


class _OverLimit(Exception):
    pass


def collect(source: Path) -> list[Submission]:
    """Read a folder, a zip or one notebook, and the zips within. Nothing is written to disk."""
    if source.is_dir():
        paths = (path for path in source.rglob("*") if path.is_file())
        return _read_all(source, [_on_disk(path, source) for path in paths])
    # A lone zip is the class's, unless an LMS has named it as one student's.
    label = exports.label(PurePosixPath(source.name))
    if source.suffix.lower() == ".ipynb" or (label and label.sure and _is_zip(source)):
        return _read_all(source, [_on_disk(source, source.parent)])
    try:
        with zipfile.ZipFile(source) as archive:
            return _read_all(source, _members(archive, PurePosixPath()))
    except (zipfile.BadZipFile, FileNotFoundError):
        raise ValueError(f"{source} is not a folder, a zip file or a notebook.") from None


def _on_disk(path: Path, top: Path) -> _File:
    status, name = path.stat(), PurePosixPath(path.relative_to(top).as_posix())
    if (label := exports.label(PurePosixPath(top.name))) and label.system == "moodle":
        name = top.name / name
    return _File(name, status.st_size, status.st_mtime, lambda: path.open("rb"))


def _members(archive: zipfile.ZipFile, within: PurePosixPath) -> list[_File]:
    return [
        _File(
            within / name.lstrip("/"),
            entry.file_size,
            time.mktime((*entry.date_time, 0, 0, -1)),
            partial(archive.open, entry),
        )
        for entry in archive.infolist()
        if not (name := entry.filename.replace("\\", "/")).endswith("/")
    ]


def _is_zip(path: PurePath) -> bool:
    return path.suffix.lower() == ".zip"


def _is_notebook(path: PurePath) -> bool:
    return ".ipynb" in path.name.lower() and not _is_zip(path)


def _wanted(files: list[_File]) -> Iterator[_File]:
    for file in sorted(files, key=lambda file: str(file.path)):
        hidden = any(part.startswith((".", "__")) for part in file.path.parts)
        if not hidden and file.path.name not in ("Thumbs.db", "desktop.ini", _TIMESTAMP):
            yield file


def _read_all(source: Path, files: list[_File]) -> list[Submission]:
    def require_room(count: int) -> None:
        if count > MAX_FILES:
            raise ValueError(
                f"{source} holds more than the limit of {MAX_FILES:,} files. Grade it in parts."
            )

    require_room(len(files))
    timestamps = {file.path.parent: file for file in files if file.path.name == _TIMESTAMP}
    found: list[Submission] = []
    for file in _wanted(files):
        for submission, changed in _read(file):
            if timestamp := timestamps.get(file.path.parent):
                with suppress(*_UNREADABLE), timestamp.open() as stream:
                    submission.saved = _moment(stream.read(100).decode(errors="replace"))
            _place(submission, file.time, changed)
            found.append(submission)
        require_room(len(found))
    return found


def _read(file: _File) -> list[tuple[Submission, float]]:
    """The notebooks that a file is or holds, each with its time, or else the file's fault."""
    try:
        if _is_notebook(file.path):
            return [(_notebook(file), file.time)]
        if not _is_zip(file.path):
            fault = "is not a notebook"
        elif found := list(_unzip(file, 1, Counter(bytes=file.size))):
            return found
        else:
            fault = "holds no notebook"
    except _OverLimit as limit:
        fault = f"is over the limit of {limit} for a student's zip"
    except _UNREADABLE:
        fault = "could not be read"
    return [(Submission(file.path, fault), file.time)]


def _unzip(file: _File, depth: int, used: Counter[str]) -> Iterator[tuple[Submission, float]]:
    """``used`` counts the files and bytes so far, in this zip and in any around it."""

    def require_room() -> None:
        if depth > MAX_DEPTH:
            raise _OverLimit(f"{MAX_DEPTH} levels of zips")
        if used["files"] > MAX_ZIPPED_FILES:
            raise _OverLimit(f"{MAX_ZIPPED_FILES:,} files")
        if used["bytes"] > MAX_ZIPPED_BYTES:
            raise _OverLimit(f"{MAX_ZIPPED_BYTES // 10**6} MB")

    require_room()
    with file.open() as stream, zipfile.ZipFile(io.BytesIO(stream.read(file.size))) as archive:
        files = _members(archive, file.path)
        wanted = [f for f in _wanted(files) if _is_notebook(f.path) or _is_zip(f.path)]
        used.update(files=len(files), bytes=sum(f.size for f in wanted))
        require_room()
        for inner in wanted:
            if _is_notebook(inner.path):
                yield _notebook(inner), inner.time
            else:
                with suppress(*_UNREADABLE):  # a broken zip of data does not spoil the notebook
                    yield from _unzip(inner, depth + 1, used)


def _notebook(file: _File) -> Submission:
    if file.size > MAX_BYTES:
        return Submission(file.path, f"is over the limit of {MAX_BYTES // 10**6} MB")
    try:
        with file.open() as stream:
            data = stream.read(file.size)
    except _UNREADABLE:
        return Submission(file.path, "could not be read")
    try:
        notebook = json.loads(data)
        submission = Submission(file.path, cells=[_cell(cell) for cell in notebook["cells"]])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return Submission(file.path, "is corrupt, or not a notebook")
    metadata = _section(notebook, "metadata")
    ours, code = _section(metadata, "stein"), "\n".join(submission.code)
    typed = list(filter(None, map(_typed, _TYPED.findall(code))))
    submission.stamp = typed[-1] if typed else str(metadata.get("student") or "")
    submission.handout = named[1] if (named := _HANDOUT.search(code)) else str(ours.get("code", ""))
    submission.saved = _moment(str(ours.get("saved")))
    return submission


def _section(holder: dict[str, Any], key: str) -> dict[str, Any]:
    """Metadata are optional, so damage to them is no reason to refuse the work."""
    return section if isinstance(section := holder.get(key), dict) else {}


def _cell(cell: dict[str, Any]) -> Cell:
    attachments = _section(cell, "attachments")
    photos = {
        name: f"data:{kind};base64,{''.join(''.join(data).split())}"
        for name in attachments
        for kind, data in _section(attachments, name).items()
        if re.fullmatch(r"image/[\w.+-]+", kind)
    }
    return Cell(
        "code" if cell["cell_type"] == "code" else "text",
        "".join(cell["source"]).replace("\r\n", "\n"),
        str(_section(cell, "metadata").get("exercise", "")),
        photos,
    )


def _typed(value: str) -> str:
    """The id after ``student_id =``, even if its quotes are curly, unclosed or left out."""
    if literal := re.match(r"""(["'])(?:\\.|[^\\])*?\1(?=\s*(?:[#;]|$))""", value):
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(literal[0])).strip()
    bare = value.partition("#")[0].strip(" \t\"'\u2018\u2019\u201c\u201d")
    return "" if "(" in bare or bare in ("None", "...") else bare


def _moment(text: str) -> datetime | None:
    """A time as the homework page writes it, or as nbgrader does."""
    try:
        moment = datetime.fromisoformat(text.strip().removesuffix(" UTC"))
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _place(submission: Submission, arrived: float, changed: float) -> None:
    """``arrived`` is the time of the file that was handed in, and ``changed`` the notebook's."""
    label = exports.label(submission.path)
    upload, sure = (label.upload, label.sure) if label else (0, False)
    # Files that were copied or unzipped together differ by a moment that means nothing.
    arrived -= arrived % 2
    saved = submission.saved.timestamp() if submission.saved else arrived
    marks = re.findall(r"(?:-|\()(\d\d?)\)?(?=(?:-\d\d?| ?\(\d\d?\))*\.)", submission.path.name)
    submission.order = (upload * sure, saved, arrived, upload, sum(map(int, marks)), changed)
    submission.late = bool(label and label.late)


def _stem(path: PurePosixPath) -> str:
    """The file's name, less its extension and the marks that copying adds."""
    stem = re.sub(r"\.ipynb.*|\.\w+$", "", path.name, flags=re.I)
    return re.sub(r"^Copy of | ?\(\d+\)$| - Copy$", "", stem)


def _folders(path: PurePosixPath) -> list[str]:
    """From the outside in. A zip counts as a folder."""
    parts = map(PurePosixPath, path.parent.parts)
    return [_stem(part) if _is_zip(part) else part.name for part in parts]


def _without_chapter(stem: str) -> str:
    names = "|".join(name.replace("-", "[-_ ]") for name in book.chapters())
    return re.sub(rf"(?:^|[-_ ])(?:{names})(?:$|[-_ ])", "", stem, flags=re.I)


def owners(submissions: list[Submission], roster: Roster | None) -> list[str | None]:
    """The student behind each file, or None if the roster has no single match.

    The LMS's word comes first. Then comes the id typed in the notebook, unless someone has named
    the file or its folder after a student, which is how an instructor corrects a mistyped id.
    """
    if roster is None:
        return _guess(submissions)
    labels = [exports.label(submission.path) for submission in submissions]
    accounts = _Accounts(roster, labels)
    exact = {name: id for id, name in file_names([s.id for s in roster.students]).items()}
    found: list[str | None] = []
    unproven: dict[int, str] = {}
    claims: dict[str | None, set[str]] = defaultdict(set)
    for at, (submission, label) in enumerate(zip(submissions, labels, strict=True)):
        typed = roster.find(submission.stamp)
        named = accounts.find(label) if label else None
        if label and named is not None:
            found.append(_single(named, typed))
        elif label and label.sure:
            found.append(_single(typed, []))
            unproven[at] = label.user
        else:
            found.append(_by_name(submission.path, typed, roster, exact))
            continue
        claims[found[-1]].add(label.user)
    # Two of the LMS's users are not one student, whatever they typed.
    return [None if at in unproven and len(claims[id]) > 1 else id for at, id in enumerate(found)]


def _single(candidates: list[str], typed: list[str]) -> str | None:
    left = [id for id in candidates if id in typed] if len(candidates) > 1 else candidates
    return left[0] if len(left) == 1 else None


class _Accounts:
    """The students that an LMS's labels stand for."""

    def __init__(self, roster: Roster, labels: list[Label | None]) -> None:
        self.roster, layout = roster, roster.layout
        self.numbers: dict[tuple[str, str], str] = {}
        self.groups: dict[str, list[str]] = defaultdict(list)
        for student in roster.students:
            if layout.system == "canvas":
                self.numbers["canvas", student.row[layout.codes[0]].removesuffix(".0")] = student.id
            elif layout.system == "worksheet":
                self.numbers["moodle", re.sub(r"\D", "", student.row[0])] = student.id
                for cell in student.row[2 : layout.worksheet.grade if layout.worksheet else 0]:
                    self.groups[squash(cell)].append(student.id)
        #: The systems whose every user is on the roster. Another assignment's worksheet has
        #: other numbers for the same people, and so may a list that only looks like Canvas's.
        self.listed = {"canvas"} if roster.possible else set()
        self.listed |= {x.system for x in labels if x and (x.system, x.user) in self.numbers}

    def find(self, label: Label) -> list[str] | None:
        """Whom it could mean; nobody, if they joined since; or None, if the roster cannot tell."""
        if label.anonymous:
            return None
        named = self.roster.find(label.name)
        numbered = self.numbers.get((label.system, label.user))
        if label.system == "moodle" and not named and squash(label.name) in self.groups:
            return self.groups[squash(label.name)]
        if numbered and (label.sure or numbered in named):
            return [numbered]
        if label.sure and label.system in self.listed:
            return []
        if label.system == "canvas":
            # A plain roster's ids may be Canvas's own.
            same = self.roster.find(label.user)
            if agreed := [id for id in same if id in named or (label.sure and not named)]:
                return agreed
        return named or None


def _by_name(
    path: PurePosixPath, typed: list[str], roster: Roster, exact: dict[str, str]
) -> str | None:
    stem = _stem(path)
    whole = [*reversed(_folders(path)), stem, _without_chapter(stem)]
    # The homework page ends a name with the id, and people often begin one with theirs.
    endings = [stem[gap.end() :] for gap in re.finditer("[-_ ]", stem)]
    parts = [re.split("[_ ]", stem)[0], *(end for end in endings if len(end) > 2)]
    if len(typed) == 1:
        # "2" is likelier to be a draft or a week than a student.
        whole, parts = [clue for clue in whole if not re.fullmatch(r"\d\d?", clue)], []
    for clue in [*whole, *parts]:
        if owner := _single([exact[clue]] if clue in exact else roster.find(clue), typed):
            return owner
    return _single(typed, [])


def _guess(submissions: list[Submission]) -> list[str | None]:
    """With no roster, go by the LMS's name, then the typed id, then the file's own name."""
    folders: dict[str, set[PurePosixPath]] = defaultdict(set)
    accounts: dict[PurePosixPath, str] = {}
    spelling: dict[str, str] = {}
    typists: dict[str, set[str]] = defaultdict(set)
    for submission in sorted(submissions, key=lambda submission: submission.order):
        path, typed = submission.path, canonical(submission.stamp)
        folders[_stem(path)].add(path.parent)
        spelling.setdefault(typed, submission.stamp)
        if (label := exports.label(path)) and label.sure:
            accounts[path] = "_".join(filter(None, [label.name, label.user]))
            typists[typed].add(accounts[path])

    def guess(submission: Submission) -> str:
        path, typed = submission.path, canonical(submission.stamp)
        account = accounts.get(path) or next(iter(typists[typed]), "")
        if typed and len(typists[typed]) == 1:
            return spelling[typed] if account.startswith("anon_") else account
        if path in accounts or typed:
            return accounts.get(path, spelling[typed])
        stem = _stem(path)
        named = _without_chapter(stem)
        if named and len(folders[stem]) == 1:
            return named
        # The innermost folder that is not everyone's, as nbgrader's assignment folder is.
        peers = [_folders(folder / "_") for folder in folders[stem] if folder != path.parent]
        own = [p for p in _folders(path) if not (peers and all(p in peer for peer in peers))]
        # Browsers number same-named downloads, and those are different students' work.
        return own[-1] if own else path.stem

    return [guess(submission) for submission in submissions]
