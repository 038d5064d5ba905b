"""The steps by which numba compiles a rule, be it the kernel's or a user's.

No rule counts from the end of an array, as the interpreter makes sure. So numba is told not to test for that.
"""

from typing import Any

from numba.core import compiler, ir, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NativeLowering, NopythonRewrites, NopythonTypeInference
from numba.core.untyped_passes import InlineClosureLikes

from sim.kernel.runtime.labelling import Labelling

# These are for closures and whole-array sums, which no rule has. They took a twentieth of a compile.
_NOT_NEEDED = (InlineClosureLikes, NopythonRewrites)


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
