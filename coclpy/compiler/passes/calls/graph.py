"""Who calls whom, which functions are recursive, and which may stay functions."""

from __future__ import annotations

from coclpy.compiler.intrinsics import table
from coclpy.compiler.intrinsics.row import Effect
from coclpy.compiler.ir.nodes import Aggregate, Function, Global, Instruction, Module, Value
from coclpy.compiler.ir.types import F32, F64, I1, I8, I16, I32, I64, PTR, VOID

_SCALARS = frozenset({I1, I8, I16, I32, I64, F32, F64})
_NEEDS_THE_KERNEL = frozenset({"asm", "atomicrmw", "cmpxchg", "fence", "call_indirect", "inttoptr"})
_LLVM_WITH_EFFECTS = ("llvm.nvvm.", "llvm.trap", "llvm.debugtrap", "llvm.ubsantrap", "llvm.read")


class CallGraph:
    """Looks only at the functions that it is asked about, and at what they reach."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._callees: dict[Function, list[Function]] = {}
        self._reachable: dict[Function, dict[Function, None]] = {}
        self._may_stay: dict[Function, bool] = {}

    def target(self, instruction: Instruction) -> Function | None:
        """The function with a body that this instruction calls directly."""
        callee = self.module.functions.get(instruction.detail) if instruction.op == "call" else None
        return callee if callee and callee.blocks else None

    def candidates(self, call: Instruction) -> dict[int, Function]:
        """The functions that an indirect call may reach, by number."""
        types = [operand.type for operand in call.operands[1:]]
        return {
            number: function
            for number, function in self.module.numbered.items()
            if function.return_type == call.type
            and [argument.type for argument in function.arguments] == types
        }

    def cycle(self, function: Function) -> list[Function]:
        """The functions that both reach this one and are reached by it. Empty without recursion."""
        reachable = self._reachable_from(function)
        if function not in reachable:
            return []
        return [other for other in reachable if function in self._reachable_from(other)]

    def may_stay(self, function: Function) -> bool:
        """Whether this is plain arithmetic on scalars, which needs nothing from the kernel."""
        if function not in self._may_stay:
            self._may_stay[function] = False  # What a recursive call finds.
            self._may_stay[function] = (
                (function.return_type == VOID or function.return_type in _SCALARS)
                and all(argument.type in _SCALARS for argument in function.arguments)
                and all(map(self._is_self_contained, function.instructions()))
            )
        return self._may_stay[function]

    def _is_self_contained(self, instruction: Instruction) -> bool:
        # With no pointer from outside, every pointer comes from one of the function's allocas.
        if instruction.op in _NEEDS_THE_KERNEL or any(map(_names_memory, instruction.operands)):
            return False
        if instruction.op != "call":
            return instruction.op != "load" or instruction.type != PTR
        if callee := self.target(instruction):
            return self.may_stay(callee)
        if instruction.detail.startswith(_LLVM_WITH_EFFECTS):
            return False
        if row := table().get(instruction.detail):
            return row.effect is Effect.PURE and instruction.type != PTR
        return instruction.detail.startswith("llvm.")

    def _callees_of(self, function: Function) -> list[Function]:
        if function not in self._callees:
            callees = self._callees[function] = []
            for instruction in function.instructions():
                if instruction.op == "call_indirect":
                    callees.extend(self.candidates(instruction).values())
                elif callee := self.target(instruction):
                    callees.append(callee)
        return self._callees[function]

    def _reachable_from(self, function: Function) -> dict[Function, None]:
        if function not in self._reachable:
            found: dict[Function, None] = {}
            pending = [function]
            while pending:
                for callee in self._callees_of(pending.pop()):
                    if callee not in found:
                        found[callee] = None
                        pending.append(callee)
            self._reachable[function] = found
        return self._reachable[function]


def _names_memory(value: Value) -> bool:
    if isinstance(value, Aggregate):
        return any(map(_names_memory, value.elements))
    return isinstance(value, Global)
