"""Assessment problems for "Must the prior be normal?"."""

import numpy as np

from course_lib.classroom.problems import Problem, Sample, sample
from course_lib.examples.populations import SEASONS, batters, counties
from course_lib.exercises import Mistake


def _batters(rng: np.random.Generator) -> Sample:
    season = int(rng.choice(SEASONS))
    b = batters(season)
    some = rng.choice(len(b.y), 12, replace=False)
    return sample(
        f"12 batters from {season}, and a first guess at their prior",
        y=b.y[some],
        se=np.sqrt(b.V[some]),
        atoms=[0.15, 0.24, 0.29],
        weights=[0.1, 0.6, 0.3],
    )


def _counties(rng: np.random.Generator) -> Sample:
    c = counties()
    some = rng.choice(np.flatnonzero(c.rate > 300), 10, replace=False)
    return sample(
        "Square roots of men's cancer death rates in 10 US counties, and a rough prior",
        y=c.y[some],
        se=np.sqrt(c.V[some]),
        atoms=[14.0, 15.5, 17.0, 18.0],
        weights=[0.1, 0.5, 0.3, 0.1],
    )


_GIVEN = """
    `y` holds observed values and `se` their standard errors. The prior puts `weights` on `atoms`.
"""
_POSTERIOR = """\
joint = weights * np.exp(-((y[:, None] - atoms) ** 2) / (2 * se[:, None] ** 2))
chances = joint / joint.sum(axis=1, keepdims=True)
"""
_MISTAKES = [
    Mistake(
        "standard error for variance",
        "se[:, None] ** 2",
        "se[:, None]",
        "You divided a squared distance by a standard error. It needs a variance.",
    ),
    Mistake("no prior weights", "weights * ", "", "You took all atoms as equally common."),
]

PROBLEMS = [
    Problem(
        name="your-em-step",
        title="One step toward your prior",
        level=2,
        minutes=7,
        prompt=_GIVEN + "    After one step of EM, what weight does the highest atom have?",
        hint="Find each batter's posterior over the three atoms.",
        explanation="An atom's new weight is its posterior chance, averaged over the batters.",
        draw=_batters,
        solution=_POSTERIOR + "your_em_step = chances[:, -1].mean()",
        decimals=5,
        mistakes=[
            *_MISTAKES,
            Mistake("sum for mean", ".mean()", ".sum()", "That is a number of batters."),
        ],
    ),
    Problem(
        name="your-false-discoveries",
        title="How many are false?",
        level=3,
        minutes=7,
        prompt=_GIVEN + "    A report lists all ten counties as having a true rate above 300, that"
        " is, a true square root above $\\sqrt{300}$. How many do you expect to be false?",
        hint="Which atoms would make an entry false?",
        explanation="Each local fdr is the posterior weight on the three lower atoms. Add them up.",
        draw=_counties,
        solution=_POSTERIOR + "your_false_discoveries = chances[:, atoms <= np.sqrt(300)].sum()",
        decimals=4,
        mistakes=[
            *_MISTAKES,
            Mistake("true for false", "atoms <=", "atoms >", "You counted the true entries."),
        ],
    ),
]
