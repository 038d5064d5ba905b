"""How the variants differ, and what a reader should know before trusting their figures."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from sim.model.charts import cells_in, find_place, name_of, split_name
from sim.model.setup import Difference, Setup, differences
from sim.model.words import listed
from sim.studies.choices import never_read, why_unread

MOST_CELLS = 4
FEW_SEASONS = 20


def describe(difference: Difference) -> str:
    """Such as "rules.shootout: base → chart"."""
    key, old, new = difference
    if key == "moves":
        return f"moves: {_moves(old)} → {_moves(new)}"
    if key.startswith("charts.") and isinstance(old, list | dict):
        place = find_place(split_name(key)[1:])
        was, now = cells_in(old, place), cells_in(new, place)
        if was.keys() == now.keys():
            said = [f"{name_of(at)}: {_written(was[at])} → {_written(now[at])}" for at in was if was[at] != now[at]]
            return "; ".join(said[:MOST_CELLS]) + f"; and {len(said) - MOST_CELLS} more" * (len(said) > MOST_CELLS)
        if isinstance(old, list):
            return f"{key}: {len(old)} entries → {len(new)} entries"
    return f"{key}: {_written(old)} → {_written(new)}"


def _written(value: Any) -> str:
    if value is None or value == "":
        return "not set"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _moves(moves: list[dict[str, Any]]) -> str:
    said = [f"{move['player']} to {move['to']}" + f" at depth {move['depth']}" * bool(move["depth"]) for move in moves]
    return ", ".join(said) or "none"


def warnings_about(setups: Mapping[str, Setup]) -> list[str]:
    """For each variant that is the baseline over again, or that changes a chart which it never reads."""
    (first, baseline), *others = setups.items()
    said = []
    for name, setup in others:
        if not (changed := [difference.key for difference in differences(baseline, setup)]):
            said.append(f"Variant {name} does not differ from {first} in any setting, chart or card.")
        if setup.source == baseline.source:  # another league brings charts that nobody asked about
            said += [f"Variant {name} changes {why_unread(key)}" for key in never_read(changed, [setup])]
    return said


def notes_on(setups: Mapping[str, Setup], seasons: int) -> list[str]:
    variants_by_note = defaultdict(list)
    for name, setup in setups.items():
        for note in (*setup.notes, *_limits(setup, next(iter(setups.values())))):
            variants_by_note[note].append(name)
    notes = [
        note if len(names) == len(setups) else f"{listed(names)}: {note}" for note, names in variants_by_note.items()
    ]
    if seasons == 1:
        notes.append("One season gives no intervals, so any of these changes may be luck.")
    elif 1 < seasons < FEW_SEASONS:
        notes.append(f"With only {seasons} seasons the intervals are rough, and most changes will not show as clear.")
    return notes


def _limits(setup: Setup, baseline: Setup) -> Iterator[str]:
    if setup.settings.detail != "box":
        yield 'Injuries, fatigue and starts by backups are not measured with detail = "seasons".'
    if setup.settings.season.playoffs == "none":
        yield "There are no playoffs, so playoff and title odds are not measured."
    if setup.kept:
        yield "Kept scores count in the standings; every other figure is of the games that were played."
    if {team.team for team in setup.league.teams} != {team.team for team in baseline.league.teams}:
        yield "Its teams are not the baseline's. Only those with the same code are compared."
