"""Compare what a function returned with what it should have, and put the difference in words.

A value is a number or nested lists of numbers. Everything said here is a fact about the values,
which holds whatever code produced them.
"""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from course_lib._io.words import counted
from course_lib._types import Array
from course_lib.exercises.calling import Outcome

_ORDINALS = ("first", "second", "third")


class Fault(NamedTuple):
    """A mistake's short name, and what to tell the student."""

    name: str
    message: str


def flat(value: Any) -> Array:
    nested = isinstance(value, list) and any(isinstance(part, list) for part in value)
    return np.concatenate([flat(part) for part in value]) if nested else np.ravel(value)


def shape(value: Any) -> str:
    if not isinstance(value, list):
        return "one number"
    parts = [shape(part) for part in value]
    if set(parts) <= {"one number"}:
        return f"a sequence of {len(value)}"
    return f"{len(parts)} rows, each {parts[0]}" if len(set(parts)) == 1 else ", then ".join(parts)


def slack(wanted: Any, tolerance: float) -> Array:
    """How far each number may be off: a share of the largest number in its own sequence."""
    if isinstance(wanted, list) and any(isinstance(part, list) for part in wanted):
        return np.concatenate([slack(part, tolerance) for part in wanted])
    size = np.max(np.abs(wanted), where=np.isfinite(wanted), initial=0)
    return np.full(np.size(wanted), tolerance * size + 1e-12)


def within(got: Array, wanted: Array, allowed: Array | float) -> Array:
    return np.isclose(got, wanted, rtol=0, atol=allowed, equal_nan=True)


def close(got: Any, wanted: Any, tolerance: float) -> bool:
    return shape(got) == shape(wanted) and bool(
        within(flat(got), flat(wanted), slack(wanted, tolerance)).all()
    )


def same(got: Outcome, wanted: Outcome, tolerance: float) -> bool:
    return "value" in got and "value" in wanted and close(got["value"], wanted["value"], tolerance)


def describe(got: Outcome, wanted: Outcome, several: bool, tolerance: float) -> str:
    """What is wrong with one outcome, as the end of a sentence."""
    if "error" in got:
        return f"your function stopped.\n{got['error']}"
    if "value" not in got:
        return f"your function returned {got.get('odd', 'the placeholder')}."
    value, right = got["value"], wanted["value"]
    if shape(value) != shape(right):
        return f"your function returned {shape(value)}, not {shape(right)}."
    if not np.isfinite(flat(value)).all():
        return "your function returned nan or inf. Look for a division by zero or a negative root."
    if flat(value).size == 1:
        return f"your result is too {'high' if flat(value)[0] > flat(right)[0] else 'low'}."
    if several:
        fine = [close(*pair, tolerance) for pair in zip(value, right, strict=True)]
        if any(fine):
            good, bad = (_ORDINALS[fine.index(verdict)] for verdict in (True, False))
            return f"your {good} result is right, but your {bad} is not."
    off = np.sum(~within(flat(value), flat(right), slack(right, tolerance)))
    count = "none" if off == flat(value).size else f"only {flat(value).size - off}"
    return (
        f"{count} of your {flat(value).size} numbers {'is' if count == 'only 1' else 'are'} right."
    )


class Results(NamedTuple):
    """A function's value on each trial, beside the value wanted.

    With ``several``, each value holds separate results, such as an interval's two ends.
    """

    got: Sequence[Any]
    wanted: Sequence[Any]
    several: bool
    tolerance: float

    def slip_in_reporting(self) -> Fault | None:
        """The numbers were found, and then reordered, rounded or rescaled on their way out."""
        if self._agree():
            return None
        return self._reordered() or self._number_by_number(_rounded, _percentage)

    def any_pattern(self) -> Fault | None:
        """Any simple rule that turns the wanted values into these."""
        if found := self.slip_in_reporting() or self._number_by_number(
            _nearly, _transformed, _linear
        ):
            return found
        if not (self.several and self._alike_in_shape()):
            return None
        parts = [
            Results(got, wanted, False, self.tolerance)
            for got, wanted in zip(
                zip(*self.got, strict=True), zip(*self.wanted, strict=True), strict=True
            )
        ]
        wrong = [i for i, part in enumerate(parts) if not part._agree()]
        if len(wrong) == 1 and (found := parts[wrong[0]].any_pattern()):
            return found._replace(
                message=f"Only your {_ORDINALS[wrong[0]]} result is wrong. {found.message}"
            )
        return None

    def _agree(self, change: Callable[[Any], Any] = lambda value: value) -> bool:
        pairs = zip(self.got, self.wanted, strict=True)
        return all(close(got, change(wanted), self.tolerance) for got, wanted in pairs)

    def _alike_in_shape(self) -> bool:
        return list(map(shape, self.got)) == list(map(shape, self.wanted))

    def _reordered(self) -> Fault | None:
        if self.several:
            for order in permutations(range(len(self.wanted[0]))):
                if self._agree(lambda value, order=order: [value[i] for i in order]):  # type: ignore[misc]
                    advice = "The docstring says which comes first."
                    return Fault("swapped results", f"Your results have changed places. {advice}")
        elif isinstance(self.wanted[0], list):
            for change in (lambda v: v[::-1], sorted, lambda v: sorted(v, reverse=True)):
                if self._agree(change):
                    advice = "Keep the order of the input."
                    return Fault("wrong order", f"Your numbers are in another order. {advice}")
        return None

    def _number_by_number(
        self, *rules: Callable[[Array, Array, Array], Fault | None]
    ) -> Fault | None:
        if not self._alike_in_shape():
            return None
        got, wanted = (np.concatenate(list(map(flat, side))) for side in (self.got, self.wanted))
        allowed = np.concatenate([slack(value, self.tolerance) for value in self.wanted])
        # Some rule would fit any two numbers, so it takes three to show one.
        if self._agree() or not np.isfinite([got, wanted]).all() or len(set(wanted)) < 3:
            return None
        with np.errstate(all="ignore"):
            return next(filter(None, (rule(got, wanted, allowed) for rule in rules)), None)


def _rounded(got: Array, wanted: Array, allowed: Array) -> Fault | None:
    advice = "Return them in full, and round only when you print."
    for places in range(8):
        if (got == got.round(places)).all() and within(got, wanted, 0.5001 / 10**places).all():
            to = counted(places, "decimal") if places else "whole numbers"
            return Fault("rounding", f"Your numbers are rounded to {to}. {advice}")
    if within(got, np.trunc(wanted), 1e-9).all() or within(got, np.floor(wanted), 1e-9).all():
        cause = "Look for //, for int(), or for an array of integers."
        return Fault("rounding", f"Your numbers have lost their fractions. {cause}")
    return None


def _percentage(got: Array, wanted: Array, allowed: Array) -> Fault | None:
    if within(got / 100, wanted, allowed).all():
        advice = "If they are percentages, return proportions: 0.25, not 25."
        return Fault("percentage", f"Your numbers are 100 times too large. {advice}")
    return None


def _nearly(got: Array, wanted: Array, allowed: Array) -> Fault | None:
    if within(got, wanted, allowed + abs(wanted) / 1000).all():
        doubt = "Did you round a constant, or a step along the way?"
        return Fault("near miss", f"Your numbers are within 0.1% of the right ones. {doubt}")
    return None


def _transformed(got: Array, wanted: Array, allowed: Array) -> Fault | None:
    spread = "Is it a variance that is asked for, or a standard deviation?"
    for name, undone, message in [
        ("sign", -got, "Your numbers have the wrong sign. Which way round is your subtraction?"),
        ("complement", 1 - got, "Each of your numbers is one minus the right one."),
        ("reciprocal", 1 / got, "Each of your numbers is one over the right one."),
        ("square", np.sqrt(got), f"Your numbers are the squares of the right ones. {spread}"),
        ("square root", got**2, f"Your numbers are the square roots of the right ones. {spread}"),
    ]:
        if within(undone, wanted, allowed).all():
            return Fault(name, message)
    return None


def _linear(got: Array, wanted: Array, allowed: Array) -> Fault | None:
    factor, offset = (got @ wanted) / (wanted @ wanted), np.median(got - wanted)
    if within(got / factor, wanted, allowed).all():
        message = f"Each of your numbers is {factor:.5g} times the right one."
        return Fault("constant factor", f"{message} Check your constants and units.")
    if within(got - offset, wanted, allowed).all():
        message = (
            f"Each of your numbers is {abs(offset):.5g} too {'high' if offset > 0 else 'low'}."
        )
        return Fault("constant offset", f"{message} Look for a term too many or too few.")
    return None
