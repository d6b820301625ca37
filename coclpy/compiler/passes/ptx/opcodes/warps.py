"""Shuffles, votes and the other operations at which a warp's lanes meet."""

from __future__ import annotations

from coclpy.compiler.intrinsics import threads
from coclpy.compiler.ir.nodes import Instruction, constant
from coclpy.compiler.ir.types import I32, VOID
from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.special import WARP_SIZE, lane
from coclpy.compiler.passes.ptx.terms import Term

_SHUFFLES = {"idx": "index", "up": "up", "down": "down", "bfly": "xor"}
_SHUFFLE_MODES = " ".join(_SHUFFLES)
_REDUCTIONS = "add min max and or xor"
_LANE_BITS = WARP_SIZE - 1


def _meet(op: Operation, name: str, *operands: Term | int) -> Term:
    values = [constant(I32, each) if isinstance(each, int) else each.value for each in operands]
    return Term(op.builder, op.builder.call(name, I32, *values))


def shuffle(op: Operation, mask: Term | int, value: Term, source: Term) -> Term:
    return _meet(op, "__coclpy_shuffle_index", mask, value, source, WARP_SIZE)


def _members(op: Operation, place: int) -> Term:
    """The forms without .sync work on the lanes that are active."""
    return op.word(place) if op.has("sync") else _meet(op, threads.ACTIVE_MASK)


def _shuffle(op: Operation) -> None:
    mode, own = op.pick(_SHUFFLE_MODES), lane(op.builder)
    value, step, control = op.word(1), op.word(2) & _LANE_BITS, op.word(3)
    segment = (control >> 8) & _LANE_BITS
    clamp = control & _LANE_BITS & ~segment
    bound = own & segment | clamp
    if mode == "up":
        source = own - step
        in_range = source.viewed(signed=True).compare("ge", bound)
    else:
        sources = {"down": own + step, "bfly": own ^ step, "idx": own & segment | step & ~segment}
        source = sources[mode]
        in_range = source.compare("le", bound)
    mask, width = _members(op, 4), WARP_SIZE - (segment.known or 0)
    # The controls that CUDA's own __shfl functions use keep their cheaper forms.
    if width.bit_count() == 1 and clamp.known == (0 if mode == "up" else width - 1):
        result = _meet(op, f"__coclpy_shuffle_{_SHUFFLES[mode]}", mask, value, step, width)
    else:
        result = shuffle(op, mask, value, in_range.choose(source, own))
    op.write_pair(result, lambda: in_range)


def _as_word(vote: Term) -> Term:
    """A ballot takes any word but 0 for true. Making it 1 would hide the test from the driver."""
    test = vote.value
    if isinstance(test, Instruction) and (test.op, test.detail) == ("icmp", "ne"):
        word, other = (Term(vote.builder, each) for each in test.operands)
        if word.value.type == I32 and other.known == 0:
            return word
    return vote.resized(32)


def _vote(op: Operation) -> None:
    mode, vote, mask = op.pick("ballot any all uni"), op.predicate(1), _members(op, 2)

    def ballot(vote: Term) -> Term:
        return _meet(op, threads.BALLOT, mask, _as_word(vote))

    if mode == "ballot":
        op.write(0, ballot(vote))
    elif mode == "any":
        op.write(0, ballot(vote).compare("ne", 0))
    elif mode == "all":
        op.write(0, ballot(~vote).compare("eq", 0))
    else:
        op.write(0, ballot(vote).compare("eq", 0) | ballot(~vote).compare("eq", 0))


def _match(op: Operation) -> None:
    mask = op.word(2)
    peers = mask.like(-1)
    for word in op.term(1).split(32):
        peers &= _meet(op, threads.MATCH, mask, word)
    if op.pick("any all") == "any":
        op.write(0, peers)
        return
    agree = peers.compare("eq", _meet(op, threads.BALLOT, mask, 1))
    op.write_pair(agree.choose(peers, 0), lambda: agree)


def _reduce(op: Operation) -> None:
    name = op.pick(_REDUCTIONS)
    prefix = "u" if name in ("min", "max") and not op.kind.signed else ""
    op.write(0, _meet(op, f"__coclpy_reduce_{prefix}{name}", op.word(2), op.word(1)))


def _active_mask(op: Operation) -> None:
    op.write(0, _meet(op, threads.ACTIVE_MASK))


def _synchronise(op: Operation) -> None:
    op.builder.call(threads.SYNC_WARP, VOID, op.word(0).value)


ROWS = (
    Opcode("shfl", "b32", f"sync {_SHUFFLE_MODES}", (4, 5), _shuffle, is_pure=False),
    Opcode("vote", "b32 pred", "sync ballot any all uni", (2, 3), _vote, is_pure=False),
    Opcode("match.sync", "b32 b64", "any all", (3,), _match, is_pure=False),
    Opcode("redux.sync", "b32 u32 s32", _REDUCTIONS, (3,), _reduce, is_pure=False),
    Opcode("activemask", "b32", "", (1,), _active_mask, is_pure=False),
    Opcode("bar.warp.sync", "", "", (1,), _synchronise, is_pure=False),
)
