"""Words that depend on a number."""


def counted(number: float, noun: str) -> str:
    """The number with its noun, as in "1 point" and "2.5 points"."""
    return f"{round(number, 2):.10g} {noun}{'s' * (round(number, 2) != 1)}"
