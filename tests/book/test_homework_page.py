"""Homework in a browser alone: from the handout to the file that is graded."""

import base64
import csv
import io
import json
import re

import nbformat
import numpy as np
import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image
from playwright.sync_api import expect

from course_lib import cli
from course_lib.exercises.in_page import execute
from tests.book.student import RIGHT, SLOW, answer, code_in, press, submit, type_code
from tests.book.test_pages import UNFOLD, serious_findings

TITLE = "Week 1 [$5 <b>or</b> $x]"
SET = [
    "stein-rule",
    "stein-b-by-hand",
    "what-stein-promises",
    "why-shrinking-pays",
    "your-stein-sse",
]
SSE = """\
d = early - early.mean()
guess = early - d * min(1, (len(d) - 3) * se**2 / (d @ d))
your_stein_sse = ((guess - later) ** 2).sum()"""


def stein(*words):
    result = CliRunner().invoke(cli.main, [str(word) for word in words], catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework") / "week1"
    stein("assign", *SET, "--out", folder, "--title", TITLE, "--due", "2027-02-05 17:00")
    return folder


@pytest.fixture
def handout(folder):
    return nbformat.read(folder / "handout" / "week1.ipynb", 4)


def choose(page, button, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def open_file(page, notebook):
    page.evaluate("document.querySelector('.hand-in')?.remove()")
    choose(page, "Open a handout", "mine.ipynb", json.dumps(notebook).encode())
    expect(page.locator(".hand-in")).to_be_visible()
    return page


def box(page, name):
    return page.locator(f"#exercise-{name}")


def give_id(page, text):
    answer(page.locator(".student"), text)


def save(page, anyway=True):
    with page.expect_download() as started:
        page.get_by_role("button", name="Save the file to hand in").click()
        if anyway:
            page.get_by_role("button", name="Save it anyway").click()
    notebook = nbformat.read(started.value.path(), 4)
    nbformat.validate(notebook)
    return started.value.suggested_filename, notebook


def cell_of(notebook, name):
    return next(cell for cell in notebook.cells if cell.metadata.get("exercise") == name)


def photo(size=(400, 300), seed=0):
    blots = np.random.default_rng(seed).integers(0, 256, (30, 40, 3), dtype=np.uint8)
    Image.fromarray(blots).resize(size).save(content := io.BytesIO(), "JPEG")
    return content.getvalue()


def test_a_student_with_only_a_phone_earns_full_marks(visit, folder, handout, tmp_path):
    page = open_file(visit("homework", 375), handout)
    expect(page.locator(".sheet h2").first).to_have_text(TITLE)
    expect(page.locator(".sheet")).to_contain_text(re.compile(r"Due Friday 5 Feb.*\d+ points"))
    problem = box(page, "your-stein-sse")
    expect(press(problem, "Run")).to_contain_text("Give it first")
    give_id(page, "someone else")
    expect(submit(problem, SSE, "Run")).to_contain_text("You will hand in", **SLOW)
    theirs = problem.locator(".verdict").inner_text()
    give_id(page, "Zoë 007")
    expect(problem.locator(".verdict")).to_be_empty()
    press(problem, "Show my data")
    expect(problem.locator(".data")).to_contain_text("Data for Zoë 007")
    expect(press(problem, "Run")).to_contain_text("You will hand in")
    assert problem.locator(".verdict").inner_text() != theirs

    expect(submit(box(page, "stein-rule"), RIGHT.replace("3", "2"))).to_contain_text("Not yet")
    expect(submit(box(page, "stein-rule"), RIGHT)).to_contain_text("Right")
    expect(answer(box(page, "stein-b-by-hand"), "half")).to_contain_text("not a number")
    expect(answer(box(page, "stein-b-by-hand"), "0,47")).to_be_empty()
    box(page, "what-stein-promises").get_by_label("(c)").press("Space")
    written = box(page, "why-shrinking-pays")
    written.locator("textarea").press_sequentially("a*b*c, so $B^2 V$")
    expect(written.locator(".preview .katex")).to_be_visible()
    choose(page, "Add a photo", "IMG_1.jpg", photo((4000, 3000)))
    expect(written.locator("img")).to_be_visible()

    page.reload()
    name, notebook = save(page, anyway=False)
    assert name == "Week-1-5-b-or-b-x_Zoë-007.ipynb"
    (attached,) = cell_of(notebook, "why-shrinking-pays").attachments.values()
    assert Image.open(io.BytesIO(base64.b64decode(attached["image/jpeg"]))).size == (1600, 1200)
    assert page.evaluate("Object.keys(localStorage).filter((k) => k.startsWith('stein:1:'))") == []

    (tmp_path / "in").mkdir()
    nbformat.write(notebook, tmp_path / "in" / name)
    grade = "grade", folder, tmp_path / "in", "--out", tmp_path / "grades.csv"
    stein(*grade)
    (sheet,) = tmp_path.rglob("written.csv")
    (row,) = csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines(True))
    assert "so $B^2 V$" in row["answer"]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row, (row | {"mark": row["possible"]}).values()])
    stein(*grade)
    (row,) = csv.DictReader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines())
    assert float(row["score"]) == float(row["possible"]) > 0


def test_a_problem_can_use_the_students_earlier_answers(visit, handout):
    page = open_file(visit("homework"), handout)
    give_id(page, "41001")
    problem = box(page, "your-stein-sse")
    expect(submit(problem, SSE, "Run")).to_contain_text("You will hand in", **SLOW)
    digits = problem.locator(".verdict").inner_text()[:24]
    type_code(box(page, "stein-rule"), RIGHT)
    reuse = "your_stein_sse = ((stein_rule(early, se**2) - later) ** 2).sum()"
    expect(submit(problem, reuse, "Run")).to_contain_text(digits)


def test_saving_first_says_what_is_missing(visit, handout):
    page = open_file(visit("homework"), handout)
    answer(box(page, "stein-b-by-hand"), "half")
    box(page, "what-stein-promises").get_by_label("(a)").check()
    page.get_by_role("button", name="Save the file").click()
    ends = ["id is missing", "rule is not answered", "cannot be read", *["is not answered"] * 2]
    expect(page.locator(".hand-in li")).to_have_count(5)
    said = page.locator(".hand-in").inner_text()
    assert all(said.count(end) >= ends.count(end) for end in ends)
    name, notebook = save(page)
    assert name.endswith("_no-id.ipynb")
    assert cell_of(notebook, "stein-rule").source == cell_of(handout, "stein-rule").source


def test_a_saved_file_carries_on_elsewhere_and_spares_newer_work(visit, handout):
    home, text = open_file(visit("homework"), handout), "a*b costs $5\n- _so_ $x$"
    give_id(home, 'O"Neil')
    answer(box(home, "stein-b-by-hand"), "1/4")
    box(home, "why-shrinking-pays").locator("textarea").press_sequentially(text)
    choose(home, "Add a photo", "a.jpg", photo())
    expect(home.locator(".photos img")).to_be_visible()
    _, saved = save(home)

    away = open_file(visit("homework"), saved)
    expect(away.get_by_label("Your student id")).to_have_value('O"Neil')
    expect(away.locator(".sheet textarea")).to_have_value(text)
    answer(box(away, "stein-b-by-hand"), "0.3")
    for notebook in (handout, saved):
        open_file(away, notebook)
        expect(box(away, "stein-b-by-hand").locator("input")).to_have_value("0.3")
    expect(away.locator(".opening .notice")).to_contain_text("may be newer than the file's")
    expect(away.locator(".photos img")).to_have_count(1)

    open_file(home, save(away)[1])
    expect(home.locator(".opening .notice")).to_contain_text("has replaced the one here")
    expect(box(home, "stein-b-by-hand").locator(".versions pre")).to_have_text(["1/4"])


def test_a_fresh_handout_of_whole_chapters_has_no_added_cells(visit, tmp_path):
    stein("assign", "steins-paradox", "counts", "--out", tmp_path / "hw")
    page = open_file(visit("homework"), nbformat.read(tmp_path / "hw/handout/hw.ipynb", 4))
    expect(page.locator(".sheet .added")).to_have_count(0)
    give_id(page, "41001")
    problem = page.locator(".sheet [id^=exercise-]:has(.data)").last
    expect(press(problem, "Run")).to_contain_text("Nothing to hand in yet", **SLOW)
    expect(problem).not_to_contain_text("failed")


def test_two_students_at_one_browser_are_never_mixed(visit, handout):
    home = open_file(visit("homework"), handout)
    give_id(home, "bo")
    answer(box(home, "stein-b-by-hand"), "0.2")
    _, bos = save(home)

    library = open_file(visit("homework"), handout)
    give_id(library, "ann")
    answer(box(library, "stein-b-by-hand"), "0.47")
    type_code(box(library, "stein-rule"), RIGHT)
    choose(library, "Add a photo", "a.jpg", photo())
    expect(library.locator(".photos img")).to_be_visible()
    choose(library, "Open a handout", "bo.ipynb", json.dumps(bos).encode())
    with library.expect_download() as started:
        library.get_by_role("button", name="Save the work of ann").click()
    assert cell_of(nbformat.read(started.value.path(), 4), "stein-rule").source == RIGHT
    expect(library.locator(".photos img")).to_have_count(0)
    expect(library.get_by_label("Your student id")).to_have_value("bo")
    _, again = save(library)
    assert [cell.source for cell in again.cells] == [cell.source for cell in bos.cells]


def test_work_from_jupyterlab_keeps_its_added_cells(visit, handout):
    worked = nbformat.from_dict(json.loads(json.dumps(handout)))
    worked.cells[2].source = "student_id = 42"
    cell_of(worked, "stein-b-by-hand").source = "stein_b_by_hand = half / 2"
    cell_of(worked, "what-stein-promises").source = "what_stein_promises = 'b'"
    worked.cells.insert(3, new_code_cell("%matplotlib inline\nhalf = 0.5"))
    worked.cells += [new_code_cell("your_stein_sse = early.ndim * 14"), new_markdown_cell("**Hi**")]
    page = open_file(open_file(visit("homework"), worked), handout)
    expect(page.get_by_label("Your student id")).to_have_value("42")
    expect(page.get_by_label("(b)")).to_be_checked()
    expect(press(box(page, "stein-b-by-hand"), "Run")).to_contain_text("hand in 0.25", **SLOW)
    problem = box(page, "your-stein-sse").locator("[id^=part]").first
    expect(press(problem, "Run")).to_contain_text("hand in 14")
    cell_of(worked, "what-stein-promises").source = 'what_stein_promises = "b"'
    assert [c.source for c in save(page)[1].cells[3:]] == [c.source for c in worked.cells[3:]]


def test_each_handout_keeps_its_own_work(visit, handout):
    page = open_file(visit("homework"), handout)
    type_code(box(page, "stein-rule"), "first = 1")
    handout.metadata.stein.update(code="another", title="Week 2")
    assert "not written yet" in code_in(box(open_file(page, handout), "stein-rule"))
    page.get_by_text("Other homework").click()
    page.get_by_role("button", name=TITLE).click()
    expect(box(page, "stein-rule").locator(".cm-content")).to_have_text("first = 1")
    page.goto(page.url.partition("?")[0])
    expect(box(page, "stein-rule").locator(".cm-content")).to_have_text("first = 1")


def test_full_storage_loses_nothing(visit, handout):
    full = """const full = () => { throw new DOMException("", "QuotaExceededError") };
        IDBObjectStore.prototype.put = full;
        Storage.prototype.setItem = (key) => /^stein/.test(key) && full();"""
    page = open_file(visit("homework", before=lambda page: page.add_init_script(full)), handout)
    written = box(page, "why-shrinking-pays")
    written.locator("textarea").press_sequentially("Because")
    written.locator("textarea").evaluate(
        """(area, bytes) => {
            const clipboardData = new DataTransfer();
            clipboardData.items.add(new File([new Uint8Array(bytes)], "pasted.jpg"));
            area.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        list(photo()),
    )
    expect(written.locator(".verdict")).to_contain_text("will not store these photos")
    expect(written.locator(".unstored")).to_be_visible()
    choose(page, "Add a photo", "scan.pdf", b"%PDF")
    expect(written.locator(".verdict")).to_contain_text("scan.pdf is not a picture")
    cell = cell_of(save(page)[1], "why-shrinking-pays")
    assert "Because" in cell.source
    assert len(cell.attachments) == 1


def test_a_link_opens_the_handout_or_says_what_to_do(visit, site, handout):
    page = visit("homework")
    page.route(f"{site}files/week1.ipynb", lambda route: route.fulfill(json=handout))
    page.route(f"{site}files/refused.ipynb", lambda route: route.abort())
    for name, why in [("missing", "answered 404"), ("refused", "out of reach")]:
        page.goto(f"{site}homework.html?handout={site}files/{name}.ipynb")
        expect(page.locator(".notice")).to_contain_text(re.compile(f"{why}.*Download it"))
    visit.faults.clear()
    page.goto(f"{site}homework.html?handout=files/week1.ipynb")
    give_id(page, "7")
    page.unroute_all()
    page.reload()
    expect(page.get_by_label("Your student id")).to_have_value("7")


def test_a_handout_stays_text_and_runs_nothing_unasked(visit, handout):
    page, fetched = visit("homework"), []
    page.on("request", lambda request: fetched.append(request.url))
    handout.cells[
        3
    ].source = "<img src=x.png> ![a](x.png) [b](javascript:void(0)) $\\href{javascript:1}{c} a*b*c$"
    question = open_file(page, handout).locator(".exercise .prose").first
    expect(question.locator(".katex")).to_be_visible()
    expect(question).to_contain_text("<img src=x.png>")
    assert question.locator("img, a, em").count() == 0
    assert [url for url in fetched if "/python/" in url or "x.png" in url] == []


def test_what_is_not_a_handout_is_refused_by_name(visit, handout, tmp_path):
    page, whole = visit("homework"), json.dumps(handout)
    for content, said in [
        ("", "is empty"),
        (whole[:900], "is damaged"),
        ("<!doctype html>", "is a web page"),
        ("PK\3\4", "is a zip"),
        ('{"format": 1, "exercises": {}}', "is a backup"),
        ('{"cells": []}', "earlier edition"),
        (whole.replace('"format": 3', '"format": 4'), "newer edition"),
        (whole.replace('"metadata"', '"gone"'), "Colab"),
    ]:
        choose(page, "Open a handout", "this.ipynb", content.encode())
        expect(page.locator(".notice")).to_contain_text(said)
    (tmp_path / "large.ipynb").write_bytes(bytes(50_000_001))
    page.locator(".opening input").set_input_files(tmp_path / "large.ipynb")
    expect(page.locator(".notice")).to_contain_text("over the limit of 50 MB")


@pytest.mark.parametrize(("scheme", "width"), [("light", 375), ("dark", 1280)])
def test_an_open_handout_is_accessible_and_fits_the_screen(visit, handout, scheme, width):
    handout.cells[3].source += f"\n\n$${' + x' * 60}$$\n\n{'long' * 60}"
    page = open_file(visit("homework", width, color_scheme=scheme), handout)
    choose(page, "Add a photo", "a.jpg", photo((1600, 900)))
    expect(page.locator(".photos img")).to_be_visible()
    page.get_by_role("button", name="Save the file").click()
    page.evaluate(UNFOLD)
    box(page, "stein-rule").locator(".cm-content").scroll_into_view_if_needed()
    page.wait_for_function(
        """[".cm-line", ".cm-gutterElement"]
        .map((row) => document.querySelector(`${row}:last-child`).getBoundingClientRect().top)
        .reduce((line, number) => Math.abs(line - number) < 2)"""
    )
    assert serious_findings(page) == []
    for node in page.locator("html, .bd-article-container").all():
        assert node.evaluate("(node) => node.scrollWidth - node.clientWidth") == 0


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("x = data / 4", "You will hand in 0.5"),
        ("x = 0,47", "You will hand in 0,47"),
        ("x = ...", "Nothing to hand in yet. Give x a value."),
        ("x = [data, 3]", "x must be one number, but it is [2, 3]"),
    ],
)
def test_run_shows_the_value_that_a_grader_would_read(source, said):
    assert execute("", source, False, before=["1 / 0", "data = 2"], variable="x").message == said
