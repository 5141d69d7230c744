"""For every exercise: the solution passes, the starter does not, and each mistake is named."""

import ast
import pkgutil
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest

from course_lib._io.resources import locate
from course_lib.exercises import Choice, Code, Number, Verdict, Written, chapters, of_chapter
from course_lib.exercises.calling import call
from course_lib.exercises.in_page import execute

CHAPTERS = [module.name.replace("_", "-") for module in pkgutil.iter_modules(chapters.__path__)]
ALL = {f"{chapter}/{e.name}": e for chapter in CHAPTERS for e in of_chapter(chapter)}


def each(*kinds):
    chosen = {key: exercise for key, exercise in ALL.items() if isinstance(exercise, kinds)}
    return pytest.mark.parametrize("exercise", chosen.values(), ids=chosen)


def answer_in(exercise, source):
    namespace = {}
    exec(source, namespace)
    return namespace[exercise.variable]


def assigned(source):
    """The names that a cell gives values to at its top level."""
    names, pending = set(), list(ast.parse(source).body)
    for node in pending:
        if isinstance(node, ast.FunctionDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension):
            pending += ast.iter_child_nodes(node)
    return names


def test_names_are_unique():
    assert len({exercise.variable for exercise in ALL.values()}) == len(ALL)
    assert len({exercise.name for exercise in ALL.values()}) == len(ALL)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_the_chapter_places_each_exercise_once_and_shares_no_variable_with_it(chapter):
    cells, exercises = (
        nbformat.read(locate("chapters") / f"{chapter}.ipynb", 4).cells,
        of_chapter(chapter),
    )
    placed = [m[1] for c in cells if (m := re.fullmatch(r":::\{exercise\} (\S+)\n:::", c.source))]
    assert sorted(placed) == sorted(exercise.name for exercise in exercises)
    assert 2 * sum(isinstance(exercise, Code) for exercise in exercises) >= len(exercises) >= 8
    ours = set().union(*(assigned(cell.source) for cell in cells if cell.cell_type == "code"))
    for exercise in exercises:
        if not isinstance(exercise, Written):
            assert not assigned(exercise.cell()) & (ours | {"check", "shrink", "simulate"})


@each(Code, Number, Choice)
def test_the_solution_passes_and_the_starter_is_not_attempted(exercise):
    assert execute(exercise.name, exercise.cell(solved=True), True).status == "right"
    assert execute(exercise.name, exercise.cell(), True).status == "blank"


@each(Code)
def test_on_fresh_inputs_the_solution_passes_and_each_mistake_is_named(exercise):
    solved = exercise.cell(solved=True)
    solution = answer_in(exercise, solved)
    assert {exercise.check(solution, seed).status for seed in [None, *range(8)]} == {"right"}
    assert exercise.mistakes
    for mistake in exercise.mistakes:
        wrong = answer_in(
            exercise, solved.replace(exercise.solution, mistake.apply(exercise.solution))
        )
        for seed in range(2):
            trials = exercise.trials(np.random.default_rng(seed))
            outcomes = [call(wrong, arguments) for arguments in trials.values()]
            verdict = exercise.judge(trials, outcomes, cases_only=False)
            assert (verdict.mistake, mistake.message in verdict.message) == (mistake.name, True)


@each(Code)
def test_no_constant_passes(exercise):
    solution = answer_in(exercise, exercise.cell(solved=True))
    cases = exercise.cases(np.random.default_rng(0))
    assert len(cases) >= 3
    for arguments in cases.values():
        constant = solution(*arguments)
        assert exercise.check(lambda *_, constant=constant: constant).status == "wrong"


@each(Number)
def test_each_mistaken_number_is_named(exercise):
    assert "<answer>" in exercise.explanation
    for name, (value, message) in exercise.mistakes.items():
        assert abs(value() - exercise.answer()) > 2 * exercise.tolerance
        assert exercise.check(value()) == Verdict("wrong", message, name)


@each(Choice)
def test_each_option_has_its_own_reply(exercise):
    verdicts = [exercise.check(letter) for letter in "abcdef"[: len(exercise.options)]]
    assert [verdict.status for verdict in verdicts].count("right") == 1
    assert not any("$" in verdict.message for verdict in verdicts), "Replies are plain text."
    assert len({verdict.message for verdict in verdicts}) == len(verdicts) >= 3


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_solutions_are_tidy_and_need_numpy_alone(chapter, tmp_path):
    for exercise in of_chapter(chapter):
        if isinstance(exercise, Code):
            (tmp_path / f"{exercise.variable}.py").write_text(
                exercise.cell(solved=True) + "\n", "utf-8"
            )
    lint = ["ruff", "check", "--isolated", "--select=E,F,W", "--line-length=76", tmp_path]
    subprocess.run([sys.executable, "-m", *lint], check=True)
    script = f"""
import sys
from course_lib.exercises import Written, in_page, of_chapter
for exercise in of_chapter({chapter!r}):
    if not isinstance(exercise, Written):
        in_page.execute(exercise.name, exercise.cell(solved=True), True)
print(sorted({{"scipy", "pandas", "matplotlib"}} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
