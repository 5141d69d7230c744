"""Read a table as spreadsheets really save it, and write one that they will not misread."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile

import charset_normalizer

MAX_BYTES = 200_000_000
#: How far down the header may lie.
_TOP = 30


def fold(heading: str) -> str:
    """A heading without its case, spacing or underscores, for comparing with others."""
    return " ".join(heading.replace("_", " ").casefold().split())


@dataclass(frozen=True)
class Table:
    """Text cells under their headings. ``numbers`` gives each row's place in the file."""

    name: str
    headings: list[str]
    rows: list[list[str]]
    numbers: list[int]

    def find(self, heading: str) -> int | None:
        found = [i for i, own in enumerate(self.headings) if fold(own) == fold(heading)]
        if len(found) > 1:
            found = [i for i in found if self.headings[i] == heading] or found
        if len(found) > 1:
            raise ValueError(f"{self.name} has two columns called {heading!r}. Rename one.")
        return found[0] if found else None


def read(path: Path, expected: Collection[str]) -> Table:
    """Read CSV, TSV or xlsx. The header is the row that best matches the ``expected`` headings."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    wanted = {fold(heading) for heading in expected}

    def likeness(row: list[str]) -> tuple[int, int]:
        return len(wanted & set(map(fold, row))), sum(bool(cell.strip()) for cell in row)

    if path.suffix.lower() == ".xlsx":
        candidates = _sheets(path)
        grid = max(candidates, key=lambda rows: max(map(likeness, rows[:_TOP]), default=(0, 0))[0])
    else:
        text = _text(path)

        def fit(separator: str) -> tuple[int, int]:
            rows = list(islice(_split(text[:100_000], separator, path, strict=False), _TOP))
            return max(map(likeness, rows), default=(0, 0))

        grid = list(_split(text, max(",;\t|", key=fit), path, strict=True))

    # A table copied from a web page may bring its Markdown fence along.
    filled = [(n, row) for n, row in enumerate(grid, 1) if "".join(row).strip().strip("`")]
    if not filled:
        raise ValueError(f"{path.name} is empty.")
    usual = Counter(likeness(row)[1] for _, row in filled[:_TOP]).most_common(1)[0][0]
    ranks = [(hits, min(width, usual)) for hits, width in (likeness(r) for _, r in filled[:_TOP])]
    start = ranks.index(max(ranks))
    return _tidy(path.name, filled[start][1], filled[start + 1 :])


def _text(path: Path) -> str:
    encodings = ["utf_8", "utf_16", "cp1252"]
    decoded = charset_normalizer.from_path(path, cp_isolation=encodings, threshold=1).best()
    if decoded is None:
        raise ValueError(f"{path.name} is not text. Save it as CSV UTF-8 or as xlsx.")
    return str(decoded)


def _split(text: str, separator: str, path: Path, *, strict: bool) -> Iterable[list[str]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        yield from reader
    except csv.Error as error:
        raise ValueError(
            f"{path.name} cannot be read at line {reader.line_num}: {error}. "
            "Look for a stray quotation mark at or above that line."
        ) from None


def _sheets(path: Path) -> list[list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    def text(cell: object) -> str:
        return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = [book.get_sheet_by_name(name) for name in book.sheet_names]
            grids = [sheet.to_python(skip_empty_area=False) for sheet in sheets]
    except (CalamineError, BadZipFile) as error:
        raise ValueError(f"{path.name} is not a readable xlsx file: {error}") from None
    return [[[text(cell) for cell in row] for row in grid] for grid in grids]


def _tidy(name: str, header: list[str], body: list[tuple[int, list[str]]]) -> Table:
    """Trim cells, even out the rows, and drop columns that hold nothing at all."""
    width, rows = len(header), []
    for number, row in body:
        if "".join(row[width:]).strip():
            raise ValueError(
                f"Row {number} of {name} has {len(row)} cells under {width} headings. "
                "Put quotation marks around any cell that contains the separator."
            )
        rows.append([cell.strip() for cell in row[:width]] + [""] * (width - len(row)))
    used = [i for i in range(width) if header[i].strip() or any(row[i] for row in rows)]
    if len(used) < width:
        rows = [[row[i] for i in used] for row in rows]
    return Table(name, [header[i].strip() for i in used], rows, [number for number, _ in body])


def as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    risky = isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell)
    return f"'{cell}" if risky and not re.fullmatch(r"-|[+-]?[\d.,]+", str(cell)) else cell


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([as_text(cell) for cell in row] for row in rows)
    return out.getvalue()


def write_whole(path: Path, text: str) -> None:
    """Replace a file in one step, so that an interruption cannot leave half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(text.encode("utf-8", errors="replace"))
    partial.replace(path)
