"""Recall questions in a chapter, and their return on the review page as the days go by."""

import json
from datetime import datetime, timedelta

from playwright.sync_api import expect

from course_lib.classroom import book
from course_lib.exercises import Number
from course_lib.exercises.recall import cards, versions
from tests.book.student import FIRST, figure

CARDS = {name: card for chapter in book.chapters() for name, card in cards(chapter).items()}
START = datetime(2027, 3, 1, 12)


def answer_all(page, miss=()):
    """Answer by keyboard until the questions run out, and list those that were asked."""
    asked = []
    while (current := page.locator(".recall .current")).count():
        name, at = current.evaluate(
            "(el) => [el.parentNode.dataset.card, [...el.parentNode.children].indexOf(el)]"
        )
        question, wrong = versions(CARDS[name])[at], name in miss and name not in asked
        if isinstance(question, Number):
            typed = f"{question.answer() + 1000 * wrong:g}\n"
            current.get_by_role("textbox").press_sequentially(typed)
        else:
            current.locator(f"[value={'b' if wrong else 'a'}]").press("Space")
            current.get_by_role("button", name="Check").press("Enter")
        expect(current.locator(".verdict")).to_contain_text("Not yet" if wrong else "Right")
        expect(current.locator(".why")).to_be_visible()
        page.keyboard.press("Tab")
        page.get_by_role("button", name="Next", exact=True).press("Enter")
        asked.append(name)
    return asked


def test_questions_return_at_growing_intervals_and_sooner_when_missed(visit, site):
    page = visit("review", before=lambda page: page.clock.set_fixed_time(START))
    expect(page.locator(".recall")).to_contain_text("Nothing to review yet")

    def review(day, miss=()):
        page.clock.set_fixed_time(START + timedelta(day))
        page.goto(f"{site}review.html")
        return answer_all(page, miss)

    first, third = list(cards("steins-paradox")), list(cards("big-picture"))
    page.goto(f"{site}{FIRST}.html")
    assert answer_all(page, miss=first[:1]) == [*first, first[0]]
    expect(page.locator(".recall")).to_contain_text("4 of 5 at the first try")
    page.goto(f"{site}chapters/big-picture.html")
    answer_all(page)

    assert review(0) == []
    assert review(1) == first[:1]
    assert review(2) == []
    asked = review(3, miss=third[1:2])
    assert sorted(asked[:-1]) == sorted(first[1:] + third)
    assert all((a in first) != (b in first) for a, b in zip(asked[:8:2], asked[1:8:2], strict=True))
    assert sorted(review(4)) == sorted([first[0], third[1]])
    assert review(9) == [third[1]]
    page.clock.set_fixed_time(START + timedelta(10))
    page.reload()
    expect(page.locator(".bd-sidenav .due")).to_have_text("8 due")


def test_a_backup_carries_guesses_and_review_dates_to_another_browser(visit, site):
    page = visit(FIRST)
    figure(page, "fig-cars").get_by_role("textbox").press_sequentially("50%\n")
    page.get_by_role("button", name="I don’t remember").click()
    page.goto(f"{site}progress.html")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save a backup").click()
    assert json.loads(saving.value.path().read_text())["format"] == 1

    other = visit("progress")
    other.locator(".backup input").set_input_files(saving.value.path())
    expect(other.locator(".backup")).to_contain_text("with your guesses and review dates")
    other.goto(f"{site}review.html")
    expect(other.locator(".recall")).to_contain_text("The next question is due tomorrow.")
    other.goto(f"{site}{FIRST}.html")
    expect(figure(other, "fig-cars")).to_contain_text("You guessed 50%.")
