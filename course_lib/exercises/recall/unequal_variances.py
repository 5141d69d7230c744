"""Recall questions for "Unequal variances"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def more_data_less_shrinkage(rng: Generator) -> Question:
    n, times = rng.choice([5, 10, 20]), rng.choice([3, 4, 9])
    B = 1 / (1 + times)
    return number(
        f"A group with {n} observations has shrinkage $B = 0.5$. Another, from the same population "
        f"and with equally noisy observations, has {n * times}. What is its $B$?",
        B,
        within=0.01,
        why=(
            f"$B = 0.5$ means that the first group's $V$ equals $A$. With {times} times the data, "
            f"$V = A/{times}$, so $V/(V + A) = 1/{times + 1} = {B:g}$."
        ),
        slips={
            "The groups share A, but each has its own V, and so its own B.": 0.5,
            "V falls in that proportion, but B does not: V is in its denominator too.": 0.5 / times,
            "That is 1 − B, the weight on the group's own average.": 1 - B,
        },
    )


def weights_for_the_overall_mean(rng: Generator) -> Question:
    V1, V2, A, gap = rng.choice([(1, 7, 2, 8), (1, 5, 3, 6), (1, 5, 3, 12), (1, 4, 2, 15)])
    low, ratio = rng.choice([10, 20]), (V2 + A) / (V1 + A)
    mean = low + gap / (1 + ratio)
    return number(
        f"One group averages {low}, with $V = {V1}$. Another averages {low + gap}, with "
        f"$V = {V2}$. True means have variance $A = {A}$. From these two, what is the best "
        "estimate of the population's mean?",
        mean,
        within=0.1,
        why=(
            f"The weights $1/(V + A)$ are $1/{V1 + A}$ and $1/{V2 + A}$, or {ratio:g} to 1. So go "
            f"$1/{ratio + 1:g}$ of the way from {low} to {low + gap}, which gives {mean:g}."
        ),
        slips={
            "That is the plain mean. The more precise average should count for more.": (
                low + gap / 2
            ),
            "Weights of 1/V treat A as zero. Use 1/(V + A).": low + gap * V1 / (V1 + V2),
            "You gave the larger weight to the noisier average.": low + gap * ratio / (1 + ratio),
        },
    )


def when_ranks_can_cross(rng: Generator) -> Question:
    return choice(
        "Two groups are shrunk toward the same mean, and both lie above it. One has a higher "
        "average than the other. When can it end up with the lower estimate?",
        "When it has less data behind its average.",
        {
            "When it has more data behind its average.": (
                "More data means a smaller V, so it would keep more of its lead."
            ),
            "Never, since shrinking keeps the order.": (
                "That is so when every group has the same V. Otherwise each has its own B."
            ),
        },
        why=(
            "Less data means a larger $V$ and a larger $B$. A noisy leader can be pulled back past "
            "a precise rival that hardly moves."
        ),
    )


def which_way_to_move_a(rng: Generator) -> Question:
    return choice(
        "To estimate $A$ by moments, you try a value and work out "
        r"$Q = \sum (y_i - \hat\mu)^2/(V_i + A)$, where $\hat\mu$ is the weighted mean. It comes "
        "out well above $k - 1$. What next?",
        "Try a larger value of $A$.",
        {
            "Try a smaller value of $A$.": (
                "A is in the denominator, so a smaller value would make Q larger still."
            ),
            "Stop, and set $A$ to zero.": "That is for when Q is below k − 1 even at A = 0.",
        },
        why=(
            "The averages are more spread out than your trial value can explain. Raising $A$ "
            "lowers $Q$, and the estimate is where $Q = k - 1$."
        ),
    )


def zero_estimate_of_a(rng: Generator) -> Question:
    return choice(
        r"With a handful of noisy groups, the method of moments gives $\hat A = 0$. What have you "
        "learnt?",
        "That noise could explain the spread, though the groups may differ.",
        {
            "That the groups' true means are equal, or very close to equal.": (
                "A few noisy groups often give zero when the true means differ a good deal."
            ),
            "That no positive value of $A$ would make the data more probable.": (
                "The method of moments does not find the likelihood's peak. With unequal "
                "variances, that peak can be above zero."
            ),
        },
        why=(
            "It says only that the spread is no greater than noise alone would give on average. "
            r"Plugging in $\hat A = 0$ makes intervals far too short, so average over the "
            "plausible values of $A$."
        ),
    )


CARDS = [
    more_data_less_shrinkage,
    weights_for_the_overall_mean,
    when_ranks_can_cross,
    which_way_to_move_a,
    zero_estimate_of_a,
]
