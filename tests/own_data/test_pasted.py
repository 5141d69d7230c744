"""Tables as people paste them give the clean table's answer, or a message that names the cause."""

import csv
import io
import re

import numpy as np
import pytest

from course_lib import shrink
from course_lib.own_data.in_page import answer

NAMES = ["North End", "Süd", "East", "West", "Old Town"]
Y, SE = [28.5, -7.25, 12, 0.5, 18], [15, 10.5, 9, 11, 0.75]
HEAD = ["School", "Estimate", "SE"]


def table(separator="\t", head=HEAD, number="{}".format, end="\n", names=NAMES):
    rows = [[name, number(y), number(se)] for name, y, se in zip(names, Y, SE, strict=True)]
    return "".join(separator.join(row) + end for row in [head] * bool(head) + rows)


def copied(text, **choices):
    reply = answer(text, choices)
    assert "message" not in reply, reply["message"]
    return list(csv.reader(io.StringIO(reply["copy"]), "excel-tab"))[1:]


def numbers(rows):
    return np.array([[float(cell.replace(",", ".") or "nan") for cell in row[1:]] for row in rows])


def comma(value):
    return str(value).replace(".", ",")


SAME = {
    "tabs": table(),
    "commas": table(","),
    "commas and spaces": table(", "),
    "spaces": table("   "),
    "Windows": "\ufeff" + table(end="\r\n"),
    "no headings": table(head=None),
    "German, from a sheet": table(number=comma),
    "German, from a file": table(";", number=comma),
    "a title, gaps and a source": "Results for 2026\n\n" + table(end="\n\n") + "Source: survey 12",
    "Markdown": "| School | Estimate | SE |\n|---|--:|--:|\n| " + table(" | ", None, end=" |\n| "),
    "percentages": table(number="{}%".format),
    "true minus signs": table().replace("-", "−"),
    "R's headings": table(head=["", "Estimate", "Std. Error"]),
    "no heading over the names": table(head=["mean", "standard error (points)"]),
    "years in the headings": table(head=["School", "Mean 2023", "SE 2023"]),
    "as in a paper": "School\tMean (SE)\n" + re.sub(r"\t(\S+)\n", r" (\1)\n", table(head=None)),
    "plus or minus": "School;Mean ± SEM\n" + re.sub(r";([^;]+)\n", r" ± \1\n", table(";", None)),
    "as R prints it": "Coefficients:\n   Estimate Std. Error t value Pr(>|t|)\n"
    + table(" ", None, end="  2.5 < 2e-16 ***\n"),
    "empty cells at the side": table(end="\t\t\n"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_an_untidy_table_gives_what_shrink_gives(text):
    fit, rows = shrink(Y, se=SE), copied(text)
    assert [row[0] for row in rows] == NAMES
    expected = np.transpose([Y, SE, fit.estimate, *fit.interval(), fit.shrinkage])
    assert numbers(rows) == pytest.approx(expected, rel=1e-9)


def test_columns_are_found_by_their_headings_in_any_order():
    rows = [f"{i}\t{se**2}\t{40 + i}\t{y}" for i, (y, se) in enumerate(zip(Y, SE, strict=True))]
    found = copied("\n".join(["id\tVariance\tn\tEffect size", *rows]))
    assert numbers(found) == pytest.approx(numbers(copied(table())))


def test_rows_that_are_left_out_are_reported_and_keep_their_places():
    lines = table().splitlines()
    text = "\n".join([lines[0], "New\t3\tn/a", *lines[1:], "Total\t10.4\t4"])
    rows = copied(text)
    assert [row[0] for row in rows] == ["New", *NAMES, "Total"]
    assert numbers(rows[1:-1]) == pytest.approx(numbers(copied(table())))
    assert rows[0][3:] == rows[-1][3:] == [""] * 4
    assert [note.split()[-1] for note in answer(text, {})["notes"]] == ["2.", "8."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "two numbers"),
        ("1\n2\n3\n4", "two numbers"),
        (table(head=["School", "Mean", "SD"]), "divided by √n"),
        (table(head=["School", "Mean", "n"]), "Choose the columns"),
        (table().replace("10.5", "0"), "line 3, “0” is not above 0"),
        (table().replace("10.5", "1O.5"), "line 3, “1O.5” is not a number"),
        (table().replace("10.5", "10,5"), "line 3, “10,5” is not a number"),
        (table().replace("10.5", "10.5%"), "line 3.*% sign"),
        (table().replace("10.5", "1e999"), "line 3.*too large"),
        (table(",", names=["A", "Smith, J", "C", "D", "E"]), "Line 3 has 4 cells"),
        ("1,200\t50\n1,900\t60\n800\t70\n950\t80", "1,200 could be decimals or thousands"),
        ("".join(f"Ward {i}\t5{i}.1\n" for i in range(1, 6)), "two numbers"),
        ("".join(f"Ward {i} 5{i}.1\n" for i in range(1, 6)), "Choose the columns"),
        ("Study\tEffect\t95% CI\n" + "A\t52.1\t47.9 to 56.3\n" * 5, "width over 3.92"),
        ("Our schools and their spread of marks\n" + table(" ", None), "Choose the columns"),
        ("1\t2\n3\t4\n5\t6", "needs 4 groups"),
        ("1\t2\n" * 5002, "5,000 rows"),
    ],
    ids=range(17),
)
def test_a_doubtful_table_gets_no_result_but_the_cause(text, message):
    reply = answer(text, {})
    assert "rows" not in reply
    with pytest.raises(ValueError, match=message):
        raise ValueError(reply["message"])


def test_the_reader_settles_what_is_doubtful():
    text = "1,200\t50\n1,900\t60\n800\t70\n950\t80"
    assert numbers(copied(text, decimal="."))[0, 0] == 1200
    assert numbers(copied(text, decimal=","))[0, 0] == 1.2
    assert copied(table(head=["a", "b", "c"]), estimate="1", error="2") == copied(table())


@pytest.mark.parametrize("heading", ["SD", "Standardabweichung", "Margin of Error", "Lower 95%"])
def test_what_is_plainly_no_standard_error_is_refused_even_when_chosen(heading):
    reply = answer(table(head=["School", "Mean", heading]), {"error": "2"})
    assert "is no standard error" in reply["message"]


@pytest.mark.parametrize("name", ["Gesamtergebnis", "National average", "All schools"])
def test_a_summary_is_no_group(name):
    assert copied(f"{table()}{name}\t10\t4")[:-1] == copied(table())


def test_a_name_stays_text_in_a_spreadsheet():
    assert copied(table(names=["=1+1", *NAMES[1:]]))[0][0] == "'=1+1"


@pytest.mark.parametrize("seed", range(10))
def test_any_scale_and_size_is_drawn_and_copied_whole(seed):
    rng = np.random.default_rng(seed)
    k, unit = rng.integers(4, 120), 10.0 ** rng.integers(-9, 12)
    y, se = unit * rng.normal(rng.choice([0, 1000]), 1, k), unit * rng.lognormal(0, 1, k)
    text = "\n".join(f"{a:.12e}\t{b:.12e}" for a, b in zip(y, se, strict=True))
    assert numbers(copied(text))[:, 2] == pytest.approx(shrink(y, se=se).estimate, abs=unit / 1e5)
    (panel,) = answer(text, {})["figure"]["panels"]
    assert len(panel["y"]["texts"]) == min(k, 40)
    assert 2 <= len(set(panel["x"]["texts"])) <= 6
