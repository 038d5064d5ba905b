"""A run folder: what it holds, and how each thing gets there whole or not at all."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sim.files.setups import rule_copies, setup_files, stored_setup
from sim.files.writing import DRAFTS, write_files, write_whole
from sim.model.errors import InputError
from sim.model.setup import Setup
from sim.model.tables import TABLES
from sim.store.identity import ENGINE, SAME_RULES, inputs
from sim.store.parquet import league_tables, read_parquet, to_parquet
from sim.store.parts import Part

FORMAT = 1
LEAGUE_TABLES = ("teams", "players")
# Those of release 0.1.0, whose run.json does not list its tables.
FIRST_TABLES = (
    *("games", "attempts", "standings", "skater_seasons", "goalie_seasons"),
    *("skater_games", "goalie_games", "goals", "penalties", "injuries"),
)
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


def write_manifest(path: Path, complete: bool, **keys: Any) -> None:
    manifest = {"format": FORMAT, "complete": complete, "version": version("hockeysim"), **keys}
    write_whole(path, json.dumps(manifest, indent=2).encode() + b"\n")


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

    def why_not_the_same(self, setup: Setup) -> str | None:
        """Why this setup would not give the run's games, as far as run.json can tell."""
        manifest, now = self.manifest(), inputs(setup)
        if manifest["engine"] not in SAME_RULES:
            return (
                f"it was played by another engine ({manifest['engine']}; this one is {ENGINE}). "
                f"Use hockeysim {manifest.get('version')}, which made it, or play it again with --overwrite"
            )
        if changed := [name for name, digest in manifest.get("inputs", {}).items() if now.get(name) != digest]:
            return (
                f"it was played with other {' and '.join(changed)} than its league, charts.toml and run.json give now, "
                "so those files or hockeysim itself have been changed; undo that, or play it again with --overwrite"
            ).replace("other schedule", "another schedule")
        return None

    def tables(self) -> list[str]:
        """Those that the run was played with. It lacks any that a later release has added."""
        manifest = self.manifest()
        names = table_names(manifest["settings"].get("detail", "box"))
        return [name for name in names if name in manifest.get("tables", FIRST_TABLES)]

    def parts_of(self, table: str) -> set[Part]:
        found = (Part.from_file_name(file.name) for file in (self.path / table).glob("*.parquet"))
        return {part for part in found if part}

    def parts(self) -> list[Part]:
        """The parts that every table has, in order."""
        return sorted(set.intersection(*map(self.parts_of, self.tables())))

    def tables_to_write(self, tables: list[str]) -> dict[Part, list[str]]:
        """Each part that any table has, with the tables in which it is missing, damaged or short of a column."""
        parts = sorted(set().union(*map(self.parts_of, tables)))
        return {
            part: [name for name in tables if not _is_whole(self.file(name, part), TABLES[name].row.names or ())]
            for part in parts
        }

    def file(self, table: str, part: Part | None = None) -> Path:
        """A part of a table, or the one file of `teams` or `players`."""
        return self.path / table / (part.file_name if part else f"{table}.parquet")

    def start(self, setup: Setup) -> None:
        """Makes it a run with no seasons, in place of any that was here."""
        (self.path / STARTING).touch()
        self.clear()
        for name in table_names(setup.settings.detail):
            (self.path / name).mkdir(exist_ok=True)
        write_files(self.path, {**setup_files(setup), **self._league_tables_to_write(setup)})
        self.write_manifest(setup, table_names(setup.settings.detail), complete=False)
        (self.path / STARTING).unlink()

    def reopen(self, setup: Setup, *, changing: bool) -> None:
        """Readies it for more parts. If it is `changing`, it is no longer complete, and its report goes."""
        self._remove_drafts()
        if changing:
            self.write_manifest(setup, self.tables(), complete=False)
            (self.path / "report.html").unlink(missing_ok=True)
        write_files(self.path, self._league_tables_to_write(setup))

    def _league_tables_to_write(self, setup: Setup) -> dict[str, bytes]:
        tables = league_tables(setup.league)
        lacking = [name for name, table in tables.items() if not _is_whole(self.file(name), table.column_names)]
        return {f"{name}/{name}.parquet": to_parquet(tables[name]) for name in lacking}

    def write_manifest(self, setup: Setup, tables: list[str], complete: bool) -> None:
        identity, settings = {"engine": ENGINE, "inputs": inputs(setup)}, setup.settings.model_dump(mode="json")
        copies = {"rule_files": sorted(rule_copies(setup))} if setup.house or setup.source.house else {}
        write_manifest(self.path / "run.json", complete, **identity, tables=tables, **copies, settings=settings)

    def add_part(self, part: Part, files: Mapping[str, bytes]) -> None:
        write_files(self.path, {f"{table}/{part.file_name}": content for table, content in files.items()})

    def _remove_drafts(self) -> None:
        for drafts in self.path.glob(f"{DRAFTS}*"):
            shutil.rmtree(drafts, ignore_errors=True)

    def _rule_files(self) -> list[Path]:
        """Its copies of house rules, as far as its run.json can tell."""
        with suppress(InputError):
            names = map(str, self.manifest().get("rule_files", ()))
            return [self.path / name for name in names if re.fullmatch(r"(league/)?rules/[^/\\]+\.py", name)]
        return []

    def clear(self) -> None:
        """Removes what a run wrote, and nothing else."""
        files = [self.path / name for name in ("run.json", "report.html", "charts.toml")]
        files += [self.path / "league" / name for name in STORED_LEAGUE] + [*map(self.file, LEAGUE_TABLES)]
        files += self._rule_files()
        for file in files + [self.file(table, part) for table in TABLES for part in self.parts_of(table)]:
            file.unlink(missing_ok=True)
        self._remove_drafts()
        for name in ("rules", "league/rules", "league", *LEAGUE_TABLES, *TABLES):
            with suppress(OSError):  # it is not there, or holds something of the user's
                (self.path / name).rmdir()


def _is_whole(file: Path, columns: Iterable[str]) -> bool:
    try:
        return set(columns) <= set(read_parquet(file).column_names)
    except InputError:
        return False
