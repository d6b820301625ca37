"""Builds lark parsers, and keeps their tables between runs."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from lark import Lark, Transformer

from coclpy.cache import lasting_build_dir


def load_grammar(beside: str, rules: Transformer[Any, Any]) -> Lark:
    """The parser of the grammar.lark next to the module file `beside`."""
    path = Path(beside).with_name("grammar.lark")
    # The tables are a pickle, so they stay out of lark's default, the shared temporary folder.
    folder = lasting_build_dir()
    tables = folder and str(folder / f"{path.parent.name}-grammar.{sys.implementation.cache_tag}")
    grammar = path.read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=rules, cache=tables or False)
