"""Two real populations large enough to show their shape. They need NumPy alone."""

from typing import NamedTuple

import numpy as np

from course_lib._types import Array
from course_lib.datasets import columns
from course_lib.examples.mlb import with_later

#: The seasons that have another after them in the table.
SEASONS = range(2015, 2024)


class BattingAverages(NamedTuple):
    """One season's batting averages, and the next season's."""

    names: Array
    y: Array
    V: Array  #: from the pooled average
    pitcher: Array
    later: Array  #: NaN for those who did not bat
    n_later: Array


def batters(season: int) -> BattingAverages:
    """Everyone with at least 20 at-bats in a season from 2015 to 2023, pitchers included."""
    everyone = with_later(season)
    table = {name: values[everyone["at_bats"] >= 20] for name, values in everyone.items()}
    n, hits, n_later = table["at_bats"], table["hits"], table["later_at_bats"]
    later = table["later_hits"] / np.where(n_later > 0, n_later, np.nan)
    p = hits.sum() / n.sum()
    return BattingAverages(
        table["name"], hits / n, p * (1 - p) / n, table["pitcher"] == 1, later, n_later
    )


class Counties(NamedTuple):
    """Men's yearly cancer deaths per 100,000, and their square roots ``y`` with variances."""

    names: Array
    rate: Array
    y: Array
    V: Array


def counties() -> Counties:
    """The US counties that report a rate for men, 1999 to 2003.

    A rate's standard error grows with the rate, so luck would set a county's own weight. On the
    scale of square roots it does not.
    """
    table = columns("us_county_cancer")
    known = np.isfinite(table["rate_male"])
    rate, low, high = (table[f"{c}_male"][known] for c in ("rate", "lcl95", "ucl95"))
    names = np.char.add(np.char.add(table["county"], ", "), table["state"])[known]
    return Counties(names, rate, np.sqrt(rate), ((np.sqrt(high) - np.sqrt(low)) / (2 * 1.96)) ** 2)
