"""Builds lark parsers, and keeps their tables between runs."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import lark
from lark import Lark, Transformer
from lark.grammar import Rule
from lark.lexer import TerminalDef

from coclpy.support import cache


def load_grammar(beside: str, rules: Transformer[Any, Any]) -> Lark:
    """The parser of the grammar.lark next to the module file `beside`."""
    path = Path(beside).with_name("grammar.lark")
    grammar = path.read_text(encoding="utf-8")

    # lark's own cache is a pickle. These are the tables that its stand-alone parsers hold.
    def tables() -> bytes:
        parser = Lark(grammar, parser="lalr", lexer="basic")
        return json.dumps(parser.memo_serialize([TerminalDef, Rule]), default=list).encode()

    stored = cache.remembered(str(path), cache.make_key(grammar, lark.__version__), tables)
    data, memo = json.loads(stored, object_pairs_hook=_with_number_keys)
    parser: Lark = Lark._load_from_dict(data, memo, transformer=rules)  # type: ignore[no-untyped-call]
    return parser


def _with_number_keys(pairs: list[tuple[str, object]]) -> dict[str | int, object]:
    return {int(key) if key.isdecimal() else key: value for key, value in pairs}
