"""Machine code, kept on disk.

numba's own cache does not see a change in another file, can serve an old kernel under a new name after a failed write,
and aborts on a damaged file. Here a file's name holds a hash of all that went into it, and the file holds a checksum.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import EnumType
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args

import llvmlite.binding as llvm
import numpy as np
from platformdirs import user_cache_dir

from sim.files.writer import write_whole
from sim.kernel.runtime.child import numba_settings
from sim.kernel.runtime.declarations import INLINE
from sim.model.errors import RunError

# By how a file's name ends. A kernel has about 150 kB, and a rule file's code about 5.
MOST_KEPT = {"kernel": 30, "rule": 1000}
CHECKSUM_BYTES = 32
COMPILER = ("runtime/compiler.py", "runtime/declarations.py")


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("hockeysim", appauthor=False))


def fingerprint(compiled: Any, compiler: tuple[str, ...] = COMPILER) -> str:
    """Names some functions, with all the functions, constants and records that they reach, and what compiles them.

    It goes by their bytecode. So a comment does not count, and a constant does, whichever file it comes from.
    """
    return _digest((_Description().of(compiled), [*map(_text, compiler)]))


def require_same(ours: str, parents: str) -> None:
    """The child reads hockeysim from the disk afresh, and its code must not be kept under an older one's name."""
    if ours != parents:
        raise RunError("hockeysim's own files have changed since this program began; start it again")


def _digest(value: Any) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]


@cache
def _text(file: str) -> str:
    return (Path(__file__).parents[1] / file).read_text(encoding="utf-8")


class _Description:
    def __init__(self) -> None:
        self._met: dict[int, tuple[int, Any]] = {}  # each is held, so that no other can be given its id

    def of(self, value: Any) -> Any:
        if isinstance(value, FunctionType | type | np.dtype):
            if id(value) in self._met:
                return f"as number {self._met[id(value)][0]}"
            self._met[id(value)] = len(self._met), value
        match value:
            case FunctionType():
                cells = [cell.cell_contents for cell in value.__closure__ or ()]
                hints = [get_args(hint) or hint for hint in value.__annotations__.values()]
                return self._of_code(value.__code__, value), self.of(cells), self.of(hints), value in INLINE
            case property():
                return self.of(value.fget)
            case EnumType():
                return value.__name__, repr(value.__members__)
            case type() if value.__module__.startswith("sim.kernel.house"):
                members = {name: it for name, it in vars(value).items() if isinstance(it, property | FunctionType)}
                return value.__name__, self.of(members), self.of(value.__bases__)
            case np.dtype() if value.fields:
                return value.itemsize, self.of(dict(value.fields))
            case np.dtype():
                return self.of(value.subdtype or value.str)
            case np.ndarray():
                return self.of(value.dtype), value.shape, value.tobytes()
            case dict():
                return self.of(list(value.items()))
            case tuple() | list():
                return getattr(value, "_fields", ()), *map(self.of, value)
        return getattr(value, "__name__", None) or repr(value)

    def _of_code(self, code: CodeType, function: FunctionType) -> Any:
        constants = [
            self._of_code(it, function) if isinstance(it, CodeType) else repr(it)
            for it in code.co_consts
            if it is None or it is not function.__doc__
        ]
        named = [function.__globals__[name] for name in code.co_names if name in function.__globals__]
        ours = [vars(it) for it in named if isinstance(it, ModuleType) and it.__name__.startswith("sim.")]
        named += [module[name] for module in ours for name in code.co_names if name in module]
        return code.co_code, code.co_names, constants, self.of(named)


def cached(name: str, kind: str, made_of: Any, make: Callable[[], Any]) -> Any:
    """What `make` gives, or gave before under this name. With no folder to write in, it is made each time."""
    file = cache_folder() / f"{name}-{_digest((made_of, _tools(), numba_settings()))}.{kind}"
    if found := _load(file):
        return found
    with _one_at_a_time(file):
        return _load(file) or _save(file, make())


def is_cached(name: str) -> bool:
    return any(cache_folder().glob(f"{name}-*.kernel"))


@cache
def _tools() -> Any:
    features = ""
    with suppress(RuntimeError):  # LLVM cannot tell on every system
        features = llvm.get_host_cpu_features().flatten()
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), features
    return processor, sys.version, version("numba"), llvm.llvm_version_info


@contextmanager
def _one_at_a_time(file: Path) -> Iterator[None]:
    """A second process waits for the first one's code, in place of compiling its own."""
    from filelock import FileLock

    lock = FileLock(f"{file}-lock")
    with suppress(OSError, NotImplementedError):
        file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
        _clear_out(file.suffix[1:])


def _clear_out(kind: str) -> None:
    """Locks are counted by themselves, since a compile that fails leaves one too."""
    for ending in (kind, f"{kind}-lock"):
        with suppress(OSError):
            for old in sorted(cache_folder().glob(f"*.{ending}"), key=os.path.getmtime)[: -MOST_KEPT[kind]]:
                old.unlink()


def _load(file: Path) -> Any:
    try:
        content = file.read_bytes()
    except OSError:
        return None
    checksum, kept = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
    if hashlib.sha256(kept).digest() != checksum:
        return None
    with suppress(OSError):
        file.touch()  # those used longest ago are the first to go
    return pickle.loads(kept)


def _save(file: Path, made: Any) -> Any:
    kept = pickle.dumps(made)
    with suppress(Exception):  # a cache that cannot be written costs only time
        write_whole(file, hashlib.sha256(kept).digest() + kept)
    return made
