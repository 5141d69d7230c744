"""Join several assignments' gradebooks into one for the term."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from course_lib._io import tables
from course_lib.exercises.questions import read_number

_OURS = ["student", "score", "possible"]


@dataclass
class _Student:
    identity: dict[str, str] = field(default_factory=dict)
    scores: dict[Path, str] = field(default_factory=dict)
    points: float = 0
    possible: float = 0


def join(paths: Sequence[Path]) -> list[list[str]]:
    """A row for each student. An assignment counts only for the students that it lists."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise ValueError("One gradebook is named twice. Name each once.")
    students: list[_Student] = []
    known: dict[str, _Student] = {}
    for path in paths:
        table = tables.read(path, _OURS)
        if not set(_OURS) <= set(table.headings):
            raise ValueError(
                f"{path} is not a gradebook. Give the files that --out named in `stein grade`."
            )
        ahead = table.headings[: table.headings.index("student") + 1]
        for number, cells in zip(table.numbers, table.rows, strict=True):
            row = dict(zip(table.headings, cells, strict=True))
            identity = {heading: row[heading] for heading in ahead}
            # Moodle gives a student a new number in each assignment, but the address stays.
            keys = [*(c.casefold() for c in identity.values() if "@" in c), row["student"]]
            free = (known[key] for key in keys if key in known and path not in known[key].scores)
            if (student := next(free, None)) is None:
                students.append(student := _Student())
            known |= dict.fromkeys(keys, student)
            student.identity |= {heading: cell for heading, cell in identity.items() if cell}
            student.scores[path] = row["score"]
            if row["score"] != "excused":
                points, possible = read_number(row["score"]), read_number(row["possible"])
                if points is None or possible is None:
                    raise ValueError(
                        f"In row {number} of {path}, score and possible must be numbers."
                    )
                student.points, student.possible = (
                    student.points + points,
                    student.possible + possible,
                )

    headings = list(dict.fromkeys(heading for s in students for heading in s.identity))
    distinct = len({path.stem for path in paths}) == len(paths)
    names = [path.stem if distinct else path.with_suffix("").as_posix() for path in paths]
    return [[*headings, *names, "total", "out of", "per cent"]] + [
        [
            *(s.identity.get(heading, "") for heading in headings),
            *(s.scores.get(path, "") for path in paths),
            f"{s.points:g}",
            f"{s.possible:g}",
            f"{100 * s.points / s.possible:.1f}" if s.possible else "",
        ]
        for s in students
    ]
