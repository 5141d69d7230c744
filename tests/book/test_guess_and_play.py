"""Chapter 1's guesses, games and steps, by keyboard, mouse and finger."""

import numpy as np
import pytest
from playwright.sync_api import expect

from course_lib.examples import baseball
from scripts.browser import settle
from tests.book.student import FIRST, figure, show_every_result, swipe

SEASON = baseball()


def test_a_result_waits_for_a_guess_which_is_then_drawn_and_kept(visit):
    page = visit(FIRST)
    sliding, text = figure(page, "fig-sliding"), page.get_by_text("As you drag the slider")
    expect(text).to_be_hidden()
    expect(sliding.get_by_role("slider")).to_be_hidden()
    expect(sliding.locator(".dot.true:not(.key *)")).to_have_count(0)
    assert "four fifths" not in sliding.get_by_role("img").get_attribute("aria-label")

    sliding.get_by_role("textbox").press_sequentially("45\n")
    expect(sliding.get_by_role("alert")).to_have_text("Type a number from 0 to 1.")
    expect(text).to_be_hidden()
    page.keyboard.press("Home")
    page.keyboard.type("0,\n")
    for _ in range(2):
        expect(text).to_be_visible()
        expect(sliding).to_contain_text("You guessed 0,45. The best is about 0.8.")
        ticks = sliding.locator(".stein-panel").nth(1).locator("line.rule")
        zero, one = (float(ticks.nth(i).get_attribute("x1")) for i in (1, 5))
        at = float(sliding.locator("polyline.you").get_attribute("points").split(",")[0])
        assert (at - zero) / (one - zero) == pytest.approx(0.45, abs=0.005)
        page.reload()

    sliding.get_by_role("button", name="Guess again").click()
    expect(text).to_be_hidden()
    expect(sliding.get_by_role("textbox")).to_be_focused()


def test_a_choice_is_answered_and_a_reader_may_just_look(visit):
    page = visit(FIRST)
    figure(page, "fig-regression").get_by_role("button", name="Downhill").press("Enter")
    expect(figure(page, "fig-regression")).to_contain_text("luck that reverses itself")
    figure(page, "fig-cars").get_by_role("button", name="Just show me").click()
    expect(figure(page, "fig-cars").locator(".stein-stats")).to_contain_text(".701")
    expect(figure(page, "fig-cars").locator(".you")).to_have_count(0)


def test_a_link_and_printing_reach_what_waits_without_spending_the_guess(visit):
    page = visit(FIRST)
    text = page.get_by_text("Clemente went on hitting")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(text).to_be_visible()
    expect(figure(page, "fig-forecasts")).to_contain_text("0.021")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(text).to_be_hidden()
    page.goto(f"{page.url}#table-worse-off")
    expect(page.locator("#table-worse-off table")).to_be_in_viewport()
    expect(page.get_by_text("does worse for 2 of the 18")).to_be_visible()
    assert not page.evaluate("Object.keys(localStorage).filter((key) => key.includes('guess'))")


def test_forecasts_made_by_keyboard_and_mouse_are_scored_and_kept(visit):
    page = visit(FIRST)
    game = figure(page, "fig-forecasts")
    dots = game.get_by_role("slider")
    dots.first.focus()
    for key in ["PageDown", "PageDown", "ArrowLeft", "ArrowDown", "PageDown", "ArrowUp", "ArrowUp"]:
        page.keyboard.press(key)
    expect(dots.last).to_be_focused()
    box = dots.nth(16).bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(box["x"] + 200, box["y"] - 60, steps=4)  # the hand strays, but keeps its dot
    page.mouse.up()
    said = np.array([float(dot.get_attribute("aria-valuetext")) for dot in dots.all()])
    assert np.flatnonzero(abs(said - SEASON.early) > 0.001).tolist() == [0, 1, 16]

    game.get_by_role("button", name="Score my forecasts").click()
    for _ in range(2):
        expect(game).to_contain_text("comes 2nd")
        score = float(game.locator(".value.you").inner_text())
        assert score == pytest.approx(SEASON.sse(said), abs=0.0007)
        assert game.locator(".stein-handles").evaluate("(node) => node.inert")
        page.goto(page.url.replace("steins-paradox", "intervals"))
        page.goto(page.url.replace("intervals", "steins-paradox"))


def test_no_abilities_beat_the_theorem(visit):
    page = visit(FIRST)
    game = figure(page, "fig-beat")
    game.get_by_role("slider").first.focus()
    for key in ["Home", "ArrowDown", "End", "ArrowDown"] * 9:
        page.keyboard.press(key)
    expect(game.locator(".value")).to_have_text(["0.0780", "0.0770", "39%"])
    game.get_by_role("button", name="All alike").click()
    assert float(game.locator(".value.shrunk").inner_text()) < 0.013


def test_seasons_are_built_up_beside_their_text_and_each_round_has_new_luck(visit):
    page = visit(FIRST)
    seasons, means = figure(page, "fig-seasons"), []
    onward, stats = seasons.locator("[name=next]"), seasons.locator(".value")
    for _ in range(2):
        for button in ["Draw luck", "Shrink", "Score", "Another season", "Ten seasons"]:
            expect(onward).to_have_text(button)
            onward.press("Enter")
            expect(seasons.locator("li:visible")).to_have_count(1)
        expect(stats.first).to_have_text("10")
        means.append(stats.all_inner_texts())
        onward.dblclick()
        expect(seasons.locator("li:visible")).to_contain_text("is its risk")
        assert float(stats.nth(1).inner_text()) == pytest.approx(18 * SEASON.V, abs=0.003)
        onward.click()
    assert means[0] != means[1]
    text, picture = (seasons.locator(part).bounding_box() for part in ("ol", ".stein-panels"))
    assert text["x"] > picture["x"] + picture["width"]


@pytest.mark.parametrize("label", ["fig-cars", "fig-beat"])
def test_a_swipe_up_scrolls_and_a_swipe_across_moves_the_control(visit, label):
    page = visit(FIRST, 360, has_touch=True, is_mobile=True)
    show_every_result(page)
    handle = figure(page, label).get_by_role("slider").last
    handle.evaluate("(node) => node.scrollIntoView({ block: 'center' })")
    value, top = handle.get_attribute("aria-valuetext"), page.evaluate("scrollY")
    swipe(handle, 0, -120)
    assert page.evaluate("scrollY") > top + 60
    expect(handle).to_have_attribute("aria-valuetext", value)
    swipe(handle, -40, 0)
    assert float(handle.get_attribute("aria-valuetext")) < float(value)


def test_a_slider_at_its_end_announces_its_value_and_keeps_its_numbers_in_view(visit):
    page = visit(FIRST, 360)
    show_every_result(page)
    sliding = figure(page, "fig-sliding")
    sliding.get_by_role("button", name="Guess again").evaluate(
        "(node) => node.focus({ preventScroll: true })"
    )
    page.evaluate("scrollTo(0, 0)")
    for key in ["Tab", "End", "ArrowRight"]:
        page.keyboard.press(key)
    expect(sliding.get_by_role("slider")).to_have_attribute("aria-valuetext", "1.00")
    expect(sliding).to_be_in_viewport(ratio=0.99)
    assert sliding.bounding_box()["y"] >= 48  # below the book's own bar


def test_back_brings_back_folds_sliders_steps_and_the_place(visit):
    page = visit("chapters/big-picture", unfolded=False)
    panels, fold = page.locator(".stein-figure").first, page.locator("details.sd-dropdown").first
    panels.get_by_role("slider").first.press("End")
    panels.get_by_role("button", name="Add luck").click()
    fold.locator("summary").click()
    link = page.locator("article a[href='intervals.html']").last
    link.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    link.click()
    page.wait_for_url("**/intervals.html")
    page.go_back()
    settle(page)
    expect(fold).to_have_attribute("open", "")
    expect(panels.get_by_role("slider").first).to_have_attribute("aria-valuetext", "60")
    expect(panels).to_contain_text("2 of 4")
    assert page.evaluate("scrollY") == pytest.approx(top, abs=5)
