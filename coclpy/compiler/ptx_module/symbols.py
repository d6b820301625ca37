"""A module's variables and functions, as LLVM's symbols."""

from __future__ import annotations

import re
import struct

from coclpy.compiler.ir.types import F32, F64
from coclpy.compiler.passes.ptx.syntax import PtxError, parse_number
from coclpy.compiler.ptx_module.reader import NAME, Variable

_SPACES = {"global": 1, "shared": 3, "const": 4}
_ADDRESS = re.compile(rf"(?:generic\s*\(\s*({NAME})\s*\)|({NAME}))\s*(?:\+\s*(\d{{1,12}}))?")


def quoted(text: str) -> str:
    """`text` as a string in LLVM's language."""
    return _quoted(text.encode(errors="replace"))


def _quoted(data: bytes) -> str:
    plain = (chr(it) if 32 <= it < 127 and it not in b'"\\' else f"\\{it:02X}" for it in data)
    return f'"{"".join(plain)}"'


class Symbols:
    """`addresses` holds a constant of type `ptr` for each name."""

    def __init__(self) -> None:
        self.addresses: dict[str, str] = {}
        self.definitions: dict[str, str] = {}

    def define(self, variable: Variable, prefix: str = "") -> str:
        """Gives its address. One inside a function has a `prefix`, and no name in `addresses`."""
        if variable.space not in _SPACES:
            raise PtxError(f"a .{variable.space} variable outside a function")
        symbol, space = f"@{quoted(prefix + variable.name)}", _SPACES[variable.space]
        address = f"addrspacecast (ptr addrspace({space}) {symbol} to ptr)"
        if not prefix:
            self.addresses[variable.name] = address
        if variable.linkage == "extern":
            text = f"external addrspace({space}) global [{variable.size} x i8]"
            self.definitions.setdefault(symbol, f"{text}, align {variable.align}")
            return address
        if variable.space == "shared":
            text = f"internal addrspace(3) global [{variable.size} x i8] undef"
        else:
            linkage = {"": "internal ", "visible": ""}.get(variable.linkage, "weak ")
            section = ', section "coclpy_managed"' * variable.is_managed
            contents = self._contents(variable) + section
            text = f"{linkage}addrspace({space}) externally_initialized global {contents}"
        self.definitions[symbol] = f"{text}, align {variable.align}"
        return address

    def _contents(self, variable: Variable) -> str:
        items = [each.strip() for each in re.split(r"[{},]", variable.initialiser) if each.strip()]
        width = -(-variable.kind.bits // 8)
        rest = variable.size - width * len(items) if variable.count != 0 else 0
        if rest < 0:
            raise PtxError(f"too many values for {variable.name}")
        pieces, run = list[tuple[str, str]](), bytearray()
        for item in items:
            if address := _ADDRESS.fullmatch(item):
                target = self.addresses.get(address[1] or address[2])
                if not target or width != 8:
                    raise PtxError(f"the address {item} in {variable.name}")
                pieces.append((f"[{len(run)} x i8]", f"c{_quoted(bytes(run))}"))
                pieces.append(("ptr", f"getelementptr (i8, ptr {target}, i64 {address[3] or 0})"))
                run.clear()
            else:
                run += _bytes_of(item, variable, width)
        pieces.append((f"[{len(run)} x i8]", f"c{_quoted(bytes(run))}"))
        pieces.append((f"[{rest} x i8]", "zeroinitializer"))
        types = ", ".join(type_ for type_, _ in pieces)
        return f"<{{ {types} }}> <{{ {', '.join(map(' '.join, pieces))} }}>"


def _bytes_of(item: str, variable: Variable, width: int) -> bytes:
    try:
        number = parse_number(item.removeprefix("-"))
        value = -number.value if item[0] == "-" else number.value
        if variable.kind.type in (F32, F64) and (number.bits is None or value == value):
            return struct.pack("<f" if width == 4 else "<d", value)
        bits = value if isinstance(value, int) else number.bits
        if bits is not None:
            return (bits % (1 << 8 * width)).to_bytes(width, "little")
    except (ValueError, IndexError, OverflowError, struct.error):
        pass
    raise PtxError(f"the value {item[:40]} in {variable.name}")
