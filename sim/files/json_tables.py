"""The tables in a JSON file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sim.model.errors import InputError


def json_grids(text: str, path: Path | str) -> list[list[tuple[int, list[str]]]]:
    """Each list of records in a JSON file, or a record a line, as a table whose rows count from 1."""
    try:
        try:
            document = json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            document = [json.loads(line) for line in text.splitlines() if line.strip()]
        grids = []
        for records in sorted(_record_lists(document), key=len, reverse=True):
            labels = list(dict.fromkeys(label for record in records for label in record))
            rows = [[_json_cell(record.get(label)) for label in labels] for record in records]
            grids.append(list(enumerate([labels, *rows])))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as JSON: {error}") from None
    return grids


def _record_lists(value: Any) -> Iterator[list[dict[str, Any]]]:
    if isinstance(value, list):
        if records := [record for record in value if isinstance(record, dict)]:
            yield records
    elif isinstance(value, dict):
        for inner in value.values():
            yield from _record_lists(inner)


def _json_cell(value: Any) -> str:
    if isinstance(value, dict):  # a name in several languages, or a team with its details
        return _json_cell(value.get("default", value.get("abbrev", value.get("name"))))
    if isinstance(value, list):
        return ", ".join(map(_json_cell, value))
    return "" if value is None else str(value).strip().encode(errors="replace").decode()
