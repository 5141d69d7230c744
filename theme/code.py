"""Code and printouts that fit a phone: code wraps under its own indent, and printouts shrink."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from pygments.formatters import HtmlFormatter
from sphinx.application import Sphinx
from sphinx.highlighting import PygmentsBridge

Lines = Iterator[tuple[int, str]]


class Formatter(HtmlFormatter):  # type: ignore[misc]
    """Tells the style sheet each line's indent, and the length of the longest."""

    def wrap(self, source: Any) -> Lines:
        lines = [html for _, html in source]
        texts = [unescape(re.sub("<.*?>", "", html)).rstrip() for html in lines]
        yield 0, f'<pre style="--columns:{max(map(len, texts), default=1)}">'
        for html, text in zip(lines, texts, strict=True):
            indent = len(text) - len(text.lstrip())
            yield 1, f'<span class="code-line" style="--indent:{indent}">{html}</span>'
        yield 0, "</pre>"


def setup(app: Sphinx) -> None:
    PygmentsBridge.html_formatter = Formatter
