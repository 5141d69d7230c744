import nbformat
import pytest
from playwright.sync_api import expect

from course_lib.classroom.book import chapters
from course_lib.exercises import Choice, Code, Number, find
from course_lib.exercises.in_page import execute
from scripts.browser import settle

FIRST = "chapters/steins-paradox"
RIGHT = find("stein-rule").cell(solved=True)
SLOW = {"timeout": 60_000}


def submit(box, source, button="Check"):
    box.locator(".cm-content").press("ControlOrMeta+a")
    box.page.keyboard.insert_text(source)
    box.get_by_role("button", name=button, exact=True).click()
    return box.locator(".verdict")


@pytest.mark.parametrize("chapter", chapters().values(), ids=chapters())
def test_every_solution_passes_in_the_page(visit, chapter):
    page = visit(f"chapters/{chapter.name}")
    for exercise in chapter.exercises:
        box = page.locator(f"#{exercise.name}.exercise")
        if isinstance(exercise, Code):
            submit(box, exercise.cell(solved=True))
        elif isinstance(exercise, Number):
            for low, high, verdict in exercise.ranges()[::-1]:
                box.locator("input").fill(str((low + high) / 2))
                box.locator("input").press("Enter")
                expect(box.locator(".verdict")).to_have_text(repr(verdict))
        elif isinstance(exercise, Choice):
            by_status = sorted(exercise.verdicts().items(), key=lambda v: v[1].status == "right")
            for letter, verdict in by_status:
                box.locator(f"input[value={letter}]").press("Space")
                box.get_by_role("button", name="Check").press("Enter")
                expect(box.locator(".verdict")).to_have_text(repr(verdict))
        else:
            box.locator("textarea").fill("My reasoning.")
            box.get_by_role("button", name="Compare").click()
        expect(box.locator(".verdict")).to_have_attribute("data-status", "right", **SLOW)
    count = len(chapter.exercises)
    expect(page.locator(".tally")).to_contain_text(f"{count} of {count}")


def test_numbers_are_read_as_python_reads_them_and_without_loading_it(visit):
    requests = []
    page = visit(FIRST, before=lambda p: p.context.on("request", lambda r: requests.append(r.url)))
    box, exercise = page.locator("#stein-b-by-hand"), find("stein-b-by-hand")
    for typed in [
        "0.47",
        ".47",
        "0,47",
        " 47 % ",
        "36/76",
        "4.7E-1",
        "−.47",
        "1/0",
        "1.2.3",
        "x",
        "",
    ]:
        box.locator("input").clear()
        box.locator("input").press_sequentially(typed)
        box.locator("input").press("Enter")
        expect(box.locator(".verdict")).to_have_text(repr(exercise.check(typed)))
    assert requests
    assert not [url for url in requests if "python" in url or "worker" in url]


def test_a_student_goes_wrong_in_every_way_on_a_phone(visit):
    page = visit(FIRST, 375, has_touch=True)
    box = page.locator("#stein-rule")
    box.get_by_role("button", name="Check").tap()
    expect(box.locator("progress")).to_be_visible()
    expect(box.locator(".verdict")).to_contain_text("Not attempted", **SLOW)
    expect(submit(box, RIGHT.replace("k - 3", "k - 2"))).to_contain_text("for a fixed target")
    expect(submit(box, RIGHT.replace("len(y)", "len(z)"))).to_contain_text("Line 8: k = len(z)")
    expect(submit(box, "input()", "Run")).to_contain_text("input() is not available")

    submit(box, "print('<img src=x onerror=alert(1)>' * 10**6)", "Run")
    expect(box.locator(".printed")).to_contain_text("the rest of the output was dropped")
    assert box.locator("img").count() == box.locator(".copybtn img").count()

    expect(submit(box, "while True: print('again')")).to_have_text("Running…")
    page.locator("#shrink-one-player input").fill(".28")
    page.locator("#shrink-one-player input").press("Enter")
    expect(page.locator("#shrink-one-player .verdict")).to_contain_text("Right")
    box.get_by_role("button", name="Stop").tap()
    expect(box.locator(".verdict")).to_have_text("Stopped.")
    expect(submit(box, RIGHT)).to_contain_text("Right", **SLOW)
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_editor_works_by_keyboard_and_lets_go_of_it(visit):
    box = visit(FIRST).locator("#stein-rule")
    box.locator(".cm-content").press("Shift+Enter")
    expect(box.locator(".verdict")).to_contain_text("Not attempted", **SLOW)
    box.page.keyboard.press("Escape")
    box.page.keyboard.press("Tab")
    expect(box.get_by_role("button", name="Run")).to_be_focused()


def test_work_survives_reset_and_reload_and_downloads_as_a_notebook(visit):
    page = visit(FIRST)
    box = page.locator("#stein-rule")
    submit(box, RIGHT, "Reset")
    expect(box.locator(".cm-content")).to_contain_text("return ...")
    box.get_by_role("button", name="Undo reset").click()
    page.locator("#stein-b-by-hand input").fill("0,47")
    page.locator("#stein-b-by-hand input").press("Enter")
    page.locator("#what-stein-promises input[value=c]").check()
    page.locator("#why-shrinking-pays textarea").fill("It depends on θ.")

    page.reload()
    settle(page)
    expect(box.locator(".cm-content")).to_contain_text("k - 3")
    expect(page.locator(".tally")).to_contain_text("1 of ")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the notebook").click()
    notebook = nbformat.read(download.value.path(), 4)
    nbformat.validate(notebook)
    answers = {cell.metadata.get("exercise"): cell.source for cell in notebook.cells}
    for name in ("stein-rule", "stein-b-by-hand", "what-stein-promises"):
        assert execute(name, answers[name], True)[1].status == "right"
    assert answers["why-shrinking-pays"].endswith("It depends on θ.")


def test_work_stored_in_format_1_opens(visit):
    stored = """localStorage["stein:1:shrink-one-player"] = '{"answer":".28","done":true}'"""
    page = visit(FIRST, before=lambda page: page.add_init_script(stored))
    expect(page.locator("#shrink-one-player input")).to_have_value(".28")
    expect(page.locator("#shrink-one-player .done")).to_be_visible()
