"""What `-cuda` writes: C++ that the host's compiler turns into the source's object.

Clang compiles the host side itself, so the text is that side's assembly, with the bundle in it.
"""

from __future__ import annotations

import dataclasses
import os
import re

from coclpy.compiler.frontend.sources import Source, c_string
from coclpy.nvcc.elf import ElfObject
from coclpy.nvcc.objects import compile_host_ir, compile_objects, host_ir
from coclpy.nvcc.request import Input, Language, Request
from coclpy.support.cache import Entry
from coclpy.support.errors import CoclpyError

_PLACEHOLDER = re.compile(r'(\.section\s+"?\.nv_fatbin\b.*?:\n\s*)\.asci[iz][^\n]*', re.DOTALL)
_TEMPLATE_KERNEL = re.compile(rb"^define linkonce_odr (.*__device_stub__.*) comdat", re.MULTILINE)


def host_source(source: Input, request: Request) -> Entry:
    if source.language is not Language.CUDA or request.options.relocatable:
        raise CoclpyError(f"{source.path}: -cuda takes CUDA sources without -rdc; use -c instead")
    # The host's compiler may be asked for a library, and numbers the files for its debugger itself.
    request = dataclasses.replace(request, host_flags=[*request.host_flags, "-fPIC", "-g0"])
    (compiled,) = compile_objects([source], request)
    module = host_ir(Source.read(source.path), request).data
    if request.separate_template_kernels:
        module = _TEMPLATE_KERNEL.sub(rb"define internal \1", module)
    assembly = os.fsdecode(compile_host_ir(module, request, "-S", "-fno-addrsig"))
    bundle = c_string(ElfObject(compiled.data).section(".nv_fatbin").decode())
    assembly = _PLACEHOLDER.sub(lambda found: f"{found[1]}.asciz {bundle}", assembly)
    lines = "\n".join(c_string(f"{line}\n") for line in assembly.split("\n"))
    return compiled._replace(data=f"__asm__(\n{lines});\n".encode())
