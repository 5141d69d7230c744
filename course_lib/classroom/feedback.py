"""A page for each student, two ways to send them all back, and a summary of the class."""

import io
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from statistics import median
from typing import Any

from course_lib._io import pages, tables
from course_lib.classroom import lms
from course_lib.classroom.assignment import Assignment
from course_lib.classroom.roster import Roster, file_names, full_names
from course_lib.classroom.scores import Score


def write(
    folder: Path,
    assignment: Assignment,
    roster: Roster | None,
    scores: Sequence[Score],
    paths: dict[str, PurePosixPath],
) -> None:
    """``paths`` has the last file of each student who handed one in."""
    names, title = file_names([s.student for s in scores]), assignment.title
    files = {s.student: folder / "feedback" / f"{names[s.student]}.html" for s in scores}
    for old in set(folder.glob("feedback/*.html")) - set(files.values()):
        old.unlink()
    in_zip = lms.feedback_names(roster, paths)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for s in scores:
            page = pages.render("feedback.html", title=title, score=s)
            tables.write_whole(files[s.student], page)
            if s.student in in_zip:
                archive.writestr(in_zip[s.student], page.encode(errors="replace"))
    tables.write_whole(folder / "feedback.zip", content.getvalue())
    tables.write_csv(folder / "mail-merge.csv", _mail_merge(title, roster, scores, files))
    summary = pages.render(
        "summary.html", title=title, scores=scores, names=names, **_summary(assignment, scores)
    )
    tables.write_whole(folder / "summary.html", summary)


def _mail_merge(
    title: str, roster: Roster | None, scores: Sequence[Score], files: Mapping[str, Path]
) -> list[list[str]]:
    emails = lms.email(roster)
    names = full_names(roster)
    rows = [["student", "name", "email", "assignment", "result", "feedback", "attachment"]]
    for s in scores:
        lines = [
            f"{line.exercise.title}: {line.outcome}. {line.adjusted}".strip() for line in s.lines
        ]
        text, page = "\n".join([*s.remarks, *lines]), str(files[s.student].resolve())
        who = s.student, names.get(s.student, ""), emails.get(s.student, "")
        rows.append([*who, title, s.outcome, text, page])
    return rows


def _summary(assignment: Assignment, scores: Sequence[Score]) -> dict[str, Any]:
    active = [s for s in scores if any(line.status != "blank" for line in s.lines)]
    exercises = [
        (exercise, Counter(s.lines[i].status for s in active))
        for i, exercise in enumerate(assignment.everything)
    ]
    exercises.sort(key=lambda pair: -(pair[1]["wrong"] + pair[1]["error"] + pair[1]["blank"]))
    mistakes: dict[str, tuple[set[str], set[str], str]] = {}
    for s in active:
        for line in s.lines:
            for mistake in (
                line.mistake.split(" + ") if line.mistake and line.status == "wrong" else ()
            ):
                students, places, _ = mistakes.setdefault(mistake, (set(), set(), line.message))
                students.add(s.student)
                places.add(line.exercise.name)
    return {
        "active": len(active),
        "middle": median([s.points / s.possible for s in active if s.possible] or [0]),
        "exercises": exercises,
        "mistakes": sorted(mistakes.items(), key=lambda item: -len(item[1][0])),
    }
