"""A module's functions, variables and attribute groups as data, with the bodies left unread.

It makes the changes that neither clang's flags nor llvmlite can, and leads the parser to the few
bodies that it needs.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from coclpy.compiler.llvm.debug_nodes import unescape

SYMBOL = r'@(?:[-\w.$]+|"[^"\n]*")'
# Stands in for `noalias` where LLVM must not act on it.
RESTRICT_MARK = '"coclpy-restrict"'
# Attributes of a function that hold for each of its instructions.
FLUSHES_MARK = '"denormal-fp-math-f32"="preserve-sign,preserve-sign"'
FUSES_MARK = '"coclpy-fuses"'
HOST_MAY_WRITE = "externally_initialized"

_WORD = re.compile(r'(?:"[^"]*"|[^ ])+')
_FUNCTION = re.compile(rf"de(?:fine|clare) ([^@]*)({SYMBOL})(.*)")
_VARIABLE = re.compile(rf"({SYMBOL}) = ((?:[\w()]+ )*?)((?:global|constant|alias|ifunc) .*)")
_LINKAGE = {
    *("private", "internal", "available_externally", "appending", "common"),
    *("linkonce", "linkonce_odr", "weak", "weak_odr", "extern_weak", "external"),
}
_VISIBILITY = {"dso_local", "hidden", "protected"}


def plain_name(token: str) -> str:
    """A name without its `@` or `%` and its quotes."""
    return unescape(token[2:-1]).decode(errors="replace") if token[1] == '"' else token[1:]


@dataclass
class Entity:
    """`symbol` keeps its `@` and quotes. `words` come between the linkage and the rest."""

    symbol: str
    linkage: str
    words: list[str]

    @property
    def name(self) -> str:
        return plain_name(self.symbol)

    def start(self) -> list[str]:
        return [self.linkage, *self.words] if self.linkage else self.words


@dataclass
class FunctionOutline(Entity):
    """`after` holds the words that follow the symbol. A declaration has no `body`."""

    after: list[str]
    body: list[str]

    @property
    def is_kernel(self) -> bool:
        return "ptx_kernel" in self.words

    @property
    def group(self) -> str:
        return next((word for word in self.after if word[0] == "#"), "")

    @property
    def debug_node(self) -> str:
        return self.after[self.after.index("!dbg") + 1] if "!dbg" in self.after else ""

    @property
    def header(self) -> str:
        start = " ".join(["define" if self.body else "declare", *self.start()])
        return f"{start} {self.symbol}{' '.join(self.after)}"


@dataclass
class VariableOutline(Entity):
    """`definition` starts with `global`, `constant` or `alias`."""

    definition: str

    @property
    def is_defined(self) -> bool:
        return self.linkage not in ("external", "extern_weak")

    def open_to_host(self) -> None:
        """Keeps LLVM from assuming a static variable's initial value."""
        self.linkage = ""
        if HOST_MAY_WRITE not in self.words:
            self.words.append(HOST_MAY_WRITE)

    def alias(self, symbol: str) -> VariableOutline:
        spaces = [word for word in self.words if word.startswith("addrspace(")]
        target = " ".join(["ptr", *spaces, self.symbol])
        return VariableOutline(symbol, "internal", [], f"alias i8, {target}")


class Outline:
    """Reads the text that LLVM prints. `str` gives it back, with any changes."""

    def __init__(self, text: str) -> None:
        self.functions: dict[str, FunctionOutline] = {}
        self.variables: dict[str, VariableOutline] = {}
        self.groups: dict[str, list[str]] = {}
        self.metadata: dict[str, str] = {}
        self.types: dict[str, str] = {}
        self.comdats: dict[str, str] = {}
        self.preamble: list[str] = []
        lines = text.split("\n")
        position = 0
        while position < len(lines):
            line = lines[position]
            position += 1
            if found := _FUNCTION.fullmatch(line):
                end = lines.index("}", position) if line.endswith("{") else position - 1
                after, body = _WORD.findall(found[3]), lines[position:end]
                self.functions[found[2]] = FunctionOutline(found[2], *_start(found[1]), after, body)
                position = end + 1
            else:
                self._read_line(line)

    def _read_line(self, line: str) -> None:
        name, _, value = line.partition(" = ")
        if line.startswith("!"):
            self.metadata[name] = value
        elif found := _VARIABLE.fullmatch(line):
            self.variables[found[1]] = VariableOutline(found[1], *_start(found[2]), found[3])
        elif line.startswith("attributes "):
            self.groups[name.removeprefix("attributes ")] = _WORD.findall(value)[1:-1]
        elif line.startswith("%"):
            name, _, value = line.partition(" = type ")
            self.types[name] = f"type {value}"
        elif line.startswith("$"):
            self.comdats[name] = value
        elif line and line[0] != ";":
            self.preamble.append(line)

    def entities(self) -> list[Entity]:
        return [*self.variables.values(), *self.functions.values()]

    def attributes(self, function: FunctionOutline) -> list[str]:
        return self.groups.get(function.group, [])

    def __str__(self) -> str:
        lines = self.preamble + [f"{n} = {it}" for n, it in (self.types | self.comdats).items()]
        for variable in self.variables.values():
            lines.append(" ".join([variable.symbol, "=", *variable.start(), variable.definition]))
        for function in self.functions.values():
            lines += [function.header, *function.body, *(["}"] if function.body else [])]
        lines += [f"attributes {name} = {{ {' '.join(it)} }}" for name, it in self.groups.items()]
        return "\n".join([*lines, *(f"{name} = {it}" for name, it in self.metadata.items()), ""])


def _start(text: str) -> tuple[str, list[str]]:
    """The linkage and the other words. Visibility means nothing to device code."""
    words = [word for word in _WORD.findall(text) if word not in _VISIBILITY]
    return (words[0], words[1:]) if words and words[0] in _LINKAGE else ("", words)
