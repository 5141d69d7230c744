"""Turn the MyST that the chapters use into Markdown that stock Jupyter shows properly."""

import re
from functools import cache
from typing import NamedTuple

from pybtex.database import parse_file

from course_lib._io.resources import locate
from course_lib.classroom.book import Chapter, chapters

_LABELLED = re.compile(r"^\$\$ \(([\w-]+)\)$", re.M)
_BOX = re.compile(r"^:::\{(admonition|dropdown)\} (.+)\n(?::class: (\w+)\n)?((?s:.*?))\n:::$", re.M)
_CAPTION = re.compile(r"^:::\{caption\} ((fig|table)-[\w-]+)\n((?s:.*?))\n:::$", re.M)
#: What ends the text that waits for a guess, as an exercise does too.
_ONWARD = re.compile(r"^(?=#+ |:::\{admonition\} Predict|:::\{(?:exercise|recall)\})|\Z", re.M)
_RECALL = ":::{recall}\n:::"


class Numbered(NamedTuple):
    number: str  #: such as "Figure 1.2"
    chapter: str


def fold(title: str, text: str) -> str:
    return f"<details><summary><b>{title}</b></summary>\n\n{text}\n\n</details>"


def plain_cells(chapter: Chapter) -> list[tuple[str, str]]:
    """The kind and source of each cell that a student sees. Exercises are left as placeholders."""
    cells, waiting = [], False
    for cell in (cell for cell in chapter.cells if "remove-cell" not in cell.tags):
        if cell.kind != "markdown":
            cells.append((cell.kind, cell.source))
            waiting |= "guess" in cell.tags
            continue
        held, rest = _ONWARD.split(cell.source, 1) if waiting else ("", cell.source)
        waiting &= not rest
        if held.strip():
            cells.append(("markdown", fold("After your guess, open this", plain(held.strip()))))
        if rest == _RECALL:
            quiz = f'from course_lib.classroom.quiz import quiz\n\nquiz("{chapter.name}")'
            cells.append(("code", quiz))
        elif rest:
            cells.append(("markdown", plain(rest)))
    return cells


def plain(text: str) -> str:
    text = _CAPTION.sub(lambda m: f"**{captions()[m[1]].number}.** {m[3]}", text)
    text = re.sub(r"\{number\}`(.+?)`", lambda m: captions()[m[1]].number, text)
    text = _BOX.sub(_box, text)
    text = _LABELLED.sub(lambda m: f"\\tag{{{equations()[m[1]]}}}\n$$", text)
    text = re.sub(r"\{eq\}`(.+?)`", lambda m: f"({equations()[m[1]]})", text)
    text = re.sub(r"\{term\}`(.+?)(?: <.+?>)?`", r"*\1*", text)
    text = re.sub(r"\{cite:([tp])\}`(.+?)`", _citation, text)
    # Only the chapters are copied, so links to the rest of the book would lead nowhere.
    return re.sub(r"\[([^\]]+)\]\(\.\./[^)]+\)", r"*\1* (in the book)", text)


def _box(match: re.Match[str]) -> str:
    kind, title, style, text = match.groups()
    if kind == "dropdown":
        return fold(title, text)
    colour = "warning" if style == "predict" else "info"
    return f'<div class="alert alert-{colour}">\n\n**{title}**\n\n{text}\n\n</div>'


@cache
def equations() -> dict[str, str]:
    """Each labelled equation's number in the book."""
    return {
        label: f"{chapter.number}.{number}"
        for chapter in chapters().values()
        for number, label in enumerate(
            _LABELLED.findall("\n".join(cell.source for cell in chapter.cells)), 1
        )
    }


@cache
def captions() -> dict[str, Numbered]:
    """Each captioned figure and table, by its label."""
    numbered = {}
    for chapter in chapters().values():
        found = _CAPTION.findall("\n".join(cell.source for cell in chapter.cells))
        for prefix, word in [("fig", "Figure"), ("table", "Table")]:
            for number, label in enumerate((f[0] for f in found if f[1] == prefix), 1):
                numbered[label] = Numbered(f"{word} {chapter.number}.{number}", chapter.name)
    return numbered


@cache
def _works() -> dict[str, tuple[str, str]]:
    entries = parse_file(str(locate("appendices") / "references.bib")).entries
    return {
        key: (" and ".join(p.last_names[0] for p in entry.persons["author"]), entry.fields["year"])
        for key, entry in entries.items()
    }


def _citation(match: re.Match[str]) -> str:
    works = [_works()[key.strip()] for key in match[2].split(",")]
    if match[1] == "t":
        return ", ".join(f"{who} ({year})" for who, year in works)
    return f"({'; '.join(f'{who}, {year}' for who, year in works)})"
