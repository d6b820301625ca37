"""Recovers the names and declarations that the source had, from symbols and value names."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from coclpy.compiler.ir.nodes import Function

_CXX_LIBRARIES = ("libstdc++.so.6", "libc++abi.so.1", "libc++abi.dylib")
_TEMPORARY = re.compile(
    r"(?:|add|sub|mul|div|rem|shl|shr|and|or|xor|not|neg|fneg|inc|dec|cmp|conv|call|cond|tobool"
    r"|lnot|land|lor|idx|idxprom|arrayidx|arraydecay|arrayinit|arrayctor|incdec|retval|ref|agg|bf"
    r"|spec|indvars|storemerge|storedv|loadedv|frombool|this|switch|cleanup|coerce|invariant|niter"
    r"|xtraiter|unroll_iter|lcmp|prol|epil|exitcond|wide|smax|smin|umax|umin|narrow|scevgep|brmerge"
    r"|reass|factor|vtable|vfn|vecext|vecins|vecinit|gep|sext|zext|trunc|isnull|asmresult)\d*"
)
_BRACKETS_OR_SEPARATORS = re.compile(r"operator(?:\(\)|\[\]|[-<=>]+)|->|[][<>(){}, ]|::")
_TRAILING_QUALIFIERS = re.compile(r"(.*?)((?: const| volatile)*)((?:[*&](?: \w+)*)*)", re.DOTALL)


def value_name(token: str) -> str:
    """The source's name in `%sum.0.lcssa`, or nothing for a name that clang made up."""
    return _source_stem(token[1:].partition(".")[0])


@lru_cache(maxsize=1 << 14)
def _source_stem(stem: str) -> str:
    return stem if stem.isidentifier() and not _TEMPORARY.fullmatch(stem) else ""


@cache
def _cxx_library() -> ctypes.CDLL | None:
    for name in _CXX_LIBRARIES:
        try:
            library = ctypes.CDLL(name)
        except OSError:
            continue
        library.__cxa_demangle.restype = ctypes.c_void_p
        return library
    return None


def demangle(symbol: str) -> str:
    """The C++ declaration behind a symbol, or nothing if it is not mangled or too deep to read."""
    library = _cxx_library()
    if not library or not symbol.startswith("_Z"):
        return ""
    mangled = re.sub(r"\..*|__(?:static|intern)__\w+$", "", symbol).encode(errors="replace")
    address = library.__cxa_demangle(mangled, None, None, None)
    if not address:
        return ""
    text = ctypes.string_at(address).decode(errors="replace")
    library.free(ctypes.c_void_p(address))
    return text


def _outermost(text: str, separator: str) -> Iterator[int]:
    """Where `separator` stands outside all brackets."""
    open_brackets: list[str] = []
    for match in _BRACKETS_OR_SEPARATORS.finditer(text):
        token = match[0]
        if token == separator and not open_brackets:
            yield match.start()
        # Inside round brackets, an angle bracket may be a comparison.
        if token in ("(", "[", "{") or (token == "<" and "(" not in open_brackets):
            open_brackets.append(token)
        elif token in (")", "]", "}") or (token == ">" and "(" not in open_brackets):
            del open_brackets[-1:]


def _split(text: str, separator: str) -> list[str]:
    cuts = [-len(separator), *_outermost(text, separator), len(text)]
    return [text[a + len(separator) : b].strip() for a, b in pairwise(cuts)]


def _as_usually_written(type_: str) -> str:
    """`float const*` as `const float *`."""
    match = _TRAILING_QUALIFIERS.fullmatch(type_)
    assert match
    base, qualifiers, stars = match.groups()
    return f"{qualifiers} {base} {stars}".strip()


def name_function(function: Function, debug_name: str, types: Sequence[str] = ()) -> None:
    """Fill in `source_name`, `signature` and the `source_type` of each argument.

    The name and the types from debug information serve where the symbol is not mangled.
    """
    declaration = demangle(function.name)
    opening = max(_outermost(declaration, "("), default=0)
    function.source_name = debug_name or function.name
    if opening:
        function.source_name = _split(declaration[:opening], " ")[-1]
        types = _split(declaration[opening + 1 : declaration.rfind(")")], ",")
    if len(types) == len(function.arguments):
        for argument, type_ in zip(function.arguments, types, strict=True):
            argument.source_type = _as_usually_written(type_)
    if not function.is_kernel and declaration:
        function.signature = declaration
        return
    parameters = ", ".join(
        f"{each.source_type} {each.name}".replace("* ", "*").strip() for each in function.arguments
    )
    function.signature = f"{'void ' * function.is_kernel}{function.source_name}({parameters})"


def variable_name(symbol: str) -> str:
    """A variable's name, with its namespaces but without the function that holds it."""
    if symbol.startswith("__const."):
        return symbol.split(".")[2] if symbol.count(".") > 1 else ""
    if symbol.startswith("_ZZ"):
        return _split(demangle(symbol), "::")[-1]
    return demangle(symbol) or symbol.partition(".")[0]
