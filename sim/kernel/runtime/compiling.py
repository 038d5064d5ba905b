"""How a Python function becomes a compiled rule.

With `njit` on every rule, each would be optimised again inside each of its callers, and compiled once for each constant
and width of integer that it is called with: minutes in all. Here a rule has the one signature that its annotations
give, and is lowered straight into the module of the entry point that needs it, which LLVM optimises once.
"""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, TypeVar, cast, get_args
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba.core import compiler, types
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin

Function = TypeVar("Function", bound=Callable[..., Any])

WITH_RECORDER = "watch_seasons"  # the name of the entry point that has the recorder compiled in
PLAIN_TYPES = {int: types.int64, bool: types.boolean, None: types.void, np.uint64: types.uint64}


@cache
def _numba_type(hint: Any) -> Any:
    return numba.from_dtype(get_args(hint)[1]) if get_args(hint) else PLAIN_TYPES[hint]


def _lower_into(library: Any, function: Callable[..., Any], signature: Any, inline: bool) -> Any:
    flags: Any = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False  # rules allocate nothing, so they need no reference counts
    flags.error_model, flags.forceinline = "numpy", inline
    # Each entry point has its own copy under its own name, or the linker would take one's for another's.
    copy = FunctionType(function.__code__, function.__globals__)
    copy.__qualname__ = f"{library.name}.{function.__name__}"
    contexts = cpu_target.typing_context, cpu_target.target_context
    compiled = compiler.compile_extra(*contexts, copy, signature.args, signature.return_type, flags, {}, library)
    library.get_function(compiled.fndesc.mangled_name).linkage = "linkonce_odr"  # dropped once it has been inlined
    return compiled.fndesc


def _register(function: Function, inline: bool) -> Function:
    *hints, result = function.__annotations__.values()
    lowered: WeakKeyDictionary[Any, dict[Any, Any]] = WeakKeyDictionary()

    class Typing(AbstractTemplate):
        key = function

        def generic(self, args: Any, kws: Any) -> Any:
            # An argument annotated `Any` takes whatever type it is given.
            wanted = [arg if hint is Any else _numba_type(hint) for arg, hint in zip(args, hints, strict=True)]
            return _numba_type(result)(*wanted)

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, *[types.Any] * len(hints))
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        library = context.active_code_library
        known = lowered.setdefault(library, {})
        if signature not in known:
            known[signature] = _lower_into(library, function, signature, inline)
        return context.call_internal(builder, known[signature], signature, args)

    return function


def rule(function: Function) -> Function:
    """Makes a function callable from compiled code."""
    return _register(function, inline=False)


def inline_rule(function: Function) -> Function:
    """A rule used on nearly every card, where a call would cost more than the rule does."""
    return _register(function, inline=True)


@intrinsic
def _either(typing_context: Any, condition: Any, this: Any, otherwise: Any) -> Any:
    kind = this if isinstance(this, types.Record) else types.int64

    def select(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return kind(types.boolean, kind, kind), select


# `this if condition else otherwise`, for numbers and records, with both worked out and no branch. Where dice decide
# the condition, the processor guesses a branch wrong half the time, and wrong guesses are most of what a game costs.
either = cast(Callable[[Any, Any, Any], Any], _either)


@intrinsic
def _has_recorder(typing_context: Any) -> Any:
    def constant(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_constant(types.boolean, context.active_code_library.name == WITH_RECORDER)

    return types.boolean(), constant


# Known when the code is compiled. Asking at every roll whether the game is watched would cost a seventh of the speed.
has_recorder = cast(Callable[[], bool], _has_recorder)


def entry_point(function: Callable[..., Any]) -> Any:
    """Callable from Python, free of the GIL, and kept on disk wherever numba finds a folder to write in."""
    try:
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:
        return numba.njit(nogil=True)(function)
