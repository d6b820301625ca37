"""Splits each struct, array and vector value into its numbers and pointers.

%s = load {f32, i32} %p        =>    %s.0 = load f32 %p
%n = extractvalue %s, 1              %n = load i32 (%p + 4)
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce

from coclpy.compiler.intrinsics.matrices import OPERATIONS as MATRIX_OPERATIONS
from coclpy.compiler.ir.nodes import (
    Aggregate,
    Constant,
    Function,
    Instruction,
    Undefined,
    Value,
    constant,
)
from coclpy.compiler.ir.types import I32, I64, Array, Int, Pointer, Struct, Type, Vector, integer
from coclpy.compiler.llvm.reader.constants import MAX_AGGREGATE_ELEMENTS, member_at
from coclpy.compiler.passes.legalise.retype import (
    Parts,
    Retyping,
    load_at,
    refuse,
    repeat,
    store_at,
)
from coclpy.support.errors import UnsupportedError

_REDUCE = "llvm.vector.reduce."
_REDUCING_INTRINSICS = {"fmin": "minnum", "fmax": "maxnum", "fminimum": "minimum"}
_REDUCING_INTRINSICS |= {"fmaximum": "maximum"} | {n: n for n in ("smin", "smax", "umin", "umax")}


def split_aggregates(function: Function) -> None:
    _Splitting(function).run()


def _leaves(type_: Type, start: int = 0) -> Iterator[tuple[int, Type]]:
    """Each number in a type, with its offset."""
    if isinstance(type_, Struct):
        for offset, member in zip(type_.offsets, type_.fields, strict=True):
            yield from _leaves(member, start + offset)
    elif isinstance(type_, Array | Vector):
        for index in range(type_.count):
            yield from _leaves(type_.element, start + index * type_.element.size)
    else:
        yield start, type_


def _leaf_count(type_: Type) -> int:
    if isinstance(type_, Struct):
        return sum(map(_leaf_count, type_.fields))
    return type_.count * _leaf_count(type_.element) if isinstance(type_, Array | Vector) else 1


def _span(type_: Type, path: Sequence[Value]) -> slice:
    """The leaves of the member that `path` leads to."""
    start = 0
    for step in path:
        assert isinstance(step, Constant)
        member, _ = member_at(type_, step.bits)
        if isinstance(type_, Struct):
            start += sum(map(_leaf_count, type_.fields[: step.bits]))
        else:
            start += step.bits * _leaf_count(member)
        type_ = member
    return slice(start, start + _leaf_count(type_))


def _bits(type_: Type) -> int:
    if isinstance(type_, Vector):
        return type_.count * _bits(type_.element)
    return type_.bits if isinstance(type_, Int) else 8 * type_.size


def _is_one_access(access: Instruction, type_: Type) -> bool:
    """Whether a vector in memory is moved as one integer: other threads watch it, or it is bits."""
    if not isinstance(type_, Vector):
        return False
    return "volatile" in access.flags or _bits(type_.element) != 8 * type_.element.size


class _Splitting(Retyping):
    def removes(self, type_: Type) -> bool:
        return isinstance(type_, Struct | Array | Vector)

    def part_types(self, type_: Type) -> Sequence[Type]:
        return [leaf for _, leaf in self._layout(type_)]

    def constant_parts(self, value: Value) -> Parts:
        assert isinstance(value, Aggregate)
        return [part for element in value.elements for part in self.parts(element)]

    def convert(self, instruction: Instruction) -> Parts:
        operands = instruction.operands
        match instruction.op:
            case "buildvector":
                return [part for operand in operands for part in self.parts(operand)]
            case "extractvalue":
                return self.parts(operands[0])[_span(operands[0].type, operands[1:])]
            case "insertvalue":
                parts = list(self.parts(operands[0]))
                parts[_span(instruction.type, operands[2:])] = self.parts(operands[1])
                return parts
            case "extractelement":
                return [self._extract(self.parts(operands[0]), operands[1])]
            case "insertelement":
                return self._insert(self.parts(operands[0]), operands[1], operands[2])
            case "shufflevector":
                both = [*self.parts(operands[0]), *self.parts(operands[1])]
                return [self._extract(both, index) for index in self.parts(operands[2])]
            case "load":
                return self._load(instruction)
            case "store":
                return self._store(instruction)
            case "bitcast":
                return self._reinterpret(self.parts(operands[0]), instruction.type)
            case "call" if instruction.detail.startswith(_REDUCE):
                return [self._reduce(instruction)]
            case "call" if instruction.detail in MATRIX_OPERATIONS:
                return self._take_apart(self.builder.append(instruction.copy()))
        return self._for_each_element(instruction)

    def _take_apart(self, vector: Instruction) -> Parts:
        return [
            self.builder.emit("extractelement", type_, vector, constant(I32, index))
            for index, type_ in enumerate(self.part_types(vector.type))
        ]

    def _layout(self, type_: Type) -> list[tuple[int, Type]]:
        if _leaf_count(type_) > MAX_AGGREGATE_ELEMENTS:
            construct = f"a value of more than {MAX_AGGREGATE_ELEMENTS:,} numbers"
            raise UnsupportedError(construct, "pass a pointer to it", self.builder.location)
        return list(_leaves(type_))

    def _extract(self, elements: Parts, index: Value) -> Value:
        if isinstance(index, Constant) and index.bits < len(elements):
            return elements[index.bits]
        if isinstance(index, Constant | Undefined):
            return Undefined(elements[0].type)
        builder, result = self.builder, elements[0]
        index = builder.resize(index, I64)
        for position, element in enumerate(elements[1:], 1):
            result = builder.select(builder.compare("eq", index, position), element, result)
        return result

    def _insert(self, elements: Parts, value: Value, index: Value) -> Parts:
        if isinstance(index, Constant):
            return [value if at == index.bits else old for at, old in enumerate(elements)]
        builder = self.builder
        index = builder.resize(index, I64)
        return [
            builder.select(builder.compare("eq", index, position), value, old)
            for position, old in enumerate(elements)
        ]

    def _load(self, load: Instruction) -> Parts:
        if _is_one_access(load, load.type):
            whole = load_at(self.builder, load, 0, integer(_bits(load.type)))
            return self._reinterpret([whole], load.type)
        return [load_at(self.builder, load, *leaf) for leaf in self._layout(load.type)]

    def _store(self, store: Instruction) -> Parts:
        value = store.operands[1]
        if _is_one_access(store, value.type):
            [whole] = self._reinterpret(self.parts(value), integer(_bits(value.type)))
            store_at(self.builder, store, 0, whole)
            return []
        for (offset, _), part in zip(self._layout(value.type), self.parts(value), strict=True):
            if not isinstance(part, Undefined):
                store_at(self.builder, store, offset, part)
        return []

    def _reinterpret(self, sources: Parts, type_: Type) -> Parts:
        """The same bits, cut into the elements of `type_`."""
        builder, targets = self.builder, self.part_types(type_)
        if len(sources) == len(targets):
            return [self._as(each, targets[0]) for each in sources]
        have, want = _bits(sources[0].type), _bits(targets[0])
        numbers = [self._as(each, integer(have)) for each in sources]
        results = []
        for start in range(0, want * len(targets), want):
            pieces = []
            for index in range(start // have, (start + want - 1) // have + 1):
                piece, shift = numbers[index], index * have - start
                if shift < 0:
                    piece = builder.binary("lshr", piece, -shift)
                piece = builder.resize(piece, integer(want))
                pieces.append(builder.binary("shl", piece, shift) if shift > 0 else piece)
            joined = reduce(lambda low, high: builder.binary("or", low, high), pieces)
            results.append(self._as(joined, targets[0]))
        return results

    def _as(self, value: Value, type_: Type) -> Value:
        if isinstance(value.type, Pointer) == isinstance(type_, Pointer):
            return self.builder.bitcast(value, type_)
        op = "inttoptr" if isinstance(type_, Pointer) else "ptrtoint"
        return self.builder.emit(op, type_, value)

    def _reduce(self, call: Instruction) -> Value:
        builder, op = self.builder, call.detail.removeprefix(_REDUCE).partition(".")[0]

        def combine(left: Value, right: Value) -> Value:
            if name := _REDUCING_INTRINSICS.get(op):
                return builder.call(f"llvm.{name}.{call.type}", call.type, left, right)
            return builder.binary(op, left, right)

        return reduce(combine, [part for each in call.operands for part in self.parts(each)])

    def _for_each_element(self, instruction: Instruction) -> Parts:
        type_ = instruction.type
        is_opaque = instruction.op == "call" and not instruction.detail.startswith("llvm.")
        if not isinstance(type_, Vector) or is_opaque or instruction.op in ("asm", "cmpxchg"):
            refuse(instruction)
        columns = [self.parts(each) for each in instruction.operands]
        results = []
        for index in range(type_.count):
            operands = [column[index % len(column)] for column in columns]
            if instruction.op == "atomicrmw":
                operands[0] = self.builder.offset(operands[0], index * type_.element.size)
            result = repeat(self.builder, instruction, type_.element, *operands)
            result.detail = result.detail.replace(f".v{type_.count}", ".")
            result.align = min(result.align, type_.element.size)
            results.append(result)
        return results
