"""From what a user passes to plain arrays and back, keeping pandas labels in step."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from course_lib.models.groups import Array

#: The most values that one call takes.
MAX_VALUES = 20_000_000


def is_pandas(value: object) -> bool:
    """Whether this is a Series or DataFrame, without paying to import pandas."""
    return hasattr(value, "iloc")


def _unlabelled(value: Any) -> Any:
    """Only an array of objects can hold ``pd.NA``, and pandas 2 refuses NaN for integers."""
    raw = value.to_numpy()
    return np.where(value.isna(), np.nan, raw) if raw.dtype == object else raw


def numbers(name: str, value: Any) -> Array:
    """Read ``value`` as floats, with whatever is missing as NaN."""
    try:
        raw = _unlabelled(value) if is_pandas(value) else np.asanyarray(value)
        if raw.dtype.kind in "cmM":
            raise TypeError(f"it holds {raw.dtype}")
        if raw.size <= MAX_VALUES:
            floats = raw.astype(float)
            return np.asarray(
                floats if type(floats) is np.ndarray else np.ma.filled(floats, np.nan)
            )
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be real numbers in rows of one length ({error}). "
            "Convert or drop the other entries."
        ) from None
    raise ValueError(f"{name} has {raw.size:,} values; the limit is {MAX_VALUES:,}. Split it up.")


class Layout(NamedTuple):
    """The shape of ``y``, and the labels of its groups and data sets if it has any."""

    shape: tuple[int, ...]
    groups: Any = None
    sets: Any = None

    def read(self, name: str, value: Any) -> Array:
        """Read an argument that has a finite value for each group, in the shape of ``y``."""
        array = self.broadcast(name, value)
        self.require_finite(name, array)
        return array

    def broadcast(self, name: str, value: Any) -> Array:
        """The same, without looking at the values."""
        if is_pandas(value):
            value = self.align(name, value, axis=value.ndim - 1)
            if value.ndim == 2 and self.sets is not None:
                value = reorder(name, value, self.sets, 0, "data set")
        array = numbers(name, value)
        try:
            array = array if array.shape == self.shape else np.broadcast_to(array, self.shape)
        except ValueError:
            raise ValueError(
                f"{name} has shape {array.shape} but y has shape {self.shape}. "
                f"Give one number, or one for each of the {self.shape[-1]} groups."
            ) from None
        return array

    def align(self, name: str, value: Any, *, axis: int) -> Any:
        """Put a pandas object's groups in the order of ours."""
        return value if self.groups is None else reorder(name, value, self.groups, axis, "group")

    def require(self, fine: Any, name: str, values: Array, advice: str) -> None:
        """Raise an error that names the first group at which ``fine`` is false."""
        if fine.all():
            return
        *row, i = at = tuple(int(j) for j in np.unravel_index(fine.argmin(), fine.shape))
        where = f"group {i}" if self.groups is None else f"group '{self.groups[i]}'"
        if row:
            which = ", ".join(map(str, row)) if self.sets is None else f"'{self.sets[row[0]]}'"
            where += f" of data set {which}"
        shown = "missing" if np.isnan(values[at]) else f"{values[at]:g}"
        raise ValueError(f"{name} is {shown} for {where}. {advice}")

    def require_finite(self, name: str, values: Array) -> None:
        self.require(np.isfinite(values), name, values, "Give a finite value or drop the group.")

    def label(self, values: Array, name: str) -> Any:
        """Hand back one value for each group, labelled as ``y`` was."""
        values = values.reshape(self.shape)
        if self.groups is None or values.ndim > 2:
            return values
        import pandas as pd

        if values.ndim == 1:
            return pd.Series(values, index=self.groups, name=name)
        return pd.DataFrame(values, index=self.sets, columns=self.groups)

    def label_sets(self, values: Array, name: str) -> Any:
        """Hand back one value for each data set."""
        if len(self.shape) == 1:
            return float(values.item())
        if self.sets is None:
            return values.reshape(self.shape[:-1])
        import pandas as pd

        return pd.Series(values.ravel(), index=self.sets, name=name)


def reorder(name: str, value: Any, labels: Any, axis: int, noun: str) -> Any:
    own = value.axes[axis]
    if own.equals(labels):
        return value
    lacking, extra = labels[~labels.isin(own)], own[~own.isin(labels)]
    if len(lacking):
        problem = f"has no {noun} '{lacking[0]}'"
    elif len(extra):
        problem = f"has an extra {noun} '{extra[0]}'"
    elif not (own.is_unique and labels.is_unique):
        problem = f"is in another order than y, and {noun} labels repeat"
    else:
        return value.reindex(labels, axis=axis)
    raise ValueError(
        f"{name} {problem}. Give it the same labels, or pass .to_numpy() to match by position."
    )
