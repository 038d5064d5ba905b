"""Parts of charts by their dotted names, such as charts.odds.empty_net or charts.action_deck.cards.22.home."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sim.model.charts import CHARTS, Keyed, Row, check_part
from sim.model.errors import InputError, Problems, shown
from sim.model.league import Charts
from sim.model.values import Unfit

Place = tuple[Any, ...]  # the keys, and the indexes from 0, that lead to a part of the charts
Entries = dict[Place, Any]  # new values, to be put in in this order; False takes an optional key out

_KEY = re.compile(r"""\s*"([^"]*)"|\s*'([^']*)'|([^.\[\]]+)""")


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
