"""Recall questions for "Why it works"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def noise_adds_to_squared_length(rng: Generator) -> Question:
    k, V, truth = rng.choice([10, 20, 50]), rng.choice([2, 3, 4]), rng.choice([100, 200, 300])
    return number(
        f"The squares of {k} true means add up to {truth}. Each true mean is measured by an "
        f"unbiased average with sampling variance $V = {V}$. What do you expect the squares of the "
        "averages to add up to?",
        truth + k * V,
        within=0.5,
        why=(
            r"Each $y_i^2$ has expectation $\theta_i^2 + V$, so the total is "
            rf"${truth} + {k} \times {V} = {truth + k * V}$. Noise tends to carry the averages "
            "further from zero than the truths are."
        ),
        slips={
            "The noise averages to zero, but its square does not.": truth,
            "Every group adds its own V to the total.": truth + V,
            "V is a variance, so it has been squared already.": truth + k * V**2,
        },
    )


def how_unrelated_means_help(rng: Generator) -> Question:
    return choice(
        "Stein's rule lowers the risk even when the true means have nothing to do with one "
        "another. What does it learn from the other averages?",
        "How far the true means lie from the target, taken all together.",
        {
            "Which of the other groups have true means most like this group's.": (
                "The rule never looks for neighbours. It sees the others only through their sum of "
                "squares, S."
            ),
            "How strongly the groups' errors are correlated.": (
                "The errors are independent. The theorem needs no correlation."
            ),
        },
        why=(
            "The best fixed $B$ depends on the truths through just one number, their total squared "
            "distance from the target. Together, the averages measure it."
        ),
    )


def where_the_two_comes_from(rng: Generator) -> Question:
    return choice(
        "Toward a target fixed in advance, Stein's rule uses the constant $k - 2$, and so needs "
        "three groups. What does the 2 pay for?",
        "Letting the same data choose how hard to shrink.",
        {
            "Estimating a mean and a variance from the data.": (
                "The target and V are both known here. Estimating the mean would cost one more, "
                "giving k − 3."
            ),
            "Capping the shrinkage so that it cannot pass 1.": (
                "The 2 is there without the cap, and the cap only lowers the risk."
            ),
        },
        why=(
            r"Each average has a hand in $\hat B$, and that costs a little. The gain grows with "
            "$k$ while this price stays at 2, so the rule wins from three groups on."
        ),
    )


def risk_when_the_target_is_right(rng: Generator) -> Question:
    k, V = rng.choice([12, 25, 50]), rng.choice([3, 4, 5])
    return number(
        f"You shrink {k} independent normal averages, each with $V = {V}$, toward zero by Stein's "
        "rule without the cap. Unknown to you, every true mean is exactly zero. What is the "
        "expected total squared error?",
        2 * V,
        within=0.1,
        why=(
            "When the target is exactly right, the rule saves $(k - 2)V$ of the raw averages' "
            f"$kV$. That leaves $2V = {2 * V}$, however many groups there are."
        ),
        slips={
            "That is kV, the risk of the raw averages.": k * V,
            "That is what the rule saves. How much is left?": (k - 2) * V,
            "3V is for shrinking toward the mean. Here the target is fixed.": 3 * V,
            "You would have to know that B = 1 is right. The rule must estimate B.": 0,
        },
    )


def what_sure_estimates(rng: Generator) -> Question:
    return choice(
        "You work out SURE, Stein's unbiased risk estimate, for Stein's rule on one data set. What "
        "is it a guide to?",
        "The rule's total squared error, averaged over repeated data.",
        {
            "The rule's total squared error on this particular data set.": (
                "SURE cannot tell whether this data set was a lucky one. It can even be low when "
                "the real error is high."
            ),
            "The rule's squared error for the group that it treats worst.": (
                "SURE adds over all the groups. One of them can do badly while the total does well."
            ),
        },
        why=(
            "SURE needs no true means, yet its expectation is the risk. It tells you how the rule "
            "does on average, and little about how it did this time."
        ),
    )


CARDS = [
    noise_adds_to_squared_length,
    how_unrelated_means_help,
    where_the_two_comes_from,
    risk_when_the_target_is_right,
    what_sure_estimates,
]
