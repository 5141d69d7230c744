"""The teaching notes and lecture slides, both drawn from the chapters themselves."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

from course_lib.classroom import book

NOTES_GO_HERE = "% Each chapter's teaching notes are gathered here."
#: What goes on a slide of its own. Equations are gathered under their section's heading.
_SHOWN = ".predict, .stein-slot, .stein-still, .equation:has(.number), div.admonition, table"


def gather_notes(app: Sphinx, docname: str, source: list[str]) -> None:
    if NOTES_GO_HERE not in source[0]:
        return
    sections = []
    for name, chapter in book.chapters().items():
        app.env.note_dependency(f"{app.srcdir}/chapters/{name}.ipynb")
        links = f'[Chapter](../chapters/{name}.ipynb) · <a href="../slides/{name}.html">Slides</a>'
        sections.append(
            f"## {chapter.number}. {chapter.title}\n\n{links}\n\n{chapter.teaching_notes}"
        )
    source[0] = source[0].replace(NOTES_GO_HERE, "\n\n".join(sections))


def _slides(page: BeautifulSoup) -> Iterator[str]:
    """The opening question, each section's equations, predictions and figures, and the summary."""
    for result in page.select("details.waiting"):
        result.unwrap()
    for unwanted in page.select("details, .recall, .headerlink, .take-away"):
        unwanted.extract()
    for link in page.select("a"):
        link.name = "span"
        del link["href"]
    yield f"{page.h1}{page.p}"
    yield str(page.select_one(".aims"))
    for section in page.select("section > section:has(> h2)"):
        heading = str(section.h2)
        if section.get("id") == "what-to-remember" and section.p:
            yield f'{heading}<div class="summary">{section.p}</div>'
            continue
        equations: list[Tag] = []
        for part in [*section.select(_SHOWN), None]:
            is_equation = part is not None and "equation" in part.get_attribute_list("class")
            if equations and (not is_equation or len(equations) == 3):
                yield heading + "".join(map(str, equations))
                equations = []
            if part is not None and is_equation:
                equations.append(part)
            elif part is not None:
                yield heading + str(part)


def write_slides(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    folder, _, chapter = page.partition("/")
    if folder != "chapters":
        return
    slides = list(_slides(BeautifulSoup(context["body"], "html.parser")))
    title, state = book.chapters()[chapter].title, context["widget_state"]
    html = app.builder.templates.render(
        "slides.html", {"title": title, "slides": slides, "state": state}
    )
    out = Path(app.outdir) / "slides" / f"{chapter}.html"
    out.parent.mkdir(exist_ok=True)
    out.write_text(html, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("source-read", gather_notes)
    app.connect("html-page-context", write_slides, priority=950)
