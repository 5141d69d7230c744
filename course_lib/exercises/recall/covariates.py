"""Recall questions for "Shrink toward what?"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def move_toward_the_line(rng: Generator) -> Question:
    x, B = rng.choice([15, 20, 25]), rng.choice([0.3, 0.6, 0.7, 0.8])
    target, gap = 30 + 2 * x, rng.choice([-10, 10])
    y = target + gap
    return number(
        "Groups are shrunk toward the line $30 + 2x$, where $x$ is a covariate. One group has "
        f"$x = {x}$, an average of {y} and $B = {B}$. What is its shrunk estimate?",
        y - B * gap,
        within=0.1,
        why=(
            rf"Its own target is $30 + 2 \times {x} = {target}$. It moves the share $B$ of the way "
            f"there from {y}, and stops at {y - B * gap:g}."
        ),
        slips={
            "You kept the share B of the gap. B is the share given up.": target + B * gap,
            "That is its target. It goes only part of the way there.": target,
            "The target is the line's height at this group's x, and not its intercept.": (
                y - B * (y - 30)
            ),
        },
    )


def better_target_more_shrinkage(rng: Generator) -> Question:
    return choice(
        "You add a covariate that explains much of the difference between the groups' true means. "
        "What happens to the shrinkage $B$?",
        "It rises, because $A$ falls.",
        {
            "It falls, because $A$ falls.": (
                "A does fall, but it is in the denominator of V/(V + A)."
            ),
            "It falls, because $V$ falls.": (
                "V is the noise in a group's own average, and a better target leaves that alone."
            ),
        },
        why=(
            "$A$ is now only the variance that the covariate leaves unexplained. The true means "
            "lie closer to their targets, so the targets get more weight."
        ),
    )


def count_the_coefficients(rng: Generator) -> Question:
    k, p = rng.choice([15, 20, 30, 40]), rng.choice([3, 4, 5])
    return number(
        f"You shrink {k} equally noisy averages toward a regression with an intercept and {p} "
        r"covariates. Stein's rule takes $\hat B$ to be a constant times $V/S$, where $S$ is the "
        "sum of squared residuals. What is the constant?",
        k - p - 3,
        within=0.1,
        why=(
            f"With the intercept there are $r = {p + 1}$ coefficients, and the constant is "
            f"$k - r - 2 = {k - p - 3}$. A plain mean has $r = 1$, which gives the familiar "
            "$k - 3$."
        ),
        slips={
            "One too many. The intercept is a coefficient too.": k - p - 2,
            "Those are the residuals' degrees of freedom. Take off 2 more.": k - p - 1,
            "k − 3 is for a plain mean. Each covariate costs one more.": k - 3,
        },
    )


def covariates_chosen_for_their_fit(rng: Generator) -> Question:
    return choice(
        "For 30 groups you have 50 possible covariates, all of them really useless. Ann names five "
        "in advance, and Ben picks the five that fit best. Each shrinks toward the resulting "
        "regression. How do Ben's results tend to compare with Ann's?",
        r"His $\hat A$ is smaller, and his estimates are worse.",
        {
            r"His $\hat A$ is smaller, and his estimates are better.": (
                "His columns fit this data set's luck, which then goes into his targets."
            ),
            r"His $\hat A$ is the same, and his estimates are as good.": (
                "Counting five coefficients allows for fitting five columns. It does not allow for "
                "searching among 50."
            ),
        },
        why=(
            "Ben's targets copy the noise, so they seem to explain the groups and he trusts them "
            "too much. Useless covariates named in advance cost far less."
        ),
    )


def correct_for_the_circumstances(rng: Generator) -> Question:
    return choice(
        "By chance, some schools were sent a harder version of a test, known to cost 5 marks. You "
        "want each school's true mean on the ordinary version. What should you do with those "
        "schools' averages?",
        "Add the 5 marks back, and shrink toward the common target.",
        {
            "Leave them alone, and shrink toward a target 5 marks lower.": (
                "That keeps the whole handicap in their estimates. You would be estimating their "
                "means on the harder version."
            ),
            "Leave them alone, and let shrinking remove the 5 marks as luck.": (
                "Shrinking removes only the share B. You know about this handicap, so you can "
                "remove it all."
            ),
        },
        why=(
            "What describes a group belongs in its target. What describes only the circumstances "
            "of the measurement should be taken out before you shrink."
        ),
    )


CARDS = [
    move_toward_the_line,
    better_target_more_shrinkage,
    count_the_coefficients,
    covariates_chosen_for_their_fit,
    correct_for_the_circumstances,
]
