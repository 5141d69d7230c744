"""Assessment problems for "Why it works"."""

from course_lib.classroom.problems import Problem
from course_lib.classroom.problems.steins_paradox import SE_FOR_V
from course_lib.exercises import Mistake

PROBLEMS = [
    Problem(
        name="your-unbiased-risk",
        title="Estimate your own risk",
        level=3,
        minutes=6,
        prompt="""
            `early` holds basketball teams' points a game after ten games, each with standard error
            `se`. They are to be shrunk toward 100 by the James-Stein rule without its cap. Without
            using `later`, give Stein's unbiased estimate of that rule's total risk.
        """,
        hint="Measure S about the target.",
        explanation="It is kV less the estimated saving, (k − 2)²V²/S.",
        solution="""
            k, V = len(early), se**2
            S = np.sum((early - 100) ** 2)
            your_unbiased_risk = k * V - (k - 2) ** 2 * V**2 / S
        """,
        decimals=3,
        mistakes=[
            SE_FOR_V,
            Mistake("k − 3 toward a fixed target", "k - 2", "k - 3", "No mean was estimated here."),
            Mistake("saving for risk", "k * V - ", "", "That is the saving, not the risk."),
        ],
    ),
    Problem(
        name="your-oracle-risk",
        title="What would an oracle achieve?",
        level=3,
        minutes=6,
        prompt="""
            Take `later` to be these basketball teams' true means, and suppose that their averages
            are observed with standard error `se`. They are shrunk toward 100 by a constant $B$.
            What is the least total risk that any constant can give?
        """,
        hint="Risk is variance plus squared bias, and the bias is measured from the target.",
        explanation="At the best B the risk is (1 − B)kV, with B = kV/(kV + ‖θ − 100‖²).",
        solution="""
            noise, signal = len(later) * se**2, np.sum((later - 100) ** 2)
            B = noise / (noise + signal)
            your_oracle_risk = (1 - B) ** 2 * noise + B**2 * signal
        """,
        decimals=3,
        mistakes=[
            SE_FOR_V,
            Mistake("bias left out", " + B**2 * signal", "", "That is the variance alone."),
        ],
    ),
]
