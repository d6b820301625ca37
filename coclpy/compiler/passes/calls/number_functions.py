"""Replaces the address of each function by a number, since OpenCL has no function pointers.

    store @square, %slot        ->        store ptr 0x9f31c200004, %slot

Runs once on the module, so that one kernel can store a pointer and another can call it.
`Module.numbered` remembers the functions. A number is a digest of the symbol and of the module's
identity, so a pointer from another translation unit matches nothing here.
"""

from __future__ import annotations

import hashlib

from coclpy.compiler.ir.nodes import Aggregate, Constant, Function, Global, Module, Value
from coclpy.compiler.ir.types import PTR

_DIGEST_BYTES = 5
# An odd pointer to a member function means a slot of the vtable.
_STRIDE = 4


def number_functions(module: Module, identity: str = "") -> None:
    """Modules of one `identity` give a function one number."""
    identity = identity or _fingerprint(module)
    numbers: dict[Function, int] = {}

    def number(function: Function) -> int:
        # One that is only declared may be a kernel of a module that is linked in later.
        if function.is_kernel or not function.blocks:
            return kernel_number(function.name)
        digest = hashlib.blake2b(
            repr((identity, function.name)).encode(), digest_size=_DIGEST_BYTES
        )
        return numbers.setdefault(function, _STRIDE * (int.from_bytes(digest.digest()) + 1))

    def replace_in(values: list[Value]) -> None:
        for index, value in enumerate(values):
            if isinstance(value, Function):
                values[index] = Constant(PTR, number(value))
            elif isinstance(value, Aggregate):
                replace_in(value.elements)

    for variable in module.globals.values():
        for offset, target, addend in variable.relocations:
            if isinstance(target, Function):
                _write_address(variable, offset, number(target) + addend)
        variable.relocations = [
            relocation for relocation in variable.relocations if isinstance(relocation[1], Global)
        ]
    for function in module.functions.values():
        for instruction in function.instructions():
            replace_in(instruction.operands)
    module.numbered.update(
        (value, function) for function, value in numbers.items() if function.blocks
    )


def kernel_number(symbol: str) -> int:
    """The low 48 bits of its FNV-1a hash, by which the runtime finds a kernel's child."""
    digest = 0xCBF29CE484222325
    for byte in symbol.encode():
        digest = (digest ^ byte) * 0x100000001B3 % 2**48
    return digest


def _write_address(variable: Global, offset: int, address: int) -> None:
    data = variable.initial.ljust(offset + PTR.size, b"\0")
    variable.initial = (
        data[:offset] + address.to_bytes(PTR.size, "little") + data[offset + PTR.size :]
    )


def _fingerprint(module: Module) -> str:
    """Static functions of two files may share a name, so their shapes count too."""
    shapes = [
        (name, sum(len(block.instructions) for block in function.blocks))
        for name, function in module.functions.items()
    ]
    return hashlib.sha256(repr((shapes, list(module.globals))).encode()).hexdigest()
