"""The shape of every chart and deck, the check of each cell, and its dotted name, such as charts.odds.empty_net."""

import copy
import functools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sim.model import values, vocabulary
from sim.model.codes import APPROACHES, INJURIES, MOST_BEHIND, PENALTIES, PENALTY_RATINGS, POSITIONS, SHIFTS, SHOTS
from sim.model.errors import InputError, Problems
from sim.model.league import Charts
from sim.model.settings import key_name
from sim.model.values import STAR_SPELLINGS, Reader, Unfit, format_number, plain, stars
from sim.model.vocabulary import INJURY_RATINGS, KILLERS, TEAMMATES, joined
from sim.model.words import did_you_mean, shown

ACTION_CARDS, MAX_SPLIT_CARDS, MAX_POWER_PLAY_SHOTS = 30, 200, 8

Place = tuple[Any, ...]  # the keys, and the indexes from 0, that lead to a part of the charts
Entries = dict[Place, Any]  # new values, to be put in in this order; False takes an optional key out

_KEY = re.compile(r"""\s*"([^"]*)"|\s*'([^']*)'|([^.\[\]]+)""")


@dataclass(frozen=True)
class Cell:
    """The shape of a single value that is one of a few."""

    read: Reader[Any]
    allowed: Sequence[Any]

    def __call__(self, value: Any) -> Any:
        return self.read(value)


@dataclass(frozen=True)
class Row:
    """The shape of a list of like cells."""

    cell: Any
    fewest: int
    most: int
    first: int = 1  # the number that names its first cell
    by_shot: bool = False  # its cells are named by SHOT rating instead

    def name(self, index: int) -> str:
        return _SHOT_RATINGS[index] if self.by_shot else str(self.first + index)

    def find(self, name: str) -> int:
        if self.by_shot:
            return _SHOT_RATINGS.index(STAR_SPELLINGS[stars(-1)(name)])
        return values.whole(self.first, self.first + self.most - 1)(name) - self.first


@dataclass(frozen=True)
class Keyed:
    """The shape of a table. A key in `optional` may be left out, and is dropped if it is false."""

    cells: Mapping[str, Any]
    optional: Iterable[str] = ()
    respell: Callable[[str], str] | None = None

    def find(self, name: str) -> str:
        if self.respell:
            return self.respell(name)
        try:
            return _key_reader(tuple(self.cells))(name)
        except Unfit:
            raise Unfit(f"is not a key; {did_you_mean(name, self.cells)}") from None


def whole(low: int, high: int) -> Cell:
    return Cell(values.whole(low, high), range(low, high + 1))


def choice(words: Sequence[str], right: str = "") -> Cell:
    return Cell(values.choice(words, right), words)


def _by_2d6(cell: Cell) -> Row:
    return Row(cell, 11, 11, first=2)


def _exactly(count: int, cell: Any) -> Row:
    return Row(cell, count, count)


def _chart(cells: Mapping[str, Any], respell: Reader[str] | None = None) -> Keyed:
    return Keyed(cells, optional=cells, respell=respell)


def _games_missed(value: Any) -> str:
    games = "".join(plain(str(value)).lower().split())
    if found := re.fullmatch(r"([1-9]\d?)?d6", games, re.ASCII):
        return "d6" if found[1] == "1" else games
    if found := re.fullmatch(r"(\d{1,3})(?:\.0|-(\d{1,3}))?", games, re.ASCII):
        span = [int(end) for end in found.groups() if end]
        if span == sorted(span):
            return "-".join(map(str, span))
    raise Unfit('is not a number of games under 1000 such as "2", a range such as "1-3", or dice from "d6" to "99d6"')


def _assists(value: Any) -> str:
    entries = value.upper().replace(",", " ").split() if isinstance(value, str) else None
    if entries is None or len(entries) > 5 or not all(re.fullmatch("(LW|C|RW|LD|RD)[0-9]", e) for e in entries):
        raise Unfit('is not up to 5 positions, each with an Assist rating from 0 to 9, such as "RW2 LW5 C1"')
    return " ".join(entries)


def _shift(value: Any) -> str:
    found = re.fullmatch(r"([1-4]{3})[- ]?([1-3]{2})", plain(str(value)).strip(), re.ASCII)
    if not found:
        raise Unfit(
            'is not the lines (1 to 4) of the LW, C and RW and the pairs (1 to 3) of the LD and RD, as in "112-11"'
        )
    return "-".join(found.groups())


def _faceoffs(*winners: str) -> Row:
    right = f"a side ({', '.join(winners)}), a dash, and a position or ANY"
    return _exactly(20, choice(joined(winners, [*POSITIONS, "ANY"]), right))


flag = Cell(values.flag, (False, True))
_ACTION = Cell(vocabulary.action, list(vocabulary.ACTIONS))
_D20 = whole(0, 20)
_SHOTS = Row(
    choice(joined(SHOTS, [*POSITIONS, "ANY"]), "OUT, IN, REB or BKW, a dash, and a position or ANY"),
    0,
    MAX_POWER_PLAY_SHOTS,
)
_POWER_PLAY = Keyed(
    {
        "test": choice([*KILLERS, "4s"]),
        "at_least": whole(0, 6),
        "short_handed": choice(joined(["BKW"], KILLERS)),
        "strong": _SHOTS,
        "weak": _SHOTS,
    },
    optional=["short_handed"],
)
_PUCK = choice(joined("OD", TEAMMATES), "O or D, a dash, and a position, ANY or ANY2 to ANY4")
_ACTION_CARD = Keyed({"play": _ACTION, "home": _ACTION, "injury": flag}, optional=["home", "injury"])
_SPLIT_CARD = Keyed(
    {"rebound": _PUCK, "loose": _PUCK, "assists": _assists, "one_assist": flag, "injury": flag},
    optional=["one_assist", "injury"],
)
_INJURY = Keyed({"forward": whole(0, 82), "defenseman": whole(0, 82), "games": _games_missed})
_PENALTY = Keyed(dict.fromkeys(["minor", "both", "fight", "misconduct"], _D20))
_MINUTES = {"minutes": whole(0, 60)}
_PENALTY_LENGTHS = dict.fromkeys(PENALTIES, Keyed(_MINUTES | {"cards": whole(1, 90)}))
_PENALTY_LENGTHS |= dict.fromkeys(["goalie", "ejection", "penalty_shot"], Keyed(_MINUTES))
_SHOT_RATINGS = list(STAR_SPELLINGS.values())
_SAVE_RATINGS = [spelling for rating, spelling in STAR_SPELLINGS.items() if rating >= 0]

CHARTS = _chart(
    {
        "faceoff": _chart(
            {"even": _faceoffs("H", "V")} | dict.fromkeys(["plus_1", "plus_2"], _faceoffs("SUP", "INF", "H", "V"))
        ),
        "penetration": _chart(dict.fromkeys("1234", _exactly(5, _D20))),
        "power_play": _chart({str(roll): _POWER_PLAY for roll in range(1, 21)}),
        "injury_length": _chart({"rolls": _by_2d6(choice(INJURIES))}),
        "two_unit_power_play": _chart({str(roll): _POWER_PLAY for roll in range(1, 21)}),
        "shifts": _chart(dict.fromkeys("123456", _exactly(SHIFTS, _shift))),
        "pull_goalie": _chart(dict.fromkeys(["first", "last"], _exactly(MOST_BEHIND, whole(0, 30)))),
        "absence": _chart({"games": _exactly(6, whole(1, 99))}),
        "injury_rating": _chart(dict.fromkeys(INJURY_RATINGS, _INJURY)),
        "net_approach": _chart({"rolls": _by_2d6(choice(APPROACHES))}),
        "outcome": _chart(
            dict.fromkeys(_SAVE_RATINGS, Row(whole(0, 6), 9, 9, by_shot=True)),
            lambda key: STAR_SPELLINGS[stars(0)(key)],
        ),
        "tendency": _chart({"tries": _exactly(4, _D20)}),
        "odds": _chart(dict.fromkeys(["penalty_shot", "first_power_play_line", "empty_net", "big_save"], _D20)),
        "penalty": _chart(dict.fromkeys(PENALTY_RATINGS, _PENALTY)),
        "penalty_length": _chart(_PENALTY_LENGTHS),
        "injured_position": _chart(dict.fromkeys([*POSITIONS, "G"], _D20)),
        "action_deck": _chart({"cards": _exactly(ACTION_CARDS, _ACTION_CARD)}),
        "split_deck": _chart({"cards": Row(_SPLIT_CARD, 1, MAX_SPLIT_CARDS)}),
    }
)


def check_charts(given: Mapping[str, Any], where: str) -> Charts:
    faults: list[str] = []
    charts = check_part(_chart({"format": format_number, **CHARTS.cells}), given, "", faults)
    Problems(f"{where}: {fault}" for fault in faults).check()
    return {table: keys for table, keys in charts.items() if table != "format" and keys}


def merge_charts(*layers: Charts) -> Charts:
    """Each layer's keys over those of the layers before it."""
    merged: Charts = {}
    for layer in layers:
        for table, keys in layer.items():
            merged.setdefault(table, {}).update(copy.deepcopy(keys))
    return merged


def check_part(shape: Any, value: Any, key: str, faults: list[str]) -> Any:
    """A value as its shape reads it. What is wrong with it goes into `faults`."""
    try:
        if isinstance(shape, Row):
            return _check_row(shape, value, key, faults)
        if isinstance(shape, Keyed):
            return _check_table(shape, value, key, faults)
        return shape(value)
    except Unfit as fault:
        faults.append(f"{key} = {shown(value)} {fault}")
        return None


def _check_row(shape: Row, row: Any, key: str, faults: list[str]) -> list[Any]:
    size = shape.most if shape.fewest == shape.most else f"{shape.fewest} to {shape.most}"
    if not isinstance(row, list | tuple):
        raise Unfit(f"is not a list of {size} entries in [brackets]")
    if not shape.fewest <= len(row) <= shape.most:
        faults.append(f"{key} has {len(row)} entries; it needs {size}")
    return [check_part(shape.cell, cell, f"{key}[{shape.name(n)}]", faults) for n, cell in enumerate(row[: shape.most])]


def _check_table(shape: Keyed, table: Any, key: str, faults: list[str]) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise Unfit(f"is not a table with keys such as {next(iter(shape.cells))}")
    prefix = f"{key}." if key else ""
    cells = {}
    for spelling, value in table.items():
        try:
            name = shape.find(str(spelling))
        except Unfit as fault:
            faults.append(f"{shown(prefix + str(spelling))} {fault}")
            continue
        if name in cells:
            faults.append(f"{prefix}{name} is given twice")
        cells[name] = check_part(shape.cells[name], value, prefix + name, faults)
    faults += [f"{prefix}{name} is missing" for name in shape.cells if name not in cells and name not in shape.optional]
    return {name: cells[name] for name in shape.cells if cells.get(name, False) is not False}


_key_reader = functools.cache(values.choice)


def split_name(dotted: str) -> list[str]:
    """The keys in a dotted name. One with a dot in it is in quotes, and `cards[3]` is `cards.3`."""
    return ["".join(key).strip() for key in _KEY.findall(dotted)]


def read_entries(given: Any, where: str) -> Entries:
    """Those in a `charts` table. A key may be a tuple, which stands for tables within tables."""
    if not isinstance(given, Mapping):
        raise InputError(
            f"{where}: charts = {shown(given)} is not a table of chart entries, as in charts.odds.empty_net = 14; "
            "for a chart file, did you mean rules.charts?"
        )
    faults: list[str] = []
    entries = dict(_entries((), given, faults))
    Problems(f"{where}: {fault}" for fault in faults).check()
    return entries


def _entries(place: Place, value: Any, faults: list[str]) -> Iterator[tuple[Place, Any]]:
    shape = shape_at(place)
    if isinstance(value, Mapping) and isinstance(shape, Keyed | Row):
        for key, inner in value.items():
            try:
                inside = find_place(key if isinstance(key, tuple) else [key], place)
            except InputError as error:
                faults.append(str(error))
            else:
                yield from _entries(inside, inner, faults)
    elif value is False and is_optional(place):
        yield place, False
    else:
        yield place, check_part(shape, value, name_of(place), faults)


def find_place(keys: Sequence[Any], place: Place = ()) -> Place:
    """Where these keys lead, however they are spelt."""
    for key in map(str, keys):
        shape = shape_at(place)
        if not isinstance(shape, Keyed | Row):
            raise InputError(f"{name_of(place)} is a single value, and has no {shown(key)}")
        try:
            place = (*place, shape.find(key))
        except Unfit as fault:
            raise InputError(f"{name_of(place)}: {shown(key)} {fault}") from None
    return place


def shape_at(place: Place) -> Any:
    shape: Any = CHARTS
    for key in place:
        shape = shape.cell if isinstance(shape, Row) else shape.cells[key]
    return shape


def is_optional(place: Place) -> bool:
    above = shape_at(place[:-1])
    return len(place) > 2 and isinstance(above, Keyed) and place[-1] in above.optional


def name_of(place: Place) -> str:
    keys = (shape_at(place[:n]).name(key) if isinstance(key, int) else key for n, key in enumerate(place))
    return ".".join(["charts", *keys])


def put(charts: Charts, place: Place, value: Any) -> None:
    holder: Any = charts
    for depth, key in enumerate(place, 1):
        if isinstance(key, int) and key >= len(holder):
            raise InputError(
                f"there is no {name_of(place[:depth])}, as that list has {len(holder)} entries; "
                "to make it longer, give the whole list"
            )
        if depth < len(place):
            holder = holder[key]
    if value is False:
        holder.pop(place[-1], None)
    else:
        holder[place[-1]] = value


def cells_in(value: Any, place: Place = ()) -> Entries:
    """Every single value in some charts, or in their part at `place`. An optional one that is left out is False."""
    shape = shape_at(place)
    if isinstance(shape, Row):
        inner: Any = enumerate(value)
    elif isinstance(shape, Keyed):
        inner = ((key, value.get(key, False)) for key in shape.cells if key in value or len(place) > 1)
    else:
        return {place: value}
    return {at: cell for key, part in inner for at, cell in cells_in(part, (*place, key)).items()}


def changed_entries(old: Charts, new: Charts) -> dict[str, Any]:
    """By dotted name, the cells that differ. A key whose lists have another length is given whole."""
    entries: dict[str, Any] = {}
    changed = [(table, key) for table in new for key in new[table] if new[table][key] != old[table][key]]
    for table, key in changed:
        before, after = old[table][key], new[table][key]
        was, now = cells_in(before, (table, key)), cells_in(after, (table, key))
        if was.keys() == now.keys():
            entries |= {name_of(place): cell for place, cell in now.items() if cell != was[place]}
        else:
            entries[name_of((table, key))] = dict.fromkeys(before, False) | after if isinstance(after, dict) else after
    return entries


def grid_of(table: str, charts: Charts) -> dict[str, dict[str, tuple[Place, Any]]]:
    """A chart by row and heading, with each cell's place and value. A deck has a row for each card."""
    rows: dict[str, tuple[Place, Any]] = {key: ((table, key), value) for key, value in charts[table].items()}
    if "cards" in rows:
        rows = {str(n + 1): ((table, "cards", n), card) for n, card in enumerate(charts[table]["cards"])}
    return {label: _row_of(*row) for label, row in rows.items()}


def _row_of(place: Place, row: Any) -> dict[str, tuple[Place, Any]]:
    shape = shape_at(place)
    if isinstance(row, list):
        return {shape.name(n): ((*place, n), cell) for n, cell in enumerate(row)}
    if isinstance(row, dict):
        return {key: ((*place, key), row.get(key, False)) for key in shape.cells}
    return {"": (place, row)}


def apart_from_charts(table: Mapping[str, Any], where: str) -> tuple[dict[str, Any], Entries]:
    """A table without its [charts], and the entries that those give."""
    rest = {key: value for key, value in table.items() if key_name(key) != "charts"}
    given = (read_entries(table[key], where) for key in table if key not in rest)
    return rest, {place: value for entries in given for place, value in entries.items()}
