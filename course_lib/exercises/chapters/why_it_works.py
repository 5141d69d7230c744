"""Exercises for "Why it works"."""

import numpy as np

from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written

EXERCISES: list[Exercise] = [
    Number(
        name="risk-of-a-constant",
        title="The risk of a fixed shrinkage",
        level=1,
        minutes=3,
        prompt=r"""
            Four true means are 1, 1, 2 and 2, and each average has variance $V = 3$. You shrink
            all four toward zero with $B = 0.25$. What is the total risk? Give two decimals.
        """,
        hint="Add the variance that is left to the squared bias. Both involve a square.",
        explanation=r"""
            The variance is $0.75^2 \times 4 \times 3 = 6.75$. The squared length of $\theta$ is 10,
            so the squared bias is $0.25^2 \times 10 = 0.625$. The total is <answer>, against 12.
        """,
        answer=lambda: 0.75**2 * 12 + 0.25**2 * 10,
        tolerance=0.01,
        mistakes={
            "bias left out": (lambda: 0.75**2 * 12, "That is the variance alone."),
            "B for 1 − B": (lambda: 0.25**2 * 12 + 0.75**2 * 10, "B is the share given up."),
            "unsquared factor": (
                lambda: 0.75 * 12 + 0.25**2 * 10,
                "Multiplying by a constant multiplies a variance by its square.",
            ),
            "unsquared bias factor": (
                lambda: 0.75**2 * 12 + 0.25 * 10,
                "The variance is right. Squaring the bias squares B as well as θ.",
            ),
            "one group's noise": (
                lambda: 0.75**2 * 3 + 0.25**2 * 10,
                "That has the variance of only one group. Each of the four brings its own.",
            ),
        },
    ),
    Code(
        name="best-constant",
        title="The oracle's shrinkage",
        level=1,
        minutes=4,
        prompt="""
            An oracle knows the true means `theta`, but must shrink the averages toward `target` by
            one constant. Return the pair `(B, risk)`: her best constant, and its total risk.
        """,
        hint="Measure the true means from the target, and the chapter's formulas apply unchanged.",
        explanation="""
            Moving the origin to the target changes no error. For the batters, taking their later
            averages as the truth, the oracle shrinks by about three quarters, much as Stein did.
        """,
        imports="from course_lib.examples import baseball",
        solution='''
            def oracle_shrinkage(theta, V, target):
                """Return the best constant B, and its risk."""
                noise = len(theta) * V
                signal = np.sum((theta - target) ** 2)
                B = noise / (noise + signal)
                return B, (1 - B) * noise
        ''',
        demo="""
            data = baseball()
            print(oracle_shrinkage(data.later, data.V, 0.265))
        """,
        cases=lambda rng: {
            "a target of zero": (rng.normal(0, 2, 7), 1.5, 0.0),
            "a target of 100": (rng.normal(100, 4, 30), 11.0, 100.0),
            "a perfect target": (np.full(3, 2.0), 4.0, 2.0),
        },
        examples={
            "the true means 8, 12 and 14": (np.array([8.0, 12, 14]), 2.0, 10.0),
        },
        mistakes=[
            Mistake(
                "B for 1 − B",
                "B = noise /",
                "B = signal /",
                "Your B is the share kept, not the share given up.",
            ),
            Mistake(
                "S about the wrong centre", "theta - target", "theta", "You forgot the target."
            ),
            Mistake(
                "one group's noise", "len(theta) * V", "V", "Every group brings its own noise."
            ),
            Mistake(
                "mean for target",
                "theta - target",
                "theta - theta.mean()",
                "You measured the true means from their own mean, not from the target.",
            ),
            Mistake(
                "bias left out",
                "(1 - B) * noise",
                "(1 - B) ** 2 * noise",
                "Your risk is the variance alone. Shrinking also brings a bias.",
            ),
            Mistake(
                "risk of one group",
                "(1 - B) * noise",
                "(1 - B) * V",
                "Your risk is an average over the groups. Return the total.",
            ),
        ],
    ),
    Code(
        name="how-often-too-long",
        title="How often is y too long?",
        level=2,
        minutes=6,
        prompt="""
            Draw 20,000 vectors of averages about `theta`, with variance `V`, using `rng`. Return
            the share that are longer than `theta` itself. Try repeating one true mean 1, 10 and
            100 times.
        """,
        hint="Compare sums of squares along each row. `rng.normal` wants a standard deviation.",
        explanation=r"""
            With one mean far from zero it is a coin toss. As $k$ grows, the excess $kV$ in
            $\|y\|^2$ grows faster than the noise in it, and the share climbs to 1.
        """,
        solution='''
            def share_too_long(theta, V, rng):
                """Return the share of draws with |y| > |theta|."""
                y = rng.normal(theta, np.sqrt(V), (20_000, len(theta)))
                return np.mean(np.sum(y**2, axis=1) > np.sum(theta**2))
        ''',
        demo="print(share_too_long(np.full(10, 3.0), 1.0, np.random.default_rng(1)))",
        tolerance=0.065,
        cases=lambda rng: {
            "one mean": (np.array([30.0]), 1.0, *rng.spawn(1)),
            "ten means": (np.full(10, rng.uniform(8, 10)), 9.0, *rng.spawn(1)),
            "fifty means": (np.full(50, 1.0), 0.1, *rng.spawn(1)),
        },
        examples={
            "true means of ±2": (
                np.array([2.0, -2, 2, 2]),
                4.0,
                np.random.default_rng(1),
            ),
        },
        mistakes=[
            Mistake(
                "variance for standard deviation",
                "np.sqrt(V)",
                "V",
                "rng.normal takes a standard deviation, and you gave it a variance.",
            ),
            Mistake("counting the short ones", ") > np", ") < np", "You counted the short ones."),
            Mistake(
                "groups for vectors",
                "np.sum(y**2, axis=1) > np.sum(theta**2)",
                "y**2 > theta**2",
                "You compared the groups one at a time. A vector's length combines them all.",
            ),
        ],
    ),
    Code(
        name="check-the-lemma",
        title="Check Stein's lemma",
        level=2,
        minutes=6,
        prompt=r"""
            Take $g(y) = y^3$ and $y \sim N(\theta, V)$. Use Stein's lemma, and no simulation, to
            return $\mathrm{E}[(y - \theta)\,y^3]$. The code below compares it with a simulation.
        """,
        hint=r"You need $g'$, and the fact that $\mathrm{E}[y^2]$ is more than $\theta^2$.",
        explanation=r"""
            The lemma gives $V\,\mathrm{E}[3y^2] = 3V(\theta^2 + V)$. At $\theta = 0$ this is the
            normal distribution's fourth moment, $3V^2$, found with no integral at all.
        """,
        solution='''
            def cubic_covariance(theta, V):
                """Return E[(y - theta) * y**3], exactly."""
                return V * 3 * (theta**2 + V)
        ''',
        demo="""
            data = np.random.default_rng(1).normal(1, 2, 1_000_000)
            print(cubic_covariance(1, 4), np.mean((data - 1) * data**3))
        """,
        cases=lambda rng: {
            "a true mean of zero": (0.0, 2.0),
            "a negative true mean": (rng.uniform(-3, -1), 0.5),
            "a large variance": (1.0, rng.uniform(5, 9)),
        },
        examples={
            "θ = 3 and V = 2": (3.0, 2.0),
        },
        mistakes=[
            Mistake(
                "lemma without V", "V * 3", "3", "The lemma has a factor in front of the slope."
            ),
            Mistake(
                "slope at the mean",
                "(theta**2 + V)",
                "theta**2",
                "That is the slope at θ, as if the mean of y² were θ². You need its average.",
            ),
            Mistake(
                "mean left out of E[y²]",
                "(theta**2 + V)",
                "V",
                "Your result ignores θ. The mean of y² is its variance only when θ is 0.",
            ),
            Mistake(
                "standard deviation for variance",
                "V * 3",
                "np.sqrt(V) * 3",
                "The factor in front of your slope is a standard deviation. Check the lemma.",
            ),
            Mistake(
                "g for its slope",
                "3 * (theta**2 + V)",
                "(theta**3 + 3 * theta * V)",
                "You averaged g itself. The lemma averages its slope.",
            ),
            Mistake(
                "slope taken as constant",
                " * (theta**2 + V)",
                "",
                "Your result is 3V whatever θ is. What is the slope of y³, and what is its mean?",
            ),
        ],
    ),
    Written(
        name="sure-for-a-constant",
        title="Let the risk estimate choose B",
        level=2,
        minutes=8,
        prompt=r"""
            Find Stein's unbiased risk estimate for the rule $(1 - B)\,y$ with $B$ constant, and the
            $B$ that minimises it. Why does the James–Stein rule shrink a little less than that?
        """,
        hint="Here $g_i(y) = B y_i$. Afterwards, ask whether your $B$ is still a constant.",
        explanation=r"""
            With $g_i = By_i$, the sum of squares is $B^2 S$ and each slope is $B$. The estimate is

            $$
            kV + B^2 S - 2kVB ,
            $$

            which is least at $B = kV/S$. But that $B$ depends on the data, so the formula that we
            minimised is no longer its risk estimate. When $y_i$ grows, $S$ grows and $B$ falls,
            which takes $2B$ off the sum of the slopes. Allowing for that turns $k$ into $k - 2$.
        """,
        rubric={
            "Finds the risk estimate $kV + B^2 S - 2kVB$.": 1,
            "Finds that it is least at $B = kV/S$.": 0.5,
            "Says that this $B$ depends on the data, and allowing for that gives $k - 2$.": 0.5,
        },
    ),
    Code(
        name="sure-with-a-cap",
        title="Find the bug: the capped rule's risk",
        level=3,
        minutes=8,
        prompt="""
            This should give Stein's unbiased estimate of the risk of the positive-part rule, for
            shrinking toward zero. It is right whenever the cap is idle. Mend the other branch.
        """,
        hint="When the cap acts, the estimate is 0, so $g_i(y) = y_i$. What are its slopes?",
        explanation=r"""
            With $g_i = y_i$ the squares add to $S$ and the slopes to $k$, so the estimate is
            $kV + S - 2kV$. It is negative there, although no risk can be. Unbiased means right on
            average, and nothing more.
        """,
        solution='''
            def capped_sure(y, V):
                """Return the unbiased estimate of the risk."""
                k, S = len(y), np.sum(y**2)
                if S > (k - 2) * V:
                    return k * V - (k - 2) ** 2 * V**2 / S
                return S - k * V
        ''',
        demo="print(capped_sure(np.array([0.5, -0.5, 1.0, 0.0, 0.2]), 1.0))",
        bug="slopes left out",
        cases=lambda rng: {
            "averages far from zero": (rng.normal(5, 1, 6), 2.0),
            "averages near zero": (rng.uniform(-0.5, 0.5, 8), 1.5),
            "three averages near zero": (rng.uniform(-0.5, 0.5, 3), 4.0),
        },
        examples={
            "averages that just bring the cap into play": (np.array([2.0, -2, 1, 1, 0]), 4.0),
            "averages that just leave the cap idle": (np.array([3.0, -2, 1, 1, 0]), 4.0),
        },
        mistakes=[
            Mistake(
                "slopes left out", "S - k * V", "S + k * V", "One of the three terms is missing."
            ),
            Mistake(
                "slopes counted once",
                "S - k * V",
                "S",
                "You return S alone when the cap acts, as if the slopes just cancelled kV. "
                "They come from a cross term, so what multiplies them?",
            ),
            Mistake(
                "risk estimate floored",
                "S - k * V",
                "0.0",
                "You return 0 whenever the cap acts. No risk is negative, but an unbiased "
                "estimate of one may have to be.",
            ),
            Mistake(
                "slopes without V",
                "S - k * V",
                "S + k * V - 2 * k",
                "Your terms are not all in the same units. What multiplies the sum of the slopes?",
            ),
            Mistake(
                "sign of the capped branch",
                "S - k * V",
                "k * V - S",
                "Where the cap acts, your sign is wrong. An unbiased estimate may be negative.",
            ),
        ],
    ),
    Choice(
        name="too-large-a-v",
        title="How wrong may V be?",
        level=2,
        minutes=4,
        prompt=r"""
            You apply the uncapped James–Stein rule to 10 means, but with a wrong value for $V$.
            For which wrong values does it still beat the raw averages, whatever $\theta$ is?
        """,
        options=[
            Option(
                "None: the theorem needs the exact V.",
                "A wrong V is the same as a different constant c. Which constants work?",
                "needs the exact V",
            ),
            Option("Any positive value below twice the true one.", "That keeps c below 2(k − 2)."),
            Option(
                "Any positive value at all.",
                "Look at the saving as a function of c. Does it stay positive?",
                "any shrinking helps",
            ),
        ],
        hint="Using $fV$ in place of $V$ is the same as using $c = f(k - 2)$.",
        explanation=r"""
            The saving is proportional to $c\,[2(k-2) - c]$, which with $c = f(k-2)$ is proportional
            to $f(2 - f)$. So too small a $V$ is always safe, and so is anything up to double.
        """,
    ),
    Code(
        name="james-series",
        title="James's formula",
        level=3,
        minutes=8,
        prompt=r"""
            Return the exact risk of the uncapped James–Stein rule toward zero, for true means
            `theta` and variance `V`, by summing the Poisson series. Its first 300 terms are enough.
        """,
        hint="""
            A Poisson probability with mean $m$ starts at $e^{-m}$, and each next one is the last
            times $m/j$. Building them up that way avoids huge factorials.
        """,
        explanation=r"""
            The risk depends on the true means only through their length, so one curve serves for
            every $\theta$. At $\theta = 0$ only the first term is left, and the risk is $2V$.
        """,
        solution='''
            def james_risk(theta, V):
                """Return the exact total risk."""
                k, m = len(theta), np.sum(theta**2) / (2 * V)
                p, total = np.exp(-m), 0.0
                for j in range(300):
                    total += p / (k - 2 + 2 * j)
                    p *= m / (j + 1)
                return V * (k - (k - 2) ** 2 * total)
        ''',
        demo="print(james_risk(np.ones(10), 1.0))",
        cases=lambda rng: {
            "true means of zero": (np.zeros(12), 3.0),
            "three means": (rng.uniform(1, 2, 3), 2.0),
            "widely spread means": (rng.uniform(-3, 3, 20), 0.8),
        },
        examples={
            "four true means of zero": (np.zeros(4), 3.0),
            "a Poisson mean of 1": (np.array([2.0, -2, 0, 0, 0]), 4.0),
        },
        mistakes=[
            Mistake("Poisson mean not halved", "(2 * V)", "V", "Check the mean of the Poisson."),
            Mistake("risk in units of V", "return V * ", "return ", "Your risk is in units of V."),
            Mistake(
                "V in the numerator",
                "(2 * V)",
                "2 * V",
                "Your Poisson mean grows with V. Python reads a / 2 * V as (a / 2) * V.",
            ),
            Mistake(
                "J for 2J",
                "2 * j",
                "j",
                "Check the denominator of each term. How much should it grow from one to the next?",
            ),
            Mistake(
                "J at its mean",
                "2 * j",
                "2 * m",
                "You put the Poisson's mean in place of J. The mean of a reciprocal is "
                "not the reciprocal of the mean.",
            ),
        ],
    ),
    Code(
        name="worst-case-for-one",
        title="How badly can one group do?",
        level=3,
        minutes=10,
        prompt="""
            Of `k` true means, the first is `apart` and the others are zero, and $V = 1$. Simulate
            20,000 data sets with `rng`, shrink toward zero by the positive-part rule, and return
            the first group's own risk. Then find the worst `apart` for $k$ = 20, 80 and 320.
        """,
        hint='`shrink(y, 1, target=0, method="stein")` fits every row of `y` at once.',
        explanation=r"""
            The worst place is near $\sqrt k$, where $B$ is about a half. The bias is then about
            $\sqrt k/2$, so the group's risk is roughly $k/4$. More groups make the total safer and
            the lone exception's position worse.
        """,
        imports="from course_lib import shrink",
        solution='''
            def lone_risk(k, apart, rng):
                """Return the first group's mean squared error."""
                theta = np.zeros(k)
                theta[0] = apart
                y = rng.normal(theta, 1, (20_000, k))
                fit = shrink(y, 1, target=0, method="stein")
                return np.mean((fit.estimate[:, 0] - apart) ** 2)
        ''',
        demo="print(lone_risk(20, 4.5, np.random.default_rng(1)))",
        tolerance=0.1,
        cases=lambda rng: {
            "twenty groups": (20, rng.uniform(4, 5), *rng.spawn(1)),
            "five groups": (5, 2.5, *rng.spawn(1)),
            "a group very far away": (10, 60.0, *rng.spawn(1)),
        },
        examples={
            "six groups, and the first at 1": (6, 1.0, np.random.default_rng(1)),
            "four groups, and the first at 0.5": (4, 0.5, np.random.default_rng(1)),
        },
        mistakes=[
            Mistake(
                "all groups for one",
                "fit.estimate[:, 0] - apart",
                "fit.estimate - theta",
                "That is the average over all the groups, which the theorem protects.",
            ),
            Mistake(
                "scoring against the data",
                "- apart) ** 2",
                "- y[:, 0]) ** 2",
                "You measured how far the estimate moved, not how far it is from the truth.",
            ),
            Mistake(
                "mean for target",
                " target=0,",
                "",
                "Your numbers fit a rule that pays for estimating a mean. Is your target zero, "
                "and is your constant the one for a fixed target?",
            ),
        ],
    ),
]
