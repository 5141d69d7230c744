"""Answering and checking in the published page."""

import re
import string

import pytest
from playwright.sync_api import expect

from course_lib.classroom.book import chapters
from course_lib.exercises import Choice, Code, Number, find
from course_lib.exercises.questions import with_common_slips
from tests.book.student import FIRST, RIGHT, SLOW, answer, code_in, paste, press, submit, type_code


@pytest.mark.parametrize("chapter", chapters().values(), ids=chapters())
def test_every_starter_runs_and_every_solution_passes(visit, chapter):
    """Code is typed key by key if it has several marks not yet typed, and otherwise pasted."""
    page = visit(f"chapters/{chapter.name}", permissions=["clipboard-read", "clipboard-write"])
    typed_keys = set(string.ascii_letters + string.digits + "\n")
    for exercise in chapter.exercises:
        box = page.locator(f"#{exercise.name}.exercise")
        if isinstance(exercise, Code):
            said = "The bug is still there" if exercise.bug else "Not attempted"
            expect(press(box, "Check")).to_contain_text(said, **SLOW)
            expect(box.locator(".printed")).to_be_visible()
            expect(box.locator(".printed")).not_to_contain_text("Ellipsis")
            solution = re.sub(r'\n +""".*?"""', "", exercise.solution, flags=re.S)
            source = f"import numpy as np\n{exercise.imports}\n{solution}"
            if len(set(source) - typed_keys) > 2:
                type_code(box, source)
                typed_keys |= set(source)
            else:
                paste(box.locator(".cm-content"), source)
            press(box, "Check")
        elif isinstance(exercise, Number):
            for low, high, _ in with_common_slips(exercise.ranges())[::-1]:
                typed = f"{(low + high) / 2:.6g}"
                expect(answer(box, typed)).to_have_text(repr(exercise.check(typed)))
        elif isinstance(exercise, Choice):
            by_status = sorted(exercise.verdicts().items(), key=lambda v: v[1].status == "right")
            for letter, verdict in by_status:
                box.locator(f"input[value={letter}]").press("Space")
                box.get_by_role("button", name="Check").press("Enter")
                expect(box.locator(".verdict")).to_have_text(repr(verdict))
        else:
            press(box, "Compare with the solution")
            press(box, "Yes, tick it")
        expect(box.locator(".verdict")).to_have_attribute("data-status", "right", **SLOW)
    count = len(chapter.exercises)
    expect(page.locator(".tally")).to_contain_text(f"{count} of {count}")


def test_every_character_can_be_typed_in_every_kind_of_box(visit):
    page = visit(FIRST)
    keys = string.punctuation + string.digits + " aZ"
    type_code(page.locator("#stein-rule"), keys)
    assert code_in(page.locator("#stein-rule")) == keys
    for field, typed in [
        ("#why-shrinking-pays textarea", keys),
        ("#stein-b-by-hand input", keys[:32]),
    ]:
        page.locator(field).press_sequentially(typed)
        expect(page.locator(field)).to_have_value(typed)


def test_numbers_are_read_as_python_reads_them_and_without_loading_it(visit):
    requests = []
    page = visit(FIRST, before=lambda p: p.context.on("request", lambda r: requests.append(r.url)))
    typed = [
        "0.47",
        ".47",
        "0,47",
        " 47 % ",
        "36/76",
        "4.7E-1",
        "−.47",
        "47",
        "1/0",
        "1.2.3",
        "x",
        "",
    ]
    for text in typed:
        said = repr(find("stein-b-by-hand").check(text))
        expect(answer(page.locator("#stein-b-by-hand"), text)).to_have_text(said)
    assert requests
    assert not [url for url in requests if "python" in url]

    box = visit("chapters/full-bayes").locator("#how-many-more-sweeps")
    for text in [
        "102,400",
        "6,400",
        "102.400,5",
        "102'400",
        "10,24,00",
        "N = 102 400 draws",
        "~ 1 1/2",
        "1,024,000",
        "102,4",
    ]:
        expect(answer(box, text)).to_have_text(repr(find("how-many-more-sweeps").check(text)))


def test_a_student_goes_wrong_in_every_way_on_a_phone(visit):
    page = visit(FIRST, 375, has_touch=True)
    box = page.locator("#stein-rule")
    expect(submit(box, RIGHT.replace("k - 3", "k - 2"))).to_contain_text("fixed target", **SLOW)
    expect(submit(box, RIGHT.replace("len(y)", "len(z)"))).to_contain_text("Line 2: k = len(z)")
    expect(submit(box, "input()", "Run")).to_contain_text("input() is not available")

    submit(box, "print('<img src=x onerror=alert(1)>' * 10**6)", "Run")
    expect(box.locator(".printed")).to_contain_text("the rest of the output was dropped")
    assert box.locator(".printed img").count() == 0

    expect(submit(box, "print('so far')\nwhile True: pass")).to_have_text("Running…")
    expect(answer(page.locator("#shrink-one-player"), ".28")).to_contain_text("Right")
    box.get_by_role("button", name="Stop").tap()
    expect(box.locator(".verdict")).to_have_text("Stopped.")
    expect(box.locator(".printed")).to_have_text("so far")
    expect(submit(box, RIGHT)).to_contain_text("Right", **SLOW)
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_wrong_function_gets_a_picture_and_a_trial_that_reruns(visit):
    box = visit(FIRST).locator("#stein-rule")
    mistaken = f"import numpy as np\n{RIGHT.replace('k - 3', 'k - 2')}"
    expect(submit(box, mistaken)).to_contain_text("Not yet", **SLOW)
    assert box.locator(".evidence img").evaluate(
        "(img) => img.decode().then(() => img.naturalWidth)"
    )
    expect(box.locator(".evidence pre")).to_contain_text("# yours:    [4, 5, 6, 9]")
    press(box, "Add this trial to my code")
    press(box, "Run")
    expect(box.locator(".printed")).to_contain_text("[4. 5. 6. 9.]")


def test_on_a_phone_lines_wrap_and_buttons_indent(visit):
    box = visit(FIRST, 320, has_touch=True).locator("#stein-rule")
    line = "x = " + " + ".join(["a_long_name"] * 8)
    type_code(box, line)
    assert box.locator(".cm-scroller").evaluate("(s) => s.scrollWidth - s.clientWidth") == 0
    for name in ("Indent →", "Indent →", "← Unindent"):
        box.get_by_role("button", name=name, exact=True).tap()
    box.page.keyboard.type("!")
    assert code_in(box) == f"    {line}!"


def test_the_editor_works_by_keyboard_and_lets_go_of_it(visit):
    box = visit(FIRST).locator("#stein-rule")
    box.locator(".cm-content").press("Shift+Enter")
    expect(box.locator(".verdict")).to_contain_text("Not attempted", **SLOW)
    box.page.keyboard.press("Escape")
    box.page.keyboard.press("Tab")
    expect(box.get_by_role("button", name="Run")).to_be_focused()


def test_a_derivation_is_previewed_and_ticked_only_by_its_author(visit):
    box = visit(FIRST).locator("#why-shrinking-pays")
    box.locator("textarea").press_sequentially("<b>Risk</b> is $(1-B)^2 V$, not $\\oops$.")
    expect(box.locator(".preview .katex").first).to_be_visible()
    expect(box.locator(".preview")).to_contain_text("<b>Risk</b> is ")
    press(box, "Compare with the solution")
    expect(box.get_by_text("That is Stein’s insight")).to_be_visible()
    expect(box.locator(".done")).to_be_hidden()
    press(box, "Yes, tick it")
    expect(box.locator(".done")).to_be_visible()
    press(box, "Not yet")
    expect(box.locator(".done")).to_be_hidden()
