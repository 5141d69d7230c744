"""Lists of exercises, which the page's script marks: one atop each chapter, and all together."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from course_lib.classroom import book
from theme.exercises import raw
from theme.repository import launch_links

BACKUP = """<div class="backup"><div class="buttons">
<button type="button" name="save">Save a backup</button>
<button type="button" name="load">Load a backup</button>
</div><input type="file" accept=".json,application/json" hidden>
<p class="pending"></p><p role="status"></p></div>"""


def _tally(chapter: book.Chapter) -> str:
    return (
        f'<span class="tally" data-chapter="{chapter.name}">'
        f"{len(chapter.exercises)} exercises</span>"
    )


def _list(chapter: book.Chapter, page: str = "") -> str:
    items = "".join(
        f'<li><span class="state" data-of="{e.name}"></span>'
        f'<a href="{page}#{e.name}">{escape(e.title)}</a><small>{e.minutes} min</small></li>'
        for e in chapter.exercises
    )
    return f'<ol class="exercise-list">{items}</ol>'


def add_to_chapter(app: Sphinx, doctree: nodes.document) -> None:
    folder, _, name = app.env.docname.partition("/")
    if folder != "chapters":
        return
    chapter, notebook = book.chapters()[name], f"../notebooks/{name}.ipynb"
    launch = " or ".join(
        f'<a href="{url}">{text}</a>' for text, url in launch_links(book.repository(), name).items()
    )
    # A link could also be saved from its menu, which would leave the student's answers out.
    html = f"""<div class="take-away">
<details><summary>{_tally(chapter)}</summary>{_list(chapter)}
<p><a href="../progress.html">Your progress through the book, and backups</a></p></details>
<noscript><p>Figures and exercises need JavaScript, which is off.</p></noscript>
<p><label><input type="checkbox" name="unfold"> Keep every exercise open</label></p>
<p><button type="button" name="notebook" value="{notebook}">Download the notebook</button>
with your answers in it. {launch and f"{launch}, without them."}</p>
<p class="failure" role="alert" hidden>Your answers could not be added, because the book is offline
or is not on a web server. There is also <a download href="{notebook}">a blank copy</a>.</p>
</div>"""
    aims = next(box for box in doctree.findall(nodes.admonition) if "aims" in box["classes"])
    aims += raw(html)


class ProgressDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        parts = ['<p class="whole-book"><span class="tally"></span></p>', BACKUP]
        for name, chapter in book.chapters().items():
            module = name.replace("-", "_")
            self.env.note_dependency(f"{self.env.srcdir}/chapters/{name}.ipynb")
            self.env.note_dependency(f"{self.env.srcdir}/course_lib/exercises/chapters/{module}.py")
            page = f"chapters/{name}.html"
            parts += [
                f'<h2><a href="{page}">{chapter.number}. {escape(chapter.title)}</a></h2>',
                f'<p class="effort">{_tally(chapter)}</p>{_list(chapter, page)}',
            ]
        return [raw(f'<div class="progress-page">{"".join(parts)}</div>')]


def setup(app: Sphinx) -> None:
    app.add_directive("progress", ProgressDirective)
    app.connect("doctree-read", add_to_chapter)
    app.add_js_file("book/progress.js", loading_method="defer")
