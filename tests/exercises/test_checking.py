import numpy as np
import pandas as pd
import pytest

from course_lib import datasets, shrink
from course_lib.exercises import check
from course_lib.exercises.in_page import execute


def right(y, V):
    return shrink(y, V, method="stein").estimate


@pytest.mark.parametrize(
    "answer", [0.47, "0,47", (0, 47), ".47", "47%", "36/76", np.float64(0.474), np.array([0.47])]
)
def test_a_number_can_be_written_in_many_ways(answer):
    assert check("stein-b-by-hand", answer).status == "right"


@pytest.mark.parametrize("answer", ["half", float("nan"), "1/0", [0.47, 0.1], True])
def test_what_is_not_a_number_says_so(answer):
    assert "not a number" in check("stein-b-by-hand", answer).message


@pytest.mark.parametrize("wrap", [list, tuple, pd.Series])
def test_any_container_passes(wrap):
    assert check("stein-rule", lambda y, V: wrap(right(y, V))).status == "right"


def test_changing_the_arguments_does_not_disturb_the_check():
    def in_place(y, V):
        y[:] = right(y, V)
        return y

    assert check("stein-rule", in_place).status == "right"


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda y, V: print(right(y, V)), "printing is not returning"),
        (lambda y, V: 0.3, "one number, not a sequence of 4"),
        (lambda y, V: y * np.nan, "nan or inf"),
        (lambda y, V: shrink(y, V), "Its estimates are in fit.estimate."),
        (lambda y, V: right(y, V) if len(y) > 4 else y, "the averages 2, 4, 6 and 12"),
        (lambda y, V: y[99], "y[99]"),
        (lambda y: y, "TypeError"),
    ],
)
def test_a_wrong_function_is_told_how(function, said):
    verdict = check("stein-rule", function)
    assert verdict.status != "right"
    assert said in verdict.message


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("x = 1\ndef f(:", "Line 2: def f(:"),
        ("import numpy as np\nnp.ones(2).reshape(3)", "Line 2: np.ones(2).reshape(3)"),
        ("raise SystemExit", "SystemExit"),
        ("import numpy as np\nnp.ones(2) ^ 2", "a power is written **"),
        ("import numpy as np\nnp.min(1, np.float64(0.5))", "use np.minimum"),
        ("import numpy as np\n0 < np.ones(2) < 2", "(a < b) & (b < c)"),
        ("import numpy as np\nnp.ones(2).iloc[0]", "has no labels"),
        ("import math, numpy as np\nmath.sqrt(np.ones(2))", "one number at a time"),
        ("{}.early_hits", 'table["name"]'),
        ("simulate(3)", "from course_lib import simulate"),
        ("x = 1", "Keep the function's name"),
    ],
)
def test_a_broken_cell_shows_the_students_own_line(source, said):
    assert said in execute("stein-rule", source, True).message


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'stein-rule'"):
        check("stein_rule", right)


@pytest.mark.parametrize("name", datasets.names())
def test_the_data_are_the_same_without_pandas(name):
    table = pd.DataFrame(datasets.columns(name))
    pd.testing.assert_frame_equal(table, datasets.load(name), check_dtype=False)
