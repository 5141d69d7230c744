from pathlib import PurePosixPath

import openpyxl
import pytest

from course_lib.classroom.roster import from_json, read_roster, refreshed, to_json
from course_lib.classroom.submissions import Submission, owners

CLEAN = "id,name\n007,João Brás\nNA,Ann Lee\n"
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (55)\n    Points Possible,,,,,10\n"
    '"Brás, João",101,,jb,A,9\n"Lee, Ann",102,,al,A,\n'
)
MOODLE = "Identifier,Full name,Grade\nParticipant 7,Ann Lee,\nParticipant 8,Ann Lee,\n"
GRADEBOOK = "First name,Last name,ID number,Email address\nJoão,Brás,,j@x.org\nAnn,Lee,,a@x.org\n"


@pytest.fixture
def roster(tmp_path):
    def roster(content):
        path = tmp_path / "class.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(path)

    return roster


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        "Statistics 2, spring, room 4\n\n" + CLEAN.replace("\n", "\n,\n"),
        CLEAN.replace("id,name", " ID , Name "),
    ],
)
def test_a_roster_as_people_save_it(roster, content):
    assert [s.row for s in roster(content).students] == [["007", "João Brás"], ["NA", "Ann Lee"]]


def test_xlsx(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Class list"], [], ["ID", "Name"], [12, "Ann"], ["007", "Bo"]):
        workbook.active.append(row)
    workbook.save(tmp_path / "class.xlsx")
    assert [s.id for s in read_roster(tmp_path / "class.xlsx").students] == ["12", "007"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("colour,size\nred,1\n", "Its headings are colour, size"),
        ("student\nann\nbo\nann\n", "row 4 .* repeats 'ann'"),
        ('id,name\n1,"Ann\n2,Bo\n', "stray quotation mark"),
        ("id,name\n1,Lee, Ann\n", "Row 2 .* 3 cells under 2 headings"),
    ],
)
def test_a_bad_roster_names_its_fault(roster, content, message):
    with pytest.raises(ValueError, match=message):
        roster(content)


@pytest.mark.parametrize(
    ("content", "path", "student"),
    [
        (CANVAS, "brasjoao_101_98765_intervals.ipynb", "101"),
        (CANVAS, "all/leeann_LATE_102_98766_intervals-1.ipynb", "102"),
        (CANVAS.replace("101", "101.0"), "x_101_555_a.ipynb", "101"),
        (CANVAS, "jb.ipynb", "101"),
        (MOODLE, "Ann Lee_8_assignsubmission_file_/hw.ipynb", "Participant 8"),
        (MOODLE, "Ann Lee.ipynb", None),
        (GRADEBOOK, "Joao Bras_31_assignsubmission_file_hw.ipynb", "j@x.org"),
        (CLEAN, "007/intervals.ipynb", "007"),
        (CLEAN, "Copy of ann_lee-intervals (1).ipynb", "NA"),
        (CLEAN, "stranger.ipynb", None),
    ],
)
def test_files_are_matched_to_the_roster(roster, content, path, student):
    assert owners([Submission(PurePosixPath(path))], roster(content)) == [student]


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["ann.ipynb", "ann (1).ipynb", "bo.b.ipynb"], ["ann", "ann", "bo.b"]),
        (["ann/intervals.ipynb", "ann/big-picture.ipynb"], ["ann", "ann"]),
        (["all/ann/week1/hw.ipynb", "all/bo/week1/hw.ipynb"], ["ann", "bo"]),
        (["intervals.ipynb", "intervals (1).ipynb"], ["intervals", "intervals (1)"]),
    ],
)
def test_with_no_roster_names_come_from_the_files(paths, students):
    assert owners([Submission(PurePosixPath(path)) for path in paths], None) == students


@pytest.mark.parametrize(
    "remark",
    ["(8 digits),(last first),", "text,text,points", ",,%", "Do not edit this list,,", "ID,Name,"],
)
def test_a_row_of_units_or_a_note_is_no_student(roster, remark):
    found = roster(f"id,name,quiz\n{remark}\n101,Ann,1\n102,Bo,2\n103,Cy,3\nTotal: 3,,6\n")
    assert [s.id for s in found.students] == ["101", "102", "103"]
    assert "Row 2 " in found.notes[0]


@pytest.mark.parametrize(
    "content",
    [
        "id,name\nguest,Ann Lee\n102,Bo\n103,Cy\n",
        "id,name\njsmith,\nab12,Bo\ncd13,Cy\n",
        "name\nMaria de los Angeles Garcia\nBo\nJan van der berg\n",
        "student\njsmith\nab12\ncd13\n",
    ],
)
def test_an_unusual_student_is_no_note(roster, content):
    assert len(roster(content).students) == 3


def test_a_guessed_encoding_is_told_only_if_it_matters(roster):
    assert "'João Brás'" in roster(CLEAN.encode("cp1252")).notes[0]
    assert not roster("id,town\n1,Århus\n".encode("cp1252")).notes
    assert not roster(CLEAN).notes


def test_addresses_with_no_header_do_not_lose_the_first(roster):
    with pytest.raises(ValueError, match="no column that names"):
        roster("a@x.org\nb@x.org\n")


@pytest.mark.parametrize(
    ("typed", "ids"),
    [("7", ["007"]), (" LEE, ann", ["NA"]), ("007@uni.edu", ["007"]), ("", []), ("0", [])],
)
def test_what_a_typed_id_could_mean(roster, typed, ids):
    assert roster(CLEAN).find(typed) == ids


def test_a_newer_export_keeps_ids_and_tells_namesakes_apart(roster):
    fresh = CANVAS.replace("102,,al", "103,,al2").replace("Brás, João", "Silva, João")
    now = from_json(to_json(refreshed(roster(CANVAS), roster(fresh))))
    assert [(s.id, s.left) for s in now.students] == [("101", False), ("103", False), ("102", True)]
    assert now.find("João Brás") == now.find("João Silva") == ["101"]


def test_a_list_of_another_kind_keeps_ids(roster):
    now = refreshed(roster("login,name\njb,J. Bras\nannl,Ann Lee\n"), roster(CANVAS))
    assert [(s.id, s.row[1]) for s in now.students] == [("jb", "101"), ("annl", "102")]
    file = Submission(PurePosixPath("leeann_102_900_hw.ipynb"))
    assert owners([file], now) == ["annl"]


def test_next_weeks_worksheet_renumbers_the_same_students(roster):
    stored = [
        ["Identifier", "Full name", "Grade"],
        [["Participant 7", ["Participant 7", "Ann Lee", ""], ["annlee"]]],
    ]
    now = refreshed(
        from_json(stored), roster("Identifier,Full name,Grade\nParticipant 57,Ann Lee,\n")
    )
    assert [(s.id, s.row[0]) for s in now.students] == [("Participant 7", "Participant 57")]
