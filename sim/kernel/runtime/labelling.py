"""Tells LLVM which reads and writes cannot be of the same bytes.

All the state is one record. Left to itself, LLVM must suppose that any write, such as a skater's shot, may have changed
any of it, and so it reads the puck, the card and the dice again and again. Here each read and write is labelled with
its field's name, or with the type of its array. Only those with the same label can meet.
"""

from typing import Any

from llvmlite import ir as llvm
from numba.core import ir, lowering, types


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
