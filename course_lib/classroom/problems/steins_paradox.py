"""Assessment problems for "Stein's paradox"."""

from course_lib.classroom.problems import Problem
from course_lib.exercises import Mistake

SE_FOR_V = Mistake(
    "standard error for variance", "se**2", "se", "You used the standard error for V."
)

PROBLEMS = [
    Problem(
        name="your-stein-sse",
        title="Stein's rule on your season",
        level=3,
        minutes=8,
        prompt="""
            `early` holds some basketball teams' points a game after ten games, each with standard
            error `se`. Predict `later` by Stein's rule, shrinking toward the mean. What is the SSE?
        """,
        hint="Find V, then S, then B.",
        explanation="The mean is estimated, so the constant is k − 3, and V is the square of `se`.",
        solution="""
            k, V, mean = len(early), se**2, early.mean()
            S = np.sum((early - mean) ** 2)
            B = min(1, (k - 3) * V / S)
            estimate = B * mean + (1 - B) * early
            your_stein_sse = np.sum((estimate - later) ** 2)
        """,
        decimals=2,
        mistakes=[
            SE_FOR_V,
            Mistake(
                "k − 2 toward the mean", "k - 3", "k - 2", "That constant is for a fixed target."
            ),
            Mistake(
                "B for 1 − B",
                "B * mean + (1 - B) * early",
                "(1 - B) * mean + B * early",
                "Your weights are the wrong way round.",
            ),
        ],
    ),
    Problem(
        name="your-fixed-target",
        title="A round-number target",
        level=3,
        minutes=6,
        prompt="""
            Before the season, a pundit declared that every team would score 100 points a game.
            `early` holds the first ten games' averages, each with standard error `se`. Shrink
            toward his figure by Stein's rule. What is the estimate for the highest-scoring team?
        """,
        hint="The target was fixed in advance.",
        explanation="S is measured about 100, and with no mean estimated the constant is k − 2.",
        solution="""
            k, V = len(early), se**2
            S = np.sum((early - 100) ** 2)
            B = min(1, (k - 2) * V / S)
            your_fixed_target = B * 100 + (1 - B) * early.max()
        """,
        decimals=3,
        mistakes=[
            SE_FOR_V,
            Mistake("k − 3 toward a fixed target", "k - 2", "k - 3", "No mean was estimated here."),
            Mistake(
                "S about the wrong centre",
                "early - 100",
                "early - early.mean()",
                "S must measure distance from whatever you shrink toward.",
            ),
        ],
    ),
]
