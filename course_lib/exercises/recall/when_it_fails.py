"""Recall questions for "Whom does shrinking hurt?"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def who_loses_in_the_long_run(rng: Generator) -> Question:
    return choice(
        "Over many repeats of the data, with the true means held fixed, which groups does "
        "shrinking estimate worse than their raw averages do?",
        "Those whose true means are far from the target.",
        {
            "Those whose luck carries them far from the target.": (
                "Shrinking helps those most, since it takes back some of the luck. And luck "
                "changes with each repeat."
            ),
            "None of them, once the luck has had time to even out.": (
                "The total improves, but a group's bias is the same every time, and never evens "
                "out."
            ),
        },
        why=(
            "Shrinking cuts every group's variance, but adds a bias of $B$ times the gap between "
            "its true mean and the target. Far enough out, the bias costs more than the variance "
            "saves."
        ),
    )


def limit_on_the_move(rng: Generator) -> Question:
    se, D, gap = rng.choice([(2, 1, 12), (2, 2, 20), (3, 1, 20), (3, 2, 40), (4, 1, 40)])
    side = rng.choice([-1, 1])
    y, reach = 100 + side * gap, "one standard error" if D == 1 else "two standard errors"
    return number(
        f"A group averages {y}, with $V = {se**2}$. Its target is 100 and $B = 0.5$. You use "
        f"limited translation, with a limit of {reach}. What is its estimate?",
        y - side * D * se,
        within=0.1,
        why=(
            rf"Full shrinking would move it by {gap // 2}. A standard error is $\sqrt V = {se}$, "
            f"so it may move only {D * se} from its own average, and stops at {y - side * D * se}."
        ),
        slips={
            "That is the full shrunk estimate, which moves further than the limit allows.": (
                y - side * gap / 2
            ),
            "The standard error is the square root of V.": y - side * D * se**2,
            "The limit is measured from the group's own average, not the target.": (
                100 + side * D * se
            ),
        },
    )


def a_class_with_the_wrong_target(rng: Generator) -> Question:
    return choice(
        "You shrink many runners' times toward one mean. Some of them, you know, are children, who "
        "are much slower and have run only a race or two each. What will best mend the children's "
        "estimates?",
        "Giving the children a target of their own.",
        {
            "Limiting every move to one standard error.": (
                "That helps only a little. With so few races a standard error is large, so the "
                "limit still allows a long move."
            ),
            "Setting aside whoever fails an outlier check.": (
                "With so few races, no one child need look strange. The evidence is that they are "
                "all slow together."
            ),
        },
        why=(
            "One target assumes that you could not say beforehand who would be high or low. When "
            "you can, tell the model, by making what you know a covariate."
        ),
    )


def luck_that_does_not_average_out(rng: Generator) -> Question:
    n, own, C = rng.choice([5, 10, 20]), rng.choice([6, 8, 10]), rng.choice([2, 3, 4])
    return number(
        f"Each of a team's {n} scores has its own independent luck, with variance {n * own}. On "
        f"top of that, all {n} share one piece of passing luck, such as an injury, with variance "
        f"{C}. What is the sampling variance $V$ of their average?",
        own + C,
        within=0.02,
        why=(
            "Averaging reduces only the independent luck, so "
            f"$V = {n * own}/{n} + {C} = {own + C}$. If you leave out the shared part, you will "
            "shrink too little."
        ),
        slips={
            "The shared luck is noise too, so it belongs in V.": own,
            "The shared luck is the same in every score, so averaging does not reduce it.": (
                own + C / n
            ),
            "That is for one score. Averaging does reduce the independent luck.": n * own + C,
        },
    )


def counting_the_groups_above_a_bar(rng: Generator) -> Question:
    return choice(
        "The two-level model is right, and you want to know how many groups have true means above "
        "a high bar. What should you do?",
        "Add up the groups' posterior chances of being above it.",
        {
            "Count the groups whose shrunk estimates are above it.": (
                "That tends to find too few. Shrunk estimates are less spread out than the true "
                "means."
            ),
            "Count the groups whose unbiased averages are above it.": (
                "That tends to find too many. Raw averages are more spread out than the true means."
            ),
        },
        why=(
            "The truths have variance $A$, while the averages have $V + A$ and the estimates only "
            "$(1 - B)A$. Adding chances keeps the uncertainty that a list of best guesses leaves "
            "out."
        ),
    )


CARDS = [
    who_loses_in_the_long_run,
    limit_on_the_move,
    a_class_with_the_wrong_target,
    luck_that_does_not_average_out,
    counting_the_groups_above_a_bar,
]
