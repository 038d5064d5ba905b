"""Which row of a file is the header, and which rows belong under it."""

import re
from collections.abc import Sequence

from sim.files.grid import Grid
from sim.files.header_words import squeezed
from sim.files.headers import ColumnChoices, Kind, find_candidates
from sim.files.text import Warn

_ROWS_ABOVE_A_HEADER = 50
_A_FIGURE = re.compile(r"^\d|\d[-:/ ,]+\d")  # a number, a date or a score, but not A1 or G/60


def find_header(grid: Grid, kind: Kind, choices: ColumnChoices) -> tuple[int, int]:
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
