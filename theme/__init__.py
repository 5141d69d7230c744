"""The book's Sphinx extension: typeset maths, live figures, and pages that ask nothing outside."""

from typing import Any

from sphinx.application import Sphinx

from theme import (
    assets,
    downloads,
    exercises,
    homework,
    maths,
    notebooks,
    progress,
    repository,
    teaching,
)


def setup(app: Sphinx) -> dict[str, Any]:
    parts = assets, downloads, exercises, homework, maths, notebooks, progress, repository, teaching
    for part in parts:
        part.setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
