"""A student's work is never lost, and a verdict belongs to the answer that earned it."""

import json

import nbformat
import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from course_lib.exercises import find
from course_lib.exercises.in_page import execute
from scripts.browser import settle
from tests.book.student import FIRST, RIGHT, SLOW, answer, code_in, press, submit, type_code


def reload(page):
    page.reload()
    settle(page)


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).first.click()
    return started.value.path()


def load_backup(page, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load a backup").click()
    chooser.value.set_files({"name": "mine.json", "mimeType": "text/plain", "buffer": content})
    return page.locator(".backup [role=status]")


def test_a_tick_survives_the_experiment_that_the_prompt_invites(visit):
    page = visit(FIRST)
    box, solved = page.locator("#count-the-losers"), find("count-the-losers").cell(solved=True)
    expect(submit(box, solved)).to_contain_text("Right", **SLOW)
    box.locator(".cm-content").press("ControlOrMeta+End")
    page.keyboard.type("\ndata.later[0] = 0.45\nprint(losers(data.early, data.later, data.V))")
    expect(box.locator(".verdict")).to_be_empty()
    press(box, "Run")
    expect(box.locator(".printed")).to_have_text("2 3")

    reload(page)
    expect(box.locator(".done")).to_be_visible()
    box.get_by_text("Your earlier versions").click()
    press(box, "Bring it back")
    assert code_in(box) == solved
    expect(box.locator(".versions")).to_contain_text("data.later[0] = 0.45")


def test_advice_is_marked_as_old_once_the_answer_changes(visit):
    box = visit(FIRST).locator("#shrink-one-player")
    expect(answer(box, ".32")).to_contain_text("Not yet. You kept 70%")
    box.page.keyboard.press("Backspace")
    expect(box.locator(".verdict")).to_contain_text("Before your edit: You kept 70%")


def test_an_edit_during_a_check_gets_no_verdict(visit):
    box = visit(FIRST).locator("#stein-rule")
    submit(box, f"{RIGHT}\nimport time; time.sleep(2)")
    box.locator(".cm-content").press("x")
    expect(box.locator(".verdict")).to_contain_text("The code changed while it ran", **SLOW)
    expect(box.locator(".done")).to_be_hidden()


def test_an_edit_in_another_tab_arrives_and_takes_the_verdict_away(visit):
    page = visit(FIRST)
    box = page.locator("#stein-rule")
    expect(submit(box, RIGHT)).to_contain_text("Right", **SLOW)
    other = page.context.new_page()
    other.goto(page.url)
    type_code(other.locator("#stein-rule"), "oops")
    expect(box.locator(".cm-content")).to_have_text("oops")
    expect(box.locator(".verdict")).to_be_empty()


def test_every_reset_can_be_undone_after_a_reload(visit):
    page = visit(FIRST)
    box = page.locator("#stein-rule")
    for attempt in ("first = 1", "second = 2"):
        submit(box, attempt, "Reset")
        assert code_in(box) == find("stein-rule").cell()
    reload(page)
    press(box, "Undo reset")
    assert code_in(box) == "second = 2"
    expect(box.locator(".versions")).to_contain_text("first = 1")


def test_the_notebook_holds_every_kind_of_answer(visit):
    page = visit(FIRST)
    derivation = (
        "a*b + c*d, if x<y and _z_ #1\n- so $x_1 * y_1$ is\n    2. [done](now)\n===\n\\theta"
    )
    type_code(page.locator("#stein-rule"), RIGHT)
    answer(page.locator("#stein-b-by-hand"), "0,47")
    answer(page.locator("#stein-b-by-hand"), "0.123")
    page.locator("#what-stein-promises input[value=c]").check()
    page.locator("#why-shrinking-pays textarea").press_sequentially(derivation)
    reload(page)

    assert page.locator("a[href$='.ipynb']:visible").count() == 0, "A link saves a blank copy."
    notebook = nbformat.read(download(page, "Download the notebook"), 4)
    nbformat.validate(notebook)
    answers = {cell.metadata.get("exercise"): cell.source for cell in notebook.cells}
    for name in ("stein-rule", "stein-b-by-hand", "what-stein-promises"):
        assert execute(name, answers[name], True).status == "right"
    assert any(cell.source.endswith("to this:\n\n    0.123") for cell in notebook.cells)
    page.set_content(MarkdownIt().render(answers["why-shrinking-pays"].partition("\n\n")[2]))
    assert page.locator("body").inner_text().replace("\xa0", " ") == derivation


def test_progress_shows_in_the_chapter_the_contents_and_the_progress_page(visit):
    page = visit(FIRST)
    answer(page.locator("#shrink-one-player"), ".28")
    answer(page.locator("#stein-b-by-hand"), "3")
    count = page.locator(".exercise").count()
    words = f"1 of {count} exercises done, 1 tried, {count - 2} left"
    expect(page.locator(".bd-sidenav").get_by_role("img", name=words)).to_be_visible()
    page.locator(".take-away").get_by_text(words).click()
    page.get_by_role("link", name="Your progress through the book").click()

    rows = page.locator(".exercise-list li")
    expect(rows.filter(has_text="Shrink one player")).to_contain_text("done")
    expect(rows.filter(has_text="Write Stein's rule")).to_contain_text("left")
    rows.filter(has_text="tried").get_by_role("link").click()
    expect(page.locator("#stein-b-by-hand input")).to_be_in_viewport()


def test_a_backup_carries_work_to_another_browser_and_loses_none_there(visit):
    asked = "navigator.storage.persist = () => (window.askedToPersist = true)"
    home = visit(FIRST, before=lambda page: page.add_init_script(asked))
    type_code(home.locator("#stein-rule"), "at_home = 'θ'")
    answer(home.locator("#shrink-one-player"), ".28")
    assert home.evaluate("askedToPersist")
    backup = download(home, "Save a backup").read_bytes()

    away = visit(FIRST)
    type_code(away.locator("#stein-rule"), "away = 1")
    away.get_by_role("link", name="Your progress").first.click()
    expect(away.locator(".pending")).to_contain_text("Not yet backed up: your work on 1 exercise.")
    for _ in range(2):
        expect(load_backup(away, backup)).to_contain_text("Loaded your work on 2 exercises")
    expect(away.locator(".pending")).to_contain_text("on 1 exercise.")
    away.get_by_role("link", name="Shrink one player").click()
    expect(away.locator("#shrink-one-player .done")).to_be_visible()
    expect(away.locator("#stein-rule .cm-content")).to_have_text("away = 1")
    expect(away.locator("#stein-rule .versions pre")).to_have_text(["at_home = 'θ'"])


def test_what_is_not_a_backup_is_refused_by_name(visit):
    page = visit("progress")
    for content, said in [
        (b'{"format": 1, "exercises": {"stein-rule": {"ans', "is damaged"),
        (b'{"cells": [], "nbformat": 4}', "is a notebook"),
        (b'{"format": 2, "exercises": {}}', "newer edition"),
        (b" " * 6_000_000, "over 5 MB"),
    ]:
        expect(load_backup(page, content)).to_contain_text(said)
    expect(page.locator(".whole-book")).to_contain_text("0 tried")


def test_work_can_be_backed_up_from_a_browser_that_stores_nothing(visit):
    refuse = "Storage.prototype.setItem = (key) => { if (/^stein/.test(key)) throw new Error() }"
    page = visit(FIRST, before=lambda page: page.add_init_script(refuse))
    answer(page.locator("#stein-b-by-hand"), "0.4")
    expect(page.locator("#stein-b-by-hand .unstored")).to_be_visible()
    backup = json.loads(download(page, "save a backup").read_bytes())
    assert backup["exercises"]["stein-b-by-hand"]["answer"] == "0.4"


@pytest.mark.parametrize(
    ("name", "stored", "field"),
    [
        ("shrink-one-player", ".28", "input"),
        ("what-stein-promises", "c", "input:checked"),
        ("why-shrinking-pays", "a*b\nand $x$", "textarea"),
    ],
)
def test_answers_stored_in_format_1_open(visit, name, stored, field):
    entry = json.dumps(json.dumps({"answer": stored, "done": True}))
    page = visit(
        FIRST, before=lambda p: p.add_init_script(f"localStorage['stein:1:{name}'] = {entry}")
    )
    expect(page.locator(f"#{name} {field}")).to_have_value(stored)
    expect(page.locator(f"#{name} .done")).to_be_visible()


def test_code_stored_in_format_1_opens_and_keeps_its_tick_when_edited(visit):
    entry = json.dumps(json.dumps({"answer": RIGHT, "done": True}))
    script = f"localStorage['stein:1:stein-rule'] = {entry}"
    box = visit(FIRST, before=lambda page: page.add_init_script(script)).locator("#stein-rule")
    assert code_in(box) == RIGHT
    type_code(box, "x")
    expect(box.locator(".done")).to_be_visible()
    expect(box.locator(".versions pre")).to_have_text(RIGHT)
