"""Assessment problems for "Shrink toward what?"."""

from course_lib.classroom.problems import Problem
from course_lib.exercises import Mistake

PROBLEMS = [
    Problem(
        name="your-leader-with-a-past",
        title="A leader with a past",
        level=2,
        minutes=7,
        prompt="""
            `early` holds teams' averages over ten games, each with sampling variance `V`, and
            `previous` their scoring in the season before. Shrink by Stein's rule toward a straight
            line in `previous`. What is the estimate for the team with the highest early average?
        """,
        hint="Take S about the line, and count the line's coefficients.",
        explanation="A line has two coefficients, so the constant is k − 4.",
        solution="""\
target = np.polyval(np.polyfit(previous, early, 1), previous)
S = np.sum((early - target) ** 2)
B = min(1, (len(early) - 4) * V / S)
your_leader_with_a_past = (B * target + (1 - B) * early)[early.argmax()]""",
        decimals=3,
        mistakes=[
            Mistake("k − 3 toward a regression", "- 4", "- 3", "You did not pay for the slope."),
            Mistake(
                "S about the wrong centre",
                "(early - target)",
                "(early - early.mean())",
                "S must measure distance from whatever you shrink toward.",
            ),
            Mistake(
                "B for 1 − B",
                "B * target + (1 - B) * early",
                "(1 - B) * target + B * early",
                "B is the weight on the target.",
            ),
        ],
    ),
    Problem(
        name="your-smallest-county",
        title="Your smallest county",
        level=3,
        minutes=8,
        prompt="""
            `radon` holds counties' average log readings, from the numbers of homes in `homes`.
            One home's reading has variance 0.6, and true means have variance A = 0.03 about a
            straight line in `uranium`. Fit that line, and give the first county's shrunk estimate.
        """,
        hint="The line is fitted with weights 1/(V + A).",
        explanation="The same V + A sets each county's weight in the line and its shrinkage.",
        solution="""\
V, A = 0.6 / homes, 0.03
w = 1 / (V + A)
target = np.polyval(np.polyfit(uranium, radon, 1, w=np.sqrt(w)), uranium)
B = V / (V + A)
your_smallest_county = (B * target + (1 - B) * radon)[0]""",
        decimals=4,
        mistakes=[
            Mistake(
                "plain mean where weights belong",
                ", w=np.sqrt(w)",
                "",
                "Your line treats a county of two homes like a county of fifty.",
            ),
            Mistake("weights without A", "1 / (V + A)", "1 / V", "Your weights leave out A."),
            Mistake(
                "weights squared", "np.sqrt(w)", "w", "np.polyfit squares the weights it is given."
            ),
        ],
    ),
]
