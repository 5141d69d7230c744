"""Recall questions for "How do I use it tomorrow?"."""

from numpy.random import Generator

from course_lib.exercises.recall import Question, choice, number


def v_from_a_summary_row(rng: Generator) -> Question:
    sd, n = rng.choice([(10, 25), (12, 16), (20, 100), (6, 4), (20, 25), (30, 100)])
    V = sd**2 / n
    return number(
        f"A spreadsheet gives a clinic's mean waiting time over {n} independent patients. The "
        f"patients' own waits have a standard deviation of {sd} minutes. What is $V$ for the "
        "clinic's mean?",
        V,
        within=0.05,
        why=(
            f"One wait has variance ${sd}^2 = {sd**2}$, so a mean of {n} has "
            f"$V = {sd**2}/{n} = {V:g}$. Always ask whether a column headed SD describes "
            "individuals or their mean."
        ),
        slips={
            "That is the variance of one wait. Divide by the number of patients.": sd**2,
            "That is the standard error. V is its square.": V**0.5,
            "Square the standard deviation before you divide.": sd / n,
        },
    )


def v_from_confidence_limits(rng: Generator) -> Question:
    y, se = rng.choice([40, 50, 70]), rng.choice([3, 5, 6, 10])
    return number(
        f"A report gives an estimate of {y}, with a 95% confidence interval from {y - 2 * se} to "
        f"{y + 2 * se}. Taking 1.96 as 2, what is its sampling variance $V$?",
        se**2,
        within=0.05 * se**2,  # so that 1.96 itself is accepted too
        why=(
            f"The interval reaches two standard errors each way, so its width of {4 * se} is four "
            f"of them. The standard error is {se}, and $V = {se**2}$."
        ),
        slips={
            "That is the standard error. V is its square.": se,
            "Each arm of the interval is two standard errors long.": (2 * se) ** 2,
            "The whole width is four standard errors.": (4 * se) ** 2,
        },
    )


def rows_entered_several_times(rng: Generator) -> Question:
    return choice(
        "By mistake, every row of your raw data appears four times. You find each $V$ from the "
        "rows as usual, and shrink. What goes wrong?",
        "The groups are shrunk too little, and the intervals are too short.",
        {
            "The groups are shrunk too much, and the intervals are too long.": (
                "That comes from a V that is too large. Copies look like extra evidence, so they "
                "make V too small."
            ),
            "Nothing does, since every group's average is the same as before.": (
                "The averages are the same, but each now seems to rest on four times the data."
            ),
        },
        why=(
            "$V$ comes out about a quarter of its proper size, so luck passes for real "
            "differences. Ask what was sampled independently, and keep one row for each of those."
        ),
    )


def reporting_an_uncertain_rank(rng: Generator) -> Question:
    return choice(
        "After shrinking, one of 80 shops comes first, and the 95% interval for its true rank runs "
        "from 1 to 35. What should you tell the owner?",
        "It belongs on a shortlist, but many others could be the best.",
        {
            "It is the best, because shrinking has taken out the luck.": (
                "Shrinking allows for the luck that is likely. It cannot tell how lucky each shop "
                "really was."
            ),
            "It is no better than the rest, because the shops are all alike.": (
                "An uncertain order does not make them equal, and this shop is very probably in "
                "the top half."
            ),
        },
        why=(
            "Sorting the estimates always puts someone first, however weak the evidence. Give "
            "ranks with their intervals, so that the reader can see how much the order means."
        ),
    )


def a_fair_test_of_the_estimates(rng: Generator) -> Question:
    return choice(
        "You have a year of dated sales for many shops, and want to know whether shrunk estimates "
        "will forecast better than raw averages. Which test is best?",
        "Fit both to the early months, and score on the later ones.",
        {
            "Fit both to the whole year, and score on the later months.": (
                "The later months are then inside the fit, which flatters the raw averages most."
            ),
            "Fit both to a random half of the days, and score on the rest.": (
                "Luck that lasts for weeks lands in both halves, and looks like a real difference "
                "between shops."
            ),
        },
        why=(
            "Test the estimates in the way that they will be used, on later data that the fit has "
            "never seen. Score every rule on the same rows."
        ),
    )


CARDS = [
    v_from_a_summary_row,
    v_from_confidence_limits,
    rows_entered_several_times,
    reporting_an_uncertain_rank,
    a_fair_test_of_the_estimates,
]
