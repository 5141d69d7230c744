"""Run a notebook again whenever the library or the data under it changes."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from course_lib.classroom import book

_SOURCES = ("course_lib/**/*.py", "course_lib/live/css/colours.css", "data/*.csv", "_config.yml")
_BY_CHAPTER = ("figures", "chapters", "problems", "recall")


def depend_on_library(app: Sphinx, doctree: nodes.document) -> None:
    notebook = Path(app.env.doc2path(app.env.docname))
    if notebook.suffix != ".ipynb":
        return
    # Another chapter's figures and exercises matter only to a notebook that imports them.
    text = notebook.read_text(encoding="utf-8")
    others = {name.replace("-", "_") for name in book.chapters() if name != notebook.stem}
    unrelated = {m for m in others if f"figures.{m}" not in text and f"import {m}" not in text}
    for path in (path for pattern in _SOURCES for path in Path(app.srcdir).glob(pattern)):
        if not (path.stem in unrelated and path.parent.name in _BY_CHAPTER):
            app.env.note_dependency(str(path))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", depend_on_library)
