"""Keeps a large struct that a function returns in memory.

Clang returns it as one value, which LLVM would split into its numbers in quadratic time.
"""

from __future__ import annotations

import llvmlite.binding as llvm  # type: ignore[import-untyped]

from coclpy.support.errors import UnsupportedError

_COPIED_ABOVE_BYTES = 4096
_MOST_SPLIT_BYTES = 16384


def copy_large_results(module: llvm.ModuleRef, builder: llvm.PassBuilder) -> None:
    layout = llvm.create_target_data(module.data_layout)

    def size(type_: llvm.TypeRef) -> int:
        return int(layout.get_abi_size(type_)) if type_.is_struct or type_.is_array else 0

    results = (next(iter(each.global_value_type.elements)) for each in module.functions)
    if max(map(size, results), default=0) <= _COPIED_ABOVE_BYTES:
        return
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_instruction_combine_pass()
    passes.add_mem_copy_opt_pass()
    passes.run(module, builder)
    for function in module.functions:
        loads = (
            each
            for block in function.blocks
            for each in block.instructions
            if each.opcode == "load"
        )
        for load in loads:
            if size(load.type) > _MOST_SPLIT_BYTES:
                raise UnsupportedError(
                    f"a struct of {size(load.type):,} bytes returned by value in {function.name}",
                    f"fill it through a reference, or keep it within {_MOST_SPLIT_BYTES:,} bytes",
                )
