"""Declaring the kernel's rules: functions that can be compiled or interpreted, with the types that they annotate."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, get_args

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
Replacements = Mapping[Callable[..., Any], Callable[..., Any]]

LINE_BYTES = 64  # of the processor's cache
PLAIN_HINTS = (int, bool, float, None, np.uint64)
RULES: dict[Callable[..., Any], list[Any]] = {}  # every rule, with the annotations of its arguments and its result
INLINE: set[Callable[..., Any]] = set()


def rule(function: Function) -> Function:
    """Makes a function callable from compiled code."""
    RULES[function] = _annotations(function)
    return function


def inline_rule(function: Function) -> Function:
    """A rule used on nearly every card, where a call would cost more than the rule does."""
    INLINE.add(function)
    return rule(function)


def either(condition: Any, this: Any, otherwise: Any) -> Any:
    """For numbers and records. Compiled, it takes no branch.

    Where dice decide the condition, the processor guesses a branch wrong half the time, and each wrong guess is slow.
    """
    return this if condition else otherwise


def fetch(part: Any) -> None:
    """Has the processor bring a record into its nearest cache. It changes nothing."""


def put_row(table: Any, place: int, row: Any) -> None:
    """`table` has an array for each column, which is how Arrow and numpy want it. Every field is a 32-bit number."""
    for column, name in enumerate(row.fields):
        table[column, place] = row[name]


def _annotations(function: Callable[..., Any]) -> list[Any]:
    signature = inspect.signature(function, eval_str=True)
    where = f"the rule {function.__name__} in {inspect.getfile(function)}"
    for name, parameter in signature.parameters.items():
        if parameter.kind != parameter.POSITIONAL_OR_KEYWORD or parameter.default is not parameter.empty:
            raise TypeError(f"{where}: {name} must be a plain argument, with no default and no *")
    hints = {name: parameter.annotation for name, parameter in signature.parameters.items()}
    hints["its result"] = signature.return_annotation
    for name, hint in hints.items():
        if hint is not Any and hint not in PLAIN_HINTS and not isinstance((0, *get_args(hint))[-1], np.dtype):
            raise TypeError(f"{where}: annotate {name} as int, bool, float, None, Any or a record such as Game")
    return list(hints.values())


def wrong_call(function: Callable[..., Any], args: Any, keywords: Any) -> str:
    """What is wrong with a call of a rule, if anything."""
    if keywords:
        return f"the rule {function.__name__} takes its arguments by position, not as {next(iter(keywords))}="
    wanted = len(RULES[function]) - 1
    return f"the rule {function.__name__} takes {wanted} arguments, not {len(args)}" * (len(args) != wanted)
