"""The settings, as a reader of a report needs them."""

import json
from collections.abc import Iterable, Mapping
from pathlib import PureWindowsPath
from typing import Any

PATHS = ("league", "charts")


def listed(settings: Mapping[str, Any]) -> dict[str, list[tuple[str, str]]]:
    """Names and values under three headings."""
    top = {name: value for name, value in settings.items() if name not in ("season", "rules", "out")}
    return {"Run": _flat(top), "Season": _flat(settings["season"]), "Rules": _flat(settings["rules"])}


def _flat(table: Mapping[str, Any], prefix: str = "") -> list[tuple[str, str]]:
    rows = []
    for name, value in table.items():
        if isinstance(value, Mapping):
            rows += _flat(value, f"{prefix}{name}.")
        elif name == "moves":
            rows += [("move", f"{move['player']} to {move['to']}") for move in value]
        elif name == "house":
            rows += [("house rule", PureWindowsPath(path).name) for path in value]
        elif value is not None:
            rows.append((prefix + name, _as_text(name, value)))
    return rows


def without_folders(difference: str) -> str:
    """Such as "league: a → b", from the same with whole paths."""
    name, _, change = difference.partition(": ")
    return (
        f"{name}: {' → '.join(_as_text(name, side) for side in change.split(' → '))}" if name in PATHS else difference
    )


def to_be_mailed(notes: Iterable[str]) -> list[str]:
    """The same notes, with each rule file cut to its name."""
    parted = (note.partition("House rules: ") for note in notes)
    return [who + said + ", ".join(PureWindowsPath(p).name for p in paths.split(", ")) for who, said, paths in parted]


def _as_text(name: str, value: Any) -> str:
    """A report is mailed to others, so a path is cut to its last part."""
    if name in PATHS:
        return PureWindowsPath(value).name or str(value)  # it takes either kind of slash
    return value if isinstance(value, str) else json.dumps(value)
