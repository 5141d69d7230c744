"""Install instructions and Binder's files, with the repository's address and without it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from course_lib.classroom import book, notebooks
from theme.repository import launch_links

ROOT = Path(__file__).parent.parent
ADDRESS = "https://github.com/owner/book"
SOURCES = [ROOT / "index.ipynb"]
SOURCES += [
    path for part in ("appendices", "chapters", "teaching") for path in ROOT.glob(f"{part}/*.*")
]
PAGES = [path for path in SOURCES if path.is_file() and "git+" in path.read_text(encoding="utf-8")]


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Build only the pages that say how to install, and give the folder that they go to."""
    source, out = tmp_path / "pages", tmp_path / "html"
    source.mkdir()
    for page in PAGES:
        shutil.copy(page, source)
    settings = {"extensions": ["myst_parser", "theme.repository"], "root_doc": PAGES[0].stem}

    def build(address):
        (source / "_config.yml").write_text(f"repository:\n  url: '{address}'\n")
        monkeypatch.setattr(book, "repository", lambda: address)
        trees = tmp_path / "doctrees"
        with docutils_namespace():
            Sphinx(source, None, out, trees, "html", settings, status=None, warning=None).build()
        return out

    return build


def text(out, page):
    return BeautifulSoup((out / f"{page.stem}.html").read_bytes(), "html.parser").get_text()


def test_pages_and_binder_follow_the_address_as_it_is_set_and_cleared(build):
    assert {"assignments", "library", "practise"} <= {page.stem for page in PAGES}
    for address in ("", ADDRESS, ""):
        out = build(address)
        for page in PAGES:
            words = text(out, page)
            assert set(re.findall(r"git\+(\S+)", words)) == {address or "URL"}, page.name
            assert ("in place of URL" in words) == ("URL" in words) == (not address), page.name
        assert (out / "requirements.txt").exists() == bool(address)
        assert re.fullmatch(r"python-3\.\d+\n", (out / "runtime.txt").read_text())


def test_binders_requirements_install_the_course(build, tmp_path):
    clone, site = tmp_path / "clone", tmp_path / "site"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "_build", "node_modules"))
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Test"]):
        subprocess.run(["git", *step], cwd=clone, check=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site]
    subprocess.run([*install, "-r", "requirements.txt"], cwd=build(clone.as_uri()), check=True)
    script = "from course_lib.classroom import book; print(book.__file__, len(book.chapters()))"
    env = os.environ | {"PYTHONPATH": str(site)}
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=env, text=True)
    assert said == f"{site / 'course_lib' / 'classroom' / 'book.py'} {len(book.chapters())}\n"


def test_a_notebook_installs_the_course_or_says_how_to(monkeypatch):
    monkeypatch.setattr(book, "repository", lambda: "")
    assert re.match(r"# .*`pip install \.`.*\nfrom course_lib", notebooks.set_up_cell().source)
    monkeypatch.setattr(book, "repository", lambda: ADDRESS)
    assert f"%pip install --quiet git+{ADDRESS}\n" in notebooks.set_up_cell().source


def test_only_a_repository_on_github_gets_launch_links():
    assert launch_links("", "intervals") == launch_links("https://example.org/a", "intervals") == {}
    colab, binder = launch_links(ADDRESS, "intervals").values()
    assert colab.endswith("/github/owner/book/blob/gh-pages/notebooks/intervals.ipynb")
    assert binder.endswith("/gh/owner/book/gh-pages?labpath=notebooks/intervals.ipynb")
