"""Grade a class: every file in parallel, then one result for each student."""

import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tqdm import tqdm

from course_lib import tables
from course_lib.classroom import submissions
from course_lib.classroom.assignment import Assignment
from course_lib.classroom.marking import Mark, Paper
from course_lib.classroom.running import Limits
from course_lib.exercises import Verdict


@dataclass
class Result:
    """A student's marks by exercise, and whatever the instructor should know about their files."""

    student: str
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def grade(
    assignment: Assignment, source: Path, saved: Path, limits: Limits, jobs: int
) -> list[Result]:
    """Each file's marks are kept in ``saved``, so that a second run does only what is left."""
    files = submissions.collect(source)
    if not files:
        raise ValueError(f"There are no files in {source}.")
    roster = assignment.roster
    results = {student.id: Result(student.id) for student in (roster.students if roster else [])}
    papers = []
    for file, owner in zip(files, submissions.owners(files, roster), strict=True):
        student = owner or str(file.path)
        result = results.setdefault(student, Result(student))
        paper = Paper(assignment, student, file)
        if owner is None:
            result.notes.append("matches no one on the roster: rename the file after its student")
        elif file.stamp and roster and file.stamp != owner:
            result.notes.append(f"{file.path.name} is the handout made for {file.stamp}")
        if file.fault:
            result.notes.append(f"{file.path.name} {file.fault}")
        elif not paper.exercises:
            result.notes.append(f"{file.path.name} has none of the exercises: wrong chapter?")
        else:
            papers.append(paper)

    marked: dict[str, list[tuple[Paper, dict[str, Mark]]]] = {student: [] for student in results}
    for paper, marks in zip(papers, _mark_all(papers, saved, limits, jobs), strict=True):
        marked[paper.student].append((paper, marks))
    for student, result in results.items():
        if marked[student]:
            _combine(assignment, result, marked[student])
        elif not result.notes:
            result.notes.append("no submission")
    return list(results.values())


def _combine(
    assignment: Assignment, result: Result, marked: list[tuple[Paper, dict[str, Mark]]]
) -> None:
    """Take each chapter from one file: the one that attempts most, or else the last by name."""
    for chapter, names in assignment.points.items():
        found = [
            (sum(mark.attempted for mark in own.values()), paper.submission.path, own)
            for paper, marks in marked
            if (own := {name: marks[name] for name in names if name in marks})
        ]
        if not found:
            result.notes.append(f"nothing for {chapter}")
            continue
        _, path, own = max(found, key=lambda f: (f[0], len(f[1].name), f[1]))
        result.marks |= own
        if absent := [name for name in names if name not in own]:
            result.notes.append(f"not found: {', '.join(absent)}")
        if len(found) > 1:
            result.notes.append(f"{len(found)} files for {chapter}: graded {path}")
    broken = [
        n for n, mark in result.marks.items() if mark.verdict and mark.verdict.status == "error"
    ]
    if not any(mark.attempted for mark in result.marks.values()):
        result.notes.append("nothing attempted")
    if broken:
        result.notes.append(f"errors in {', '.join(broken)}")


def _mark_all(
    papers: Sequence[Paper], saved: Path, limits: Limits, jobs: int
) -> list[dict[str, Mark]]:
    paths = [saved / f"{_fingerprint(paper, limits)}.json" for paper in papers]
    todo = {path: paper for path, paper in zip(paths, papers, strict=True) if not path.exists()}
    pool = ThreadPoolExecutor(jobs)
    try:
        running = {pool.submit(paper.run, limits): path for path, paper in todo.items()}
        done = len(papers) - len(todo)
        for job in tqdm(as_completed(running), "Grading", len(papers), initial=done, unit="file"):
            path = running.pop(job)
            tables.write_whole(path, json.dumps(todo[path].marks(job.result())))
    finally:
        pool.shutdown(cancel_futures=True)
    return [
        {
            name: Mark(verdict and Verdict(*verdict), work)
            for name, (verdict, work) in json.loads(path.read_bytes()).items()
        }
        for path in paths
    ]


def _fingerprint(paper: Paper, limits: Limits) -> str:
    """Changes with anything that could change the marks."""
    file = paper.submission
    parts = [_code_digest(), paper.assignment.secret, paper.student, file.code, file.text, limits]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@cache
def _code_digest() -> str:
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
