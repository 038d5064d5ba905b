"""`sim.season`: a real league's season, with some games played by hand and the rest by the computer."""

import datetime
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sim.analysis.wording import counted
from sim.api.arguments import a_path, overrides, whole_number
from sim.batch.pool import Pool
from sim.batch.progress import progress_bar, telling_of_compiles
from sim.books import playing
from sim.books.books import Books, open_books, read_books, start_books
from sim.books.entering import read_scoresheet
from sim.books.moves import checked_move
from sim.books.odds import TIMES, odds_from_today, store_odds
from sim.books.upcoming import Upcoming, upcoming
from sim.files.setups import read_setup
from sim.files.writing import check_free, write_files
from sim.kernel.builds import check_house_rules
from sim.model.errors import InputError, shown
from sim.model.rosters import find_teams
from sim.pages.season.steps import Odds, Step
from sim.pages.season.today import Today
from sim.pages.written import Written
from sim.store.places import refuse_part_of_a_run
from sim.store.run import Run

__all__ = ["enter", "move", "odds", "play", "sheet", "start", "undo"]

MOST_TIMES = 100_000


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
    setup = read_setup(
        config,
        overrides(settings, league=league, seed=seed, out=path, seasons=1, detail="box", trust_rules=trust_rules),
    )
    teams = find_teams(setup.league, mine, "--mine")
    check_house_rules(setup.house)
    start_books(path, setup, [team.team for team in teams])
    size = f"{counted(len(setup.league.teams), 'team')} and {counted(len(setup.to_play), 'game')} to play"
    trust = ["The season keeps a copy of its house rules. Give each later step --trust-rules."] * bool(setup.house)
    return Step(Today(Run(path)), [f"Started {setup.league.name} in {path}: {size}.", *setup.notes, *trust])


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
        raise InputError("give only one of --until, --games and --to-end")
    if games is not None and whole_number("games", games) < 1:
        raise InputError(f"--games {games} is not a number of games from 1 up")
    with open_books(a_path("folder", folder), trust_rules) as books:
        season, before = books.season, books.season.game
        if until is not None:
            playing.play_through(season, _a_date(until))
        elif games is not None:
            playing.play_some(season, int(games))
        elif to_end or books.journal.mine:
            playing.play_up_to(season, () if to_end else books.journal.mine)
        else:
            raise InputError(f"{folder} was started without --mine, so say how far: --until, --games or --to-end")
        if season.game > before:
            books.add({"step": "play", "to": season.game})
        today = Today(Run(books.folder))
    played = today.games.iloc[before:]
    yours = int((played.home.isin(books.journal.mine) | played.visitor.isin(books.journal.mine)).sum())
    said = f"Played {counted(len(played), 'game')}{f', {yours} of them yours' if yours else ''}."
    return Step(today, [said if len(played) else "There was nothing to play."], before)


@telling_of_compiles()
def sheet(folder: Path | str, *, out: Path | str = ".", overwrite: bool = False, trust_rules: bool = False) -> Written:
    """Writes the next game's page to print, and its workbook to fill in, into the folder `out`."""
    from sim.pages.html import is_made_by
    from sim.pages.season.sheet import GENERATOR, sheet_page
    from sim.pages.season.workbook import is_untouched, workbook

    books = read_books(a_path("folder", folder), trust_rules)
    game, today = _next_game(books), Today(Run(books.folder))
    page, book = (a_path("out", out) / f"game-{game.game:04}.{kind}" for kind in ("html", "xlsx"))
    files = {page.name: sheet_page(books.season, game, today.when(today.next[0])), book.name: workbook(game)}
    refuse_part_of_a_run(page.parent)
    check_free(page, is_made_by(GENERATOR), overwrite)
    check_free(book, lambda path: is_untouched(path, files[book.name]), overwrite)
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
        playing.take(books.season, step)
        books.add(step)
        return Step(Today(Run(books.folder)), [*guesses, f"Entered game {game.game}."], game.game - 1)


@telling_of_compiles()
def move(folder: Path | str, player: str, to: str, *, depth: int | None = None, trust_rules: bool = False) -> Step:
    """From today, a player is with the team `to`, or sits if that is "out". `depth` is his rank in his position."""
    with open_books(a_path("folder", folder), trust_rules) as books:
        step, said = checked_move(books.season, str(player), str(to), depth)
        playing.take(books.season, step)
        books.add(step)
        return Step(Today(Run(books.folder)), [said])


@telling_of_compiles()
def undo(folder: Path | str, *, trust_rules: bool = False) -> Step:
    """Takes back the last `play`, `enter` or `move`, and keeps it in the season's folder `undone`."""
    with open_books(a_path("folder", folder), trust_rules) as books:
        last = books.season.game
        step, file = books.undo()
        first = books.season.game + 1
        what = f"game {last}" if first == last else f"games {first} to {last}"
        said = f"Took back {'the last move' if step['step'] == 'move' else what}. What was removed is in {file}."
        return Step(Today(Run(books.folder)), [said])


def odds(
    folder: Path | str,
    *,
    times: int = TIMES,
    workers: int | None = None,
    quiet: bool = False,
    trust_rules: bool = False,
) -> Odds:
    """Plays the rest of the season many times from where it stands, on other dice than its own."""
    if not 1 <= whole_number("times", times) <= MOST_TIMES:
        raise InputError(f"--times {times} is not from 1 to {MOST_TIMES:,}")
    with telling_of_compiles(quiet):
        pool, books = Pool(workers), read_books(a_path("folder", folder), trust_rules)
    today = Today(Run(books.folder))
    with progress_bar("Odds", int(times), quiet=quiet) as advance:
        table = odds_from_today(books, int(times), pool, advance)
    store_odds(books, int(times), table)
    return Odds(today, int(times), table)


def _next_game(books: Books) -> Upcoming:
    if books.season.finished:
        raise InputError(f"the season in {books.folder} is over: every game has been played already")
    return upcoming(books.season)


def _a_date(day: datetime.date | str) -> datetime.date:
    try:
        return day if isinstance(day, datetime.date) else datetime.date.fromisoformat(str(day).strip())
    except ValueError:
        raise InputError(f"--until {shown(day)} is not a date such as 2026-01-15") from None
