"""An assignment's deadline and points, from what an instructor types."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import accumulate, pairwise


def deadline(text: str) -> datetime:
    """A time is in this computer's zone unless it gives its own. A day runs to its last second."""
    text = re.sub(r" (\d:)", r" 0\1", " ".join(text.split()))
    try:
        due = datetime.fromisoformat(f"{text} 23:59:59" if len(text) <= 10 else text)
        return due if due.tzinfo else due.astimezone()
    except (ValueError, OverflowError, OSError):
        raise ValueError(
            f'The due date {text!r} is not one that I can read. Write it like "2027-02-05 17:00", '
            'or with a time zone like "2027-02-05 17:00-05:00".'
        ) from None


def points(usual: Mapping[str, float], requests: Sequence[str]) -> dict[str, float]:
    """Set an exercise's points by "name=4". With a total, "20", the others share what is left."""
    asked: dict[str, float] = {}
    for request in requests:
        match = re.fullmatch(r"(?:(\S+?) *= *)?(\d{1,6}(?:[.,]\d\d?)?|\.\d\d?)", request.strip())
        if not match:
            raise ValueError(
                f"Write points like stein-rule=4, or like 20 for the total, not {request!r}. "
                "They run from 0 to 999999, with at most two decimals."
            )
        name = (match[1] or "").lower().replace("_", "-")
        if name and name not in usual:
            raise ValueError(
                f"{name} is given points, but is not one of the exercises set: {', '.join(usual)}."
            )
        if name in asked:
            raise ValueError(f"The points for {name or 'the total'} are given twice. Keep one.")
        asked[name] = float(match[2].replace(",", "."))
    total = asked.pop("", None)
    worth = {**usual, **asked}
    if total is not None:
        others = {name: n for name, n in usual.items() if name not in asked}
        left = round(total - sum(asked.values()), 2)
        if left < 0.01 * len(others) or (left and not others):
            raise ValueError(
                f"The exercises cannot add up to {total:g} points, when those that you named have "
                f"{sum(asked.values()):g} and there are {len(others)} others. Change the total, "
                "or leave it out."
            )
        worth |= _shares(left, others)
    if not any(worth.values()):
        raise ValueError("The assignment is worth no points. Give some exercise more than 0.")
    return {name: int(n) if n == int(n) else n for name, n in worth.items()}


def _shares(total: float, weights: Mapping[str, float]) -> dict[str, float]:
    """Rounding the running total to two decimals keeps the sum exact."""
    ends = [round(total * n / sum(weights.values()), 2) for n in accumulate(weights.values())]
    return {
        name: round(b - a, 2) for name, (a, b) in zip(weights, pairwise([0, *ends]), strict=True)
    }
