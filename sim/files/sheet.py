"""One table of a league folder: finds its header, reads it by columns, and says where each fault is."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from sim.files.grid import read_grid
from sim.model.errors import InputError, Problems, nearest, shown
from sim.model.values import Reader, Unfit, as_number, plain

_TITLE_ROWS = 50
_NO_FIGURE = {"", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none"}
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?")
_GROUPED_WITH_DECIMAL_COMMA = re.compile(r"-?[1-9]\d{0,2}([. ]\d{3})+(,\d+)?")
_FAULTS_A_ROW = 5


def _key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", plain(heading).casefold())


class Sheet:
    def __init__(self, path: Path, required: Collection[str], most_rows: int, also: Mapping[str, str] | None = None):
        """`also` maps other headings to the column that each stands for where that one is absent."""
        self.path = path
        self._faults: dict[int, list[str]] = {}
        grid = read_grid(path)
        if not grid:
            raise InputError(f"{path} is empty; it needs a header row with {_listed(required)}")
        wanted = {_key(name) for name in [*required, *(also or {}), *(also or {}).values()]}
        at = max(range(min(len(grid), _TITLE_ROWS)), key=lambda n: len(wanted.intersection(map(_key, grid[n][1]))))
        self._header_row, self._header = grid[at]
        self._places: dict[str, list[int]] = {}
        for place, heading in enumerate(self._header):
            self._places.setdefault(_key(heading), []).append(place)
        for heading, name in (also or {}).items():
            if _key(heading) in self._places:
                self._places.setdefault(_key(name), self._places[_key(heading)])
        self._require(required)

        body = [(number, cells) for number, cells in grid[at + 1 :] if cells != self._header]
        if len(body) > most_rows:
            raise InputError(f"{path} has {len(body):,} rows, which is over the limit of {most_rows:,}")
        self.rows = [number for number, _ in body]
        self._cells = [cells for _, cells in body]
        for index, cells in enumerate(self._cells):
            if any(cells[len(self._header) :]):
                self.fault(index, "", "it has more cells than the header; put quotes round a cell with a comma in it")

    def _require(self, required: Collection[str]) -> None:
        if missing := [name for name in required if _key(name) not in self._places]:
            known = set(map(_key, required))
            near = nearest(missing[0], [heading for heading in self._header if _key(heading) not in known], cutoff=0.75)
            hint = f"; should {shown(near[0])} be {missing[0]}?" if near else ""
            raise InputError(f"{self.path}, row {self._header_row}: the header lacks {_listed(missing)}{hint}")

    def texts(self, name: str) -> list[str]:
        """A column as it is written; blanks if there is no such column."""
        columns = [
            [cells[place] if place < len(cells) else "" for cells in self._cells]
            for place in self._places.get(_key(name), [])
        ]
        if any(column != columns[0] for column in columns[1:]):
            raise InputError(f"{self.path}, row {self._header_row}: two columns are called {name}; keep one")
        return columns[0] if columns else [""] * len(self.rows)

    def column(self, name: str, reader: Reader[Any]) -> list[Any]:
        """A column's values, with None for each cell that is at fault."""
        texts = self.texts(name)
        read, faults = {}, {}
        for written in dict.fromkeys(texts):
            try:
                read[written] = reader(written)
            except Unfit as fault:
                faults[written] = f"{shown(written) if written else 'a blank'} {fault}"
        if faults:
            for index, written in enumerate(texts):
                if written in faults:
                    self.fault(index, name, faults[written])
        return list(map(read.get, texts))

    def real(self) -> list[dict[str, float]]:
        """Each row's real_* figures. A column with no number in it is one of the other columns, and is ignored."""
        figures: list[dict[str, float]] = [{} for _ in self.rows]
        for heading in self._header:
            name = re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")
            if name.startswith("real_") and (reader := _figure_reader(set(self.texts(name)))):
                for row, figure in zip(figures, self.column(name, reader), strict=True):
                    if figure is not None:
                        row[name.removeprefix("real_")] = figure
        return figures

    def fault(self, index: int, column: str, message: str) -> None:
        self._faults.setdefault(index, []).append(f", column {column}: {message}" if column else f": {message}")

    def check(self) -> None:
        """Raise every fault found so far, in the order of the rows. No one row may fill the screen."""
        with Problems() as problems:
            for index, faults in sorted(self._faults.items()):
                if len(faults) > 2 * _FAULTS_A_ROW:
                    more = f": {len(faults) - _FAULTS_A_ROW} more cells are wrong; is it a stray row, or shifted?"
                    faults = [*faults[:_FAULTS_A_ROW], more]
                for fault in faults:
                    problems.add(f"{self.path}, row {self.rows[index]}{fault}")


def _listed(names: Collection[str]) -> str:
    more = f" and {len(names) - 8} more" if len(names) > 8 else ""
    return f"the column{'s' * (len(names) > 1)} {', '.join(list(names)[:8])}{more}"


def _figure_reader(column: set[str]) -> Reader[float | None] | None:
    # 2,153 is thousands, unless the column has a comma that can only be a decimal mark.
    decimal_comma = any("," in written and not _GROUPED.fullmatch(written) for written in map(plain, column))
    grouped, marks = (_GROUPED_WITH_DECIMAL_COMMA, "[. ]") if decimal_comma else (_GROUPED, "[, ]")

    def number(written: str) -> float | None:
        written = plain(written)
        figure = as_number(re.sub(marks, "", written) if grouped.fullmatch(written) else written)
        return None if figure is None or abs(figure) > 10**15 else float(figure)

    def read(written: str) -> float | None:
        figure = number(written)
        if figure is None and plain(written).lower() not in _NO_FIGURE:
            raise Unfit("is not a number; leave it blank if it is not known")
        return figure

    return read if any(number(written) is not None for written in column) else None
