"""Recall questions for "What does MCMC add?"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def when_the_prior_on_a_matters(rng: Generator) -> Question:
    return choice(
        "Two analysts fit the same two-level model with different, reasonable priors on $A$. When "
        "will their estimates differ most?",
        "When there are a few groups, each measured noisily.",
        {
            "When there are many groups, each measured noisily.": (
                "Many groups say a lot about A between them, and that outweighs the prior."
            ),
            "When there are a few groups, each measured precisely.": (
                "A is uncertain then, but precise averages hardly move under either prior."
            ),
        },
        why=(
            "A few noisy groups say little about $A$, yet their estimates depend heavily on it. "
            "Try more than one prior, and report what changes."
        ),
    )


def gibbs_step_for_the_mean(rng: Generator) -> Question:
    k, A, V = rng.choice([5, 10, 20]), rng.choice([40, 60, 80]), rng.choice([20, 100])
    return number(
        f"A Gibbs sampler for {k} groups, each with $V = {V}$, has just drawn all the true means "
        rf"$\theta_i$, and its current $A$ is {A}. Next it draws their population mean $\mu$, "
        "which has a flat prior. What is the variance of that draw?",
        A / k,
        within=0.1,
        why=(
            r"Each step treats the other unknowns as known. The $\theta_i$ are then an ordinary "
            r"sample with variance $A$, so $\mu$ is drawn about their mean with variance "
            f"$A/k = {A / k:g}$."
        ),
        slips={
            "That is for when only the averages are known. This step knows the true means.": (
                (V + A) / k
            ),
            "Given the true means, the averages and their V have nothing to add.": V / k,
            "That is the variance of one true mean. You have k of them.": A,
        },
    )


def monte_carlo_error_of_a_mean(rng: Generator) -> Question:
    sd, draws, root = rng.choice([20, 40, 60]), rng.choice([2500, 6400]), rng.choice([10, 20])
    return number(
        f"An unknown has a posterior standard deviation of {sd}. Your {draws:,} MCMC draws of it "
        f"have an effective sample size of {root**2}. What is the Monte Carlo error of their mean, "
        "as a standard error?",
        sd / root,
        within=0.02,
        why=(
            f"The draws are worth {root**2} independent ones, so the error is "
            rf"${sd}/\sqrt{{{root**2}}} = {sd / root:g}$. A longer run would reduce this, but not "
            "the posterior standard deviation."
        ),
        slips={
            "Neighbouring draws are alike, so use the effective sample size.": sd / draws**0.5,
            "Divide by the square root of the effective sample size.": sd / root**2,
            "That is our doubt about the unknown. The mean of many draws varies less.": sd,
        },
    )


def what_r_hat_can_show(rng: Generator) -> Question:
    return choice(
        r"You run four MCMC chains from different starting points, and the diagnostic $\hat R$ is "
        "1.00 for every unknown. What does that show?",
        "That the chains agree with one another.",
        {
            "That the sampler's code has no mistake.": (
                "All four chains run the same code, so they can agree on the same wrong answer."
            ),
            "That the model describes the data well.": (
                "R-hat compares the chains with each other. It never compares the model with the "
                "data."
            ),
        },
        why=(
            r"$\hat R$ compares the spread over all the chains with the spread within one. It can "
            "warn of a run that is too short, but to catch a bug, compare the answer with a quick "
            "estimate such as Stein's."
        ),
    )


def mcmc_against_the_exact_posterior(rng: Generator) -> Question:
    return choice(
        "You have computed a two-level model's posterior exactly, by averaging over $A$ on a fine "
        "grid. A colleague runs MCMC on the same model, priors and data. How will her intervals "
        "compare with yours?",
        "They will be the same, apart from simulation error.",
        {
            "They will be longer, since she allows for doubt about $A$.": (
                "You allowed for that too, when you averaged over A."
            ),
            "They will be shorter, since she has thousands of draws.": (
                "Draws are not data. More of them only describe the same posterior more exactly."
            ),
        },
        why=(
            "MCMC is a way to compute a posterior, so it cannot improve on the exact one. Its use "
            "is in fitting models that are too large for a formula or a grid."
        ),
    )


CARDS = [
    when_the_prior_on_a_matters,
    gibbs_step_for_the_mean,
    monte_carlo_error_of_a_mean,
    what_r_hat_can_show,
    mcmc_against_the_exact_posterior,
]
