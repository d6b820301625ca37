"""What each function of an unoptimised LLVM module does, itself or through its callees."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from coclpy.compiler.llvm.outline import SYMBOL, FunctionOutline, Outline

MAX_INLINED_LINES = 500_000
_SYMBOL = re.compile(SYMBOL)
INDIRECT_CALL = re.compile(r" call [^@\n]* %[\w.]+\(")
_ORDERING = re.compile(r" (?:fence|asm|cmpxchg|atomicrmw|atomic|volatile) ")
_POINTER_OR_AGGREGATE = re.compile(r"\bptr\b|[<[]|\{ |%\S+ @")
_HARMLESS = ("@llvm.lifetime.", "@llvm.mem", "@llvm.assume", "@llvm.expect")


class CallGraph:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.functions = outline.functions
        self._bodies = {symbol: "\n".join(each.body) for symbol, each in self.functions.items()}
        self.references = {symbol: _SYMBOL.findall(it) for symbol, it in self._bodies.items()}
        self._callers: dict[str, list[str]] = defaultdict(list)
        for symbol, references in self.references.items():
            for reference in set(references):
                self._callers[reference].append(symbol)

    def _is_pure_declaration(self, function: FunctionOutline) -> bool:
        if function.symbol.startswith(_HARMLESS):
            return True
        is_register = ".sreg." in function.symbol
        return "memory(none)" in self._outline.attributes(function) and not is_register

    def with_callers(self, symbols: Iterable[str]) -> set[str]:
        found = set(symbols)
        pending = list(found)
        while pending:
            for caller in self._callers[pending.pop()]:
                if caller not in found:
                    found.add(caller)
                    pending.append(caller)
        return found

    def _where(self, test: Callable[[FunctionOutline], object]) -> list[str]:
        return [symbol for symbol, function in self.functions.items() if test(function)]

    @property
    def has_indirect_calls(self) -> bool:
        return any(map(INDIRECT_CALL.search, self._bodies.values()))

    @cached_property
    def synchronising(self) -> set[str]:
        """The functions in which other threads' stores may become visible."""

        def synchronises(function: FunctionOutline) -> object:
            if body := self._bodies[function.symbol]:
                return _ORDERING.search(body) or INDIRECT_CALL.search(body)
            return not self._is_pure_declaration(function) and ".sreg." not in function.symbol

        return self.with_callers(self._where(synchronises))

    def pure_arithmetic(self) -> set[str]:
        """The functions from numbers to a number that touch nothing but their own locals."""

        def has_effect(function: FunctionOutline) -> bool:
            if body := self._bodies[function.symbol]:
                return " inttoptr " in body
            return not self._is_pure_declaration(function)

        variables = [symbol for symbol in self._callers if symbol not in self.functions]
        impure = self.with_callers([*variables, *self._where(has_effect)]) | self.synchronising
        return set(self._where(lambda each: not _POINTER_OR_AGGREGATE.search(each.header))) - impure

    def too_large_to_inline(self) -> set[str]:
        """The functions that would pass `MAX_INLINED_LINES`, as calls multiply level by level."""
        sizes: dict[str, int] = {}
        for symbol in self.callees_first:
            inlined = sum(sizes.get(each, 0) for each in self.references[symbol])
            sizes[symbol] = len(self.functions[symbol].body) + inlined
        return {symbol for symbol, size in sizes.items() if size > MAX_INLINED_LINES}

    def recursive(self) -> set[str]:
        """The functions that can reach themselves, by Kosaraju's algorithm."""
        found: set[str] = set()
        placed: set[str] = set()
        for root in reversed(self.callees_first):
            component = [] if root in placed else [root]
            placed.add(root)
            for symbol in component:
                for caller in self._callers[symbol]:
                    if caller not in placed:
                        placed.add(caller)
                        component.append(caller)
            if len(component) > 1 or root in self._callers[root]:
                found.update(component)
        return found

    @cached_property
    def callees_first(self) -> list[str]:
        order: list[str] = []
        seen: set[str] = set()
        stack = [("", iter(self.functions))]
        while stack:
            symbol, callees = stack[-1]
            callee = next(callees, None)
            if callee is None:
                order.append(symbol)
                stack.pop()
            elif callee in self.functions and callee not in seen:
                seen.add(callee)
                stack.append((callee, iter(self.references[callee])))
        return order[:-1]
