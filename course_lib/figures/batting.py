"""Batting averages as fans write them."""


def average(value: float) -> str:
    """Three decimals and no leading zero, as in .400."""
    return f"{value:.3f}".removeprefix("0")
