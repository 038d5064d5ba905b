"""Rule 17.4: the rest of a season, played many times from where it stands."""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from sim.analysis.teams import mean_standings
from sim.files.writer import write_whole
from sim.kernel.ongoing import Ongoing
from sim.kernel.simulator import Tables
from sim.model.errors import InputError
from sim.model.tables import TABLES, Columns
from sim.runs.claims import FORMAT, read_manifest
from sim.runs.jobs import jobs_for
from sim.runs.parquet import league_tables
from sim.runs.pool import Pool
from sim.runs.results import Scan
from sim.season.books import Books, Journal, played

ODDS = "odds.json"
TIMES = 1000
FIRST_OTHER_SEASON = 2  # the season itself has the dice of season 1


class _Rest:
    """A simulator whose every season begins today."""

    def __init__(self, season: Ongoing) -> None:
        self.season = season

    def fill(self, first: int, count: int, tables: Collection[str], buffers: object) -> Tables:
        finishes = [self.season.finish(number, tables) for number in range(first, first + count)]
        joined = {name: np.concatenate([rows[name] for rows in finishes]) for name in tables}
        return {name: {column: rows[column] for column in TABLES[name].names} for name, rows in joined.items()}


class _Finishes:
    """What `mean_standings` needs of a `Scan`, for standings that are in memory."""

    def __init__(self, teams: pd.DataFrame, standings: list[Columns], seasons: int) -> None:
        self.teams, self.standings, self.seasons = teams, standings, seasons

    def parts(self, table: str, columns: str) -> Iterator[Columns]:
        return ({name: part[name] for name in columns.split()} for part in self.standings)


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
    return mean_standings(cast(Scan, _Finishes(teams, standings, times)))


def store_odds(books: Books, times: int, table: pd.DataFrame) -> None:
    odds = {"format": FORMAT, "checksum": books.journal.checksum, "times": times, "teams": table.to_dict("records")}
    with suppress(InputError, OSError):  # they are kept only to save time, and the folder may be read-only
        write_whole(books.folder / ODDS, json.dumps(odds).encode())


def stored_odds(folder: Path, journal: Journal) -> tuple[int, pd.DataFrame] | None:
    """How many times the rest was played, and the table, if no step has been taken since."""
    try:
        odds: dict[str, Any] = read_manifest(folder / ODDS, {"checksum": str, "times": int, "teams": list})
    except InputError:
        return None
    return (odds["times"], pd.DataFrame(odds["teams"])) if odds["checksum"] == journal.checksum else None
