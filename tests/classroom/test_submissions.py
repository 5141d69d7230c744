"""Files as students and learning systems really hand them over."""

import io
import json
import os
import zipfile
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

import pytest

from course_lib.classroom import submissions
from course_lib.classroom.roster import read_roster
from course_lib.classroom.submissions import Submission, collect, owners

CANVAS = (Path(__file__).with_name("rosters") / "canvas_gradebook.csv").read_text(encoding="utf-8")
PLAIN = "id,name\n1,Ann Lee\n2,Bo Ek\n2027,Cy Ng\n0077,Di Oz\n"
WORKSHEET = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Can change,Sent,Marked\n"
    "Participant 7,Ann Lee,a@x.org,Sent,Red,,10.00,Yes,-,-\n"
    "Participant 8,Bo Ek,b@x.org,Sent,Blue,,10.00,Yes,-,-\n"
    "Participant 9,Cy Ng,c@x.org,Sent,Blue,,10.00,Yes,-,-\n"
)
BLIND = "Identifier,Status,Grade,Maximum grade,Can change,Sent,Marked\nParticipant 7,,,10,Yes,-,-\n"


def notebook(*code, **metadata):
    cells = [{"cell_type": "code", "source": source.splitlines(True)} for source in code]
    return json.dumps({"cells": cells, "metadata": metadata}).encode()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def handed_in(tmp_path):
    def handed_in(files, times=None):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(data)
            os.utime(tmp_path / name, (1.8e9 + (times or {}).get(name, 0),) * 2)
        return collect(tmp_path)

    return handed_in


@pytest.mark.parametrize(
    ("line", "stamp"),
    [
        ('student_id = "007"  # Type your "id" here', "007"),
        ("student_id=007 # mine", "007"),
        ('student_id = " O\'Neil #2 "', "O'Neil #2"),
        ("student_id = 'O'Neil'", "O'Neil"),
        (r'student_id = "Zo\u00eb"', "Zoë"),
        ("student_id = \u201cab12\u201d", "ab12"),
        ('student_id = "ab12"\nstudent_id = ""', "ab12"),
        ('# student_id = "ab12"\nstudent_id = ""  # Type it', ""),
        ("student_id = input()", ""),
    ],
)
def test_the_typed_id(handed_in, line, stamp):
    assert handed_in({"hw.ipynb": notebook(line)})[0].stamp == stamp


def test_a_file_without_metadata_keeps_its_handout_and_photos(handed_in):
    photo = {"a.png": {"image/png": ["AAAA\n", "BBBB"]}, "b": {"text/html": "<p>"}}
    cells = [
        {"cell_type": "code", "source": 'y = homework.data("3fa9", "p", student_id)'},
        {"cell_type": "markdown", "source": "See", "attachments": photo, "metadata": None},
    ]
    (file,) = handed_in({"hw.ipynb": json.dumps({"cells": cells, "metadata": None}).encode()})
    assert (file.handout, file.cells[1].photos) == (
        "3fa9",
        {"a.png": "data:image/png;base64,AAAABBBB"},
    )
    assert Submission.from_json(file.to_json()) == file


def test_nbgrader_says_when(handed_in):
    stamp = b"2027-02-05 17:00:01.000000 UTC\n"
    (file,) = handed_in({"ann/hw.ipynb": notebook(), "ann/timestamp.txt": stamp})
    assert Submission.from_json(file.to_json()).saved == datetime(2027, 2, 5, 17, 0, 1, tzinfo=UTC)


def test_a_zipped_folder_inside_the_class_zip(tmp_path):
    own = {"hw\\hw.ipynb": notebook("x = 1"), "hw/y.csv": b"1", "hw/data.zip": b"broken"}
    own |= {"__MACOSX/hw/._hw.ipynb": b"", "hw/.ipynb_checkpoints/hw.ipynb": notebook()}
    (tmp_path / "all.zip").write_bytes(zipped({"leeann_LATE_102_987_hw.zip": zipped(own)}))
    (tmp_path / "leeann_LATE_102_987_hw.zip").write_bytes(zipped(own))
    for source in tmp_path.iterdir():
        (file,) = collect(source)
        assert (file.code, file.late, owners([file], None)) == (["x = 1"], True, ["leeann_102"])


def test_a_bad_zip_costs_only_its_owner(handed_in, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_ZIPPED_BYTES", 100_000)
    monkeypatch.setattr(submissions, "MAX_ZIPPED_FILES", 10)
    good = zipped({"hw.ipynb": notebook()})
    deepest = zipped({"a.zip": zipped({"b.zip": good})})
    files = {
        "a.zip": deepest,
        "b.zip": zipped({"c.zip": deepest}),
        "c.zip": zipped({f"{i}.txt": b"" for i in range(11)}),
        "d.zip": zipped({f"{i}.zip": zipped({"hw.ipynb": b" " * 60_000}) for i in range(2)}),
        "e.zip": good[:40],
        "f.zip": zipped({"hw.pdf": b""}),
    }
    faults = ["", "3 levels", "10 files", "MB", "could not be read", "holds no notebook"]
    for file, fault in zip(handed_in(files), faults, strict=True):
        assert fault in file.fault if fault else not file.fault


def saved(day):
    return notebook(stein={"saved": f"2027-02-0{day}T10:00:00.000Z"})


@pytest.mark.parametrize(
    ("earlier", "later", "gap", "contents"),
    [
        ("ann_102_999_a-long-name.ipynb", "ann_102_1000_hw.ipynb", -60, (saved(2), saved(1))),
        ("hw (1).ipynb", "hw.ipynb", -60, (saved(1), saved(2))),
        ("hw (1).ipynb", "hw.ipynb", 60, None),
        ("hw-41001.ipynb", "hw-41001 (1).ipynb", -0.5, None),
        ("hw-7.ipynb", "hw-7-1.ipynb", 0, None),
        ("hw (9).ipynb", "hw (10).ipynb", 0, None),
        ("hw_1_9_draft.ipynb", "hw_1_2_final.ipynb", 60, None),
    ],
)
def test_a_resubmission_sorts_later(handed_in, earlier, later, gap, contents):
    files = dict(zip((earlier, later), contents or (notebook(), notebook()), strict=True))
    order = {str(f.path): f.order for f in handed_in(files, {earlier: 1, later: 1 + gap})}
    assert order[earlier] < order[later]


@pytest.mark.parametrize(
    ("roster", "files"),
    [
        (PLAIN, [("hw_1_2_final.ipynb", "77", "0077"), ("hw_1_2_final.ipynb", "", None)]),
        (PLAIN, [("submissions_2027_01_15/Bo Ek.ipynb", "", "2")]),
        (PLAIN, [("week_2027_115_all/hw.ipynb", "bo ek", "2"), ("2/hw.ipynb", "1", "1")]),
        (PLAIN, [("Homework-1_0077.ipynb", "", "0077"), ("Homework 1.ipynb", "", None)]),
        (PLAIN, [("Bo Ek.ipynb", "1", "2"), ("Bo Ek.zip/hw.ipynb", "", "2")]),
        (PLAIN, [("leeann_501_900_a.ipynb", "2", "1"), ("ozdiana_503_902_a.ipynb", "77", "0077")]),
        (PLAIN, [("leeann_501_900_a.ipynb", "1", "1"), ("newjo_502_901_a.ipynb", "1", None)]),
        (CANVAS, [("chenwei_41004_900_a.ipynb", "41003", "41004"), ("a.ipynb", "Wei Chen", None)]),
        (CANVAS, [("chenwei_41005_900_a.ipynb", "41003", None), ("a.ipynb", "77101", "41002")]),
        (CANVAS, [("LATE_anon_Ab3xZ_900_a.ipynb", "s00@example.org", "41001")]),
        (CANVAS, [("team_red_41002_900_a.zip/x_41001_901_a.ipynb", "41001", "41002")]),
        (WORKSHEET, [("Blue_7_assignsubmission_file/hw.ipynb", "c@x.org", "c@x.org")]),
        (WORKSHEET, [("Blue-Bo Ek_8_assignsubmission_file_/hw.ipynb", "c@x.org", "b@x.org")]),
        (WORKSHEET, [("Ann Lee_57_assignsubmission_file/hw.ipynb", "", "a@x.org")]),
        (BLIND, [("Participant_7_assignsubmission_file/hw.ipynb", "ann", "Participant 7")]),
        (None, [("hw.ipynb", "007", "007"), ("hw_1_2_final.ipynb", "7", "007")]),
        (None, [("ann_11_900_a.ipynb", "a", "ann_11"), ("bo_12_901_a.ipynb", "a", "bo_12")]),
        (None, [("ann_11_900_a.ipynb", "a", "ann_11"), ("emailed.ipynb", "A", "ann_11")]),
        (
            None,
            [("anon_Ab3xZ_900_a.ipynb", "a", "a"), ("anon_k2345_901_a.ipynb", "", "anon_k2345")],
        ),
        (None, [("ann.zip/hw.ipynb", "", "ann"), ("bo.zip/hw.ipynb", "", "bo")]),
        (None, [("all_20270115_1030_hw.zip/hw.ipynb", "a", "a")]),
    ],
)
def test_whose_file(tmp_path, roster, files):
    (tmp_path / "class.csv").write_text(roster or "", encoding="utf-8")
    found = [Submission(PurePosixPath(path), stamp=typed) for path, typed, _ in files]
    students = read_roster(tmp_path / "class.csv") if roster else None
    assert owners(found, students) == [student for *_, student in files]
