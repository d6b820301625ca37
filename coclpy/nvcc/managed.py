"""Points the host's uses of `__managed__` variables at their managed allocations.

Clang gives the host only a shadow of each variable, which the runtime knows as its symbol. So

    %0 = load i32, ptr getelementptr (i32, ptr @counts, i64 1)

becomes

    %coclpy.0 = call ptr @coclpy.managed_address(ptr @counts)
    %coclpy.1 = getelementptr i32, ptr %coclpy.0, i64 1
    %0 = load i32, ptr %coclpy.1
"""

from __future__ import annotations

import re

from coclpy.support.errors import CompileError

SECTION = "coclpy_managed"

_NAME = r'@(?:[-\w$.]+|"[^"]*")'
_VARIABLE = re.compile(rf'^({_NAME}) = .*, section "{SECTION}"', re.MULTILINE)
_FUNCTION = re.compile(r"^(define [^\n]*\{\n(?:[-\w$.]+:[^\n]*\n)?)(.*?^\}$)", re.M | re.DOTALL)
_OPERATOR = re.compile(
    r"\b(?:getelementptr|ptrtoint|inttoptr|addrspacecast|bitcast|trunc|add|sub|xor)"
    r"(?: (?:inbounds|nuw|nsw|nusw))* $"
)
_MAX_OPERATOR_LENGTH = 48

_LOOK_UP = """
define internal ptr @coclpy.managed_address(ptr %shadow) {
  %slot = alloca ptr
  %status = call i32 @cudaGetSymbolAddress(ptr %slot, ptr %shadow)
  %found = icmp eq i32 %status, 0
  br i1 %found, label %done, label %fail
fail:
  call i64 @write(i32 2, ptr @coclpy.managed_message, i64 57)
  call void @_Exit(i32 1)
  unreachable
done:
  %address = load ptr, ptr %slot
  ret ptr %address
}
@coclpy.managed_message = private constant [57 x i8]
  c"coclpy: a __managed__ variable has no memory on a device\\0A"
"""
_DECLARATIONS = {
    "@cudaGetSymbolAddress": "declare i32 @cudaGetSymbolAddress(ptr, ptr)",
    "@write": "declare i64 @write(i32, ptr, i64)",
    "@_Exit": "declare void @_Exit(i32)",
}


def managed_symbols(module: str) -> list[str]:
    """The symbols of the managed variables in LLVM text."""
    if SECTION not in module:
        return []
    return [name[1:].strip('"') for name in _VARIABLE.findall(module)]


def redirect_managed_variables(module: str) -> str:
    """The host's unoptimised LLVM text, with each function looking up the variables it uses."""
    names = _VARIABLE.findall(module)
    if not names:
        return module
    use = re.compile(rf"(?:{'|'.join(map(re.escape, names))})(?![-\w$.])")
    for initialiser in re.findall(rf"^(?!@llvm\.){_NAME} = (.*)$", module, re.MULTILINE):
        if found := use.search(re.sub(r'c"[^"]*"', "", initialiser)):
            raise CompileError(
                f"the address of the __managed__ variable {found[0][1:]} is not a constant; "
                "assign it in a statement, not in an initialiser"
            )
    missing = [
        declaration
        for name, declaration in _DECLARATIONS.items()
        if not re.search(rf"^(declare|define) .*{name}\(", module, re.MULTILINE)
    ]
    module = _FUNCTION.sub(lambda function: _redirect(function[1], function[2], use), module)
    return module + _LOOK_UP + "\n".join(missing) + "\n"


def _redirect(header: str, body: str, use: re.Pattern[str]) -> str:
    if "@__cuda_register_globals(" in header or not use.search(body):
        return header + body
    hoisted: dict[str, str] = {}

    def hoist(instruction: str) -> str:
        return hoisted.setdefault(instruction, f"%coclpy.{len(hoisted)}")

    lines = []
    for line in body.split("\n"):
        while found := use.search(line):
            start, end = found.span()
            value = hoist(f"call ptr @coclpy.managed_address(ptr {found[0]})")
            # A constant expression cannot hold a variable, so each one around it is hoisted too.
            while expression := _enclosing_expression(line, start, end):
                operator, opening, closing = expression
                operands = line[opening + 1 : start] + value + line[end:closing]
                value = hoist(line[operator:opening] + operands)
                start, end = operator, closing + 1
            line = line[:start] + value + line[end:]
        lines.append(line)
    entry = "".join(f"  {value} = {instruction}\n" for instruction, value in hoisted.items())
    return header + entry + "\n".join(lines)


def _enclosing_expression(line: str, start: int, end: int) -> tuple[int, int, int] | None:
    """Where the constant expression around a span has its operator and its two parentheses."""
    opening = _unmatched(line, range(start - 1, -1, -1), "(", ")")
    closing = _unmatched(line, range(end, len(line)), ")", "(")
    if opening is None or closing is None:
        return None
    operator = _OPERATOR.search(line, max(0, opening - _MAX_OPERATOR_LENGTH), opening)
    return (operator.start(), opening, closing) if operator else None


def _unmatched(line: str, positions: range, wanted: str, opposite: str) -> int | None:
    depth = 0
    for position in positions:
        depth += (line[position] == opposite) - (line[position] == wanted)
        if depth < 0:
            return position
    return None
