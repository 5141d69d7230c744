"""However a table is written, it gives the clean table's Sheet or an error that names the cause."""

import ast
import csv
import io
import re
import shlex
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from course_lib._io import tables
from course_lib.own_data.sheet import alike, read

CASES = Path(__file__).parent / "cases"
ESTIMATES, COUNTS = {"value": "y", "se": "se"}, {"successes": "x", "trials": "n"}
RATES, LIMITS = {"events": "x", "exposure": "n"}, {"value": "y", "low": "lo", "high": "hi"}
MEANS = {"value": "y", "sd": "sd", "n": "n"}
ADVICE = re.compile(r"""(--\w+ (?:"[^"]*"|\S+)) \(in Python, (\w+)=('[^']*')\)""")


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        path = tmp_path / "in.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return saved


def refusal(data, **options):
    with pytest.raises(ValueError, match=r"\w") as caught:
        read(data, **options)
    return str(caught.value)


def advice(message):
    """Each option that a message offers, as keyword arguments."""
    offers = [{name: ast.literal_eval(value)} for _, name, value in ADVICE.findall(message)]
    return [{k: [v] if k == "categories" else v for k, v in o.items()} for o in offers]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def test_valid_utf8_is_utf8():
    rates = {"value": "rate", "se": "se"}
    assert read(CASES / "utf8_label.csv", parts=rates).labels.age[3] == "≥65"
    assert read(CASES / "utf8_minus.csv", parts=rates).numbers["value"][3] == -3.5


def test_any_one_character_survives_utf8(saved):
    for code in np.random.default_rng(0).integers(0xA1, 0x3000, 60):
        sheet = read(saved(f"g,y,se\na{chr(code)}b,1,2\n"), parts=ESTIMATES)
        assert (sheet.labels.g[0], sheet.notes) == (f"a{chr(code)}b", [])


@pytest.mark.parametrize(("name", "encoding"), [("Łódź", "cp1250"), ("東京", "shift_jis")])
def test_a_guessed_encoding_is_named_and_can_be_overridden(saved, name, encoding):
    path = saved(f"g,y,se\n{name},1,2\n".encode(encoding))
    (note,) = read(path, parts=ESTIMATES).notes
    assert re.search(r"guessed to be \w+.*--encoding", note)
    sheet = read(path, parts=ESTIMATES, encoding=encoding)
    assert (sheet.labels.g[0], sheet.notes) == (name, [])
    for wrong in ("utf-8", "klingon"):
        assert f"cannot be read as '{wrong}'" in refusal(path, parts=ESTIMATES, encoding=wrong)


SPELLINGS = {
    "plain": str,
    "commas": "{:,}".format,
    "German": lambda v: f"{v:_}".replace(".", ",").replace("_", "."),
    "decimal comma": lambda v: str(v).replace(".", ","),
    "spaces": lambda v: f"{v:_}".replace(".", ",").replace("_", "\xa0"),
    "Swiss": lambda v: f"{v:_}".replace("_", "'"),
    "dash": lambda v: f" {v} ".replace("-", "–"),
    "accounts": lambda v: f"${v:,}" if v >= 0 else f"(${-v:,})",
}


def random_table(rng):
    k, scale, places = rng.integers(4, 12), 10.0 ** rng.integers(0, 6), rng.integers(1, 5)
    y = rng.normal(0, scale, k).round(places)
    s = (rng.uniform(0.2, 2, k) * scale).round(places)
    n = rng.integers(5, 30 * scale, k)
    x = rng.binomial(n, 0.3)
    return [
        (ESTIMATES, [y, s]),
        (LIMITS, [y, (y - s).round(places), (y + s).round(places)]),
        (MEANS, [y, s, n]),
        (COUNTS, [x, n]),
        (RATES, [x, (n + s).round(places)]),
        ({"value": "y"}, [y]),
    ][rng.integers(6)]


def test_a_table_written_in_any_way_is_read_rightly_or_asks_a_question_that_settles_it(saved):
    rng, asked = np.random.default_rng(1), 0
    for _ in range(400):
        parts, columns = random_table(rng)
        style, separator = rng.choice(list(SPELLINGS)), rng.choice(list(",;\t|"))
        names = ["007", "NA", "São Brás", "a, b", *"efghijkl"][: len(columns[0])]
        written = [map(SPELLINGS[style], column.tolist()) for column in columns]
        rows = [[*row] for row in zip(names, *written, strict=True)]
        code = rng.choice(["", "n/a", "**", "-99999999"])
        rows.append(["lost", *[code] * len(parts)])
        headings = ["Name", *(f" {heading.upper()}" for heading in parts.values())]
        text = rng.choice(["", "Results, by place\n\n"]) + as_csv([headings, *rows], separator)
        path = saved(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
        options = {"parts": parts, "missing": ["**", -99999999]}
        mark = "," if style in ("German", "decimal comma", "spaces") else "."
        try:
            sheet = read(path, **options)
        except ValueError as error:
            asked, offers = asked + 1, advice(str(error))
            sheet = read(path, **options, **offers[offers.index({"decimal": mark})])
        assert sheet.labels.Name.tolist() == [*names, "lost"]
        assert (sheet.gaps != "").tolist() == [False] * len(names) + [True]
        for part, column in zip(parts, columns, strict=True):
            assert_array_equal(sheet.numbers[part][:-1], column, text)
    assert 0 < asked < 40


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("whole", [[], [8]])
def test_weighted_counts_are_never_thousands(saved, separator, mark, whole):
    x = [str(v).replace(".", mark) for v in [12.375, 8.625, 3.125, *whole]]
    path = saved(as_csv([["x", "n"], *([v, 410] for v in x)], separator))
    if mark == "." and separator != ";":
        assert read(path, parts=RATES).numbers["events"][0] == 12.375
    else:
        offers = advice(refusal(path, parts=RATES))
        assert [read(path, parts=RATES, **o).numbers["events"][0] for o in offers] == [
            12.375,
            12375,
        ]


def test_the_weighted_counts_case():
    assert read(CASES / "weighted_counts.csv", parts=RATES).numbers["events"][0] == 12.375


@pytest.mark.parametrize(
    "content", ["x;n\n3;1.200\n5;900\n0;3\n40;12.000\n", 'x,n\n3,"1,200"\n5,"2,345"\n']
)
def test_thousands_in_sizes_need_no_option_and_are_noted(saved, content):
    sheet = read(saved(content), parts=COUNTS)
    assert sheet.numbers["trials"][0] == 1200
    assert read(saved(content), parts=COUNTS, **advice(*sheet.notes)[0]).numbers["trials"][0] == 1.2


@pytest.mark.parametrize(
    ("content", "options", "firsts"),
    [
        ("y;se\n1.234;5\n2.345;5\n", {}, [1.234, 1234]),
        ("y;se\n1,234;5\n2,345;5\n", {}, [1.234, 1234]),
        ("y,se\n1.200,5\n950,5\n", {}, [1.2, 1200]),
        ("y,se\n1.5,5\n2,5\n", {"decimal": ","}, [1.5]),
        ("y,se\n12%,.02\n15%,.02\n", {}, [12, 0.12]),
        ("y,se\n12%,2%\n.15,2%\n", {}, [12, 0.12]),
        ("y,se\n**,1\n2,1\n", {}, [np.nan]),
        ("y,se\n<5 (low),1\n2,1\n", {}, [np.nan]),
        ("y,se\nN,1\n2,1\n", {}, [np.nan]),
        ("y,se,c\n1,1,3+\n2,1,1\n3,1,2\n", {"covariates": ["c"]}, [1, 1]),
        ("y,se\n7,1\n".encode("utf-16-le"), {}, [7]),
    ],
)
def test_each_piece_of_advice_works_when_followed(saved, content, options, firsts):
    path = saved(content)
    message = refusal(path, parts=ESTIMATES, **options)
    sheets = [read(path, parts=ESTIMATES, **options | offer) for offer in advice(message)]
    assert_array_equal([sheet.numbers["value"][0] for sheet in sheets], firsts)
    for typed, _, value in ADVICE.findall(message):
        assert shlex.split(typed)[1] == ast.literal_eval(value)


def test_no_decimal_mark_is_offered_where_none_would_work(saved):
    message = refusal(saved("y;se\n1,5;0.5\n"), parts=ESTIMATES, decimal=".")
    assert "Write every number one way" in message


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("g,y,se\na,1,1\nb,98o,1\n", {}, "Row 3 of in.csv, column 'y', holds '98o'"),
        ("g,why,se\na,1,1\n", {}, "Its columns are 'g', 'why', 'se'"),
        ("g,y,se\na,1,1\n", {"where": {"g": "x"}}, "No row of in.csv has g = x"),
        ("g,y,se\na,0.5,1\nb,1.2.3,1\n", {}, "holds '1.2.3'"),
        ("g,y,se\na,5,1\nb,1-2,1\n", {}, "holds '1-2'"),
        ("g,y,se\na,1e999,1\n", {}, "too large"),
        ("g,y,se\na,yes,1\nb,maybe,1\n", {}, "holds 'maybe'"),
        ("g,y,se\n", {}, "headings but no rows"),
        ("", {}, "is empty"),
    ],
)
def test_a_fault_is_named(saved, content, options, message):
    assert message in refusal(saved(content), parts=ESTIMATES, **options)


def test_too_many_rows_are_refused(saved, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 100)
    for data in saved("y,se\n" + "1,1\n" * 200), pd.DataFrame({"y": [1] * 200, "se": 1}):
        assert "the limit is 100" in refusal(data, parts=ESTIMATES)


def test_a_workbook_asks_which_sheet_and_its_numbers_are_not_parsed(tmp_path):
    table = pd.DataFrame({"g": list("ab"), "x": [12.375, 8.625], "n": ["410,5", 1.125]})
    with pd.ExcelWriter(path := tmp_path / "in.xlsx") as workbook:
        table.to_excel(workbook, sheet_name="new one", index=False, startrow=2)
        table.assign(x=0).to_excel(workbook, sheet_name="old", index=False)
    (offer,) = advice(refusal(path, parts=RATES))
    numbers = read(path, parts=RATES, **offer).numbers
    assert_array_equal([*numbers.values()], [[12.375, 8.625], [410.5, 1.125]])


def test_a_standard_error_in_brackets():
    sheet = read(CASES / "paren_se.csv", parts=ESTIMATES)
    assert_array_equal(sheet.numbers["se"], [0.3, 0.21, 0.4, 0.52, 0.2])


@pytest.mark.parametrize(
    ("parts", "row", "expected"),
    [
        (MEANS, "(2.5);[0.3];(45)", [-2.5, 0.3, 45]),
        ({"value": "y", "variance": "v"}, "1;( 0.3 )", [1, 0.3]),
        (LIMITS, "0.2;(-0.1;0.5)", [0.2, -0.1, 0.5]),
        (LIMITS, "0.2;[0.1;0.5]", [0.2, 0.1, 0.5]),
        (LIMITS, "0.2;(0.1);(0.5)", [0.2, 0.1, 0.5]),
        (LIMITS, "0.2;(0.1);0.5", [0.2, -0.1, 0.5]),
        (LIMITS, "(0.2);(0.5);(0.1)", [-0.2, -0.5, -0.1]),
    ],
)
def test_what_brackets_mean(saved, parts, row, expected):
    sheet = read(saved(f"{';'.join(parts.values())}\n{row}\n"), parts=parts)
    assert [v[0] for v in sheet.numbers.values()] == expected
    assert bool(sheet.notes) == ("(-" not in row and min(expected) < 0)


def test_a_footnote_mark_among_counts_is_not_a_count(saved):
    assert "holds '(1)'" in refusal(saved("x,n\n(1),50\n3,50\n"), parts=COUNTS)


@pytest.mark.parametrize(
    "answers",
    [
        ["Yes", "NO", None],
        ["y", "n", "n/a"],
        ["TRUE", "false", ""],
        [True, False, None],
        pd.array([True, False, None], dtype="boolean"),
        pd.array([1, 0, None], dtype="Int8"),
        pd.array(["yes", "no", None], dtype="string"),
        pd.Categorical(["yes", "no", None]),
        pd.Categorical([True, False, None]),
    ],
    ids=range(9),
)
def test_yes_and_no_are_one_and_zero(saved, answers):
    table = pd.DataFrame({"g": list("abc"), "y": answers, "c": answers})
    for data in table, saved(table.to_csv(index=False)):
        sheet = read(data, parts={"value": "y"}, labels=["g"], grouped=True, covariates=["c"])
        assert_array_equal(sheet.numbers["value"], [1, 0, np.nan])
        if data is not table or table.c.dtype != "category":
            assert_array_equal(sheet.covariates.c, [1, 0, np.nan])


@pytest.mark.parametrize("missing", [-99, "-99", [-99.0, "**"], ("x", "-99.0")])
def test_a_missing_code_however_it_is_written(saved, missing):
    table = pd.DataFrame(
        {"g": [1, 2, 3, -99], "y": [-99, 1.5, 2, 3], "c": [1, -99, 2, 2], "k": [1, 1, -99, 1]}
    )
    options = {"labels": ["g"], "grouped": True, "covariates": ["c"], "categories": ["k"]}
    for data in table, table.astype("category"), saved(table.to_csv(index=False)):
        sheet = read(data, parts={"value": "y"}, missing=missing, **options)
        assert sheet.gaps.tolist() == ["y is missing", "c is missing", "k is missing", ""]
        assert alike(sheet.labels.g).tolist() == ["1", "2", "3", ""]


def test_a_common_code_does_not_turn_a_measurement_into_categories(saved):
    path = saved("y,se,c\n" + "1,1,**\n" * 5 + "1,1,2.5\n1,1,3.5\n")
    offer = advice(refusal(path, parts=ESTIMATES, covariates=["c"]))[0]
    assert read(path, parts=ESTIMATES, covariates=["c"], **offer).covariates.c[5] == 2.5


@pytest.mark.parametrize("code", ["NA", "**", "n.a."])
def test_a_category_that_looks_missing_is_noted(saved, code):
    path = saved("y,se,c\n" + f"1,1,{code}\n2,1,EU\n" * 2)
    (offer,) = advice(*read(path, parts=ESTIMATES, covariates=["c"]).notes)
    assert read(path, parts=ESTIMATES, covariates=["c"], **offer).gaps[0] == "c is missing"


LABELS = [
    pd.Series([2**60 + 1, 7, 9]),
    pd.Series([5, None, 9], dtype="Int64"),
    pd.Series([0.1, 2, 3], dtype="float32"),
    pd.Series(["b", None, "a"], dtype="string"),
    pd.Series(["b", "a", "c"], dtype="category"),
    pd.Series([True, False, False]),
    pd.Series(pd.date_range("2024-01-01", periods=3)),
    pd.Series(pd.date_range("2024-01-01", periods=3, tz="UTC")),
    pd.Series(pd.period_range("2024-01", periods=3, freq="M")),
    pd.Series(pd.cut([1, 5, 9], 3)),
]


@pytest.mark.parametrize("labels", LABELS, ids=lambda labels: str(labels.dtype))
def test_a_frame_keeps_its_types(labels):
    y = np.random.default_rng(2).normal(size=3) * [1e-300, 1, 1e100]
    table = pd.DataFrame({"g": labels, 2024: y, ("a", 1): [Decimal("1.234"), " 2,5", 3]})
    before, parts = table.copy(), {"value": 2024, "se": ("a", 1)}
    for data in table, table.set_index("g"), table.set_index("g", drop=False):
        sheet = read(data, parts=parts)
        pd.testing.assert_series_equal(sheet.labels.g, table.g)
        assert_array_equal([*sheet.numbers.values()], [y, [1.234, 2.5, 3]])
    for wanted in labels[0], str(labels[0]):
        assert read(table, parts=parts, where={"g": wanted}).rows.tolist() == [1]
    pd.testing.assert_frame_equal(table, before)


def test_where_compares_values(saved):
    path = saved("g,y,se\n7.00,1,1\n007,2,1\nTRUE,3,1\n2024-01-02,4,1\n")
    for wanted, rows in [(7, [2, 3]), ("007", [3]), (True, [4]), (pd.Timestamp(2024, 1, 2), [5])]:
        assert read(path, parts=ESTIMATES, where={"g": wanted}).rows.tolist() == rows


def test_durations_are_refused_by_name():
    table = pd.DataFrame({"x": [1], "n": pd.to_timedelta([3], "D")})
    assert "a Timedelta, not a number" in refusal(table, parts=RATES)


def test_covariates_are_floats_or_categories_under_their_true_headings():
    table = pd.DataFrame(
        {"y": [1, 2, 3, 4], "se": 1, "Size_x": [1, 2, 3, 4], "Code": [1.0, 1, 2, 2]}
    ).assign(kind=["Old", "old ", "NEW", "New."], level=pd.Categorical([3, 3, 1, 1]))
    named = {"covariates": ["size x", "code", "kind", "level"], "categories": ["CODE"]}
    sheet = read(table, parts=ESTIMATES, **named)
    assert sheet.heading("size x") == "Size_x"
    assert sheet.covariates.iloc[1].to_dict() == {
        "Size_x": 2.0,
        "Code": "1",
        "kind": "old",
        "level": "3",
    }


def test_one_observation_needs_no_sd(saved):
    sheet = read(saved("y,sd,n\n5%,,1\n6%,,2\n7%,1%,3\n"), parts=MEANS)
    assert sheet.gaps.tolist() == ["", "sd is missing", ""]
    assert sheet.in_percent
    sheet = read(saved("y,sd,n\n7%,1%,3\n"), parts=MEANS, percent="fraction")
    assert not sheet.in_percent
    assert_allclose(sheet.numbers["value"], 0.07)
