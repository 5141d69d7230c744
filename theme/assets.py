"""Bundle the scripts and styles from npm, and give each page only those that it needs."""

import json
import subprocess
from importlib.resources import files
from pathlib import Path
from typing import Any

from fontTools import subset
from sphinx.application import Sphinx

from course_lib.classroom import book
from course_lib.exercises.recall import cards
from theme import homework

HERE = Path(__file__).parent
#: A page gets a script if its HTML holds the mark.
_SCRIPTS = {
    "exercises": "data-exercise=",
    "recall": 'class="recall"',
    "own-numbers": 'class="own-numbers"',
    "widgets": "data-model=",
}
#: The theme's icons: bars, list, magnifier, sun, moon, half moon, angles and chevrons.
_ICONS = "\uf0c9\uf03a\uf002\uf185\uf186\uf042\uf104\uf105\uf053\uf054\uf078"


def bundle(app: Sphinx) -> None:
    out = Path(app.outdir) / "_static" / "book"
    names = {name: [e.name for e in chapter.exercises] for name, chapter in book.chapters().items()}
    command = ["node", str(HERE / "js" / "bundle.js"), str(out)]
    constants = {
        "EXERCISES": names,
        "CARDS": [card for chapter in names for card in cards(chapter)],
        "HOMEWORK": homework.constants(),
    }
    subprocess.run(command, input=json.dumps(constants), text=True, cwd=HERE, check=True)
    fonts = files("pydata_sphinx_theme") / "theme/pydata_sphinx_theme/static/vendor/fontawesome"
    whole, few = fonts / "webfonts/fa-solid-900.ttf", out / "fonts/icons.ttf"
    subset.main([str(whole), f"--text={_ICONS}", f"--output-file={few}", "--name-IDs=*"])


def _slim(state: str) -> str:
    """The widgets' state, less each figure's copy of the script and styles that the page has."""
    widgets = json.loads(state)
    for model in widgets["state"].values():
        model["state"] = {k: v for k, v in model["state"].items() if k not in ("_esm", "_css")}
    return json.dumps(widgets["state"], separators=(",", ":")).replace("</", r"<\/")


def choose_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """Move the widgets' state below the prose, and drop myst-nb's loaders, which use CDNs."""
    kept = []
    for script in context["script_files"]:
        if script.attributes.get("type") == "application/vnd.jupyter.widget-state+json":
            context["widget_state"] = _slim(script.attributes["body"])
        elif "://" not in str(script.filename):
            kept.append(script)
    context["script_files"][:] = kept
    for name, mark in _SCRIPTS.items():
        if mark in context.get("body", ""):
            app.add_js_file(f"book/{name}.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", bundle)
    app.connect("html-page-context", choose_scripts, priority=900)
    app.add_css_file("book/book.css", priority=900)
    app.add_js_file("book/page.js", loading_method="defer")
