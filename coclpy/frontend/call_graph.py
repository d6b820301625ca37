"""What each function of an unoptimised LLVM module does, itself or through its callees."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from coclpy.ir.llvm.text import SYMBOL, FunctionText, function_texts

_SYMBOL = re.compile(SYMBOL)
_INDIRECT_CALL = re.compile(r" call [^@\n]* %[\w.]+\(")
_ORDERING = re.compile(r" (?:fence|asm|cmpxchg|atomicrmw|atomic|volatile) ")
_SCALAR_ONLY = re.compile(r"[^{\[<]*\{?")
_HARMLESS = ("@llvm.lifetime.", "@llvm.mem", "@llvm.assume", "@llvm.expect")


def _is_pure_declaration(function: FunctionText) -> bool:
    if function.symbol.startswith(_HARMLESS):
        return True
    return "memory(none)" in function.attributes and ".sreg." not in function.symbol


class CallGraph:
    def __init__(self, text: str) -> None:
        self.functions = {each.symbol: each for each in function_texts(text)}
        self.references = {
            symbol: _SYMBOL.findall(each.body) for symbol, each in self.functions.items()
        }
        self._callers: dict[str, list[str]] = defaultdict(list)
        for symbol, references in self.references.items():
            for reference in set(references):
                self._callers[reference].append(symbol)

    def _with_callers(self, symbols: Iterable[str]) -> set[str]:
        found = set(symbols)
        pending = list(found)
        while pending:
            for caller in self._callers[pending.pop()]:
                if caller not in found:
                    found.add(caller)
                    pending.append(caller)
        return found

    def _where(self, test: Callable[[FunctionText], object]) -> list[str]:
        return [symbol for symbol, function in self.functions.items() if test(function)]

    def synchronising(self) -> set[str]:
        """The functions in which other threads' stores may become visible."""

        def synchronises(function: FunctionText) -> object:
            if function.body:
                return _ORDERING.search(function.body) or _INDIRECT_CALL.search(function.body)
            return not _is_pure_declaration(function) and ".sreg." not in function.symbol

        return self._with_callers(self._where(synchronises))

    def pure_arithmetic(self) -> set[str]:
        """The functions from numbers to a number that touch nothing but their own locals."""

        def has_effect(function: FunctionText) -> bool:
            if function.body:
                return " inttoptr " in function.body
            return not _is_pure_declaration(function)

        def takes_numbers(function: FunctionText) -> object:
            return not re.search(r"\bptr\b|%\"?\w+\.\S* @", function.header) and (
                _SCALAR_ONLY.fullmatch(function.header)
            )

        variables = [symbol for symbol in self._callers if symbol not in self.functions]
        impure = self._with_callers([*variables, *self._where(has_effect)]) | self.synchronising()
        return set(self._where(takes_numbers)) - impure

    def recursive(self) -> set[str]:
        """The functions that can reach themselves, by Kosaraju's algorithm."""
        found: set[str] = set()
        placed: set[str] = set()
        for root in reversed(self.callees_first()):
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
