"""Assessment problems for "How sure are we?"."""

from course_lib.classroom.problems import Problem
from course_lib.exercises import Mistake

_FIT = """\
k, V, mean = len(early), sigma**2 / 10, early.mean()
S = np.sum((early - mean) ** 2)
B = min(1, (k - 3) * V / S)
gap = early.max() - mean
variance = (1 - B) * V + B * V / k + 2 * B**2 / (k - 3) * gap**2
"""
_GIVEN = """
    `early` holds teams' averages over ten games, and one game's score has standard
    deviation `sigma`. Use Stein's rule and all three terms of its variance.
"""
_MISTAKES = [
    Mistake("σ² for σ²/n", "sigma**2 / 10", "sigma**2", "You used one game's variance for V."),
    Mistake(
        "no term for B",
        " + 2 * B**2 / (k - 3) * gap**2",
        "",
        "You treated B as known, which matters most for a team far from the mean.",
    ),
    Mistake("no term for μ", " + B * V / k", "", "You treated the league's mean as known."),
]

PROBLEMS = [
    Problem(
        name="your-leaders-floor",
        title="How good is your leader, at worst?",
        level=3,
        minutes=8,
        prompt=_GIVEN + "    What is the lower end of the top team's interval for its true mean,"
        " going 1.96 sd each way?",
        hint="Centre the interval on the shrunk estimate.",
        explanation="The leader is far from the mean, so the term for B is large.",
        solution=_FIT + "your_leaders_floor = early.max() - B * gap - 1.96 * np.sqrt(variance)",
        decimals=3,
        mistakes=[
            *_MISTAKES,
            Mistake("centred on the average", " - B * gap", "", "Your interval was not shrunk."),
        ],
    ),
    Problem(
        name="your-next-five",
        title="The next five games",
        level=3,
        minutes=6,
        prompt=_GIVEN + "    What is the standard deviation for predicting the top team's average"
        " over its next five games?",
        hint="Those five games will have luck of their own.",
        explanation="Add the five games' own sampling variance before taking the root.",
        solution=_FIT + "your_next_five = np.sqrt(variance + sigma**2 / 5)",
        decimals=4,
        mistakes=[
            *_MISTAKES,
            Mistake(
                "interval for θ used to predict",
                " + sigma**2 / 5",
                "",
                "That is the sd for the true mean. A future average is less certain.",
            ),
        ],
    ),
]
