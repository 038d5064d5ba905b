"""The steps of a real league's season, with some games played by hand and the rest by the computer."""

import datetime
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sim.display.blocks import Block, Paragraph, Table
from sim.display.results import Shown, Written
from sim.files.config import Config, Layer
from sim.files.writer import write_files
from sim.kernel.builds import check_house_rules
from sim.kernel.ongoing import Ongoing
from sim.model.errors import InputError, a_path, whole_number
from sim.model.league import MAX_PLAYERS_A_TEAM
from sim.model.rosters import find_cards, find_team, find_teams
from sim.model.values import Unfit, whole
from sim.model.words import counted, listed, one_of, option, shown
from sim.runs.claims import check_place
from sim.runs.pool import telling_of_compiles
from sim.runs.results import Results
from sim.season.books import (
    Books,
    Entry,
    open_books,
    play_some,
    play_through,
    play_up_to,
    read_books,
    start_books,
    take,
)
from sim.season.entry import read_scoresheet
from sim.season.lineups import Upcoming, upcoming, with_their_teams
from sim.season.today import Today

SCORES_SHOWN = 16
HOW_FAR = option("until"), option("games"), option("to_end", True)


def checked_move(season: Ongoing, player: str, to: str, depth: int | None) -> tuple[Entry, str]:
    """The step, and a sentence that tells it."""
    league = season.setup.league
    man = league.players[find_cards(league, player, "the player")[0]]
    try:
        depth = None if depth is None else whole(1, MAX_PLAYERS_A_TEAM)(depth)
    except Unfit as fault:
        raise InputError(f"{option('depth')} {shown(depth)} {fault}") from None
    person, name = man.person, man.name
    sits = to == "out" or (to.lower() == "out" and to not in season.codes)
    team = "out" if sits else find_team(league, to, option("to")).team
    now = next(
        (card.team for card in map(league.players.__getitem__, with_their_teams(season)) if card.person == person), None
    )
    if team == now and depth is None:
        raise InputError(f"{name} is with {team} already")
    if sits and all(card.sits_out for card in league.players if card.person == person):
        raise InputError(f"{name} sits out already; to bring him back, move him to a team")
    goes = "sits out" if sits else f"plays for {team}" + f", at depth {depth}" * bool(depth)
    said = f"{name}{f' ({now})' if now else ''} {goes} from game {season.game + 1} on."
    return {"step": "move", "player": person, "to": team, "depth": depth}, said


class Step(Shown):
    """`games` has the rows that a step added to the games table. `next_game` is None once the season is over."""

    def __init__(self, today: Today, said: Iterable[str], after_game: int | None = None) -> None:
        self.games = today.games.iloc[len(today.games) if after_game is None else after_game :].reset_index(drop=True)
        self.next_game: dict[str, Any] | None = today.next[0] if today.next else None
        self._blocks: list[Block] = [Paragraph(text) for text in said]
        if len(self.games):
            self._blocks.append(Table(today.scores(self.games.tail(SCORES_SHOWN))))
        advice = ""
        if self.next_game and today.is_mine(self.next_game):
            advice = " It is yours: `season sheet` gives what you need to play it."
        self._blocks.append(Paragraph(today.what_next() + advice))

    def view(self) -> list[Block]:
        return self._blocks


@telling_of_compiles()
def start(
    folder: Path | str,
    config: Path | str | None = None,
    *,
    league: Path | str | None = None,
    mine: Iterable[str] | str = (),
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    trust_rules: bool = False,
) -> Step:
    """Begins a season in a new folder. `mine` are the teams whose games you mean to play by hand."""
    path = a_path("folder", folder)
    options = {"settings": settings, "league": league, "seed": seed, "out": path, "trust_rules": trust_rules}
    setup = Config(config, options).setup(Layer({"seasons": 1, "detail": "box"}))
    teams = find_teams(setup.league, mine, option("mine"))
    check_house_rules(setup.house)
    start_books(path, setup, [team.team for team in teams])
    size = f"{counted(len(setup.league.teams), 'team')} and {counted(len(setup.to_play), 'game')} to play"
    said = f"The season keeps a copy of its house rules. Give each later step {option('trust_rules', True)}."
    trust = [said] * bool(setup.house)
    return Step(Today(Results(path)), [f"Started {setup.league.name} in {path}: {size}.", *setup.notes, *trust])


@telling_of_compiles()
def play(
    folder: Path | str,
    *,
    until: datetime.date | str | None = None,
    games: int | None = None,
    to_end: bool = False,
    trust_rules: bool = False,
) -> Step:
    """Has the computer play up to your next game; or else every game, yours too, as far as you say."""
    if (until is not None) + (games is not None) + bool(to_end) > 1:
        raise InputError(f"give only one of {listed(HOW_FAR)}")
    if games is not None and whole_number("games", games) < 1:
        raise InputError(f"{option('games', games)} is not a number of games from 1 up")
    with open_books(a_path("folder", folder), trust_rules) as books:
        season, before = books.season, books.season.game
        if until is not None:
            play_through(season, _a_date(until))
        elif games is not None:
            play_some(season, int(games))
        elif to_end or books.journal.mine:
            play_up_to(season, () if to_end else books.journal.mine)
        else:
            raise InputError(f"{folder} was started without {option('mine')}, so say how far: {one_of(HOW_FAR)}")
        if season.game > before:
            books.add({"step": "play", "to": season.game})
        today = Today(Results(books.folder))
    played = today.games.iloc[before:]
    yours = int((played.home.isin(books.journal.mine) | played.visitor.isin(books.journal.mine)).sum())
    said = f"Played {counted(len(played), 'game')}{f', {yours} of them yours' if yours else ''}."
    return Step(today, [said if len(played) else "There was nothing to play."], before)


@telling_of_compiles()
def sheet(folder: Path | str, *, out: Path | str = ".", overwrite: bool = False, trust_rules: bool = False) -> Written:
    """Writes the next game's page to print, and its workbook to fill in, into the folder `out`."""
    from sim.season.sheets import MAKER, has_the_same_cells, sheet_page, workbook

    books = read_books(a_path("folder", folder), trust_rules)
    game, today = _next_game(books), Today(Results(books.folder))
    page, book = (a_path("out", out) / f"game-{game.game:04}.{kind}" for kind in ("html", "xlsx"))
    files = {page.name: sheet_page(books.season, game, today.when(today.next[0])), book.name: workbook(game)}
    check_place(page, MAKER, overwrite)
    check_place(book, MAKER, overwrite or has_the_same_cells(book, files[book.name]))
    write_files(page.parent, files)
    said = [today.what_next(), f"Wrote {page}, to print, and {book}, to fill in and give to `season enter`."]
    if books.journal.mine and not today.is_mine(today.next[0]):
        said.append("None of your teams plays in it: `season play` goes on to your next game.")
    return Written(page, [page, book], "\n".join(said))


@telling_of_compiles()
def enter(folder: Path | str, scoresheet: Path | str | Mapping[str, Any], *, trust_rules: bool = False) -> Step:
    """Takes the next game from a filled-in workbook, or from JSON as a replay gives it, in a file or a dictionary."""
    source = scoresheet if isinstance(scoresheet, Mapping) else a_path("scoresheet", scoresheet)
    with open_books(a_path("folder", folder), trust_rules) as books:
        game = _next_game(books)
        checked, guesses = read_scoresheet(source, game)
        step = {"step": "enter", "scoresheet": checked}
        take(books.season, step)
        books.add(step)
        return Step(Today(Results(books.folder)), [*guesses, f"Entered game {game.game}."], game.game - 1)


@telling_of_compiles()
def move(folder: Path | str, player: str, to: str, *, depth: int | None = None, trust_rules: bool = False) -> Step:
    """From today, a player is with the team `to`, or sits if that is "out". `depth` is his rank in his position."""
    with open_books(a_path("folder", folder), trust_rules) as books:
        step, said = checked_move(books.season, str(player), str(to), depth)
        take(books.season, step)
        books.add(step)
        return Step(Today(Results(books.folder)), [said])


@telling_of_compiles()
def undo(folder: Path | str, *, trust_rules: bool = False) -> Step:
    """Takes back the last `play`, `enter` or `move`, and keeps it in the season's folder `undone`."""
    with open_books(a_path("folder", folder), trust_rules) as books:
        last = books.season.game
        step, file = books.undo()
        first = books.season.game + 1
        what = f"game {last}" if first == last else f"games {first} to {last}"
        said = f"Took back {'the last move' if step['step'] == 'move' else what}. What was removed is in {file}."
        return Step(Today(Results(books.folder)), [said])


def _next_game(books: Books) -> Upcoming:
    if books.season.finished:
        raise InputError(f"the season in {books.folder} is over: every game has been played already")
    return upcoming(books.season)


def _a_date(day: datetime.date | str) -> datetime.date:
    try:
        return day if isinstance(day, datetime.date) else datetime.date.fromisoformat(str(day).strip())
    except ValueError:
        raise InputError(f"{option('until')} {shown(day)} is not a date such as 2026-01-15") from None
