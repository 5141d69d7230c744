"""Assessment problems for "Unequal variances"."""

from course_lib.classroom.problems import Problem
from course_lib.exercises import Mistake

_START = """\
y, p = hits / at_bats, hits.sum() / at_bats.sum()
V = p * (1 - p) / at_bats
"""
_GIVEN = """
    These batters had `hits` in `at_bats`. Use the pooled average of all their at-bats to find
    each one's sampling variance.
"""
_MISTAKES = [
    Mistake(
        "plain mean where weights belong",
        "np.average(y, weights=w)",
        "y.mean()",
        "You used the plain mean, which trusts 20 at-bats as much as 600.",
    ),
    Mistake(
        "variance from a group's own rate",
        "p * (1 - p) /",
        "(y * (1 - y) + 1e-12) /",
        "You let each batter's own luck set his variance.",
    ),
]

PROBLEMS = [
    Problem(
        name="your-part-timer",
        title="The batter with the least data",
        level=3,
        minutes=8,
        prompt=_GIVEN + "    Take $A = 0.0006$. What is the estimate for the batter with the fewest"
        " at-bats (the first, if there is a tie)?",
        hint="The target is a weighted mean.",
        explanation="Weights of 1/(V + A) give the target, and he has the largest B of all.",
        solution=_START
        + "w = 1 / (V + 0.0006)\n"
        + "mu = np.average(y, weights=w)\n"
        + "your_part_timer = (y - V * w * (y - mu))[at_bats.argmin()]",
        decimals=5,
        mistakes=[
            *_MISTAKES,
            Mistake("B for 1 − B", "- V * w", "- (1 - V * w)", "Your weights are swapped."),
        ],
    ),
    Problem(
        name="your-q",
        title="Is this A large enough?",
        level=3,
        minutes=6,
        prompt=_GIVEN + "    Compute $Q(A)$, from the moment equation, at $A = 0.0004$.",
        hint="The mean inside Q uses the same weights as Q does.",
        explanation="If Q exceeds k − 1, the moment estimate of A is larger than this one.",
        solution=_START
        + "w = 1 / (V + 0.0004)\n"
        + "your_q = np.sum(w * (y - np.average(y, weights=w)) ** 2)",
        decimals=3,
        mistakes=[
            *_MISTAKES,
            Mistake("weights without A", "(V + 0.0004)", "V", "Your weights leave out A."),
        ],
    ),
]
