"""The book's Sphinx extension: typeset maths, live figures, and pages that ask nothing outside."""

import importlib
import pkgutil
from typing import Any

from sphinx.application import Sphinx


def setup(app: Sphinx) -> dict[str, Any]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}").setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
