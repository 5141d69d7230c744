"""Every exercise passes other right answers, and accuses no wrong one of what it did not do."""

import contextlib
import importlib
import io
import re
from textwrap import dedent, indent

import numpy as np
import pytest

from course_lib.classroom.book import chapters
from course_lib.exercises import Code, Mistake, Number, find


def each(table):
    rows = {
        f"{chapter}/{name}/{i}": (find(name), answer)
        for chapter in chapters()
        for name, answers in getattr(tables(chapter), table).items()
        for i, answer in enumerate(answers)
    }
    return pytest.mark.parametrize(("exercise", "answer"), rows.values(), ids=rows)


def tables(chapter):
    return importlib.import_module(f"tests.exercises.answers.{chapter.replace('-', '_')}")


def defined(exercise, source):
    namespace = {}
    exec(f"import numpy as np\n{exercise.imports}\n{source}", namespace)
    return namespace


def check(exercise, source):
    return exercise.check(defined(exercise, source)[exercise.variable])


@pytest.mark.parametrize("chapter", chapters())
def test_every_exercise_has_its_plausible_answers(chapter):
    exercises, answers = chapters()[chapter].exercises, tables(chapter)
    code = {exercise.name for exercise in exercises if isinstance(exercise, Code)}
    assert set(answers.RIGHT) == set(answers.WRONG) == code
    assert set(answers.NUMBERS) == {e.name for e in exercises if isinstance(e, Number)}


@each("RIGHT")
def test_another_right_answer_passes(exercise, answer):
    source = exercise.solution.removesuffix(exercise.body) + indent(dedent(answer), "    ")
    assert check(exercise, source).status == "right"


@each("WRONG")
def test_a_wrong_answer_fails_and_is_told_only_what_is_true(exercise, answer):
    old, new, name = answer
    verdict = check(exercise, Mistake("", old, new, "").apply(exercise.solution))
    assert verdict.status != "right"
    assert verdict.mistake == name


@each("NUMBERS")
def test_a_wrong_number_is_told_only_what_is_true(exercise, answer):
    value, name = answer
    verdict = exercise.check(value)
    assert (verdict.status, verdict.mistake) == ("wrong", name)


CODE = {
    f"{chapter.name}/{exercise.name}": exercise
    for chapter in chapters().values()
    for exercise in chapter.exercises
    if isinstance(exercise, Code)
}


@pytest.mark.parametrize("exercise", CODE.values(), ids=CODE)
def test_each_mistake_is_shown_on_a_short_example_that_reruns(exercise):
    for mistake in exercise.mistakes:
        namespace = defined(exercise, mistake.apply(exercise.solution))
        example = exercise.check(namespace[exercise.variable]).example
        call, yours, _ = re.split(r"\n# (?:yours|expected): +", example)
        assert len(call) < 420, mistake.name
        assert not re.search(r"\.\d{7}", call), f"{mistake.name} needs a round-numbered example"

        results = []
        with np.errstate(all="ignore"), contextlib.redirect_stdout(io.StringIO()):
            exec(call, namespace | {"print": results.append})
        first = float(np.ravel(results[0][0] if isinstance(results[0], tuple) else results[0])[0])
        assert float(yours.strip("[]").split(",")[0].strip("]")) == pytest.approx(
            first, rel=1e-3, nan_ok=True
        )
