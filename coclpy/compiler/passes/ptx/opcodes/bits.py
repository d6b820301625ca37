"""Logic, shifts and bit fields."""

from __future__ import annotations

from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.terms import Term, joined

_BITS = "b16 b32 b64"
_WORDS = "u32 u64 s32 s64"
# For each mode of prmt, the usual selector that each of its four settings stands for.
_PERMUTATIONS = {
    "f4e": (0x3210, 0x4321, 0x5432, 0x6543),
    "b4e": (0x5670, 0x6701, 0x7012, 0x0123),
    "rc8": (0x0000, 0x1111, 0x2222, 0x3333),
    "ecl": (0x3210, 0x3211, 0x3222, 0x3333),
    "ecr": (0x0000, 0x1110, 0x2210, 0x3210),
    "rc16": (0x1010, 0x3232, 0x1010, 0x3232),
}


def _logic(op: Operation) -> None:
    op.write(0, op.term(1).apply(op.name, op.term(2)))


def _is_zero(op: Operation) -> None:
    op.write(0, op.term(1).compare("eq", 0).resized(op.kind.bits))


def _lookup(op: Operation) -> None:
    inputs = [op.term(place) for place in (1, 2, 3)]

    def expand(table: int, rest: list[Term]) -> Term:
        if not rest:
            return inputs[0].like(-table)
        half = 1 << (len(rest) - 1)
        if_set, if_clear = divmod(table, 1 << half)
        if if_set == if_clear:
            return expand(if_set, rest[1:])
        return expand(if_clear, rest[1:]) ^ (rest[0] & expand(if_set ^ if_clear, rest[1:]))

    op.write(0, expand(op.number(4) & 0xFF, inputs))


def _shift(op: Operation) -> None:
    direction = "shl" if op.name == "shl" else "ashr" if op.kind.signed else "lshr"
    op.write(0, op.term(1).shifted(direction, op.word(2)))


def _limited(op: Operation, count: Term) -> Term:
    return count.at_most(32) if op.pick("clamp wrap") == "clamp" else count & 31


def _funnel_shift(op: Operation) -> None:
    both, count = joined([op.term(1), op.term(2)]), _limited(op, op.word(3)).resized(64)
    op.write(0, ((both << count) >> 32 if op.pick("l r") == "l" else both >> count).resized(32))


def _count(op: Operation) -> None:
    value = op.term(1)
    count = value.intrinsic("ctpop") if op.name == "popc" else -value.bit_length() + value.bits
    op.write(0, count.resized(32))


def _find(op: Operation) -> None:
    value = op.term(1)
    if value.signed:
        value ^= value >> (value.bits - 1)
    length = value.bit_length().resized(32)
    if op.has("shiftamt"):
        op.write(0, length.compare("ne", 0).choose(length.like(value.bits) - length, -1))
    else:
        op.write(0, length - 1)


def _field(op: Operation, place: int) -> tuple[Term, Term]:
    return op.word(place) & 0xFF, op.word(place + 1) & 0xFF


def _low_bits(value: Term, count: Term) -> Term:
    """The lowest `count` bits, extended as the term's sign asks."""
    if not value.signed:
        return value & value.low_mask(count)
    spare = count.like(value.bits) - count.at_most(value.bits)
    return value.shifted("shl", spare).shifted("ashr", spare)


def _extract(op: Operation) -> None:
    value, (start, length) = op.term(1), _field(op, 2)
    op.write(0, _low_bits(value.shifted("ashr" if value.signed else "lshr", start), length))


def _insert(op: Operation) -> None:
    field, base, (start, length) = op.term(1), op.term(2), _field(op, 3)
    mask = base.low_mask(length).shifted("shl", start)
    op.write(0, base & ~mask | field.shifted("shl", start) & mask)


def _mask(op: Operation) -> None:
    start, length = _limited(op, op.word(1)), _limited(op, op.word(2))
    op.write(0, start.low_mask(length).shifted("shl", start))


def _extend(op: Operation) -> None:
    op.write(0, _low_bits(op.term(1), _limited(op, op.word(2))))


def _permute(op: Operation) -> None:
    source, selector = joined([op.term(1), op.term(2)]), op.term(3).resized(64)
    if mode := op.pick(" ".join(_PERMUTATIONS), ""):
        settings = joined([selector.like(each).resized(16) for each in _PERMUTATIONS[mode]])
        selector = settings >> ((selector & 3) << 4)
    picked = []
    for position in range(4):
        choice = selector >> (4 * position)
        byte = (source >> ((choice & 7) << 3)).resized(8).viewed(signed=True)
        picked.append((choice & 8).compare("ne", 0).choose(byte >> 7, byte))
    op.write(0, joined(picked))


ROWS = (
    *(Opcode(name, f"pred {_BITS}", "", (3,), _logic) for name in ("and", "or", "xor")),
    Opcode("not", f"pred {_BITS}", "", (2,), lambda op: op.write(0, ~op.term(1))),
    Opcode("cnot", _BITS, "", (2,), _is_zero),
    Opcode("lop3", "b32", "", (5,), _lookup),
    Opcode("shl", _BITS, "", (3,), _shift),
    Opcode("shr", f"{_BITS} u16 s16 {_WORDS}", "", (3,), _shift),
    Opcode("shf", "b32", "l r clamp wrap", (4,), _funnel_shift),
    *(Opcode(name, "b32 b64", "", (2,), _count) for name in ("popc", "clz")),
    Opcode("brev", "b32 b64", "", (2,), lambda op: op.write(0, op.term(1).intrinsic("bitreverse"))),
    Opcode("bfind", _WORDS, "shiftamt", (2,), _find),
    Opcode("bfe", _WORDS, "", (4,), _extract),
    Opcode("bfi", "b32 b64", "", (5,), _insert),
    Opcode("bmsk", "b32", "clamp wrap", (3,), _mask),
    Opcode("szext", "u32 s32", "clamp wrap", (3,), _extend),
    Opcode("prmt", "b32", " ".join(_PERMUTATIONS), (4,), _permute),
)
