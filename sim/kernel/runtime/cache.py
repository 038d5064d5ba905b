"""Compiled kernels, kept on disk.

numba's own cache does not see a change in another file, can serve an old kernel under a new name after a failed write,
and aborts on a damaged file. Here a file's name holds a hash of all that went into it, and the file holds a checksum.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from platformdirs import user_cache_dir

from sim.files.writer import write_whole

MOST_KEPT = 100  # of about 150 kB each; every set of house rules has its own
CHECKSUM_BYTES = 32
CACHE_SETTING = "NUMBA_CACHE_DIR"


class MachineCode(NamedTuple):
    object_file: bytes
    entry: str  # the function to call
    calls_out: bool  # it needs one of numba's helpers, as a house rule's sums may


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_SETTING) or user_cache_dir("hockeysim", appauthor=False))


def cached(name: str, source: str, types: Any, compile_it: Callable[[], MachineCode]) -> MachineCode:
    """What `compile_it` gives, or gave before for this source. With no folder to write in, it compiles each time."""
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), _features()
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_") and item[0] != CACHE_SETTING)
    made_of = source, types, processor, sys.version, version("numba"), settings
    file = cache_folder() / f"{name}-{source}-{hashlib.sha256(repr(made_of).encode()).hexdigest()[:24]}.kernel"
    if found := _load(file):
        return found
    with _one_at_a_time(file):
        return _load(file) or _save(file, compile_it())


def is_cached(name: str, source: str) -> bool:
    return any(cache_folder().glob(f"{name}-{source}-*.kernel"))


def _features() -> str:
    try:
        return llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell on every system
        return ""


def once(name: str, check: Callable[[], None]) -> None:
    """Makes a check, unless one of this name has passed before."""
    if not (passed := cache_folder() / f"{name}.kernel").exists():
        check()
        with suppress(Exception):
            write_whole(passed, b"")


@contextmanager
def _one_at_a_time(file: Path) -> Iterator[None]:
    """A second process waits for the first one's kernel, in place of compiling its own."""
    from filelock import FileLock

    lock = FileLock(file.with_suffix(".lock"))
    with suppress(OSError, NotImplementedError):
        file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _load(file: Path) -> MachineCode | None:
    try:
        content = file.read_bytes()
    except OSError:
        return None
    checksum, kernel = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
    if hashlib.sha256(kernel).digest() != checksum:
        return None
    with suppress(OSError):
        file.touch()  # those used longest ago are the first to go
    return MachineCode(*pickle.loads(kernel))


def _save(file: Path, compiled: MachineCode) -> MachineCode:
    kernel = pickle.dumps(tuple(compiled))
    with suppress(Exception):  # a cache that cannot be written costs only time
        write_whole(file, hashlib.sha256(kernel).digest() + kernel)
        for old in sorted(file.parent.glob("*.kernel"), key=os.path.getmtime)[:-MOST_KEPT]:
            old.unlink()
            old.with_suffix(".lock").unlink(missing_ok=True)
    return compiled
