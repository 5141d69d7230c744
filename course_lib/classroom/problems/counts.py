"""Assessment problems for "What about 0 for 3?"."""

from course_lib.classroom.problems import Problem
from course_lib.exercises import Mistake

_GIVEN = """
    `home_runs` and `at_bats` hold some batters' records. Give their true rates a beta prior
    with $M = 130$, whose mean is the pooled rate of these batters.
"""
_PRIOR = """\
M, mu = 130, home_runs.sum() / at_bats.sum()
a = M * mu + home_runs
b = M * (1 - mu) + at_bats - home_runs
"""
_MISTAKES = [
    Mistake(
        "plain mean for weighted",
        "home_runs.sum() / at_bats.sum()",
        "np.mean(home_runs / at_bats)",
        "The pooled rate is all the home runs over all the at-bats.",
    ),
    Mistake(
        "trials for failures",
        "at_bats - home_runs",
        "at_bats",
        "You added every at-bat to b, which counts only failures.",
    ),
]

PROBLEMS = [
    Problem(
        name="your-best-slugger",
        title="Your best slugger",
        level=2,
        minutes=6,
        prompt=_GIVEN + "    Which has the highest shrunk rate? Give the number of home runs that"
        " you expect from him in 600 at-bats.",
        hint="Shrink every batter before you choose one.",
        explanation="Add the imaginary at-bats to each record, and scale up the highest rate.",
        solution=_PRIOR + "your_best_slugger = 600 * np.max(a / (a + b))",
        decimals=4,
        mistakes=[
            *_MISTAKES,
            Mistake("no shrinking", "= 130,", "= 0,", "That is the highest raw rate."),
        ],
    ),
    Problem(
        name="your-quiet-week",
        title="A quiet week",
        level=3,
        minutes=8,
        prompt=_GIVEN + "    Each now has 25 more at-bats. How many of them do you expect to hit"
        " no home run? Allow for not knowing their true rates.",
        hint="Find each batter's chance of 25 failures under his posterior, and add them up.",
        explanation="Each chance is a beta-binomial probability of zero, and expectations add.",
        solution=_PRIOR
        + "j = np.arange(25)[:, None]\n"
        + "your_quiet_week = np.prod((b + j) / (a + b + j), axis=0).sum()",
        decimals=5,
        mistakes=[
            *_MISTAKES,
            Mistake(
                "rate treated as known",
                "np.arange(25)",
                "np.zeros(25)",
                "You treated each shrunk estimate as the known true rate.",
            ),
        ],
    ),
]
