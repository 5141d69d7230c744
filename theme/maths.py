"""Typeset maths with KaTeX while building, so that pages arrive with it already in place."""

import json
import re
import subprocess
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

logger = logging.getLogger(__name__)

_SCRIPT = r"(?:\{[^{}]*\}|\w)"
#: The symbols that have a colour in the figures, each with any subscript and superscript.
_SYMBOL = re.compile(
    r"(?:(?P<shrunk>\\hat ?\\theta)|(?<!\\bar)(?<!\\bar )(?:(?P<true>\\theta)"
    rf"|(?<![a-zA-Z\\])(?P<observed>[yY](?=_))))(?:_{_SCRIPT})?(?:\^{_SCRIPT})?(?![_^'])"
)


def coloured(tex: str) -> str:
    return _SYMBOL.sub(lambda m: rf"{{\htmlClass{{{m.lastgroup}}}{{{m[0]}}}}}", tex)


def typeset(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    formulas = [*doctree.findall(nodes.math), *doctree.findall(nodes.math_block)]
    if not formulas:
        return
    jobs = [[coloured(node.astext()), isinstance(node, nodes.math_block)] for node in formulas]
    script = Path(__file__).parent / "js" / "typeset.js"
    results = subprocess.check_output(["node", script], input=json.dumps(jobs).encode())
    for node, result in zip(formulas, json.loads(results), strict=True):
        node["html"] = result.get("html", "")
        if "error" in result:
            logger.warning(result["error"], location=node)


def visit_inline(self: HTML5Translator, node: nodes.math) -> None:
    self.body.append(node["html"])
    raise nodes.SkipNode


def visit_block(self: HTML5Translator, node: nodes.math_block) -> None:
    self.body.append(self.starttag(node, "div", CLASS="equation"))
    self.body.append(f'<div class="formula">{node["html"]}</div>')
    if node["number"]:
        number = get_node_equation_number(self, node)
        self.body.append(f'<a class="number" href="#{node["ids"][0]}">({number})</a>')
    self.body.append("</div>")
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("katex", (visit_inline, None), (visit_block, None))
    app.connect("doctree-resolved", typeset)
