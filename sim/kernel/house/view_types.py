"""Teaches numba the types of a house rule: its functions, which have no annotations, and the views that it is given."""

import operator
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any, get_args

import numba
from numba.core import cgutils, compiler, types
from numba.core.compiler_machinery import AnalysisPass, register_pass
from numba.core.imputils import lower_getattr, lower_getattr_generic
from numba.core.registry import cpu_target
from numba.core.typed_passes import NopythonTypeInference
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import lower_builtin, make_attribute_wrapper, models, register_model, type_callable

from sim.kernel.house import views
from sim.kernel.house.views import View, facts
from sim.kernel.runtime.compiler import PLAIN_TYPES, call_inside, compiler_flags
from sim.kernel.runtime.state import GAME

GAME_TYPE = numba.from_dtype(GAME)
OPENS, CLOSES = "«", "»"  # round our own words, to find them again among numba's


@register_pass(mutates_CFG=False, analysis_only=True)
class _StopHere(AnalysisPass):
    _name = "hockeysim_stop_after_typing"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        state.cr = state.return_type
        return False


class _TypesOnly(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_untyped_pipeline(self.state)
        passes.add_pass(NopythonTypeInference)
        passes.add_pass(_StopHere)
        passes.finalize()
        return [passes]


@cache
def result_type(function: Any, arguments: tuple[Any, ...]) -> Any:
    """Raises numba's error if the function cannot be compiled for these types."""
    contexts = cpu_target.typing_context, cpu_target.target_context
    flags = compiler_flags(inline=True)
    return types.unliteral(compiler.compile_extra(*contexts, function, arguments, None, flags, {}, None, _TypesOnly))


def teach(function: Any, signature_for: Callable[..., Any], emit: Callable[..., Any], *matching: Any) -> None:
    """Gives a function a meaning in compiled code, for arguments of the `matching` types, or else of any."""

    class Typing(AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            return signature_for(*map(types.unliteral, args))

    infer_global(function, types.Function(Typing))
    lower_builtin(function, *matching or [types.VarArg(types.Any)])(emit)


def inferred(function: Any) -> Any:
    """numba's own `jit` would optimise each function by itself, and take ten times as long."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return call_inside(context, builder, function, signature, args, inline=True)

    teach(function, lambda *args: result_type(function, args)(*args), emit)
    return function


class ViewType(types.Type):
    def __init__(self, view: Any) -> None:
        self.view = view
        super().__init__(view.__name__)


@register_model(ViewType)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: ViewType) -> None:
        super().__init__(manager, kind, [("g", types.voidptr), ("index", types.int64)])


make_attribute_wrapper(ViewType, "index", "_index")


def python_class(kind: Any) -> type:
    """What a value of one of numba's types would be in Python."""
    plain = {types.Boolean: bool, types.Integer: int, types.Float: float, types.BaseTuple: tuple}
    found = (python for family, python in plain.items() if isinstance(kind, family))
    return getattr(kind, "view", None) or getattr(kind, "instance_class", None) or next(found, type(None))


def _numba_type(hint: Any) -> Any:
    if members := get_args(hint):
        return types.UniTuple(_numba_type(members[0]), len(members))
    if issubclass(hint, Enum):
        return types.EnumMember(hint, types.int64)
    return ViewType(hint) if issubclass(hint, View) else PLAIN_TYPES[hint]


@infer_getattr
class _Facts(AttributeTemplate):
    key = ViewType

    def resolve__g(self, kind: ViewType) -> Any:
        return GAME_TYPE

    def generic_resolve(self, kind: ViewType, name: str) -> Any:  # type: ignore[override]
        return _numba_type(facts(kind.view)[name]) if name in facts(kind.view) else None


@lower_getattr(ViewType, "_g")
def _read_record(context: Any, builder: Any, kind: ViewType, view: Any) -> Any:
    return builder.bitcast(builder.extract_value(view, 0), context.get_value_type(GAME_TYPE))


@lower_getattr_generic(ViewType)
def _read_fact(context: Any, builder: Any, kind: ViewType, view: Any, name: str) -> Any:
    signature = _numba_type(facts(kind.view)[name])(kind)
    return call_inside(context, builder, getattr(kind.view, name).fget, signature, [view], inline=True)


def _teach_making(view: type[View]) -> None:
    @type_callable(view)
    def typing(context: Any) -> Any:
        return lambda g, index: ViewType(view)

    @lower_builtin(view, GAME_TYPE, types.Any)
    def construct(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        made = cgutils.create_struct_proxy(signature.return_type)(context, builder)
        made.g = builder.bitcast(args[0], cgutils.voidptr_t)  # as a record, a tuple of views would copy it
        made.index = context.cast(builder, args[1], signature.args[1], types.int64)
        return made._getvalue()  # noqa: SLF001


def _by_method(operation: Any, method: str, *others: Any) -> None:
    def signature_for(kind: Any, *given: Any) -> Any:
        function = getattr(kind.view, method, None) if isinstance(kind, ViewType) else None
        if function and len(given) == len(others) and all(map(isinstance, given, others)):
            return result_type(function, (kind, *given))(kind, *given)
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return call_inside(context, builder, getattr(signature.args[0].view, method), signature, args, inline=True)

    teach(operation, signature_for, emit, ViewType, *others)


for _view in vars(views).values():
    if isinstance(_view, type) and issubclass(_view, View):
        _teach_making(_view)
_by_method(len, "__len__")
_by_method(operator.getitem, "__getitem__", types.Integer)
_by_method(operator.eq, "__eq__", ViewType)
_by_method(operator.ne, "__ne__", ViewType)
