"""Names each value after the source variable that it is stored in, before LLVM removes the store.

%add = add i32 %a, %b; store i32 %add, ptr %i   =>   %i.7 = add i32 %a, %b
"""

from __future__ import annotations

import re

import llvmlite.binding as llvm  # type: ignore[import-untyped]

_VARIABLE = re.compile(r"(?!retval$)[A-Za-z]\w*(\.addr)?")


def name_values_after_variables(module: llvm.ModuleRef) -> None:
    for function in module.functions:
        variables, temporaries = set(), set()
        for block in function.blocks:
            for each in block.instructions:
                opcode = each.opcode
                if opcode == "store":
                    value, pointer = each.operands
                    if pointer in variables and value in temporaries and value.name:
                        # LLVM adds a number if the name is taken.
                        value.name = f"{pointer.name.removesuffix('.addr')}.1"
                elif opcode != "alloca":
                    temporaries.add(each)
                elif _VARIABLE.fullmatch(each.name):
                    variables.add(each)
