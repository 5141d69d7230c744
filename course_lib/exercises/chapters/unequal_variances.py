"""Exercises for "Unequal variances"."""

import numpy as np

from course_lib._types import Array
from course_lib.datasets import columns
from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written
from course_lib.exercises.code import Cases


def _schools() -> tuple[Array, Array]:
    schools = columns("eight_schools")
    return schools["est"], schools["se"] ** 2


def _groups(rng: np.random.Generator, k: int, A: float) -> tuple[Array, Array]:
    """Averages drawn from the model, and their variances, which run from 1 to 30."""
    V = rng.permutation(np.geomspace(1, 30, k))
    return rng.normal(50, np.sqrt(V + A)), V


def _counts(rng: np.random.Generator) -> Cases:
    cities, n = columns("toxoplasmosis"), rng.integers(20, 200, 9)
    return {
        "the 34 cities": (cities["positive"], cities["tested"], rng.uniform(0.01, 0.02)),
        "a group with no successes": (np.array([0, 9, 14, 30]), np.array([3, 40, 50, 80]), 0.004),
        "nine larger groups": (rng.binomial(n, 0.4), n, 0.002),
    }


# At A = 10 their weighted mean is 10, and Q is k − 1.
_THREE_GROUPS = np.array([18.0, 8, 8]), np.array([30.0, 10, 10])

_PLAIN_MEAN = Mistake(
    "plain mean for weighted mean",
    "np.average(y, weights=w)",
    "y.mean()",
    "Your mean gives the noisiest average as much say as the most precise one.",
)
_WEIGHTS_WITHOUT_A = Mistake(
    "weights without A",
    "weights=w)",
    "weights=1 / V)",
    "Your weights allow for sampling noise alone. What else makes an average stray from μ?",
)
_DEFAULT_METHOD = Mistake(
    "default method",
    ', method="moments"',
    "",
    "Your fit is the exact posterior, which shrink uses when you name no method.",
)
_SD_FOR_DRAWS = "rng.normal takes a standard deviation, and you gave it a variance."

EXERCISES: list[Exercise] = [
    Number(
        name="four-game-team",
        title="A team with four games",
        level=1,
        minutes=3,
        prompt=r"""
            A team has averaged 110 points in its first 4 games. One game's score has variance
            $\sigma^2 = 120$, and the league has $\mu = 100$ and $A = 10$. What is your estimate
            of the team's true mean? Give one decimal.
        """,
        hint="Find the variance of a four-game average, and from it this team's own $B_i$.",
        explanation=r"""
            Here $V_i = 120/4 = 30$, so $B_i = 30/(30 + 10) = 0.75$. The team keeps a quarter of
            its 10-point lead, which makes <answer>. A rival averaging only 106 after 12 games
            would have $B_i = 0.5$, and would be ranked above it, at 103.
        """,
        answer=lambda: 110 - 10 * 30 / 40,
        tolerance=0.1,
        mistakes={
            "B for 1 − B": (
                lambda: 100 + 10 * 30 / 40,
                "You kept the share of the lead that should be given up.",
            ),
            "σ² for σ²/n": (
                lambda: 110 - 10 * 120 / 130,
                "You used the variance of one game. This average rests on four.",
            ),
            "standard error for variance": (
                lambda: 110 - 10 * 30**0.5 / (30**0.5 + 10),
                "You compared a standard error with A, which is a variance.",
            ),
            "standard deviations for variances": (
                lambda: 110 - 10 * 30**0.5 / (30**0.5 + 10**0.5),
                "You compared two standard deviations. B is a share of the variance.",
            ),
        },
    ),
    Code(
        name="a-shrinkage-each",
        title="Give each group its own B",
        level=1,
        minutes=5,
        prompt=r"""
            The arrays `y` and `n` hold each group's average and the number of observations behind
            it. One observation has variance `sigma2`. Taking `A` as known, estimate $\mu$ and
            return the array of shrunk estimates.
        """,
        hint="Find $V_i$, $w_i$, the mean and $B_i$, in that order. `np.average` takes weights.",
        explanation=r"""
            Once $V$ is an array, NumPy gives every group its own $B_i$ with no loop. In the demo,
            the first two teams both average 110. The one with 2 games is pulled back to 102.4,
            and the one with 20 only to 106.7. Neither step divides by $A$, so $A = 0$ needs no
            special care: everyone gets the mean of all the games.
        """,
        solution='''
            def shrink_given_A(y, n, sigma2, A):
                """Return the shrunk estimates when A is known."""
                V = sigma2 / n
                w = 1 / (V + A)
                mu = np.average(y, weights=w)
                B = V / (V + A)
                return B * mu + (1 - B) * y
        ''',
        demo="""
            data = np.array([[110, 110, 96, 92], [2, 20, 10, 12]])
            print(shrink_given_A(data[0], data[1], 120, 10))
        """,
        cases=lambda rng: {
            "12 teams": (rng.normal(100, 6, 12), rng.integers(2, 20, 12), 120.0, 10.0),
            "A equal to zero": (rng.normal(size=5), np.array([1, 2, 5, 20, 80]), 4.0, 0.0),
            "equal counts": (rng.normal(size=6), np.full(6, 9), 16.0, rng.uniform(2, 4)),
        },
        examples={
            "three teams": (np.array([110.0, 101, 94]), np.array([4, 12, 12]), 120.0, 10.0),
        },
        mistakes=[
            _PLAIN_MEAN,
            _WEIGHTS_WITHOUT_A,
            Mistake(
                "B for 1 − B",
                "B = V /",
                "B = A /",
                "You shrink the best-measured groups the most. Which should have the largest B?",
            ),
            Mistake(
                "σ² for σ²/n",
                "sigma2 / n",
                "np.full(len(n), sigma2)",
                "You used the variance of one observation, so the counts make no difference.",
            ),
            Mistake(
                "standard error for variance",
                "sigma2 / n",
                "np.sqrt(sigma2 / n)",
                "You added a standard error to A, which is a variance.",
            ),
            Mistake(
                "spread between groups for V",
                "sigma2 / n",
                "y.var(ddof=1) / n",
                "You built V from the variance between the averages. V is each one's own noise.",
            ),
            Mistake(
                "weights upside down",
                "w = 1 / (V + A)",
                "w = V + A",
                "Your mean gives the noisiest average the most say.",
            ),
        ],
    ),
    Written(
        name="why-q-falls",
        title="Why there is only one root",
        level=2,
        minutes=8,
        prompt=r"""
            Suppose that the $y_i$ are not all equal. Show that $Q(A)$ falls as $A$ grows, even
            though $\hat\mu$ moves too. Then show that $Q(A) \le k - 1$ once $A$ reaches $s^2$,
            the ordinary sample variance of the $y_i$. Where must any root lie?
        """,
        hint=r"Of all numbers $m$, the weighted mean makes $\sum w_i (y_i - m)^2$ least.",
        explanation=r"""
            For any number $m$, write

            $$
            q(A, m) = \sum_i \frac{(y_i - m)^2}{V_i + A}.
            $$

            This is a parabola in $m$, whose derivative vanishes at the weighted mean. So $Q(A)$
            is its least value. Now raise $A$ while holding $m$ at the old mean. Every denominator
            grows and some numerator is positive, so the sum falls. Moving $m$ to the new mean can
            only lower it further.

            For the bound, choose $m = \bar y$ and drop the $V_i$ from the denominators:

            $$
            Q(A) \le q(A, \bar y) \le \frac{(k-1)s^2}{A}.
            $$

            This is at most $k - 1$ when $A \ge s^2$. So there is at most one root, and it lies
            between 0 and $s^2$. The true means cannot account for more spread than we see.
        """,
        rubric={
            "Shows that the sum falls as $A$ grows, with the mean held fixed.": 0.5,
            "Deals with the moving mean: the weighted mean makes the sum least.": 0.5,
            r"Bounds $Q(A)$ by $(k-1)s^2/A$, which is at most $k - 1$ once $A \ge s^2$.": 0.5,
            "Concludes that any root lies between 0 and $s^2$.": 0.5,
        },
    ),
    Code(
        name="trap-the-root",
        without="shrink",
        title="Trap the root",
        level=2,
        minutes=10,
        prompt=r"""
            Write a search that cannot cycle. Given arrays `y` and `V`, return the moment estimate
            $\hat A$, without calling `shrink`. It lies between 0 and the sample variance,
            `y.var(ddof=1)`. Halve that range again and again, keeping the half that holds the
            answer, until you have at least eight correct digits. If $Q(A) = k - 1$ has no root,
            return exactly 0.
        """,
        hint=r"""
            Compute $\hat\mu$ and $Q$ at the midpoint. If $Q$ is too large, is $A$ too large or
            too small? Sixty halvings are plenty.
        """,
        explanation="""
            Because $Q$ falls, its value at the midpoint says which half to keep, and the range
            halves however steep the curve is. On the five groups that defeated the iteration, it
            finds 0.318. If $Q$ is below $k - 1$ everywhere, the lower end never moves, so 0 comes
            back with no special case. This method is called bisection.
        """,
        solution='''
            def moment_root(y, V):
                """Return the moment estimate of A."""
                low, high = 0.0, y.var(ddof=1)
                for _ in range(60):
                    A = (low + high) / 2
                    w = 1 / (V + A)
                    mu = np.average(y, weights=w)
                    if np.sum(w * (y - mu) ** 2) > len(y) - 1:
                        low = A
                    else:
                        high = A
                return low
        ''',
        demo="""
            data = np.array([[-1, -1, 2, -7, 0], [100, 1, 1, 100, 25]])
            print(moment_root(data[0], data[1]))
        """,
        cases=lambda rng: {
            "20 widely spread groups": _groups(rng, 20, 100),
            "the five groups that defeat the iteration": (
                np.array([-1.0, -1, 2, -7, 0]),
                np.array([100.0, 1, 1, 100, 25]),
            ),
            # On this scale, a search that only creeps toward zero ends close enough to pass.
            "less spread than noise predicts": (rng.uniform(0, 0.001, 6), np.linspace(1, 4, 6)),
        },
        examples={
            "three groups, one of them noisy": _THREE_GROUPS,
            "a root near the top of the range": (np.array([2.0, 4, 6, 8, 10]), np.ones(5)),
        },
        mistakes=[
            _PLAIN_MEAN,
            _WEIGHTS_WITHOUT_A,
            Mistake(
                "k for k − 1",
                "len(y) - 1",
                "len(y)",
                "Your target for Q does not pay for estimating the mean.",
            ),
            Mistake(
                "k − 3 for k − 1",
                "len(y) - 1",
                "len(y) - 3",
                "That is Stein's constant. The method of moments sets Q to its expectation.",
            ),
            Mistake(
                "keeping the wrong half",
                "> len(y)",
                "< len(y)",
                "Your search runs away from the root. Does Q rise or fall as A grows?",
            ),
        ],
    ),
    Code(
        name="zero-variance-bug",
        title="Find the bug: none out of three",
        level=2,
        minutes=5,
        prompt="""
            This function should shrink the rates `successes / n` by the method of this section,
            with `A` known. But it declares that a group with 0 of 3 has a true rate of exactly
            zero. Mend it.
        """,
        hint="Work out that group's $V_i$ by hand. Which rate should the variance be built from?",
        explanation="""
            A rate of 0 or 1 gave $V_i = 0$, and so $B_i = 0$. It also gave that group the largest
            weight of all in the mean, an infinite one if $A = 0$. The pooled rate, total successes
            over total tries, lets only the sample size set the variance. The group with 0 of 3
            now has the least weight and the most shrinkage, and is estimated at 0.28.
        """,
        solution='''
            def shrunk_rates(successes, n, A):
                """Return each group's shrunk rate."""
                y = successes / n
                p = successes.sum() / n.sum()
                V = p * (1 - p) / n
                w = 1 / (V + A)
                mu = np.average(y, weights=w)
                return y - V * w * (y - mu)
        ''',
        demo="""
            data = np.array([[0, 9, 14, 30], [3, 40, 50, 80]])
            print(shrunk_rates(data[0], data[1], 0.004))
        """,
        bug="zero variance from 0 successes",
        cases=_counts,
        examples={
            "0 of 4, 4 of 16 and 16 of 80": (np.array([0, 4, 16]), np.array([4, 16, 80]), 0.01),
        },
        mistakes=[
            Mistake(
                "zero variance from 0 successes",
                "p = successes.sum() / n.sum()\n    V = p * (1 - p) / n",
                "V = y * (1 - y) / n",
                "A group with no successes is treated as if it were known exactly.",
            ),
            Mistake(
                "plain mean for weighted mean",
                "successes.sum() / n.sum()",
                "y.mean()",
                "Your common rate counts a group of 3 as heavily as a group of 80. Pool the tries.",
            ),
            Mistake(
                "σ² for σ²/n",
                "(1 - p) / n",
                "(1 - p) * np.ones(len(n))",
                "That is the variance of a single try, not of a rate.",
            ),
            Mistake(
                "own rate nudged from zero",
                "successes.sum() / n.sum()",
                "(successes + 1) / (n + 2)",
                "That avoids the zero, but a group's own luck still sets its variance.",
            ),
        ],
    ),
    Code(
        name="count-the-crossings",
        title="Count the crossings",
        level=2,
        minutes=7,
        prompt="""
            Shrink `y`, whose variances are `V`, with `method="moments"`. Return the number of
            pairs of groups that change order: one is strictly ahead before shrinking, and strictly
            behind after it. Ties do not count. The demo tries death rates after heart surgery at
            31 New York hospitals. What happens if you give them all the same variance?
        """,
        hint="Use two loops, or `y[:, None] > y`, which compares every group with every other.",
        explanation="""
            Asking for "ahead before and behind after" meets each crossing once, from the side of
            the group that was overtaken. Among the hospitals, 23 of the 465 pairs cross. With
            equal variances none can, because every average goes through the same rising straight
            line. A league table is changed by unequal evidence, not by shrinking as such.
        """,
        imports="""
            from course_lib import shrink
            from course_lib.datasets import columns
        """,
        solution='''
            def crossed_pairs(y, V):
                """Return how many pairs of groups change order."""
                after = shrink(y, V, method="moments").estimate
                return np.sum((y[:, None] > y) & (after[:, None] < after))
        ''',
        demo="""
            data = columns("ny_hospitals")
            data["rate"] = data["deaths"] / data["cases"]
            data["p"] = data["deaths"].sum() / data["cases"].sum()
            data["V"] = data["p"] * (1 - data["p"]) / data["cases"]
            print(crossed_pairs(data["rate"], data["V"]))
        """,
        cases=lambda rng: {
            "40 groups": _groups(rng, 40, 30),
            "equal variances": (rng.permutation(9) * 3.0, np.full(9, 2.0)),
            "tied averages": (np.array([9.0, 9, 7, 1, -4, -6]), np.array([90.0, 2, 1, 3, 1, 80])),
        },
        examples={
            "a noisy leader among five groups": (
                np.array([12.0, 11, 10, 2, 0]),
                np.array([100.0, 1, 1, 1, 1]),
            ),
            "two groups that begin level": (np.array([10.0, 10, 2, 0]), np.array([20.0, 1, 1, 1])),
            "four groups that all shrink to one value": (
                np.array([4.0, 3, 1, 0]),
                np.array([100.0, 4, 4, 4]),
            ),
        },
        mistakes=[
            Mistake(
                "each pair counted twice",
                "np.sum(",
                "2 * np.sum(",
                "You met each crossing from both sides.",
            ),
            Mistake(
                "ties counted as crossings",
                "> y)",
                ">= y)",
                "You counted groups that began level, although neither was ahead.",
            ),
            Mistake(
                "pairs that keep their order",
                "< after",
                "> after",
                "You counted the pairs whose leader stays ahead.",
            ),
            Mistake(
                "any change counted as a crossing",
                "(y[:, None] > y) & (after[:, None] < after)",
                "np.triu(np.sign(y[:, None] - y) != np.sign(after[:, None] - after))",
                "You counted pairs that are level before shrinking, or after it. Ties "
                "do not count.",
            ),
            Mistake(
                "groups for pairs",
                "(y[:, None] > y) & (after[:, None] < after)",
                "np.argsort(y) != np.argsort(after)",
                "You counted the places in the table that change hands, not the pairs that cross.",
            ),
            _DEFAULT_METHOD,
        ],
    ),
    Choice(
        name="reading-a-zero",
        title="Report a zero",
        level=1,
        minutes=2,
        prompt=r"""
            Six clinics each ran a small trial of one treatment, and the method of moments gives
            $\hat A = 0$. Which sentence belongs in your report?
        """,
        options=[
            Option(
                "The treatment has the same effect in all six clinics.",
                "Zero is an estimate. Could clinics that really differ have given these data?",
                "Â = 0 means equal groups",
            ),
            Option(
                "Each clinic's effect is known as precisely as the pooled mean.",
                "That would follow if A were known to be zero. How well is it known?",
                "Â = 0 taken as certain",
            ),
            Option(
                "The model has failed, so each clinic's raw result is our best estimate.",
                "The model often gives a zero. Does so little spread call for less shrinking?",
                "Â = 0 means no shrinking",
            ),
            Option(
                "The results differ no more than noise predicts, but real differences may remain.",
                "The trials did not detect differences, which is all that the zero says.",
            ),
        ],
        hint="What did the curve for the eight schools say about $A = 100$?",
        explanation=r"""
            We get $\hat A = 0$ whenever $Q(0) \le k - 1$. With a few noisy groups that happens
            easily, even when their true effects differ. Strong shrinking is sensible here, but the
            intervals should allow for all the values of $A$ that fit the data.
        """,
    ),
    Code(
        name="how-often-zero",
        title="How often is the estimate zero?",
        level=2,
        minutes=8,
        prompt=r"""
            Use `rng` to draw 20,000 data sets from the two-level model, with $\mu = 0$, the given
            `A` and the array of sampling variances `V`. Return the fraction in which the moment
            estimate $\hat A$ is zero. Try it on schools whose effects really do differ.
        """,
        hint=r"""
            Each $y_i$ has variance $V_i + A$. You need no root: just compare $Q(0)$ with $k - 1$.
            Remember that $Q(0)$ uses the weights $1/V_i$, whatever the true $A$ is.
        """,
        explanation="""
            With the schools' variances, identical effects give a zero about 57% of the time. At
            $A = 100$, where the effects have a standard deviation of 10 points, it still happens
            about 24% of the time. Something so common when the schools differ cannot show that
            they are the same.
        """,
        imports="from course_lib.datasets import columns",
        solution='''
            def share_of_zeros(V, A, rng):
                """Return how often the moment estimate of A is zero."""
                k = len(V)
                y = rng.normal(0, np.sqrt(V + A), (20_000, k))
                mu = np.average(y, axis=1, weights=1 / V)
                Q = np.sum((y - mu[:, None]) ** 2 / V, axis=1)
                return np.mean(Q <= k - 1)
        ''',
        demo="""
            data = columns("eight_schools")["se"] ** 2
            print(share_of_zeros(data, 100, np.random.default_rng(1)))
        """,
        tolerance=0.1,
        cases=lambda rng: {
            "the schools' variances": (_schools()[1], rng.uniform(40, 50), *rng.spawn(1)),
            "identical true means": (np.geomspace(2, 200, 5), 0.0, *rng.spawn(1)),
            "four groups": (np.array([4.0, 4, 9, 9]), 4.0, *rng.spawn(1)),
        },
        examples={
            "one precise group and three noisy ones": (
                np.array([4.0, 100, 100, 100]),
                50.0,
                np.random.default_rng(1),
            ),
        },
        mistakes=[
            Mistake("variance for standard deviation", "np.sqrt(V + A)", "V + A", _SD_FOR_DRAWS),
            Mistake(
                "no spread in the true means",
                "V + A",
                "V",
                "Your answer does not depend on A. It belongs in the draws, but not in Q(0).",
            ),
            Mistake("plain mean for weighted mean", ", weights=1 / V", "", _PLAIN_MEAN.message),
            Mistake(
                "k for k − 1",
                "k - 1",
                "k",
                "Your threshold for Q does not pay for estimating the mean.",
            ),
            Mistake(
                "adding standard deviations",
                "np.sqrt(V + A)",
                "np.sqrt(V) + np.sqrt(A)",
                "Your draws spread too widely. Is it variances that add, or standard deviations?",
            ),
            Mistake(
                "share above zero",
                "Q <= k",
                "Q > k",
                "That is how often the estimate is above zero. Does a small Q(0) call for any A?",
            ),
        ],
    ),
    Code(
        name="compare-two-spreads",
        title="Compare two values of A",
        level=2,
        minutes=8,
        prompt="""
            Return the ratio $L(A)/L(0)$ of restricted likelihoods for the arrays `y` and `V`.
            Your function must cope with a thousand groups, where the product of the weights is too
            small for a computer to hold. How large must $A$ be before the eight schools make it
            a tenth as plausible as zero?
        """,
        hint=r"Find $\log L$ at each value, with a sum of logs for the product. Then subtract.",
        explanation="""
            A product of a thousand small weights rounds to zero, and the ratio becomes 0/0. Their
            logarithms add up harmlessly, so we subtract first and take the exponential last. For
            the schools the ratio is 0.40 at $A = 100$, and does not reach a tenth until $A$ is
            about 290.
        """,
        imports="from course_lib.datasets import columns",
        solution='''
            def plausibility(y, V, A):
                """Return L(A) / L(0)."""
                logs = []
                for value in [A, 0]:
                    w = 1 / (V + value)
                    mu = np.average(y, weights=w)
                    Q = np.sum(w * (y - mu) ** 2)
                    logs.append((np.log(w).sum() - np.log(w.sum()) - Q) / 2)
                return np.exp(logs[0] - logs[1])
        ''',
        demo="""
            data = columns("eight_schools")
            print(plausibility(data["est"], data["se"] ** 2, 200))
        """,
        cases=lambda rng: {
            "the eight schools": (*_schools(), rng.uniform(50, 300)),
            "A equal to zero": (*_groups(rng, 5, 1), 0.0),
            "a thousand groups": (*_groups(rng, 1000, 0.1), 0.1),
        },
        examples={
            "three groups, one of them noisy": (*_THREE_GROUPS, 10.0),
            "five weights whose product is too small to hold": (
                np.arange(5.0),
                np.full(5, 1e200),
                3e200,
            ),
        },
        mistakes=[
            _PLAIN_MEAN,
            _WEIGHTS_WITHOUT_A,
            Mistake(
                "μ treated as known",
                " - np.log(w.sum())",
                "",
                "You left out the factor that comes from averaging over the unknown mean.",
            ),
            Mistake(
                "product rounds to zero",
                "np.log(w).sum()",
                "np.log(w.prod())",
                "Ordinary tables work, but with many weights, or tiny ones, your likelihoods round "
                "to zero before you compare them.",
            ),
            Mistake(
                "ratio upside down",
                "logs[0] - logs[1]",
                "logs[1] - logs[0]",
                "Your ratio is large when A fits badly. Which value belongs on top?",
            ),
            Mistake(
                "log of the ratio",
                "np.exp(logs[0] - logs[1])",
                "logs[0] - logs[1]",
                "That is the logarithm of the ratio.",
            ),
            Mistake(
                "no root of the weights",
                "(np.log(w).sum() - np.log(w.sum()) - Q) / 2",
                "np.log(w).sum() - np.log(w.sum()) - Q / 2",
                "In L, the weights stand under a square root. What does that do to "
                "their logarithm?",
            ),
        ],
    ),
    Code(
        name="average-the-uncertainty",
        title="Average the uncertainty too",
        level=3,
        minutes=12,
        prompt=r"""
            The loop above averaged the estimates. Now find their uncertainty. Suppose that $A$ is
            one of the values in `grid`, all equally likely beforehand, so that each one's
            posterior probability is proportional to $L(A)$ alone. Return the array of posterior
            standard deviations of the $\theta_i$. Given $A$, the variance of $\theta_i$ is

            $$
            (1 - B_i)V_i + \frac{B_i^2}{\sum_j w_j}.
            $$
        """,
        hint="""
            Keep a mean and a variance for every $A$. The total variance is the weighted mean of
            the variances plus the weighted variance of the means.
        """,
        explanation="""
            We are unsure of each school's effect given $A$, and unsure of $A$, which moves the
            estimate itself. The law of total variance adds the two. For school A the demo gives
            10.4, against 4.2 if the grid holds only zero. Cut the grid off at 100 and you get 7.3:
            with eight groups, the prior matters.
        """,
        imports="from course_lib.datasets import columns",
        solution='''
            def sd_over_grid(y, V, grid):
                """Return each group's posterior sd, averaging over A."""
                means, variances, L = [], [], []
                for A in grid:
                    w = 1 / (V + A)
                    mu = np.average(y, weights=w)
                    Q = np.sum(w * (y - mu) ** 2)
                    B = V * w
                    means.append(B * mu + (1 - B) * y)
                    variances.append((1 - B) * V + B**2 / w.sum())
                    L.append(np.sqrt(w.prod() / w.sum()) * np.exp(-Q / 2))
                centre = np.average(means, axis=0, weights=L)
                total = np.array(variances) + (np.array(means) - centre) ** 2
                return np.sqrt(np.average(total, axis=0, weights=L))
        ''',
        demo="""
            data = columns("eight_schools")
            print(sd_over_grid(data["est"], data["se"] ** 2, np.arange(0, 5000, 5)))
        """,
        cases=lambda rng: {
            "the eight schools": (*_schools(), np.linspace(0, rng.uniform(500, 900), 40)),
            "a grid that holds only zero": (*_schools(), np.zeros(1)),
            "three unevenly spaced values": (*_groups(rng, 6, 8), np.array([1.0, 5, 40])),
        },
        examples={
            "three groups and two values of A": (*_THREE_GROUPS, np.array([0.0, 10])),
        },
        mistakes=[
            _PLAIN_MEAN,
            Mistake(
                "no variance of the means",
                " + (np.array(means) - centre) ** 2",
                "",
                "Your total comes to the average variance alone. The estimate itself also changes "
                "with A, and that should add something.",
            ),
            Mistake(
                "μ treated as known",
                " + B**2 / w.sum()",
                "",
                "At A = 0 your sd is zero. The mean is still uncertain there.",
            ),
            Mistake(
                "grid values weighted equally",
                ", weights=L",
                "",
                "You gave every A the same weight, however badly it fits the data.",
            ),
            Mistake(
                "variance for standard deviation",
                "return np.sqrt(",
                "return (",
                "You returned variances.",
            ),
            _WEIGHTS_WITHOUT_A,
            Mistake(
                "μ treated as known in L",
                "w.prod() / w.sum()",
                "w.prod()",
                "Your L(A) lacks the factor that comes from averaging over the unknown mean.",
            ),
            Mistake(
                "averaging standard deviations",
                "np.sqrt(np.average(total, axis=0, weights=L))",
                "np.average(np.sqrt(total), axis=0, weights=L)",
                "You averaged standard deviations. The law of total variance is about variances.",
            ),
        ],
    ),
    Code(
        name="who-is-undercovered",
        title="Who is let down?",
        level=3,
        minutes=12,
        prompt=r"""
            The trial reported the worst group's coverage, but not which group that was. Use `rng`
            to draw 5,000 data sets with $\mu = 0$, the given `A` and the array of variances `V`,
            with fresh true means each time. Fit them with `method="moments"`, and form Everson's
            intervals, `fit.estimate` $\pm\ 1.96$ `fit.sd`. Return an array holding each group's
            coverage of its true mean. Do the precise groups suffer, or the noisy ones?
        """,
        hint="""
            Draw `theta` with shape `(5000, k)`, then `y` around it. `shrink` fits every row in
            one call. Average the hits down each column.
        """,
        explanation=r"""
            The precise ones. In the demo, coverage climbs from about 84% for the group with
            $V_i = 1$ to nearly 100% for the noisiest. About a third of these data sets give
            $\hat A = 0$. The first term of the variance then vanishes, and what remains is
            smallest for the precise groups: in those data sets the first is covered only about
            64% of the time. The average over all ten groups, 94%, would have hidden this.
        """,
        imports="from course_lib import shrink",
        solution='''
            def coverage_by_group(V, A, rng):
                """Return each group's coverage by Everson's interval."""
                theta = rng.normal(0, np.sqrt(A), (5000, len(V)))
                y = rng.normal(theta, np.sqrt(V))
                fit = shrink(y, V, method="moments")
                covered = abs(fit.estimate - theta) <= 1.96 * fit.sd
                return covered.mean(axis=0)
        ''',
        demo="""
            data = np.geomspace(1, 100, 10)
            print(coverage_by_group(data, 2, np.random.default_rng(1)))
        """,
        tolerance=0.06,
        cases=lambda rng: {
            "variances from 1 to 100": (np.geomspace(1, 100, 10), 2.0, *rng.spawn(1)),
            "equal variances": (np.full(6, 4.0), rng.uniform(8, 12), *rng.spawn(1)),
            "identical true means": (np.geomspace(0.2, 0.01, 5), 0.0, *rng.spawn(1)),
        },
        examples={
            "one precise group and four noisy ones": (
                np.array([4.0, 100, 100, 100, 100]),
                16.0,
                np.random.default_rng(1),
            ),
            # With ten groups or fewer, every interval holds its own observed average.
            "twelve groups": (np.repeat([1.0, 9], 6), 1.0, np.random.default_rng(1)),
        },
        mistakes=[
            Mistake(
                "plug-in variance",
                "fit.sd",
                "np.sqrt((1 - fit.shrinkage) * V)",
                "Your intervals have no width when the estimate of A is zero. Use all three terms.",
            ),
            Mistake(
                "scoring against the data",
                "estimate - theta",
                "estimate - y",
                "You counted how often the interval holds the observed average, not the truth.",
            ),
            Mistake("variance for standard deviation", "np.sqrt(V)", "V", _SD_FOR_DRAWS),
            Mistake(
                "averaging over groups",
                "axis=0",
                "",
                "One overall figure hides who is let down. Keep the groups apart.",
            ),
            _DEFAULT_METHOD,
        ],
    ),
    Choice(
        name="interval-for-a-rerun",
        title="Choose the interval",
        level=2,
        minutes=3,
        prompt=r"""
            School A will repeat its experiment on new students, with the same standard error as
            before. You want a 95% interval for the effect that it will *observe*. Which is best?
        """,
        options=[
            Option(
                "The exact posterior's interval for its true effect, as it stands.",
                "That covers the true effect. Will the new experiment measure it perfectly?",
                "true mean for future average",
            ),
            Option(
                "The exact posterior's interval, widened for the new experiment's noise.",
                "It allows for doubt about A, about the true effect and about the new students.",
            ),
            Option(
                "The plug-in interval, widened for the new experiment's noise.",
                "The plug-in has no width here, so you would be claiming to know the true effect.",
                "Â = 0 taken as certain",
            ),
            Option(
                "Its first result, give or take 1.96 standard errors.",
                "That allows for one experiment's luck. How many experiments are involved?",
                "one noise for two",
            ),
        ],
        hint="List everything that you do not know about the new result.",
        explanation="""
            The new result is the true effect plus fresh noise. The exact posterior describes the
            first, without pretending that $A$ is known, and the second must still be added. In
            the library, pass the squared standard error to `interval` as `extra_variance`. School
            A's interval then runs from −19.8 to 51.8, where that for its true effect
            ran from −2.7 to 38.8.
        """,
    ),
]
