"""Chart files, layered key by key over the game's own."""

import copy
import functools
from itertools import pairwise
from pathlib import Path

from sim.files.text import parse_toml, read_toml
from sim.model.charts import Entries, check_charts, merge_charts, put
from sim.model.errors import Problems
from sim.model.league import Charts

DATA = Path(__file__).parent.parent / "data"
CONFIGS = DATA / "configs" if (DATA / "configs").is_dir() else DATA.parent.parent / "configs"  # a wheel has a copy


def read_charts(path: Path) -> Charts:
    """The keys that a chart file gives, checked and in the rulebook's spelling."""
    return check_charts(read_toml(path), str(path))


def with_entries(charts: Charts, entries: Entries) -> Charts:
    """Some chart keys, with these entries put in. A key that is not among them begins as the game's own."""
    charts = merge_charts(charts)
    for place, value in entries.items():
        table, key = place[:2]
        charts.setdefault(table, {}).setdefault(key, copy.deepcopy(_own_charts()[table][key]))
        put(charts, place, copy.deepcopy(value))
    return charts


def full_charts(*layers: Charts, where: str = "charts") -> Charts:
    """Every chart and deck: the game's own, with the layers over them."""
    charts = merge_charts(_own_charts(), *layers)
    shares = {f"penalty.{rating}": row for rating, row in charts["penalty"].items()}
    with Problems() as problems:
        for key, row in (shares | {"injured_position": charts["injured_position"]}).items():
            if (total := sum(row.values())) != 20:
                problems.add(f"{where}: {key} adds up to {total}; it must share out the 20 rolls of a d20")
        for group in ("forward", "defenseman"):
            fewest = [row[group] for row in charts["injury_rating"].values()]
            if fewest[-1] or any(better < worse for better, worse in pairwise(fewest)):
                problems.add(f"{where}: injury_rating has {group} = {fewest}; they must fall from AAA to 0 at F")
    return charts


@functools.cache
def _own_charts() -> Charts:
    path = DATA / "charts.toml"
    return check_charts(parse_toml(path.read_text("utf-8")), str(path))
