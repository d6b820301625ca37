"""Replaces a section's contents in a 64-bit little-endian ELF object.

The host side is compiled beside the device side, around a placeholder for the device's code.
"""

from __future__ import annotations

import struct

from coclpy.errors import InternalError

_HEADER = struct.Struct("<40xQ12xHH")  # The section table's offset and length; the names' section.
_SECTION = struct.Struct("<I20xQQI20x")  # Name, offset, size, link.
_PLACE = struct.Struct("<QQ")
_PLACE_OFFSET = 24
_ESCAPE = 0xFFFF
_ALIGNMENT = 16


def replace_section(data: bytes, name: str, contents: bytes) -> bytes:
    """The object with `contents` in the section `name`, which must need no relocation."""
    header = _find_section(data, name)
    edited = bytearray(data)
    edited += bytes(-len(edited) % _ALIGNMENT)
    _PLACE.pack_into(edited, header + _PLACE_OFFSET, len(edited), len(contents))
    return bytes(edited + contents)


def _find_section(data: bytes, name: str) -> int:
    table, count, names_index = _HEADER.unpack_from(data)
    # Counts that overflow the file's header are kept in section 0.
    _, _, large_count, large_names_index = _SECTION.unpack_from(data, table)
    names_index = large_names_index if names_index == _ESCAPE else names_index
    names = _SECTION.unpack_from(data, table + names_index * _SECTION.size)[1]
    for header in range(table, table + (count or large_count) * _SECTION.size, _SECTION.size):
        if data.startswith(name.encode() + b"\0", names + _SECTION.unpack_from(data, header)[0]):
            return header
    raise InternalError(f"clang's object has no section {name}")
