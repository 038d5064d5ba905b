"""The checks that are put into a rule's functions. Each says the same thing whether it is compiled or interpreted."""

from collections.abc import Callable
from enum import Enum
from typing import Any

from numba import int64, typeof
from numba.core import types
from numba.core.errors import TypingError

from sim.kernel.house.figures import EITHER, Tell, operation_in_play, parts
from sim.kernel.house.view_types import CLOSES, OPENS, inferred, python_class, result_type, teach
from sim.kernel.house.views import Skaters
from sim.kernel.runtime.compiler import call_inside
from sim.model.errors import InputError
from sim.model.house import EDITION
from sim.model.words import one_of

FARTHEST = 1 << 61  # of a range's figures, so that working out its length cannot wrap round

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


def of_kind(tell: Tell, what: str, *kinds: type) -> Callable[[Any], Any]:
    """A function that passes on a value of one of these kinds. `what` begins the complaint about any other."""
    wanted, is_whole = "a number" if float in kinds else one_of(map(in_words, kinds)), kinds == (int,)

    def fault(given: type) -> str:
        advice = "; use // to divide, or round()" * (given is float and int in kinds)
        return "" if issubclass(given, kinds) else f"{what} {wanted}, and this is {in_words(given)}{advice}"

    def check(value: Any) -> Any:
        if complaint := fault(type(value)):
            raise InputError(tell(complaint))
        return int(value) if is_whole else value

    def signature_for(kind: Any) -> Any:
        if complaint := fault(python_class(kind)):
            raise TypingError(f"{OPENS}{complaint}{CLOSES}")
        return (int64 if is_whole else kind)(kind)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not is_whole:
            return args[0]
        figure = parts(context, builder, *signature.args, *args)
        if signature.args == (EITHER,):
            with builder.if_then(builder.not_(figure.is_whole), likely=False):
                context.call_conv.return_user_exc(builder, InputError, (tell(fault(float)),))
        return figure.whole

    teach(check, signature_for, emit)
    return check


def word_of(kind: type[Enum]) -> Callable[[int], Any]:
    """A function from the kernel's code to its word. Compiled, they are the same, so it takes no branch."""

    def word(code: int) -> Any:
        return kind(code)

    teach(word, lambda _: typeof(next(iter(kind)))(int64), lambda context, builder, signature, args: args[0])
    return word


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


def range_figure(message: str) -> Any:
    def figure(value: int) -> int:
        if not -FARTHEST <= value <= FARTHEST:
            raise InputError(message)
        return value

    return figure


def range_step(message: str) -> Any:
    def step(value: int) -> int:
        if value == 0:
            raise InputError(message)
        return value

    return step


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


@inferred
def lesser(one: Any, other: Any) -> Any:
    return other if other < one else one


@inferred
def greater(one: Any, other: Any) -> Any:
    return other if other > one else one


def is_among(value: Any, row: Any) -> bool:
    return (_is_in_range if type(row) is range else _is_in_row)(value, row)


def _is_in_row(value: Any, row: Any) -> bool:
    found = False
    for place in range(len(row)):
        found |= row[place] == value
    return found


_whole_part = operation_in_play(int, EDITION, str)


def _is_in_range(value: Any, row: Any) -> bool:
    """Python would look for a float by going through the whole range."""
    return -FARTHEST <= value <= FARTHEST and value == _whole_part(value) and _whole_part(value) in row


def _looking_in(kind: Any) -> Any:
    return _is_in_range if isinstance(kind, types.RangeType) else _is_in_row


teach(
    is_among,
    lambda value, row: result_type(_looking_in(row), (value, row))(value, row),
    lambda context, builder, it, args: call_inside(context, builder, _looking_in(it.args[1]), it, args, inline=True),
)
