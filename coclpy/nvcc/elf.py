"""Reads and changes a 64-bit little-endian ELF object that clang made."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import NamedTuple

from coclpy.support.errors import InternalError

_HEADER = struct.Struct("<40xQ12xHH")  # The section table's offset and length; the names' section.
_SECTION = struct.Struct("<II16xQQII16x")
_PLACE = struct.Struct("<QQ")
_PLACE_OFFSET = 24
_SYMBOL = struct.Struct("<IB19x")  # Name; binding and type.
_NAME = struct.Struct("<I")
_SYMBOL_TABLE, _GROUP, _LONG_INDICES = 2, 17, 18
_LOCAL_VARIABLE, _WEAK_FUNCTION = 0x01, 0x22
_ESCAPE = 0xFFFF
_ALIGNMENT = 16


class _Section(NamedTuple):
    header: int
    name: int
    kind: int
    offset: int
    size: int
    link: int
    info: int


class ElfObject:
    def __init__(self, data: bytes) -> None:
        self.data = bytearray(data)
        table, count, names = _HEADER.unpack_from(data)
        # Counts that overflow the file's header are kept in section 0.
        first = self._section_at(table)
        headers = range(table, table + (count or first.size) * _SECTION.size, _SECTION.size)
        self._sections = list(map(self._section_at, headers))
        self._names = self._sections[first.link if names == _ESCAPE else names]
        self._symbols = next(each for each in self._sections if each.kind == _SYMBOL_TABLE)
        self._symbol_names = self._sections[self._symbols.link]

    def constants(self) -> bytes:
        """The read-only data, such as string literals."""
        return b"\0".join(map(self._contents, self._named(b".rodata")))

    def section(self, name: str) -> bytes:
        """Its contents, or nothing if there is no such section."""
        return b"".join(map(self._contents, self._named(name.encode() + b"\0")))

    def local_variables(self) -> set[str]:
        symbols = _SYMBOL.iter_unpack(self._contents(self._symbols))
        names = (name for name, kind in symbols if kind == _LOCAL_VARIABLE)
        return {self._symbol_name(name).decode(errors="replace") for name in names}

    def replace_section(self, name: str, contents: bytes) -> None:
        """The section must need no relocation."""
        section = next(self._named(name.encode() + b"\0"), None)
        if section is None:
            raise InternalError(f"clang's object has no section {name}")
        self._replace(section, contents)

    def keep_own_copies(self, marker: bytes, suffix: bytes) -> None:
        """Keeps the linker from merging the inline functions whose names hold `marker`.

        This object then knows each with `suffix`. Others can still call it by its old name.
        """
        symbols = bytearray(self._contents(self._symbols))
        names = bytearray(self._contents(self._symbol_names))
        copied = []
        for index in (each.info for each in self._sections if each.kind == _GROUP):
            start = index * _SYMBOL.size
            name, kind = _SYMBOL.unpack_from(symbols, start)
            if kind == _WEAK_FUNCTION and marker in (text := self._symbol_name(name)):
                copied.append(index)
                symbols += symbols[start : start + _SYMBOL.size]
                _NAME.pack_into(symbols, start, len(names))
                names += text + suffix + b"\0"
        if copied:
            self._replace(self._symbols, bytes(symbols))
            self._replace(self._symbol_names, bytes(names))
            for section in (each for each in self._sections if each.kind == _LONG_INDICES):
                old = self._contents(section)
                self._replace(section, old + b"".join(old[4 * at : 4 * at + 4] for at in copied))

    def _section_at(self, header: int) -> _Section:
        return _Section(header, *_SECTION.unpack_from(self.data, header))

    def _named(self, prefix: bytes) -> Iterator[_Section]:
        start = self._names.offset
        return (each for each in self._sections if self.data.startswith(prefix, start + each.name))

    def _symbol_name(self, name: int) -> bytes:
        start = self._symbol_names.offset + name
        return bytes(self.data[start : self.data.index(0, start)])

    def _contents(self, section: _Section) -> bytes:
        return bytes(self.data[section.offset : section.offset + section.size])

    def _replace(self, section: _Section, contents: bytes) -> None:
        self.data += bytes(-len(self.data) % _ALIGNMENT)
        _PLACE.pack_into(self.data, section.header + _PLACE_OFFSET, len(self.data), len(contents))
        self.data += contents


def replace_section(data: bytes, name: str, contents: bytes) -> bytes:
    """The object with `contents` in the section `name`."""
    edited = ElfObject(data)
    edited.replace_section(name, contents)
    return bytes(edited.data)
