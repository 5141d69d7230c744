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


def _buttons(*names: str, style: str = "buttons", **labels: str) -> nodes.raw:
    buttons = "".join(
        f'<button type="button" name="{name}">{label}</button>'
        for name, label in ({name: name for name in names} | labels).items()
    )
    return raw(f'<div class="{style}">{buttons}</div>')


_VERDICT = '<div class="verdict" role="status"></div><div class="evidence"></div>'
_KEPT = """<p class="unstored" role="alert" hidden>This browser will not store your work. Before you
leave this page, <button type="button">save a backup</button>.</p>
<details class="fold versions" hidden><summary>Your earlier versions</summary>
<div></div></details>"""
_JUDGE = '<p class="judge">Does yours reach the same result, by steps that you could defend?</p>'


class ExerciseDirective(SphinxDirective):
    required_arguments = 1

    def markdown(self, text: str) -> list[nodes.Node]:
        holder = nodes.Element()
        self.state.nested_parse(StringList(text.splitlines()), self.content_offset, holder)
        return holder.children

    def fold(self, title: str, text: str, *ending: nodes.Node) -> list[nodes.Node]:
        opening = raw(f'<details class="fold"><summary>{title}</summary>')
        return [opening, *self.markdown(text), *ending, raw("</details>")]

    def answer_area(self, exercise: Exercise) -> tuple[dict[str, Any], list[nodes.Node]]:
        """What the page's script needs to know, and where the student answers."""
        label = escape(f"Your answer to {exercise.title}")
        if isinstance(exercise, Code):
            editor = raw(f'<div class="editor"><pre>{escape(exercise.cell())}</pre></div>')
            keys = _buttons(style="keys", Unindent="← Unindent", Indent="Indent →")
            buttons, output = (
                _buttons("Run", "Check", "Stop", "Reset"),
                '<pre class="printed"></pre>',
            )
            return {"kind": "code"}, [editor, keys, buttons, raw(output)]
        known: dict[str, Any] = {"blank": BLANK.for_page()}
        if isinstance(exercise, Number):
            ranges = questions.with_common_slips(exercise.ranges())
            known |= {
                "kind": "number",
                "pattern": questions.NUMBER,
                "dressing": questions.DRESSING,
                "grouped": questions.GROUPED,
                "ranges": [[low, high, verdict.for_page()] for low, high, verdict in ranges],
                "unreadable": questions.UNREADABLE.for_page(),
                "otherwise": questions.UNEXPLAINED.for_page(),
            }
            box = raw(f'<input type="text" autocomplete="off" maxlength="40" aria-label="{label}">')
            return known, [box, _buttons("Check")]
        if isinstance(exercise, Choice):
            verdicts = {letter: said.for_page() for letter, said in exercise.verdicts().items()}
            area: list[nodes.Node] = [raw(f'<div role="radiogroup" aria-label="{label}">')]
            for letter, option in zip(verdicts, exercise.options, strict=True):
                radio = f'<input type="radio" name="{exercise.name}" value="{letter}">'
                words, _ = self.state.inline_text(option.text, self.lineno)
                area += [raw(f"<label>{radio}<span>({letter}) "), *words, raw("</span></label>")]
            area += [raw("</div>"), _buttons("Check")]
            return known | {"kind": "choice", "verdicts": verdicts}, area
        advice = "Work here or on paper. Maths goes between dollar signs, as in $x^2$."
        notes = raw(
            f'<textarea rows="5" aria-label="{label}" placeholder="{advice}"></textarea>'
            '<div class="preview" hidden></div>'
        )
        return {"kind": "written"}, [notes, _buttons(Compare="Compare with the solution")]

    def run(self) -> list[nodes.Node]:
        exercise = find(self.arguments[0])
        known, area = self.answer_area(exercise)
        known |= {"name": exercise.name, "title": exercise.title}
        data = escape(json.dumps(known))
        # A derivation is judged by the student, who needs the solution in view.
        verdict: list[nodes.Node] = [raw(_VERDICT)]
        judgment: list[nodes.Node] = []
        if isinstance(exercise, Written):
            choices = _buttons(Agrees="Yes, tick it", Differs="Not yet")
            verdict, judgment = [], [raw(_JUDGE), choices, *verdict]
        return [
            raw(
                f'<div class="exercise" id="{exercise.name}" data-exercise="{data}">'
                f'<h3>Exercise: {escape(exercise.title)}<span class="done" hidden> ✓</span></h3>'
                f'<p class="effort">{effort(exercise)} · <code>{exercise.name}</code></p>'
            ),
            *self.markdown(exercise.prompt),
            *area,
            *verdict,
            raw(_KEPT),
            *self.fold("Hint", exercise.hint),
            *self.fold("Worked solution", exercise.worked_solution, *judgment),
            raw("</div>"),
        ]


def add_script(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if "data-exercise=" in context.get("body", ""):
        app.add_js_file("book/exercises.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.add_directive("exercise", ExerciseDirective)
    app.connect("html-page-context", add_script)
