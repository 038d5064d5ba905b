"""A season of format 1, whose season.json listed steps that every command played again, made into a book."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sim.files.checksums import digest
from sim.files.league import league_files, read_league
from sim.kernel.ongoing import GAME_TABLES, Meeting, Played
from sim.model.codes import NULL
from sim.model.errors import InputError
from sim.model.setup import Setup
from sim.model.tables import TABLES, as_rows
from sim.model.words import counted
from sim.runs.claims import JOURNAL, STORED_LEAGUE, read_manifest
from sim.runs.folder import RunFolder
from sim.runs.jobs import Part
from sim.runs.parquet import read_parquet
from sim.runs.results import Results, Scan
from sim.season.books import Book, Entry, Names
from sim.season.lineups import hand_out, upcoming
from sim.season.rosters import moving

# What the journal has a digest of.
RESULTS = {
    "games": ("game", "visitor", "home", "visitor_goals", "home_goals", "visitor_shots", "home_shots", "ending"),
    "skater_games": ("game", "player_id", "goals", "assists", "shots", "pim"),
    "goalie_games": ("game", "player_id", "goals_against"),
}


def files(folder: Path) -> dict[str, bytes]:
    """What it began with, for the book to keep. Rows that have been sorted go back into the order of its tables."""
    run = RunFolder(folder)
    names = ["run.json", "charts.toml", *(f"league/{name}" for name in STORED_LEAGUE)]
    names += run.manifest().get("rule_files", ())
    found = {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
    with suppress(InputError):
        league = read_league(folder / "league")
        teams = read_parquet(run.file("teams"))["team"].to_pylist()
        cards = [(row["person"], row["team"]) for row in read_parquet(run.file("players")).to_pylist()]
        place = {person: at for at, (person, _) in enumerate(cards)} | {card: at for at, card in enumerate(cards)}

        def in_order(cards: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(sorted(cards, key=lambda it: place.get((it.person, it.team), place.get(it.person, 0))))

        first_teams = tuple(sorted(league.teams, key=lambda it: teams.index(it.team) if it.team in teams else 0))
        first = replace(league, teams=first_teams, skaters=in_order(league.skaters), goalies=in_order(league.goalies))
        if first != league:
            found |= {f"league/{name}": content for name, content in league_files(first).items() if content}
    return found


def _journal(folder: Path) -> dict[str, Any]:
    keys = {"checksum": str, "mine": list, "steps": list, "results": str, "today.game": int}
    journal = read_manifest(folder / JOURNAL, keys, "Put back a copy of it; the tables beside it are untouched")
    if digest(json.dumps(journal["steps"]).encode()) != journal["checksum"]:
        raise InputError(f"the steps in {folder / JOURNAL} have been edited; put them back, and use `season undo`")
    return journal


def _begun(folder: Path, setup: Setup, start: Entry, names: Names, journal: Mapping[str, Any]) -> Book:
    about = {"mine": journal["mine"], "said": f"Started {setup.league.name}.", "journal": journal["checksum"]}
    return Book(folder, setup, [start | about], names)


def _moved(book: Book, old: Mapping[str, Any]) -> Entry:
    return moving(book, "move", [{name: old[name] for name in ("player", "to", "depth")}])


def _told(old: Mapping[str, Any], games: list[Played]) -> Entry:
    if old["step"] == "play":
        return {"step": "play", "games": games, "said": f"Played {counted(len(games), 'game')}."}
    return {**old, "games": games, "said": f"Entered game {old['scoresheet']['game']}."}


def played_again(folder: Path, setup: Setup, start: Entry, names: Names) -> Book:
    """For the last time, to find what each game changed. It refuses games that no longer come out as they did."""
    journal, games_file = _journal(folder), RunFolder(folder).file("games", Part(1, 1))
    in_the_tables = 0
    with suppress(InputError):  # a damaged table is written again
        in_the_tables = len(read_parquet(games_file, ["game"]))
    if in_the_tables > journal["today"]["game"]:
        raise InputError(
            f"{folder / JOURNAL} has fewer games than {games_file}, so it may be an old copy; put back the latest. "
            "To go on from this one, and lose the later games, move that table out of the folder"
        )
    book = _begun(folder, setup, start, names, journal)
    book.count_kept_games()
    for old in journal["steps"]:
        season, games = book.season, []
        if old["step"] == "enter":
            games.append(season.by_hand(book.find(old["scoresheet"]["game"]), old["scoresheet"]))
        while old["step"] == "play" and (left := [it for it in book.to_play() if it.game <= old["to"]]):
            for meeting in left[:1] if left[0].playoff_round else left:
                games.append(season.by_computer(meeting))
                season.count(games[-1])
        book.add(_moved(book, old) if old["step"] == "move" else _told(old, games))
    rows = {name: table for name, table in book.season.tables().items() if name in RESULTS}
    rows = {name: table[table["game"] <= journal["today"]["game"]] for name, table in rows.items()}
    columns = (rows[table][column].astype("<i4").tobytes() for table, names in RESULTS.items() for column in names)
    if digest(b"".join(columns)) != journal["results"]:
        raise InputError(
            f"the games in {folder} would no longer come out as they were played, so its league, charts.toml, rule "
            "files or run.json have been changed; undo that. Its tables are untouched"
        )
    for meeting in book.to_play()[:1]:  # its sheet may be in a manager's hands
        book.add(hand_out(upcoming(book.season, meeting)) | {"perhaps": True})
    return book


def from_its_tables(folder: Path, setup: Setup, start: Entry, names: Names) -> Book:
    """Enough for the weekly page, which may not run the house rules. It is never played on, or stored."""
    journal, scan = _journal(folder), Scan(Results(folder, played=setup))
    columns = {name: next(scan.parts(name, " ".join(TABLES[name].names))) for name in GAME_TABLES}
    days = [NULL if day is None else day.toordinal() for day in columns["games"]["date"].tolist()]
    columns["games"]["date"] = np.array(days, np.int32)
    tables = {name: as_rows(name, table) for name, table in columns.items()}
    games: list[Played] = []
    for row in tables["games"]:
        meeting = Meeting(*row[["game", "visitor", "home", "date", "playoff_round"]].tolist())
        if meeting.playoff_round:
            of_series = 1 + sum(game.meeting.key[:-1] == meeting.key[:-1] for game in games)
            meeting = meeting._replace(of_series=of_series)
        rows = {name: table[table["game"] == meeting.game] for name, table in tables.items()}
        how = "hand" if row["by_hand"] else "computer" if len(rows["goalie_games"]) else "kept"
        games.append(Played(meeting, how, rows))
    book = _begun(folder, setup, start | {"games": [game for game in games if game.how == "kept"]}, names, journal)
    for old in journal["steps"]:
        last = old.get("to") if old["step"] == "play" else old.get("scoresheet", {}).get("game", 0)
        own = [game for game in games if game.meeting.game <= last and game.meeting.game not in book.season.games]
        book.add(_moved(book, old) if old["step"] == "move" else _told(old, own))
    return book
