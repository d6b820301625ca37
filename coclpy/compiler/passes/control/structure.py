"""Turns a reducible flow graph into nested ifs and loops. No block is duplicated.

A block with one way in nests inside the branch that leads to it. A block where paths merge follows
its dominator, and a loop's exit follows the loop. Control falls from a jump towards its target;
where it passes another block on the way, that block is guarded by a flag. A function that would
nest too deeply is laid out flat, with forward gotos: hundreds of flags take a driver minutes.

Needs normalised loops.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass, field

from coclpy.compiler.analysis.cfg import FlowGraph, Loop
from coclpy.compiler.ir.nodes import Block, Function, Instruction, Value

# Clang, which most drivers use, stops at 256 nested brackets.
_NESTING_LIMIT = 100
# The walk recurses once for each level of the dominator tree.
_FRAMES_PER_BLOCK, _SPARE_FRAMES = 6, 500


@dataclass
class Code:
    """A block's instructions, without its phis and terminator."""

    block: Block


@dataclass
class Edge:
    """Assigns the target's phis. A forward edge also raises the target's flag, if it has one."""

    source: Block
    target: Block
    is_forward: bool


@dataclass
class Arm:
    """Taken when the tested value is one of `cases`, or for a condition, when it is `sense`."""

    body: list[Statement]
    sense: bool = True
    cases: list[Value] = field(default_factory=list)


@dataclass
class Choice:
    branch: Instruction
    arms: list[Arm]
    otherwise: list[Statement]


@dataclass
class ClearFlag:
    target: Block


@dataclass
class IfFlag:
    target: Block
    body: list[Statement]


@dataclass
class Repeat:
    header: Block
    body: list[Statement]


@dataclass
class Leave:
    """`break`, `continue`, `return`, or `goto` with its target."""

    keyword: str
    result: Instruction | None = None
    target: Block | None = None


@dataclass
class Label:
    target: Block


Statement = Code | Edge | Choice | ClearFlag | IfFlag | Repeat | Leave | Label


@dataclass
class Structure:
    body: list[Statement]
    flagged: set[Block]


@dataclass
class _Piece:
    """Statements, and the blocks that control may be heading for when it falls off their end."""

    statements: list[Statement]
    pending: set[Block] = field(default_factory=set)
    depth: int = 0


def structure(function: Function) -> Structure:
    graph = FlowGraph(function)
    frames = _SPARE_FRAMES + _FRAMES_PER_BLOCK * len(graph.order)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), frames))
    structurer = _Structurer(graph, is_flat=False)
    piece = structurer.tree(graph.order[0], None)
    if piece.depth > _NESTING_LIMIT:
        structurer = _Structurer(graph, is_flat=True)
        piece = structurer.tree(graph.order[0], None)
    _drop_final(piece.statements, "return")
    return Structure(piece.statements, structurer.flagged)


def _is_bare_return(block: Block) -> bool:
    return len(block.instructions) == 1 and not block.successors and not block.terminator.operands


def _drop_final(statements: list[Statement], keyword: str) -> None:
    """Remove jumps to where control would fall anyway."""
    match statements[-1:]:
        case [Leave(keyword=found, result=None)] if found == keyword:
            statements.pop()
        case [Choice(arms=arms, otherwise=otherwise)]:
            for body in (*(arm.body for arm in arms), otherwise):
                _drop_final(body, keyword)
        case [IfFlag(body=body)]:
            _drop_final(body, keyword)


class _Structurer:
    def __init__(self, graph: FlowGraph, *, is_flat: bool) -> None:
        self.graph = graph
        self.is_flat = is_flat
        self.flagged: set[Block] = set()
        self.exits: dict[Loop, set[Block]] = {loop: set() for loop in graph.loops.values()}
        self.loop_of = dict(graph.innermost)
        self.followers: dict[Block | Loop, list[Block]] = {}
        self.placed: set[Block] = set()
        self._adopt_early_exits()
        for block in graph.order[1:]:
            after_threads = graph.dominator[block].terminator.op == "next_thread"
            needs_place = after_threads or not _is_bare_return(block)
            if needs_place and (owner := self._owner(block)):
                self.followers.setdefault(owner, []).append(block)
                self.placed.add(block)

    def _adopt_early_exits(self) -> None:
        """Keep the code just before a `break` or `return` inside its loop, which saves a flag."""
        for block, loop in self.graph.innermost.items():
            if set(block.successors) & set(self.graph.latches(loop.header)):
                continue
            for target in block.successors:
                is_exit = target not in loop.blocks and target not in self.graph.loops
                is_simple = len(target.successors) <= 1 == len(self.graph.predecessors[target])
                is_latch = any(self.graph.is_back_edge(target, each) for each in target.successors)
                if is_exit and is_simple and not is_latch and block.terminator.op != "next_thread":
                    self.loop_of[target] = loop

    def _contains(self, loop: Loop | None, block: Block) -> bool:
        inner = self.loop_of.get(block)
        while inner and inner is not loop:
            inner = inner.parent
        return inner is loop

    def _owner(self, block: Block) -> Block | Loop | None:
        """What a block follows, or None if it nests in its one predecessor."""
        dominator = self.graph.dominator[block]
        left, loop = None, self.loop_of.get(dominator)
        while loop and not self._contains(loop, block):
            left, loop = loop, loop.parent
        if self.is_flat:
            return loop.header if loop else self.graph.order[0]
        ways_in = len(self.graph.predecessors[block]) - len(self.graph.latches(block))
        return left or (dominator if ways_in > 1 else None)

    def tree(self, block: Block, loop: Loop | None) -> _Piece:
        own = self.graph.loops.get(block)
        if own and own is not loop:
            return self._follow(self._repeat(own, loop), own, loop)
        piece = self._terminator(block, loop)
        piece.statements.insert(0, Code(block))
        return self._follow(piece, block, loop)

    def _repeat(self, own: Loop, outer: Loop | None) -> _Piece:
        body = self.tree(own.header, own)
        _drop_final(body.statements, "continue")
        piece = _Piece([Repeat(own.header, body.statements)], self.exits[own], body.depth + 1)
        for target in sorted(piece.pending, key=self.graph.position.__getitem__):
            if self.is_flat:
                return _Piece([*piece.statements, Leave("goto", target=target)], set(), piece.depth)
            if outer and not self._contains(outer, target):
                self.exits[outer].add(target)
                self._append(piece, target, _Piece([Leave("break")]))
        return piece

    def _follow(self, piece: _Piece, owner: Block | Loop, loop: Loop | None) -> _Piece:
        followers = self.followers.get(owner, [])
        for block in followers:
            self._append(piece, block, self.tree(block, loop))
        piece.statements[:0] = [ClearFlag(block) for block in followers if block in self.flagged]
        return piece

    def _append(self, piece: _Piece, target: Block, rest: _Piece) -> None:
        if self.is_flat:
            piece.statements += [Label(target), *rest.statements]
        elif piece.pending == {target}:
            piece.statements += rest.statements
            piece.depth = max(piece.depth, rest.depth)
        else:
            self.flagged.add(target)
            piece.statements.append(IfFlag(target, rest.statements))
            piece.depth = max(piece.depth, rest.depth + 1)
        piece.pending = (piece.pending - {target}) | rest.pending

    def _jump(self, source: Block, target: Block, loop: Loop | None) -> _Piece:
        if _is_bare_return(target):
            return _Piece([Leave("return")])
        if loop and target is loop.header:
            piece = _Piece([Leave("continue")])
        elif self.is_flat:
            piece = _Piece([Leave("goto", target=target)])
        elif loop and not self._contains(loop, target):
            self.exits[loop].add(target)
            piece = _Piece([Leave("break")])
        elif target in self.placed:
            piece = _Piece([], {target})
        else:
            piece = self.tree(target, loop)
        piece.statements.insert(
            0, Edge(source, target, not self.graph.is_back_edge(source, target))
        )
        return piece

    def _terminator(self, block: Block, loop: Loop | None) -> _Piece:
        branch = block.terminator
        if branch.op == "next_thread":
            assert loop
            self.exits[loop].add(branch.targets[1])
            return _Piece([])
        if not branch.targets:
            return _Piece([Leave("return", branch if branch.operands else None)])
        pieces = {target: self._jump(block, target, loop) for target in block.successors}
        if len(pieces) == 1:
            return pieces[branch.targets[0]]
        if branch.op == "condbr":
            return _two_way(branch, *pieces.values())
        default, *others = pieces
        arms = {target: Arm(pieces[target].statements) for target in others}
        for case, target in zip(branch.operands[1:], branch.targets[1:], strict=True):
            if target is not default:
                arms[target].cases.append(case)
        choice = Choice(branch, list(arms.values()), pieces[default].statements)
        pending = set().union(*(piece.pending for piece in pieces.values()))
        return _Piece([choice], pending, max(piece.depth for piece in pieces.values()) + 1)


def _two_way(branch: Instruction, if_true: _Piece, if_false: _Piece) -> _Piece:
    """An arm that always leaves needs no `else`. Of two such arms the shorter nests."""
    arms = [(True, if_true, if_false), (False, if_false, if_true)]
    leaving = [arm for arm in arms if not arm[1].pending and _ends_in_jump(arm[1].statements)]
    if leaving:
        sense, nested, rest = min(leaving, key=lambda arm: _cost_of_nesting(arm[1]))
        rest.statements.insert(0, Choice(branch, [Arm(nested.statements, sense)], []))
        rest.depth = max(rest.depth, nested.depth + 1)
        return rest
    choice = Choice(branch, [Arm(if_true.statements)], if_false.statements)
    depth = max(if_true.depth, if_false.depth) + 1
    return _Piece([choice], if_true.pending | if_false.pending, depth)


def _ends_in_jump(statements: list[Statement]) -> bool:
    return isinstance(statements[-1], Leave)


def _cost_of_nesting(piece: _Piece) -> tuple[bool, int, int]:
    return piece.statements[-1] == Leave("continue"), piece.depth, len(piece.statements)
