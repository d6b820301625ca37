"""Links device code across sources, for `-rdc`.

A relocatable object holds its device IR, and calls `__cudaRegisterLinkedBinary__nv_<id>` when it
loads. The device link translates all the IR as one program, and defines those functions.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Mapping

from coclpy.native.host_compiler import compile_text
from coclpy.nvcc.elf import replace_section
from coclpy.nvcc.request import Request
from coclpy.nvcc.translation import translate
from coclpy.support import cache
from coclpy.support.cache import Entry
from coclpy.support.errors import CoclpyError

# Raise it when the IR of our headers changes its meaning, which it may with any release.
RELOCATABLE_FORMAT = 2
_MODULE = re.compile(rb"\0coclpy relocatable module (\d{1,9}) ([0-9a-f]+) (\d{1,18})\n")
_LINKED = re.compile(rb"\0coclpy linked modules ([0-9a-f ]*)\n")
_REGISTER = re.compile(rb"__cudaRegisterLinkedBinary__nv_([0-9a-f]+)\0")

_REGISTRATION = """
__attribute__((section(".nv_fatbin"), aligned(8))) static const char bundle[1] = {1};
static const struct { int magic, version; const void *bundle, *unused; } wrapper =
    {0x466243b1, 1, bundle, 0};

void **__cudaRegisterFatBinary(const void *);

static void **handle(void) {
  static void **registered;
  return registered ? registered : (registered = __cudaRegisterFatBinary(&wrapper));
}
"""
_ENTRY = """
__attribute__((visibility("hidden"))) void __cudaRegisterLinkedBinary__nv_%s(
    void (*register_symbols)(void **), void *wrapper, void *id, void *callback) {
  register_symbols(handle());
}
"""


def embed_module(host_object: bytes, module: str) -> bytes:
    """A relocatable object: the host side, holding the device side's IR."""
    found = _REGISTER.search(host_object)
    name = cache.make_key(host_object, module.encode())
    if found:
        # Clang derives the name from the file's path alone, which two objects may share.
        name = name[: len(found[1])]
        host_object = host_object.replace(b"__nv_" + found[1], b"__nv_" + name.encode())
    packed = zlib.compress(module.encode(), 1)
    record = (
        f"\0coclpy relocatable module {RELOCATABLE_FORMAT} {name} {len(packed)}\n".encode() + packed
    )
    return replace_section(host_object, "__nv_relfatbin", record)


def unlinked_modules(files: Iterable[tuple[str, bytes]]) -> dict[str, str]:
    """The IR in named objects and archives, by module, that no device link among them covers."""
    modules: dict[str, tuple[str, re.Match[bytes]]] = {}
    linked: set[str] = set()
    for path, data in files:
        modules.update({found[2].decode(): (path, found) for found in _MODULE.finditer(data)})
        linked.update(*(names.decode().split() for names in _LINKED.findall(data)))
    return {name: _unpack(*place) for name, place in modules.items() if name not in linked}


def link_modules(modules: Mapping[str, str], request: Request) -> Entry:
    """The object that registers `modules` as one bundle."""
    names = f'"\\0coclpy linked modules {" ".join(modules)}\\n"'
    text = f"__attribute__((used)) static const char names[] = {names};\n"
    if not modules:
        return Entry(compile_text(text, request.host_compiler))
    bundle = translate(list(modules.values()), request.dump_dir, request.line_directives)
    text += _REGISTRATION + "".join(_ENTRY % name for name in modules)
    registration = compile_text(text, request.host_compiler)
    return bundle._replace(data=replace_section(registration, ".nv_fatbin", bundle.data))


def _unpack(path: str, header: re.Match[bytes]) -> str:
    if int(header[1]) != RELOCATABLE_FORMAT:
        raise CoclpyError(f"{path} was compiled by another release of coclpy; compile it again")
    try:
        return zlib.decompress(header.string[header.end() :][: int(header[3])]).decode()
    except (zlib.error, UnicodeError) as error:
        raise CoclpyError(f"the device code in {path} is damaged; compile it again") from error
