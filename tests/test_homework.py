"""An id must lead to the same data wherever a student works, and wherever it is graded."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell

from course_lib import homework

ROOT = Path(__file__).parents[1]
OLDEST = ROOT / ".venv-oldest/bin/python"
WHEELS = sorted(ROOT.glob("theme/node_modules/.wheels/numpy-*.whl"))
#: If this changes, then handouts that are already out would be graded on the wrong data.
DIGEST = "63459bc71dd74d4d"
DRAW_ALL = """
import hashlib, sys
from course_lib import homework

ids = ["Zoë", "李明", *range(40)]
drawn = [homework.draw("0badc0de", name, i) for name in sorted(homework.DRAWS) for i in ids]
assert not {"scipy", "pandas", "course_lib.classroom"} & set(sys.modules)
print(hashlib.sha256(repr([tuple(sample) for sample in drawn]).encode()).hexdigest()[:16])
"""
IN_PYODIDE = """
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [root, wheel, script] = process.argv.slice(1);
const python = await loadPyodide();
python.unpackArchive(new Uint8Array(readFileSync(wheel)), "zip", { extractDir: "." });
python.mountNodeFS("/book", root);
python.runPython("import sys; sys.dont_write_bytecode = True; sys.path.append('/book')");
python.runPython(script);
"""
PLACES = {
    "here": [sys.executable, "-c", DRAW_ALL],
    "oldest": [OLDEST, "-c", DRAW_ALL],
    "page": shutil.which("node")
    and WHEELS
    and ["node", "--input-type=module", "-e", IN_PYODIDE, ROOT, WHEELS[-1], DRAW_ALL],
}


@pytest.mark.parametrize("place", PLACES)
def test_the_draws_never_change(place):
    if not (PLACES[place] and shutil.which(PLACES[place][0])):
        pytest.skip("`make test` sets this Python up.")
    assert subprocess.check_output(PLACES[place], cwd=ROOT / "theme", text=True).strip() == DIGEST


@pytest.mark.parametrize(
    "spellings",
    [
        ["José Núñez", " jose  nunez\t", "JOSE\u0301\u00a0NUÑEZ", "jose.nunez"],
        [731, "731", "00731", " 0 731", 731.0, "731.0", "\uff17\uff13\uff11"],
        [0, "000"],
    ],
)
def test_an_id_may_be_spelt_in_any_way(spellings):
    first, *rest = (homework.draw("c", "your-q", spelling) for spelling in spellings)
    assert all(sample == first for sample in rest)
    assert homework.canonical(spellings[0])


def test_the_handout_the_problem_and_the_id_all_matter():
    cases = [("c", "your-q", i) for i in (1, 10, 100, "李明", "王芳")]
    cases += [("d", "your-q", 1), ("c", "your-part-timer", 1)]
    assert len({repr(homework.draw(*case)) for case in cases}) == len(cases)


@pytest.mark.parametrize("blank", ["", "  ", "?", None, ...])
def test_a_missing_id_gets_no_data(blank):
    with pytest.raises(ValueError, match="depend on your student id"):
        homework.data("c", "your-q", blank)


def test_jupyter_shows_a_missing_id_with_no_traceback(capsys):
    InteractiveShell().run_cell('from course_lib import homework\nhomework.data("c", "your-q", "")')
    assert capsys.readouterr().out.startswith("Your data depend on your student id.")
