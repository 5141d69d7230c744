"""What needs the repository's address: install instructions, and opening in Colab or Binder."""

import re
from pathlib import Path

from sphinx.application import Sphinx

from course_lib.classroom import book

#: Pages are written with these, so that they read well in the repository and with no address.
STAND_IN = "git+URL"
ADVICE = "Put the repository's address in place of `URL`."


def launch_links(repository: str, chapter: str) -> dict[str, str]:
    """Colab and Binder open a notebook from the GitHub branch that the site is published on."""
    if not repository.startswith("https://github.com/"):
        return {}
    project, path = repository.removeprefix("https://github.com/"), f"notebooks/{chapter}.ipynb"
    return {
        "Open in Colab": f"https://colab.research.google.com/github/{project}/blob/gh-pages/{path}",
        "Open in Binder": f"https://mybinder.org/v2/gh/{project}/gh-pages?labpath={path}",
    }


def show_address(app: Sphinx, docname: str, source: list[str]) -> None:
    if STAND_IN not in source[0]:
        return
    app.env.note_dependency(f"{app.srcdir}/_config.yml")
    if repository := book.repository():
        text = re.sub(f"{re.escape(ADVICE)} ?", "", source[0])
        source[0] = text.replace(STAND_IN, f"git+{repository}")


def write_binder_files(app: Sphinx) -> None:
    """Binder installs these before JupyterLab starts, which is when it looks for widgets."""
    out = Path(app.outdir)
    out.mkdir(parents=True, exist_ok=True)
    (out / "runtime.txt").write_text("python-3.12\n")
    if repository := book.repository():
        (out / "requirements.txt").write_text(f"git+{repository}\n", encoding="utf-8")
    else:
        (out / "requirements.txt").unlink(missing_ok=True)


def setup(app: Sphinx) -> None:
    app.connect("source-read", show_address)
    app.connect("builder-inited", write_binder_files)
