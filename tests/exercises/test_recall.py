"""Every recall question, over many draws of its numbers."""

import re

import ipywidgets
import numpy as np
import pytest

from course_lib import shrink
from course_lib.classroom import book
from course_lib.classroom.quiz import quiz
from course_lib.exercises import Number
from course_lib.exercises.recall import cards, versions

CARDS = {name: card for chapter in book.chapters() for name, card in cards(chapter).items()}


def test_each_chapter_ends_with_five_questions_whose_names_are_its_own():
    assert len(CARDS) == 5 * len(book.chapters())
    for chapter in book.chapters().values():
        assert [cell.source for cell in chapter.cells].count(":::{recall}\n:::") == 1


@pytest.mark.parametrize("name", CARDS)
def test_the_answer_passes_and_each_slip_is_named(name):
    for question in map(CARDS[name], map(np.random.default_rng, range(40))):
        assert not re.search(r"np\.|\d\.\d{7}", question.prompt + question.explanation)
        if not isinstance(question, Number):
            assert [v.status for v in question.verdicts().values()].count("right") == 1
            continue
        assert question.check(f"{question.answer():.3g}").status == "right"
        for slip, said in question.mistakes.values():
            assert question.check(slip())[:2] == ("wrong", said)
    assert len(versions(CARDS[name])) >= (3 if isinstance(question, Number) else 1)


def test_steins_fraction_is_what_the_library_finds_on_such_data():
    for question in versions(CARDS["steins-fraction"]):
        k, V, S = map(float, re.findall(r"\d+(?:\.\d+)?", question.prompt))
        y = np.arange(k) - (k - 1) / 2
        fit = shrink(y * np.sqrt(S / (y @ y)), V, method="stein")
        assert question.check(fit.shrinkage[0]).status == "right"


def test_the_notebooks_quiz_checks_an_answer_and_moves_on():
    box = quiz("steins-paradox")
    asked, row, said, onward = box.children
    y, mean, B = map(float, re.findall(r"\d+\.?\d+", re.sub("<.*?>", " ", asked.value))[:3])
    field, check = row.children
    for typed, verdict in [
        (mean + B * (y - mean), "share given up"),
        (y - B * (y - mean), "Right"),
    ]:
        field.value = f"{typed:g}"
        check.click()
        assert verdict in said.value
    onward.click()
    options = [row.children for row in box.children if isinstance(row, ipywidgets.HBox)]
    next(button for button, text in options if "collected again" in text.value).click()
    assert "Right" in box.children[-2].value
