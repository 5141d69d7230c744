"""Exercises for "What about 0 for 3?"."""

import numpy as np

from course_lib.datasets import columns
from course_lib.examples.counts import batters
from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written
from course_lib.exercises.code import Cases


def _tables(rng: np.random.Generator) -> Cases:
    n = rng.integers(5, 90, 25)
    return {
        "home runs in 2019": batters(2019, "home_runs")[1:3],
        "25 very different groups": (rng.binomial(n, rng.uniform(0.1, 0.9, 25)), n),
        "some records of 0 or n": (np.array([0, 2, 0, 9, 30]), np.array([3, 2, 12, 20, 41])),
    }


def _funnels(rng: np.random.Generator) -> Cases:
    cities, n = columns("toxoplasmosis"), rng.integers(10, 900, 200)
    return {
        "the 34 cities": (cities["positive"], cities["tested"], 1.96),
        "200 groups that differ": (rng.binomial(n, rng.beta(20, 60, 200)), n, 3.0),
        "one large group unlike the rest": (
            np.array([0, 4, 3, 5, 4, 100]),
            np.array([2, 5, 6, 6, 5, 1000]),
            2.0,
        ),
    }


EXERCISES: list[Exercise] = [
    Number(
        name="add-imaginary-trials",
        title="A perfect start",
        level=1,
        minutes=2,
        prompt=r"""
            A basketball player makes her first 10 free throws. Her league has $\mu = 0.75$ and
            $M = 30$. What is your estimate of her true rate? Give three decimals.
        """,
        hint="How many of her 30 imaginary throws went in?",
        explanation="""
            Add 22.5 imaginary successes in 30 throws to her 10 in 10, and $32.5/40$ = <answer>.
            Equally, $B = 30/40$, so she gives up three quarters of her lead over the league.
        """,
        answer=lambda: (10 + 30 * 0.75) / 40,
        tolerance=0.001,
        mistakes={
            "B for 1 − B": (
                lambda: 0.25 * 0.75 + 0.75,
                "You gave her 10 real throws more weight than the 30 imaginary ones.",
            ),
            "zero variance": (
                lambda: 1.0,
                "A perfect record has a textbook variance of zero, but ten throws prove little.",
            ),
            "no imaginary successes": (
                lambda: 10 / 40,
                "That is 10/40, the share of her throws that are real. How many of the imaginary "
                "ones go in?",
            ),
            "record ignored": (
                lambda: 0.75,
                "That is the league's rate, and also her B. Her 10 real throws should lift her "
                "estimate above it.",
            ),
            "equal weights": (
                lambda: (1 + 0.75) / 2,
                "That is halfway between her rate and the league's, but 10 throws weigh less than "
                "30.",
            ),
        },
    ),
    Code(
        name="beta-from-moments",
        title="Turn a belief into a beta",
        level=1,
        minutes=4,
        prompt="""
            A scout says that true rates in a league have mean `mean` and standard deviation `sd`.
            Return the parameters `(a, b)` of the beta distribution that agrees with her.
        """,
        hint=r"Solve $A = \mu(1 - \mu)/(M + 1)$ for $M$, and share $M$ between $a$ and $b$.",
        explanation="""
            A mean of .250 and a standard deviation of .025 are worth 299 at-bats. Halve the
            standard deviation and $M$ roughly quadruples: the more alike the players, the more
            evidence it takes to set one apart.
        """,
        solution='''
            def beta_parameters(mean, sd):
                """Return (a, b) for a beta with this mean and sd."""
                M = mean * (1 - mean) / sd**2 - 1
                return M * np.array([mean, 1 - mean])
        ''',
        demo="print(beta_parameters(0.250, 0.025))",
        cases=lambda rng: {
            "batting averages": (rng.uniform(0.24, 0.27), 0.025),
            "a rare event": (0.02, rng.uniform(0.005, 0.01)),
            "rates spread evenly from 0 to 1": (0.5, 12**-0.5),
        },
        examples={
            "a mean of 0.2 and an sd of 0.1": (0.2, 0.1),
        },
        mistakes=[
            Mistake(
                "standard error for variance",
                "sd**2",
                "sd",
                "You used a standard deviation where the variance A belongs.",
            ),
            Mistake(
                "M + 1 for M",
                "**2 - 1",
                "**2",
                "Your a + b is 1 too large. Is a beta's variance over a + b, or a + b + 1?",
            ),
            Mistake(
                "M + 2 for M",
                "**2 - 1",
                "**2 + 1",
                "Your a + b is 2 too large. Check a sign in solving for it.",
            ),
            Mistake(
                "a for b",
                "[mean, 1 - mean]",
                "[1 - mean, mean]",
                "Your a and b have changed places. Which of them counts successes?",
            ),
        ],
    ),
    Code(
        name="chance-of-a-count",
        title="The chance of a drought",
        level=2,
        minutes=6,
        prompt="""
            A player has `x` home runs in `n` at-bats, in a league with parameters `mu` and `M`.
            Return the probability that he hits none in his next `m` at-bats. Allow for the fact
            that you do not know his true rate.
        """,
        hint="""
            Update $a$ and $b$ with his record. Then take the $m$ at-bats one at a time: each
            failure adds 1 to $b$ before the next.
        """,
        explanation="""
            This is the beta-binomial probability of zero, with the posterior as its beta. Each
            failure makes the next a little more likely, because it lowers our opinion of him. So
            a drought is more probable than it would be if his rate were known to equal our
            estimate. For Cust's 11 in 170, the chance of none in 100 is 1.2%, against 0.6%.
        """,
        solution='''
            def drought(x, n, mu, M, m):
                """Return the chance of no successes in m more trials."""
                a, b = M * mu + x, M * (1 - mu) + n - x
                j = np.arange(m)
                return np.prod((b + j) / (a + b + j))
        ''',
        demo="print(drought(11, 170, 0.029, 115, 100))",
        cases=lambda rng: {
            "a slugger": (int(rng.integers(8, 15)), 170, 0.029, 115.0, 100),
            "a newcomer with no record": (0, 0, 0.25, rng.uniform(5, 20), 4),
            "a single further trial": (2, 3, 0.4, 6.0, 1),
        },
        examples={
            "1 for 3, and two more at-bats": (1, 3, 0.25, 4.0, 2),
        },
        mistakes=[
            Mistake(
                "rate treated as known",
                "np.arange(m)",
                "np.zeros(m)",
                "You used one fixed rate for all m at-bats. Each failure is evidence too.",
            ),
            Mistake(
                "trials for failures",
                "+ n - x",
                "+ n",
                "You added all his at-bats to b, which counts only failures.",
            ),
            Mistake(
                "record ignored",
                "M * mu + x, M * (1 - mu) + n - x",
                "M * mu, M * (1 - mu)",
                "His record makes no difference to your answer. Update a and b with it.",
            ),
            Mistake(
                "a failure too soon",
                "np.arange(m)",
                "np.arange(1, m + 1)",
                "Your b is one too large throughout. How many new failures come before the first "
                "of the m at-bats?",
            ),
        ],
    ),
    Code(
        name="arcsine-round-trip",
        title="There and back by arcsine",
        level=2,
        minutes=6,
        prompt="""
            Write the arcsine shortcut with $c = 1/4$, for arrays of successes `x` and trials `n`.
            Shrink with $V_i = 1/(4n_i)$ and the default method of `shrink`, and return estimates
            of the true rates.
        """,
        hint="Add $c$ successes and $c$ failures. After shrinking, undo the arcsine and the root.",
        explanation="""
            On the new scale a group's variance depends on its size alone, so a record of 0 or $n$
            causes no trouble. And $\\sin^2$ cannot leave the range from 0 to 1, so the estimates
            are always possible rates.
        """,
        imports="""
            from course_lib import shrink
            from course_lib.examples.counts import batters
        """,
        solution='''
            def by_arcsine(x, n):
                """Return shrunk rates, by way of the arcsine scale."""
                z = np.arcsin(np.sqrt((x + 0.25) / (n + 0.5)))
                estimate = shrink(z, 1 / (4 * n)).estimate
                return np.sin(estimate) ** 2
        ''',
        demo="""
            data = batters(2019, "home_runs")
            print(by_arcsine(data.x, data.n))
        """,
        cases=_tables,
        examples={
            "four groups, one with no successes": (
                np.array([0, 2, 5, 15]),
                np.array([4, 10, 10, 20]),
            ),
        },
        mistakes=[
            Mistake("no quarter", "(x + 0.25) / (n + 0.5)", "x / n", "That is the plain arcsine."),
            Mistake(
                "left on the arcsine scale",
                "np.sin(estimate) ** 2",
                "estimate",
                "Those are angles. Turn them back into rates.",
            ),
            Mistake(
                "σ² for σ²/n",
                "1 / (4 * n)",
                "1 / 4",
                "You gave every group the variance of a single trial.",
            ),
            Mistake(
                "standard error for variance",
                "1 / (4 * n)",
                "1 / np.sqrt(4 * n)",
                "The second argument of shrink is a variance.",
            ),
            Mistake(
                "c for 2c",
                "n + 0.5",
                "n + 0.25",
                "A quarter of a success and a quarter of a failure add how many trials?",
            ),
            Mistake(
                "root not undone",
                "np.sin(estimate) ** 2",
                "np.sin(estimate)",
                "Those are the square roots of the rates. One step is still to be undone.",
            ),
            Mistake(
                "n on top",
                "1 / (4 * n)",
                "1 / 4 * n",
                "Your variances grow with n. Check your brackets.",
            ),
            Mistake(
                "another method",
                ").estimate",
                ', method="moments").estimate',
                "Those come from the method of moments. Use the default method of shrink.",
            ),
        ],
    ),
    Choice(
        name="when-the-shortcut-fails",
        title="Choose your model",
        level=1,
        minutes=2,
        prompt="For which job is the normal shortcut, with a pooled variance, least safe?",
        options=[
            Option(
                "Estimating batting averages, when some players are 0 for 3.",
                "The pooled variance is not zero, and those players are shrunk almost all the way.",
                "zero variance",
            ),
            Option(
                "Intervals for pass rates near 50%, in schools of 200 pupils.",
                "That is where a binomial is most nearly normal, and its variance most constant.",
                "normal never fits counts",
            ),
            Option(
                "Intervals for a rare side effect, whose rate differs tenfold between clinics.",
                "The posteriors are lopsided, and one variance cannot suit every clinic.",
            ),
        ],
        hint="When does $\\theta(1 - \\theta)$ differ most from group to group?",
        explanation=r"""
            For a rare event, $\theta(1 - \theta)$ is nearly $\theta$, so a tenfold difference in
            rates is a tenfold difference in variances. A pooled variance makes intervals too long
            for the safest clinics, where they may go below zero, and too short for the worst.
        """,
    ),
    Code(
        name="exposure-bug",
        title="Find the bug: accidents on the road",
        level=2,
        minutes=5,
        prompt="""
            True accident rates on a region's roads have a gamma distribution with mean `mu` and
            variance `A`. This function should return each road's posterior mean rate. But its
            answers change their meaning if traffic is measured in another unit. Mend it.
        """,
        hint="$M$ is added to an exposure, so it must have the units of one.",
        explanation=r"""
            The gamma has mean $\mu$ and variance $\mu/M$, so $M = \mu/A$. The faulty line found
            the shape, $M\mu$, which is the imaginary number of *accidents*. Changing the units
            and seeing whether the answer follows is a cheap test of any formula.
        """,
        solution='''
            def road_rates(events, exposure, mu, A):
                """Return each road's posterior mean rate."""
                M = mu / A
                return (events + M * mu) / (exposure + M)
        ''',
        demo="""
            data = np.array([0, 3, 40]), np.array([0.5, 1.0, 25.0])
            print(road_rates(*data, 2.0, 0.5))
        """,
        bug="shape for rate",
        cases=lambda rng: {
            "six roads": (rng.poisson(5, 6), rng.uniform(1, 4, 6), 2.0, 0.5),
            "no accidents at all": (np.zeros(3), np.array([10.0, 100.0, 1e4]), 0.01, 1e-4),
            "very high rates": (rng.poisson(30, 4), rng.uniform(0.1, 0.2, 4), 200.0, 900.0),
        },
        examples={
            "three roads": (np.array([0, 4, 22]), np.array([1.0, 4, 6]), 2.0, 0.5),
        },
        mistakes=[
            Mistake(
                "shape for rate",
                "mu / A",
                "mu**2 / A",
                "It takes an imaginary number of accidents for an imaginary exposure.",
            ),
            Mistake(
                "beta for gamma",
                "mu / A",
                "mu * (1 - mu) / A - 1",
                "That is the beta's M. A rate of events need not be below 1.",
            ),
            Mistake(
                "scale for rate",
                "mu / A",
                "A / mu",
                "Your M grows with A. Should roads that differ more be shrunk more?",
            ),
        ],
    ),
    Code(
        name="outside-the-funnel",
        title="Draw your own funnel",
        level=2,
        minutes=5,
        prompt="""
            Many published funnels use normal limits: the pooled rate, plus or minus `z` standard
            errors of a group of that size *whose true rate is the pooled rate*. Return an array
            that is `True` for each group outside them.
        """,
        hint="The pooled rate is total successes over total trials. Use it in the variance too.",
        explanation="""
            A funnel asks what would happen if all groups were alike, so the same rate sets both
            its centre and its width. A group's own rate would give 0 of 1 a standard error of
            zero, and flag it at once. Try `z = 3`, which is often drawn as a second, outer limit.
        """,
        imports="from course_lib.datasets import columns",
        solution='''
            def outside_funnel(x, n, z):
                """Return True for each group beyond the limits."""
                p = x.sum() / n.sum()
                V = p * (1 - p) / n
                return abs(x / n - p) > z * np.sqrt(V)
        ''',
        demo="""
            data = columns("ny_hospitals")
            print(outside_funnel(data["deaths"], data["cases"], 1.96))
        """,
        cases=_funnels,
        examples={
            "a pooled rate of a half": (np.array([0, 0, 2, 58]), np.array([2, 2, 16, 100]), 1.5),
            "a pooled rate of a fifth": (
                np.array([10, 8, 10, 22]),
                np.array([25, 25, 100, 100]),
                2.0,
            ),
        },
        mistakes=[
            Mistake(
                "zero variance",
                "p * (1 - p)",
                "x / n * (1 - x / n)",
                "You used each group's own rate in its variance. What does that do to 0 of 1?",
            ),
            Mistake(
                "plain mean for weighted",
                "x.sum() / n.sum()",
                "np.mean(x / n)",
                "Your centre gives a tiny group as much say as a large one.",
            ),
            Mistake("one side only", "abs(", "(", "A funnel has a lower limit too."),
            Mistake(
                "inside for outside",
                "> z",
                "<= z",
                "You marked the groups that are inside the limits.",
            ),
        ],
    ),
    Code(
        name="who-tops-the-table",
        title="Who tops the table?",
        level=3,
        minutes=10,
        prompt="""
            Let the groups really differ. Simulate 20,000 years with `rng`. In each, draw fresh
            true rates from the beta with parameters `mu` and `M`, then counts out of `n`. Pick
            the group with the highest raw rate, and the one with the highest shrunk estimate
            (using the known `mu` and `M`; break ties as you like). Return the mean *true* rate of
            each pick, less `mu`, as `(raw, shrunk)`.
        """,
        hint="""
            Draw `theta` with shape `(20_000, len(n))`. Then `theta[np.arange(20_000), pick]` takes
            one group from each year, where `pick` comes from `argmax(axis=1)`.
        """,
        explanation="""
            The raw table often picks a small group that was lucky, whose true rate is little
            above the mean. The shrunk table picks the highest posterior mean, and no rule can do
            better on average. With equal sizes the two tables have the same order, and tie.
        """,
        imports="from course_lib.datasets import columns",
        solution='''
            def leaders_edge(n, mu, M, rng):
                """Return the true edge of each table's leader."""
                theta = rng.beta(M * mu, M * (1 - mu), (20_000, len(n)))
                x = rng.binomial(n, theta)
                years = np.arange(20_000)
                raw = (x / n).argmax(axis=1)
                shrunk = ((x + M * mu) / (n + M)).argmax(axis=1)
                return theta[years, raw].mean() - mu, theta[years, shrunk].mean() - mu
        ''',
        demo="""
            data = columns("ny_hospitals")["cases"]
            print(leaders_edge(data, 0.028, 900, np.random.default_rng(1)))
        """,
        tolerance=0.09,
        cases=lambda rng: {
            "tiny groups and large": (
                np.array([3, 4, 5, 7, 101, 203, 307]),
                0.3,
                40.0,
                *rng.spawn(1),
            ),
            "equal sizes": (np.full(6, 30), 0.5, 10.0, *rng.spawn(1)),
            "a rare event": (np.array([23, 31, 47, 701, 907, 1103]), 0.05, 150.0, *rng.spawn(1)),
        },
        examples={
            "one group of 1 and three of 100": (
                np.array([1, 100, 100, 100]),
                0.4,
                10.0,
                np.random.default_rng(1),
            ),
        },
        mistakes=[
            Mistake(
                "scoring against the data",
                "theta[years, raw]",
                "(x / n)[years, raw]",
                "You scored the raw leader by its observed rate, which includes its luck.",
            ),
            Mistake(
                "counts for rates",
                "(x / n).argmax",
                "x.argmax",
                "Your raw table ranks counts, which favours the large groups.",
            ),
            Mistake(
                "shrunk leader scored against the data",
                "theta[years, shrunk]",
                "(x / n)[years, shrunk]",
                "You scored the shrunk leader by its observed rate, not its true one.",
            ),
            Mistake(
                "mean not subtracted",
                ".mean() - mu",
                ".mean()",
                "Those are the leaders' true rates. How far are they above the mean?",
            ),
        ],
    ),
    Written(
        name="why-clumps-mislead",
        title="What the model sees",
        level=3,
        minutes=8,
        prompt=r"""
            Every city has true rate $\mu$ and tests $n$ people, in households of $h$ who all have
            the same result. Find the variance of $y$. What $B$ makes the beta-binomial's variance
            of $y$ equal to it? Would testing more people help?
        """,
        hint=r"In the model, $y$ has variance $V + A$, where $V = MA/n$.",
        explanation=r"""
            There are $n/h$ independent results, so $y$ has variance $h\mu(1 - \mu)/n$. The model
            says that the variance is

            $$
            V + A = \frac{\mu(1 - \mu)}{n}\,\frac{M + n}{M + 1}.
            $$

            These agree when $M + n = h(M + 1)$, that is, when $M = (n - h)/(h - 1)$. Then

            $$
            B = \frac{M}{M + n} = \frac{n - h}{h(n - 1)} \approx \frac{1}{h}.
            $$

            The right shrinkage is 1, since the cities are identical. Testing more people makes
            all the errors smaller, but $B$ stays near $1/h$, and the same share of cities falls
            outside the funnel.
        """,
        rubric={
            r"Finds the variance $h\mu(1 - \mu)/n$, from $n/h$ independent results.": 1,
            "Equates it to the model's variance $V + A$, written with $M$ or $B$.": 0.5,
            "Solves for $B = (n - h)/(h(n - 1))$, or about $1/h$.": 1,
            "Says that testing more does not help: $B$ stays near $1/h$, and should be 1.": 0.5,
        },
    ),
]
