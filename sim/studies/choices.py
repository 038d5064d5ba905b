"""Charts and dials that only some rules read, so that changing them can come to nothing."""

import json
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import PureWindowsPath
from typing import Any

from sim.files.config import parse_assignment
from sim.model.charts import find_place, name_of, split_name
from sim.model.errors import InputError
from sim.model.settings import FILES, key_name
from sim.model.setup import Setup
from sim.model.words import shown

_RANGE = re.compile(r"([+-]?\d{1,18})\s*\.\.\s*([+-]?\d{1,18})\s*(?::\s*([+-]?\d{1,18}))?", re.ASCII)
_PIECE = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|.""", re.DOTALL)
_OF_THE_WHOLE_STUDY = ("seasons", "out", "detail", "format", "variants")

_BY_CHART = {"shootout": "chart", "penalty_shot": "chart"}
# Each is read only if one of these [rules] settings has this value.
READ_ONLY_WITH: dict[str, Mapping[str, object]] = {
    "charts.net_approach": _BY_CHART,
    "charts.outcome": _BY_CHART,
    "charts.odds.empty_net": {"pull_goalie": True},
    "charts.odds.big_save": {"goalie_form": True},
    "charts.injury_length": {"injuries": True},
    "charts.injury_rating": {"injuries": True},
    "charts.injured_position": {"injuries": True},
    "charts.power_play": {"two_units": False},
    "charts.two_unit_power_play": {"two_units": True},
    "charts.shifts": {"shift_chart": True},
    "charts.pull_goalie": {"pull_goalie_chart": True},
    "charts.absence": {"long_absences": True},
    "rules.pull_goalie_chart": {"pull_goalie": True},
    "rules.dump_in": {"play_for_the_point": True},
    "rules.pull_goalie_cards": {"pull_goalie": True},
    "rules.play_for_the_point_cards": {"play_for_the_point": True},
}


def spelt_as_ours(name: str, argument: str) -> str:
    """A dotted name in the spelling of the manual."""
    first, *rest = split_name(str(name)) or [""]
    if key_name(first) in _OF_THE_WHOLE_STUDY:
        raise InputError(f"{argument} {shown(name)}: that is not a rule of the game, and cannot change from try to try")
    return name_of(find_place(rest)) if key_name(first) == "charts" else ".".join(map(key_name, [first, *rest]))


def check_apart(names: Sequence[str], argument: str) -> None:
    """No name may be another, or a part of another."""
    for number, name in enumerate(names):
        for earlier in names[:number]:
            if f"{name}.".startswith(f"{earlier}.") or earlier.startswith(f"{name}."):
                raise InputError(f"{argument} names both {earlier} and {name}; give each setting once")


def read_values(name: str, given: Any, argument: str, most: int) -> list[Any]:
    """From a list, or from text such as "base,chart" or "0..12:4". Each is as JSON would hold it."""
    if isinstance(given, Mapping) or not isinstance(given, Iterable):
        raise InputError(f"{argument} {name}: {shown(given)} is not a list of values, or text such as '0..12:4'")
    each = (value for item in _items(given) for value in _in(name, item, argument)) if isinstance(given, str) else given
    values = list(islice(each, most + 1))
    if not 0 < len(values) <= most:
        raise InputError(
            f"{argument} {name} has {f'more than {most:,}' if values else 'no'} values; "
            "give a few, as in base,chart, or a range with a step, as in 0..12:4"
        )
    return [json.loads(text) for text in dict.fromkeys(json.dumps(value, default=_plain) for value in values)]


def _plain(value: Any) -> Any:
    return (
        value.tolist() if hasattr(value, "tolist") else os.fspath(value) if hasattr(value, "__fspath__") else str(value)
    )


def _items(written: str) -> list[str]:
    """What is between the commas, leaving alone those in quotes and brackets."""
    items, depth = [""], 0
    for piece in _PIECE.findall(written):
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        if piece == "," and not depth:
            items.append("")
        else:
            items[-1] += piece
    return [item.strip() for item in items if item.strip()]


def _in(name: str, item: str, argument: str) -> Iterable[Any]:
    if not (found := _RANGE.fullmatch(item)):
        yield parse_assignment(f"{name}={item}")[1]
        return
    first, last, step = int(found[1]), int(found[2]), abs(int(found[3] or 1))
    if not step:
        raise InputError(f"{argument} {name}: {shown(item)} has a step of 0; write it as in 0..12:4")
    yield from range(first, last, step if last >= first else -step)
    yield last


def written(value: Any) -> str:
    """A value as it is typed after --set."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_typed(values: Sequence[Any]) -> str:
    """As `read_values` takes them."""
    is_a_run = len(values) > 2 and all(type(it) is int and it == values[0] + n for n, it in enumerate(values))
    return f"{values[0]}..{values[-1]}" if is_a_run else ",".join(map(written, values))


def labels(name: str, values: Sequence[Any]) -> list[str]:
    """A setting's values for a page, which is shared: a path keeps only as many of its last parts as tell it apart."""
    if key_name(name.rpartition(".")[2]) not in ("league", *FILES):
        return list(map(written, values))
    files = [
        [PureWindowsPath(str(path)).parts for path in (value if isinstance(value, list) else [value])]
        for value in values
    ]
    for kept in range(1, 2 + max((len(parts) for own in files for parts in own), default=0)):
        names = [", ".join("/".join(parts[-kept:]) for parts in own) or "none" for own in files]
        if len(set(names)) == len(names):
            break
    return names


def as_column(values: list[Any]) -> list[Any]:
    """Values as a table holds them: as they are if all are numbers or all are flags, and otherwise as text."""
    kinds = set(map(type, values))
    return values if kinds <= {int, float} or kinds == {bool} else list(map(written, values))


def never_read(names: Collection[str], setups: Iterable[Setup], also_free: Collection[str] = ()) -> list[str]:
    """Those keys of READ_ONLY_WITH that these dotted names are part of, and that none of the setups reads."""
    unread = {key: needs for key, needs in READ_ONLY_WITH.items() if any(f"{n}.".startswith(f"{key}.") for n in names)}
    unread = {key: needs for key, needs in unread.items() if not any(f"rules.{s}" in also_free for s in needs)}
    for setup in setups:
        rules = setup.settings.rules
        unread = {key: needs for key, needs in unread.items() if all(getattr(rules, s) != needs[s] for s in needs)}
    return list(unread)


def why_unread(key: str) -> str:
    """The end of a sentence, with what to do about it."""
    name, value = next(iter(READ_ONLY_WITH[key].items()))
    return f"{key}, which its games never read. Add rules.{name} = {json.dumps(value)}."
