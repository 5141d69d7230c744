"""The ``own-numbers`` directive: a box to paste into, and room for what Python makes of it."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from course_lib import datasets
from course_lib.own_data.pasted import MAX_CHARACTERS
from theme.exercises import buttons, raw

_MENUS = """<div class="choices" hidden>
<label>Estimates <select name="estimate"></select></label>
<label>Their errors <select name="error"></select></label>
<label>The errors are <select name="kind"><option value="se">standard errors</option>
<option value="variance">variances</option></select></label>
<label>Decimal mark <select name="decimal"><option value="">as it looks</option>
<option value=".">point: 2.5</option><option value=",">comma: 2,5</option></select></label></div>"""


class OwnNumbersDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_dependency(__file__)
        schools = datasets.columns("eight_schools")
        rows = zip(schools["school"], schools["est"], schools["se"], strict=True)
        example = "School\tEstimate\tStandard error\n"
        example += "".join(f"{name}\t{y:g}\t{se:g}\n" for name, y, se in rows)
        html = f"""<div class="own-numbers" data-example="{escape(example)}"
data-most="{MAX_CHARACTERS}"><label for="pasted">Your table</label>
<textarea id="pasted" rows="8" spellcheck="false" autocapitalize="none" wrap="off"
placeholder="Paste your rows here"></textarea>
{buttons(Check="Shrink", example="Try an example")}{_MENUS}
<div class="verdict" role="status"></div>
<div class="results" hidden><div class="stein-slot"></div>{buttons(save="Copy the table")}
<p class="copied" role="status"></p><div class="rows"></div></div>
<noscript><p>This page needs JavaScript.</p></noscript></div>"""
        return [raw(html)]


def setup(app: Sphinx) -> None:
    app.add_directive("own-numbers", OwnNumbersDirective)
