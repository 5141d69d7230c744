"""The book's data sets as tidy tables."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from course_lib._io.resources import locate
from course_lib._types import Array

if TYPE_CHECKING:
    import pandas as pd


def names() -> list[str]:
    """List the book's data sets.

    Returns
    -------
    list
        The names that :func:`load` accepts.

    References
    ----------
    Their sources and terms: :doc:`/appendices/data`.

    Examples
    --------
    >>> from course_lib import datasets
    >>> "eight_schools" in datasets.names()
    True
    """
    return sorted(path.stem for path in locate("data").glob("*.csv"))


def load(name: str) -> pd.DataFrame:
    """Load a data set by its name.

    Returns
    -------
    DataFrame
        A new copy.

    References
    ----------
    Its columns, source and terms: :doc:`/appendices/data`.

    Examples
    --------
    >>> from course_lib import datasets
    >>> datasets.load("baseball_1970").shape
    (18, 5)
    """
    import pandas as pd

    return pd.read_csv(_path(name))


def columns(name: str) -> dict[str, Array]:
    """Load a data set without pandas, which the page's exercises lack.

    Returns
    -------
    dict
        A new NumPy array for each column.

    References
    ----------
    Its columns, source and terms: :doc:`/appendices/data`.

    Examples
    --------
    >>> from course_lib import datasets
    >>> datasets.columns("eight_schools")["se"][:3]
    array([14.9, 10.2, 16.3])
    """
    return {heading: values.copy() for heading, values in _read(name).items()}


@cache
def _read(name: str) -> dict[str, Array]:
    text = np.loadtxt(_path(name), dtype=object, delimiter=",", quotechar='"', encoding="utf-8")
    return {column[0]: _typed(column[1:].astype(str)) for column in text.T}


def _typed(text: Array) -> Array:
    try:
        values = np.where(text == "", "nan", text).astype(float)
    except ValueError:
        return text
    # NumPy's default integer has only 32 bits in the browser.
    return values.astype(np.int64) if np.char.isdigit(text).all() else values


def _path(name: str) -> Path:
    if name not in names():
        raise ValueError(f"There is no data set named {name!r}. Choose from {', '.join(names())}.")
    return locate("data") / f"{name}.csv"
