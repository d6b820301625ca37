"""Makes one bundle of PTX, relocatable modules, objects and bundles."""

from __future__ import annotations

import base64
import binascii
import os
import zlib
from collections.abc import Sequence

from coclpy.bundle.format import dump_bundle, load_bundle
from coclpy.bundle.merge import merge_bundles
from coclpy.nvcc.device_link import RELOCATABLE_FORMAT, unlinked_modules
from coclpy.nvcc.translation import translate
from coclpy.rtc.answers import Answer, BadInputError
from coclpy.support.errors import CompileError

_RELOCATABLE = b"coclpy-relocatable "
_THIS_RELEASE = b"%s%d " % (_RELOCATABLE, RELOCATABLE_FORMAT)


def as_relocatable(module: str) -> bytes:
    """LLVM text as one line, which programs can pass around as if it were PTX."""
    return _THIS_RELEASE + base64.b64encode(zlib.compress(module.encode(), 1))


def link_inputs(arguments: Sequence[bytes]) -> Answer:
    """`arguments` are each input's name and then its contents."""
    modules, bundles = list[str](), list[bytes]()
    for name, data in zip(map(os.fsdecode, arguments[::2]), arguments[1::2], strict=True):
        if data.startswith(b"coclpy-bundle "):
            bundles.append(data.rstrip(b"\0"))
        else:
            modules += _modules_in(name, data)
    if modules or not bundles:
        translated = translate(modules)
        if translated.messages:
            raise CompileError(translated.messages.replace("warning: ", "error: "))
        bundles.append(translated.data)
    return Answer(
        [dump_bundle(merge_bundles(map(load_bundle, bundles))) if bundles[1:] else bundles[0]]
    )


def _modules_in(name: str, data: bytes) -> list[str]:
    if data.startswith(_RELOCATABLE):
        if not data.startswith(_THIS_RELEASE):
            raise BadInputError(f"{name} was compiled by another release of coclpy")
        try:
            return [zlib.decompress(base64.b64decode(data[len(_THIS_RELEASE) :])).decode()]
        except (binascii.Error, zlib.error) as error:
            raise BadInputError(f"{name} is damaged; compile it again") from error
    if found := unlinked_modules([(name, data)]):
        return list(found.values())
    if os.path.basename(name) == "libcudadevrt.a":
        return []  # What it holds for NVIDIA is in our headers.
    if b"\0" in data.rstrip(b"\0"):
        raise BadInputError(f"{name} is neither PTX nor device code from coclpy")
    from coclpy.compiler.llvm.optimise import reprinted
    from coclpy.compiler.ptx_module.writer import DATA_LAYOUT, TRIPLE, ptx_as_llvm

    text = data.rstrip(b"\0").decode("utf-8-sig", errors="replace")
    return [reprinted(ptx_as_llvm(text, name), TRIPLE, DATA_LAYOUT)]
