"""What a commissioner does between games: rosters, lines, names and discipline, and looking things up."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from sim.display.blocks import Block, Paragraph, Table
from sim.display.results import Shown, Written
from sim.files.writer import write_files
from sim.kernel.ongoing import Ongoing
from sim.model.errors import InputError, a_path, whole_number
from sim.model.league import MAX_GAMES_A_TEAM, names_of
from sim.model.rosters import FEWEST, find_team, find_teams, group_of
from sim.model.setup import Setup
from sim.model.values import Unfit, team_code, text
from sim.model.words import counted, listed, option, shown
from sim.runs.claims import check_place
from sim.runs.pool import telling_of_compiles
from sim.season.books import Book, Entry
from sim.season.corrections import add_if_the_playoffs_stand, changes_in_the_standings
from sim.season.folder import open_book, read_book
from sim.season.rosters import a_move, a_trade, find_man, moving, orders_of
from sim.season.steps import Step, chosen_game, taken
from sim.season.today import Today

LONGEST_NAME = 100
FROM_NOW = ["That holds for every game whose sheet has not been handed out."]


class Listing(Shown):
    """`table` has it for pandas."""

    def __init__(self, table: pd.DataFrame, headings: Mapping[str, str], if_empty: str = "") -> None:
        self.table, self._headings, self._if_empty = table, headings, if_empty

    def view(self) -> list[Block]:
        cells = self.table[list(self._headings)].astype(object).fillna("")
        cells = cells.loc[:, cells.astype(bool).any()]
        headings = [self._headings[name] for name in cells]
        return [Table.of(headings, cells.to_numpy(), len(headings)) if len(cells) else Paragraph(self._if_empty)]


def move(folder: Path | str, player: str, to: str, *, depth: int | None = None, trust_rules: bool = False) -> Step:
    """From today, a player is with the team `to`, or sits if that is "out". `depth` is his rank in his position."""
    with open_book(folder, trust_rules) as book:
        return _if_enough_are_left(book, moving(book, "move", [a_move(book, str(player), str(to), depth)]))


def trade(folder: Path | str, *players: str, to: Mapping[str, str] | None = None, trust_rules: bool = False) -> Step:
    """Swaps any number of players between their two teams. `to` sends others to any team, by name."""
    with open_book(folder, trust_rules) as book:
        return _if_enough_are_left(book, moving(book, "trade", a_trade(book, players, to or {})))


def lines(folder: Path | str, team: str) -> dict[str, Any]:
    """A team's roster with its manager's orders, as a dictionary to change and give to `enter`."""
    book = read_book(folder, to_play=False)
    code = find_team(book.first_league, team, "the team").team
    men = Today(book).roster(code)
    return {"team": code, "lines": [man | orders_of(book, man["player_id"]) for man in men]}


@telling_of_compiles()
def teams(
    folder: Path | str,
    *,
    team: Iterable[str] | str = (),
    out: Path | str = ".",
    overwrite: bool = False,
    trust_rules: bool = False,
) -> Written:
    """Writes a workbook for each manager's team, or for each `team` named, in which to set its lines for `enter`."""
    from sim.season.sheets import TEAMS_MAKER, file_name_for, team_workbook

    book, place = read_book(folder, trust_rules), a_path("out", out)
    codes = [each.team for each in find_teams(book.first_league, team, option("team"))] or book.mine or book.codes
    files = {file_name_for(code, book.codes): team_workbook(Today(book), code) for code in codes}
    for name in files:
        check_place(place / name, TEAMS_MAKER, overwrite)
    write_files(place, files)
    said = f"Wrote {listed(files)} in {place}. Each manager fills his in, for `season enter`."
    return Written(place, [place / name for name in files], said)


def managers(folder: Path | str, mine: Iterable[str] | str = (), *, trust_rules: bool = False) -> Step:
    """From today, these are the teams that are played by hand."""
    with open_book(folder, trust_rules) as book:
        codes = [team.team for team in find_teams(book.first_league, mine, "the team")]
        said = f"Played by hand: {listed(codes) or 'no team'}."
        return taken(book, {"step": "managers", "said": said, "mine": codes})


def rename(folder: Path | str, old: str, new: str, *, trust_rules: bool = False) -> Step:
    """Mends the name of a team or a player, in every game. A team keeps its code."""
    try:
        name = text(LONGEST_NAME)(new)
    except Unfit as fault:
        raise InputError(f"the new name, {shown(new)}, {fault}") from None
    with open_book(folder, trust_rules) as book:
        names = names_of(book.first_league.teams)
        try:
            kind, key = "team", team_code(names)(str(old))
        except Unfit:
            man = find_man(book, old)[0]
            kind, key, names = "player", man.person, {man.person: man.name}
        for code, taken_name in names.items():
            if code != key and name.casefold() in (code.casefold(), taken_name.casefold()):
                raise InputError(f"{shown(name)} is {code}'s name already")
        return taken(book, {"step": "rename", "said": f"{names[key]} is now {name}.", "names": {kind: {key: name}}})


def forfeit(folder: Path | str, team: str, *, game: int | None = None, trust_rules: bool = False) -> Step:
    """A team loses that game, or else its next, by 1-0. No player is credited with anything."""
    with open_book(folder, trust_rules) as book:
        code = find_team(book.first_league, team, "the team").team
        meeting = chosen_game(book, game, code if game is None else None)
        if book.codes.index(code) not in meeting.teams:
            raise InputError(f"{code} is not in {book.describe(meeting)}")
        book.fix_numbers(meeting)
        played = book.season.by_forfeit(meeting, book.codes.index(code))
        said = f"{code} forfeited {book.describe(meeting)}."
        return taken(book, {"step": "forfeit", "said": said, "games": [played]})


def dock(folder: Path | str, team: str, points: int, *, trust_rules: bool = False) -> Step:
    """Takes points from a team in the standings. A number below 0 gives them."""
    if not 0 < abs(points := whole_number("points", points)) <= MAX_GAMES_A_TEAM:
        raise InputError(f"dock from 1 to {MAX_GAMES_A_TEAM:,} points, or give as many back; {points} is neither")
    with open_book(folder, trust_rules) as book:
        code, was = find_team(book.first_league, team, "the team").team, book.season
        said = f"{code} is {'docked' if points > 0 else 'given'} {counted(abs(points), 'point')}."
        add_if_the_playoffs_stand(book, {"step": "dock", "said": said, "team": code, "docked": points})
        return taken(book, book.steps[-1], after=changes_in_the_standings(was, book.season))


def suspend(folder: Path | str, player: str, games: int, *, trust_rules: bool = False) -> Step:
    """A player misses his team's next games. With 0, a suspension is lifted."""
    if not 0 <= (games := whole_number("games", games)) <= MAX_GAMES_A_TEAM:
        raise InputError(f"a suspension is for 0 to {MAX_GAMES_A_TEAM:,} games, not {games}")
    with open_book(folder, trust_rules) as book:
        (man, cards, team), season = find_man(book, player), book.season
        if team is None:
            raise InputError(f"{man.name} is with no team today")
        ruling = f"suspended for {counted(games, 'game')}" if games else "no longer suspended"
        said = f"{man.name} ({team}) is {ruling}."
        his = [card for card in cards if card in season.roster(book.codes.index(team))]
        return _if_enough_are_left(book, {"step": "suspend", "said": said, "cards": his, "suspended": games})


def _if_enough_are_left(book: Book, step: Entry) -> Step:
    """A team that is short calls on whoever it has, and a suspended man must not be among them."""

    def short(season: Ongoing) -> dict[tuple[str, str], int]:
        players, found = season.setup.league.players, dict[tuple[str, str], int]()
        for team in {int(season.team_of[card]) for card, games in season.suspended.items() if games}:
            left = Counter(group_of(players[card]) for card in season.roster(team) if not season.suspended.get(card))
            found |= {(season.codes[team], group): left[group] for group in FEWEST if left[group] < FEWEST[group]}
        return found

    before = short(book.season)
    book.add(step)
    for (team, group), left in short(book.season).items():
        if left < before.get((team, group), FEWEST[group]):
            needs = f"it needs {FEWEST[group]}; move one to it"
            raise InputError(f"that leaves {team} with {left} {group} who are not suspended, and {needs}")
    return taken(book, step, after=FROM_NOW)


def todays_setup(folder: Path) -> Setup:
    """A card that is not with its team today sits out."""
    season = read_book(folder, to_play=False).season
    league, there = season.setup.league, {card for team in range(len(season.codes)) for card in season.roster(team)}
    cards: Any = [replace(player, sits_out=card not in there) for card, player in enumerate(league.players)]
    skaters, goalies = tuple(cards[: len(league.skaters)]), tuple(cards[len(league.skaters) :])
    return replace(season.setup, league=replace(league, skaters=skaters, goalies=goalies))


def fixtures(folder: Path | str, *, team: str | None = None, played: bool = False) -> Listing:
    """The games that are still to be played, or one `team`'s; and with `played`, the others too."""
    today = Today(read_book(folder, to_play=False))
    table = today.fixtures()
    if team is not None:
        code = find_team(today.book.first_league, team, option("team")).team
        table = table[(table.visitor == code) | (table.home == code)]
    table = table[played | (table.status == "open")].reset_index(drop=True)
    headings = {"game": "Game", "when": "When", "visitor": "Visitor", "score": "Score", "home": "Home"}
    return Listing(table, headings | {"status": "Status", "managers": "By hand", "sheet": "Sheet"}, "No game is left.")


def log(folder: Path | str) -> Listing:
    """Every step that has been taken, with those that were undone."""
    book = read_book(folder, to_play=False)
    in_force = set(map(id, book.standing))
    rows = [
        {"step": number, "at": step.get("at", "")[:16].replace("T", " "), "kind": step["step"], "said": step["said"]}
        | {"undone": "undone" * (id(step) not in in_force and step["step"] not in ("undo", "sheet"))}
        for number, step in enumerate(book.steps, 1)
        if "perhaps" not in step
    ]
    return Listing(pd.DataFrame(rows), {"step": "Step", "at": "When", "said": "What", "undone": ""})
