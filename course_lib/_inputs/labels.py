"""From what a user passes to plain arrays and back, keeping pandas labels in step."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from course_lib._inputs.limits import MAX_VALUES
from course_lib._types import Array

if TYPE_CHECKING:
    import pandas as pd

TRANSPOSED = "Groups lie along the last axis: should {} be transposed?"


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
    """The shape of the data, and the labels of their groups and data sets if they have any."""

    shape: tuple[int, ...]
    groups: Any = None
    sets: Any = None
    name: str = "y"  #: what the function calls its data

    def read(self, name: str, value: Any) -> Array:
        """Read an argument that has a finite value for each group, in the shape of the data."""
        array = self.broadcast(name, value)
        self.require_finite(name, array)
        return array

    def not_negative(self, name: str, value: Any) -> Array:
        array = self.read(name, value)
        self.require(array >= 0, name, array, "It must be 0 or more.")
        return array

    def broadcast(self, name: str, value: Any) -> Array:
        """Put an argument in the shape and order of the data, without looking at its values."""
        if is_pandas(value):
            value = self.align(name, value, axis=value.ndim - 1)
            if value.ndim == 2 and self.sets is not None:
                value = reorder(name, value, self.sets, 0, "data set", self.name)
        array = numbers(name, value)
        try:
            array = array if array.shape == self.shape else np.broadcast_to(array, self.shape)
        except ValueError:
            raise ValueError(
                f"{name} has shape {array.shape} but {self.name} has shape {self.shape}. "
                f"Give one number, or one for each of the {self.shape[-1]} groups."
            ) from None
        return array

    def align(self, name: str, value: Any, *, axis: int) -> Any:
        """Put a pandas object's groups in the order of ours."""
        if self.groups is None:
            return value
        return reorder(name, value, self.groups, axis, "group", self.name)

    def by_set(self, name: str, value: Any) -> Array:
        """Read an argument that has a value for each data set, as a column."""
        if is_pandas(value) and self.sets is not None:
            value = reorder(name, value, self.sets, 0, "data set", self.name)
        array = numbers(name, value)
        try:
            return np.broadcast_to(array, self.shape[:-1]).reshape(-1, 1)
        except ValueError:
            raise ValueError(f"{name} must be one number, or one for each data set.") from None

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
        """Hand back one value for each group, labelled as the data were."""
        values = values.reshape(self.shape)
        if self.groups is None or values.ndim > 2:
            return values
        import pandas as pd

        if values.ndim == 1:
            return pd.Series(values, index=self.groups, name=name)
        return pd.DataFrame(values, index=self.sets, columns=self.groups)

    def table(self, columns: dict[str, Any]) -> pd.DataFrame:
        """A row for each group of each data set, from columns in the shape of the data."""
        import pandas as pd

        axes: list[pd.Index] = [pd.RangeIndex(length) for length in self.shape]
        axes[0] = axes[0] if self.sets is None else self.sets
        if self.groups is not None:
            axes[-1] = self.groups if isinstance(self.groups, pd.Index) else pd.Index(self.groups)
        flat = [axis.to_flat_index() for axis in axes]
        index = pd.MultiIndex.from_product(flat) if len(axes) > 1 else axes[0]
        return pd.DataFrame({name: np.ravel(values) for name, values in columns.items()}, index)

    def label_sets(self, values: Array, name: str) -> Any:
        """Hand back one value for each data set."""
        if len(self.shape) == 1:
            return values.item()
        if self.sets is None:
            return values.reshape(self.shape[:-1])
        import pandas as pd

        return pd.Series(values.ravel(), index=self.sets, name=name)


def by_group(name: str, value: Any, *others: Any, covariates: Any = None) -> tuple[Layout, Array]:
    """Read the data, which have groups on their last axis. ``others`` may supply the labels."""
    values = numbers(name, value)
    if values.ndim == 0 or values.size == 0:
        raise ValueError(f"{name} needs one value for each group, as a list or an array.")
    if values.ndim == 2 and values.shape[1] == 1 < len(values):
        raise ValueError(
            f"{name} is a column of shape {values.shape}, so it looks transposed: groups go along "
            "the last axis. Pass it flat, as table['name'] or array.ravel()."
        )
    return layout_of(name, values.shape, value, *others, covariates=covariates), values


def layout_of(name: str, shape: tuple[int, ...], *arguments: Any, covariates: Any = None) -> Layout:
    """Take labels from the first argument that has one for each group."""
    for value in arguments:
        if is_pandas(value) and value.shape[-1] == shape[-1]:
            sets = value.index if value.ndim == 2 and value.shape == shape else None
            return Layout(shape, value.axes[-1], sets, name)
    labelled = is_pandas(covariates) and len(covariates) == shape[-1]
    return Layout(shape, covariates.index if labelled else None, None, name)


def table_of(columns: dict[str, Any]) -> pd.DataFrame:
    """The same as ``Layout.table``, for results that already carry their labels."""
    first = next(iter(columns.values()))
    return layout_of("", np.shape(first), first).table(columns)


def number_labels(labels: Any) -> tuple[Array, Array]:
    """The distinct labels in order, and the place of each label among them, or −1 if missing."""
    if hasattr(labels, "factorize"):  # pandas has its own missing values and orders of categories
        import pandas as pd

        places, names = pd.Series(labels).factorize(sort=True)
        return np.asarray(names), places
    if isinstance(labels, np.ndarray) and labels.dtype != object:
        names, places = np.unique(labels, return_inverse=True)
        return names[names == names], np.where(labels == labels, places, -1)
    known = {label for label in labels if label is not None and label == label}
    ordered = sorted(known, key=lambda label: (isinstance(label, str), label))
    place = {label: i for i, label in enumerate(ordered)}
    return np.array(ordered, dtype=object), np.array([place.get(label, -1) for label in labels])


def reorder(name: str, value: Any, labels: Any, axis: int, noun: str, owner: str) -> Any:
    """Put a pandas argument in the order of ``labels``, which belong to the argument ``owner``."""
    own = value.axes[axis]
    if own.equals(labels):
        return value
    lacking, extra = labels[~labels.isin(own)], own[~own.isin(labels)]
    if len(lacking):
        problem = f"has no {noun} '{lacking[0]}'"
    elif len(extra):
        problem = f"has an extra {noun} '{extra[0]}'"
    elif not (own.is_unique and labels.is_unique):
        problem = f"is in another order than {owner}, and {noun} labels repeat"
    else:
        return value.reindex(labels, axis=axis)
    raise ValueError(
        f"{name} {problem}. Give it the same labels, or pass .to_numpy() to match by position."
    )
