"""Finds source lines in LLVM's debug metadata, reading only the nodes that are asked for."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from coclpy.compiler.llvm.debug_nodes import unescape
from coclpy.compiler.llvm.rolled_loops import UNROLL_LATER
from coclpy.support.errors import Location
from coclpy.support.resources import INCLUDE_DIR

_LOCATION = re.compile(r"DILocation\(line: (\d+).*?scope: !(\d+)(?:, inlinedAt: !(\d+))?")
_FILE = re.compile(r'DIFile\(filename: "([^"]*)", directory: "([^"]*)"')
_FILE_FIELD = re.compile(r"\bfile: !(\d+)")
_LINE_FIELD = re.compile(r", line: (\d+)")
_NAME_FIELD = re.compile(r'\bname: "([^"]*)"')
_TYPE_FIELD = re.compile(r"\b(?:type|types|baseType): !(\d+)")
_TAG_FIELD = re.compile(r"\(tag: DW_TAG_(\w+)")
_UNIT = re.compile(r"DICompileUnit\(.*?file: !(\d+)")
_STANDARD_LIBRARY = re.compile(r"/include/(?:[\w-]+/)?c\+\+/|/ziglang/lib/|/lib/clang/")
_SUFFIXES = {
    "pointer_type": "*",
    "reference_type": "&",
    "const_type": " const",
    "volatile_type": " volatile",
    "restrict_type": "",
    "typedef": "",
}
_MAX_TYPE_DEPTH = 64


class DebugInfo:
    def __init__(self, metadata: Mapping[str, str]) -> None:
        self._nodes = {name[1:]: it.removeprefix("distinct ")[1:] for name, it in metadata.items()}
        self._files: dict[str, tuple[str, bool]] = {}
        self._locations: dict[str, Location | None] = {}
        unit = next(filter(None, map(_UNIT.match, self._nodes.values())), None)
        self._directory = self._path_parts(unit[1])[1] if unit else ""

    def is_left_to_unroll(self, loop: str) -> bool:
        properties = re.findall(r"!(\d+)", self._nodes.get(loop, ""))
        return any(self._nodes.get(each) == UNROLL_LATER[1:] for each in properties)

    def location(self, node: str) -> Location | None:
        """The innermost line of the user's own code, among the calls that were inlined here."""
        passed = []
        found = None
        while node and node not in self._locations:
            passed.append(node)
            self._locations[node] = None
            if not (match := _LOCATION.match(self._nodes.get(node, ""))):
                break
            line, scope, node = match.groups("")
            file, is_users = self._file_of(scope)
            if line != "0" and (is_users or not node):
                found = Location(file, int(line))
                break
        else:
            found = self._locations.get(node)
        for each in passed:
            self._locations[each] = found
        return found

    def function_location(self, node: str) -> Location | None:
        line = _LINE_FIELD.search(self._nodes.get(node, ""))
        return Location(self._file_of(node)[0], int(line[1])) if line else None

    def parameter_types(self, kernel: str) -> list[str]:
        """As a demangler would write them. Line tables alone have none."""
        types = self._nodes.get(self._type_of(self._type_of(kernel)), "")
        return [self._spelling(node) for node in re.findall(r"!(\d+)", types)]

    def _type_of(self, node: str) -> str:
        field = _TYPE_FIELD.search(self._nodes.get(node, ""))
        return field[1] if field else ""

    def _spelling(self, node: str) -> str:
        suffix = ""
        for _ in range(_MAX_TYPE_DEPTH):
            tag = _TAG_FIELD.search(self._nodes.get(node, ""))
            base = self._type_of(node)
            # A typedef of a struct is often its only name.
            if not tag or tag[1] not in _SUFFIXES or (tag[1] == "typedef" and self._is_bare(base)):
                break
            suffix, node = _SUFFIXES[tag[1]] + suffix, base
        return (self.name(node) or "void") + suffix.removesuffix(" const")

    def _is_bare(self, node: str) -> bool:
        return self._nodes.get(node, "").startswith("DICompositeType") and not self.name(node)

    def name(self, node: str) -> str:
        name = _NAME_FIELD.search(self._nodes.get(node, ""))
        return os.fsdecode(unescape(name[1])) if name else ""

    def _file_of(self, scope: str) -> tuple[str, bool]:
        """The file of a scope, and whether it is the user's."""
        if scope not in self._files:
            field = _FILE_FIELD.search(self._nodes.get(scope, ""))
            self._files[scope] = self._file(field[1]) if field else ("", False)
        return self._files[scope]

    def _file(self, node: str) -> tuple[str, bool]:
        if node not in self._files:
            name, directory = self._path_parts(node)
            path = os.path.normpath(os.path.join(directory, name))
            is_library = path.startswith(f"{INCLUDE_DIR}{os.sep}") or _STANDARD_LIBRARY.search(path)
            self._files[node] = (name if directory == self._directory else path, not is_library)
        return self._files[node]

    def _path_parts(self, node: str) -> tuple[str, str]:
        match = _FILE.match(self._nodes.get(node, ""))
        if not match:
            return "", ""
        return os.fsdecode(unescape(match[1])), os.fsdecode(unescape(match[2]))
