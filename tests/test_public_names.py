"""The library's reference page is complete, and what it shows works when pasted."""

import doctest
import inspect
import re
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest

import course_lib as lib

matplotlib.use("agg")
PAGE = (Path(__file__).parent.parent / "appendices/library.md").read_text(encoding="utf-8")
DOCUMENTED = re.findall(r"auto(?:function|class|module):: course_lib\.([\w.]+)", PAGE)
THINGS = [getattr(lib, name) for name in DOCUMENTED]
FUNCTIONS = [*filter(inspect.isfunction, THINGS), lib.datasets.load, lib.datasets.columns]
METHODS = [
    method
    for kind in filter(inspect.isclass, THINGS)
    for name, method in vars(kind).items()
    if inspect.isfunction(method) and not name.startswith("_")
]


def each(things):
    return pytest.mark.parametrize("thing", things, ids=lambda thing: thing.__qualname__)


def test_the_page_and_the_packages_top_have_the_same_names():
    assert sorted(DOCUMENTED) == sorted([*lib.__all__, "Analysis"])


@each(FUNCTIONS)
def test_a_function_gives_its_result_its_sources_and_an_example(thing):
    sections = re.findall(r"(\w+)\n *-{4,}", thing.__doc__)
    assert {"Returns", "References", "Examples"} <= set(sections)


@each([m for m in METHODS if inspect.signature(m).return_annotation != "None"])
def test_a_method_says_what_it_returns(thing):
    assert re.search(r"Returns\n *-{4,}", thing.__doc__)


@each([t for t in [*FUNCTIONS, *METHODS, lib.VariancePrior] if ">>>" in t.__doc__])
def test_an_example_runs_in_an_empty_namespace(thing):
    example = doctest.DocTestParser().get_doctest(thing.__doc__, {}, thing.__name__, None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0


def test_the_pages_own_example_runs():
    (code,) = re.findall(r"```python\n(.*?)```", PAGE, re.S)
    exec(code, names := {})
    assert len(names["fit"].table()) == 8


@each([*FUNCTIONS, *METHODS])
def test_one_word_for_one_thing(thing):
    parameters = inspect.signature(thing).parameters
    assert not {"groups", "alpha", "seed", "random_state", "mean", "X"} & set(parameters)
    assert "level" not in parameters or parameters["level"].default == 0.95


ROWS = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=["a", "$b", "c"])
Y, N = ROWS.a[:6].set_axis(list("uvwxyz")), np.arange(10, 16)
RESULTS = {
    "shrink": (lambda: lib.shrink(Y, 1), 6),
    "counts": (lambda: lib.shrink_counts(N // 3, N), 6),
    "mixed": (lambda: lib.mixed_model(ROWS.a, group=np.arange(30) % 5), 5),
    "learned": (lambda: lib.learn_prior(Y, 1), 6),
    "sampled": (lambda: lib.gibbs(Y, 1, draws=20, rng=1), 6),
    "ranks": (lambda: lib.rank_intervals(Y, 1, rng=1), 6),
    "ridge": (lambda: lib.ridge(ROWS.sum(axis=1) + np.arange(30) % 2, ROWS), 3),
    "ridge, unlabelled": (lambda: lib.ridge(ROWS.a, ROWS.c.tolist(), penalty=3), 1),
    "covariance": (lambda: lib.shrink_covariance(ROWS), 6),
    "analysis": (lambda: lib.analyse(ROWS.assign(n=np.arange(30) % 4), value="a", group="n"), 4),
}


@pytest.mark.parametrize(("make", "rows"), RESULTS.values(), ids=RESULTS)
def test_every_result_has_a_table_and_a_plot_of_it(make, rows):
    table, ax = (result := make()).table(), result.plot()
    ax.figure.canvas.draw()
    assert len(table) == len(ax.get_yticklabels()) == rows
    drawn = ax.lines[-1].get_xdata()
    expected = table.estimate if "estimate" in table else np.ravel(table)
    assert np.sort(drawn[~np.isnan(drawn)]) == pytest.approx(np.sort(expected))
    matplotlib.pyplot.close(ax.figure)


def test_the_new_tables_hold_what_they_say():
    fit = lib.ridge(ROWS.sum(axis=1), ROWS, penalty=30)
    assert fit.table().observed.to_dict() == pytest.approx(dict.fromkeys(ROWS, 1))
    assert lib.shrink_covariance(ROWS).table().observed["a", "c"] == pytest.approx(
        ROWS.cov(ddof=0).a.c
    )
    found = lib.check_outliers(Y.where(Y.index != "w", 50), 1, 0, 1).table()
    assert found.index[found.alarm].tolist() == ["w"]
    assert lib.shrink(np.eye(4), 1).interval().table().shape == (16, 2)


def test_sorted_groups_keep_their_names_when_given_as_a_list():
    fit = lib.mixed_model([9, 10, 1, 2, 5, 6, 3, 5], list("zzaammcc"))
    assert fit.table().observed.to_dict() == pytest.approx({"a": 1.5, "c": 4, "m": 5.5, "z": 9.5})
    assert repr(fit).splitlines()[-1].startswith("z")


def test_errors_name_what_the_caller_got_wrong():
    with pytest.raises(ValueError, match="y is a column"):
        lib.shrink(Y.to_frame(), se=Y.abs())
    with pytest.raises(ValueError, match=r"too few parents.*Add 1 more"):
        lib.gibbs_nested(Y, 1, parents=list("aabbcc"), rng=1)


@each(FUNCTIONS)
def test_help_opens_with_a_signature_that_can_be_read(thing):
    assert "_typing" not in str(inspect.signature(thing))
