"""How two setups differ: for comparing variants, and for refusing to resume a run with other inputs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sim.model.house import house_files
from sim.model.league import Fixture, League
from sim.model.setup import Setup

_PATHS = ("league", "out", "rules.charts", "rules.house")
_MOST_LISTED = 10


class Difference(NamedTuple):
    key: str
    old: Any
    new: Any


def differences(a: Setup, b: Setup) -> list[Difference]:
    """Every setting, chart key and part of the league in which `b` is not `a`. Where a file is does not count."""
    settings = _changes(flat(a.settings.model_dump(mode="json")), flat(b.settings.model_dump(mode="json")))
    found = [change for change in settings if change.key not in _PATHS]
    for table, keys in a.charts.items():
        found += _changes(keys, b.charts[table], f"charts.{table}.")
    found += _rule_changes(a, b)
    return found + list(_league_changes(a.source, b.source))


def _rule_changes(a: Setup, b: Setup) -> list[Difference]:
    old, new = ([file.file_name for file in setup.house] for setup in (a, b))
    if old != new:
        return [Difference("rules.house", ", ".join(old) or "none", ", ".join(new) or "none")]
    was, now = house_files(a.house), house_files(b.house)
    return [Difference(name, "one text", "another") for name in now if was.get(name) != now[name]]


def flat(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Tables within tables, by dotted names."""
    found: dict[str, Any] = {}
    for key, value in table.items():
        found |= flat(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {prefix + key: value}
    return found


def _changes(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = "") -> list[Difference]:
    keys = {**old, **new}
    return [Difference(prefix + key, old.get(key), new.get(key)) for key in keys if old.get(key) != new.get(key)]


def _league_changes(a: League, b: League) -> Iterator[Difference]:
    for key in ("name", "season_games", "forwards", "defensemen"):
        yield from _changes({key: getattr(a, key)}, {key: getattr(b, key)}, "league.")
    for key, noun in (("teams", "teams"), ("skaters", "skaters"), ("goalies", "goalies"), ("schedule", "games")):
        old, new = getattr(a, key), getattr(b, key)
        if len(old) != len(new):
            yield Difference(f"league.{key}", f"{len(old):,} {noun}", f"{len(new):,} {noun}")
        elif rows := [row for row in range(len(old)) if old[row] != new[row]]:
            cells = [cell for row in rows[: _MOST_LISTED + 1] for cell in _row_changes(key, row, old, new)]
            summary = Difference(f"league.{key}", f"{len(old):,} {noun}", f"{len(rows):,} of them changed")
            yield from cells if len(cells) <= _MOST_LISTED else [summary]


def _row_changes(key: str, row: int, old: Sequence[Any], new: Sequence[Any]) -> list[Difference]:
    label = row + 1 if isinstance(old[row], Fixture) else old[row].name
    was, now = (flat(vars(rows[row]) | {"own": {}}) for rows in (old, new))
    return _changes(was, now, f"league.{key}[{label}].")
