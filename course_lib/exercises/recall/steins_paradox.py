"""Recall questions for "Stein's paradox"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def move_toward_the_mean(rng: Generator) -> Question:
    mean, B = rng.choice([50, 60, 70]), rng.choice([0.2, 0.3, 0.4, 0.7, 0.8])
    gap = rng.choice([-20, -10, 10, 20])
    return number(
        f"A class averages {mean + gap} on a test. The mean of all classes is {mean}, and the "
        f"shrinkage is $B = {B}$. What is its shrunk estimate?",
        mean + (1 - B) * gap,
        within=0.1,
        why=f"It gives up the share $B$ of its gap from the mean: {B * abs(gap):g} points of "
        f"{abs(gap)}, which leaves it at {mean + (1 - B) * gap:g}.",
        slips={"You kept the share B of the gap. B is the share given up.": mean + B * gap},
    )


def steins_fraction(rng: Generator) -> Question:
    k, V, B = rng.choice([7, 8, 13]), rng.choice([2, 4, 6]), rng.choice([0.2, 0.25, 0.5, 2])
    S = (k - 3) * V / B
    capped = ", which is capped at 1" if B > 1 else ""
    return number(
        f"{k} averages each have sampling variance $V = {V}$. Their squared distances from their "
        rf"mean add up to $S = {S:g}$. What $\hat B$ does Stein's rule use?",
        min(B, 1),
        within=0.01,
        why=rf"Luck over spread is $(k - 3)V/S = {k - 3} \times {V}/{S:g} = {B:g}${capped}.",
        slips={
            "That would push the averages through the mean. Remember the cap.": max(B, 2),
            "k − 2 is for a target fixed in advance. Here the mean is estimated.": (k - 2) * V / S,
            "Count k − 3 groups, and not k − 1.": (k - 1) * V / S,
        },
    )


def what_v_measures(rng: Generator) -> Question:
    return choice(
        "In Stein's rule, what does $V$ measure?",
        "How much one group's average would vary if its data were collected again.",
        {
            "How much the averages differ from one group to another.": "That spread is S. "
            "It holds real differences as well as luck.",
            "How much single observations vary within a group.": "Nearly. That must still be "
            "divided by the number of observations behind the average.",
        },
        why="$V$ is the sampling variance of one average: the spread that luck alone would give.",
    )


def total_and_on_average(rng: Generator) -> Question:
    return choice(
        "Compared with the raw averages, what does Stein's theorem promise to lower?",
        "The total squared error, on average over repeated data.",
        {
            "The total squared error, on every data set.": "It can lose in a single season.",
            "Each group's squared error, on average over repeated data.": "A group that truly "
            "stands apart, like the cars, can do much worse.",
        },
        why="The promise is about the total, and about its average, which is called the risk.",
    )


def when_truths_are_far_apart(rng: Generator) -> Question:
    return choice(
        "The true means lie very far apart, compared with the noise. What happens to the risk of "
        "Stein's rule?",
        "It comes close to the risk of the raw averages, but stays below it.",
        {
            "It rises above the risk of the raw averages.": "A fixed B would do that. "
            "Stein's rule sets B from the data.",
            "It falls, because there is more to shrink.": "The gain is greatest when the true "
            "means are close together.",
        },
        why=r"A wide spread makes $S$ large and $\hat B$ small, so the rule hardly shrinks.",
    )


CARDS = [
    move_toward_the_mean,
    what_v_measures,
    steins_fraction,
    total_and_on_average,
    when_truths_are_far_apart,
]
