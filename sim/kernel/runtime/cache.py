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
from pathlib import Path
from typing import Any

import numba
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.misc.appdirs import user_cache_dir

from sim.files.writing import write_whole

MOST_KEPT = 100  # of about half a megabyte each; every set of house rules has its own
CHECKSUM_BYTES = 32


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("hockeysim", appauthor=False))


def cached(name: str, source: str, signature: Any, compile_it: Callable[[], Any]) -> Any:
    """What `compile_it` gives, or gave before for this source. With no folder to write in, it compiles each time."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    made_of = source, str(signature), processor, sys.version, numba.__version__, os.getenv("NUMBA_BOUNDSCHECK")
    file = cache_folder() / f"{name}-{hashlib.sha256(repr(made_of).encode()).hexdigest()[:24]}.kernel"
    if found := _load(file):
        return found
    with _one_at_a_time(file):
        return _load(file) or _save(file, compile_it())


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


def _load(file: Path) -> Any:
    try:
        content = file.read_bytes()
    except OSError:
        return None
    checksum, kernel = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
    if hashlib.sha256(kernel).digest() != checksum:
        return None
    with suppress(OSError):
        file.touch()  # those used longest ago are the first to go
    with global_compiler_lock:
        rtsys.initialize(cpu_target.target_context)
        return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(kernel))  # noqa: SLF001


def _save(file: Path, compiled: Any) -> Any:
    with global_compiler_lock:
        kernel = dumps(compiled._reduce())  # noqa: SLF001
    with suppress(Exception):  # a cache that cannot be written costs only time
        write_whole(file, hashlib.sha256(kernel).digest() + kernel)
        for old in sorted(file.parent.glob("*.kernel"), key=os.path.getmtime)[:-MOST_KEPT]:
            old.unlink()
            old.with_suffix(".lock").unlink(missing_ok=True)
    return compiled
