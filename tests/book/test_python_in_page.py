"""Python in the page: how it loads, and which of the book's idioms it runs."""

import numpy as np
import pytest
from playwright.sync_api import expect

from course_lib import shrink
from tests.book.student import FIRST, SLOW, press, submit

FIT = "from course_lib import datasets, shrink\nfit = shrink([1, 4, 6, 12, 2], 3)\n"


def test_python_starts_loading_when_an_editor_is_touched(visit):
    page = visit(FIRST)
    with page.context.expect_event("request", lambda request: "numpy" in request.url):
        page.locator("#stein-rule .cm-content").click()


def test_the_books_idioms_work_or_say_what_to_use(visit):
    box = visit(FIRST).locator("#stein-rule")
    fit = shrink([1, 4, 6, 12, 2], 3)
    submit(box, f"{FIT}print(fit)\nprint(fit.interval().low.round(6))", "Run")
    expect(box.locator(".printed")).to_have_text(f"{fit} {np.round(fit.interval().low, 6)}", **SLOW)
    for line, instead in [
        ("fit.table()", "print(fit)"),
        ("datasets.load('eight_schools')", "datasets.columns"),
        ("from scipy.stats import norm", "statistics.NormalDist"),
        ("import matplotlib.pyplot as plt", "Print a few"),
        ("fit.plot()", "Print a few"),
        ("from course_lib.figures import intervals", "course_lib.examples"),
        ("import nunpy", "spelt right"),
    ]:
        verdict = submit(box, FIT + line, "Run")
        for words in (f"Line 3: {line}", "It has NumPy", instead, "Download the notebook"):
            expect(verdict).to_contain_text(words)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda route: route.abort(), "could not be loaded"),
        (lambda route: route.fulfill(status=404), "the server answered 404"),
        (lambda route: route.fulfill(body="<p>Sign in to this network"), "could not be loaded"),
    ],
    ids=["dropped", "missing", "replaced"],
)
def test_a_failed_download_says_so_and_can_be_tried_again(visit, fault, said):
    page = visit(FIRST)
    box = page.locator("#stein-rule")
    page.context.route("**/pyodide.asm.wasm*", fault)
    expect(press(box, "Check")).to_contain_text(said, **SLOW)
    page.context.unroute("**/pyodide.asm.wasm*")
    visit.faults.clear()
    expect(press(box, "Try again")).to_contain_text("Not attempted", **SLOW)


def test_a_stalled_download_says_so_and_can_be_tried_again(visit):
    page = visit(FIRST, before=lambda page: page.clock.install())
    box, held = page.locator("#stein-rule"), []
    page.context.route(
        "**/*.bin", lambda route: route.continue_() if held is None else held.append(route)
    )
    press(box, "Check")
    expect(box.locator("progress")).to_be_visible()
    page.clock.fast_forward(21_000)
    expect(box.locator(".verdict")).to_contain_text("the download has stalled")
    held = None
    expect(press(box, "Try again")).to_contain_text("Not attempted", **SLOW)
