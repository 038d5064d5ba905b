"""A run folder, opened."""

import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sim.model.errors import InputError, did_you_mean, shown
from sim.model.setup import Setup
from sim.model.tables import TABLES
from sim.store.folder import LEAGUE_TABLES, RunFolder, table_names
from sim.store.parquet import checked_columns, read_parquet, to_arrow
from sim.store.parts import Part

# A larger run's files are checked only as they are read, so that opening it takes no more than a few seconds.
MOST_BYTES_TO_CHECK = 2_000_000_000

Seasons = int | Iterable[int] | None
Names = str | Iterable[str] | None


class Run:
    """The tables of a run. Users are given `sim.api.results.Results`, which adds how it shows."""

    def __init__(self, folder: Path | str, *, played: Setup | None = None) -> None:
        """`played` is the setup of a run that has just been played. It saves reading the league back."""
        self.folder = Path(folder)
        self.notes = played.notes if played else None  # its folder has no trace of the settings that went unused
        self._played = played
        self._folder = RunFolder(self.folder.absolute())
        manifest = RunFolder(folder).manifest()
        self.settings: dict[str, Any] = manifest["settings"]
        self.engine: str = manifest["engine"]
        self.detail = self.settings.get("detail", "box")
        self._parts, self._tables = self._folder.parts(), self._folder.tables()
        self.seasons = [season for part in self._parts for season in part.seasons]
        self.complete: bool = manifest["complete"] and len(self.seasons) == self.settings.get("seasons")
        if not self.complete:
            lost = self._folder.first_lost_file() if manifest["complete"] else None
            warnings.warn(
                f"{folder} is a partial run, with {len(self.seasons)} of {self.settings.get('seasons')} seasons; "
                + (f"{lost} is missing, and --resume writes it again" if lost else "finish it with --resume"),
                stacklevel=3,
            )

    @cached_property
    def setup(self) -> Setup:
        return self._played or self._folder.setup()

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
        return self.detail == "box"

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
            raise InputError(
                f'{self.folder} has no {name}, as it was played with detail = "seasons"; '
                'play it again with detail = "box" for the box scores'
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


def _size(files: list[Path]) -> int:
    return sum(file.stat().st_size for file in files if file.exists())


def _known(table: str, columns: Names, known: list[str]) -> list[str]:
    chosen = known if columns is None else [columns] if isinstance(columns, str) else list(dict.fromkeys(columns))
    for column in chosen:
        if column not in known:
            raise InputError(f"{table} has no column {shown(column)}; {did_you_mean(column, known)}")
    return chosen or known
