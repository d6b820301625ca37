"""The nodes of LLVM's debug metadata as fields, each read when it is asked for."""

from __future__ import annotations

import re
from collections.abc import Mapping

_FIELD = re.compile(r'(\w+): (?:"([^"]*)"|([^,)]+))')
_ESCAPE = re.compile(rb"\\(\\|[0-9A-Fa-f]{2})")


def unescape(text: str) -> bytes:
    """The bytes that the inside of a quoted LLVM string stands for."""
    return _ESCAPE.sub(
        lambda match: b"\\" if match[1] == b"\\" else bytes([int(match[1], 16)]), text.encode()
    )


class Node(dict[str, str]):
    """A node's fields. One that is absent, or `null`, reads as an empty string."""

    def __missing__(self, key: str) -> str:
        return ""

    @property
    def tag(self) -> str:
        return self["tag"].removeprefix("DW_TAG_")

    def bytes_of(self, key: str) -> int:
        return int(self[key] or 0) // 8


class DebugNodes:
    def __init__(self, metadata: Mapping[str, str]) -> None:
        self._metadata = metadata

    def node(self, reference: str) -> Node:
        kind, _, rest = self._metadata.get(reference, "").partition("(")
        node = Node(kind=kind.rpartition("!")[2])
        for key, quoted, plain in _FIELD.findall(rest):
            if plain != "null":
                node[key] = plain or unescape(quoted).decode(errors="replace")
        return node

    def items(self, reference: str) -> list[str]:
        """The members of a list. Any other node has none."""
        text = self._metadata.get(reference, "").removeprefix("distinct ")
        return text[2:-1].split(", ") if text.startswith("!{") and text != "!{}" else []
