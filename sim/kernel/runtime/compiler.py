"""How numba turns the rules into machine code. Only the child process imports this, as it changes numba for good.

All the state is one record. Left to itself, LLVM must suppose that any write, such as a skater's shot, may have changed
any of it, and so it reads the puck, the card and the dice again and again. Here each read and write is labelled with
its field's name, or with the type of its array. Only those with the same label can meet.

No rule counts from the end of an array, as the interpreter makes sure. So numba is told not to test for that.

With `njit` on every rule, each would be optimised again inside each of its callers, and compiled once for each constant
and width of integer that it is called with: minutes in all. Here a rule has the one signature that its annotations
give, and its code is written straight into the kernel that calls it, which LLVM then optimises once.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from types import FunctionType
from typing import Any, cast, get_args
from weakref import WeakKeyDictionary

import numba
import numpy as np
from llvmlite import binding
from llvmlite import ir as llvm
from numba.core import callconv, cgutils, compiler, ir, lowering, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.typed_passes import NativeLowering, NopythonRewrites, NopythonTypeInference
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.core.untyped_passes import InlineClosureLikes
from numba.extending import lower_builtin, type_callable

from sim.kernel.runtime.cache import fingerprint, require_same
from sim.kernel.runtime.declarations import (
    INLINE,
    LINE_BYTES,
    OURS,
    RULES,
    UNCHANGING,
    Replacements,
    call_entry,
    either,
    fetch,
    put_row,
    rarely,
    wrong_call,
)

# These are for closures and whole-array sums, which no rule has. They took a twentieth of a compile.
_NOT_NEEDED = (InlineClosureLikes, NopythonRewrites)

ROWS_A_LINE = LINE_BYTES // 4  # of one column

PLAIN_TYPES = {int: types.int64, bool: types.boolean, float: types.float64, None: types.void, np.uint64: types.uint64}

_written: WeakKeyDictionary[Any, dict[Any, Any]] = WeakKeyDictionary()  # the functions in each of numba's libraries
_replacements: dict[Any, Any] = {}  # of the code that is being compiled

# numba spells out a record for error messages that it then throws away, which took a quarter of a compile.
types.Record.__repr__ = cache(types.Record.__repr__)  # type: ignore[method-assign]
# The rules' loops take a few turns each. Code that is made to take many at once is larger, and slower for them.
vars(numba.config)["LOOP_VECTORIZE"] = 0
binding.set_option("hockeysim", "-unroll-runtime=false")
binding.set_option("hockeysim", "-unroll-allow-partial=false")

WORD = llvm.IntType(64)


def label_of_array(array: Any) -> str:
    """Arrays of bytes have none, since `records.state` lays them over other fields."""
    return f"array of {array.dtype}" if _is_a_number(array.dtype) and array.dtype != types.uint8 else ""


def label(access: Any, name: str) -> None:
    """Of a load or a store."""
    module = access.module
    kind = module.add_metadata([name, module.add_metadata(["hockeysim"]), llvm.IntType(64)(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, llvm.IntType(64)(0)]))


class Labelling(lowering.Lower):
    def lower_inst(self, inst: Any) -> None:
        block = self.builder.block
        already = len(block.instructions)
        super().lower_inst(inst)
        if name := self._label_for(inst.value if isinstance(inst, ir.Assign) else inst):
            for access in block.instructions[already:]:
                if access.opname in ("load", "store") and not _is_local(access.operands[-1]):
                    label(access, name)
                    if name == UNCHANGING:  # so that one test of it can settle later ones
                        access.set_metadata("invariant.load", access.module.add_metadata([]))

    def _label_for(self, node: Any) -> str:
        is_set, operation = isinstance(node, ir.SetAttr | ir.SetItem | ir.StaticSetItem), getattr(node, "op", None)
        if not is_set and operation not in ("getattr", "getitem", "static_getitem"):
            return ""
        whole = self.typeof((node.target if is_set else node.value).name)
        if isinstance(whole, types.Record) and (isinstance(node, ir.SetAttr) or operation == "getattr"):
            return node.attr if _is_a_number(whole.typeof(node.attr)) else ""
        return label_of_array(whole) if isinstance(whole, types.Array) else ""


def _is_a_number(kind: Any) -> bool:
    return isinstance(kind, types.Number | types.Boolean)


def _is_local(address: Any) -> bool:
    while isinstance(address, llvm.GEPInstr | llvm.CastInstr):
        address = address.operands[0]
    return isinstance(address, llvm.AllocaInstr)


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndexes(FunctionPass):
    _name = "hockeysim_unsigned_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            is_indexing = isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem"
            if is_indexing and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                index = types.UniTuple(types.uint64, len(index)) if isinstance(index, types.BaseTuple) else types.uint64
                del state.calltypes[node]
                state.calltypes[node] = signature.replace(args=(array, index, *value))
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _LabelledLowering(NativeLowering):
    _name = "hockeysim_labelled_lowering"
    lowering_class = Labelling


class RulePipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndexes, NopythonTypeInference)
        steps = [(_LabelledLowering if step is NativeLowering else step, about) for step, about in passes.passes]
        passes.passes = [(step, about) for step, about in steps if step not in _NOT_NEEDED]
        passes.finalize()
        return [passes]


@type_callable(either)
def _type_of_either(context: Any) -> Any:
    def signature(condition: Any, this: Any, otherwise: Any) -> Any:
        has_fraction = isinstance(this, types.Float) or isinstance(otherwise, types.Float)
        kind = this if isinstance(this, types.Record) else types.float64 if has_fraction else types.int64
        return kind(types.boolean, kind, kind)

    return signature


@lower_builtin(either, types.Any, types.Any, types.Any)
def _select(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    chosen = builder.select(*args)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


@type_callable(rarely)
def _type_of_rarely(context: Any) -> Any:
    return lambda condition: types.boolean(types.boolean)


@lower_builtin(rarely, types.boolean)
def _expect_false(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = llvm.FunctionType(cgutils.bool_t, [cgutils.bool_t] * 2)
    expect = cgutils.get_or_insert_function(builder.module, kind, "llvm.expect.i1")
    return builder.call(expect, [*args, cgutils.false_bit])


@type_callable(put_row)
def _type_of_put_row(context: Any) -> Any:
    return lambda table, place, row: types.void(table, types.int64, row)


@lower_builtin(put_row, types.Array, types.int64, types.Record)
def _spread_row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (table, place, row), (table_type, _, row_type) = args, signature.args
    columns = context.make_array(table_type)(context, builder, table)
    room, first = builder.extract_value(columns.shape, 1), builder.gep(columns.data, [place])
    offsets, target = sorted(map(row_type.offset, row_type.fields)), first
    for offset in offsets:
        figure = builder.load(cgutils.get_record_member(builder, row, offset, cgutils.int32_t))
        label(builder.store(figure, target), label_of_array(table_type))
        target = builder.gep(target, [room])
    # The processor cannot foresee so many columns. So each row asks for a later line of one of them, in turn.
    turn, ahead = builder.urem(place, place.type(ROWS_A_LINE)), builder.gep(first, [place.type(2 * ROWS_A_LINE)])
    for start in range(0, len(offsets), ROWS_A_LINE):
        column, last = builder.add(turn, place.type(start)), place.type(len(offsets) - 1)
        column = builder.select(builder.icmp_unsigned("<", column, last), column, last)
        _prefetch(builder, builder.gep(ahead, [builder.mul(column, room)]))


@type_callable(fetch)
def _type_of_fetch(context: Any) -> Any:
    return lambda part: types.void(part)


@lower_builtin(fetch, types.Record)
def _fetch_record(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, kind = builder.bitcast(args[0], cgutils.voidptr_t), signature.args[0].dtype
    for offset in range(0, max(at + field.itemsize for field, at in kind.fields.values()), LINE_BYTES):
        _prefetch(builder, builder.gep(start, [cgutils.int32_t(offset)]))


def _prefetch(builder: Any, address: Any) -> None:
    hints = [cgutils.int32_t(hint) for hint in (1, 3, 1)]  # to write, into the nearest cache, as data
    kind = llvm.FunctionType(llvm.VoidType(), [cgutils.voidptr_t, *(hint.type for hint in hints)])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), *hints])


@type_callable(call_entry)
def _type_of_call_entry(context: Any) -> Any:
    return lambda address, g, call, value, fault: types.int64


@lower_builtin(call_entry, types.int64, types.VarArg(types.Any))
def _call_entry(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address, *words = args
    kind = llvm.FunctionType(WORD, [word.type for word in words])
    return builder.call(builder.inttoptr(address, kind.as_pointer()), words)


def compile_kernel(function: Any, replacements: Replacements, examples: tuple[Any, ...], source: str) -> bytes:
    """For arguments of the same types as the examples."""
    require_same(fingerprint((function, replacements)), source)
    return object_file({function.__name__: function}, tuple(map(numba.typeof, examples)), replacements)


def object_file(entries: Mapping[str, Any], kinds: tuple[Any, ...], replacements: Replacements) -> bytes:
    """With a C entry point of each name, for a function that calls rules and takes arguments of these types."""
    get_ready()
    _replacements.clear()
    _replacements.update(replacements)
    library = cpu_target.target_context.codegen().create_library("hockeysim")
    library.enable_object_caching()
    with global_compiler_lock:
        functions = {name: _compile_into(library, function, kinds, None, True) for name, function in entries.items()}
        for name, function in functions.items():
            _add_entry_point(library, name, function)
        for written in (*functions.values(), *_written.get(library, {}).values()):
            # Knowing that nothing else calls them, LLVM may change how they are called, or drop them.
            library.get_function(written.mangled_name).linkage = "internal"
        library.finalize()
    needed = [it.name for it in library.get_function(next(iter(entries))).module.functions if it.is_declaration]
    if lacking := [name for name in needed if not name.startswith(("llvm.", OURS))]:
        raise NotImplementedError(f"the code calls {lacking}, and is to run in a process that has no numba")
    _, _, (code, _) = library.serialize_using_object_code()
    return code


def _add_entry_point(library: Any, name: str, function: Any) -> None:
    """loader.py says what it takes."""
    context, module = cpu_target.target_context, library.create_ir_module(name)
    takes = [word for kind in function.argtypes for word in _words_of(context, kind)]
    entry = llvm.Function(module, llvm.FunctionType(WORD, [*takes, WORD.as_pointer()]), name)
    builder, words = llvm.IRBuilder(entry.append_basic_block()), iter(entry.args)
    args = [_from_words(context, builder, kind, words) for kind in function.argtypes]
    inner = context.declare_function(module, function)
    status, result = context.call_conv.call_function(builder, inner, function.restype, function.argtypes, args)
    with cgutils.if_unlikely(builder, status.is_error):
        fault, raised = next(words), builder.load(status.excinfoptr)
        builder.store(builder.ptrtoint(builder.extract_value(raised, callconv.PICKLE_BUF_IDX), WORD), fault)
        size = builder.zext(builder.extract_value(raised, callconv.PICKLE_BUFSZ_IDX), WORD)
        builder.store(size, builder.gep(fault, [WORD(1)]))
        builder.ret(WORD(0))
    is_number = _is_a_number(function.restype)
    builder.ret(context.cast(builder, result, function.restype, types.int64) if is_number else WORD(0))
    library.add_ir_module(module)


def _words_of(context: Any, kind: Any) -> list[Any]:
    if isinstance(kind, types.BaseTuple):
        return [word for part in cast(Any, kind).types for word in _words_of(context, part)]
    if isinstance(kind, types.Array):
        return [context.get_data_type(kind.dtype).as_pointer(), *[WORD] * kind.ndim]
    return [context.get_value_type(kind)]


def _from_words(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        parts = [_from_words(context, builder, part, words) for part in cast(Any, kind).types]
        return context.make_tuple(builder, kind, parts)
    if not isinstance(kind, types.Array):
        return next(words)
    data, shape = next(words), [next(words) for _ in range(kind.ndim)]
    strides = [WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    array = context.make_array(kind)(context, builder)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()  # noqa: SLF001


def get_ready() -> None:
    """Tells numba of every rule that has been declared so far."""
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
    original = _replacements.get(function, function)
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
