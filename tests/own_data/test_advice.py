"""Each message's advice works when it is followed."""

from pathlib import Path

import pytest

ESTIMATES = (
    "g,y,se,n,hits\na,0.2,0.3,9,1\na,0.9,0.2,20,7\nb,2.5,1.5,8,2\nc,0.1,0.4,30,3\nd,4,2,7,5\n"
)
ROWS = "g,y,x\n" + "".join(
    f"{'abcdefgh'[i // 4]},{i * 7 % 11 / 4},{i // 4 + 5 * (i == 9)}\n" for i in range(32)
)
NEARLY_BINARY = "g,y\n" + "".join(
    f"{'abcd'[i % 4]},{9 if i == 5 else int(i % 3 == 0)}\n" for i in range(40)
)
WILD = ROWS.replace("a,0.75,", "a,-250,")
WITH_SE, RAW, COUNTS = "--value y --se se", "--value y --group g", "--successes hits --trials n"


def said(stein, table, options, **expect):
    Path("in.csv").write_text(table)
    return " ".join(stein("shrink", "in.csv", *options.split(), **expect).split())


@pytest.mark.parametrize(
    ("table", "refused", "advice", "mended"),
    [
        (ESTIMATES, f"{WITH_SE} --group g", "--label", f"{WITH_SE} --label g"),
        (ESTIMATES, f"{COUNTS} --confidence 0.8", "--level", f"{COUNTS} --level 0.8"),
        (ESTIMATES, f"{WITH_SE} --confidence 0.8", "--level", f"{WITH_SE} --level 0.8"),
        (ESTIMATES, f"{COUNTS} --scale log", "Leave it out", COUNTS),
        (ESTIMATES, f"{WITH_SE} --per 100", "leave it out", WITH_SE),
        (ESTIMATES, f"{WITH_SE} --row-covariate n", "--covariate", f"{WITH_SE} --covariate n"),
        (ESTIMATES, f"{WITH_SE} --scale log", "Leave it out", WITH_SE),
        (ROWS, f"{RAW} --label x", "Leave out --label", RAW),
        (ROWS, f"{RAW} --covariate x", "row 11 of in.csv", f"{RAW} --group-covariate x"),
        (ROWS, f"{RAW} --covariate x", "--row-covariate", f"{RAW} --row-covariate x"),
        (NEARLY_BINARY, RAW, "--missing", f"{RAW} --missing 9"),
        (NEARLY_BINARY, RAW, "--events", "--events y --group g"),
        (NEARLY_BINARY, RAW, "--scale linear", f"{RAW} --scale linear"),
    ],
    ids=range(13),
)
def test_a_refusal_says_what_to_do(stein, table, refused, advice, mended):
    assert advice in said(stein, table, refused, fails=True)
    assert "were shrunk toward" in said(stein, table, mended)


@pytest.mark.parametrize(
    ("table", "options", "note", "then"),
    [
        (WILD, RAW, "Row 4 has y = -250", (WILD, f"{RAW} --missing -250")),
        (ESTIMATES, COUNTS, "name it with --group", (ESTIMATES, f"{COUNTS} --group g")),
        (
            ESTIMATES,
            WITH_SE,
            "keep only one row",
            (ESTIMATES.replace("a,0.2,0.3,9,1\n", ""), WITH_SE),
        ),
        (
            ESTIMATES.replace("0.1,", "0,"),
            WITH_SE,
            "give --scale linear",
            (ESTIMATES.replace("0.1,", "0,"), f"{WITH_SE} --scale linear"),
        ),
    ],
    ids=range(4),
)
def test_a_note_goes_once_it_is_acted_on(stein, table, options, note, then):
    assert note in said(stein, table, options)
    assert note not in said(stein, *then)
