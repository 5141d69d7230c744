"""The book's data sets as tidy tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from course_lib.resources import folder

if TYPE_CHECKING:
    import pandas as pd


def names() -> list[str]:
    """The names that :func:`load` accepts."""
    return sorted(path.stem for path in folder("data").glob("*.csv"))


def load(name: str) -> pd.DataFrame:
    """Return a data set as a new DataFrame.

    Examples
    --------
    >>> load("baseball_1970").shape
    (18, 5)
    """
    import pandas as pd

    if name not in names():
        raise ValueError(f"There is no data set named {name!r}. Choose from {', '.join(names())}.")
    return pd.read_csv(folder("data") / f"{name}.csv")
