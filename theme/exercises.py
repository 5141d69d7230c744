"""The ``exercise`` directive, which lays out an exercise from ``course_lib.exercises``."""

import json
from html import escape
from typing import Any

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from course_lib.classroom.notebooks import effort
from course_lib.exercises import Choice, Code, Exercise, Number, Verdict, find, questions
from course_lib.exercises.base import BLANK


def raw(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")


def _said(verdict: Verdict) -> list[str]:
    return [verdict.status, repr(verdict)]


def _buttons(*names: str) -> nodes.raw:
    buttons = "".join(f'<button type="button" name="{name}">{name}</button>' for name in names)
    return raw(f'<div class="buttons">{buttons}</div>')


class ExerciseDirective(SphinxDirective):
    required_arguments = 1

    def markdown(self, text: str) -> list[nodes.Node]:
        holder = nodes.Element()
        self.state.nested_parse(StringList(text.splitlines()), self.content_offset, holder)
        return holder.children

    def fold(self, title: str, text: str) -> list[nodes.Node]:
        opening = raw(f'<details class="fold"><summary>{title}</summary>')
        return [opening, *self.markdown(text), raw("</details>")]

    def answer_area(self, exercise: Exercise) -> tuple[dict[str, Any], list[nodes.Node]]:
        """What the page's script needs to know, and where the student answers."""
        label = escape(f"Your answer to {exercise.title}")
        if isinstance(exercise, Code):
            editor = raw(f'<div class="editor"><pre>{escape(exercise.cell())}</pre></div>')
            output = raw('<pre class="printed" hidden></pre>')
            return {"kind": "code"}, [editor, _buttons("Run", "Check", "Stop", "Reset"), output]
        known: dict[str, Any] = {"blank": _said(BLANK)}
        if isinstance(exercise, Number):
            known |= {
                "kind": "number",
                "pattern": questions.NUMBER,
                "ranges": [[low, high, _said(verdict)] for low, high, verdict in exercise.ranges()],
                "unreadable": _said(questions.UNREADABLE),
                "otherwise": _said(questions.UNEXPLAINED),
            }
            box = raw(f'<input type="text" autocomplete="off" maxlength="40" aria-label="{label}">')
            return known, [box, _buttons("Check")]
        if isinstance(exercise, Choice):
            verdicts = {letter: _said(verdict) for letter, verdict in exercise.verdicts().items()}
            area: list[nodes.Node] = [raw(f'<div role="radiogroup" aria-label="{label}">')]
            for letter, option in zip(verdicts, exercise.options, strict=True):
                radio = f'<input type="radio" name="{exercise.name}" value="{letter}">'
                words, _ = self.state.inline_text(option.text, self.lineno)
                area += [raw(f"<label>{radio}<span>({letter}) "), *words, raw("</span></label>")]
            area += [raw("</div>"), _buttons("Check")]
            return known | {"kind": "choice", "verdicts": verdicts}, area
        notes = raw(f'<textarea rows="4" aria-label="{label}"></textarea>')
        return known | {"kind": "written"}, [notes, _buttons("Compare")]

    def run(self) -> list[nodes.Node]:
        exercise = find(self.arguments[0])
        known, area = self.answer_area(exercise)
        known |= {"name": exercise.name, "title": exercise.title}
        data = escape(json.dumps(known))
        return [
            raw(
                f'<div class="exercise" id="{exercise.name}" data-exercise="{data}">'
                f'<h3>Exercise: {escape(exercise.title)}<span class="done" hidden> ✓</span></h3>'
                f'<p class="effort">{effort(exercise)} · <code>{exercise.name}</code></p>'
            ),
            *self.markdown(exercise.prompt),
            *area,
            raw('<div class="verdict" role="status"></div>'),
            *self.fold("Hint", exercise.hint),
            *self.fold("Worked solution", exercise.worked_solution),
            raw("</div>"),
        ]


def add_script(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if "data-exercise=" in context.get("body", ""):
        app.add_js_file("book/exercises.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.add_directive("exercise", ExerciseDirective)
    app.connect("html-page-context", add_script)
