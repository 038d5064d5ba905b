"""Makes a function with no annotations callable from the kernel, with the types that its callers give it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba.core import compiler, types
from numba.core.compiler_machinery import AnalysisPass, register_pass
from numba.core.registry import cpu_target
from numba.core.typed_passes import NopythonTypeInference
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from sim.kernel.runtime.compiling import call_inside, compiler_flags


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
