"""Users' own house rules as data: their text, and what they declare. Nothing here runs them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Literal

from sim.model.errors import InputError, Problems, Untrusted
from sim.model.values import Unfit, whole
from sim.model.words import did_you_mean, one_of, option, shown

MOST_RULE_FILES, LARGEST_COUNT = 32, 1_000_000_000
# What a rule's text means. The first edition is only for what was stored under it: its arithmetic was not checked, its
# loops had no limit, and a skater made up the games that a rule took from him.
FIRST_EDITION, EDITION = 1, 2
OWNERS, LIFETIMES = ("game", "team", "player", "rivals"), ("game", "season")
DATE_FACTS = ("year", "month", "day", "weekday", "played_yesterday", "days_off")


class Declared:
    """Something that a rule file declares at its top. It has a value only while a game is being played."""

    def _only_in_play(self, *_: Any) -> Any:
        raise TypeError(f"this {type(self).__name__.lower()} has a value only inside a rule's functions")

    __getitem__ = __setitem__ = __bool__ = __index__ = __neg__ = __pos__ = _only_in_play
    __lt__ = __gt__ = __le__ = __ge__ = _only_in_play
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __floordiv__ = _only_in_play


@dataclass(frozen=True)
class Number(Declared):
    default: int
    low: int
    high: int

    def __post_init__(self) -> None:
        figures = self.low, self.default, self.high
        if any(type(figure) is not int or abs(figure) > LARGEST_COUNT for figure in figures):
            raise ValueError("a number's default, low and high are whole numbers, as on dice: number(3, 0, 10)")
        if not self.low <= self.default <= self.high:
            raise ValueError(f"the default, {self.default}, is not from low to high, {self.low} to {self.high}")


@dataclass(frozen=True)
class Counter(Declared):
    of: Literal["game", "team", "player", "rivals"]
    lasts: Literal["game", "season"] = "game"

    def __post_init__(self) -> None:
        if self.of not in OWNERS:
            raise ValueError(f"a counter is for a {one_of(map(repr, OWNERS))}, not {shown(self.of)}")
        if self.lasts not in LIFETIMES:
            raise ValueError(f"a counter lasts a {one_of(map(repr, LIFETIMES))}, not {shown(self.lasts)}")
        if self.of == "rivals":  # for one game it would be a team's
            object.__setattr__(self, "lasts", "season")


@dataclass(frozen=True)
class Event(Declared):
    def count(self, who: Any) -> None:
        """Counts one for a team. A player's is his team's, and a game's is the home team's."""
        self._only_in_play()


@dataclass(frozen=True)
class Column(Declared):
    default: float | None = None

    def __post_init__(self) -> None:
        if self.default is not None and type(self.default) not in (int, float):
            raise ValueError(f"a column's default is a number, not {shown(self.default)}")


DECLARATIONS: dict[str, Any] = {"number": Number, "counter": Counter, "event": Event, "column": Column}
MOST = {Number: 128, Counter: 64, Event: 32, Column: 16}  # in all the rule files of a game


@dataclass(frozen=True)
class RuleFile:
    path: str
    sources: Mapping[str, str]  # its own text and then its helpers', by file name
    about: str  # its docstring
    declared: Mapping[str, Declared]
    reads_dates: bool
    points: frozenset[str]  # the names of those that its functions are on
    trusted: bool  # its top level may run as any Python: the user named it, or gave leave
    edition: int = EDITION
    is_a_copy: bool = False  # of a league or a run, whose rules the user may never have heard of
    is_shipped: bool = False  # it is hockeysim's own, and was named without a path

    @property
    def file_name(self) -> str:
        return PurePath(self.path).name

    @property
    def name(self) -> str:
        """What a replay calls it, and what its dice are keyed by."""
        return PurePath(self.path).stem


House = tuple[RuleFile, ...]


def declared(house: Iterable[RuleFile], kind: type) -> list[tuple[RuleFile, str, Any]]:
    """Each declaration of one kind, with its file and its name. The kernel knows it by its place in this list."""
    return [(file, name, it) for file in house for name, it in file.declared.items() if isinstance(it, kind)]


def event_names(house: House) -> list[str]:
    return [name for _, name, _ in declared(house, Event)]


def number_ranges(house: House) -> dict[str, range]:
    """The values that each of the settings under [house] may have."""
    return {name: range(number.low, number.high + 1) for _, name, number in declared(house, Number)}


def house_files(house: House) -> dict[str, str]:
    """The text of every rule file and helper, by file name."""
    return {name: text for file in house for name, text in file.sources.items()}


def check_house(house: House) -> None:
    """Rule files share the names of their files, numbers and events."""
    if len(house) > MOST_RULE_FILES:
        raise InputError(f"rules.house names {len(house)} files; the limit is {MOST_RULE_FILES}")
    with Problems() as problems:
        for number, file in enumerate(house):
            for earlier in house[:number]:
                both = f"{earlier.path} and {file.path}"
                if earlier.name.casefold() == file.name.casefold():
                    problems.add(f"rules.house names {both}; give each rule once, under a name of its own")
                    continue
                for name in earlier.sources.keys() & file.sources.keys():
                    if earlier.sources[name] != file.sources[name]:
                        problems.add(f"{both} use two different files called {name}; rename one")
                for name in earlier.declared.keys() & file.declared.keys():
                    kinds = {type(earlier.declared[name]), type(file.declared[name])}
                    if kinds in ({Number}, {Event}):
                        problems.add(f"{both} both declare {name}; rename one")
        for kind, most in MOST.items():
            if (count := len(declared(house, kind))) > most:
                problems.add(f"the house rules declare {count} {kind.__name__.lower()}s; the limit is {most}")


def house_numbers(house: House, given: Mapping[str, Any], others: House = ()) -> dict[str, int]:
    """Every number that these files declare, as given or by default. One that only `others` declare is passed over."""
    numbers = {name: number.default for _, name, number in declared(house, Number)}
    known = number_ranges(others) | number_ranges(house)
    with Problems() as problems:
        for name, value in given.items():
            if name not in known:
                advice = did_you_mean(name, known) if known else "name the file that declares it in rules.house"
                problems.add(f"house.{name} is not a number that a rule file declares; {advice}")
            elif name in numbers:
                try:
                    numbers[name] = whole(known[name][0], known[name][-1])(value)
                except Unfit as fault:
                    problems.add(f"house.{name} = {shown(value)} {fault}")
    return numbers


def require_trust(house: House) -> None:
    if paths := [file.path for file in house if file.is_a_copy and not file.trusted]:
        raise Untrusted(
            f"this would run Python code that came with a folder: {', '.join(paths)}. Such code can do anything that "
            f"you can, so read it first; then add {option('trust_rules', True)}"
        )
