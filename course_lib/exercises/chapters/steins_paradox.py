"""Exercises for "Stein's paradox"."""

import numpy as np

from course_lib.examples import baseball
from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written
from course_lib.exercises.code import Cases


def _averages(rng: np.random.Generator) -> Cases:
    return {
        "the 18 batters": (baseball().early, baseball().V),
        "30 widely spread averages": (rng.normal(100, 6, 30), rng.uniform(8, 12)),
        "only four averages": (np.array([1, 4, 6, 12]) + rng.uniform(size=4), 2.0),
        "averages bunched more tightly than luck predicts": (rng.uniform(4, 5, 8), 3.0),
    }


_TOWARD_ZERO = Mistake(
    "mean left out of the estimate",
    "B * y.mean() + ",
    "",
    "Your estimates are pulled toward zero. What does the weight B multiply?",
)

_STEIN_MISTAKES = [
    Mistake(
        "B for 1 − B",
        "B * y.mean() + (1 - B) * y",
        "(1 - B) * y.mean() + B * y",
        "Your weights are the wrong way round. When B is 0, which value should come back?",
    ),
    Mistake(
        "k − 2 toward the mean",
        "k - 3",
        "k - 2",
        "You have the constant for a fixed target. This target was estimated from the data.",
    ),
    Mistake(
        "k − 1 for k − 3",
        "k - 3",
        "k - 1",
        "You are comparing V with the ordinary sample variance. Stein's constant is smaller.",
    ),
    Mistake(
        "no cap on B",
        "min(1, (k - 3) * V / S)",
        "(k - 3) * V / S",
        "When the averages are tightly bunched, yours shoot past the mean. How large can B get?",
    ),
    Mistake(
        "standard error for variance",
        "* V /",
        "* np.sqrt(V) /",
        "You used a standard error where a variance belongs. S is in squared units.",
    ),
    Mistake(
        "spread between groups for V",
        "* V /",
        "* y.var(ddof=1) /",
        "You used the variance between the averages for V, so B no longer depends on the data.",
    ),
    Mistake(
        "mean square for S",
        "np.sum((y - y.mean()) ** 2)",
        "y.var()",
        "Your S is an average of squares, which is k times too small.",
    ),
    Mistake(
        "mean left out of S",
        "(y - y.mean()) ** 2",
        "y**2",
        "Your S measures the averages' distance from zero. Subtract their mean before squaring.",
    ),
    _TOWARD_ZERO,
    Mistake(
        "k for k − 3",
        "(k - 3)",
        "k",
        "Your B amounts to V over the mean squared deviation. Stein's constant is smaller than k.",
    ),
    Mistake(
        "sample variance for S",
        "np.sum((y - y.mean()) ** 2)",
        "y.var(ddof=1)",
        "Your S is the sample variance, which is k − 1 times too small.",
    ),
    Mistake(
        "floor for cap",
        "min(1,",
        "max(1,",
        "Your B is never below 1. A cap should keep it from going above.",
    ),
    Mistake(
        "complete pooling",
        "min(1, (k - 3) * V / S)",
        "1",
        "Every estimate of yours is the mean, however widely the averages spread. "
        "Print your B: what should make it small?",
    ),
    Mistake(
        "no shrinking",
        "min(1, (k - 3) * V / S)",
        "0",
        "Your averages come back unchanged. Print your B: is it 0, or is it never used?",
    ),
]

_DEFAULT_METHOD = Mistake(
    "default method",
    ', method="stein"',
    "",
    "That is what shrink's other methods give. Ask for Stein's rule by name.",
)

_STEIN = '''
    def stein_rule(y, V):
        """Return Stein's estimate for each average in y."""
        k = len(y)
        S = np.sum((y - y.mean()) ** 2)
        B = min(1, (k - 3) * V / S)
        return B * y.mean() + (1 - B) * y
'''

EXERCISES: list[Exercise] = [
    Number(
        name="shrink-one-player",
        title="Shrink one player",
        level=1,
        minutes=2,
        prompt=r"""
            A player is hitting .350 in a group whose mean is .250. With shrinkage $B = 0.7$,
            what do you predict for him? Give three decimals.
        """,
        hint="He moves 70% of the way from his own average to the group's.",
        explanation=r"""
            The gap is .100, and he gives up 70% of it: $0.7 \times .250 + 0.3 \times .350$ =
            <answer>. The weight $B$ goes on the mean, so a large $B$ means a lot of shrinking.
        """,
        answer=lambda: 0.7 * 0.25 + 0.3 * 0.35,
        tolerance=0.001,
        mistakes={
            "B for 1 − B": (
                lambda: 0.3 * 0.25 + 0.7 * 0.35,
                "You kept 70% of his lead. B is the share that he gives up.",
            ),
            "shrinking toward zero": (
                lambda: 0.3 * 0.35,
                "You shrank toward zero. The target is the group's mean.",
            ),
            "move for estimate": (
                lambda: 0.7 * (0.35 - 0.25),
                "That is how far he moves. Where does he end up?",
            ),
            "mean left out": (
                lambda: 0.7 * 0.35,
                "That is 70% of his average. B is a share of his gap from the group's mean.",
            ),
        },
    ),
    Code(
        name="score-a-shrinkage",
        title="Score any shrinkage",
        level=1,
        minutes=4,
        prompt="""
            Write the function behind the slider. It shrinks the averages `y` toward their mean by
            the fraction `B`, and returns the SSE against `later`. Both are NumPy arrays.
        """,
        hint="Compute all the predictions in one line, then square their errors and add them up.",
        explanation="""
            The predictions are linear in $B$, so the SSE is a parabola in $B$. That is why the
            slider's curve has a single lowest point, and why being a little off costs so little.
        """,
        imports="from course_lib.examples import baseball",
        solution='''
            def shrunk_sse(y, later, B):
                """Return the SSE after shrinking y by B."""
                estimate = B * y.mean() + (1 - B) * y
                return np.sum((estimate - later) ** 2)
        ''',
        demo="""
            data = baseball()
            print(shrunk_sse(data.early, data.later, 0.8))
        """,
        cases=lambda rng: {
            "the 18 batters": (baseball().early, baseball().later, rng.uniform(0.6, 0.9)),
            "no shrinking": (rng.normal(size=5), rng.normal(size=5), 0.0),
            "complete shrinking": (rng.normal(9, 1, 12), rng.normal(8, 1, 12), 1.0),
        },
        examples={
            "the averages 0, 4 and 20": (np.array([0.0, 4, 20]), np.array([3.0, 8, 18]), 0.25),
        },
        mistakes=[
            _STEIN_MISTAKES[0],
            Mistake("mean for sum", "np.sum", "np.mean", "That is the mean error. SSE is a total."),
            Mistake(
                "using the future",
                "y.mean()",
                "later.mean()",
                "You shrank toward the later mean, which was not known at the time.",
            ),
            _TOWARD_ZERO,
            Mistake(
                "squaring the sum",
                "np.sum((estimate - later) ** 2)",
                "np.sum(estimate - later) ** 2",
                "You added the errors before squaring, so misses on opposite sides cancel.",
            ),
            Mistake(
                "scoring against the data",
                "estimate - later",
                "estimate - y",
                "You measured how far the averages moved, not how well they predict.",
            ),
        ],
    ),
    Number(
        name="stein-b-by-hand",
        title="Find B by hand",
        level=1,
        minutes=3,
        prompt=r"""
            Seven averages are 1, 3, 4, 6, 8, 9 and 11. Each has a standard error of 3. What is
            Stein's $\hat B$ for shrinking them toward their mean? Give two decimals.
        """,
        hint="The mean is 6. Find $S$, and remember that the formula wants a variance.",
        explanation=r"""
            The deviations from 6 are $0$, $\pm 2$, $\pm 3$ and $\pm 5$, so $S = 76$. The variance
            is $V = 3^2 = 9$. Then $\hat B = (7 - 3) \times 9/76$ = <answer>.
        """,
        answer=lambda: 4 * 9 / 76,
        tolerance=0.01,
        mistakes={
            "standard error for variance": (
                lambda: 4 * 3 / 76,
                "You used the standard error where its square belongs.",
            ),
            "k − 2 toward the mean": (
                lambda: 5 * 9 / 76,
                "You have the constant for a fixed target. This target was estimated.",
            ),
            "B for 1 − B": (lambda: 1 - 4 * 9 / 76, "That is the share kept, not the shrinkage."),
            "spread between groups for V": (
                lambda: 4 / 6,
                "You took the variance between the averages for V. V is each one's own noise.",
            ),
            "k − 1 for k − 3": (
                lambda: 6 * 9 / 76,
                "That compares V with the ordinary sample variance. Stein's constant is smaller.",
            ),
            "V divided by k": (
                lambda: 4 * (9 / 7) / 76,
                "Did you divide by the number of averages? A standard error needs only squaring.",
            ),
        },
    ),
    Code(
        name="stein-rule",
        title="Write Stein's rule",
        level=2,
        minutes=6,
        prompt="""
            Without looking back, write Stein's rule for any array of averages `y` with common
            sampling variance `V`. It must behave sensibly however the averages are spread.
        """,
        hint="Three steps: $S$, then $\\hat B$, then the estimates. What if $S$ is tiny?",
        explanation="""
            Take $k$ from the data, so that the function works on any table. The cap does nothing
            for the batters, which is why it is so easily forgotten, but it matters whenever the
            averages spread less than their noise predicts.
        """,
        imports="from course_lib.examples import baseball",
        solution=_STEIN,
        demo="""
            data = baseball()
            print(stein_rule(data.early, data.V))
        """,
        cases=_averages,
        examples={
            "the averages 2, 4, 6 and 12": (np.array([2.0, 4, 6, 12]), 14.0),
            "four averages that are closer than luck predicts": (np.array([4.0, 5, 5, 6]), 4.0),
            "the averages 4, 5, 7, 8 and 11": (np.array([4.0, 5, 7, 8, 11]), 3.0),
        },
        mistakes=_STEIN_MISTAKES,
    ),
    Choice(
        name="what-stein-promises",
        title="Read the contract",
        level=1,
        minutes=2,
        prompt="You apply Stein's rule to 20 averages that meet the theorem's conditions. "
        "What are you guaranteed?",
        options=[
            Option(
                "Each of the 20 estimates has a lower expected squared error.",
                "A group far from the rest can do worse, even on average. What gets added up?",
                "every group improves",
            ),
            Option(
                "The total squared error is lower on your data.",
                "Some simulated seasons lay above the diagonal. What gets averaged?",
                "every data set improves",
            ),
            Option("The expected total squared error is lower.", "In total, and on average."),
            Option(
                "Nothing, unless the true means are close together.",
                "Closeness sets how much you gain. Did the average gain ever turn into a loss?",
                "needs similar means",
            ),
        ],
        hint="The theorem is about risk. Look at what its definition sums and what it averages.",
        explanation="""
            Risk sums over groups and averages over data sets, and the theorem needs both steps.
            Drop either and the claim is false. But it holds for every set of true means.
        """,
    ),
    Code(
        name="fixed-target-bug",
        title="Find the bug: a fixed target",
        level=2,
        minutes=5,
        prompt="""
            This function should shrink toward a `target` that was fixed in advance. It was
            adapted in a hurry from the rule that shrinks toward the mean. Mend it.
        """,
        hint="The theorem says that three means are enough. What does this do when $k = 3$?",
        explanation=r"""
            Estimating the mean costs one degree of freedom. A fixed target costs none, so the
            constant is $k - 2$. The faulty version still beats the raw averages when $k > 3$, by
            a little less, which is why no plot would have revealed it.
        """,
        imports="from course_lib.examples import baseball",
        solution='''
            def toward_target(y, V, target):
                """Return Stein's estimates, shrunk toward target."""
                k = len(y)
                S = np.sum((y - target) ** 2)
                B = min(1, (k - 2) * V / S)
                return B * target + (1 - B) * y
        ''',
        demo="""
            data = baseball()
            print(toward_target(data.early[:3], data.V, 0.250))
        """,
        bug="k − 3 toward a fixed target",
        cases=lambda rng: {
            "three averages": (rng.normal(5, 1, 3), 4.0, 0.0),
            "a target for each group": (rng.normal(0, 5, 9), 2.0, rng.normal(size=9)),
            "averages very near the target": (rng.uniform(-0.1, 0.1, 6), 1.0, 0.0),
        },
        examples={
            "four averages and a target of 10": (np.array([8.0, 10, 12, 14]), 3.0, 10.0),
            "averages nearer the target than luck predicts": (
                np.array([9.0, 10, 10, 12]),
                5.0,
                10.0,
            ),
        },
        mistakes=[
            Mistake(
                "k − 3 toward a fixed target",
                "k - 2",
                "k - 3",
                "It pays for estimating a mean, although nothing was estimated.",
            ),
            Mistake(
                "S about the wrong centre",
                "(y - target)",
                "(y - y.mean())",
                "S must measure distance from whatever you shrink toward.",
            ),
            Mistake("k − 1 toward a fixed target", "k - 2", "k - 1", "Now it shrinks too much."),
            Mistake(
                "no cap on B",
                "min(1, (k - 2) * V / S)",
                "(k - 2) * V / S",
                "Averages near the target now shoot past it. How large can B get?",
            ),
            Mistake(
                "mean for target",
                "B * target",
                "B * y.mean()",
                "Your estimates move toward their own mean, not toward the target.",
            ),
        ],
    ),
    Written(
        name="why-shrinking-pays",
        title="Why a little shrinking always pays",
        level=2,
        minutes=8,
        prompt=r"""
            Take a single $y \sim N(\theta, V)$ and the estimate $(1 - B)\,y$, where $B$ is a
            constant. Find its risk, and the $B$ that makes the risk least. Why does this not show
            that $y$ is inadmissible?
        """,
        hint="Risk is variance plus squared bias. Then ask what the best $B$ depends on.",
        explanation=r"""
            The variance is $(1-B)^2 V$ and the bias is $-B\theta$, so the risk is

            $$
            (1-B)^2 V + B^2\theta^2 .
            $$

            Its derivative, $-2(1-B)V + 2B\theta^2$, is negative at $B = 0$ and vanishes at
            $B = V/(V + \theta^2)$. So some shrinking always helps. But the right amount depends on
            the unknown $\theta$, and any fixed $B > 0$ does worse than $y$ once $\theta$ is large
            enough. With many means, $\theta^2$ is replaced by the mean of the $\theta_i^2$, and
            the data can estimate that well enough. That is Stein's insight.
        """,
        rubric={
            r"Finds the risk $(1-B)^2 V + B^2\theta^2$.": 0.75,
            r"Finds that it is least at $B = V/(V + \theta^2)$.": 0.5,
            r"Says that this needs the unknown $\theta$: "
            r"a fixed $B > 0$ loses when it is large.": 0.75,
        },
    ),
    Code(
        name="simulate-the-risk",
        title="Simulate the risk",
        level=3,
        minutes=10,
        prompt="""
            Hold the true means `theta` fixed. Draw 10,000 sets of averages with sampling variance
            `V`, using the generator `rng`, and apply Stein's rule to each set. Return the mean SSE
            against `theta`, divided by the classical risk $kV$.
        """,
        hint="""
            `rng.normal(theta, sd, (10_000, k))` draws every set at once. Use `axis=1` and
            `keepdims=True` to get one mean and one $S$ for each row, and `np.minimum` for the cap.
        """,
        explanation="""
            Each row is a season, and needs its own mean and its own $\\hat B$. Try any `theta` you
            like: apart from simulation error, the ratio stays below 1. It is least when the true
            means are all equal, and creeps toward 1 as they spread.
        """,
        imports="from course_lib.examples import baseball",
        solution='''
            def risk_ratio(theta, V, rng):
                """Return Stein's risk divided by k * V."""
                k = len(theta)
                y = rng.normal(theta, np.sqrt(V), (10_000, k))
                mean = y.mean(axis=1, keepdims=True)
                S = np.sum((y - mean) ** 2, axis=1, keepdims=True)
                B = np.minimum(1, (k - 3) * V / S)
                estimate = B * mean + (1 - B) * y
                return np.mean((estimate - theta) ** 2) / V
        ''',
        demo="""
            data = baseball()
            print(risk_ratio(data.later, data.V, np.random.default_rng(1)))
        """,
        tolerance=0.09,
        cases=lambda rng: {
            "12 equal true means": (np.full(12, 5.0), 4.0, *rng.spawn(1)),
            "a moderate spread": (np.linspace(-1, 1, 10), rng.uniform(0.2, 0.3), *rng.spawn(1)),
            "a wide spread": (np.linspace(0, 30, 6), 9.0, *rng.spawn(1)),
        },
        examples={
            "three true means of 4 and three of 6": (
                np.array([4.0, 4, 4, 6, 6, 6]),
                4.0,
                np.random.default_rng(1),
            ),
            "true means from 0 to 10": (
                np.array([0.0, 2, 4, 6, 8, 10]),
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
            Mistake(
                "no cap on B",
                "np.minimum(1, (k - 3) * V / S)",
                "(k - 3) * V / S",
                "Your risk is too high when the true means are equal. Can your B exceed 1?",
            ),
            Mistake(
                "scoring against the data",
                "estimate - theta",
                "estimate - y",
                "You measured how far the estimates moved, not how far they are from the truth.",
            ),
            Mistake(
                "one mean for every set",
                "y.mean(axis=1, keepdims=True)",
                "y.mean()",
                "You shrink every set toward the same centre. Each has a mean of its own.",
            ),
            Mistake(
                "one S for every set",
                "** 2, axis=1, keepdims=True)",
                "** 2)",
                "Your estimates hardly move from the averages. Does each set have its own S?",
            ),
            Mistake(
                "k left out of the ratio",
                "np.mean((estimate - theta) ** 2)",
                "k * np.mean((estimate - theta) ** 2)",
                "Your ratio is k times too large. What is the classical risk of all the groups?",
            ),
            Mistake(
                "V left out of the ratio",
                "** 2) / V",
                "** 2)",
                "Your ratio is V times too large. What is the classical risk of one group?",
            ),
        ],
    ),
    Code(
        name="count-the-losers",
        title="Count the losers",
        level=2,
        minutes=6,
        prompt="""
            Return how many groups Stein's rule predicts *worse* than their own average does. Run
            it on the batters, then try making Clemente's later average .450.
        """,
        hint='`shrink(y, V, method="stein").estimate` gives the estimates. Compare the sizes of '
        "the two errors, group by group.",
        explanation="""
            Two of the 18 lose. A group loses when its later result stays out near its early one or
            goes further, and there are nearly always some. Make Clemente a true .450 hitter and he
            joins them: shrinking is hardest on the one who really is exceptional.
        """,
        imports="""
            from course_lib import shrink
            from course_lib.examples import baseball
        """,
        solution='''
            def losers(y, later, V):
                """Return how many groups shrinking makes worse."""
                estimate = shrink(y, V, method="stein").estimate
                return np.sum(abs(estimate - later) > abs(y - later))
        ''',
        demo="""
            data = baseball()
            print(losers(data.early, data.later, data.V))
        """,
        cases=lambda rng: {
            "the 18 batters": (baseball().early, baseball().later, baseball().V),
            "41 unrelated results": (rng.normal(size=41), rng.normal(size=41), 0.5),
            "early averages that were exactly right": (*[rng.normal(size=7)] * 2, 1.0),
        },
        examples={
            "the averages 40, 50, 80 and 110": (
                np.array([40.0, 50, 80, 110]),
                np.array([42.0, 40, 70, 130]),
                1500.0,
            ),
            "the averages 0, 4, 16 and 20": (
                np.array([0.0, 4, 16, 20]),
                np.array([2.0, 5, 14, 18]),
                136.0,
            ),
        },
        mistakes=[
            _DEFAULT_METHOD,
            Mistake(
                "counting winners", ") > abs", ") < abs", "You counted the groups that gained."
            ),
            Mistake(
                "signed errors",
                "abs(",
                "(",
                "You compared signed errors, so a large miss on the low side counts as good.",
            ),
            Mistake(
                "share for count",
                "np.sum",
                "np.mean",
                "That is the share of the groups that lose. Return how many they are.",
            ),
        ],
    ),
    Choice(
        name="unlike-quantities",
        title="Dollars and degrees",
        level=2,
        minutes=3,
        prompt="""
            An analyst has estimates of a firm's revenue, a city's temperature, and eight other
            unrelated things. She divides each by its standard error, applies Stein's rule, and
            multiplies back. What has she gained?
        """,
        options=[
            Option(
                "A lower expected total squared error in the original units.",
                "In those units one quantity may swamp the rest, and that one can get worse.",
                "gain in the original units",
            ),
            Option(
                "A lower expected total of squared errors, each measured in standard errors.",
                "The guarantee belongs to the scale on which she shrank.",
            ),
            Option(
                "Nothing at all, because the quantities are unrelated.",
                "The theorem never asks for them to be related. Remember the cars.",
                "needs similar means",
            ),
        ],
        hint="On which scale do all ten have the same variance?",
        explanation="""
            After dividing, all ten have variance 1 and the theorem applies to that total. Going
            back multiplies each squared error by its own variance. If revenue's dwarfs the others,
            the new total is essentially the error in revenue, and no single estimate is protected.
        """,
    ),
    Code(
        name="one-stranger",
        title="How far does a stranger reach?",
        level=3,
        minutes=8,
        prompt="""
            Add one more average, `extra`, to the array `y`, and apply Stein's rule to the longer
            table. Return how far the newcomer is moved, as a positive number of standard errors.
            Then experiment: where must the cars be for the move to be largest?
        """,
        hint="`np.append` adds the newcomer at the end. A standard error is $\\sqrt V$.",
        explanation=r"""
            The move is $\hat B$ times the newcomer's distance from the mean. That distance grows
            steadily, but $\hat B$ eventually falls with its square, so the move rises, peaks and
            then fades. Among the batters it peaks at about 1.8 standard errors, when the share of
            cars is between .550 and .600.
        """,
        imports="""
            from course_lib import shrink
            from course_lib.examples import baseball
        """,
        solution='''
            def stranger_move(y, V, extra):
                """Return the newcomer's move, in standard errors."""
                table = np.append(y, extra)
                estimate = shrink(table, V, method="stein").estimate
                return abs(estimate[-1] - extra) / np.sqrt(V)
        ''',
        demo="""
            data = baseball()
            for share in [0.3, 0.5, 0.7, 1.0]:
                print(share, stranger_move(data.early, data.V, share))
        """,
        cases=lambda rng: {
            "a newcomer above the batters": (baseball().early, baseball().V, rng.uniform(0.5, 1)),
            "a newcomer below the rest": (rng.normal(size=9), 2.0, -6.0),
            "a newcomer very far away": (rng.normal(size=5), 0.5, 1000.0),
        },
        examples={
            "a newcomer of 11 beside 4, 5, 7 and 8": (np.array([4.0, 5, 7, 8]), 9.0, 11.0),
            "a newcomer of 1 beside 4, 5, 7 and 8": (np.array([4.0, 5, 7, 8]), 9.0, 1.0),
        },
        mistakes=[
            Mistake(
                "variance for standard error",
                "np.sqrt(V)",
                "V",
                "You divided by the variance. A move is in the data's units, and V is squared.",
            ),
            Mistake("signed move", "abs(", "(", "A newcomer above the rest gives a negative move."),
            Mistake(
                "signed move, reversed",
                "abs(estimate[-1] - extra)",
                "(extra - estimate[-1])",
                "A newcomer below the rest gives a negative move.",
            ),
            Mistake(
                "move in the data's units",
                " / np.sqrt(V)",
                "",
                "Your move is in the data's own units. How many standard errors is that?",
            ),
            _DEFAULT_METHOD,
        ],
    ),
]
