"""The checks that are put into a rule's functions. Each says the same thing whether it is compiled or interpreted."""

from collections.abc import Callable
from enum import Enum
from typing import Any

from numba import int64, typeof
from numba.core.errors import TypingError

from sim.kernel.house.view_types import inferred, python_class, teach
from sim.kernel.house.views import Skaters
from sim.model.errors import InputError
from sim.model.words import one_of

OPENS, CLOSES = "«", "»"  # round our own words, to find them again among numba's

_PLAIN_NAMES = {
    bool: "True or False",
    int: "a whole number",
    float: "a number with a fraction",
    tuple: "a tuple",
    type(None): "nothing",
}


def in_words(kind: type) -> str:
    if issubclass(kind, Enum):
        return f"a {kind.__name__} such as {kind.__name__}.{next(iter(kind)).name}"
    return "some skaters" if issubclass(kind, Skaters) else _PLAIN_NAMES.get(kind, f"a {kind.__name__.lower()}")


def of_kind(what: str, *kinds: type) -> Callable[[Any], Any]:
    """A function that passes on a value of one of these kinds. `what` begins the complaint about any other."""
    wanted = "a number" if float in kinds else one_of(map(in_words, kinds))

    def fault(given: type) -> str:
        advice = "; use // to divide, or round()" * (given is float and int in kinds)
        return "" if issubclass(given, kinds) else f"{what} {wanted}, and this is {in_words(given)}{advice}"

    def check(value: Any) -> Any:
        if complaint := fault(type(value)):
            raise TypeError(complaint)
        return value

    def signature_for(kind: Any) -> Any:
        if complaint := fault(python_class(kind)):
            raise TypingError(f"{OPENS}{complaint}{CLOSES}")
        return kind(kind)

    teach(check, signature_for, lambda context, builder, signature, args: args[0])
    return check


def word_of(kind: type[Enum]) -> Callable[[int], Any]:
    """A function from the kernel's code to its word. Compiled, they are the same, so it takes no branch."""

    def word(code: int) -> Any:
        return kind(code)

    teach(word, lambda _: typeof(next(iter(kind)))(int64), lambda context, builder, signature, args: args[0])
    return word


def not_zero(message: str) -> Any:
    def divisor(value: Any) -> Any:
        if value == 0:
            raise InputError(message)
        return value

    return divisor


def known(message: str) -> Any:
    def figure(value: float) -> float:
        if value != value:
            raise InputError(message)
        return value

    return figure


def at_least(low: int, message: str) -> Any:
    def figure(value: int) -> int:
        if not low <= value <= 1 << 31:
            raise InputError(message)
        return value

    return figure


def in_range(message: str) -> Any:
    def entry(row: Any, number: int) -> Any:
        if not 0 <= number < len(row):  # -1 is far likelier to be a slip than to mean the last
            raise InputError(message)
        return row[number]

    return entry


@inferred
def within(value: float, low: int, high: int) -> int:
    """The nearest whole number from `low` to `high`."""
    return round(value) if low < value < high else high if value >= high else low
