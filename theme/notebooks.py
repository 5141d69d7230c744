"""Run a notebook again whenever the library or the data under it changes."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx


def depend_on_library(app: Sphinx, doctree: nodes.document) -> None:
    if not str(app.env.doc2path(app.env.docname)).endswith(".ipynb"):
        return
    for pattern in ("course_lib/**/*.py", "course_lib/live/*.*s", "data/*.csv", "_config.yml"):
        for path in Path(app.srcdir).glob(pattern):
            app.env.note_dependency(str(path))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", depend_on_library)
