"""Exercises for "Whom does shrinking hurt?"."""

import numpy as np

from course_lib.examples.next_season import batters, regulars
from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written
from course_lib.exercises.code import Cases


def _crowds(rng: np.random.Generator) -> Cases:
    s, second = batters(2017), np.arange(14) % 2 == 0
    return {
        "the batters of 2017": (s.y, s.V, s.pitcher),
        "two crowds far apart": (rng.normal(20 * second, 3), rng.uniform(1, 9, 14), second),
        "two crowds that are alike": (rng.normal(0, 4, 14), rng.uniform(1, 4, 14), ~second),
    }


def _sizes(rng: np.random.Generator) -> Cases:
    s, n = regulars(2021), rng.integers(2, 200, 25)
    return {
        "the regulars of 2021": (s.y, s.at_bats, s.sigma2, 400.0),
        "larger groups that do worse": (rng.normal(50 - np.log(n), 1), n, 30.0, 2.0),
        "no spread between groups": (rng.normal(9, 1, 5), np.array([1, 2, 4, 9, 90]), 4.0, 0.0),
    }


EXERCISES: list[Exercise] = [
    Number(
        name="where-harm-begins",
        title="Where the harm begins",
        level=1,
        minutes=4,
        prompt=r"""
            A batter's average has a standard error of 20 points, and is shrunk toward a known
            mean with $B = 0.4$. How many points from that mean must his true average be for
            shrinking to leave his risk exactly as it was?
        """,
        hint=r"Set $(1-B)^2V + B^2(\theta - \mu)^2$ equal to the risk of the raw average.",
        explanation=r"""
            With $V = 400$ the variance falls to $0.36 \times 400 = 144$, which leaves room for a
            squared bias of 256. So the bias may be 16 points, and the distance $16/0.4$ =
            <answer>. Anyone further out loses on average, and anyone nearer gains.
        """,
        answer=lambda: np.sqrt(400 * (1 - 0.6**2)) / 0.4,
        tolerance=0.5,
        mistakes={
            "B for 1 − B": (
                lambda: np.sqrt(400 * (1 - 0.4**2)) / 0.6,
                "You swapped the weights. B is the share of his distance that he gives up.",
            ),
            "standard error for variance": (
                lambda: np.sqrt(20 * (1 - 0.6**2)) / 0.4,
                "You used the standard error where its square belongs.",
            ),
            "bias alone": (
                lambda: 20 / 0.4,
                "You counted only the bias. The shrunk estimate still has some variance.",
            ),
            "bias for distance": (
                lambda: np.sqrt(400 * (1 - 0.6**2)),
                "That is the bias that he can afford. How far out must he be to have it?",
            ),
            "squared distance": (
                lambda: 400 * (1 - 0.6**2) / 0.4**2,
                "That is the square of the distance.",
            ),
        },
    ),
    Code(
        name="limit-the-moves",
        title="Price the insurance",
        level=2,
        minutes=7,
        prompt="""
            One group has true mean `theta` and sampling variance `V`. Its average is shrunk
            toward 0 by the fraction `B`, but never moved by more than `D` standard errors. Draw
            200,000 averages with the generator `rng`, and return the mean squared error of the
            estimates divided by `V`.
        """,
        hint="The move is `B * y`, and `np.clip` can hold it between two bounds.",
        explanation=r"""
            Far from the target the limit always binds, so the estimate is the raw average shifted
            by $D$ standard errors. That has variance $V$ and squared bias $D^2V$, which is why
            the answer levels off at $1 + D^2$ instead of growing with $\theta^2$.
        """,
        solution='''
            def capped_risk(theta, V, B, D, rng):
                """Return the limited rule's risk, divided by V."""
                y = rng.normal(theta, np.sqrt(V), 200_000)
                reach = D * np.sqrt(V)
                estimate = y - np.clip(B * y, -reach, reach)
                return np.mean((estimate - theta) ** 2) / V
        ''',
        demo="""
            for data in [0, 40, 80, 800]:
                print(capped_risk(data, 400, 0.5, 1, np.random.default_rng(1)))
        """,
        tolerance=0.04,
        cases=lambda rng: {
            "an ordinary group": (0.0, 400.0, rng.uniform(0.2, 0.3), 1.0, *rng.spawn(1)),
            "a group far above the target": (30.0, 9.0, 0.6, 1.5, *rng.spawn(1)),
            "a group far below it": (-4.0, 0.25, 0.7, 0.8, *rng.spawn(1)),
            "a limit of zero": (3.0, 4.0, 0.5, 0.0, *rng.spawn(1)),
        },
        examples={
            "a group at the target and a limit too wide to matter": (
                0.0,
                4.0,
                0.2,
                10.0,
                np.random.default_rng(1),
            ),
            "a group so far below the target that the limit always binds": (
                -100.0,
                4.0,
                0.2,
                1.0,
                np.random.default_rng(1),
            ),
        },
        mistakes=[
            Mistake(
                "variance for standard error",
                "D * np.sqrt(V)",
                "D * V",
                "Your limit is D variances. It should be in the units of the data.",
            ),
            Mistake("B for 1 − B", "B * y", "(1 - B) * y", "B is the share that is given up."),
            Mistake(
                "a limit on one side",
                "-reach, reach",
                "-np.inf, reach",
                "A group below the target is moved too, and needs the same protection.",
            ),
            Mistake(
                "limiting the estimate",
                "y - np.clip(B * y,",
                "np.clip(y - B * y,",
                "You kept the estimate near the target. It should stay near its own average.",
            ),
            Mistake(
                "the move for the estimate",
                "y - np.clip",
                "np.clip",
                "Your estimate is B times the average, held within the limit. That is the move: "
                "where does the average end up after it?",
            ),
            Mistake(
                "no limit",
                "np.clip(B * y, -reach, reach)",
                "B * y",
                "That is the risk of ordinary shrinking. Your limit never holds a move back.",
            ),
            Mistake(
                "limit without units",
                "D * np.sqrt(V)",
                "D",
                "Your limit is D points. It should be D standard errors.",
            ),
            Mistake(
                "variance for standard deviation",
                "theta, np.sqrt(V)",
                "theta, V",
                "Your averages have a standard deviation of V, which should be their variance.",
            ),
            Mistake(
                "not divided by V",
                "** 2) / V",
                "** 2)",
                "That is the risk itself. Give it as a multiple of the raw average's.",
            ),
        ],
    ),
    Code(
        name="unmask-the-outlier",
        title="Unmask the outlier",
        level=2,
        minutes=7,
        prompt="""
            The averages `y` have equal variances, so their sample variance (with `ddof=1`)
            estimates $V + A$. Find the one furthest from their mean, and return two positive
            numbers: its distance from the mean in sample standard deviations, and then the same
            with both the mean and the standard deviation taken from the other averages alone.
        """,
        hint="`np.argmax` finds its position, and `np.delete` gives the others.",
        explanation=r"""
            The first number can never exceed $(k-1)/\sqrt k$, which is 2.47 for eight groups,
            because the outlier is in the denominator too. Make it a million and it still looks
            unremarkable. The second number grows without limit, as it should.
        """,
        solution='''
            def masked_and_not(y):
                """Return the distance judged with it, then without."""
                i = np.argmax(abs(y - y.mean()))
                rest = np.delete(y, i)
                masked = abs(y[i] - y.mean()) / y.std(ddof=1)
                return masked, abs(y[i] - rest.mean()) / rest.std(ddof=1)
        ''',
        demo="""
            for data in [5, 50, 1_000_000]:
                print(masked_and_not(np.array([0, 1, -1, 2, 0, -2, 1, data])))
        """,
        cases=lambda rng: {
            "one high outlier": (np.append(rng.normal(size=7), 30),),
            "one low outlier": (np.insert(rng.normal(50, 2, 11), 3, 10),),
            "no outlier": (rng.uniform(size=20),),
        },
        examples={
            "the averages −7, 4, 5 and 6": (np.array([-7.0, 4, 5, 6]),),
            "four negative averages": (np.array([-11.0, -10, -9, -2]),),
            "five averages whose mean is 1": (np.array([-5.0, -1, 0, 5, 6]),),
        },
        mistakes=[
            Mistake(
                "looking only upward",
                "np.argmax(abs(y - y.mean()))",
                "np.argmax(y)",
                "You took the highest average. An outlier can be low.",
            ),
            Mistake(
                "outlier left in the mean",
                "rest.mean()",
                "y.mean()",
                "In your second number the outlier still drags the mean toward itself.",
            ),
            Mistake("k for k − 1", "ddof=1", "ddof=0", "Use the sample standard deviation."),
            Mistake(
                "furthest from zero",
                "np.argmax(abs(y - y.mean()))",
                "np.argmax(abs(y))",
                "You took the average furthest from zero, not from the mean.",
            ),
            Mistake(
                "outlier left in the spread",
                "rest.std",
                "y.std",
                "In your second number the outlier still swells the standard deviation.",
            ),
            Mistake(
                "signed distances",
                "abs(y[i]",
                "(y[i]",
                "A distance is positive, even for a low outlier.",
            ),
        ],
    ),
    Code(
        name="two-crowds-bug",
        title="Find the bug: two crowds",
        level=2,
        minutes=5,
        prompt="""
            The Boolean array `second` splits the groups into two crowds. This function should
            shrink each crowd as if the other did not exist, with its own mean and its own $A$,
            using the default method of `shrink`. Yet pitchers still come out as decent hitters.
            Mend it.
        """,
        hint="Which groups does each call to `shrink` see?",
        explanation="""
            Splitting the results afterwards changes nothing; the data must be split before the
            fit. Separate fits go one step beyond a covariate, since each crowd also gets its own
            $A$. That is worth having when both crowds are large, and wasteful when one is small.
        """,
        imports="""
            from course_lib import shrink
            from course_lib.examples.next_season import batters
        """,
        solution='''
            def shrink_apart(y, V, second):
                """Return estimates, each crowd shrunk by itself."""
                result = np.empty(len(y))
                for crowd in (second, ~second):
                    result[crowd] = shrink(y[crowd], V[crowd]).estimate
                return result
        ''',
        demo="""
            data = batters(2017)
            print(shrink_apart(data.y, data.V, data.pitcher)[data.pitcher].mean())
        """,
        bug="split after fitting",
        cases=_crowds,
        examples={
            "two crowds of four, taking turns": (
                np.array([1.0, 20, 2, 24, 3, 26, 6, 30]),
                np.array([1.0, 4, 1, 4, 4, 1, 4, 1]),
                np.arange(8) % 2 == 1,
            ),
        },
        mistakes=[
            Mistake(
                "split after fitting",
                "shrink(y[crowd], V[crowd]).estimate",
                "shrink(y, V).estimate[crowd]",
                "Both crowds are being pulled toward the same target.",
            ),
            Mistake(
                "one A for both",
                "shrink(y[crowd], V[crowd]).estimate",
                "shrink(y, V, covariates=second).estimate[crowd]",
                "Each crowd now has its own mean, but they still share one A.",
            ),
            Mistake(
                "another method",
                "V[crowd])",
                'V[crowd], method="moments")',
                "Those come from the method of moments. Use the default method of shrink.",
            ),
            Mistake(
                "second crowd in front",
                "return result",
                "return np.append(result[second], result[~second])",
                "Your estimates come one crowd after the other. Keep the order of the input.",
            ),
            Mistake(
                "first crowd in front",
                "return result",
                "return np.append(result[~second], result[second])",
                "Your estimates come one crowd after the other. Keep the order of the input.",
            ),
        ],
    ),
    Code(
        name="trend-with-size",
        title="Write the size check",
        level=3,
        minutes=9,
        prompt=r"""
            Group $i$ has average `y[i]` from `n[i]` observations, each of variance `sigma2`, and
            the prior variance is `A`. Regress $y$ on $x = \log_2 n$ and an intercept, with weights
            $w_i = 1/(V_i + A)$. Return the slope and its standard error, which is
            $1/\sqrt{\sum w_i (x_i - \hat x)^2}$, where $\hat x$ is the weighted mean of $x$.
        """,
        hint=r"Once $x$ is centred, the slope is $\sum w x y / \sum w x^2$.",
        explanation="""
            The weights are the reciprocals of the averages' variances, so no residual variance
            needs estimating. Even among regulars the slope is several standard errors from zero.
            The calculation cannot say whether ability earned the at-bats or luck did.
        """,
        imports="from course_lib.examples.next_season import regulars",
        solution='''
            def size_trend(y, n, sigma2, A):
                """Return the slope for a doubling of n, and its se."""
                w = 1 / (sigma2 / n + A)
                x = np.log2(n)
                x = x - np.average(x, weights=w)
                total = np.sum(w * x**2)
                return np.sum(w * x * y) / total, total**-0.5
        ''',
        demo="""
            data = regulars(2021)
            print(size_trend(data.y, data.at_bats, data.sigma2, 400))
        """,
        cases=_sizes,
        examples={
            "groups of 1, 2 and 4": (np.array([1.0, 2, 6]), np.array([1, 2, 4]), 4.0, 1.0),
        },
        mistakes=[
            Mistake(
                "σ² for σ²/n",
                "sigma2 / n",
                "sigma2 + 0 * n",
                "You used one observation's variance.",
            ),
            Mistake(
                "plain mean where weights belong",
                "np.average(x, weights=w)",
                "x.mean()",
                "You centred x on its plain mean, so the intercept leaks into the slope.",
            ),
            Mistake("weights without A", " + A)", ")", "An average varies by more than its noise."),
            Mistake("natural logarithm", "np.log2", "np.log", "A doubling should add 1 to x."),
            Mistake(
                "no intercept",
                "x - np.average(x, weights=w)",
                "x",
                "Your line is forced through the origin. It needs an intercept.",
            ),
            Mistake(
                "weights squared",
                "np.sum(w * x * y) / total",
                "np.polyfit(x, y, 1, w=w)[0]",
                "Your slope uses the squares of the weights. If you called np.polyfit, it squares "
                "its w.",
            ),
        ],
    ),
    Choice(
        name="why-so-few-at-bats",
        title="Who chose the sample size?",
        level=2,
        minutes=3,
        prompt="In each of these studies, the size check rings. In which is sample size the most "
        "dangerous covariate?",
        options=[
            Option(
                "Schools' test scores, where the small schools are mostly rural.",
                "Enrolment was settled before the test, so it holds none of that test's luck.",
                "any tie to size is selection",
            ),
            Option(
                "Advertisements' click rates, where those that start badly are withdrawn.",
                "Bad luck cuts the sample short, so size carries the outcome's own noise.",
            ),
            Option(
                "Survey regions, where more interviews were planned in the richer ones.",
                "The plan was tied to the true means, but could it respond to the answers?",
                "planned size taken for luck",
            ),
        ],
        hint="In which study could a run of bad luck have changed the sample size?",
        explanation="""
            A covariate should carry information about the true mean and none about the luck in
            the average. A withdrawn advertisement has few views because its early luck was bad,
            just like a batter who is dropped. A target fitted to size would preserve that luck.
        """,
    ),
    Number(
        name="games-worth-of-evidence",
        title="What are twenty games worth?",
        level=2,
        minutes=3,
        prompt=r"""
            One game has variance $\sigma^2 = 140$. Suppose that a team's 20 games all share a
            piece of luck with variance $C = 4$. How many independent games, with no shared luck,
            would give an average that is just as precise? Give one decimal.
        """,
        hint=r"Find $V$, then solve $\sigma^2/m = V$.",
        explanation=r"""
            $V = 140/20 + 4 = 11$, so $m = 140/11$ = <answer>. However many games shared the same
            luck, they could never be worth more than $140/4 = 35$ independent ones.
        """,
        answer=lambda: 140 / (140 / 20 + 4),
        tolerance=0.1,
        mistakes={
            "shared luck averaged away": (
                lambda: 140 / (144 / 20),
                "You divided C by n. Luck that every game shares does not average out.",
            ),
            "standard error for variance": (
                lambda: 140 / (140 / 20 + 2),
                "You added the standard deviation of the shared luck. Variances add.",
            ),
            "variance for games": (
                lambda: 140 / 20 + 4,
                "That is the variance of the average. How many independent games would give it?",
            ),
            "shared luck alone": (
                lambda: 140 / 4,
                "That is what endless games would be worth. The 20 games' own luck has not all "
                "averaged out.",
            ),
            "variance squared": (
                lambda: 140 / (140 / 20 + 16),
                "C is already a variance, so it needs no squaring.",
            ),
        },
    ),
    Code(
        name="stretch-the-estimates",
        title="Stretch the estimates",
        level=3,
        minutes=7,
        prompt=r"""
            Suppose that $\mu$, $A$ and a common $V$ are known. Among the rules
            $\mu + c\,(y - \mu)$ with $c \ge 0$, one gives estimates whose variance is exactly $A$,
            like the truths. Return its $c$, and its expected squared error for one group drawn
            from the model.
        """,
        hint=r"""
            The averages have variance $V + A$. The error is $c$ times the luck, less $1 - c$ times
            $\theta - \mu$, and those two are independent.
        """,
        explanation=r"""
            We need $c^2(V + A) = A$, so $c = \sqrt{1 - B}$: less shrinking than the best guess
            for each group. With $A = V$ the risk is $0.59V$, against $0.5V$ for the posterior
            mean and $V$ for the raw average. A truthful histogram costs some accuracy.
        """,
        solution='''
            def matched_spread(V, A):
                """Return c, and the risk of the rule that uses it."""
                c = np.sqrt(A / (V + A))
                return c, c**2 * V + (1 - c) ** 2 * A
        ''',
        demo="print(matched_spread(1.0, 1.0))",
        tolerance=0.002,
        cases=lambda rng: {
            "little noise": (rng.uniform(0.2, 0.5), 2.0),
            "much noise": (rng.uniform(3, 5), 1.0),
            "identical groups": (2.0, 0.0),
        },
        examples={
            "V = 16 and A = 9": (16.0, 9.0),
        },
        mistakes=[
            Mistake(
                "posterior mean",
                "np.sqrt(A / (V + A))",
                "A / (V + A)",
                "That is the usual shrinking. Multiplying by c multiplies a variance by what?",
            ),
            Mistake("B for 1 − B", "(A / (", "(V / (", "More noise should make c smaller."),
            Mistake(
                "variance alone",
                " + (1 - c) ** 2 * A",
                "",
                "Your risk counts only the luck, and so equals the posterior mean's. What does "
                "this rule's bias add?",
            ),
            Mistake(
                "weights not squared",
                "c**2 * V + (1 - c) ** 2 * A",
                "c * V + (1 - c) * A",
                "Check your risk. Multiplying an error by a number multiplies its variance by "
                "what?",
            ),
        ],
    ),
    Code(
        name="count-the-stars",
        title="Count the strugglers",
        level=2,
        minutes=6,
        prompt="""
            Each group's true mean has a normal posterior, with the given `estimate` and `sd`.
            Return the expected number of true means *below* `cut`. Then compare it with the
            numbers of raw averages and of estimates below .230 in 2023.
        """,
        hint="`NormalDist(mean, sd).cdf(cut)` is one group's chance of being below the cut.",
        explanation="""
            The expectation of a count is the sum of the chances, whether or not the groups are
            independent. It falls between the two naive counts here: the raw averages put too many
            players in the tail, and the estimates too few.
        """,
        imports="""
            from statistics import NormalDist

            from course_lib.examples.next_season import regulars
        """,
        solution='''
            def expected_below(estimate, sd, cut):
                """Return the expected number of true means below cut."""
                pairs = zip(estimate, sd)
                return sum(NormalDist(m, s).cdf(cut) for m, s in pairs)
        ''',
        demo="""
            data = regulars(2023)
            print(np.sum(data.y < 230), np.sum(data.fit.estimate < 230))
            print(expected_below(data.fit.estimate, data.fit.sd, 230))
        """,
        cases=lambda rng: {
            "a cut in the tail": (rng.normal(255, 12, 60), rng.uniform(10, 16, 60), 230.0),
            "identical estimates": (np.full(8, 5.0), np.full(8, 2.0), 4.0),
            "a single group": (rng.uniform(size=1), np.array([0.5]), 1.2),
        },
        examples={
            "two estimates below the cut and one above": (
                np.array([6.0, 8, 16]),
                np.array([4.0, 2, 3]),
                10.0,
            ),
        },
        mistakes=[
            Mistake(
                "counting estimates",
                "NormalDist(m, s).cdf(cut)",
                "float(m < cut)",
                "You counted the estimates, as if each were known to be the truth.",
            ),
            Mistake(
                "variance for standard deviation",
                "(m, s).",
                "(m, s**2).",
                "You used a variance where the standard deviation belongs.",
            ),
            Mistake("wrong tail", "sum(Normal", "sum(1 - Normal", "You counted those above."),
            Mistake(
                "share for count",
                "in pairs)",
                "in pairs) / len(sd)",
                "That is the expected share of the groups, not their number.",
            ),
            Mistake(
                "density for chance",
                ".cdf(",
                ".pdf(",
                "You added up densities at the cut, not chances of being below it.",
            ),
        ],
    ),
    Written(
        name="unbiased-both-ways",
        title="Nobody can have both",
        level=3,
        minutes=10,
        prompt=r"""
            The player wants an estimate $T$ with $\mathrm{E}[T \mid \theta] = \theta$. The club
            wants $\mathrm{E}[\theta \mid T] = T$. Suppose that $T$ and $\theta$ have finite
            variances. Show that both can be satisfied only if $T$ is never wrong.
        """,
        hint=r"Find $\mathrm{E}[T\theta]$ twice, conditioning once on each.",
        explanation=r"""
            Conditioning on $\theta$, the player's demand gives
            $\mathrm{E}[T\theta] = \mathrm{E}[\theta^2]$. Conditioning on $T$, the club's gives
            $\mathrm{E}[T\theta] = \mathrm{E}[T^2]$. So

            $$
            \begin{aligned}
            &\mathrm{E}[(T - \theta)^2] \\
            &= \mathrm{E}[T^2] - 2\,\mathrm{E}[T\theta] + \mathrm{E}[\theta^2] = 0,
            \end{aligned}
            $$

            and $T = \theta$ with probability 1. With noisy data we must choose. The raw average
            meets the first demand and the posterior mean the second; a limit meets neither, but
            stays fairly near both.
        """,
        rubric={
            r"Conditions on $\theta$ to get $\mathrm{E}[T\theta] = \mathrm{E}[\theta^2]$.": 1,
            r"Conditions on $T$ to get $\mathrm{E}[T\theta] = \mathrm{E}[T^2]$.": 1,
            r"Deduces $\mathrm{E}[(T - \theta)^2] = 0$, "
            r"so that $T = \theta$ with probability 1.": 1,
        },
    ),
]
