"""Reads `threadIdx.x` and its kin from the special registers, whose ranges LLVM knows.

    %0 = load i32, ptr @threadIdx   =>   %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()

Other uses of those variables are left to the pass `place_builtin_variables`.
"""

from __future__ import annotations

from coclpy.compiler.intrinsics.threads import BUILTIN_VARIABLES
from coclpy.compiler.llvm.outline import FunctionOutline, Outline

_LOAD = " = load i32, ptr "


def read_special_registers(outline: Outline) -> None:
    readers: dict[str, str] = {}
    for name, registers in BUILTIN_VARIABLES.items():
        variable = outline.variables.get(f"@{name}")
        if variable is None or variable.is_defined:
            continue
        record = variable.definition.split(" ")[1].rstrip(",")
        variable.definition = f"constant {record}, align 4"
        whole = f"addrspacecast (ptr addrspace(1) @{name} to ptr)"
        for index, register in enumerate(registers):
            member = f"getelementptr inbounds nuw ({record}, ptr {whole}, i32 0, i32 {index})"
            symbol = readers[member if index else whole] = f"@{register}"
            declaration = FunctionOutline(symbol, "", ["i32"], ["()"], [])
            outline.functions.setdefault(symbol, declaration)

    def rewritten(line: str) -> str:
        result, _, rest = line.partition(_LOAD)
        address, _, attachments = rest.partition(", align 4")
        reader = readers.get(address)
        return f"{result} = call i32 {reader}(){attachments}" if reader else line

    for function in outline.functions.values() if readers else ():
        function.body = [rewritten(line) if _LOAD in line else line for line in function.body]
