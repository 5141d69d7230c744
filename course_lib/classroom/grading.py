"""Grade a class: mark every file, then choose one result for each student."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from course_lib.classroom import lms, marker, submissions, written_answers
from course_lib.classroom.assignment import Assignment
from course_lib.classroom.marking import Judgement, Paper
from course_lib.classroom.received import Received
from course_lib.classroom.roster import Roster, labels
from course_lib.classroom.running import Limits
from course_lib.classroom.submissions import Submission
from course_lib.classroom.written_answers import Answer
from course_lib.homework import canonical

ABSENT = "no submission"


@dataclass
class Result:
    """A student's work by exercise. ``notes`` are for the instructor, and may name classmates."""

    student: str
    label: str
    marks: dict[str, Judgement] = field(default_factory=dict)
    answers: dict[str, Answer] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  #: files that could not be graded, and why
    late: bool = False
    path: PurePosixPath | None = None  #: the last file that they handed in


class _Marked(NamedTuple):
    received: Received
    marks: dict[str, Judgement]
    answers: dict[str, Answer]

    def holds(self, name: str) -> bool:
        return name in self.marks or name in self.answers

    def attempts(self, name: str) -> bool:
        if name in self.answers:
            return bool(self.answers[name].text or self.answers[name].photos)
        return name in self.marks and self.marks[name].attempted


def grade(
    assignment: Assignment,
    roster: Roster | None,
    received: Sequence[Received],
    saved: Path,
    limits: Limits,
    jobs: int,
) -> list[Result]:
    """Each file's marks are kept in ``saved``, so that a second run does only what is left."""
    owned = _by_owner(received, roster)
    results = _blank_results(roster, owned)
    readable = [(student, r) for student, own in owned.items() for r in own if not r.file.fault]
    papers = [Paper(assignment, student, r.file) for student, r in readable]
    marked = defaultdict(list)
    for (student, r), marks in zip(
        readable, marker.mark_all(papers, saved, limits, jobs), strict=True
    ):
        marked[student].append(_Marked(r, marks, written_answers.find(assignment, r.file)))

    ids = _TypedIds([(student, r.file) for student, r in readable], roster, results)
    paths = {student: own[-1].file.path for student, own in owned.items()}
    late = set() if lms.outdated(roster, paths) else lms.late(roster)
    for student, result in results.items():
        if student not in owned:
            result.notes.append(ABSENT)
            continue
        result.path = paths[student]
        last = [r for r in owned[student] if r.batch == owned[student][-1].batch]
        result.faults += [f"{r.file.path.name} {r.file.fault}" for r in last if r.file.fault]
        for file in _choose(assignment, result, marked[student]):
            if file.handout and file.handout != assignment.code:
                result.notes.append(f"{file.path.name} began as another assignment's handout")
            else:
                result.notes += ids.doubts(student, file.stamp)
            overdue = assignment.due and file.saved and file.saved > assignment.due
            result.late |= file.late or bool(overdue) or student in late
    return list(results.values())


def _blank_results(roster: Roster | None, owners: Iterable[str]) -> dict[str, Result]:
    """One for each student on the roster, and then for anyone else who handed something in."""
    named, enrolled = labels(roster), [s.id for s in roster.students] if roster else []
    results = {student: Result(student, named.get(student, student)) for student in enrolled}
    for student in sorted(set(owners) - results.keys()):
        advice = "matches no one on the roster: give a newer --roster, or rename the file"
        results[student] = Result(student, student, notes=[advice] * (roster is not None))
    return results


class _TypedIds:
    """The ids that students typed into their files, which decide whose data they worked on."""

    def __init__(
        self, files: list[tuple[str, Submission]], roster: Roster | None, results: dict[str, Result]
    ) -> None:
        self.roster, self.results = roster, results
        self.enrolled = {student.id for student in roster.students} if roster else set()
        self.typed_by = defaultdict(set)
        for student, file in files:
            self.typed_by[canonical(file.stamp)].add(student)
        self.unknown = {
            typed for typed in self.typed_by if typed and roster and not roster.find(typed)
        }
        if len(self.unknown) > max(1, len(self.typed_by) / 2):
            self.unknown = set()  # the class was told to give a kind of id that this roster lacks

    def doubts(self, student: str, stamp: str) -> list[str]:
        typed, on_roster = canonical(stamp), self.roster.find(stamp) if self.roster else []
        meant = on_roster or sorted(self.typed_by[typed] - {student})
        if typed and meant and student not in meant:
            classmates = ", ".join(self.results[other].label for other in meant[:3])
            return [f"worked on the data of {classmates}"]
        if typed in self.unknown and student in self.enrolled:
            return [f"gave the id {stamp[:40]}, which is not on the roster"]
        return []


def _by_owner(received: Sequence[Received], roster: Roster | None) -> dict[str, list[Received]]:
    """Each student's files, from earlier to later. One that matches nobody stands for a student."""
    owners = submissions.owners([r.file for r in received], roster)
    pairs = sorted(zip(received, owners, strict=True), key=lambda pair: pair[0].order)
    claimed = {r.content for r, owner in pairs if owner} if None in owners else set()
    owned = defaultdict(list)
    for r, owner in pairs:
        if owner or r.file.fault or r.content not in claimed:  # or else it came again, renamed
            owned[owner or str(r.file.path)].append(r)
    return dict(owned)


def _choose(assignment: Assignment, result: Result, marked: list[_Marked]) -> list[Submission]:
    """Take each chapter from the last file that attempts any of it, and return the files taken."""
    strays = [m for m in marked if not (m.marks or m.answers)]
    result.faults += [
        f"{m.received.file.path.name} has none of the exercises: wrong chapter?"
        for m in strays
        if m.received.batch == marked[-1].received.batch
    ]
    if len(strays) == len(marked):
        return []
    taken = []
    for chapter, names in assignment.points.items():
        found = [m for m in marked if any(map(m.holds, names))]
        if not found:
            result.notes.append(f"nothing for {chapter}")
            continue
        last = [*found, *(m for m in found if any(map(m.attempts, names)))][-1]
        result.marks |= {name: last.marks[name] for name in names if name in last.marks}
        result.answers |= {name: last.answers[name] for name in names if name in last.answers}
        if absent := [name for name in names if not last.holds(name)]:
            result.notes.append(f"not found: {', '.join(absent)}")
        if last not in taken:
            taken.append(last)
            if len({m.received.content for m in found}) > 1:
                result.notes.append(f"{len(found)} files: graded {last.received.file.path}")

    if not any(m.attempts(name) for m in taken for name in assignment.worth):
        result.notes.append("nothing attempted")
    marks = result.marks.items()
    if slow := [name for name, mark in marks if mark.review]:
        result.notes.append(f"ran out of time, so review: {', '.join(slow)}")
    if broken := [name for name, m in marks if m.verdict.status == "error" and not m.review]:
        result.notes.append(f"errors in {', '.join(broken)}")
    return [m.received.file for m in taken]
