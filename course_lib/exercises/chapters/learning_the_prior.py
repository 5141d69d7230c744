"""Exercises for "Must the prior be normal?"."""

import numpy as np

from course_lib.examples.populations import batters
from course_lib.exercises import Choice, Code, Exercise, Mistake, Number, Option, Written
from course_lib.exercises.code import Cases


def _priors(rng: np.random.Generator) -> Cases:
    b = batters(2016)
    return {
        "the batters of 2016": (b.y, b.V, np.array([0.12, 0.22, 0.27]), rng.dirichlet([2, 4, 9])),
        "as many atoms as groups": (
            rng.normal(0, 2, 5),
            rng.uniform(2, 4, 5),
            np.linspace(-3, 3, 5),
            rng.dirichlet(np.full(5, 2)),
        ),
        "an atom with no weight": (
            rng.normal(2, 1, 9),
            rng.uniform(0.3, 0.6, 9),
            np.array([0.0, 2.0, 4.0]),
            np.array([0.7, 0.0, 0.3]),
        ),
    }


def _tables(rng: np.random.Generator) -> Cases:
    return {
        "the top 3 of 8": (rng.normal(rng.normal(size=8), 1, (200, 8)), 3),
        "first place alone": (rng.normal([1, 3, 0, 2], 1.5, (50, 4)), 1),
        "room for everyone": (rng.normal(size=(30, 5)), 5),
    }


_GIVEN = """
            `y` and `V` are arrays with an entry for each group. The prior puts `weights[j]` on
            `atoms[j]`."""
_SE_FOR_V = Mistake(
    "standard error for variance",
    "(2 * V[:, None])",
    "(2 * np.sqrt(V[:, None]))",
    "You divided a squared distance by a standard error. It needs a variance.",
)
_NO_HALF = Mistake(
    "no half in the exponent",
    "(2 * V[:, None])",
    "V[:, None]",
    "Your bell curves are too narrow. Check the constant in the normal density's exponent.",
)
_UNSCALED = "Each group's chances must add to 1 before you average with them."
_TWO_ATOMS = {
    "three groups, and atoms at 0 and 2": (
        np.array([1.0, 0, 3]),
        np.array([1.0, 2, 4]),
        np.array([0.0, 2]),
        np.array([0.75, 0.25]),
    ),
}

EXERCISES: list[Exercise] = [
    Number(
        name="tweedie-by-hand",
        title="One step uphill",
        level=1,
        minutes=3,
        prompt="""
            A batter hits .320, with a standard error of .030. Among batters with as many at-bats,
            the density of averages at .320 is 2, and its slope there is −80. What is his
            posterior mean? Give three decimals.
        """,
        hint="The formula wants a variance, and the slope of the *log* of the density.",
        explanation=r"""
            The slope of $\log f$ is $-80/2 = -40$, and $V = .030^2 = .0009$. So he moves by
            $-.036$, to <answer>. We never needed to know the league's mean.
        """,
        answer=lambda: 0.32 - 0.03**2 * 80 / 2,
        tolerance=0.001,
        mistakes={
            "slope of f for slope of log f": (
                lambda: 0.32 - 0.03**2 * 80,
                "You used the slope of the density itself. What is the slope of its log?",
            ),
            "moving downhill": (
                lambda: 0.32 + 0.03**2 * 40,
                "You moved him toward where batters are scarcer.",
            ),
            "standard error for variance": (
                lambda: 0.32 - 0.03 * 40,
                "You used the standard error where its square belongs.",
            ),
            "move for estimate": (
                lambda: -(0.03**2) * 40,
                "That is how far he moves. Where does he end up?",
            ),
        },
    ),
    Written(
        name="tweedie-never-reverses",
        title="Differentiate once more",
        level=3,
        minutes=10,
        prompt=r"""
            Let $m(y) = \mathrm{E}[\theta \mid y]$, for any prior and a fixed $V$. Show that
            $m'(y) = \operatorname{Var}(\theta \mid y)/V$. Can two batters with equal at-bats ever
            change places? What does the result say when the prior is normal?
        """,
        hint=r"Write $m = h/f$, where $h(y) = \int \theta\,\phi_V(y - \theta)\,dG(\theta)$.",
        explanation=r"""
            Differentiating under the integral brings down a factor $(\theta - y)/V$. So

            $$
            \begin{aligned}
            f'/f &= (m - y)/V, \\
            h'/f &= (\mathrm{E}[\theta^2 \mid y] - ym)/V .
            \end{aligned}
            $$

            By the quotient rule $m' = h'/f - m f'/f$. The terms in $ym$ cancel, which leaves
            $(\mathrm{E}[\theta^2 \mid y] - m^2)/V$. A variance is never negative, so $m$ never
            falls, and no prior reverses the order of two groups with the same $V$. For a normal
            prior the slope is $1 - B$, and we recover the posterior variance $(1 - B)V$. Where a
            rule is flat, it is claiming to be certain.
        """,
        rubric={
            "Differentiates the posterior mean correctly, under the integral or otherwise.": 1,
            r"Reduces the slope to $\operatorname{Var}(\theta \mid y)/V$.": 1,
            "Says that they never change places, since a variance is never negative.": 0.5,
            "For a normal prior, links the slope $1 - B$ to the variance $(1 - B)V$.": 0.5,
        },
    ),
    Code(
        name="mean-under-atoms",
        title="Bayes' rule with atoms",
        level=1,
        minutes=5,
        prompt=_GIVEN + " Return every group's posterior mean.",
        hint="""
            Make a table with a row for each group and a column for each atom, holding weight times
            likelihood. Scale each row to add to 1.
        """,
        explanation="""
            Each row becomes one group's posterior, and the estimate is the mean of that row's
            distribution. The normal density's constant is the same along a row, so it cancels.
            Being an average of the atoms, an estimate can never lie beyond the outermost one.
        """,
        solution='''
            def atom_means(y, V, atoms, weights):
                """Return the posterior mean of each theta."""
                gap = y[:, None] - atoms
                joint = weights * np.exp(-(gap**2) / (2 * V[:, None]))
                return joint @ atoms / joint.sum(axis=1)
        ''',
        demo="""
            data = np.array([0.15, 0.20, 0.40]), np.full(3, 0.002)
            print(atom_means(*data, np.array([0.12, 0.26]), np.array([0.1, 0.9])))
        """,
        cases=_priors,
        examples=_TWO_ATOMS,
        mistakes=[
            _SE_FOR_V,
            Mistake("no prior weights", "weights * ", "", "You took all atoms as equally common."),
            Mistake("posterior not scaled", " / joint.sum(axis=1)", "", _UNSCALED),
            Mistake(
                "posterior not scaled", "joint.sum(axis=1)", "np.sqrt(2 * np.pi * V)", _UNSCALED
            ),
            _NO_HALF,
            Mistake(
                "mode for mean",
                "joint @ atoms / joint.sum(axis=1)",
                "atoms[joint.argmax(axis=1)]",
                "That is each group's most probable atom. A mean gives every atom a say.",
            ),
        ],
    ),
    Code(
        name="em-step-bug",
        title="Find the bug: a step of EM",
        level=2,
        minutes=5,
        prompt=_GIVEN
        + """ This function should return the weights after one step of EM. Its answers
            add to 1 and look plausible, but repeating it piles all the weight on one atom. Mend it.
        """,
        hint="How much of a say should each group have in the new weights?",
        explanation="""
            Each group has one vote, which it splits among the atoms according to its posterior.
            So each row must be scaled before the rows are averaged. Scaling only at the end lets
            groups that the prior already fits well outvote those that it fits badly, and those
            are the very groups that it needs to hear from.
        """,
        solution='''
            def em_step(y, V, atoms, weights):
                """Return the weights after one step of EM."""
                gap = y[:, None] - atoms
                joint = weights * np.exp(-(gap**2) / (2 * V[:, None]))
                shares = joint / joint.sum(axis=1, keepdims=True)
                return shares.sum(axis=0) / shares.sum()
        ''',
        demo="""
            data = np.array([0.0, 0.0, 0.0, 9.0]), np.ones(4)
            print(em_step(*data, np.array([0.0, 9.0]), np.array([0.9, 0.1])))
        """,
        bug="one scale for all groups",
        cases=_priors,
        examples=_TWO_ATOMS,
        mistakes=[
            Mistake(
                "one scale for all groups",
                "joint.sum(axis=1, keepdims=True)",
                "joint.sum()",
                "Groups that the prior fits well count for more than the others.",
            ),
            Mistake("no prior weights", "weights * ", "", "The present weights play no part."),
            _SE_FOR_V,
            Mistake(
                "columns scaled for rows",
                "axis=1",
                "axis=0",
                "Your atoms all get the same total. "
                "Is it an atom or a group whose shares should add to 1?",
            ),
            Mistake(
                "count for share",
                " / shares.sum()",
                "",
                "Your weights add to the number of groups, and a prior's must add to 1.",
            ),
        ],
    ),
    Code(
        name="distance-from-the-top",
        title="How far from the top?",
        level=2,
        minutes=7,
        prompt=_GIVEN
        + r""" The chapter proves that no other weights on these atoms can raise the log
            likelihood by more than $k \log \max_j D(a_j)$. Return that bound, taking the maximum
            over every atom, whether or not it has weight.
        """,
        hint="$D$ averages, over the groups, an atom's likelihood divided by the group's $f_i$.",
        explanation="""
            The bound is zero exactly at the maximum, so it tells you when to stop without your
            knowing the answer. Stopping when the weights barely change is unsafe: EM can never
            revive an atom whose weight is zero, however much the data want it, but $D$ notices.
        """,
        imports="from course_lib.examples.populations import batters",
        solution='''
            def likelihood_gap(y, V, atoms, weights):
                """Return the most that the log likelihood could rise."""
                gap = y[:, None] - atoms
                L = np.exp(-(gap**2) / (2 * V[:, None]))
                D = np.mean(L / (L @ weights)[:, None], axis=0)
                return len(y) * np.log(D.max())
        ''',
        demo="""
            data = batters(2016)
            print(likelihood_gap(
                data.y, data.V, np.linspace(0, 0.4, 41), np.full(41, 1 / 41)
            ))
        """,
        cases=_priors,
        examples={
            **_TWO_ATOMS,
            "two groups near an atom with no weight": (
                np.array([2.0, 3]),
                np.array([2.0, 4]),
                np.array([0.0, 2, 6]),
                np.array([1.0, 0, 0]),
            ),
        },
        mistakes=[
            _SE_FOR_V,
            Mistake("sum for mean", "np.mean", "np.sum", "Your D is k times too large."),
            Mistake(
                "empty atoms ignored",
                "D.max()",
                "D[weights > 0].max()",
                "An atom with no weight may be just where weight is needed.",
            ),
            Mistake(
                "variance for standard deviation",
                "(2 * V[:, None])",
                "(2 * V[:, None] ** 2)",
                "You treated V as a standard deviation. It is already a variance.",
            ),
            _NO_HALF,
            Mistake(
                "bound for one group",
                "len(y) * ",
                "",
                "That is the bound for each group. The log likelihood adds over all of them.",
            ),
            Mistake(
                "atoms counted for groups",
                "len(y)",
                "len(atoms)",
                "Here k counts the groups, not the atoms.",
            ),
            Mistake(
                "weights in D",
                "L / (L",
                "weights * L / (L",
                "Your D is multiplied by each atom's weight. "
                "The weights belong only in the denominator.",
            ),
        ],
    ),
    Code(
        name="size-of-the-curse",
        title="How heavy is the curse?",
        level=3,
        minutes=10,
        prompt=r"""
            Simulate 20,000 leagues with the generator `rng`. In each, draw `k` true means from
            $N(0, A)$, add noise of variance `V`, and pick the group with the highest average.
            Return the mean of that group's $y - \theta$. Then experiment: what happens as `k`
            grows, and as `A` does?
        """,
        hint="""
            Keep the noise in an array of its own, with a row for each league. `argmax(axis=1)`
            finds the winners.
        """,
        explanation=r"""
            Given $y$, the expected luck is $By$, so the curse is $B$ times the expected highest
            average. It grows with $k$, slowly but without limit. It fades as $A$ grows, since
            the winner is then chosen more for skill than for luck. At $A = 0$ the whole of the
            winning margin is luck.
        """,
        solution='''
            def curse(k, A, V, rng):
                """Return the winner's mean luck, y - theta."""
                theta = rng.normal(0, np.sqrt(A), (20_000, k))
                luck = rng.normal(0, np.sqrt(V), (20_000, k))
                winner = np.argmax(theta + luck, axis=1)
                return luck[np.arange(20_000), winner].mean()
        ''',
        demo="""
            for data in [2, 10, 50]:
                print(data, curse(data, 1.0, 1.0, np.random.default_rng(1)))
        """,
        tolerance=0.07,
        cases=lambda rng: {
            "five equal groups": (5, 0.0, 4.0, *rng.spawn(1)),
            "as much skill as luck": (20, 9.0, rng.uniform(8, 10), *rng.spawn(1)),
            "mostly skill": (30, 0.5, 0.25, *rng.spawn(1)),
        },
        examples={"four groups, A = 9 and V = 16": (4, 9.0, 16.0, np.random.default_rng(1))},
        mistakes=[
            Mistake(
                "variance for standard deviation",
                "np.sqrt(",
                "(",
                "rng.normal takes a standard deviation, and you gave it a variance.",
            ),
            Mistake(
                "luckiest for highest",
                "theta + luck",
                "luck",
                "That is the luck of the luckiest group. Do the true means differ within a league, "
                "and do they help to decide who comes top?",
            ),
            Mistake(
                "average for luck",
                "return luck[",
                "return (theta + luck)[",
                "That is the winner's whole average. How much of it is luck?",
            ),
            Mistake(
                "best for winner",
                "luck[np.arange(20_000), winner]",
                "((theta + luck).max(axis=1) - theta.max(axis=1))",
                "You subtracted the highest true mean, which need not be the winner's.",
            ),
        ],
    ),
    Choice(
        name="correcting-twice",
        title="Chosen for being high",
        level=2,
        minutes=3,
        prompt="""
            A scout knows the true prior for 1,000 players, and the model holds. She computes each
            posterior mean and signs the five highest. On average, how will their true means
            compare with her estimates?
        """,
        options=[
            Option(
                "Lower, because she picked the highest of 1,000 estimates.",
                "That is so for raw averages. Does being picked tell her anything new?",
                "posterior means need correcting for selection",
            ),
            Option("The same.", "The choice used only what she had already conditioned on."),
            Option(
                "Higher, because shrinking is unfair to the best players.",
                "That is so for players picked by their true means. What did she pick by?",
                "fixed truth for fixed data",
            ),
        ],
        hint="Given all the data, what is the expected error of each estimate?",
        explanation="""
            Given the data, each error has mean zero, and the data decide who is signed. So the
            errors of those signed have mean zero too. This needs the prior of all 1,000. Had she
            learned a prior from the five alone, their luck would have been built into it.
        """,
    ),
    Code(
        name="chance-of-the-top",
        title="The chance of a top place",
        level=2,
        minutes=6,
        prompt="""
            Each row of `draws` is one simulated set of true means, with a column for each group
            and no ties. Return, for each group, the share of rows in which it is among the `m`
            highest.
        """,
        hint="Sort each row to find its `m`th highest value, and compare the row with that.",
        explanation="""
            The chances add to `m`, which is a useful check. In the demo the second group has a
            lower estimate than the first, yet a better chance of coming top, because we know so
            little about it. Which group is "best" depends on the question that you ask.
        """,
        solution='''
            def top_chances(draws, m):
                """Return each group's chance of being in the top m."""
                rank = 1 + np.argsort(np.argsort(-draws, axis=1), axis=1)
                return np.mean(rank <= m, axis=0)
        ''',
        demo="""
            data = np.random.default_rng(1).normal(
                [1.0, 0.9, 0.95, 0.95], [0.1, 2.0, 0.1, 0.1], (5000, 4)
            )
            print(top_chances(data, 1))
        """,
        cases=_tables,
        examples={
            "the top 2 of 4, in three rows": (
                np.array([[4.0, 9, 1, 6], [5, 8, 2, 3], [2, 7, 3, 9]]),
                2,
            )
        },
        mistakes=[
            Mistake(
                "order for rank",
                "np.argsort(np.argsort(-draws, axis=1), axis=1)",
                "np.argsort(-draws, axis=1)",
                "argsort says who is in each place, not which place each group is in.",
            ),
            Mistake("lowest for highest", "-draws", "draws", "You ranked from the bottom."),
            Mistake("ranks from zero", "1 + ", "", "You let in one group too many."),
            Mistake(
                "last place left out", "rank <= m", "rank < m", "You let in one group too few."
            ),
            Mistake(
                "count for share",
                "np.mean",
                "np.sum",
                "Those are numbers of rows. Return shares of the rows.",
            ),
            Mistake(
                "exactly mth place",
                "rank <= m",
                "rank == m",
                "That is the chance of place m exactly. The places above it count too.",
            ),
        ],
    ),
    Code(
        name="longest-honest-list",
        title="The longest list",
        level=2,
        minutes=6,
        prompt="""
            `fdr` holds local false discovery rates, in no particular order. Return the length of
            the longest list whose expected share of false discoveries is at most `allowed`. It
            may be 0.
        """,
        hint="The best list of any length takes the smallest rates. Its FDR is their mean.",
        explanation="""
            The running mean of sorted values never falls, so counting the means that pass gives
            the length. In the demo, three near-certain entries carry a fourth that is false one
            time in three. If each entry must stand on its own, put the limit on the local rate.
        """,
        solution='''
            def list_length(fdr, allowed):
                """Return how many groups can be listed."""
                ordered = np.sort(fdr)
                share = np.cumsum(ordered) / np.arange(1, len(fdr) + 1)
                return np.sum(share <= allowed)
        ''',
        demo="""
            print(list_length(np.array([0.33, 0.01, 0.9, 0.02, 0.01]), 0.1))
        """,
        cases=lambda rng: {
            "200 groups": (rng.uniform(size=200) ** 2, 0.1),
            "no convincing group": (rng.uniform(0.3, 1, 10), 0.05),
            "only convincing groups": (rng.uniform(0.05, 0.15, 12), 0.2),
        },
        examples={
            "five groups and a limit of 0.1": (np.array([0.02, 0.9, 0.2, 0.7, 0.05]), 0.1),
            "four groups and a limit of 0.3": (np.array([0.5, 0.05, 0.1, 0.2]), 0.3),
            # Eighths are exact in binary, so no way of averaging can round past the limit.
            "a list whose share is exactly the limit": (
                np.array([0.75, 0.125, 1, 0.375, 0.875, 0.625, 0.5]),
                0.25,
            ),
        },
        mistakes=[
            Mistake(
                "local rate for the list's rate",
                "share <= allowed",
                "ordered <= allowed",
                "You held every entry to the limit, which applies only to their average.",
            ),
            Mistake("not sorted", "np.sort(fdr)", "fdr", "Admit the surest groups first."),
            Mistake(
                "count for share",
                " / np.arange(1, len(fdr) + 1)",
                "",
                "You limited the expected number of false entries, not their share.",
            ),
            Mistake(
                "share of all the groups",
                "np.arange(1, len(fdr) + 1)",
                "len(fdr)",
                "You divided by the number of all the groups. The share is of those on the list.",
            ),
        ],
    ),
    Choice(
        name="a-single-atom",
        title="A single atom",
        level=2,
        minutes=3,
        prompt="""
            You learn a prior from 12 hospitals. It has one atom, so every hospital gets the same
            estimate and an interval of no width. What should you do?
        """,
        options=[
            Option(
                "Report that the hospitals are equally good.",
                "One atom fits best. Does that mean that a spread fits badly?",
                "Â = 0 as proof of equality",
            ),
            Option(
                "Run the optimiser for longer, on a finer grid.",
                "The maximum really can be one atom. Finding it more precisely will not help.",
                "blaming the optimiser",
            ),
            Option(
                "Use a normal prior, and average over the uncertainty in its variance.",
                "Twelve groups can say a little about a spread, and almost nothing about a shape.",
            ),
            Option(
                "Report the raw rates, since the model has failed.",
                "The data suggest that most of the differences are luck. Raw rates keep all of it.",
                "giving up on shrinking",
            ),
        ],
        hint="You met the same trouble with the eight schools.",
        explanation=r"""
            A single atom is $\hat A = 0$ in a new form. The fault lies in treating the best-fitting
            prior as the only one possible, and the cure is the same: average over those that
            fit, as the exact posterior does.
        """,
    ),
]
