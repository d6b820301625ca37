"""Leaves only the types and operations that OpenCL C has, as listed in ir/nodes.py.

Each step may use what a later one removes: a vector's bits pass through one long integer, and long
division is written with long shifts.
"""

from __future__ import annotations

from coclpy.compiler.analysis.cfg import reverse_postorder
from coclpy.compiler.ir.nodes import Function, Module
from coclpy.compiler.passes.legalise.aggregates import split_aggregates
from coclpy.compiler.passes.legalise.booleans import widen_booleans
from coclpy.compiler.passes.legalise.halves import promote_halves
from coclpy.compiler.passes.legalise.intrinsics import expand_intrinsics, expand_paired_results
from coclpy.compiler.passes.legalise.limbs import split_long_integers
from coclpy.compiler.passes.legalise.long_arithmetic import expand_long_arithmetic
from coclpy.compiler.passes.legalise.memory import expand_block_moves
from coclpy.compiler.passes.legalise.odd_widths import widen_odd_integers
from coclpy.compiler.passes.legalise.parameters import copy_odd_parameters

STEPS = (
    copy_odd_parameters,
    expand_block_moves,
    expand_paired_results,
    split_aggregates,
    promote_halves,
    expand_intrinsics,
    widen_booleans,
    widen_odd_integers,
    expand_long_arithmetic,
    split_long_integers,
)


def legalise(function: Function, module: Module) -> None:
    for step in STEPS:
        step(function)
    function.blocks = reverse_postorder(function.blocks[0])
