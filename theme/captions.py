"""The ``caption`` directive, for the figure or table above it, and the ``number`` role."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, SphinxRole

from course_lib.classroom.plain import captions


class CaptionDirective(SphinxDirective):
    required_arguments, has_content = 1, True

    def run(self) -> list[nodes.Node]:
        label = self.arguments[0]
        words, _ = self.state.inline_text("\n".join(self.content), self.lineno)
        number = nodes.strong("", f"{captions()[label].number}. ")
        return [nodes.paragraph("", "", number, *words, classes=["figure-caption"], label=label)]


class NumberRole(SphinxRole):
    """``{number}`fig-name``` is a link that reads "Figure 1.2"."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        number, chapter = captions()[self.text]
        self.env.note_dependency(Path(self.env.srcdir, "chapters", f"{chapter}.ipynb").as_posix())
        page = "../" * self.env.docname.count("/") + f"chapters/{chapter}.html"
        return [nodes.reference("", number, internal=True, refuri=f"{page}#{self.text}")], []


def label_what_is_captioned(app: Sphinx, doctree: nodes.document) -> None:
    for caption in doctree.findall(nodes.paragraph):
        if "label" in caption:
            above = caption.parent[caption.parent.index(caption) - 1]
            assert isinstance(above, nodes.Element)
            above["ids"].append(caption["label"])
            above["classes"].append("captioned")


def setup(app: Sphinx) -> None:
    app.add_directive("caption", CaptionDirective)
    app.add_role("number", NumberRole())
    app.connect("doctree-read", label_what_is_captioned)
