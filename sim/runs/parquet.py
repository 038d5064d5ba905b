"""The kernel's rows, and a league's teams and players, to and from Parquet."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sim.files.checksums import BLANK, fill_in_checksum, has_checksum, is_changed
from sim.model.codes import SIDES, SURE_THING
from sim.model.errors import InputError
from sim.model.house import event_names
from sim.model.league import League, Skater
from sim.model.setup import Setup
from sim.model.tables import MAY_BE_LEFT_OUT, TABLES, Column, Columns
from sim.model.words import RESUME

CHECKSUM_KEY = "hockeysim checksum"  # in the footer. Parquet's own checksums leave the footer unguarded
PAGE_BYTES = 1 << 16  # what Snappy takes at a time
# Every reader knows plain values with Snappy, and dictionaries. The first is usually the quicker to write. For these
# columns, and for words, a dictionary takes half the room or less in about the same time.
TEAM_FIGURES = ("goals", "shots", "pp_chances", "pim", "faceoff_wins")
BY_DICTIONARY = {
    "games": [f"{side}_{figure}" for side in SIDES for figure in TEAM_FIGURES],
    "skater_games": ["plus_minus", "shots", "toi_s"],
    "goalie_games": ["player_id", "shots_against", "goals_against"],
    "goals": ["time_s", "scorer_id", "assist1_id", "assist2_id"],
    "penalties": ["time_s", "player_id"],
    "shots": ["odds", "average_odds"],
}
# And these are left as they are, since Snappy would cost far more time than the room is worth.
UNCOMPRESSED = {
    "games": [f"{side}_expected_goals" for side in SIDES],
    "skater_games": ["expected_goals"],
    "goalie_games": ["expected_goals_against"],
}
IN_SINGLE_PRECISION = "skater_games"  # in double, its odds would take half of all the room
MILLISECONDS_A_DAY = 86_400_000
UNIX_EPOCH = datetime.date(1970, 1, 1).toordinal()  # the kernel counts days from year 1


def part_files(setup: Setup, tables: Mapping[str, Columns]) -> dict[str, pa.Buffer]:
    teams, events = [team.team for team in setup.league.teams], event_names(setup.house)
    return {name: _file_of(to_arrow(name, columns, teams, events), name) for name, columns in tables.items()}


def to_arrow(
    name: str, rows: Columns | np.ndarray, teams: Sequence[str], events: Sequence[str] = (), by_hand: bool = False
) -> pa.Table:
    """It may share the memory of `rows`. With `by_hand`, some rows may be from scoresheets that left things out."""
    columns = TABLES[name].columns
    if by_hand:
        blanks = [it for it in columns if it.name in MAY_BE_LEFT_OUT.get(name, ()) and it.null in rows[it.name]]
        columns = tuple(replace(column, nullable=True) if column in blanks else column for column in columns)
    words = {"team": teams, "event": events}
    arrays = [
        _array(name, column, np.ascontiguousarray(rows[column.name]), words.get(column.kind, column.labels))
        for column in columns
    ]
    fields = [pa.field(column.name, array.type, column.nullable) for column, array in zip(columns, arrays, strict=True)]
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def _array(table: str, column: Column, values: np.ndarray, words: Sequence[str]) -> pa.Array:
    """`pa.array` would look at the values one at a time."""
    known = _bits(values != column.null) if column.nullable and column.null in values else None
    kind, content = pa.int32(), pa.py_buffer(values)
    if column.kind == "flag":
        kind, content = pa.bool_(), _bits(values != 0)
    elif column.kind == "odds":
        goals = np.divide(values, SURE_THING, dtype=np.float32 if table == IN_SINGLE_PRECISION else np.float64)
        kind, content = pa.from_numpy_dtype(goals.dtype), pa.py_buffer(goals)
    elif column.kind == "date":
        kind, content = pa.timestamp("ms"), pa.py_buffer((values.astype(np.int64) - UNIX_EPOCH) * MILLISECONDS_A_DAY)
    array = pa.Array.from_buffers(kind, len(values), [known, content])
    if column.kind in ("team", "label", "event"):
        return pa.DictionaryArray.from_arrays(array, _texts(tuple(words)), safe=False)
    return array


@lru_cache(maxsize=32)
def _texts(words: tuple[str, ...]) -> pa.Array:
    """`pa.array` would import pandas, which a worker has no need to wait for."""
    texts = [word.encode() for word in words]
    starts = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(starts), pa.py_buffer(b"".join(texts)))


def _bits(flags: np.ndarray) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def to_parquet(table: pa.Table) -> bytes:
    return bytes(_file_of(table))


@cache
def _memory() -> pa.MemoryPool:
    """On Linux, Arrow's usual pool takes huge pages, and holds 60 MB more for a run than this one does."""
    return pa.jemalloc_memory_pool() if "jemalloc" in pa.supported_memory_backends() else pa.default_memory_pool()


def _file_of(table: pa.Table, name: str = "") -> pa.Buffer:
    sink = pa.BufferOutputStream(_memory())
    listed = [field.name for field in table.schema if pa.types.is_dictionary(field.type)] + BY_DICTIONARY.get(name, [])
    as_they_are = listed + UNCOMPRESSED.get(name, [])
    flags = [field.name for field in table.schema if field.type == pa.bool_()]
    with pq.ParquetWriter(
        sink,
        table.schema,
        use_dictionary=listed,
        compression={column: "none" if column in as_they_are else "snappy" for column in table.column_names},
        column_encoding=dict.fromkeys(flags, "PLAIN"),  # finding their runs takes time and saves no room
        data_page_size=PAGE_BYTES,
        write_statistics=flags,  # without them fastparquet misreads a flag. For the rest they would only cost time
        memory_pool=_memory(),
        write_batch_size=PAGE_BYTES // 4,
    ) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({CHECKSUM_KEY: BLANK})
    content = sink.getvalue()
    fill_in_checksum(memoryview(content).cast("B"))
    return content


def read_parquet(file: Path, columns: Sequence[str] | None = None) -> pa.Table:
    """It leaves out any of these columns that the file lacks."""
    with _opened(file) as (stored, _):
        return stored.read(columns, use_threads=False)  # a part is too small to be worth handing to other threads


def checked_columns(file: Path, *, thorough: bool = False) -> list[str]:
    """The columns of a file that is not damaged. `thorough` decodes a file with no checksum, to find what it can."""
    with _opened(file) as (stored, vouched_for):
        if thorough and not vouched_for:
            stored.read(use_threads=False).validate(full=True)
        return stored.schema_arrow.names


@contextmanager
def _opened(file: Path) -> Iterator[tuple[pq.ParquetFile, bool]]:
    try:
        content = file.read_bytes()
        vouched_for = has_checksum(content)
        if is_changed(content) or (not vouched_for and CHECKSUM_KEY.encode() in content):
            raise ValueError("it does not match its checksum")
        yield pq.ParquetFile(pa.BufferReader(content), pre_buffer=False), vouched_for
    except (OSError, ValueError, pa.ArrowException) as error:
        why = getattr(error, "strerror", None) or str(error).strip()
        raise InputError(
            f"{file} is missing or damaged ({why}); to write it again, use {RESUME} with the command that made it"
        ) from None


def league_tables(league: League) -> dict[str, pa.Table]:
    players = league.players
    teams = {
        column: [getattr(team, column) for team in league.teams]
        for column in ("team", "name", "conference", "division")
    }
    cards = {
        "player_id": pa.array(range(len(players)), pa.int32()),
        **{column: [getattr(player, column) for player in players] for column in ("person", "name", "team")},
        "position": [player.positions[0] if isinstance(player, Skater) else "G" for player in players],
    }
    return {"teams": pa.table(teams), "players": pa.table(cards)}
