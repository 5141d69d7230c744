"""Fold away what follows a guess, up to the next heading, prediction or exercise."""

import re
from itertools import takewhile

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from theme.exercises import raw

_SUMMARY = "<summary>The explanation waits for your guess. Open it anyway.</summary>"


def _waits(node: nodes.Node) -> bool:
    if isinstance(node, nodes.raw):
        return not re.match(r'<\w+ class="(exercise|recall)"', node.astext())
    assert isinstance(node, nodes.Element)
    return not (isinstance(node, nodes.section) or {"predict", "tag_guess"} & set(node["classes"]))


def fold_results(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for cell in [node for node in doctree.findall(nodes.container) if "cell" in node["classes"]]:
        html = "".join(node.astext() for node in cell.findall(nodes.raw))
        guess = re.search(r'data-guess="[^"]+"', html)
        if bool(guess) != ("tag_guess" in cell["classes"]):
            raise ExtensionError(
                f"In {docname}, tag a cell 'guess' if and only if it asks for one."
            )
        if guess:
            start = cell.parent.index(cell) + 1
            end = start + len(list(takewhile(_waits, cell.parent[start:])))
            cell.parent.insert(end, raw("</details>"))
            cell.parent.insert(start, raw(f'<details class="waiting" {guess[0]}>{_SUMMARY}'))


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", fold_results, priority=600)
