"""Block order, dominators and loops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from coclpy.compiler.ir.nodes import Block, Function


def reverse_postorder(entry: Block) -> list[Block]:
    return _postorder(entry, set())[::-1]


def reverse_postorder_within(blocks: list[Block]) -> list[Block]:
    """Of the graph that has only these blocks."""
    seen = {target for block in blocks for target in block.successors}.difference(blocks)
    return [each for block in blocks if block not in seen for each in _postorder(block, seen)][::-1]


def _postorder(entry: Block, seen: set[Block]) -> list[Block]:
    seen.add(entry)
    order = []
    stack = [(entry, entry.successors)]
    while stack:
        block, waiting = stack[-1]
        if not waiting:
            order.append(block)
            stack.pop()
        elif (successor := waiting.pop()) not in seen:
            seen.add(successor)
            stack.append((successor, successor.successors))
    return order


def reachable(
    starts: Iterable[Block], neighbours: Callable[[Block], Iterable[Block]]
) -> set[Block]:
    """The starts and all that `neighbours` leads to from them."""
    seen = set(starts)
    stack = list(seen)
    while stack:
        for neighbour in neighbours(stack.pop()):
            if neighbour not in seen:
                seen.add(neighbour)
                stack.append(neighbour)
    return seen


@dataclass(eq=False)
class Loop:
    header: Block
    blocks: set[Block] = field(default_factory=set)
    parent: Loop | None = None


class FlowGraph:
    """A snapshot of a function's control flow. Loops are the natural ones."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.order = reverse_postorder(function.blocks[0])
        self.position = {block: index for index, block in enumerate(self.order)}
        self.predecessors: dict[Block, list[Block]] = {block: [] for block in self.order}
        for block in self.order:
            for successor in block.successors:
                self.predecessors[successor].append(block)

    @cached_property
    def dominator(self) -> dict[Block, Block]:
        """Each block's immediate dominator; the entry's is itself."""
        parent = {self.order[0]: self.order[0]}
        changed = True
        while changed:
            changed = False
            for block in self.order[1:]:
                # Latest first, so that a long chain of exits to one block is walked only once.
                known = [each for each in reversed(self.predecessors[block]) if each in parent]
                common = known[0]
                for other in known[1:]:
                    while other is not common:
                        if self.position[other] > self.position[common]:
                            other = parent[other]
                        else:
                            common = parent[common]
                if parent.get(block) is not common:
                    parent[block], changed = common, True
        return parent

    @cached_property
    def _subtrees(self) -> dict[Block, range]:
        sizes = dict.fromkeys(self.order, 1)
        for block in reversed(self.order[1:]):
            sizes[self.dominator[block]] += sizes[block]
        subtrees = {self.order[0]: range(len(self.order))}
        next_free = {self.order[0]: 1}
        for block in self.order[1:]:
            start = next_free[self.dominator[block]]
            next_free[self.dominator[block]] += sizes[block]
            subtrees[block], next_free[block] = range(start, start + sizes[block]), start + 1
        return subtrees

    def dominates(self, first: Block, second: Block) -> bool:
        return self._subtrees[second].start in self._subtrees[first]

    def is_back_edge(self, source: Block, target: Block) -> bool:
        return self.position[target] <= self.position[source]

    def latches(self, header: Block) -> list[Block]:
        return [each for each in self.predecessors[header] if self.is_back_edge(each, header)]

    @property
    def is_reducible(self) -> bool:
        return all(
            self.dominates(block, latch) for block in self.order for latch in self.latches(block)
        )

    @cached_property
    def loops(self) -> dict[Block, Loop]:
        """Loops by header, outer before inner."""
        return {header: self._loop_at(header) for header in self.order if self.latches(header)}

    def _loop_at(self, header: Block) -> Loop:
        body = reachable(
            self.latches(header), lambda block: () if block is header else self.predecessors[block]
        )
        return Loop(header, body | {header})

    @cached_property
    def innermost(self) -> dict[Block, Loop]:
        innermost: dict[Block, Loop] = {}
        for header, loop in self.loops.items():
            loop.parent = innermost.get(header)
            innermost.update(dict.fromkeys(loop.blocks, loop))
        return innermost

    def loops_around(self, block: Block) -> Iterator[Loop]:
        """From the innermost outwards."""
        loop = self.innermost.get(block)
        while loop:
            yield loop
            loop = loop.parent

    @cached_property
    def nested_order(self) -> list[Block]:
        """A topological order in which the blocks of each loop are adjacent."""

        def path(block: Block) -> list[int]:
            headers = [self.position[loop.header] for loop in self.loops_around(block)]
            return [*reversed(headers), self.position[block]]

        return sorted(self.order, key=path)
