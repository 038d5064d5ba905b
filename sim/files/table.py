"""The one table reader: finds the header in a file, reads by columns, and says where each fault is."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from sim.files.grid import Grid, read_grids
from sim.files.headers import Kind, find_columns, squeezed
from sim.files.numbers import is_blank, number_reader
from sim.model.dates import read_dates
from sim.model.errors import InputError, Problems, nearest, shown
from sim.model.values import Reader, Unfit, or_blank, text

MAX_NAME = 200
_ROWS_ABOVE_A_HEADER, _FAULTS_A_ROW, _LARGEST_FIGURE = 50, 5, 1e9
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], ord(" "))


@dataclass(frozen=True)
class Table:
    """Reading a column notes its faults and goes on, so that `check` can raise them all at once."""

    path: Path
    labels: list[str]  # the headers as written
    columns: dict[str, int]  # where each understood column is, by our name for it
    rows: Grid  # all as wide as the labels
    faults: list[tuple[int, str]] = field(default_factory=list)  # each with its row number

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

    def column(self, key: str, reader: Reader[Any]) -> list[Any]:
        """A column's values, with None for each cell that is at fault."""
        cells = self.texts(key)
        values, unfit = {}, {}
        for cell in set(cells):
            try:
                values[cell] = reader(cell)
            except Unfit as fault:
                unfit[cell] = f"{shown(cell) if cell else 'a blank'} {fault}"
        for index, cell in enumerate(cells if unfit else ()):
            if cell in unfit:
                self.fault(index, key, unfit[cell])
        return list(map(values.get, cells))

    def names(self, key: str, longest: int = MAX_NAME) -> list[str]:
        """A column of text that may be blank."""
        return [name or "" for name in self.column(key, or_blank(text(longest), ""))]

    def numbers(
        self, key: str, reader: Reader[float | None] | None = None, *, whole: bool = True, signed: bool = False
    ) -> list[float | None]:
        """A column of counts, or of other numbers, with None for a blank."""
        number = reader or number_reader(self.texts(key), decimal_marks="" if whole else ".,")

        def read(cell: str) -> float | None:
            value = number(cell)
            if value and ((whole and value % 1) or (value < 0 and not signed) or abs(value) > _LARGEST_FIGURE):
                raise Unfit(f"is not a {'whole ' * whole}number {'within' if signed else 'from 0 to'} a billion")
            return value

        return self.column(key, read)

    def dates(self, key: str) -> list[datetime.date | None]:
        cells = ["" if is_blank(cell) else cell for cell in self.texts(key)]
        return read_dates(cells, f"{self.path}, column {self.label(key)}", [number for number, _ in self.rows])

    def label(self, key: str) -> str:
        """How a message names a column: by our name if that is its header, or else by the header in quotes."""
        label = self.labels[self.columns[key]] if key in self else key
        return key if squeezed(label) in (squeezed(key), "") else shown(label)

    def where(self, index: int, key: str = "") -> str:
        return f"{self.path}, row {self.rows[index][0]}" + (f", column {self.label(key)}" if key else "")

    def fault(self, index: int, key: str, message: str) -> None:
        self.faults.append((self.rows[index][0], f"{self.where(index, key)}: {message}"))

    def check(self) -> None:
        """Raise every fault found so far, in the order of the rows. No one row may fill the screen."""
        with Problems() as problems:
            for row, faults in groupby(sorted(self.faults, key=lambda fault: fault[0]), lambda fault: fault[0]):
                messages = [message for _, message in faults]
                if len(messages) > 2 * _FAULTS_A_ROW:
                    more = f"{len(messages) - _FAULTS_A_ROW} more cells are wrong; is it a stray row, or shifted?"
                    messages[_FAULTS_A_ROW:] = [f"{self.path}, row {row}: {more}"]
                problems.add("\n".join(messages))


def read_table(path: Path, kind: Kind, most_rows: int | None = None) -> Table:
    """The table in a file, without its titles and repeated headers. Refuses one that lacks what its kind needs."""
    headers = [(grid, top) for grid in read_grids(path) for top in range(min(len(grid), _ROWS_ABOVE_A_HEADER))]
    if not headers:
        raise InputError(f"{path} is empty or holds no table; a {kind.what} is needed")

    def promise(header: tuple[Grid, int]) -> tuple[int, int]:
        columns = find_columns(kind, header[0][header[1]][1])
        return sum(need.met_by(columns) for need in kind.needs), len(columns)

    grid, top = max(headers, key=promise)
    labels = grid[top][1]
    above = grid[top - 1][1] if top and sum(map(bool, grid[top - 1][1])) > 1 else []
    table = Table(path, labels, find_columns(kind, labels, above), [])
    _check_needs(table, kind)
    _fill(table, grid[top + 1 :], {squeezed("".join(cells)) for _, cells in grid[: top + 1]}, kind)
    if most_rows and len(table.rows) > most_rows:
        raise InputError(f"{path} has {len(table.rows):,} rows, which is over the limit of {most_rows:,}")
    if kind.ours:
        _check_no_column_twice(table)
    return table


def _check_needs(table: Table, kind: Kind) -> None:
    if missing := [need.what for need in kind.needs if not need.met_by(table.columns)]:
        near = nearest(missing[0], [table.labels[column] for column in table.other_columns()], cutoff=0.75)
        raise InputError(
            f"{table.path} cannot serve as the {kind.what}: it has no column for {', nor for '.join(missing[:8])}"
            + (f", nor for {len(missing) - 8} more" if len(missing) > 8 else "")
            + (f"; should {shown(near[0])} be {missing[0]}?" if near else "")
        )


def _check_no_column_twice(table: Table) -> None:
    keys = {squeezed(table.labels[column]): key for key, column in table.columns.items()}
    for column in table.other_columns():
        if (key := keys.get(squeezed(table.labels[column]))) and table.cells_at(column) != table.texts(key):
            raise InputError(f"{table.path}: two columns are called {table.label(key)}; keep one")


def _fill(table: Table, body: Grid, headings: set[str], kind: Kind) -> None:
    width = len(table.labels)
    with Problems() as problems:
        for number, cells in body:
            if any(cells[width:]) and sum(map(bool, cells)) > width / 2:
                problems.add(
                    f"{table.path}, row {number}: {len(cells)} cells under {width} headers; "
                    "put quotes round any cell that holds the separator"
                )
            elif any(cell.isdigit() for cell in cells[:8]) or squeezed("".join(cells)) not in headings:
                kept = cells[:width] if kind.ours else [_tidy(cell) for cell in cells[:width]]
                table.rows.append((number, kept + [""] * (width - len(cells))))


def _tidy(cell: str) -> str:
    if not (cell.isascii() and cell.isprintable()):
        cell = cell.translate(_FULL_WIDTH | _CONTROLS)
    cell = " ".join(cell.split())
    return "" if is_blank(cell) and cell not in ("Na", "Nan") else cell  # those two are names
