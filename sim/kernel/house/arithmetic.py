"""A rule's arithmetic is Python's, with whole numbers held to 64 bits. Compiled rules ask here whenever in doubt."""

import ast
import ctypes
import math
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from sim.kernel.runtime.declarations import OURS
from sim.model.house import FIRST_EDITION

Operation = Callable[..., Any]

WHOLE_NUMBERS = range(-(1 << 63), 1 << 63)
MOST_OPERANDS = 6
ASK_PYTHON = f"{OURS}ask_python"  # what machine code calls `answer_machine_code`
SIGNS: dict[type, Operation] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
}
COMPARISONS = (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt)
PAIRS = (math.frexp, math.modf)  # each gives two numbers
FUNCTIONS = (
    *(abs, float, int, round),
    *(it for name, it in sorted(vars(math).items()) if callable(it) and name[0] != "_" and it not in PAIRS),
)
HALVES = {
    math.frexp: (lambda value: math.frexp(value)[0], lambda value: math.frexp(value)[1]),
    math.modf: (lambda value: math.modf(value)[0], lambda value: math.modf(value)[1]),
}
# Compiled code knows an operation, and a fault, by its place in these lists.
OPERATIONS: tuple[Any, ...] = (
    *SIGNS.values(),
    *COMPARISONS,
    *FUNCTIONS,
    *(half for pair in HALVES.values() for half in pair),
)
FAULTS = (
    BY_ZERO := "this divides by zero",
    TOO_LONG := f"this gives too large a whole number; the limit is {WHOLE_NUMBERS[-1]:,} either way",
    TOO_LARGE := "this gives too large a number",
    NO_ANSWER := "this has no answer for these numbers, just as -1 has no square root",
    NOT_WHOLE := "this needs a whole number; use // to divide, or round()",
)


class Unanswered(Exception):
    """Its argument is one of `FAULTS`."""


def calculate(operation: Operation, *numbers: float) -> Any:
    if operation is operator.invert or (operation is round and len(numbers) == 2):
        numbers = _in_reach(numbers)
    try:
        if all(isinstance(number, int) for number in numbers) and _is_surely_too_long(operation, numbers):
            raise Unanswered(TOO_LONG)
        result = operation(*numbers)
    except ZeroDivisionError:
        raise Unanswered(BY_ZERO) from None
    except OverflowError:
        raise Unanswered(TOO_LARGE) from None
    except ValueError:
        raise Unanswered(NO_ANSWER) from None
    except TypeError:
        raise Unanswered(NOT_WHOLE) from None
    if type(result) is complex:
        raise Unanswered(NO_ANSWER)
    if type(result) is int and result not in WHOLE_NUMBERS:
        raise Unanswered(TOO_LONG)
    return result


def _in_reach(numbers: tuple[Any, ...]) -> tuple[Any, ...]:
    """True becomes 1. Rounding to -400 places gives 0 as surely as any fewer, which would take Python for ever."""
    first, *places = (+number for number in numbers)
    return first, *(max(count, -400) if isinstance(count, int) else count for count in places)


def _is_surely_too_long(operation: Operation, wholes: tuple[Any, ...]) -> bool:
    """Python would work these out for as long as its memory lasted."""
    match wholes:
        case [base, power] if operation is operator.pow:
            return abs(base) > 1 and power > 64
        case [bits, places] if operation is operator.lshift:
            return bits != 0 and places > 64
        case [count, chosen] if operation is math.comb:
            return min(chosen, count - chosen) > 64
        case [count, chosen] if operation is math.perm:
            return 64 < chosen <= count
        case [count] if operation in (math.factorial, math.perm):
            return count > 64
    return False


def calculator(edition: int) -> Callable[..., Any]:
    return _calculate_as_at_first if edition == FIRST_EDITION else calculate


def differs_in(edition: int, operation: Operation) -> bool:
    """Whether an edition's answer may not be Python's even where Python has one."""
    return edition == FIRST_EDITION and operation in (operator.pow, round)


def _calculate_as_at_first(operation: Operation, *numbers: float) -> Any:
    """The first edition took numba's word: whole numbers wrapped round, and 2 ** -1 was 0."""
    try:
        result = calculate(operation, *numbers)
    except Unanswered as fault:
        if fault.args == (BY_ZERO,) and operation in (operator.truediv, operator.floordiv, operator.mod):
            raise
        result = fault
    if isinstance(result, Unanswered) or (differs_in(FIRST_EDITION, operation) and len(numbers) == 2):
        import numba

        try:
            return _by_numba(operation, len(numbers))(*numbers)
        except (numba.NumbaError, TypeError):  # then no game was ever played with it
            return calculate(operation, *numbers)
    return result


@cache
def _by_numba(operation: Operation, count: int) -> Operation:
    import numba

    plain = (lambda one: operation(one)) if count == 1 else (lambda one, other: operation(one, other))
    return numba.njit(error_model="numpy")(plain)


class _Figure(ctypes.Structure):
    """As `figures` lays one out."""

    _fields_ = (("whole", ctypes.c_int64), ("value", ctypes.c_double), ("is_whole", ctypes.c_bool))


@ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int32, ctypes.c_int32, ctypes.c_int32, ctypes.POINTER(_Figure))
def answer_machine_code(operation: int, edition: int, count: int, memory: Any) -> int:
    """Puts the result before the operands. Returns 0, or the fault's place from 1."""
    numbers = [figure.whole if figure.is_whole else figure.value for figure in memory[1 : count + 1]]
    try:
        result = calculator(edition)(OPERATIONS[operation], *numbers)
    except Unanswered as fault:
        return FAULTS.index(*fault.args) + 1
    memory[0] = (result, result, True) if isinstance(result, int) else (0, result, False)
    return 0
