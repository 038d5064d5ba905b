"""`sim.season.odds` (rule 17.4): the rest of a season, played many times from where it stands."""

import json
import warnings
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sim.display.blocks import Block, Heading, Paragraph, Table, figures
from sim.display.results import Shown
from sim.files.checksums import digest
from sim.files.writer import write_whole
from sim.kernel.ongoing import Ongoing
from sim.kernel.simulator import Tables
from sim.model.errors import Advice, InputError, a_count
from sim.model.tables import TABLES
from sim.model.words import counted, option
from sim.runs.claims import FORMAT, read_manifest
from sim.runs.jobs import jobs_for
from sim.runs.parquet import league_tables
from sim.runs.pool import Pool, progress_bar, telling_of_compiles
from sim.runs.standings import MARGINS, mean_standings, standings_columns, with_margins
from sim.season.books import Book
from sim.season.folder import read_book
from sim.season.today import Today

ODDS = "odds.json"
TIMES, MOST_TIMES = 1000, 100_000
HOW_TO_READ = f"{MARGINS} Final is the mean of a team's final points, and Range holds nine finishes in ten."
FIRST_OTHER_SEASON = 2  # the season itself has the dice of season 1


class _Rest:
    """A simulator whose every season begins today."""

    def __init__(self, season: Ongoing) -> None:
        self.season = season

    def fill(self, first: int, count: int, tables: Collection[str], buffers: object) -> Tables:
        finishes = list(self.season.finishes(range(first, first + count), tables))
        joined = {name: np.concatenate([rows[name] for rows in finishes]) for name in tables}
        return {name: {column: rows[column] for column in TABLES[name].names} for name, rows in joined.items()}


def _checksum(book: Book) -> str:
    """Of the steps that stand. A season of format 1 keeps its journal's until it takes another."""
    if not book.pages:
        return book.steps[0]["journal"]
    steps = [(number, step.get("at"), step["said"]) for number, step in enumerate(book.steps)]
    last = max(number for number, step in enumerate(book.steps) if step["step"] != "sheet")
    return digest(json.dumps(steps[: last + 1]).encode())


def stored_odds(book: Book) -> tuple[int, pd.DataFrame] | None:
    """How many times the rest was played, and the table, if no step has been taken since."""
    try:
        stored = read_manifest(book.folder / ODDS, {"checksum": str, "times": int, "teams": list})
    except InputError:
        return None
    return (stored["times"], pd.DataFrame(stored["teams"])) if stored["checksum"] == _checksum(book) else None


class Odds(Shown):
    """`table` has a row for each team, with its games and points so far and how it finishes."""

    def __init__(self, today: Today, times: int, table: pd.DataFrame) -> None:
        season, sure_of = today.season, {}
        for team in season.teams["alive"].nonzero()[0].tolist() if season.rounds else ():
            has_a_bye = not any(team in pair for pair in season.rounds[-1])
            sure_of[season.codes[team]] = len(season.rounds) + has_a_bye
        self.table = with_margins(table, times, today.book.setup, today.games, sure_of)
        self.times, self._scope = times, today.scope()

    def view(self) -> list[Block]:
        return [
            Heading(f"{self._scope}: the rest of the season, played {counted(self.times, 'time')}"),
            odds_table(self.table),
            Paragraph(HOW_TO_READ),
        ]


def odds(
    folder: Path | str,
    *,
    times: int = TIMES,
    workers: int | None = None,
    quiet: bool = False,
    trust_rules: bool = False,
) -> Odds:
    """Plays the rest of the season many times from where it stands, on other dice than its own."""
    times = a_count("times", times, MOST_TIMES)
    with telling_of_compiles(quiet):
        pool, book = Pool(workers), read_book(folder, trust_rules)
        with progress_bar("Odds", times, quiet=quiet) as advance:
            table = odds_from_today(book, times, pool, advance)
    _store(book, times, table)
    return Odds(Today(book), times, table)


def todays_odds(today: Today) -> Odds | None:
    """Those that are stored, or else new ones. None if they need rule files, which a report never runs."""
    if stored := stored_odds(today.book):
        return Odds(today, *stored)
    if today.book.setup.house:
        advice = f"run `season odds` with {option('trust_rules', True)} first"
        warnings.warn(Advice(f"the page has no odds, as they need the house rules; {advice}"), stacklevel=4)
        return None
    return odds(today.book.folder)


def odds_table(teams: pd.DataFrame) -> Table:
    columns = [
        *standings_columns(teams, False, "name", "playoffs", "title"),
        figures("GP", teams.games_now, "d", "Games played"),
        figures("Pts", teams.points_now, "d", "Points so far"),
        figures("Final", teams.points, ".1f", "Mean points at the end"),
        *standings_columns(teams, False, "range"),
    ]
    return Table(columns, "Odds", "odds", "sortable tight")


def _store(book: Book, times: int, table: pd.DataFrame) -> None:
    stored = {"format": FORMAT, "checksum": _checksum(book), "times": times, "teams": table.to_dict("records")}
    with suppress(InputError, OSError):  # they are kept only to save time, and the folder may be read-only
        write_whole(book.folder / ODDS, json.dumps(stored).encode())


def odds_from_today(book: Book, times: int, pool: Pool, advance: Callable[[int], None]) -> pd.DataFrame:
    """The columns of `points_ranges` and `playoff_odds`, with each team's games and points so far."""
    jobs = jobs_for(book.season.setup, range(FIRST_OTHER_SEASON, FIRST_OTHER_SEASON + times), ["standings"])
    from_today = (replace(job, simulator=lambda _: _Rest(book.copy_of_the_season())) for job in jobs)
    standings = []
    for job, part in pool.play(from_today, lambda _, rows: rows["standings"]):
        standings.append(part)
        advance(len(job.part.seasons))
    now, teams = book.season.teams["record"], league_tables(book.first_league)["teams"].to_pandas()
    return mean_standings(teams.assign(games_now=now["games"], points_now=now["points"]), standings, times)
