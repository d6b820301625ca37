"""Splits accesses that are wider than their alignment, which a C pointer cannot express.

load i64, align 4  =>  load i32 | load i32 << 32
"""

from __future__ import annotations

from coclpy.compiler.analysis.effects import space_of
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Function, Instruction, Module, Value, constant
from coclpy.compiler.ir.types import I32, Space, Type, Vector, integer

# Drivers align a struct argument no further than its widest scalar.
PARAMETER_ALIGN = 8


def split_misaligned(function: Function, module: Module) -> None:
    rewrite(function, _split)


def _split(builder: Builder, access: Instruction) -> Value | None:
    if access.op not in ("load", "store"):
        return None
    pointer, align = access.operands[0], access.align
    if space_of(pointer) is Space.PARAMETER:
        align = min(align, PARAMETER_ALIGN)
    if access.op == "load" and align < access.type.size:
        return _load(builder, access.type, pointer, align, access.flags)
    if access.op == "store" and align < access.operands[1].type.size:
        _store(builder, access.operands[1], pointer, align, access.flags)
        return access
    return None


def _load(builder: Builder, type_: Type, at: Value, align: int, flags: frozenset[str]) -> Value:
    if type_.size <= align:
        load = builder.load(type_, at)
        load.flags = flags
        return load
    if isinstance(type_, Vector):
        elements = [
            _load(builder, type_.element, builder.offset(at, offset), align, flags)
            for offset in range(0, type_.size, type_.element.size)
        ]
        return builder.emit("buildvector", type_, *elements)
    whole, piece = integer(type_.size * 8), integer(align * 8)
    bits = builder.resize(_load(builder, piece, at, align, flags), whole)
    for offset in range(align, type_.size, align):
        part = _load(builder, piece, builder.offset(at, offset), align, flags)
        shifted = builder.binary("shl", builder.resize(part, whole), offset * 8)
        bits = builder.binary("or", bits, shifted)
    return builder.bitcast(bits, type_)


def _store(builder: Builder, value: Value, at: Value, align: int, flags: frozenset[str]) -> None:
    type_ = value.type
    if type_.size <= align:
        builder.store(at, value).flags = flags
    elif isinstance(type_, Vector):
        for index in range(type_.count):
            element = builder.emit("extractelement", type_.element, value, constant(I32, index))
            _store(builder, element, builder.offset(at, index * type_.element.size), align, flags)
    else:
        bits = builder.bitcast(value, integer(type_.size * 8))
        for offset in range(0, type_.size, align):
            shifted = builder.binary("lshr", bits, offset * 8) if offset else bits
            part = builder.resize(shifted, integer(align * 8))
            _store(builder, part, builder.offset(at, offset), align, flags)
