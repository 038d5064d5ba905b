"""The numbers of a compiled rule.

Left to itself, numba makes 2 a float wherever 0.5 could be, lets whole numbers wrap round, and has no errors. So a
number that may have a fraction is a `Figure`, which knows in play whether it is whole. An operation is done in machine
code only where that plainly gives Python's answer. For all else the machine code calls `arithmetic`, as the interpreter
does.
"""

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import product
from typing import Any, cast

from llvmlite import ir as llvm
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import lower_cast
from numba.core.registry import cpu_target
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, models, register_model

from sim.kernel.house import arithmetic
from sim.kernel.house.arithmetic import ASK_PYTHON, FAULTS, OPERATIONS, Operation, Unanswered, calculate
from sim.kernel.house.guards import MOST_IN_A_CHART, MOST_IN_A_ROW, TOO_BIG_A_CHART, Calculation, Tell, as_float, held
from sim.kernel.house.shortcuts import EXACT, STAND_INS, shortcuts
from sim.kernel.house.view_types import CLOSES, OPENS, result_type, teach
from sim.kernel.runtime.compiler import PLAIN_TYPES, call_inside
from sim.kernel.runtime.declarations import OURS
from sim.model.errors import InputError
from sim.model.house import EDITION

NATIVE = (types.Boolean, types.Integer, types.Float)


class Figure(types.Type):
    def __init__(self, may_be_whole: bool) -> None:
        self.may_be_whole = may_be_whole
        self.instance_class = int if may_be_whole else float  # what it is taken for until it is played
        super().__init__("number" if may_be_whole else "float")

    def unify(self, context: Any, other: Any) -> Any:
        return EITHER if isinstance(other, NUMBERS) else None

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if self.may_be_whole and isinstance(other, NUMBERS) else None


NUMBERS = (Figure, *NATIVE)
FRACTION, EITHER = Figure(may_be_whole=False), Figure(may_be_whole=True)
KINDS = {bool: types.boolean, int: types.int64, float: FRACTION}


@register_model(Figure)
class _Model(models.StructModel):
    """`value` is always set, as nearly as a float can be. `arithmetic` reads the same layout."""

    def __init__(self, manager: Any, kind: Figure) -> None:
        super().__init__(manager, kind, [("whole", types.int64), ("value", types.float64), ("is_whole", types.boolean)])


def parts(context: Any, builder: Any, kind: Any, number: Any) -> Any:
    """Any number as a figure, with its parts by name."""
    figure = cgutils.create_struct_proxy(EITHER)(context, builder, number if isinstance(kind, Figure) else None)
    if isinstance(kind, types.Float):
        figure.value = number
    elif not isinstance(kind, Figure):
        figure.whole, figure.is_whole = context.cast(builder, number, kind, types.int64), cgutils.true_bit
        figure.value = builder.sitofp(figure.whole, llvm.DoubleType())
    return figure


def _to_figure(context: Any, builder: Any, kind: Any, wanted: Any, number: Any) -> Any:
    return parts(context, builder, kind, number)._getvalue()  # noqa: SLF001


def _as_kind(context: Any, builder: Any, figure: Any, kind: Any) -> Any:
    if isinstance(kind, Figure):
        return figure
    return context.cast(builder, parts(context, builder, EITHER, figure).whole, types.int64, kind)


def _cast(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.cast(builder, args[0], signature.args[0], signature.return_type)


def _entries(kind: Any) -> Iterator[Any]:
    yield kind
    for entry in cast(Any, kind).types if isinstance(kind, types.BaseTuple) else ():
        yield from _entries(entry)


def _held_kind(kind: Any) -> Any:
    if not isinstance(kind, types.BaseTuple):
        return FRACTION if isinstance(kind, types.Float) else types.unliteral(kind)
    within = list(_entries(kind))
    if len(kind) > MOST_IN_A_ROW or len(within) > MOST_IN_A_CHART + 1:
        raise TypingError(f"{OPENS}{TOO_BIG_A_CHART}{CLOSES}")
    row = [*map(_held_kind, cast(Any, kind).types)]
    if row and all(isinstance(entry, types.BaseTuple | types.Integer | types.Float | Figure) for entry in within):
        alike = cpu_target.typing_context.unify_types(*set(row))
        row = [alike] * len(row) if alike is not None else row
    return types.BaseTuple.from_types(row)


def teach_calculation(it: Calculation) -> None:
    teach(it, partial(_signature, it.operation), partial(_emit, it.operation, it.edition, it.tell))


def _signature(operation: Operation, *kinds: Any) -> Any:
    if operation is operator.add and all(isinstance(kind, types.BaseTuple) for kind in kinds):
        return _held_kind(types.BaseTuple.from_types([*kinds[0], *kinds[1]]))(*kinds)
    if len(kinds) > arithmetic.MOST_OPERANDS or not all(isinstance(kind, NUMBERS) for kind in kinds):
        return None
    results = _results(operation, kinds)
    return (KINDS[next(iter(results))] if len(results) == 1 else EITHER)(*kinds) if results else None


@cache
def _results(operation: Operation, kinds: tuple[Any, ...]) -> set[type]:
    """What Python can give for such numbers, as a few of each show."""
    wholes, fractions = (0, 2, -1), (0.5, 1.5)
    samples = {types.boolean: (False, True), FRACTION: fractions, types.float64: fractions, EITHER: wholes + fractions}
    results = set()
    for numbers in product(*(samples.get(kind, wholes) for kind in kinds)):
        with suppress(Unanswered):
            results.add(type(calculate(operation, *numbers)))
    return results


def _emit(operation: Operation, edition: int, tell: Tell, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if isinstance(signature.return_type, types.BaseTuple):
        return _joined(context, builder, signature, args)
    figures = [parts(context, builder, kind, number) for kind, number in zip(signature.args, args, strict=True)]
    result, done = cgutils.alloca_once(builder, context.get_value_type(EITHER)), builder.append_basic_block()
    if not arithmetic.differs_in(edition, operation):
        _take_shortcut(operation, context, builder, signature.args, figures, result, done)
    fault = _ask_python(operation, edition, context, builder, figures, result)
    for place, complaint in enumerate(FAULTS, 1):
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", fault, fault.type(place))):
            context.call_conv.return_user_exc(builder, InputError, (tell(complaint),))
    builder.branch(done)
    builder.position_at_end(done)
    return _as_kind(context, builder, builder.load(result), signature.return_type)


def _joined(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    entries = [entry for row in args for entry in cgutils.unpack_tuple(builder, row)]
    kind = types.BaseTuple.from_types([*signature.args[0], *signature.args[1]])
    return context.cast(builder, context.make_tuple(builder, kind, entries), kind, signature.return_type)


def _take_shortcut(
    operation: Operation, context: Any, builder: Any, kinds: Any, figures: list[Any], result: Any, done: Any
) -> None:
    """The code goes on to `done` if it has stored a result."""
    all_whole = all_exact = cgutils.true_bit
    for figure in figures:
        above_least = builder.add(figure.whole, figure.whole.type(EXACT))
        all_exact = builder.and_(all_exact, builder.icmp_unsigned("<=", above_least, figure.whole.type(2 * EXACT)))
        all_whole = builder.and_(all_whole, figure.is_whole)
    ways = {
        int: (all_whole, FRACTION not in kinds and types.float64 not in kinds),
        float: (builder.not_(all_whole), any(isinstance(kind, Figure | types.Float) for kind in kinds)),
    }
    for given, (applies, may_apply) in ways.items():
        for function, takes in shortcuts(operation, len(figures), given) if may_apply else ():
            with builder.if_then(builder.and_(all_exact, applies), likely=True):
                numbers = [figure.whole if takes is int else figure.value for figure in figures]
                is_sure, figure = _call_shortcut(context, builder, function, takes, numbers)
                builder.store(figure, result)
                with builder.if_then(is_sure, likely=True):
                    builder.branch(done)


def _call_shortcut(context: Any, builder: Any, function: Any, takes: Any, numbers: list[Any]) -> tuple[Any, Any]:
    native, wanted = (PLAIN_TYPES[takes],) * len(numbers), types.Optional(EITHER)
    gives = result_type(function, native)
    value = call_inside(context, builder, function, gives(*native), numbers, inline=True)
    maybe = context.make_helper(builder, wanted, context.cast(builder, value, gives, wanted))
    figure = parts(context, builder, EITHER, maybe.data)
    is_finite = builder.fcmp_ordered("==", builder.fsub(figure.value, figure.value), figure.value.type(0))
    return builder.select(maybe.valid, builder.or_(figure.is_whole, is_finite), cgutils.false_bit), maybe.data


def _ask_python(operation: Operation, edition: int, context: Any, builder: Any, figures: list[Any], result: Any) -> Any:
    """Stores the result, and gives what `_answer` returns."""
    with builder.goto_entry_block():  # `alloca_once` would clear it at every call of the rule
        memory = builder.alloca(context.get_data_type(EITHER), len(figures) + 1)
    for place, figure in enumerate(figures, 1):
        context.pack_value(builder, EITHER, figure._getvalue(), cgutils.gep(builder, memory, place))  # noqa: SLF001
    given = [cgutils.int32_t(number) for number in (OPERATIONS.index(operation), edition, len(figures))]
    kind = llvm.FunctionType(cgutils.int32_t, [*(number.type for number in given), cgutils.voidptr_t])
    function = cgutils.get_or_insert_function(builder.module, kind, ASK_PYTHON)
    function.attributes.add("cold")
    fault = builder.call(function, [*given, builder.bitcast(memory, cgutils.voidptr_t)])
    builder.store(context.unpack_value(builder, EITHER, memory), result)
    return fault


def _teach_c_function(name: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = llvm.FunctionType(llvm.DoubleType(), [llvm.DoubleType()] * len(args))
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"{OURS}{name}"), args)

    teach(STAND_INS[name], lambda *kinds: types.float64(*[types.float64] * len(kinds)), emit)


def _teach_comparison(comparison: Operation) -> None:
    def signature_for(*kinds: Any) -> Any:
        return _signature(comparison, *kinds) if any(isinstance(kind, Figure) for kind in kinds) else None

    emit = partial(_emit, comparison, EDITION, str)
    teach(comparison, signature_for, emit, Figure, Figure)
    for other in NATIVE:
        lower_builtin(comparison, Figure, other)(emit)
        lower_builtin(comparison, other, Figure)(emit)


def _teach_truth(test: Callable[[Any], bool]) -> None:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = parts(context, builder, EITHER, args[0]).value
        is_zero = builder.fcmp_ordered("==", value, value.type(0))
        return is_zero if test(0) else builder.not_(is_zero)

    teach(test, lambda *kinds: types.boolean(*kinds) if kinds in ((FRACTION,), (EITHER,)) else None, emit, Figure)


teach(held, lambda kind: _held_kind(kind)(kind), _cast)
teach(
    as_float,
    types.float64,
    lambda context, builder, signature, args: parts(context, builder, *signature.args, *args).value,
)
for _kind in NUMBERS:
    lower_cast(_kind, Figure)(_to_figure)
for _comparison in arithmetic.COMPARISONS:
    _teach_comparison(_comparison)
for _test in (bool, operator.not_):
    _teach_truth(_test)
for _name in STAND_INS:
    _teach_c_function(_name)
