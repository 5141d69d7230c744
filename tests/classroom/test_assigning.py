import ast
import csv
import re
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from importlib import metadata
from pathlib import Path

import nbformat
import numpy as np
import pytest

from course_lib import homework
from course_lib._io.resources import locate
from course_lib.classroom import assignment, book, handouts, problems
from course_lib.classroom.roster import read_roster
from course_lib.exercises import Choice, Code
from course_lib.exercises.questions import judge_number

each_chapter = pytest.mark.parametrize("chapter", book.chapters())
PROBLEMS = {p.name: p for chapter in book.chapters() for p in problems.of_chapter(chapter)}
CLASS = 100


def run(notebook, student_id=None):
    """Run the code cells, with this typed as the id, and return the variables."""
    names = {}
    for cell in notebook.cells:
        if cell.metadata.get("role") == "student" and student_id:
            exec(cell.source.replace('"key"', '""').replace('""', student_id), names)
        elif cell.cell_type == "code" and cell.metadata.get("role") not in ("set-up", "check"):
            exec(cell.source, names)
    return names


@each_chapter
def test_a_handout_gives_nothing_away(chapter):
    made = assignment.create([chapter], None)
    notebook = handouts.handout(made)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert made.secret not in nbformat.writes(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    assert len(made.problems) >= 2
    for exercise in made.everything:
        hidden = [exercise.cell(solved=True), exercise.explanation[:60]]
        hidden += [exercise.body] if isinstance(exercise, Code) else []
        hidden += [o.feedback for o in exercise.options] if isinstance(exercise, Choice) else []
        assert not any(part in text for part in hidden), exercise.name
        assert isinstance(exercise, Code) == (f'check("{exercise.name}"' in text)


def test_one_handout_for_all_and_a_key_that_answers_for_anyone(tmp_path):
    (tmp_path / "class.csv").write_text("student\nZoë Quixote\n00731\n", encoding="utf-8")
    made = assignment.create(list(PROBLEMS), read_roster(tmp_path / "class.csv"))
    handouts.write(made, tmp_path / "week 1")
    (handout,) = (tmp_path / "week 1/handout").rglob("*")
    assert "quixote" not in handout.read_text("utf-8").lower()
    loaded = assignment.load(tmp_path / "week 1")
    assert loaded == made
    assert loaded.version == metadata.version("stein-course")
    key = nbformat.read(tmp_path / "week 1/key/solutions.ipynb", 4)
    sheet = csv.reader((tmp_path / "week 1/key/answers.csv").read_text("utf-8").splitlines())
    listed = {(student, name): answer for student, name, answer, _ in sheet}
    for student, typed in {"(key)": None, "Zoë Quixote": '" ZOE quixote"', "00731": "731"}.items():
        found = run(key, typed)
        for name, problem in PROBLEMS.items():
            assert float(listed[student, name]) == pytest.approx(found[problem.variable], abs=1e-8)
    late = run(key, '"late joiner"')
    for name, (_, ranges) in loaded.dealt_to("Late Joiner").items():
        assert judge_number(late[PROBLEMS[name].variable], ranges).status == "right"


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_data_cell_prints_and_gives_what_the_prompt_names(name, capsys):
    given = run(handouts.handout(assignment.create([name], None)), '"ann"')
    about, printed = capsys.readouterr().out.split("\n", 1)
    assert about.startswith("Data for ann. ")
    assert max(map(len, printed.splitlines())) <= 80
    exec(printed, {}, shown := {})
    assert set(shown) == set(re.findall(r"`(\w+)`", PROBLEMS[name].prompt))
    assert all(np.array_equal(given[variable], value) for variable, value in shown.items())


def test_a_handout_asks_for_an_id_before_it_gives_data():
    with pytest.raises(ValueError, match="depend on your student id"):
        run(handouts.handout(assignment.create(["your-q"], None)))


def by_calculator(problem, source, given, luck):
    """Work line by line, writing each quantity down in some way, and then the answer."""
    three, four = (Context(n, ROUND_HALF_UP).plus for n in (3, 4))
    ways = [
        lambda x: x,
        lambda x: x.quantize(Decimal(10) ** min(-3, x.adjusted() - 1), ROUND_HALF_UP),
        three,
        four,
    ]
    names = {"np": np} | {name: np.array(value) for name, value in given.data.items()}
    for line in ast.parse(source).body:
        exec(ast.unparse(line), names)
        for name in re.findall(r"\w+", ast.unparse(line.targets[0])):
            if name != problem.variable and np.asarray(names[name]).dtype == float:
                way = ways[luck.integers(len(ways))]
                names[name] = np.vectorize(lambda x, way=way: float(way(Decimal(f"{x:.14g}"))))(
                    names[name]
                )
    return f"{names[problem.variable]:.{problem.decimals}f}"


@pytest.fixture(scope="module", params=PROBLEMS)
def dealt(request):
    """A problem, and the sample and ranges of each student in a class."""
    problem = PROBLEMS[request.param]
    samples = [homework.draw("0badc0de", problem.name, i) for i in range(CLASS)]
    return problem, [(given, problem.ranges(given)) for given in samples]


def test_rounding_on_the_way_is_always_right(dealt):
    (problem, students), luck = dealt, np.random.default_rng(1)
    for given, ranges in 2 * students:
        answer = by_calculator(problem, problem.solution, given, luck)
        assert judge_number(answer, ranges).status == "right", (given, answer)


def test_known_mistakes_are_caught_and_named(dealt):
    (problem, students), luck = dealt, np.random.default_rng(1)
    for mistake in problem.mistakes:
        named = passed = 0
        for given, ranges in students:
            named += judge_number(problem.answer(given, mistake), ranges).mistake == mistake.name
            rough = by_calculator(problem, mistake.apply(problem.solution), given, luck)
            passed += judge_number(rough, ranges).status == "right"
        assert named >= 0.92 * CLASS, mistake.name
        assert passed <= 0.15 * CLASS, mistake.name


def test_a_classmates_answer_seldom_passes(dealt):
    problem, students = dealt
    answers = [problem.answer(given) for given, _ in students]
    passes = [
        judge_number(answers[i - step], ranges).status == "right"
        for i, (_, ranges) in enumerate(students)
        for step in range(1, 11)
    ]
    assert np.mean(passes) < 0.05


def test_a_mistake_that_lands_on_the_answer_gets_the_benefit():
    problem = PROBLEMS["your-stein-sse"]
    capped = homework.Sample(
        "", {"early": [99, 100, 101, 102], "later": [98, 101, 99, 103], "se": 4}
    )
    assert problem.answer(capped, problem.mistakes[1]) == problem.answer(capped) == 15
    assert judge_number(15, problem.ranges(capped)).status == "right"


def test_nbgraders_tests_pass_its_solutions_and_fail_each_mistake(tmp_path):
    made = assignment.create(list(PROBLEMS), None)
    handouts.write(made, tmp_path / "hw", for_nbgrader=True)
    for chapter, some in made.exercises.items():
        source = nbformat.read(tmp_path / f"hw/source/hw/{chapter}.ipynb", 4)
        run(source)
        answers = [cell for cell in source.cells if "exercise" in cell.metadata]
        for problem, cell in zip(some, answers, strict=True):
            for mistake in problem.mistakes:
                cell.source = mistake.apply(problem.solution)
                with pytest.raises(AssertionError):
                    run(source)
            cell.source = problem.solution


def test_the_heading_gives_the_title_the_due_date_and_the_points():
    made = assignment.create(
        ["stein-rule", "your-q"],
        None,
        title="Week <b>1",
        due="2027-02-05 9:00-05:00",
        points=["7.5"],
    )
    notebook = handouts.handout(made)
    assert notebook.cells[0].source.startswith(
        "# Week \\<b\\>1\n\n**Due Friday 5 February 2027 at 09:00 (UTC-05:00). 7.5 points.**"
    )
    assert notebook.metadata.stein == {
        "format": 3,
        "code": made.code,
        "title": "Week <b>1",
        "due": "2027-02-05T09:00:00-05:00",
    }


def test_a_day_is_due_at_its_end_in_local_time():
    due = assignment.create(["stein-rule"], None, due="2027-02-05").due
    assert due == datetime(2027, 2, 5, 23, 59, 59).astimezone()


@pytest.mark.parametrize(
    ("points", "worth"),
    [
        ([], [2, 3, 3]),
        (["Stein_rule = 0,5"], [0.5, 3, 3]),
        (["20"], [5, 7.5, 7.5]),
        (["1"], [0.25, 0.37, 0.38]),
        (["20", "stein-rule=4"], [4, 8, 8]),
    ],
)
def test_points(points, worth):
    made = assignment.create(["stein-rule", "your-q", "your-newcomer"], None, points=points)
    assert list(made.worth.values()) == worth


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ({"due": "5/2/2027"}, "Write it like"),
        ({"due": "2027-02-30 17:00"}, "Write it like"),
        ({"points": ["nan"]}, "Write points like"),
        ({"points": ["your-q=-1"]}, "Write points like"),
        ({"points": ["your-newcomer=1"]}, "not one of the exercises set"),
        ({"points": ["10", "20"]}, "twice"),
        ({"points": ["your-q=5", "4"]}, "cannot add up to 4"),
        ({"points": ["your-q=1", "stein-rule=1", "4"]}, "cannot add up to 4"),
        ({"points": ["your-q=0", "stein-rule=0"]}, "worth no points"),
    ],
)
def test_bad_terms_are_refused(terms, said):
    with pytest.raises(ValueError, match=said):
        assignment.create(["stein-rule", "your-q"], None, **terms)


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


def test_mistakes_are_refused_and_nothing_is_lost(stein):
    assert "Did you mean intervals?" in stein("assign", "interval", "--out", "hw", fails=True)
    stein("assign", "intervals", "--out", "hw")
    key = Path("hw/key/assignment.json")
    before = key.read_text()
    assert "not empty" in stein("assign", "intervals", "--out", "hw", fails=True)
    assert key.read_text() == before
    key.write_text(before.replace('"format": 3', '"format": 4'))
    assert "newer release" in stein("grade", "hw", "hw", "--out", "g.csv", fails=True)
