"""Assessment problems for "What does MCMC add?"."""

from course_lib.classroom.problems import Problem
from course_lib.exercises import Mistake

_GIVEN = """
    `early` holds teams' averages over ten games, and one game's score has standard
    deviation `sigma`.
"""
_NOT_DIVIDED = Mistake(
    "σ² for σ²/n", "sigma**2 / 10", "sigma**2", "You used one game's variance for V."
)

PROBLEMS = [
    Problem(
        name="your-next-spread",
        title="One sweep of your sampler",
        level=2,
        minutes=8,
        prompt=_GIVEN + "    A Gibbs sampler holds μ = 100 and A = 25. Draw each true mean as its"
        " conditional mean plus `z` conditional standard deviations. Then, leaving μ at 100, draw"
        " A under a flat prior, with `chi2` as the chi-square draw. What is the new A?",
        hint="The new A is a sum of squares about μ, divided by the chi-square draw.",
        explanation="Each true mean is drawn given μ and A, and then A given the true means and μ.",
        solution="""\
V = sigma**2 / 10
B = V / (V + 25)
theta = B * 100 + (1 - B) * early + z * np.sqrt((1 - B) * V)
your_next_spread = np.sum((theta - 100) ** 2) / chi2""",
        decimals=3,
        mistakes=[
            _NOT_DIVIDED,
            Mistake(
                "variance for standard deviation",
                "np.sqrt((1 - B) * V)",
                "(1 - B) * V",
                "You multiplied z by a variance.",
            ),
            Mistake("B for 1 − B", "V / (V + 25)", "25 / (V + 25)", "Your weights are reversed."),
        ],
    ),
    Problem(
        name="your-other-prior",
        title="Your leader, under another prior",
        level=3,
        minutes=10,
        prompt=_GIVEN + "    Give μ a flat prior, and let √A be equally likely to be each of 1, 2,"
        " …, 10. What is the posterior mean of the top team's true mean?",
        hint="Weight the estimate for each of the ten values of A by its restricted likelihood.",
        explanation="The prior weights are equal, so the posterior weights are the likelihoods.",
        solution="""\
k, V, mean = len(early), sigma**2 / 10, early.mean()
A = np.arange(1, 11) ** 2
S = np.sum((early - mean) ** 2)
L = (V + A) ** (-(k - 1) / 2) * np.exp(-S / (2 * (V + A)))
B = np.average(V / (V + A), weights=L)
your_other_prior = B * mean + (1 - B) * early.max()""",
        decimals=4,
        mistakes=[
            _NOT_DIVIDED,
            Mistake("√A for A", "11) ** 2", "11)", "The ten values are standard deviations."),
            Mistake("k for k − 1", "(k - 1)", "k", "Averaging over μ costs a degree of freedom."),
        ],
    ),
]
