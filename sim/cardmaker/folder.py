"""Saves a made league whole or not at all, and never over work that would be lost."""

import json
import os
from pathlib import Path

from sim.files.checksums import MADE, is_ours, sha256
from sim.files.league import league_files
from sim.files.rule_files import copies_of
from sim.files.writer import write_files
from sim.model.errors import InputError
from sim.model.house import House
from sim.model.league import League
from sim.model.words import OVERWRITE, a_few, option
from sim.runs.claims import refuse_foreign, refuse_part_of_a_run
from sim.runs.folder import STORED_LEAGUE, RunFolder

_LEAGUE_FILES = {name.lower() for name in (*STORED_LEAGUE, MADE)}


def check_room(folder: Path, overwrite: bool, sources: list[Path], house: House = ()) -> None:
    """Refuses a folder in which saving would lose something. `sources` are the files that the league is made from."""
    refuse_part_of_a_run(folder)
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{option('out', folder)}: {nearest} is a file; name a new or empty folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{option('out', folder)}: {nearest} cannot be written to; name another folder")
    if nearest != folder:
        return
    if RunFolder(folder).holds_a_run():
        raise InputError(f"{option('out', folder)} holds a run; a league needs a folder of its own")
    replaced = _league_files(folder)
    if read := [path.name for path in replaced if any(path.resolve() == source.resolve() for source in sources)]:
        raise InputError(
            f"{option('out', folder)} holds {a_few(read)}, which the league is made from; name another folder"
        )
    if folders := [path.name for path in replaced if path.is_dir()]:
        raise InputError(
            f"{option('out', folder)} has a folder named {a_few(folders)}, as a league's file is; name another"
        )
    if overwrite:
        return
    if not (folder / MADE).is_file():
        advice = f"name a new or empty folder, or add {OVERWRITE} to replace any league files there and leave the rest"
        refuse_foreign(folder, "league that make-league wrote", advice)
    copies = copies_of(house)
    others = [
        name for name, copy in copies.items() if (folder / name).is_file() and (folder / name).read_bytes() != copy
    ]
    there = [*(path.name for path in replaced if path.name != MADE), *others]
    if edited := [name for name in there if not is_ours(folder, name, "hockeysim make-league")]:
        raise InputError(
            f"{option('out', folder)} holds a league whose {a_few(edited)} changed after it was made; "
            f"name another folder, or add {OVERWRITE} to lose those changes"
        )


def save_league(league: League, folder: Path) -> None:
    """Other files in the folder stay as they are."""
    files = league_files(league)
    digests = {name: sha256(content) for name, content in sorted(files.items()) if content}
    record = json.dumps({"format": 1, "sha256": digests}, indent=2).encode() + b"\n"
    old = _league_files(folder) if folder.is_dir() else []
    respelled = {path.name: None for path in old if path.name not in files}  # such as Skaters.csv
    write_files(folder, {**respelled, MADE: record, **files})


def _league_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.name.lower() in _LEAGUE_FILES)
