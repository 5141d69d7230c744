"""Exercises for "How sure are we?"."""

import numpy as np

from course_lib.examples import baseball, nba, nba_seasons
from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written
from course_lib.exercises.code import Cases


def _seasons(rng: np.random.Generator) -> Cases:
    seasons = nba_seasons()
    real = {
        f"the season of {year}": (s.early, s.later, s.V, s.sigma2 / s.n_later)
        for year, s in seasons.items()
        if year in (1985, 2005, 2016)
    }
    y = rng.normal(100, 4, 400)
    steady = y[:9] + rng.uniform(-0.1, 0.1, 9)
    return real | {
        "400 teams whose scoring jumps": (
            y,
            y + rng.normal(5, 5, 400),
            9.0,
            rng.uniform(2, 6, 400),
        ),
        "nine teams that hardly change": (y[:9], steady, 1.0, np.full(9, 4.0)),
    }


# Stein's estimates are 94, 97, 100, 103 and 106, and every prediction's sd is 5.
_FIVE_TEAMS = np.array([92.0, 96, 100, 104, 108])
_V_LATER = np.array([5.0, 8, 9, 8, 5])
_A_RISE = {
    "five teams whose scoring rises": (
        _FIVE_TEAMS,
        np.array([108.0, 90, 104, 106, 117]),
        20.0,
        _V_LATER,
    )
}

_LOW_SIDE_ONLY = "You count only the misses on the low side."
_NO_FUTURE = "true mean for future average"
_NO_FUTURE_MESSAGE = "That allows for doubt about the true mean, but the later games have luck too."

EXERCISES: list[Exercise] = [
    Number(
        name="next-five-games",
        title="The next five games",
        level=1,
        minutes=3,
        prompt=r"""
            A team has played 10 games, and one game's score has variance $\sigma^2 = 110$. You
            predict its average over the next 5 games with a classical 95% interval, $y \pm h$.
            What is $h$? Give one decimal.
        """,
        hint="Two averages are involved, and each has its own luck. Variances add.",
        explanation=r"""
            The early average has variance $110/10 = 11$ and the future one has $110/5 = 22$. They
            are independent, so their difference has variance 33, and $h = 1.96\sqrt{33}$ =
            <answer>. For the true mean, 6.5 would do. Two thirds of the variance here comes from
            games not yet played, and no estimator can remove that part.
        """,
        answer=lambda: 1.96 * 33**0.5,
        tolerance=0.1,
        mistakes={
            _NO_FUTURE: (
                lambda: 1.96 * 11**0.5,
                "That is the margin for the true mean. The later games have luck too, and it "
                "adds to the doubt.",
            ),
            "only the future's luck": (
                lambda: 1.96 * 22**0.5,
                "That comes from a variance of 22. Did you allow for both averages, each with its "
                "own number of games?",
            ),
            "adding standard deviations": (
                lambda: 1.96 * (11**0.5 + 22**0.5),
                "You added two standard deviations. Independent errors partly cancel.",
            ),
            "σ² for σ²/n": (
                lambda: 1.96 * 121**0.5,
                "Two slips give that number. Did you predict a single game in place of an average "
                "of five, or use a variance as if it were a standard deviation?",
            ),
            "one standard deviation for 95%": (
                lambda: 33**0.5,
                "That is the standard deviation, which makes a 68% interval.",
            ),
            "variance for standard deviation": (
                lambda: 1.96 * 33,
                "That is 1.96 variances, which are in squared points.",
            ),
        },
    ),
    Code(
        name="count-the-coverage",
        title="Count the coverage",
        level=1,
        minutes=4,
        prompt="""
            Each group's interval reaches `z` standard deviations either side of its `centre`.
            Return the share of groups, from 0 to 1, whose `outcome` lies inside, ends included.
            `centre` and `outcome` are arrays; `variance` is an array or one number for all.
        """,
        hint="Compare the size of each error with its limit. The mean of Booleans is a share.",
        explanation="""
            A comparison gives one True or False for each group, and their mean is the coverage.
            The classical 68% intervals catch 12 of the 18 batters. Do not read much into one
            such count: with 18 groups, its standard error is about 11 percentage points.
        """,
        imports="from course_lib.examples import baseball",
        solution='''
            def share_covered(centre, variance, outcome, z):
                """Return the share of outcomes inside their intervals."""
                limit = z * np.sqrt(variance)
                return np.mean(abs(outcome - centre) <= limit)
        ''',
        demo="""
            data = baseball()
            both_lucks = data.V + data.sigma2 / data.n_later
            print(share_covered(data.early, both_lucks, data.later, 1))
        """,
        cases=lambda rng: {
            "one variance for all": (rng.normal(size=301), 4.0, rng.normal(0, 3, 301), 1.96),
            "a variance for each group": (
                rng.normal(size=201),
                rng.uniform(2, 9, 201),
                rng.normal(0, 3, 201),
                1.0,
            ),
            "outcomes exactly on the ends": (np.zeros(4), 4.0, np.array([-4.0, 0, 4, 5]), 2.0),
        },
        examples={
            "five groups that share a variance": (
                np.array([10.0, 10, 20, 20, 30]),
                4.0,
                np.array([11.0, 7, 20, 23, 35]),
                1.0,
            ),
            "four groups, one of them exactly on an end": (
                np.zeros(4),
                np.array([1.0, 4, 9, 16]),
                np.array([1.0, 4, -7, 7]),
                2.0,
            ),
        },
        mistakes=[
            Mistake(
                "variance for standard deviation",
                "np.sqrt(variance)",
                "variance",
                "Your limits are in squared units. The errors are not.",
            ),
            Mistake("signed errors", "abs(", "(", "You count only the misses on the high side."),
            Mistake("count for share", "np.mean", "np.sum", "That is a count, not a share."),
            Mistake("ends left out", "<=", "<", "An outcome exactly on an end counts as inside."),
            Mistake("always 95%", "z *", "1.96 *", "Your intervals are 95% ones whatever z is."),
            Mistake(
                "signed errors, low side",
                "abs(outcome - centre)",
                "centre - outcome",
                _LOW_SIDE_ONLY,
            ),
            Mistake(
                "z under the root",
                "z * np.sqrt(variance)",
                "np.sqrt(z * variance)",
                "Your limits grow with the root of z. It counts standard deviations, "
                "not variances.",
            ),
        ],
    ),
    Number(
        name="three-terms-by-hand",
        title="Three terms by hand",
        level=1,
        minutes=4,
        prompt=r"""
            Eight teams each have $V = 16$, and $\hat B = 0.5$. One team's average is 6 points
            above the league mean. What is $s_i$, the standard deviation for its true mean? Give
            two decimals.
        """,
        hint="Work out the three variances separately, add them, and take the root last.",
        explanation=r"""
            The plug-in term is $0.5 \times 16 = 8$. Estimating the mean adds $0.5 \times 16/8 = 1$.
            Our uncertainty about $B$ is $v = 2 \times 0.25/5 = 0.1$, which adds
            $0.1 \times 6^2 = 3.6$. So $s_i = \sqrt{12.6}$ = <answer>. That is still below the
            classical 4, but well above the plug-in's 2.83.
        """,
        answer=lambda: 12.6**0.5,
        tolerance=0.01,
        mistakes={
            "plug-in variance": (lambda: 8**0.5, "That treats both μ and B as known."),
            "no term for B": (
                lambda: 3.0,
                "That would be the standard deviation of a team at the mean. This one "
                "is not there.",
            ),
            "no term for the mean": (lambda: 11.6**0.5, "The league mean was estimated too."),
            "variance for standard deviation": (lambda: 12.6, "That is the variance."),
            "k − 2 toward the mean": (
                lambda: 12**0.5,
                "Your last term has the constant for a fixed target. This target was estimated.",
            ),
            "adding standard deviations": (
                lambda: 8**0.5 + 1 + 3.6**0.5,
                "You added three standard deviations. It is variances that add.",
            ),
            "gap not squared": (
                lambda: 9.6**0.5,
                "Check the units of your last term. Like the others, it must be in squared points.",
            ),
        },
    ),
    Code(
        name="stein-interval",
        without="shrink",
        title="From averages to intervals",
        level=2,
        minutes=8,
        prompt=r"""
            Each average in `y` comes from `n` observations, and one observation has variance
            `sigma2`. Without calling `shrink`, return two arrays, `low` and `high`: the ends of
            the 95% intervals $\hat\theta_i \pm 1.96\,s_i$ for the true means. Use all three terms,
            with the same capped $\hat B$ throughout.
        """,
        hint="Find $V$, then $\\hat B$ and the estimates, as in Stein's rule. Then find $s_i$.",
        explanation=r"""
            Shrinking moves the centre as well as shortening the interval, and you need both: a
            short interval around the raw average would miss too often. When $\hat B$ reaches its
            cap the first term vanishes, and only the other two keep the interval open. Clemente,
            who was hitting .400, gets .194 to .394.
        """,
        imports="from course_lib.examples import baseball",
        solution='''
            def stein_interval(y, sigma2, n):
                """Return (low, high) for each true mean."""
                k, V = len(y), sigma2 / n
                gap = y - y.mean()
                B = min(1, (k - 3) * V / np.sum(gap**2))
                centre = y - B * gap
                v = 2 * B**2 / (k - 3)
                sd = np.sqrt((1 - B) * V + B * V / k + v * gap**2)
                return centre - 1.96 * sd, centre + 1.96 * sd
        ''',
        demo="""
            data = baseball()
            print(stein_interval(data.early, data.sigma2, data.n))
        """,
        tolerance=1e-4,  # so that the exact normal quantile passes, as well as 1.96
        cases=lambda rng: {
            "the 18 batters": (baseball().early, baseball().sigma2, 45),
            "only four averages": (np.array([-5, -1, 2, 6]) + rng.uniform(size=4), 60.0, 6),
            "averages bunched more tightly than luck predicts": (rng.uniform(4, 5, 8), 12.0, 4),
        },
        examples={
            "the averages 2, 4, 6, 8 and 10": (np.array([2.0, 4, 6, 8, 10]), 20.0, 4),
            "five averages that are closer than luck predicts": (
                np.array([4.0, 5, 5, 5, 6]),
                20.0,
                4,
            ),
        },
        mistakes=[
            Mistake(
                "σ² for σ²/n",
                "sigma2 / n",
                "sigma2",
                "You used the variance of one observation for the variance of an average.",
            ),
            Mistake(
                "standard error for variance",
                "sigma2 / n",
                "np.sqrt(sigma2 / n)",
                "Your V is a standard error. The formulas want a variance.",
            ),
            Mistake(
                "spread between groups for V",
                "sigma2 / n",
                "y.var(ddof=1)",
                "You took the variance between the averages for V. V is each one's own noise.",
            ),
            Mistake(
                "k − 2 toward the mean",
                "k - 3",
                "k - 2",
                "You have the constant for a fixed target. This target was estimated.",
            ),
            Mistake(
                "no cap on B",
                "min(1, (k - 3) * V / np.sum(gap**2))",
                "(k - 3) * V / np.sum(gap**2)",
                "Tightly bunched averages make your first term negative. How large can B get?",
            ),
            Mistake(
                "B for 1 − B",
                "(1 - B) * V",
                "B * V",
                "Check the first term. With no shrinking, what should the variance be?",
            ),
            Mistake(
                "centred on the raw average",
                "y - B * gap",
                "y",
                "The lengths are right, but your intervals are in the wrong places.",
            ),
            Mistake(
                "no term for B",
                " + v * gap**2",
                "",
                "Your intervals all have one length. Whom does an error in B affect most?",
            ),
            Mistake("no term for the mean", " + B * V / k", "", "The mean was estimated too."),
            Mistake(
                "B for 1 − B in the centres",
                "y - B * gap",
                "y.mean() + B * gap",
                "Your centres keep the share of each gap that they should give up.",
            ),
            Mistake(
                "variance for standard deviation",
                "np.sqrt((1 - B)",
                "((1 - B)",
                "Your intervals reach 1.96 variances each way. The three terms are in "
                "squared units.",
            ),
        ],
    ),
    Code(
        name="forecast-bug",
        title="Find the bug: a forecast",
        level=2,
        minutes=5,
        prompt="""
            Each team has played `n` games, and one game's score has variance `sigma2`. This
            function should return the half-width, 1.96 standard deviations, of each team's
            interval for its average over the next `m` games. Its intervals miss far too often
            when `m` is small. Mend it.
        """,
        hint="Run it for one game and for 72. Should the answers be so alike?",
        explanation=r"""
            `fit.sd` describes the true mean. The next $m$ games scatter around that mean with
            variance $\sigma^2/m$, which must be added before taking the root. For Atlanta the
            half-width is 5.5 points for 72 games, but 21.1 for one. The faulty version gave
            4.9 for both, which is the limit as $m$ grows without end.
        """,
        imports="""
            from course_lib import shrink
            from course_lib.examples import nba
        """,
        solution='''
            def forecast_margin(y, sigma2, n, m):
                """Return each half-width for the next m games' average."""
                fit = shrink(y, sigma2 / n, method="stein")
                variance = fit.sd**2 + sigma2 / m
                return 1.96 * np.sqrt(variance)
        ''',
        demo="""
            data = nba()
            print(data.names[:3])
            print(forecast_margin(data.early, data.sigma2, data.n, 1)[:3])
            print(forecast_margin(data.early, data.sigma2, data.n, 72)[:3])
        """,
        bug=_NO_FUTURE,
        tolerance=1e-4,
        cases=lambda rng: {
            "the next 72 games": (nba().early, nba().sigma2, 10, 72),
            "a single game": (rng.normal(100, 6, 12), rng.uniform(90, 130), 8, 1),
            "five teams and three games": (rng.normal(50, 9, 5), 40.0, 20, 3),
        },
        examples={
            "five teams and the next two games": (_FIVE_TEAMS, 80.0, 4, 2),
        },
        mistakes=[
            Mistake(_NO_FUTURE, " + sigma2 / m", "", "These intervals are for the true means."),
            Mistake(
                "σ² for σ²/n",
                "sigma2 / m",
                "sigma2",
                "That suits a single game. An average of several varies less.",
            ),
            Mistake(
                "the past's luck for the future's",
                "sigma2 / m",
                "sigma2 / n",
                "You added the luck of the early games, which fit.sd already allows for.",
            ),
            Mistake(
                "adding standard deviations",
                "fit.sd**2 + sigma2 / m",
                "(fit.sd + np.sqrt(sigma2 / m)) ** 2",
                "You added two standard deviations. Independent errors partly cancel.",
            ),
            Mistake(
                "doubt that fades with m",
                "fit.sd**2 + sigma2 / m",
                "(fit.sd**2 + sigma2) / m",
                "Your intervals close up as m grows. Do games not yet played reveal the true mean?",
            ),
        ],
    ),
    Choice(
        name="interval-of-no-width",
        title="An interval of no width",
        level=2,
        minutes=3,
        prompt=r"""
            Five teams' averages are so close that $\hat B$ is capped at 1, and $\hat A = 0$. Every
            plug-in interval is then the single point $\bar y$. What should you conclude?
        """,
        options=[
            Option(
                "The five teams have been shown to be equally good.",
                "Teams that differ can land close together by luck, especially when they are few.",
                "Â = 0 means equal groups",
            ),
            Option(
                "There is a slip in the arithmetic, since averages cannot vary less than noise.",
                "They cannot on average. Can they in one small sample?",
                "expected spread as a minimum",
            ),
            Option(
                "The intervals leave out the uncertainty in the mean and in the shrinkage.",
                "At the cap, those are the only two terms left.",
            ),
            Option(
                "The intervals are right for the true means, though not for future averages.",
                "Even if the teams were identical, would you know their common mean exactly?",
                "plug-in variance",
            ),
        ],
        hint="Put $\\hat B = 1$ and $k = 5$ into each of the three terms.",
        explanation=r"""
            With $\hat B = 1$ the first term is zero, but the other two come to
            $V/5 + (y_i - \bar y)^2$. Even they are only a rough repair, since the formula is at
            its worst at the cap. Five noisy averages can fail to reveal a difference; they cannot
            show that there is none.
        """,
    ),
    Code(
        name="simulate-plug-in-coverage",
        title="Put the plug-in on trial",
        level=3,
        minutes=10,
        prompt=r"""
            Use `rng` to simulate 20,000 leagues of `k` teams. Each league has fresh true means
            from $N(0, A)$, and averages with sampling variance `V`. Apply Stein's rule to each
            league, and return the share of all the true means that lie within
            $1.96\sqrt{(1 - \hat B)V}$ of their estimates. Then experiment: which does more harm,
            few teams or similar teams?
        """,
        hint="""
            Draw arrays of shape `(20_000, k)`. Give each row its own mean and $\\hat B$, with
            `axis=1`, `keepdims=True` and `np.minimum`.
        """,
        explanation=r"""
            With 30 teams and $V = 11$, the plug-in covers about 93% when $A = 14$, as in the NBA,
            but only 71% when $A = 2$. Five teams with $A = 14$ get 85%. So similar teams can do
            more harm than few. When $A$ is small $\hat B$ often reaches its cap, every interval in
            that league collapses to a point, and all of them miss.
        """,
        solution='''
            def plug_in_coverage(k, A, V, rng):
                """Return the coverage of plug-in 95% intervals."""
                theta = rng.normal(0, np.sqrt(A), (20_000, k))
                y = rng.normal(theta, np.sqrt(V))
                gap = y - y.mean(axis=1, keepdims=True)
                S = np.sum(gap**2, axis=1, keepdims=True)
                B = np.minimum(1, (k - 3) * V / S)
                error = y - B * gap - theta
                return np.mean(abs(error) <= 1.96 * np.sqrt((1 - B) * V))
        ''',
        demo="""
            print(plug_in_coverage(30, 14, 11, np.random.default_rng(1)))
            print(plug_in_coverage(30, 2, 11, np.random.default_rng(1)))
            print(plug_in_coverage(5, 14, 11, np.random.default_rng(1)))
        """,
        tolerance=0.04,
        cases=lambda rng: {
            "only four teams": (4, 4.0, 9.0, *rng.spawn(1)),
            "ten similar teams": (10, rng.uniform(2.5, 3.5), 16.0, *rng.spawn(1)),
            "teams that differ widely": (8, 4.0, 0.25, *rng.spawn(1)),
        },
        examples={
            "five teams": (5, 4.0, 9.0, np.random.default_rng(1)),
        },
        mistakes=[
            Mistake(
                "variance for standard deviation",
                "theta, np.sqrt(V)",
                "theta, V",
                "rng.normal takes a standard deviation, and you gave it the variance V.",
            ),
            Mistake(
                "variance for standard deviation in the prior",
                "np.sqrt(A)",
                "A",
                "rng.normal takes a standard deviation, and you gave it the variance A.",
            ),
            Mistake(
                "true B for estimated B",
                "np.minimum(1, (k - 3) * V / S)",
                "V / (V + A)",
                "You used the true A to find B. The analyst on trial has only the averages.",
            ),
            Mistake(
                "k − 2 toward the mean",
                "k - 3",
                "k - 2",
                "You have the constant for a fixed target. This target was estimated.",
            ),
            Mistake(
                "one mean for all leagues",
                "y.mean(axis=1, keepdims=True)",
                "y.mean()",
                "You shrink every league toward the same centre. Each has only its own "
                "mean to go on.",
            ),
            Mistake(
                "all three terms",
                "(1 - B) * V)",
                "(1 - B) * V + B * V / k + 2 * (B * gap) ** 2 / (k - 3))",
                "Your intervals allow for estimating the mean and B. The plug-in's do not.",
            ),
            Mistake(
                "variance for standard deviation in the interval",
                "np.sqrt((1 - B) * V)",
                "(1 - B) * V",
                "Your limits are in squared units. The errors are not.",
            ),
            Mistake(
                "signed errors", "abs(error)", "error", "You count the misses on one side only."
            ),
        ],
    ),
    Written(
        name="error-of-a-fixed-team",
        title="Where the 95% comes from",
        level=2,
        minutes=8,
        prompt=r"""
            Suppose that $\mu = 0$ and $B = V/(V + A)$ are known, so that the interval is
            $(1-B)y \pm 1.96\sqrt{(1-B)V}$. Find the distribution of the error $(1-B)y - \theta$,
            first for a fixed $\theta$ and then for a $\theta$ drawn from $N(0, A)$. What does each
            answer say about coverage?
        """,
        hint="Write $y = \\theta + e$, with $e \\sim N(0, V)$. Note also that $BA = (1-B)V$.",
        explanation=r"""
            With $y = \theta + e$, the error is $(1-B)e - B\theta$. For a fixed $\theta$ it is

            $$
            N\big({-B\theta},\ (1-B)^2 V\big).
            $$

            That variance is smaller than the interval allows for, so a team at $\theta = 0$ is
            covered more than 95% of the time. But the bias grows with $\theta$ while the width
            stays put, so far from zero the coverage falls to nothing.

            If $\theta$ is drawn from $N(0, A)$, independently of $e$, the error is normal with mean
            zero. Since $BA = (1-B)V$, its variance is

            $$
            (1-B)^2 V + B^2 A = (1-B)V .
            $$

            This is just what the interval allows for, so coverage is exactly 95%. What is a bias
            for one team becomes variance across the league.
        """,
        rubric={
            r"For a fixed $\theta$, "
            r"finds a normal error, mean $-B\theta$, variance $(1-B)^2 V$.": 0.5,
            "Says that coverage is above 95% near zero, and falls away far from it.": 0.5,
            r"For a drawn $\theta$, finds a normal error with mean 0 and variance $(1-B)V$.": 0.5,
            "Says that coverage is then exactly 95%.": 0.5,
        },
    ),
    Code(
        name="coverage-of-one-team",
        title="How exceptional is too exceptional?",
        level=3,
        minutes=8,
        prompt=r"""
            A team's true mean is fixed at `theta` points above the league's. With `A` and `V`
            known, its interval is $(1-B)y \pm 1.96\sqrt{(1-B)V}$, where $B = V/(V+A)$. Return the
            probability that this covers `theta`, without simulating. Then experiment with $A = 14$
            and $V = 11$: how good must a team be for its coverage to fall below 95%? Below half?
        """,
        hint="""
            The error is normal, with the mean and variance that you found in the last exercise.
            `NormalDist(mean, sd).cdf(x)` is the probability of a value below `x`.
        """,
        explanation=r"""
            The interval covers when the error lies between $-h$ and $h$, its half-width. Coverage
            is 99% for an average team, falls below 95% at about 4 points, and is one half at
            about 11. At 10 points it is 60%, less than the figure's 73%. There $B$ is
            estimated, so an exceptional team lowers $\hat B$ and also gets a longer interval.
        """,
        imports="from statistics import NormalDist",
        solution='''
            def coverage_at(theta, A, V):
                """Return the chance that the interval covers theta."""
                B = V / (V + A)
                h = 1.96 * np.sqrt((1 - B) * V)
                error = NormalDist(-B * theta, (1 - B) * np.sqrt(V))
                return error.cdf(h) - error.cdf(-h)
        ''',
        demo="""
            for lead in [0, 3, 6, 9, 12]:
                print(lead, coverage_at(lead, 14, 11))
        """,
        tolerance=1e-3,
        cases=lambda rng: {
            "an average team": (0.0, 14.0, 11.0),
            "an exceptional team": (rng.uniform(8, 11), 14.0, 11.0),
            "a poor team in an even league": (-rng.uniform(2.5, 3), 2.0, 9.0),
            "almost no shrinking": (5.0, 1000.0, 2.0),
        },
        examples={
            "a team 8 points above the league": (8.0, 12.0, 4.0),
        },
        mistakes=[
            Mistake(
                "B for 1 − B",
                "V / (V + A)",
                "A / (V + A)",
                "Your B is the share kept. Noisier data should make B larger.",
            ),
            Mistake(
                "no bias",
                "-B * theta",
                "0",
                "Your answer does not depend on theta. Is the error centred on zero?",
            ),
            Mistake(
                "posterior sd for sampling sd",
                "(1 - B) * np.sqrt(V)",
                "np.sqrt((1 - B) * V)",
                "With theta fixed, only y varies. What does a multiplier do to a variance?",
            ),
            Mistake(
                "one tail only",
                " - error.cdf(-h)",
                "",
                "An interval can miss on either side, and you have allowed for one.",
            ),
            Mistake(
                "variance for standard deviation",
                "(1 - B) * np.sqrt(V)",
                "(1 - B) ** 2 * V",
                "NormalDist takes a standard deviation, and you gave it a variance.",
            ),
            Mistake(
                "estimate's mean for error's mean",
                "-B * theta",
                "(1 - B) * theta",
                "That is the chance that the interval covers zero. How far is its "
                "centre from theta?",
            ),
            Mistake(
                "raw average's sd for the estimate's",
                "(1 - B) * np.sqrt(V)",
                "np.sqrt(V)",
                "Your error varies as much as y does. What does shrinking do to the noise?",
            ),
        ],
    ),
    Choice(
        name="whose-ninety-five",
        title="Whose 95%?",
        level=2,
        minutes=3,
        prompt="""
            A city has 500 schools, whose test averages follow the two-level model with $B$ near
            one half. Each gets a classical and an empirical Bayes 95% interval for its true mean.
            Which of these sets of intervals covers about 95% of the time?
        """,
        options=[
            Option(
                "The classical intervals of the ten schools with the highest observed averages.",
                "Those ten were picked partly for their luck. Does their interval know that?",
                "ignoring selection",
            ),
            Option(
                "The empirical Bayes intervals of the ten with the highest observed averages.",
                "A posterior has already taken the observed average into account.",
            ),
            Option(
                "The empirical Bayes intervals of the ten with the highest true means.",
                "Which way are those intervals pulled, and where is the truth?",
                "every group is covered",
            ),
            Option(
                "All three, since each interval is a 95% interval.",
                "Each promise is an average over something. Does it survive picking the top ten?",
                "coverage survives any selection",
            ),
        ],
        hint="One promise holds given the true mean, and the other given the data.",
        explanation="""
            The classical promise holds for any true mean, so it survives choosing schools by their
            truth, but not by their results. The posterior's promise holds for any data, provided
            that the model is right, so it survives choosing by results, but not by truth. With 500
            schools the estimated prior is nearly the true one. And results are what league tables
            are made from.
        """,
    ),
    Code(
        name="take-out-the-drift",
        title="Take out the drift",
        level=2,
        minutes=7,
        prompt="""
            How much of the shortfall is the whole league moving? For one season, find each team's
            error: `later` minus its estimate by `method="stein"`. Subtract the plain mean of these
            errors from each. Return the share that then lie within 1.96 standard deviations of
            zero, using the variance of Stein's prediction of a later average. `V` is the early
            averages' sampling variance, and the array `V_later` holds the later ones'. Then average
            over all 45 seasons.
        """,
        hint='`shrink(y, V, method="stein")` has `.estimate` and `.sd`. Add the variances.',
        explanation="""
            Over all 45 seasons, coverage rises from 89.1% to about 92.2%. So league-wide drift
            explains only part of the shortfall, and the rest belongs to individual teams. This is
            a diagnosis and not a forecast, since the drift is known only once the season is over.
            It also flatters a little: centring removes the error in the league mean, for which the
            intervals still allow.
        """,
        imports="""
            from course_lib import shrink
            from course_lib.examples import nba_seasons
        """,
        solution='''
            def driftless_coverage(y, later, V, V_later):
                """Return the coverage once the mean error is removed."""
                fit = shrink(y, V, method="stein")
                error = later - fit.estimate
                sd = np.sqrt(fit.sd**2 + V_later)
                return np.mean(abs(error - error.mean()) <= 1.96 * sd)
        ''',
        demo="""
            shares = [
                driftless_coverage(d.early, d.later, d.V, d.sigma2 / d.n_later)
                for d in nba_seasons().values()
            ]
            print(shares[-3:])  # then try np.mean(shares)
        """,
        cases=_seasons,
        examples={
            **_A_RISE,
            "five teams so close that Stein's B is capped": (
                np.array([99.0, 100, 100, 100, 101]),
                np.array([100.0, 109, 91, 100, 100]),
                45.0,
                np.array([6.0, 7, 7, 7, 6]),
            ),
        },
        mistakes=[
            Mistake(_NO_FUTURE, " + V_later", "", _NO_FUTURE_MESSAGE),
            Mistake(
                "drift left in",
                " - error.mean()",
                "",
                "That is the ordinary coverage. The league's drift is still in your errors.",
            ),
            Mistake(
                "centred on the raw average",
                "fit.estimate",
                "y",
                "You paired Stein's shorter intervals with the raw averages' errors.",
            ),
            Mistake("signed errors", "abs(", "(", "You count only the misses on the high side."),
            Mistake(
                "signed errors, low side",
                "abs(error - error.mean())",
                "error.mean() - error",
                _LOW_SIDE_ONLY,
            ),
            Mistake(
                "classical variance for Stein's",
                "fit.sd**2",
                "V",
                "You paired Stein's errors with the longer, classical intervals.",
            ),
        ],
    ),
    Code(
        name="the-missing-variance",
        title="Measure what the model misses",
        level=3,
        minutes=12,
        prompt="""
            Suppose that every later average carries one more independent error, of variance $D$,
            that the model knows nothing about. The arguments are as in the last exercise. Return
            the $D$ that makes the mean squared error of Stein's predictions equal the mean of
            their variances, $D$ included. Leave the drift in, and return 0 if nothing is missing.
            Then average your $D$ over the seasons before 2000, add it to every variance from 2000
            on, and count the coverage there.
        """,
        hint="If the model were right, each squared error would on average equal its variance.",
        explanation=r"""
            Each squared error has expectation $s_i^2 + \sigma^2/m_i + D$, where $m_i$ counts the
            later games, so the average excess estimates $D$. The seasons before 2000 give 6.0, a
            standard deviation of 2.5 points. Adding it lifts the coverage of the later seasons
            from 89.1% to 95.6%. That is a fair test, because those seasons had no say in $D$.
            We have not explained why teams change, but we have learnt by how much.
        """,
        imports="""
            from course_lib import shrink
            from course_lib.examples import nba_seasons
        """,
        solution='''
            def missing_variance(y, later, V, V_later):
                """Return the variance D that the model leaves out."""
                fit = shrink(y, V, method="stein")
                error = later - fit.estimate
                excess = np.mean(error**2) - np.mean(fit.sd**2 + V_later)
                return max(0, excess)
        ''',
        demo="""
            missing = [
                missing_variance(d.early, d.later, d.V, d.sigma2 / d.n_later)
                for year, d in nba_seasons().items()
                if year < 2000
            ]
            print(missing[:3])  # then try np.mean(missing)
        """,
        cases=_seasons,
        examples={
            **_A_RISE,
            "five teams that keep their averages": (_FIVE_TEAMS, _FIVE_TEAMS, 20.0, _V_LATER),
        },
        mistakes=[
            Mistake(_NO_FUTURE, " + V_later", "", _NO_FUTURE_MESSAGE),
            Mistake(
                "negative variance",
                "max(0, excess)",
                "excess",
                "When the errors are smaller than promised, you return a negative variance.",
            ),
            Mistake(
                "drift taken out",
                "np.mean(error**2)",
                "np.var(error)",
                "You centred the errors, which hides the drift. A forecaster must allow for it.",
            ),
            Mistake(
                "standard error for variance",
                "fit.sd**2",
                "fit.sd",
                "fit.sd is a standard deviation, and you added it to a variance.",
            ),
            Mistake(
                "default method",
                ', method="stein"',
                "",
                "Those are not Stein's predictions. Which method does shrink use if you name none?",
            ),
            Mistake(
                "each team's excess cut at zero",
                "np.mean(error**2) - np.mean(fit.sd**2 + V_later)",
                "np.mean(np.maximum(0, error**2 - fit.sd**2 - V_later))",
                "You count each team's excess, but not its shortfall. Small errors are "
                "evidence too.",
            ),
            Mistake(
                "centred on the raw average",
                "fit.estimate",
                "y",
                "You paired Stein's variances with the raw averages' errors.",
            ),
        ],
    ),
]
