"""season.json: every step that has been taken. The season is always played again from this, and from nothing else."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from sim.model.errors import InputError
from sim.store.manifests import FORMAT, read_manifest
from sim.store.steps import JOURNAL, holds_a_season

# {"step": "play", "to": game}, {"step": "enter", "scoresheet": ...} or {"step": "move", "player", "to", "depth"}
Step = dict[str, Any]
# What is checked, each time, to be as it was. A later release may add columns, but never changes these.
RESULTS = {
    "games": ("game", "visitor", "home", "visitor_goals", "home_goals", "visitor_shots", "home_shots", "ending"),
    "skater_games": ("game", "player_id", "goals", "assists", "shots", "pim"),
    "goalie_games": ("game", "player_id", "goals_against"),
}


@dataclass
class Journal:
    mine: list[str]
    steps: list[Step] = field(default_factory=list)
    results: str = ""  # a digest of the games so far
    today: dict[str, Any] = field(default_factory=dict)  # what a page needs that no table has

    @property
    def checksum(self) -> str:
        return hashlib.sha256(json.dumps(self.steps).encode()).hexdigest()[:16]

    def as_file(self) -> bytes:
        """A step to a line."""
        head = {"format": FORMAT, "checksum": self.checksum, **asdict(Journal(self.mine, [], self.results, self.today))}
        lines = [f'"{key}": {json.dumps(value)}' for key, value in head.items() if key != "steps"]
        steps = ",\n".join(map(json.dumps, self.steps))
        return ("{\n" + ",\n".join([*lines, f'"steps": [\n{steps}\n]']) + "\n}\n").encode()


def read_journal(folder: Path) -> Journal:
    if not holds_a_season(folder):
        why = "it has no season.json" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} holds no season: {why}; begin one with `season start`")
    keys = {"checksum": str, "mine": list, "steps": list, "results": str, "today.next": list, "today.hurt": list}
    stored = read_manifest(folder / JOURNAL, keys, "Put back a copy of it; the tables beside it are untouched")
    journal = Journal(stored["mine"], stored["steps"], stored["results"], stored["today"])
    if journal.checksum != stored["checksum"]:
        raise InputError(f"the steps in {folder / JOURNAL} have been edited; put them back, and use `season undo`")
    return journal


def digest(rows: Mapping[str, np.ndarray]) -> str:
    columns = (rows[table][column].astype("<i4").tobytes() for table, names in RESULTS.items() for column in names)
    return hashlib.sha256(b"".join(columns)).hexdigest()[:16]
