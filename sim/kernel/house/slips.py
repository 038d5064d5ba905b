"""Finds what is good Python in a rule's function, but cannot be what its writer meant."""

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Slip = tuple[Any, str]  # a node, and what is wrong there
LEAVES = (ast.Return, ast.Break, ast.Continue)


def slips_in(function: ast.FunctionDef, changes: str, is_a_word: Callable[[Any], bool]) -> Iterator[Slip]:
    """`changes` is the argument that the function may give a new value for, if any."""
    nodes = list(ast.walk(function))
    answers = any(isinstance(node, ast.Return) and node.value for node in nodes)
    for node in nodes:
        match node:
            case ast.BoolOp(values=[first, *others]):
                for value in others:
                    is_figure = isinstance(value, ast.Constant) and type(value.value) is int
                    if is_a_word(value) or (is_figure and isinstance(first, ast.Compare)):
                        yield (
                            value,
                            f"{ast.unparse(value)} is no test by itself; write x in (A, B), or x == A or x == B",
                        )
            case ast.Expr(value) if not isinstance(value, ast.Call | ast.Constant):
                yield node, "this line does nothing; is `return` missing?"
            case ast.Name(name, ast.Store()) if name == changes and not answers:
                yield node, f"giving {name} a new value changes nothing in the game; return it"
    unset = _stored(function.body) - {argument.arg for argument in function.args.args}
    yield from _read_while_unset(function.body, unset)


def _stored(nodes: Iterable[Any]) -> set[str]:
    names = (part for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _read_while_unset(body: list[Any], unset: set[str]) -> Iterator[Slip]:
    """Compiled, such a name would quietly be 0. `unset` is left with those that may still have no value."""
    for statement in body:
        if isinstance(statement, ast.If):
            yield from _reads(statement.test, unset)
            ways = [set(unset), set(unset)]
            for branch, left in zip((statement.body, statement.orelse), ways, strict=True):
                yield from _read_while_unset(branch, left)
            unset &= ways[0] | ways[1]
        elif isinstance(statement, ast.For):  # it may go round no times
            yield from _reads(statement.iter, unset)
            yield from _read_while_unset(statement.body, unset - _stored([statement.target]))
            yield from _read_while_unset(statement.orelse, set(unset))
        else:
            yield from _reads(statement, unset)
            unset -= set(unset) if isinstance(statement, LEAVES) else _stored([statement])


def _reads(node: Any, unset: set[str]) -> Iterator[Slip]:
    unset -= _stored(part.target for part in ast.walk(node) if isinstance(part, ast.NamedExpr))
    its_own = _stored(part for part in ast.walk(node) if isinstance(part, ast.comprehension))
    for name in ast.walk(node):
        is_read = isinstance(name, ast.Name) and (isinstance(name.ctx, ast.Load) or isinstance(node, ast.AugAssign))
        if is_read and name.id in unset - its_own:  # type: ignore[attr-defined]
            yield name, f"{ast.unparse(name)} may have no value here; give it one first, before any if or for"
