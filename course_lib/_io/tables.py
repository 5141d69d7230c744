"""Read a table as spreadsheets really save it, and write one that they will not misread."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000
#: How far down the header may lie.
_TOP = 30


def fold(heading: str) -> str:
    """A heading without its case, spacing or punctuation between words, for comparing."""
    return " ".join(re.sub(r"[_\-]", " ", heading).casefold().split())


def option(name: str, value: str, keyword: str | None = None) -> str:
    """An option as the command spells it, and as Python does."""
    typed = value if re.fullmatch(r"-?\w[\w.,-]*", value) else f'"{value}"'
    return f"--{name} {typed} (in Python, {keyword or name}={value!r})"


class Stored(str):
    """A cell that a workbook holds as a number, so that its point is surely a decimal point."""

    def strip(self, chars: str | None = None, /) -> "Stored":
        return self


@dataclass(frozen=True)
class Table:
    """Text cells under their headings. ``numbers`` gives each row's place in the file."""

    name: str
    headings: list[str]
    columns: list[list[str]]
    numbers: list[int]
    #: What parts the cells of a text file. It hints at how the numbers are written.
    separator: str = ""
    #: The encoding of a text file, if it had to be guessed.
    guessed: str = ""

    @property
    def rows(self) -> list[list[str]]:
        return [list(row) for row in zip(*self.columns, strict=True)]

    def find(self, heading: str) -> int | None:
        return _find(self.name, self.headings, heading)

    def require(self, heading: str) -> int:
        return require(self.name, self.headings, heading)


def _find(name: str, headings: Sequence[str], heading: str) -> int | None:
    found = [i for i, own in enumerate(headings) if fold(own) == fold(heading)]
    if len(found) > 1:
        found = [i for i in found if headings[i] == heading] or found
    if len(found) > 1:
        raise ValueError(f"{name} has two columns called {heading!r}. Rename one.")
    return found[0] if found else None


def require(name: str, headings: Sequence[str], heading: str) -> int:
    found = _find(name, headings, heading)
    if found is None:
        real = ", ".join(repr(own[:40]) for own in headings[:100] if own)
        raise ValueError(f"{name} has no column {heading!r}. Its columns are {real}.")
    return found


def read(
    path: Path,
    expected: Collection[str],
    *,
    only: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read CSV, TSV or xlsx. The header is the row that best matches the ``expected`` headings.

    With ``only``, they must all be there, and no other column is kept except one that labels rows.
    """
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    if not path.stat().st_size:
        raise ValueError(f"{path.name} is empty.")
    wanted = {fold(heading) for heading in expected}

    def likeness(row: list[str]) -> tuple[int, int]:
        return len(wanted & set(map(fold, row))), sum(bool(cell.strip()) for cell in row)

    def best(rows: Iterable[list[str]]) -> tuple[int, int]:
        return max(map(likeness, islice(rows, _TOP)), default=(0, 0))

    grid: Iterable[list[str]]
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        sheets, separator, guessed = _sheets(path, sheet), "", ""
        fits = {name: best(rows) for name, rows in sheets.items()}
        top = max(fits.values())
        alike = [name for name, fit in fits.items() if fit[0] == top[0] > 0]
        if only and len(alike) > 1:
            raise ValueError(
                f"{path.name} has such data in sheets {alike}. "
                f"Choose one, as with {option('sheet', alike[0])}."
            )
        grid = sheets[max(fits, key=fits.__getitem__)]
    else:
        text, guessed = _text(path, encoding)
        _require_room(path, max(text.count("\n"), text.count("\r")))
        separator = max(",;\t|", key=lambda s: best(_split(text[:100_000], s, path, strict=False)))
        grid = _split(text, separator, path, strict=True)

    body = enumerate(grid, 1)
    top_rows = list(islice(((n, row) for n, row in body if _is_filled(row)), _TOP))
    if not top_rows:
        raise ValueError(f"{path.name} is empty.")
    scores = [likeness(row) for _, row in top_rows]
    usual = Counter(width for _, width in scores).most_common(1)[0][0]
    ranks = [(hits, min(width, usual)) for hits, width in scores]
    start = ranks.index(max(ranks))
    headings = [cell.strip() for cell in top_rows[start][1]]
    kept = list(range(len(headings)))
    if only:
        kept = with_label(path.name, headings, expected, [row for _, row in top_rows[start + 1 :]])
    table = _gather(path.name, headings, kept, chain(top_rows[start + 1 :], body))
    return replace(table, separator=separator, guessed=guessed)


def _is_filled(row: list[str]) -> bool:
    """A table copied from a web page may bring its Markdown fence along, which is no row."""
    return bool("".join(row).strip().strip("`"))


def with_label(
    name: str, headings: list[str], named: Collection[str], some_rows: Sequence[Sequence[str]]
) -> list[int]:
    """The named columns, and one to label the rows: the first, or else the first with words."""
    kept = {require(name, headings, heading) for heading in named}
    filled = [
        i
        for i, heading in enumerate(headings)
        if heading or any("".join(row[i : i + 1]) for row in some_rows)
    ]
    wordy = (
        i for i in filled if any(c.isalpha() for row in some_rows for c in "".join(row[i : i + 1]))
    )
    # A first column with no heading is as likely to number the rows as to name them.
    first = [i for i in filled[:1] if headings[i]]
    choices = chain(first, wordy, filled[:1])
    return sorted({*kept, *islice((i for i in choices if i not in kept), 1)})


def _require_room(path: Path, rows: int) -> None:
    if rows > MAX_ROWS + _TOP:
        raise ValueError(f"{path.name} has {rows:,} rows; the limit is {MAX_ROWS:,}.")


def _text(path: Path, encoding: str | None) -> tuple[str, str]:
    """The text, and its encoding if that was a guess. A byte-order mark or valid UTF-8 is none."""
    from bs4.dammit import UnicodeDammit

    encodings = [encoding or "utf-8", "windows-1252"]
    decoded = UnicodeDammit(path.read_bytes(), user_encodings=encodings)
    text, used = decoded.unicode_markup or "", decoded.original_encoding or ""
    guessed = len(decoded.tried_encodings) > 1
    if encoding and guessed:
        raise ValueError(
            f"{path.name} cannot be read as {encoding!r}. Name another encoding, or none."
        )
    if "\0" in text:
        raise ValueError(
            f"{path.name} is not plain text. Save it as CSV UTF-8 or as xlsx, or name its "
            f"encoding, as with {option('encoding', 'utf-16-le')}."
        )
    return text, used if guessed else ""


def _split(text: str, separator: str, path: Path, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        yield from reader
    except csv.Error as error:
        raise ValueError(
            f"{path.name} cannot be read at line {reader.line_num}: {error}. "
            "Look for a stray quotation mark at or above that line."
        ) from None


def _sheets(path: Path, only: str | None) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return Stored(int(cell) if cell.is_integer() else cell)
        return str(cell)

    sheets = {}
    try:
        with CalamineWorkbook.from_path(path) as book:
            if only is not None and only not in book.sheet_names:
                raise ValueError(f"{path.name} has no sheet {only!r}, only {book.sheet_names}.")
            for name in book.sheet_names if only is None else [only]:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                _require_room(path, sheet.height)
                sheets[name] = [
                    list(map(text, row)) for row in sheet.to_python(skip_empty_area=False)
                ]
    except CalamineError as error:
        raise ValueError(f"{path.name} is not a readable spreadsheet: {error}") from None
    return sheets


def _even(name: str, number: int, row: list[str], width: int) -> list[str]:
    if "".join(row[width:]).strip():
        raise ValueError(
            f"Row {number} of {name} has {len(row)} cells under {width} headings. "
            "Put quotation marks around any cell that contains the separator."
        )
    return row + [""] * (width - len(row))


def _gather(
    name: str,
    headings: list[str],
    kept: list[int],
    body: Iterator[tuple[int, list[str]]],
) -> Table:
    """Trim the cells, even out the rows, and drop columns that hold nothing at all."""
    width = len(headings)
    numbers: list[int] = []
    columns: dict[int, list[str]] = {i: [] for i in kept}
    # A column at a time, within blocks of rows, is much quicker than a cell at a time.
    while block := list(islice(body, 100)):
        if [n for n, row in block if len(row) != width or not row[0].strip().strip("`")]:
            block = [(n, _even(name, n, row, width)) for n, row in block if _is_filled(row)]
        numbers += [number for number, _ in block]
        for i, column in columns.items():
            column += [row[i].strip() for _, row in block]
    used = [i for i in kept if headings[i] or any(columns[i])]
    return Table(name, [headings[i] for i in used], [columns[i] for i in used], numbers)


_FORMULA = re.compile(r"(?![+-]?[\d.,]+(?:e[+-]?\d+)?$|-$)(?:\s*[=+\-@]|[\t\r])")


def as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def join(rows: Iterable[Iterable[object]]) -> str:
    """CSV from cells that are already safe."""
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    return join(map(as_text, row) for row in rows)


def for_excel(text: str) -> str:
    """Without this mark at the start, Excel garbles accents."""
    return text if text.isascii() else f"\ufeff{text}"


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    write_whole(path, for_excel(to_csv(rows)))


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that an interruption cannot leave half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    try:
        partial.replace(path)
    except PermissionError:
        partial.unlink()
        raise ValueError(
            f"{path} cannot be written. If it is open in Excel or another program, close it there "
            "and try again. Nothing has been lost."
        ) from None
