"""The ``recall`` directive: a chapter's quick questions or, outside a chapter, all of them."""

import json
from html import escape

from docutils import nodes
from sphinx.application import Sphinx

from course_lib.classroom import book
from course_lib.exercises import Choice
from course_lib.exercises.recall import Question, cards, versions
from theme.exercises import MarkdownDirective, judging, number_box, raw

_ANSWERING = """<div class="buttons"><button type="button" name="Check">Check</button>
<button type="button" name="Forgot">I don’t remember</button></div>
<div class="verdict" tabindex="-1"></div><div class="why" hidden>"""
_ENDING = """<div class="buttons"><button type="button" name="Next" hidden>Next</button></div>
<div class="ending" tabindex="-1"></div></div>"""


class RecallDirective(MarkdownDirective):
    def version(self, question: Question, name: str) -> list[nodes.Node]:
        area: list[nodes.Node] = [raw(number_box("Your answer"))]
        if isinstance(question, Choice):
            area = self.radios(question, name, "Your answer", lettered=False)
        return [
            raw(f'<div class="version" data-known="{escape(json.dumps(judging(question)))}">'),
            *self.markdown(question.prompt),
            *area,
            raw(_ANSWERING),
            *self.markdown(question.explanation),
            raw("</div></div>"),
        ]

    def run(self) -> list[nodes.Node]:
        own = book.chapters().get(self.env.docname.removeprefix("chapters/"))
        self.env.note_dependency(f"{self.env.srcdir}/course_lib/exercises/recall/__init__.py")
        root = "../" * self.env.docname.count("/")
        mode = "" if own else " data-review"
        parts: list[nodes.Node] = [
            raw(f'<div class="recall" data-root="{root}"{mode}><p class="effort"></p>')
        ]
        for chapter in [own] if own else book.chapters().values():
            module = f"course_lib/exercises/recall/{chapter.name.replace('-', '_')}.py"
            self.env.note_dependency(f"{self.env.srcdir}/{module}")
            source = f'data-chapter="{chapter.name}" data-title="{escape(chapter.title)}"'
            for name, card in cards(chapter.name).items():
                parts.append(raw(f'<div class="question" data-card="{name}" {source}>'))
                for i, question in enumerate(versions(card)):
                    parts += self.version(question, f"{name}-{i}")
                parts.append(raw("</div>"))
        return [*parts, raw(_ENDING)]


def setup(app: Sphinx) -> None:
    app.add_directive("recall", RecallDirective)
