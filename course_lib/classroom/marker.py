"""Mark many files side by side, and keep their marks so that none is run twice."""

import hashlib
import json
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache
from importlib import metadata
from pathlib import Path

from tqdm import tqdm

from course_lib._io import tables
from course_lib._io.resources import locate
from course_lib.classroom.marking import Judgement, Paper, Replies
from course_lib.classroom.running import Job, Limits, Runner
from course_lib.exercises import Verdict


def mark_all(
    papers: Sequence[Paper], saved: Path, limits: Limits, jobs: int
) -> list[dict[str, Judgement]]:
    """Each paper's marks. They are kept in ``saved`` as they come, unless one is a time-out."""
    paths = [saved / f"{_fingerprint(paper, limits)}.json" for paper in papers]
    marks = {path: kept for path in paths if (kept := _read(path)) is not None}
    todo = {path: paper for path, paper in zip(paths, papers, strict=True) if path not in marks}
    runner, pool = Runner(), ThreadPoolExecutor(jobs)

    def run(paper: Paper) -> tuple[Job, Replies]:
        job = paper.job(limits)
        return job, runner.run(job)

    try:
        with tqdm(
            None, "Grading", len(papers), initial=len(papers) - len(todo), unit="file"
        ) as bar:
            running = {pool.submit(run, paper): path for path, paper in todo.items()}
            for done in as_completed(running):
                path = running.pop(done)
                marks[path] = todo[path].marks(*done.result(), runner.run)
                if not any(mark.review for mark in marks[path].values()):
                    tables.write_whole(path, json.dumps(marks[path]))
                bar.update()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        runner.close()
    return [marks[path] for path in paths]


def _read(path: Path) -> dict[str, Judgement] | None:
    try:
        kept = json.loads(path.read_bytes())
        return {
            name: Judgement(Verdict(*verdict), *rest) for name, (verdict, *rest) in kept.items()
        }
    except (OSError, ValueError, TypeError, AttributeError):
        return None


def _fingerprint(paper: Paper, limits: Limits) -> str:
    """Changes with anything that could change the marks."""
    made = paper.assignment
    # From format 3, a student's data follow from the code, and are slow to work out.
    data = made.code if made.format >= 3 else made.dealt_to(paper.dealt_as)
    parts = [_installation(), made.secret, made.format, data, limits]
    parts += [paper.student, paper.dealt_as, list(paper.work), paper.submission.code]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@cache
def _installation() -> str:
    """A digest of the course's code and data, of Python, and of what students can import."""
    files = [*Path(__file__).parents[1].rglob("*.py"), *locate("data").rglob("*")]
    files += locate("chapters").glob("*.ipynb")
    digest = hashlib.sha256(sys.version.encode())
    for path in sorted(filter(Path.is_file, files)):
        digest.update(path.read_bytes())
    # Each of these folders is named for a package and its version.
    homes = {Path(str(package.locate_file(""))) for package in metadata.distributions()}
    digest.update(str(sorted(p.name for home in homes for p in home.glob("*.dist-info"))).encode())
    return digest.hexdigest()
