"""The tables in a JSON file. A record's inner fields become columns such as `homeTeam.score`."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from sim.model.errors import InputError

Record = dict[str, str]
_MOST_COLUMNS = 2000
_SKATERS = ("forwards", "defensemen", "defencemen", "defense")  # lists that are parts of one table


def json_tables(text: str, path: Path | str) -> list[tuple[str, list[list[str]]]]:
    """Each list of records by its name, as a header and rows, the longest first. The file may have a record a line."""
    lists: dict[str, list[Record]] = defaultdict(list)
    try:
        try:
            document = json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            document = [json.loads(line) for line in text.splitlines() if line.strip()]
        _gather(document, "", {}, lists)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as JSON: {error}") from None
    tables = []
    for name, records in sorted(lists.items(), key=lambda item: -len(item[1])):
        labels = list(dict.fromkeys(label for record in records for label in record))[:_MOST_COLUMNS]
        tables.append((name, [labels, *([record.get(label, "") for label in labels] for record in records)]))
    return tables


def _gather(value: Any, name: str, outer: Record, lists: dict[str, list[Record]]) -> None:
    """Adds the records within a value to `lists`. Those of a list inside a record also get its `outer` fields."""
    if records := _records(value):
        for record in records:
            fields = _fields(record)
            lists[name].append(outer | fields)
            # The games of a day share its date, and the players of a team its name.
            prefix = name.rpartition(".")[2] or "team"
            shared = {key if key in ("date", "season") else f"{prefix}.{key}": cell for key, cell in fields.items()}
            _gather_within(record, name, outer | shared, lists)
    elif isinstance(value, dict):
        _gather_within(value, name, outer, lists)


def _gather_within(value: dict[str, Any], name: str, outer: Record, lists: dict[str, list[Record]]) -> None:
    for key, inner in value.items():
        if isinstance(inner, dict | list):
            _gather(inner, f"{name}.{'skaters' if key in _SKATERS else _cell(key)}".lstrip("."), outer, lists)


def _records(value: Any) -> list[dict[str, Any]]:
    """The records in a list, or in one of the other shapes that scripts and pandas save."""
    if isinstance(value, list):
        if value and all(isinstance(row, list) for row in value):  # a header, and then rows
            return [dict(zip(map(_cell, value[0]), row, strict=False)) for row in value[1:]]
        return [record for record in value if isinstance(record, dict)]
    if not isinstance(value, dict) or len(value) < 2:
        return []
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return _records([value["columns"], *value["data"]]) or _records(value["data"])
    if all(isinstance(inner, dict) and inner for inner in value.values()):
        if all(key[-1:].isdigit() and len(inner) > 1 for key, inner in value.items()):  # records by their ids
            return list(value.values())
        if all(row.isdigit() for column in value.values() for row in column):  # columns, each by row number
            return [{key: column.get(row) for key, column in value.items()} for row in next(iter(value.values()))]
    return []


def _fields(record: dict[str, Any], prefix: str = "") -> Record:
    fields: Record = {}
    for key, value in record.items():
        if isinstance(value, dict) and "default" not in value:
            fields |= _fields(value, f"{prefix}{key}.")
        else:
            fields[_cell(prefix + key)] = _cell(value)
    return fields


def _cell(value: Any) -> str:
    if isinstance(value, dict):  # a name in several languages, or one of a list of teams
        return _cell(value.get("default", value.get("abbrev", value.get("name"))))
    if isinstance(value, list):
        return ", ".join(filter(None, map(_cell, value)))
    return "" if value is None else str(value).strip().encode(errors="replace").decode()
