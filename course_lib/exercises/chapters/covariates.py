"""Exercises for "Shrink toward what?"."""

import numpy as np

from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written
from course_lib.exercises.code import Cases


def _groups(rng: np.random.Generator, k: int, spread: float = 1) -> tuple[np.ndarray, ...]:
    """Averages about a line, their unequal variances, and the covariate."""
    x, V = rng.uniform(10, 50, k), rng.uniform(0.1, 2, k)
    return 3 - 0.1 * x + spread * rng.normal(0, np.sqrt(V + 1)), V, x


def _tables(rng: np.random.Generator) -> Cases:
    X = rng.normal(size=(20, 3))
    return {
        "one covariate": (5 + 2 * X[:, 0] + rng.normal(0, 3, 20), 2.0, X[:, :1]),
        "three covariates": (X @ [1, -2, 3] + rng.normal(9, 3, 20), 3.0, X),
        "averages very near the regression": (X[:8, 0] + rng.normal(0, 0.1, 8), 4.0, X[:8, :2]),
    }


def _forecast(rng: np.random.Generator, k: int, slope: float) -> tuple[object, ...]:
    x = rng.normal(size=k)
    theta = 100 + slope * x + rng.normal(0, 4, k)
    return rng.normal(theta, 2), rng.normal(theta, 1), 4.0, x


# Each average lies 2 from the line 2 + 3x.
_Y, _X = np.array([3.0, 7, 6, 10, 9, 13]), np.array([1.0, 1, 2, 2, 3, 3])

_DEFAULT_METHOD = "That comes from the exact posterior, which shrink uses when you name no method."

EXERCISES: list[Exercise] = [
    Number(
        name="one-trial-one-line",
        title="One trial, one line",
        level=1,
        minutes=3,
        prompt=r"""
            A set of trials has mean $-0.7$ and regression line $0.2 - 0.03x$, with $A = 0.1$
            about the line. One trial, at $x = 40$, observed $y = -0.4$ with $V = 0.3$. What is its
            estimate after shrinking toward the line? Give two decimals.
        """,
        hint="Find this trial's own target first, then its $B$.",
        explanation=r"""
            The target is $0.2 - 0.03 \times 40 = -1$, and $B = 0.3/(0.3 + 0.1) = 0.75$. Three
            quarters of the way from $-0.4$ to $-1$ is <answer>. The trial has been carried right
            past the mean, which shrinking toward the mean could never do.
        """,
        answer=lambda: 0.75 * -1 + 0.25 * -0.4,
        tolerance=0.01,
        mistakes={
            "B for 1 − B": (lambda: 0.25 * -1 + 0.75 * -0.4, "B is the weight on the target."),
            "toward the mean, not the line": (
                lambda: 0.75 * -0.7 + 0.25 * -0.4,
                "You shrank toward the mean of all trials. This one has a target of its own.",
            ),
            "the line alone": (
                lambda: -1,
                "That is the height of the line, intercept included. Was it your target, and did "
                "the trial's own result count too?",
            ),
        },
    ),
    Code(
        name="fit-the-targets",
        title="Fit the targets",
        level=2,
        minutes=6,
        prompt="""
            Given averages `y`, their sampling variances `V`, one covariate `x` and a known `A`,
            return every group's target: the height of the weighted line at its `x`.
        """,
        hint="""
            The line passes through the weighted means of `x` and `y`. Its slope is the usual
            ratio of sums, with a weight in every term.
        """,
        explanation="""
            In the demonstration, a larger $A$ evens out the weights, and the precise last group
            loses its hold on the line. If you used `np.polyfit`, its `w` must be the square
            root of our weight, since it multiplies each residual before squaring.
        """,
        solution='''
            def line_targets(y, V, x, A):
                """Return the fitted target for each group."""
                w = 1 / (V + A)
                dx = x - np.average(x, weights=w)
                slope = np.sum(w * dx * y) / np.sum(w * dx**2)
                return np.average(y, weights=w) + slope * dx
        ''',
        demo="""
            data = np.array([[1, 2, 3, 0], [1, 1, 1, 0.01], [1, 2, 3, 4]])
            print(line_targets(*data, 0), line_targets(*data, 100))
        """,
        cases=lambda rng: {
            "13 unequal groups": (*_groups(rng, 13), rng.uniform(0.3, 1)),
            "A = 0": (*_groups(rng, 6), 0.0),
            "a large A": (*_groups(rng, 9), 20.0),
        },
        examples={
            "three groups": (
                np.array([1.0, 8, 10]),
                np.array([1.0, 3, 3]),
                np.array([0.0, 1, 3]),
                1.0,
            ),
        },
        mistakes=[
            Mistake(
                "plain mean where weights belong",
                "1 / (V + A)",
                "np.ones(len(y))",
                "That is ordinary least squares. Should a noisy group count as much as the rest?",
            ),
            Mistake(
                "weights without A",
                "(V + A)",
                "V",
                "Even a perfectly measured group strays from the line. Your weights forget that.",
            ),
            Mistake(
                "weights squared",
                "(V + A)",
                "(V + A) ** 2",
                "Your weights have been squared. np.polyfit does that to whatever it is given.",
            ),
            Mistake(
                "weights upside down",
                "1 / (V + A)",
                "V + A",
                "Your line gives the noisiest group the most say.",
            ),
            Mistake(
                "mean for intercept",
                "slope * dx",
                "slope * x",
                "Your line has the right slope, but not the right height. Which point must it "
                "pass through?",
            ),
        ],
    ),
    Choice(
        name="what-a-measures-now",
        title="What A measures now",
        level=1,
        minutes=2,
        prompt=r"""
            Among 20 hospitals, $\hat A$ is 4 with no covariate. With the number of beds as a
            covariate, it is 0. What may you conclude?
        """,
        options=[
            Option(
                "The hospitals' true means are all about the same.",
                "They lie near a line, and the line is not level. What is A measured from?",
                "A as the total spread",
            ),
            Option(
                "Hospitals with the same number of beds have exactly the same true mean.",
                "An estimate of zero says that noise could explain the rest. Must it?",
                "zero estimate as proof",
            ),
            Option(
                "These data cannot detect differences beyond those that go with size.",
                "A is what the covariate leaves over, and here that is too little to see.",
            ),
            Option(
                "Giving a hospital more beds would change its true mean.",
                "A covariate need only predict. Large hospitals may differ in many other ways.",
                "covariate as cause",
            ),
        ],
        hint="Recall the eight schools, and ask what the true means now vary *about*.",
        explanation=r"""
            A good covariate pushes $A$ toward zero, so $\hat A = 0$ turns up more often than it
            did without one. It still does not prove that $A = 0$, and intervals should still
            average over $A$.
        """,
    ),
    Code(
        name="stein-toward-a-regression",
        title="Stein's rule toward a regression",
        level=2,
        minutes=7,
        prompt="""
            All the averages `y` have the same sampling variance `V`. The array `X` has a row for
            each group and a column for each covariate, but no column of ones. Return Stein's
            estimates, shrunk toward the regression on an intercept and `X`.
        """,
        hint="""
            Add the ones with `np.column_stack`. Then `np.linalg.lstsq(design, y)[0]` gives the
            coefficients. How many are there?
        """,
        explanation="""
            Equal variances mean equal weights, so ordinary least squares is right and no
            iteration is needed. The intercept counts in $r$. The cap matters more than it used
            to, since a good regression leaves a small $S$.
        """,
        solution='''
            def stein_regression(y, V, X):
                """Return Stein's estimates toward a regression."""
                design = np.column_stack([np.ones(len(y)), X])
                k, r = design.shape
                target = design @ np.linalg.lstsq(design, y)[0]
                S = np.sum((y - target) ** 2)
                B = min(1, (k - r - 2) * V / S)
                return B * target + (1 - B) * y
        ''',
        demo="""
            data = np.array([1.0, 5, 2, 8, 4, 9, 7])
            print(stein_regression(data, 2.0, np.arange(7).reshape(7, 1)))
        """,
        cases=_tables,
        examples={
            "six averages and one covariate": (_Y, 3.0, _X[:, None]),
            "six averages nearer their line than luck predicts": (_Y, 24.0, _X[:, None]),
        },
        mistakes=[
            Mistake(
                "k − 3 toward a regression",
                "k - r - 2",
                "k - 3",
                "You have paid for the mean, but not for the slopes.",
            ),
            Mistake(
                "intercept not counted",
                "k - r - 2",
                "k - r - 1",
                "Your constant is one too large. Is the intercept among your coefficients?",
            ),
            Mistake(
                "S about the wrong centre",
                "(y - target)",
                "(y - y.mean())",
                "S must measure distance from whatever you shrink toward.",
            ),
            Mistake(
                "no cap on B",
                "min(1, (k - r - 2) * V / S)",
                "(k - r - 2) * V / S",
                "Averages near the regression shoot past it. How large can B get?",
            ),
            Mistake(
                "B for 1 − B",
                "B * target + (1 - B) * y",
                "(1 - B) * target + B * y",
                "Your weights are the wrong way round. When B is 0, which value should come back?",
            ),
            Mistake(
                "no intercept",
                "np.column_stack([np.ones(len(y)), X])",
                "X",
                "Your regression is forced through the origin. X has no column of ones.",
            ),
            Mistake(
                "k − 2 toward a regression",
                "k - r - 2",
                "k - 2",
                "You have the constant for a fixed target. This target was fitted.",
            ),
        ],
    ),
    Written(
        name="when-a-covariate-pays",
        title="When does a covariate pay?",
        level=3,
        minutes=8,
        prompt=r"""
            With $r$ coefficients, the expected total squared error is $kV - (k - r - 2)BV$.
            Suppose that one more covariate explains a share $\rho^2$ of the variance $V + A$ that
            is left, and that the two-level model holds with it and without it. How large must
            $\rho^2$ be for the error to fall? Try a first covariate with 13 groups, and with 85.
        """,
        hint=r"The new $V + A$ is $1 - \rho^2$ times the old one. What is the new $B$?",
        explanation=r"""
            The shrinkage becomes $B/(1 - \rho^2)$, and $r$ rises by one. The saving grows if

            $$
            \frac{k - r - 3}{1 - \rho^2} > k - r - 2,
            $$

            that is, if $\rho^2 > 1/(k - r - 2)$. A first covariate must explain a tenth of the
            variance with 13 groups, but only one part in 82 with 85. This is the true share. The
            share in your sample is flattered by the fitting: pure noise explains $1/(k - r)$ on
            average, and so looks almost worth having.
        """,
        rubric={
            r"Says that $B$ becomes $B/(1 - \rho^2)$, and that $r$ rises by one.": 1,
            r"Compares the two errors, and reaches $\rho^2 > 1/(k - r - 2)$.": 1,
            "Takes $r = 1$, for $1/10$ with 13 groups and $1/82$ with 85.": 1,
        },
    ),
    Code(
        name="an-unmeasured-county",
        title="A county with no readings",
        level=2,
        minutes=6,
        prompt="""
            Fit `shrink(y, V, covariates=x, method="moments")`. Return the best estimate for a new
            group that has covariate `x_new` and no data at all. It may lie beyond the range of `x`.
        """,
        hint="""
            What is $B$ when $V$ is infinite? The values in `fit.prior_mean` lie exactly on the
            line, so you can recover the line from them.
        """,
        explanation="""
            With no data, $B = 1$ and the estimate is the target. Its variance is $A$ plus the
            variance of the fitted line there. Beyond the range of the covariate, you are also
            trusting that the line stays straight, and nothing in the data can vouch for that.
        """,
        imports="from course_lib import shrink",
        solution='''
            def unmeasured(y, V, x, x_new):
                """Return the estimate for a group with no data."""
                fit = shrink(y, V, covariates=x, method="moments")
                slope, intercept = np.polyfit(x, fit.prior_mean, 1)
                return intercept + slope * x_new
        ''',
        demo="""
            data = np.array([0.7, 1.2, 0.9, 1.6, 1.4, 2.1])
            print(unmeasured(data, 0.3 / np.arange(1, 7), np.arange(6), 2.5))
        """,
        cases=lambda rng: {
            "a new group among the others": (*_groups(rng, 15), rng.uniform(20, 40)),
            "a new group beyond the others": (*_groups(rng, 8), 70.0),
            "groups very near their line": (*_groups(rng, 10, 0.1), 12.0),
        },
        examples={
            "five groups, and a new one beyond them": (
                np.array([11.0, 10, 14, 14, 19]),
                np.array([1.0, 3, 3, 3, 1]),
                np.arange(5.0),
                6.0,
            ),
        },
        mistakes=[
            Mistake(
                "plain mean where weights belong",
                "x, fit.prior_mean",
                "x, y",
                "Your line gives a noisy group as much say as a precise one. Look at the targets "
                "of the fit that the question asks for.",
            ),
            Mistake(
                "toward the mean, not the line",
                "covariates=x, ",
                "",
                "You gave the overall mean, although you know the new group's covariate.",
            ),
            Mistake("default method", ', method="moments"', "", _DEFAULT_METHOD),
            Mistake(
                "line stops at the data's edge",
                "slope * x_new",
                "slope * np.clip(x_new, x.min(), x.max())",
                "Beyond the range of x your line goes flat, as it would with np.interp.",
            ),
            Mistake(
                "weights without A",
                "fit.prior_mean, 1",
                "y, 1, w=V**-0.5",
                "Your line's weights allow for sampling noise alone. The fit's allow for A too.",
            ),
        ],
    ),
    Code(
        name="upstairs-bug",
        title="Find the bug: upstairs readings",
        level=2,
        minutes=6,
        prompt="""
            In each county a share `upstairs` of the readings behind `y` came from the first
            floor, which changes a reading by the known amount `effect`. This function should
            estimate each county's *basement* level, shrinking toward a common mean by the method
            of moments. Mend it.
        """,
        hint="Is the floor that was measured a fact about the county, or about the measurement?",
        explanation="""
            The faulty version builds the floor into the target, so a county measured upstairs
            keeps its low reading. Take the floor's effect out first, and shrink what is left.
            In the demonstration all six counties have the same basement level, and only the
            mended function says so.
        """,
        imports="from course_lib import shrink",
        solution='''
            def basement_levels(y, V, upstairs, effect):
                """Return each county's estimated basement level."""
                fit = shrink(y - effect * upstairs, V, method="moments")
                return fit.estimate
        ''',
        demo="""
            data = np.array([0, 0, 0.2, 0.5, 0.5, 1])
            print(basement_levels(1.5 - 0.7 * data, 0.1, data, -0.7))
        """,
        bug="circumstance as covariate",
        cases=lambda rng: {
            "12 counties": (*_groups(rng, 12)[:2], rng.uniform(size=12), -0.7),
            "a positive effect": (*_groups(rng, 7)[:2], rng.uniform(size=7), 2.0),
            "no effect": (*_groups(rng, 9)[:2], rng.uniform(size=9), 0.0),
        },
        examples={
            "five counties": (
                np.array([2.0, 3, 6, 6, 9]),
                np.full(5, 2.0),
                np.array([0, 0.5, 0, 1, 0.5]),
                -2.0,
            ),
        },
        mistakes=[
            Mistake(
                "circumstance as covariate",
                "y - effect * upstairs, V",
                "y, V, covariates=upstairs",
                "It estimates what the same mixture of floors would read again.",
            ),
            Mistake(
                "effect added twice",
                "y - effect",
                "y + effect",
                "The effect is in the readings already, and you have put it in a second time.",
            ),
            Mistake(
                "circumstance ignored",
                "y - effect * upstairs",
                "y",
                "Now the floor is ignored, so part of its effect passes for the county's.",
            ),
            Mistake(
                "covariate left in",
                "effect * upstairs, V",
                "upstairs * effect, V, covariates=upstairs",
                "The readings are corrected, but your targets still depend on the floor.",
            ),
            Mistake(
                "corrected after shrinking",
                'y - effect * upstairs, V, method="moments")\n    return fit.estimate',
                'y, V, method="moments")\n    return fit.estimate - effect * upstairs',
                "Shrinking had already removed part of the floor's effect when you "
                "took out all of it.",
            ),
        ],
    ),
    Code(
        name="what-last-season-is-worth",
        title="What is last season worth?",
        level=3,
        minutes=8,
        prompt="""
            Two seasons are thin evidence. Return the SSE against `later` of Stein's rule toward a
            line in `x`, divided by that of Stein's rule toward the mean. The demonstration tries
            last season's scoring in every older season that had the same teams as the one before.
            How often does it help? Then try the teams' alphabetical positions for `x`.
        """,
        hint='Call `shrink` twice with `method="stein"`, once with `covariates=x`.',
        explanation="""
            Last season's scoring helps in 22 of these 23 seasons, and in the median one it removes
            a further 11% of the SSE. Alphabetical position, `np.arange(len(now.early))`, helps in
            only 5, and in the median season it adds about 1%. That lopsided bargain is the case
            for using any covariate that you have a good reason to believe in.
        """,
        imports="""
            from course_lib import shrink
            from course_lib.examples import nba_seasons
        """,
        solution='''
            def covariate_ratio(early, later, V, x):
                """Return the SSE with x over the SSE without it."""
                flat = shrink(early, V, method="stein")
                tilted = shrink(early, V, covariates=x, method="stein")
                with_x = np.sum((tilted.estimate - later) ** 2)
                return with_x / np.sum((flat.estimate - later) ** 2)
        ''',
        demo="""
            data = nba_seasons()
            for t in range(1976, 2020):
                now, was = data[t], data[t - 1]
                if now.names == was.names:
                    print(t, covariate_ratio(now.early, now.later, now.V, was.later))
        """,
        cases=lambda rng: {
            "a strong covariate": _forecast(rng, 30, 6),
            "a useless covariate": _forecast(rng, 20, 0),
            "only five groups": _forecast(rng, 5, 2),
        },
        examples={
            "six teams": (_Y, np.array([5.0, 6, 7, 9, 11, 12]), 6.0, _X),
        },
        mistakes=[
            Mistake(
                "the line alone",
                "tilted.estimate",
                "tilted.prior_mean",
                "You scored the targets, which leave out each team's own average.",
            ),
            Mistake(
                "scoring against the data",
                "- later",
                "- early",
                "You measured how far the estimates moved, not how well they predicted.",
            ),
            Mistake(
                "wrong baseline",
                "flat.estimate",
                "early",
                "You compared with the raw averages, which credits x with all of shrinking's gain.",
            ),
            Mistake("default method", ', method="stein"', "", _DEFAULT_METHOD),
        ],
    ),
    Code(
        name="the-luckiest-covariate",
        title="The luckiest covariate",
        level=3,
        minutes=10,
        prompt="""
            Draw `k` averages and `m` candidate covariates, all independent standard normals, using
            `rng`. Find the largest squared correlation between the averages and a candidate.
            Return its mean over 4,000 repeats. How much can the best of 20 useless covariates
            "explain" in 13 trials?
        """,
        hint="""
            Draw an array of shape `(4000, m + 1, k)`. Centre each row and scale it to length 1;
            a correlation is then a sum of products.
        """,
        explanation="""
            With 13 groups, one useless covariate explains a twelfth of the variance on average,
            and the best of 20 explains about 36%. So an impressive fit means little until you know
            how many covariates were tried. With 85 groups the best of 20 manages about 6%.
        """,
        solution='''
            def luckiest(k, m, rng):
                """Return the mean of the largest squared correlation."""
                z = rng.normal(size=(4000, m + 1, k))
                z -= z.mean(axis=2, keepdims=True)
                z /= np.linalg.norm(z, axis=2, keepdims=True)
                r = np.sum(z[:, :1] * z[:, 1:], axis=2)
                return np.mean(np.max(r**2, axis=1))
        ''',
        demo="""
            print(luckiest(13, 20, np.random.default_rng(1)))
        """,
        tolerance=0.08,
        cases=lambda rng: {
            "13 groups and 20 candidates": (13, 20, *rng.spawn(1)),
            "5 groups and 5 candidates": (5, 5, *rng.spawn(1)),
            "30 groups and 8 candidates": (30, 8, *rng.spawn(1)),
        },
        examples={
            "4 groups and 2 candidates": (4, 2, np.random.default_rng(1)),
        },
        mistakes=[
            Mistake(
                "mean for best",
                "np.max(r**2, axis=1)",
                "r**2",
                "That is a typical candidate. The analyst reports the best one.",
            ),
            Mistake(
                "positive correlations only",
                "np.max(r**2, axis=1)",
                "np.max(r, axis=1) ** 2",
                "A strong negative correlation fits just as well. Square before you choose.",
            ),
            Mistake("r for r²", "r**2", "abs(r)", "The share explained is the square of that."),
            Mistake(
                "not centred",
                "z -= z.mean(axis=2, keepdims=True)",
                "pass",
                "A correlation measures each variable from its own sample mean, even "
                "if the true one is 0.",
            ),
        ],
    ),
    Choice(
        name="pick-a-fair-covariate",
        title="Pick a fair covariate",
        level=2,
        minutes=3,
        prompt="""
            You are shrinking 40 schools' average marks in this year's exam, to estimate how each
            school's pupils do in the long run. Which covariate suits the model?
        """,
        options=[
            Option(
                "The share of each school's pupils who passed this year's exam.",
                "It will fit beautifully. But is its luck separate from the luck in the averages?",
                "covariate shares the noise",
            ),
            Option(
                "Whether a fire alarm interrupted this year's exam.",
                "That affected the marks. Do you want it kept in a long-run estimate?",
                "circumstance as covariate",
            ),
            Option(
                "Whichever of 200 census figures best fits this year's averages.",
                "The fit would be charged for one coefficient. How many did you look at?",
                "covariate chosen by fit",
            ),
            Option(
                "Each school's average mark over the previous five years.",
                "It describes the school, and owes nothing to this year's luck.",
            ),
        ],
        hint="You want something that is related to the true mean and unrelated to the noise.",
        explanation="""
            The earlier marks are noisy too, but that only makes them a weaker predictor, which
            the fitted slope and $A$ allow for. The other three each let this year's luck into
            the target, where no amount of shrinking can remove it.
        """,
    ),
]
