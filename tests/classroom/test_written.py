"""written.csv, as spreadsheets, regrades and the marking page all write to it."""

import csv
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from course_lib.classroom import assignment, submissions, written, written_answers
from course_lib.classroom.written_answers import Answer

NAME = "why-shrinking-pays"
WORTH = {NAME: 2, "stein-rule": 2}


@pytest.fixture
def sheet(tmp_path):
    grade(tmp_path / "written.csv")
    return tmp_path / "written.csv"


def grade(sheet, **texts):
    texts = {"ann": "=1+1", "bo": "Bias.", **texts}
    answers = {(s, NAME): Answer(text, {}) for s, text in texts.items() if text is not None}
    return {student: mark for (student, _), mark in written.update(sheet, answers, WORTH).items()}


def opened(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def put(sheet, rows):
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def on_page(sheet, student, **typed):
    key, entry = next(item for item in written.entries(sheet).items() if item[1].student == student)
    written.save(sheet, key, entry.version, typed, written.read(sheet)[key])


def test_an_earlier_releases_mark_is_still_fresh(tmp_path):
    old = Path(__file__).parent / "format-1"
    work, sheet = assignment.load(old), Path(shutil.copy(old / "g-reports/written.csv", tmp_path))
    answer = written_answers.find(work, *submissions.collect(old / "submissions"))[NAME]
    marks = written.update(sheet, {("s1", NAME): answer}, work.worth)
    assert marks == {("s1", NAME): (1.5, "Nearly.", False)}


@pytest.mark.parametrize("comment", ["- no proof", "=B", "+1 for style", "'tis fine", "@ann"])
def test_a_comment_comes_back_as_typed(sheet, comment):
    ann, bo = opened(sheet)
    put(sheet, [ann | {"mark": "1,5", "comment": comment, "mine": "kept"}, bo])
    for _ in range(3):
        assert grade(sheet)["ann"] == (1.5, comment, False)
    ann = opened(sheet)[0]
    assert (ann["comment"][0], ann["answer"], ann["mine"]) == ("'", "'=1+1", "kept")


@pytest.mark.parametrize(
    "edit",
    [
        lambda a, b: [a, b, {"student": "ann", "exercise": "stein-rule", "mark": "1"}],
        lambda a, b: [a, b, {"student": "cy", "exercise": NAME, "possible": 2, "mark": "1"}],
        lambda a, b: [a, b, a | {"student": "cy", "mark": "1"}],
        lambda a, b: [a | {"exercise": "stein-rule", "mark": "1"}, b],
        lambda a, b: [a | {"code": b["code"], "mark": "1"}, b | {"code": a["code"]}],
        lambda a, b: [a | {"student": "cy", "mark": "1"}, b],
        lambda a, b: [a | {"code": "mine", "mark": "1"}, b],
        lambda a, b: [a | {"possible": "5", "mark": "5"}, b],
        lambda a, b: [a | {"mark": "1/2"}, b],
    ],
)
def test_a_row_that_cannot_be_used_is_refused(sheet, edit):
    put(sheet, edit(*opened(sheet)))
    before = sheet.read_bytes()
    for use in (written.read, grade):
        with pytest.raises(ValueError, match=r"In row \d .*adjustments\.csv"):
            use(sheet)
    assert sheet.read_bytes() == before


def test_a_mark_outlives_its_answer(sheet):
    on_page(sheet, "bo", mark="1")
    assert grade(sheet, bo="Variance.")["bo"] == (1, "", True)
    assert grade(sheet, bo="")["bo"] == (1, "", True)
    assert "bo" not in grade(sheet, bo=None)
    assert "does not count" in opened(sheet)[1]["answer"]
    assert grade(sheet, bo=None, renamed="Bias.")["renamed"] == (1, "", False)
    assert grade(sheet)["bo"] == (1, "", False)
    assert "cy" not in grade(sheet, cy="")


def test_only_a_mark_clears_the_flag(sheet):
    on_page(sheet, "bo", mark="1")
    grade(sheet, bo="Variance.")
    on_page(sheet, "bo", comment="Hm.")
    assert grade(sheet, bo="Variance.")["bo"].stale
    on_page(sheet, "bo", mark="1")
    assert grade(sheet, bo="Variance.")["bo"] == (1, "Hm.", False)


def test_another_photo_is_another_answer(sheet):
    def hand_in(data):
        answer = Answer("![](attachment:a)", {"a": f"data:image/png;base64,{data}"})
        return written.update(sheet, {("bo", NAME): answer}, WORTH)["bo", NAME]

    hand_in("QUJD")
    photo = opened(sheet)[0]["answer"].partition("Photo: ")[2].rstrip(")")
    assert (sheet.parent / photo).read_bytes() == b"ABC"
    on_page(sheet, "bo", mark="2")
    assert [hand_in(data).stale for data in ("QUJD", "QUJE")] == [False, True]


def test_a_spreadsheet_left_open_does_not_undo_the_page(sheet):
    ann, bo = opened(sheet)
    on_page(sheet, "ann", mark="2", comment="Good.")
    on_page(sheet, "bo", mark="2")
    put(sheet, [ann | {"comment": "Mine."}, bo | {"mark": "0.5"}])
    assert grade(sheet) == {"ann": (2, "Mine.", False), "bo": (0.5, "", False)}
    put(sheet, [row | {"mark": ""} for row in opened(sheet)])
    assert grade(sheet)["ann"].points is None


def test_saves_during_regrades(sheet):
    texts = {f"s{i}": f"Answer {i}" for i in range(12)}
    grade(sheet, **texts)
    with ThreadPoolExecutor(4) as pool:
        jobs = [
            job
            for s in texts
            for job in (
                pool.submit(on_page, sheet, s, mark="1"),
                pool.submit(grade, sheet, **texts),
            )
        ]
    assert [job.exception() for job in jobs] == [None] * 24
    assert [row["mark"] for row in opened(sheet)].count("1") == 12


def test_an_awkward_answer_leaves_the_sheet_readable(sheet):
    for _ in range(2):
        assert grade(sheet, bo='\0"\ud800;\r' + "x;" * 100_000)["bo"] == (None, "", False)
