"""A chapter's recall questions in a notebook, one at a time, with fresh numbers at every run."""

from html import escape

import ipywidgets
import numpy as np

from course_lib.classroom.markup import render
from course_lib.exercises import Choice, Verdict
from course_lib.exercises.recall import Question, cards


def quiz(chapter: str) -> ipywidgets.VBox:
    rng, box = np.random.default_rng(), ipywidgets.VBox()
    deck = list(cards(chapter).values())

    def show(place: int) -> None:
        question = deck[place % len(deck)](rng)
        heading = f"<b>Question {place % len(deck) + 1} of {len(deck)}</b>"
        said, onward = ipywidgets.HTML(), ipywidgets.Button(description="Next question")
        onward.on_click(lambda _: show(place + 1))
        asked = ipywidgets.HTML(heading + render(question.prompt))
        box.children = [asked, *_inputs(question, said, rng), said, onward]

    show(0)
    return box


def _inputs(
    question: Question, said: ipywidgets.HTML, rng: np.random.Generator
) -> list[ipywidgets.Widget]:
    def tell(verdict: Verdict) -> None:
        answered = verdict.status in ("right", "wrong")
        said.value = f"<p>{escape(repr(verdict))}</p>" + answered * render(question.explanation)

    def button(label: str, answer: "ipywidgets.Text | str") -> ipywidgets.Button:
        made = ipywidgets.Button(description=label, layout={"width": "7em", "flex": "none"})
        made.on_click(lambda _: tell(question.check(getattr(answer, "value", answer))))
        return made

    if isinstance(question, Choice):
        options = list(zip(question.verdicts(), question.options, strict=True))
        return [
            ipywidgets.HBox([button("This one", letter), ipywidgets.HTML(render(option.text))])
            for letter, option in (options[i] for i in rng.permutation(len(options)))
        ]
    field = ipywidgets.Text(description="Answer", continuous_update=False)
    field.observe(lambda _: tell(question.check(field.value)), "value")
    return [ipywidgets.HBox([field, button("Check", field)])]
