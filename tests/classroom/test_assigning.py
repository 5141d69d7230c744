import re
from pathlib import Path

import nbformat
import numpy as np
import pytest

from course_lib.classroom import assignment, book, handouts, problems
from course_lib.classroom.roster import Roster, Student
from course_lib.exercises import Choice, Code, Written
from course_lib.resources import locate

each_chapter = pytest.mark.parametrize("chapter", book.chapters())


@each_chapter
def test_a_handout_gives_nothing_away(chapter):
    made = assignment.create([chapter], None)
    notebook = handouts.handout(made, chapter, "")
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert made.secret not in nbformat.writes(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    for exercise in made.everything:
        hidden = [exercise.cell(solved=True), exercise.explanation[:60]]
        hidden += [exercise.body] if isinstance(exercise, Code) else []
        hidden += [o.feedback for o in exercise.options] if isinstance(exercise, Choice) else []
        assert not any(part in text for part in hidden), exercise.name
        assert isinstance(exercise, Code | Written) or f'check("{exercise.name}"' not in text


@each_chapter
def test_in_a_large_class_no_answer_passes_for_another(chapter):
    names = [problem.name for problem in problems.of_chapter(chapter)]
    assert len(names) >= 2
    made = assignment.create(names, Roster(["id"], [Student(f"s{i}", [], []) for i in range(100)]))
    for name in names:
        dealt = [made.dealt[student][name] for student in made.dealt]
        ends = np.array(sorted(d.ranges[0][:2] for d in dealt))
        assert np.all(ends[1:, 0] > ends[:-1, 1])
        assert len(dealt[0].ranges) > 1
        for right, *wrong in (d.ranges for d in dealt):
            assert not any(w.low <= right.high and right.low <= w.high for w in wrong)


@each_chapter
def test_each_chapter_has_teaching_notes(chapter):
    notes = book.chapters()[chapter].teaching_notes
    assert sum(map(int, re.findall(r"\((\d+)(?: minutes)?\)", notes))) == 50
    assert all(part in notes for part in ["Aims.", "Sticking points.", "For discussion."])


def test_the_plans_name_real_exercises():
    names = re.findall(
        r"`([a-z]+(?:-[a-z]+)+)`", (locate("teaching") / "plans.md").read_text("utf-8")
    )
    assert sum(map(len, assignment.choose(names).values())) == len(set(names)) > 0


def test_list(stein):
    shown = stein("list", "intervals")
    assert "needs: big-picture" in shown
    assert re.search(r"your-next-five +assessment +6 min 3 pt", shown)


def test_single_exercises_and_a_folder_for_each_student(stein):
    Path("class.csv").write_text("student\nann\n../Bo b\nAnn\n")
    stein("assign", "stein-rule", "your-q", "--out", "hw", "--roster", "class.csv")
    files = sorted(
        path.relative_to("hw/handout").parts for path in Path("hw/handout").rglob("*.ipynb")
    )
    assert len({folder.lower() for folder, _ in files}) == 3
    assert {name for _, name in files} == {"steins-paradox.ipynb", "unequal-variances.ipynb"}


def test_mistakes_are_refused_and_nothing_is_lost(stein):
    assert "Did you mean intervals?" in stein("assign", "interval", "--out", "hw", fails=True)
    stein("assign", "intervals", "--out", "hw")
    key = Path("hw/key/assignment.json")
    before = key.read_text()
    assert "not empty" in stein("assign", "intervals", "--out", "hw", fails=True)
    assert key.read_text() == before
    key.write_text(before.replace('"format": 2', '"format": 3'))
    assert "newer release" in stein("grade", "hw", "hw", "--out", "g.csv", fails=True)
