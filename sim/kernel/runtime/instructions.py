"""What `either`, `put_row` and `fetch` become in machine code. Importing this tells numba."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from sim.kernel.runtime.declaring import LINE_BYTES, either, fetch, put_row
from sim.kernel.runtime.labelling import label, label_of_array

ROWS_A_LINE = LINE_BYTES // 4  # of one column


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
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(hint.type for hint in hints)])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), *hints])
