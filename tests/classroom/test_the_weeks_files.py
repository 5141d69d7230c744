"""Files arrive late, twice and misnamed, and students join. No grade is lost."""

import shutil
import zipfile
from pathlib import Path

import pytest

from tests.classroom.course import feedback, hand_in, handout, rows, scores, solved

SET = ["stein-b-by-hand", "your-stein-sse"]  # 1 and 3 points
CLASS = "student,email\nann,ann@example.org\nbo,bo@example.org\n"


@pytest.fixture
def grade(stein):
    Path("class.csv").write_text(CLASS)
    stein("assign", *SET, "--out", "hw", "--roster", "class.csv", "--due", "2027-02-05 17:00")
    return lambda *arguments, **expect: stein("grade", "hw", *arguments, "--out", "g.csv", **expect)


def test_a_late_file_adds_to_the_class_even_from_a_zip_of_the_same_name(grade):
    for student in ("ann", "bo"):
        hand_in(f"{student}.ipynb", solved(student), folder=student)
        grade(shutil.make_archive("download", "zip", student))
    assert scores() == {"ann": "4", "bo": "4"}
    grade()
    assert scores() == {"ann": "4", "bo": "4"}


def test_the_later_of_two_files_wins_unless_it_is_untouched(grade):
    worse = {"your_stein_sse": "your_stein_sse = 1"}
    hand_in("ann/with-a-much-longer-name.ipynb", solved("ann", **worse), day=1)
    hand_in("ann/b.ipynb", solved("ann"), day=2)
    hand_in("ann/c.ipynb", handout(), day=3)
    hand_in("bo/z.ipynb", solved("bo"), day=1)
    hand_in("bo/a.ipynb", solved("bo", **worse), day=2)
    grade("in")
    assert scores() == {"ann": "4", "bo": "1"}
    assert "3 files: graded ann/b.ipynb" in rows()["ann"]["status"]

    grade(
        hand_in("bo.ipynb", solved("bo", stein_b_by_hand="stein_b_by_hand = 0.474"), folder="mail")
    )
    grade("in")
    assert scores() == {"ann": "4", "bo": "4"}


def test_a_student_who_joins_late_needs_only_a_newer_roster(grade):
    hand_in("homework.ipynb", solved("cy"))
    grade("in")
    assert "--roster" in rows()["homework.ipynb"]["status"]
    Path("newer.csv").write_text(f"{CLASS}cy,cy@example.org\n")
    grade("--roster", "newer.csv")
    grade()
    assert scores() == {"ann": "0", "bo": "0", "cy": "4"}


def test_a_file_that_is_renamed_is_graded_once(grade):
    stray = hand_in("untitled.ipynb", solved("nobody"))
    grade("in")
    stray.rename("in/bo.ipynb")
    grade("in")
    assert scores() == {"ann": "0", "bo": "4"}
    assert "gave the id nobody" in rows()["bo"]["status"]


def test_working_a_classmates_data_is_flagged_to_the_instructor_alone(grade):
    hand_in("ann.ipynb", solved("ann"))
    hand_in("bo.ipynb", solved("ANN@example.org"))
    assert "bo: worked on the data of ann" in grade("in")
    assert [row["status"] for row in rows().values()] == ["ok", "worked on the data of ann"]
    assert "ann" not in feedback("bo").lower().replace("cannot", "")


def test_ids_of_a_kind_that_the_roster_lacks_are_flagged_only_when_shared(grade):
    files = [hand_in(f"{name}.ipynb", solved(id)) for name, id in [("ann", "501"), ("bo", "502")]]
    grade(*files)
    assert [row["status"] for row in rows().values()] == ["ok", "ok"]
    grade(hand_in("bo.ipynb", solved("501"), folder="again"))
    assert "worked on the data of ann" in rows()["bo"]["status"]


def test_students_are_shown_by_name(grade):
    Path("named.csv").write_text("student,name\nann,Ann Lee\nbo,Bo Ek\n")
    hand_in("bo.ipynb", solved("ann"))
    said = grade("in", "--roster", "named.csv")
    assert "Bo Ek (bo): worked on the data of Ann Lee (ann)" in said
    assert "1 student handed in nothing" in said
    assert "feedback for Bo Ek (bo)" in feedback("bo")
    assert rows("g-reports/mail-merge.csv")["bo"]["name"] == "Bo Ek"


def test_another_weeks_download_is_refused(grade, stein):
    for student in ("ann", "bo"):
        hand_in(f"{student}.ipynb", solved(student))
    stein("assign", "stein-rule", "--out", "next")
    assert "another assignment" in stein("grade", "next", "in", "--out", "n.csv", fails=True)
    assert not Path("n.csv").exists()


def test_the_instructor_sees_what_each_students_data_should_give(grade):
    hand_in("ann.ipynb", solved("ann", your_stein_sse="your_stein_sse = 1"))
    truth = float(rows("hw/key/answers.csv")["ann"]["answer"])
    for arguments in (["in"], []):
        grade(*arguments)
        row = rows("g-reports/answers.csv")["ann"]
        below, above = truth - float(row["right from"]), float(row["right to"]) - truth
        assert 0 < below == pytest.approx(above, abs=1e-6)


def test_work_saved_after_the_due_date_is_late(grade):
    for student, day in [("ann", "03"), ("bo", "07")]:
        notebook = solved(student)
        notebook.metadata.stein.saved = f"2027-02-{day}T12:00:00.000Z"
        hand_in(f"{student}.ipynb", notebook)
    grade("in")
    assert [row["status"] for row in rows().values()] == ["ok", "late"]
    assert "Your work was late" in feedback("bo")


def test_feedback_goes_back_in_bulk(grade):
    hand_in("ann.ipynb", solved("ann", stein_b_by_hand="stein_b_by_hand = 5 * 9 / 76"))
    grade("in")
    with zipfile.ZipFile("g-reports/feedback.zip") as archive:
        (name,) = archive.namelist()
        assert archive.read(name).decode() == feedback("ann")
    letter = rows("g-reports/mail-merge.csv")["ann"]
    assert (letter["email"], letter["result"]) == ("ann@example.org", "3 of 4 points")
    assert "Find B by hand: 0 of 1" in letter["feedback"]
    assert "for a fixed target" in Path(letter["attachment"]).read_text("utf-8")


def test_a_gradebook_from_the_first_release_is_not_erased_by_one_late_file(grade):
    hand_in("ann.ipynb", solved("ann"))
    grade("in")
    shutil.rmtree("g-reports/.saved/received")
    Path("g-reports/.saved/settings").unlink()
    late = hand_in("bo.ipynb", solved("bo"), folder="late")
    assert "whole class" in grade(late, fails=True)
    assert scores() == {"ann": "4", "bo": "0"}
    grade("in")
    assert scores() == {"ann": "4", "bo": "4"}


def test_a_file_that_is_open_in_excel_gets_a_plain_message(grade, monkeypatch):
    hand_in("ann.ipynb", solved("ann"))
    replace = Path.replace

    def as_windows_does(partial, target):
        if Path(target).name == "g.csv":
            raise PermissionError(13, "Access is denied")
        return replace(partial, target)

    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", as_windows_does)
        assert "close it there" in grade("in", fails=True)
    grade()
    assert scores()["ann"] == "4"
