"""Saves a made league whole or not at all, and never over work that would be lost."""

import hashlib
import json
import os
import shutil
import tempfile
from pathlib import Path

from sim.files.league import write_league
from sim.model.errors import InputError
from sim.model.league import League
from sim.realstats.report import listed
from sim.store.folder import DESKTOP_LITTER, STORED_LEAGUE, RunFolder

# It lists the files that the card maker wrote, so that edits to them can be told.
RECORD = "made.json"
_LEAGUE_FILES = {name.lower() for name in (*STORED_LEAGUE, RECORD)}


def check_room(folder: Path, overwrite: bool, sources: list[Path]) -> None:
    """Refuses a folder in which saving would lose something. `sources` are the files that the league is made from."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"--out {folder}: {nearest} is a file; name a new or empty folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"--out {folder}: {nearest} cannot be written to; name another folder")
    if nearest != folder:
        return
    if RunFolder(folder).holds_a_run():
        raise InputError(f"--out {folder} holds a run; a league needs a folder of its own")
    replaced = _league_files(folder)
    if read := [path.name for path in replaced if any(path.resolve() == source.resolve() for source in sources)]:
        raise InputError(f"--out {folder} holds {listed(read)}, which the league is made from; name another folder")
    if folders := [path.name for path in replaced if path.is_dir()]:
        raise InputError(f"--out {folder} has a folder named {listed(folders)}, as a league's file is; name another")
    if overwrite:
        return
    record = _record(folder)
    if not record and any(path.name not in DESKTOP_LITTER for path in folder.iterdir()):
        raise InputError(
            f"--out {folder} already holds files that make-league did not write; name a new or empty folder, "
            "or add --overwrite to replace any league files there and leave the rest"
        )
    if edited := [path.name for path in replaced if path.name != RECORD and record.get(path.name) != _digest(path)]:
        raise InputError(
            f"--out {folder} holds a league whose {listed(edited)} changed after it was made; "
            "name another folder, or add --overwrite to lose those changes"
        )


def save_league(league: League, folder: Path) -> None:
    """Other files in the folder stay as they are. If a move fails or is interrupted, the old league is put back."""
    folder.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".making-", dir=folder))
    new, old = scratch / "new", scratch / "old"
    moved = []
    try:
        write_league(league, new)
        digests = {path.name: _digest(path) for path in sorted(new.iterdir())}
        (new / RECORD).write_bytes(json.dumps({"format": 1, "sha256": digests}, indent=2).encode() + b"\n")
        old.mkdir()
        # league.toml leaves first and arrives last, so the folder is never a league that is half of each.
        leaving = sorted(_league_files(folder), key=lambda path: path.name.lower() != "league.toml")
        arriving = sorted(new.iterdir(), key=lambda path: path.name == "league.toml")
        for path, place in [*((path, old) for path in leaving), *((path, folder) for path in arriving)]:
            moved.append((path.replace(place / path.name), path))
    except BaseException:
        for now, before in reversed(moved):
            now.replace(before)
        shutil.rmtree(scratch)
        raise
    shutil.rmtree(scratch)


def _league_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.name.lower() in _LEAGUE_FILES)


def _digest(path: Path) -> str:
    """Line endings do not count, as git may change them."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def _record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECORD).read_bytes())["sha256"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}
