"""Lines of C in nested blocks. A variable is declared in the innermost that holds its uses."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from coclpy.compiler.codegen.syntax import Expression, assignment, declare

_INDENT = "    "


@dataclass(eq=False)
class _Scope:
    parent: _Scope | None = None
    depth: int = 0
    # The first line of the statement that it belongs to, in its parent.
    statement: _Line | None = None
    lines: list[_Line] = field(default_factory=list)


@dataclass(eq=False)
class _Line:
    text: str
    directive: str = ""
    body: _Scope | None = None
    declared_before: list[str] = field(default_factory=list)


@dataclass(eq=False)
class _Variable:
    name: str
    type: str
    scope: _Scope
    line: _Line
    is_declared_inline: bool = True


class Scopes:
    def __init__(self) -> None:
        self._root = self._scope = _Scope()
        self._variables: dict[Hashable, _Variable] = {}
        self.directive = ""

    def add(self, text: str) -> _Line:
        line = _Line(text, self.directive)
        self._scope.lines.append(line)
        return line

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        """A block in braces. One that opens with `else` continues the statement before it."""
        outer = self._scope
        previous = outer.lines[-1].body if opening.startswith("else") else None
        line = self.add(opening)
        line.body = _Scope(outer, outer.depth + 1, previous.statement if previous else line)
        self._scope = line.body
        yield
        self._scope = outer

    def assign(self, key: Hashable, type_: str, name: str, value: Expression | None) -> None:
        """With no value, only make sure that the variable is declared by here."""
        if key in self._variables:
            self.mention(key)
            if value is not None:
                self.add(assignment(name, value))
            return
        line = self.add("" if value is None else f"{name} = {value.text};")
        self._variables[key] = _Variable(name, type_, self._scope, line, value is not None)

    def mention(self, key: Hashable) -> None:
        variable, scope = self._variables[key], self._scope
        while scope is not variable.scope:
            if scope.depth > variable.scope.depth:
                assert scope.parent
                scope = scope.parent
            else:
                assert variable.scope.parent
                assert variable.scope.statement
                variable.line, variable.scope = variable.scope.statement, variable.scope.parent
                variable.is_declared_inline = False

    def render(self) -> list[str]:
        for variable in self._variables.values():
            if variable.is_declared_inline:
                variable.line.text = declare(variable.type, variable.line.text)
            else:
                variable.line.declared_before.append(f"{declare(variable.type, variable.name)};")
        lines: list[str] = []
        _render(self._root, lines)
        return lines


def _render(scope: _Scope, lines: list[str]) -> None:
    indent = _INDENT * (scope.depth + 1)
    for line in scope.lines:
        lines.extend(indent + declaration for declaration in line.declared_before)
        if line.body and line.text.startswith("else"):
            lines[-1] += f" {line.text} {{"
        elif line.text.startswith("while (") and not line.body:
            lines[-1] += f" {line.text}"
        elif line.text:
            lines.extend([line.directive] if line.directive else [])
            lines.append(indent + line.text + (" {" if line.body else ""))
        if line.body:
            _render(line.body, lines)
            lines.append(indent + "}")
