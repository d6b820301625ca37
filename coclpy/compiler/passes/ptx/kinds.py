"""PTX's type suffixes, and moving a value from one type to another with its bits unchanged."""

from __future__ import annotations

from dataclasses import dataclass

from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import Constant, Value
from coclpy.compiler.ir.types import BF16, F16, F32, F64, PTR, Float, Int, Pointer, Type, integer


@dataclass(frozen=True)
class Kind:
    """`real` is the type of each floating-point lane, if the bits hold any."""

    name: str
    bits: int
    real: Float | None = None

    @property
    def signed(self) -> bool:
        return self.name.startswith("s")

    @property
    def type(self) -> Type:
        """How a register holds it."""
        return self.real if self.real in (F32, F64) and self.real else integer(self.bits)


KINDS = {
    kind.name: kind
    for kind in (
        *(Kind(f"{letter}{bits}", bits) for letter in "bus" for bits in (8, 16, 32, 64)),
        Kind("b128", 128),
        Kind("pred", 1),
        Kind("f32", 32, F32),
        Kind("f64", 64, F64),
        Kind("f16", 16, F16),
        Kind("bf16", 16, BF16),
        Kind("f16x2", 32, F16),
        Kind("bf16x2", 32, BF16),
        Kind("tf32", 32),
        *(Kind(name, int(name[1])) for name in ("s4", "u4", "b1")),
        *(Kind(name, 8) for name in ("e4m3", "e5m2")),
        *(Kind(name, 16) for name in ("e4m3x2", "e5m2x2")),
    )
}


def reinterpret(builder: Builder, value: Value, type_: Type, *, signed: bool = False) -> Value:
    """The low bits of `value` as this type. `signed` decides how a narrower value is extended."""
    if value.type == type_:
        return value
    bits = builder.resize(
        _cast(builder, value, _bits_of(value.type)), _bits_of(type_), signed=signed
    )
    return _cast(builder, bits, type_)


def _bits_of(type_: Type) -> Int:
    return type_ if isinstance(type_, Int) else integer(8 * type_.size)


def _cast(builder: Builder, value: Value, type_: Type) -> Value:
    if value.type == type_:
        return value
    if isinstance(value, Constant) and isinstance(type_, Int | Float):
        return Constant(type_, value.bits)
    if isinstance(value.type, Pointer):
        return builder.emit("ptrtoint", type_, value)
    return builder.emit("inttoptr" if type_ == PTR else "bitcast", type_, value)
