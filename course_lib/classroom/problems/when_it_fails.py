"""Assessment problems for "Whom does shrinking hurt?"."""

from course_lib.classroom.problems import Problem
from course_lib.exercises import Mistake

_GIVEN = """
    `y` holds batting averages in points, and `se` their standard errors. Take the league's
    mean `mu` and prior variance `A` as known.
"""
_B = "B = se**2 / (se**2 + A)\n"
_MISTAKES = [
    Mistake(
        "standard error for variance",
        "se**2 / (se**2 + A)",
        "se / (se + A)",
        "You used standard errors in B, where variances belong.",
    ),
    Mistake("B for 1 − B", "B = se**2 /", "B = A /", "B is the share given up, not that kept."),
]

PROBLEMS = [
    Problem(
        name="your-limited-moves",
        title="How far do your batters move?",
        level=2,
        minutes=7,
        prompt=_GIVEN + "    Shrink each batter, but by no more than half of his standard error."
        " What is the total distance that the 12 are moved, in points, ignoring direction?",
        hint="Each move is the smaller of two distances.",
        explanation="A batter moves by B times his distance from the mean, or by his limit.",
        solution=_B + "your_limited_moves = np.minimum(B * abs(y - mu), 0.5 * se).sum()",
        decimals=3,
        mistakes=[
            *_MISTAKES,
            Mistake(
                "variance for standard error",
                "0.5 * se",
                "0.5 * se**2",
                "No move was held back. The limit is in standard errors, not variances.",
            ),
        ],
    ),
    Problem(
        name="your-true-spread",
        title="The spread that the estimates hide",
        level=3,
        minutes=7,
        prompt=_GIVEN + "    Given the data, what is the expected value of the mean of"
        r" $(\theta_i - \mu)^2$ over these 12 batters? Use no limit.",
        hint="The expected square of anything is its squared mean plus its variance.",
        explanation="Add each posterior variance to the squared distance of the shrunk estimate.",
        solution=_B + "your_true_spread = np.mean(((1 - B) * (y - mu)) ** 2 + (1 - B) * se**2)",
        decimals=2,
        mistakes=[
            *_MISTAKES,
            Mistake(
                "estimates taken for truths",
                " + (1 - B) * se**2",
                "",
                "That is the spread of the estimates. The truths are more spread out.",
            ),
        ],
    ),
]
