"""What a tuning may turn, and what must hold for the result to be played at a table."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

from sim.model.charts import Place, cells_in, find_place, is_optional, name_of, shape_at, split_name
from sim.model.errors import InputError
from sim.model.house import number_ranges
from sim.model.league import Charts
from sim.model.settings import Settings, choices, setting_names
from sim.model.setup import Setup
from sim.model.words import did_you_mean, option, shown
from sim.studies.choices import as_typed, check_apart, read_values, spelt_as_ours

FREE = option("free")
MOST_VALUES = 2000
_NOT_DIALS = ("season.points", "rules.charts", "rules.house")
Point = tuple[Any, ...]  # a value for each dial


@dataclass(frozen=True)
class Dial:
    name: str
    values: Sequence[Any]  # in order, if they are numbers
    start: Any
    freed_by: str  # its own name, or that of the chart that it is in
    place: Place = ()  # in the charts
    is_limited: bool = False  # to values that the user gave

    @property
    def as_typed(self) -> str:
        return self.freed_by + f"={as_typed(self.values)}" * self.is_limited

    @property
    def is_number(self) -> bool:
        return isinstance(self.values, range) or all(type(value) is int for value in self.values)

    def steps(self, value: Any) -> int:
        """Moving a number by one is a step, and so is changing a word."""
        return abs(value - self.start) if self.is_number and type(self.start) is int else int(value != self.start)


class Limit(NamedTuple):
    """A sum of dials, each with its sign, must be from `low` to `high`."""

    signs: dict[int, int]
    low: float
    high: float

    def holds(self, point: Point) -> bool:
        return self.low <= sum(sign * point[dial] for dial, sign in self.signs.items()) <= self.high


def read_dials(free: str | Iterable[str] | Mapping[str, Any], setup: Setup) -> list[Dial]:
    """From names, each of which may have the values to try: after an = sign, or as a dictionary's value."""
    if isinstance(free, Mapping):
        given = list(free.items())
    else:
        names = [free] if isinstance(free, str) else free if isinstance(free, Iterable) else []
        given = [(name, values or None) for name, _, values in (str(name).partition("=") for name in names)]
    if not given:
        example = option("free", "rules.overtime_cards")
        raise InputError(f"a tuning needs something that it may change, as in {example}")
    ours = [spelt_as_ours(name, FREE) for name, _ in given]
    check_apart(ours, FREE)
    return [dial for name, (_, values) in zip(ours, given, strict=True) for dial in _dials(name, values, setup)]


def _dials(name: str, given: Any, setup: Setup) -> Iterator[Dial]:
    asked = None if given is None else read_values(name, given, FREE, MOST_VALUES)
    cells = _chart_cells(name, setup.charts) if name.split(".")[0] == "charts" else [_setting(name, setup)]
    if asked is None and not any(allowed for _, _, allowed, _ in cells):
        example = option("free", {name: "A,B,C"})
        raise InputError(f"{FREE} {name} has no range of its own; give the values to try, as in {example}")
    for own_name, start, allowed, place in cells:
        values = allowed if asked is None else [_one_of(own_name, value, allowed) for value in asked]
        if values:
            in_order = sorted(values) if asked and all(type(value) is int for value in values) else values
            yield Dial(own_name, in_order, start, name, place, asked is not None)


def _one_of(name: str, value: Any, allowed: Sequence[Any]) -> Any:
    if isinstance(allowed, range):
        if type(value) is int and value in allowed:
            return value
        raise InputError(f"{FREE} {name}: {shown(value)} is not a whole number from {allowed[0]} to {allowed[-1]}")
    found = [ours for ours in allowed or [value] if str(ours).casefold() == str(value).casefold()]
    if not found:
        raise InputError(f"{FREE} {name} cannot be {shown(value)}; {did_you_mean(str(value), map(str, allowed))}")
    return found[0]


def _setting(name: str, setup: Setup) -> tuple[str, Any, Sequence[Any], Place]:
    numbers = {f"house.{number}": allowed for number, allowed in number_ranges(setup.house).items()}
    if name in numbers:
        return name, setup.settings.house[name.removeprefix("house.")], numbers[name], ()
    known = [
        known
        for known in setting_names(Settings)
        if known.startswith(("rules.", "season.")) and known not in _NOT_DIALS
    ]
    if name not in known:
        advice = did_you_mean(name, [*known, *numbers, *(f"charts.{table}" for table in setup.charts)])
        if name.startswith("house") and not numbers:
            advice = "name the file that declares it in rules.house"
        raise InputError(f"{FREE} {shown(name)} is not a rule, a chart or a house rule's number; {advice}")
    *tables, key = name.split(".")
    section = reduce(getattr, tables, setup.settings)
    return name, section.model_dump(mode="json")[key], choices(type(section), key), ()


def _chart_cells(name: str, charts: Charts) -> list[tuple[str, Any, Sequence[Any], Place]]:
    place = find_place(split_name(name)[1:])
    cells = []
    for at, value in cells_in(charts).items():
        if at[: len(place)] == place:
            allowed = getattr(shape_at(at), "allowed", ())
            left_out = is_optional(at) and False not in allowed
            cells.append((name_of(at), value, [False, *allowed] if left_out else allowed, at))
    if not cells:
        raise InputError(f"{FREE} {name}: these charts have no such entry")
    return cells


def limits_on(dials: Sequence[Dial], charts: Charts) -> list[Limit]:
    """A better rating never does worse, and a d20 is shared out exactly. Cells that are not free stay as they are."""
    free, cells = {dial.place: number for number, dial in enumerate(dials)}, cells_in(charts)
    sums = [({worse: -1, better: 1}, 0, math.inf) for line in _in_order(charts) for worse, better in pairwise(line)]
    shares = [*(("penalty", rating) for rating in charts["penalty"]), ("injured_position",)]
    sums += [({at: 1 for at in cells if at[:-1] == row}, 20, 20) for row in shares]
    limits = []
    for signs, low, high in sums:
        if turned := {free[at]: sign for at, sign in signs.items() if at in free}:
            fixed = sum(sign * cells[at] for at, sign in signs.items() if at not in free)
            limits.append(Limit(turned, low - fixed, high - fixed))
    return limits


def _in_order(charts: Charts) -> Iterator[Sequence[Place]]:
    """Lines of cells, along which the numbers must never fall."""
    outcome, penetration = (
        [[(table, key, column) for column in range(len(row))] for key, row in charts[table].items()]
        for table in ("outcome", "penetration")
    )
    yield from (*outcome, *zip(*outcome[::-1], strict=True))
    yield from (*(row[::-1] for row in penetration), *zip(*penetration, strict=True))
    yield [("tendency", "tries", column) for column in range(len(charts["tendency"]["tries"]))]
    for group in ("forward", "defenseman"):
        yield [("injury_rating", rating, group) for rating in reversed(charts["injury_rating"])]
