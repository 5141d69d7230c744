"""Exercises for "The big picture"."""

from dataclasses import dataclass

import numpy as np

from course_lib.examples import Season, nba, nba_seasons
from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written
from course_lib.exercises.code import Cases


def _seasons(rng: np.random.Generator) -> Cases:
    seasons = nba_seasons()
    year = int(rng.integers(1980, 2020))
    early = rng.normal(100, 5, 12)
    return {
        f"the season ending in {year}": (seasons[year].early, seasons[year].later, seasons[year].V),
        "a league whose scoring rose": (early, 56 + early / 2 + rng.normal(size=12), 6.0),
        "a league that spread out further": (early, 1.3 * early - 30, 6.0),
    }


def _splits(rng: np.random.Generator) -> Cases:
    seasons = list(nba_seasons().values())
    cut = int(rng.integers(15, 30))
    return {
        "an early and a late run of seasons": (seasons[:cut], seasons[cut:], [0.5, 1.0, 1.5, 3.0]),
        "one season to learn from": (seasons[:1], seasons[1:4], np.linspace(0.25, 3, 12)),
        "only one factor to choose from": (seasons[5:7], seasons[7:9], [rng.uniform(2, 3)]),
    }


@dataclass(frozen=True, repr=False)
class _Year(Season):
    """A season that prints as the code that fetches it, so that a failing call can be rerun."""

    year: int

    def __repr__(self) -> str:
        return f"nba_seasons()[{self.year}]"


def _years(*years: int) -> list[Season]:
    seasons = nba_seasons()
    return [_Year(**vars(seasons[year]), year=year) for year in years]


_DRAW_WITH_A_VARIANCE = "rng.normal takes a standard deviation, and you gave it a variance."

EXERCISES: list[Exercise] = [
    Number(
        name="which-variance-is-v",
        title="Which variance is V?",
        level=1,
        minutes=2,
        prompt="""
            In another league, a team's score varies from night to night with a standard deviation
            of 12 points. After 16 games each, the teams' averages have a standard deviation of 5
            points. What is the sampling variance $V$?
        """,
        hint="$V$ describes the luck in one team's average. You need only two of the numbers.",
        explanation=r"""
            One game has variance $12^2 = 144$, so an average of 16 has $V = 144/16$ = <answer>.
            The 5 points are a different thing: they mix luck with real differences between teams.
            Pulling those two apart is the work of this chapter.
        """,
        answer=lambda: 12**2 / 16,
        tolerance=0.1,
        mistakes={
            "σ² for σ²/n": (lambda: 12**2, "That is the variance of one game, not of an average."),
            "standard error for variance": (
                lambda: 12 / 16**0.5,
                "That is the standard error. V is in squared points.",
            ),
            "spread between groups for V": (
                lambda: 5**2,
                "That is the variance between the averages, which includes real differences.",
            ),
            "spread between groups for σ": (
                lambda: 5**2 / 16,
                "You started from the spread between teams. Luck is measured within a team.",
            ),
            "standard deviation for variance": (
                lambda: 12 / 16,
                "You divided a standard deviation by n. It is variances that fall in that way.",
            ),
            "A for V": (
                lambda: 5**2 - 12**2 / 16,
                "That is A, the variance that is left once the luck is taken out. V is the luck.",
            ),
            "√n for n": (
                lambda: 12**2 / 16**0.5,
                "Did you divide a variance by √n? That is how a standard deviation falls.",
            ),
        },
    ),
    Code(
        name="pool-from-a-report",
        title="Pool the noise from a report",
        level=1,
        minutes=5,
        prompt=r"""
            Reports seldom print sums of squares. Suppose you have two arrays: each team's number
            of `games`, and the sample standard deviation `sd` of its scores, computed with the
            usual divisor $n - 1$. Return the pooled variance of one game, $\sigma^2$.
        """,
        hint="Work back from each team's standard deviation to its sum of squared deviations.",
        explanation="""
            A team with $n$ games has $n - 1$ degrees of freedom, and multiplying its variance by
            that recovers its sum of squares. So the pooled variance is a weighted mean, in which
            teams with more games count for more. For the demo's three teams it is 113.3. The plain
            mean of their variances is 200.0, because it trusts three wild games as much as thirty.
        """,
        solution='''
            def pool_sds(games, sd):
                """Return the pooled variance of one game."""
                weight = games - 1
                return np.sum(weight * sd**2) / np.sum(weight)
        ''',
        demo="""
            print(pool_sds(np.array([3, 15, 30]), np.array([20.0, 10.0, 10.0])))
        """,
        cases=lambda rng: {
            "teams with ten games each": (np.full(8, 10), rng.uniform(6, 15, 8)),
            "very unequal numbers of games": (np.array([2, 5, 40]), rng.uniform(6, 15, 3)),
            "a single team": (np.array([7]), rng.uniform(6, 15, 1)),
        },
        examples={
            "teams with 2 and 4 games": (np.array([2, 4]), np.array([6.0, 2])),
        },
        mistakes=[
            Mistake(
                "plain mean for weighted mean",
                "games - 1",
                "np.ones(len(games))",
                "You gave every team the same say, however few games it has played.",
            ),
            Mistake(
                "n for n − 1",
                "games - 1",
                "games",
                "Nearly. Each team spent one degree of freedom on finding its own average.",
            ),
            Mistake(
                "standard deviation for variance",
                "sd**2",
                "sd",
                "You pooled the standard deviations. It is squares that add up.",
            ),
            Mistake(
                "games for degrees of freedom",
                "/ np.sum(weight)",
                "/ np.sum(games)",
                "Your weights add up to less than you divide by. What did each average cost?",
            ),
            Mistake(
                "one mean for all teams",
                "/ np.sum(weight)",
                "/ (np.sum(games) - 1)",
                "You took off one degree of freedom in all. How many averages were estimated?",
            ),
            Mistake(
                "squaring after pooling",
                "np.sum(weight * sd**2) / np.sum(weight)",
                "(np.sum(weight * sd) / np.sum(weight)) ** 2",
                "You averaged the standard deviations and then squared. It is squares that add up.",
            ),
        ],
    ),
    Code(
        name="draw-panel-four",
        title="Compute panel 4",
        level=2,
        minutes=5,
        prompt="""
            A team has averaged `y` over `n` games, and one game has variance `sigma2`. True means
            in its league have mean `mu` and variance `A`, which is positive. Return two numbers:
            the mean and the standard deviation of the team's posterior.
        """,
        hint="Find $V$, then $B$. The last entry of the table is a variance.",
        explanation=r"""
            In the demo, 10 games give $V = A$, so the estimate stops half way, at 103.0, with a
            standard deviation of 2.35. After 40 games it is 106.0, with 1.48. Four times the games
            did not halve the uncertainty, as it would for a raw average, because the league's
            share of the information did not grow. Notice too that the width ignores `y`.
        """,
        solution='''
            def panel_four(y, n, sigma2, mu, A):
                """Return the posterior's mean and standard deviation."""
                V = sigma2 / n
                B = V / (V + A)
                return B * mu + (1 - B) * y, np.sqrt((1 - B) * V)
        ''',
        demo="""
            print(panel_four(108, 10, 110, 98, 11))
            print(panel_four(108, 40, 110, 98, 11))
        """,
        cases=lambda rng: {
            "a team above the league": (rng.uniform(104, 110), 20, 110.0, 98.0, 14.0),
            "a single game": (rng.uniform(70, 90), 1, 144.0, 100.0, 16.0),
            "nearly identical teams": (3.0, 5, rng.uniform(8, 12), -1.0, 0.01),
        },
        examples={
            "an average of 110 over 10 games": (110.0, 10, 50.0, 100.0, 20.0),
        },
        mistakes=[
            Mistake(
                "B for 1 − B",
                "B = V /",
                "B = A /",
                "You shrink by talent's share of the variance. Should noisier teams shrink less?",
            ),
            Mistake(
                "σ² for σ²/n",
                "sigma2 / n",
                "sigma2",
                "You used the variance of one game, so playing more games changes nothing.",
            ),
            Mistake(
                "standard error for variance",
                "sigma2 / n",
                "np.sqrt(sigma2 / n)",
                "Your V is a standard error. It has to be in the same units as A.",
            ),
            Mistake(
                "variance for standard deviation",
                "np.sqrt((1 - B) * V)",
                "(1 - B) * V",
                "Your second number is a variance. A standard deviation is asked for.",
            ),
            Mistake(
                "posterior as wide as the noise",
                "(1 - B) * V",
                "V",
                "Your posterior is as wide as the noise in panel 2. Knowing the league narrows it.",
            ),
            Mistake(
                "weights swapped in the mean",
                "B * mu + (1 - B) * y",
                "(1 - B) * mu + B * y",
                "Your mean has its weights the wrong way round. With no noise, what should it be?",
            ),
            Mistake(
                "B for 1 − B in the width",
                "(1 - B) * V",
                "B * V",
                "Your width keeps the wrong share of V. With no shrinking, how wide should it be?",
            ),
        ],
    ),
    Number(
        name="games-until-trusted",
        title="How many games are enough?",
        level=2,
        minutes=3,
        prompt="""
            One game's score has a standard deviation of 12 points, and the teams' true means have
            a standard deviation of 4. After how many games is the shrinkage down to $B = 0.2$?
        """,
        hint="Solve $B = V/(V + A)$ for $V$, and then ask which $n$ gives that $V$.",
        explanation=r"""
            Here $A = 16$, and $V/(V + 16) = 0.2$ needs $V = 4$. So $n = 144/4$ = <answer>. In
            general $B = m/(m + n)$, where $m = \sigma^2/A$, which is 9 here. Knowing the league is
            worth as much as watching the team play $m$ more games, all at the league mean.
        """,
        answer=lambda: 144 / (16 * 0.2 / 0.8),
        tolerance=0.4,
        mistakes={
            "B for 1 − B": (
                lambda: 144 / (16 * 0.8 / 0.2),
                "After so few games a team keeps about 0.2 of its lead. B is the share given up.",
            ),
            "V/A for B": (
                lambda: 144 / (16 * 0.2),
                "After that many games V is 0.2 of A alone. B is V's share of the whole variance.",
            ),
            "standard deviation for variance": (
                lambda: 12 / (4 * 0.2 / 0.8),
                "That is too few. Did you use standard deviations where variances belong?",
            ),
            "V for n": (
                lambda: 16 * 0.2 / 0.8,
                "Is that the V that you need? Now find how many games it takes to get there.",
            ),
            "half shrunk": (
                lambda: 144 / 16,
                "After that many games V equals A, so B is still a half.",
            ),
        },
    ),
    Code(
        name="luck-of-the-leaders",
        title="How lucky are the leaders?",
        level=2,
        minutes=7,
        prompt=r"""
            Use the generator `rng` to draw 200,000 teams from the two-level model, with $\mu = 0$
            and variances `A` and `V`. Keep those whose *observed* average exceeds `cutoff`. Return
            two numbers for the teams you kept: the mean of their averages, then the mean of their
            true means. What is the ratio of the two, and does it depend on the cutoff?
        """,
        hint="Draw `theta` first, then draw `y` about it. `y > cutoff` picks out the leaders.",
        explanation=r"""
            In the demo the leaders average about 7.6, but their true means average about 4.3. The
            ratio is $A/(V + A) = 1 - B$, here 0.56, whatever the cutoff. Every vertical slice is
            centred on $(1-B)\,y$, so any collection of slices obeys the same rule. Picking teams by
            their averages makes those averages too high, but their shrunk estimates stay fair.
        """,
        solution='''
            def leaders_luck(A, V, cutoff, rng):
                """Return the leaders' mean y and their mean theta."""
                theta = rng.normal(0, np.sqrt(A), 200_000)
                y = rng.normal(theta, np.sqrt(V))
                kept = y > cutoff
                return y[kept].mean(), theta[kept].mean()
        ''',
        demo="print(leaders_luck(14, 11, 5, np.random.default_rng(1)))",
        tolerance=0.04,
        cases=lambda rng: {
            "a league like the NBA": (14.0, 11.0, rng.uniform(3, 5), *rng.spawn(1)),
            "mostly luck": (0.05, 0.25, 0.0, *rng.spawn(1)),
            "identical teams": (0.0, rng.uniform(4, 9), 1.0, *rng.spawn(1)),
        },
        examples={
            "A = 16, V = 9 and a cutoff of 5": (16.0, 9.0, 5.0, np.random.default_rng(1)),
        },
        mistakes=[
            Mistake(
                "variance for standard deviation",
                "np.sqrt(A), 200_000)\n    y = rng.normal(theta, np.sqrt(V))",
                "A, 200_000)\n    y = rng.normal(theta, V)",
                _DRAW_WITH_A_VARIANCE,
            ),
            Mistake(
                "averages unrelated to the truth",
                "rng.normal(theta, np.sqrt(V))",
                "rng.normal(0, np.sqrt(V + A), 200_000)",
                "Your leaders are truly no better than anyone else. Is each average drawn about "
                "its own true mean, and do both results use only the teams that you kept?",
            ),
            Mistake(
                "A for its square root",
                "np.sqrt(A)",
                "A",
                "You drew the true means with A as their standard deviation. It is a variance.",
            ),
            Mistake(
                "V for its square root",
                "np.sqrt(V)",
                "V",
                "You drew the luck with V as its standard deviation. It is a variance.",
            ),
            Mistake(
                "selecting on the truth",
                "y > cutoff",
                "theta > cutoff",
                "Your leaders show no luck at all. Do the averages have noise of their own, "
                "and is it by their averages that you choose the teams?",
            ),
        ],
    ),
    Code(
        name="average-the-b-hats",
        title="Watch k − 3 at work",
        level=3,
        minutes=8,
        prompt=r"""
            Use `rng` to simulate 50,000 leagues of `k` teams from the two-level model, with
            $\mu = 0$ and new true means in every league. Find each league's $S$ about its own
            $\bar y$. Return the mean of $cV/S$ over the leagues, with no cap. Which constant `c`
            recovers the true $B$?
        """,
        hint="""
            You can skip the true means, since the averages are a sample from $N(0, V + A)$. Put one
            league in each row, and divide by $S$ before you average.
        """,
        explanation=r"""
            The demo's true $B$ is 0.5. The obvious constant, $k - 1 = 9$, gives about 0.64, and
            $k - 3 = 7$ gives 0.50. A league that happens to be bunched raises $1/S$ by more than a
            spread-out league lowers it, and the smaller constant makes up for that. The excess is a
            factor of $(k-1)/(k-3)$, so it matters most when there are few groups.
        """,
        solution='''
            def mean_b_hat(k, A, V, c, rng):
                """Return the mean of c * V / S over many leagues."""
                y = rng.normal(0, np.sqrt(V + A), (50_000, k))
                centre = y.mean(axis=1, keepdims=True)
                S = np.sum((y - centre) ** 2, axis=1)
                return np.mean(c * V / S)
        ''',
        demo="""
            for c in [9, 8, 7]:
                print(c, mean_b_hat(10, 11, 11, c, np.random.default_rng(1)))
        """,
        tolerance=0.035,
        cases=lambda rng: {
            "ten teams": (10, rng.uniform(10, 16), 11.0, 9, *rng.spawn(1)),
            "identical teams": (12, 0.0, rng.uniform(2, 4), 9, *rng.spawn(1)),
            "very little noise": (20, 9.0, 0.25, 18, *rng.spawn(1)),
        },
        examples={
            "ten teams and c = 9": (10, 1.0, 3.0, 9, np.random.default_rng(1)),
        },
        mistakes=[
            Mistake(
                "variance for standard deviation", "np.sqrt(V + A)", "V + A", _DRAW_WITH_A_VARIANCE
            ),
            Mistake(
                "averaging before dividing",
                "np.mean(c * V / S)",
                "c * V / np.mean(S)",
                "You divided by the mean of S. The mean of a reciprocal is something else.",
            ),
            Mistake(
                "S about the wrong centre",
                "(y - centre)",
                "y",
                "You measured S about μ, or about the mean of all leagues. Each has its own mean.",
            ),
            Mistake(
                "cap where none belongs",
                "np.mean(c * V / S)",
                "np.mean(np.minimum(1, c * V / S))",
                "You capped the estimates. That is wise in practice, but it lowers their mean.",
            ),
            Mistake(
                "talent left out",
                "np.sqrt(V + A)",
                "np.sqrt(V)",
                "Your result does not depend on A. Do the teams in your leagues really differ?",
            ),
            Mistake(
                "standard deviations added",
                "np.sqrt(V + A)",
                "np.sqrt(V) + np.sqrt(A)",
                "You added the standard deviations of luck and talent. It is variances that add.",
            ),
        ],
    ),
    Code(
        name="negative-variance-bug",
        title="Find the bug: the spread of talent",
        level=2,
        minutes=5,
        prompt=r"""
            This function should return the $\hat A$ that goes with Stein's rule. It is right for
            the 30 teams, but says something impossible about the ten in the middle of the table.
            Mend it.
        """,
        hint=r"Work out $\hat B$ for the ten teams. What would Stein's rule do with that value?",
        explanation=r"""
            When the averages spread less than noise alone would lead you to expect, $(k-3)V/S$ can
            exceed 1, and the implied variance is negative. Capping $\hat B$ at 1 is the same as
            stopping $\hat A$ at zero:

            $$
            \hat A = \max\left(0,\ \frac{S}{k-3} - V\right).
            $$

            Our ten teams are bunched only because we picked them by their averages. That is one
            reason to choose your groups before you look at their results.
        """,
        imports="from course_lib.examples import nba",
        solution='''
            def talent_variance(y, V):
                """Return the estimate of A that matches Stein's B."""
                k = len(y)
                S = np.sum((y - y.mean()) ** 2)
                B = min(1, (k - 3) * V / S)
                return V * (1 - B) / B
        ''',
        demo="""
            data = nba()
            print(talent_variance(data.early, data.V))
            print(talent_variance(np.sort(data.early)[10:20], data.V))
        """,
        bug="no cap on B",
        cases=lambda rng: {
            "the 30 teams": (nba().early, nba().V),
            "four widely spread averages": (np.array([1, 4, 6, 12]) + rng.uniform(size=4), 2.0),
            "tightly bunched averages": (rng.uniform(4, 5, 8), 3.0),
        },
        examples={
            "four averages that are closer than luck predicts": (np.array([4.0, 5, 5, 6]), 4.0),
            "the averages 4, 5, 7, 8 and 11": (np.array([4.0, 5, 7, 8, 11]), 9.0),
        },
        mistakes=[
            Mistake(
                "no cap on B",
                "min(1, (k - 3) * V / S)",
                "(k - 3) * V / S",
                "Tightly bunched averages give a negative variance.",
            ),
            Mistake(
                "k − 2 toward the mean",
                "k - 3",
                "k - 2",
                "You have the constant for a known μ. Here it was estimated from the data.",
            ),
            Mistake(
                "k − 1 for k − 3",
                "k - 3",
                "k - 1",
                "That is a reasonable estimate of A, but not the one that matches Stein's B.",
            ),
            Mistake(
                "hiding the sign",
                "min(1, (k - 3) * V / S)\n    return V * (1 - B) / B",
                "(k - 3) * V / S\n    return abs(V * (1 - B) / B)",
                "Dropping the sign makes tighter bunching look like larger real differences.",
            ),
            Mistake(
                "floor for cap",
                "min(1,",
                "max(1,",
                "Your estimate of A is never above zero. Which side of 1 should B stay on?",
            ),
        ],
    ),
    Code(
        name="simulate-the-sceptic",
        title="Give the sceptic a league",
        level=2,
        minutes=7,
        prompt="""
            Find the p-value without a chi-square table. Use `rng` to simulate 50,000 leagues of
            identical teams, as many in each as `y` has, with sampling variance `V`. Return the
            fraction of leagues whose $S$ is at least that of `y`. The demo tries all 30 teams, and
            then just the first six in the list.
        """,
        hint=r"$S$ ignores the common mean, so make it 0. Each league needs its own $\bar y$.",
        explanation="""
            For all 30 teams, about 20 leagues in 50,000 spread as widely as the real one, which
            agrees with the chi-square's 0.0004. For the first six the p-value is about 0.14.
            They play in the same league, which we know to have real differences, but six
            averages carry much less evidence than thirty.
        """,
        imports="from course_lib.examples import nba",
        solution='''
            def sceptic_p(y, V, rng):
                """Return the simulated p-value for A = 0."""
                S = np.sum((y - y.mean()) ** 2)
                luck = rng.normal(0, np.sqrt(V), (50_000, len(y)))
                centre = luck.mean(axis=1, keepdims=True)
                return np.mean(np.sum((luck - centre) ** 2, axis=1) >= S)
        ''',
        demo="""
            data = nba()
            print(sceptic_p(data.early, data.V, np.random.default_rng(1)))
            print(sceptic_p(data.early[:6], data.V, np.random.default_rng(1)))
        """,
        tolerance=0.08,
        cases=lambda rng: {
            "five averages": (np.arange(96.0, 105, 2), rng.uniform(8.5, 9), *rng.spawn(1)),
            "only two averages": (np.array([0, 2.0]) + rng.normal(), 3.0, *rng.spawn(1)),
            "tightly bunched averages": (np.linspace(99, 101, 8), 1.2, *rng.spawn(1)),
        },
        examples={
            "the averages 1, 2 and 6": (np.array([1.0, 2, 6]), 4.0, np.random.default_rng(1)),
        },
        mistakes=[
            Mistake(
                "variance for standard deviation",
                "np.sqrt(V)",
                "V",
                "Beside the real S, your simulated ones are V times too large. Did you give "
                "rng.normal a variance, or divide only the real S by V?",
            ),
            Mistake(
                "spread between groups for V",
                "np.sqrt(V)",
                "y.std(ddof=1)",
                "You took the noise from the spread of y, so y can never look surprising.",
            ),
            Mistake(
                "S about the wrong centre",
                "(luck - centre)",
                "luck",
                "The real S is taken about the league's mean. Do the same for each of yours.",
            ),
            Mistake(
                "wrong tail",
                ">= S",
                "< S",
                "You counted the leagues that spread less than the real one.",
            ),
            Mistake(
                "mean square for S",
                "S = np.sum(",
                "S = np.mean(",
                "The real league's S is k times too small beside the simulated ones. "
                "Is one a mean of squares, and the other a sum?",
            ),
        ],
    ),
    Choice(
        name="eight-quiet-teams",
        title="When the teams look alike",
        level=1,
        minutes=2,
        prompt=r"""
            In a league of eight teams, $X^2 = 4.5$. So $\hat B$ is capped at 1, and $\hat A = 0$.
            What should you conclude?
        """,
        options=[
            Option(
                "The eight teams have the same true mean.",
                "An estimate of zero is still an estimate. Could unequal teams bunch by chance?",
                "Â = 0 means equal groups",
            ),
            Option(
                "Each true mean is now known exactly, since the posterior variance $(1-B)V$ is 0.",
                "That variance treats μ and A as known. How well do eight averages pin them down?",
                "Â = 0 taken as certain",
            ),
            Option(
                "$V$ must be wrong, since averages cannot vary by less than their noise.",
                "V is what to expect in the long run. Can one small sample fall short of it?",
                "sample spread as exact",
            ),
            Option(
                "The league mean is a sensible guess for each team, but they may well differ.",
                "These data cannot tell small differences from none.",
            ),
        ],
        hint=r"Suppose that in truth $A = V$. How often would $X^2$ be 5 or less?",
        explanation=r"""
            With eight teams, $\hat A = 0$ whenever $X^2 \le 5$. If $A = V$, so that half the
            variance is real, $X^2$ is twice a chi-square on 7 degrees of freedom, and that still
            happens in 7% of leagues. If $A = V/2$ it happens in 15%. The data show no sign of
            differences, which is far from showing that there are none.
        """,
    ),
    Written(
        name="later-on-early",
        title="Why April can check November",
        level=2,
        minutes=8,
        prompt=r"""
            We derived $1 - B$ as the slope of $\theta_i$ on $Y_i$, but checked it against later
            averages, which are noisy too. Let $Z_i = \theta_i + f_i$ be the later average, where
            the new luck $f_i$ has mean 0 and variance $W$, and is independent of everything else.
            Find the slope of the regression of $Z_i$ on $Y_i$, and then that of $Y_i$ on $Z_i$. Do
            the teams grow more alike as the season goes on?
        """,
        hint=r"A slope is a covariance over a variance. What do $Y_i$ and $Z_i$ have in common?",
        explanation=r"""
            The two averages share only $\theta_i$, so their covariance is $A$. Their variances are
            $V + A$ and $W + A$. The slope of later on early is therefore

            $$
            \frac{A}{V + A} = 1 - B ,
            $$

            whatever $W$ is. Noise in what we predict blurs the line without tilting it, so the
            hindsight slope is a fair check on Stein's.

            The slope of early on later is $A/(W + A)$, which is also below 1. April's leaders were,
            on average, nearer the middle in November. Regression to the mean runs both ways in
            time, so it cannot be a force that evens teams out. In this model the true means never
            move. The later averages do spread less when $W < V$, but only because they hold less
            luck.
        """,
        rubric={
            "Finds the covariance $A$, and so the slope $A/(V + A) = 1 - B$ of later on early.": 1,
            "Finds the slope $A/(W + A)$ of early on later.": 0.5,
            "Says no: regression runs both ways in time, and the true means do not move.": 0.5,
        },
    ),
    Code(
        name="share-of-hindsight",
        title="Score another season",
        level=2,
        minutes=7,
        prompt="""
            Going from the raw averages `y` to the hindsight line lowers the SSE against `later` by
            some amount. Return the fraction of that fall which Stein's rule achieves: 1 if it
            matches hindsight, and negative if it does harm. Then try some other seasons, each of
            which goes by the year in which it ended.
        """,
        hint="""
            You need three SSEs. `np.polyfit(y, later, 1)` gives the hindsight line, and
            `shrink(y, V, method="stein").estimate` gives Stein's estimates.
        """,
        explanation="""
            The share cannot exceed 1, since Stein's rule is itself a straight line and the
            hindsight line is the best of those. Its median is 0.65, and it runs from 0.12 in 2009
            to 0.98 in 1983. Hindsight has two advantages: it knows the best slope, and it knows
            whether the whole league's scoring went on to rise or fall. No choice of $B$ can supply
            the second.
        """,
        imports="""
            from course_lib import shrink
            from course_lib.examples import nba_seasons
        """,
        solution='''
            def hindsight_share(y, later, V):
                """Return Stein's fall in SSE over the hindsight line's."""
                estimate = shrink(y, V, method="stein").estimate
                line = np.polyval(np.polyfit(y, later, 1), y)
                raw = np.sum((y - later) ** 2)
                stein = np.sum((estimate - later) ** 2)
                best = np.sum((line - later) ** 2)
                return (raw - stein) / (raw - best)
        ''',
        demo="""
            data = nba_seasons()[1996]
            print(hindsight_share(data.early, data.later, data.V))
        """,
        cases=_seasons,
        examples={
            "five teams whose hindsight slope is a half": (
                np.array([4.0, 5, 7, 8, 11]),
                np.array([7.0, 6, 9, 8, 10]),
                9.0,
            ),
        },
        mistakes=[
            Mistake(
                "regression the wrong way round",
                "polyfit(y, later",
                "polyfit(later, y",
                "Your hindsight line predicts the early averages from the later ones.",
            ),
            Mistake(
                "share of the whole error",
                "(raw - best)",
                "raw",
                "You divide by the whole raw SSE, as if the hindsight line made no error. "
                "How much of it can that line remove?",
            ),
            Mistake(
                "ratio of errors for ratio of gains",
                "(raw - stein) / (raw - best)",
                "best / stein",
                "You compared the two SSEs. Compare how far each falls below the raw averages'.",
            ),
            Mistake(
                "default method",
                ', method="stein"',
                "",
                "Those numbers come from shrink's default method. Ask for Stein's rule by name.",
            ),
        ],
    ),
    Code(
        name="tune-v-honestly",
        title="Tune V without looking at the answers",
        level=3,
        minutes=10,
        prompt="""
            We found that a larger $V$ helps, but only by peeking. Run a fair test. `past` and
            `future` are lists of seasons. From `factors`, choose the multiplier of $V$ that gives
            Stein's rule the least total SSE over `past`. Return two numbers: that factor, and the
            total SSE over `future` with it, divided by the total with Stein's usual $V$.
        """,
        hint="""
            Write an inner function that totals the SSE for a list of seasons and a factor. A season
            `s` has `s.early`, `s.V` and `s.sse(estimate)`. `np.argmin` picks the winner.
        """,
        explanation="""
            The 20 seasons to 1994 choose a factor of 2, which cuts their own SSE by 11%. Over the
            next 25 it gives a ratio of 1.09, so the tuned rule does *worse* than the plain one.
            The later seasons wanted only a little extra shrinking: their best factor on the list
            is 1.25, which saves 2%. A correction learnt in one era need not suit the next, and
            only seasons that had no say in the choice could have shown that.
        """,
        imports="""
            from course_lib import shrink
            from course_lib.examples import nba_seasons
        """,
        solution='''
            def tune_noise(past, future, factors):
                """Return the past's best factor and its future SSE ratio."""

                def total(seasons, factor):
                    return sum(
                        s.sse(shrink(s.early, factor * s.V, method="stein").estimate)
                        for s in seasons
                    )

                chosen = factors[np.argmin([total(past, f) for f in factors])]
                return chosen, total(future, chosen) / total(future, 1)
        ''',
        demo="""
            data = list(nba_seasons().values())
            print(tune_noise(data[:20], data[20:], [0.5, 1, 1.25, 1.5, 2, 3]))
        """,
        cases=_splits,
        examples={
            "two seasons to learn from and two to test on": (
                _years(1990, 1991),
                _years(2001, 2002),
                [1.0, 2.0, 4.0],
            ),
        },
        mistakes=[
            Mistake(
                "using the future",
                "total(past, f)",
                "total(future, f)",
                "You chose the factor on the very seasons that are meant to test it.",
            ),
            Mistake(
                "scoring on the past",
                "total(future, chosen) / total(future, 1)",
                "total(past, chosen) / total(past, 1)",
                "You scored the factor on the seasons that chose it, where it is bound to shine.",
            ),
            Mistake(
                "wrong baseline",
                "total(future, 1)",
                "sum(s.sse(s.early) for s in future)",
                "You compared with the raw averages. The rival is Stein's rule with its usual V.",
            ),
            Mistake(
                "default method",
                ', method="stein"',
                "",
                "Those numbers come from shrink's default method. Ask for Stein's rule by name.",
            ),
            Mistake(
                "position for factor",
                "return chosen,",
                "return list(factors).index(chosen),",
                "Your first number is the factor's position in the list. Return the factor itself.",
            ),
            Mistake(
                "multiplying the standard error",
                "factor * s.V",
                "factor**2 * s.V",
                "Your factor multiplies the standard error, so V is multiplied by its square.",
            ),
        ],
    ),
]
