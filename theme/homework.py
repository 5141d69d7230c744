"""The ``homework`` directive: an empty page, and the boxes that its script fills a handout into."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from course_lib.classroom.submissions import MAX_BYTES
from course_lib.exercises import Code, Written
from course_lib.exercises.calling import UNWRITTEN
from course_lib.exercises.catalogue import everything
from theme.exercises import KEPT, READING, VERDICT, buttons, editor, notes, number_box, raw

_PAGE = f"""<div class="homework">
<div class="opening">
<p class="welcome">Open the handout that your instructor gave you, answer here, and save one file to
hand in. To carry on from a file that you saved, here or in JupyterLab, open that. It can be up to
{MAX_BYTES // 10**6} MB. Nothing that you type is sent anywhere.</p>
{buttons(open="Open a handout or saved file")}<input type="file" hidden>
<p class="notice" role="status"></p>
<details class="others" hidden><summary>Other homework in this browser</summary><ul></ul></details>
<noscript><p>This page needs JavaScript.</p></noscript>
</div><div class="sheet"></div></div>"""

_PARTS = {
    "student": """<div class="exercise student"><label for="student-id">Your student id</label>
<input id="student-id" type="text" maxlength="200" autocomplete="off" autocapitalize="none"
autocorrect="off" spellcheck="false">""",
    "data": f"""<div class="data">{buttons(Data="Show my data")}
<pre class="printed" role="status" tabindex="0"></pre>""",
    "code": f"<div>{editor('', 'Run', 'Check')}",
    "problem": f"<div>{editor('', 'Run')}",
    "number": f"<div>{number_box('Your answer')}",
    "choice": '<div><div role="radiogroup"></div>',
    "written": f"""<div>{notes("Your answer")}<div class="photos"></div>
{buttons(Photo="Add a photo")}<input type="file" accept="image/*" multiple hidden>""",
    "hand-in": f"""<div class="hand-in"><h2>Hand it in</h2>
<p>Your work is kept as you type, but only in this browser, and Safari erases it after a week away.
The saved file is also your backup. This page does not send it to your instructor.</p>
{buttons(save="Save the file to hand in")}<div class="notice" role="status"></div>""",
}


def constants() -> dict[str, Any]:
    """What the script needs to know. A saved file no longer holds the code that it began with."""
    return {
        "starters": {e.name: e.cell() for e in everything() if isinstance(e, Code)},
        "unwritten": UNWRITTEN,
        "placeholder": Written.PLACEHOLDER,
        "reading": READING,
        "mostBytes": MAX_BYTES,
        "parts": {
            name: f"{html}{'' if name in ('data', 'hand-in') else VERDICT + KEPT}</div>"
            for name, html in _PARTS.items()
        },
    }


class HomeworkDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_dependency(__file__)
        return [raw(_PAGE)]


def add_script(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if page == "homework":
        app.add_js_file("book/homework.js", loading_method="defer")
        app.add_css_file("book/homework.css", priority=901)


def setup(app: Sphinx) -> None:
    app.add_directive("homework", HomeworkDirective)
    app.connect("html-page-context", add_script)
