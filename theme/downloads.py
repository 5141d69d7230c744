"""What a student takes from the site: each chapter's notebook, and Python for the page."""

import shutil
import zipfile
from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.application import Sphinx

from course_lib.classroom import book
from course_lib.classroom.notebooks import student_notebook
from theme.exercises import raw

MODULES = Path(__file__).parent / "node_modules"
PYODIDE = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]


def launch_links(repository: str, chapter: str) -> dict[str, str]:
    """Colab and Binder open a notebook from the GitHub branch that the site is published on."""
    if not repository.startswith("https://github.com/"):
        return {}
    project, path = repository.removeprefix("https://github.com/"), f"notebooks/{chapter}.ipynb"
    return {
        "Open in Colab": f"https://colab.research.google.com/github/{project}/blob/gh-pages/{path}",
        "Open in Binder": f"https://mybinder.org/v2/gh/{project}/gh-pages?labpath={path}",
    }


def add_links(app: Sphinx, doctree: nodes.document) -> None:
    folder, _, chapter = app.env.docname.partition("/")
    if folder != "chapters":
        return
    links = f'<a download href="../notebooks/{chapter}.ipynb">Download the notebook</a>'
    for text, url in launch_links(book.repository(), chapter).items():
        links += f' <a href="{url}">{text}</a>'
    aims = next(box for box in doctree.findall(nodes.admonition) if "aims" in box["classes"])
    aims += raw(f'<p class="take-away"><span class="tally"></span> {links}</p>')


def write_notebooks(app: Sphinx) -> None:
    out = Path(app.outdir) / "notebooks"
    out.mkdir(parents=True, exist_ok=True)
    for name, chapter in book.chapters().items():
        nbformat.write(student_notebook(chapter), out / f"{name}.ipynb")
    (out.parent / "runtime.txt").write_text("python-3.12\n")  # read by Binder


def write_python(app: Sphinx) -> None:
    out, root = Path(app.outdir) / "_static" / "python", Path(app.srcdir)
    out.mkdir(parents=True, exist_ok=True)
    for name in PYODIDE:
        shutil.copy(MODULES / "pyodide" / name, out)
    shutil.copy(next(MODULES.glob(".wheels/numpy-*.whl")), out / "numpy.whl")
    with zipfile.ZipFile(out / "course.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in [*root.glob("course_lib/**/*.py"), *root.glob("data/*.csv")]:
            if not {"classroom", "figures", "live"} & set(path.relative_to(root).parts):
                archive.write(path, path.relative_to(root))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", add_links)
    app.connect("builder-inited", write_notebooks)
    app.connect("builder-inited", write_python)
