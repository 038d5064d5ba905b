"""A run folder, opened: its tables for pandas, and as numpy columns a part at a time."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sim.display.blocks import Block, Heading, Paragraph, Table
from sim.display.results import Shown
from sim.model.codes import NO_ODDS, NULL, SHOOTOUT, SURE_THING
from sim.model.errors import Advice, InputError, a_path
from sim.model.house import event_names
from sim.model.setup import Setup
from sim.model.tables import TABLES, Columns, table_names, where
from sim.model.words import RESUME, counted, did_you_mean, shown
from sim.runs.claims import holds_a_season
from sim.runs.folder import LEAGUE_TABLES, RunFolder
from sim.runs.jobs import Part
from sim.runs.parquet import checked_columns, read_parquet, to_arrow
from sim.runs.standings import MARGINS, mean_standings, record_of, standings_columns, with_margins

# A larger run's files are checked only as they are read, so that opening it takes no more than a few seconds.
MOST_BYTES_TO_CHECK = 2_000_000_000

Seasons = int | Iterable[int] | None
Names = str | Iterable[str] | None


class Results(Shown):
    """The tables of a run. Each is a pandas attribute, read on first use: `results.games`, `results.standings`."""

    def __init__(self, folder: Path | str, *, played: Setup | None = None, warn: bool = True) -> None:
        """`played` is the setup of a run that has just been played. It saves reading the league back."""
        self.folder = Path(folder)
        self._played = played
        self._folder = RunFolder(self.folder.absolute())
        manifest = RunFolder(folder).manifest()
        self.settings: dict[str, Any] = manifest["settings"]
        self.engine: str = manifest["engine"]
        self.detail = self.settings.get("detail", "box")
        self._parts, self._tables = self._folder.parts(), self._folder.tables()
        self.seasons = [season for part in self._parts for season in part.seasons]
        self.complete: bool = manifest["complete"] and len(self.seasons) == self.settings.get("seasons")
        if warn and not self.complete:
            lost = self._folder.first_lost_file() if manifest["complete"] else None
            warnings.warn(
                Advice(
                    f"{folder} is a partial run, with {len(self.seasons)} of {self.settings.get('seasons')} seasons; "
                    + (f"{lost} is missing, and {RESUME} writes it again" if lost else f"finish it with {RESUME}")
                ),
                stacklevel=3,
            )

    @cached_property
    def setup(self) -> Setup:
        return self._played or self._folder.setup()

    @property
    def scope(self) -> str:
        played = counted(len(self.seasons), "season")
        return played if self.complete else f"{played} of {self.settings['seasons']:,} (a partial run)"

    @property
    def notes(self) -> list[str]:
        """What a reader must know to take the figures rightly."""
        kept = ["Players' figures and rates count only the games that were left to play."] if self.setup.kept else []
        refit = ["The league's cards were fitted again under these rules."] if self.settings.get("refit") else []
        return [*self.setup.notes, *refit, *kept]

    def __repr__(self) -> str:
        return f"<Results of {self.scope} in {self.folder}>"

    def view(self, more: Iterable[Block] | None = None) -> Iterator[Block]:
        """`more` takes the place of the tables' names."""
        league, one_season = self.setup.league, len(self.seasons) == 1
        yield Heading(f"{league.name}: {self.scope}, seed {self.settings['seed']}")
        if self.seasons:
            teams = Scan(self).standings()
            names = "name", *record_of(teams), "points", "range", "playoffs", "title"
            yield Heading(
                "Standings" if one_season else "Mean standings, with the range of points in nine seasons of ten"
            )
            yield Table(standings_columns(teams, one_season, *names), fitted=True)
            if "title_low" in teams:
                yield Paragraph(MARGINS)
        yield from more or [Paragraph("Tables:", names=[*LEAGUE_TABLES, *table_names(self.detail)])]
        yield from map(Paragraph, filter(None, [*self.notes, *league.notice.split("\n\n")]))

    def check_files(self) -> None:
        """Raises an InputError that names a file which is damaged."""
        files = [self._folder.file(name, part) for part in self._parts for name in self._tables]
        if _size(files) > MOST_BYTES_TO_CHECK:
            files = []
        for file in [*map(self._folder.file, LEAGUE_TABLES), *files]:
            checked_columns(file)

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in (*LEAGUE_TABLES, *TABLES):
            raise AttributeError(f"a run has no table {name!r}")
        setattr(self, name, self.table(name))
        return getattr(self, name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *LEAGUE_TABLES, *table_names(self.detail)})

    @property
    def has_box_scores(self) -> bool:
        return self.detail in ("box", "plays")

    def table(self, name: str, *, seasons: Seasons = None, columns: Names = None, names: bool = False) -> pd.DataFrame:
        """A table, or only some of its seasons and columns. With `names`, each player's name follows his id."""
        if name in LEAGUE_TABLES:
            table = read_parquet(self._folder.file(name))
            return table.select(_known(name, columns, table.column_names)).to_pandas()
        table = pa.concat_tables(self.arrow_parts(name, seasons, columns), promote_options="default")
        return (self._named(table) if names else table).to_pandas()

    def parts(
        self, name: str, *, seasons: Seasons = None, columns: Names = None, names: bool = False
    ) -> Iterator[pd.DataFrame]:
        """A table a few whole seasons at a time. Every table is cut at the same places, so they can be zipped."""
        if name in LEAGUE_TABLES:
            return iter([self.table(name, columns=columns)])
        parts = self.arrow_parts(name, seasons, columns)
        return ((self._named(part) if names else part).to_pandas() for part in parts)

    def _named(self, table: pa.Table) -> pa.Table:
        names = read_parquet(self._folder.file("players"), ["name"])["name"]
        for column in [column for column in table.column_names if column.endswith("_id")]:
            heading = "name" if column == "player_id" else column.removesuffix("_id")
            table = table.add_column(table.column_names.index(column) + 1, heading, names.take(table[column]))
        return table

    def arrow_parts(self, name: str, seasons: Seasons, columns: Names) -> Iterator[pa.Table]:
        self.check_has(name)
        columns = _known(name, columns, [column.name for column in TABLES[name].columns])
        wanted = self.chosen(seasons)
        if not self._parts:
            yield self._empty(name, columns)
        for part in self._parts:
            if wanted is None:
                yield self._part(name, part, columns)
            elif not wanted.isdisjoint(part.seasons):
                yield self._seasons_of(name, part, wanted, columns)

    def _part(self, name: str, part: Part, columns: list[str]) -> pa.Table:
        """A table that is newer than the run has no rows, and a newer column has nulls, until --resume fills them."""
        file = self._folder.file(name, part)
        if name not in self._tables and not file.exists():
            return self._empty(name, columns)
        table = read_parquet(file, columns)
        stored = table.column_names
        if newer := [column for column in columns if column not in stored]:
            for field in self._empty(name, newer).schema:
                table = table.append_column(field.name, pa.nulls(len(table), field.type))
        return table.select(columns)

    def _seasons_of(self, name: str, part: Part, wanted: set[int], columns: list[str]) -> pa.Table:
        table = self._part(name, part, list(dict.fromkeys([*columns, "season"])))
        table = table.filter(pc.is_in(table["season"], pa.array(wanted.intersection(part.seasons), pa.int32())))
        return table.select(columns)

    def _empty(self, name: str, columns: list[str]) -> pa.Table:
        table = to_arrow(name, np.empty(0, TABLES[name].row), list(self.teams.team))
        return table.select(columns)

    def check_has(self, name: str) -> None:
        if name not in TABLES:
            raise InputError(f"a run has no table {shown(name)}; {did_you_mean(name, [*LEAGUE_TABLES, *TABLES])}")
        if name not in table_names(self.detail):
            if holds_a_season(self.folder):
                raise InputError(f"{self.folder} has no {name}, as a league's season keeps only its box scores")
            needed = "plays" if TABLES[name].detail == "plays" else "box"
            raise InputError(
                f'{self.folder} has no {name}, as it was played with detail = "{self.detail}"; play it again with '
                f'detail = "{needed}" for the {"shots and shifts" if needed == "plays" else "box scores"}'
            )

    def chosen(self, seasons: Seasons) -> set[int] | None:
        if seasons is None:
            return None
        given = list(seasons) if isinstance(seasons, Iterable) and not isinstance(seasons, str) else [seasons]
        if not all(isinstance(season, Integral) for season in given):
            raise InputError(f"seasons = {shown(seasons)} is not a season's number or several, as in 3 or range(1, 11)")
        wanted = set(np.array(given).tolist())
        if (missing := wanted.difference(self.seasons)) or not wanted:
            has = f"{len(self.seasons)} seasons" + (f", from 1 to {self.seasons[-1]}" if self.seasons else "")
            asked = f"no season {min(missing)}" if wanted else "seasons, but none was chosen"
            raise InputError(f"{self.folder} has {asked}; it has {has}")
        return wanted


def open_run(run: Any) -> Results:
    """From a run or its folder. It names any file that is damaged, and refuses any other result."""
    if not isinstance(run, Results):
        run = Results(a_path("run", getattr(run, "folder", run)))
        run.check_files()
    return run


def _size(files: list[Path]) -> int:
    return sum(file.stat().st_size for file in files if file.exists())


def _known(table: str, columns: Names, known: list[str]) -> list[str]:
    chosen = known if columns is None else [columns] if isinstance(columns, str) else list(dict.fromkeys(columns))
    for column in chosen:
        if column not in known:
            raise InputError(f"{table} has no column {shown(column)}; {did_you_mean(column, known)}")
    return chosen or known


class Scan:
    """Columns come as the kernel wrote them: teams, labels and odds as whole numbers, and nulls as NULL or NO_ODDS."""

    def __init__(self, results: Results, seasons: Seasons = None) -> None:
        if not isinstance(results, Results):
            raise InputError(
                f"a summary needs a run, as from sim.run or sim.load, not a {type(results).__name__}; "
                "a comparison's runs are in its .runs"
            )
        self.results = results
        self._wanted = results.chosen(seasons)
        self.seasons = len(self._wanted or results.seasons)
        if not self.seasons:
            raise InputError(f"{results.folder} has no finished season yet; finish it with {RESUME}")
        # Read afresh, as the user may have sorted the frames that `results` keeps.
        self.teams = results.table("teams")
        self.players = results.table("players")

    def parts(self, table: str, columns: str) -> Iterator[Columns]:
        """`columns` are names with spaces between them."""
        names, teams = columns.split(), list(self.teams.team)
        labels = {column.name: column.labels or teams for column in TABLES[table].columns}
        if "event" in names:
            labels["event"] = event_names(self.results.setup.house)
        for part in self.results.arrow_parts(table, self._wanted, names):
            yield {name: _numbers(part[name], labels[name]) for name in names}

    def standings(self) -> pd.DataFrame:
        """Those of several seasons come with the margins of their odds."""
        teams = mean_standings(self.teams, self.parts("standings", " ".join(TABLES["standings"].names)), self.seasons)
        return teams if self.seasons == 1 else with_margins(teams, self.seasons, self.results.setup)

    def with_games(self, table: str, columns: str, of_games: str = "") -> Iterator[tuple[Columns, Columns]]:
        """The regular season's played games, and a table's rows from those games. A row's `at` is its game's index."""
        self.results.check_has(table)
        for games, rows in zip(
            self.played_games(f"season game {of_games}"), self.parts(table, f"season game {columns}"), strict=True
        ):
            keys, wanted = _game_keys(games), _game_keys(rows)
            rows["at"] = np.searchsorted(keys, wanted)  # games are stored in order
            yield games, where(rows, np.append(keys, NULL)[rows["at"]] == wanted)

    def played_games(self, columns: str) -> Iterator[Columns]:
        """The regular season, without games whose real scores were kept."""
        for games in self.parts("games", " ".join(dict.fromkeys([*columns.split(), "playoff_round", "home_shots"]))):
            yield where(games, were_played(games))


def were_played(games: Columns) -> np.ndarray:
    """Which games are of the regular season and have all their figures, as kept results and some scoresheets do not."""
    counts = [name for name in games if name.startswith(("home_", "visitor_")) and not name.endswith("expected_goals")]
    known = [games[name] != NULL for name in counts]
    return np.logical_and.reduce([games["playoff_round"] == 0, *known])


def goals_in_play(games: Columns, side: str) -> np.ndarray:
    """The goals of "home" or "visitor" in each game, less the one that the winner of a shootout is given."""
    ours, theirs = games[f"{side}_goals"], games["visitor_goals" if side == "home" else "home_goals"]
    return ours - ((games["ending"] == SHOOTOUT) & (ours > theirs))


def ratio(top: np.ndarray | float, bottom: np.ndarray | float) -> np.ndarray:
    """NaN where there is nothing to divide by."""
    return top / np.where(np.equal(bottom, 0), np.nan, bottom)


def _game_keys(rows: Columns) -> np.ndarray:
    return rows["season"].astype(np.int64) << 32 | rows["game"]


def _numbers(column: pa.ChunkedArray, labels: Sequence[str]) -> np.ndarray:
    values = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if pa.types.is_dictionary(values.type):
        stored = values.dictionary.to_pylist()
        codes = np.array([*map(list(labels).index, stored), NULL], np.int32)
        return codes[_filled(values.indices)]
    if pa.types.is_floating(values.type):
        odds = np.rint(values.to_numpy(zero_copy_only=False) * np.float64(SURE_THING))
        return np.nan_to_num(odds, nan=NO_ODDS).astype(np.int32)
    return _filled(values)


def _filled(values: pa.Array) -> np.ndarray:
    """A flag that an older run lacks is false."""
    missing = False if pa.types.is_boolean(values.type) else NULL
    return (values.fill_null(missing) if values.null_count else values).to_numpy(zero_copy_only=False)
