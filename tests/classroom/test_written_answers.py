"""Whatever a student adds reaches the marker, and nothing that they were given does."""

import json
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from course_lib.classroom import assignment, book, handouts, nbgrader, notebooks, submissions
from course_lib.classroom.written_answers import ELSEWHERE, find
from course_lib.exercises import Written
from course_lib.exercises import find as exercise

NAME, OTHER = "why-shrinking-pays", "sure-for-a-constant"
MARKER, QUESTION = exercise(NAME).marker, exercise(NAME).question
SAID = "The risk is least at a B that depends on theta."
OLD = Path(__file__).parent / "format-1"


@cache
def homework(*names):
    return assignment.create(names or ["steins-paradox", "why-it-works"], None)


@cache
def blank(kind):
    if kind == "chapter":
        return notebooks.student_notebook(book.chapters()["steins-paradox"])["cells"]
    if kind == "handout":
        return handouts.handout(homework())["cells"]
    cells = json.loads((OLD / "submissions/s1.ipynb").read_bytes())["cells"]
    cells = [cell | {"source": "".join(cell["source"])} for cell in cells]
    cells[place(cells, MARKER)]["source"] = exercise(NAME).cell()
    return cells


def place(cells, text):
    return next(i for i, cell in enumerate(cells) if text in cell["source"])


@pytest.fixture(params=["handout", "chapter", "format 1"])
def cells(request):
    return deepcopy(blank(request.param))


@pytest.fixture(params=["with metadata", "without"])
def found(request, tmp_path):
    def found(cells, work=None):
        if request.param == "without":
            cells = [{**cell, "metadata": {}} for cell in cells]
        (tmp_path / "s.ipynb").write_text(json.dumps({"cells": cells}), encoding="utf-8")
        return find(work or homework(), *submissions.collect(tmp_path / "s.ipynb"))

    return found


def test_no_untouched_notebook_holds_an_answer(found):
    work = homework(*book.chapters())
    names = [e.name for e in work.everything if isinstance(e, Written)]
    assert found(handouts.handout(work).cells, work) == dict.fromkeys(names, ("", {}))
    for name, chapter in book.chapters().items():
        own = {e.name: ("", {}) for e in chapter.exercises if isinstance(e, Written)}
        assert found(notebooks.student_notebook(chapter).cells, work) == own
        assert found(notebooks.student_notebook(chapter).cells[::-1], work) == own
        released = nbgrader.source(work, handouts.handout(work, chapter=name)).cells
        for cell in released:
            cell.source = cell.source.partition("### BEGIN")[0]
        assert found(released, work) == own


@pytest.mark.parametrize("offset", [0, 1, 2])
@pytest.mark.parametrize(
    "cell",
    [
        new_markdown_cell(SAID),
        new_raw_cell(SAID),
        new_code_cell(f"# {SAID}"),
        new_code_cell(SAID),
        new_code_cell(f"import numpy as np\n\n# {SAID}\nB = np.linspace(0, 1)"),
    ],
)
def test_a_new_cell_above_or_below_the_placeholder(cells, found, cell, offset):
    at = place(cells, MARKER)
    if offset == 2 and "Hint" not in cells[at + 1]["source"]:
        offset = 1
    cells.insert(at + offset, cell)
    assert found(cells)[NAME].text.strip("`\n") == cell["source"]


@pytest.mark.parametrize(
    "edited",
    [
        f"{QUESTION}\n\n{SAID}",
        f"{SAID} {QUESTION}",
        QUESTION.replace("least.", f"least. {SAID}"),
        SAID,
    ],
)
def test_typing_into_the_question(cells, found, edited):
    cell = cells[place(cells, QUESTION)]
    cell["source"] = cell["source"].replace(QUESTION, edited)
    assert found(cells)[NAME].text.strip(". ") == SAID.strip(".")


def test_another_editions_wording_is_no_answer(cells, found):
    for cell in cells:
        cell["source"] = cell["source"].replace(" the ", " this ", cell["cell_type"] == "markdown")
    assert found(cells)[NAME].text == ""


def test_an_answer_that_quotes_the_book(cells, found):
    paragraph = next(c.source for c in blank("chapter")[3:] if c.cell_type == "markdown")
    cells.insert(place(cells, MARKER), new_markdown_cell(f"As it says: {paragraph}"))
    assert found(cells)[NAME].text == f"As it says: {paragraph}"


def test_photos_with_one_name_or_none(cells, found):
    at = place(cells, MARKER)
    for data in ("AAAA", "BBBB"):
        photo = {"my page.png": {"image/png": data}}
        cells.insert(at, new_markdown_cell("![](attachment:my%20page.png)", attachments=photo))
    cells.insert(at, new_markdown_cell("![image.png](data:image/jpeg;base64,CC/+)"))
    cells[place(cells, MARKER)]["attachments"] = {"loose.png": {"image/png": "DDDD"}}
    text, photos = found(cells)[NAME]
    assert [url[-4:] for url in photos.values()] == ["CC/+", "BBBB", "AAAA", "DDDD"]
    assert all(f"attachment:{name}" in text.replace("%20", " ") for name in photos)
    assert "base64" not in text


def test_an_answer_cell_that_was_moved(cells, found):
    cells.pop(place(cells, MARKER))
    at = place(cells, "stein_b_by_hand =")
    cells[at:at] = [new_markdown_cell(f"{MARKER}\n\nFirst."), new_markdown_cell("Second.")]
    cells.insert(place(cells, QUESTION) + 1, cells.pop(place(cells, "def stein_rule")))
    assert found(cells)[NAME].text == "First.\n\nSecond."


@pytest.mark.parametrize("at", [0, 1, 1000])
def test_stray_prose_is_shown_only_for_a_blank(cells, found, at):
    cells.insert(at, new_markdown_cell(SAID))
    assert found(cells)[NAME].text == f"{ELSEWHERE}\n\n{SAID}"
    cells[place(cells, MARKER)]["source"] = f"{MARKER} Mine."
    assert found(cells)[NAME].text == "Mine."


def test_one_answer_is_not_taken_for_another(found):
    cells = deepcopy(blank("handout"))
    cells.insert(place(cells, MARKER), new_markdown_cell(SAID))
    cells.insert(place(cells, "def stein_rule"), new_code_cell("x = 1  # trying it out"))
    assert found(cells) == {NAME: (SAID, {}), OTHER: ("", {})}
    assert found(blank("chapter")).keys() == {NAME}


def test_the_text_that_marks_are_tied_to(cells, found):
    at = place(cells, MARKER)
    cells[at]["source"] = f"{MARKER}\n\nOne. \n"
    cells[at + 1 : at + 1] = [new_markdown_cell(""), new_code_cell(""), new_raw_cell(QUESTION)]
    assert found(cells)[NAME].text == f"One. \n\n\n\n\n{QUESTION}"


@pytest.mark.parametrize("gap", ["\n", " "], ids=["a sentence to a line", "an older edition"])
def test_words_added_to_the_books_prose_however_it_is_wrapped(found, gap):
    cells = deepcopy(blank("chapter"))
    cells[0]["source"] = cells[0]["source"].replace(".\nYou", f".{gap}You") + f"\n\n{SAID}"
    assert (cells[0]["source"].startswith(blank("chapter")[0].source)) == (gap == "\n")
    assert found(cells)[NAME].text == f"{ELSEWHERE}\n\n{SAID}"
