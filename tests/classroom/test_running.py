import os
import subprocess
import sys
import time
from pathlib import Path, PurePosixPath

import numpy as np
import psutil
import pytest

from course_lib.classroom import assignment, family, keeper, marker, running
from course_lib.classroom.marking import Paper
from course_lib.classroom.running import Job, Limits, Runner
from course_lib.classroom.submissions import Cell, Submission
from course_lib.exercises import find

DOUBLE = "def f(x):\n    return 2 * x\n"
FOUR = {"outcomes": [{"value": 4.0}]}
RULE = """\
import numpy as np
def stein_rule(y, V):
    B = min(1, (len(y) - 3) * V / np.sum((y - np.mean(y)) ** 2))
    return y - B * (y - np.mean(y))
"""


@pytest.fixture(scope="module")
def runner():
    runner = Runner()
    yield runner
    runner.close()


@pytest.fixture
def ask(runner):
    """Run some cells, and ask for f(2) and for x."""
    return lambda *cells, **limits: runner.run(
        Job(list(cells), {"f": [(2,)], "x": None}, Limits(**limits))
    )


def paper(made, *cells, student="ann"):
    cells = [Cell("code", source, "", {}) for source in cells]
    return Paper(made, student, Submission(PurePosixPath("a.ipynb"), cells=cells, stamp=student))


def gone(*pids):
    for _ in range(200):
        alive = [p for p in psutil.process_iter(["status"]) if p.pid in pids]
        if all(p.info["status"] == psutil.STATUS_ZOMBIE for p in alive):
            return True
        time.sleep(0.05)
    return False


def test_what_notebooks_hold_works(ask):
    assert ask(
        "!pip install numpy\n%pip install scipy\n%matplotlib inline\n%load_ext autoreload\na = 1",
        "from google.colab import drive\ndrive.mount('/content')\nb = a + 1",
        "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\ndisplay(b)\nc = b + 1",
        "%%writefile mine.py\nONE = 1",
        "import asyncio, mine\nawait asyncio.sleep(0)\nd = c + mine.ONE * bool(get_ipython())",
        f"%%time\n{DOUBLE}",
        "def g(n):\n    %time m = n + 1\n    return 5\n%timeit g(1)\n%time x = d + g(1)",
    ) == {"f": FOUR, "x": {"answer": "9"}}


def test_commands_do_not_run(ask, tmp_path):
    touch = f"echo > {tmp_path / 'ran'}"
    cells = [f"{magic}\n{touch}" for magic in ("%%bash", "%%sh", "%%script sh", "%%sx", "%%!")]
    cells += [f"{magic}{touch}" for magic in ("!", "!!", "y = !", "%system ", "%sx ", "%sc y=")]
    cells += [f"%%capture\n%%bash\n{touch}", f"%time !{touch}", f"%alias go {touch}\n%go"]
    assert ask(*cells, "x = 1")["x"] == {"answer": "1"}
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", sorted({running.START_METHOD, "spawn"}))
def test_each_submission_starts_afresh(method, monkeypatch):
    monkeypatch.setattr(running, "START_METHOD", method)
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "private")
    untidy = "import numpy, os\nnumpy.pi = 3\nopen('left', 'w').close()\nos.environ['A'] = 'a'"
    look = "x = str([numpy.pi > 3, os.listdir(), {'A', 'INSTRUCTOR_TOKEN'} & set(os.environ)])"
    runner = Runner()
    try:
        first, second = (
            runner.run(Job([*cells, look], {"x": None}, Limits()))["x"]["answer"]
            for cells in (["import os; os._exit(1)", untidy], ["import numpy, os"])
        )
    finally:
        runner.close()
    assert (first, second) == ("[False, ['left'], {'A'}]", "[True, [], set()]")


def test_a_slow_demonstration_costs_nothing(ask):
    slow = "def f(x):\n    for _ in range(x): pass\n    return 2 * x\nprint(f(10**12))\nx = 1"
    assert ask(slow, seconds=1) == {"f": FOUR, "x": {"answer": "1"}}


def test_time_off_the_processor_is_not_counted_until_there_is_too_much(ask):
    replies = ask(f"import time\n{DOUBLE}", "x = time.sleep(1.3) or 1", seconds=1)
    assert replies["x"] == {"answer": "1"}
    replies = ask(f"import time\n{DOUBLE}", "x = time.sleep(999)", seconds=1)
    assert (replies["f"], "still waiting" in replies["x"]["review"]) == (FOUR, True)


def test_memory_is_limited_and_blamed_on_the_cell_that_took_it(ask):
    replies = ask("x = b'1' * 120_000_000", DOUBLE, megabytes=100)
    assert (replies["f"], "more than 100 MB" in replies["x"]["error"]) == (FOUR, True)


def test_a_time_out_is_for_review_and_is_not_kept(tmp_path):
    made = assignment.create(["stein-rule", "stein-b-by-hand"], None)
    unfinished = "total = 0\nwhile True: total += 1"
    papers = [paper(made, RULE, unfinished, "stein_b_by_hand = total"), paper(made, RULE)]
    late, prompt = marker.mark_all(papers, tmp_path, Limits(1), 1)
    assert {name: (mark.verdict.status, mark.review) for name, mark in late.items()} == {
        "stein-rule": ("right", False),
        "stein-b-by-hand": ("error", True),
    }
    (kept,) = tmp_path.iterdir()
    written = kept.stat().st_mtime_ns
    assert marker.mark_all(papers[1:], tmp_path, Limits(1), 1) == [prompt]
    assert kept.stat().st_mtime_ns == written
    kept.write_text("{")
    assert marker.mark_all(papers[1:], tmp_path, Limits(1), 1) == [prompt]


def start_a_stray(record):
    """Code that starts a process outside its own group, and writes down both ids and its folder."""
    return f"""\
import os, subprocess, sys
stray = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"],
                         start_new_session=True)
with open({f"{record}.part"!r}, "w") as file: print(os.getpid(), stray.pid, os.getcwd(), file=file)
os.replace({f"{record}.part"!r}, {str(record)!r})
"""


def test_what_a_notebook_starts_ends_with_it(ask, tmp_path):
    ask(start_a_stray(tmp_path / "ids") + "os._exit(0)")
    assert gone(*map(int, (tmp_path / "ids").read_text().split()[:2]))


@pytest.mark.parametrize("end", ["terminate", "kill"])
def test_nothing_outlives_the_grader(tmp_path, end):
    record = tmp_path / "ids"
    script = (
        "import sys; from course_lib.classroom.running import *\n"
        "Runner().run(Job([sys.argv[1]], {'x': None}, Limits()))"
    )
    cell = start_a_stray(record) + "while True: x = 1"
    with subprocess.Popen([sys.executable, "-c", script, cell], env=os.environ) as grader:
        while not record.exists() and grader.poll() is None:
            time.sleep(0.05)
        started = [p.pid for p in psutil.Process(grader.pid).children(recursive=True)]
        getattr(grader, end)()
    assert len(started) >= 3
    assert gone(*started)
    assert not Path(record.read_text().split(maxsplit=2)[2].strip()).parent.exists()


FEW_DRAWS = find("simulate-the-risk").solution.replace("10_000", "1_000")
EXACT_QUANTILE = find("take-out-the-drift").solution.replace("1.96", "1.959964")


@pytest.mark.parametrize(
    ("name", "source", "seed", "status"),
    [
        ("simulate-the-risk", FEW_DRAWS, 61, "right"),
        ("simulate-the-risk", FEW_DRAWS.replace("** 2) / V", "** 2) / V * 1.12"), 61, "wrong"),
        ("take-out-the-drift", EXACT_QUANTILE, 38, "right"),
        ("take-out-the-drift", f"{EXACT_QUANTILE} + (len(y) == 400) / 400", 1, "wrong"),
    ],
    ids=["few draws", "biased", "knife-edge", "wrong in one case"],
)
def test_luck_does_not_decide_a_mark(tmp_path, monkeypatch, name, source, seed, status):
    exercise = find(name)
    cell, namespace = exercise.cell(solved=True).replace(exercise.solution, source), {}
    exec(cell, namespace)
    assert exercise.check(namespace[exercise.variable]).status == status
    assert exercise.check(namespace[exercise.variable], seed).status == "wrong"
    monkeypatch.setattr(assignment.Assignment, "rng", lambda *_: np.random.default_rng(seed))
    (marks,) = marker.mark_all(
        [paper(assignment.create([name], None), cell)], tmp_path, Limits(), 1
    )
    assert marks[name].verdict.status == status


def test_a_function_that_passes_by_itself_is_not_spoilt_by_another_cell(tmp_path):
    made = assignment.create(["stein-rule"], None)
    cell = "lost = 3\n" + RULE.replace("- 3", "- lost")
    papers = [paper(made, cell, "lost = 30"), paper(made, "min = 4", RULE)]
    papers.append(paper(made, cell.replace("= 3", "= 2"), "lost = 30"))
    marks = marker.mark_all(papers, tmp_path, Limits(), 1)
    assert [own["stein-rule"].verdict.status for own in marks] == ["right", "right", "wrong"]


def test_endless_loops_get_the_full_limit_only_twice_and_only_in_answers(monkeypatch):
    monkeypatch.setattr(keeper, "BRIEF", 0.2)
    monkeypatch.setenv(family.BADGE, "this test")
    cells = ["while True: pass", *(f"while True: {name} = None" for name in "abc")]
    run = keeper._Run(Job(cells, dict.fromkeys("abc"), Limits(1)), psutil.Process(), "spawn")
    assert all("review" in reply for reply in run.finish().values())
    assert [stop["error"].split()[-2] for stop in run.stopped.values()] == ["0.2", "1", "1", "0.2"]


def test_calling_a_function_is_no_part_of_its_answer(ask):
    assert ask("def f(x):\n    return abs(2 * x)", "f(1)")["f"] == FOUR
