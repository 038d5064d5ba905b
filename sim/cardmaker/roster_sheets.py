"""Reads a draft's rosters from every sheet of a file, in the ways that people lay them out."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from sim.files.grid import Grid, read_grids
from sim.files.headers import squeezed
from sim.model.errors import InputError
from sim.model.league import MAX_PLAYERS_A_TEAM, MAX_TEAMS
from sim.model.rosters import FEWEST
from sim.model.words import shown

HEADINGS = {  # the most telling first
    "team": ("team", "teamname", "club", "owner", "manager", "gm", "draftedby"),
    "player": ("player", "players", "playername", "name"),
    "source": ("from", "season", "year", "league"),
}
_MEANINGS = {word: meaning for meaning, words in HEADINGS.items() for word in words}
# What a list of names has beside it or within it: numbers, positions and the heads of its parts.
_LABEL = re.compile(
    r"((forward|defen[sc]e(m[ae]n)?|goalie|goaltender|cent(er|re)|wing|bench|spare|round)s?|[lr]?[wd]|[cfg])?"
)
_A_ROSTER = sum(FEWEST.values())
MOST_NAMES = MAX_TEAMS * MAX_PLAYERS_A_TEAM
MOST_CELLS = 50_000  # that differ, and hold words

Place = tuple[int, int]  # a row's number, and a column from 0


class Pick(NamedTuple):
    team: str
    player: str
    source: str  # a word that tells two cards of one name apart, or blank
    sheet: str
    where: str


def read_picks(
    path: Path, is_player: Callable[[str], bool], tell: Callable[[str], None]
) -> tuple[list[Pick], list[Pick]]:
    """The picks, and the players whom the file names under no team."""
    grids = read_grids(path)
    if len({cell for _, grid in grids for _, cells in grid for cell in cells if not cell[:1].isdigit()}) > MOST_CELLS:
        raise InputError(f"{path} is over the limit of {MOST_CELLS:,} different names and other words")
    sheets = [
        _Sheet(grid, name, f"{path}, sheet {shown(name)}" if len(grids) > 1 else str(path), is_player)
        for name, grid in grids
    ]
    found = [pick for sheet in sheets for pick in sheet.picks.values()]
    if len(found) > MOST_NAMES:
        raise InputError(f"{path} lists {len(found):,} players; the limit for a league is {MOST_NAMES:,}")
    if len(sheets) > 1 and not any(pick.team for pick in found):
        found = [pick._replace(team=pick.sheet) for pick in found]
    if not any(pick.team for pick in found):
        layouts = "the columns Team and Player, a column for each team under its name, or a sheet for each team"
        raise InputError(f"{path} lists no players of these leagues under a team; it needs {layouts}")
    strays = [stray for sheet in sheets for stray in sheet.strays()]
    for sheet in sheets:
        if not sheet.picks:
            tell(f"{sheet.where} has no roster of these leagues' players, and is left out")
    if teamless := next((pick for pick in found if not pick.team and not is_player(pick.player)), None):
        raise InputError(f"{teamless.where}: {shown(teamless.player)} is under no team, and is nobody's name")
    return [pick for pick in found if pick.team], [pick for pick in found if not pick.team] + strays


@dataclass
class _Block:
    """A column of players, and those that say more of them."""

    player: int
    team: int | None = None
    source: int | None = None
    name: str = ""  # the team of the rows that give none: the last one named, or the title above


class _Sheet:
    """`picks` are by their places. One that the sheet gives no team has a blank one."""

    def __init__(self, grid: Grid, name: str, where: str, is_player: Callable[[str], bool]) -> None:
        self.name, self.where, self._is_player = name, where, is_player
        self._rows = {number: {at: cell for at, cell in enumerate(cells) if cell} for number, cells in grid}
        self._columns: dict[int, dict[int, str]] = defaultdict(dict)
        for number, cells in self._rows.items():
            for column, cell in cells.items():
                self._columns[column][number] = cell
        self.picks: dict[Place, Pick] = {}
        self._team_names: set[str] = set()
        headed = {number: blocks for number, cells in self._rows.items() if (blocks := _headed_blocks(cells))}
        if headed:
            self._read_blocks(headed, [])
        elif bare := self._bare_blocks():
            self._read_blocks({}, bare)
        else:
            self._read_lists()
        by_team_column = any(block.team is not None for blocks in headed.values() for block in blocks)
        if not by_team_column and not any(is_player(pick.player) for pick in self.picks.values()):
            self.picks = {}

    def strays(self) -> Iterator[Pick]:
        """The cells that were not read, and name a player. A lone word is more often a note or an owner."""
        for number, cells in self._rows.items():
            for column, cell in cells.items():
                unread = (number, column) not in self.picks and cell not in self._team_names
                if unread and (self._is_whole_name(cell) or (column in self._lists and self._is_player(cell))):
                    yield self._pick("", (number, column))

    def _is_whole_name(self, cell: str) -> bool:
        return bool(re.search(r"\w[\s,.]+\w", cell)) and self._is_player(cell)

    @cached_property
    def _lists(self) -> set[int]:
        """The columns that name enough players for a team."""
        names = {column: {c for c in cells.values() if not _is_label(c)} for column, cells in self._columns.items()}
        return {column for column, cells in names.items() if sum(map(self._is_player, cells)) >= _A_ROSTER}

    def _pick(self, team: str, place: Place, source: str = "") -> Pick:
        where = f"{self.where}, row {place[0]}" + ("" if team else f", column {place[1] + 1}")
        return Pick(team, self._rows[place[0]][place[1]], source, self.name, where)

    def _bare_blocks(self) -> list[_Block]:
        """With no headings: a column of players, and on its left one of a few teams."""
        blocks = []
        for column, cells in self._columns.items():
            teams, names = set(self._columns.get(column - 1, {}).values()), list(cells.values())
            positions = all(_is_label(team) and not team.isdigit() for team in teams)
            untitled = len(self._columns) == 2 or self._is_whole_name(names[0])
            if untitled and not positions and 2 * len(teams) < len(set(names)):
                blocks.append(_Block(column, column - 1))
        return blocks

    def _read_blocks(self, headed: dict[int, list[_Block]], blocks: list[_Block]) -> None:
        """A row for each player. A block runs until other headings stand in its columns."""
        above = None
        for number, cells in self._rows.items():
            new = headed.get(number, [])
            for block in new:
                if block.team is None and above is not None:
                    block.name = self._title(above, block.player, blocks)
            covered = {column for block in new for column in (block.player, block.team)} - {None}
            blocks = [block for block in blocks if covered.isdisjoint((block.player, block.team))]
            for block in blocks:
                block.name = cells.get(block.team, block.name) if block.team is not None else block.name
                self._team_names.add(block.name)
                if block.player in cells:
                    source = cells.get(block.source, "") if block.source is not None else ""
                    self.picks[number, block.player] = self._pick(block.name, (number, block.player), source)
            blocks, above = blocks + new, number

    def _title(self, number: int, column: int, earlier: list[_Block]) -> str:
        """The team that is named in the row above a heading, over it or just to its left."""
        at = column if column in self._rows[number] or column - 1 in self._lists else column - 1
        title = self._rows[number].get(at, "")
        if self._is_whole_name(title):
            return next((block.name for block in earlier if block.player == column), "")
        self.picks.pop((number, at), None)
        return title

    def _read_lists(self) -> None:
        """A column for each team, under its name."""
        lists = {
            column: cells
            for column, cells in sorted(self._columns.items())
            if not all(map(_is_label, list(cells.values())[1:]))
        }
        for column, cells in lists.items():
            if column - 1 in self._columns and column - 1 not in lists:  # a name may stand over the numbers beside it
                first, name = next(iter(self._columns[column - 1].items()))
                if first < min(cells):
                    lists[column] = {first: name} | cells
        is_name = self._is_whole_name if len(lists) > 1 else self._is_player
        heads = {
            column: [number for number, _ in takewhile(lambda entry: not is_name(entry[1]), cells.items())]
            for column, cells in lists.items()
        }
        # Above the row that has the most teams' names, there are only captions.
        across = Counter(number for numbers in heads.values() for number in numbers)
        for column, cells in lists.items():
            top = max(heads[column], key=across.__getitem__, default=None)
            if top is not None and (column in self._lists or across[top] > 1 or len(lists) == 1):
                self._read_list(column, cells[top], [number for number in cells if number > top])
            elif column in self._lists:
                self._read_list(column, "", list(cells))

    def _read_list(self, column: int, team: str, numbers: list[int]) -> None:
        """Between two whole rosters, and after a gap, what is nobody's name is the next team's."""
        cells, start = self._columns[column], 0
        in_full = 2 * sum(map(self._is_whole_name, cells.values())) > len(cells)
        is_name = self._is_whole_name if in_full else self._is_player
        for place, number in enumerate(numbers):
            cell = cells[number]
            between = number - 1 not in cells and start + _A_ROSTER <= place < len(numbers) - _A_ROSTER
            if between and not is_name(cell) and (cell.isdigit() or not _is_label(cell)):
                team, start = cell, place + 1
            elif not _is_label(cell):
                self.picks[number, column] = self._pick(team, (number, column))
            self._team_names.add(team)


def _is_label(cell: str) -> bool:
    return all(_LABEL.fullmatch(word) for word in re.split(r"[\W\d]+", cell.casefold()))


def _headed_blocks(cells: dict[int, str]) -> list[_Block]:
    """A gap, or a heading that comes again, starts another block. One with no team has that of the block before."""
    groups: list[dict[str, int]] = [{}]
    for column, cell in cells.items():
        if (word := squeezed(cell).rstrip("0123456789")) in _MEANINGS:
            is_whole = {"team", "player"} <= {_MEANINGS[each] for each in groups[-1]}
            if word in groups[-1] or (is_whole and column - 1 not in cells and _MEANINGS[word] != "source"):
                groups.append({})
            groups[-1][word] = column
    blocks: list[_Block] = []
    for group in groups:
        team, player, source = (next((group[w] for w in words if w in group), None) for words in HEADINGS.values())
        if player is not None:
            blocks.append(_Block(player, blocks[-1].team if team is None and blocks else team, source))
    return blocks
