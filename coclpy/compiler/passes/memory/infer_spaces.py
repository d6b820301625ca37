"""Gives every pointer an address space, since OpenCL C 1.2 has no generic one.

    p = staged ? tile : data; *p   =>   a = staged ? TILE_TAG : (ulong)data;
                                        a >> 48 == SHARED ? tile[a & OFFSET] : *(__global T *)a

Each pointer also has a number, which is what memory holds and what casts see. For global memory it
is the address. Otherwise it is a tag for the space, the object's index and an offset, so its low 32
bits identify a place in shared memory as in CUDA. A pointer whose space varies is only its number.
Both are built for every pointer: `remove_dead_code` keeps what is used.
"""

from __future__ import annotations

from dataclasses import replace

from coclpy.compiler.analysis.origins import (
    GLOBAL_MEMORY,
    NULL,
    Origins,
    is_offset_from_null,
    origin_space,
)
from coclpy.compiler.intrinsics.copies import COPIES
from coclpy.compiler.intrinsics.pointers import ON_SHARED_MEMORY, POINTER_SPACE, SHARED_POINTER
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import (
    MEMORY_ACCESSES,
    Constant,
    Function,
    Global,
    Instruction,
    Module,
    Undefined,
    Value,
    constant,
)
from coclpy.compiler.ir.types import I32, I64, VOID, Int, Pointer, Space
from coclpy.support.errors import UnsupportedError

_SPACE_CODES = {Space.SHARED: 2, Space.PRIVATE: 3}

# No processor maps these addresses.
_TAGS = {Space.SHARED: 0x7FF1, Space.PRIVATE: 0x7FF2}
_TAG_SHIFT = 48
_OFFSET_BITS = 24
_WIDEST_ACCESS = 16
_GLOBAL = Pointer(Space.GLOBAL)


def infer_spaces(function: Function, module: Module) -> None:
    _Lowering(function).run()


class _Lowering:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.origins = Origins(function)
        self.numbers: dict[Value, Value] = {}
        self.phis: list[Instruction] = []
        self.bases = self._number_objects()

    def _number_objects(self) -> dict[Value, int]:
        bases: dict[Value, int] = {}
        for space, tag in _TAGS.items():
            objects = [each for each in self.origins.objects if origin_space(each) is space]
            for index, each in enumerate(objects, start=1):
                bases[each] = tag << _TAG_SHIFT | index << _OFFSET_BITS
        return bases

    def run(self) -> None:
        for value in (*self.function.arguments, *self.origins.objects):
            if isinstance(value.type, Pointer):
                is_object = value in self.origins.objects
                by_value = getattr(value, "by_value", None)
                space = origin_space(value) if is_object or by_value else Space.GLOBAL
                value.type = Pointer(space)
        rewrite(self.function, self._lower)
        for phi in self.phis:
            self._fill_phi(phi)

    def _lower(self, builder: Builder, instruction: Instruction) -> Value | None:
        if instruction.op in MEMORY_ACCESSES:
            return self._access(builder, instruction)
        if instruction.op == "ptrtoint":
            assert isinstance(instruction.type, Int)
            return builder.resize(self._number(builder, instruction.operands[0]), instruction.type)
        if instruction.calls(POINTER_SPACE):
            return self._space_code(builder, instruction.operands[0])
        if instruction.op == "call" and instruction.detail in ON_SHARED_MEMORY:
            instruction.operands[0] = self._in_shared_memory(builder, instruction)
            if instruction.detail in COPIES.values():
                instruction.operands[1] = self._in_global_memory(builder, instruction.operands[1])
        if instruction.op == "icmp" and isinstance(instruction.operands[0].type, Pointer):
            self._compare(builder, instruction)
        elif isinstance(instruction.type, Pointer) and instruction.op != "alloca":
            return self._derive(builder, instruction)
        return None

    def _number(self, builder: Builder, pointer: Value) -> Value:
        if pointer in self.numbers:
            return self.numbers[pointer]
        if isinstance(pointer, Instruction) and pointer.op == "inttoptr":
            return pointer.operands[0]
        if isinstance(pointer, Constant | Undefined):
            return replace(pointer, type=I64)
        if pointer in self.bases:
            if isinstance(pointer, Instruction | Global):
                # Arithmetic on the number may round it up to the alignment of any access.
                pointer.align = max(pointer.align, _WIDEST_ACCESS)
            return constant(I64, self.bases[pointer])
        if self.origins.space(pointer) is Space.GLOBAL:
            return builder.emit("ptrtoint", I64, pointer)
        return Undefined(I64)  # Tables and struct parameters are never asked for their number.

    def _typed(self, builder: Builder, pointer: Value, type_: Pointer) -> Value:
        if isinstance(pointer, Constant) and pointer.bits and type_ == _GLOBAL:
            return builder.emit("inttoptr", type_, constant(I64, pointer.bits))
        if isinstance(pointer, Constant | Undefined):
            return replace(pointer, type=type_)
        if self.origins.space(pointer) is not type_.space:
            return Constant(type_, 0)  # It has no origin but null.
        return pointer

    def _derive(self, builder: Builder, pointer: Instruction) -> Value | None:
        """Retype an instruction that makes a pointer, and work out its number."""
        type_ = pointer.type = Pointer(self.origins.space(pointer))
        operands = pointer.operands
        if pointer.op == "phi":
            self.phis.append(pointer)
            if type_ != _GLOBAL:
                self.numbers[pointer] = builder.phi(I64)
            return None
        if pointer.op == "inttoptr" or is_offset_from_null(pointer):
            return self._from_number(builder, pointer, self._address(builder, pointer))
        if pointer.calls(SHARED_POINTER):
            low = builder.resize(operands[0], I64)
            number = builder.binary("or", low, _TAGS[Space.SHARED] << _TAG_SHIFT)
            return self._from_number(builder, pointer, number)
        if type_ != _GLOBAL:
            self.numbers[pointer] = self._address(builder, pointer)
        if type_.space is not Space.GENERIC:
            pointer.operands = [
                self._typed(builder, each, type_) if isinstance(each.type, Pointer) else each
                for each in operands
            ]
        return None

    def _address(self, builder: Builder, pointer: Instruction) -> Value:
        """The same computation on numbers."""
        operands = pointer.operands
        if pointer.op == "inttoptr":
            return builder.resize(operands[0], I64)
        if pointer.op == "select":
            arms = [self._number(builder, arm) for arm in operands[1:]]
            return builder.select(operands[0], *arms)
        step = operands[1]
        if pointer.size != 1:
            step = builder.binary("mul", step, pointer.size)
        return builder.binary("add", self._number(builder, operands[0]), step)

    def _from_number(self, builder: Builder, pointer: Instruction, number: Value) -> Value:
        """Turn `pointer` into a cast, in place, so that its origins stay known."""
        pointer.op, pointer.operands, pointer.flags = "inttoptr", [number], frozenset()
        pointer.type = Pointer(self.origins.space(pointer))
        return builder.append(pointer)

    def _fill_phi(self, phi: Instruction) -> None:
        assert isinstance(phi.type, Pointer)
        number = self.numbers.get(phi)
        for index, source in enumerate(phi.targets):
            terminator = source.instructions.pop()
            builder = Builder(self.function, source, phi.location)
            if isinstance(number, Instruction):
                number.targets.append(source)
                number.operands.append(self._number(builder, phi.operands[index]))
            if phi.type.space is not Space.GENERIC:
                phi.operands[index] = self._typed(builder, phi.operands[index], phi.type)
            source.instructions.append(terminator)

    def _compare(self, builder: Builder, comparison: Instruction) -> None:
        sides = comparison.operands
        spaces = {self.origins.space(side) for side in sides}
        # Address 0 of local or private memory is a real place, so null needs the numbers.
        may_be_null = any(NULL in self.origins.of(side) for side in sides)
        if spaces == {Space.GLOBAL}:
            comparison.operands = [self._typed(builder, side, _GLOBAL) for side in sides]
        elif len(spaces) > 1 or Space.GENERIC in spaces or may_be_null:
            comparison.operands = [self._number(builder, side) for side in sides]

    def _has_tag(self, builder: Builder, number: Value, space: Space) -> Value:
        return builder.compare("eq", builder.binary("lshr", number, _TAG_SHIFT), _TAGS[space])

    def _space_code(self, builder: Builder, pointer: Value) -> Value:
        space = self.origins.space(pointer)
        code: Value = constant(I32, _SPACE_CODES.get(space, 1))
        if space is Space.GENERIC:
            number = self._number(builder, pointer)
            for tagged, value in _SPACE_CODES.items():
                has_tag = self._has_tag(builder, number, tagged)
                code = builder.select(has_tag, constant(I32, value), code)
        return code

    def _access(self, builder: Builder, original: Instruction) -> Value:
        yields_pointer = isinstance(original.type, Pointer)
        access = original.copy() if yields_pointer else original
        if yields_pointer:
            access.type, access.name = I64, ""
        access.operands[1:] = [
            self._number(builder, each) if isinstance(each.type, Pointer) else each
            for each in access.operands[1:]
        ]
        space = self.origins.space(access.operands[0])
        if space is Space.GENERIC:
            result = self._dispatch(builder, access)
        elif space is Space.PRIVATE and access.op not in ("load", "store"):
            raise UnsupportedError(
                "an atomic operation on a thread's own variable",
                "use global or shared memory",
                access.location,
            )
        else:
            access.operands[0] = self._typed(builder, access.operands[0], Pointer(space))
            result = builder.append(access)
        return self._from_number(builder, original, result) if yields_pointer else result

    def _in_shared_memory(self, builder: Builder, call: Instruction) -> Value:
        pointer = call.operands[0]
        if self.origins.space(pointer) is Space.SHARED:
            return self._typed(builder, pointer, Pointer(Space.SHARED))
        objects = self.origins.targets(pointer)
        if Space.SHARED not in map(origin_space, objects):
            return Undefined(Pointer(Space.SHARED))  # A test of its space keeps it from running.
        return self._pointer_into(builder, self._number(builder, pointer), Space.SHARED, objects)

    def _in_global_memory(self, builder: Builder, pointer: Value) -> Value:
        if self.origins.space(pointer) is Space.GENERIC:
            return builder.emit("inttoptr", _GLOBAL, self._number(builder, pointer))
        is_global = self.origins.space(pointer) is Space.GLOBAL
        return self._typed(builder, pointer, _GLOBAL) if is_global else Undefined(_GLOBAL)

    def _dispatch(self, builder: Builder, access: Instruction) -> Value:
        """One copy of the access for each space that its pointer may be in."""
        pointer = access.operands[0]
        number = self._number(builder, pointer)
        objects = self.origins.targets(pointer)
        allowed = _TAGS if access.op in ("load", "store") else (Space.SHARED,)
        spaces = [space for space in allowed if space in map(origin_space, objects)]
        if GLOBAL_MEMORY in self.origins.of(pointer) or not spaces:
            spaces.append(Space.GLOBAL)
        join, results = builder.new_block(), []
        for space in spaces:
            otherwise = join
            if space is not spaces[-1]:
                chosen, otherwise = builder.new_block(), builder.new_block()
                builder.branch(self._has_tag(builder, number, space), chosen, otherwise)
                builder.block = chosen
            copy = access.copy()
            copy.operands[0] = self._pointer_into(builder, number, space, objects)
            results.append((builder.block, builder.append(copy)))
            builder.jump(join)
            builder.block = otherwise
        return access if access.type == VOID else builder.phi(access.type, results)

    def _pointer_into(
        self, builder: Builder, number: Value, space: Space, objects: list[Value]
    ) -> Value:
        if space is Space.GLOBAL:
            return builder.emit("inttoptr", _GLOBAL, number)
        base, *others = (each for each in objects if origin_space(each) is space)
        index = builder.binary("lshr", number, _OFFSET_BITS)
        for other in others:
            is_other = builder.compare("eq", index, self.bases[other] >> _OFFSET_BITS)
            base = builder.select(is_other, other, base)
        return builder.offset(base, builder.binary("and", number, (1 << _OFFSET_BITS) - 1))
