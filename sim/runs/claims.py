"""Whose a folder is, and whether a command may write there. A refusal changes nothing."""

import errno
import json
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import sim
from sim.files.checksums import is_ours
from sim.files.league import NEEDED_FILES
from sim.files.writer import DRAFTS, UNFINISHED, check_free, refuse_links, write_whole
from sim.model.errors import InputError, RunError
from sim.model.tables import TABLES
from sim.model.words import OUT, OVERWRITE, RESUME, option, shown
from sim.runs import has_claimed

LOCK = ".hockeysim-lock"
STARTING = ".hockeysim-starting"  # marks the folder as ours while it has no run.json
DESKTOP_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".localized", ".gitkeep", ".gitignore"}
MAC_LITTER = "._"  # begins the twin that macOS gives each file on a disk that is not its own kind

LEAGUE_TABLES = ("teams", "players")
STORED_LEAGUE = (*NEEDED_FILES, "schedule.csv", "charts.toml", "NOTICE.txt")
FORMAT = 1
PLAY_AGAIN = f"Put back a copy of it, or play it again with {OVERWRITE}; the same settings and seed give the same games"

Plan = TypeVar("Plan")
Stored = dict[str, Any] | None  # a folder's manifest: None if it has none, and empty if that is damaged


JOURNAL, BOOK = "season.json", "book"  # of a league's season
REPORT, REPORT_MAKER = "report.html", "hockeysim report"
ELSEWHERE = f"choose another {OUT}"


def foreign_files(folder: Path) -> list[str]:
    """What is in a folder that does not hold a run, leaving aside what nobody would miss."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; {OUT} needs a folder")
    paths = folder.iterdir() if folder.exists() else ()
    names = {path.name for path in paths if not path.name.startswith((DRAFTS, MAC_LITTER))}
    return [] if STARTING in names else sorted(names - DESKTOP_LITTER - {LOCK})


@contextmanager
def locked(folder: Path, seconds_to_wait: int = 0) -> Iterator[None]:
    """Makes the folder and keeps other runs out of it. The system lets go of the lock if we are killed."""
    from filelock import FileLock, Timeout

    refuse_links(folder, [LOCK, STARTING])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / LOCK)
        lock.acquire(timeout=seconds_to_wait)
    except Timeout:
        raise InputError(f"another run is writing to {folder}; wait for it, or {ELSEWHERE}") from None
    except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(f"cannot write to {folder} ({error.strerror}); {ELSEWHERE}") from None
    except OSError as error:
        if error.errno not in (errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP):
            raise
        raise InputError(
            f"the disk of {folder} cannot lock files, as some network disks cannot, so two commands could spoil each "
            "other's work there; use a folder on this computer's own disk"
        ) from None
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


def refuse_part_of_a_run(folder: Path) -> None:
    """A run needs its league as it was, and any other file in a table's folder stops pandas from reading it."""
    for path in (real := folder.resolve(), *real.parents):
        if path.name.lower() in ("league", *LEAGUE_TABLES, *TABLES) and (path.parent / "run.json").is_file():
            raise InputError(f"{folder} is part of the run in {path.parent}; {ELSEWHERE}")


def refuse_a_league(folder: Path, file: Path | None = None) -> None:
    """With `file`, only if the league would take that file for one of its own, as it would skaters.xlsx."""
    if file and file.with_suffix(".csv").name.lower() not in STORED_LEAGUE:
        return
    if folder.is_dir() and any(path.name.lower() == "league.toml" for path in folder.iterdir()):
        raise InputError(f"{folder} is a league folder, whose own files this would replace; {ELSEWHERE}")


def refuse_foreign(folder: Path, what: str, advice: str = ELSEWHERE) -> None:
    if names := foreign_files(folder):
        listed = ", ".join(map(shown, names[:3])) + ", ..." * (len(names) > 3)
        raise InputError(f"{folder} holds something that is not a {what} ({listed}); {advice}")


def holds_a_season(folder: Path) -> bool:
    return any((folder / name).is_file() for name in (JOURNAL, f"{BOOK}/000001.json", UNFINISHED))


def check_place(file: Path, maker: str, overwrite: bool) -> None:
    """For a file that is written by itself, such as a page or a workbook. `maker` is the command that writes it."""
    refuse_part_of_a_run(file.parent)
    refuse_a_league(file.parent, file)
    check_free(file, maker, overwrite)


def write_page(out: Path, content: bytes, maker: str, overwrite: bool) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{option('out', out)} is not a name such as page.html; for a PDF, print it from a browser")
    check_place(out, maker, overwrite)
    write_whole(out, content)


class OutputFolder:
    """A folder that one kind of result is played into. Its manifest says what it holds."""

    noun: ClassVar[str]
    keys: ClassVar[Mapping[str, type]] = {}  # of its manifest, <noun>.json
    advice = PLAY_AGAIN  # if that is damaged
    can_resume = True
    resuming_mends_it = False  # a damaged manifest

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.manifest_file = self.path / f"{self.noun}.json"

    def holds_one(self) -> bool:
        return self.manifest_file.is_file()

    def has_results(self) -> bool:
        """Whether one has written here, whatever has become of its manifest."""
        raise NotImplementedError

    def manifest(self) -> dict[str, Any]:
        return read_manifest(self.manifest_file, {"complete": bool, **self.keys}, self.advice)

    def remove_report(self) -> None:
        """Its results are about to change. A report that has been edited is the user's work, and is moved aside."""
        report = self.path / REPORT
        if report.is_file() and not report.is_symlink() and not is_ours(self.path, REPORT, REPORT_MAKER):
            names = (self.path / f"report-edited-{number}.html" for number in count(1))
            kept = report.rename(next(name for name in names if not os.path.lexists(name)))
            warnings.warn(f"{report} had been edited, and is kept as {kept.name}", stacklevel=2)
        report.unlink(missing_ok=True)

    def mark(self, complete: bool, **keys: Any) -> None:
        manifest = {"format": FORMAT, "complete": complete, "version": sim.__version__, **keys}
        write_whole(self.manifest_file, json.dumps(manifest, indent=2).encode() + b"\n")

    @contextmanager
    def claimed(self, plan: Callable[[Stored], Plan], resume: bool = False, overwrite: bool = False) -> Iterator[Plan]:
        """Locks the folder for the block, and gives what `plan` makes of what is stored there. It may refuse too.

        It is checked before it is made, so that a refusal leaves nothing behind, and again under the lock.
        """
        refuse_part_of_a_run(self.path)
        refuse_if_in_use(self.path)
        plan(self.stored(resume, overwrite))
        with locked(self.path):
            planned = plan(self.stored(resume, overwrite))
            has_claimed.set()
            try:
                yield planned
            except OSError as error:
                why = f"{error.filename or self.path}: {error.strerror or error}"
                raise RunError(f"cannot write {why}. The finished seasons are kept") from error

    def stored(self, resume: bool, overwrite: bool) -> Stored:
        """It refuses a folder in which playing would lose something."""
        path, noun = self.path, self.noun
        if resume and overwrite:
            raise InputError(f"{RESUME} keeps a {noun} and {OVERWRITE} replaces it; give only one of them")
        if holds_a_season(path):
            raise InputError(f"{path} holds a league's season, which only `hockeysim season` changes; {ELSEWHERE}")
        if not self.holds_one():
            refuse_foreign(path, noun)
            return None
        try:
            manifest = self.manifest()
        except Damaged:
            if not self.has_results():
                refuse_foreign(path, noun)
            if overwrite or (resume and self.resuming_mends_it):
                return {}
            raise
        if not resume and not overwrite:
            go_on = f"extend it with a larger {option('seasons')}" if manifest["complete"] else "finish it"
            or_resume = f", or {RESUME} to {go_on}" if self.can_resume else ""
            raise InputError(f"{path} already holds a {noun}; add {OVERWRITE} to replace it{or_resume}")
        return manifest
