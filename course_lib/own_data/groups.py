"""A reader's table, reduced to a row for each group and fitted."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from course_lib._types import Array
from course_lib.fit import Fit
from course_lib.own_data.covariates import Covariates, columns
from course_lib.own_data.scales import LINEAR, Scale
from course_lib.own_data.sheet import Sheet, alike


@dataclass
class Groups:
    """``labels`` and ``gaps`` cover every group. The arrays cover those that were fitted."""

    labels: pd.DataFrame
    gaps: Array  #: why a group has no estimate, or ""
    kind: Literal["estimates", "rows", "proportion", "rate"]
    fit: Fit
    V: Array  #: the sampling variances, on the scale of the fit
    covariates: Covariates
    size: Array | None = None  #: rows, trials or exposure
    count: Array | None = None  #: successes or events
    offset: Array | None = None  #: how far a group's own mix of rows raises its logit or log rate
    dispersion: float = 1.0  #: how many times noisier the counts are than their model says
    squares: Array | None = None  #: the sum of squares of its rows about their mean
    df: Array | float = np.inf  #: the degrees of freedom behind V
    scale: Scale = LINEAR

    @cached_property
    def X(self) -> pd.DataFrame:
        """The columns that set the target."""
        return columns(self.covariates.target)


def number_groups(sheet: Sheet) -> tuple[pd.DataFrame, Array, Array]:
    """The groups in order of appearance, why any has no data, and each usable row's group."""
    unnamed = sheet.labels.isna() | sheet.labels.isin([""])
    sheet.leave_out(unnamed.all(axis=1).to_numpy(), "its group is missing")
    by_label = sheet.labels.groupby(list(sheet.labels), sort=False, dropna=False, observed=True)
    number = pd.factorize(by_label.ngroup())[0]
    first = np.unique(number, return_index=True)[1]
    present, group = np.unique(number[sheet.gaps == ""], return_inverse=True)
    labels = sheet.labels.iloc[first].reset_index(drop=True)
    text = labels.astype(object).map(str)
    if (twins := text.apply(alike).duplicated(keep=False)).any():
        shown = ", ".join(repr(" ".join(row)) for row in text[twins].head(6).to_numpy())
        sheet.notes.append(f"These were kept apart, though they differ only in form: {shown}.")
    gaps = sheet.gaps[first]
    gaps[present] = ""
    return labels, gaps, group
