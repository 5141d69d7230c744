"""Marking written answers in a browser, by keyboard."""

import base64
import csv
import http.client
import io
import re
import threading

import pytest
from PIL import Image
from playwright.sync_api import expect

from course_lib._io import tables
from course_lib.classroom import assignment, marking_page, markup, written
from course_lib.classroom.written_answers import Answer
from course_lib.exercises import Written, catalogue

FIRST, SECOND = "why-shrinking-pays", "sure-for-a-constant"
WRITTEN = [e for e in catalogue.everything() if isinstance(e, Written)]
UNTIDY = (
    "<script>document.title = 'run'</script> <img src=x> ![](https://example.invalid/a.png)\n"
    "$\\text{<b>bold</b>}$ and $\\frac{V}{$ and $\\hat B$\n\n![](attachment:page.png)"
)


@pytest.mark.parametrize("exercise", WRITTEN, ids=lambda e: e.name)
def test_every_written_exercise_has_a_rubric_and_renders(exercise):
    assert 2 <= len(exercise.rubric) <= 4
    assert sum(exercise.rubric.values()) == exercise.level
    for text in (exercise.question, exercise.worked_solution, *exercise.rubric):
        html = markup.render(text)
        assert html.count("<math") == len(re.findall(r"\$\$.+?\$\$|\$.+?\$", text, re.S))
        assert not re.search(r"[$\\]", html)


class Marking:
    def __init__(self, sheet):
        self.sheet, self.work = sheet, assignment.create([FIRST, SECOND], None, title="Week <1>")
        picture = io.BytesIO()
        Image.new("RGB", (1600, 900), "gray").save(picture, "png")
        url = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
        self.answers = {
            ("007", FIRST): Answer("The risk is $(1-B)^2 V$.", {}),
            ("<i>bo", FIRST): Answer(UNTIDY, {"page.png": url}),
            ("007", SECOND): Answer("It is $kV/S$.", {}),
        }

    def grade(self):
        return list(written.update(self.sheet, self.answers, self.work.worth).values())

    def edit(self, row, column, cell):
        rows = list(csv.DictReader(io.StringIO(self.sheet.read_text("utf-8-sig"))))
        rows[row][column] = cell
        tables.write_whole(self.sheet, tables.join([rows[0], *(row.values() for row in rows)]))


@pytest.fixture
def marking(tmp_path):
    marking = Marking(tmp_path / "written.csv")
    marking.grade()
    with marking_page.Server(marking.work, marking.sheet) as marking.server:
        threading.Thread(target=marking.server.serve_forever, args=[0.02], daemon=True).start()
        yield marking
        marking.server.shutdown()


@pytest.fixture
def page(browser, marking):
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    with browser.new_page() as page:
        page.route(lambda url: not url.startswith(marking.server.address), refuse)
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(marking.server.address)
        expect(page.locator("#answer math")).to_be_visible()
        yield page
    assert faults == []


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def test_marking_by_keyboard(page, marking):
    expect(page.locator("#left")).to_have_text("3 of 3 left")
    page.keyboard.type("abcb")
    page.keyboard.press("Tab")
    page.keyboard.type("- no proof\n")
    page.keyboard.type("7\n")
    expect(page.get_by_text("from 0 to 2")).to_be_visible()
    page.keyboard.type("0,5\n")
    expect(page.locator("#question")).to_contain_text("unbiased risk")
    page.keyboard.type("0")
    saved(page)
    expect(page.locator("#left")).to_have_text("All 3 marked")
    assert marking.grade() == [(1.5, "- no proof", False), (0.5, "", False), (0, "", False)]
    page.keyboard.type("p")
    expect(page.locator("#comment")).to_have_value("- no proof")


def test_an_equations_label_cannot_stand_in_for_the_mark_box():
    html = markup.render(r"\begin{align} a &= b \label{mark} \end{align}")
    assert "<math" in html
    assert 'id="mark"' not in html


def test_a_students_text_stays_text(page):
    page.keyboard.press("ArrowDown")
    answer = page.locator("#answer")
    for text in ("<script>document.title", "<img src=x>", "<b>bold</b>", "\\frac{V}{"):
        expect(answer).to_contain_text(text)
    expect(answer.locator("img")).to_have_js_property("naturalWidth", 1600)
    expect(page.locator("#students")).to_contain_text("<i>bo")
    assert page.title() == "Marking Week <1>"
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_changed_answer_is_flagged_until_it_is_marked_afresh(page, marking):
    marking.answers["007", FIRST] = Answer("A second attempt.", {})
    marking.grade()
    page.keyboard.type("1")
    expect(page.locator("#left")).to_have_text("3 of 3 left, 1 changed since marked")
    expect(page.locator("#answer")).to_have_text("A second attempt.")
    expect(page.locator("#changed")).to_be_visible()
    assert marking.grade()[0] == (1, "", True)
    page.keyboard.type("\n2")
    saved(page)
    assert marking.grade()[:2] == [(1, "", False), (2, "", False)]


def test_edits_in_a_spreadsheet_are_kept(page, marking):
    marking.edit(0, "mark", "2")
    marking.edit(1, "mark", "0.5")
    page.keyboard.type("1\n")
    expect(page.locator("#failures")).to_contain_text("now has the mark “0.5”")
    assert [mark.points for mark in marking.grade()] == [0.5, None, 2]
    page.get_by_role("button", name="Try again").press("Enter")
    expect(page.locator("#left")).to_have_text("1 of 3 left")
    assert [mark.points for mark in marking.grade()] == [1, None, 2]


def test_a_failure_to_save_is_shown_and_can_be_retried(page, marking, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(tables, "write_whole", locked)
        page.keyboard.type("2\n")
        expect(page.locator("#failures")).to_contain_text(re.compile("Not saved for 007.*Excel"))
        expect(page.locator("#left")).to_have_text("3 of 3 left")
    page.keyboard.type("1")
    saved(page)
    expect(page.locator("#failures")).to_be_hidden()
    assert [mark.points for mark in marking.grade()] == [2, 1, None]


def test_only_its_own_page_is_answered(marking):
    def status(path, method="GET", **headers):
        connection = http.client.HTTPConnection(marking.server.host)
        connection.request(method, path, headers=headers)
        with connection.getresponse() as response:
            return response.status

    own = f"/{marking.server.token}/"
    assert status(f"{own}state") == 200
    assert status("/state") == status("/wrong/state") == 403
    assert status(f"{own}state", Host="example.invalid") == 403
    assert status(f"{own}answer/w0", "POST", Origin="https://example.invalid") == 403
    assert status(f"{own}photo/../written.csv") == 404


def test_before_any_grading(marking, tmp_path):
    with pytest.raises(ValueError, match="Run stein grade first"):
        marking_page.serve(marking.work, tmp_path / "other" / "written.csv", launch=False)


def test_a_dollar_sign_from_the_homework_page_has_no_stray_backslash():
    assert markup.render(r"costs \\$5 or \\$6") == "<p>costs $5 or $6</p>\n"
