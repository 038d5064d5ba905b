"""The same league, settings and seed give the same games in every release.

The digests were taken at commit 13b358a. Never remake one: a new rule is off by default and rolls its own dice, and a
new column is not looked at here. A release that adds rules adds cases of its own.
"""

import hashlib
import json
from pathlib import Path

import pandas as pd
import pytest

import sim

GAMES = Path(__file__).parent / "games"
PINNED = json.loads((GAMES / "digests.json").read_text())


def digest(table):
    """Of the values alone, so that it does not depend on how pandas or Parquet stores them."""
    found = hashlib.sha256()
    for _, column in table.items():
        if pd.api.types.is_datetime64_any_dtype(column):
            column = column.dt.strftime("%Y-%m-%d")
        if pd.api.types.is_numeric_dtype(column):
            found.update(column.fillna(-9999).to_numpy("<i8").tobytes())
        else:
            found.update("\n".join(column.astype(object).where(column.notna(), "")).encode())
    return found.hexdigest()[:20]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return sim.compare(GAMES / "cases.toml", out=tmp_path_factory.mktemp("same") / "games", quiet=True).runs


@pytest.mark.parametrize("case", PINNED["digests"])
def test_every_table_is_as_it_was_released(played, case):
    pinned = PINNED["digests"][case]
    tables = {name: pd.read_parquet(played[case].folder / name, columns=PINNED["columns"][name]) for name in pinned}
    assert {name: digest(table) for name, table in tables.items()} == pinned
