"""Values, instructions, blocks, functions and modules: SSA, close to LLVM's.

Values compare by identity and keep no list of their users: a pass collects its replacements and
applies them at once with `Function.replace_uses`.

    op                 operands                      other fields
    add ... frem, fneg as in LLVM                    flags: LLVM's, such as nsw and contract
    icmp, fcmp         left, right                   detail: LLVM's predicate
    trunc ... bitcast  value                         flags: nneg
    select             condition, if true, if false
    phi                one for each predecessor      targets: those predecessors, each once
    ptradd             pointer, signed i64 index     size: bytes for each step of the index
    alloca             (in the entry block)          size, align
    load               pointer                       align; flags: volatile, invariant
    store              pointer, value                align; flags: volatile
    atomicrmw          pointer, value                detail: LLVM's operation
    cmpxchg            pointer, expected, new        yields the old value alone
    fence                                            detail: block, device or system
    call               arguments                     detail: the callee's name
    call_indirect      function pointer, arguments
    asm                inputs                        detail: the text; constraints
    extractelement     vector, index
    buildvector        elements
    br                                               targets: one
    condbr             condition                     targets: if true, if false; flags: unroll
    switch             value, case constants         targets: default, then one for each case
    ret, unreachable   the result, if any
    get, set           a cell; for set, its value
    each_thread        (opens a loop over threads)   detail: the name of a Hazard
    next_thread        (closes it)                   targets: its first block, the block after it

Once `legalise` has run, a value is i1, i8, i16, i32, i64, f32, f64 or a pointer. No i1 is stored.
Vectors of 2 or 4 such numbers remain only as naturally aligned loads and stores and as the results
of matrix operations. `extractelement` with a constant index takes them apart, and `buildvector`
puts them together.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter

from coclpy.bundle.manifest import ArgumentKind
from coclpy.compiler.ir.types import F32, PTR, VOID, Float, Int, Space, Type
from coclpy.support.errors import Location

TERMINATORS = frozenset({"br", "condbr", "switch", "ret", "unreachable", "next_thread"})
MEMORY_ACCESSES = frozenset({"load", "store", "atomicrmw", "cmpxchg"})
_INSTRUCTIONS = attrgetter("instructions")


@dataclass(eq=False, slots=True, repr=False)
class Value:
    type: Type
    name: str = field(default="", kw_only=True)


@dataclass(eq=False, slots=True, repr=False)
class Constant(Value):
    """A number or a null pointer, as its unsigned bits."""

    bits: int

    @property
    def signed(self) -> int:
        width = self.type.bits if isinstance(self.type, Int) else 64
        return self.bits - (1 << width) if self.bits >> (width - 1) else self.bits

    @property
    def real(self) -> float:
        layout = "<f" if self.type == F32 else "<d"
        return float(struct.unpack(layout, self.bits.to_bytes(self.type.size, "little"))[0])


def constant(type_: Type, value: float) -> Constant:
    """The constant of this type with this value. Integers wrap."""
    if isinstance(type_, Float):
        packed = struct.pack("<f" if type_ == F32 else "<d", value)
        return Constant(type_, int.from_bytes(packed, "little"))
    width = type_.bits if isinstance(type_, Int) else 64
    return Constant(type_, int(value) & ((1 << width) - 1))


@dataclass(eq=False, slots=True, repr=False)
class Text(Constant):
    """A string literal, for an intrinsic's `text` parameter. Passes see an i32 constant."""

    text: bytes


@dataclass(eq=False, slots=True, repr=False)
class Undefined(Value):
    """LLVM's undef and poison."""


@dataclass(eq=False, slots=True, repr=False)
class Aggregate(Value):
    """A constant vector, array or struct. None is left after `legalise`."""

    elements: list[Value]


@dataclass(eq=False, slots=True, repr=False)
class Argument(Value):
    """A parameter. One with a `by_value` type points to the callee's own copy of a struct."""

    by_value: Type | None = None
    align: int = 0
    is_restrict: bool = False
    source_type: str = ""


@dataclass(eq=False, slots=True, repr=False)
class Global(Value):
    """The address of a variable. Bytes past `initial` are zero.

    `space` is SHARED for `__shared__`, CONSTANT for `__constant__`, and GLOBAL otherwise.
    `is_immutable` marks literals and tables that not even the host can change. Dynamic shared
    memory is SHARED and not `is_defined`.
    """

    space: Space
    size: int
    align: int
    initial: bytes = b""
    relocations: list[tuple[int, Global | Function, int]] = field(default_factory=list)
    is_defined: bool = True
    is_immutable: bool = False
    is_managed: bool = False
    source_name: str = ""


@dataclass(eq=False, slots=True, repr=False)
class HiddenArgument(Argument):
    """What the launcher supplies after the source's parameters. `offset` places a piece in them."""

    kind: ArgumentKind = ArgumentKind.VARIABLE
    variable: Global | None = None
    offset: int = 0


@dataclass(eq=False, slots=True, repr=False)
class Cell(Value):
    """A mutable variable of a segmented kernel: one for each thread, or one for the work-item."""

    is_per_thread: bool = True


@dataclass(eq=False, slots=True, repr=False)
class Instruction(Value):
    op: str
    operands: list[Value]
    targets: list[Block] = field(default_factory=list)
    detail: str = ""
    flags: frozenset[str] = frozenset()
    size: int = 0
    align: int = 0
    constraints: str = ""
    location: Location | None = None

    def copy(self) -> Instruction:
        return Instruction(
            self.type,
            self.op,
            self.operands.copy(),
            self.targets.copy(),
            self.detail,
            self.flags,
            self.size,
            self.align,
            self.constraints,
            self.location,
            name=self.name,
        )

    def calls(self, callee: str) -> bool:
        return self.op == "call" and self.detail == callee


@dataclass(eq=False, slots=True, repr=False)
class Block:
    """Phis, then other instructions, then one terminator."""

    name: str = ""
    instructions: list[Instruction] = field(default_factory=list)

    @property
    def terminator(self) -> Instruction:
        return self.instructions[-1]

    @property
    def successors(self) -> list[Block]:
        """Each block that this one can jump to, once."""
        targets = self.instructions[-1].targets
        if len(targets) < 2 or (len(targets) == 2 and targets[0] is not targets[1]):
            return targets.copy()
        return list(dict.fromkeys(targets))

    @property
    def phis(self) -> list[Instruction]:
        count = 0
        while count < len(self.instructions) and self.instructions[count].op == "phi":
            count += 1
        return self.instructions[:count]


@dataclass(eq=False, slots=True, repr=False)
class Function(Value):
    """A function, and as an operand its address. A declaration has no blocks.

    `name` is the symbol, `source_name` is like `scale<float>`, and `signature` is the whole
    declaration as a person would write it.
    """

    type: Type = PTR
    return_type: Type = VOID
    arguments: list[Argument] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    is_kernel: bool = False
    max_threads: int = 1024
    min_blocks: int = 0
    source_name: str = ""
    signature: str = ""
    location: Location | None = None

    def instructions(self) -> Iterator[Instruction]:
        return chain.from_iterable(map(_INSTRUCTIONS, self.blocks))

    def replace_uses(self, replacements: Mapping[Value, Value]) -> None:
        """Swap operands throughout, following chains of replacements."""
        if not replacements:
            return
        for block in self.blocks:
            for instruction in block.instructions:
                operands = instruction.operands
                for index, operand in enumerate(operands):
                    while operand in replacements:
                        operand = operands[index] = replacements[operand]

    def users(self) -> dict[Value, list[Instruction]]:
        """The instructions that use each value, once for each use."""
        users: dict[Value, list[Instruction]] = {}
        for block in self.blocks:
            for instruction in block.instructions:
                for operand in instruction.operands:
                    if operand in users:
                        users[operand].append(instruction)
                    else:
                        users[operand] = [instruction]
        return users


@dataclass(frozen=True)
class Limits:
    """What every device that may run the kernels can hold, in bytes."""

    # OpenCL promises 1,024 bytes of arguments; the launch sizes and 12 slabs take the rest.
    arguments: float = 672
    # A work-item may hold 1,024 threads' arrays, and PoCL's worker stacks overflow near 2 MB.
    stack_per_thread: float = 1024


@dataclass(eq=False, slots=True, repr=False)
class Module:
    functions: dict[str, Function] = field(default_factory=dict)
    globals: dict[str, Global] = field(default_factory=dict)
    # The functions that a pointer can name, by the number that stands for their address.
    numbered: dict[int, Function] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)

    @property
    def kernels(self) -> list[Function]:
        return [each for each in self.functions.values() if each.is_kernel and each.blocks]
