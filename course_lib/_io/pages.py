"""Stand-alone HTML pages. Whatever a user wrote is escaped on its way in."""

from pathlib import Path
from typing import Any

import jinja2

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def render(template: str, **content: Any) -> str:
    return _TEMPLATES.get_template(template).render(**content)
