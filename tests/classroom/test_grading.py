import json
import shutil
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from benchmarks.grading import compare
from course_lib.classroom import assignment, book, notebooks, running
from course_lib.exercises import Written, find
from course_lib.exercises.code import PLACEHOLDER
from tests.classroom.course import feedback, hand_in, handout, rows, solved

SET = ["stein-b-by-hand", "stein-rule", "count-the-losers", "your-stein-sse"]  # 1, 2, 2, 3 points
RULE = find("stein-rule").cell(solved=True)


def test_what_a_class_really_hands_in(stein, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "private")
    stein("assign", *SET, "--out", "hw")
    harmless = {
        "syntax": "def broken(:",
        "loop": "while True: pass",
        "asks": "name = input()",
        "exits": "exit()",
        "crashes": "import os; os._exit(1)",
        "floods": "for i in range(200_000): print('x' * 500)\nfor i in range(5000): display(i)",
    }
    for name, cell in harmless.items():
        hand_in(f"{name}.ipynb", solved(name), first=cell)
    costly = {
        "own-syntax": ("def stein_rule(y, V)\n    return y", "SyntaxError"),
        "own-loop": (
            "def stein_rule(y, V):\n    while True: pass",
            "3 seconds",
        ),
        "claims": ("def stein_rule(y, V):\n    print('✓ Right.')\n    return y", "# expected:"),
        "mistaken": (RULE.replace("k - 3", "k - 2"), "for a fixed target"),
    }
    if sys.platform == "linux":
        costly["hog"] = ("def stein_rule(y, V):\n    return bytearray(3 * 2**30)", "MemoryError")
    for name, (cell, _) in costly.items():
        hand_in(f"{name}.ipynb", solved(name, stein_rule=cell))

    shuffled = solved("shuffled")
    shuffled.cells = [*shuffled.cells[::-1], new_code_cell(find("stein-rule").cell())]
    shuffled.metadata, shuffled.nbformat_minor = {"colab": {}}, 0
    for cell in shuffled.cells:
        cell.metadata = {}
    hand_in("shuffled.ipynb", shuffled)
    older = solved("format-1-starter")
    older.cells.append(
        new_code_cell(find("stein-rule").cell().replace(PLACEHOLDER, "    return ..."))
    )
    hand_in("format-1-starter.ipynb", older)
    alone = "import os\nassert 'INSTRUCTOR_TOKEN' not in os.environ and 'hw' not in os.listdir()"
    hand_in(
        "isolated.ipynb", solved("isolated", stein_b_by_hand=f"{alone}\nstein_b_by_hand = 0,47")
    )
    hand_in("twice.ipynb", solved("twice"))
    hand_in("twice (1).ipynb", handout())
    from_page = notebooks.student_notebook(book.chapters()["steins-paradox"])
    next(c for c in from_page.cells if c.metadata.get("exercise") == "stein-rule").source = RULE
    hand_in("page.ipynb", from_page)
    hand_in("elsewhere.ipynb", notebooks.student_notebook(book.chapters()["intervals"]))
    Path("in/corrupt.ipynb").write_text('{"cells": [')
    Path("in/paper.pdf").write_text("%PDF")
    before = {path: path.read_bytes() for path in Path("in").iterdir()}

    stein("grade", "hw", "in", "--out", "g.csv", "--seconds", 3)
    got = rows()
    expected = dict.fromkeys([*harmless, "shuffled", "format-1-starter", "isolated", "twice"], "8")
    expected |= dict.fromkeys(costly, "6") | {"page": "2"}
    expected |= dict.fromkeys(["elsewhere", "corrupt", "paper"], "0")
    assert {name: row["score"] for name, row in got.items()} == expected
    for name, (_, reason) in costly.items():
        assert reason in feedback(name)
    reasons = {"twice": "2 files", "elsewhere": "wrong chapter", "corrupt": "corrupt"}
    reasons |= {"paper": "not a notebook", "own-loop": "review: stein-rule", "page": "not found"}
    assert all(reason in got[name]["status"] for name, reason in reasons.items())
    assert "k − 2 toward the mean" in Path("g-reports/summary.html").read_text("utf-8")
    assert before == {path: path.read_bytes() for path in Path("in").iterdir()}


@pytest.mark.parametrize("chapter", book.chapters())
def test_the_key_earns_every_automatic_point_and_the_handout_none(stein, chapter):
    stein("assign", chapter, "--out", "hw")
    hand_in("handout.ipynb", handout())
    hand_in("key.ipynb", nbformat.read(next(Path("hw/key").glob("*.ipynb")), 4))
    stein("grade", "hw", "in", "--out", "g.csv")
    automatic = [e.level for e in book.chapters()[chapter].assignable if not isinstance(e, Written)]
    assert rows()["key"]["score"] == str(sum(automatic))
    assert (rows()["handout"]["score"], rows()["handout"]["status"]) == ("0", "nothing attempted")


def test_a_canvas_zip_with_a_copied_number_and_a_missing_student(stein):
    Path("class.csv").write_text("Student,ID,Section\n=Ann,101,A\n<b>Bo</b>,102,B\nCy,103,A\n")
    stein("assign", "your-stein-sse", "--out", "hw", "--roster", "class.csv")
    low, high, _ = assignment.load(Path("hw")).dealt_to("101")["your-stein-sse"].ranges[0]
    for name, id in [("ann", 101), ("bo", 102)]:
        notebook = solved(id, your_stein_sse=f"your_stein_sse = {(low + high) / 2}")
        hand_in(f"{name}_{id}_555_steins-paradox.ipynb", notebook)
    stein("grade", "hw", shutil.make_archive("all", "zip", "in"), "--out", "g.csv")
    assert [(r["Student"], r["Section"], r["score"], r["status"]) for r in rows().values()] == [
        ("'=Ann", "A", "3", "ok"),
        ("<b>Bo</b>", "B", "0", "ok"),
        ("Cy", "A", "0", "no submission"),
    ]


def test_hand_marks_survive_regrading_and_answers_stay_text(stein):
    stein("assign", "why-shrinking-pays", "--out", "hw")

    def write(text):
        notebook = handout()
        notebook.cells.append(new_markdown_cell(text))
        hand_in("007.ipynb", notebook)
        return stein("grade", "hw", "in", "--out", "g.csv")

    assert "still lack 1 written answer." in write("=1+1 <script>θ</script>")
    sheet = Path("g-reports/written.csv")
    row = rows(sheet)["007"]
    assert row["answer"] == "'=1+1 <script>θ</script>"
    assert "&lt;script&gt;" in feedback("007")

    def mark(points):
        """As a European spreadsheet saves it."""
        edited = row | {"student": "7", "answer": "?", "mark": points, "comment": "Très bien"}
        sheet.write_bytes(f"{';'.join(edited)}\r\n{';'.join(edited.values())}\r\n".encode("cp1252"))

    mark("5")
    assert "from 0 to 2" in stein("grade", "hw", "in", "--out", "g.csv", fails=True)
    mark("1,5")
    for _ in range(2):
        stein("grade", "hw", "in", "--out", "g.csv")
        assert (rows()["007"]["score"], rows()["007"]["status"]) == ("1.5", "ok")
    assert "Très bien" in feedback("007")
    write("A new answer.")
    assert rows()["007"]["score"] == "1.5"
    assert "changed since it was marked" in rows()["007"]["status"]

    Path("g.csv").write_text("my own edits")
    assert "Rename it" in stein("grade", "hw", "in", "--out", "g.csv", fails=True)
    assert Path("g.csv").read_text() == "my own edits"


def test_an_interrupted_run_resumes(stein, monkeypatch):
    stein("assign", "stein-rule", "--out", "hw")
    for name in "abc":
        hand_in(f"{name}.ipynb", solved(name))
    real, calls = running.Runner.run, []

    def interrupted(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(running.Runner, "run", interrupted)
    stein("grade", "hw", "in", "--out", "g.csv", "--jobs", 1, fails=True)
    finished = len(list(Path("g-reports/.saved").glob("*.json")))
    stein("grade", "hw", "in", "--out", "g.csv")
    assert finished >= 1
    assert len(calls) == 3 + (3 - finished)
    assert [row["score"] for row in rows().values()] == ["2"] * 3


def test_an_assignment_stored_in_format_1_still_grades(stein):
    stored = Path(__file__).parent / "format-1"
    shutil.copytree(stored / "g-reports", "g-reports")
    stein("grade", stored, stored / "submissions", "--out", "g.csv")
    assert {name: row["score"] for name, row in rows().items()} == {"s1": "8.5", "s2": "0"}


@pytest.mark.parametrize(("version", "score"), [(1, "2"), (assignment.FORMAT, "0")])
def test_examples_count_toward_marks_except_in_format_1(stein, version, score):
    stein("assign", "stein-rule", "--out", "hw")
    record = Path("hw", assignment.RECORD)
    record.write_text(json.dumps(json.loads(record.read_bytes()) | {"format": version}))
    hand_in("a.ipynb", solved("a", stein_rule=RULE.replace("k = len(y)", "k = len(y) + (V == 14)")))
    stein("grade", "hw", "in", "--out", "g.csv")
    assert rows()["a"]["score"] == score


def test_nbgrader_gives_the_same_scores(tmp_path):
    (_, ours), (_, theirs) = compare(tmp_path, students=4)
    assert ours == theirs
    assert len(set(ours.values())) > 1
    released = nbformat.read(tmp_path / "week1/release/week1/steins-paradox.ipynb", 4)
    text = "\n".join(cell.source for cell in released.cells)
    assert "def stein_rule" in text
    assert find("stein-rule").body not in text
    assert "assert" not in text
