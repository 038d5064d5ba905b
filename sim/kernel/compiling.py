"""How a Python function becomes a compiled rule.

With `njit` on every rule, each would be optimised again inside each of its callers, and compiled once for each constant
and width of integer that it is called with: minutes in all. Here a rule has the one signature that its annotations
give, and is lowered straight into the module of the entry point that needs it, which LLVM optimises once.
"""

from collections.abc import Callable
from typing import Any, TypeVar, get_args
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba.core import compiler, types
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

Function = TypeVar("Function", bound=Callable[..., Any])

PLAIN_TYPES = {int: types.int64, bool: types.boolean, None: types.void, np.uint64: types.uint64}


def _numba_type(hint: Any) -> Any:
    return numba.from_dtype(get_args(hint)[1]) if get_args(hint) else PLAIN_TYPES[hint]


def _lower_into(library: Any, function: Callable[..., Any], signature: Any, inline: bool) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False  # rules allocate nothing, so they need no reference counts
    flags.error_model, flags.forceinline = "numpy", inline
    contexts = cpu_target.typing_context, cpu_target.target_context
    compiled = compiler.compile_extra(*contexts, function, signature.args, signature.return_type, flags, {}, library)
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


def entry_point(function: Callable[..., Any]) -> Any:
    """Callable from Python, free of the GIL, and kept on disk wherever numba finds a folder to write in."""
    try:
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:
        return numba.njit(nogil=True)(function)
