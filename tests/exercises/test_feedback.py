"""What a wrong answer is shown and told."""

from xml.etree import ElementTree

import numpy as np
import pytest

from course_lib import shrink
from course_lib.exercises import Code, Mistake, Number, check, find
from course_lib.exercises.catalogue import everything

ESTIMATE = "B * y.mean() + (1 - B) * y"
ENDS = "centre - 1.96 * sd, centre + 1.96 * sd"
SWAPPED = (ESTIMATE, "(1 - B) * y.mean() + B * y")
NO_CAP = ("min(1, ", "(")


def edited(name, *edits):
    exercise, namespace = find(name), {}
    source = exercise.solution
    for old, new in edits:
        source = Mistake("", old, new, "").apply(source)
    exec(f"import numpy as np\n{exercise.imports}\n{source}", namespace)
    return namespace[exercise.variable]


@pytest.mark.parametrize(
    ("name", "edits", "said"),
    [
        ("stein-rule", [(ESTIMATE, f"np.round({ESTIMATE}, 3)")], ["rounded to 3 decimals"]),
        ("stein-rule", [(ESTIMATE, f"({ESTIMATE}).astype(int)")], ["lost their fractions"]),
        ("stein-rule", [(ESTIMATE, f"({ESTIMATE}) * 0.99999")], ["within 0.1%"]),
        ("stein-rule", [(ESTIMATE, f"({ESTIMATE}) / 4")], ["0.25 times the right one"]),
        ("stein-rule", [(ESTIMATE, f"{ESTIMATE} - 3")], ["3 too low"]),
        ("stein-rule", [(ESTIMATE, f"np.sort({ESTIMATE})")], ["another order"]),
        ("stein-rule", [SWAPPED, NO_CAP], ["two things", "wrong way round", "How large can B"]),
        ("stein-rule", [("B * y.mean() + ", "")], ["toward zero"]),
        (
            "stein-rule",
            [("k - 3", "k - 2"), (ESTIMATE, f"np.round({ESTIMATE}, 4)")],
            ["fixed target", "rounded to 4"],
        ),
        ("stein-interval", [(ENDS, "centre + 1.96 * sd, centre - 1.96 * sd")], ["changed places"]),
        ("stein-interval", [(ENDS, f"{ENDS} + 1")], ["Only your second result", "1 too high"]),
        ("count-the-coverage", [("np.mean", "100 * np.mean")], ["percentages"]),
        ("simulate-the-risk", [("10_000", "7_000"), ("return", "return 100 *")], ["percentages"]),
    ],
)
def test_general_mistakes_and_pairs_are_named(name, edits, said):
    message = check(name, edited(name, *edits)).message
    assert [words for words in said if words not in message] == []


CODE = {e.name: e for e in everything() if isinstance(e, Code)}


@pytest.mark.parametrize("exercise", CODE.values(), ids=CODE)
def test_noise_added_to_a_solution_is_accused_of_nothing(exercise):
    solution, rng = edited(exercise.name), np.random.default_rng(0)

    def spoil(value):
        if isinstance(value, tuple):
            return tuple(map(spoil, value))
        return value * rng.uniform(1.5, 3, np.shape(value)) + rng.uniform(1, 2, np.shape(value))

    verdict = exercise.check(lambda *arguments: spoil(solution(*arguments)))
    assert (verdict.status, verdict.mistake) == ("wrong", "")


def test_a_simulation_that_draws_in_its_own_way_is_told_with_doubt():
    mistaken = [("np.sqrt(V)", "V"), ("rng.normal", "rng.spawn(3)[2].normal")]
    verdict = check("simulate-the-risk", edited("simulate-the-risk", *mistaken))
    assert verdict.mistake == "variance for standard deviation"
    assert "doubt" in verdict.message


def test_the_example_is_the_simplest_that_fails_and_the_picture_draws_it():
    verdict = check("stein-rule", edited("stein-rule", NO_CAP))
    assert "np.array([4.0, 5.0, 5.0, 6.0]),  # y" in verdict.example
    assert verdict.example.endswith("# yours:    [6, 5, 5, 4]\n# expected: [5, 5, 5, 5]")
    expected, yours = ElementTree.fromstring(verdict.picture).findall("{*}g")
    heights = [
        [float(mark.get("d").split()[1].partition("m")[0]) for mark in side.findall(".//{*}path")]
        for side in (expected, yours)
    ]
    assert [side[1:] for side in heights] == [[85, 85, 85, 85], [34, 85, 85, 136]]
    assert "<img" in verdict._repr_html_()


def test_with_a_seed_only_the_cases_count():
    right = edited("stein-rule")

    def wrong_on_an_example(y, V):
        return y if V == 14 else right(y, V)

    assert find("stein-rule").check(wrong_on_an_example).status == "wrong"
    assert find("stein-rule").check(wrong_on_an_example, seed=5).status == "right"


@pytest.mark.parametrize(
    "answer", ["102,400", "102 400", "102.400", "102'400", "102,400.0", (102, 400), (100, 0), 1e5]
)
def test_thousands_can_be_marked_in_any_way(answer):
    assert check("how-many-more-sweeps", answer).status == "right"


@pytest.mark.parametrize("answer", ["102.5 points", "est = 102.5", "~102.5", " 205 / 2", "$102.50"])
def test_a_label_or_a_unit_is_passed_over(answer):
    assert repr(check("four-game-team", answer)) == "✓ Right. The answer is 102.5."


def test_a_mixed_fraction_is_not_run_together():
    assert check("four-game-team", "20 5/2").status == "error"


def test_a_function_that_the_prompt_rules_out_is_refused():
    def borrowed(y, sigma2, n):
        return shrink(y, sigma2 / n, method="stein").interval()

    assert "without calling shrink" in check("stein-interval", borrowed).message


@pytest.mark.parametrize(
    ("answer", "said"),
    [(280, "1,000 times too large"), (28, "% sign"), (-0.28, "sign is not"), (0.283, "close")],
)
def test_a_number_with_a_common_slip_is_told_which(answer, said):
    assert said in check("shrink-one-player", answer).message


@pytest.mark.parametrize(
    "exercise", [e for e in everything() if isinstance(e, Number)], ids=lambda e: e.name
)
def test_only_a_near_miss_is_told_to_keep_more_digits(exercise):
    for factor in (1000, 100, 10, 3.7, 0.1, -1):
        assert "more digits" not in exercise.check(factor * exercise.answer()).message
