"""Bundle the scripts and styles from npm, and give each page only those that it needs."""

import json
import subprocess
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from course_lib.classroom import book
from theme import homework

HERE = Path(__file__).parent


def bundle(app: Sphinx) -> None:
    out = Path(app.outdir) / "_static" / "book"
    names = {name: [e.name for e in chapter.exercises] for name, chapter in book.chapters().items()}
    command = ["node", str(HERE / "js" / "bundle.js"), str(out)]
    constants = {"EXERCISES": names, "HOMEWORK": homework.constants()}
    subprocess.run(command, input=json.dumps(constants), text=True, cwd=HERE, check=True)


def choose_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """Move the widgets' state below the prose, and drop myst-nb's loaders, which use CDNs."""
    kept = []
    for script in context["script_files"]:
        if script.attributes.get("type") == "application/vnd.jupyter.widget-state+json":
            context["widget_state"] = script.attributes["body"]
        elif "://" not in str(script.filename):
            kept.append(script)
    context["script_files"][:] = kept
    if "widget_state" in context:
        app.add_js_file("book/widgets.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", bundle)
    app.connect("html-page-context", choose_scripts, priority=900)
    app.add_css_file("book/book.css", priority=900)
    app.add_js_file("book/page.js", loading_method="defer")
