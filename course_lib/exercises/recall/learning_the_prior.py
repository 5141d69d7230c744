"""Recall questions for "Must the prior be normal?"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def uphill_by_tweedies_formula(rng: Generator) -> Question:
    y, V, slope = rng.choice([10, 20, 30]), rng.choice([4, 9]), rng.choice([-0.5, -0.2, 0.2, 0.5])
    way = "up" if slope > 0 else "down"
    return number(
        f"A group averages $y = {y}$, with normal noise of variance $V = {V}$. At that point, the "
        f"logarithm of the density of such averages has slope ${slope}$. What is the posterior "
        "mean of its true mean?",
        y + V * slope,
        within=0.05,
        why=(
            "Tweedie's formula adds $V$ times the slope, whatever the prior. The average moves "
            rf"{way} by ${V} \times {abs(slope)} = {V * abs(slope):g}$, to {y + V * slope:g}."
        ),
        slips={
            "That is downhill. Move toward where averages are more common.": y - V * slope,
            "Multiply the slope by V first.": y + slope,
            "Multiply the slope by the variance, and not the standard error.": y + V**0.5 * slope,
        },
    )


def shrinking_with_two_clusters(rng: Generator) -> Question:
    return choice(
        "Half of the true means cluster tightly around 20, and half around 80. A group averages "
        "28, with a standard error of 5. Under that prior, where is its posterior mean?",
        "Below 28, toward the nearer cluster.",
        {
            "Above 28, toward the overall mean.": (
                "A normal prior would do that. But here no true mean is anywhere near 50."
            ),
            "At 28, as the two clusters' pulls cancel.": (
                "The upper cluster is ten standard errors away, so it has almost no pull."
            ),
        },
        why=(
            "This is almost surely a lucky member of the lower cluster. An average moves toward "
            "where averages are more common, even if that is away from the overall mean."
        ),
    )


def what_a_spiky_prior_is_good_for(rng: Generator) -> Question:
    return choice(
        "From hundreds of groups, you find the prior of any shape that makes the data most "
        "probable (the nonparametric MLE). It is five spikes. What can you reasonably rely on?",
        "The posterior means that it gives.",
        {
            "The 95% intervals that it gives.": (
                "They treat the spikes as the only possible true means, and are often far too "
                "short."
            ),
            "The five kinds of group that it finds.": (
                "This method gives spikes even when the real population is smooth."
            ),
        },
        why=(
            "Very different priors give almost the same density of averages, and posterior means "
            "depend only on that density. Intervals depend on the prior's detail, so use a smooth "
            "prior for them."
        ),
    )


def no_second_correction_for_winners(rng: Generator) -> Question:
    return choice(
        "Using the right prior, you find posterior means for 1,000 groups and pick the ten "
        "highest. On average, how do those ten estimates compare with the ten true means?",
        "They are about right.",
        {
            "They are still too high.": (
                "The ten highest raw averages would be. A posterior mean has already allowed for "
                "the luck in a high result."
            ),
            "They are now too low.": (
                "Groups picked for their high true means would be underrated. These were picked "
                "from the data."
            ),
        },
        why=(
            "A posterior mean is the average truth among groups with those data, so choosing by "
            "the data does not bias it. The winner's curse needs no second correction, so long as "
            "the model is right."
        ),
    )


def false_share_of_a_list(rng: Generator) -> Question:
    lists = [(1, 2, 5, 12), (2, 3, 10, 25), (1, 4, 5, 30), (1, 1, 4, 10), (2, 4, 6, 20)]
    rates = rng.choice(lists) / 100
    listed = ", ".join(f"{rate:.0%}" for rate in rates[:-1])
    return number(
        f"You announce four discoveries. Their local false discovery rates are {listed} and "
        f"{rates[-1]:.0%}. What is the false discovery rate of the list?",
        rates.mean(),
        within=0.002,
        why=(
            "Each local rate is the chance that one entry is false, so the expected share of false "
            f"entries is their mean, {rates.mean():.0%}. The last entry is much more doubtful than "
            "the list as a whole."
        ),
        slips={
            "That is the expected number of false entries. Divide by the list's length.": (
                rates.sum()
            ),
            "That is the last entry's own chance. The surer ones bring the rate down.": rates[-1],
        },
    )


CARDS = [
    uphill_by_tweedies_formula,
    shrinking_with_two_clusters,
    what_a_spiky_prior_is_good_for,
    no_second_correction_for_winners,
    false_share_of_a_list,
]
