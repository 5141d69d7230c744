"""Quick questions that close a chapter, and that come back on the review page.

Each chapter has a module here, whose ``CARDS`` are functions from a random generator to one
question. A function's name is stored in readers' browsers, so it must never change.
"""

import importlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from course_lib.exercises.questions import Choice, Number, Option

Question = Number | Choice
Card = Callable[[np.random.Generator], Question]
#: What an exercise must have, and a recall question never shows.
_AS_EXERCISE: dict[str, Any] = {
    "name": "recall",
    "title": "Recall",
    "level": 1,
    "minutes": 1,
    "hint": "",
}


def cards(chapter: str) -> dict[str, Card]:
    module = importlib.import_module(f"{__name__}.{chapter.replace('-', '_')}")
    return {card.__name__.replace("_", "-"): card for card in module.CARDS}


def versions(card: Card) -> list[Question]:
    """Up to eight different draws, for the page, which cannot make its own."""
    drawn = [card(np.random.default_rng(seed)) for seed in range(40)]
    return list({question.prompt: question for question in drawn}.values())[:8]


def number(
    prompt: str, answer: float, *, within: float, why: str, slips: Mapping[str, float] = {}
) -> Number:
    """``slips`` maps what to say about a mistake to the number that it gives."""

    def constant(value: float) -> Callable[[], float]:
        return lambda: float(value)

    return Number(
        **_AS_EXERCISE,
        prompt=prompt,
        explanation=why,
        answer=constant(answer),
        tolerance=within,
        mistakes={say: (constant(value), say) for say, value in slips.items()},
    )


def choice(prompt: str, right: str, wrong: Mapping[str, str], *, why: str) -> Choice:
    """``wrong`` maps each wrong option to what to say about it. The options are shown shuffled."""
    options = [Option(right, ""), *(Option(text, say, "wrong") for text, say in wrong.items())]
    return Choice(
        **_AS_EXERCISE,
        prompt=prompt,
        explanation=why,
        options=options,
    )
