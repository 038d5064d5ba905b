"""The kernel's rows, and a league's teams and players, to and from Parquet."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sim.files.checksums import BLANK, has_checksum, is_changed, with_checksum
from sim.model.codes import NULL
from sim.model.errors import InputError
from sim.model.house import event_names
from sim.model.league import League, Skater
from sim.model.setup import Setup
from sim.model.tables import MAY_BE_LEFT_OUT, TABLES, Column

CHECKSUM_KEY = "hockeysim checksum"  # in the footer. Parquet's own checksums leave the footer unguarded
ROWS_IN_CACHE, PAGE_BYTES = 4096, 1 << 17  # each fits in a core's own cache
ROWS_A_GROUP = 1 << 17  # turned into columns a group at a time, a table needs little memory
MILLISECONDS_A_DAY = 86_400_000
UNIX_EPOCH = datetime.date(1970, 1, 1).toordinal()  # the kernel counts days from year 1


def part_files(setup: Setup, rows: Mapping[str, np.ndarray]) -> dict[str, bytes]:
    teams = [team.team for team in setup.league.teams]

    def in_groups(name: str, table: np.ndarray) -> Iterator[pa.Table]:
        for start in range(0, max(len(table), 1), ROWS_A_GROUP):
            yield to_arrow(name, table[start : start + ROWS_A_GROUP], teams, event_names(setup.house))

    return {name: _file_of(in_groups(name, table)) for name, table in rows.items()}


def to_arrow(
    name: str, rows: np.ndarray, teams: Sequence[str], events: Sequence[str] = (), by_hand: bool = False
) -> pa.Table:
    """With `by_hand`, some rows may be from scoresheets that left things out."""
    columns = TABLES[name].columns
    if by_hand:
        blanks = [key for key in MAY_BE_LEFT_OUT.get(name, ()) if NULL in rows[key]]
        columns = tuple(replace(column, nullable=True) if column.name in blanks else column for column in columns)
    across = rows.view(np.int32).reshape(len(rows), len(columns))
    # Arrow's pool keeps its memory between parts, where numpy would have the system clear it afresh.
    down = np.frombuffer(pa.allocate_buffer(across.nbytes), np.int32).reshape(across.shape[::-1])
    for start in range(0, len(rows), ROWS_IN_CACHE):  # in one go, every column would read all the rows from memory
        down[:, start : start + ROWS_IN_CACHE] = across[start : start + ROWS_IN_CACHE].T
    words = {"team": teams, "event": events}
    arrays = [
        _array(column, values, words.get(column.kind, column.labels))
        for column, values in zip(columns, down, strict=True)
    ]
    fields = [pa.field(column.name, array.type, column.nullable) for column, array in zip(columns, arrays, strict=True)]
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def _array(column: Column, values: np.ndarray, words: Sequence[str]) -> pa.Array:
    nulls = values == NULL if column.nullable else None
    match column.kind:
        case "flag":
            return pa.array(values != 0)
        case "date":
            milliseconds = (values.astype(np.int64) - UNIX_EPOCH) * MILLISECONDS_A_DAY
            return pa.array(milliseconds, pa.timestamp("ms"), mask=nulls)
        case "team" | "label" | "event":
            labels = pa.array(words, pa.string())
            return pa.DictionaryArray.from_arrays(pa.array(values, mask=nulls), labels, safe=False)
    return pa.array(values, mask=nulls)


def to_parquet(table: pa.Table) -> bytes:
    return _file_of(iter([table]))


def _file_of(groups: Iterator[pa.Table]) -> bytes:
    sink, table = pa.BufferOutputStream(), next(groups)
    # Split into bytes, small counts are mostly runs of zeros, which LZ4 packs fastest. A negative one has no zeros.
    counts = {field.name: "BYTE_STREAM_SPLIT" for field in table.schema if field.type == pa.int32()}
    counts |= {"plus_minus": "DELTA_BINARY_PACKED"} if "plus_minus" in counts else {}
    with pq.ParquetWriter(
        sink,
        table.schema,
        use_dictionary=[name for name in table.column_names if name not in counts],
        column_encoding=counts,
        compression="lz4",
        data_page_size=PAGE_BYTES,
        write_statistics=False,  # a file's name says which seasons it has
        write_batch_size=16384,
    ) as writer:
        for group in chain([table], groups):
            writer.write_table(group)
        writer.add_key_value_metadata({CHECKSUM_KEY: BLANK})
    return with_checksum(sink.getvalue().to_pybytes())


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
            f"{file} is missing or damaged ({why}); to write it again, use --resume with the command that made it"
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
