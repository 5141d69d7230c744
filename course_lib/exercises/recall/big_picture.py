"""Recall questions for "The big picture"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def noise_share_of_the_variance(rng: Generator) -> Question:
    V, n = rng.choice([2, 3, 4, 6, 8]), rng.choice([10, 20])
    A = 10 - V
    return number(
        rf"Single observations have variance $\sigma^2 = {n * V}$, and each group's average rests "
        f"on {n} of them. The true means have variance $A = {A}$. What is the shrinkage $B$?",
        V / (V + A),
        within=0.01,
        why=(
            f"An average has $V = {n * V}/{n} = {V}$. The averages vary by $V + A = {V + A}$ in "
            f"all, and $B$ is the share of that which is noise, {V / (V + A):g}."
        ),
        slips={
            "That is 1 − B, the weight on the group's own average.": A / (V + A),
            "σ² is for one observation. Divide it by their number to get V.": n * V / (n * V + A),
            "Divide V by the whole variance, V + A.": V / A,
        },
    )


def unbiased_but_probably_lucky(rng: Generator) -> Question:
    return choice(
        "True means follow a bell curve, and every group's average is unbiased. Take all the "
        "groups that averaged about 60, well above the overall mean of 50. Where are their true "
        "means centred?",
        "Between 50 and 60.",
        {
            "At 60, near enough.": (
                "Unbiased means that groups whose true mean is 60 average 60. Here we have fixed "
                "the average instead."
            ),
            "At 50, near enough.": (
                "That would make the whole lead luck. When groups really differ, part of it is "
                "real."
            ),
        },
        why=(
            "Good groups are more common than great ones. So among those that average 60, the good "
            "and lucky outnumber the great and unlucky."
        ),
    )


def spread_of_the_truths(rng: Generator) -> Question:
    seen, se, real = rng.choice([(5, 3, 4), (5, 4, 3), (10, 6, 8), (10, 8, 6), (13, 5, 12)])
    return number(
        f"Across many groups, the averages have a standard deviation of {seen}. Each average has a "
        f"standard error of {se}. Estimate the standard deviation of the true means.",
        real,
        within=0.1,
        why=(
            "The averages have variance $V + A$. So $A$ is about "
            rf"${seen**2} - {se**2} = {real**2}$, and $\sqrt A$ is about {real}."
        ),
        slips={
            "Subtract the variances, and then take the square root.": seen - se,
            "That is the variance A. Take its square root.": real**2,
            "The averages' spread already holds the noise, so take it away.": (
                (seen**2 + se**2) ** 0.5
            ),
        },
    )


def what_empirical_bayes_learns(rng: Generator) -> Question:
    return choice(
        "In empirical Bayes, where does the prior for a group's true mean come from?",
        "It is estimated from the averages of all the groups.",
        {
            "It is chosen by the analyst before any data are seen.": (
                "That is how a prior is often introduced. This one describes a real population, so "
                "we can estimate it."
            ),
            "It is estimated from that group's own observations.": (
                "Those give y and V. One group cannot show how much groups differ."
            ),
        },
        why=(
            "The averages are a sample with variance $V + A$, centred where the true means are. "
            "Once you know $V$, they tell you both the prior's mean and its variance $A$."
        ),
    )


def guarantee_without_the_bell_curve(rng: Generator) -> Question:
    return choice(
        "Thirty averages have independent normal noise with the same known $V$. But their true "
        "means form two clumps, nothing like a bell curve. Does Stein's rule still have lower risk "
        "than the raw averages?",
        "Yes, whatever the true means are.",
        {
            "No, the true means must be normal.": (
                "A normal population explains where the rule comes from. The theorem does not "
                "assume one."
            ),
            "Only if the clumps are close together.": (
                "If they are far apart the gain is tiny, but it is still a gain."
            ),
        },
        why=(
            "The two-level model is one way to find the rule. Stein's theorem holds for any fixed "
            "true means, though a rule that knew about the clumps might do better still."
        ),
    )


CARDS = [
    noise_share_of_the_variance,
    unbiased_but_probably_lucky,
    spread_of_the_truths,
    what_empirical_bayes_learns,
    guarantee_without_the_bell_curve,
]
