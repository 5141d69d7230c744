"""Split a notebook into top-level statements, and tell which of them an answer depends on.

This decides how long a statement may take and whose time-out it is, never whether it runs.
"""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


class Statement(NamedTuple):
    step: str  #: its name among the steps of a run
    node: ast.stmt
    filename: str


def mentioned(node: ast.AST) -> set[str]:
    """The notebook's names that some code uses. A magic's code is text, so any word counts."""
    names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
    if "get_ipython" in names:
        return names | set(re.findall(r"\w+", ast.unparse(node)))
    if isinstance(node, ast.FunctionDef):
        own = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        own.update(name for line in node.body for name in bound(line))
        shared = (part.names for part in ast.walk(node) if isinstance(part, ast.Global))
        return (names - own).union(mentioned(node.args), *shared)
    return names


def bound(node: ast.AST) -> Iterator[str]:
    """The names to which some code gives a value."""
    if isinstance(node, _DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    else:
        for child in ast.iter_child_nodes(node):
            yield from bound(child)


def _altered(node: ast.AST, helpers: dict[str, set[str]]) -> Iterator[str]:
    """The names whose values some code may change in place."""
    match node:
        case ast.FunctionDef() | ast.Expr(ast.Call(ast.Name("print" | "display"))):
            return
        case ast.Expr() | ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            for name in mentioned(node):
                yield from (name, *helpers.get(name, ()))
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _altered(child, helpers)


def needs(statements: Sequence[Statement], variables: Iterable[str]) -> dict[str, set[str]]:
    """For each variable, the steps that may have a part in its value."""
    reads = {s.step: mentioned(s.node) for s in statements}
    helpers = {s.node.name: reads[s.step] for s in statements if isinstance(s.node, _DEFINITIONS)}
    fixed = {n for s in statements if isinstance(s.node, IMPORTS) for n in bound(s.node)}
    fixed |= {*helpers, *dir(builtins)}
    writers: dict[str, list[str]] = {}
    for step, node, _ in statements:
        for name in {*bound(node), *(set(_altered(node, helpers)) - fixed)}:
            writers.setdefault(name, []).append(step)

    def behind(variable: str) -> set[str]:
        steps: set[str] = set()
        names = [variable]
        while names:
            for step in set(writers.get(names.pop(), ())) - steps:
                steps.add(step)
                names += reads[step]
        return steps

    return {variable: behind(variable) for variable in variables}
