"""Recall questions for "What about 0 for 3?"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def rate_with_imaginary_trials(rng: Generator) -> Question:
    M, n = rng.choice([(80, 20), (40, 10), (60, 40), (30, 20)])
    mean, x = rng.choice([0.1, 0.2, 0.3]), rng.choice([0, n // 2, 3 * n // 5])
    estimate = (x + M * mean) / (n + M)
    return number(
        f"A beta prior for success rates has mean {mean}, and is worth {M} imaginary trials. One "
        f"group has {x} successes in {n} real trials. What is its shrunk rate?",
        estimate,
        within=0.004,
        why=(
            rf"Add the imaginary trials, with their ${M} \times {mean} = {M * mean:g}$ successes, "
            f"to the real ones: $({x} + {M * mean:g})/({n} + {M}) = {estimate:g}$."
        ),
        slips={
            "That is the raw rate. Add the imaginary trials first.": x / n,
            "That is the prior's mean. The real trials count too.": mean,
            "You swapped the weights. Each rate counts by its own number of trials.": (
                (M * x / n + n * mean) / (n + M)
            ),
        },
    )


def what_a_large_m_means(rng: Generator) -> Question:
    return choice(
        "You fit a beta prior to many groups' success rates, and it turns out to be worth a very "
        "large number $M$ of imaginary trials. What does that say about the groups?",
        "Their true rates are much alike.",
        {
            "Their true rates differ widely.": (
                "Then a short record would say a lot, and M would be small."
            ),
            "They have had many trials each.": (
                "The real trials are counted by n. M describes the population of true rates."
            ),
        },
        why=(
            "A large $M$ is a narrow prior. A group needs $M$ real trials before its own record "
            "earns half the weight."
        ),
    )


def variance_from_no_successes(rng: Generator) -> Question:
    return choice(
        "A group has 0 successes in 4 trials, so its rate is $y = 0$. You give it the sampling "
        "variance $V = y(1 - y)/4$, and shrink with the normal model. What happens to its "
        "estimate?",
        "It stays at zero, as if the rate were known exactly.",
        {
            "It moves nearly all the way to the overall mean.": (
                "It ought to, after four trials. But work out this V, and then B."
            ),
            "It moves as far as any other group with four trials.": (
                "It would if V came from the pooled rate. This V comes from the group's own result."
            ),
        },
        why=(
            "That formula gives $V = 0$, and so $B = 0$, for a group that we know hardly anything "
            "about. Take $V$ from the pooled rate, or use a model for counts."
        ),
    )


def small_groups_at_both_ends(rng: Generator) -> Question:
    return choice(
        "Hospitals of very different sizes all have exactly the same true death rate. You sort "
        "them by their observed rates. Where do the small hospitals tend to turn up?",
        "At both ends of the table.",
        {
            "At the bad end of the table.": (
                "Luck can go either way, so they crowd the good end too."
            ),
            "Evenly throughout the table.": (
                "The true rates are equal, but the rates seen in small samples stray further."
            ),
        },
        why=(
            "Small samples give the most extreme rates in both directions. A funnel plot, of rate "
            "against size, shows this where a sorted table hides it."
        ),
    )


def standard_error_with_clumps(rng: Generator) -> Question:
    root, se = rng.choice([2, 3, 4, 5]), rng.choice([2, 3, 4])
    return number(
        f"A survey tests pupils in classes of {root**2}. Treating the pupils as independent gives "
        f"the infection rate a standard error of {se} points. In fact classes are independent, but "
        "everyone in a class has the same result. What is the real standard error, in points?",
        se * root,
        within=0.1,
        why=(
            f"There is only one independent result for every {root**2} pupils. So the variance is "
            f"{root**2} times as large, and the standard error is {root} times as large: "
            f"{se * root} points."
        ),
        slips={
            "The variance grows by that factor. The standard error grows by its root.": (
                se * root**2
            ),
            "Classmates only repeat one result, so there is less evidence than it seems.": se,
            "Fewer independent results make the standard error larger.": se / root,
        },
    )


CARDS = [
    rate_with_imaginary_trials,
    what_a_large_m_means,
    variance_from_no_successes,
    small_groups_at_both_ends,
    standard_error_with_clumps,
]
