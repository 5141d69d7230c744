"""Imports run one way: each part of the library may use only the parts listed for it."""

import ast
import inspect
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import course_lib
from course_lib.classroom import book
from course_lib.classroom.plain import equations

PACKAGE = Path(__file__).parent.parent / "course_lib"
# "core" is the modules at the top of the package: shrink, its relatives, and Fit.
MAY_IMPORT = {
    "_types": set(),
    "_io": set(),
    "live": set(),
    "models": set(),
    "_inputs": {"models"},
    "core": {"_inputs", "_io", "models"},
    "examples": {"core", "models"},
    "own_data": {"live", "core", "_inputs", "_io", "models"},
    "exercises": {"_io", "examples", "core", "models"},
    "figures": {"live", "examples", "core", "models"},
    "homework": {"examples"},
    "classroom": {"_io", "homework", "exercises", "examples", "core", "models"},
    "cli": {"classroom", "core", "_io"},
}
# The one exception. These public functions check their input as the rest of the core does, but
# students' notebooks import them from this path. So no model may import them.
CORE_AMONG_MODELS = "course_lib.models.checks"
PLACE = re.compile(r"(?:hapter|quations?|and)\s+(\d+(?:\.\d+)?)\s+\(([a-z][a-z-]+)\)")


def part(module):
    if f"{module}.".startswith(f"{CORE_AMONG_MODELS}."):
        return "core"
    name = module.split(".")[1] if "." in module else ""
    return name if name in MAY_IMPORT else "core"


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, "Relative imports would slip past this check."
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("own", MAY_IMPORT)
def test_imports_run_one_way(own):
    modules = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
        if path != PACKAGE / "__init__.py"
    }
    mine = {name: path for name, path in modules.items() if part(name) == own}
    assert mine
    assert [
        (name, other)
        for name, path in mine.items()
        for other in imported(path)
        if other.startswith("course_lib") and part(other) not in {own, "_types", *MAY_IMPORT[own]}
    ] == []


def test_starting_up_loads_nothing_heavy():
    heavy = {"scipy", "pandas", "matplotlib", "nbformat", "jinja2", "ipywidgets"}
    script = f"import sys, course_lib.cli; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_no_chapters_figures_or_exercises_use_anothers():
    """The build counts on this to rerun only the chapter that changed."""
    chapters = {path.stem for path in PACKAGE.glob("exercises/chapters/[!_]*.py")}
    for path in [*PACKAGE.glob("figures/*.py"), *PACKAGE.glob("exercises/chapters/*.py")]:
        own = [
            name
            for name in imported(path)
            if name.startswith("course_lib") and part(name) in ("figures", "exercises")
        ]
        assert not [name for name in own if chapters & set(name.split(".")[2:4])], path.name


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for path in PACKAGE.rglob("*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_no_modules_import_each_other():
    def name(path):
        return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)

    paths = {name(path): path for path in PACKAGE.rglob("*.py")}
    graph = {
        own: {found if found in paths else found.rpartition(".")[0] for found in imported(path)}
        for own, path in paths.items()
    }
    assert set(TopologicalSorter(graph).static_order()) >= set(paths)


def test_each_statistical_module_names_its_place_in_the_book_and_the_book_links_back():
    numbers = equations() | {name: str(chapter.number) for name, chapter in book.chapters().items()}
    public = {Path(inspect.getfile(getattr(course_lib, name))) for name in course_lib.__all__}
    chapters = set()
    for path in {*PACKAGE.glob("models/**/[!_]*.py"), *public} - {PACKAGE / "datasets.py"}:
        places = PLACE.findall(path.read_text("utf-8"))
        assert places, path
        assert places == [(numbers.get(label), label) for _, label in places], path
        chapters |= {int(number.partition(".")[0]) for number, _ in places}
    for chapter in book.chapters().values():
        text = " ".join(cell.source for cell in chapter.cells)
        linked = re.search(r"appendices/(library|inside-shrink)\.md", text)
        assert linked or chapter.number not in chapters, chapter.name
