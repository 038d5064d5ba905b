"""The one safe writer: files arrive whole or not at all, are forced to disk, and never go through a link."""

import os
import secrets
import shutil
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

from sim.files.checksums import is_ours
from sim.model.errors import InputError
from sim.model.words import OUT, OVERWRITE

# Contents by name, such as "league/teams.csv". None stands for a file that is to go.
Files = Mapping[str, bytes | None]
Move = tuple[Path, Path, Path]  # from, to, and the name to give in an error
AT_ONCE = 12
DRAFTS = ".hockeysim-drafts-"  # begins the name of a folder of unfinished files, which only a killed writer leaves


def check_free(path: Path, maker: str, overwrite: bool) -> None:
    """An earlier copy of the same thing may be replaced. Anything else, and any link, needs --overwrite."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, where a file is to be written; choose another {OUT}")
    if not overwrite and (path.is_symlink() or (path.exists() and not is_ours(path.parent, path.name, maker))):
        what = "a link" if path.is_symlink() else "not an earlier copy of this, or has been edited"
        raise InputError(f"{path} is already there, and is {what}; choose another {OUT}, or add {OVERWRITE}")


def refuse_links(folder: Path, names: Iterable[str | Path]) -> None:
    """`folder` is the one that the user named, and may be a link. The folders in it that we write to may not."""
    for path in (folder / name for name in names):
        if path.is_symlink() or _is_junction(path):
            raise InputError(
                f"{path} is a link, and hockeysim never writes or deletes through one; "
                "remove the link, or put a copy of what it points to in its place"
            )


def _is_junction(path: Path) -> bool:
    return os.name == "nt" and path.exists() and path.resolve().parent != path.parent.resolve()


def write_whole(path: Path, content: bytes) -> None:
    write_files(path.parent, {path.name: content})


def write_files(folder: Path, files: Files) -> None:
    """Writes and removes files in a folder, all of them or none. A link in a file's place is replaced, not followed.

    Put last the file that vouches for the others, such as league.toml. It leaves first and arrives last, so that
    not even a power cut leaves a folder that passes for whole and is half old and half new.
    """
    inner = sorted({parent for name in files for parent in Path(name).parents[:-1]})
    refuse_links(folder, inner)
    if taken := [name for name in files if (folder / name).is_dir() and not (folder / name).is_symlink()]:
        raise InputError(f"{folder / taken[0]} is a folder, where a file is to be written; move it away")
    # Drafts are kept out of the inner folders, where some readers of Parquet would take them for tables.
    drafts = folder / f"{DRAFTS}{secrets.token_hex(4)}"
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    with naming(folder / next(iter(files), "")):
        drafts.mkdir(parents=True)
    moves_in: list[Move] = []
    moves_out: list[Move] = []
    to_write = []
    try:
        for number, (name, content) in enumerate(files.items()):
            path, draft = folder / name, drafts / f"{number}-{Path(name).name}.new"
            if os.path.lexists(path) and (content is None or len(files) > 1):  # a lone file is replaced in one step
                moves_out.insert(0, (path, draft.with_suffix(".old"), path))
            if content is not None:
                moves_in.append((draft, path, path))
                to_write.append((draft, content, path))
        _side_by_side(_write_draft, to_write)
        _move_all(moves_out + moves_in)
    except BaseException:
        if not any(drafts.glob("*.old")):  # or else an old file could not be put back, and this is its only copy
            shutil.rmtree(drafts, ignore_errors=True)
        with suppress(OSError):
            for path in made:
                path.rmdir()
        raise
    _side_by_side(_force_to_disk, [(folder / changed,) for changed in (*inner, Path())])
    shutil.rmtree(drafts, ignore_errors=True)


def _side_by_side(work: Callable[..., None], calls: list[tuple[Any, ...]]) -> None:
    """Each waits for the disk, which serves several as fast as one. In turn, they would hold up a run's workers."""
    futures = []
    try:
        for arguments in calls:
            futures.append(_writers(os.getpid()).submit(work, *arguments))
    finally:
        wait(futures)  # none may still be writing when the caller clears up
    for future in futures:
        future.result()


@cache
def _writers(process: int) -> ThreadPoolExecutor:
    """Starting threads costs more than writing a small file. A forked process has none of its parent's."""
    return ThreadPoolExecutor(AT_ONCE)


def _write_draft(draft: Path, content: bytes, name: Path) -> None:
    with naming(name), draft.open("xb") as file:
        file.write(content)
        file.flush()
        _sync(file.fileno())


def _sync(handle: int) -> None:
    if sys.platform == "darwin":  # its fsync stops at the disk's own cache
        import fcntl

        with suppress(OSError):  # a network disk has only fsync
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def _move_all(moves: list[Move]) -> None:
    """If one fails or is interrupted, all are undone."""
    try:
        for source, target, name in moves:
            if os.path.lexists(source):  # some systems take Skaters.csv and skaters.csv for one file
                with naming(name):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    source.replace(target)
    except BaseException:
        for source, target, _ in reversed(moves) if len(moves) > 1 else ():
            if os.path.lexists(target) and not os.path.lexists(source):
                target.replace(source)
        raise


def drop_from_cache(file: Path) -> None:
    """Tells the system that a file on disk will not be read soon, so that its memory can serve the next one."""
    if hasattr(os, "posix_fadvise"):
        with suppress(OSError), file.open("rb") as opened:
            os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _force_to_disk(folder: Path) -> None:
    """A file's new name is part of its folder. Windows and some network disks cannot do this for a folder."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            _sync(handle)
        finally:
            os.close(handle)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A wrong place is bad input. Any other failure, such as a full disk, names the file and not its draft."""
    try:
        yield
    except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(
            f"cannot write in {path.parent} ({path.name}: {error.strerror}); "
            f"close the file if it is open, or choose another {OUT}"
        ) from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


UNFINISHED = ".hockeysim-step.zip"  # a season of format 1 has all of a step in it, until that is in place


def finish_step(folder: Path) -> None:
    """The caller holds the folder's lock, and has found the step half taken."""
    try:
        with zipfile.ZipFile(folder / UNFINISHED) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        if any(path.anchor or ".." in path.parts for path in map(PureWindowsPath, files)):
            raise zipfile.BadZipFile
    except zipfile.BadZipFile:
        raise InputError(f"{folder / UNFINISHED} is damaged, or was not written by hockeysim; delete it") from None
    write_files(folder, files)
