"""Changing many files of a season's folder as one step, which a killed program cannot leave half made.

All the new files are first put in one archive, which arrives whole or not at all. Once it is there the step has been
taken: whoever next opens the folder and finds the archive writes its files out.
"""

import io
import json
import shutil
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from sim.files.league import NEEDED_FILES
from sim.files.writer import DRAFTS, refuse_links, write_files, write_whole
from sim.model.errors import InputError, RunError
from sim.model.setup import Setup
from sim.model.tables import TABLES
from sim.model.words import OUT, OVERWRITE, RESUME, shown
from sim.runs.jobs import Part

LOCK = ".hockeysim-lock"
STARTING = ".hockeysim-starting"  # marks the folder as ours while it has no run.json
DESKTOP_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore"}

LEAGUE_TABLES = ("teams", "players")
STORED_LEAGUE = (*NEEDED_FILES, "schedule.csv", "charts.toml", "NOTICE.txt")
FORMAT = 1
PLAY_AGAIN = f"Put back a copy of it, or play it again with {OVERWRITE}; the same settings and seed give the same games"

Plan = TypeVar("Plan")

# Below what any league has been seen to need, so that only a run that clearly cannot fit is refused.
BYTES_A_GAME = {"box": 150, "seasons": 10}
BYTES_A_CARD = 3

JOURNAL, UNFINISHED = "season.json", ".hockeysim-step.zip"


def foreign_files(folder: Path) -> list[str]:
    """What is in a folder that does not hold a run, leaving aside what nobody would miss."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; {OUT} needs a folder")
    names = {path.name for path in folder.iterdir() if not path.name.startswith(DRAFTS)} if folder.exists() else set()
    return [] if STARTING in names else sorted(names - DESKTOP_LITTER - {LOCK})


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder and keeps other runs out of it. The system lets go of the lock if we are killed."""
    from filelock import FileLock, Timeout

    refuse_links(folder, [LOCK, STARTING])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / LOCK)
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing to {folder}; wait for it, or choose another {OUT}") from None
    except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(f"cannot write to {folder} ({error.strerror}); choose another {OUT}") from None
    try:
        yield
    finally:
        lock.release()


def refuse_if_in_use(folder: Path) -> None:
    if (folder / LOCK).exists():
        with locked(folder):
            pass


class Damaged(InputError):
    """A manifest that cannot be used. --overwrite may go past it, if the rest of the folder is plainly ours."""

    def __init__(self, path: Path, why: str, advice: str = PLAY_AGAIN) -> None:
        super().__init__(f"{path} is damaged, or was not written by hockeysim: {why}. {advice}")


def read_manifest(path: Path, keys: Mapping[str, type], advice: str = PLAY_AGAIN) -> dict[str, Any]:
    """A JSON file of ours, checked for its format and for the types of its keys, such as "settings.seed"."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        raise Damaged(path, "it is missing", advice) from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    try:
        manifest = json.loads(text)
    except (ValueError, RecursionError):
        raise Damaged(path, "it is not JSON" if text.strip() else "it is empty", advice) from None
    if isinstance(manifest, dict) and isinstance(manifest.get("format"), int) and manifest["format"] > FORMAT:
        raise InputError(f"{path} has format {manifest['format']}, from a later hockeysim; upgrade to read it")
    for key, kind in {"format": int, **keys}.items():
        value = manifest
        for name in key.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        if not isinstance(value, kind):
            raise Damaged(path, f"it has no {key}" if value is None else f"its {key} cannot be {shown(value)}", advice)
    return manifest


def write_manifest(path: Path, complete: bool, **keys: Any) -> None:
    manifest = {"format": FORMAT, "complete": complete, "version": version("hockeysim"), **keys}
    write_whole(path, json.dumps(manifest, indent=2).encode() + b"\n")


def refuse_part_of_a_run(folder: Path) -> None:
    """A run needs its league as it was, and any other file in a table's folder stops pandas from reading it."""
    for path in (real := folder.resolve(), *real.parents):
        if path.name.lower() in ("league", *LEAGUE_TABLES, *TABLES) and (path.parent / "run.json").is_file():
            raise InputError(f"{folder} is part of the run in {path.parent}; choose another {OUT}")


def refuse_a_league(folder: Path, file: Path | None = None) -> None:
    """With `file`, only if the league would take that file for one of its own, as it would skaters.xlsx."""
    if file and file.with_suffix(".csv").name.lower() not in STORED_LEAGUE:
        return
    if folder.is_dir() and any(path.name.lower() == "league.toml" for path in folder.iterdir()):
        raise InputError(f"{folder} is a league folder, whose own files this would replace; choose another {OUT}")


@contextmanager
def claimed(folder: Path, check: Callable[[], Plan]) -> Iterator[Plan]:
    """Locks the folder for the block, and gives what `check` found there.

    It is checked before it is made, so that a refusal leaves nothing behind, and again under the lock.
    """
    refuse_part_of_a_run(folder)
    refuse_if_in_use(folder)
    check()
    with locked(folder):
        plan = check()
        try:
            yield plan
        except OSError as error:
            raise RunError(
                f"cannot write {error.filename or folder}: {error.strerror or error}. The finished seasons are kept"
            ) from error


def check_flags(folder: Path, what: str, complete: bool | None, *, resume: bool, overwrite: bool) -> None:
    """`what` is "run" or "comparison". `complete` is that of the one in the folder, or None if there is none."""
    if resume and overwrite:
        raise InputError(f"{RESUME} keeps a {what} and {OVERWRITE} replaces it; give only one of them")
    if holds_a_season(folder):
        raise InputError(
            f"{folder} holds a league's season, which only `hockeysim season` changes; choose another {OUT}"
        )
    if complete is None:
        refuse_foreign(folder, what, f"choose another {OUT}")
    elif not resume and not overwrite:
        go_on = "extend it with a larger --seasons" if complete else "finish it"
        raise InputError(f"{folder} already holds a {what}; add {OVERWRITE} to replace it, or {RESUME} to {go_on}")


def refuse_foreign(folder: Path, what: str, advice: str) -> None:
    if names := foreign_files(folder):
        listed = ", ".join(map(shown, names[:3])) + ", ..." * (len(names) > 3)
        raise InputError(f"{folder} holds something that is not a {what} ({listed}); {advice}")


def bytes_needed(setup: Setup, kept: Iterable[Part] = ()) -> int:
    seasons = setup.settings.seasons - sum(len(part.seasons) for part in kept)
    a_season = len(setup.to_play) * BYTES_A_GAME[setup.settings.detail] + len(setup.league.players) * BYTES_A_CARD
    return seasons * a_season


def check_room(folder: Path, needed: int, *, overwrite: bool) -> None:
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    free = shutil.disk_usage(existing).free
    if needed > free and overwrite:
        free += sum(file.stat().st_size for file in folder.rglob("seasons-*.parquet"))
    if needed > free:
        raise InputError(
            f"this run needs at least {_size(needed)} and the disk of {folder} has {_size(free)} free; "
            'play fewer seasons, or set detail = "seasons" (--set detail=seasons), which needs about a tenth as much'
        )


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"


def holds_a_season(folder: Path) -> bool:
    return (folder / JOURNAL).is_file()


def take_step(folder: Path, files: Mapping[str, bytes]) -> None:
    """The caller holds the folder's lock."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    write_whole(folder / UNFINISHED, content.getvalue())
    try:
        write_files(folder, files)
    except Exception:
        if not any(folder.glob(f"{DRAFTS}*/*.old")):  # every old file is back in its place
            (folder / UNFINISHED).unlink()
        raise
    _tidy(folder)


def finish_step(folder: Path) -> None:
    """The caller holds the folder's lock."""
    if not (folder / UNFINISHED).exists():
        return
    try:
        with zipfile.ZipFile(folder / UNFINISHED) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        if any(path.anchor or ".." in path.parts for path in map(PureWindowsPath, files)):
            raise zipfile.BadZipFile
    except zipfile.BadZipFile:
        raise InputError(f"{folder / UNFINISHED} is damaged, or was not written by hockeysim; delete it") from None
    write_files(folder, files)
    _tidy(folder)


def _tidy(folder: Path) -> None:
    for drafts in folder.glob(f"{DRAFTS}*"):
        shutil.rmtree(drafts, ignore_errors=True)
    (folder / UNFINISHED).unlink()
