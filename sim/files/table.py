"""The one table reader: finds the header in a file, reads by columns, and says where each fault is."""

import datetime
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from sim.files.grid import Grid, read_grids
from sim.files.headers import IGNORE, Choices, Kind, column_option, find_candidates, squeezed, titles_of
from sim.files.numbers import is_blank, number_reader
from sim.files.plan import Column, Notes, Plan, Why
from sim.files.text import Warn
from sim.model.errors import Advice, InputError, Problems
from sim.model.values import Reader, Unfit, or_blank, read_dates, text
from sim.model.words import a_few, nearest, option, shown

_ROWS_ABOVE_A_HEADER = 50
_A_FIGURE = re.compile(r"^\d|\d[-:/ ,]+\d")  # a number, a date or a score, but not A1 or G/60

MAX_NAME = 200
_FAULTS_A_ROW, _LARGEST_FIGURE = 5, 1e9
_MOST_GROUPS = 40  # into which a column of leagues, seasons or stages may divide the rows
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_PLAIN = _FULL_WIDTH | dict.fromkeys([*range(32), *range(127, 160)], ord(" "))


def find_header(grid: Grid, kind: Kind, choices: Choices) -> tuple[int, int]:
    """How many of its kind's needs a grid's header meets, and where it is."""
    best, top = (-1, 0), 0
    for at, (_, cells) in enumerate(grid):
        if _has_figures(cells) and at > 0:
            if best[0] == len(kind.needs) or (kind.ours and at > _ROWS_ABOVE_A_HEADER):
                break
            if not kind.ours:  # further down, goalies may follow skaters under a header of their own
                continue
        keys = {*find_candidates(kind, cells, groups_above(grid, at)), *choices.find(kind, cells).values()}
        if (promise := (sum(need.met_by(keys) for need in kind.needs), len(keys))) > best:
            best, top = promise, at
        if at > _ROWS_ABOVE_A_HEADER and best[0] == len(kind.needs):
            break
    return best[0], top


def groups_above(grid: Grid, top: int) -> list[str]:
    """The row over a header, unless it is a title, which has one cell."""
    return grid[top - 1][1] if top and sum(map(bool, grid[top - 1][1])) > 1 else []


def rows_under(grid: Grid, top: int, kind: Kind, warn: Warn) -> Grid:
    """The rows under this header, wherever it is repeated, but not those under another."""
    header, above = squeezed("".join(grid[top][1])), grid[max(top - _ROWS_ABOVE_A_HEADER, 0) : top]
    titles = {squeezed("".join(cells)) for _, cells in above if not _has_figures(cells)}
    rows, under_ours = [], True
    for number, cells in grid[top + 1 :]:
        text = None if any(cell.isdigit() for cell in cells[:8]) else squeezed("".join(cells))
        if text == header:
            under_ours = True
        elif text is not None and _is_another_header(cells, kind):
            under_ours = False
            if all(need.met_by(find_candidates(kind, cells)) for need in kind.needs):
                warn(f"row {number}: the header changes here, and the rows under it are no part of the {kind.what}.")
        elif under_ours and text not in titles:
            rows.append((number, cells))
    return rows


def _is_another_header(cells: Sequence[str], kind: Kind) -> bool:
    if kind.ours or any(map(_A_FIGURE.search, cells)):
        return False
    return sum(bool(kind.keys_for(cell)) for cell in cells) >= max(3, sum(map(bool, cells)) / 4)


def _has_figures(cells: Sequence[str]) -> bool:
    """Whether this is a row of the body. A header may have a few numbers, as for periods, but is mostly words."""
    figures = sum(cell[:1].isdigit() for cell in cells)
    return figures > 1 and figures >= sum(map(bool, cells)) / 3


@dataclass(frozen=True)
class Table:
    """Reading a column notes its faults and goes on, so that `check` can raise them all at once."""

    kind: Kind
    plan: Plan  # shared by every table that is made from this one
    labels: list[str]  # the headers as written
    columns: dict[str, int]  # where each understood column is, by our name for it
    rows: Grid  # all as wide as the labels
    candidates: dict[str, list[int]] = field(default_factory=dict)  # all whose headers suit each of our names
    chosen: dict[int, str] = field(default_factory=dict)  # the columns that the user has named
    further: dict[int, str] = field(default_factory=dict)  # those with a meaning that an earlier one has too
    picked_by: set[int] = field(default_factory=set)  # those by which the user has picked rows
    unpicked: Grid = field(default_factory=list)
    short_rows: dict[int, int] = field(default_factory=dict)  # the cells in each row that has fewer than the header
    faults: list[tuple[int, str]] = field(default_factory=list)  # each with its row number
    doubted: set[int] = field(default_factory=set)  # the columns that the user has been told are not used

    @property
    def path(self) -> Path:
        return self.plan.path

    def meanings(self) -> dict[int, str]:
        return {column: key for key, column in self.columns.items()} | self.further

    def __contains__(self, key: str) -> bool:
        return key in self.columns

    def texts(self, key: str) -> list[str]:
        """A column's cells, all blank if there is no such column."""
        return self.cells_at(self.columns[key]) if key in self else [""] * len(self.rows)

    def cells_at(self, column: int) -> list[str]:
        return [cells[column] for _, cells in self.rows]

    def sample(self, column: int) -> list[str]:
        """Enough cells from all over a column to judge it by, without blanks."""
        cells = [cells[column] for _, cells in self.rows if not is_blank(cells[column])]
        return cells[:: len(cells) // 200 + 1]

    def other_columns(self) -> list[int]:
        """Those that are not read, and that the user has not spoken of."""
        taken = {*self.meanings(), *self.chosen}
        return [column for column in range(len(self.labels)) if column not in taken]

    def mixes(self, key: str) -> bool:
        """Whether a column has several leagues or seasons that the user has not asked for."""
        return len(set(map(squeezed, self.texts(key))) - {""}) > 1 and self.columns[key] not in self.picked_by

    def grouping_columns(self) -> list[int]:
        """Those that might tell one league, season or stage from another."""
        named = [at for at, key in self.meanings().items() if key in ("league", "season", "stage", "stage_code")]
        unread = [at for at, column in enumerate(self.plan.columns) if not (column.meaning or column.by_user)]
        return [at for at in named + unread if at not in self.picked_by]

    def groups(self, column: int) -> dict[str, set[int]]:
        """The numbers of the rows that have each of a column's cells, if it has a few different ones."""
        groups = defaultdict(set)
        for number, cells in self.rows:
            groups[cells[column]].add(number)
        return groups if 1 < len(groups) <= _MOST_GROUPS else {}

    def title(self, column: int) -> str:
        return titles_of(self.labels)[column]

    def is_unnamed(self, column: int) -> bool:
        """Whether it is not read and has no header, or only what pandas and R put for none."""
        return column in self.other_columns() and bool(re.fullmatch(r"(Unnamed: ?|[XV]|\.+)?\d*", self.labels[column]))

    def with_column(self, key: str, column: int | None) -> "Table":
        """The table with `key` read from this column, or from none, unless the user has said otherwise."""
        if key in self.chosen.values() or column in self.chosen:
            return self
        others = {name: at for name, at in self.columns.items() if name != key and at != column}
        return replace(self, columns=others if column is None else others | {key: column})

    def with_cells(self, key: str, source: str, cells: Iterable[str]) -> "Table":
        """The table with a column that is made from the column `source`, and goes by its header in messages."""
        at = self.columns[key] if key == source else len(self.labels)
        rows = [(n, [*row[:at], cell, *row[at + 1 :]]) for (n, row), cell in zip(self.rows, cells, strict=True)]
        labels = [*self.labels[:at], self.header(source), *self.labels[at + 1 :]]
        return replace(self, labels=labels, rows=rows, columns=self.columns | {key: at})

    def only(self, keep: Iterable[bool], why: Why | None = None, names: Iterable[str] = ()) -> "Table":
        """With a `why`, the other rows go in the plan as left out."""
        rows = list(zip(self.rows, keep, strict=True))
        if why:
            self.plan.leave_out(why, (number for (number, _), kept in rows if not kept), names)
        return replace(self, rows=[row for row, kept in rows if kept])

    def note_columns(self) -> None:
        """Puts the columns in the plan, as they are now read."""
        meanings = self.meanings()
        self.plan.columns = tuple(
            Column(title, meanings.get(at, ""), at in self.chosen, tuple(dict.fromkeys(self.sample(at)))[:3])
            for at, title in enumerate(titles_of(self.labels)[: len(self.plan.columns) or None])
        )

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

    def header(self, key: str) -> str:
        return self.labels[self.columns[key]] if key in self else key

    def label(self, key: str) -> str:
        """How a message names a column: by our name if that is its header, or else by the header in quotes."""
        return key if squeezed(self.header(key)) in (squeezed(key), "") else shown(self.header(key))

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
                if row in self.short_rows and self.short_rows[row] > 1 and len(self.short_rows) < len(self.rows) / 2:
                    messages[-1] += " (the row has fewer cells than the header; is one missing?)"
                problems.add("\n".join(messages))


def read_table(
    path: Path,
    kind: Kind,
    most_rows: int | None = None,
    notes: Notes | None = None,
    choices: Choices | None = None,
) -> Table:
    """The table in a file, without its titles and repeated headers. Refuses one that lacks what its kind needs.

    Doubts go to `notes`, or with none are raised as warnings.
    """
    choices, told = choices or Choices(), notes or Notes()
    grid, top, sheets = _best_grid(path, kind, choices, told)
    plan = Plan(path, kind.what, (*kind.headers, IGNORE), sheets)
    told.plans.append(plan)
    labels = grid[top][1]
    candidates = find_candidates(kind, labels, groups_above(grid, top))
    table = Table(kind, plan, labels, {}, [], candidates, choices.find(kind, labels, final=True))
    _fill(table, rows_under(grid, top, kind, lambda why: told.warn(f"{path}, {why}")), kind)
    for warning in () if notes else told.warnings:
        warnings.warn(Advice(warning), stacklevel=2)
    if most_rows and len(table.rows) > most_rows:
        raise InputError(f"{path} has {len(table.rows):,} rows, which is over the limit of {most_rows:,}")
    table = _picked(table, choices, told)
    _choose_columns(table, kind)
    if notes:
        table.note_columns()
    _check_needs(table, kind)
    table.check()
    if kind.ours:
        _check_no_column_twice(table)
    return table


def _picked(table: Table, choices: Choices, notes: Notes) -> Table:
    for column, wanted in choices.picks(table.labels, table.cells_at).items():
        if wanted:
            table.picked_by.add(column)
            table.unpicked.extend(row for row in table.rows if row[1][column] not in wanted)
            table = table.only((cell in wanted for cell in table.cells_at(column)), Why.NOT_PICKED)
        else:
            title = shown(table.title(column))
            notes.warn(f"No row of {table.path.name} has the {title} that {option('where')} asks for, so all are read.")
    return table


def _best_grid(path: Path, kind: Kind, choices: Choices, notes: Notes) -> tuple[Grid, int, tuple[str, ...]]:
    """Of a file's tables, the first that suits best; where its header is; and the names of all that suit."""
    grids = [(name, grid, *find_header(grid, kind, choices)) for name, grid in read_grids(path, notes.warn) if grid]
    if not grids:
        raise InputError(f"{path} is empty or holds no table; a {kind.what} is needed")
    most_needs = max(needs for *_, needs, _ in grids)
    suitable = [(name, grid, top) for name, grid, needs, top in grids if needs == most_needs]
    # A list inside each record, such as a game's periods, suits only by what it takes from that record.
    outer = tuple(f"{name}." for name, *_ in suitable)
    suitable = [found for found in suitable if not found[0].startswith(outer) and not (found[0] and "." in outer)]
    named = [found for found in suitable if kind.sheet and re.search(kind.sheet, found[0].lower())]
    name, grid, top = (named or suitable)[0]
    return grid, top, (name, *(other for other, *_ in suitable if other != name))


def _choose_columns(table: Table, kind: Kind) -> None:
    """Gives each of our names the likeliest column whose cells bear its header out."""
    table.columns.update({key: column for column, key in table.chosen.items() if key != IGNORE})
    table.further.update({column: key for column, key in table.chosen.items() if key in kind.repeats})
    needed = {key for need in kind.needs for way in need.ways for key in way.split("+")}

    def borne_out(key: str, column: int) -> bool:
        if key not in kind.checks or (kind.ours and squeezed(table.labels[column]) == squeezed(key)):
            return True
        return bool(cells := table.sample(column)) and kind.checks[key](cells)

    def last_resort(key: str, column: int) -> bool:
        """An empty column does no harm, and a needed one has its bad cells named."""
        lacking = any(not need.met_by(table.columns) for need in kind.needs)
        return not table.sample(column) or (key in needed and lacking)

    for suits in (borne_out, last_resort):
        for key, columns in table.candidates.items():
            free = (column for column in columns if column in table.other_columns() and suits(key, column))
            if key not in table and (column := next(free, None)) is not None:
                table.columns[key] = column
    for key in kind.repeats:
        free = (column for column in table.candidates.get(key, ()) if column in table.other_columns())
        table.further.update({column: key for column in free if borne_out(key, column)})


def _check_needs(table: Table, kind: Kind) -> None:
    if not (missing := [need for need in kind.needs if not need.met_by(table.columns)]):
        return
    names, hint = [need.what for need in missing], ""
    others = [table.labels[column] for column in table.other_columns() if table.labels[column]]
    if near := nearest(names[0], others, cutoff=0.75):
        hint = f"; should {shown(near[0])} be {names[0]}?"
    elif others and not kind.ours:
        advice = column_option({"HEADER": missing[0].ways[0]})
        hint = f". If one of {a_few(map(shown, others), 12)} is that, say so with {advice}"
    if len(names) > 8:
        names[8:] = [f"{len(names) - 8} more"]
    lacking = ", nor for ".join(names)
    raise InputError(f"{table.path} cannot serve as the {kind.what}: it has no column for {lacking}{hint}")


def _check_no_column_twice(table: Table) -> None:
    keys = {squeezed(key): key for key in table.columns if squeezed(table.header(key)) == squeezed(key)}
    for column in table.other_columns():
        if (key := keys.get(squeezed(table.labels[column]))) and table.cells_at(column) != table.texts(key):
            raise InputError(f"{table.path}: two columns are called {key}; keep one")


def _fill(table: Table, body: Grid, kind: Kind) -> None:
    width = len(table.labels)
    for number, cells in body:
        kept = cells[:width] if kind.ours else [_tidy(cell) for cell in cells[:width]]
        table.rows.append((number, kept + [""] * (width - len(cells))))
        if len(cells) < width:
            table.short_rows[number] = len(cells)
        elif any(cells[width:]) and sum(map(bool, cells)) > width / 2:
            advice = "put quotes round any cell that holds the separator"
            table.fault(-1, "", f"{len(cells)} cells under {width} headers; {advice}")


def _tidy(cell: str) -> str:
    cell = " ".join((cell if cell.isascii() and cell.isprintable() else cell.translate(_PLAIN)).split())
    return "" if is_blank(cell) and cell not in ("Na", "Nan") else cell  # those two are names


def warn_not_read(table: Table, meanings: Mapping[int, str], notes: Notes, why: str = "") -> None:
    """Says how to have some columns read, if their cells can be read so."""
    table.doubted.update(meanings)
    titles = {table.title(column): key for column, key in meanings.items()}
    why = why or f"looks like {a_few(titles.values()).replace('_', ' ')}"
    advice = f" To use it, make the league with {column_option(titles)}."
    if table.kind.ours:
        advice = f" To use it, change its header to {a_few(titles.values())}."
    readable = all(table.kind.checks[key](table.sample(column)) for column, key in meanings.items())
    notes.warn(f"Column {a_few(map(shown, titles))} of {table.path.name} {why}, and is not used.{advice * readable}")


def pick_one(table: Table, column: int, what: str, may_be_one: bool = True) -> InputError:
    """The refusal of a table that holds several of `what`, which a column tells apart."""
    title, cells = table.title(column), Counter(filter(None, table.cells_at(column)))
    return InputError(
        f"{table.path} holds several {what}: column {shown(title)} has {a_few(map(shown, cells), 12)}. "
        f"Pick one, as with {option('where', {title: max(cells, key=cells.__getitem__)})}"
        + f"; or, if they belong together, add {column_option({title: IGNORE})}"
        * may_be_one
    )
