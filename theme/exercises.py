"""The ``exercise`` directive, which lays out an exercise from ``course_lib.exercises``."""

import json
from html import escape
from typing import Any

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from course_lib.classroom.notebooks import effort
from course_lib.exercises import Choice, Code, Exercise, Number, Written, find, questions
from course_lib.exercises.base import BLANK


def raw(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")


def buttons(*names: str, style: str = "buttons", **labels: str) -> str:
    each = "".join(
        f'<button type="button" name="{name}">{label}</button>'
        for name, label in ({name: name for name in names} | labels).items()
    )
    return f'<div class="{style}">{each}</div>'


def editor(source: str, *actions: str) -> str:
    return (
        f'<div class="editor"><pre>{escape(source)}</pre></div>'
        + buttons(style="keys", Unindent="← Unindent", Indent="Indent →")
        + buttons(*actions, "Stop", "Reset")
        + '<pre class="printed"></pre>'
    )


def number_box(label: str) -> str:
    return f'<input type="text" autocomplete="off" maxlength="40" aria-label="{label}">'


def notes(label: str) -> str:
    advice = "Work here or on paper. Maths goes between dollar signs, as in $x^2$."
    return (
        f'<textarea rows="5" aria-label="{label}" placeholder="{advice}"></textarea>'
        '<div class="preview" hidden></div>'
    )


#: What the page needs in order to read a number as Python does.
READING = {
    "pattern": questions.NUMBER,
    "dressing": questions.DRESSING,
    "grouped": questions.GROUPED,
    "unreadable": questions.UNREADABLE.for_page(),
}
VERDICT = '<div class="verdict" role="status"></div><div class="evidence"></div>'
KEPT = """<p class="unstored" role="alert" hidden>This browser will not store your work. Before you
leave this page, <button type="button">save a backup</button>.</p>
<details class="fold versions" hidden><summary>Your earlier versions</summary>
<div></div></details>"""
_JUDGE = '<p class="judge">Does yours reach the same result, by steps that you could defend?</p>'


def judging(question: Number | Choice) -> dict[str, Any]:
    """Every verdict that an answer can earn, so that the page needs no Python to give one."""
    known: dict[str, Any] = {"blank": BLANK.for_page()}
    if isinstance(question, Choice):
        verdicts = {letter: said.for_page() for letter, said in question.verdicts().items()}
        return known | {"kind": "choice", "verdicts": verdicts}
    ranges = questions.with_common_slips(question.ranges())
    return (
        known
        | READING
        | {
            "kind": "number",
            "ranges": [[low, high, verdict.for_page()] for low, high, verdict in ranges],
            "otherwise": questions.UNEXPLAINED.for_page(),
        }
    )


class MarkdownDirective(SphinxDirective):
    def markdown(self, text: str) -> list[nodes.Node]:
        holder = nodes.Element()
        self.state.nested_parse(StringList(text.splitlines()), self.content_offset, holder)
        return holder.children

    def radios(self, choice: Choice, name: str, label: str, *, lettered: bool) -> list[nodes.Node]:
        area: list[nodes.Node] = [raw(f'<div role="radiogroup" aria-label="{label}">')]
        for letter, option in zip(choice.verdicts(), choice.options, strict=True):
            opening = f'<label><input type="radio" name="{name}" value="{letter}"><span>'
            words, _ = self.state.inline_text(option.text, self.lineno)
            area += [raw(opening + f"({letter}) " * lettered), *words, raw("</span></label>")]
        return [*area, raw("</div>")]


class ExerciseDirective(MarkdownDirective):
    required_arguments = 1

    def fold(self, title: str, text: str, *ending: nodes.Node) -> list[nodes.Node]:
        opening = raw(f'<details class="fold"><summary>{title}</summary>')
        return [opening, *self.markdown(text), *ending, raw("</details>")]

    def answer_area(self, exercise: Exercise) -> tuple[dict[str, Any], list[nodes.Node]]:
        """What the page's script needs to know, and where the student answers."""
        label = escape(f"Your answer to {exercise.title}")
        if isinstance(exercise, Code):
            return {"kind": "code"}, [raw(editor(exercise.cell(), "Run", "Check"))]
        if isinstance(exercise, Number):
            return judging(exercise), [raw(number_box(label) + buttons("Check"))]
        if isinstance(exercise, Choice):
            options = self.radios(exercise, exercise.name, label, lettered=True)
            return judging(exercise), [*options, raw(buttons("Check"))]
        return {"kind": "written"}, [
            raw(notes(label) + buttons(Compare="Compare with the solution"))
        ]

    def run(self) -> list[nodes.Node]:
        exercise = find(self.arguments[0])
        known, area = self.answer_area(exercise)
        known |= {"name": exercise.name, "title": exercise.title}
        data = escape(json.dumps(known))
        # A derivation is judged by the student, who needs the solution in view.
        verdict: list[nodes.Node] = [raw(VERDICT)]
        judgment: list[nodes.Node] = []
        if isinstance(exercise, Written):
            choices = raw(buttons(Agrees="Yes, tick it", Differs="Not yet"))
            verdict, judgment = [], [raw(_JUDGE), choices, *verdict]
        return [
            raw(
                f'<details class="exercise" id="{exercise.name}" data-exercise="{data}"><summary>'
                f'<h3>Exercise: {escape(exercise.title)}<span class="done" hidden> ✓</span></h3>'
                f'<span class="effort">{effort(exercise)}<code>{exercise.name}</code></span>'
                "</summary>"
            ),
            *self.markdown(exercise.prompt),
            *area,
            *verdict,
            raw(KEPT),
            *self.fold("Hint", exercise.hint),
            *self.fold("Worked solution", exercise.worked_solution, *judgment),
            raw("</details>"),
        ]


def setup(app: Sphinx) -> None:
    app.add_directive("exercise", ExerciseDirective)
