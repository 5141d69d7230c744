"""Each number in a notebook's prose is tied to the computed value that it quotes.

A cell tagged ``quotes`` prints pieces of the prose, one to a line, with computed values in place
of the numbers. nbval holds those lines to the library, and these tests hold the prose to them.
"""

import ast
import re

import nbformat
import pytest

from scripts.browser import ROOT, pages
from scripts.sentences import one_to_a_line

NOTEBOOKS = [path for name in pages() if (path := ROOT / f"{name}.ipynb").exists()]
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)

#: What has digits but quotes no result.
NO_RESULT = "|".join(
    [
        r"\{[\w:]+\}`[^`]*`|\]\([^)]*\)",  # a citation, a reference or a link
        r"\b(?:1[89]|20)\d\d(?:[–-]\d\d\b|s)?(?![\d%]|[.,]\d)",  # a year
        r"\d+[ -]minutes?|\(\d+\)",  # how long something takes to read or teach
        r"\\[td]?frac\d\d",  # a fraction such as one half
        r"95%",  # the usual level of an interval
    ]
)
#: A decimal, a percentage, or a whole number from 10 up.
NUMBER = r"(?<![A-Za-z_\d])(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.\d+|\d\d+|\d(?=%))"


def as_read(text):
    """Without the differences between how Python prints a number and how prose sets it."""
    text = text.replace("−", "-").replace("{,}", ",").replace("\\%", "%").replace("$", "")
    return re.sub(r"(?<![\d.])0\.(?=\d)", ".", " ".join(text.split()))


def numbers(text):
    return [m for m in re.finditer(f"{NO_RESULT}|(?P<number>{NUMBER})", text) if m["number"]]


def faults(prose, quotes):
    """The quotes that the prose lacks, and the numbers in it that no quote accounts for."""
    tied, found = set(), []
    for quote in quotes:
        whole = rf"(?<![\d.])(?<!\d,)(?<!\W-){re.escape(quote)}(?![\d%]|[.,]\d)"
        places = list(re.finditer(whole, prose))
        tied.update(i for place in places for i in range(*place.span()))
        found += [f"The prose does not say: {quote}"] * (not places)
    for number in numbers(prose):
        if not tied.issuperset(range(*number.span())):
            context = prose[max(number.start() - 40, 0) : number.end() + 25]
            found.append(f"Nothing computes the {number[0]} in: {context}")
    return found


def read(path):
    cells = nbformat.read(path, 4).cells
    prose = as_read(" ".join(cell.source for cell in cells if cell.cell_type == "markdown"))
    quoting = [cell for cell in cells if "quotes" in cell.metadata.get("tags", [])]
    printed = "".join(output.text for cell in quoting for output in cell.outputs)
    return prose, [as_read(line) for line in printed.splitlines() if line.strip()], quoting


@each_notebook
def test_every_number_in_the_prose_is_the_value_that_it_quotes(path):
    prose, quotes, _ = read(path)
    assert not (found := faults(prose, quotes)), "\n".join(found)


@each_notebook
def test_changing_the_last_digit_of_any_number_is_caught(path):
    prose, quotes, _ = read(path)
    missed = []
    for number in numbers(prose):
        last = number.end() - 1
        for step in (1, -1):
            changed = f"{prose[:last]}{(int(prose[last]) + step) % 10}{prose[last + 1 :]}"
            if all(quote in changed for quote in quotes) and not faults(changed, quotes):
                missed.append(changed[max(last - 40, 0) : last + 20])
    assert missed == []


@each_notebook
def test_quotes_are_hidden_and_their_numbers_are_not_typed_in(path):
    for cell in read(path)[2]:
        assert "remove-cell" in cell.metadata.tags
        tree = ast.parse(cell.source)
        fields = [node for node in ast.walk(tree) if isinstance(node, ast.FormattedValue)]
        assert [f for f in fields if isinstance(f.value, ast.Constant)] == []
        inside = {id(node) for field in fields for node in ast.walk(field)}
        for call in ast.walk(tree):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "print":
                for node in ast.walk(call):
                    if isinstance(node, ast.Constant) and id(node) not in inside:
                        assert not numbers(as_read(str(node.value))), node.value


@each_notebook
def test_each_sentence_has_a_line(path):
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "markdown":
            assert cell.source == one_to_a_line(cell.source), "Run make outputs."


@pytest.mark.parametrize(
    ("prose", "count"),
    [
        ("It falls by 72%, from .076 to .021.", 0),
        ("It falls by 72%, from .021 to .076.", 3),
        ("It falls by 72%, from .076 to .0211.", 3),
        ("It falls by 172%, from .076 to .021.", 2),
        ("It falls by 72%, from .076 to .021. Of all 72 games, 21 were in 1970.", 2),
    ],
)
def test_a_number_must_stand_where_it_is_quoted(prose, count):
    assert len(faults(prose, ["falls by 72%", "from .076 to .021"])) == count
