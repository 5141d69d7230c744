"""Assessment problems for "How do I use it tomorrow?"."""

from course_lib.classroom.problems import Problem
from course_lib.exercises import Mistake

PROBLEMS = [
    Problem(
        name="your-smallest-countys-noise",
        title="The noise in your smallest county",
        level=2,
        minutes=6,
        prompt="""
            `z` holds homes' log readings, and `county` numbers their counties from 0. Using one
            pooled σ², what is the sampling variance of county 0's average?
        """,
        hint="Measure each home from its own county's average.",
        explanation="Divide the squares by N − k, and then by the county's number of homes.",
        solution="""\
n = np.bincount(county)
y = np.bincount(county, z) / n
sigma2 = np.sum((z - y[county]) ** 2) / (len(z) - len(n))
your_smallest_countys_noise = sigma2 / n[0]""",
        decimals=5,
        mistakes=[
            Mistake("σ² for σ²/n", " / n[0]", "", "That is the variance of one home."),
            Mistake(
                "no allowance for the averages",
                "(len(z) - len(n))",
                "len(z)",
                "Each county's average uses up a degree of freedom.",
            ),
        ],
    ),
    Problem(
        name="your-rate-from-limits",
        title="From limits to an estimate",
        level=3,
        minutes=8,
        prompt="""
            Each `rate` has 95% limits `low` and `high`, 1.96 standard errors each way on the log
            scale. Shrink the natural log rates toward log 256, with A = 0.017. What is the
            estimate for the county with the highest raw rate, turned back into a rate?
        """,
        hint="Take logarithms of the limits before you find their width.",
        explanation="Find V and B on the log scale, shrink there, and exponentiate last.",
        solution="""\
i = rate.argmax()
V = (np.log(high[i] / low[i]) / (2 * 1.96)) ** 2
B = V / (V + 0.017)
your_rate_from_limits = np.exp(B * np.log(256) + (1 - B) * np.log(rate[i]))""",
        decimals=3,
        mistakes=[
            Mistake("standard error for variance", " ** 2", "", "You did not square the error."),
            Mistake("width for half-width", "(2 * 1.96)", "1.96", "The width spans both arms."),
        ],
    ),
]
