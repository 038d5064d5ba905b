"""Getting machine code, from the cache or the child, and calling it. This does without numba.

Each entry point is a C function, `int64_t entry(int64_t word, ..., Fault *fault)`. A whole number is one word, a record
is its address, and an array is its address and then its shape. If the code raises, it fills in the fault.
"""

import ctypes
import pickle
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from functools import cached_property, partial
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from sim.kernel.runtime.cache import cached, fingerprint
from sim.kernel.runtime.child import child
from sim.kernel.runtime.declarations import FAULT, Replacements

before_compiling: list[Callable[[], None]] = []  # each is called when a kernel is not in the cache


def patiently(function: Callable[..., Any], *args: Any) -> Any:
    """Python notices Ctrl-C only on its main thread, and never in machine code. So that one just waits."""
    if threading.current_thread() is not threading.main_thread():
        return function(*args)
    outcome: Future[Any] = Future()

    def call() -> None:
        try:
            outcome.set_result(function(*args))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    try:
        while not wait([outcome], timeout=0.5).done:  # on Windows, an endless wait does not notice Ctrl-C
            pass
    except KeyboardInterrupt:
        child.interrupt()
        raise
    return outcome.result()


class Library:
    """An object file, loaded. Its code lasts as long as this does."""

    def __init__(self, object_file: bytes) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()

    def address(self, entry: str) -> int:
        return self._engine.get_function_address(entry)

    def call(self, entry: str, *args: Any) -> int:
        """It is free of the GIL."""
        words, fault = list(_words(args)), np.zeros(1, FAULT)
        function = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * len(words), ctypes.c_void_p)
        result = function(self.address(entry))(*words, fault.ctypes.data)
        raise_any(fault[0])
        return result


def offer(functions: Mapping[str, Any]) -> None:
    """C functions, for machine code to call by these names."""
    for name, function in functions.items():
        llvm.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)


def raise_any(fault: Any) -> None:
    if fault["size"]:
        kind, arguments, _ = pickle.loads(ctypes.string_at(int(fault["pickled"]), int(fault["size"])))
        raise kind(*arguments or ())


class Compiled:
    """A function that calls rules, with some of them replaced. It is compiled on first use.

    It takes whole numbers, plain arrays and tuples of them, of the same types at every call.
    """

    def __init__(self, function: Any, replacements: Replacements) -> None:
        self._function, self._replacements = function, dict(replacements)
        self._lock = threading.Lock()
        self._library: Library | None = None

    @cached_property
    def source(self) -> str:
        return fingerprint((self._function, self._replacements))

    @property
    def name(self) -> str:
        return f"{self._function.__name__}-{self.source}"

    def __call__(self, *args: Any) -> int:
        return patiently(self._call, args)

    def _call(self, args: tuple[Any, ...]) -> int:
        since = child.interruptions
        with self._lock:
            if self._library is None:
                examples = _emptied(args)
                compile_it = partial(self._compile, examples, since)
                self._library = Library(cached(self.name, "kernel", fingerprint(examples), compile_it))
        return self._library.call(self._function.__name__, *args)

    def _compile(self, examples: tuple[Any, ...], since: int) -> bytes:
        for tell in before_compiling:
            tell()
        given = self._function, self._replacements, examples, self.source
        return child.ask("sim.kernel.runtime.compiler:compile_kernel", *given, since=since)


def _words(value: Any) -> Iterator[int]:
    if isinstance(value, tuple):
        for part in value:
            yield from _words(part)
    elif isinstance(value, np.ndarray):
        yield from (value.ctypes.data, *value.shape)
    else:
        yield value


def _emptied(value: Any) -> Any:
    """A value of the same type, with nothing in it."""
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_emptied, value))
    return np.empty((0,) * value.ndim, value.dtype) if isinstance(value, np.ndarray) else type(value)()
