"""The ``syllabus`` directive of the front page, and what a shared link shows of any page."""

import re
import shutil
from html import escape
from pathlib import Path
from typing import Any

import yaml
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from course_lib.classroom import book
from theme.exercises import raw


class SyllabusDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        toc, html = Path(self.env.srcdir, "_toc.yml"), ""
        self.env.note_dependency(str(toc))
        for part in yaml.safe_load(toc.read_text(encoding="utf-8"))["parts"]:
            items = ""
            for page in (page["file"] for page in part["chapters"]):
                if chapter := book.chapters().get(page.removeprefix("chapters/")):
                    self.env.note_dependency(f"{self.env.srcdir}/{page}.ipynb")
                    items += (
                        f'<li value="{chapter.number}"><a href="{page}.html">'
                        f"{escape(chapter.title)}</a> <small>{chapter.minutes} min</small></li>"
                    )
            html += items and f"<div><h3>{escape(part['caption'])}</h3><ol>{items}</ol></div>"
        next(self.state.document.findall(nodes.section))["classes"].append("front")
        return [raw(f'<div class="syllabus">{html}</div>')]


def published_at(repository: str) -> str:
    """The address that GitHub Pages gives a repository, or "" for one that is elsewhere."""
    if not (found := re.fullmatch(r"https://github\.com/([^/]+)/([^/]+)", repository)):
        return ""
    host = f"{found[1].lower()}.github.io"
    return f"https://{host}/" + f"{found[2]}/" * (found[2].lower() != host)


def describe(app: Sphinx, page: str, _: str, context: dict[str, Any], doctree: Any) -> None:
    if doctree is None:
        return
    opening = next(doctree.findall(nodes.paragraph), nodes.paragraph()).astext()
    tags = {"title": app.env.titles[page].astext(), "description": " ".join(opening.split())}
    if site := published_at(book.repository()):
        tags["image"] = f"{site}_static/book.png"
    context["shared"] = tags


def copy_picture(app: Sphinx) -> None:
    (static := Path(app.outdir, "_static")).mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(app.srcdir, "docs", "book.png"), static)


def setup(app: Sphinx) -> None:
    app.add_directive("syllabus", SyllabusDirective)
    app.connect("builder-inited", copy_picture)
    app.connect("html-page-context", describe)
