"""A run's tables mean the same to pandas, DuckDB and polars, also while it is being written."""

import shutil
from pathlib import Path

import duckdb
import pandas as pd
import polars
import pytest

import sim
from tests.places import PROJECT

FORMAT_1 = PROJECT / "tests/released/format-1"
READERS = {
    "pandas": pd.read_parquet,
    "duckdb": lambda folder: duckdb.read_parquet(f"{folder}/*.parquet").df(),
    "polars": lambda folder: polars.read_parquet(folder).to_pandas(),
}


def values(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """It has a part of the first release's, and one of today's."""
    stored = shutil.copytree(FORMAT_1 / "stored", tmp_path_factory.mktemp("readers") / "stored")
    return sim.compare(FORMAT_1 / "config.toml", out=stored, seasons=20, resume=True, quiet=True).runs["mine"]


@pytest.mark.parametrize("reader", READERS)
def test_every_table_reads_the_same(extended, reader):
    names = [folder.name for folder in extended.folder.iterdir() if any(folder.glob("*.parquet"))]
    assert len(names) >= 12
    for name in names:
        assert values(READERS[reader](extended.folder / name)) == values(extended.table(name)), name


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
