"""Markdown and TeX as HTML and MathML. HTML in the text stays text, and nothing is fetched."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

#: Longer texts and formulas are shown as they were typed, since they can be slow to parse.
MAX_TEXT, MAX_FORMULA = 50_000, 3_000
_TEX = LatexToMathML(allow_unreliable_rendering=True, id_prefix="tex-")


def _maths(tex: str, options: Mapping[str, Any]) -> str:
    if len(tex) <= MAX_FORMULA:
        with suppress(LatexError, ValueError):
            return _TEX.convert_with_local_state(tex, displaystyle=options["display_mode"])
    return f'<code class="tex">{escape(tex)}</code>'


def _photo(address: str) -> str:
    picture = f'<img src="{escape(address)}" alt="A photo in the answer. Open it at full size.">'
    return f'<a href="{escape(address)}" target="_blank">{picture}</a>'


def _image(_: Any, tokens: Sequence[Token], at: int, __: Any, env: dict[str, Any]) -> str:
    source = unquote(str(tokens[at].attrs["src"]))
    if (name := source.removeprefix("attachment:")) in env["photos"]:
        env["shown"].add(name)
        return _photo(env["photos"][name])
    return f"<code>{escape(f'[A picture that is not in the notebook: {source}]')}</code>"


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    # A link's address stays in view, and a line like a link's definition is not swallowed.
    .disable(["link", "autolink", "reference"])
    .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_maths)
    .use(amsmath_plugin, renderer=lambda tex: _maths(tex, {"display_mode": True}))
)
_MARKDOWN.add_render_rule("image", _image)


def render(text: str, photos: Mapping[str, str] | None = None) -> str:
    """``photos`` gives the address of each attachment. All are shown, referred to or not."""
    photos, shown = photos or {}, set[str]()
    if len(text) > MAX_TEXT:
        html = f"<pre>{escape(text)}</pre>"
    else:
        # Jupyter wants two backslashes before a plain dollar sign, and Markdown one.
        text = re.sub(r"\\\\\$(?!\$)", r"\\$", text)
        html = _MARKDOWN.render(text, {"photos": photos, "shown": shown})
    return html + "".join(_photo(address) for name, address in photos.items() if name not in shown)
