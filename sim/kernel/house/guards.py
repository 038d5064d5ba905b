"""The checks that are put into a rule's functions. Each says the same thing whether it is compiled or interpreted."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, cast

from sim.kernel.house.arithmetic import OPERATIONS, Operation, Unanswered, calculator
from sim.kernel.house.views import Players, View, facts
from sim.model.errors import InputError
from sim.model.house import EDITION
from sim.model.words import did_you_mean, one_of

Tell = Callable[[str], str]  # puts a rule's file and line to a complaint

MOST_IN_A_ROW, MOST_IN_A_CHART, DEEPEST_CHART = 1000, 10_000, 10
TOO_BIG_A_CHART = (
    f"a chart has at most {MOST_IN_A_ROW:,} entries in a row and {MOST_IN_A_CHART:,} in all, "
    f"and goes at most {DEEPEST_CHART} rows deep"
)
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
    return "some players" if issubclass(kind, Players) else _PLAIN_NAMES.get(kind, f"a {kind.__name__.lower()}")


def no_such_fact(kind: type, name: str) -> str:
    known = [fact for fact in facts(cast(Any, kind)) if fact[0] != "_"] if issubclass(kind, View) else []
    return f"{in_words(kind)} has no {name}{f'; {did_you_mean(name, known)}' if known else ''}"


def held(value: Any) -> Any:
    """Every float and tuple that a rule is given, or writes out, passes through here and becomes figures."""
    return value


def as_float(number: float) -> float:
    """For the kernel, which knows nothing of figures."""
    return float(number)


# These three are called as functions. They are data too, so that they can be sent to the compiler.


@dataclass(eq=False)
class Calculation:
    """One use of an operation in a rule."""

    place: int  # in `OPERATIONS`
    edition: int
    tell: Tell

    @property
    def operation(self) -> Operation:
        return OPERATIONS[self.place]

    def __call__(self, *numbers: Any) -> Any:
        if any(type(number) is tuple for number in numbers) and self.operation is operator.mul:
            raise TypeError("a tuple cannot be multiplied inside a function")  # only print() gets so far
        try:
            return calculator(self.edition)(self.operation, *numbers)
        except Unanswered as fault:
            raise InputError(self.tell(*fault.args)) from None


@dataclass(eq=False)
class OfKind:
    """Passes on a value of one of these kinds. `what` begins the complaint about any other."""

    tell: Tell
    what: str
    kinds: tuple[type, ...]

    def fault(self, given: type) -> str:
        if issubclass(given, self.kinds):
            return ""
        wanted = "a number" if float in self.kinds else one_of(map(in_words, self.kinds))
        advice = "; use // to divide, or round()" * (given is float and int in self.kinds)
        return f"{self.what} {wanted}, and this is {in_words(given)}{advice}"

    def __call__(self, value: Any) -> Any:
        if complaint := self.fault(type(value)):
            raise InputError(self.tell(complaint))
        return int(value) if self.kinds == (int,) else value


@dataclass(eq=False)
class WordOf:
    """From the kernel's code to its word. Compiled, they are the same, so it takes no branch."""

    kind: type[Enum]

    def __call__(self, code: int) -> Any:
        return self.kind(code)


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


def within(value: float, low: int, high: int) -> int:
    """The nearest whole number from `low` to `high`."""
    return round(value) if low < value < high else high if value >= high else low


def lesser(one: Any, other: Any) -> Any:
    return other if other < one else one


def greater(one: Any, other: Any) -> Any:
    return other if other > one else one


def is_among(value: Any, row: Any) -> bool:
    return (is_in_range if type(row) is range else is_in_row)(value, row)


def is_in_row(value: Any, row: Any) -> bool:
    found = False
    for place in range(len(row)):
        found |= row[place] == value
    return found


whole_part = Calculation(OPERATIONS.index(int), EDITION, str)


def is_in_range(value: Any, row: Any) -> bool:
    """Python would look for a float by going through the whole range."""
    return -FARTHEST <= value <= FARTHEST and value == whole_part(value) and whole_part(value) in row
