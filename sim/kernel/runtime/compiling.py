"""How numba turns the rules into machine code.

With `njit` on every rule, each would be optimised again inside each of its callers, and compiled once for each constant
and width of integer that it is called with: minutes in all. Here a rule has the one signature that its annotations
give, and its code is written straight into the kernel that calls it, which LLVM then optimises once.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from types import FunctionType
from typing import Any, get_args
from weakref import WeakKeyDictionary

import numba
import numpy as np
from llvmlite import binding
from numba.core import compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from sim.kernel.runtime import instructions  # noqa: F401
from sim.kernel.runtime.cache import MachineCode
from sim.kernel.runtime.declaring import INLINE, RULES, Replacements, wrong_call
from sim.kernel.runtime.pipeline import RulePipeline

PLAIN_TYPES = {int: types.int64, bool: types.boolean, float: types.float64, None: types.void, np.uint64: types.uint64}

_written: WeakKeyDictionary[Any, dict[Any, Any]] = WeakKeyDictionary()  # the functions in each of numba's libraries
_replacements: ContextVar[Replacements] = ContextVar("replacements")  # of the kernel that is being compiled

# numba spells out a record for error messages that it then throws away, which took a quarter of a compile.
types.Record.__repr__ = cache(types.Record.__repr__)  # type: ignore[method-assign]


def machine_code(function: Any, name: str, args: tuple[Any, ...], replacements: Replacements) -> MachineCode:
    """Of a function that calls rules, for arguments of the same types as these."""
    with global_compiler_lock, _young_garbage_only(), _plain_loops():
        get_ready()
        library = cpu_target.target_context.codegen().create_library(name)
        library.enable_object_caching()
        token = _replacements.set(replacements)
        try:
            entry = _compile_into(library, function, tuple(map(numba.typeof, args)), None, inline=False)
        finally:
            _replacements.reset(token)
        for written in _written.get(library, {}).values():
            # Knowing that nothing else calls them, LLVM may change how they are called, or drop them.
            library.get_function(written.mangled_name).linkage = "internal"
        library.finalize()
        _, _, (code, _) = library.serialize_using_object_code()
        module = library.get_function(entry.mangled_name).module
        calls_out = any(it.is_declaration and not it.name.startswith("llvm.") for it in module.functions)
        return MachineCode(code, entry.mangled_name, calls_out)


@contextmanager
def _young_garbage_only() -> Iterator[None]:
    """A compile keeps millions of objects, and searching them again and again for garbage only slows it."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000, 1000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def _plain_loops() -> Iterator[None]:
    """The rules' loops take a few turns each. Code that is made to take many at once is larger, and slower for them."""
    _unroll_only_whole_loops()
    settings = vars(numba.config)
    usual, settings["LOOP_VECTORIZE"] = settings["LOOP_VECTORIZE"], 0
    try:
        yield
    finally:
        settings["LOOP_VECTORIZE"] = usual


@cache
def _unroll_only_whole_loops() -> None:
    """LLVM cannot take these back. They change no result, and only a process that compiles a kernel has them."""
    for option in ("-unroll-runtime=false", "-unroll-allow-partial=false"):
        binding.set_option("hockeysim", option)


def get_ready() -> None:
    """Tells numba of every rule that has been declared so far, and LLVM of numba's own helpers."""
    with global_compiler_lock:
        for function in RULES:
            _teach(function)
        cpu_target.target_context.refresh()


@cache
def _numba_type(hint: Any) -> Any:
    return numba.from_dtype(get_args(hint)[1]) if get_args(hint) else PLAIN_TYPES[hint]


class _Flags(compiler.Flags):
    """numba compares these for each operator that it types. Only those that are set need looking at."""

    def __hash__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Flags) and self._values == other._values


def compiler_flags(inline: bool) -> Any:
    flags: Any = _Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False  # rules allocate nothing, so they need no reference counts
    flags.error_model, flags.forceinline = "numpy", inline
    return flags


def _compile_into(library: Any, function: Any, args: Any, result: Any, inline: bool) -> Any:
    # Each kernel has its own copy under its own name, or the linker would take one's for another's.
    original = _replacements.get({}).get(function, function)
    copy = FunctionType(original.__code__, original.__globals__, closure=original.__closure__)
    copy.__qualname__ = f"{library.name}.{function.__name__}"
    contexts = cpu_target.typing_context, cpu_target.target_context
    flags = compiler_flags(inline)
    return compiler.compile_extra(*contexts, copy, args, result, flags, {}, library, RulePipeline).fndesc


def call_inside(context: Any, builder: Any, function: Any, signature: Any, args: Any, inline: bool) -> Any:
    """Calls a function from the code that is being compiled, into which it is written the first time."""
    library = context.active_code_library
    known = _written.setdefault(library, {})
    if (function, signature) not in known:
        known[function, signature] = _compile_into(library, function, signature.args, signature.return_type, inline)
    return context.call_internal(builder, known[function, signature], signature, args)


@cache
def _teach(function: Callable[..., Any]) -> None:
    *hints, result = RULES[function]

    class Typing(AbstractTemplate):
        key = function

        def generic(self, args: Any, kws: Any) -> Any:
            if fault := wrong_call(function, args, kws):
                raise TypingError(fault)
            # An argument annotated `Any` takes whatever type it is given.
            wanted = [arg if hint is Any else _numba_type(hint) for arg, hint in zip(args, hints, strict=True)]
            for number, (given, kind) in enumerate(zip(args, wanted, strict=True), 1):
                if isinstance(given, types.Float) and not isinstance(kind, types.Float):
                    raise TypingError(f"the rule {function.__name__} would drop the fraction of argument {number}")
            return _numba_type(result)(*wanted)

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, *[types.Any] * len(hints))
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return call_inside(context, builder, function, signature, args, function in INLINE)
