"""What to tell a student whose code stopped, where Python's own message is no help."""

import re

_INSTEAD = {
    "pandas": "In place of datasets.load(name), use datasets.columns(name), which gives a "
    'dictionary of arrays: write table["player"], not table.player. In place of '
    "fit.table(), use print(fit), fit.estimate or fit.interval().",
    "scipy": "For the normal distribution use statistics.NormalDist; for log-gamma, math.lgamma; "
    "for linear algebra, np.linalg; and for a root or a minimum, a fine grid with np.argmin.",
    "matplotlib": "Print a few of the numbers instead, or the whole fit with print(fit). When a "
    "sequence of yours is wrong, Check draws it beside the right one.",
    "course_lib.figures": "The book's figures cannot be drawn here, but their data are in "
    "course_lib.examples.",
}


def missing_package(module: str) -> str:
    known = next((name for name in _INSTEAD if f"{module}.".startswith(f"{name}.")), None)
    return (
        f"This needs {known or module}, which the page does not have. It has NumPy, the standard "
        f"library, and the models and data of course_lib.\n"
        f"{_INSTEAD[known] if known else 'Is the name spelt right?'}\n"
        "JupyterLab has SciPy, pandas and matplotlib too. To take your answers there, press "
        "“Download the notebook” at the top of a chapter, or save your homework file."
    )


#: Patterns in an error and its line, and what each usually means. The first that fits is used.
_USUAL_CAUSES = {
    r"bitwise_xor|for \^": "In Python, a power is written **, not ^.",
    r"(interpreted as an integer|AxisError|integer scalar arrays)(?s:.*)np\.m(in|ax)\(": "np.min "
    "and np.max look within one array. To compare two values, use np.minimum or np.maximum.",
    "truth value of an array": "if, and, or, min, max and a < b < c all need single values. For "
    "whole arrays, use np.where, (a < b) & (b < c), np.minimum or np.maximum.",
    r"'Fit'|a Fit\b": "shrink returns a Fit. Its estimates are in fit.estimate.",
    "'dict' object has no attribute": 'Take a column from a dictionary as table["name"].',
    r"ndarray' object has no attribute '(iloc|loc|index|values|idxm\w+)'|only integers, slices": (
        "A NumPy array has no labels, and its positions are whole numbers, as in values[0]."
    ),
    "arrays can be converted to Python scalars": "That function takes one number at a time. Use "
    "NumPy's version if it has one, or np.array([f(x) for x in values]).",
    "name 'np' is not": "Import it first: import numpy as np",
    "name '(shrink|simulate|datasets)' is not": "Import it first: from course_lib import {}",
}


def usual_cause(error: str) -> str:
    for pattern, cause in _USUAL_CAUSES.items():
        if found := re.search(pattern, error):
            return cause.format(*found.groups())
    return ""
