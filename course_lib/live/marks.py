"""The kinds of mark that a live figure is made of. Positions are in the data's units."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

#: What a mark stands for, which sets its colour and, for points, its shape.
Role = Literal["observed", "shrunk", "true", "miss", "ink", "muted", "you"]
Side = Literal["left", "right", "above", "below"]


class Mark(NamedTuple):
    kind: str
    at: dict[str, np.ndarray]  #: positions; each key starts with the axis that it lies on
    options: dict[str, Any]


def _mark(kind: str, at: dict[str, ArrayLike], **options: Any) -> Mark:
    if unknown := {options.get("role", "ink"), *options.get("roles", ())} - {*get_args(Role)}:
        raise ValueError(f"{unknown.pop()!r} is no role. Choose from {get_args(Role)}.")
    arrays = np.broadcast_arrays(*(np.atleast_1d(np.asarray(v, dtype=float)) for v in at.values()))
    given = {key: value for key, value in options.items() if value}
    return Mark(kind, dict(zip(at, arrays, strict=True)), given)


def _texts(values: Iterable[object]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(map(str, values))


def points(
    x: ArrayLike, y: ArrayLike, role: Role, *, names: Iterable[object] = (), size: float = 4
) -> Mark:
    """Dots. Pointing at one shows its name, and picks out every mark with that name."""
    return _mark("points", {"x": x, "y": y}, role=role, names=_texts(names), size=size)


def cloud(x: ArrayLike, y: ArrayLike, role: Role, *, size: float = 1.5) -> Mark:
    """Hundreds of faint specks, which lie behind the lines, and are quick to draw."""
    return _mark("cloud", {"x": x, "y": y}, role=role, size=size)


def line(x: ArrayLike, y: ArrayLike, role: Role, *, dashed: bool = False, size: float = 2) -> Mark:
    """One line through the positions, in order."""
    return _mark("line", {"x": x, "y": y}, role=role, dashed=dashed, size=size)


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, role: Role) -> Mark:
    """A tint between two curves."""
    return _mark("band", {"x": x, "y": low, "y2": high}, role=role)


def segments(
    x: ArrayLike,
    y: ArrayLike,
    x2: ArrayLike,
    y2: ArrayLike,
    role: Role,
    *,
    names: Iterable[object] = (),
    size: float = 1.25,
) -> Mark:
    """Separate strokes, each from (x, y) to (x2, y2)."""
    at = {"x": x, "y": y, "x2": x2, "y2": y2}
    return _mark("segments", at, role=role, names=_texts(names), size=size)


def labels(
    x: ArrayLike,
    y: ArrayLike,
    texts: Iterable[object],
    role: Role | Iterable[Role],
    side: Side = "right",
    *,
    small: bool = False,
) -> Mark:
    """Words beside positions. They move a little, or change sides, to keep clear of the rest."""
    at = {"x": x, "y": y}
    return _mark("labels", at, texts=_texts(texts), roles=_texts(role), side=side, small=small)
