"""Index each page passage by passage, so that a result can open at the very words that matched."""

import copy
import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

_PASSAGES = "h1, h2, h3, p, li, dt, tr, pre, summary"
#: What a reader does not see, what would give an answer away, and what only works the page.
_UNSEARCHED = """details.hide, .fold, .editor, .effort, .unstored, .take-away, .recall, .homework,
.progress-page, .waiting > summary, .admonition-title, .stein-alt, .stein-guess, .stein-outcome"""


def _text(passage: Tag) -> str:
    passage = copy.copy(passage)
    for unread in passage.select(".katex-mathml, .headerlink, .done, .effort, .citation .label"):
        unread.decompose()
    for cell in passage.select("td, th"):
        cell.append(" ")
    return " ".join(passage.get_text().replace("\u200b", "").split())


def index_page(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if page not in app.env.found_docs:
        return
    body = BeautifulSoup(context["body"], "html.parser")
    skipped = {id(node) for part in body.select(_UNSEARCHED) for node in [part, *part.descendants]}
    passages, heading = [], ""
    for number, node in enumerate(body.select(_PASSAGES)):
        if id(node) in skipped or not (text := _text(node)):
            continue
        skipped |= set(map(id, node.descendants))
        heading = text if node.name in ("h1", "h2") else heading
        passages.append([node.attrs.setdefault("id", f"p{number}"), heading, text])
    context["body"] = str(body)
    kept = Path(app.doctreedir, "passages", f"{page}.json")
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.write_text(json.dumps(passages), encoding="utf-8")


def write_index(app: Sphinx, error: Exception | None) -> None:
    """A script, and not JSON, so that search works in a book that is opened from a folder."""
    if error:
        return
    pages = {
        page: json.loads(Path(app.doctreedir, "passages", f"{page}.json").read_bytes())
        for page in app.env.collect_relations()
    }
    script = f"window.steinPassages = {json.dumps(pages)};"
    Path(app.outdir, "_static", "passages.js").write_text(script, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))  # Sphinx's own
    app.connect("html-collect-pages", lambda app: [("search", {}, "search.html")])
    app.connect("html-page-context", index_page, priority=960)
    app.connect("build-finished", write_index)
