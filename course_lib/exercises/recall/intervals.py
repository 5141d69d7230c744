"""Recall questions for "How sure are we?"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def posterior_standard_deviation(rng: Generator) -> Question:
    V, B = rng.choice([(36, 0.75), (64, 0.75), (100, 0.75), (100, 0.36), (100, 0.64), (100, 0.19)])
    left = (1 - B) * V
    return number(
        f"A group's average has $V = {V:g}$. Its target and its shrinkage, $B = {B:g}$, are both "
        "known exactly. In the normal model, what is the posterior standard deviation of its true "
        "mean?",
        left**0.5,
        within=0.05,
        why=(
            f"The posterior variance is $(1 - B)V = {left:g}$, whose square root is {left**0.5:g}. "
            "Having to estimate the target and $B$ would add to it."
        ),
        slips={
            "That is the variance. Take its square root.": left,
            "Multiply the variance by 1 − B before you take the square root.": (1 - B) * V**0.5,
            "The share of V that remains is 1 − B, and not B.": (B * V) ** 0.5,
            "That is the raw standard error. Knowing the population narrows it.": V**0.5,
        },
    )


def who_pays_for_an_uncertain_b(rng: Generator) -> Question:
    return choice(
        "All the groups have the same $V$. When you allow for having estimated $B$, whose "
        "intervals grow most?",
        "Those of the groups furthest from the mean.",
        {
            "Those of the groups closest to the mean.": (
                "A group at the mean stays there whatever B is."
            ),
            "Those of all the groups, by the same amount.": (
                "That is true of the allowance for estimating the mean. An error in B moves some "
                "groups more than others."
            ),
        },
        why=(
            "A group moves by $B$ times its gap from the mean, so an error in $B$ is multiplied by "
            "that gap."
        ),
    )


def predicting_a_future_average(rng: Generator) -> Question:
    s, luck, both = rng.choice([(3, 4, 5), (4, 3, 5), (6, 8, 10), (8, 6, 10)])
    n = rng.choice([2, 10])
    return number(
        f"A group's true mean has a posterior standard deviation of {s}. Single observations vary "
        f"about that mean with variance {n * luck**2}. What standard deviation should you use to "
        f"predict the average of its next {n} observations?",
        both,
        within=0.1,
        why=(
            "The future average has luck of its own, with variance "
            f"${n * luck**2}/{n} = {luck**2}$. Add that to the posterior variance: "
            rf"$\sqrt{{{s**2} + {luck**2}}} = {both}$."
        ),
        slips={
            "That is for the true mean. A future average has its own luck too.": s,
            "That is the future luck alone. The true mean is uncertain too.": luck,
            "Add the variances, and then take the square root.": s + luck,
            "That predicts one observation. An average has less luck in it.": (
                (s**2 + n * luck**2) ** 0.5
            ),
            "That is the variance. Take its square root.": both**2,
        },
    )


def what_the_ninety_five_is_over(rng: Generator) -> Question:
    return choice(
        "The two-level model is right, and you give every group a 95% posterior interval around "
        "its shrunk estimate. What do those intervals promise to cover 95% of the time?",
        "The true means, on average over the population of groups.",
        {
            "Each group's true mean, however extreme that mean may be.": (
                "That is the classical interval's promise. A truly exceptional group is pulled "
                "away from its true mean, and covered less often."
            ),
            "The groups' next averages, when fresh data are collected.": (
                "A future average has luck of its own, so it needs a longer interval."
            ),
        },
        why=(
            "Ordinary groups are covered more often than 95% and exceptional ones less. This "
            "weaker promise is the price of the shorter interval."
        ),
    )


def interval_for_the_leader(rng: Generator) -> Question:
    return choice(
        "Many similar groups have noisy averages. You pick the highest, and give it the classical "
        r"95% interval, $y \pm 1.96\sqrt V$. How often does that cover the leader's true mean?",
        "Less than 95% of the time: it tends to sit too high.",
        {
            "Less than 95% of the time: it tends to sit too low.": (
                "Good luck helps a group to lead, so its average is usually above its true mean."
            ),
            "Just 95% of the time, as it does for any other group.": (
                "That holds for a group named in advance. This one was picked for its result."
            ),
        },
        why=(
            "The leader was chosen partly for its luck, and the classical interval is centred on "
            "that lucky average."
        ),
    )


CARDS = [
    posterior_standard_deviation,
    who_pays_for_an_uncertain_b,
    predicting_a_future_average,
    what_the_ninety_five_is_over,
    interval_for_the_leader,
]
