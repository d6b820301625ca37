"""Reads the text that LLVM prints into our IR.

Only what is visible from outside the module, and what that uses, is read. A function that cannot be
read gets a body that calls `__coclpy_unsupported_<words>`, so only its own kernels are refused.

Besides the operations listed in nodes.py, these appear until `legalise` has run:

    freeze          value
    extractvalue    aggregate, constant path
    insertvalue     aggregate, value, constant path
    insertelement   vector, value, index
    shufflevector   vector, vector, constant mask
    buildvector     the members of any aggregate
    call            of llvm.memcpy, memmove or memset: `align` is the target's, `size` the source's
"""

from __future__ import annotations

import math
import re
import struct
from collections import deque

from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import Argument, Block, Function, Global, Module, Undefined, Value
from coclpy.compiler.ir.types import PTR, VOID, Space
from coclpy.compiler.llvm.outline import (
    FLUSHES_MARK,
    FUSES_MARK,
    HOST_MAY_WRITE,
    RESTRICT_MARK,
    SYMBOL,
    Outline,
    plain_name,
)
from coclpy.compiler.llvm.reader.body import BodyReader
from coclpy.compiler.llvm.reader.constants import Initialiser
from coclpy.compiler.llvm.reader.metadata import DebugInfo
from coclpy.compiler.llvm.reader.names import name_function, variable_name
from coclpy.compiler.llvm.reader.syntax import (
    Header,
    LineReader,
    Operand,
    Parameter,
    Unreadable,
    alignment,
)
from coclpy.support.errors import CompileError, Location

_STRING_OR_RECORD = re.compile(
    r' c"[^"]*"|%(?:"(?:struct|class|union)\.[^"\n]*"|(?:struct|class|union)\.[-\w.$]+)'
)
_VARIABLE_TRAILER = re.compile(
    r', (?:align (\d+)|comdat(?:\(.*\))?|section "[^"]*"|![\w.]+ !\d+|no_sanitize\w+)(?: #\d+)?'
)
_HEADER_TRAILER = re.compile(r"\)(?: (?:comdat\([^()]*\)|[^ ()]+))*$")
_ANNOTATION = re.compile(rf"({SYMBOL})(?: to ptr\))?, ptr [^@]*({SYMBOL})")
_MIN_BLOCKS = re.compile(r'"nvvm\.minctasm"="(\d{1,9})"')
_MAX_THREADS = re.compile(r'"nvvm\.maxntid"="(\d+(?:,\d+)*)"')
_FLAGS_OF_ALL = {FLUSHES_MARK: "ftz", FUSES_MARK: "contract"}
_HIDDEN = ("internal", "private", "external", "appending")
_SPACES = {"addrspace(3)": Space.SHARED, "addrspace(4)": Space.CONSTANT}
# How text that is not LLVM's shows itself: an unknown name, a missing operand, a bad number.
_MALFORMED = (LookupError, ValueError, OverflowError, RecursionError, StopIteration, struct.error)


def parse_module(text: str) -> Module:
    try:
        return _ModuleReader(Outline(text)).read()
    except (Unreadable, *_MALFORMED) as error:
        raise CompileError(f"cannot read the LLVM IR: {_describe(error)}") from error


def _describe(error: BaseException) -> str:
    return str(error) if isinstance(error, Unreadable) else "malformed LLVM IR"


def _argument(parameter: Parameter) -> Argument:
    attributes = parameter.attributes
    name = plain_name(parameter.name).partition(".")[0] if parameter.name else ""
    by_value = next((each for each in attributes if not isinstance(each, str)), None)
    return Argument(
        parameter.type,
        by_value=by_value,
        align=alignment(attributes),
        is_restrict=not by_value and ("noalias" in attributes or RESTRICT_MARK in attributes),
        name="" if name.isdigit() else name,
    )


class _ModuleReader:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._debug = DebugInfo(outline.metadata)
        # Names that hold no commas or numbers, and that no value can have.
        self._records = {name: f"%struct.{number}" for number, name in enumerate(outline.types)}
        self._lines = LineReader(
            {self._shortened(name): self._shortened(it) for name, it in outline.types.items()}
        )
        self._functions = {each.name: each for each in outline.functions.values()}
        self._variables = {each.name: each for each in outline.variables.values()}
        self._module = Module()
        self._aliases: dict[str, Global | Function] = {}
        self._unread: deque[tuple[Function, dict[str, Value]]] = deque()
        definitions = {name: each.definition for name, each in self._variables.items()}
        self._managed = {
            plain_name(variable)
            for variable, note in _ANNOTATION.findall(
                definitions.get("llvm.global.annotations", "")
            )
            if 'c"coclpy_managed\\00"' in definitions.get(plain_name(note), "")
        }

    def read(self) -> Module:
        for name, variable in list(self._variables.items()):
            if variable.linkage not in _HIDDEN or name in self._managed:
                self._lookup(name)
        for name, function in self._functions.items():
            if function.body and function.linkage not in _HIDDEN:
                self._lookup(name)
        while self._unread:
            self._read_body(*self._unread.popleft())
        return self._module

    def _shortened(self, text: str) -> str:
        return _STRING_OR_RECORD.sub(lambda found: self._records.get(found[0], found[0]), text)

    def _lookup(self, name: str) -> Global | Function:
        known = self._module.globals.get(name) or self._module.functions.get(name)
        if known := known or self._aliases.get(name):
            return known
        return self._declare(name) if name in self._functions else self._read_variable(name)

    def _declare(self, name: str) -> Function:
        text = self._functions[name]
        header: Header = self._lines.parse(_HEADER_TRAILER.sub(")", self._shortened(text.header)))
        attributes = " ".join(self._outline.attributes(text))
        function = Function(name=name, return_type=header.return_type, is_kernel=text.is_kernel)
        function.arguments = [_argument(each) for each in header.parameters]
        if bound := _MAX_THREADS.search(attributes):
            function.max_threads = min(math.prod(map(int, bound[1].split(","))), 1024) or 1024
        if bound := _MIN_BLOCKS.search(attributes):
            function.min_blocks = int(bound[1])
        subprogram = text.debug_node.removeprefix("!")
        function.location = self._debug.function_location(subprogram)
        types = self._debug.parameter_types(subprogram)
        name_function(function, self._debug.name(subprogram), types)
        self._module.functions[name] = function
        if text.body:
            names = (each.name for each in header.parameters)
            arguments: dict[str, Value] = dict(zip(names, function.arguments, strict=True))
            self._unread.append((function, arguments))
        return function

    def _read_body(self, function: Function, arguments: dict[str, Value]) -> None:
        text = self._functions[function.name]
        reader = BodyReader(function, arguments, self._lines, self._debug, self._lookup)
        try:
            reader.read(self._shortened("\n".join(text.body)))
        except (Unreadable, *_MALFORMED) as error:
            _refuse(function, _describe(error), reader.location)
        attributes = self._outline.attributes(text)
        if flags := {flag for word, flag in _FLAGS_OF_ALL.items() if word in attributes}:
            for instruction in function.instructions():
                instruction.flags |= flags

    def _read_variable(self, name: str) -> Global | Function:
        text = self._variables[name]
        words, definition = text.words, self._shortened(text.definition)
        if definition.startswith("alias"):
            # Removed, so that a cycle of aliases ends.
            del self._variables[name]
            self._aliases[name] = self._lookup(plain_name(re.findall(SYMBOL, definition)[-1]))
            return self._aliases[name]
        # Only a string can hold text that looks like a trailer.
        strings = list(re.finditer(r' c"[^"]*"', definition))
        trailers = list(_VARIABLE_TRAILER.finditer(definition, strings[-1].end() if strings else 0))
        value: Operand = self._lines.parse(definition[: trailers[0].start() if trailers else None])
        is_immutable = definition.startswith("constant") and HOST_MAY_WRITE not in words
        variable = self._module.globals[name] = Global(
            PTR,
            next((_SPACES[word] for word in words if word in _SPACES), Space.GLOBAL),
            value.type.size,
            next((int(each[1]) for each in trailers if each[1]), value.type.align),
            is_defined=text.is_defined,
            is_immutable=is_immutable,
            is_managed=name in self._managed,
            source_name=variable_name(name),
            name=name,
        )
        try:
            Initialiser(variable, self._lookup).write(value)
        except Unreadable:
            del self._module.globals[name]
            raise
        return variable


def _refuse(function: Function, construct: str, location: Location | None) -> None:
    function.blocks = [Block()]
    builder = Builder(function, function.blocks[0], location)
    builder.call("__coclpy_unsupported_" + re.sub(r"\W+", "_", construct), VOID)
    results = [] if function.return_type == VOID else [Undefined(function.return_type)]
    builder.emit("ret", VOID, *results)
