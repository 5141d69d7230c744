"""Rows that sum up others are set aside, and real groups are not."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.totals import FORMS, set_aside
from course_lib import datasets
from course_lib.own_data.sheet import read

COUNTS = {"successes": "x", "trials": "n"}
SITES = pd.read_csv(Path(__file__).parent / "cases" / "all_sites_row.csv")[:-1].to_numpy().tolist()
SCHOOLS = datasets.load("eight_schools")[["school", "est", "se"]].round().to_numpy().tolist()


def aside(rows, parts=COUNTS, **options):
    sheet = read(pd.DataFrame(rows, columns=["g", *parts.values()]), parts=parts, **options)
    return [row[0] for row, why in zip(rows, sheet.gaps, strict=True) if "sum up" in why]


def total(name, rows):
    return [name, *np.sum([row[1:] for row in rows], axis=0)]


@pytest.mark.parametrize("name", ["All sites", "Wales", "Insgesamt", "", 99])
@pytest.mark.parametrize("at", [0, 3, 8])
def test_a_total_whatever_its_name_and_place(name, at):
    assert aside([*SITES[:at], total(name, SITES), *SITES[at:]]) == [name]


@pytest.mark.parametrize("names", [("North", "South", "Wales"), ("Subtotal", "Subtotal", "Total")])
@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("grand", [0, 1])
def test_subtotals(names, way, grand):
    rows = [*SITES[:3], total(names[0], SITES[:3]), *SITES[3:], total(names[1], SITES[3:])]
    rows += [total(names[2], SITES)] * grand
    assert aside(rows[::way]) == list(names[: 2 + grand])[::way]


def test_a_total_that_takes_in_what_is_not_shown():
    assert aside([["A", None, 60], *SITES[1:], total("Wales", SITES)]) == ["Wales"]
    assert aside([*SITES[2:], total("Total", SITES)]) == ["Total"]


def test_a_nation_among_its_regions_in_every_year():
    years = [SITES, [[g, x + 1, n + 7] for g, x, n in SITES]]
    rows = sorted(row for year in years for row in [*year, total("Cymru", year)])
    assert aside(rows, labels=["g"], grouped=True) == ["Cymru"] * 2


def test_a_coincidence_among_small_counts_is_kept_with_a_note():
    table = pd.DataFrame({"g": list("abcde"), "x": [1, 0, 1, 0, 2], "n": [2, 3, 5, 4, 14]})
    sheet = read(table, parts=COUNTS)
    assert set(sheet.gaps) == {""}
    assert "Row 5 (e) may sum up other rows" in sheet.notes[0]


@pytest.mark.parametrize("name", ["Mean", "Average", "Total", "All Saints", "Total knee"])
def test_a_name_is_not_enough(name):
    assert aside([*SITES, [name, 5, 80]]) == []
    assert aside([*SCHOOLS, [name, 20, 14]], {"value": "y", "se": "se"}) == []
    rows = [[g, y] for y, g in enumerate(["a", "b", name] * 3)]
    assert aside(rows, {"value": "y"}, labels=["g"], grouped=True) == []


@pytest.mark.parametrize(
    "row", [["Overall", 7.9, 5.2], ["RE Model", 8, 5], ["Pupils", 7.69, 4.07], ["Mean", 8.75, 12.5]]
)
def test_the_overall_row_of_estimates(row):
    assert aside([*SCHOOLS, row], {"value": "y", "se": "se"}) == [row[0]]
    ratios = [[g, *np.exp(np.array([y, y - 1.96 * s, y + 1.96 * s]) / 20)] for g, y, s in SCHOOLS]
    ratios.insert(0, ["Overall (I² = 0%)", 1.47, 0.99, 2.19])
    assert aside(ratios, {"value": "y", "low": "l", "high": "h"}) == [ratios[0][0]]


@pytest.mark.parametrize("most", [1, 4])
def test_raw_rows_of_small_numbers_are_kept_whatever_their_names(most):
    rng, lost = np.random.default_rng(3), 0
    for _ in range(100):
        names = rng.choice(["Total knee", "Average", "All", "x", "y"], 12)
        rows = list(zip(names, rng.integers(0, most + 1, 12), strict=True))
        lost += bool(aside(rows, {"value": "y"}, labels=["g"], grouped=True))
    assert lost <= 2


def test_a_spreadsheets_subtotals_and_average_among_raw_rows():
    rows = [["a", 1.5], ["a", 2.25], ["a Total", 3.75], ["b", 4], ["b", 7], ["b Total", 11]]
    options = {"parts": {"value": "y"}, "labels": ["g"], "grouped": True}
    assert aside([*rows, ["Grand Total", 14.75]], **options) == [
        "a Total",
        "b Total",
        "Grand Total",
    ]
    assert aside([*rows[:2], *rows[3:5], ["Average", 3.6875]], **options) == ["Average"]


@pytest.mark.parametrize("form", FORMS)
def test_simulated_summaries_are_found_and_real_groups_are_kept(form):
    rng, lost, missed = np.random.default_rng(5), 0, 0
    for _ in range(60):
        lost += set_aside(FORMS[form](rng, rng.integers(4, 12))[0], "Mean").any()
        columns, summary = FORMS[form](rng, 20)
        more = {p: np.append(v, s) for (p, v), s in zip(columns.items(), summary, strict=True)}
        missed += set_aside(more, "Wales").tolist() != [False] * 20 + [True]
    assert lost <= 1
    assert missed <= 1


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("ny_hospitals", {"successes": "deaths", "trials": "cases"}),
        ("toxoplasmosis", {"successes": "positive", "trials": "tested"}),
        ("mlb_batting_2015_2024", {"successes": "hits", "trials": "at_bats"}),
        ("us_county_cancer", {"value": "rate_male", "low": "lcl95_male", "high": "ucl95_male"}),
    ],
)
def test_real_tables_lose_no_row(name, parts):
    sheet = read(datasets.load(name), parts=parts)
    assert not any("sum up" in said for said in [*sheet.gaps, *sheet.notes])
