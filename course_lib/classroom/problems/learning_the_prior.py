"""Assessment problems for "Must the prior be normal?"."""

from course_lib.classroom.problems import Problem
from course_lib.exercises import Mistake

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
        solution=_POSTERIOR + "your_false_discoveries = chances[:, atoms <= np.sqrt(300)].sum()",
        decimals=4,
        mistakes=[
            *_MISTAKES,
            Mistake("true for false", "atoms <=", "atoms >", "You counted the true entries."),
        ],
    ),
]
