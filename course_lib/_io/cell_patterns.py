"""What people write in a table's cells: numbers, gaps, and the names of summary rows."""

import re

MISSING = re.compile(r"^(?:-+|—|\.|\?|#?n/?a|n\.a\.?|nan|none|null|missing)$", re.M | re.I)
#: What may be dropped from a number: a unit, or a space between thousands.
ORNAMENT = re.compile(r"^'|[$€£¥%]|(?<=\d)[ '’](?=\d{3}(?!\d))")
BRACKETED = re.compile(r"^[(\[](.+)[)\]]$", re.M)


def _misfits(point: str, comma: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:{comma}\d{{3}})+|[1-9]\d?(?:{comma}\d\d)+{comma}\d{{3}}"
    number = rf"[-+]?(?:(?:\d+|{grouped})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"
    return re.compile(rf"^(?!(?:{number})?$)", re.M | re.A)


#: For each decimal mark, finds the lines that are not numbers written with it.
MISFITS = {".": _misfits(r"\.", ","), ",": _misfits(",", r"\.")}

_SUMMARY = re.compile(
    r"(?:.+ )?(?:sub-?)?totals?|(?:overall|pooled)(?: .+)?|sum|summary|combined"
    r"|all(?: (?!other|saints|souls)\w+)?|(?:re|fe) model"
    r"|(?:random|fixed|common)[ -]effects?(?: model)?"
)


def names_a_summary(name: str) -> bool:
    """Whether this is seldom the name of a real group."""
    return bool(_SUMMARY.fullmatch(re.sub(r"\(.*", "", name).casefold().strip(" :*")))
