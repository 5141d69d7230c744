"""What to tell a student whose code needs a package that the page does not have."""

_INSTEAD = {
    "pandas": "In place of datasets.load(name), use datasets.columns(name), which gives a "
    "dictionary of arrays. In place of fit.table(), use print(fit), fit.estimate or "
    "fit.interval().",
    "scipy": "For the normal distribution use statistics.NormalDist; for log-gamma, math.lgamma; "
    "for linear algebra, np.linalg; and for a root or a minimum, a fine grid with np.argmin.",
    "matplotlib": "Print a few of the numbers instead, or the whole fit with print(fit). When a "
    "sequence of yours is wrong, Check draws it beside the right one.",
    "course_lib.figures": "The book's figures cannot be drawn here, but their data are in "
    "course_lib.examples.",
}


def advice(module: str) -> str:
    known = next((name for name in _INSTEAD if f"{module}.".startswith(f"{name}.")), None)
    return (
        f"This needs {known or module}, which the page does not have. It has NumPy, the standard "
        f"library, and the models and data of course_lib.\n"
        f"{_INSTEAD[known] if known else 'Is the name spelt right?'}\n"
        "The chapter's notebook has SciPy, pandas and matplotlib too. Press “Download the "
        "notebook” at the top of this page, and your answers go with it."
    )
