"""A run's tables mean the same to pandas, DuckDB, polars and fastparquet, also while it is being written."""

import shutil
from pathlib import Path

import duckdb
import fastparquet
import pandas as pd
import polars
import pyarrow.parquet as pq
import pytest

import sim
from tests.places import PROJECT, SAMPLE

FORMAT_1 = PROJECT / "tests/released/format-1"
READERS = {
    "pandas": pd.read_parquet,
    "duckdb": lambda folder: duckdb.read_parquet(f"{folder}/*.parquet").df(),
    "polars": lambda folder: polars.read_parquet(folder).to_pandas(),
}
ALL_READERS = READERS | {"fastparquet": lambda folder: fastparquet.ParquetFile(str(folder)).to_pandas()}


def values(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """It has a part of the first release's, and one of today's."""
    stored = shutil.copytree(FORMAT_1 / "stored", tmp_path_factory.mktemp("readers") / "stored")
    return sim.compare(FORMAT_1 / "config.toml", out=stored, seasons=20, resume=True, quiet=True).runs["mine"]


@pytest.fixture(scope="module")
def two_parts(tmp_path_factory):
    """Its kept game has nulls."""
    options = {"league": FORMAT_1 / "league", "out": tmp_path_factory.mktemp("new"), "quiet": True}
    options["settings"] = {"season.keep_results": True, "detail": "plays"}
    sim.run(seasons=3, **options)
    return sim.run(seasons=20, resume=True, **options)


def assert_reads_the_same(run, read):
    names = [folder.name for folder in run.folder.iterdir() if any(folder.glob("*.parquet"))]
    assert len(names) >= 12
    for name in names:
        assert values(read(run.folder / name)) == values(run.table(name)), name


@pytest.mark.parametrize("reader", ALL_READERS)
def test_every_table_reads_the_same(two_parts, reader):
    assert two_parts.games.home_shots.isna().any()
    assert_reads_the_same(two_parts, ALL_READERS[reader])


@pytest.mark.parametrize("reader", READERS)
def test_an_older_run_that_was_extended_reads_the_same(extended, reader):
    assert_reads_the_same(extended, READERS[reader])


def test_only_the_oldest_encodings_and_snappy_are_used(two_parts):
    groups = [pq.read_metadata(file).row_group(0) for file in two_parts.folder.rglob("*.parquet")]
    columns = [group.column(number) for group in groups for number in range(group.num_columns)]
    assert {encoding for column in columns for encoding in column.encodings} == {"PLAIN", "RLE_DICTIONARY", "RLE"}
    assert {column.compression for column in columns} == {"SNAPPY", "UNCOMPRESSED"}


@pytest.mark.parametrize("league", ["builtin", SAMPLE], ids=["builtin", "sample"])
def test_a_game_takes_at_most_550_bytes(tmp_path, league):
    run = sim.run(PROJECT / "configs/modern.toml", league=league, seasons=10, out=tmp_path, quiet=True)
    assert sum(file.stat().st_size for file in tmp_path.rglob("*.parquet")) <= 550 * len(run.games)


def test_a_run_that_is_killed_at_any_move_has_no_draft_among_its_tables(tmp_path, monkeypatch):
    sim.run(league=FORMAT_1 / "league", seasons=1, out=tmp_path, quiet=True)
    move, seen = Path.replace, []

    def watched(source, target):
        seen.append({reader: len(read(tmp_path / "standings")) for reader, read in READERS.items()})
        assert all(file.suffix == ".parquet" for file in (tmp_path / "standings").iterdir())
        return move(source, target)

    monkeypatch.setattr(Path, "replace", watched)
    sim.run(league=FORMAT_1 / "league", seasons=2, out=tmp_path, resume=True, quiet=True)
    assert [seen[0], seen[-1]] == [dict.fromkeys(READERS, teams) for teams in (2, 4)]
