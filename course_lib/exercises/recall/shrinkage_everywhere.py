"""Recall questions for "Where else is this hiding?"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def ridge_penalty_from_two_variances(rng: Generator) -> Question:
    sigma, spread = rng.choice([(12, 4), (12, 3), (10, 2), (10, 5), (6, 2), (8, 4)])
    penalty = (sigma / spread) ** 2
    return number(
        r"Ridge regression minimises the sum of squared residuals plus $\lambda$ times the sum of "
        f"squared coefficients. The noise has standard deviation {sigma}, and the true "
        rf"coefficients are normal about zero with standard deviation {spread}. Which $\lambda$ "
        "gives the posterior mean?",
        penalty,
        within=0.05,
        why=(
            "The penalty is the variance of the noise over the variance of the truths: "
            rf"$\lambda = {sigma**2}/{spread**2} = {penalty:g}$."
        ),
        slips={
            "Use the two variances, and not the standard deviations.": sigma / spread,
            "That is upside down. More noise should bring a larger penalty.": 1 / penalty,
            "That is B for one observation. The penalty is σ²/A, and can exceed 1.": (
                penalty / (1 + penalty)
            ),
        },
    )


def random_effect_is_a_shrunk_gap(rng: Generator) -> Question:
    sigma2, n, A = rng.choice([(120, 4, 10), (200, 10, 80), (120, 6, 30), (300, 5, 40)])
    mean, V = rng.choice([50, 70]), sigma2 // n
    B = V / (V + A)
    return number(
        f"A mixed model with no covariates reports an intercept of {mean}, a variance of {A} "
        f"between groups and a residual variance of {sigma2}. One group's {n} observations average "
        f"{mean + 10}. What is its predicted random effect?",
        (1 - B) * 10,
        within=0.1,
        why=(
            f"Here $V = {sigma2}/{n} = {V}$ and $A = {A}$, so $B = {B:g}$. The random effect is "
            f"what is left of the group's lead of 10 after shrinking, which is {(1 - B) * 10:g}."
        ),
        slips={
            "You kept the share B of the lead. B is the share given up.": B * 10,
            "The residual variance is for one observation. Divide by their number.": (
                10 * A / (sigma2 + A)
            ),
            "That is its shrunk mean. The random effect is measured from the intercept.": (
                mean + (1 - B) * 10
            ),
            "That is its raw lead. A random effect is shrunk.": 10,
        },
    )


def prior_from_past_experiments(rng: Generator) -> Question:
    return choice(
        "A website wants to shrink the lift measured in its latest randomised test. Where should "
        "it look for $A$, the variance of true lifts?",
        "In the results of all its past tests.",
        {
            "In the results of its past winning tests.": (
                "Those were picked for being high, so they give too rosy a picture of the ideas "
                "that it tries."
            ),
            "In the standard error of the latest test.": (
                "That gives V. One test cannot show how much ideas differ."
            ),
        },
        why=(
            "The new idea is one more from the population of ideas tried, failures included. The "
            "variance of their measured lifts, less the part due to noise, estimates $A$."
        ),
    )


def narrowest_direction_in_a_sample(rng: Generator) -> Question:
    return choice(
        "From a small sample with many columns, you find the combination of columns that varies "
        "least. How will that same combination tend to vary in fresh data?",
        "More than it did in the sample.",
        {
            "Less than it did in the sample.": (
                "That is what happens to the combination that varied most."
            ),
            "As much as it did in the sample.": (
                "That holds for a combination named in advance. This one was picked for being "
                "narrow."
            ),
        },
        why=(
            "It came last partly by luck, so it regresses to the mean. Shrinking a covariance "
            "matrix allows for this, by raising the smallest variances and lowering the largest."
        ),
    )


def ridge_depends_on_units(rng: Generator) -> Question:
    return choice(
        "In a ridge regression, you change one column from kilograms to grams. You keep the same "
        "penalty, and do not standardise. What happens to that column's effect on the predictions?",
        "It is shrunk much less than before.",
        {
            "It is shrunk much more than before.": (
                "The column's numbers grow, but the penalty falls on its coefficient, which gets "
                "smaller."
            ),
            "It is shrunk just as much as before.": (
                "Least squares ignores units. A penalty on the size of the coefficients does not."
            ),
        },
        why=(
            "The same effect now needs a coefficient a thousandth of the size, which the penalty "
            "hardly touches. One penalty assumes that all the coefficients come from one "
            "population, so their units matter."
        ),
    )


CARDS = [
    ridge_penalty_from_two_variances,
    random_effect_is_a_shrunk_gap,
    prior_from_past_experiments,
    narrowest_direction_in_a_sample,
    ridge_depends_on_units,
]
