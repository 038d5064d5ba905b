"""Loading a compiled kernel and calling it. This does without numba, which takes longer to import than a season."""

import ctypes
import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from sim.kernel.runtime.cache import MachineCode, cached
from sim.kernel.runtime.declarations import Replacements

before_compiling: list[Callable[[], None]] = []  # each is called when a kernel is not in the cache


class _Raised(ctypes.Structure):
    """The start of what numba's code leaves behind when it raises an exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


class Compiled:
    """A function that calls rules, callable from Python and free of the GIL. It is compiled on first use.

    `source` names all the code that goes into it, and `replacements` gives the rules to compile in place of others.
    It takes whole numbers, plain arrays and tuples of them, of the same types at every call.
    """

    def __init__(self, function: Any, name: str, source: str, replacements: Callable[[], Replacements] = dict) -> None:
        self._function, self._name, self._source, self._replacements = function, name, source, replacements
        self._lock = threading.Lock()
        self._engine: Any = None  # it owns the code's memory

    def __call__(self, *args: Any) -> int:
        """Python notices Ctrl-C only on its main thread, and never in machine code or LLVM. So that one just waits."""
        if threading.current_thread() is not threading.main_thread():
            return self._call(args)
        outcome: Future[int] = Future()

        def call() -> None:
            try:
                outcome.set_result(self._call(args))
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=call, daemon=True).start()
        while not wait([outcome], timeout=0.5).done:  # on Windows, an endless wait does not notice Ctrl-C
            pass
        return outcome.result()

    def _call(self, args: tuple[Any, ...]) -> int:
        words = list(_words(args))
        with self._lock:
            if self._engine is None:
                code = cached(self._name, self._source, _types(args), lambda: self._compile(args))
                self._engine, address = _loaded(code)
                self._entry = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * (2 + len(words)))(address)
        result, raised = ctypes.c_int64(), ctypes.POINTER(_Raised)()
        if self._entry(ctypes.byref(result), ctypes.byref(raised), *words) > 0:
            kind, arguments, _ = pickle.loads(ctypes.string_at(raised.contents.pickled, raised.contents.size))
            raise kind(*arguments or ())
        return result.value

    def _compile(self, args: tuple[Any, ...]) -> MachineCode:
        from sim.kernel.runtime.compiler import machine_code

        replacements = self._replacements()
        for tell in before_compiling:
            tell()
        return machine_code(self._function, f"{self._name}_{self._source}", args, replacements)


def _words(value: Any) -> Iterator[Any]:
    """A value as numba's functions take it."""
    if isinstance(value, tuple):
        for part in value:
            yield from _words(part)
    elif isinstance(value, np.ndarray):
        yield from (0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides)
    else:
        yield value


def _types(value: Any) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), *map(_types, value)
    return (value.dtype, value.ndim) if isinstance(value, np.ndarray) else type(value)


def _loaded(code: MachineCode) -> tuple[Any, int]:
    if code.calls_out:
        from sim.kernel.runtime.compiler import get_ready

        get_ready()
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
    engine.finalize_object()
    return engine, engine.get_function_address(code.entry)
