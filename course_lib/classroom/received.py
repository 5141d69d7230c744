"""Every file that has been graded so far, so that a late one adds to them and replaces none."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from course_lib._io import tables
from course_lib.classroom import submissions
from course_lib.classroom.submissions import Submission


class Received(NamedTuple):
    file: Submission
    batch: int  #: which run of the grader first saw it
    source: str

    @property
    def order(self) -> tuple[float, ...]:
        """Sorts one student's files from earlier to later."""
        return self.batch, *self.file.order

    @property
    def content(self) -> str:
        return _digest([self.file.fault, self.file.cells])

    @property
    def key(self) -> str:
        return _digest([str(self.file.path), self.content])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def gather(store: Path, sources: Sequence[Path], handout: str) -> list[Received]:
    """Add what is new in ``sources`` to the files kept in ``store``, and return them all."""
    kept = {}
    for path in sorted(store.glob("*.json")):
        file, batch, origin = json.loads(path.read_bytes())
        kept[path.stem] = Received(Submission.from_json(file), batch, origin)
    batch = 1 + max((r.batch for r in kept.values()), default=0)
    for source in sources:
        _add(store, kept, source, batch, handout)
    if not kept:
        raise ValueError("Nothing has been graded to that --out yet. Name the submissions.")
    return list(kept.values())


def _add(store: Path, kept: dict[str, Received], source: Path, batch: int, handout: str) -> None:
    origin = str(source.resolve())
    found = [Received(file, batch, origin) for file in submissions.collect(source)]
    if not found:
        raise ValueError(f"There are no files in {source}.")
    began_as = [r.file.handout for r in found if not r.file.fault]
    if len(began_as) > 1 and all(began_as) and handout not in began_as:
        raise ValueError(
            f"Every notebook in {source} began as another assignment's handout, so none was "
            "graded. Check the download, and name the folder that their handout came from."
        )
    present = {r.key: r for r in found}
    new = {key: r for key, r in present.items() if key not in kept}
    # A file that has gone from a folder, while its twin has appeared there, was renamed.
    gone = {r.content: key for key, r in kept.items() if r.source == origin and key not in present}
    for key, r in new.items():
        old = gone.pop(r.content, None) if source.is_dir() else None
        kept[key] = r = r._replace(batch=kept.pop(old).batch) if old else r
        tables.write_whole(store / f"{key}.json", json.dumps([r.file.to_json(), r.batch, origin]))
        if old:
            (store / f"{old}.json").unlink()
