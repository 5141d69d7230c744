"""adjustments.csv, and the term's gradebook."""

from pathlib import Path

import pytest

from tests.classroom.course import feedback, hand_in, rows, scores, solved

SHEET = Path("g-reports/adjustments.csv")
CANVAS = """Student,ID,Section,Week 1 (9),Quiz (8)
Points Possible,,,10.00,5.00
"Lee, Ann",007,A,,4
"Ek, Bo",102,A,,3
"""


@pytest.fixture
def adjust(stein):
    """Ann has 1 + 0 + 2 points of 5. Bo has all 5, but was late."""
    Path("class.csv").write_text(CANVAS)
    names = ["stein-b-by-hand", "stein-rule", "count-the-losers"]
    stein("assign", *names, "--out", "hw", "--roster", "class.csv", "--title", "Week 1")
    hand_in("leeann_007_1_hw.ipynb", solved("007", stein_rule="def stein_rule(y, V): return y"))
    hand_in("ekbo_LATE_102_2_hw.ipynb", solved("102"))
    stein("grade", "hw", "in", "--out", "g.csv")

    def adjust(text, **expect):
        SHEET.write_text(f"student,exercise,points,comment\n{text}\n", "utf-8")
        return stein("grade", "hw", "--out", "g.csv", **expect)

    return adjust


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("", ["3/5", "5/5"]),
        ("7,Stein Rule,1.5,", ["4.5/5", "5/5"]),
        ("Ann Lee,stein_rule,50%,", ["4/5", "5/5"]),
        ("007,stein-rule,excused,", ["3/3", "5/5"]),
        ("all,count-the-losers,dropped,", ["1/3", "3/3"]),
        ("all,stein-rule,2,\n102,stein-rule,0,", ["5/5", "3/5"]),
        ("all,late,-20%,", ["3/5", "4/5"]),
        ("all,late,1,\n102,late,0,Extension", ["3/5", "5/5"]),
        ("007,bonus,+1,\n102,bonus,-9,", ["4/5", "0/5"]),
        ("007,total,4,\n102,total,EX,", ["4/5", "excused/0"]),
    ],
)
def test_each_kind_of_adjustment(adjust, text, wanted):
    adjust(text)
    assert [f"{row['score']}/{row['possible']}" for row in rows().values()] == wanted


def test_adjustments_survive_a_regrade_and_reach_the_student_and_the_import(adjust, stein):
    adjust("007,stein-rule,excused,- <b>ill</b>\nall,late,10%,See the syllabus")
    before = SHEET.read_bytes()
    stein("grade", "hw", "in", "--out", "g.csv")
    assert SHEET.read_bytes() == before
    assert "- &lt;b&gt;ill&lt;/b&gt;" in feedback("007")
    assert "Late penalty: -0.5 points. See the syllabus" in feedback("102")
    uploaded = rows("g-reports/import.csv", "ID")
    assert [float(uploaded[id]["Week 1 (9)"]) for id in ("007", "102")] == [10, 9]
    assert "Quiz" not in Path("g.csv").read_text() + Path("g-reports/import.csv").read_text("utf-8")


def test_a_sheet_saved_by_a_european_spreadsheet(adjust, stein):
    SHEET.write_bytes(
        "Student;Exercise;Points;Comment\r\n;;;\r\n7;stein-rule;0,5;Très près\r\n".encode("cp1252")
    )
    stein("grade", "hw", "--out", "g.csv")
    assert scores()["007"] == "3.5"
    assert "Très près" in feedback("007")


def test_a_row_that_cannot_be_applied_is_refused_and_changes_nothing(adjust):
    for text, said in [
        ("103,stein-rule,1,", "not in the class"),
        (",stein-rule,1,", "write all"),
        ("007,stein-rul,1,", "Did you mean stein-rule"),
        ("007,,1,", "total, late or bonus"),
        ("007,stein-rule,3,", "takes 0 to 2"),
        ("007,total,-1,", "write bonus"),
        ("007,stein-rule,half,", "a number, a percentage, or excused"),
        ("007,stein-rule,1,\n7,stein-rule,2,", "In row 3"),
    ]:
        assert said in adjust(text, fails=True)
        assert scores() == {"007": "3", "102": "5"}


def test_a_terms_gradebooks_are_joined_by_address_or_id(stein):
    head = "Identifier,Email address,student,score,possible,status\n"
    Path("one.csv").write_text(f"{head}P 1,a@x.org,P 1,8,10,ok\nP 2,b@x.org,P 2,excused,0,ok\n")
    Path("two.csv").write_text(
        f"{head}P 8,B@x.org,P 8,3,5,ok\nP 9,a@x.org,P 9,4,5,ok\nP 7,=c,P 7,5,5,ok\n"
    )
    stein("gradebook", "one.csv", "two.csv", "--out", "term.csv")
    term = [
        [row[h] for h in ("one", "two", "total", "per cent")] for row in rows("term.csv").values()
    ]
    assert term == [
        ["8", "4", "12", "80.0"],
        ["excused", "3", "3", "60.0"],
        ["", "5", "5", "100.0"],
    ]
    assert "'=c" in Path("term.csv").read_text()
    assert "never overwritten" in stein("gradebook", "one.csv", "--out", "one.csv", fails=True)
    assert "not a gradebook" in stein("gradebook", "term.csv", "--out", "x.csv", fails=True)


def test_the_version_is_shown(stein):
    assert stein("--version").startswith("stein, version 0.")
