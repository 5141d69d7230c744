"""An analysis, put into sentences."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from course_lib._types import Array
from course_lib.own_data.groups import Groups
from course_lib.own_data.scales import LINEAR
from course_lib.own_data.sheet import Sheet

_MODELS = {
    "estimates": "the two-level normal model",
    "rows": "the two-level normal model",
    "proportion": "the beta-binomial model",
    "rate": "the gamma-Poisson model",
}
_SCALES = {"log": "logarithms", "root": "square roots", "arcsine": "arcsines of shares"}


def printable(text: object, width: int = 60) -> str:
    """A label on one line, with nothing in it that a terminal would obey."""
    shown = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))
    return shown if len(shown) <= width else f"{shown[: width - 1]}…"


def listing(items: list[str], total: int) -> str:
    return "; ".join(items) + (f"; and {total - len(items):,} more" if total > len(items) else "")


def figures(values: Array, uncertainty: float) -> list[str]:
    """Numbers written as far as the second digit of their uncertainty."""
    decimals = 1 - int(np.floor(np.log10(uncertainty))) if 0 < uncertainty < np.inf else 3
    style = f",.{max(decimals, 0)}f" if abs(decimals) < 9 else ".3g"
    return [format(value, style) for value in values]


def with_interval(row: pd.Series) -> list[str]:
    """An estimate and the two ends of its interval, as text."""
    estimate, low, high = row[["estimate", "low", "high"]].to_numpy(dtype=float)
    arms = [arm for arm in (high - estimate, estimate - low) if arm > 0]
    return figures(np.array([estimate, low, high]), min(arms, default=0))


def measured(sheet: Sheet, groups: Groups, per: float) -> str:
    """What the numbers are, in the table's own words."""
    first, *others = sheet.headings.values()
    if groups.count is None:
        return printable(first) + " (%)" * sheet.in_percent
    base = printable(others[0]) if others else "rows"
    return f"{printable(first)} {'÷' if per == 1 else f'per {per:,.10g}'} {base}"


def summary(
    groups: Groups, what: str, population: pd.DataFrame, names: Callable[[Array], list[str]]
) -> str:
    B, scale = np.asarray(groups.fit.shrinkage), groups.scale
    toward = f"their common mean, {with_interval(population.iloc[0])[0]}"
    if headings := list(groups.covariates.target):
        toward = f"targets that allow for {printable(', '.join(map(str, headings)), 200)}"
    true_sd, noise = np.sqrt([groups.fit.prior_variance, np.median(groups.V)])
    in_units = population.estimate.iloc[1] * np.array([1, noise / true_sd])
    sizes = figures(in_units, in_units.min())
    text = (
        f"For {what}, {len(B):,} groups were shrunk toward {toward}, by {_MODELS[groups.kind]}"
        f"{f' for {_SCALES[scale.name]}' if scale.name in _SCALES else ''}. Their true values "
        f"seem to differ from the target with an sd of about {sizes[0]}, while a typical result "
        f"carries noise of {sizes[1]}. So the typical group moved {np.median(B):.0%} of the way "
        "to its target."
    )
    if np.ptp(B) > 0.02:
        least, most = names(np.array([B.argmin(), B.argmax()]))
        text += f" {most} moved most, {B.max():.0%}, and {least} least, {B.min():.0%}."
    return text


def on_the_scale(sheet: Sheet, groups: Groups, unbounded: pd.DataFrame) -> list[str]:
    """``unbounded`` holds the results in the reader's units, before any were held within bounds."""
    scale, heading = groups.scale, next(iter(sheet.headings.values()))
    if scale is LINEAR:  # the reader asked for it, or the model needs no scale
        return []
    if scale.name != "linear":
        return [
            f"The values were shrunk as {_SCALES[scale.name]}, and turned back at the end. "
            "--scale chooses another scale."
        ]
    notes = [
        f"{heading} seems unable to go {side} {bound:g}, so no result does. "
        "If it can, give --scale linear."
        for side, bound, beyond in [
            ("below", scale.bottom, unbounded < scale.bottom),
            ("above", scale.top, unbounded > scale.top),
        ]
        if beyond.any(axis=None)
    ]
    if unbounded.observed.min() > 0 > unbounded.low.min() and scale.bottom == -np.inf:
        notes.append(
            f"Some intervals reach below zero. If {heading} cannot, read those ends as zero."
        )
    return notes


def on_the_rows(sheet: Sheet, groups: Groups) -> list[str]:
    notes = []
    for why in pd.unique(sheet.gaps[sheet.gaps != ""]):
        rows = np.flatnonzero(sheet.gaps == why)
        places = listing([f"row {sheet.rows[i]}" for i in rows[:10]], len(rows))
        notes.append(f"Not used, because {why}: {places}.")
    if repeats := int(groups.labels[groups.gaps == ""].duplicated().sum()):
        combine = "keep only one row for it" if groups.count is None else "name it with --group"
        notes.append(
            f"{repeats:,} rows repeat an earlier label, and each was taken as a group of its own. "
            f"If a label stands for one true value, {combine}."
        )
    return notes
