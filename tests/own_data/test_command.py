import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from course_lib import shrink
from course_lib._io.resources import locate

LABELS = ["007", "NA", "São Brás", "=1+1", "<b>$x$</b>", "Elm"]
Y, SE = (
    [1204.5, 980.25, 1510.75, -15.5, 1100.5, 1320.0],
    [110.25, 95.5, 200.5, 150.75, 80.25, 120.5],
)
EXPECTED = shrink(Y, se=SE).estimate
COLUMNS = ["--value", "sales", "--se", "se"]


def saved(separator=",", number=str, header=("shop", "sales", "se"), top="", encoding="utf-8"):
    text = io.StringIO()
    rows = zip(LABELS, map(number, Y), map(number, SE), strict=True)
    csv.writer(text, delimiter=separator).writerows([header, *rows])
    return (top + text.getvalue()).encode(encoding)


def run(stein, content, *options, **expect):
    Path("in.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return stein("shrink", "in.csv", *(options or COLUMNS), "--out", "out.csv", **expect)


def written():
    return pd.read_csv("out.csv", dtype={0: str}, keep_default_na=False, na_values=[""])


@pytest.mark.parametrize(
    "content",
    [
        saved(),
        saved("\t", encoding="utf-16"),
        saved(encoding="utf-8-sig", top="Sales, by shop\n\n"),
        saved(header=(" Shop", "SALES ", "Se")).replace(b"\r\n", b"\n,,\n"),
        saved(number="{:,}".format),
        saved(number="{}%".format),
        saved(number=lambda v: f"${v:,.2f}" if v > 0 else f"(${-v})"),
        saved(";", lambda v: f"{v:_}".replace(".", ",").replace("_", "."), encoding="cp1252"),
        saved(";", lambda v: f"{v:_}".replace(".", ",").replace("_", "\u202f").replace("-", "−")),
    ],
    ids=range(9),
)
def test_files_as_people_save_them(stein, content):
    run(stein, content)
    assert written().iloc[:, 0].tolist() == [f"'{x}" if x == "=1+1" else x for x in LABELS]
    np.testing.assert_allclose(written().estimate, EXPECTED)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (saved().replace(b"980.25", b"98o"), [], "Row 3 of in.csv, column 'sales', holds '98o'"),
        (saved().replace(b"95.5", b"0"), [], "Row 3 of in.csv, column 'se', holds '0'. It must"),
        (saved(), ["--value", "sale", "--se", "se"], "Its columns are 'shop', 'sales', 'se'"),
        (saved(), ["--value", "sales"], "value and se"),
        (saved(), [*COLUMNS, "--where", "shop=x"], "No row of in.csv has shop = x"),
        ("x,n\n1,2\n5,3\n1,2\n1,2\n", ["--successes", "x", "--trials", "n"], "Row 3 .* too many"),
        ("g,z\na,1\nb,2\nc,3\nd,5\n", ["--value", "z", "--group", "g"], "does not vary within"),
    ],
    ids=range(7),
)
def test_a_fault_is_named(stein, content, options, message):
    assert pd.Series([run(stein, content, *options, fails=True)]).str.contains(message).item()
    assert not Path("out.csv").exists()


def test_no_row_is_dropped_silently(stein):
    said = run(stein, saved() + b"Oak,n/a,5\r\nTotal,6100.5,300\r\n")
    assert "sales is missing: row 8" in said
    assert "sum up the other rows: row 9" in said
    np.testing.assert_allclose(written().estimate, [*EXPECTED, np.nan, np.nan])


@pytest.mark.parametrize("option", ["--out", "--report"])
def test_the_input_is_never_overwritten(stein, option):
    Path("in.csv").write_bytes(saved())
    Path("twin.csv").hardlink_to("in.csv")
    for name in ("./in.csv", "twin.csv"):
        assert "never overwritten" in stein("shrink", "in.csv", *COLUMNS, option, name, fails=True)
    assert Path("in.csv").read_bytes() == saved()


def test_labels_stay_text_in_the_terminal_and_the_report(stein):
    Path("in.csv").write_bytes(saved().replace(b"Elm", b"\x1b[2JElm"))
    assert "\x1b" not in stein("shrink", "in.csv", *COLUMNS, "--report", "r.html")
    page = Path("r.html").read_text("utf-8")
    assert page.count("&lt;b&gt;$x$&lt;/b&gt;") >= 3
    assert "<b>" not in page
    assert page.count("<svg") == 4


def test_the_county_file_as_it_is(stein):
    limits = [
        "--low",
        "lcl95_male",
        "--high",
        "ucl95_male",
        "--label",
        "county",
        "--label",
        "state",
    ]
    said = stein(
        "shrink",
        locate("data") / "us_county_cancer.csv",
        "--value",
        "rate_male",
        *limits,
        "--out",
        "-",
    )
    assert "Unusually far from the rest: Union County, Florida" in said
    assert said.count("rate_male is missing") == 10 + 1
