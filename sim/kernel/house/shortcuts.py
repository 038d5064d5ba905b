"""Arithmetic that machine code does just as Python does.

Each is given only whole numbers that a float holds exactly, or else floats. It returns None where it is in doubt, and a
result that is not finite counts as a doubt too.
"""

import ctypes
import math
import operator
import sys
from collections.abc import Callable
from typing import Any

from sim.kernel.house.arithmetic import COMPARISONS, Operation
from sim.kernel.runtime.declarations import OURS

EXACT = 1 << 53
# Python's own math hands these to the C library. Those of one operand come first.
IN_C = (
    "acos acosh asin asinh atan atanh cos cosh erf erfc exp expm1 fabs log log10 log1p log2 sin sinh sqrt tan tanh",
    "copysign fmod pow",
)


def c_functions() -> dict[str, Any]:
    """Those that Python itself calls, under names of our own.

    So LLVM does not know them, or it would turn pow(x, 0.5) into a square root whose last digit may differ.
    """
    library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    return {f"{OURS}{name}": library[name] for names in IN_C for name in names.split()}


def _stand_in(name: str) -> Callable[..., float]:
    def in_c(*numbers: float) -> float:
        raise NotImplementedError(name)

    return in_c


STAND_INS = {name: _stand_in(name) for names in IN_C for name in names.split()}  # `figures` gives them their meaning
_power = STAND_INS["pow"]


def _always(operation: Operation, count: int) -> Operation:
    return (lambda one: operation(one)) if count == 1 else (lambda one, other: operation(one, other))


def _dividing(operation: Operation) -> Operation:
    return lambda one, other: operation(one, other) if other != 0 else None


def _to_whole(operation: Operation) -> Operation:
    return lambda one: operation(one) if abs(one) < EXACT else None


_ANY_NUMBERS: dict[Any, Operation] = {
    **{(it, 1): _always(it, 1) for it in (operator.pos, operator.neg, abs)},
    **{(it, 2): _always(it, 2) for it in (operator.add, operator.sub, *COMPARISONS)},
    **{(it, 2): _dividing(it) for it in (operator.floordiv, operator.mod)},
}
_WHOLES: dict[Any, Operation] = {
    **_ANY_NUMBERS,
    **{(it, 2): _always(it, 2) for it in (operator.and_, operator.or_, operator.xor)},
    (operator.invert, 1): lambda bits: ~bits,
    (operator.mul, 2): lambda one, other: one * other if abs(float(one) * other) < 512 * EXACT else None,
    (operator.pow, 2): lambda base, power: base**power if power >= 0 and abs(_power(base, power)) < EXACT else None,
    (operator.lshift, 2): lambda bits, places: bits << places if 0 <= places < 32 and abs(bits) < 1 << 31 else None,
    (operator.rshift, 2): lambda bits, places: bits >> places if 0 <= places < 64 else None,
}
_FLOATS: dict[Any, Operation] = _ANY_NUMBERS | {
    **{(it, 1): _to_whole(it) for it in (int, round, math.floor, math.ceil, math.trunc)},
    **{(it, 1): _always(it, 1) for it in (float, math.isnan, math.isinf, math.isfinite)},
    **{
        (getattr(math, name), count): _always(STAND_INS[name], count)
        for count, names in enumerate(IN_C, 1)
        for name in names.split()
    },
    (operator.mul, 2): lambda one, other: one * other,
    (operator.truediv, 2): _dividing(operator.truediv),
    (operator.pow, 2): _always(_power, 2),
}
# Python itself does these in floats.
_WHOLES_AS_FLOATS = {key: it for key, it in _FLOATS.items() if key not in _WHOLES} | {
    (operator.pow, 2): lambda base, power: _power(base, power) if power < 0 else None
}

for _number, _shortcut in enumerate({*_WHOLES.values(), *_FLOATS.values(), *_WHOLES_AS_FLOATS.values()}):
    _shortcut.__name__ = f"shortcut_{_number}"  # the linker must tell it from all others


def shortcuts(operation: Operation, count: int, given: type) -> list[tuple[Operation, type]]:
    """Those to try for operands that are all whole (`int`) or not (`float`), each with the type that it takes."""
    tables = [(_WHOLES, int), (_WHOLES_AS_FLOATS, float)] if given is int else [(_FLOATS, float)]
    return [(table[operation, count], takes) for table, takes in tables if (operation, count) in table]
