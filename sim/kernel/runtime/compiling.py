"""How a Python function becomes a compiled rule.

With `njit` on every rule, each would be optimised again inside each of its callers, and compiled once for each constant
and width of integer that it is called with: minutes in all. Here a rule has the one signature that its annotations
give, and its machine code is written straight into the kernel that calls it, which LLVM then optimises once.
"""

import inspect
import threading
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import cache
from types import FunctionType
from typing import Any, TypeVar, cast, get_args
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba.core import compiler, types
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin

from sim.kernel.runtime.cache import cached

Function = TypeVar("Function", bound=Callable[..., Any])
Replacements = Mapping[Callable[..., Any], Callable[..., Any]]

PLAIN_TYPES = {int: types.int64, bool: types.boolean, float: types.float64, None: types.void, np.uint64: types.uint64}
RULES: dict[Callable[..., Any], list[Any]] = {}  # every rule, with the annotations of its arguments and its result

_written: WeakKeyDictionary[Any, dict[Any, Any]] = WeakKeyDictionary()  # the functions in each of numba's libraries
_replacements: ContextVar[Replacements] = ContextVar("replacements")  # of the kernel that is being compiled


@cache
def _numba_type(hint: Any) -> Any:
    return numba.from_dtype(get_args(hint)[1]) if get_args(hint) else PLAIN_TYPES[hint]


def _annotations(function: Callable[..., Any]) -> list[Any]:
    signature = inspect.signature(function, eval_str=True)
    where = f"the rule {function.__name__} in {inspect.getfile(function)}"
    for name, parameter in signature.parameters.items():
        if parameter.kind != parameter.POSITIONAL_OR_KEYWORD or parameter.default is not parameter.empty:
            raise TypeError(f"{where}: {name} must be a plain argument, with no default and no *")
    hints = {name: parameter.annotation for name, parameter in signature.parameters.items()}
    hints["its result"] = signature.return_annotation
    for name, hint in hints.items():
        if hint is not Any and hint not in PLAIN_TYPES and not isinstance((0, *get_args(hint))[-1], np.dtype):
            raise TypeError(f"{where}: annotate {name} as int, bool, float, None, Any or a record such as Game")
    return list(hints.values())


def wrong_call(function: Callable[..., Any], args: Any, keywords: Any) -> str:
    """What is wrong with a call of a rule, if anything."""
    if keywords:
        return f"the rule {function.__name__} takes its arguments by position, not as {next(iter(keywords))}="
    wanted = len(RULES[function]) - 1
    return f"the rule {function.__name__} takes {wanted} arguments, not {len(args)}" * (len(args) != wanted)


def compiler_flags(inline: bool) -> Any:
    flags: Any = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False  # rules allocate nothing, so they need no reference counts
    flags.error_model, flags.forceinline = "numpy", inline
    return flags


def _compile_into(library: Any, function: Callable[..., Any], signature: Any, inline: bool) -> Any:
    flags = compiler_flags(inline)
    # Each kernel has its own copy under its own name, or the linker would take one's for another's.
    copy = _renamed(_replacements.get({}).get(function, function), f"{library.name}.{function.__name__}")
    contexts = cpu_target.typing_context, cpu_target.target_context
    compiled = compiler.compile_extra(*contexts, copy, signature.args, signature.return_type, flags, {}, library)
    library.get_function(compiled.fndesc.mangled_name).linkage = "linkonce_odr"  # dropped once it has been inlined
    return compiled.fndesc


def call_inside(context: Any, builder: Any, function: Any, signature: Any, args: Any, inline: bool) -> Any:
    """Calls a function from the code that is being compiled, into which it is written the first time."""
    library = context.active_code_library
    known = _written.setdefault(library, {})
    if (function, signature) not in known:
        known[function, signature] = _compile_into(library, function, signature, inline)
    return context.call_internal(builder, known[function, signature], signature, args)


def _renamed(function: Any, name: str) -> Any:
    copy = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    copy.__qualname__ = name
    return copy


def _register(function: Function, inline: bool) -> Function:
    *hints, result = RULES[function] = _annotations(function)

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
        return call_inside(context, builder, function, signature, args, inline)

    return function


def rule(function: Function) -> Function:
    """Makes a function callable from compiled code."""
    return _register(function, inline=False)


def inline_rule(function: Function) -> Function:
    """A rule used on nearly every card, where a call would cost more than the rule does."""
    return _register(function, inline=True)


@intrinsic
def _either(typing_context: Any, condition: Any, this: Any, otherwise: Any) -> Any:
    has_fraction = isinstance(this, types.Float) or isinstance(otherwise, types.Float)
    kind = this if isinstance(this, types.Record) else types.float64 if has_fraction else types.int64

    def select(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return kind(types.boolean, kind, kind), select


# `this if condition else otherwise`, for numbers and records, with both worked out and no branch. Where dice decide
# the condition, the processor guesses a branch wrong half the time, and wrong guesses are most of what a game costs.
either = cast(Callable[[Any, Any, Any], Any], _either)


class Compiled:
    """A function that calls rules, callable from Python and free of the GIL. It is compiled on first use.

    `source` names all the code that goes into it, and `replacements` gives the rules to compile in place of others.
    Every call must have arguments of the same types as the first.
    """

    def __init__(self, function: Any, name: str, source: str, replacements: Callable[[], Replacements] = dict) -> None:
        self._function, self._name, self._source, self._replacements = function, name, source, replacements
        self._lock = threading.Lock()
        self._loaded: Any = None

    def __call__(self, *args: Any) -> Any:
        with self._lock:
            if self._loaded is None:
                signature = tuple(map(numba.typeof, args))
                self._loaded = cached(self._name, self._source, signature, lambda: self._compile(signature))
        return self._loaded.entry_point(*args)

    def _compile(self, signature: Any) -> Any:
        dispatcher = numba.njit(nogil=True)(_renamed(self._function, f"{self._name}_{self._source}"))
        token = _replacements.set(self._replacements())
        try:
            dispatcher.compile(signature)
        finally:
            _replacements.reset(token)
        return dispatcher.overloads[signature]
