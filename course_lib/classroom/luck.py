"""Try a function further when it may have missed by luck, so that luck does not decide its mark."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_lib.exercises import Code
from course_lib.exercises.calling import Outcome, call
from course_lib.exercises.code import Cases
from course_lib.exercises.comparing import close, same, shape
from course_lib.exercises.diagnosis import is_simulation, with_other_luck

#: Calls the student's function on each set of arguments, in a new run of the notebook.
Again = Callable[[list[Any]], Sequence[Outcome]]
_MORE_RUNS, _MORE_INPUTS = 5, 20
#: A simulation that misses by more than this many times its tolerance was not merely unlucky.
_NARROW = 2.5


def forgives(exercise: Code, trials: Cases, outcomes: Sequence[Outcome], again: Again) -> bool:
    """Whether every miss among these outcomes, if there is any, can be put down to luck."""
    if not all("value" in outcome for outcome in outcomes):
        return False
    test = _right_on_average if any(map(is_simulation, trials.values())) else _right_elsewhere
    return test(exercise, exercise._define(exercise.solution), trials, outcomes, again)


def _right_elsewhere(
    exercise: Code, solution: Any, trials: Cases, outcomes: Sequence[Outcome], again: Again
) -> bool:
    """One drawn input may land on a knife-edge, such as between 1.96 and 1.959964."""

    def agrees(arguments: Sequence[Any], got: Outcome) -> bool:
        return same(got, call(solution, arguments), exercise.tolerance)

    missed = [
        i for i, pair in enumerate(zip(trials.values(), outcomes, strict=True)) if not agrees(*pair)
    ]
    if len(missed) != 1 or missed[0] < len(exercise.examples):
        return not missed
    draws = (exercise.trials(np.random.default_rng(seed)) for seed in range(_MORE_INPUTS))
    inputs = [list(draw.values())[missed[0]] for draw in draws]
    return all(agrees(*pair) for pair in zip(inputs, again(inputs), strict=True))


def _right_on_average(
    exercise: Code, solution: Any, trials: Cases, outcomes: Sequence[Outcome], again: Again
) -> bool:
    """Averaging takes away luck, the solution's too, but leaves a mistake's bias in place."""
    missed = []
    for arguments, got in zip(trials.values(), outcomes, strict=True):
        wanted = call(solution, with_other_luck(arguments))
        if not same(got, wanted, _NARROW * exercise.tolerance):
            return False
        if not same(got, wanted, exercise.tolerance):
            missed.append((arguments, [got["value"]], [wanted["value"]]))
    for run in range(1, _MORE_RUNS + 1) if missed else ():
        fresh = again([with_other_luck(arguments, 2 * run) for arguments, _, _ in missed])
        for (arguments, theirs, ours), got in zip(missed, fresh, strict=True):
            if "value" not in got or shape(got["value"]) != shape(ours[0]):
                return False
            theirs.append(got["value"])
            ours.append(call(solution, with_other_luck(arguments, 2 * run + 1))["value"])
    return all(close(_mean(theirs), _mean(ours), exercise.tolerance) for _, theirs, ours in missed)


def _mean(values: Sequence[Any]) -> Any:
    if isinstance(values[0], list):
        return [_mean(parts) for parts in zip(*values, strict=True)]
    return sum(values) / len(values)
