"""How a kernel handles addresses."""

from __future__ import annotations

from coclpy.compiler.ir.nodes import Constant, Function, Instruction, Value

_ALIGNMENT_MASK = 255


def base_and_offset(pointer: Value) -> tuple[Value, int]:
    """What a pointer is a constant number of bytes past."""
    offset = 0
    while isinstance(pointer, Instruction) and pointer.op == "ptradd":
        base, index = pointer.operands
        if not isinstance(index, Constant):
            break
        offset += index.signed * pointer.size
        pointer = base
    return pointer, offset


def follows_pointers(kernel: Function) -> bool:
    """Whether it reaches memory through addresses other than its pointer arguments."""
    return any(instruction.op == "inttoptr" for instruction in kernel.instructions())


def takes_addresses(kernel: Function) -> bool:
    return any(instruction.op == "ptrtoint" for instruction in kernel.instructions())


def stores_addresses(kernel: Function) -> bool:
    """Whether an address may outlive the launch: it is not just compared, masked or subtracted."""
    pending = [each for each in kernel.instructions() if each.op == "ptrtoint"]
    addresses = set(pending)
    users = kernel.users() if pending else {}
    while pending:
        for user in users.get(pending.pop(), ()):
            if user.op in ("store", "call", "atomicrmw", "cmpxchg"):
                return True
            if user not in addresses and not _ends_address(user):
                addresses.add(user)
                pending.append(user)
    return False


def _ends_address(user: Instruction) -> bool:
    if user.op == "and":
        return any(isinstance(x, Constant) and x.bits <= _ALIGNMENT_MASK for x in user.operands)
    if user.op == "sub":
        return all(isinstance(x, Instruction) and x.op == "ptrtoint" for x in user.operands)
    return user.op in ("icmp", "inttoptr")
