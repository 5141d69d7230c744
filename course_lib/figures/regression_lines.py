"""Later against early averages, with each rule's line and bands: the article's two figures."""

import numpy as np

from course_lib._types import Array
from course_lib.examples import Season
from course_lib.live import band, line
from course_lib.live.marks import Mark, Role
from course_lib.models.formulas import three_terms


def stein_line(season: Season, x: Array) -> tuple[Array, Array]:
    """Stein's estimate, and its variance, for a group whose early average is x."""
    B, mean, k = season.stein.shrinkage[0], season.early.mean(), len(season.early)
    variance = three_terms(x - mean, season.V, B, k, r=1, h=1 / k)
    return x - B * (x - mean), variance


def classical(season: Season, x: Array, *, bands: bool) -> list[Mark]:
    """The line of slope 1."""
    return _with_bands(season, x, x, np.full_like(x, season.V), "observed", bands)


def stein(season: Season, x: Array, *, bands: bool) -> list[Mark]:
    """The line of slope 1 − B̂."""
    return _with_bands(season, x, *stein_line(season, x), "shrunk", bands)


def least_squares(season: Season, x: Array) -> Array:
    """The line that fits best in hindsight."""
    return np.polyval(np.polyfit(season.early, season.later, 1), x)


def _with_bands(
    season: Season, x: Array, y: Array, variance: Array, role: Role, bands: bool
) -> list[Mark]:
    sd = np.sqrt(variance + season.sigma2 / round(season.n_later.mean()))
    tints = [band(x, y - z * sd, y + z * sd, role) for z in (1, 1.96) if bands]
    return [*tints, line(x, y, role)]
