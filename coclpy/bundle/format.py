"""The bytes of a bundle, as programs embed them. docs/bundle-format.md describes the layout.

runtime/src/launch/bundle.cpp is the other reader. New facts go in sections of their own; a change
to an existing record needs a new `VERSION`.
"""

from __future__ import annotations

import base64
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from coclpy.bundle.manifest import (
    ArgumentKind,
    Bundle,
    Form,
    FormKind,
    Independence,
    Kernel,
    KernelArgument,
    Parameter,
    Relocation,
    Variable,
)
from coclpy.support.errors import CoclpyError

VERSION = 2

_HEADER = re.compile(rb"coclpy-bundle (\d{1,9}) (\d{1,18})[ \n]")
_NUMBER = re.compile(rb"(-?\d{1,18}) ")
_DAMAGED = "the bundle is damaged; rebuild it"
_ARGUMENT_KINDS = tuple(ArgumentKind)
_FORM_KINDS = tuple(FormKind)
# Twice DEFLATE's window: little is lost by starting afresh, and a launch unpacks little to spare.
_SOURCE_SECTION_BYTES = 64 << 10

_Item = TypeVar("_Item")


class BundleError(CoclpyError):
    """The bytes are not a bundle that this release can read."""


def dump_bundle(bundle: Bundle) -> bytes:
    """Serialise `bundle`, as one line of ASCII, which survives being handled as PTX text."""
    unwaiting = [(n, it.takes_addresses) for n, it in enumerate(bundle.kernels) if not it.may_wait]
    atomic = [n for n, it in enumerate(bundle.kernels) if it.has_system_atomics]
    sections = [
        *(_section("Source", run, _text) for run in _runs_of(bundle.chunks)),
        _section("Variables", bundle.variables, _variable),
        _section("Kernels", bundle.kernels, _kernel),
        _section("unwaiting", unwaiting, lambda fields: _numbers(*fields)),
        *([_section("systemwide", atomic, _numbers)] if atomic else []),
        _section("Probe", bundle.native_probe, _numbers),
        _section("Architecture", [bundle.architecture], _numbers),
    ]
    body = b"".join(sections)
    body = _numbers(zlib.adler32(body)) + body
    return b"coclpy-bundle %d %d %b" % (VERSION, len(body), body)


def load_bundle(data: bytes) -> Bundle:
    """Read the bundle at the start of `data`."""
    header = _HEADER.match(data)
    if not header:
        raise BundleError("not a coclpy bundle")
    version, size = int(header[1]), int(header[2])
    if not 1 <= version <= VERSION:
        raise BundleError(
            f"the bundle has format version {version}, and this coclpy reads up to version "
            f"{VERSION}; rebuild it"
        )
    body = data[header.end() : header.end() + size]
    if len(body) < size:
        raise BundleError("the bundle is cut short; copy or build it again")
    return _Reader(body).bundle(version)


def _runs_of(chunks: Sequence[str]) -> Iterator[Sequence[str]]:
    start = size = 0
    for end, chunk in enumerate(chunks, 1):
        size += len(chunk)
        if size >= _SOURCE_SECTION_BYTES or end == len(chunks):
            yield chunks[start:end]
            start, size = end, 0


def _section(tag: str, items: Sequence[_Item], dump: Callable[[_Item], bytes]) -> bytes:
    compressed = zlib.compress(_sequence(items, dump), wbits=-zlib.MAX_WBITS)
    return _text(tag) + _numbers(len(items)) + _text(base64.b64encode(compressed).decode())


def _numbers(*values: int) -> bytes:
    return b"".join(b"%d " % value for value in values)


def _text(text: str) -> bytes:
    encoded = text.encode(errors="surrogateescape")
    return _numbers(len(encoded)) + encoded


def _sequence(items: Sequence[_Item], dump: Callable[[_Item], bytes]) -> bytes:
    return _numbers(len(items)) + b"".join(map(dump, items))


def _variable(variable: Variable) -> bytes:
    return (
        _text(variable.symbol)
        + _numbers(variable.size, variable.align, variable.is_managed)
        + _text(variable.initial.hex())
        + _sequence(variable.relocations, lambda r: _numbers(r.offset, r.target, r.addend))
    )


def _kernel(kernel: Kernel) -> bytes:
    return (
        _text(kernel.symbol)
        + _text(kernel.name)
        + _text(kernel.error)
        + _numbers(kernel.static_shared_bytes, kernel.max_threads, kernel.max_registers)
        + _numbers(kernel.uses_f64, kernel.follows_pointers)
        + _sequence(kernel.parameters, _parameter)
        + _sequence(kernel.forms, _form)
    )


def _parameter(parameter: Parameter) -> bytes:
    return _text(parameter.name) + _numbers(parameter.offset, parameter.size, parameter.is_pointer)


def _form(form: Form) -> bytes:
    return (
        _numbers(_FORM_KINDS.index(form.kind))
        + _text(form.entry)
        + _numbers(form.local_bytes, form.local_bytes_per_thread, form.scratch_bytes_per_thread)
        + _numbers(form.splittable, form.independence)
        + _sequence(form.chunks, _numbers)
        + _sequence(form.arguments, lambda a: _numbers(_ARGUMENT_KINDS.index(a.kind), a.index))
    )


def _require(condition: bool) -> None:
    if not condition:
        raise BundleError(_DAMAGED)


def _decompress(digits: str) -> bytes:
    try:
        return zlib.decompress(base64.b64decode(digits, validate=True), -zlib.MAX_WBITS)
    except (ValueError, zlib.error) as error:
        raise BundleError(_DAMAGED) from error


class _Reader:
    """Reads fields in stored order, which is the order in which Python evaluates arguments."""

    def __init__(self, body: bytes) -> None:
        self._body = body
        self._position = 0
        self._chunks: list[str] = []
        self._variables: list[Variable] = []
        self._kernels: list[Kernel] = []
        self._probe: list[int] = []
        self._architecture = 0

    def bundle(self, version: int) -> Bundle:
        if version == 1:
            self._read_lists("Source", "Variables", "Kernels", "Probe")
        else:
            self._read_sections()
        for variable in self._variables:
            _require(all(r.target < len(self._variables) for r in variable.relocations))
        lists = tuple(self._kernels), tuple(self._variables), tuple(self._chunks)
        return Bundle(*lists, tuple(self._probe), self._architecture)

    def _read_sections(self) -> None:
        _require(self._number() == zlib.adler32(self._body[self._position :]))
        sections = []
        while self._position < len(self._body):
            sections.append((self._text(), self._number(), self._text()))
        for tag, count, digits in sections:
            if tag in ("unwaiting", "systemwide") or not re.match("[a-z]", tag):
                self._body, self._position = _decompress(digits), 0
                _require(self._number() == count)
                self._position = 0
                self._read_lists(tag)

    def _read_lists(self, *tags: str) -> None:
        for tag in tags:
            match tag:
                case "Source":
                    self._chunks += self._sequence(self._text)
                case "Variables":
                    self._variables += self._sequence(self._variable)
                case "Kernels":
                    self._kernels += self._sequence(self._kernel)
                case "unwaiting":
                    self._sequence(self._unwaiting_kernel)
                case "systemwide":
                    self._sequence(self._systemwide_kernel)
                case "Probe":
                    self._probe += self._chunk_list()
                case "Architecture":
                    self._architecture = max(self._sequence(lambda: self._number(10000)), default=0)
                case _:
                    raise BundleError(f"the bundle's section {tag!r} needs a later coclpy")
        _require(self._position == len(self._body))

    def _signed(self) -> int:
        match = _NUMBER.match(self._body, self._position)
        _require(match is not None)
        assert match
        self._position = match.end()
        return int(match[1])

    def _number(self, limit: int = 1 << 48) -> int:
        value = self._signed()
        _require(0 <= value < limit)
        return value

    def _flag(self) -> bool:
        return bool(self._number(2))

    def _text(self) -> str:
        size = self._number()
        start, self._position = self._position, self._position + size
        _require(self._position <= len(self._body))
        return self._body[start : self._position].decode(errors="surrogateescape")

    def _sequence(self, read: Callable[[], _Item]) -> tuple[_Item, ...]:
        return tuple(read() for _ in range(self._number()))

    def _chunk_list(self) -> tuple[int, ...]:
        return self._sequence(lambda: self._number(len(self._chunks)))

    def _variable(self) -> Variable:
        symbol, size, align, is_managed = self._text(), self._number(), self._number(), self._flag()
        digits = self._text()
        _require(len(digits) % 2 == 0 and len(digits) <= 2 * size)
        _require(re.fullmatch("[0-9a-f]*", digits) is not None)
        relocations = self._sequence(
            lambda: Relocation(self._number(size - 7), self._number(), self._signed())
        )
        return Variable(symbol, size, align, bytes.fromhex(digits), relocations, is_managed)

    def _unwaiting_kernel(self) -> None:
        kernels, number = self._kernels, self._number(len(self._kernels))
        kernels[number] = replace(kernels[number], may_wait=False, takes_addresses=self._flag())

    def _systemwide_kernel(self) -> None:
        kernels, number = self._kernels, self._number(len(self._kernels))
        kernels[number] = replace(kernels[number], has_system_atomics=True)

    def _kernel(self) -> Kernel:
        symbol, name, error = self._text(), self._text(), self._text()
        shared, threads, registers = self._number(), self._number(), self._number()
        uses_f64, follows = self._flag(), self._flag()
        parameters = self._sequence(
            lambda: Parameter(self._text(), self._number(), self._number(), self._flag())
        )
        forms = self._sequence(lambda: self._form(parameters))
        return Kernel(
            symbol, name, parameters, forms, shared, threads, uses_f64, follows, error, registers
        )

    def _form(self, parameters: tuple[Parameter, ...]) -> Form:
        return Form(
            kind=_FORM_KINDS[self._number(len(_FORM_KINDS))],
            entry=self._text(),
            local_bytes=self._number(),
            local_bytes_per_thread=self._number(),
            scratch_bytes_per_thread=self._number(),
            splittable=self._flag(),
            independence=Independence(self._number(len(Independence))),
            chunks=self._chunk_list(),
            arguments=self._sequence(lambda: self._argument(parameters)),
        )

    def _argument(self, parameters: tuple[Parameter, ...]) -> KernelArgument:
        kind = _ARGUMENT_KINDS[self._number(len(_ARGUMENT_KINDS))]
        if kind in (ArgumentKind.VALUE, ArgumentKind.POINTER):
            return KernelArgument(kind, self._number(len(parameters)))
        if kind is ArgumentKind.VARIABLE:
            return KernelArgument(kind, self._number(len(self._variables)))
        index = self._number()
        if kind is ArgumentKind.PIECE:
            _require(any(0 <= index - each.offset < each.size for each in parameters))
        return KernelArgument(kind, index)
