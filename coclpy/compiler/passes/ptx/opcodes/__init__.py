"""The opcode table. `bra` is not a row, since it needs the labels of its statement."""

from __future__ import annotations

from coclpy.compiler.passes.ptx.opcodes import (
    bits,
    comparisons,
    conversions,
    floats,
    integers,
    matrices,
    memory,
    synchronisation,
    video,
    warps,
    wmma,
)
from coclpy.compiler.passes.ptx.operation import Opcode
from coclpy.compiler.passes.ptx.syntax import Command, PtxError

FAMILIES: dict[str, tuple[Opcode, ...]] = {
    "Integer arithmetic": integers.ROWS,
    "Floating point": floats.ROWS,
    "Logic and bits": bits.ROWS,
    "Comparison and selection": comparisons.ROWS,
    "Moves and conversions": conversions.ROWS,
    "Memory": memory.ROWS,
    "Barriers and control": synchronisation.ROWS,
    "Warps": warps.ROWS,
    "Matrices": matrices.ROWS + wmma.ROWS,
    "Video": video.ROWS,
}

_BY_FIRST_WORD: dict[str, list[Opcode]] = {}
for _rows in FAMILIES.values():
    for _row in _rows:
        _BY_FIRST_WORD.setdefault(_row.name.partition(".")[0], []).append(_row)


def find_opcode(command: Command) -> Opcode:
    for row in _BY_FIRST_WORD.get(command.words[0], ()):
        if row.matches(command):
            if len(command.operands) not in row.operands:
                raise PtxError(f"{command} with {len(command.operands)} operands")
            return row
    raise PtxError(f"the opcode {command}")
