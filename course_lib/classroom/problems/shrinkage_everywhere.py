"""Assessment problems for "Where else is this hiding?"."""

from course_lib.classroom.problems import Problem
from course_lib.exercises import Mistake

PROBLEMS = [
    Problem(
        name="your-best-rating",
        title="Rate five teams",
        level=3,
        minutes=10,
        prompt="""
            In each game, team `home` beat team `away` by `margin` points. A game's luck has a
            standard deviation of 13 points, and true ratings have one of 5. Take home advantage
            to be exactly 2 points, so fit no intercept. With the penalty that makes ridge the
            posterior mean, what is the highest rating?
        """,
        hint="Take the home advantage off each margin, and build a column for each team.",
        explanation="The penalty is the ratio of the two variances, added to the diagonal of X'X.",
        solution="""\
X = np.eye(5)[home] - np.eye(5)[away]
penalty = 13**2 / 5**2
ratings = np.linalg.solve(X.T @ X + penalty * np.eye(5), X.T @ (margin - 2))
your_best_rating = ratings.max()""",
        decimals=4,
        mistakes=[
            Mistake(
                "standard error for variance",
                "13**2 / 5**2",
                "13 / 5",
                "You divided the standard deviations. The penalty is a ratio of variances.",
            ),
            Mistake("penalty upside down", "13**2 / 5**2", "5**2 / 13**2", "Invert your ratio."),
        ],
    ),
    Problem(
        name="your-shrunk-covariance",
        title="Shrink a covariance",
        level=3,
        minutes=10,
        prompt="""
            `first`, `second` and `third` are three columns of a table of batters. Shrink their
            3 by 3 covariance matrix by Ledoit and Wolf's rule, with divisor $n$ throughout. What
            is the shrunk covariance of `first` with `third`?
        """,
        hint="Each entry is an average of products. Off the diagonal, the target is zero.",
        explanation="B is the entries' mean sampling variance over their mean squared distance "
        "from the target.",
        solution="""\
x = np.column_stack([column - column.mean() for column in (first, second, third)])
products = x[:, :, None] * x[:, None, :]
C = products.mean(axis=0)
V = products.var(axis=0).mean() / len(x)
B = min(1, V / np.mean((C - np.diag(C).mean() * np.eye(3)) ** 2))
your_shrunk_covariance = (1 - B) * C[0, 2]""",
        decimals=4,
        mistakes=[
            Mistake("B for 1 − B", "(1 - B) * C", "B * C", "You kept the share that is given up."),
            Mistake(
                "σ² for σ²/n",
                " / len(x)",
                "",
                "You used the variance of one product, but each entry is an average of many.",
            ),
        ],
    ),
]
