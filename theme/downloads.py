"""What a student takes from the site: each chapter's notebook, and Python for the page."""

import gzip
import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

import nbformat
from sphinx.application import Sphinx

from course_lib.classroom import book
from course_lib.classroom.notebooks import student_notebook

MODULES = Path(__file__).parent / "node_modules"
PYODIDE = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]


def write_notebooks(app: Sphinx) -> None:
    out = Path(app.outdir) / "notebooks"
    out.mkdir(parents=True, exist_ok=True)
    for name, chapter in book.chapters().items():
        nbformat.write(student_notebook(chapter), out / f"{name}.ipynb")


def _archive(files: Iterable[tuple[str, bytes]]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()


def _numpy_without_tests(wheel: Path) -> bytes:
    with zipfile.ZipFile(wheel) as whole:
        names = [n for n in whole.namelist() if "/tests/" not in n and not n.endswith(".pyi")]
        return _archive((name, whole.read(name)) for name in names)


def write_python(app: Sphinx) -> None:
    """Each file is gzipped here, under an ending that no web server treats specially."""
    out, root = Path(app.outdir) / "_static" / "python", Path(app.srcdir)
    out.mkdir(parents=True, exist_ok=True)

    def write(name: str, content: bytes) -> None:
        (out / f"{name}.bin").write_bytes(gzip.compress(content, 6, mtime=0))

    course = {
        path.relative_to(root): path
        for path in sorted([*root.glob("course_lib/**/*.py"), *root.glob("data/*.csv")])
    }
    write(
        "course.zip",
        _archive(
            (name.as_posix(), path.read_bytes())
            for name, path in course.items()
            if not {"classroom", "figures"} & set(name.parts)
        ),
    )
    # The rest takes a second to pack, and changes only when the packages are installed again.
    last = out / "numpy.zip.bin"
    if not last.exists() or last.stat().st_mtime < (MODULES / ".installed").stat().st_mtime:
        for name in PYODIDE:
            write(name, (MODULES / "pyodide" / name).read_bytes())
        write("numpy.zip", _numpy_without_tests(next(MODULES.glob(".wheels/numpy-*.whl"))))


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_notebooks)
    app.connect("builder-inited", write_python)
