"""The kernel's own source, run as plain Python, for breakpoints, tracebacks and coverage.

numpy's records and small integers do not behave as compiled code's do: a field is not an attribute, booleans add as
"or", and an int8 wraps. So the same memory is read through wrappers that give Python's own numbers and check every
index. Each rule gets a twin that shares its code, and finds the other twins under the usual names.
"""

import os
from collections.abc import Callable
from functools import cache, partial
from types import FunctionType
from typing import Any

import numpy as np

from sim.kernel.runtime.declarations import RULES, Replacements, wrong_call

Memory = dict[str, memoryview]  # the same bytes, as each type of number
FORMATS = {"b1": "?", "i1": "b", "u1": "B", "i2": "h", "u2": "H", "i4": "i", "i8": "q", "u8": "Q", "f8": "d"}


def is_asked_for() -> bool:
    return os.environ.get("HOCKEYSIM_INTERPRET", "").lower() not in ("", "0", "false", "no", "off")


class Array:
    __slots__ = ("at", "get", "length", "memory", "put", "step")

    def __init__(self, dtype: np.dtype, shape: tuple[int, ...], memory: Memory, at: int) -> None:
        self.memory, self.at, self.length = memory, at, shape[0]
        self.get, self.put, self.step = _access(dtype, shape[1:])

    def __len__(self) -> int:
        return self.length

    def __repr__(self) -> str:
        shown = [repr(self[index]) for index in range(min(self.length, 20))]
        return f"[{', '.join(shown + ['...'] * (self.length > 20))}]"

    def _place(self, index: int) -> int:
        if not 0 <= index < self.length:
            raise IndexError(f"index {index} is outside an array of {self.length}")
        return self.at + index * self.step

    def __getitem__(self, index: Any) -> Any:
        if type(index) is tuple:
            return self[index[0]][index[1:] if len(index) > 2 else index[1]]
        return self.get(self.memory, self._place(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(index) is tuple:
            self[index[0]][index[1:] if len(index) > 2 else index[1]] = value
        else:
            self.put(self.memory, self._place(index), value)


class Record:
    __slots__ = ("memory", "start")
    fields: tuple[str, ...]

    def __init__(self, memory: Memory, start: int) -> None:
        self.memory, self.start = memory, start

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def __repr__(self) -> str:
        numbers = [f"{name}={self[name]}" for name in self.fields if not isinstance(self[name], Array | Record)]
        return f"<{', '.join(numbers)}>"


@cache
def _access(dtype: np.dtype, shape: tuple[int, ...] = ()) -> tuple[Callable[..., Any], Any, int]:
    """How to get and to put a value of this type at a place in memory, and how many bytes it takes."""
    size = dtype.itemsize
    if shape:
        return partial(Array, dtype, shape), None, size * int(np.prod(shape))
    if dtype.fields:
        members = {name: _field(field[0], field[1]) for name, field in dtype.fields.items()}

        def copy(memory: Memory, at: int, other: Record) -> None:
            memory["B"][at : at + size] = other.memory["B"][other.start : other.start + size]

        return type("Record", (Record,), members | {"__slots__": (), "fields": dtype.names}), copy, size
    code = FORMATS[dtype.str[1:]]
    stored: Any = {"?": bool, "d": float}.get(code, int)

    def get(memory: Memory, at: int) -> Any:
        return np.uint64(memory[code][at // size]) if code == "Q" else memory[code][at // size]  # the dice must wrap

    def put(memory: Memory, at: int, value: Any) -> None:
        memory[code][at // size] = stored(value)  # this raises where compiled code would wrap

    return get, put, size


def _field(dtype: np.dtype, offset: int) -> property:
    get, put, _ = _access(dtype.base, dtype.shape)
    return property(
        lambda record: get(record.memory, record.start + offset),
        lambda record, value: put(record.memory, record.start + offset, value),
    )


def wrapped(value: Any) -> Any:
    """An array, or a named tuple of them, as the interpreted rules see it."""
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return type(value)(*map(wrapped, value))
    if not isinstance(value, np.ndarray):
        return value
    raw = value.reshape(-1).view(np.uint8).data
    whole = {code: raw[: len(raw) - len(raw) % int(name[1])] for name, code in FORMATS.items()}
    return Array(value.dtype, value.shape, {code: part.cast(code) for code, part in whole.items() if part}, 0)  # type: ignore[call-overload]


def _called_as_compiled(rule: Any, body: Callable[..., Any]) -> Callable[..., Any]:
    """The arguments and the result become what the rule's annotations name."""
    *hints, result = (hint if hint in (int, bool, float) else None for hint in RULES[rule])

    def call(*args: Any, **keywords: Any) -> Any:
        if keywords or len(args) != len(hints):
            raise TypeError(wrong_call(rule, args, keywords))
        value = body(*[kind(arg) if kind else arg for kind, arg in zip(hints, args, strict=True)])
        return result(value) if result else value

    return call


def interpreted(function: Callable[..., Any], replacements: Replacements) -> Callable[..., Any]:
    """A function that calls rules, with some of them replaced."""
    spaces: dict[int, dict[str, Any]] = {}

    def twin(original: Any) -> Any:
        space = spaces.setdefault(id(original.__globals__), dict(original.__globals__))
        return FunctionType(original.__code__, space, closure=original.__closure__)

    twins: dict[int, Any] = {id(rule): _called_as_compiled(rule, twin(replacements.get(rule, rule))) for rule in RULES}
    entry_point = twin(function)
    for space in spaces.values():
        space |= {name: twins.get(id(value)) or wrapped(value) for name, value in space.items()}

    def call(*args: Any) -> Any:
        with np.errstate(over="ignore"):
            return entry_point(*map(wrapped, args))

    return call
