"""Assessment problems for "The big picture"."""

from course_lib.classroom.problems import Problem
from course_lib.exercises import Mistake

_FIT = """\
k, V, mean = len(early), sigma**2 / 10, early.mean()
S = np.sum((early - mean) ** 2)
B = min(1, (k - 3) * V / S)
A = V * (1 - B) / B
"""
_MISTAKES = [
    Mistake("σ² for σ²/n", "sigma**2 / 10", "sigma**2", "You used one game's variance for V."),
    Mistake("k − 1 for k − 3", "k - 3", "k - 1", "The question asks for Stein's estimate of B."),
]

PROBLEMS = [
    Problem(
        name="your-league-variance",
        title="How different are your teams?",
        level=3,
        minutes=6,
        prompt=r"""
            `early` holds teams' averages over ten games, and one game's score has standard
            deviation `sigma`. Use Stein's $\hat B$ to estimate $A$, the variance of the true means.
        """,
        hint="Solve B = V/(V + A) for A.",
        explanation="The averages vary by V + A. Stein's B says what share of that is V.",
        solution=_FIT + "your_league_variance = A",
        decimals=3,
        mistakes=[
            *_MISTAKES,
            Mistake("B for 1 − B", "(1 - B) / B", "B / (1 - B + 1e-12)", "B is noise's share."),
        ],
    ),
    Problem(
        name="your-newcomer",
        title="A newcomer with three games",
        level=3,
        minutes=8,
        prompt=r"""
            `early` holds teams' averages over ten games, and one game's score has standard
            deviation `sigma`. Estimate $\mu$ and $A$ from them as Stein's rule does, and treat
            those as known. Another team from the same league has averaged 120 over only three
            games. What is its posterior mean?
        """,
        hint="A belongs to the league, but V belongs to the team.",
        explanation="The newcomer shares the league's A, but has its own V, and so its own B.",
        solution=_FIT
        + "own = sigma**2 / 3 / (sigma**2 / 3 + A)\n"
        + "your_newcomer = own * mean + (1 - own) * 120",
        decimals=3,
        mistakes=[
            *_MISTAKES,
            Mistake(
                "one B for all",
                "own = sigma**2 / 3 / (sigma**2 / 3 + A)",
                "own = B",
                "You shrank three games only as much as ten.",
            ),
        ],
    ),
]
