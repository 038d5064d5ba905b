"""A run folder: what it holds, and how each thing gets there whole or not at all."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sim.files.setups import setup_files, stored_setup
from sim.files.writing import DRAFTS, write_files, write_whole
from sim.kernel import engine
from sim.model.errors import InputError
from sim.model.settings import Settings
from sim.model.setup import Setup
from sim.model.tables import TABLES
from sim.store.parts import Part

FORMAT = 1
LEAGUE_TABLES = ("teams", "players")
LOCK = ".hockeysim-lock"
STARTING = ".hockeysim-starting"  # marks the folder as ours while it has no run.json
DESKTOP_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore"}
STORED_LEAGUE = ("league.toml", "teams.csv", "skaters.csv", "goalies.csv", "schedule.csv", "charts.toml", "NOTICE.txt")


def read_manifest(path: Path, keys: Mapping[str, type]) -> dict[str, Any]:
    """A JSON file of ours, checked for its format and for the types of its keys."""
    try:
        manifest = json.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    if isinstance(manifest, dict) and isinstance(manifest.get("format"), int) and manifest["format"] > FORMAT:
        raise InputError(f"{path} has format {manifest['format']}, from a later hockeysim; upgrade to read it")
    expected = {"format": int, **keys}
    if not isinstance(manifest, dict) or not all(isinstance(manifest.get(k), kind) for k, kind in expected.items()):
        raise InputError(f"{path} was not written by hockeysim, or is damaged: it should have {', '.join(expected)}")
    return manifest


def foreign_files(folder: Path) -> list[str]:
    """What is in a folder that does not hold a run, leaving aside what nobody would miss."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --out needs a folder")
    names = {path.name for path in folder.iterdir() if not path.name.startswith(DRAFTS)} if folder.exists() else set()
    return [] if STARTING in names else sorted(names - DESKTOP_LITTER - {LOCK})


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder and keeps other runs out of it. The system lets go of the lock if we are killed."""
    from filelock import FileLock, Timeout

    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / LOCK)
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing to {folder}; wait for it, or choose another --out") from None
    except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(f"cannot write to {folder} ({error.strerror}); choose another --out") from None
    try:
        yield
    finally:
        lock.release()


def refuse_if_in_use(folder: Path) -> None:
    if (folder / LOCK).exists():
        with locked(folder):
            pass


def table_names(detail: str) -> list[str]:
    """The tables that are written part by part."""
    return [name for name, table in TABLES.items() if detail == "box" or not table.box]


class RunFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)

    def holds_a_run(self) -> bool:
        return (self.path / "run.json").is_file()

    def manifest(self) -> dict[str, Any]:
        if not self.holds_a_run():
            stopped = (self.path / STARTING).exists()
            why = "it was stopped before it began" if stopped else "it has no run.json"
            if (self.path / "comparison.parquet").exists():
                why = "it is a comparison; name one of its variants' folders"
            raise InputError(f"{self.path} holds no run: {why if self.path.exists() else 'there is no such folder'}")
        return read_manifest(self.path / "run.json", {"complete": bool, "engine": str, "settings": dict})

    def setup(self) -> Setup:
        return stored_setup(self.path, self.manifest()["settings"])

    def parts_of(self, table: str) -> set[Part]:
        found = (Part.from_file_name(file.name) for file in (self.path / table).glob("*.parquet"))
        return {part for part in found if part}

    def parts(self, detail: str) -> list[Part]:
        """The parts that every table has, in order."""
        return sorted(set.intersection(*map(self.parts_of, table_names(detail))))

    def file(self, table: str, part: Part | None = None) -> Path:
        """A part of a table, or the one file of `teams` or `players`."""
        return self.path / table / (part.file_name if part else f"{table}.parquet")

    def start(self, setup: Setup) -> None:
        """Makes it a run with no seasons, in place of any that was here."""
        from sim.store.parquet import league_tables, to_parquet

        (self.path / STARTING).touch()
        self.clear()
        for name in table_names(setup.settings.detail):
            (self.path / name).mkdir(exist_ok=True)
        tables = {f"{name}/{name}.parquet": to_parquet(table) for name, table in league_tables(setup.league).items()}
        write_files(self.path, {**setup_files(setup), **tables})
        self.write_manifest(setup.settings, complete=False)
        (self.path / STARTING).unlink()

    def write_manifest(self, settings: Settings, complete: bool) -> None:
        manifest = {"format": FORMAT, "complete": complete, "version": version("hockeysim"), "engine": engine()}
        text = json.dumps(manifest | {"settings": settings.model_dump(mode="json")}, indent=2)
        write_whole(self.path / "run.json", text.encode() + b"\n")

    def add_part(self, part: Part, files: Mapping[str, bytes]) -> None:
        write_files(self.path, {f"{table}/{part.file_name}": content for table, content in files.items()})

    def keep_only(self, parts: list[Part]) -> None:
        """Removes the other parts, the drafts that a killed run left, and a report that would be out of date."""
        (self.path / "report.html").unlink(missing_ok=True)
        for drafts in self.path.glob(f"{DRAFTS}*"):
            shutil.rmtree(drafts, ignore_errors=True)
        for table in TABLES:
            for part in self.parts_of(table).difference(parts):
                self.file(table, part).unlink()

    def clear(self) -> None:
        """Removes what a run wrote, and nothing else."""
        files = [self.path / "run.json", self.path / "charts.toml", *map(self.file, LEAGUE_TABLES)]
        for file in files + [self.path / "league" / name for name in STORED_LEAGUE]:
            file.unlink(missing_ok=True)
        self.keep_only([])
        for name in ("league", *LEAGUE_TABLES, *TABLES):
            with suppress(OSError):  # it is not there, or holds something of the user's
                (self.path / name).rmdir()
