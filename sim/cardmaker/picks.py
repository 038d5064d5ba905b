"""A draft's picks: who can be taken, and who goes to which team, by a sheet of rosters or by a snake draft."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from sim.files.config import setup_for
from sim.files.grid import Grid, read_grids
from sim.files.headers import squeezed
from sim.kernel.packing.rosters import injury_rating
from sim.model.errors import InputError, Problems
from sim.model.league import Goalie, League, Skater
from sim.model.names import Finder, words_of
from sim.model.rosters import FEWEST, as_one_card, group_of
from sim.model.words import one_of, option, shown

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


@dataclass(frozen=True, eq=False)
class Prospect:
    card: Skater | Goalie  # `real` has his figures for all his teams
    league: League
    folder: str
    player_ids: list[int]  # of his cards in that league

    @property
    def told_apart(self) -> str:
        """As a roster may write him."""
        position = "G" if isinstance(self.card, Goalie) else self.card.positions[0]
        return f"{self.card.name} ({self.card.team} {position} {self.league.name})"


def prospects(leagues: dict[str, League]) -> list[Prospect]:
    """`leagues` are by folder. Games are scaled to the length of the first one's season."""
    length, found = next(iter(leagues.values())).season_games, []
    for folder, league in leagues.items():
        charts, players = setup_for(league).charts, league.players
        men = defaultdict(list)
        for player_id, card in enumerate(players):
            men[card.person, type(card)].append(player_id)
        for ids in men.values():
            card, real = as_one_card([players[each] for each in ids]), Counter[str]()
            for each in ids:
                real.update(players[each].real)
            if isinstance(card, Skater):
                # Rule 1.3 goes by the length of the season that the card comes from.
                injury = injury_rating(card, league.season_games, charts)
                games = min(round(card.games * length / league.season_games), length)
                pim = sum(getattr(players[each], "pim", 0) for each in ids)
                card = replace(card, injury=injury, games=games, pim=pim, pk_depth=None, shootout_order=None)
            found.append(Prospect(replace(card, real=dict(real)), league, folder, ids))
    return found


Rosters = dict[str, list[Prospect]]  # by the team's name
SPARE_FORWARDS, SPARE_DEFENSEMEN, GOALIES = 2, 1, 2


def as_picked(picks: Sequence[Pick], pool: Sequence[Prospect], tell: Callable[[str], None]) -> Rosters:
    """`tell` hears of each slip in typing that was mended."""
    finder = Finder({man: man.card.name for man in pool})
    rosters: Rosters = {}
    spellings: dict[str, str] = {}
    taken: dict[Prospect, Pick] = {}
    with Problems() as problems:
        for pick in picks:
            team = spellings.setdefault("".join(pick.team.casefold().split()), pick.team)
            with problems.gathered():
                man = _find(pick, finder, tell)
                if man in taken:
                    first = f"{taken[man].team} has him already ({taken[man].where})"
                    raise InputError(f"{pick.where}: {man.card.name} is taken twice; {first}")
                taken[man] = pick
                rosters.setdefault(team, []).append(man)
    return rosters


def _find(pick: Pick, finder: Finder[Prospect], tell: Callable[[str], None]) -> Prospect:
    """Words in brackets after a name, or in a column of their own, say which of several men is meant."""
    typed, hints = pick.player, pick.source
    found = finder.find(typed)
    if not found and typed.endswith(")") and "(" in typed[1:]:
        name, _, bracketed = typed[:-1].partition("(")
        typed, hints = name.strip(), f"{hints} {bracketed}"
        found = finder.find(typed)
    if not found:
        (near,) = finder.nearest(typed)
        raise InputError(f"{pick.where}: nobody is called {shown(typed)}; the nearest name is {near.told_apart}")
    asked = set(words_of(hints.replace(",", " ")))
    fitting = [man for man in found if asked <= _words_for(man)]
    if len(fitting) != 1:
        what = "could be" if fitting else f"with {shown(hints.strip())} fits nobody; there is"
        choices = one_of(man.told_apart for man in (fitting or found)[:6])
        raise InputError(f"{pick.where}: {shown(typed)} {what} {choices}; write it as one of those")
    if finder.is_guess(typed, fitting[0]):
        tell(f"{pick.where}: took {shown(typed)} for {fitting[0].card.name}")
    return fitting[0]


def _words_for(man: Prospect) -> set[str]:
    teams = [man.league.players[card].team for card in man.player_ids]
    positions = getattr(man.card, "positions", ["G"])
    return set(
        words_of(" ".join([*teams, *positions, man.league.name, *re.split(r"[/\\]", man.folder)]).replace(",", " "))
    )


def roster_size(teams: int, pool: Sequence[Prospect], league: League) -> dict[str, int]:
    """How many of each group a team takes: a full lineup and some spares, or as many as there are to go round."""
    wanted = {"forwards": league.forwards + SPARE_FORWARDS, "defensemen": league.defensemen + SPARE_DEFENSEMEN}
    there_are = Counter(group_of(man.card) for man in pool)
    for group, fewest in FEWEST.items():
        if there_are[group] < teams * fewest:
            needs = f"{option('draft', teams)} needs {teams * fewest} {group}"
            raise InputError(f"{needs}, and there are only {there_are[group]}")
    return {group: min(count, there_are[group] // teams) for group, count in (wanted | {"goalies": GOALIES}).items()}


def snake_draft(teams: int, size: dict[str, int], worth: Mapping[Prospect, float]) -> Rosters:
    """Each takes the best man left for whom it has room, and the order turns round after every round."""
    rosters: Rosters = {f"Team {number}": [] for number in range(1, teams + 1)}
    left, order = sorted(worth, key=lambda man: -worth[man]), list(rosters.values())
    for _ in range(sum(size.values())):
        for roster in order:
            has = Counter(group_of(man.card) for man in roster)
            best = next(man for man in left if has[group_of(man.card)] < size[group_of(man.card)])
            left.remove(best)
            roster.append(best)
        order.reverse()
    return rosters
