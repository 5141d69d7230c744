"""Dragged dots earn the score that they would earn if it were computed directly."""

import numpy as np
import pytest

from course_lib import shrink
from course_lib.classroom import book
from course_lib.classroom.plain import plain_cells
from course_lib.examples import baseball
from course_lib.figures import risk_games, steins_paradox
from course_lib.live import ChoiceGuess, Frame, MarkGuess, NumberGuess, Step, Steps, ask

SEASON = baseball()


def arrangements(handles, count):
    rng, grid = np.random.default_rng(0), np.array(list(handles.grid.values()))
    for _ in range(count):
        places = rng.integers(0, rng.integers(3, len(grid), endpoint=True), len(handles.names))
        yield grid[places], handles.values[handles.choice(places)]


def test_forecasts_are_scored_by_their_sse():
    handles = steins_paradox.your_forecasts().controls["sse"]
    for forecasts, score in arrangements(handles, 200):
        assert score == pytest.approx(SEASON.sse(forecasts), abs=0.000501)


def test_dragged_abilities_show_the_risk_that_simulation_finds():
    figure, rng = risk_games.beat_the_theorem(rng=1), np.random.default_rng(2)
    for theta, variance in arrangements(figure.controls["variance"], 12):
        y = rng.normal(theta, np.sqrt(SEASON.V), (20_000, len(theta)))
        sse = np.sum((shrink(y, SEASON.V, method="stein").estimate - theta) ** 2, axis=1)
        raw, stein, _ = figure.draw(variance).stats
        assert float(stein.value) == pytest.approx(sse.mean(), abs=0.0015)
        assert float(stein.value) < float(raw.value)


def test_a_steps_words_take_a_colour_and_stay_text():
    html = Steps([Step("Go", "If <b> & [this](true)")]).html()
    assert '<li>If &lt;b&gt; &amp; <b class="true">this</b></li>' in html


def test_a_students_notebook_folds_away_what_follows_a_guess_and_numbers_its_captions():
    texts = [text for _, text in plain_cells(book.chapters()["steins-paradox"])]
    for words, folded in [
        ("Clemente went on hitting", True),
        ("**Figure 1.2.** Every average", True),
        ("There are two simple ways", False),
        ("by hindsight in Figure 1.2.", False),
        (":::{exercise} shrink-one-player", False),
    ]:
        (text,) = (text for text in texts if words in text)
        assert text.startswith("<details>") == folded, words


@pytest.mark.parametrize(
    ("guess", "message"),
    [
        (MarkGuess(name="a"), "needs Handles"),
        (ChoiceGuess(name="a", options={}), "two options"),
        (NumberGuess(name="a", label="", low=0, high=1, truth=2), "not from its low"),
        (NumberGuess(name="a", label="", low=0, high=1, truth=1, on=(0, "x")), "not there"),
        (NumberGuess(name="a", label="", low=0, high=1, truth=1, before=Frame([[]])), "0 panels"),
    ],
)
def test_a_guess_that_could_not_work_is_refused(guess, message):
    with pytest.raises(ValueError, match=message):
        ask(guess)
