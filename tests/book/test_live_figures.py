import re

import pytest
from playwright.sync_api import expect

from course_lib.examples import nba_seasons
from scripts.browser import pages, settle
from tests.book.student import show_every_result

WITH_FIGURES = [name for name in pages() if name.startswith(("index", "chapters/"))]
each_page = pytest.mark.parametrize("name", WITH_FIGURES)
CONTROLS = "[role=slider], select, input[type=checkbox]"
ILLEGIBLE = """
[...document.querySelectorAll(":is(.stein-panel, .stein-still) text, .stein-stats span")]
        .filter((node) => {
          const box = node.getBoundingClientRect();
          const holder = node.closest(".stein-stats > div, .stein-slot, .stein-still");
          const spills = node.matches(".value") && node.scrollWidth > node.clientWidth;
          const { left, right, bottom } = holder.getBoundingClientRect();
          const cut = box.left < left - 4 || box.right > right + 4 || box.bottom > bottom + 1;
          return node.textContent && (cut || spills || box.height < 11);
        }).map((node) => node.textContent)"""


@each_page
def test_every_control_has_a_name_and_changes_its_figure_by_keyboard(visit, name):
    page = visit(name, unfolded=False)
    show_every_result(page)
    figures = page.locator(".stein-figure:has(.stein-controls > *)").all()
    assert len(figures) >= (1 if name == "index" else 3)
    for figure in figures:
        picture = figure.locator(".stein-panels")
        while (onward := figure.locator("[name=next]:not(:text('Start again'))")).count():
            onward.press("Enter")
        for control in figure.locator(".stein-controls").locator(CONTROLS).all():
            expect(control).to_have_accessible_name(re.compile(r"\w"))
            assert control.evaluate("(node) => node.tabIndex") == 0
            before, axes = picture.inner_html(), picture.locator(".tick").all_text_contents()
            if control.get_attribute("role") == "slider":
                at_start = float(control.get_attribute("aria-valuenow")) == 0
                control.press("ArrowRight" if at_start else "ArrowLeft")
                shown = control.locator("xpath=ancestor::*[contains(@class, 'widget-slider')]")
                value = shown.locator(".widget-readout").inner_text()
                assert control.get_attribute("aria-valuetext") == value
                assert shown.evaluate("(node) => node.scrollHeight <= node.clientHeight + 8")
            else:
                control.press("Space" if control.get_attribute("type") else "ArrowDown")
            assert picture.inner_html() != before
            assert picture.locator(".tick").all_text_contents() == axes


@each_page
@pytest.mark.parametrize("width", [375, 1280])
def test_prose_comes_first_and_stays_put_and_figures_are_legible(visit, name, width):
    held = []

    def hold(page):
        page.route("**/widgets.js*", lambda route: held.append(route))

    page = visit(name, width, hold, settle=False, unfolded=False)
    page.wait_for_function("document.readyState !== 'loading'")
    expect(page.locator("article p").first).to_be_visible()
    heights = "[...document.querySelectorAll('.stein-slot')].map((slot) => slot.offsetHeight)"
    before = page.evaluate(heights)
    assert page.locator(".stein-figure").count() == 0
    held[0].continue_()
    settle(page)
    assert page.evaluate(heights) == before
    assert page.evaluate(ILLEGIBLE) == []


def test_dragging_and_touching(visit):
    page, season = visit("index", 375, has_touch=True), nba_seasons()[2019]
    page.locator(".noUi-base").scroll_into_view_if_needed()
    track = page.locator(".noUi-base").bounding_box()
    page.mouse.move(track["x"], track["y"] + 3)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"], track["y"] + 3, steps=5)
    expect(page.locator(".value").first).to_have_text(f"{season.sse(season.early.mean()):.0f}")
    page.mouse.up()
    page.touchscreen.tap(track["x"] + track["width"] / 2, track["y"] + 3)
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "50%")
    page.locator(".dot.true").nth(season.later.argmax()).tap(force=True)
    expect(page.locator(".stein-tip")).to_have_text(season.names[season.later.argmax()])
