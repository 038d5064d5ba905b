"""What commit 6b2dfbf stored and gave, and ways to set today's tables beside it."""

import hashlib
import json
from pathlib import Path

import pandas as pd

STORED = Path(__file__).parent / "6b2dfbf"
PINNED = json.loads((STORED / "digests.json").read_text())


def as_text(value):
    if pd.isna(value):
        return ""
    if hasattr(value, "strftime"):
        return value.strftime("%Y-%m-%d")
    return value if isinstance(value, str) else f"{float(value):.12g}"


def digest(table):
    """Of the values alone, so that it does not depend on how pandas or Parquet stores them."""
    columns = [[as_text(value) for value in column.tolist()] for _, column in table.items()]
    return hashlib.sha256(json.dumps(columns).encode()).hexdigest()[:16]


def digests(run):
    """Only the release's tables and columns are looked at, so a later one may add others."""
    return {name: digest(run.table(name)[columns.split()]) for name, columns in PINNED["columns"].items()}


def assert_as_released(case, run):
    assert digests(run) == PINNED["digests"][case]


def assert_has_figures(table, stored, keys):
    """Each row and column of a stored table of metrics is in `table`, which may have more."""
    expected = pd.read_parquet(stored)
    found = expected[keys].merge(table, on=keys, how="left", validate="one_to_one")[list(expected)]
    # Odds had Student's intervals, which often had no width.
    odds = expected.metric.str.match("playoff_odds|title_odds|best_team_title|playoff_place_changed|champion_changed")
    expected.loc[odds, ["low", "high"]] = found.loc[odds, ["low", "high"]]
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_categorical=False, rtol=1e-9, atol=1e-9)
