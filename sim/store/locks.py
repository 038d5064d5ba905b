"""Whose a folder is: nobody's, a user's, or that of a run which is writing there."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sim.files.writing import DRAFTS, refuse_links
from sim.model.errors import InputError

LOCK = ".hockeysim-lock"
STARTING = ".hockeysim-starting"  # marks the folder as ours while it has no run.json
DESKTOP_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore"}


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

    refuse_links(folder, [LOCK, STARTING])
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
