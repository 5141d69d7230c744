"""Exercises for "What does MCMC add?"."""

import numpy as np

from course_lib.examples import nba
from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written

EXERCISES: list[Exercise] = [
    Choice(
        name="which-posterior-exists",
        title="Is there a posterior?",
        level=1,
        minutes=2,
        prompt=r"""
            You have three hospitals, each with an average of known variance, and a flat prior on
            $\mu$. Which of these priors on $A$ gives a proper posterior?
        """,
        options=[
            Option(
                "Flat in $A$.",
                "With so few groups the likelihood falls too slowly to tame this prior's far tail.",
                "too few groups for a flat prior",
            ),
            Option(
                r"Flat in $\sqrt A$.", "Its area is finite near zero, and the data do the rest."
            ),
            Option(
                r"Flat in $\log A$.",
                "This has infinite area near zero, where the likelihood does not vanish.",
                "flat prior on log A",
            ),
            Option(
                "None, because all three are improper.",
                "An improper prior can have a proper posterior. Look at each end in turn.",
                "improper prior taken for improper posterior",
            ),
        ],
        hint=r"With $k = 3$, $L(A)$ is level near zero and falls like $1/A$ far away.",
        explanation=r"""
            Flat in $\sqrt A$ means $p(A) \propto A^{-1/2}$. The posterior goes like $A^{-1/2}$
            near zero and like $A^{-3/2}$ far away, and both have finite area. Flat in $A$ leaves
            a tail like $1/A$, and flat in $\log A$ a spike like $1/A$. Neither of those does.
        """,
    ),
    Code(
        name="chance-of-a-small-spread",
        title="Try another prior",
        level=2,
        minutes=7,
        prompt=r"""
            With equal variances, $L(A)$ is proportional to

            $$
            (V+A)^{-(k-1)/2}\, e^{-S/(2(V+A))} .
            $$

            Here $S$ is the sum of squares of the $k$ averages `y` about their mean. The array
            `grid` holds evenly spaced positive values of $A$. Weight each by
            $L(A)\,A^{-\nu/2-1}$, and return the share of the total weight on values below `V`.
            That is the chance that $B$ exceeds a half.
        """,
        hint="Compute all the weights at once, then select with `grid < V`.",
        explanation=r"""
            Constant factors cancel when we divide by the total. The chance rises with $\nu$,
            since the prior leans toward small $A$. Notice that a grid returns an answer even for
            $\nu = 0$. It has cut off the infinite spike, so it cannot warn you.
        """,
        imports="from course_lib.examples import nba",
        solution='''
            def chance_below_V(y, V, nu, grid):
                """Return the posterior chance that A < V."""
                k, S = len(y), np.sum((y - y.mean()) ** 2)
                total = V + grid
                L = total ** (-(k - 1) / 2) * np.exp(-S / (2 * total))
                weight = L * grid ** (-nu / 2 - 1)
                return weight[grid < V].sum() / weight.sum()
        ''',
        demo="""
            data = nba().early, nba().V
            print(chance_below_V(*data, -2, np.arange(0.05, 200, 0.1)))
            print(chance_below_V(*data, -1, np.arange(0.05, 200, 0.1)))
        """,
        cases=lambda rng: {
            "the 30 teams": (nba().early, nba().V, -2, np.arange(0.05, 200, 0.1)),
            "six groups": (rng.normal(0, 2, 6), 2.0, -1, np.arange(0.05, 100, 0.1)),
            "identical averages": (np.ones(8), 1.0, -1.5, np.arange(0.01, 50, 0.02)),
        },
        examples={
            "a flat prior on a grid of two values": (
                np.array([1.0, 3, 5]),
                3.0,
                -2,
                np.array([1.0, 5]),
            ),
            "ν = −1 on a grid of two values": (np.array([1.0, 3, 5]), 2.0, -1, np.array([1.0, 4])),
        },
        mistakes=[
            Mistake(
                "prior left out",
                " * grid ** (-nu / 2 - 1)",
                "",
                "Your answer is the flat prior's, whatever ν is.",
            ),
            Mistake(
                "k for k − 1",
                "(k - 1)",
                "k",
                "Averaging over μ costs one degree of freedom. Check the power.",
            ),
            Mistake("B for 1 − B", "grid < V", "grid > V", "That is the chance of a small B."),
            Mistake(
                "variance for S",
                "np.sum((y",
                "np.mean((y",
                "Your S is a mean of squares. It should be their sum.",
            ),
            Mistake(
                "weights not normalised",
                " / weight.sum()",
                "",
                "That is the weight below V. What share of the whole is it?",
            ),
            Mistake(
                "no half in the exponent",
                "(2 * total)",
                "total",
                "Your exponent is twice what it should be.",
            ),
        ],
    ),
    Number(
        name="one-draw-of-the-spread",
        title="One step by hand",
        level=1,
        minutes=3,
        prompt=r"""
            A sampler with a flat prior on $A$ holds $\theta = (1, 3, 4, 6, 7, 9)$ and $\mu = 4$.
            Suppose that its next chi-square draw happens to equal its degrees of freedom. What is
            the new $A$?
        """,
        hint=r"Measure from the present $\mu$. A flat prior has $\nu = -2$ and $S_0 = 0$.",
        explanation=r"""
            The squared distances from 4 are 9, 1, 0, 4, 9 and 25, which add up to 48. There are
            $6 - 2 = 4$ degrees of freedom, so $A$ = <answer>. The step takes $\mu$ as known, and
            so does not use the mean of the $\theta_i$.
        """,
        answer=lambda: 48 / 4,
        tolerance=0.05,
        mistakes={
            "prior left out": (lambda: 48 / 6, "You used k degrees of freedom, which means ν = 0."),
            "k − 1 degrees of freedom": (
                lambda: 48 / 5,
                "Dividing by k − 1 suits the prior flat in the root of A. What is ν for this one?",
            ),
            "S about the wrong centre": (
                lambda: 42 / 4,
                "You measured from the mean of the θs. This step is given μ.",
            ),
            "sample variance": (
                lambda: 42 / 5,
                "That is the sample variance of the θs. This step is given μ, and its degrees of "
                "freedom depend on the prior.",
            ),
            "k − 3 degrees of freedom": (
                lambda: 48 / 3,
                "Stein's rule has k − 3 because it estimates μ. This step is given μ.",
            ),
        },
    ),
    Code(
        name="chance-of-being-best",
        title="Who is really best?",
        level=2,
        minutes=5,
        prompt="""
            `draws` has shape (chains, sweeps, groups). Return an array with, for each group, the
            posterior chance that its true mean is the highest. There are no ties.
        """,
        hint="Find the highest value in each sweep, and see how often each group holds it.",
        explanation="""
            Each sweep is one plausible league, so we rank within the sweep and average afterwards.
            Ranking the posterior means instead would hand the leader a certainty that it has not
            earned. A group that never comes top still needs its zero.
        """,
        imports="""
            from course_lib.examples import nba
            from course_lib.mcmc import gibbs
        """,
        solution='''
            def chance_of_best(draws):
                """Return each group's chance of being highest."""
                best = draws == draws.max(axis=2, keepdims=True)
                return np.mean(best, axis=(0, 1))
        ''',
        demo="""
            data = gibbs(nba().early, nba().V, rng=1)
            print(chance_of_best(data.draws("theta")))
        """,
        cases=lambda rng: {
            "five close groups": (rng.normal(np.arange(5) / 3, 1, (4, 50, 5)),),
            "a last group that never wins": (rng.normal([1, 0, -99], 1, (2, 40, 3)),),
            "one chain": (rng.normal(size=(1, 30, 4)),),
        },
        examples={
            "two chains of two sweeps": (
                np.array([[[3.0, 1, 2], [1, 5, 2]], [[4, 2, 0], [6, 3, 1]]]),
            ),
        },
        mistakes=[
            Mistake("lowest for highest", ".max(", ".min(", "That is the chance of being lowest."),
            Mistake(
                "one chain only",
                "best, axis=(0, 1)",
                "best[0], axis=0",
                "You used the first chain alone. Every chain's draws count.",
            ),
            Mistake("count for share", "np.mean", "np.sum", "Those are counts, not chances."),
            Mistake(
                "chances added over chains",
                "np.mean(best, axis=(0, 1))",
                "best.mean(axis=1).sum(axis=0)",
                "Your chances add up to the number of chains. How many sweeps are there in all?",
            ),
        ],
    ),
    Number(
        name="how-many-more-sweeps",
        title="How long a run?",
        level=2,
        minutes=3,
        prompt="""
            A run of 4,000 draws has an effective sample size of 250 for a school's effect, whose
            posterior sd is 8 points. About how many draws in all would bring the Monte Carlo error
            of its posterior mean down to a tenth of a point?
        """,
        hint="First find the effective size that you need. What does one effective draw cost?",
        explanation=r"""
            We need $8/\sqrt{N_{\text{eff}}} = 0.1$, so $N_{\text{eff}} = 6400$. Each effective draw
            costs 16 real ones, which makes <answer>. The posterior sd will still be 8.
        """,
        answer=lambda: (8 / 0.1) ** 2 * 4000 / 250,
        tolerance=2500,
        mistakes={
            "draws taken as independent": (
                lambda: (8 / 0.1) ** 2,
                "Even independent draws would be needed in their thousands, and these are "
                "correlated. How many real draws does an effective one cost?",
            ),
            "error falling like 1/N": (
                lambda: 4000 * 8 / 250**0.5 / 0.1,
                "The error falls with the square root of the number of draws.",
            ),
        },
    ),
    Code(
        name="split-the-chains",
        title="Write R-hat",
        level=2,
        minutes=7,
        prompt=r"""
            `draws` has a row for each chain, of even length. Cut each chain into a first and a
            second half, of $n$ draws each. Let $W$ be the mean of the halves' variances, and $D$
            the variance of their means, both with `ddof=1`. Return

            $$
            \sqrt{\frac{n-1}{n} + \frac{D}{W}} .
            $$
        """,
        hint="Reshaping to twice as many rows puts each half in a row of its own.",
        explanation="""
            The demonstration's chains all drift in the same way, so whole chains would agree
            perfectly. Their halves do not. The library goes on to replace the draws by normal
            scores, since a posterior such as that of $A$ may have no finite variance.
        """,
        solution='''
            def split_r_hat(draws):
                """Return R-hat for the chains' halves."""
                halves = draws.reshape(2 * len(draws), -1)
                n = halves.shape[1]
                W = halves.var(axis=1, ddof=1).mean()
                D = halves.mean(axis=1).var(ddof=1)
                return np.sqrt((n - 1) / n + D / W)
        ''',
        demo="""
            data = np.random.default_rng(1).normal(size=(4, 100))
            print(split_r_hat(data))
            print(split_r_hat(data + np.linspace(0, 3, 100)))
        """,
        cases=lambda rng: {
            "chains that agree": (rng.normal(size=(4, 40)),),
            "chains that drift together": (rng.normal(np.arange(20), 1, (3, 20)),),
            "one stray chain": (rng.normal([[0], [0], [4]], 1, (3, 30)),),
        },
        examples={
            "two chains of four draws": (np.array([[0.0, 2, 4, 6], [0, 2, 3, 7]]),),
        },
        mistakes=[
            Mistake(
                "chains not split",
                "2 * len(draws)",
                "len(draws)",
                "You compared whole chains, which misses a drift that they share.",
            ),
            Mistake("no square root", "np.sqrt", "", "That is a ratio of variances, not of sds."),
            Mistake("no ddof", "ddof=1", "ddof=0", "NumPy divides by n unless told otherwise."),
            Mistake(
                "no ddof in W",
                "axis=1, ddof=1",
                "axis=1",
                "The variances within the halves need ddof=1 too.",
            ),
            Mistake(
                "no ddof in D",
                "var(ddof=1)",
                "var()",
                "The variance of the halves' means needs ddof=1 too.",
            ),
            Mistake(
                "n for a whole chain",
                "halves.shape[1]",
                "draws.shape[1]",
                "Your n is the length of a whole chain, not of a half.",
            ),
        ],
    ),
    Written(
        name="who-shrinks-more",
        title="Why Stein's rule wins at zero",
        level=3,
        minutes=8,
        prompt=r"""
            With equal variances and flat priors, the posterior of $B$ is a gamma distribution with
            mean $(k-3)V/S$, cut off at 1. Show that the posterior mean of $B$ is always less than
            Stein's capped $\hat B$. Deduce which rule has the smaller error when $A = 0$.
        """,
        hint=r"What does removing the largest values do to a mean? Then write the error with "
        r"every $\theta_i$ equal to $\mu$.",
        explanation=r"""
            The gamma's mean is a weighted average of its mean below 1 and its mean above 1, so the
            mean below 1 is less than $(k-3)V/S$. It is also less than 1. It is therefore less than
            the smaller of the two, which is $\hat B$.

            When $A = 0$, the error for group $i$ is $\bar y - \mu$ plus $(1-B)(y_i - \bar y)$.
            The cross terms add up to zero, so the SSE is

            $$
            k(\bar y - \mu)^2 + (1-B)^2 S .
            $$

            This falls as $B$ rises to 1. So at $A = 0$ Stein's rule beats the exact posterior mean
            on every data set, and not only on average.
        """,
        rubric={
            "Argues that cutting off the top puts the mean below $(k-3)V/S$.": 1,
            r"Notes that it is also below 1, and so below the capped $\hat B$.": 0.5,
            "Shows that at $A = 0$ the error falls as $B$ rises to 1, through $(1-B)^2 S$.": 1,
            "Concludes that Stein's rule has the smaller error.": 0.5,
        },
    ),
    Code(
        name="draw-a-sigma",
        title="The extra step",
        level=2,
        minutes=6,
        prompt=r"""
            One team's scores are in the array `scores`, and the sampler's present value for its
            true mean is `theta`. The prior is worth `m` games at the variance `pooled`. Make 50,000
            draws of $\sigma_i^2$ with `rng`, and return their median.
        """,
        hint=r"With the scores in hand, $T_i$ is simply their sum of squares about `theta`.",
        explanation=r"""
            The squares are taken about $\theta_i$, not about the team's average. So when the
            sampler puts $\theta_i$ far from $y_i$, it goes on to draw a large $\sigma_i$, which
            excuses the gap. That is how doubt about $\sigma_i$ gives $\theta_i$ longer tails.
        """,
        solution='''
            def median_sigma2(scores, theta, m, pooled, rng):
                """Return the median draw of one team's variance."""
                T = np.sum((scores - theta) ** 2)
                chi2 = rng.chisquare(len(scores) + m, 50_000)
                return np.median((m * pooled + T) / chi2)
        ''',
        demo="""
            data = np.array([96, 104, 99, 101]), 98, 10, 110
            print(median_sigma2(*data, np.random.default_rng(1)))
        """,
        tolerance=0.05,
        cases=lambda rng: {
            "no imaginary games": (rng.normal(100, 3, 4), 90.0, 0, 110.0, *rng.spawn(1)),
            "a strong prior": (rng.normal(100, 5, 10), 99.0, 30, 110.0, *rng.spawn(1)),
            "identical scores": (np.full(3, 95.0), 97.0, 2, 50.0, *rng.spawn(1)),
        },
        examples={
            "three games and two imaginary ones": (
                np.array([99.0, 100, 101]),
                99.0,
                2,
                1.0,
                np.random.default_rng(1),
            ),
        },
        mistakes=[
            Mistake(
                "S about the wrong centre",
                "scores - theta",
                "scores - scores.mean()",
                "You measured from the team's average. This step is given its true mean.",
            ),
            Mistake(
                "imaginary games not counted",
                "len(scores) + m",
                "len(scores)",
                "The imaginary games add degrees of freedom as well as squares.",
            ),
            Mistake(
                "n − 1 with a known mean",
                "len(scores) + m",
                "len(scores) - 1 + m",
                "No mean is estimated in this step, so no degree of freedom is lost.",
            ),
            Mistake(
                "mean for median",
                "np.median",
                "np.mean",
                "That is the mean of the draws, which their long tail pulls above the median.",
            ),
            Mistake(
                "one imaginary square",
                "m * pooled",
                "pooled",
                "Each of the m imaginary games brings a square of its own.",
            ),
        ],
    ),
    Code(
        name="sampler-bug",
        title="Find the bug: a plausible sampler",
        level=3,
        minutes=10,
        prompt="""
            This sampler, for a flat prior on $A$, runs 200 short chains and returns the posterior
            mean of the shrinkage $B$. Its answer for the NBA looks plausible until you put Stein's
            beside it. Mend it.
        """,
        hint="It shrinks too little, so its $A$ is too large. What is $A$ the variance of?",
        explanation=r"""
            $A$ is the variance of the true means. The averages spread by $V + A$, so using them
            counts the noise as talent. Once mended, the sampler agrees with Stein's $\hat B$ to
            about a hundredth. With fewer groups, expect it to come out somewhat lower.
        """,
        imports="from course_lib.examples import nba",
        solution='''
            def sampled_shrinkage(y, V, rng):
                """Return the posterior mean of B."""
                k, mu, kept = len(y), y.mean(), []
                A = np.full((200, 1), V)
                for _ in range(150):
                    B = V / (V + A)
                    centre = B * mu + (1 - B) * y
                    theta = rng.normal(centre, np.sqrt((1 - B) * V))
                    mean = theta.mean(axis=1, keepdims=True)
                    mu = rng.normal(mean, np.sqrt(A / k))
                    T = np.sum((theta - mu) ** 2, axis=1, keepdims=True)
                    A = T / rng.chisquare(k - 2, T.shape)
                    kept.append(B)
                return np.mean(kept[50:])
        ''',
        demo="""
            data = nba()
            print("Stein", data.stein.shrinkage[0])
            print(sampled_shrinkage(data.early, data.V, np.random.default_rng(1)))
        """,
        bug="spread of the averages for A",
        tolerance=0.09,
        cases=lambda rng: {
            "the 30 teams": (nba().early, nba().V, *rng.spawn(1)),
            "six groups": (np.arange(6.0) + rng.uniform(), 0.8, *rng.spawn(1)),
            "tightly bunched averages": (np.linspace(0, 1, 12), 4.0, *rng.spawn(1)),
        },
        examples={
            "the twelve averages 0 to 11": (np.arange(12.0), 6.0, np.random.default_rng(1)),
        },
        mistakes=[
            Mistake(
                "spread of the averages for A",
                "(theta - mu)",
                "(y - mu)",
                "One step looks at the data when it should not need to.",
            ),
            Mistake(
                "variance for standard deviation",
                "np.sqrt((1 - B) * V)",
                "(1 - B) * V",
                "rng.normal takes a standard deviation, and you gave it a variance.",
            ),
            Mistake(
                "a degree of freedom too many",
                "(theta - mu)",
                "(theta - mean)",
                "Your A is drawn as if with a degree of freedom too many. From which centre are "
                "its squares measured, and how many degrees does a flat prior leave?",
            ),
        ],
    ),
    Choice(
        name="what-agreement-shows",
        title="A good R-hat",
        level=1,
        minutes=2,
        prompt="""
            On 50 groups with equal variances, your new sampler has an R-hat of 1.00 and an
            effective size in the thousands. It shrinks by a tenth, where Stein's rule shrinks by a
            half. What should you do first?
        """,
        options=[
            Option(
                "Run it ten times as long.",
                "The Monte Carlo error is already far smaller than this gap.",
                "more sweeps to mend a bug",
            ),
            Option(
                "Report it, since full Bayes is exact and Stein's rule is approximate.",
                "With 50 groups that approximation is very good. Did the two ever differ so much?",
                "diagnostics taken for proof",
            ),
            Option(
                "Check the code and the prior, and try data simulated with a known answer.",
                "The chains agree with each other, which says nothing of what they agree on.",
            ),
        ],
        hint="What can R-hat compare the chains with?",
        explanation="""
            With this many groups, a mild prior and a correct sampler land close to Stein's rule.
            So either the code is wrong or the prior says far more than you meant it to.
        """,
    ),
]
