"""Exercises for "How do I use it tomorrow?"."""

import numpy as np

from course_lib import datasets
from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written
from course_lib.exercises.code import Cases


def _rows(rng: np.random.Generator) -> Cases:
    homes = datasets.columns("radon_minnesota")
    county = np.unique(homes["county"], return_inverse=True)[1]
    mixed = rng.permutation(np.repeat(np.arange(4), [2, 3, 5, 9]))
    return {
        "the radon readings": (homes["log_radon"], county),
        "rows in no order": (rng.normal(3 * mixed, 2), mixed),
        "a group with one row": (rng.normal(size=6), np.array([0, 0, 0, 1, 2, 2])),
    }


def _ratios(rng: np.random.Generator, k: int, centre: float) -> tuple[np.ndarray, np.ndarray]:
    y, factor = centre * rng.uniform(0.5, 2, k), rng.uniform(1.2, 3, k)
    return y / factor, y * factor


_UNSQUARED = "That is a standard error. V is in squared units."
_CENTRED = "You centred the differences. With no shift between halves, their true mean is known."

EXERCISES: list[Exercise] = [
    Code(
        name="pool-the-rows",
        title="Pool the rows",
        level=2,
        minutes=7,
        prompt="""
            `z` holds one measurement a row, and `group` holds each row's group as a whole number
            from 0 to k − 1. Return the k sampling variances of the groups' averages, in that
            order, using one pooled σ². A group may have a single row.
        """,
        hint="`np.bincount(group)` counts the rows, and `np.bincount(group, z)` adds them up.",
        explanation=r"""
            `y[group]` sets each row beside its own group's average. A group with one row adds
            nothing to the squares and nothing to $N - k$, yet still gets a variance, borrowed
            from the others.
        """,
        solution='''
            def pooled_v(z, group):
                """Return V for each group's average."""
                n = np.bincount(group)
                y = np.bincount(group, z) / n
                squares = np.sum((z - y[group]) ** 2)
                sigma2 = squares / (len(z) - len(n))
                return sigma2 / n
        ''',
        demo="""
            data = np.array([4.0, 6, 8, 1, 3, 9])
            print(pooled_v(data, np.array([0, 0, 0, 1, 1, 2])))
        """,
        cases=_rows,
        examples={
            "groups of four rows, two rows and one": (
                np.array([4.0, 1, 8, 5, 6, 6, 12]),
                np.array([0, 1, 0, 1, 0, 0, 2]),
            )
        },
        mistakes=[
            Mistake(
                "σ² for σ²/n",
                "sigma2 / n",
                "sigma2 + 0 * n",
                "That is the variance of one row. An average is steadier.",
            ),
            Mistake(
                "spread between groups for V",
                "y[group]",
                "z.mean()",
                "Your squares include the real differences between the groups.",
            ),
            Mistake(
                "no allowance for the averages",
                "(len(z) - len(n))",
                "len(z)",
                "Your σ² is too small. How many averages were fitted to these rows?",
            ),
            Mistake(
                "one average allowed for",
                "len(n))",
                "1)",
                "Your divisor allows for one fitted average. How many does a pooled σ² need?",
            ),
            Mistake(
                "all rows for the group's",
                "sigma2 / n",
                "sigma2 / len(z)",
                "That is V for the average of all the rows. Each group has its own number of them.",
            ),
            Mistake(
                "√n for n",
                "sigma2 / n",
                "sigma2 / n**0.5",
                "It is a standard error that falls with the root of n. How does a variance fall?",
            ),
        ],
    ),
    Number(
        name="v-for-an-experiment",
        title="V for an experiment",
        level=1,
        minutes=3,
        prompt="""
            One row of your table is an experiment. Its 50 treated customers spent £4 more on
            average than its 100 controls. Under "SD" it gives £20 for the treated and £10 for the
            controls. What is $V$ for the difference, in squared pounds?
        """,
        hint="Find the variance of each average. The two are independent.",
        explanation="""
            The averages have variances $400/50$ and $100/100$. Variances add even when the
            averages are subtracted, so $V$ = <answer>. The £4 plays no part.
        """,
        answer=lambda: 20**2 / 50 + 10**2 / 100,
        tolerance=0.05,
        mistakes={
            "standard error for variance": (lambda: np.sqrt(400 / 50 + 1), _UNSQUARED),
            "σ² for σ²/n": (lambda: 20**2 + 10**2, "Those SDs describe single customers."),
            "variances subtracted": (
                lambda: 400 / 50 - 1,
                "Noise in the controls cannot make the difference more precise.",
            ),
            "standard deviation for variance": (
                lambda: 20 / 50 + 10 / 100,
                "That comes from using the SDs where variances belong.",
            ),
            "standard errors added": (
                lambda: (20 / 50**0.5 + 10 / 100**0.5) ** 2,
                "That is the square of a sum of standard errors. It is variances that add.",
            ),
            "arms mixed": (
                lambda: 400 / 100 + 100 / 50,
                "Each average has its own SD and its own size. "
                "Did you pool the SDs, or swap the sizes?",
            ),
        },
    ),
    Code(
        name="v-from-any-limits",
        title="Limits at any level",
        level=1,
        minutes=4,
        prompt="""
            The arrays `low` and `high` are symmetric normal confidence limits at the given
            `level`, such as 0.9. Return each group's V. `NormalDist().inv_cdf(p)` is the point
            with probability `p` below it.
        """,
        hint="A 90% interval leaves 5% in each tail.",
        explanation="""
            The width is twice the normal quantile times the standard error. Reading 90% limits
            as 95% ones makes $V$ about 30% too small, so look for the level in the footnotes.
        """,
        imports="from statistics import NormalDist",
        solution='''
            def v_from_limits(low, high, level):
                """Return V for each pair of limits."""
                z = NormalDist().inv_cdf((1 + level) / 2)
                return ((high - low) / (2 * z)) ** 2
        ''',
        demo="""
            data = np.array([-1.0, 2.0])
            print(v_from_limits(data, data + 6, 0.9))
        """,
        cases=lambda rng: {
            "90% limits": (rng.uniform(0, 1, 5), rng.uniform(6, 9, 5), 0.9),
            "limits on both sides of zero": (-rng.uniform(1, 2, 4), rng.uniform(4, 6, 4), 0.8),
            "99% limits": (rng.uniform(10, 20, 3), rng.uniform(40, 60, 3), 0.99),
        },
        examples={
            "90% limits of −1 to 5 and of 2 to 12": (np.array([-1.0, 2]), np.array([5.0, 12]), 0.9)
        },
        mistakes=[
            Mistake("standard error for variance", " ** 2", "", _UNSQUARED),
            Mistake(
                "width for half-width",
                "(2 * z)",
                "z",
                "Your standard error is twice what it should be. The width spans both arms.",
            ),
            Mistake(
                "one tail",
                "(1 + level) / 2",
                "level",
                "Your quantile leaves all of 1 − level in one tail. How much belongs in each?",
            ),
            Mistake(
                "1.96 at every level",
                "NormalDist().inv_cdf((1 + level) / 2)",
                "1.96",
                "You read them all as 95% limits. The multiplier depends on the level.",
            ),
            Mistake(
                "multiplied by the quantile",
                "/ (2 * z)",
                "/ 2 * z",
                "Your half-width is multiplied by the normal quantile. "
                "Check your algebra and brackets.",
            ),
        ],
    ),
    Code(
        name="lopsided-bug",
        title="Find the bug: lopsided limits",
        level=2,
        minutes=4,
        prompt="""
            `low` and `high` are 95% limits for some ratios, 1.96 standard errors each way on the
            log scale. This should return V for each natural log ratio. Yet its answers change
            when the ratios are given as percentages. Mend it.
        """,
        hint="Is the logarithm of a difference the difference of the logarithms?",
        explanation="""
            Take logarithms first, and then the width. That is the logarithm of `high / low`, in
            which the units cancel.
        """,
        solution='''
            def v_of_log(low, high):
                """Return V for each log ratio."""
                width = np.log(high / low)
                return (width / (2 * 1.96)) ** 2
        ''',
        demo="""
            data = np.array([0.5, 0.8])
            print(v_of_log(data, 4 * data))
            print(v_of_log(100 * data, 400 * data))
        """,
        bug="logarithm of the width",
        cases=lambda rng: {
            "ratios near 1": _ratios(rng, 6, 1),
            "rates in the hundreds": _ratios(rng, 4, 250),
            "very small ratios": _ratios(rng, 3, 0.01),
        },
        examples={"limits of 0.5 to 2 and of 1 to 10": (np.array([0.5, 1]), np.array([2.0, 10]))},
        mistakes=[
            Mistake(
                "logarithm of the width",
                "high / low",
                "high - low",
                "The width is measured before the change of scale.",
            ),
            Mistake(
                "width on the wrong scale",
                "np.log(high / low)",
                "high - low",
                "That is a variance for the ratio itself, and we are shrinking its logarithm.",
            ),
            Mistake(
                "common logarithm",
                "np.log(",
                "np.log10(",
                "That is V for a logarithm to base 10. We want the natural one.",
            ),
            Mistake(
                "no logarithm",
                "np.log(high / low)",
                "high / low",
                "The units now cancel, but your width is not on the log scale.",
            ),
            Mistake(
                "exact quantile for 1.96",
                "1.96",
                "1.959964",
                "Your method is right, but these limits were made with 1.96 itself. Use that.",
            ),
        ],
    ),
    Code(
        name="v-from-successes",
        title="V from successes",
        level=1,
        minutes=4,
        prompt="""
            Group i has `x[i]` successes in `n[i]` trials. Return V for each group's proportion,
            using the proportion among all the trials together.
        """,
        hint="Add up the successes and the trials before you divide.",
        explanation="""
            With one pooled proportion, only the number of trials sets a group's noise. A group
            with no successes in three trials is then rightly the least trusted.
        """,
        solution='''
            def v_of_proportion(x, n):
                """Return V for each x / n."""
                p = x.sum() / n.sum()
                return p * (1 - p) / n
        ''',
        demo="""
            data = np.array([3, 40, 200])
            print(v_of_proportion(np.array([0, 12, 50]), data))
        """,
        cases=lambda rng: {
            "a group with no successes": (np.array([0, 12, 50]), np.array([3, 40, 200])),
            "a group with no failures": (np.array([2, 5, 9, 30]), np.array([2, 10, 30, 90])),
            "eight groups": (rng.integers(1, 10, 8), rng.integers(10, 60, 8)),
        },
        examples={"0 of 4, 2 of 16 and 6 of 20": (np.array([0, 2, 6]), np.array([4, 16, 20]))},
        mistakes=[
            Mistake(
                "zero variance from no successes",
                "x.sum() / n.sum()",
                "x / n",
                "You used each group's own proportion. What does that give for 0 of 3?",
            ),
            Mistake(
                "plain mean where weights belong",
                "x.sum() / n.sum()",
                "np.mean(x / n)",
                "Your pooled proportion counts a tiny group as much as a large one.",
            ),
            Mistake("variance of the count", "p) / n", "p) * n", "That is V for x, not x / n."),
            Mistake(
                "all trials for the group's",
                "p) / n",
                "p) / n.sum()",
                "That is V for the pooled proportion. Each group has its own number of trials.",
            ),
            Mistake(
                "Poisson for binomial",
                " * (1 - p)",
                "",
                "Your V is too large where successes are common. "
                "What should it be if none can fail?",
            ),
        ],
    ),
    Code(
        name="v-from-exposure",
        title="V from exposure",
        level=2,
        minutes=4,
        prompt="""
            Ward i had `x[i]` falls in `days[i]` bed-days. Take the counts to be Poisson, at the
            rate of all the wards together. Return V for each ward's falls *per 1,000 bed-days*.
        """,
        hint="A Poisson count's variance is its mean. Measure exposure in thousands first.",
        explanation="""
            With exposure $t$, the count has variance rate × $t$. Dividing the count by $t$ divides
            its variance by $t^2$. A rate that is 1,000 times larger has a million times the
            variance, and changing the units first takes care of that.
        """,
        solution='''
            def v_of_rate(x, days):
                """Return V for each rate per 1,000 bed-days."""
                t = days / 1000
                rate = x.sum() / t.sum()
                return rate / t
        ''',
        demo="""
            data = np.array([500, 2000, 7500])
            print(v_of_rate(np.array([0, 11, 29]), data))
        """,
        cases=lambda rng: {
            "a ward with no falls": (np.array([0, 11, 29]), np.array([500, 2000, 7500])),
            "nine wards": (rng.integers(1, 30, 9), rng.uniform(400, 9000, 9)),
            "tiny exposures": (rng.integers(1, 4, 4), rng.uniform(20, 90, 4)),
        },
        examples={
            "0, 8 and 18 falls in 500, 2,000 and 4,000 bed-days": (
                np.array([0, 8, 18]),
                np.array([500.0, 2000, 4000]),
            )
        },
        mistakes=[
            Mistake(
                "zero variance from no successes",
                "x.sum() / t.sum()",
                "x / t",
                "You used each ward's own rate, so a ward with no falls would have no noise.",
            ),
            Mistake("variance in the wrong units", "days / 1000", "days", "That is per bed-day."),
            Mistake("variance of the count", "rate / t", "rate * t", "That is V for the count."),
            Mistake(
                "units changed once",
                "rate / t",
                "rate / days",
                "Your V is 1,000 times too small. "
                "If a rate is scaled up, what happens to its variance?",
            ),
            Mistake(
                "plain mean where weights belong",
                "x.sum() / t.sum()",
                "np.mean(x / t)",
                "Your pooled rate counts a tiny ward as much as a large one.",
            ),
            Mistake(
                "binomial for Poisson",
                "rate / t",
                "rate * (1 - rate / 1000) / t",
                "That is binomial, with each bed-day as a trial. Take the counts to be Poisson.",
            ),
        ],
    ),
    Code(
        name="v-from-two-halves",
        title="V from two halves",
        level=3,
        minutes=8,
        prompt="""
            Sometimes no formula is to be trusted, but you can measure twice. `a` and `b` are each
            group's averages over two independent halves of its data, all equally noisy, with no
            shift between halves. Return one number: the unbiased estimate of V for `(a + b) / 2`
            that is a multiple of the mean of the squared differences.
        """,
        hint="Each half has variance 2V. What is left of the true mean in `a - b`?",
        explanation="""
            The true mean cancels, leaving noise with variance $2V + 2V$. Compare the answer with
            your formula's. If the halves are different months and this is much larger, the
            formula is missing luck that lasts for a while.
        """,
        solution='''
            def v_from_halves(a, b):
                """Return V for the average of the two halves."""
                return np.mean((a - b) ** 2) / 4
        ''',
        demo="""
            data = np.array([10.0, 14, 9, 20])
            print(v_from_halves(data, np.array([12, 11, 10, 20])))
        """,
        cases=lambda rng: {
            "30 groups": tuple(rng.normal(rng.normal(100, 5, 30), 3, (2, 30))),
            "four groups": tuple(rng.normal(size=(2, 4))),
            "halves that agree": (np.arange(5.0), np.arange(5.0)),
        },
        examples={"three groups": (np.array([10.0, 14, 9]), np.array([8.0, 10, 11]))},
        mistakes=[
            Mistake("V for one half", "/ 4", "/ 2", "That is the variance of one half alone."),
            Mistake("V for the difference", " / 4", "", "That is the variance of a − b."),
            Mistake(
                "sum for mean",
                "np.mean",
                "np.sum",
                "You added over the groups, so your V grows with their number.",
            ),
            Mistake("differences centred", "np.mean((a - b) ** 2)", "np.var(a - b)", _CENTRED),
            Mistake(
                "differences centred", "np.mean((a - b) ** 2)", "np.var(a - b, ddof=1)", _CENTRED
            ),
        ],
    ),
    Choice(
        name="three-silent-checks",
        title="Three silent checks",
        level=2,
        minutes=3,
        prompt="""
            You shrink 40 shops' satisfaction scores, from one row a visit. No shop moves more than
            2% of the way, and no check raises an alarm. Most visits are by a few regular
            customers. What should you do next?
        """,
        options=[
            Option(
                "Publish: the checks show that V is right.",
                "What would noise that you had not declared look like to the checks?",
                "silence as proof",
            ),
            Option(
                "Use the variance of the 40 scores for V, to get more shrinking.",
                "That includes whatever really differs between the shops.",
                "spread between groups for V",
            ),
            Option(
                "Average each customer's visits to a shop, and fit those rows.",
                "Customers are nearer to independent than visits are, so V will be more honest.",
            ),
            Option(
                "Hide a random half of the visits, and trust the fit if it predicts them.",
                "Whose visits would be in both halves?",
                "test shares the noise",
            ),
        ],
        hint="How many independent opinions does a shop really have?",
        explanation="""
            Counting one customer many times makes $V$ too small. The model credits the missing
            noise to $A$, and finds nothing amiss.
        """,
    ),
    Written(
        name="plan-for-the-clinics",
        title="Plan an analysis",
        level=3,
        minutes=10,
        prompt="""
            A manager sends each of 60 clinics' percentage of missed appointments for last year,
            and wants to penalise the worst five. In a short paragraph, say what else you would
            ask for, how you would fit and test, and what you would send back.
        """,
        hint="Go down the rubric. Can you find V from a percentage?",
        explanation="""
            Ask for the numbers booked and missed, for two years, and whether the same patients
            recur: if so, a binomial $V$ is too small. Choose covariates in advance, such as the
            kind of clinic. Fit the first year as successes and trials, follow up the alarms, and
            predict the second, against the raw rates and one overall rate. Then refit to the latest
            year, and send estimates with intervals for their ranks. Say how many clinics could be
            among the worst five, and that a high true rate may reflect a clinic's patients more
            than its staff.
        """,
        rubric={
            "Asks for the counts behind the percentages, and a second year or covariates.": 1,
            "Fits a model for counts that shrinks the rates, and checks its assumptions.": 0.5,
            "Tests it on data held back, against the raw rates or one overall rate.": 0.5,
            "Sends estimates with uncertain ranks, and cautions against penalising five.": 1,
        },
    ),
]
