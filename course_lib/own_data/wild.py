"""Cells so far from the rest of their column that they are unlikely to be measurements."""

import re

import numpy as np

from course_lib._io.tables import option
from course_lib.own_data.sheet import Sheet

#: How many interquartile ranges from the median a wild value lies.
FAR = 15
_CODE = re.compile(r"-?9{3,}|-9+")


def screen(sheet: Sheet, *, raw: bool) -> None:
    """Set aside codes such as 999, and note any other wild cell that no check would find."""
    measured = {h: sheet.numbers[part] for part, h in sheet.headings.items() if part == "value"}
    covariates = {h: c.to_numpy() for h, c in sheet.covariates.items() if c.dtype.kind == "f"}
    for heading, values in (measured | covariates).items():
        used = values[sheet.gaps == ""]
        low, middle, high = np.quantile(used, [0.25, 0.5, 0.75])
        for end in (used.min(), used.max()):
            if not abs(end - middle) > FAR * (high - low) > 0:
                continue
            text, rows = f"{end:.15g}", values == end
            if _CODE.fullmatch(text):
                sheet.leave_out(rows, f"{heading} is {text}, which seems to mean missing")
            elif raw or heading in covariates:
                sheet.notes.append(
                    f"Row {sheet.rows[rows][0]} has {heading} = {text}, where half of the rows "
                    f"have {low:.3g} to {high:.3g}. So wild a value sways the fit. Correct it if "
                    f"it is a slip; if it means missing, add {option('missing', text)}."
                )
