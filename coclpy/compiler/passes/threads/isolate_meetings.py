"""Starts a block at each meeting point, with one predecessor and no phi."""

from __future__ import annotations

from coclpy.compiler.analysis.effects import is_meeting
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Function, Instruction, Module


def isolate_meetings(kernel: Function, module: Module) -> None:
    def start_block(builder: Builder, instruction: Instruction) -> None:
        if is_meeting(instruction):
            block = builder.new_block()
            builder.jump(block)
            builder.block = block

    rewrite(kernel, start_block)
