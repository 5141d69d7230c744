"""Exercises for "Where else is this hiding?"."""

import numpy as np

from course_lib.examples.rows import margins, regulars
from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written
from course_lib.exercises.code import Cases


def _games(season: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    _, X, z = margins(season)
    return X[:count], z[:count]


def _tests(rng: np.random.Generator, k: int) -> tuple[np.ndarray, np.ndarray]:
    se = rng.uniform(0.5, 2, k)
    return rng.normal(-0.2, np.hypot(1, se)), se


def _counties(rng: np.random.Generator) -> Cases:
    unequal = rng.permutation(np.repeat(np.arange(5), [1, 2, 4, 9, 30]))
    return {
        "counties of 1 to 30 homes": (rng.normal(1.5, 0.8, 46), unequal, 1.5, 0.53, 0.1),
        "three homes in each county": (rng.normal(size=12), np.arange(12) % 4, 0.4, 2.0, 3.0),
        "A equal to zero": (rng.normal(size=46), unequal, rng.uniform(1, 2), 0.5, 0.0),
    }


EXERCISES: list[Exercise] = [
    Number(
        name="penalty-in-games",
        title="From two spreads to a penalty",
        level=1,
        minutes=3,
        prompt="""
            In some league, a game's luck has a standard deviation of 12 points, and true ratings
            have a standard deviation of 4. A team has played 6 games, against average opponents
            on neutral courts. With the right penalty, by what fraction $B$ does ridge shrink its
            mean margin? Give two decimals.
        """,
        hint=r"Find $\lambda$ first. What share of the games, real and imaginary, is imaginary?",
        explanation=r"""
            The penalty is $12^2/4^2 = 9$ imaginary games, so $B = 9/(6 + 9)$ = <answer>. The old
            route agrees: $V = 144/6 = 24$, and $24/(24 + 16)$ is the same number.
        """,
        answer=lambda: 9 / (6 + 9),
        tolerance=0.01,
        mistakes={
            "standard error for variance": (
                lambda: 3 / (6 + 3),
                "That comes from using the standard deviations where variances belong.",
            ),
            "B for 1 − B": (lambda: 6 / (6 + 9), "That is the share kept, not the shrinkage."),
            "σ² for σ²/n": (lambda: 144 / 160, "That is the shrinkage after a single game."),
            "penalty upside down": (
                lambda: 1 / (6 * 9 + 1),
                "Your ratio is upside down. Noisier games should call for a larger penalty.",
            ),
            "standard errors in B": (
                lambda: 24**0.5 / (24**0.5 + 4),
                "That weighs a standard error against a standard deviation. B compares variances.",
            ),
            "penalty for shrinkage": (
                lambda: 12**2 / 4**2,
                "That is the penalty, in games. How far does it shrink a team that has played 6?",
            ),
        },
    ),
    Code(
        name="add-imaginary-ties",
        title="Ridge from imaginary games",
        level=2,
        minutes=7,
        prompt=r"""
            Get ridge out of ordinary least squares. Add one imaginary row to `X` for each column,
            with a margin of zero, so that the new rows' squared errors add up to
            $\lambda\sum\theta_i^2$. Return the coefficients. Fit no intercept, and centre nothing.
            With no penalty, return the shortest solution, as `np.linalg.lstsq` does.
        """,
        hint=r"""
            A row with $c$ in column $i$, zeros elsewhere and a margin of 0 has squared error
            $c^2\theta_i^2$. Stack `c * np.eye(k)` under `X`.
        """,
        explanation=r"""
            With $c = \sqrt\lambda$, one row does the work of $\lambda$ tied games against an
            average team. So a prior is as good as extra data, and any program that can do least
            squares can do ridge. The new rows also make the columns independent, which is why
            ridge has a single answer even with more teams than games.
        """,
        imports="from course_lib.examples.rows import margins",
        solution='''
            def ridge_by_ties(X, z, penalty):
                """Return ridge's coefficients, with no intercept."""
                k = X.shape[1]
                rows = np.vstack([X, np.sqrt(penalty) * np.eye(k)])
                results = np.append(z, np.zeros(k))
                return np.linalg.lstsq(rows, results)[0]
        ''',
        demo="""
            data = margins(2024)
            print(ridge_by_ties(data.X[:150], data.z[:150], 8))
        """,
        cases=lambda rng: {
            "150 real games": (*_games(2024, 150), rng.uniform(4, 12)),
            "fewer games than teams": (*_games(2023, 20), 3.0),
            "no penalty": (rng.normal(size=(12, 3)), rng.normal(size=12), 0.0),
        },
        examples={
            "two rows, two columns and a penalty of 4": (
                np.array([[2.0, 0], [0, 1]]),
                np.array([8.0, 5]),
                4.0,
            ),
            "three teams, two games and no penalty": (
                np.array([[1.0, -1, 0], [0, 1, -1]]),
                np.array([6.0, 3]),
                0.0,
            ),
        },
        mistakes=[
            Mistake(
                "penalty squared",
                "np.sqrt(penalty)",
                "penalty",
                "You shrink too much. Least squares will square whatever is in your new rows.",
            ),
            Mistake(
                "imaginary wins",
                "np.zeros(k)",
                "np.ones(k)",
                "Your imaginary games are not ties, so they pull toward the wrong target.",
            ),
            Mistake(
                "no shrinking",
                "np.sqrt(penalty)",
                "0",
                "That is plain least squares. Does your fit use the new rows, and the penalty?",
            ),
            Mistake(
                "one row for all columns",
                "np.eye(k)",
                "np.ones((k, k)) / np.sqrt(k)",
                "You penalise only the sum of the coefficients. Each needs a row of its own.",
            ),
            Mistake(
                "intercept fitted",
                "[X, ",
                "[X - X.mean(axis=0), ",
                "Those are the coefficients with an intercept, or with centred columns. "
                "Use neither.",
            ),
        ],
    ),
    Code(
        name="cross-validate-the-penalty",
        title="A second opinion on the penalty",
        level=3,
        minutes=10,
        prompt="""
            Score a penalty by cross-validation. Put row `t`, counting from 0, in fold `t % 5`.
            Predict each fold with `ridge` fitted to the other four, and return the mean squared
            error over all the rows. Would this have rescued 2020-21, the season of REML's blunder?
        """,
        hint="""
            `out = np.arange(len(z)) % 5 == fold` marks a fold, and `~out` the rest. Fit with
            `ridge(z[~out], X[~out], penalty=penalty)`, then call the result's `predict`.
        """,
        explanation="""
            It would not. Of the four penalties tried, cross-validation also prefers the largest.
            The two methods read the same 150 games, and those games really did show little sign
            that the teams differed. A better guard is information from outside them, such as the
            penalties of other seasons.
        """,
        imports="""
            from course_lib.penalised import ridge
            from course_lib.examples.rows import margins
        """,
        solution='''
            def fold_error(X, z, penalty):
                """Return the five-fold mean squared error."""
                errors = np.empty(len(z))
                for fold in range(5):
                    out = np.arange(len(z)) % 5 == fold
                    fit = ridge(z[~out], X[~out], penalty=penalty)
                    errors[out] = fit.predict(X[out]) - z[out]
                return np.mean(errors**2)
        ''',
        demo="""
            data = margins(2021)
            for trial in [1, 5, 25, 250]:
                print(trial, fold_error(data.X[:150], data.z[:150], trial))
        """,
        cases=lambda rng: {
            "150 real games": (*_games(2021, 150), rng.uniform(4, 12)),
            "folds of unequal size": (rng.normal(size=(23, 4)), rng.normal(size=23), 2.0),
            "no penalty": (*_games(2025, 200), 0.0),
        },
        examples={
            "six rows and one column": (
                np.array([[1.0], [-1], [1], [-1], [1], [-1]]),
                np.array([6.0, 0, 4, 2, 8, -2]),
                4.0,
            )
        },
        mistakes=[
            Mistake(
                "using the future",
                "z[~out], X[~out]",
                "z, X",
                "Your fit has seen the games that it predicts, so a penalty of 0 always wins.",
            ),
            Mistake(
                "folds in blocks",
                "% 5 == fold",
                "* 5 // len(z) == fold",
                "Your folds are runs of neighbouring rows. Deal the rows out in turn instead.",
            ),
            Mistake("sum for mean", "np.mean", "np.sum", "That is the total. Return the mean."),
            Mistake(
                "plain mean where weights belong",
                "np.mean(errors**2)",
                "np.mean([np.mean(errors[fold::5] ** 2) for fold in range(5)])",
                "You averaged the five folds' scores, but folds can differ in size. "
                "Count rows equally.",
            ),
            Mistake(
                "penalty not passed",
                ", penalty=penalty",
                "",
                "Your score ignores the penalty. Unless it is given one, ridge chooses its own.",
            ),
            Mistake(
                "intercept left out",
                "fit.predict(X[out])",
                "X[out] @ fit.coefficients",
                "Your predictions leave out the intercept that ridge fitted.",
            ),
        ],
    ),
    Code(
        name="every-county-alike-bug",
        title="Find the bug: every county alike",
        level=2,
        minutes=5,
        prompt="""
            This function should return each county's predicted level, given the readings `z`,
            each home's `county` numbered from 0, and a mixed model's three estimates. But it
            trusts a county of 100 homes no more than a county of one. Mend it.
        """,
        hint=r"A mixed model reports $\sigma^2$. Is that the variance of a county's average?",
        explanation=r"""
            The residual variance that a mixed model prints belongs to one home. A county's
            average has $V_i = \sigma^2/n_i$. The faulty version shrinks every county as if it
            had a single home, which for the radon data is 84% of the way to the mean.
        """,
        solution='''
            def predicted_levels(z, county, mu, sigma2, A):
                """Return the shrunk level of each county, in order."""
                n = np.bincount(county)
                y = np.bincount(county, weights=z) / n
                V = sigma2 / n
                B = V / (V + A)
                return B * mu + (1 - B) * y
        ''',
        demo="""
            data = np.repeat([0, 1], [1, 100])
            print(predicted_levels(np.full(101, 2.5), data, 1.5, 0.53, 0.1))
        """,
        bug="σ² for σ²/n",
        cases=_counties,
        examples={
            "counties of one home and of four": (
                np.array([7.0, 2, 4, 4, 6]),
                np.array([0, 1, 1, 1, 1]),
                1.0,
                8.0,
                4.0,
            )
        },
        mistakes=[
            Mistake(
                "σ² for σ²/n",
                "V = sigma2 / n",
                "V = sigma2",
                "Each county's shrinkage ignores how many homes it has.",
            ),
            Mistake(
                "standard error for variance",
                "sigma2 / n",
                "np.sqrt(sigma2 / n)",
                "You have put a standard error where a variance belongs.",
            ),
            Mistake(
                "B for 1 − B",
                "B * mu + (1 - B) * y",
                "(1 - B) * mu + B * y",
                "Your weights are the wrong way round. When A is 0, what should come back?",
            ),
            Mistake(
                "√n for n",
                "sigma2 / n",
                "sigma2 / n**0.5",
                "It is a standard error that falls with the root of n. How does a variance fall?",
            ),
            Mistake(
                "all homes for the county's",
                "sigma2 / n",
                "sigma2 / len(z)",
                "You counted the homes of all the counties together, so each is still "
                "trusted alike.",
            ),
        ],
    ),
    Choice(
        name="read-a-random-effect",
        title="Read a random effect",
        level=1,
        minutes=2,
        prompt="""
            A mixed model of pupils' scores gives a teacher with a class of four a random effect
            very near zero. Most teachers have 30 pupils, and $\\sigma^2/A$ is 20. What may her
            head teacher conclude?
        """,
        options=[
            Option(
                "She has been shown to be an average teacher.",
                "Work out her B. Could four pupils have moved her far from zero?",
                "shrunk estimate read as proof",
            ),
            Option(
                "Little: the estimate is mostly the target, and she could well be good or poor.",
                "Her own pupils get only a sixth of the weight.",
            ),
            Option(
                "Her effect should be shrunk before anyone uses it.",
                "What has the software already done to her class's average?",
                "shrinking twice",
            ),
        ],
        hint=r"Her shrinkage is $\lambda/(n + \lambda)$, and her posterior variance is $BA$.",
        explanation="""
            Her $B$ is $20/24$, so five sixths of her estimate is the mean of all teachers, and
            five sixths of the prior variance remains. A predicted random effect near zero can
            mean "average" or "we hardly know". Only its interval tells you which.
        """,
    ),
    Code(
        name="worth-the-launch",
        title="Is it worth launching?",
        level=2,
        minutes=6,
        prompt="""
            Tests gave the lifts `y`, with standard errors `se`. The archive says that true lifts
            have mean `mu` and variance `A`. Each launch costs as much as a lift of `cost`. Launch
            every idea that is expected to repay its cost, and return the total expected lift,
            net of the costs.
        """,
        hint="Shrink each lift with its own $B$, subtract the cost, and keep what is positive.",
        explanation="""
            The expected profit on a launch is its posterior mean less its cost, so the decision
            needs no significance level. In the demonstration, the largest measured lift is not
            worth launching and the smallest is: it came from a much more precise test.
        """,
        solution='''
            def launch_profit(y, se, mu, A, cost):
                """Return the expected net lift of the best choice."""
                B = se**2 / (se**2 + A)
                net = B * mu + (1 - B) * y - cost
                return np.sum(net[net > 0])
        ''',
        demo="""
            data = np.array([[4.2, 1.5, 0.9], [2.0, 1.0, 0.3]])
            print(launch_profit(*data, -0.2, 0.25, 0.1))
        """,
        cases=lambda rng: {
            "200 tests": (*_tests(rng, 200), -0.2, 1.0, rng.uniform(0.2, 0.4)),
            "launches that cost nothing": (*_tests(rng, 60), 0.3, 0.5, 0.0),
            "a cost that nothing repays": (*_tests(rng, 10), 0.0, 1.0, 50.0),
        },
        examples={
            "three tests, of which the largest lift is the noisiest": (
                np.array([10.0, 8, 2.5]),
                np.array([4.0, 2, 1]),
                -2.0,
                4.0,
                1.0,
            )
        },
        mistakes=[
            Mistake(
                "standard error for variance",
                "se**2",
                "se",
                "You used standard errors where variances belong.",
            ),
            Mistake(
                "choosing by significance",
                "net > 0",
                "y > 2 * se",
                "You launched the significant ideas. Which ones are expected to pay?",
            ),
            Mistake(
                "choosing by the raw lift",
                "net > 0",
                "y > cost",
                "You chose by the measured lifts, so some launches are expected to lose.",
            ),
            Mistake(
                "shrinking toward zero",
                "B * mu + ",
                "",
                "You shrank toward zero. The target is the archive's mean.",
            ),
            Mistake(
                "B for 1 − B",
                "B * mu + (1 - B) * y",
                "(1 - B) * mu + B * y",
                "Your weights are the wrong way round. A noisy test should count for less.",
            ),
            Mistake(
                "no shrinking",
                "B * mu + (1 - B) * y",
                "y",
                "You took the measured lifts at face value. "
                "What does the archive lead you to expect?",
            ),
            Mistake(
                "launching everything",
                "net[net > 0]",
                "net",
                "Your total includes ideas that are expected to lose. Nobody has to launch them.",
            ),
            Mistake(
                "cost left out of the total",
                "net[net > 0]",
                "net[net > 0] + cost",
                "Your total is the lift before costs. Each launch must be paid for.",
            ),
            Mistake(
                "cost left out of the choice",
                "net > 0",
                "net + cost > 0",
                "You launched every idea that is expected to help. Does each repay its cost?",
            ),
        ],
    ),
    Code(
        name="archive-of-winners",
        title="An archive of winners",
        level=3,
        minutes=8,
        prompt="""
            Some firms write up only their successes. Take the `m` tests with the largest
            `y / se`, and return two totals of their shrunk lifts: first from a fit to all the
            tests, then from a fit to those `m` alone. Use `shrink` with `method="reml"`.
        """,
        hint="`np.argsort(y / se)[-m:]` finds the winners. Select after fitting, then before.",
        explanation="""
            Fitted to the winners alone, the model learns that a typical idea is a triumph, and
            shrinks toward that. The second total is several times the first in the demonstration,
            where the true lifts average zero. Shrinking undoes selection only if the prior was
            learnt from everything that could have been selected. Keep the failures.
        """,
        imports="from course_lib import shrink",
        solution='''
            def two_archives(y, se, m):
                """Return the winners' shrunk total, fitted both ways."""
                top = np.argsort(y / se)[-m:]
                whole = shrink(y, se=se, method="reml")
                part = shrink(y[top], se=se[top], method="reml")
                return whole.estimate[top].sum(), part.estimate.sum()
        ''',
        demo="""
            data = np.random.default_rng(1).normal(0, np.hypot(0.5, 1), 1000)
            print(two_archives(data, np.ones(1000), 20))
        """,
        cases=lambda rng: {
            "20 winners of 200": (*_tests(rng, 200), 20),
            "5 winners of 60": (*_tests(rng, 60), 5),
            "an archive that keeps everything": (*_tests(rng, 30), 30),
        },
        examples={
            "4 winners of 7": (
                np.array([9.0, -6, 10, 2, 3, 12, 4]),
                np.array([2.0, 2, 4, 1, 1, 2, 4]),
                4,
            )
        },
        mistakes=[
            Mistake(
                "choosing by the raw lift",
                "argsort(y / se)",
                "argsort(y)",
                "You took the largest lifts. The winners are the largest in standard errors.",
            ),
            Mistake(
                "standard error for variance",
                "se=se",
                "variance=se",
                "You passed standard errors as variances. Name the argument.",
            ),
            Mistake(
                "default method",
                ', method="reml"',
                "",
                "Those totals come from shrink's default method. Ask both fits for REML.",
            ),
            Mistake(
                "lowest for highest",
                "[-m:]",
                "[:m]",
                "You took the worst tests. argsort puts the smallest first.",
            ),
            Mistake(
                "losers counted as winners",
                "argsort(y / se)",
                "argsort(np.abs(y / se))",
                "You ranked by size alone, so a clear failure can count as a winner.",
            ),
            Mistake(
                "all tests in the total",
                "whole.estimate[top]",
                "whole.estimate",
                "Your first total covers every test. Fit to them all, but add up only the winners.",
            ),
        ],
    ),
    Written(
        name="no-flat-directions",
        title="No flat directions",
        level=2,
        minutes=7,
        prompt=r"""
            Let $q$ be an eigenvector of $C$ with eigenvalue $c$. Show that it is also an
            eigenvector of $B\,mI + (1 - B)\,C$, and find its eigenvalue. With 8 batters and 10
            columns, why can the shrunk matrix be inverted when $C$ cannot?
        """,
        hint="Multiply the matrix by $q$. How many directions can 8 centred rows span?",
        explanation=r"""
            Since $Iq = q$ and $Cq = cq$, the product is $q$ times

            $$
            Bm + (1 - B)\,c .
            $$

            The eigenvalues of $C$ add up to the sum of its diagonal, so $m$ is their mean. Each
            one is therefore shrunk toward the mean of them all, like a batting average, and the
            directions stay as they were.

            Eight centred rows add to zero, so they span at most seven directions, and at least
            three eigenvalues of $C$ are zero. But no eigenvalue of $C$ is negative, so every
            shrunk one is at least $Bm$. If $B$ and $m$ are positive, the matrix has an inverse.
        """,
        rubric={
            r"Multiplies by $q$, and finds the eigenvalue $Bm + (1 - B)\,c$.": 1,
            "Says that 8 rows span too few directions, so $C$ has zero eigenvalues.": 0.5,
            "Says that every shrunk eigenvalue is at least $Bm > 0$, so there is an inverse.": 0.5,
        },
    ),
    Choice(
        name="metres-or-kilometres",
        title="Metres or kilometres",
        level=2,
        minutes=3,
        prompt="""
            A ridge regression predicts house prices from several columns, one of them the
            distance to a station in metres. You change that column to kilometres, and keep the
            same penalty. What happens to the part that distance plays in the predictions?
        """,
        options=[
            Option(
                "Nothing, since the coefficient grows to make up for it.",
                "That is so for least squares. What does the larger coefficient now cost?",
                "units do not matter",
            ),
            Option(
                "It is shrunk less, since the column's numbers are smaller.",
                "The penalty is charged on the coefficient, and not on the column.",
                "penalty on the column",
            ),
            Option(
                "It is shrunk more, since the same effect needs a larger coefficient.",
                "The same effect now costs a million times as much.",
            ),
        ],
        hint="A price per kilometre is how many times a price per metre?",
        explanation="""
            The coefficient must be a thousand times larger to say the same thing, and the penalty
            charges for its square. In our terms, its $V$ has grown a millionfold while $A$ has
            stayed put, so its $B$ rises.
        """,
    ),
    Code(
        name="shrink-the-correlations",
        title="A shrinkage that ignores units",
        level=3,
        minutes=8,
        prompt="""
            Build the repair from scratch, for a given `B`. Return the covariance matrix whose
            variances are those of the columns of `rows`, with divisor $n$, and whose correlations
            are the sample's, moved the fraction `B` of the way to zero. Then check that changing
            one column's units changes only its own row and column.
        """,
        hint="If the variances stay put, what happens to a covariance when its correlation halves?",
        explanation=r"""
            A covariance is a correlation times two standard deviations, so each entry off the
            diagonal is simply multiplied by $1 - B$. Standardising has changed the target from
            $mI$ to the diagonal of $C$. The price is that the variances are no longer shrunk.
        """,
        imports="from course_lib.examples.rows import regulars",
        solution='''
            def damp_correlations(rows, B):
                """Return the covariance with its correlations shrunk."""
                C = np.cov(rows.T, ddof=0)
                target = np.diag(np.diag(C))
                return B * target + (1 - B) * C
        ''',
        demo="""
            data = regulars()[:20, [0, 5, 10]]
            print(damp_correlations(data, 0.3))
        """,
        cases=lambda rng: {
            "hits, home runs and at-bats": (regulars()[:20, [0, 5, 10]], rng.uniform(0.2, 0.4)),
            "more columns than rows": (rng.normal(3, 1, (4, 6)), 0.7),
            "complete shrinking": (rng.normal(0, [1, 5], (9, 2)), 1.0),
        },
        examples={
            "four rows, two columns and B = 0.25": (
                np.array([[1.0, 0], [1, 4], [3, 4], [3, 8]]),
                0.25,
            )
        },
        mistakes=[
            Mistake(
                "one variance for unlike columns",
                "np.diag(np.diag(C))",
                "np.diag(C).mean() * np.eye(len(C))",
                "You pulled the variances toward each other. Each should stay as it was.",
            ),
            Mistake("n − 1 for n", "ddof=0", "ddof=1", "Check the divisor that np.cov uses."),
            Mistake(
                "B for 1 − B",
                "B * target + (1 - B) * C",
                "(1 - B) * target + B * C",
                "Your weights are the wrong way round. At B = 1, no correlation should be left.",
            ),
            Mistake(
                "variances shrunk too",
                "B * target + ",
                "",
                "Your variances have shrunk along with the covariances. "
                "Each should stay as it was.",
            ),
            Mistake(
                "identity for the target",
                "np.diag(np.diag(C))",
                "np.eye(len(C))",
                "You pulled the variances toward 1. Each should stay as it was.",
            ),
            Mistake(
                "correlation for covariance",
                "np.cov(rows.T, ddof=0)",
                "np.corrcoef(rows.T)",
                "That is a matrix of correlations. Put the columns' units back.",
            ),
        ],
    ),
]
