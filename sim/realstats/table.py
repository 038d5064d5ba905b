"""Finds the table in a CSV, xlsx or JSON file, under whatever titles and headers it has."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.files.cards import MAX_NAME
from sim.files.grid import Grid, read_grid, read_text
from sim.model.errors import InputError, Problems, shown
from sim.realstats.headers import Kind, find_columns, plain
from sim.realstats.numbers import CellReader, is_blank, number_reader

_ROWS_ABOVE_A_HEADER = 30
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], ord(" "))


@dataclass(frozen=True)
class Table:
    path: Path
    labels: list[str]  # the headers as written
    columns: dict[str, int]  # where each understood column is
    rows: Grid  # all as wide as the labels

    def __contains__(self, key: str) -> bool:
        return key in self.columns

    def texts(self, key: str) -> list[str]:
        """A column's cells, all blank if there is no such column."""
        return self.cells_at(self.columns[key]) if key in self else [""] * len(self.rows)

    def cells_at(self, column: int) -> list[str]:
        return [cells[column] for _, cells in self.rows]

    def other_columns(self) -> list[int]:
        return [column for column in range(len(self.labels)) if column not in self.columns.values()]

    def only(self, keep: Iterable[bool]) -> "Table":
        return replace(self, rows=[row for row, kept in zip(self.rows, keep, strict=True) if kept])

    def where(self, index: int, key: str | None = None) -> str:
        column = f", column {shown(self.labels[self.columns[key]])}" if key in self.columns else ""
        return f"{self.path}, row {self.rows[index][0]}{column}"

    def check_names(self, *keys: str, longest: int = MAX_NAME) -> None:
        """Refuses text that a league's own files could not hold."""
        with Problems() as problems:
            for key in keys:
                for index, cell in enumerate(self.texts(key)):
                    if len(cell) > longest:
                        problems.add(f"{self.where(index, key)}: {shown(cell)} is over {longest} characters long")

    def numbers(
        self, key: str, problems: Problems, reader: CellReader | None = None, *, whole: bool = True, least: float = 0
    ) -> list[float | None]:
        """A column of counts, or of other numbers, with None for a blank."""
        cells = self.texts(key)
        reader = reader or number_reader(cells, small=not whole)
        values: dict[str, float | None] = {}
        for cell in set(cells):
            try:
                value = reader(cell)
            except ValueError:
                continue
            if value is None or (value >= least and (value.is_integer() or not whole)):
                values[cell] = value
        right = ("a whole number" if whole else "a number") + (", 0 or more" if least == 0 else "")
        for index, cell in enumerate(cells):
            if cell not in values:
                problems.add(f"{self.where(index, key)}: {shown(cell)} should be {right}")
        return [values.get(cell) for cell in cells]


def read_table(path: Path, kind: Kind) -> Table:
    """The table in a file, without repeated headers. Refuses one that lacks what its kind needs."""
    grids = _json_grids(path) if _is_json(path) else [read_grid(path)]
    headers = [(grid, top) for grid in grids for top in range(min(len(grid), _ROWS_ABOVE_A_HEADER))]
    if not headers:
        raise InputError(f"{path} holds no table; a {kind.what} is needed")

    def promise(header: tuple[Grid, int]) -> tuple[int, int]:
        columns = find_columns(kind.headers, header[0][header[1]][1])
        return sum(need.met_by(columns) for need in kind.needs), len(columns)

    grid, top = max(headers, key=promise)
    labels = grid[top][1]
    above = grid[top - 1][1] if top and sum(map(bool, grid[top - 1][1])) > 1 else []
    columns = find_columns(kind.headers, labels, above)
    if missing := [need.what for need in kind.needs if not need.met_by(columns)]:
        raise InputError(f"{path} cannot serve as the {kind.what}: it has no column for {', nor for '.join(missing)}")
    return Table(path, labels, columns, _body(path, grid[top + 1 :], labels, [row for _, row in grid[: top + 1]]))


def _body(path: Path, grid: Grid, labels: list[str], heading: list[list[str]]) -> Grid:
    width = len(labels)
    repeats = {plain("".join(row)) for row in heading}
    rows = []
    with Problems() as problems:
        for number, cells in grid:
            if any(cells[width:]) and sum(map(bool, cells)) > width / 2:
                problems.add(
                    f"{path}, row {number}: {len(cells)} cells under {width} headers; "
                    "put quotes round any cell that holds the separator"
                )
            elif not any(cell.isdigit() for cell in cells[:8]) and plain("".join(cells)) in repeats:
                continue
            rows.append((number, [_tidy(cell) for cell in cells[:width]] + [""] * (width - len(cells))))
    return rows


def _tidy(cell: str) -> str:
    if not (cell.isascii() and cell.isprintable()):
        cell = cell.translate(_FULL_WIDTH | _CONTROLS)
    cell = " ".join(cell.split())
    return "" if is_blank(cell) and cell not in ("Na", "Nan") else cell  # those two are names


def _is_json(path: Path) -> bool:
    try:
        text = read_text(path)
        return path.suffix.lower() == ".json" or bool(re.match(r"\s*(\{|\[\s*[{\]])", text))
    except InputError:
        return False  # a workbook, or something that read_grid will explain


def _json_grids(path: Path) -> list[Grid]:
    """Each list of records in a JSON file, or a record a line, as a table whose rows count from 1."""
    text = read_text(path).strip()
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
