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
from sim.files.writer import write_whole
from sim.kernel.ongoing import Ongoing
from sim.kernel.simulator import Tables
from sim.model.errors import Advice, InputError, a_path, whole_number
from sim.model.tables import TABLES
from sim.model.words import counted, option
from sim.runs.claims import FORMAT, read_manifest
from sim.runs.jobs import jobs_for
from sim.runs.parquet import league_tables
from sim.runs.pool import Pool, progress_bar, telling_of_compiles
from sim.runs.results import Results
from sim.runs.standings import MARGINS, mean_standings, standings_columns, with_margins
from sim.season.books import Books, Journal, played, read_books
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
        finishes = [self.season.finish(number, tables) for number in range(first, first + count)]
        joined = {name: np.concatenate([rows[name] for rows in finishes]) for name in tables}
        return {name: {column: rows[column] for column in TABLES[name].names} for name, rows in joined.items()}


def stored_odds(folder: Path, journal: Journal) -> tuple[int, pd.DataFrame] | None:
    """How many times the rest was played, and the table, if no step has been taken since."""
    try:
        stored = read_manifest(folder / ODDS, {"checksum": str, "times": int, "teams": list})
    except InputError:
        return None
    return (stored["times"], pd.DataFrame(stored["teams"])) if stored["checksum"] == journal.checksum else None


class Odds(Shown):
    """`table` has a row for each team, with its games and points so far and how it finishes."""

    def __init__(self, today: Today, times: int, table: pd.DataFrame) -> None:
        self.table = with_margins(table, times, today.results.setup, today.games)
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
    if not 1 <= (times := whole_number("times", times)) <= MOST_TIMES:
        raise InputError(f"{option('times', times)} is not from 1 to {MOST_TIMES:,}")
    with telling_of_compiles(quiet):
        pool, books = Pool(workers), read_books(a_path("folder", folder), trust_rules)
    with progress_bar("Odds", times, quiet=quiet) as advance:
        table = odds_from_today(books, times, pool, advance)
    _store(books, times, table)
    return Odds(Today(Results(books.folder)), times, table)


def todays_odds(today: Today) -> Odds | None:
    """Those that are stored, or else new ones. None if they need rule files, which a report never runs."""
    if stored := stored_odds(today.results.folder, today.journal):
        return Odds(today, *stored)
    if today.results.setup.house:
        advice = f"run `season odds` with {option('trust_rules', True)} first"
        warnings.warn(Advice(f"the page has no odds, as they need the house rules; {advice}"), stacklevel=4)
        return None
    return odds(today.results.folder)


def odds_table(teams: pd.DataFrame) -> Table:
    columns = [
        *standings_columns(teams, False, "name", "playoffs", "title"),
        figures("GP", teams.games_now, "d", "Games played"),
        figures("Pts", teams.points_now, "d", "Points so far"),
        figures("Final", teams.points, ".1f", "Mean points at the end"),
        *standings_columns(teams, False, "range"),
    ]
    return Table(columns, "Odds", "odds", "sortable tight")


def _store(books: Books, times: int, table: pd.DataFrame) -> None:
    stored = {"format": FORMAT, "checksum": books.journal.checksum, "times": times, "teams": table.to_dict("records")}
    with suppress(InputError, OSError):  # they are kept only to save time, and the folder may be read-only
        write_whole(books.folder / ODDS, json.dumps(stored).encode())


def odds_from_today(books: Books, times: int, pool: Pool, advance: Callable[[int], None]) -> pd.DataFrame:
    """The columns of `points_ranges` and `playoff_odds`, with each team's games and points so far."""
    jobs = jobs_for(books.setup, range(FIRST_OTHER_SEASON, FIRST_OTHER_SEASON + times), ["standings"])
    from_today = (replace(job, simulator=lambda setup: _Rest(played(setup, books.journal.steps))) for job in jobs)
    standings = []
    for job, part in pool.play(from_today, lambda _, rows: rows["standings"]):
        standings.append(part)
        advance(len(job.part.seasons))
    now = books.season.tables()["standings"]
    teams = (
        league_tables(books.setup.league)["teams"].to_pandas().assign(games_now=now["games"], points_now=now["points"])
    )
    return mean_standings(teams, standings, times)
