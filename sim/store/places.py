"""The places where no command may put its output, even with --overwrite."""

from pathlib import Path

from sim.model.errors import InputError
from sim.model.tables import TABLES
from sim.store.folder import LEAGUE_TABLES, STORED_LEAGUE, RunFolder


def refuse_part_of_a_run(folder: Path) -> None:
    """A run needs its league as it was, and any other file in a table's folder stops pandas from reading it."""
    for path in (real := folder.resolve(), *real.parents):
        if path.name.lower() in ("league", *LEAGUE_TABLES, *TABLES) and RunFolder(path.parent).holds_a_run():
            raise InputError(f"{folder} is part of the run in {path.parent}; choose another --out")


def refuse_a_league(folder: Path, file: Path | None = None) -> None:
    """With `file`, only if the league would take that file for one of its own, as it would skaters.xlsx."""
    if file and file.with_suffix(".csv").name.lower() not in STORED_LEAGUE:
        return
    if folder.is_dir() and any(path.name.lower() == "league.toml" for path in folder.iterdir()):
        raise InputError(f"{folder} is a league folder, whose own files this would replace; choose another --out")
