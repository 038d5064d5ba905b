"""Reads a draft's rosters: teams and players' names, as people type them."""

from pathlib import Path
from typing import NamedTuple

from sim.files.grid import Grid, read_grids
from sim.files.header_words import squeezed
from sim.model.errors import InputError

HEADINGS = {
    "team": ("team", "teamname", "club", "owner", "manager", "gm", "draftedby"),
    "player": ("player", "players", "playername", "name"),
    "source": ("from", "season", "year", "league"),
}


class Pick(NamedTuple):
    team: str
    player: str
    source: str  # a word that tells two cards of one name apart, or blank
    where: str


def read_picks(path: Path) -> list[Pick]:
    """From a row for each player, with Team and Player columns; or from a column for each team, under its name."""
    grid = next((grid for _, grid in read_grids(path) if grid), [])
    for top, (_, cells) in enumerate(grid):
        found = [squeezed(cell) for cell in cells]
        columns = {key: found.index(word) for key, words in HEADINGS.items() for word in words[::-1] if word in found}
        if "team" in columns and "player" in columns:
            return _by_rows(grid[top + 1 :], columns, path)
    firsts = [cells[0] for _, cells in grid if cells[0]]
    if grid and all(not any(cells[2:]) for _, cells in grid) and 2 * len(set(firsts)) < len(grid):
        return _by_rows(grid, {"team": 0, "player": 1}, path)
    names_at = next((row for row, (_, cells) in enumerate(grid) if sum(map(bool, cells)) > 1), None)
    if names_at is None:
        raise InputError(f"{path} needs the columns Team and Player, or else a column for each team under its name")
    teams = grid[names_at][1]
    return [
        Pick(team, player, "", f"{path}, row {number}, under {team}")
        for column, team in enumerate(teams)
        for number, cells in grid[names_at + 1 :]
        if team and not team.isdigit() and (player := _cell(cells, column)) and not player.isdigit()
    ]


def _cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _by_rows(rows: Grid, columns: dict[str, int], path: Path) -> list[Pick]:
    """A blank team is the one above."""
    picks, team = [], ""
    for number, cells in rows:
        team, player = _cell(cells, columns["team"]) or team, _cell(cells, columns["player"])
        if player and not team:
            raise InputError(f"{path}, row {number}: the first player needs a team")
        if player and squeezed(player) not in HEADINGS["player"]:
            picks.append(Pick(team, player, _cell(cells, columns.get("source")), f"{path}, row {number}"))
    return picks
