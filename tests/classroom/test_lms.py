"""import.csv and the feedback's names, fed to small models of Canvas's and Moodle's importers."""

import csv
import io
import re
from pathlib import Path, PurePosixPath

import pytest

from course_lib.classroom import lms
from course_lib.classroom.lms import Grade
from course_lib.classroom.roster import from_json, read_roster, refreshed, to_json

ROSTERS = Path(__file__).with_name("rosters")
GRADEBOOK, SPLIT, GERMAN = (
    (ROSTERS / f"{name}.csv").read_text(encoding="utf-8")
    for name in ("canvas_gradebook", "canvas_split_names", "moodle_german")
)
ENGLISH = """\
Identifier,Full name,ID number,Email address,Status,Group,Grade,Maximum grade,\
Marking workflow state,Grade can be changed,Last modified (submission),Online text,\
Last modified (grade),Feedback comments
Participant 7,Ann Lee,0071,a@x.org,Submitted for grading - 2 hours 5 mins late,Lab - 2,,100.00,\
Not marked,Yes,"Friday, 5 February 2027, 7:05 PM",,-,
Participant 8,Bo_Ek,0072,b@x.org,No submission - Assignment is overdue by: 3 days,Lab - 2,,100.00,\
Not marked,Yes,-,,-,
Participant 9,Cy Ng,0073,c@x.org,"Submitted - Extension granted until: 9 February 2027, 5:00 PM",\
Lab - 2,50.00,100.00,Not marked,Yes,"Monday, 8 February 2027, 9:00 AM",,\
"Monday, 8 February 2027, 11:00 AM",Old comment
"""
WORDS = {
    ENGLISH: ("Participant ", ".", "Identifier", "Grade", "Last modified (grade)"),
    GERMAN: ("Teilnehmer/in", ",", "ID", "Bewertung", "Zuletzt geändert (Bewertung)"),
}


@pytest.fixture
def roster(tmp_path):
    def roster(text):
        (tmp_path / "class.csv").write_text(text, encoding="utf-8")
        return from_json(to_json(read_roster(tmp_path / "class.csv")))

    return roster


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def canvas(text, assignments, users):
    """What lib/gradebook_importer.rb would write, and the new assignments that it would offer."""
    header, *rows = rows_of(text)
    assert len(header) > 3
    assert ("Student" in header[0], "ID" in header[1]) == (True, True)
    width = 5 if header[2:4] == ["SIS User ID", "SIS Login ID"] else 3 + ("Login" in header[2])
    assert "Section" in header[width - 1]
    written, new = {}, {}
    for at, heading in enumerate(header[width:], width):
        number = re.fullmatch(r".*\s\((\d+)\)", heading)
        known = int(number[1]) if number and int(number[1]) in assignments else None
        for row in rows:
            if "Points Possible" in row[0]:
                assert not known or float(row[at]) == assignments[known]
                new |= {} if known else {heading: float(row[at])}
            else:
                assert int(row[1]) in users
                written[known or heading, int(row[1])] = row[at]  # a blank is a change too
    return written, new


def moodle_worksheet(text, words, maximum, users):
    """What mod/assign/feedback/offline would write. Any feedback column would replace comments."""
    participant, mark, *needed = words
    header, *rows = rows_of(text)
    who, grade, _ = map(header.index, needed)
    assert not [heading for heading in header if "Feedback" in heading]
    found = {int(row[who][len(participant) :]): row[grade].replace(mark, ".") for row in rows}
    return {n: float(g) for n, g in found.items() if n in users and g and 0 <= float(g) <= maximum}


def moodle_gradebook(text, addresses):
    """grade/import/csv: an unknown user, or a grade that is no number, cancels everything."""
    rows = rows_of(text)[1:]
    assert all(address in addresses for address, _ in rows)
    return {address: float(grade) for address, grade in rows}


def moodle_feedback(name):
    """The participant whom mod/assign/feedback/file/importziplib.php would give a file to."""
    pieces = name.split("_", 4)
    assert not re.search("/|^[.~]", name)
    assert pieces[2:4] == ["assignsubmission", "file"]
    return int(pieces[1]), pieces[4]


COURSE, USERS = {9001: 10, 9002: 14, 9003: 12}, {41001, 41002, 41003, 41004}
GRADES = {
    "41001": Grade(7, 7),
    "41002": Grade(2, 6),  # excused from one question
    "41003": Grade(0, 0),
    "stray.ipynb": Grade(7, 7),
}


@pytest.mark.parametrize(
    ("title", "column"),
    [("Homework 1", None), ("Homework 2", "homework1"), ("", "9002"), ("", " HOMEWORK 1 (9002)")],
)
def test_canvas_gets_one_column_on_its_own_scale(roster, title, column):
    text, advice = lms.import_file(roster(GRADEBOOK), GRADES, title=title, column=column)
    written = {(9002, 41001): "14", (9002, 41002): "4.67", (9002, 41003): "EX"}
    assert canvas(text, COURSE, USERS) == (written, {})
    assert "stray.ipynb" in advice


@pytest.mark.parametrize("title", ["Homework", "Homework 12", "Homework 1.", "Quiz (9001)", ""])
def test_another_title_touches_no_other_assignment(roster, title):
    near = GRADEBOOK.replace("Homework 1 ", "Homework 1.2 ")
    text, _ = lms.import_file(roster(near), GRADES, title=title, column=None)
    written, new = canvas(text, COURSE, USERS)
    ((heading, points),) = new.items()
    assert points == 7
    assert written == {(heading, 41001): "7", (heading, 41002): "2.33", (heading, 41003): "EX"}


def test_split_names_a_decimal_comma_and_the_test_student(roster):
    text = SPLIT.replace(",", ";").replace("10.00", "12,50") + f"Test;Élève;103;;{'a1' * 20};A;;\n"
    students = roster(text)
    grades = {student.id: Grade(1, 2) for student in students.students}
    text, _ = lms.import_file(students, grades, title="quiz 1", column=None)
    assert canvas(text, {55: 12.5}, {101, 102}) == ({(55, 101): "6.25", (55, 102): "6.25"}, {})
    assert rows_of(text)[2][0] == "Brás, João"


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (GRADEBOOK, "Homework 3", "no Canvas assignment.*Homework 2"),
        (GRADEBOOK, "Final Score", "no Canvas assignment"),
        (GRADEBOOK.replace("Homework 2", "Homework 1"), "Homework 1", "2 assignments"),
        (re.sub(".*Points Possible.*\n", "", GRADEBOOK), "Quiz 0", "how many points"),
        (GERMAN, "Bewertung", "not a Canvas gradebook"),
    ],
)
def test_a_column_that_cannot_be_filled_is_refused(roster, text, column, message):
    with pytest.raises(ValueError, match=message):
        lms.import_file(roster(text), {}, title="", column=column)


def test_one_who_left_is_not_imported(roster):
    now = refreshed(roster(GRADEBOOK), roster(re.sub('"Brown.*\n', "", GRADEBOOK)))
    text, advice = lms.import_file(now, GRADES, title="Quiz 0", column=None)
    assert canvas(text, COURSE, USERS - {41002})[0] == {(9001, 41001): "10", (9001, 41003): "EX"}
    assert "41002" in advice


def test_a_german_worksheet(roster):
    grades = {"a@example.org": Grade(10, 10), "b@example.org": Grade(1, 3), "x": Grade(1, 3)}
    text, _ = lms.import_file(roster(GERMAN), grades, title="Blatt 1", column=None)
    assert moodle_worksheet(text, WORDS[GERMAN], 20, {4711, 4712}) == {4711: 20, 4712: 6.67}
    assert '"6,67"' in text


def test_a_worksheet_with_every_optional_column(roster):
    students = roster(ENGLISH)
    grades = {"0071": Grade(11, 10), "0072": Grade(0, 0), "0073": Grade(0, 10)}
    text, advice = lms.import_file(students, grades, title="", column=None)
    assert moodle_worksheet(text, WORDS[ENGLISH], 100, {7, 8, 9}) == {7: 100, 9: 0}
    assert rows_of(text)[2][-1] == "Monday, 8 February 2027, 11:00 AM"
    assert re.search("maximum.*0071.*excusal.*0072", advice)
    assert lms.late(students) == {"0071"}


@pytest.mark.parametrize(
    "header",
    ["First name,Last name,Email address,Groups", "Prénom,Nom de famille,Adresse de courriel,Gr."],
)
def test_a_participants_list_cannot_cancel_the_import(roster, header):
    students = roster(f"{header}\nAnn,Lee,a@x.org,\nBo,Ek,,\nCy,Ng,c@x.org,\n")
    grades = {"Ann Lee": Grade(3, 4), "Bo Ek": Grade(1, 4), "Cy Ng": Grade(0, 0), "x": Grade(1, 4)}
    text, advice = lms.import_file(students, grades, title="HW", column=None)
    assert moodle_gradebook(text, {"a@x.org", "c@x.org"}) == {"a@x.org": 3}
    assert re.search("maximum grade to 4.*Bo Ek.*Cy Ng", advice)


def test_a_plain_roster_or_none_gives_ids_and_grades(roster):
    grades = {"007": Grade(2.5, 4), "=1+1": Grade(0, 0)}
    for students in (None, roster("id,midterm\n007,55\n=1+1,60\n")):
        text, _ = lms.import_file(students, grades, title="HW", column=None)
        assert rows_of(text) == [["student", "grade"], ["007", "2.5"], ["'=1+1", "EX"]]


@pytest.mark.parametrize(
    ("text", "headings", "address"),
    [
        (GRADEBOOK, "Student,ID,SIS User ID,SIS Login ID,Section", "s00@example.org"),
        (GERMAN, "ID,Vollständiger Name,E-Mail-Adresse", "a@example.org"),
        (ENGLISH, "Identifier,Full name,ID number,Email address,Group", "a@x.org"),
        ("name,midterm,contact\nAnn,55,a@x.org\n", "name,contact", "a@x.org"),
    ],
)
def test_identity_holds_no_marks(roster, text, headings, address):
    students = roster(text)
    assert lms.identity(students)[0] == headings.split(",")
    assert lms.email(students)[students.students[0].id] == address


def test_moodle_takes_the_feedback(roster):
    students = roster(ENGLISH)
    group = {"0071": PurePosixPath("Lab - 2_9_assignsubmission_file/hw.ipynb")}
    names = lms.feedback_names(students, group | {"0072": PurePosixPath("emailed.ipynb")})
    assert {id: moodle_feedback(name) for id, name in names.items()} == {
        "0071": (7, "feedback.html"),
        "0072": (8, "feedback.html"),
    }
    assert not lms.outdated(students, group)


def test_last_weeks_worksheet_is_noticed_and_feedback_still_arrives(roster):
    paths = {"0071": PurePosixPath("Ann Lee_57_assignsubmission_file_/hw.ipynb")}
    assert "another Moodle assignment" in lms.outdated(roster(ENGLISH), paths)
    for students in (roster(ENGLISH), None):
        assert moodle_feedback(lms.feedback_names(students, paths)["0071"])[0] == 57
